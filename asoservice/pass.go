package asoservice

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// maxWaitingProbes bounds the children of one parent that are read ahead of their turn. ASO keeps reading each.
const maxWaitingProbes = 16

// pass is what the steps of one run of a plan know about each other. It orders their writes.
type pass struct {
	client *Client
	intent state.Intent
	owner  client.Object
	marks  Marks

	steps []*step
	byID  map[azureID]*item
	// children holds the objects by the resource that Azure locks for their writes.
	children map[azureID][]*item
	// unready holds the wanted resources of the steps so far that cannot be referred to yet.
	unready sets.Set[azureID]
	// users holds the objects whose resources use, or lie in, each resource. It is filled on first use.
	users map[azureID][]user
	// needs holds why resources have to stay, and borrowers another cluster's object for one. findNeeds fills both.
	needs     map[azureID]need
	borrowers map[azureID]*item
	outage    outage
}

type user struct {
	*item
	step   int
	inside bool
}

func newPass(c *Client, intent state.Intent, scope Scope) *pass {
	return &pass{
		client: c, intent: intent, owner: scope.Owner(), marks: scope.Marks(),
		byID: map[azureID]*item{}, children: map[azureID][]*item{}, unready: sets.New[azureID](),
	}
}

func (p *pass) add(s *step) *step {
	s.pass, s.index = p, len(p.steps)
	p.steps = append(p.steps, s)
	return s
}

// writeTurn says what a write waits for: its references must be ready, and Azure must not be changing them.
// ASO does not watch references, and a lost race costs a retry.
func (p *pass) writeTurn(w *wanted) string {
	locks := []azureID{w.id}
	for _, reference := range document.AzureIDs(w.Object.Spec) {
		for _, id := range newID(reference).lineage() {
			if id != w.id && p.unready.Has(id) {
				return "waiting for " + id.name()
			}
			locks = append(locks, id)
		}
	}
	for _, lock := range locks {
		for _, other := range p.children[lock] {
			if other.id != w.id && other.inFlight() && lock != w.id.lock() {
				return "waiting for " + other.id.name()
			}
		}
	}
	return p.siblingTurn(w.id)
}

// siblingTurn waits while Azure is writing another child of the same parent, since it allows one such write at a time.
// The read before that write counts, or every sibling would be read for each.
func (p *pass) siblingTurn(id azureID) string {
	if slices.ContainsFunc(p.children[id.lock()], func(other *item) bool {
		return other.id != id && (other.inFlight() || (other.record.Phase == state.Reading && !other.Answered() && !other.dropped))
	}) {
		return "waiting for its turn on " + id.lock().name()
	}
	return ""
}

func (p *pass) probesWaiting(id azureID) (count int) {
	for _, other := range p.children[id.lock()] {
		if other.record.Ownership == state.Probing && other.record.Failure == nil && (other.NotFound() || !other.Answered()) {
			count++
		}
	}
	return count
}

// liesInNew reports whether the nearest container that has an object is one that we have created, or have yet to.
func (p *pass) liesInNew(id azureID) bool {
	for _, outer := range id.containers() {
		if it := p.byID[outer]; it != nil {
			return it.record.Ownership == state.Created || (it.record.Ownership == state.Probing && (it.NotFound() || !it.Answered()) && it.record.Failure == nil)
		}
	}
	return false
}

func (p *pass) roomMade(id azureID) bool {
	return slices.ContainsFunc(p.children[id.lock()], func(other *item) bool { return other.Terminating() && other.inFlight() })
}

// usersOf returns the resources of ours that may still be using the given one: those of later steps, or of any for an entry's.
func (p *pass) usersOf(it *item, step int) []user {
	if p.users == nil {
		p.users = map[azureID][]user{}
		for _, s := range p.steps {
			for _, it := range s.items {
				p.indexUser(user{item: it, step: s.index})
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.users[it.id]), func(u user) bool { return (u.step <= step && !it.Untyped) || u.id == it.id || u.dropped })
}

func (p *pass) indexUser(u user) {
	inside := sets.New(u.id.containers()...)
	used := inside.Clone()
	for _, reference := range u.references() {
		used.Insert(newID(reference).lineage()...)
	}
	for id := range used {
		u.inside = inside.Has(id)
		p.users[id] = append(p.users[id], u)
	}
}

// containers reports on the resources that contain one.
func (p *pass) containers(id azureID) (goneAt time.Time, deleted bool) {
	for _, outer := range id.containers() {
		if it := p.byID[outer]; it != nil {
			if deleted = deleted || it.Deleted(); it.record.GoneAt.After(goneAt) {
				goneAt = it.record.GoneAt
			}
		}
	}
	return goneAt, deleted
}
