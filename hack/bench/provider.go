package main

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// runProvider takes clusters through their life with Cluster API and the manager.
func (r *rig) runProvider(ctx context.Context, current *run, watched cache.Cache) error {
	// New processes, so that their peak memory is this run's.
	if err := errors.Join(r.ASO.Restart(ctx), r.Manager.Restart(ctx), r.settle(ctx)); err != nil {
		return err
	}
	clusters := r.newClusters(benchNamespace, current.Name, r.Clusters)
	if r.Pool != "" { // A pool reads its Nodes.
		for _, c := range clusters {
			if err := r.ServeWorkload(ctx, benchNamespace, c.capi.Name); err != nil {
				return err
			}
		}
	}
	readyClusters := counting(watched, &infrav1.AzureClusterList{}, func(c *infrav1.AzureCluster) bool { return c.Status.Ready })
	readyMachines := sum(
		counting(watched, &infrav1.AzureMachineList{}, func(m *infrav1.AzureMachine) bool { return m.Status.Ready }),
		counting(watched, &infrav1.AzureMachinePoolMachineList{}, func(m *infrav1.AzureMachinePoolMachine) bool {
			return ptr.Deref(m.Status.Initialization.Provisioned, false)
		}))
	liveClusters := counting(watched, &clusterv1.ClusterList{}, func(*clusterv1.Cluster) bool { return true })
	// The first count starts the watches, which must not be timed.
	if _, err := sum(readyClusters, readyMachines, liveClusters)(ctx); err != nil {
		return err
	}

	steps := []step{
		{phaseClusters, r.Clusters, readyClusters, func(ctx context.Context) error { return r.create(ctx, gather(clusters, cluster.objects)) }},
		{phaseMachines, r.machines(), readyMachines, func(ctx context.Context) error { return r.create(ctx, gather(clusters, cluster.machineObjects)) }},
		{name: phaseSettled, begin: func(ctx context.Context) error { return r.touchAll(ctx, watched) }},
	}
	if r.delete {
		steps = append(steps, step{phaseDeletion, r.Clusters, gone(r.Clusters, liveClusters), func(ctx context.Context) error {
			return r.remove(ctx, gather(clusters, func(c cluster) []client.Object { return []client.Object{c.capi} }))
		}})
	}
	if err := r.measurePhases(ctx, current, steps); err != nil || !r.delete {
		return err
	}
	return r.checkNothingLeft(clusters)
}

// touchAll has the manager reconcile every one of its objects once more.
func (r *rig) touchAll(ctx context.Context, watched cache.Cache) error {
	var objects []client.Object
	for _, list := range []client.ObjectList{
		&infrav1.AzureClusterList{}, &infrav1.AzureMachineList{}, &infrav1.AzureMachinePoolList{}, &infrav1.AzureMachinePoolMachineList{},
	} {
		if err := errors.Join(watched.List(ctx, list), meta.EachListItem(list, func(obj runtime.Object) error {
			objects = append(objects, obj.DeepCopyObject().(client.Object))
			return nil
		})); err != nil {
			return err
		}
	}
	touch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"touched": "true"}}}`))
	return each(ctx, objects, func(ctx context.Context, obj client.Object) error { return r.Client.Patch(ctx, obj, touch) })
}

func (r *rig) checkNothingLeft(clusters []cluster) error {
	for _, c := range clusters {
		if left := r.Cloud.IDs(c.groupID()); len(left) > 0 {
			return fmt.Errorf("deletion left %q in Azure", left)
		}
	}
	return nil
}

func provisionedClusters(watched cache.Cache) counter {
	return counting(watched, &clusterv1.ClusterList{}, func(c *clusterv1.Cluster) bool {
		return ptr.Deref(c.Status.Initialization.InfrastructureProvisioned, false)
	})
}

// counting counts the objects of a list's kind for which holds is true.
func counting[T client.Object](watched cache.Cache, list client.ObjectList, holds func(T) bool) counter {
	return func(ctx context.Context) (count int, err error) {
		err = errors.Join(watched.List(ctx, list), meta.EachListItem(list, func(obj runtime.Object) error {
			if holds(obj.(T)) {
				count++
			}
			return nil
		}))
		return count, err
	}
}

func sum(counters ...counter) counter {
	return func(ctx context.Context) (total int, err error) {
		for _, count := range counters {
			n, countErr := count(ctx)
			total, err = total+n, errors.Join(err, countErr)
		}
		return total, err
	}
}

// gone turns a count of what is still there into one of what has gone.
func gone(total int, live counter) counter {
	return func(ctx context.Context) (int, error) {
		count, err := live(ctx)
		return total - count, err
	}
}
