package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// onChange passes creations, deletions, and the updates that change what view returns.
func onChange[T client.Object, V comparable](view func(T) V) builder.Predicates {
	return builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return view(e.ObjectOld.(T)) != view(e.ObjectNew.(T))
	}})
}

// onEdit passes everything but a write of status. The periodic resync passes too.
func onEdit() builder.Predicates {
	return builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		before, after := e.ObjectOld, e.ObjectNew
		return before.GetResourceVersion() == after.GetResourceVersion() || before.GetGeneration() != after.GetGeneration() ||
			ownerChanged(before, after) || len(before.GetFinalizers()) != len(after.GetFinalizers()) ||
			!maps.Equal(before.GetAnnotations(), after.GetAnnotations()) || !maps.Equal(before.GetLabels(), after.GetLabels())
	}})
}

// ownerChanged goes by UID, because Cluster API swaps a MachineSet for the Machine in one write.
func ownerChanged(before, after client.Object) bool {
	return !slices.EqualFunc(before.GetOwnerReferences(), after.GetOwnerReferences(), func(a, b metav1.OwnerReference) bool { return a.UID == b.UID })
}

// clusterView is what the reconcilers read of a Cluster. Cluster API's predicates miss the pause annotation.
type clusterView struct {
	generation                  int64
	paused, infrastructureReady bool
}

func viewCluster(cluster *clusterv1.Cluster) clusterView {
	return clusterView{
		generation:          cluster.Generation,
		paused:              annotations.HasPaused(cluster),
		infrastructureReady: ptr.Deref(cluster.Status.Initialization.InfrastructureProvisioned, false),
	}
}

// azureClusterView is what the reconcilers of machines and pools read of an AzureCluster.
type azureClusterView struct {
	generation                  int64
	annotations, cluster        string
	provisioned, deleting, held bool
}

func viewAzureCluster(azureCluster *infrav1.AzureCluster) azureClusterView {
	return azureClusterView{
		generation:  azureCluster.Generation,
		annotations: fmt.Sprint(azureCluster.Annotations),
		deleting:    deleting(azureCluster),
		held:        len(azureCluster.Finalizers) > 0,
		cluster:     clusterNameOf(azureCluster),
		provisioned: azureCluster.Status.Ready,
	}
}

// inCluster maps an object to those of a list's kind that are in the same cluster.
func (e *env) inCluster(list client.ObjectList) handler.MapFunc {
	return func(ctx context.Context, obj client.Object) []ctrl.Request {
		name := clusterNameOf(obj)
		if _, isCluster := obj.(*clusterv1.Cluster); isCluster {
			name = obj.GetName()
		}
		return e.requests(ctx, list.DeepCopyObject().(client.ObjectList), obj.GetNamespace(), byCluster, name)
	}
}

// watchCluster wakes the objects of a list's kind when their Cluster or their AzureCluster changes.
func (e *env) watchCluster(b *builder.Builder, list client.ObjectList) *builder.Builder {
	members := handler.EnqueueRequestsFromMapFunc(e.inCluster(list))
	b.Watches(&clusterv1.Cluster{}, members, onChange(viewCluster))
	if _, self := list.(*infrav1.AzureClusterList); !self {
		b.Watches(&infrav1.AzureCluster{}, members, onChange(viewAzureCluster))
	}
	return b
}

// watchCatalog wakes all the objects of a list's kind when the catalog changes.
func (e *env) watchCatalog(b *builder.Builder, list client.ObjectList) *builder.Builder {
	if e.Catalog.Namespace == "" {
		return b
	}
	return b.Watches(&corev1.ConfigMap{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request {
		all := list.DeepCopyObject().(client.ObjectList)
		return requestsFor(ctx, all, e.client.List(ctx, all, client.UnsafeDisableDeepCopy))
	}), builder.WithPredicates(predicate.ResourceVersionChangedPredicate{}))
}

// watchCredentials wakes the objects of a list's kind when their cluster's identity, its Secret,
// or the labels that it selects namespaces by, change.
func (e *env) watchCredentials(b *builder.Builder, list client.ObjectList) *builder.Builder {
	membersOf := func(ctx context.Context, clusters *infrav1.AzureClusterList) (requests []ctrl.Request) {
		for i := range clusters.Items {
			requests = append(requests, e.inCluster(list)(ctx, &clusters.Items[i])...)
		}
		return requests
	}
	usersOf := func(ctx context.Context, identity client.ObjectKey) []ctrl.Request {
		clusters := &infrav1.AzureClusterList{}
		e.requests(ctx, clusters, "", byIdentity, identity.String())
		return membersOf(ctx, clusters)
	}
	return b.
		Watches(&infrav1.AzureClusterIdentity{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, identity client.Object) []ctrl.Request {
			return usersOf(ctx, client.ObjectKeyFromObject(identity))
		}), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, namespace client.Object) []ctrl.Request {
			clusters := &infrav1.AzureClusterList{}
			if e.client.List(ctx, clusters, client.InNamespace(namespace.GetName()), client.UnsafeDisableDeepCopy) != nil {
				return nil // The namespace is not one that this manager serves.
			}
			return membersOf(ctx, clusters)
		}), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		WatchesRawSource(e.secrets.source(func(ctx context.Context, secret client.ObjectKey) (requests []ctrl.Request) {
			for _, identity := range e.requests(ctx, &infrav1.AzureClusterIdentityList{}, "", bySecret, secret.String()) {
				requests = append(requests, usersOf(ctx, identity.NamespacedName)...)
			}
			return requests
		}))
}
