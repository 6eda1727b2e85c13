package asoservice

import (
	"context"
	"strings"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// fusePollerID is a fuse that works for every kind. Leaving skip makes ASO send a PUT, unless it believes that it is
// following an operation. It cannot follow one with this ID, so it does nothing until the object is deleted.
const fusePollerID = "asoservice.Delete"

// prune deletes the orphans: objects of this service whose resources are no longer wanted.
func (r *run[T, S]) prune(ctx context.Context) Result {
	var total Result
	if r.keep == nil || r.Irreplaceable {
		return total
	}
	for _, it := range r.items[r.step] {
		// An object that we never took up is not known to be an orphan.
		if r.keep.Has(it.id) || it.object.GetLabels()[ServiceLabel] == "" {
			continue
		}
		wasTerminating := it.terminating()
		total = total.And(r.remove(ctx, it, true))
		if !wasTerminating && it.terminating() && !it.released() && r.client.OnOrphan != nil {
			r.client.OnOrphan(it.object)
		}
	}
	return total
}

func (r *run[T, S]) delete(ctx context.Context, mayStart bool) Result {
	var total Result
	for _, it := range r.items[r.step] {
		total = total.And(r.remove(ctx, it, mayStart))
	}
	if total.Done() && mayStart && r.PostDelete != nil {
		return r.PostDelete(ctx, r.scope)
	}
	return total
}

// remove takes one object a step towards being gone, with its resource if that is ours.
func (r *run[T, S]) remove(ctx context.Context, it *item, mayStart bool) Result {
	abandon := it.record.Keep || (r.Abandon != nil && r.Abandon(r.scope, it.object.(T)))
	if it.terminating() {
		return r.awaitDeletion(ctx, it, abandon)
	}
	if !abandon && it.record.State == Probing && it.attempted() > 0 && (!it.answered() || it.failure() != nil) {
		// A creation that failed may have left something, so the probe has to answer.
		return r.awaitAnswer(ctx, it, "reading from Azure")
	}
	if ours := it.ours() || (it.exists() && r.owns(it)); abandon || !ours {
		return r.leave(ctx, it, false)
	}

	wait := Waiting("%s: waiting to be deleted", describe(it.object))
	if user := r.user(r.step, it.id); user != nil {
		wait = Waiting("%s: waiting for %s to let go", describe(it.object), user.id.name())
	} else if mayStart {
		if wait = r.parentTurn(ctx, it.object); wait.Done() {
			return r.leave(ctx, it, true)
		}
	}
	// Meanwhile ASO must not bring back a resource that has been removed in Azure.
	return wait.And(ResultOf(r.stop(ctx, it)))
}

// leave deletes the object, and its resource too if withResource is set. The order matters:
// ASO lets go of a terminating object at once unless its policy is manage.
func (r *run[T, S]) leave(ctx context.Context, it *item, withResource bool) Result {
	err := r.patch(ctx, it, func(obj Object, rec *record) {
		rec.Leaving, rec.Problem = true, nil
		if it.ready().Type == "" {
			offerToOperator(obj, false)
		}
		if !withResource {
			setPolicy(obj, policySkip)
			controllerutil.RemoveFinalizer(obj, genruntime.ReconcilerFinalizer)
			return
		}
		if !it.ours() {
			rec.State = Adopted
		}
		controllerutil.AddFinalizer(obj, genruntime.ReconcilerFinalizer)
		setPolicy(obj, policyDelete)
		genruntime.AddAnnotation(obj, pollerIDAnnotation, fusePollerID)
		genruntime.AddAnnotation(obj, pollerTokenAnnotation, "none")
	})
	if err == nil {
		err = r.deleteObject(ctx, it)
	}
	if err == nil && len(it.object.GetFinalizers()) == 0 {
		return Result{}
	}
	return ResultOf(err).And(Waiting("%s: deleting", describe(it.object)))
}

// disarm undoes leave on an object that was not deleted after all.
func disarm(obj Object, rec *record) {
	rec.Leaving = false
	if obj.GetAnnotations()[pollerIDAnnotation] == fusePollerID {
		dropPoller(obj)
	}
}

func dropPoller(obj Object) {
	genruntime.RemoveAnnotation(obj, pollerIDAnnotation)
	genruntime.RemoveAnnotation(obj, pollerTokenAnnotation)
}

func (r *run[T, S]) awaitDeletion(ctx context.Context, it *item, abandon bool) Result {
	if abandon && it.answered() && it.failure() != nil {
		return r.callOff(ctx, it)
	}
	return r.awaitAnswer(ctx, it, "deleting").And(r.restartDeletion(ctx, it))
}

// restartDeletion has ASO ask again for a deletion that it follows by a Location URL, as it does a group's.
// If such an operation ends in a server error, ASO takes that for a failed poll, and polls for ever. Its condition
// stays as it was, which may be an earlier try's error.
// A slow deletion looks the same and takes no harm, so each try gets as long as all those before it.
// A throttled poll looks the same too, so ASO is not woken: the request takes the place of its next poll.
func (p *pass) restartDeletion(ctx context.Context, it *item) Result {
	if !strings.Contains(it.annotation(pollerTokenAnnotation), `"type":"loc"`) || !it.answered() || it.deleted {
		return Result{}
	}
	running := min(it.age(), time.Since(it.record.RestartedAt))
	earlier := time.Since(it.object.GetDeletionTimestamp().Time) - running
	if left := max(time.Minute, earlier) - running; left > 0 {
		return Result{}.After(left)
	}
	return ResultOf(p.patch(ctx, it, func(obj Object, rec *record) {
		dropPoller(obj)
		rec.RestartedAt = time.Now().UTC().Truncate(time.Second)
	}))
}

// awaitReturn handles a wanted resource whose object is terminating. The object is made again once it has gone.
func (r *run[T, S]) awaitReturn(ctx context.Context, it *item) Result {
	switch {
	case r.recovering && !it.released():
		return Result{}
	case it.answered() && it.failure() != nil:
		// Azure refuses to delete it, and there is no longer a reason to.
		return r.callOff(ctx, it)
	default:
		return Waiting("%s: waiting for its old object to go", describe(it.object))
	}
}

// callOff has ASO let a terminating object go and leave its resource.
func (r *run[T, S]) callOff(ctx context.Context, it *item) Result {
	err := r.patch(ctx, it, func(obj Object, _ *record) { setPolicy(obj, policySkip) })
	return ResultOf(err).And(Waiting("%s: calling off its deletion", describe(it.object)))
}

func (r *run[T, S]) awaitAnswer(ctx context.Context, it *item, activity string) Result {
	if failure := it.failure(); failure != nil && it.answered() {
		return r.retry(ctx, it, failure)
	}
	return it.progress(activity).And(r.awaitOperator(ctx, it))
}
