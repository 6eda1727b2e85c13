package controllers

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/cluster-api/util/labels/format"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const (
	byPool       = "pool"
	byProviderID = "providerID"

	// The events of a pool's machines are gathered, so that they do not each cost a pass over the pool.
	// A pass costs more the larger the pool is, so the wait grows with it.
	minPoolBatch        = 300 * time.Millisecond
	poolBatchPerMachine = 10 * time.Millisecond
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azuremachinepoolmachines,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinepools,verbs=list;watch;patch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machines,verbs=get;delete

// poolEnv is what the reconcilers of pools and of their machines share.
type poolEnv struct {
	*env
	workloads clustercache.ClusterCache
	// members is the controller of pool machines, which watches each workload cluster's Nodes once it can.
	members controller.Controller
	// firstLook returns when this manager first looked for a Node.
	firstLook func() time.Time
}

func addPoolIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	return errors.Join(
		index(ctx, indexer, byCluster, func(p *infrav1.AzureMachinePool) string { return clusterNameOf(p) }),
		index(ctx, indexer, byCluster, func(p *clusterv1.MachinePool) string { return p.Spec.ClusterName }),
		index(ctx, indexer, bySecret, func(p *clusterv1.MachinePool) string {
			return ptr.Deref(p.Spec.Template.Spec.Bootstrap.DataSecretName, "")
		}),
		index(ctx, indexer, byPool, func(m *clusterv1.Machine) string { return machinePoolKey(m) }),
		index(ctx, indexer, byPool, func(p *infrav1.AzureMachinePool) string { return format.MustFormatValue(p.Name) }),
		index(ctx, indexer, byCluster, func(m *infrav1.AzureMachinePoolMachine) string { return clusterNameOf(m) }),
		index(ctx, indexer, byPool, func(m *infrav1.AzureMachinePoolMachine) string { return poolKey(m) }),
		index(ctx, indexer, byProviderID, func(m *infrav1.AzureMachinePoolMachine) string { return m.Spec.ProviderID }),
	)
}

func setupPools(ctx context.Context, mgr ctrl.Manager, shared *env) (err error) {
	if !shared.Specs.MachinePool {
		return nil
	}
	e := &poolEnv{env: shared, firstLook: sync.OnceValue(time.Now)}
	e.workloads, err = clustercache.SetupWithManager(ctx, mgr, clustercache.Options{
		SecretClient:     e.uncached,
		WatchFilterValue: e.WatchFilter,
		// Only pools read Nodes, so only their clusters are worth a connection.
		ClusterFilter: func(cluster *clusterv1.Cluster) bool {
			return len(e.requests(ctx, &clusterv1.MachinePoolList{}, cluster.Namespace, byCluster, cluster.Name)) > 0
		},
		Cache:  clustercache.CacheOptions{DefaultTransform: trim, Indexes: []clustercache.CacheOptionsIndex{nodeIndex}},
		Client: clustercache.ClientOptions{UserAgent: mgr.GetConfig().UserAgent},
	}, controller.Options{MaxConcurrentReconciles: e.ClusterConcurrency})
	if err != nil {
		return err
	}
	return errors.Join(e.setupPoolController(ctx, mgr), e.setupMemberController(ctx, mgr))
}

func (e *poolEnv) setupPoolController(ctx context.Context, mgr ctrl.Manager) error {
	list := &infrav1.AzureMachinePoolList{}
	poolOf := util.MachinePoolToInfrastructureMapFunc(ctx, infrav1.GroupVersion.WithKind("AzureMachinePool"))
	b := ctrl.NewControllerManagedBy(mgr).WithOptions(workers(e.PoolConcurrency)).
		For(&infrav1.AzureMachinePool{}, onEdit()).
		Watches(&clusterv1.MachinePool{}, handler.EnqueueRequestsFromMapFunc(poolOf), onEdit()).
		Watches(&infrav1.AzureMachinePoolMachine{}, e.batched(func(ctx context.Context, member client.Object) []ctrl.Request {
			return e.requests(ctx, &infrav1.AzureMachinePoolList{}, member.GetNamespace(), byPool, poolKey(member))
		}), onChange(viewMember)).
		Watches(&clusterv1.Machine{}, e.batched(func(ctx context.Context, machine client.Object) []ctrl.Request {
			if pool, _ := get[clusterv1.MachinePool](ctx, e.env, machine.GetNamespace(), ownerName(machine, "MachinePool")); pool != nil {
				return poolOf(ctx, pool)
			}
			return nil
		}), onChange(func(machine *clusterv1.Machine) bool { return deleting(machine) || unhealthy(machine) })).
		WatchesRawSource(e.secrets.source(func(ctx context.Context, secret client.ObjectKey) (requests []ctrl.Request) {
			pools := &clusterv1.MachinePoolList{}
			e.requests(ctx, pools, secret.Namespace, bySecret, secret.Name)
			for i := range pools.Items {
				requests = append(requests, poolOf(ctx, &pools.Items[i])...)
			}
			return requests
		}))
	e.watchCatalog(e.watchCluster(b, list), list)
	return errors.Join(e.aso.Watch(ctx, b, poolPlan.Kinds()...), b.Complete(withSession(e.env, e.reconcilePool, nil)))
}

func (e *poolEnv) setupMemberController(ctx context.Context, mgr ctrl.Manager) (err error) {
	list := &infrav1.AzureMachinePoolMachineList{}
	b := ctrl.NewControllerManagedBy(mgr).WithOptions(workers(e.PoolMachineConcurrency)).
		For(&infrav1.AzureMachinePoolMachine{}, onEdit()).
		Watches(&clusterv1.Machine{}, handler.EnqueueRequestsFromMapFunc(util.MachineToInfrastructureMapFunc(infrav1.GroupVersion.WithKind("AzureMachinePoolMachine"))),
			onChange(drained)).
		Watches(&infrav1.AzureMachinePool{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, pool client.Object) []ctrl.Request {
			return e.requests(ctx, &infrav1.AzureMachinePoolMachineList{}, pool.GetNamespace(), byPool, format.MustFormatValue(pool.GetName()))
		}), onChange(func(pool *infrav1.AzureMachinePool) string {
			return fmt.Sprint(pool.Annotations[modelAnnotation], annotations.HasPaused(pool), deleting(pool), ownerName(pool, "MachinePool"), instancesMissing(pool))
		})).
		WatchesRawSource(e.workloads.GetClusterSource("azuremachinepoolmachine", e.inCluster(list)))
	if err := e.aso.Watch(ctx, e.watchCluster(b, list), vmPlan.Kinds()...); err != nil {
		return err
	}
	e.members, err = b.Build(withSession(e.env, e.reconcileMember, nil))
	return err
}

// memberView is what a pool reads of its machines. Their other changes are not worth a pass over the pool.
type memberView struct {
	generation                                  int64
	model, node, stalled                        string
	deleting, marked, provisioned, failed, gone bool
}

func viewMember(poolMachine *infrav1.AzureMachinePoolMachine) memberView {
	m := member{AzureMachinePoolMachine: poolMachine}
	return memberView{
		generation: m.Generation,
		model:      m.Annotations[modelAnnotation],
		node:       conditions.GetReason(m, conditionNode),
		stalled:    conditions.GetMessage(m, conditionStalled),
		deleting:   deleting(m), marked: m.marked(), provisioned: m.provisioned(),
		failed: m.Status.ProvisioningState == infrav1.Failed, gone: m.gone(),
	}
}

// instancesMissing reports that a scale set has fewer instances than the pool has machines.
func instancesMissing(pool *infrav1.AzureMachinePool) bool {
	return conditions.GetReason(pool, conditionReplicas) == reasonInstancesMissing
}

// batched delays each request for a pool. The queue merges those that come meanwhile.
func (e *poolEnv) batched(concerned handler.MapFunc) handler.EventHandler {
	type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]
	add := func(ctx context.Context, obj client.Object, q queue) {
		for _, request := range concerned(ctx, obj) {
			pool := &infrav1.AzureMachinePool{}
			_ = e.client.Get(ctx, request.NamespacedName, pool, client.UnsafeDisableDeepCopy) // A missing pool counts as empty.
			q.AddAfter(request, max(minPoolBatch, time.Duration(len(pool.Spec.ProviderIDList))*poolBatchPerMachine))
		}
	}
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q queue) { add(ctx, e.Object, q) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) { add(ctx, e.ObjectNew, q) },
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q queue) { add(ctx, e.Object, q) },
	}
}

var nodeIndex = clustercache.CacheOptionsIndex{
	Object: &corev1.Node{}, Field: byProviderID,
	ExtractValue: func(node client.Object) []string { return []string{node.(*corev1.Node).Spec.ProviderID} },
}
