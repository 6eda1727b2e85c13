package owner

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

const (
	// GuestsAnnotation lists the resources of which nothing in Azure says that they are ours: a subnet in the user's vnet,
	// say, or one with no room for the cluster's ID. They are remembered here as well as on their ASO objects.
	GuestsAnnotation = infrav1.AnnotationPrefix + "guests"
	// TakenOverAnnotation lists the resources that CAPZ managed for an AKS kind, and that have yet to get the cluster's tag.
	TakenOverAnnotation = infrav1.AnnotationPrefix + "taken-over"
	// InitializedAnnotation says that the cluster's control plane has run, so that it may have volumes.
	InitializedAnnotation = infrav1.AnnotationPrefix + "initialized"
	// SurveyAnnotation holds what was read from the workload cluster when its deletion began.
	SurveyAnnotation = infrav1.AnnotationPrefix + "survey"
	// RevisionAnnotation holds, on ASO's Secret, when the credential last changed, and on a machine, that value at its creation.
	RevisionAnnotation = infrav1.AnnotationPrefix + "credential-revision"
)

// rememberedAnnotations are the manager's own, of which the status holds a copy.
var rememberedAnnotations = []string{
	infrav1.PinnedAnnotation, infrav1.ClusterIDAnnotation, infrav1.AdoptTaggedAnnotation, infrav1.KindsAnnotation,
	GuestsAnnotation, KeptAnnotation, TakenOverAnnotation, InitializedAnnotation, SurveyAnnotation, RevisionAnnotation,
	resources.ModelAnnotation, resources.FirstModelAnnotation, resources.SearchedAnnotation, resources.ZoneAnnotation, resources.CreatedAnnotation,
}

// Recall puts back the annotations that kubectl replace has dropped.
func Recall(obj infrav1.Owner) {
	for _, key := range rememberedAnnotations {
		if value, found := infrav1.Recall(obj, key); found {
			metav1.SetMetaDataAnnotation(objectMeta(obj), key, value)
		}
	}
}

func remember(obj infrav1.Owner) {
	remembered := map[string]string{}
	for _, key := range rememberedAnnotations {
		if value, found := obj.GetAnnotations()[key]; found {
			remembered[key] = value
		}
	}
	obj.State().Remembered = remembered
}

// marks passes none of the owner's labels on, so no GitOps tool takes an ASO object for one of its own.
func (s *Session) marks() asoservice.Marks {
	marks := asoservice.Marks{
		Labels:       map[string]string{clusterv1.ClusterNameLabel: s.ClusterName},
		Credential:   specs.CredentialName(s.ClusterName, ""),
		OwnerTag:     specs.OwnerTag(s.ClusterName),
		ClusterID:    s.ClusterID,
		AdoptsTagged: s.AdoptsTagged,
		SignedInAt:   s.SignIn.WorksSince(),
	}
	if s.WatchFilter != "" {
		marks.Labels[clusterv1.WatchLabel] = s.WatchFilter
	}
	if s.Root != nil {
		marks.Granted, marks.Guests = IDList(s.Root, infrav1.AdoptAnnotation), IDList(s.Object, GuestsAnnotation)
		marks.Kept, marks.WayOut = keptBy(s.Root), s.wayOut
	}
	return marks
}

func (s *Session) wayOut(otherID string, tagged bool) string {
	root := kinds.Of(s.Root).Kind + " " + s.Root.GetName()
	const succeed = "if this cluster takes the place of that one, annotate %s with %s=%s; otherwise make it again with other names or another resource group"
	switch {
	case otherID != "":
		return fmt.Sprintf(succeed, root, infrav1.ClusterIDAnnotation, otherID)
	case tagged:
		return fmt.Sprintf(succeed, root, infrav1.AdoptTaggedAnnotation, "true")
	}
	return fmt.Sprintf("delete it in Azure, or hand it over, to be changed and deleted with the cluster, by adding its ID to the annotation %s of %s",
		infrav1.AdoptAnnotation, root)
}

func IDList(obj client.Object, annotation string) []string {
	return strings.FieldsFunc(obj.GetAnnotations()[annotation], func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// findClusterID returns the root's first UID. Nothing is written to an externally managed one,
// so there its machines and pools keep that for each other.
func (s *Session) findClusterID(ctx context.Context) (_ string, err error) {
	id := s.Object.GetAnnotations()[infrav1.ClusterIDAnnotation]
	if s.Root == nil {
		return id, nil
	}
	id = cmp.Or(s.Root.GetAnnotations()[infrav1.ClusterIDAnnotation], id)
	var members []infrav1.Owner
	if id == "" && s.External() {
		members, err = s.Members(ctx, s.Object.GetNamespace(), s.ClusterName)
	}
	for _, member := range members {
		known, _ := infrav1.Recall(member, infrav1.ClusterIDAnnotation)
		id = cmp.Or(id, known)
	}
	return cmp.Or(id, string(s.Root.GetUID())), err
}
