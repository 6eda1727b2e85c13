package asoservice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// Reasons of the events on an owner.
const (
	// EventWriting and EventDeleting name a resource, and the proof that allows the request.
	EventWriting  = "Writing"
	EventDeleting = "Deleting"
	// EventDrifted says what someone changed in Azure, and is being put back.
	EventDrifted = "Drifted"
	// EventDisowned names a resource that was the owner's, and no longer proves to be.
	EventDisowned = "Disowned"
)

const maxEventNote = 1000

// advance takes a resource that has an object one step further. w is nil if it is not wanted.
func (s *step) advance(ctx context.Context, it *item, w *wanted, mayStart bool) Result {
	observed, err := s.observe(ctx, it, w, mayStart)
	if err != nil {
		return Result{Err: err}
	}
	policy := s.policyFor(w)
	policy.Deleted = it.deletion
	var want *state.Wanted
	if w != nil {
		want = &w.Wanted
		s.consultHooks(w, it.object)
	}
	action := state.Next(observed, want, policy, s.intent, time.Now())

	switch action.Verb {
	case state.Leave:
		// The manager that began this write may be gone. Until ASO has answered, an edit could cost it its record of the operation.
		if !s.client.Share.Has(it.object) && !it.Terminating() && it.Answered() {
			err = s.client.patch(ctx, s.owner, it, s.edit(observed, want, action, s.owner, s.name))
		}
	case state.Drop:
		s.dropping = append(s.dropping, it)
	case state.Write:
		_, err = s.write(ctx, it, w, observed, action)
	case state.Destroy:
		err = s.destroy(ctx, it, observed, action)
	case state.Release:
		err = s.release(ctx, it, observed, action)
	case state.ReadParent:
		err = s.readParent(ctx, it.id)
	default:
		err = s.client.patch(ctx, s.owner, it, s.edit(observed, want, action, s.owner, s.name))
	}
	if err == nil && it.record.Lost && !observed.Record.Lost {
		s.announce(ctx, it, corev1.EventTypeWarning, EventDisowned, "no longer proves to be the cluster's, and is left alone")
	}
	result := s.resultOf(it.object, w, observed, action)
	// Storing what was learnt can wait for the cache, and makes the resource no less ready.
	mustBeStored := action.Verb == state.Release || it.record.Ownership != action.Record.Ownership || it.record.Keep != action.Record.Keep
	if errors.Is(err, errChanged) && (!result.Done() || !mustBeStored) {
		result = result.After(ResultOf(err).RetryAfter)
	} else if err != nil {
		result.Waiting = nil
		result = result.And(ResultOf(err))
	}
	if action.OldTags {
		result = aside(it.object, result)
	}
	return result.And(s.awaitOperator(ctx, it))
}

// consultHooks completes what a service wants, from the resource's object.
func (s *step) consultHooks(w *wanted, live client.Object) {
	if w.entry != nil {
		return
	}
	w.Creation, w.MaxAge = s.creation(w.object), s.maxAge(live)
	w.StaleBefore, w.Retag, w.Siblings = s.staleBefore(live), s.retag(live), s.siblings(live)
	if s.reopen != nil {
		w.Reopen = func(changed bool) bool { return s.reopen(live, changed) }
	}
}

func (s *step) policyFor(w *wanted) state.Policy {
	if w != nil && w.entry != nil {
		return w.entry.policy(s.policy)
	}
	return s.policy
}

// begin makes the object for a wanted resource that has none.
func (s *step) begin(ctx context.Context, w *wanted) (*item, Result) {
	if s.intent == state.Apply && s.policy.Writes != NeverWritten && s.probesWaiting(w.id) >= maxWaitingProbes {
		return nil, Waiting("%s: waiting for its turn on %s", describe(w.object), w.id.lock().name())
	}
	// A name is read only when it could be written, unless the resource may well exist. ASO would keep reading it meanwhile.
	if s.intent == state.Apply && s.policy.Writes != NeverWritten && w.entry == nil && s.liesInNew(w.id) {
		if turn := s.writeTurn(w); turn != "" {
			return nil, Waiting("%s: %s", describe(w.object), turn)
		}
	}
	observed, err := s.observe(ctx, nil, w, true)
	if err != nil {
		return nil, Result{Err: err}
	}
	// A name that has had an object is no longer new.
	if w.Creation = s.creation(w.object); w.Creation == Direct && s.client.claimed(w.id) {
		w.Creation = Probe
	}
	w.BornWith = w.Object.SpecWithTags(s.bornWith(w.object))
	action := state.Next(observed, &w.Wanted, s.policyFor(w), s.intent, time.Now())

	var it *item
	switch action.Verb {
	case state.Write:
		it, err = s.write(ctx, nil, w, observed, action)
	case state.Rest:
		it, err = s.create(ctx, w, s.edit(observed, &w.Wanted, action, s.owner, s.name))
	}
	switch {
	case apierrors.IsAlreadyExists(err):
		return s.reclaim(ctx, w)
	case s.intent == state.Discover && apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return nil, Result{} // Such a namespace takes no new object. The deletion webhook has kept those that there were.
	case err != nil:
		return nil, ResultOf(err)
	case it != nil:
		return it, s.resultOf(w.object, w, observed, action).And(s.awaitOperator(ctx, it))
	}
	return nil, s.resultOf(w.object, w, observed, action)
}

// reclaim handles an object that has the wanted name, but is not listed as the owner's.
func (s *step) reclaim(ctx context.Context, w *wanted) (*item, Result) {
	obj := blank(w.object)
	if err := s.client.uncached.Get(ctx, client.ObjectKey{Namespace: s.owner.GetNamespace(), Name: w.object.GetName()}, obj); err != nil {
		return nil, Result{Err: err}
	}
	// It is ours if it only lost a label, or is of format 1 and lost its owner reference.
	holder := ownerNameOf(obj)
	free := holder == "" && (obj.GetLabels()[ServiceLabel] == s.name || (w.entry != nil && w.entry.TakeOver))
	if (idOf(obj) == w.id || w.entry != nil) && (holder == s.client.nameOf(s.owner) || free) {
		it := s.track(obj)
		if w.entry != nil {
			w = s.entries.wantedEntry(*w.entry, it.ID())
		}
		return it, s.advance(ctx, it, w, true)
	}
	if s.intent == state.Discover {
		return nil, Result{}
	}
	return nil, Stalled(CodeNotOwned, "%s: the object %s belongs to %s; give one of the two another name",
		describe(w.object), obj.GetName(), cmp.Or(holder, "something else")).After(state.RetryInterval)
}

// write is the only way that ASO gets to send a spec. it is nil if there is no object yet.
func (s *step) write(ctx context.Context, it *item, w *wanted, observed state.Observed, action state.Action) (*item, error) {
	complete := w.object.DeepCopyObject().(client.Object)
	var live client.Object
	if it != nil {
		live = it.object
	}
	if !action.Record.Amending {
		if err := s.prepare(ctx, complete, live); err != nil {
			return it, err
		}
	}
	if w.entry != nil && !it.Found() {
		maps.Copy(complete.(*unstructured.Unstructured).Object["spec"].(document.Document), w.entry.AtCreation)
	}
	if err := s.client.claim(ctx, s.owner, w.object, action.Record); err != nil {
		return it, err
	}

	opened := s.edit(observed, &s.client.newWanted(complete).Wanted, action, s.owner, s.name)
	var err error
	if it == nil {
		it, err = s.create(ctx, w, opened)
	} else {
		err = s.client.patch(ctx, s.owner, it, opened)
	}
	if err != nil {
		return it, err
	}
	if len(action.Drift) > 0 {
		paths := make([]string, len(action.Drift))
		for i, difference := range action.Drift {
			paths[i] = difference.Path
		}
		s.announce(ctx, it, corev1.EventTypeWarning, EventDrifted, "was changed in Azure; putting back "+strings.Join(paths, ", "))
	}
	s.announce(ctx, it, corev1.EventTypeNormal, EventWriting, "is being written, because "+string(action.Proof))
	return it, nil
}

// destroy is the only way that ASO gets to delete a resource.
func (s *step) destroy(ctx context.Context, it *item, observed state.Observed, action state.Action) error {
	if err := s.client.claim(ctx, s.owner, it.object, action.Record); err != nil {
		return err
	}
	if err := s.client.patch(ctx, s.owner, it, s.edit(observed, nil, action, s.owner, s.name)); err != nil {
		return err
	}
	// If the answer to the request were lost, nothing would tell of the deletion.
	s.announce(ctx, it, corev1.EventTypeNormal, EventDeleting, "is being deleted, because "+string(action.Proof))
	if err := s.client.deleteObject(ctx, s.owner, it); err != nil {
		return err
	}
	if s.intent == state.Apply && s.client.OnOrphan != nil {
		s.client.OnOrphan(it.object)
	}
	return nil
}

// release removes the object alone.
func (s *step) release(ctx context.Context, it *item, observed state.Observed, action state.Action) error {
	if it.spared {
		if err := s.spare(ctx, it); err != nil {
			return err
		}
	}
	if err := s.client.patch(ctx, s.owner, it, state.Edit(observed, nil, action)); err != nil {
		return err
	}
	return s.client.deleteObject(ctx, s.owner, it)
}

func (p *pass) announce(ctx context.Context, it *item, eventType, reason, what string) {
	log.FromContext(ctx).Info(describe(it.object)+" "+what, "resource", it.ID())
	p.client.Event(p.owner, it.object, eventType, reason, fmt.Sprintf("%s %s: %s", describe(it.object), what, it.ID()))
}

// Event raises an event, cut to the length that the API server takes. related may be nil.
func (c *Client) Event(regarding, related runtime.Object, eventType, reason, note string) {
	c.events.Eventf(regarding, related, eventType, reason, reason, "%s", truncate(note, maxEventNote))
}

func (p *pass) readParent(ctx context.Context, id azureID) error {
	parent, err := p.parentOf(ctx, id)
	if parent == nil {
		return err
	}
	if parent.Spec == nil {
		parent = p.client.newItem(parent.object)
	}
	observed := state.Observed{Object: parent.Object, Record: parent.record}
	return p.client.patch(ctx, p.owner, parent, state.Edit(observed, nil, state.Refresh(observed, time.Now())))
}

func (s *step) create(ctx context.Context, w *wanted, obj *aso.Object) (*item, error) {
	created, err := s.client.create(ctx, s.owner, w.object, obj)
	if err != nil {
		return nil, err
	}
	return s.track(created), nil
}
