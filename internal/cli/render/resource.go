package render

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
)

const (
	// Later stands for a value that is chosen only when the resource is made.
	Later = "(known later)"
	// Random stands in for the random part of a name, until that is shown as Later. Cluster API's never has a vowel.
	Random = "qoqoq"
	// hidden stands for bootstrap data.
	hidden = "(hidden)"
)

// Shown replaces the stand-in for the random part of a name.
func Shown(text string) string { return strings.ReplaceAll(text, Random, Later) }

// Resource is an Azure resource, with the spec of its ASO object.
type Resource struct {
	Kind           schema.GroupVersionKind
	ID, ObjectName string
	Spec           map[string]any
	// AtCreation are the fields that are sent only to create it. VersionField names one that is never sent lower.
	AtCreation   map[string]any
	VersionField string
	// Credential is the Secret that an AKS entry names, if any.
	Credential string
	// Hidden stands for what the controller adds to each write, and writes it for. The effect of a change to Foreign is not known.
	Hidden, Foreign map[string]any
	// Object is the typed one, of a table's resource.
	Object asoservice.Object
	// Place is the same for all that would be one resource in Azure, whether they come from a table or from an entry.
	Place string
	// Sealed resources are never updated, but for the tags of a Retagged one. Borrowed ones are never written at all.
	// One that is Borrowable becomes so if it is found to be someone else's.
	Sealed, Retagged, Borrowed, Borrowable bool
	// Irreplaceable ones go only with their owner and, if they are sealed, are never made a second time.
	Irreplaceable bool
	// Numbered ones have a default name or range that depends on the subnets that the cluster has had.
	Numbered bool
	// Drift says how it differs in Azure, and Running which version it has there, if that is known.
	Drift   []string
	Running string
	// Disks holds the IDs of those of a VM that share its tags.
	Disks []string
	// Entry names the entry that it comes from, if any. That gets ClusterTags if its kind takes tags, and may be Kept.
	Entry       string
	ClusterTags map[string]any
	Kept        bool
}

// Name returns the resource's name in Azure, after its parent's if it has one.
func (r Resource) Name() string {
	if r.Entry != "" {
		return fmt.Sprint(r.Spec["azureName"])
	}
	if id, err := arm.ParseResourceID(r.ID); err == nil && len(id.ResourceType.Types) > 1 {
		return id.Parent.Name + "/" + id.Name
	}
	return path.Base(r.ID)
}

// FirstSpec returns a copy of the spec that creates it.
func (r Resource) FirstSpec() map[string]any {
	spec := maps.Clone(r.Spec)
	maps.Copy(spec, r.AtCreation)
	return spec
}

// Manifest returns the ASO object, without the annotations by which the manager steers ASO.
func (r Resource) Manifest(namespace, cluster string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: map[string]any{"spec": r.FirstSpec()}}
	obj.SetGroupVersionKind(r.Kind)
	obj.SetNamespace(namespace)
	obj.SetName(r.ObjectName)
	obj.SetLabels(map[string]string{clusterv1.ClusterNameLabel: cluster})
	if obj.SetAnnotations(map[string]string{genruntime.ResourceIDAnnotation: r.ID}); r.Entry != "" {
		obj.SetAnnotations(map[string]string{genruntime.ResourceIDAnnotation: Later, "capaso/entry": r.Entry})
	}
	return obj
}

// preview lists what a table would create. The principal of a system-assigned identity is not known yet, and unless
// the spec names a role assignment, neither is that name.
func preview[S asoservice.Scope](r *renderer, o *Object, table *asoservice.Plan[S], extras *extra.Extras, scope func(resources.Base) S) (all []Resource) {
	planned, err := table.Preview(scope(resources.Base{Principal: new(Later), LiveTags: r.options.LiveTags, Extras: extras}))
	other := planned
	if err != nil || slices.ContainsFunc(planned, func(p asoservice.Planned) bool { return kinds.Of(p.Object).Kind == "RoleAssignment" }) {
		var otherErr error
		other, otherErr = table.Preview(scope(resources.Base{Principal: new("another")}))
		utilruntime.Must(otherErr) // A table waits only for what the scope says is known.
	}
	if !r.accept(o, o.Key, err) {
		planned = other
	}
	for i, p := range planned {
		resource := NewResource(p.Object)
		resource.Sealed, resource.Retagged, resource.Borrowable, resource.Irreplaceable = p.Once, p.Retag, p.Borrow, p.Irreplaceable
		if p.AzureName() != other[i].AzureName() {
			resource.rename(strings.NewReplacer(p.AzureName(), Later))
		}
		all = append(all, resource)
	}
	return all
}

func NewResource(obj asoservice.Object) Resource {
	resource := Resource{Kind: kinds.Of(obj), ID: genruntime.GetResourceIDOrDefault(obj), ObjectName: obj.GetName(), Object: obj}
	text, err := json.Marshal(obj.GetSpec())
	utilruntime.Must(err)
	utilruntime.Must(json.Unmarshal(text, &resource.Spec))
	resource.Place = placeOf(resource)
	return resource
}

func placeOf(r Resource) string {
	if r.IsGroup() {
		return strings.ToLower(fmt.Sprint("/subscriptions/", specs.Subscription(r.ID), "/resourceGroups/", r.Spec["azureName"]))
	}
	owner, _, _ := unstructured.NestedString(r.Spec, "owner", "armId")
	return strings.ToLower(fmt.Sprint(owner, "/", r.Kind.Kind, "/", r.Spec["azureName"]))
}

// GroupOf returns the place of the resource group that a place is, or lies in.
func GroupOf(place string) string {
	steps := strings.SplitN(place, "/", 6)
	return strings.Join(steps[:min(len(steps), 5)], "/")
}

func (r Resource) IsGroup() bool { return r.Kind.Kind == "ResourceGroup" }

// set replaces a value whose parent exists.
func (r Resource) set(value any, fields ...string) {
	parent, _, _ := unstructured.NestedFieldNoCopy(r.Spec, fields[:len(fields)-1]...)
	if parent, ok := parent.(map[string]any); ok {
		parent[fields[len(fields)-1]] = value
	}
}

// Shown returns the resource with no stand-in left in its names.
func (r Resource) Shown() Resource {
	r.Disks, r.Spec, r.AtCreation = slices.Clone(r.Disks), r.FirstSpec(), nil
	r.rename(strings.NewReplacer(Random, Later))
	r.Entry = Shown(r.Entry)
	return r
}

// rename replaces stand-in names wherever they occur.
func (r *Resource) rename(names *strings.Replacer) {
	if id := names.Replace(r.ID); id != r.ID {
		r.ID, r.ObjectName = id, Later
	}
	for i, disk := range r.Disks {
		r.Disks[i] = names.Replace(disk)
	}
	text, err := json.Marshal(r.Spec)
	utilruntime.Must(err)
	r.Spec = nil
	utilruntime.Must(json.Unmarshal([]byte(names.Replace(string(text))), &r.Spec))
}

// markOSProfile marks what the controller adds to a VM or to a scale set's model.
func (r Resource) markOSProfile(generatedKey bool) {
	for _, profile := range [][]string{{"osProfile"}, {"virtualMachineProfile", "osProfile"}} {
		r.set(hidden, append(profile, "customData")...)
		if generatedKey {
			r.set(map[string]any{"publicKeys": Later}, append(profile, "linuxConfiguration", "ssh")...)
		}
	}
}
