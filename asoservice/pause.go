package asoservice

import (
	"context"
	"time"
)

func (r *run[T, S]) pause(ctx context.Context) Result {
	var total Result
	var paused []T
	for _, it := range r.items[r.step] {
		if it.terminating() {
			// Skip would abandon the deletion and leak the resource.
			total = total.And(Waiting("%s: still deleting", describe(it.object)))
			continue
		}
		if err := r.stop(ctx, it); err != nil {
			total = total.And(ResultOf(err))
			continue
		}
		// ASO drops its record of an operation at its first read under skip, unless that read fails.
		if it.polling() && (!it.answered() || !it.absent()) {
			total = total.And(Waiting("%s: an operation is in flight", describe(it.object)))
		}
		paused = append(paused, it.object.(T))
	}
	if r.OnPause != nil && len(paused) == len(r.items[r.step]) {
		total = total.And(r.OnPause(ctx, r.scope, paused))
	}
	return total
}

// stop puts an object on skip until a Reconcile resumes it. Its state, not a saved policy, says what it returns to.
func (r *run[T, S]) stop(ctx context.Context, it *item) error {
	onlyRead := it.record.State == Sealed || it.record.State == Foreign
	if !it.open() && (onlyRead || !it.record.HeldUntil.IsZero()) {
		return nil
	}
	return r.patch(ctx, it, func(obj Object, rec *record) {
		disarm(obj, rec)
		if onlyRead {
			setPolicy(obj, policySkip)
			return
		}
		rec.Settled = it.ours() && (it.settled() || rec.Settled)
		r.hold(obj, rec, time.Now())
	})
}
