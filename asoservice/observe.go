package asoservice

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

const (
	// ServiceLabel holds the name of the service that manages an object.
	ServiceLabel = state.ServiceLabel
	// RecordAnnotation holds what the package remembers about an object, as JSON.
	RecordAnnotation = state.RecordAnnotation
)

// State says whose a resource was at its last read.
type State string

const (
	// Probing means that it is not known yet, or that the resource does not exist.
	Probing = State(state.Probing)
	// Created resources did not exist before we asked for them.
	Created = State(state.Created)
	// Adopted resources were found, and proved to be ours.
	Adopted = State(state.Adopted)
	// Sealed resources are ours, are written once, and have been.
	Sealed State = "sealed"
	// Foreign resources are someone else's. They are never changed or deleted.
	Foreign = State(state.Foreign)
)

// Ours reports whether the resource was created, adopted or sealed.
func (s State) Ours() bool { return s != Probing && s != Foreign }

// StateOf returns the state of a live object's resource.
func StateOf(obj client.Object) State { return glance(obj).state() }

func (it *item) state() State {
	if state.WrittenForGood(it.Object, it.record) {
		return Sealed
	}
	return State(it.record.Ownership)
}

// Outlives reports whether a live object's resource will stay in Azure when the object is deleted, whatever the policy.
func Outlives(obj client.Object) bool {
	record := glance(obj).record
	return record.Keep || record.Ownership == state.Foreign
}

// Kept returns, if a live object's resource exists and is to outlive it, the Azure IDs of those that it uses.
func Kept(obj client.Object) (uses []string, kept bool) {
	it := glance(obj)
	return Uses(obj), it.record.Keep && it.Status.ID != "" && !Observe(obj).Absent
}

// Uses returns the Azure IDs that a live object's resource refers to, as far as our writes tell.
func Uses(obj client.Object) []string { return sets.List(sets.New(glance(obj).references()...)) }

// MayInherit reports a resource that some cluster made. If it is borrowed, it may pass to the borrower at any time.
func MayInherit(obj client.Object) bool {
	it := glance(obj)
	return it.record.Bequest != nil || (it.record.Borrowed && it.Status.Tag(ClusterTag) != "")
}

// IsGuest reports a resource of ours inside a parent that is not. Only our memory and its values say that it is ours.
func IsGuest(obj client.Object) bool {
	it := glance(obj)
	return it.record.Guest && it.record.Made && !it.record.UniqueName && (!it.Untyped || it.Status.Tag(ClusterTag) == "")
}

// Unmarked reports a resource of ours that has no room for the ClusterID, or has lost it. Its tags alone would not prove it.
func (m Marks) Unmarked(obj client.Object) bool {
	it := glance(obj)
	return !m.AdoptsTagged && it.record.Made && it.Status.Tag(ClusterTag) == "" && state.Evidence{OwnerTag: m.OwnerTag}.Namesake(it.Status)
}

// Observation is what ASO last learnt about a resource.
type Observation struct {
	State State
	// Current is false while ASO has yet to answer the latest change or refresh.
	Current bool
	// Writable is set while ASO may write the resource, and Deleting while it deletes it.
	Writable, Deleting bool
	// Exists is set if the last read found the resource. Absent is set from a read that does not, until one does.
	Exists, Absent bool
	// Made is set if the resource is ours and has been seen in Azure, and Exported if its entry's exports have been written.
	Made, Exported bool
	// Usable is set if it is made or borrowed, and still there. Busy is set while Azure is working on it, or may be about to.
	Usable, Busy bool
	// ProvisioningState is Azure's, if the kind has one.
	ProvisioningState string
	// Reason is that of ASO's condition.
	Reason string
	// At is when the answer came, by ASO's clock, and AskedAt when we last asked for one.
	At, AskedAt time.Time
	// Failure is why the last write did not succeed, or the zero value. TriedAt is when that write began.
	Failure Problem
	TriedAt time.Time
	// SignIn is why ASO could not sign in for its last request, or the zero value.
	SignIn Problem
	// Throttled is set if ASO signed in, and Azure told it to come back later.
	Throttled bool
	// Phase sums it up for a person: ready, progressing, failed, absent or deleting.
	Phase string
}

// Observe reads a live object's status.
func Observe(obj client.Object) Observation {
	it := glance(obj)
	seen := Observation{
		State:             it.state(),
		Current:           it.Answered(),
		Writable:          it.Writable(),
		Deleting:          it.Deleting(),
		Exists:            it.Found(),
		Absent:            !it.Writable() && (it.NotFound() || (it.record.Missing && !it.Found())),
		Made:              it.record.Made && !it.Terminating(),
		Exported:          it.record.Exports != "" && it.Answered() && it.Found(),
		ProvisioningState: it.Status.ProvisioningState,
		Reason:            it.Ready.Reason,
		At:                it.Ready.LastTransitionTime.Time,
		AskedAt:           it.record.AskedAt,
		Phase:             "progressing",
	}
	seen.Usable = (seen.Made || it.record.Borrowed) && !seen.Absent && !it.Terminating()
	seen.Busy = it.inFlight() || (it.Writable() && !it.Terminating()) || (it.Found() && it.Status.Provisioning())
	failure, last := it.Failure(), it.record.Failure
	if last != nil {
		seen.Failure, seen.TriedAt = problemOf(obj, last), it.record.SentAt
	}
	if failure != nil && failure.SignIn {
		seen.SignIn = Problem{Code: failure.Code, Message: failure.Message}
	} else if failure != nil {
		seen.Throttled = failure.Throttled
	}
	switch {
	case last != nil && !last.Transient, failure != nil && !failure.Transient, it.Found() && it.Status.Failed():
		seen.Phase = "failed"
	case it.Terminating():
		seen.Phase = "deleting"
	case seen.Absent:
		seen.Phase = "absent"
	case seen.Exists:
		seen.Phase = "ready"
	}
	return seen
}

// Refused returns how long it is until a creation that Azure has refused is tried again, or zero.
func Refused(live, wanted Object) time.Duration {
	it := glance(live)
	if failure := it.record.Failure; failure == nil || failure.Transient || it.record.Ownership != state.Probing {
		return 0
	}
	return state.BackoffLeft(it.record, hashOf(wanted.GetSpec()), time.Now())
}

// WrittenTags returns the tags that a live object's resource has from us.
func WrittenTags(obj client.Object) map[string]string {
	it, tags := glance(obj), map[string]string{}
	written, _ := it.record.Written()[it.TagField()].(document.Document)
	for key, value := range written {
		tags[key], _ = value.(string)
	}
	return tags
}
