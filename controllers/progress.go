package controllers

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// progressInterval spaces the writes of status that only say how far the work has come.
// Each costs the API server twice, since Cluster API copies it to the owner.
const progressInterval = 10 * time.Second

// progressCanWait returns how long the new status may go unwritten, or zero. Readiness and problems never wait.
func (s *session) progressCanWait(result asoservice.Result) time.Duration {
	written, recent := s.statusWrites.Get(s.object.GetUID())
	if !recent || len(result.Waiting) == 0 || !equality.Semantic.DeepEqual(withoutProgress(s.stored), withoutProgress(withStatusOf(s.stored, s.object))) {
		return 0
	}
	return max(0, progressInterval-time.Since(written.(time.Time)))
}

// withoutProgress returns a copy that lacks the services' untroubled conditions, and the lists of what is awaited.
func withoutProgress(obj owner) owner {
	outline := copyOf(obj)
	kept := slices.DeleteFunc(outline.GetConditions(), func(c metav1.Condition) bool {
		return c.Type != clusterv1.ReadyCondition && (c.Reason == asoservice.ReasonReady || c.Reason == asoservice.ReasonProgressing)
	})
	for i, c := range kept {
		if c.Reason == asoservice.ReasonProgressing || c.Reason == clusterv1.DeletingReason {
			kept[i].Message = ""
		}
	}
	outline.SetConditions(kept)
	return outline
}
