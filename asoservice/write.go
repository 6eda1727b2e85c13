package asoservice

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// errChanged reports a write that lost to a newer one. That need not be news to the owner, so its result asks for another pass.
const errChanged = Pending("waiting for the cache")

func content(obj *aso.Object) document.Document {
	metadata, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&obj.ObjectMeta)
	utilruntime.Must(err)
	return document.Document{"metadata": metadata, "spec": obj.Spec}
}

func (c *Client) create(ctx context.Context, owner metav1.Object, kind client.Object, obj *aso.Object) (client.Object, error) {
	created := blank(kind)
	if untyped, ok := created.(*unstructured.Unstructured); ok {
		maps.Copy(untyped.Object, content(obj))
	} else if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content(obj), created); err != nil {
		return nil, err
	}
	if err := c.Writer(owner.GetUID()).Create(ctx, created); err != nil {
		return nil, writeError(created, err)
	}
	return created, nil
}

// patch makes the object what edited says, in one write, or in none if nothing differs.
// It names the resource version that it was decided on, so a stale cache can never open an object.
func (c *Client) patch(ctx context.Context, owner metav1.Object, it *item, edited *aso.Object) error {
	if equality.Semantic.DeepEqual(it.ObjectMeta, edited.ObjectMeta) && reflect.DeepEqual(it.Spec, edited.Spec) {
		return nil
	}
	// Nothing is applied to the object. This ends the tracking of field managers, which each of ASO's writes would pay for.
	edited.ManagedFields = []metav1.ManagedFieldsEntry{{}}
	before, after := &unstructured.Unstructured{Object: content(it.Object)}, &unstructured.Unstructured{Object: content(edited)}
	data, err := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}).Data(after)
	if err != nil {
		return err
	}
	patched := blank(it.object)
	patched.SetNamespace(it.Namespace)
	patched.SetName(it.Name)
	patched.SetResourceVersion(it.ResourceVersion)
	if err := c.Writer(owner.GetUID()).Patch(ctx, patched, client.RawPatch(types.MergePatchType, data)); err != nil {
		return writeError(it.object, err)
	}
	fresh := c.newItem(patched)
	it.object, it.Object, it.id, it.record, it.written = fresh.object, fresh.Object, fresh.id, fresh.record, true
	return nil
}

func (c *Client) deleteObject(ctx context.Context, owner metav1.Object, it *item) error {
	// ASO writes to the object too, so its version is a precondition only where it proves that no finalizer has come.
	preconditions := client.Preconditions{UID: new(it.UID)}
	if len(it.Finalizers) == 0 {
		preconditions.ResourceVersion = new(it.ResourceVersion)
	}
	if err := c.Writer(owner.GetUID()).Delete(ctx, it.object, preconditions, byEngine); err != nil {
		return writeError(it.object, err)
	}
	c.noteDeleted(owner, it)
	return nil
}

// deleteCollection takes all the objects that the labels select.
func (c *Client) deleteCollection(ctx context.Context, owner metav1.Object, items []*item, selector labels.Set) error {
	objects := make([]client.Object, len(items))
	for i, it := range items {
		objects[i] = it.object
	}
	if err := c.Writer(owner.GetUID()).deleteAll(ctx, objects, selector); err != nil {
		return writeError(objects[0], err)
	}
	for _, it := range items {
		c.noteDeleted(owner, it)
	}
	return nil
}

func (c *Client) noteDeleted(owner metav1.Object, it *item) {
	delete(c.discoveriesOf(owner.GetUID()), it.UID)
	// What ASO has said is about the object before its deletion.
	it.DeletionTimestamp, it.Generation, it.dropped = new(metav1.Now()), it.Generation+1, len(it.Finalizers) == 0
}

func writeError(obj client.Object, err error) error {
	switch {
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		return errChanged
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || (isUntyped(obj) && strings.Contains(err.Error(), "denied the request")):
		return Problem{Code: CodeInvalidSpec, Message: fmt.Sprintf("%s: ASO cannot express this: %v", describe(obj), err)}
	}
	return fmt.Errorf("writing %s: %w", describe(obj), err)
}
