package owner

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// Kubernetes deletes every object of a CRD that is deleted. Whoever removes the provider rarely means to delete the
// clusters, so nothing is deleted in Azure until a person says so.

const reasonCRDDeleted = "CRDDeleted"

// uninstalled is for an object that is being deleted. A deletion that has begun, or that is its Cluster's, goes on.
func (s *Session) uninstalled(ctx context.Context) (bool, error) {
	switch deleting := conditions.Get(s.Object, clusterv1.DeletingCondition); {
	case s.decided() || s.ClusterDeleting():
		return false, nil
	case deleting != nil:
		return deleting.Reason == reasonCRDDeleted, nil
	}
	mapping, err := s.Client.RESTMapper().RESTMapping(kinds.Of(s.Object).GroupKind())
	if err != nil {
		return false, err
	}
	crd := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
	if err := s.Uncached.Get(ctx, client.ObjectKey{Name: mapping.Resource.GroupResource().String()}, crd); err != nil {
		return false, fmt.Errorf("reading the object's CRD: %w", err)
	}
	return Deleting(crd), nil
}

func (s *Session) awaitWordOnCRD() asoservice.Result {
	target := s.Object
	if s.Root != nil && Deleting(s.Root) {
		target = s.Root
	}
	return asoservice.Stalled(reasonCRDDeleted, "this object is being deleted only because its CRD is, so nothing is deleted in Azure; "+
		"annotate %s %s with %s=%s to remove only the objects, or delete the Cluster to delete its resources too",
		kinds.Of(target).Kind, target.GetName(), infrav1.AzureResourcesAnnotation, infrav1.KeepResources)
}
