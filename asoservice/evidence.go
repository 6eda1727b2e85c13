package asoservice

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// observe gathers what the decision about one resource rests on. Either it or w may be nil.
func (s *step) observe(ctx context.Context, it *item, w *wanted, mayStart bool) (observed state.Observed, err error) {
	if it == nil {
		observed.Evidence, err = s.evidence(ctx, s.kind, w.id, nil)
		observed.Turn = func() string { return s.writeTurn(w) }
		return observed, err
	}
	observed = state.Observed{Object: it.Object, Record: it.record}
	if w != nil && w.entry != nil {
		observed.Record.Keep, observed.Record.UniqueName = w.entry.Keep, w.entry.UniqueName
	}
	if s.intent == state.Pause {
		return observed, nil
	}
	if observed.Evidence, err = s.evidence(ctx, s.kind, it.id, it); err != nil {
		return observed, err
	}
	observed.Evidence.Value = it.Found() && s.owns(it.object)
	if s.policy.ProvedBy == Parent {
		err = s.addParentage(ctx, it.id, &observed.Evidence)
	}
	observed.ContainerGoneAt, observed.ContainerDeleted = s.containers(it.id)
	if w != nil {
		observed.RoomMade = it.record.Failure != nil && s.roomMade(it.id)
		observed.Turn = func() string { return s.writeTurn(w) }
		return observed, err
	}

	turn := ""
	for _, u := range s.usersOf(it, s.index) {
		observed.Contents = observed.Contents || (u.inside && u.deletion == WithParent)
		// An entry's resource may lie outside the container that takes its user along.
		if u.holds() && (u.deletion != WithParent || (it.Untyped && !u.inside)) {
			observed.Children = observed.Children || u.inside
			turn = "waiting for " + u.id.name() + " to let go"
		}
	}
	observed.Turn = func() string {
		if turn != "" {
			return turn
		}
		if after := s.deleteAfter(it.object); after != "" {
			return after
		}
		if !mayStart {
			return "waiting to be deleted"
		}
		return s.siblingTurn(it.id)
	}
	return observed, err
}

// markedEvidence is what the owner alone says.
func (p *pass) markedEvidence(id azureID) state.Evidence {
	listed := func(ids []string) bool {
		return slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(other, string(id)) })
	}
	evidence := state.Evidence{
		OwnerTag: p.marks.OwnerTag, ClusterID: p.marks.ClusterID, AdoptsTagged: p.marks.AdoptsTagged,
		Granted: listed(p.marks.Granted), Remembered: listed(p.marks.Guests),
	}
	if since := p.owner.GetDeletionTimestamp(); since != nil {
		evidence.LeavingSince = since.Time
	}
	return evidence
}

// evidence takes the resource's own object, if there is one. That of a parent may be another owner's.
func (p *pass) evidence(ctx context.Context, kind client.Object, id azureID, own *item) (state.Evidence, error) {
	evidence, owner := p.markedEvidence(id), p.client.nameOf(p.owner)
	if own != nil {
		owner = cmp.Or(ownerNameOf(own.object), owner)
	}
	objects, err := p.client.withID(ctx, kind, id)
	for _, obj := range objects {
		if own != nil && obj.GetUID() == own.UID {
			continue
		}
		other := glance(obj)
		sameOwner := other.Namespace == p.owner.GetNamespace() && ownerNameOf(obj) == owner &&
			IsEntry(obj) == (own != nil && own.Untyped)
		// Format 1 let two owners hold one resource. The first keeps it.
		if other.holds() && !sameOwner && (own == nil || !own.holds() || older(other, own)) {
			evidence.HeldBy = other.holder()
		}
	}
	return evidence, err
}

func older(a, b *item) bool {
	return a.CreationTimestamp.Before(&b.CreationTimestamp) || (a.CreationTimestamp.Equal(&b.CreationTimestamp) && a.UID < b.UID)
}

func (p *pass) addParentage(ctx context.Context, id azureID, child *state.Evidence) error {
	parent, err := p.parentOf(ctx, id)
	if parent == nil {
		child.Parent, child.Parentless = state.ParentForeign, id.top() != ""
		return err
	}
	evidence, err := p.evidence(ctx, parent.object, parent.id, parent)
	child.Parent = state.ParentageOf(parent.Object, parent.record, evidence, time.Now())
	return err
}

// parentOf returns the object for a resource's outermost parent, or nil. It may be another owner's with the same labels.
// Of several, as while an entry is renamed, the one that holds the resource counts.
func (p *pass) parentOf(ctx context.Context, id azureID) (found *item, _ error) {
	parent := id.top()
	if own := p.byID[parent]; own != nil || parent == "" || len(p.marks.Labels) == 0 {
		return own, nil
	}
	objects, err := p.client.withID(ctx, nil, parent)
	for _, obj := range objects {
		if it := glance(obj); p.inCluster(obj) && it.inOwnVersion() && (found == nil || (it.holds() && !found.holds())) {
			found = it
		}
	}
	return found, err
}
