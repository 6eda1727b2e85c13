package asoservice

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// create makes the object for a wanted resource that has none.
func (r *run[T, S]) create(ctx context.Context, w *wanted) Result {
	spec, policy, rec := clone(w.object), policySkip, record{State: Probing}
	w.note(&rec)
	switch r.creation(w) {
	case Direct:
		if result := r.turn(ctx, w); !result.Done() {
			return result
		}
		if err := r.prepare(ctx, spec, nil); err != nil {
			return ResultOf(err)
		}
		policy, rec.State = policyWrite, Created
	case Probe:
		if result := r.missingReference(w); !result.Done() {
			return result
		}
		r.seal(spec)
	case Never:
		r.seal(spec)
	}

	it, err := r.pass.apply(ctx, r.Name, spec, nil, policy, rec)
	switch {
	case errors.Is(err, errChanged):
		return r.reclaim(ctx, w)
	case r.recovering && apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return Result{} // Such a namespace takes no new object. The guard has kept those that there were.
	case err != nil:
		return ResultOf(err)
	}
	r.items[r.step] = append(r.items[r.step], it)
	return r.advance(ctx, w, it)
}

// reclaim handles an object that has the wanted name, but is not listed as the owner's.
func (r *run[T, S]) reclaim(ctx context.Context, w *wanted) Result {
	obj := newObject[T]()
	if err := r.client.uncached.Get(ctx, client.ObjectKey{Namespace: r.owner.GetNamespace(), Name: w.object.GetName()}, obj); err != nil {
		return Result{Err: err}
	}
	// It is ours if it only lost a label, or its owner reference, as a restore from backup does.
	controller := metav1.GetControllerOf(obj)
	orphaned := obj.GetLabels()[ServiceLabel] == r.Name && (controller == nil || controller.Name == r.owner.GetName())
	if idOf(obj) != w.id || (!orphaned && !metav1.IsControlledBy(obj, r.owner)) {
		if r.recovering {
			return Result{}
		}
		return Stalled(CodeNotOwned, "%s: the object %s belongs to something else; give one of the two another name",
			describe(w.object), obj.GetName()).After(retryInterval)
	}
	it := newItem(obj)
	r.items[r.step] = append(r.items[r.step], it)
	return r.reconcile(ctx, w)
}

func (r *run[T, S]) prepare(ctx context.Context, spec Object, it *item) error {
	if r.Prepare == nil {
		return nil
	}
	var live T
	if it != nil {
		live = it.object.(T)
	}
	return r.Prepare(ctx, r.scope, spec.(T), live)
}

// send lets ASO write the wanted spec to Azure, once it is the resource's turn.
func (r *run[T, S]) send(ctx context.Context, w *wanted, it *item, state State) Result {
	if result := r.turn(ctx, w); !result.Done() {
		return result
	}
	spec := clone(w.object)
	keepForeignTags(spec, it)
	if err := r.prepare(ctx, spec, it); err != nil {
		return ResultOf(err)
	}

	before, rec := it.record, it.record
	if rec.Hash != w.hash {
		rec.Problem = nil
	}
	rec.Settled = rec.Settled && it.exists() && w.matches(it)
	rec.State = state
	w.note(&rec)

	var err error
	if r.Seal != nil || (rec.Hash == before.Hash && covers(specOf(it.object), specOf(spec))) {
		err = r.patch(ctx, it, func(obj Object, stored *record) {
			if r.Seal != nil {
				// The fuse has to go, whoever set it.
				copySpecFields(spec, obj, "OperatorSpec")
				specOf(obj).Set(specOf(spec))
			}
			nudge(obj)
			setPolicy(obj, policyWrite)
			*stored = rec
		})
	} else {
		var applied *item
		if applied, err = r.pass.apply(ctx, r.Name, spec, it, policyWrite, rec); err == nil {
			*it = *applied
			err = r.dropLeftovers(ctx, it, before, spec)
		}
	}
	if err != nil {
		return ResultOf(err)
	}
	return r.observeOpen(ctx, it)
}
