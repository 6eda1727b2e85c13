package owner

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// Cluster API keeps a Cluster until its infrastructure has gone. One that goes first was removed by force, as
// clusterctl move does when it cannot see our kinds, and the garbage collector then deletes our objects.
// The cluster may well be running elsewhere, so nothing is deleted in Azure until a person says so.

const reasonClusterVanished = "ClusterVanished"

// vanished is for an object that is being deleted. A new Cluster of the same name does not end it.
func (s *Session) vanished() bool {
	awaiting := func(obj infrav1.Owner) bool {
		return conditions.GetReason(obj, clusterv1.DeletingCondition) == reasonClusterVanished
	}
	switch {
	case s.decided():
		return false
	case awaiting(s.Object) || (s.Root != nil && awaiting(s.Root)):
		return true
	case s.Cluster == nil:
		begun := conditions.Has(s.Object, clusterv1.DeletingCondition) && !conditions.IsTrue(s.Object, clusterv1.PausedCondition)
		return !begun
	}
	return s.Object.GetDeletionTimestamp().Before(&s.Cluster.CreationTimestamp) ||
		slices.ContainsFunc(s.Object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			return owner.Kind == clusterv1.ClusterKind && owner.UID != s.Cluster.UID
		})
}

// word returns what a person has said of the object's deletion, or "".
func (s *Session) word() string {
	ofPool, ofCluster := "", ""
	if s.PausedWith != nil && (Deleting(s.PausedWith) || s.ClusterDeleting()) {
		ofPool = s.PausedWith.GetAnnotations()[infrav1.AzureResourcesAnnotation]
	}
	if s.Root != nil && (Deleting(s.Root) || s.Cluster == nil || s.ClusterDeleting()) {
		ofCluster = s.Root.GetAnnotations()[infrav1.AzureResourcesAnnotation]
	}
	return cmp.Or(s.Object.GetAnnotations()[infrav1.AzureResourcesAnnotation], ofPool, ofCluster)
}

func (s *Session) KeepsResources() bool { return s.word() == infrav1.KeepResources }

func (s *Session) decided() bool { return s.KeepsResources() || s.word() == infrav1.DeleteResources }

func (s *Session) awaitWord() asoservice.Result {
	target := s.Object
	if s.Root != nil {
		target = s.Root
	}
	return asoservice.Stalled(reasonClusterVanished, "the Cluster was removed before this object, perhaps by clusterctl move, so nothing is deleted in Azure; "+
		"annotate %s %s with %s=%s to remove only the objects, or =%s to delete the resources too",
		kinds.Of(target).Kind, target.GetName(), infrav1.AzureResourcesAnnotation, infrav1.KeepResources, infrav1.DeleteResources)
}
