package asoservice

import (
	"strconv"
	"strings"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// item is a live object, and what it says about its resource.
type item struct {
	object Object
	id     azureID
	record record
	// deleted is set once this pass has deleted the object.
	deleted bool
}

func newItem(obj Object) *item {
	return &item{object: obj, id: idOf(obj), record: recordOf(obj)}
}

func (it *item) annotation(key string) string { return it.object.GetAnnotations()[key] }

// open reports whether ASO may write to Azure.
func (it *item) open() bool { return it.annotation(annotations.ReconcilePolicy) != policySkip }

func (it *item) ours() bool { return it.record.State != Probing && it.record.State != Foreign }

func (it *item) terminating() bool { return it.deleted || !it.object.GetDeletionTimestamp().IsZero() }

// released reports whether the object is going and its resource is not.
func (it *item) released() bool {
	return it.terminating() && it.annotation(annotations.ReconcilePolicy) != policyDelete
}

// ready returns ASO's one condition, which is empty until ASO has seen the object.
func (it *item) ready() conditions.Condition {
	condition, _ := conditions.GetCondition(it.object, conditions.ConditionTypeReady)
	return condition
}

// answered reports whether ASO's condition is about the spec as it is now.
func (it *item) answered() bool { return it.ready().ObservedGeneration == it.object.GetGeneration() }

func (it *item) age() time.Duration { return time.Since(it.ready().LastTransitionTime.Time) }

// exists reports whether ASO's last read or write succeeded. Under skip it says nothing about provisioning.
func (it *item) exists() bool { return it.ready().Status == metav1.ConditionTrue }

// absent reports a definite 404. No other failure to read may be taken for one.
func (it *item) absent() bool {
	return it.ready().Reason == conditions.ReasonAzureResourceNotFound.Name
}

// seen reports whether Azure has ever shown the resource to this object.
func (it *item) seen() bool { return stringAt(statusOf(it.object), "Id") != "" }

func (it *item) failed() bool {
	state := provisioningState(it.object)
	return strings.EqualFold(state, "Failed") || strings.EqualFold(state, "Canceled")
}

// provisioning reports whether Azure was changing the resource when ASO last read it.
func (it *item) provisioning() bool {
	state := provisioningState(it.object)
	return state != "" && !strings.EqualFold(state, "Succeeded") && !it.failed()
}

func (it *item) settled() bool {
	return it.answered() && it.exists() && !it.provisioning() && !it.failed()
}

func (it *item) polling() bool { return it.annotation(pollerTokenAnnotation) != "" }

// inFlight reports whether ASO is writing the resource, or is about to.
func (it *item) inFlight() bool {
	switch {
	case !it.open() || it.released():
		return false
	case it.deleted || !it.answered() || it.record.RestartedAt.After(it.ready().LastTransitionTime.Time):
		return true // The condition is about an earlier try.
	case it.failure() != nil:
		return it.polling() && it.annotation(pollerIDAnnotation) != fusePollerID
	default:
		return it.polling() || !it.exists()
	}
}

// attempted returns the generation that ASO last tried to send, or 0.
func (it *item) attempted() int64 {
	generation, _ := strconv.ParseInt(it.annotation(attemptedAnnotation), 10, 64)
	return generation
}

func (it *item) hasTag(key string) bool {
	tags, _ := tagsIn(statusOf(it.object))
	for name, value := range tags {
		if strings.EqualFold(name, key) {
			return value == "owned"
		}
	}
	return false
}

// progress reports the object as in progress, unless this is the retry of a failure.
func (it *item) progress(activity string) Result {
	if it.record.Problem != nil {
		return Result{Stalled: []Problem{*it.record.Problem}}
	}
	return Waiting("%s: %s", describe(it.object), activity)
}

func (it *item) gone() Result {
	return Stalled(CodeGone, "%s does not exist in Azure, and will not be created: %s",
		describe(it.object), genruntime.GetResourceIDOrDefault(it.object))
}

// Observation is what ASO last learnt about a resource.
type Observation struct {
	// Current is false while ASO has yet to answer the latest change or nudge.
	Current bool
	// Writable is set while ASO may write the resource.
	Writable bool
	// Exists and Absent are both false when ASO has no answer, or an error.
	Exists, Absent bool
	// ProvisioningState is Azure's, if the kind has one.
	ProvisioningState string
	// At is when the answer first came.
	At time.Time
	// Phase sums it up for a person: ready, progressing, failed, absent or deleting.
	Phase string
}

// Observe reads a live object's status.
func Observe(obj Object) Observation {
	it := newItem(obj)
	return Observation{
		Current:           it.answered(),
		Writable:          it.open(),
		Exists:            it.exists(),
		Absent:            it.absent() && !it.open(),
		ProvisioningState: provisioningState(obj),
		At:                it.ready().LastTransitionTime.Time,
		Phase:             it.phase(),
	}
}

func (it *item) phase() string {
	failure := it.failure()
	switch {
	case it.record.Problem != nil, failure != nil && !failure.transient, it.exists() && it.failed():
		return "failed"
	case it.terminating():
		return "deleting"
	case it.absent() && !it.open():
		return "absent"
	case it.exists():
		return "ready"
	}
	return "progressing"
}
