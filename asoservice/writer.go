package asoservice

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Writer writes objects of any cached kind, and notes each write, so that [Client.Behind] holds until the cache shows it.
type Writer struct {
	client *Client
	key    types.UID
}

// Writer returns one whose writes are noted under a key. A plan's key is its owner's UID.
func (c *Client) Writer(key types.UID) Writer { return Writer{c, key} }

// Create creates obj.
func (w Writer) Create(ctx context.Context, obj client.Object) error {
	return w.noted(obj, w.client.cached.Create(ctx, obj, w.client.fieldOwner, fieldValidation(obj)))
}

// Patch patches obj.
func (w Writer) Patch(ctx context.Context, obj client.Object, patch client.Patch) error {
	return w.noted(obj, w.client.cached.Patch(ctx, obj, patch, w.client.fieldOwner, fieldValidation(obj)))
}

// PatchStatus patches obj's status.
func (w Writer) PatchStatus(ctx context.Context, obj client.Object, patch client.Patch) error {
	return w.noted(obj, w.client.cached.Status().Patch(ctx, obj, patch, w.client.fieldOwner))
}

// Delete also succeeds if obj has gone already.
func (w Writer) Delete(ctx context.Context, obj client.Object, preconditions client.Preconditions) error {
	if err := w.client.cached.Delete(ctx, obj, preconditions); client.IgnoreNotFound(err) != nil {
		return w.noted(obj, err)
	}
	w.client.note(w.key, obj, write{resourceVersion: obj.GetResourceVersion(), deletion: true})
	return nil
}

// fieldValidation keeps the API server from dropping a misspelt field of an entry.
func fieldValidation(obj client.Object) client.FieldValidation {
	if isUntyped(obj) {
		return metav1.FieldValidationStrict
	}
	return ""
}

func (w Writer) noted(obj client.Object, err error) error {
	switch {
	case err == nil:
		w.wrote(obj)
	case !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) && !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) &&
		!apierrors.IsForbidden(err) && !apierrors.IsAlreadyExists(err):
		w.client.note(w.key, obj, write{}) // It may have landed although its answer did not.
	}
	return err
}

func (w Writer) wrote(obj client.Object) {
	deletion := !obj.GetDeletionTimestamp().IsZero()
	w.client.note(w.key, obj, write{resourceVersion: obj.GetResourceVersion(), deletion: deletion, final: deletion && len(obj.GetFinalizers()) == 0})
}
