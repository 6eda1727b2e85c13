package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const asoGroupSuffix = ".azure.com"

// fleet takes clusters through their life with Cluster API and the manager.
type fleet struct {
	*rig
	clusters []cluster

	live, readyClusters, readyMachines, stalledClusters, stalledOwners *tally
	newcomers                                                          newcomers
	// asoObjects is how many there were before deletion.
	asoObjects int
	expired    time.Time
	liftLimits func()
}

func (r *rig) providerSteps(ctx context.Context) ([]step, error) {
	f := &fleet{rig: r, clusters: r.withWorkers(r.newClusters(fleetNamespace, r.Clusters))}
	if err := f.watch(ctx); err != nil {
		return nil, err
	}
	if r.Pool != "" { // A pool reads its Nodes.
		for _, c := range f.clusters {
			if err := r.ServeWorkload(ctx, fleetNamespace, c.capi.Name); err != nil {
				return nil, err
			}
		}
	}
	if r.has(phaseNewcomer) {
		if err := f.newcomers.prepare(ctx, r); err != nil {
			return nil, err
		}
	}

	steps := []step{{name: phaseClusters, do: f.createClusters}, {name: phaseMachines, do: f.createMachines}}
	if r.AKS {
		steps = []step{{name: phaseClusters, do: f.createAKS}}
	}
	add := func(wanted bool, more ...step) {
		if wanted {
			steps = append(steps, more...)
		}
	}
	add(r.has(phaseSettled), step{name: phaseSettled, do: f.touchAll})
	add(r.has(phaseRest), step{name: phaseRest, do: f.rest, unsettled: true})
	add(r.has(phaseRestart), step{name: phaseRestart, do: f.restart})
	add(r.has(phaseStalled), step{name: phaseExpiry, do: f.expire, unsettled: true}, step{name: phaseStalled, before: f.stayStalled, do: f.look, unsettled: true})
	add(r.has(phaseStalled) && r.has(phaseNewcomer), step{name: phaseNewcomer, do: f.newcomers.measure, unsettled: true})
	add(r.has(phaseStalled), step{name: phaseRecovery, do: f.renew})
	add(r.has(phaseDeletion), step{name: phaseDeletion, before: f.countASOObjects, do: f.deleteClusters, after: f.checkNothingLeft})
	return steps, nil
}

func (r *rig) withWorkers(clusters []cluster) []cluster {
	for i := range clusters {
		if r.Pool != "" {
			clusters[i].addPool(infrav1.OrchestrationMode(r.Pool), r.Workers)
		} else if r.Workers > 0 {
			clusters[i].addDeployment(r.Workers)
		}
	}
	return clusters
}

func (f *fleet) watch(ctx context.Context) (err error) {
	clusters, machines := []client.Object{&infrav1.AzureCluster{}}, []client.Object{&infrav1.AzureMachine{}, &infrav1.AzureMachinePoolMachine{}}
	if f.AKS {
		clusters, machines = []client.Object{&infrav1.AzureASOManagedControlPlane{}}, []client.Object{&infrav1.AzureASOManagedMachinePool{}}
	}
	count := func(holds func(client.Object) bool, kinds ...client.Object) *tally {
		t, countErr := f.count(ctx, fleetNamespace, holds, kinds...)
		err = errors.Join(err, countErr)
		return t
	}
	f.live = count(exists, &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: clusterv1.GroupVersion.String(), Kind: "Cluster"}})
	f.readyClusters, f.readyMachines = count(provisioned, clusters...), count(provisioned, machines...)
	f.stalledClusters, f.stalledOwners = count(stalled, clusters...), count(stalled, slices.Concat(clusters, machines)...)
	return err
}

func (f *fleet) createClusters(ctx context.Context, _ *phase) error {
	if err := f.create(ctx, gather(f.clusters, cluster.objects)); err != nil {
		return err
	}
	return f.readyClusters.await(ctx, f.Clusters)
}

// createAKS includes the pools, since AKS makes no cluster without one.
func (f *fleet) createAKS(ctx context.Context, _ *phase) error {
	var all []client.Object
	for _, c := range f.clusters {
		objects, err := c.aksObjects(f.Workers)
		if err != nil {
			return err
		}
		all = append(all, objects...)
	}
	if err := f.create(ctx, all); err != nil {
		return err
	}
	return errors.Join(f.readyClusters.await(ctx, f.Clusters), f.readyMachines.await(ctx, 2*f.Clusters))
}

func (f *fleet) createMachines(ctx context.Context, measured *phase) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := f.create(ctx, gather(f.clusters, cluster.machineObjects)); err != nil {
			return err
		}
		err := f.readyMachines.await(ctx, f.machines())
		measured.Seconds = measured.elapsed()
		return err
	})
	if f.has(phaseNewcomer) {
		group.Go(func() error { return errors.Join(sleep(ctx, newcomerDelay), f.newcomers.measure(ctx, measured)) })
	}
	return group.Wait()
}

// touchAll has the manager reconcile every one of its objects once more.
func (f *fleet) touchAll(ctx context.Context, _ *phase) error {
	objects, err := f.list(ctx, func(kind schema.GroupKind) bool { return kind.Group == infrav1.GroupVersion.Group })
	if err != nil {
		return err
	}
	touch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"touched": "true"}}}`))
	return each(ctx, objects, func(ctx context.Context, obj client.Object) error { return f.Client.Patch(ctx, obj, touch) })
}

func (f *fleet) countASOObjects(ctx context.Context) error {
	objects, err := f.list(ctx, func(kind schema.GroupKind) bool { return strings.HasSuffix(kind.Group, asoGroupSuffix) })
	f.asoObjects = len(objects)
	return err
}

func (f *fleet) deleteClusters(ctx context.Context, measured *phase) error {
	measured.ASOObjects = f.asoObjects
	if err := f.remove(ctx, gather(f.clusters, cluster.root)); err != nil {
		return err
	}
	return f.live.await(ctx, 0)
}

// checkNothingLeft gives the garbage collector a minute.
func (f *fleet) checkNothingLeft(ctx context.Context) error {
	if left := slices.DeleteFunc(f.Cloud.IDs(""), isBystander); len(left) > 0 {
		return fmt.Errorf("%d resources are left in Azure, such as %s", len(left), left[0])
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Second) {
		left, err := f.list(ctx, func(schema.GroupKind) bool { return true })
		left = slices.DeleteFunc(left, func(obj client.Object) bool {
			return slices.Contains([]string{bootstrapSecret, identityName, asoSecret}, obj.GetName())
		})
		if err != nil || len(left) == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%d objects are left, such as %s %s", len(left), left[0].GetObjectKind().GroupVersionKind().Kind, left[0].GetName())
		}
	}
}

// list returns the metadata of the fleet's objects, among Secrets and custom resources.
func (f *fleet) list(ctx context.Context, wanted func(schema.GroupKind) bool) (objects []client.Object, _ error) {
	var crds apiextensionsv1.CustomResourceDefinitionList
	if err := f.Client.List(ctx, &crds); err != nil {
		return nil, err
	}
	kinds := []schema.GroupVersionKind{{Version: "v1", Kind: "Secret"}}
	for _, crd := range crds.Items {
		if crd.Spec.Scope == apiextensionsv1.NamespaceScoped { // The stored version needs no conversion.
			kinds = append(kinds, schema.GroupVersionKind{Group: crd.Spec.Group, Version: crd.Status.StoredVersions[0], Kind: crd.Spec.Names.Kind})
		}
	}
	for _, kind := range kinds {
		if !wanted(kind.GroupKind()) {
			continue
		}
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(kind)
		if err := f.Client.List(ctx, &list, client.InNamespace(fleetNamespace)); err != nil {
			return nil, err
		}
		for i := range list.Items {
			list.Items[i].SetGroupVersionKind(kind)
			objects = append(objects, &list.Items[i])
		}
	}
	return objects, nil
}
