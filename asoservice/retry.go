package asoservice

import (
	"context"
	"slices"
	"time"
)

// retryInterval paces the retries of what Azure refused. ASO alone would wait for up to an hour.
const retryInterval = 30 * time.Second

// retry reports a failure and arranges the next try.
func (r *run[T, S]) retry(ctx context.Context, it *item, f *failure) Result {
	result := f.result()
	remember := func(rec *record) {
		if !f.transient {
			rec.Problem = &f.Problem
		}
	}
	writing := it.open() && !it.terminating()
	unproven := it.record.State == Created && !it.seen()

	switch {
	case f.throttled || !it.answered() || it.inFlight():
		return result
	case writing && !f.transient && it.record.Problem == nil && it.attempted() > 0 && it.attempted() < it.object.GetGeneration():
		// The error is from an operation that began before the last edit, so the new spec has not been tried.
		return result.And(ResultOf(r.patch(ctx, it, func(obj Object, rec *record) {
			nudge(obj)
			remember(rec)
		})))
	case writing && !f.transient && (unproven || r.Seal != nil):
		// ASO would repeat a failed operation every second, with secrets in the spec. It would also take over
		// a resource that someone makes by hand meanwhile. So hold the object, and probe before the next try.
		return result.After(retryInterval).And(ResultOf(r.patch(ctx, it, func(obj Object, rec *record) {
			r.hold(obj, rec, time.Now().Add(retryInterval))
			remember(rec)
			if unproven {
				rec.State = Probing
			}
		})))
	case f.fatal:
		return result
	case it.age() < retryInterval:
		return result.After(retryInterval - it.age())
	default:
		return result.And(ResultOf(r.patch(ctx, it, func(obj Object, rec *record) {
			nudge(obj)
			remember(rec)
		})))
	}
}

// hold stops ASO from writing, and has it read the resource.
func (r *run[T, S]) hold(obj Object, rec *record, until time.Time) {
	setPolicy(obj, policySkip)
	r.seal(obj)
	nudge(obj)
	rec.HeldUntil = until.UTC().Truncate(time.Second)
}

// resume ends a hold when it is over, or early, with a fresh read: anything may have happened meanwhile.
func (r *run[T, S]) resume(ctx context.Context, it *item, early bool) Result {
	if left := time.Until(it.record.HeldUntil); left > 0 && !early {
		return it.progress("waiting to retry").After(left)
	}
	err := r.patch(ctx, it, func(obj Object, rec *record) {
		nudge(obj)
		rec.HeldUntil = time.Time{}
	})
	return ResultOf(err).And(it.progress("reading from Azure"))
}

// makingRoomFor reports whether a sibling is being deleted. It may be what Azure refused the resource for,
// such as a rule with the same priority.
func (r *run[T, S]) makingRoomFor(it *item) bool {
	return it.id.parent() != "" && slices.ContainsFunc(r.items[r.step], func(other *item) bool {
		return other.id.parent() == it.id.parent() && other.terminating() && other.inFlight()
	})
}

// refresh has ASO look again once its answer is older than maxAge. Zero means never.
func (p *pass) refresh(ctx context.Context, it *item, maxAge time.Duration) Result {
	switch {
	case maxAge == 0 || !it.answered():
		return Result{}
	case it.age() < maxAge:
		return Result{}.After(maxAge - it.age())
	}
	if result := ResultOf(p.patch(ctx, it, func(obj Object, _ *record) { nudge(obj) })); result.Err != nil {
		return result
	}
	return Result{}
}

func (p *pass) forgetProblem(ctx context.Context, it *item) error {
	if it.record.Problem == nil || !it.answered() {
		return nil
	}
	return p.patch(ctx, it, func(_ Object, rec *record) { rec.Problem = nil })
}
