package asoservice

import (
	"reflect"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// When a shared secret expires, ASO fails on every object of the fleet in turn, and after the fix succeeds on each.
// An owner that knows as much is not woken for each. It looks again by itself, the less often the more such owners there are.
const (
	minSignInRecheck = 10 * time.Second
	signInSpacing    = 500 * time.Millisecond
)

// signInState is what an owner's last pass made of the failures to sign in on its resting objects.
type signInState int

const (
	signsIn signInState = iota
	// signsInAgain means that the failures are older than a success.
	signsInAgain
	failsToSignIn
)

// noteSignIn returns when the owner has to look again, or zero.
func (p *pass) noteSignIn() time.Duration {
	if p.signIn == signsIn {
		return 0
	}
	wait := max(minSignInRecheck, time.Duration(p.client.signIns.Len())*signInSpacing)
	p.client.signIns.Set(p.owner.GetUID(), p.signIn, wait)
	return wait
}

// news passes the changes of an object that its owner has to see.
func (c *Client) news() predicate.Funcs {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return c.isNews(e.ObjectOld, e.ObjectNew) }}
}

// isNews is false for a resync, and where ASO has tried again and failed as before. Such messages differ by a request's ID.
func (c *Client) isNews(before, after client.Object) bool {
	if before.GetResourceVersion() == after.GetResourceVersion() {
		return false
	}
	was, is := viewOf(before, nil), viewOf(after, nil)
	if was.ResourceVersion = is.ResourceVersion; is.Terminating() || !is.Answered() || !was.Answered() || !reflect.DeepEqual(was.ObjectMeta, is.ObjectMeta) {
		return true
	}
	if owner := metav1.GetControllerOfNoCopy(after); owner != nil {
		if known, noted := c.signIns.Get(owner.UID); noted && expected(known.(signInState), was, is) {
			return false
		}
	}
	failure := is.Failure()
	return failure == nil || !reflect.DeepEqual(was.Failure(), failure)
}

// expected reports an answer for a resting object that only bears out what its owner knows.
func expected(known signInState, was, is *aso.Object) bool {
	fails := is.FailsToSignIn()
	if is.Writable() || is.NotFound() || fails != (known == failsToSignIn) || (!fails && !was.FailsToSignIn()) {
		return false
	}
	record := state.RecordOf(is)
	return record.Phase == state.Resting && record.Outcome == state.Confirmed && record.Ownership != state.Probing
}
