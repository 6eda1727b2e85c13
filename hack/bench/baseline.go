package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// resource is one ASO object of the baseline.
type resource struct {
	object genruntime.ARMMetaObject
	// id is in lower case.
	id string
	// needs holds the resources that the spec names.
	needs []*resource
	// siblings is held while Azure writes a child, since it allows one such write to a parent at a time.
	siblings *sync.Mutex

	ready     chan struct{}
	readyOnce sync.Once
}

// bareLoop is the least that ASO allows: it creates each object on manage as soon as a watch shows that all it needs
// is ready. It has no probe, seal or status, and Cluster API takes no part.
type bareLoop struct {
	client                     client.Client
	groups, network, computing []*resource
	byName                     map[string]*resource
	parents                    map[string]*sync.Mutex

	mutex sync.Mutex
	live  map[*resource]bool
}

func (r *rig) runBaseline(ctx context.Context, current *run, watched cache.Cache) error {
	clusters := r.newClusters(benchNamespace, current.Name, r.Clusters)
	loop := &bareLoop{client: r.Client, byName: map[string]*resource{}, parents: map[string]*sync.Mutex{}, live: map[*resource]bool{}}
	for _, c := range clusters {
		if err := loop.plan(c); err != nil {
			return err
		}
	}
	if err := loop.watch(ctx, watched); err != nil {
		return err
	}
	err := r.measurePhases(ctx, current, []step{
		{name: phaseClusters, begin: func(ctx context.Context) error { return loop.create(ctx, slices.Concat(loop.groups, loop.network)) }},
		{name: phaseMachines, begin: func(ctx context.Context) error { return loop.create(ctx, loop.computing) }},
		{phaseDeletion, len(loop.groups), loop.countGone(loop.groups), func(ctx context.Context) error { return r.remove(ctx, objectsOf(loop.groups)) }},
	})
	if err != nil {
		return err
	}
	if err := r.checkNothingLeft(clusters); err != nil {
		return err
	}

	// The objects of what went with the groups are cleared away untimed.
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	rest := slices.Concat(loop.network, loop.computing)
	if err := r.remove(ctx, objectsOf(rest)); err != nil {
		return err
	}
	_, err = await(ctx, len(rest), loop.countGone(rest))
	return err
}

// plan adds the objects that the manager would make for a cluster.
func (l *bareLoop) plan(c cluster) error {
	built, err := clusterspec.New(c.capi, c.azure, specs.Options{})
	if err != nil {
		return err
	}
	if err := built.Observe(clusterspec.Observed{VnetOwned: true}); err != nil {
		return err
	}
	groups := resourcesOf(built.ResourceGroups())
	network := slices.Concat(
		resourcesOf(built.VirtualNetworks()), resourcesOf(built.SecurityGroups()), resourcesOf(built.SecurityRules()),
		resourcesOf(built.RouteTables()), resourcesOf(built.PublicIPs()), resourcesOf(built.NATGateways()), resourcesOf(built.Subnets()),
		resourcesOf(built.APIServerLoadBalancers()), resourcesOf(built.NodeOutboundLoadBalancers()))
	l.groups, l.network = append(l.groups, groups...), append(l.network, network...)
	if err := l.link(slices.Concat(groups, network)); err != nil {
		return err
	}

	port, err := machinespec.FreeSSHPort(nil)
	if err != nil {
		return err
	}
	for _, m := range c.machines {
		vm, err := machinespec.New(machinespec.Input{Cluster: built, Machine: m.capi, AzureMachine: m.azure, BootstrapData: bootstrapData, SSHPort: port})
		if err != nil {
			return err
		}
		own := slices.Concat(resourcesOf(vm.NATRules()), resourcesOf(vm.NetworkInterfaces()), resourcesOf(vm.VirtualMachines()), resourcesOf(vm.Extensions()))
		l.computing = append(l.computing, own...)
		if err := l.link(own); err != nil {
			return err
		}
	}
	return nil
}

func resourcesOf[T genruntime.ARMMetaObject](objects []T) []*resource {
	resources := make([]*resource, len(objects))
	for i, obj := range objects {
		genruntime.AddAnnotation(obj, annotations.PerResourceSecret, asoSecret)
		// These two spare ASO the writes and the wait with which it claims an object. The manager sets them too.
		genruntime.AddAnnotation(obj, "serviceoperator.azure.com/operator-namespace", stack.ManagerNamespace)
		obj.SetFinalizers([]string{genruntime.ReconcilerFinalizer})
		resources[i] = &resource{object: obj, id: strings.ToLower(genruntime.GetResourceIDOrDefault(obj)), ready: make(chan struct{})}
	}
	return resources
}

func objectsOf(resources []*resource) []client.Object {
	objects := make([]client.Object, len(resources))
	for i, res := range resources {
		objects[i] = res.object
	}
	return objects
}

// link makes each resource wait for the earlier ones that its spec names, and for its siblings.
func (l *bareLoop) link(resources []*resource) error {
	for i, res := range resources {
		data, err := json.Marshal(res.object.GetSpec())
		if err != nil {
			return err
		}
		spec := strings.ToLower(string(data))
		names := func(id string) bool { return strings.Contains(spec, `"`+id+`"`) || strings.Contains(spec, `"`+id+`/`) }
		parent := res.parent()
		for _, earlier := range resources[:i] {
			// Azure refuses a reference to a resource while it writes one of its children.
			if names(earlier.id) || (earlier.parent() != parent && names(earlier.parent())) {
				res.needs = append(res.needs, earlier)
			}
		}
		if l.parents[parent] == nil {
			l.parents[parent] = &sync.Mutex{}
		}
		res.siblings = l.parents[parent]
		l.byName[res.object.GetName()] = res
	}
	return nil
}

// parent returns the ID of the resource that Azure locks to write this one, which may be its own.
func (res *resource) parent() string {
	if owner := res.object.Owner(); owner != nil && strings.Contains(owner.ARMID, "/providers/") {
		return strings.ToLower(owner.ARMID)
	}
	return res.id
}

func (l *bareLoop) watch(ctx context.Context, watched cache.Cache) error {
	kinds := map[reflect.Type]client.Object{}
	for _, res := range l.byName {
		kinds[reflect.TypeOf(res.object)] = res.object
	}
	for _, kind := range kinds {
		informer, err := watched.GetInformer(ctx, kind)
		if err != nil {
			return err
		}
		if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc:    func(obj any) { l.observe(obj, true) },
			UpdateFunc: func(_, obj any) { l.observe(obj, true) },
			DeleteFunc: func(obj any) { l.observe(obj, false) },
		}); err != nil {
			return err
		}
	}
	return nil
}

func (l *bareLoop) observe(event any, live bool) {
	if last, missed := event.(toolscache.DeletedFinalStateUnknown); missed {
		event = last.Obj
	}
	obj := event.(genruntime.ARMMetaObject)
	res := l.byName[obj.GetName()]
	if res == nil {
		return
	}
	l.mutex.Lock()
	l.live[res] = live
	l.mutex.Unlock()
	if ready, _ := conditions.GetCondition(obj, conditions.ConditionTypeReady); ready.Status == metav1.ConditionTrue {
		res.readyOnce.Do(func() { close(res.ready) })
	}
}

// create returns when all the resources are ready.
func (l *bareLoop) create(ctx context.Context, resources []*resource) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, res := range resources {
		group.Go(func() error {
			var err error
			for _, needed := range res.needs {
				err = errors.Join(err, needed.await(ctx))
			}
			if err != nil {
				return err
			}
			res.siblings.Lock()
			defer res.siblings.Unlock()
			if err := l.client.Create(ctx, res.object); err != nil {
				return err
			}
			return res.await(ctx)
		})
	}
	return group.Wait()
}

func (res *resource) await(ctx context.Context) error {
	select {
	case <-res.ready:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for %s: %w", res.id, ctx.Err())
	}
}

func (l *bareLoop) countGone(resources []*resource) counter {
	return func(context.Context) (count int, _ error) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		for _, res := range resources {
			if !l.live[res] {
				count++
			}
		}
		return count, nil
	}
}
