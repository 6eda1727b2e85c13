package asoservice

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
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
	return w.send(ctx, obj, func() error { return w.client.cached.Create(ctx, obj, w.client.fieldOwner, fieldValidation(obj)) })
}

// Patch patches obj.
func (w Writer) Patch(ctx context.Context, obj client.Object, patch client.Patch) error {
	return w.send(ctx, obj, func() error { return w.client.cached.Patch(ctx, obj, patch, w.client.fieldOwner, fieldValidation(obj)) })
}

// PatchStatus patches obj's status.
func (w Writer) PatchStatus(ctx context.Context, obj client.Object, patch client.Patch) error {
	return w.send(ctx, obj, func() error { return w.client.cached.Status().Patch(ctx, obj, patch, w.client.fieldOwner) })
}

// Delete also succeeds if obj has gone already.
func (w Writer) Delete(ctx context.Context, obj client.Object, options ...client.DeleteOption) error {
	if err := w.send(ctx, obj, func() error { return w.client.cached.Delete(ctx, obj, options...) }); client.IgnoreNotFound(err) != nil {
		return err
	}
	w.client.note(w.key, obj, write{resourceVersion: obj.GetResourceVersion(), deletion: true})
	return nil
}

// deleteAll takes the objects that the labels select.
func (w Writer) deleteAll(ctx context.Context, objects []client.Object, selector labels.Set) error {
	// With a version, the API server lists from its cache. Otherwise it has ASO convert every object of the namespace.
	since := &metav1.ListOptions{ResourceVersion: objects[0].GetResourceVersion(), ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan}
	for _, obj := range objects {
		if order, _ := resourceversion.CompareResourceVersion(obj.GetResourceVersion(), since.ResourceVersion); order > 0 {
			since.ResourceVersion = obj.GetResourceVersion()
		}
	}
	err := w.client.cached.DeleteAllOf(ctx, blank(objects[0]), byEngine, &client.DeleteAllOfOptions{
		ListOptions: client.ListOptions{Namespace: objects[0].GetNamespace(), LabelSelector: selector.AsSelector(), Raw: since},
	})
	if err != nil {
		return err // A second try at what has gone does no harm.
	}
	for _, obj := range objects {
		w.client.note(w.key, obj, write{resourceVersion: obj.GetResourceVersion(), deletion: true})
	}
	return nil
}

// fieldValidation keeps the API server from dropping a misspelt field of an entry.
func fieldValidation(obj client.Object) client.FieldValidation {
	if isUntyped(obj) {
		return metav1.FieldValidationStrict
	}
	return ""
}

// send starts no request once the time is up. Each would count as a write that may have landed, and take a read to rule out.
func (w Writer) send(ctx context.Context, obj client.Object, request func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	began := time.Now()
	err := request()
	w.client.noteLatency(time.Since(began))
	switch {
	case err == nil:
		w.wrote(obj)
	case apierrors.IsConflict(err):
		w.client.note(w.key, obj, write{resourceVersion: obj.GetResourceVersion(), lost: true})
	case !apierrors.IsNotFound(err) && !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) &&
		!apierrors.IsForbidden(err) && !apierrors.IsAlreadyExists(err):
		w.client.note(w.key, obj, write{}) // It may have landed although its answer did not.
	}
	return err
}

func (w Writer) wrote(obj client.Object) {
	deletion := !obj.GetDeletionTimestamp().IsZero()
	w.client.note(w.key, obj, write{resourceVersion: obj.GetResourceVersion(), deletion: deletion, final: deletion && len(obj.GetFinalizers()) == 0})
}
