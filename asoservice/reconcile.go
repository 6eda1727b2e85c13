package asoservice

import (
	"context"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// provisioningInterval paces the reads of a resource whose operation ASO is not following.
	provisioningInterval = 5 * time.Second
	// giveUpAfter ends the rewriting of a sealable resource that Azure keeps leaving in the Failed state.
	giveUpAfter = 20 * time.Minute
)

// reconcile takes one wanted resource a step further.
func (r *run[T, S]) reconcile(ctx context.Context, w *wanted) Result {
	it := r.find(w.id)
	if it == nil {
		return r.create(ctx, w)
	}
	if it.terminating() {
		return r.awaitReturn(ctx, it)
	}
	if err := r.repair(ctx, it); err != nil {
		return ResultOf(err)
	}
	// ASO refuses a change to either, even of letter case.
	copySpecFields(w.object, it.object, "Owner", "AzureName")

	result := r.advance(ctx, w, it)
	if it.record.Settled && it.record.Hash == w.hash && !it.absent() && it.failure() == nil {
		result.Waiting = nil
	}
	return result
}

func (r *run[T, S]) advance(ctx context.Context, w *wanted, it *item) Result {
	var result Result
	switch {
	case r.recovering && it.record.State != Probing:
	case !it.record.HeldUntil.IsZero():
		result = r.resume(ctx, it, r.recovering || it.record.Hash != w.hash || r.makingRoomFor(it))
	case it.open():
		result = r.maintain(ctx, w, it)
	case it.record.State == Sealed:
		result = r.watchSealed(ctx, w, it)
	default:
		result = r.decide(ctx, w, it)
	}
	return result.And(r.awaitOperator(ctx, it))
}

// decide acts on what ASO read while it could not write: create, adopt, seal or leave alone.
func (r *run[T, S]) decide(ctx context.Context, w *wanted, it *item) Result {
	// What is known about a borrowed resource holds while it is read again.
	if !it.answered() && it.record.State != Foreign {
		return it.progress("reading from Azure")
	}
	failure := it.failure()
	switch {
	case failure != nil && failure.fatal && r.recovering:
		return Result{} // ASO will never answer, nor could it have created the resource.
	case failure != nil:
		return r.retry(ctx, it, failure)
	case it.absent() && r.recovering:
		return Result{}
	case it.absent() && (it.record.State == Foreign || r.creation(w) == Never):
		return it.gone().And(r.refresh(ctx, it, r.recheck(it)))
	case it.absent():
		return r.send(ctx, w, it, Created)
	case !it.exists():
		return it.progress("reading from Azure")
	case !r.owns(it):
		return r.leaveAlone(ctx, it)
	case r.recovering:
		return ResultOf(r.patch(ctx, it, func(_ Object, rec *record) { rec.State = Adopted }))
	case it.provisioning():
		return it.progress("Azure is working on it").And(r.refresh(ctx, it, provisioningInterval))
	case r.Seal != nil && !r.needsWrite(w, it):
		return r.sealUp(ctx, it)
	case it.record.State == Created:
		return r.send(ctx, w, it, Created)
	default:
		return r.send(ctx, w, it, Adopted)
	}
}

// needsWrite reports whether a sealable resource that exists has to be written again.
func (r *run[T, S]) needsWrite(w *wanted, it *item) bool {
	if r.Reopen != nil {
		refused := it.record.Problem != nil && !it.failed()
		return r.Reopen(r.scope, it.object.(T), it.record.Hash != w.hash || refused)
	}
	ourCreationFailed := it.failed() && it.attempted() > 0 && r.creation(w) != Never
	return ourCreationFailed && time.Since(it.object.GetCreationTimestamp().Time) < giveUpAfter
}

func (r *run[T, S]) leaveAlone(ctx context.Context, it *item) Result {
	result := ResultOf(r.patch(ctx, it, func(_ Object, rec *record) { rec.State, rec.Problem = Foreign, nil }))
	if r.Borrow || r.recovering {
		return result.And(r.refresh(ctx, it, r.recheck(it)))
	}
	return result.And(r.refresh(ctx, it, retryInterval)).And(Stalled(CodeNotOwned,
		"%s exists in Azure and is not ours; use another name, or hand it over with the tag %s=owned: %s",
		describe(it.object), r.marks.OwnerTag, genruntime.GetResourceIDOrDefault(it.object)))
}

// maintain keeps an object that ASO may write equal to the wanted one.
func (r *run[T, S]) maintain(ctx context.Context, w *wanted, it *item) Result {
	_, tagged := tagsIn(specOf(it.object))
	switch {
	case r.Seal != nil && it.settled(), w.matches(it), r.Reopen != nil:
		return r.observeOpen(ctx, it)
	case it.polling():
		// A write now would cost ASO its record of the operation.
		return it.progress("waiting for an operation in Azure")
	case tagged && it.settled() && it.record.Hash != w.hash:
		// Status can be an hour old, and the PUT would wipe any tag added since.
		return r.close(ctx, it)
	default:
		return r.send(ctx, w, it, it.record.State)
	}
}

// observeOpen reports on an object that ASO may write, and seals it if that is due.
func (r *run[T, S]) observeOpen(ctx context.Context, it *item) Result {
	failure := it.failure()
	switch {
	case it.answered() && failure != nil:
		return r.retry(ctx, it, failure)
	case !it.answered() || !it.exists() || (r.Seal != nil && it.polling()):
		if it.seen() && !it.absent() {
			return it.progress("updating")
		}
		return it.progress("creating")
	case r.Seal != nil:
		return r.sealUp(ctx, it)
	case it.failed():
		return r.failedInAzure(ctx, it)
	case it.provisioning():
		return it.progress("Azure is working on it").And(r.refresh(ctx, it, retryInterval))
	default:
		return ResultOf(r.forgetProblem(ctx, it))
	}
}

// sealUp sets skip, the latch and the fuse, and strips secrets, in one write.
func (r *run[T, S]) sealUp(ctx context.Context, it *item) Result {
	if err := r.patch(ctx, it, func(obj Object, rec *record) {
		r.seal(obj)
		setPolicy(obj, policySkip)
		rec.State, rec.Settled, rec.Problem = Sealed, false, nil
		// Nothing is applied to it again. This ends the tracking of field managers, which each of ASO's writes would pay for.
		obj.SetManagedFields([]metav1.ManagedFieldsEntry{{}})
	}); err != nil {
		return ResultOf(err)
	}
	if it.failed() {
		return r.failedInAzure(ctx, it)
	}
	return Result{}
}

// watchSealed reports on a sealed resource. An answer to an earlier generation counts, since no edit reaches Azure.
func (r *run[T, S]) watchSealed(ctx context.Context, w *wanted, it *item) Result {
	switch failure := it.failure(); {
	case failure != nil:
		return r.retry(ctx, it, failure)
	case it.absent() && (r.Irreplaceable || r.creation(w) == Never):
		return it.gone()
	case it.absent():
		return r.close(ctx, it)
	case !it.exists():
		return it.progress("reading from Azure")
	case r.Reopen != nil && it.answered() && r.needsWrite(w, it):
		return r.close(ctx, it)
	case it.failed():
		return r.failedInAzure(ctx, it)
	default:
		return ResultOf(r.forgetProblem(ctx, it)).And(r.refresh(ctx, it, r.recheck(it)))
	}
}

func (r *run[T, S]) failedInAzure(ctx context.Context, it *item) Result {
	return Stalled(CodeFailed, "%s is in the Failed state in Azure", describe(it.object)).
		And(r.refresh(ctx, it, min(retryInterval, orForever(r.recheck(it)))))
}

// close asks for a fresh read with ASO unable to write. The answer goes to decide.
func (r *run[T, S]) close(ctx context.Context, it *item) Result {
	err := r.patch(ctx, it, func(obj Object, rec *record) {
		setPolicy(obj, policySkip)
		nudge(obj)
		rec.Settled = false
		if rec.State == Sealed {
			rec.State = Adopted
		}
	})
	return ResultOf(err).And(it.progress("reading from Azure"))
}

func (r *run[T, S]) recheck(it *item) time.Duration {
	if r.Recheck == nil {
		return 0
	}
	return r.Recheck(r.scope, it.object.(T))
}

func orForever(interval time.Duration) time.Duration {
	if interval == 0 {
		return 1<<63 - 1
	}
	return interval
}
