package state

import (
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
)

const (
	// readAge is how old a read may be when a write or a deletion rests on it.
	// It doubles, maxRereads times, for a manager that is too busy to act that soon.
	readAge    = 15 * time.Second
	maxRereads = 3
	// parentReadAge is longer, since one read of a parent serves all its children in turn.
	parentReadAge = time.Minute

	// RetryInterval paces the reads of a resource that waits for someone else.
	RetryInterval = 30 * time.Second
	// showsWithin is how long a creation that Azure has accepted may go unseen, as a DNS zone's does.
	showsWithin = 2 * time.Minute
	// parentReturnsWithin is how long the owner of a parent gets to replace an object that someone has deleted.
	parentReturnsWithin = 2 * time.Minute
)

const reading = "reading from Azure"

// cycle is one call of Next. Its Record is the one to store.
type cycle struct {
	Observed
	wanted *Wanted
	policy Policy
	intent Intent
	now    time.Time
}

// Next returns the one action to take for a resource. wanted is nil unless the intent is to apply or discover it.
func Next(observed Observed, wanted *Wanted, policy Policy, intent Intent, now time.Time) Action {
	c := &cycle{Observed: observed, wanted: wanted, policy: policy, intent: intent, now: now.UTC().Truncate(time.Millisecond)}
	if intent != Follow {
		c.Record.Once = policy.Writes != OnDifference
	}
	if c.Object != nil && c.Object.Untyped && c.Record.Format == 0 && wanted != nil {
		c.takeUp()
	}
	switch {
	case c.Object == nil:
		return c.begin()
	case c.Object.Terminating():
		return c.terminating()
	case c.Object.Unclaimed():
		return c.awaitClaim()
	case intent == Follow:
		return c.follow()
	case intent == Pause:
		return c.pause()
	case wanted == nil:
		return c.withExports(c.remove())
	case intent == Discover:
		return c.withExports(c.discover())
	}
	action := c.withExports(c.apply())
	if c.met(action.Failure) {
		action.Failure, action.Waiting = nil, reading
	}
	action.OldTags = action.OldTags || c.onlyRetagging()
	return action
}

// begin makes the object.
func (c *cycle) begin() Action {
	c.Record.Ownership = Probing
	if c.intent != Apply || c.creation() != Direct || c.Evidence.HeldBy != "" {
		c.Record.Hash, c.Record.Phase, c.Record.AskedAt = c.wanted.Hash, Reading, c.now
		c.Record.Wrote = c.wanted.BornWith
		return c.waiting(Rest, reading)
	}
	if turn := c.turn(); turn != "" {
		return c.waiting(Leave, turn)
	}
	c.Object = c.wanted.Object
	return c.write(ProofNewName, nil)
}

func (c *cycle) creation() Creation {
	if c.policy.Writes == NeverWritten {
		return Never
	}
	return c.wanted.Creation
}

// unsettled reports an object that ASO may write, or that may have been written since its last read.
func (c *cycle) unsettled() bool {
	return c.Object.Writable() || c.Record.Phase == Writing || c.Record.Phase == Leaving || c.Record.Format == 0
}

func (c *cycle) pause() Action {
	switch {
	case c.unsettled():
		return c.stop()
	case c.Record.Outcome != Confirmed && !c.Object.Answered():
		// Until it answers, ASO may be working from a copy that is still writable.
		return Action{Verb: Rest, Record: c.Record, Waiting: "an operation is in flight"}
	}
	return c.act(Rest)
}

func (c *cycle) discover() Action {
	if c.unsettled() {
		return c.stop()
	}
	decided, failure := c.learn(), c.Object.Failure()
	if rec := &c.Record; rec.Ownership.Ours() && !rec.Once && rec.Wrote == nil {
		rec.Wrote = c.compared()
	} else if rec.Ownership == Foreign && c.exists() {
		rec.Borrowed = c.borrowed() // What lies in it can only then be discovered.
	}
	switch {
	case c.wanted.MaxAge > 0 && c.exists() && !c.Object.Answered():
		return c.unanswered()
	case c.wanted.MaxAge > 0 && c.exists() && c.now.Sub(c.Record.AskedAt) > c.wanted.MaxAge:
		return c.read()
	case c.Record.Ownership != Probing, decided && c.Object.Answered() && c.Object.NotFound():
		return c.act(Rest)
	case failure != nil && failure.Fatal && c.Object.Answered():
		return c.act(Rest) // ASO will never answer, nor could it have created the resource.
	}
	return c.unanswered()
}

// learn brings the record up to date with ASO's answer. It returns false if the answer cannot be judged yet.
func (c *cycle) learn() bool {
	switch obj := c.Object; {
	case obj.Answered() && obj.Found():
		c.Record.Misreads = 0
		return c.learnFound()
	case obj.Answered() && obj.NotFound():
		c.Record.Misreads = 0
		return c.learnNotFound()
	}
	return true
}

func (c *cycle) learnFound() bool {
	rec := &c.Record
	proof, decided := c.prove()
	switch {
	case c.awaitsParent(proof), !decided:
		return false
	case proof == "":
		rec.Lost = c.policy.ProvedBy != Nothing && rec.Bequest == nil && (rec.Lost || rec.hasExisted() || (rec.Outcome == Sent && rec.Once))
		rec.Ownership, rec.Made, rec.Missing, rec.Guest, rec.Amending = Foreign, false, false, false, false
		rec.Outcome, rec.Failure, rec.Wrote, rec.Earlier = Confirmed, nil, nil, nil
		return true
	case !rec.Ownership.Ours():
		rec.Ownership = Adopted
	}
	status := c.Object.Status
	tookEffect := rec.Outcome == Accepted || (rec.Outcome != Confirmed && rec.Once && !c.reopens() && !rec.Amending)
	if tookEffect && !status.Provisioning() && !status.Failed() {
		c.confirmWrite()
	}
	rec.Made, rec.Missing, rec.Lost, rec.Guest, rec.Borrowed = true, false, false, c.guest(), false
	return true
}

// awaitsParent keeps a resource from being given up at once when its parent's object has gone.
// The wait is bounded, since that of a parent that was kept never comes back.
func (c *cycle) awaitsParent(proof Proof) bool {
	rec := &c.Record
	if proof != "" || !c.Evidence.Parentless || !rec.hasExisted() || rec.Guest {
		rec.ParentlessAt = time.Time{}
		return false
	}
	if rec.ParentlessAt.IsZero() {
		rec.ParentlessAt = c.now
	}
	return c.now.Sub(rec.ParentlessAt) < parentReturnsWithin
}

func (c *cycle) learnNotFound() bool {
	rec := &c.Record
	if rec.Outcome == Accepted && !rec.Made && c.now.Sub(rec.SentAt) < showsWithin {
		return false
	}
	existed := rec.hasExisted() || (rec.Outcome == Sent && c.Object.Status.ID != "")
	if !rec.Missing && (existed || rec.Ownership == Foreign) {
		rec.Missing, rec.GoneAt = true, c.now
	}
	rec.Outcome, rec.Amending, rec.Bequest = Confirmed, false, nil
	switch {
	case (existed || rec.Lost) && rec.Once && c.policy.Irreplaceable:
		rec.Made = existed
	case rec.Ownership == Foreign && c.borrowed():
	default:
		rec.Ownership, rec.Made, rec.Lost, rec.Guest, rec.Borrowed = Probing, false, false, false, false
		rec.Wrote, rec.Earlier, rec.Tolerated, rec.Stated = nil, nil, nil, nil
	}
	return true
}

func (c *cycle) guest() bool {
	return c.policy.ProvedBy == Parent && c.Evidence.Parent == ParentForeign
}

// borrowed reports whether a foreign resource stands in for the wanted one. One that was ours does not, and neither
// does that of another cluster of the same name: the spec that asks for it is meant for a resource of its own.
func (c *cycle) borrowed() bool {
	alike := len(c.policy.Alike) == 0 || c.wanted == nil || c.hasValues(c.wanted.Object.Spec, c.policy.Alike)
	return c.policy.Borrow && alike && !c.Record.Lost && (c.policy.ProvedBy == Nothing || !c.Evidence.Namesake(c.Object.Status))
}

// exists reports whether the last answer, before any failure to read, found the resource, and has been judged.
func (c *cycle) exists() bool {
	return c.Object.Status.ID != "" && !c.Object.NotFound() && !c.Record.Missing && c.Record.Ownership != Probing
}

// unanswered waits for a read that is needed, and asks again for one that has failed.
func (c *cycle) unanswered() Action {
	failure := c.Object.Failure()
	if failure == nil {
		return c.waiting(Rest, reading)
	}
	action := c.act(Rest)
	if c.Object.Answered() && !failure.Throttled && !failure.Fatal {
		if action = c.refreshAfter(c.backoff(misreadPace, c.Record.Misreads+1)); action.Verb == Read {
			action.Record.Misreads++
		}
	}
	action.Failure = failure
	return action
}

// reread asks for the read that a write or a deletion will rest on.
func (c *cycle) reread() Action {
	rec, failure := &c.Record, c.Object.Failure()
	if (rec.Phase == Reading && (!c.Object.Answered() || failure != nil)) || (failure != nil && failure.Throttled) {
		return c.unanswered()
	}
	if rec.Phase == Reading && !c.backingOffAt(rec.AskedAt) {
		rec.Rereads++
	}
	rec.Phase = Reading
	return c.read()
}

func (c *cycle) read() Action {
	c.Record.AskedAt = c.now
	return c.waiting(Read, reading)
}

// refreshAfter has ASO look again once its answer is older than maxAge, where zero means never, or is known to be stale.
func (c *cycle) refreshAfter(maxAge time.Duration) Action {
	left := maxAge - c.now.Sub(c.Record.AskedAt)
	switch failure := c.Object.Failure(); {
	case !c.Object.Answered() || (failure != nil && failure.Throttled):
		return c.act(Rest)
	case c.wanted != nil && c.Record.AskedAt.Before(c.wanted.StaleBefore) && !c.now.Before(c.wanted.StaleBefore):
	case maxAge == 0:
		return c.act(Rest)
	case left > 0:
		return c.act(Rest).after(left)
	}
	c.Record.AskedAt = c.now
	return c.act(Read)
}

// Refresh asks for a read of a parent on its child's behalf, unless one is under way or would not help.
func Refresh(observed Observed, now time.Time) Action {
	c := &cycle{Observed: observed, now: now.UTC().Truncate(time.Millisecond)}
	if c.unsettled() || c.Object.Terminating() {
		return c.act(Leave)
	}
	if c.Object.Failure() != nil {
		return c.refreshAfter(RetryInterval)
	}
	return c.refreshAfter(time.Second)
}

func (c *cycle) act(verb Verb) Action { return Action{Verb: verb, Record: c.Record} }

// waiting reports work in progress, or the failure that it is the retry of.
func (c *cycle) waiting(verb Verb, activity string) Action {
	action := c.act(verb)
	if action.Failure = c.Record.Failure; action.Failure == nil {
		action.Waiting = activity
	}
	return action
}

func (a Action) after(delay time.Duration) Action {
	a.After = delay
	return a
}

func (a Action) with(trouble Trouble) Action {
	a.Trouble = trouble
	return a
}

// Holds reports whether the resource is the owner's, and will be for as long as the object lasts.
func Holds(obj *aso.Object, rec Record) bool {
	return rec.Ownership.Ours() && (!obj.Terminating() || (obj.Deleting() && !obj.Deleted()))
}

// InFlight reports whether Azure is, or may be about to be, working on a request of ours.
func InFlight(obj *aso.Object, rec Record) bool {
	switch {
	case obj.Terminating():
		return obj.Deleting() && !obj.Deleted() && refusal(obj, rec) == nil
	case rec.Phase == Writing:
		return !obj.Answered() || !obj.Found()
	}
	return rec.Outcome == Accepted && (!obj.Answered() || (obj.Found() && obj.Status.Provisioning()))
}
