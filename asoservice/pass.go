package asoservice

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// pass is what the steps of one run of a plan know about each other. It orders their writes.
type pass struct {
	client *Client
	owner  client.Object
	marks  Marks
	// recovering is set when objects may be made, but nothing may be written to Azure.
	recovering bool

	// items holds the live objects of each step.
	items [][]*item
	// unready holds the wanted resources of the steps so far that cannot be referred to yet.
	unready []azureID
}

func (p *pass) begin(scope Scope) {
	p.owner, p.marks = scope.Owner(), scope.Marks()
}

// missingReference waits while the spec names a resource that is not ready. ASO does not watch references,
// and a lost race costs up to an hour.
func (p *pass) missingReference(w *wanted) Result {
	for _, id := range p.unready {
		if id.namedIn(w.json) {
			return Waiting("%s: waiting for %s", describe(w.object), id.name())
		}
	}
	return Result{}
}

// turn waits until the wanted resource may be written: its references are ready and Azure is not changing them.
func (p *pass) turn(ctx context.Context, w *wanted) Result {
	if result := p.missingReference(w); !result.Done() {
		return result
	}
	for _, items := range p.items {
		for _, other := range items {
			if parent := other.id.parent(); parent != "" && other.id != w.id && parent.namedIn(w.json) && other.inFlight() {
				return Waiting("%s: waiting for %s", describe(w.object), other.id.name())
			}
		}
	}
	return p.parentTurn(ctx, w.object)
}

// parentTurn waits while Azure is writing another child of the same parent, since it allows one such write at a time.
// The child may belong to another owner, whose events do not wake this one.
func (p *pass) parentTurn(ctx context.Context, obj Object) Result {
	id := idOf(obj)
	if id.parent() == "" {
		return Result{}
	}
	for _, items := range p.items {
		if slices.ContainsFunc(items, func(other *item) bool {
			return other.id != id && other.id.parent() == id.parent() && other.inFlight()
		}) {
			return Waiting("%s: waiting for its turn on %s", describe(obj), id.parent().name())
		}
	}
	if free, err := p.client.claimParent(ctx, p.owner, obj); !free {
		return Waiting("%s: waiting for its turn on %s", describe(obj), id.parent().name()).And(Result{Err: err}).After(time.Second)
	}
	return Result{}
}

// user returns an object of a later step whose resource may still be using the given one, or nil.
func (p *pass) user(step int, id azureID) *item {
	for _, items := range p.items[step+1:] {
		for _, other := range items {
			if !other.ours() || other.released() {
				continue
			}
			// Until an update has gone through, only the status tells what Azure still holds.
			stillInAzure := !other.settled() && id.namedIn(lowerJSON(other.object.GetStatus()))
			if id.contains(other.id) || stillInAzure || id.namedIn(lowerJSON(other.object.GetSpec())) {
				return other
			}
		}
	}
	return nil
}
