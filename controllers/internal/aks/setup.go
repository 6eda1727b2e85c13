// Package aks reconciles the kinds of both AKS APIs. A request is for a whole Cluster, since AKS takes one operation at a
// time: its infrastructure, its control plane and its pools each get a session, in that order.
package aks

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/credentials"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azureasomanagedclusters;azureasomanagedcontrolplanes;azureasomanagedmachinepools;azuremanagedclusters;azuremanagedcontrolplanes;azuremanagedmachinepools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azureasomanagedclusters/status;azureasomanagedcontrolplanes/status;azureasomanagedmachinepools/status;azuremanagedclusters/status;azuremanagedcontrolplanes/status;azuremanagedmachinepools/status,verbs=patch

type reconciler struct {
	*owner.Env
	controller controller.Controller
	// sessions holds the reconcile of one owner, by its kind.
	sessions map[string]func(discoveries) reconcile.Func
}

// Setup needs the feature MachinePool, since AKS has no cluster without a pool.
func Setup(ctx context.Context, mgr ctrl.Manager, e *owner.Env) (err error) {
	if !e.Specs.MachinePool {
		return nil
	}
	r := &reconciler{Env: e, sessions: map[string]func(discoveries) reconcile.Func{}}
	serve[infrav1.AzureASOManagedCluster](r, clusterv1.ClusterFinalizer)
	serve[infrav1.AzureASOManagedControlPlane](r, "azureasomanagedcontrolplane.infrastructure.cluster.x-k8s.io")
	serve[infrav1.AzureASOManagedMachinePool](r, clusterv1.ClusterFinalizer)
	serve[infrav1.AzureManagedCluster](r, owner.ClusterFinalizer)
	serve[infrav1.AzureManagedControlPlane](r, "azuremanagedcontrolplane.infrastructure.cluster.x-k8s.io")
	serve[infrav1.AzureManagedMachinePool](r, owner.ClusterFinalizer)

	ofCluster := handler.EnqueueRequestsFromMapFunc(clusterOf)
	b := ctrl.NewControllerManagedBy(mgr).Named("aks").WithOptions(owner.Workers(e.ClusterConcurrency)).
		Watches(&clusterv1.Cluster{}, ofCluster, owner.OnEdit()).
		Watches(&clusterv1.MachinePool{}, ofCluster, owner.OnEdit()).
		Watches(&corev1.Secret{}, ofCluster, owner.OnWrite()).
		Watches(&infrav1.AzureClusterIdentity{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, identity client.Object) []ctrl.Request {
			return r.usersOf(ctx, client.ObjectKeyFromObject(identity))
		}), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WatchesRawSource(e.Secrets.Source(r.usersOf)).
		WatchesRawSource(e.Workloads.GetClusterSource("aks", clusterOf)).
		WatchesRawSource(e.ASO.EntrySource(clusterOf))
	for _, kind := range owner.AKSKinds() {
		b.Watches(kind, ofCluster)
	}
	r.controller, err = b.Build(r)
	return errors.Join(err, owner.IndexAKS(ctx, mgr))
}

// serve takes CAPZ's finalizer for the kind, so that an object which CAPZ stored can be deleted.
func serve[T any, P interface {
	*T
	infrav1.Owner
}](r *reconciler, finalizer string) {
	r.sessions[kinds.Of(P(new(T))).Kind] = func(discovered discoveries) reconcile.Func {
		return owner.WithSession(r.Env, func(ctx context.Context, shared *owner.Session, _ P) (ctrl.Result, error) {
			return (&session{Session: shared, reconciler: r, discoveries: discovered}).run(ctx, finalizer)
		}, nil)
	}
}

func clusterOf(_ context.Context, obj client.Object) []ctrl.Request {
	name := owner.ClusterNameOf(obj)
	switch typed := obj.(type) {
	case *clusterv1.Cluster:
		name = typed.Name
	case *clusterv1.MachinePool:
		name = typed.Spec.ClusterName
	}
	if name == "" {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: obj.GetNamespace(), Name: name}}}
}

// usersOf returns the clusters that may use a Secret or an identity.
func (r *reconciler) usersOf(ctx context.Context, key client.ObjectKey) (requests []ctrl.Request) {
	owners, _ := r.AKSOwners(ctx, r.Client) // The cache does not fail once it has started.
	for _, obj := range owners {
		uses := obj.GetNamespace() == key.Namespace
		if plane, typed := obj.(*infrav1.AzureManagedControlPlane); typed && !uses {
			identity := &infrav1.AzureClusterIdentity{}
			_ = r.Client.Get(ctx, plane.IdentityKey(), identity) // One that is missing has no Secret.
			secret, _ := identity.SecretKey()
			uses = key == plane.IdentityKey() || key == secret
		}
		if uses {
			requests = append(requests, clusterOf(ctx, obj)...)
		}
	}
	return requests
}

func (r *reconciler) ownersIn(ctx context.Context, reader client.Reader, cluster client.ObjectKey) ([]infrav1.Owner, error) {
	return r.AKSOwners(ctx, reader, client.InNamespace(cluster.Namespace), client.MatchingFields{owner.ByCluster: cluster.Name})
}

func (r *reconciler) Reconcile(ctx context.Context, cluster ctrl.Request) (ctrl.Result, error) {
	owners, err := r.ownersIn(ctx, r.Cache, cluster.NamespacedName)
	if err != nil {
		return ctrl.Result{}, err
	}
	var total asoservice.Result
	priority, discovered := 0, discoveries{}
	if len(owners) == 0 {
		total.Err = r.releaseCredentials(ctx, cluster.NamespacedName)
	}
	for _, obj := range owners {
		kind := kinds.Of(obj).Kind
		logged := ctrl.LoggerInto(ctx, ctrl.LoggerFrom(ctx).WithValues(kind, obj.GetName()))
		result, err := r.sessions[kind](discovered)(logged, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(obj)})
		total = total.And(asoservice.Result{Err: err, RetryAfter: result.RequeueAfter})
		priority = min(priority, ptr.Deref(result.Priority, 0))
	}
	if total.Err != nil {
		return ctrl.Result{}, total.Err
	}
	return ctrl.Result{RequeueAfter: total.RetryAfter, Priority: &priority}, nil
}

// releaseCredentials is for a cluster that has no owner left.
func (r *reconciler) releaseCredentials(ctx context.Context, cluster client.ObjectKey) error {
	secrets := &corev1.SecretList{}
	err := r.Cache.List(ctx, secrets, client.InNamespace(cluster.Namespace), client.MatchingFields{owner.ByCluster: cluster.Name}, client.UnsafeDisableDeepCopy)
	for i := range secrets.Items {
		holder := metav1.GetControllerOfNoCopy(&secrets.Items[i])
		if holder == nil || r.sessions[holder.Kind] == nil || len(secrets.Items[i].Finalizers) == 0 {
			continue
		}
		_, releaseErr := credentials.Release(ctx, r.Env, holder.Kind, client.ObjectKey{Namespace: cluster.Namespace, Name: holder.Name})
		err = errors.Join(err, releaseErr)
	}
	return err
}
