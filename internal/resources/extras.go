package resources

import (
	"errors"
	"slices"
	"strings"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
)

// ConditionEntries is there only while an owner has entries.
const ConditionEntries = "ResourcesReady"

// entries is the last row of each table.
func entries[S scope]() asoservice.Step[S] {
	return asoservice.Entries[S]{
		Condition: ConditionEntries,
		Kinds:     func(s S) []schema.GroupVersionKind { return s.base().EntryKinds },
		Specs: func(s S) (all []asoservice.Entry, _ error) {
			if s.base().Extras == nil {
				return nil, errors.New("spec.resources could not be worked out")
			}
			for _, entry := range s.base().Extras.Entries() {
				all = append(all, withConsent(s.base().Entry(entry), s.Owner()))
			}
			return all, nil
		},
		Fate: func(s S, live client.Object) asoservice.Deleted {
			// Azure keeps the role assignments of a deleted identity.
			if fate := s.fate(live); fate != asoservice.WithParent || live.GetObjectKind().GroupVersionKind().Group != authorization.GroupVersion.Group {
				return fate
			}
			return asoservice.WithOwner
		},
	}
}

// Entry returns one of spec.resources as the engine takes it.
func (b Base) Entry(entry extra.Entry) asoservice.Entry {
	return asoservice.Entry{
		Object: entry.Object, Defaults: entry.Defaults, Waiting: entry.Waiting, Inputs: b.versionsOf(entry.Reads),
		Keep: entry.Keep, Overwrite: entry.Overwrite, UniqueName: entry.UniqueName,
	}
}

// withConsent lets the owner speak for its entries, since those of a machine cannot be edited.
func withConsent(entry asoservice.Entry, owner client.Object) asoservice.Entry {
	entry.Overwrite = entry.Overwrite || owner.GetAnnotations()[infrav1.UnreadableSettingsAnnotation] == infrav1.OverwriteSettings
	entry.IfUnmergeable = "if the entry states all that should be there, annotate it, or this object, with " +
		infrav1.UnreadableSettingsAnnotation + "=" + infrav1.OverwriteSettings
	return entry
}

// versionsOf returns nil if one is missing. ASO says so at the next write.
func (b Base) versionsOf(sources []extra.Source) (versions []string) {
	for _, source := range sources {
		if b.Versions[source] == "" {
			return nil
		}
		versions = append(versions, b.Versions[source])
	}
	return versions
}

// patched applies the owner's patches. They change no Azure ID, so a deletion has no need of them.
func patched[T asoservice.Object](b Base, obj T) (T, error) {
	if b.Deleting {
		return obj, nil
	}
	obj, err := extra.Apply(b.Extras, obj)
	if awaited, ok := errors.AsType[extra.Awaited](err); ok {
		return obj, asoservice.Pending(awaited.Error())
	}
	return obj, asoservice.Invalid(err)
}

// SeenThrough returns what the objects of an owner's entries have learnt.
func SeenThrough(objects []client.Object) func(extra.Place) extra.Seen {
	return func(place extra.Place) extra.Seen {
		for _, obj := range objects {
			if obj.GetName() == place.ObjectName && obj.GetObjectKind().GroupVersionKind().GroupKind() == place.Kind {
				seen := asoservice.Observe(obj)
				principal, _, _ := unstructured.NestedString(obj.(*unstructured.Unstructured).Object, "status", "principalId")
				return extra.Seen{ID: ID(obj), Principal: principal, Exists: seen.Made, Exported: seen.Exported}
			}
		}
		return extra.Seen{}
	}
}

// EntryStatus returns a line for each entry, in the spec's order, from the outcome of their row.
func EntryStatus(extras *extra.Extras, outcome asoservice.Outcome) (_ []infrav1.ResourceStatus, complete bool) {
	built := extras.Entries()
	if len(built) != len(outcome.Entries) {
		return nil, false
	}
	lines := make([]infrav1.ResourceStatus, len(built))
	for i, entry := range built {
		lines[entry.Index] = StatusLine(entry.Name, entry.Object.GetKind(), entry.Keep, outcome.Entries[i])
	}
	return lines, true
}

// StatusLine returns that of one entry.
func StatusLine(name, kind string, kept bool, outcome asoservice.EntryOutcome) infrav1.ResourceStatus {
	const maxMessage = 1000
	message := []rune(outcome.Condition("").Message)
	line := infrav1.ResourceStatus{Name: name, Kind: kind, Ready: outcome.Done(), Kept: kept, Message: string(message[:min(len(message), maxMessage)])}
	if outcome.Live != nil && asoservice.Observe(outcome.Live).Made {
		line.ID = ID(outcome.Live)
	}
	return line
}

// EntryKindsOf returns the kinds that an owner may have objects of entries of.
func EntryKindsOf(obj infrav1.Owner) (kinds []schema.GroupVersionKind) {
	stored, _ := infrav1.Recall(obj, infrav1.KindsAnnotation)
	for name := range strings.SplitSeq(stored, ",") {
		if kind, _ := schema.ParseKindArg(name); kind != nil {
			kinds = append(kinds, *kind)
		}
	}
	return kinds
}

// Compute is the specs of a machine or of a pool.
type Compute interface {
	Name() string
	ID() string
}

// ExtrasInput returns what the patches and entries of a cluster, a machine or a pool rest on, as far as specs know it.
func ExtrasInput(c *clusterspec.Cluster, owner client.Object, vm Compute) extra.Input {
	in := extra.Input{Cluster: c}
	switch typed := owner.(type) {
	case *infrav1.AzureCluster:
		in.Owner, in.Extras = "AzureCluster/"+typed.Name, typed.Spec.Extras
		return in
	case *infrav1.AzureMachine:
		in.Owner, in.Extras, in.Tags = "AzureMachine/"+typed.Name, typed.Spec.Extras, typed.Spec.AdditionalTags
	case *infrav1.AzureMachinePool:
		in.Owner, in.Extras, in.Tags = "AzureMachinePool/"+typed.Name, typed.Spec.Extras, typed.Spec.AdditionalTags
	}
	in.Name, in.ID = vm.Name(), vm.ID()
	return in
}

// MemberInput is for a VM of a Flexible pool. The pool's patches reach it, and the pool's entries stay the pool's.
func MemberInput(c *clusterspec.Cluster, pool *infrav1.AzureMachinePool, vm Compute) extra.Input {
	in := ExtrasInput(c, pool, vm)
	in.Extras.Resources, in.Others = nil, slices.Clip(pool.Status.Resources)
	return in
}
