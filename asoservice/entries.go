package asoservice

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// EntriesService is the value of [ServiceLabel] on the objects of entries.
const EntriesService = "resources"

// Entries is the step for resources of any of ASO's kinds and versions, compiled in or not. It needs [Client.EnableEntries].
// A plan has at most one, as its last step. Its resources may use those of other steps, and be used by them.
type Entries[S Scope] struct {
	// Condition is the type of the condition that reports the step. There is none for an owner without entries.
	Condition string
	// Kinds returns each kind that the owner may have objects of, in one version. An entry of any other waits.
	// It is how orphans are found, so the owner stores a kind before it returns it, and keeps it until the step is done.
	Kinds func(S) []schema.GroupVersionKind
	// Specs returns new copies of the entries. On an error nothing is created, changed or pruned.
	Specs func(S) ([]Entry, error)
	// Fate, if set, says when a resource is deleted while the owner is.
	Fate func(scope S, live client.Object) Deleted
	// DeleteAfter, if it returns anything, says what a resource's deletion has to wait for.
	DeleteAfter func(scope S, live client.Object) string
	// Heir, if it returns an object, makes Delete hand the live one over to that owner, whose Kinds must have its kind.
	Heir func(scope S, live client.Object) client.Object
}

// Entry is one wanted resource. ASO works out its Azure ID.
type Entry struct {
	// Object has a kind and a spec. Its name has to change with its owner or its azureName, and is "" while those are not known.
	// Its labels and annotations are added to the object's.
	Object *unstructured.Unstructured
	// Defaults are fields of the spec that it gets if its kind has them. Tags are added to its own.
	Defaults map[string]any
	// AtCreation are fields of the spec that are sent only to create the resource.
	AtCreation map[string]any
	// Waiting, if set, says what has to come before its object is made or it is written. WriteAfter is for the write alone.
	Waiting, WriteAfter string
	// Attempt, when it changes, has ASO try again at once to work out the Azure ID.
	Attempt int
	// MaxAge is as in [Service]. IfMissing, if set, keeps the resource from being created, and says why.
	MaxAge    time.Duration
	IfMissing string
	// Borrow is as in [Service]. ReadOnly borrows even what proves to be ours.
	Borrow, ReadOnly bool
	// TakeOver takes an object of that name that has no controller.
	TakeOver bool
	// Inputs holds the version of each Secret and ConfigMap that it reads. A change of those brings a write.
	Inputs []string
	// Keep has the resource outlive its object. UniqueName says that no one else would have chosen its name.
	Keep, UniqueName bool
	// Overwrite lets an update lose settings that ASO cannot read back. Without it, IfUnmergeable says what a person can do.
	Overwrite     bool
	IfUnmergeable string
}

// EntryOutcome is where one entry stands.
type EntryOutcome struct {
	Result
	// Live is its object, read only, or nil.
	Live client.Object
}

// IsEntry reports the object of an entry.
func IsEntry(obj client.Object) bool { return obj.GetLabels()[ServiceLabel] == EntriesService }

func (Entries[S]) kind() Object { return nil }

func (e Entries[S]) bind(scope S) *step {
	bound := Service[client.Object, S]{Name: EntriesService, ProvedBy: Parent, Fate: e.Fate, Heir: e.Heir}.bindHooks(scope)
	bound.specs, bound.deleteAfter = func() ([]client.Object, error) { return nil, nil }, bindHook(e.DeleteAfter, scope, "")
	bound.entries = &entryStep{step: bound, kinds: e.Kinds(scope), specs: func() ([]Entry, error) { return e.Specs(scope) }, condition: e.Condition}
	return bound
}

// policy returns the step's policy as it is for this entry.
func (e *Entry) policy(policy state.Policy) state.Policy {
	if policy.Borrow = e.Borrow || e.ReadOnly; e.ReadOnly {
		policy.Writes, policy.ProvedBy = NeverWritten, Nothing
	}
	return policy
}

// entryStep is what the step of entries has beyond a service's.
type entryStep struct {
	*step
	kinds     []schema.GroupVersionKind
	specs     func() ([]Entry, error)
	condition string

	outcomes []EntryOutcome
	matched  sets.Set[*item]
	// unplaced holds the kinds that have an entry without an Azure ID. Any object of theirs may turn out to be that entry's.
	unplaced sets.Set[schema.GroupKind]
	// changing is set if an entry's object is being written or read, so that others may soon have more to go on.
	changing bool
}

func (e *entryStep) load(ctx context.Context) error {
	objects, err := e.client.EntryObjects(ctx, e.owner, e.kinds)
	for _, obj := range objects {
		e.client.learnOperator(e.track(obj))
	}
	return err
}

func (e *entryStep) apply(ctx context.Context) (total Result) {
	entries, err := e.specs()
	if err != nil {
		return e.withoutSpecs(err)
	}
	e.keep, e.matched, e.unplaced = sets.New[azureID](), sets.New[*item](), sets.New[schema.GroupKind]()
	for _, entry := range entries {
		it, result := e.applyEntry(ctx, entry)
		outcome := EntryOutcome{Result: result}
		if it == nil || it.Unclaimed() {
			e.unplaced.Insert(entry.Object.GroupVersionKind().GroupKind())
		}
		if it != nil {
			outcome.Live, e.changing = it.object, e.changing || !it.Answered() || it.written
			e.matched.Insert(it)
			e.keep.Insert(it.id)
			if !result.Done() {
				e.unready.Insert(it.id)
			}
		}
		e.outcomes, total = append(e.outcomes, outcome), total.And(result)
	}
	if e.intent == state.Discover && e.changing && len(e.unplaced) > 0 {
		total = total.And(Waiting("reading the entries that others depend on"))
	}
	return total
}

func (e *entryStep) applyEntry(ctx context.Context, entry Entry) (*item, Result) {
	obj, kind := entry.Object, entry.Object.GroupVersionKind()
	served, isServed := e.client.entries.lookUp(kind)
	if !isServed || !slices.Contains(e.kinds, kind) {
		result := ResultOf(cmp.Or[error](e.client.Serve(ctx, kind), errChanged))
		if len(result.Stalled) > 0 {
			return nil, e.withoutSpecs(Problemf(CodeKindUnavailable, "%s: %s", describe(obj), result.Stalled[0].Message))
		}
		return nil, result.After(time.Second)
	}
	obj.Object["spec"] = WithDefaults(obj, entry.Defaults, &served.spec)
	i := slices.IndexFunc(e.items, func(it *item) bool { return it.Name == obj.GetName() && keyOf(it.object) == keyOf(obj) })
	switch {
	case i < 0 && entry.Waiting == "":
		return e.begin(ctx, e.wantedEntry(entry, ""))
	case i < 0 && e.intent == state.Discover:
		return nil, Result{}
	case i < 0:
		return nil, Waiting("%s: %s", describe(obj), entry.Waiting)
	}
	it := e.items[i]
	if it.id != "" && e.keep.Has(it.id) {
		return it, e.withoutSpecs(Problemf(CodeInvalidSpec, "%s: two entries stand for %s; remove one", describe(obj), it.ID()))
	}
	if name, set := obj.Object["spec"].(document.Document)["azureName"].(string); set && !strings.EqualFold(name, AzureName(it.object)) {
		return it, e.withoutSpecs(Problemf(CodeInvalidSpec, "%s: the object %s stands for %s, and cannot be renamed; give the entry another metadata.name too, which deletes that",
			describe(obj), it.Name, AzureName(it.object)))
	}
	return it, e.advance(ctx, it, e.wantedEntry(entry, it.ID()), true)
}

func (e *entryStep) wantedEntry(entry Entry, id string) *wanted {
	if annotations := entry.Object.GetAnnotations(); id != "" {
		entry.Object.SetAnnotations(labels.Merge(annotations, labels.Set{genruntime.ResourceIDAnnotation: id}))
	}
	w := e.client.newWanted(entry.Object)
	w.Waiting, w.Stated, w.entry = cmp.Or(entry.Waiting, entry.WriteAfter), statedIn(w.Object), &entry
	w.Overwrite = entry.Overwrite
	if w.MaxAge = entry.MaxAge; entry.IfMissing != "" {
		w.Creation = Never
	}
	if id == "" && entry.Attempt > 0 {
		w.Hash += fmt.Sprint(".", entry.Attempt)
	}
	if len(entry.Inputs) > 0 {
		w.Inputs = string(e.owner.GetUID()) + " " + hashOf(entry.Inputs)
	}
	return w
}

// WithDefaults returns an object's spec with those of [Entry.Defaults] that the schema of the spec has.
func WithDefaults(obj *unstructured.Unstructured, defaults map[string]any, schema *apiextensionsv1.JSONSchemaProps) map[string]any {
	spec, _ := obj.Object["spec"].(document.Document)
	for field, value := range defaults {
		_, kindHasIt := schema.Properties[field]
		switch tags, _ := value.(document.Document); {
		case kindHasIt && field == "tags":
			own, _ := spec[field].(document.Document)
			spec = document.With(spec, field, document.Merge(tags, nil, own))
		case kindHasIt && spec[field] == nil && spec[field+"FromConfig"] == nil:
			spec = document.With(spec, field, value)
		}
	}
	return spec
}

func (e *entryStep) report(outcome *Outcome) {
	outcome.Entries = e.outcomes
	for _, it := range e.items {
		if kind := keyOf(it.object).untyped; !slices.Contains(outcome.Kinds, kind) {
			outcome.Kinds = append(outcome.Kinds, kind)
		}
	}
	if len(e.outcomes)+len(e.items) > 0 {
		outcome.ConditionType = e.condition
	}
}

// orphaned reports an object that no entry stands for, or can turn out to.
func (e *entryStep) orphaned(it *item) bool {
	return !e.matched.Has(it) && (it.Unclaimed() || !e.unplaced.Has(keyOf(it.object).untyped.GroupKind()))
}
