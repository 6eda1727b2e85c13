package owner

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// Flux and other users of kstatus read these two, which are present only while true.
const (
	conditionReconciling = "Reconciling"
	ConditionStalled     = "Stalled"
)

const (
	// ConditionDefaults is false when a default had to be chosen without knowing the size or the region.
	ConditionDefaults = "DefaultsCertain"
	// ConditionSpecApplied is false when an edit cannot reach a VM or a scale set.
	ConditionSpecApplied = "SpecApplied"
	// ConditionTags is false while an edit of the tags has yet to reach some resources.
	ConditionTags = "TagsCurrent"
	// conditionPatches is false while Azure stays otherwise than a patch or an entry has it.
	conditionPatches = "PatchesApplied"
	// conditionReachable is false while ASO cannot read a resource that was ready when it last could.
	conditionReachable = "AzureReachable"

	reasonWaitingForCluster       = "WaitingForCluster"
	ReasonWaitingForBootstrapData = "WaitingForBootstrapData"
	reasonPreparing               = "Preparing"
)

func WaitingFor(reason, message string) asoservice.Result {
	return asoservice.Result{Waiting: []string{message}, WaitReason: reason}
}

// Report sets the condition of each service, and returns their joint result.
func (s *Session) Report(report asoservice.Report) asoservice.Result {
	for _, condition := range report.Conditions() {
		conditions.Set(s.Object, condition)
	}
	return report.Result()
}

func (s *Session) reportReady(result asoservice.Result) {
	if result.Done() || len(result.OldTags) > 0 || s.MembersOldTags > 0 {
		s.reportOldTags(result.OldTags)
	}
	s.setReady(result.Condition(clusterv1.ReadyCondition), result)
}

func (s *Session) reportDeleting(stage string, result asoservice.Result) {
	ready := result.Condition(clusterv1.ReadyCondition)
	ready.Status = metav1.ConditionFalse
	if len(result.Stalled) == 0 {
		ready.Reason = clusterv1.DeletingReason
	}
	conditions.Set(s.Object, metav1.Condition{Type: clusterv1.DeletingCondition, Status: metav1.ConditionTrue, Reason: stage, Message: ready.Message})
	s.setReady(ready, result)
}

func (s *Session) setReady(ready metav1.Condition, result asoservice.Result) {
	s.reported = true
	s.reportUnread(result.Unread)
	// One event for each cause: a retry does not clear the Stalled condition.
	known := conditions.GetMessage(s.Object, ConditionStalled)
	for _, p := range result.Stalled {
		if conditions.GetReason(s.Object, ConditionStalled) != p.Code && !strings.Contains(known, p.Code) {
			known += p.Code
			s.Warn(p.Code, p.Message)
			problemsTotal.WithLabelValues(kinds.Of(s.Object).Kind, p.Code).Inc()
		}
	}

	if s.StaysReady && s.Object.State().Provisioned() && !Deleting(s.Object) && len(result.Stalled) == 0 && result.Err == nil {
		conditions.Set(s.Object, asoservice.Result{}.Condition(ready.Type))
	} else {
		conditions.Set(s.Object, ready)
	}
	conditions.Set(s.Object, metav1.Condition{Type: clusterv1.PausedCondition, Status: metav1.ConditionFalse, Reason: clusterv1.NotPausedReason})
	stalled := len(result.Stalled) > 0
	for conditionType, present := range map[string]bool{ConditionStalled: stalled, conditionReconciling: !stalled && ready.Status != metav1.ConditionTrue} {
		if present {
			conditions.Set(s.Object, metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: ready.Reason, Message: ready.Message})
		} else {
			conditions.Delete(s.Object, conditionType)
		}
	}
}

func (s *Session) reportOldTags(own []string) {
	const maxNamed = 10
	s.Object.State().OldTags = int32(len(own))
	message := fmt.Sprintf("%d resources have old tags", len(own)+s.MembersOldTags)
	if s.MembersOldTags > 0 {
		message += fmt.Sprintf(", %d of them in machines and pools", s.MembersOldTags)
	}
	if !s.Specs.LiveTags {
		message += "; only the feature gate LiveTags lets an edit reach VMs, NICs, security groups, route tables and the nodes' load balancer"
	}
	s.Count(ConditionTags, "OldTags", len(own)+s.MembersOldTags, strings.Join(append([]string{message}, own[:min(len(own), maxNamed)]...), "\n"))
}

// Count is Note for a figure that changes too often for events.
func (s *Session) Count(conditionType, reason string, count int, message string) {
	if count == 0 {
		conditions.Delete(s.Object, conditionType)
		return
	}
	conditions.Set(s.Object, metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: message})
}

func (s *Session) reportUnread(unread []asoservice.Problem) {
	if len(unread) == 0 {
		conditions.Delete(s.Object, conditionReachable)
		return
	}
	// An outage fails one read after another. The first stands for them all while it lasts, so the status is written once.
	shown := conditions.GetMessage(s.Object, conditionReachable)
	if slices.ContainsFunc(unread, func(p asoservice.Problem) bool {
		_, cause, _ := strings.Cut(p.Message, ": ") // Before it stands the resource.
		return strings.HasSuffix(shown, ": "+cause)
	}) {
		return
	}
	if shown == "" {
		s.Warn(unread[0].Code, unread[0].Message)
	}
	conditions.Set(s.Object, asoservice.Result{Stalled: unread[:1]}.Condition(conditionReachable))
}

// Note sets a condition that does not count towards Ready: false with the messages, or absent if there are none.
func (s *Session) Note(conditionType, reason string, messages []string) {
	if len(messages) == 0 {
		conditions.Delete(s.Object, conditionType)
		return
	}
	message := strings.Join(messages, "\n")
	if conditions.GetMessage(s.Object, conditionType) != message {
		s.Warn(reason, message)
	}
	conditions.Set(s.Object, metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: message})
}

func (s *Session) Warn(reason, message string) {
	s.ASO.Event(s.Object, nil, corev1.EventTypeWarning, reason, message)
}
