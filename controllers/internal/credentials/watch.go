package credentials

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
)

const (
	byCredentialOwner = "credentialOwner"
	byIdentity        = "identity"
	bySecret          = "secret"
)

// Setup adds the indexes, and the controller that keeps identities from being deleted while they are in use.
func Setup(ctx context.Context, mgr ctrl.Manager, e *owner.Env) error {
	return errors.Join(
		setupInUse(ctx, mgr, e),
		owner.Index(ctx, mgr, byCredentialOwner, credentialOwner),
		owner.Index(ctx, mgr, bySecret, func(i *infrav1.AzureClusterIdentity) string {
			key, _ := i.SecretKey()
			return key.String()
		}),
	)
}

// Watch wakes the objects of a list's kind when their cluster's identity, its Secret,
// or the labels that it selects namespaces by, change.
func Watch(e *owner.Env, b *builder.Builder, list client.ObjectList) *builder.Builder {
	membersOf := func(ctx context.Context, clusters *infrav1.AzureClusterList) (requests []ctrl.Request) {
		for i := range clusters.Items {
			requests = append(requests, e.InCluster(list)(ctx, &clusters.Items[i])...)
		}
		return requests
	}
	usersOf := func(ctx context.Context, identity client.ObjectKey) []ctrl.Request {
		clusters := &infrav1.AzureClusterList{}
		e.Requests(ctx, clusters, "", byIdentity, identity.String())
		return membersOf(ctx, clusters)
	}
	return b.
		Watches(&infrav1.AzureClusterIdentity{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, identity client.Object) []ctrl.Request {
			return usersOf(ctx, client.ObjectKeyFromObject(identity))
		}), builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
			before, after := e.ObjectOld.(*infrav1.AzureClusterIdentity), e.ObjectNew.(*infrav1.AzureClusterIdentity)
			if before.ResourceVersion == after.ResourceVersion {
				return after.Spec.CertPath != ""
			}
			// One cluster's success in signing in is a reason for all to try again.
			return before.Generation != after.Generation ||
				(meta.IsStatusConditionFalse(before.Status.Conditions, owner.ConditionSignedIn) && meta.IsStatusConditionTrue(after.Status.Conditions, owner.ConditionSignedIn))
		}})).
		Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, namespace client.Object) []ctrl.Request {
			clusters := &infrav1.AzureClusterList{}
			if e.Client.List(ctx, clusters, client.InNamespace(namespace.GetName()), client.UnsafeDisableDeepCopy) != nil {
				return nil // The namespace is not one that this manager serves.
			}
			return membersOf(ctx, clusters)
		}), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		WatchesRawSource(e.Secrets.Source(func(ctx context.Context, secret client.ObjectKey) (requests []ctrl.Request) {
			for _, identity := range e.Requests(ctx, &infrav1.AzureClusterIdentityList{}, "", bySecret, secret.String()) {
				requests = append(requests, usersOf(ctx, identity.NamespacedName)...)
			}
			return requests
		}))
}
