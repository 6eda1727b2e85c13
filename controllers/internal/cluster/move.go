package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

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
		crds, err := kinds.InstalledCRDs(ctx, s.Uncached, s.Client.RESTMapper(), append(kinds.ASO(), kinds.Of(s.Object)))
		if err != nil {
			return asoservice.Result{Err: fmt.Errorf("listing CRDs: %w", err)}
		}
		move.at, move.unlabelled = time.Now(), kinds.Unmovable(crds)
	}
	// If it would not see ours either, none matters.
	if len(move.unlabelled) == 0 || slices.Contains(move.unlabelled, "azureclusters."+infrav1.GroupVersion.Group) {
		return asoservice.Result{}
	}
	return asoservice.Stalled(reasonCRDsNotMovable, "it would leave ASO's objects behind; run ASO with --crd-labels=%s= in both management clusters, to label %s",
		kinds.MoveLabel, strings.Join(move.unlabelled, ", ")).After(moveCheckInterval)
}
