package state

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/test/asomodel"
)

const (
	searchSeeds = 1000
	searchSteps = 400
)

// step lets one party take one step.
func (w *world) step() {
	o := w.owners[w.random.IntN(2)]
	w.now = w.now.Add(time.Duration(w.random.IntN(600)) * time.Millisecond)
	switch choice := w.random.IntN(100); {
	case choice < 18:
		w.pass(o, false)
	case choice < 28:
		w.follow(o)
	case choice < 56:
		w.reconcile(o)
	case choice < 57:
		o.awake = true // ASO's sync.
	case choice < 76:
		o.cached = o.stored
	case choice < 82:
		w.azure.Finish()
	case choice < 84:
		w.azure.NextWrite = asomodel.Fault(w.random.IntN(int(asomodel.FailOperation) + 1))
	case choice < 85:
		w.azure.NextRead = asomodel.Fault(w.random.IntN(int(asomodel.Outage) + 1))
	case choice < 87:
		w.crash(o)
	case choice < 89:
		w.now = w.now.Add(time.Duration(w.random.IntN(90)) * time.Second)
	case choice < 94:
		w.actAsUser(o)
	default:
		w.actAsThirdParty()
	}
}

func (w *world) crash(o *owner) {
	if w.random.IntN(2) == 0 {
		w.note("the manager dies")
		w.pass(o, true)
		w.claimant, w.owners[0].cached, w.owners[1].cached = nil, w.owners[0].stored, w.owners[1].stored
	} else if !w.maySend(o) || o.stored.DeletionTimestamp != nil {
		// An ASO that dies between a PUT and its record of that sends it again, and nothing can stop it.
		w.note("ASO dies")
		o.working, o.awake = nil, true
	}
}

func (w *world) actAsUser(o *owner) {
	switch choice := w.random.IntN(20); {
	case choice < 8:
		o.version = w.random.IntN(3)
	case choice < 10:
		o.paused = true
	case choice < 17:
		o.paused, o.rested = false, false
	case choice < 18:
		o.deleting = true
	case !o.deleting && (o.existed || !w.policy.Irreplaceable):
		// The deletion webhook refuses this for an owner that is being deleted.
		w.note("%s: someone deletes the object", o.name)
		o.forgot, o.deleting = true, choice == 18 && w.random.IntN(3) == 0
		w.deleteObject(o)
		// Until it has a new one, the owner is a third party to the other.
		w.now = w.now.Add(5 * time.Minute)
	}
}

// actAsThirdParty keeps out of the moment between a read and the request that rests on it, since ASO sends no ETag.
// Time then passes, so that every earlier read is one that must not be acted on.
func (w *world) actAsThirdParty() {
	if w.azure.Busy() || slices.ContainsFunc(w.owners[:], func(o *owner) bool { return o.working != nil || w.maySend(o) }) {
		return
	}
	resource := w.azure.Resource
	switch choice := w.random.IntN(6); {
	case resource != nil && choice < 2:
		tag := fmt.Sprint("theirs", len(w.history))
		w.added = append(w.added, tag)
		w.put(document.With(resource.Body, "tags", document.With(tagsOf(resource.Body), tag, "x")), resource.State)
	case resource != nil && choice < 4:
		w.put(document.With(resource.Body, "size", int64(100+len(w.history))), resource.State)
	case resource != nil && !w.reported:
		return
	case choice%2 == 0:
		w.note("the third party deletes the resource")
		w.azure.Resource = nil
	default:
		// It may be a cluster of the same name in another management cluster.
		tags := []document.Document{{}, {ownerTag: "owned", ClusterTag: "elsewhere"}}[w.random.IntN(2)]
		w.maker, w.reported, w.added = thirdParty, true, nil
		w.put(document.Document{"size": int64(0), "tags": tags}, "Succeeded")
	}
	w.now = w.now.Add(5 * time.Minute)
}

func (w *world) put(body asomodel.Body, state string) {
	w.note("the third party puts %v", body)
	w.azure.Resource = &asomodel.Resource{Body: body, State: state}
}

// settle lets every party run, with no fault, until each owner is ready, gone or waiting for a person.
func (w *world) settle() {
	w.azure.NextRead, w.azure.NextWrite = asomodel.NoFault, asomodel.NoFault
	quiet := 0
	for round := 0; quiet < 3; round++ {
		if round == 60 {
			w.require(false, "it did not settle")
			return
		}
		requests := w.requests
		for _, o := range w.owners {
			w.reconcile(o)
			w.reconcile(o)
			o.cached = o.stored
			w.follow(o)
			w.pass(o, false)
		}
		w.azure.Finish()
		if quiet++; w.requests != requests || !w.atRest() {
			quiet = 0
		}
		w.now = w.now.Add(6 * time.Second)
	}
}

func (w *world) atRest() bool {
	return !slices.ContainsFunc(w.owners[:], func(o *owner) bool {
		if o.deleting {
			return o.stored != nil || !o.discovered || o.relied
		}
		return o.stored == nil || w.view(o.stored).Writable() || (!o.last.Ready() && o.last.Trouble == NoTrouble)
	})
}

// checkOutcome holds Azure to what each owner reports.
func (w *world) checkOutcome() {
	resource := w.azure.Resource
	for _, o := range w.owners {
		ours := resource != nil && w.maker == o.name
		switch {
		case o.deleting:
			w.require(!ours, "a resource of ours leaked")
		case !ours:
			w.require(!o.last.Ready() || (w.policy.Borrow && resource != nil), "an owner without a resource is ready")
			w.require(resource != nil || o.last.Trouble != NoTrouble, "a missing resource was neither made nor reported")
		case w.policy.Writes == OnDifference:
			wanted := w.wanted(o, false).Object.Spec
			w.require(o.last.Ready() && len(document.Differences(resource.Body, nil, wanted)) == 0, "a difference was left")
			w.require(o.forgot || len(tagsOf(resource.Body)) == len(tagsOf(wanted))+1+len(w.added), "a tag that we no longer want was left")
		default:
			w.require(o.last.Ready() != (resource.State == "Failed"), "readiness does not match Azure")
			retagged := tagsOf(resource.Body)[fmt.Sprint("version", o.version)] != nil
			w.require(retagged || !o.last.Ready() || (o.last.OldTags && !w.retag), "old tags were neither replaced nor reported")
		}
	}
}

func search(seed uint64, next decider) *world {
	w := newWorld(seed, next)
	for range searchSteps {
		w.step()
	}
	for _, o := range w.owners {
		o.paused, o.rested = false, false
	}
	for _, deleted := range []*owner{nil, w.owners[seed/4%2], w.owners[1-seed/4%2]} {
		if deleted != nil {
			w.actAsThirdParty()
			deleted.deleting = true
		}
		w.settle()
		// ASO's sync shows what the third party has done since the last read.
		w.owners[0].awake, w.owners[1].awake = true, true
		w.settle()
		w.checkOutcome()

		requests := w.requests
		w.owners[0].awake, w.owners[1].awake = true, true
		w.settle()
		w.require(w.requests == requests, "ASO's sync wrote to Azure")
	}
	return w
}

func TestNoInterleavingDoesHarm(t *testing.T) {
	t.Parallel()
	seeds := uint64(searchSeeds)
	if testing.Short() {
		seeds /= 10
	}
	for seed := range seeds {
		if w := search(seed, Next); len(w.violations) > 0 {
			first := slices.IndexFunc(w.history, func(event string) bool { return strings.Contains(event, "VIOLATION") })
			t.Fatalf("seed %d, %s:\n%s", seed, w.kind, strings.Join(w.history[max(0, first-25):first+1], "\n"))
		}
	}
}

// Each case takes one safeguard out of the engine, and names the harm that the search must then find.
func TestTheSearchFindsEachMissingSafeguard(t *testing.T) {
	t.Parallel()
	misled := func(only Intent, mislead func(*Observed, time.Time)) decider {
		return func(observed Observed, wanted *Wanted, policy Policy, intent Intent, now time.Time) Action {
			if intent == only && observed.Object != nil {
				mislead(&observed, now)
			}
			return Next(observed, wanted, policy, intent, now)
		}
	}
	withoutProof := func(o *Observed, _ time.Time) { o.Evidence.Granted = true }
	withoutRead := func(o *Observed, now time.Time) {
		if o.Record.Phase == Resting {
			o.Record.Phase, o.Record.AskedAt = Reading, now
		}
	}
	for name, test := range map[string]struct {
		next decider
		harm string
	}{
		"the proof before a write":    {misled(Apply, withoutProof), "something foreign was written"},
		"the proof before a deletion": {misled(Delete, withoutProof), "something foreign was deleted"},
		"the read before a write":     {misled(Apply, withoutRead), "what a third party added was lost"},
		"the read before a deletion":  {misled(Delete, withoutRead), "something foreign was deleted"},
		"the limit on a read's age":   {misled(Apply, func(o *Observed, now time.Time) { o.Record.AskedAt = now }), "something foreign was written"},
		"the other owner's claim":     {misled(Apply, func(o *Observed, _ time.Time) { o.Evidence.HeldBy = "" }), "something foreign was written"},
		"the memory of what we wrote": {misled(Apply, func(o *Observed, _ time.Time) { o.Record.Wrote = nil }), "a tag that we no longer want was left"},
		"the memory of a VM": {func(o Observed, w *Wanted, p Policy, i Intent, now time.Time) Action {
			p.Irreplaceable = false
			return Next(o, w, p, i, now)
		}, "a VM was made twice"},
		"the write block": {func(o Observed, w *Wanted, p Policy, i Intent, now time.Time) Action {
			action := Next(o, w, p, i, now)
			if action.Verb == Block {
				action.Verb = Leave
			}
			return action
		}, "a write that Azure had accepted was sent again"},
		"the wait to learn whose it is": {func(o Observed, w *Wanted, p Policy, i Intent, now time.Time) Action {
			action := Next(o, w, p, i, now)
			if i == Discover {
				action.Waiting = ""
			}
			return action
		}, "a resource of ours leaked"},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(searchSeeds) {
				if slices.Contains(search(seed, test.next).violations, test.harm) {
					return
				}
			}
			t.Errorf("no seed shows that %s", test.harm)
		})
	}
}
