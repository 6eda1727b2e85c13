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

// When a shared secret expires, ASO fails on every object of the fleet in turn. After the fix it is throttled, and then
// succeeds on each. An owner that knows as much is not woken for each. It looks again by itself, the less often the more
// such owners there are.
const (
	minOutageRecheck = 10 * time.Second
	outageSpacing    = 500 * time.Millisecond
)

// outage is what an owner's last pass made of the failed reads of its resting objects.
type outage int

const (
	noOutage outage = iota
	// outageOver means that the reads were throttled, or failed with a credential that now works.
	outageOver
	failsToSignIn
)

// noteOutage returns when the owner has to look again, or zero. One that is not done may wait for any answer.
func (p *pass) noteOutage(done bool) time.Duration {
	if p.outage == noOutage || (p.outage == outageOver && !done) {
		return 0
	}
	wait := max(minOutageRecheck, time.Duration(p.client.outages.Len())*outageSpacing)
	p.client.outages.Set(p.owner.GetUID(), p.outage, wait)
	return wait
}

// news passes the changes of an object that its owner has to see.
func (c *Client) news() predicate.Funcs {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return c.isNews(e.ObjectOld, e.ObjectNew) }}
}

// isNews is false for a resync, and where ASO has read a resource by itself and learnt nothing that the owner needs.
func (c *Client) isNews(before, after client.Object) bool {
	if before.GetResourceVersion() == after.GetResourceVersion() {
		return false
	}
	was, is := viewOf(before, nil), viewOf(after, nil)
	if was.ResourceVersion = is.ResourceVersion; is.Terminating() || !is.Answered() || !was.Answered() || !reflect.DeepEqual(was.ObjectMeta, is.ObjectMeta) {
		return true
	}
	known := noOutage
	if owner := metav1.GetControllerOfNoCopy(after); owner != nil {
		if noted, ok := c.outages.Get(owner.UID); ok {
			known = noted.(outage)
		}
	}
	if bearsOut(known, was, is) && atRest(is) && (!is.Found() || aso.SameResource(before, after)) {
		return false
	}
	failure := is.Failure() // It leaves out the request's ID.
	return failure == nil || !reflect.DeepEqual(was.Failure(), failure)
}

// bearsOut reports an answer that changes nothing in what an owner makes of its reads.
func bearsOut(known outage, was, is *aso.Object) bool {
	switch known {
	case failsToSignIn:
		return is.FailsToSignIn()
	case outageOver:
		return (answers(was) || was.FailsToSignIn()) && answers(is)
	default:
		return found(was) && found(is)
	}
}

func found(obj *aso.Object) bool { return obj.Ready.Status == metav1.ConditionTrue }

// answers reports whether Azure showed the resource, or told ASO to come back later.
func answers(obj *aso.Object) bool {
	failure := obj.Failure()
	return found(obj) || (failure != nil && failure.Throttled && !failure.SignIn)
}

func atRest(obj *aso.Object) bool {
	record := state.RecordOf(obj)
	return !obj.Writable() && record.Phase == state.Resting && record.Outcome == state.Confirmed && record.Ownership != state.Probing
}
