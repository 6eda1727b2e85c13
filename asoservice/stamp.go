package asoservice

import (
	"cmp"
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// handOver gives an object, at rest, to another owner.
func (p *pass) handOver(ctx context.Context, it *item, heir client.Object, service string) error {
	observed, policy := state.Observed{Object: it.Object, Record: it.record}, state.Policy{}
	if it.record.Once {
		policy.Writes = Once
	}
	action := state.Next(observed, nil, policy, state.Pause, time.Now())
	action.Record.Doomed = service == Inherited && action.Ready()
	if err := p.client.patch(ctx, p.owner, it, p.edit(observed, nil, action, heir, service)); err != nil {
		return err
	}
	p.client.Writer(heir.GetUID()).wrote(it.object)
	delete(p.client.discoveriesOf(p.owner.GetUID()), it.UID)
	it.dropped = true
	return nil
}

// HandOver gives one of the scope's objects to another owner, whose service of the same name then keeps it.
func (c *Client) HandOver(ctx context.Context, scope Scope, obj client.Object, heir client.Object) error {
	return newPass(c, state.Pause, scope).handOver(ctx, c.newItem(obj), heir, obj.GetLabels()[ServiceLabel])
}

// edit returns the object as the action leaves it, with the labels, the credential and the owner that all have.
func (p *pass) edit(observed state.Observed, want *state.Wanted, action state.Action, owner client.Object, service string) *aso.Object {
	rec := &action.Record
	rec.Manager, rec.OwnerName, rec.Owner = string(p.client.fieldOwner), p.client.nameOf(owner), owner.GetUID()
	if want != nil {
		rec.Credential, rec.APIVersion = want.Object.Credential(), want.Object.APIVersion
	} else if observed.Object != nil {
		rec.APIVersion = observed.Object.APIVersion
	}
	obj := state.Edit(observed, want, action)
	if obj.Terminating() {
		return obj
	}
	obj.Namespace = owner.GetNamespace()
	if want != nil && obj.Untyped {
		obj.Labels, obj.Annotations = labels.Merge(obj.Labels, want.Object.Labels), labels.Merge(obj.Annotations, want.Object.Annotations)
	}
	for key, value := range p.marks.Labels {
		metav1.SetMetaDataLabel(&obj.ObjectMeta, key, value)
	}
	metav1.SetMetaDataLabel(&obj.ObjectMeta, ServiceLabel, service)
	obj.UseCredential(cmp.Or(rec.Credential, p.marks.Credential))
	// With a second owner, the garbage collector could strip our reference.
	reference := metav1.NewControllerRef(owner, p.client.kindOf(owner))
	reference.BlockOwnerDeletion = new(false)
	obj.OwnerReferences = []metav1.OwnerReference{*reference}

	switch live := observed.Object; {
	case live == nil:
		known := p.client.operatorFor(obj.Namespace)
		if obj.AssignTo(known.namespace); known.namespace != "" {
			obj.SetOperatorVersion(known.version)
		}
	case live.Ready.Type == "" && observed.Record.Owner != owner.GetUID():
		// It has been moved here, and may name an ASO that is not.
		if obj.AssignTo(""); action.Verb == state.Rest {
			obj.Refresh()
		}
	}
	return obj
}
