package aks

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	asoannotations "github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks/managed"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tree"
)

// ErrNoControlPlane is for a typed pool, which is built from its control plane's spec.
var ErrNoControlPlane = errors.New("waiting for the cluster's AzureManagedControlPlane")

func embedded(obj infrav1.Owner) (_ []runtime.RawExtension, embeds bool) {
	switch typed := obj.(type) {
	case *infrav1.AzureASOManagedCluster:
		return typed.Spec.Resources, true
	case *infrav1.AzureASOManagedControlPlane:
		return typed.Spec.Resources, true
	case *infrav1.AzureASOManagedMachinePool:
		return typed.Spec.Resources, true
	}
	return nil, false
}

// Declared returns an owner's entries as its spec alone has them.
func (c *Cluster) Declared(owner infrav1.Owner) ([]*Entry, error) {
	resources, embeds := embedded(owner)
	if !embeds {
		return c.built(owner)
	}
	f := &findings.List{}
	entries := parse(f, field.NewPath("spec", "resources"), resources, map[Role]string{ControlPlane: ManagedCluster, Pool: AgentPool}[RoleOf(owner)])
	if len(f.Faults) > 0 {
		return nil, f.Faults.ToAggregate()
	}
	return entries, nil
}

func (c *Cluster) built(owner infrav1.Owner) (entries []*Entry, err error) {
	plane, typed := c.ControlPlane.(*infrav1.AzureManagedControlPlane)
	if RoleOf(owner) == Infrastructure {
		return nil, nil
	} else if !typed {
		return nil, ErrNoControlPlane
	}
	plane = plane.DeepCopy()
	plane.Spec.SubscriptionID = cmp.Or(plane.Spec.SubscriptionID, c.Subscription)
	var resources []managed.Resource
	if pool, isPool := owner.(*infrav1.AzureManagedMachinePool); isPool {
		resources, err = managed.Pool(c.CAPI, plane, pool)
	} else {
		resources, err = managed.ControlPlane(c.CAPI, plane)
	}
	for _, resource := range resources {
		e := &Entry{Object: resource.Object, FormerName: resource.Object.GetName(), Borrow: resource.Borrow}
		// CAPZ's names collide between the clusters of a namespace, so only an object that it made keeps its own.
		former := c.LiveOf(e)
		if former == nil || !strings.EqualFold(tree.Text(former.Object, "spec", "azureName"), tree.Text(e.spec(), "azureName")) {
			e.Object.SetName(specs.ObjectName(c.CAPI.Name, strings.Join([]string{tree.Text(e.spec(), "owner", "armId"), e.Object.GetKind(), tree.Text(e.spec(), "azureName")}, "/")))
		} else {
			e.Keep = former.Kept
		}
		entries = append(entries, e)
	}
	return entries, err
}

// parse leaves out the entries that cannot be read. mustHave is a kind, or "".
func parse(f *findings.List, path *field.Path, resources []runtime.RawExtension, mustHave string) (entries []*Entry) {
	versions := map[schema.GroupKind]string{}
	for i, raw := range resources {
		faults := len(f.Faults)
		doc, ok := tree.Decode(f, path.Index(i), raw)
		if !ok {
			continue
		}
		e := parseEntry(f, path.Index(i), doc)
		if version, known := versions[e.groupKind()]; known && version != e.Object.GetAPIVersion() {
			f.Add(field.Invalid(path.Index(i).Child("apiVersion"), e.Object.GetAPIVersion(), "an earlier entry has this kind as "+version+"; use one version of each kind"))
		}
		f.Unique(e.groupKind().String(), path.Index(i).Child("metadata", "name"), e.FormerName)
		if len(f.Faults) == faults {
			versions[e.groupKind()], entries = e.Object.GetAPIVersion(), append(entries, e)
		}
	}
	if mustHave != "" && len(f.Faults) == 0 && First(entries, mustHave) == nil {
		f.Add(field.Required(path, "add an entry of the kind "+mustHave))
	}
	return entries
}

func parseEntry(f *findings.List, path *field.Path, doc tree.Object) *Entry {
	spec, isObject := tree.Merge(nil, doc["spec"]).(tree.Object)
	if !isObject {
		f.Add(field.TypeInvalid(path.Child("spec"), field.OmitValueType{}, "write an object"))
	}
	e := &Entry{Object: &unstructured.Unstructured{Object: tree.Object{"spec": spec}}, FormerName: tree.Text(doc, "metadata", "name")}
	kind := schema.FromAPIVersionAndKind(tree.Text(doc, "apiVersion"), tree.Text(doc, "kind"))
	e.Object.SetGroupVersionKind(kind)
	e.Object.SetName(e.FormerName)
	if !strings.HasSuffix(kind.Group, specs.ASOGroupSuffix) || strings.HasSuffix(kind.Version, "storage") {
		f.Add(field.Invalid(path.Child("apiVersion"), tree.Text(doc, "apiVersion"), "use one of ASO's, such as containerservice.azure.com/v1api20250801; apply any other object by itself"))
	}
	if kind.Kind == "" {
		f.Add(field.Required(path.Child("kind"), "give one of ASO's kinds"))
	}
	if len(validation.IsDNS1123Subdomain(e.FormerName)) > 0 {
		f.Add(field.Invalid(path.Child("metadata", "name"), e.FormerName, "use lower-case letters, digits, dashes and dots, and put the name in Azure in spec.azureName"))
	}
	if kind.Kind == ManagedCluster && spec["agentPoolProfiles"] != nil {
		f.Add(field.Forbidden(path.Child("spec", "agentPoolProfiles"), "the provider fills this in from the cluster's MachinePools; remove it"))
	}
	if spec["azureName"] == "" {
		delete(spec, "azureName")
	}
	// ASO gives a role assignment a GUID, and every other resource its object's name.
	if spec["azureName"] == nil && isObject && kind.Kind != "RoleAssignment" {
		e.DefaultName = e.FormerName
	}
	e.takeMetadata(f, path.Child("metadata"), doc)
	return e
}

// takeMetadata turns ASO's annotations into policy, since the provider sets those itself, and passes all else on.
func (e *Entry) takeMetadata(f *findings.List, path *field.Path, doc tree.Object) {
	given := map[string]map[string]string{}
	for _, part := range []string{"labels", "annotations"} {
		values, _, err := unstructured.NestedNullCoercingStringMap(doc, "metadata", part)
		if given[part] = values; err != nil {
			f.Add(field.TypeInvalid(path.Child(part), field.OmitValueType{}, "give each key a value in quotes"))
		}
	}
	annotations, policies := given["annotations"], []string{"", "manage", "skip", "detach-on-delete"}
	policy := annotations[asoannotations.ReconcilePolicy]
	if !slices.Contains(policies, policy) {
		f.Add(field.NotSupported(path.Child("annotations").Key(asoannotations.ReconcilePolicy), policy, policies[1:]))
	}
	e.Credential, e.ReadOnly = annotations[asoannotations.PerResourceSecret], policy == "skip"
	e.Keep = e.ReadOnly || policy == "detach-on-delete" || annotations[infrav1.AzureResourcesAnnotation] == infrav1.KeepResources
	e.Overwrite = annotations[infrav1.UnreadableSettingsAnnotation] == infrav1.OverwriteSettings
	for _, values := range given {
		maps.DeleteFunc(values, func(key, _ string) bool {
			return strings.HasPrefix(key, "serviceoperator.azure.com/") || strings.HasPrefix(key, infrav1.AnnotationPrefix)
		})
	}
	e.Object.SetLabels(given["labels"])
	e.Object.SetAnnotations(annotations)
}

// AzureName is "" for a role assignment that leaves it to ASO.
func (e *Entry) AzureName() string { return cmp.Or(tree.Text(e.spec(), "azureName"), e.DefaultName) }
