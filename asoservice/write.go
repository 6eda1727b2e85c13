package asoservice

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// Every write names the resource version that it was decided on, so a stale cache can never unseal an object.

// errChanged reports a write that lost to a newer one, whose event brings the next pass.
const errChanged = Pending("waiting for the cache")

// mark sets the labels, the credential and the owner that every object of a service has.
func (p *pass) mark(obj Object, service string) error {
	for key, value := range p.marks.Labels {
		genruntime.AddLabel(obj, key, value)
	}
	genruntime.AddLabel(obj, ServiceLabel, service)
	genruntime.AddAnnotation(obj, annotations.PerResourceSecret, p.marks.Credential)
	// With a second owner, the garbage collector could strip our reference and hide the object from us.
	obj.SetOwnerReferences(nil)
	return controllerutil.SetControllerReference(p.owner, obj, p.client.cached.Scheme(), controllerutil.WithBlockOwnerDeletion(false))
}

func setPolicy(obj Object, policy string) {
	genruntime.AddAnnotation(obj, annotations.ReconcilePolicy, policy)
}

// apply sends spec by server-side apply. It only creates if live is nil, and otherwise only updates.
//
// The object has ASO's finalizer and its Azure ID from the start. ASO cannot claim a fused object by itself,
// and would still send its PUT for an object that was deleted during the claim.
func (p *pass) apply(ctx context.Context, service string, spec Object, live *item, policy string, rec record) (*item, error) {
	obj := clone(spec)
	obj.SetNamespace(p.owner.GetNamespace())
	if err := p.mark(obj, service); err != nil {
		return nil, err
	}
	controllerutil.AddFinalizer(obj, genruntime.ReconcilerFinalizer)
	setPolicy(obj, policy)
	rec.Owner = p.owner.GetUID()
	genruntime.AddAnnotation(obj, RecordAnnotation, rec.String())
	if live == nil {
		// The API server ignores a resource version on creation, and no existing object has this one.
		obj.SetResourceVersion("1")
		genruntime.AddAnnotation(obj, operatorNamespaceAnnotation, p.client.operatorFor(obj.GetNamespace()).namespace)
	} else {
		obj.SetName(live.object.GetName())
		obj.SetUID(live.object.GetUID())
		obj.SetResourceVersion(live.object.GetResourceVersion())
		genruntime.AddAnnotation(obj, operatorNamespaceAnnotation, live.annotation(operatorNamespaceAnnotation))
	}

	gvk, err := p.client.cached.GroupVersionKindFor(obj)
	if err != nil {
		return nil, err
	}
	obj.GetObjectKind().SetGroupVersionKind(gvk)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return nil, err
	}
	delete(content, "status")
	body := &unstructured.Unstructured{Object: content}
	if err := p.client.cached.Apply(ctx, client.ApplyConfigurationFromUnstructured(body), p.client.fieldOwner, client.ForceOwnership); err != nil {
		return nil, p.writeError(obj, err)
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(body.Object, obj); err != nil {
		return nil, err
	}
	p.client.Wrote(p.owner.GetUID(), obj)
	return newItem(obj), nil
}

// dropLeftovers removes the fields and tags that we set before and no longer do.
// Apply leaves those that another field manager, such as the owner's previous controller, also set.
func (p *pass) dropLeftovers(ctx context.Context, it *item, before record, spec Object) error {
	return p.patch(ctx, it, func(obj Object, _ *record) {
		still := setFields(spec)
		for name, value := range setFields(obj) {
			if _, wanted := still[name]; !wanted && slices.Contains(before.Fields, name) {
				value.SetZero()
			}
		}
		tags, _ := tagsIn(specOf(obj))
		stillTags, _ := tagsIn(specOf(spec))
		maps.DeleteFunc(tags, func(key, _ string) bool {
			_, wanted := stillTags[key]
			return !wanted && slices.Contains(before.Tags, key)
		})
	})
}

// patch changes a live object and its record in one write, or in none if nothing differs.
// Unlike an apply, it removes a field no matter who set it.
func (p *pass) patch(ctx context.Context, it *item, change func(Object, *record)) error {
	obj, rec := clone(it.object), it.record
	change(obj, &rec)
	genruntime.AddAnnotation(obj, RecordAnnotation, rec.String())
	if mustJSON(obj) == mustJSON(it.object) {
		return nil
	}
	patch := client.MergeFromWithOptions(it.object, client.MergeFromWithOptimisticLock{})
	if err := p.client.cached.Patch(ctx, obj, patch, p.client.fieldOwner); err != nil {
		return p.writeError(obj, err)
	}
	p.client.Wrote(p.owner.GetUID(), obj)
	*it = *newItem(obj)
	return nil
}

func (p *pass) deleteObject(ctx context.Context, it *item) error {
	// ASO writes to the object too, so its version is a precondition only where it proves that no finalizer has come.
	preconditions := client.Preconditions{UID: new(it.object.GetUID())}
	if len(it.object.GetFinalizers()) == 0 {
		preconditions.ResourceVersion = new(it.object.GetResourceVersion())
	}
	err := p.client.cached.Delete(ctx, it.object, preconditions)
	if client.IgnoreNotFound(err) != nil {
		return p.writeError(it.object, err)
	}
	it.deleted = true
	p.client.note(p.owner.GetUID(), it.object, write{resourceVersion: it.object.GetResourceVersion(), deletion: true})
	return nil
}

func (p *pass) writeError(obj Object, err error) error {
	switch {
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		return errChanged
	case apierrors.IsInvalid(err):
		return Problem{Code: CodeInvalidSpec, Message: fmt.Sprintf("%s: ASO cannot express this: %v", describe(obj), err)}
	case !apierrors.IsForbidden(err):
		// The write may have landed although its answer did not.
		p.client.note(p.owner.GetUID(), obj, write{})
	}
	return fmt.Errorf("writing %s: %w", describe(obj), err)
}
