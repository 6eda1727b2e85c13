package extra

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	asoannotations "github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tree"
)

const roleAssignment = "RoleAssignment"

var entryNames = findings.NewRule(`^[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?$`, "use up to 63 lower-case letters, digits, dashes and dots, and put the name in Azure in spec.azureName")

// entry is one of spec.resources.
type entry struct {
	path  *field.Path
	index int
	kind  schema.GroupVersionKind
	name  string
	spec  document

	keep, overwrite bool

	// reads holds the entries whose exports it reads.
	reads []*entry
	// The rest is set by resolve. ownerID and objectName are "" until the owner's ID is known.
	ownerID, azureName, objectName string
	waiting                        string
	seen                           Seen
}

// parseEntries leaves out those that cannot be read.
func parseEntries(f *findings.List, path *field.Path, extras infrav1.Extras) (entries []*entry) {
	versions := map[schema.GroupKind]*entry{}
	for i, raw := range extras.Resources {
		path, faults := path.Child("resources").Index(i), len(f.Faults)
		doc, ok := tree.Decode(f, path, raw)
		if !ok {
			continue
		}
		e := &entry{path: path, index: i, name: tree.Text(doc, "metadata", "name"), kind: schema.FromAPIVersionAndKind(tree.Text(doc, "apiVersion"), tree.Text(doc, "kind"))}
		e.checkHeader(f, doc)
		if e.spec, ok = tree.Merge(nil, doc["spec"]).(document); !ok && doc["spec"] != nil {
			f.Add(field.TypeInvalid(path.Child("spec"), field.OmitValueType{}, "write an object"))
		}
		checkTags(f, path.Child("spec"), e.spec)
		if first := versions[e.kind.GroupKind()]; first != nil && first.kind != e.kind {
			f.Add(field.Invalid(path.Child("apiVersion"), tree.Text(doc, "apiVersion"), fmt.Sprintf("%s has the same kind in another version; use one version of each kind", first.path)))
		}
		if len(f.Faults) == faults {
			versions[e.kind.GroupKind()], entries = e, append(entries, e)
		}
	}
	return entries
}

func (e *entry) checkHeader(f *findings.List, doc document) {
	if !strings.HasSuffix(e.kind.Group, specs.ASOGroupSuffix) || e.kind.Version == "" || strings.HasSuffix(e.kind.Version, "storage") {
		f.Add(field.Invalid(e.path.Child("apiVersion"), tree.Text(doc, "apiVersion"), "use one of ASO's, such as network.azure.com/v20250301; apply any other object by itself"))
	}
	if e.kind.Kind == "" {
		f.Add(field.Required(e.path.Child("kind"), "give one of ASO's kinds"))
	}
	path := e.path.Child("metadata")
	f.Matches(path.Child("name"), e.name, entryNames)
	f.Unique("entries", path.Child("name"), e.name)
	refuseOthers(f, e.path, doc, "an entry has only apiVersion, kind, metadata and spec", "apiVersion", "kind", "metadata", "spec")
	metadata, _ := doc["metadata"].(document)
	refuseOthers(f, path, metadata, "the provider sets all else; remove it", "name", "annotations")
	annotations, _ := metadata["annotations"].(document)
	refuseOthers(f, path.Child("annotations"), annotations,
		"the provider sets the credential and the policy; remove it, and name an identity for another subscription in the AzureCluster's spec.subscriptionIdentities",
		infrav1.AzureResourcesAnnotation, infrav1.UnreadableSettingsAnnotation)
	word, said := annotations[infrav1.AzureResourcesAnnotation]
	if e.keep = word == infrav1.KeepResources; said && !e.keep && word != infrav1.DeleteResources {
		f.Add(field.NotSupported(path.Child("annotations").Key(infrav1.AzureResourcesAnnotation), word, []string{infrav1.KeepResources, infrav1.DeleteResources}))
	}
	if word, e.overwrite = annotations[infrav1.UnreadableSettingsAnnotation]; e.overwrite && word != infrav1.OverwriteSettings {
		f.Add(field.NotSupported(path.Child("annotations").Key(infrav1.UnreadableSettingsAnnotation), word, []string{infrav1.OverwriteSettings}))
	}
}

func refuseOthers(f *findings.List, path *field.Path, object document, fix string, known ...string) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(known, key) {
			f.Add(field.Forbidden(path.Child(key), fix))
		}
	}
}

func checkTags(f *findings.List, path *field.Path, spec document) {
	given, _ := spec["tags"].(document)
	values := infrav1.Tags{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if values[key], _ = given[key].(string); tags.IsOwn(key) {
			f.Add(field.Forbidden(path.Child("tags").Key(key), "the provider knows the cluster's resources by this tag; remove it"))
		}
	}
	tags.Validate(f, path.Child("tags"), values)
}

// Entry is what an entry comes to.
type Entry struct {
	// Name and Index are the entry's, in spec.resources.
	Name  string
	Index int
	// Object has its references as Azure IDs, and has no name while its owner's is not known.
	Object *unstructured.Unstructured
	// Defaults are the fields of the spec that it gets if its kind has them.
	Defaults map[string]any
	// Reads are the sources that it reads, and that no entry exports.
	Reads []Source
	// ID is as [Input.Seen] gave it.
	ID string
	// Waiting says which other entry has to come first, or is "".
	Waiting                     string
	Keep, Overwrite, UniqueName bool
}

// Entries returns new copies, each after those that it depends on.
func (x *Extras) Entries() (all []Entry) {
	c := x.in.Cluster
	ownTags := document{}
	for key, value := range (tags.Set{Additional: []infrav1.Tags{c.Spec().AdditionalTags, x.in.Tags}}).Build(c.Name()) {
		ownTags[key] = value
	}
	for _, e := range x.entries {
		obj := &unstructured.Unstructured{Object: document{"spec": runtime.DeepCopyJSON(tree.Merge(nil, e.spec).(document))}}
		obj.SetGroupVersionKind(e.kind)
		obj.SetName(e.objectName)
		if other := c.OtherSubscriptions(e.ownerID); len(other) > 0 {
			obj.SetAnnotations(map[string]string{asoannotations.PerResourceSecret: specs.CredentialName(c.Name(), other[0])})
		}
		all = append(all, Entry{
			Name: e.name, Index: e.index, Object: obj, ID: e.seen.ID, Waiting: e.waiting, Keep: e.keep, Overwrite: e.overwrite, UniqueName: e.namedByContent(),
			Reads:    Sources(e.spec, e.readsExport),
			Defaults: document{"owner": document{"armId": c.GroupID()}, "azureName": e.azureName, "location": c.Spec().Location, "tags": ownTags},
		})
	}
	return all
}

func (e *entry) readsExport(key string) bool {
	return slices.ContainsFunc(e.reads, func(exporter *entry) bool { return tree.Keys(exporter.spec["operatorSpec"]).Has(key) })
}

// namedByContent holds for a role assignment without a name. Azure cannot update one, so another grant needs another name.
func (e *entry) namedByContent() bool {
	return e.kind.Kind == roleAssignment && e.spec["azureName"] == nil
}
