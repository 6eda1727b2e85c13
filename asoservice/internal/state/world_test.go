package state

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/test/asomodel"
)

const (
	ownerTag      = "owner"
	bootstrapData = "bootstrap-data"
	thirdParty    = "a third party"
)

// subject is the kind of resource that a world is about.
type subject struct {
	kind   string
	policy Policy
	retag  bool
}

var subjects = []subject{
	{"NatGateway", Policy{Borrow: true}, false},
	{"ResourceGroup", Policy{Deleted: WithOwner}, false}, // It has no field for a write block.
	{"NetworkInterface", Policy{Writes: Once}, false},
	{"NetworkInterface", Policy{Writes: Once}, true},
	{"VirtualMachine", Policy{Writes: Once, Deleted: WithOwner, Irreplaceable: true}, false},
	{"VirtualMachine", Policy{Writes: Once, Deleted: WithOwner, Irreplaceable: true}, true},
}

// decider is [Next], or a broken copy of it.
type decider func(Observed, *Wanted, Policy, Intent, time.Time) Action

// world is one Azure resource that two owners of the same name want, with ASO, a manager and a third party.
type world struct {
	subject
	random *rand.Rand
	next   decider
	now    time.Time
	// skew is how far ASO's clock is ahead.
	skew time.Duration

	azure asomodel.Azure
	// maker is who made the resource that is in Azure. reported is set once ASO has stored a sign of it.
	maker    string
	reported bool
	// added holds the tags that the third party has put on it.
	added []string

	owners [2]*owner
	// claimant is the owner that the running manager has lately let create the resource.
	claimant  *owner
	claimedAt time.Time

	// requests counts the writes and deletions that Azure has accepted.
	requests   int
	history    []string
	violations []string
}

// owner is one of our objects, with its ASO object.
type owner struct {
	name string
	// version picks its spec.
	version                              int
	paused, rested, deleting, discovered bool
	// existed is the machine's provider ID, and forgot is set once its ASO object has been lost.
	existed, forgot bool
	// relied is set while its discovery rests on an object that we have not removed.
	relied bool
	// last is what its last pass came to.
	last Action

	// stored is the object in the API server, or nil, and cached what the manager sees of it.
	stored, cached *asomodel.Object
	// working is ASO's reconcile of workingOn, which has called Azure and has not stored its result.
	working, workingOn *asomodel.Object
	// awake is set while ASO has a reason to reconcile it.
	awake bool
	// followed is the version that the manager last saw to.
	followed *asomodel.Object
	// accepted counts the PUTs that Azure took since the object was opened, and created those that made the resource.
	accepted, created int
}

func newWorld(seed uint64, next decider) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	return &world{
		subject: subjects[seed%uint64(len(subjects))], random: random, next: next,
		now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), skew: time.Duration(random.IntN(3)-1) * 40 * time.Second,
		owners: [2]*owner{{name: "blue"}, {name: "green"}},
	}
}

func (w *world) note(format string, args ...any) {
	w.history = append(w.history, w.now.Format("15:04:05 ")+fmt.Sprintf(format, args...))
}

func (w *world) require(holds bool, violation string) {
	if !holds {
		w.note("VIOLATION: %s", violation)
		w.violations = append(w.violations, violation)
	}
}

func (w *world) other(o *owner) *owner {
	if o == w.owners[0] {
		return w.owners[1]
	}
	return w.owners[0]
}

func (w *world) wanted(o *owner, complete bool) *Wanted {
	spec := document.Document{"size": int64(o.version), "tags": document.Document{ownerTag: "owned", fmt.Sprint("version", o.version): "x"}}
	if complete && w.kind == "VirtualMachine" {
		spec["osProfile"] = document.Document{"customData": bootstrapData}
	}
	wanted := &Wanted{Object: &aso.Object{Kind: w.kind, Spec: spec}, Hash: fmt.Sprint(o.version), Retag: w.retag}
	if o.existed {
		wanted.Creation = Never
	}
	return wanted
}

func (w *world) view(obj *asomodel.Object) *aso.Object {
	if obj == nil {
		return nil
	}
	view := &aso.Object{Kind: w.kind, ObjectMeta: obj.ObjectMeta, Spec: obj.Spec, Ready: obj.Ready}
	if status := obj.Status; status != nil {
		view.Status = aso.Status{ID: "id", ProvisioningState: status.State, Tags: map[string]string{}, AsSpec: func() document.Document { return status.Body }}
		for key, value := range tagsOf(status.Body) {
			view.Status.Tags[key] = value.(string)
		}
	}
	return view
}

func tagsOf(body asomodel.Body) document.Document {
	tags, _ := body["tags"].(document.Document)
	return tags
}

func (w *world) observe(o *owner) Observed {
	observed := Observed{Object: w.view(o.cached), Evidence: Evidence{OwnerTag: ownerTag, ClusterID: o.name}, Turn: func() string { return "" }}
	if o.cached != nil {
		observed.Record = RecordOf(observed.Object)
	}
	if other := w.view(w.other(o).cached); other != nil && !observed.Record.Ownership.Ours() && Holds(other, RecordOf(other)) {
		observed.Evidence.HeldBy = w.other(o).name
	}
	return observed
}

// pass is one reconcile of an owner. A manager that dies in it does so between its two requests.
func (w *world) pass(o *owner, dies bool) {
	if o.relied && (o.cached == nil || (o.cached.DeletionTimestamp != nil && RecordOf(w.view(o.cached)).Phase != Leaving)) {
		o.discovered, o.relied = false, false
	}
	observed, intent, wanted := w.observe(o), Apply, w.wanted(o, false)
	switch {
	case o.paused:
		intent, wanted = Pause, nil
	case o.discovered:
		intent, wanted = Delete, nil
	case o.deleting:
		intent = Discover
	}
	if o.cached == nil && wanted == nil {
		o.rested = o.paused
		return
	}
	action := w.next(observed, wanted, w.policy, intent, w.now)
	if action.Verb == Write && !observed.Record.Made {
		if w.claimant == w.other(o) && w.now.Sub(w.claimedAt) < 2*time.Minute {
			return
		}
		w.claimant, w.claimedAt = o, w.now
	}
	if !w.store(o, observed, action, intent) {
		return
	}
	switch action.Verb {
	case Write:
		o.accepted = 0
	case Destroy, Release:
		if !dies {
			w.deleteObject(o)
			o.cached, o.relied = o.stored, false
		}
	}

	o.last, o.rested = action, intent == Pause && action.Ready()
	if intent == Discover && action.Ready() {
		o.discovered, o.relied = true, o.cached.DeletionTimestamp == nil
	}
	if view := w.view(o.cached); view != nil && intent == Apply {
		o.existed = o.existed || (w.policy.Irreplaceable && WrittenForGood(view, RecordOf(view)))
		w.require(!action.Ready() || !observed.Object.NotFound(), "a resource that is gone was reported ready")
	}
}

func (w *world) follow(o *owner) {
	if o.cached != nil {
		observed := w.observe(o)
		if w.store(o, observed, w.next(observed, nil, Policy{}, Follow, w.now), Follow) {
			o.followed = o.cached
		}
	}
}

// store makes the manager's write, which names the version that it was decided on. Its next pass waits to see it.
func (w *world) store(o *owner, observed Observed, action Action, intent Intent) bool {
	if action.Verb == Leave {
		return true
	}
	edited := Edit(observed, w.wanted(o, action.Verb == Write), action)
	before := o.cached
	if before == nil {
		before = &asomodel.Object{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(w.now)}}
	} else if reflect.DeepEqual(edited.ObjectMeta, before.ObjectMeta) && reflect.DeepEqual(edited.Spec, before.Spec) {
		return true
	}
	if o.cached != o.stored {
		return false
	}
	after := *before
	after.Annotations, after.Finalizers, after.Spec = edited.Annotations, edited.Finalizers, edited.Spec
	if !reflect.DeepEqual(after.Spec, before.Spec) {
		after.Generation++
	}
	w.note("%s: intent %d, verb %d: %s", o.name, intent, action.Verb, after.Annotations[RecordAnnotation])
	w.require(action.Verb == Write || !strings.Contains(fmt.Sprint(after.Spec), bootstrapData), "bootstrap data stayed in the object")
	w.require(!strings.Contains(after.Annotations[RecordAnnotation], bootstrapData), "bootstrap data got into the record")
	o.awake = o.awake || after.Generation != before.Generation || (after.Annotations[asomodel.Policy] == "skip") != (before.Annotations[asomodel.Policy] == "skip")
	w.set(o, after)
	o.cached = o.stored
	return true
}

func (w *world) set(o *owner, obj asomodel.Object) {
	if o.stored = &obj; obj.DeletionTimestamp != nil && len(obj.Finalizers) == 0 {
		o.stored = nil
	}
}

func (w *world) deleteObject(o *owner) {
	if o.stored != nil && o.stored.DeletionTimestamp == nil {
		deleted := *o.stored
		deleted.DeletionTimestamp, deleted.Generation = new(metav1.NewTime(w.now)), deleted.Generation+1
		o.awake = true
		w.set(o, deleted)
	}
}

// maySend reports whether nothing but the manager stands between ASO and a PUT or a DELETE.
func (w *world) maySend(o *owner) bool {
	view := w.view(o.stored)
	return view != nil && view.Writable() && (view.Annotations[asomodel.Policy] == "manage" || !strings.Contains(fmt.Sprint(view.Spec), "SEALED"))
}

// reconcile is ASO's next half step. One interleaving is left out: from when ASO stores what came of a PUT
// until the manager has seen that, only a live manager prevents a second.
func (w *world) reconcile(o *owner) {
	if o.working != nil {
		o.awake = o.awake || o.workingOn != o.stored
		if o.workingOn == o.stored && !reflect.DeepEqual(o.working, o.stored) {
			w.note("%s: ASO stores %s at generation %d", o.name, o.working.Ready.Reason, o.working.Ready.ObservedGeneration)
			w.reported = w.reported || (w.maker == o.name && (w.view(o.working).Polling() || o.working.Status == w.azure.Resource))
			w.set(o, *o.working)
		}
		o.working = nil
		return
	}
	if o.stored == nil || !o.awake || (w.maySend(o) && o.stored.DeletionTimestamp == nil && o.followed != o.stored) {
		return
	}
	w.azure.OnWrite = func(body asomodel.Body) { w.checkWrite(o, body) }
	after, again := asomodel.Reconcile(*o.stored, &w.azure, w.now.Add(w.skew))
	o.working, o.workingOn, o.awake = &after, o.stored, again
}

func (w *world) checkWrite(o *owner, body asomodel.Body) {
	w.requests++
	w.note("%s: Azure accepts %v", o.name, body)
	if body == nil {
		w.require(w.maker == o.name, "something foreign was deleted")
		w.require(o.deleting, "a resource of ours was lost")
		return
	}
	o.accepted++
	w.require(o.accepted == 1, "a write that Azure had accepted was sent again")
	w.require(!o.rested, "a paused owner wrote")
	if w.azure.Resource == nil {
		o.created++
		w.require(o.created == 1 || !w.policy.Irreplaceable, "a VM was made twice")
		w.maker, w.reported, w.added = o.name, false, nil
	}
	w.require(w.maker == o.name, "something foreign was written")
	for _, tag := range w.added {
		w.require(tagsOf(body)[tag] != nil, "what a third party added was lost")
	}
}
