package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

const (
	reasonCRDsNotMovable = "CRDsNotLabelledForMove"
	moveCheckInterval    = 10 * time.Second
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=list

// moveCheck remembers which of ASO's CRDs lack the label, so that pausing many clusters costs one read.
type moveCheck struct {
	mutex      sync.Mutex
	at         time.Time
	unlabelled []string
}

// checkMovable stalls if clusterctl move would take our objects and leave ASO's behind.
func (s *session) checkMovable(ctx context.Context) asoservice.Result {
	move := &s.reconciler.move
	move.mutex.Lock()
	defer move.mutex.Unlock()
	if time.Since(move.at) > moveCheckInterval {
		unlabelled, err := s.unmovableCRDs(ctx)
		if err != nil {
			return asoservice.Result{Err: err}
		}
		move.at, move.unlabelled = time.Now(), unlabelled
	}
	if len(move.unlabelled) == 0 {
		return asoservice.Result{}
	}
	return asoservice.Stalled(reasonCRDsNotMovable, "it would leave ASO's objects behind; run ASO with --crd-labels=%s= in both management clusters, to label %s",
		kinds.MoveLabel, strings.Join(move.unlabelled, ", ")).After(moveCheckInterval)
}

// unmovableCRDs returns ASO's CRDs that clusterctl move would not see. If it would not see ours either, none matters.
func (s *session) unmovableCRDs(ctx context.Context) ([]string, error) {
	crds := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinitionList"}}
	if err := s.Uncached.List(ctx, crds, client.HasLabels{kinds.MoveLabel}); err != nil {
		return nil, fmt.Errorf("listing CRDs: %w", err)
	}
	labelled := func(name string) bool {
		return slices.ContainsFunc(crds.Items, func(crd metav1.PartialObjectMetadata) bool { return crd.Name == name })
	}
	if !labelled("azureclusters." + infrav1.GroupVersion.Group) {
		return nil, nil
	}
	unlabelled := sets.New[string]()
	for _, gvk := range kinds.ASO() {
		mapping, err := s.Client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
		if err != nil {
			return nil, err
		}
		if name := mapping.Resource.GroupResource().String(); !labelled(name) {
			unlabelled.Insert(name)
		}
	}
	return sets.List(unlabelled), nil
}
