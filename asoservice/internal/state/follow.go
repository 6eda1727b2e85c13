package state

import (
	"slices"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// unsentFor is how long a write may wait for ASO's backlog or Azure's throttling, before its read is too old to trust.
const unsentFor = 3 * time.Minute

// follow blocks the next write as soon as ASO follows this one, and brings the object to rest when it is over.
func (c *cycle) follow() Action {
	rec, obj, failure := &c.Record, c.Object, c.Object.Failure()
	switch {
	case !obj.Writable() && rec.Phase != Writing, rec.Phase == Leaving:
		return c.act(Leave)
	case !obj.Writable() || rec.Phase != Writing || succeeded(obj):
		return c.stop()
	case obj.Answered() && obj.Polling() && rec.Outcome == Sent:
		// An untyped status may not tell how the operation ends, so ASO follows it even so.
		if !obj.CanBlock() && !obj.Untyped {
			return c.stop()
		}
		rec.Outcome = Accepted
		return c.waiting(Block, c.activity())
	case obj.Answered() && (obj.Blocked() || (failure != nil && (!failure.Throttled || rec.Outcome != Sent))):
		return c.stop()
	case rec.Outcome != Sent:
		return c.waiting(Leave, c.activity())
	}
	// A write of ours now could cost ASO its record of the operation.
	if left := unsentFor - c.now.Sub(rec.SentAt); left > 0 {
		return c.waiting(Leave, c.activity()).after(left)
	}
	return c.stop()
}

func succeeded(obj *aso.Object) bool { return obj.Writable() && obj.Answered() && obj.Found() }

// stop brings an object to rest, wherever its write has got to. Unless that has succeeded, a read says what came of it.
func (c *cycle) stop() Action {
	rec, obj, failure := &c.Record, c.Object, c.Object.Failure()
	if rec.Phase == Writing && succeeded(obj) {
		c.confirmWrite()
		rec.Phase = Resting
		return c.waiting(Rest, c.activity())
	}
	if obj.Writable() && obj.Polling() && rec.Ownership.Ours() {
		rec.Outcome = Accepted
	}
	if rec.Phase == Writing && obj.Answered() && failure != nil {
		rec.Failure, rec.RetryAt = failure, c.now.Add(c.backoff(transientPace, rec.Tries))
		if !failure.Transient && !obj.Polling() {
			rec.RetryAt = c.now.Add(c.backoff(refusalPace, rec.Tries))
			c.noteRefusal()
		}
	}
	rec.Phase = Reading
	return c.read()
}

func (c *cycle) noteRefusal() {
	rec := &c.Record
	if rec.Outcome == Accepted {
		rec.Outcome = Failed
		return
	}
	if rec.Outcome = Refused; !rec.Made {
		rec.Ownership = Probing // Whatever has the name from now on, someone else made it.
	}
}

// confirmWrite also notes what the write did not mend: Azure keeps that its own way, and another write would never end it.
func (c *cycle) confirmWrite() {
	rec := &c.Record
	if suspects := slices.Concat(rec.Tolerated, rec.Mending); len(suspects) > 0 || c.Object.Untyped {
		rec.Tolerated = nil
		for _, difference := range document.Differences(c.Object.InAzure(rec.Wrote), nil, rec.Wrote) {
			if c.Object.Untyped || slices.Contains(suspects, difference.Digest) {
				rec.Tolerated = append(rec.Tolerated, difference.Digest)
			}
		}
	}
	c.confirm()
}

// confirm notes that Azure has what was last written. A resource that is still Failed keeps its backoff.
func (c *cycle) confirm() {
	rec := &c.Record
	rec.Made, rec.Missing, rec.Amending = true, false, false
	rec.Outcome, rec.Earlier, rec.Mending, rec.Failure = Confirmed, nil, nil, nil
	if !c.Object.Status.Failed() {
		rec.Tries, rec.RetryAt = 0, time.Time{}
	}
}

// reportWrite tells the owner of a write that is being followed. The return to rest does not delay readiness.
func (c *cycle) reportWrite() Action {
	obj := c.Object
	current := c.Record.Hash == c.wanted.Hash || (c.Record.Once && !c.reopens())
	if succeeded(obj) && current && c.Record.Exports == c.wanted.Exports && !obj.Status.Failed() && !obj.AwaitsApproval() {
		return c.act(Leave)
	}
	action := c.waiting(Leave, c.activity())
	if failure := obj.Failure(); failure != nil && obj.Answered() && !obj.Polling() {
		action.Waiting, action.Failure = "", failure
	}
	return action
}

// WrittenForGood reports whether a resource that is written once has been.
func WrittenForGood(obj *aso.Object, rec Record) bool {
	return rec.Once && rec.Ownership.Ours() && ((rec.Made && (rec.Outcome == Confirmed || rec.Amending)) || (rec.Phase == Writing && succeeded(obj)))
}
