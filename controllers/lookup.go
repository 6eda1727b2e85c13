package controllers

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// Cache indexes. They keep one object's event from costing a walk over its namespace.
const (
	byCluster         = "cluster"
	byCredentialOwner = "credentialOwner"
	byAvailabilitySet = "availabilitySet"
	byIdentity        = "identity"
	bySecret          = "secret"
)

func (e *env) addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	if e.Specs.MachinePool {
		if err := addPoolIndexes(ctx, indexer); err != nil {
			return err
		}
	}
	return errors.Join(
		index(ctx, indexer, byCluster, func(c *infrav1.AzureCluster) string { return clusterNameOf(c) }),
		index(ctx, indexer, byCluster, func(m *infrav1.AzureMachine) string { return clusterNameOf(m) }),
		index(ctx, indexer, byCluster, func(t *infrav1.AzureMachineTemplate) string { return clusterNameOf(t) }),
		index(ctx, indexer, byCluster, func(m *clusterv1.Machine) string { return m.Spec.ClusterName }),
		index(ctx, indexer, byCredentialOwner, credentialOwner),
		index(ctx, indexer, byAvailabilitySet, machinespec.PinnedAvailabilitySet),
		index(ctx, indexer, byIdentity, func(c *infrav1.AzureCluster) string { return c.IdentityKey().String() }),
		index(ctx, indexer, bySecret, func(i *infrav1.AzureClusterIdentity) string {
			key, _ := i.SecretKey()
			return key.String()
		}),
	)
}

// pointer is the pointer type of the API object T.
type pointer[T any] interface {
	*T
	client.Object
}

func index[T any, P pointer[T]](ctx context.Context, indexer client.FieldIndexer, name string, key func(P) string) error {
	return indexer.IndexField(ctx, P(new(T)), name, func(obj client.Object) []string {
		if value := key(obj.(P)); value != "" {
			return []string{value}
		}
		return nil
	})
}

// get reads an object from the cache. It returns nil, and no error, if there is none.
func get[T any, P pointer[T]](ctx context.Context, e *env, namespace, name string, options ...client.GetOption) (P, error) {
	obj := P(new(T))
	if err := e.client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj, options...); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return obj, nil
}

// find lists by index. The items are shared with the cache, so they are read only.
func (e *env) find(ctx context.Context, list client.ObjectList, namespace, index, value string) error {
	return e.client.List(ctx, list, client.InNamespace(namespace), client.MatchingFields{index: value}, client.UnsafeDisableDeepCopy)
}

// requests returns a request for each object that an index lists.
func (e *env) requests(ctx context.Context, list client.ObjectList, namespace, index, value string) []ctrl.Request {
	return requestsFor(ctx, list, e.find(ctx, list, namespace, index, value))
}

func requestsFor(ctx context.Context, list client.ObjectList, listErr error) []ctrl.Request {
	var requests []ctrl.Request
	err := errors.Join(listErr, meta.EachListItem(list, func(obj runtime.Object) error {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(obj.(client.Object))})
		return nil
	}))
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list the objects that an event concerns")
	}
	return requests
}

// serves reports whether this manager's watch filter admits the object.
func (e *env) serves(obj client.Object) bool {
	return e.WatchFilter == "" || labels.HasWatchLabel(obj, e.WatchFilter)
}

// ownerName returns the name of the object's owner of a kind, or "".
func ownerName(obj client.Object, kind string) string {
	owners := obj.GetOwnerReferences()
	if i := slices.IndexFunc(owners, func(owner metav1.OwnerReference) bool { return owner.Kind == kind }); i >= 0 {
		return owners[i].Name
	}
	return ""
}

func clusterNameOf(obj client.Object) string {
	return cmp.Or(ownerName(obj, clusterv1.ClusterKind), obj.GetLabels()[clusterv1.ClusterNameLabel])
}

// azureClusterOf returns nil if the Cluster is nil, or has no AzureCluster.
func (e *env) azureClusterOf(ctx context.Context, cluster *clusterv1.Cluster) (*infrav1.AzureCluster, error) {
	if cluster == nil || cluster.Spec.InfrastructureRef.Kind != "AzureCluster" {
		return nil, nil
	}
	azureCluster, err := get[infrav1.AzureCluster](ctx, e, cluster.Namespace, cluster.Spec.InfrastructureRef.Name)
	if azureCluster != nil {
		recall(azureCluster)
		// kubectl replace drops this too, until Cluster API puts it back.
		metav1.SetMetaDataLabel(&azureCluster.ObjectMeta, clusterv1.ClusterNameLabel, cluster.Name)
	}
	return azureCluster, err
}

func deleting(obj client.Object) bool { return !obj.GetDeletionTimestamp().IsZero() }
