package controllers

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// rememberedAnnotations are the manager's own, of which the status holds a copy.
var rememberedAnnotations = []string{
	infrav1.PinnedAnnotation, infrav1.ClusterIDAnnotation, guestsAnnotation, surveyAnnotation,
	modelAnnotation, firstModelAnnotation, searchedAnnotation, zoneAnnotation, createdAnnotation,
}

// recall puts back the annotations that kubectl replace has dropped.
func recall(obj owner) {
	for _, key := range rememberedAnnotations {
		if value, found := infrav1.Recall(obj, key); found {
			annotate(obj, key, value)
		}
	}
}

func remember(obj owner) {
	remembered := map[string]string{}
	for _, key := range rememberedAnnotations {
		if value, found := obj.GetAnnotations()[key]; found {
			remembered[key] = value
		}
	}
	*obj.Remembered() = remembered
}

// Marks passes none of the owner's labels on, so no GitOps tool takes an ASO object for one of its own.
func (s *session) Marks() asoservice.Marks {
	marks := asoservice.Marks{
		Labels:     map[string]string{clusterv1.ClusterNameLabel: s.clusterName},
		Credential: asoSecretName(s.clusterName),
		OwnerTag:   specs.OwnerTag(s.clusterName),
		ClusterID:  s.clusterID,
	}
	if s.WatchFilter != "" {
		marks.Labels[clusterv1.WatchLabel] = s.WatchFilter
	}
	if s.azureCluster != nil {
		marks.Granted, marks.Guests = idList(s.azureCluster, infrav1.AdoptAnnotation), idList(s.azureCluster, guestsAnnotation)
		marks.WayOut = s.wayOut
	}
	return marks
}

func (s *session) wayOut(otherID string) string {
	if otherID != "" {
		return fmt.Sprintf("if this cluster takes the place of that one, annotate AzureCluster %s with %s=%s; otherwise make it again with other names or another resource group",
			s.azureCluster.Name, infrav1.ClusterIDAnnotation, otherID)
	}
	return fmt.Sprintf("delete it in Azure, or hand it over, to be changed and deleted with the cluster, by adding its ID to the annotation %s of AzureCluster %s",
		infrav1.AdoptAnnotation, s.azureCluster.Name)
}

func idList(obj client.Object, annotation string) []string {
	return strings.FieldsFunc(obj.GetAnnotations()[annotation], func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// findClusterID returns the AzureCluster's first UID. Nothing is written to an externally managed one,
// so there its machines and pools keep that for each other.
func (s *session) findClusterID(ctx context.Context) (string, error) {
	id := s.object.GetAnnotations()[infrav1.ClusterIDAnnotation]
	if s.azureCluster == nil {
		return id, nil
	}
	id = cmp.Or(s.azureCluster.Annotations[infrav1.ClusterIDAnnotation], id)
	if id == "" && s.external() {
		for _, list := range s.memberLists() {
			if err := s.find(ctx, list, s.object.GetNamespace(), byCluster, s.clusterName); err != nil {
				return "", err
			}
			_ = meta.EachListItem(list, func(member runtime.Object) error { // Neither it nor the function can fail.
				known, _ := infrav1.Recall(member.(owner), infrav1.ClusterIDAnnotation)
				id = cmp.Or(id, known)
				return nil
			})
		}
	}
	return cmp.Or(id, string(s.azureCluster.UID)), nil
}
