package asoservice

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Codes of the problems that this package finds by itself. All others are Azure's or ASO's.
const (
	// CodeInvalidSpec means that the objects could not be built, or that the API server refused them.
	CodeInvalidSpec = "InvalidSpec"
	// CodeNotOwned means that the name belongs to a resource or an object that is not ours.
	CodeNotOwned = "NotOwned"
	// CodeGone means that the resource is not in Azure and will not be created.
	CodeGone = "ResourceGone"
	// CodeFailed means that the resource exists in Azure, in the Failed state.
	CodeFailed = "ProvisioningFailed"
	// CodeUnmergeable means that an entry is not written, since that could lose settings that ASO does not show.
	CodeUnmergeable = "Unmergeable"
)

// Reasons of the conditions that report no problem. A stalled condition has its problem's code as its reason.
const (
	ReasonReady       = "Ready"
	ReasonProgressing = "Progressing"
	ReasonError       = "InternalError"
)

// maxMessage stays under the API server's limit for a condition's message.
const maxMessage = 30_000

// Problem is something that a person has to act on.
type Problem struct {
	// Code is Azure's error code, or one of the Code constants.
	Code string `json:"code"`
	// Message names the resource and says what is wrong.
	Message string `json:"message"`
}

// Error lets Specs and Prepare return a Problem with a code of their own.
func (p Problem) Error() string { return p.Message }

// Problemf returns a [Problem].
func Problemf(code, format string, args ...any) error {
	return Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid makes an error, unless it is nil, a [Problem] with [CodeInvalidSpec].
func Invalid(err error) error {
	if err == nil {
		return nil
	}
	return Problem{Code: CodeInvalidSpec, Message: err.Error()}
}

// Result says where work stands. The zero value means done.
type Result struct {
	// Waiting lists what is in progress. A watch ends the wait.
	Waiting []string
	// WaitReason, if set, is the condition's reason for that wait, in place of ReasonProgressing.
	WaitReason string
	// Stalled lists what was refused.
	Stalled []Problem
	// Unread lists the failed reads of resources that are ready as far as is known. They leave the result done.
	Unread []Problem
	// OldTags names each resource that an edit of the tags has yet to reach, with Azure's refusal if any. They leave it done too.
	OldTags []string
	// Unapplied says where Azure stays otherwise than a patch or an entry has it. That leaves it done as well.
	Unapplied []string
	// Err holds our own failed calls, to be retried with backoff.
	Err error
	// Undiscovered is set by Delete if Discover has to run again.
	Undiscovered bool
	// RetryAfter, if not zero, is when to run again though no object changes. It can be set on a done Result.
	RetryAfter time.Duration
}

// Waiting returns a Result that is in progress.
func Waiting(format string, args ...any) Result {
	return Result{Waiting: []string{fmt.Sprintf(format, args...)}}
}

// Stalled returns a Result that needs a person.
func Stalled(code, format string, args ...any) Result {
	return Result{Stalled: []Problem{{Code: code, Message: fmt.Sprintf(format, args...)}}}
}

// Done reports whether nothing is in progress and nothing went wrong.
func (r Result) Done() bool { return len(r.Waiting) == 0 && len(r.Stalled) == 0 && r.Err == nil }

// And joins two results. It keeps every message, and the sooner retry.
func (r Result) And(other Result) Result {
	r.Waiting = slices.Concat(r.Waiting, other.Waiting)
	r.WaitReason = cmp.Or(r.WaitReason, other.WaitReason)
	r.Stalled = slices.Concat(r.Stalled, other.Stalled)
	r.Unread = slices.Concat(r.Unread, other.Unread)
	r.OldTags = slices.Concat(r.OldTags, other.OldTags)
	r.Unapplied = slices.Concat(r.Unapplied, other.Unapplied)
	r.Undiscovered = r.Undiscovered || other.Undiscovered
	r.Err = errors.Join(r.Err, other.Err)
	return r.After(other.RetryAfter)
}

// After returns the result with a retry no later than delay. A zero delay changes nothing.
func (r Result) After(delay time.Duration) Result {
	if delay > 0 && (r.RetryAfter == 0 || delay < r.RetryAfter) {
		r.RetryAfter = delay
	}
	return r
}

// Condition renders the result. Failed outranks in progress, which outranks done; the message keeps them all.
func (r Result) Condition(conditionType string) metav1.Condition {
	condition := metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse}
	switch {
	case len(r.Stalled) > 0:
		condition.Reason = r.Stalled[0].Code
	case r.Err != nil:
		condition.Reason = ReasonError
	case len(r.Waiting) > 0:
		condition.Reason = cmp.Or(r.WaitReason, ReasonProgressing)
	default:
		condition.Status, condition.Reason = metav1.ConditionTrue, ReasonReady
	}

	var lines []string
	for _, problem := range r.Stalled {
		lines = append(lines, problem.Message)
	}
	if r.Err != nil {
		lines = append(lines, r.Err.Error())
	}
	condition.Message = truncate(strings.Join(slices.Compact(append(lines, r.Waiting...)), "\n"), maxMessage)
	return condition
}

// Pending is an error for Specs or Prepare to return when an input is not known yet. It is reported as in progress.
type Pending string

func (p Pending) Error() string { return string(p) }

// ResultOf classifies an error: a [Pending] is in progress, a [Problem] is stalled, and any other is a failed call.
func ResultOf(err error) Result {
	if pending, ok := errors.AsType[Pending](err); ok {
		if pending == errChanged || pending == errNotOurTurn { // No event need follow these two.
			return Waiting("%s", pending).After(time.Second)
		}
		return Waiting("%s", pending)
	}
	if problem, ok := errors.AsType[Problem](err); ok {
		return Result{Stalled: []Problem{problem}}
	}
	return Result{Err: err}
}

// Outcome is the result of one service.
type Outcome struct {
	Result
	// Service and ConditionType are the service's Name and Condition.
	Service, ConditionType string
	// Live holds the objects of the wanted resources, ready or not, after Reconcile or Discover. They are read only.
	Live []Object
	// Entries has the place of Live for [Entries], in the order of its Specs. Kinds are those that it has objects of.
	Entries []EntryOutcome
	Kinds   []schema.GroupVersionKind
}

// Report holds the outcome of every service of a plan, in the plan's order.
type Report []Outcome

// Result joins all outcomes.
func (r Report) Result() Result {
	var all Result
	for _, outcome := range r {
		all = all.And(outcome.Result)
	}
	return all
}

// Live returns the outcomes' live objects of kind T.
func Live[T Object](report Report) (all []T) {
	for _, outcome := range report {
		for _, obj := range outcome.Live {
			if typed, ok := obj.(T); ok {
				all = append(all, typed)
			}
		}
	}
	return all
}

// Conditions returns one condition for each condition type. Services that share a type are joined.
func (r Report) Conditions() []metav1.Condition {
	var types []string
	results := map[string]Result{}
	for _, outcome := range r {
		if _, seen := results[outcome.ConditionType]; !seen && outcome.ConditionType != "" {
			types = append(types, outcome.ConditionType)
		}
		results[outcome.ConditionType] = results[outcome.ConditionType].And(outcome.Result)
	}
	conditions := make([]metav1.Condition, len(types))
	for i, conditionType := range types {
		conditions[i] = results[conditionType].Condition(conditionType)
	}
	return conditions
}

func truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
