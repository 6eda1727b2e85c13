package controllers

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// Cluster API keeps a Cluster until its infrastructure has gone. One that goes first was removed by force, as
// clusterctl move does when it cannot see our kinds, and the garbage collector then deletes our objects.
// The cluster may well be running elsewhere, so nothing is deleted in Azure until a person says so.

const reasonClusterVanished = "ClusterVanished"

// vanished is for an object that is being deleted. A new Cluster of the same name does not end it.
func (s *session) vanished() bool {
	held := func(obj owner) bool {
		return conditions.GetReason(obj, clusterv1.DeletingCondition) == reasonClusterVanished
	}
	switch {
	case s.word() == infrav1.KeepResources || s.word() == infrav1.DeleteResources:
		return false
	case held(s.object) || (s.azureCluster != nil && held(s.azureCluster)):
		return true
	case s.cluster == nil:
		begun := conditions.Has(s.object, clusterv1.DeletingCondition) && !conditions.IsTrue(s.object, clusterv1.PausedCondition)
		return !begun
	}
	return s.object.GetDeletionTimestamp().Before(&s.cluster.CreationTimestamp) ||
		slices.ContainsFunc(s.object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			return owner.Kind == clusterv1.ClusterKind && owner.UID != s.cluster.UID
		})
}

// word returns what a person has said of the object's deletion, or "".
func (s *session) word() string {
	ofCluster := ""
	if s.azureCluster != nil && (deleting(s.azureCluster) || s.cluster == nil || s.clusterDeleting()) {
		ofCluster = s.azureCluster.Annotations[infrav1.AzureResourcesAnnotation]
	}
	return cmp.Or(s.object.GetAnnotations()[infrav1.AzureResourcesAnnotation], ofCluster)
}

func (s *session) keepsResources() bool { return s.word() == infrav1.KeepResources }

func (s *session) awaitWord() asoservice.Result {
	var target owner = s.object
	if s.azureCluster != nil {
		target = s.azureCluster
	}
	return asoservice.Stalled(reasonClusterVanished, "the Cluster was removed before this object, perhaps by clusterctl move, so nothing is deleted in Azure; "+
		"annotate %s %s with %s=%s to remove only the objects, or =%s to delete the resources too",
		kindOf(target), target.GetName(), infrav1.AzureResourcesAnnotation, infrav1.KeepResources, infrav1.DeleteResources)
}
