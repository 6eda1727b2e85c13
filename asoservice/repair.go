package asoservice

import (
	"context"
	"errors"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// repair puts right an object's metadata, policy and fuse, after an edit, a move, or a change of controller.
func (r *run[T, S]) repair(ctx context.Context, it *item) error {
	policy := policySkip
	if it.open() && it.ours() && it.record.State != Sealed && it.record.Format != 0 && !it.record.Leaving {
		policy = policyWrite
	}
	if r.intact(it, policy) {
		return nil
	}
	var markErr error
	err := r.patch(ctx, it, func(obj Object, rec *record) {
		markErr = r.mark(obj, r.Name)
		controllerutil.AddFinalizer(obj, genruntime.ReconcilerFinalizer)
		setPolicy(obj, policy)
		if policy == policySkip {
			r.seal(obj)
		}
		if rec.Format == 0 || rec.Leaving {
			nudge(obj) // What follows is decided on a fresh read.
		}
		disarm(obj, rec)
		if rec.Owner != r.owner.GetUID() && it.ready().Type == "" {
			offerToOperator(obj, rec.Format != 0)
		}
		rec.Owner = r.owner.GetUID()
	})
	return errors.Join(markErr, err)
}

// intact spares a settled object the copy that a patch makes, unless its fuse has to be checked.
func (r *run[T, S]) intact(it *item, policy string) bool {
	obj := it.object
	for key, value := range r.marks.Labels {
		if obj.GetLabels()[key] != value {
			return false
		}
	}
	if r.Seal != nil && policy == policySkip {
		sealed := clone(obj)
		if r.seal(sealed); !covers(specOf(obj), specOf(sealed)) || !covers(specOf(sealed), specOf(obj)) {
			return false
		}
	}
	return obj.GetLabels()[ServiceLabel] == r.Name && metav1.IsControlledBy(obj, r.owner) &&
		controllerutil.ContainsFinalizer(obj, genruntime.ReconcilerFinalizer) &&
		it.annotation(annotations.PerResourceSecret) == r.marks.Credential && it.annotation(annotations.ReconcilePolicy) == policy &&
		it.record.Owner == r.owner.GetUID() && !it.record.Leaving
}
