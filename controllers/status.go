package controllers

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// Flux and other users of kstatus read these two, which are present only while true.
const (
	conditionReconciling = "Reconciling"
	conditionStalled     = "Stalled"
)

const (
	// conditionDefaults is false when a default had to be chosen without knowing the size or the region.
	conditionDefaults = "DefaultsCertain"
	// conditionReachable is false while ASO cannot read a resource that was ready when it last could.
	conditionReachable = "AzureReachable"

	reasonWaitingForCluster        = "WaitingForCluster"
	reasonWaitingForInfrastructure = "WaitingForClusterInfrastructure"
	reasonWaitingForBootstrapData  = "WaitingForBootstrapData"
	reasonWaitingForEndpoint       = "ExternallyManagedControlPlane"
	reasonPreparing                = "Preparing"

	maxEventNote = 1000
)

func waitingFor(reason, message string) asoservice.Result {
	return asoservice.Result{Waiting: []string{message}, WaitReason: reason}
}

// invalid reports a spec that cannot be built.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return asoservice.Problem{Code: asoservice.CodeInvalidSpec, Message: err.Error()}
}

func problem(code, format string, args ...any) error {
	return asoservice.Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}

// report sets the condition of each service, and returns their joint result.
func (s *session) report(report asoservice.Report) asoservice.Result {
	for _, condition := range report.Conditions() {
		conditions.Set(s.object, condition)
	}
	return report.Result()
}

func (s *session) reportReady(result asoservice.Result) {
	s.setReady(result.Condition(clusterv1.ReadyCondition), result)
}

func (s *session) reportDeleting(stage string, result asoservice.Result) {
	ready := result.Condition(clusterv1.ReadyCondition)
	ready.Status = metav1.ConditionFalse
	if len(result.Stalled) == 0 {
		ready.Reason = clusterv1.DeletingReason
	}
	conditions.Set(s.object, metav1.Condition{Type: clusterv1.DeletingCondition, Status: metav1.ConditionTrue, Reason: stage, Message: ready.Message})
	s.setReady(ready, result)
}

func (s *session) setReady(ready metav1.Condition, result asoservice.Result) {
	s.reported = true
	s.reportUnread(result.Unread)
	// One event for each cause: a retry does not clear the Stalled condition.
	known := conditions.GetMessage(s.object, conditionStalled)
	for _, p := range result.Stalled {
		if conditions.GetReason(s.object, conditionStalled) != p.Code && !strings.Contains(known, p.Code) {
			known += p.Code
			s.warn(p.Code, p.Message)
			problemsTotal.WithLabelValues(kindOf(s.object), p.Code).Inc()
		}
	}

	conditions.Set(s.object, ready)
	conditions.Set(s.object, metav1.Condition{Type: clusterv1.PausedCondition, Status: metav1.ConditionFalse, Reason: clusterv1.NotPausedReason})
	stalled := len(result.Stalled) > 0
	for conditionType, holds := range map[string]bool{conditionStalled: stalled, conditionReconciling: !stalled && ready.Status != metav1.ConditionTrue} {
		if holds {
			conditions.Set(s.object, metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: ready.Reason, Message: ready.Message})
		} else {
			conditions.Delete(s.object, conditionType)
		}
	}
}

func (s *session) reportUnread(unread []asoservice.Problem) {
	if len(unread) == 0 {
		conditions.Delete(s.object, conditionReachable)
		return
	}
	condition := asoservice.Result{Stalled: unread}.Condition(conditionReachable)
	if !conditions.Has(s.object, conditionReachable) {
		s.warn(condition.Reason, unread[0].Message)
	}
	conditions.Set(s.object, condition)
}

// note sets a condition that does not count towards Ready: false with the messages, or absent if there are none.
func (s *session) note(conditionType, reason string, messages []string) {
	if len(messages) == 0 {
		conditions.Delete(s.object, conditionType)
		return
	}
	message := strings.Join(messages, "\n")
	if conditions.GetMessage(s.object, conditionType) != message {
		s.warn(reason, message)
	}
	conditions.Set(s.object, metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: message})
}

func (s *session) warn(reason, message string) {
	message = strings.ToValidUTF8(message[:min(len(message), maxEventNote)], "")
	s.events.Eventf(s.object, nil, corev1.EventTypeWarning, reason, "Reconcile", "%s", message)
}
