// Package render works out, with no Azure and no API server, the ASO objects that manifests become.
package render

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
)

// CatalogName is the name of the ConfigMap that overrides the built-in sizes and regions.
const CatalogName = "capaso-catalog"

// Set holds the manifests of any number of clusters.
type Set struct {
	Objects map[Key]*Object
	// Catalog is nil unless the manifests include its ConfigMap.
	Catalog *catalog.Catalog
}

// NewSet checks documents against their schemas, and passes over those of unrelated kinds.
// An object with no namespace gets the one given. With an error, the set holds the objects that have no fault.
func NewSet(documents []*manifest.Document, namespace string) (*Set, error) {
	s := &Set{Objects: map[Key]*Object{}}
	var faults []error
	for _, document := range documents {
		faults = append(faults, s.add(document, namespace))
	}
	return s, errors.Join(faults...)
}

func (s *Set) add(document *manifest.Document, namespace string) error {
	generic := &unstructured.Unstructured{Object: document.Fields}
	if !Wanted(generic) {
		return nil
	} else if generic.GetKind() == "ConfigMap" {
		return s.addCatalog(document)
	}
	o, err := NewObject(document, namespace)
	if err != nil {
		return err
	}
	// Each cluster's folder may well bring its own copy of a namespace, an identity or a class.
	if first := s.Objects[o.Key]; first != nil && o.Kind != "Namespace" && (!o.Shared() || o.Differs(first)) {
		return document.Errorf("", "%s is also at %s; keep one", o.Key, first.Document.Position(""))
	}
	s.Objects[o.Key] = o
	return nil
}

// NewObject checks a document against its schema.
func NewObject(document *manifest.Document, namespace string) (*Object, error) {
	generic := &unstructured.Unstructured{Object: document.Fields}
	gvk := generic.GroupVersionKind()
	o := &Object{Key: Key{cmp.Or(generic.GetNamespace(), namespace), gvk.Kind, generic.GetName()}, Typed: generic, Document: document}
	o.Unapplied = unapplied(generic)
	if _, isFleet, _ := unstructured.NestedInt64(document.Fields, "spec", "replicas"); isFleet || gvk.Kind == "Cluster" {
		o.Applied = appliedFields(generic, document.Source == "")
	}
	// The API server ignores a status, and CAPZ's has fields that ours lacks.
	delete(document.Fields, "status")
	generic.SetManagedFields(nil)

	var err error
	switch {
	case strings.HasSuffix(gvk.Group, specs.ASOGroupSuffix):
		o.Kind = gvk.GroupKind().String()
	case gvk.Kind == "Namespace":
		o.Namespace = ""
	case capiKinds[gvk.Kind].upgrade != nil || ownKinds[gvk.Kind] != nil:
		o.Typed, err = decode(document, generic)
	default:
		err = checkSpelling(document, gvk.Kind)
	}
	if err != nil {
		return nil, err
	}
	o.Typed.SetNamespace(o.Namespace)
	return o, nil
}

// unapplied is of use for a fleet, and for an object of the provider that has resources.
func unapplied(obj *unstructured.Unstructured) bool {
	number := func(fields ...string) int64 {
		value, _, _ := unstructured.NestedInt64(obj.Object, fields...)
		return value
	}
	_, isOwner := ownKinds[obj.GetKind()].(infrav1.Owner)
	_, isFleet, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas")
	return ((isOwner || isFleet) && number("status", "observedGeneration") < obj.GetGeneration()) ||
		(isFleet && number("status", "readyReplicas") != number("spec", "replicas"))
}

func decode(document *manifest.Document, generic *unstructured.Unstructured) (client.Object, error) {
	gvk := generic.GroupVersionKind()
	if err := document.CheckSize(); err != nil {
		return nil, err
	}
	typeOf := gvk
	if strings.HasPrefix(gvk.Kind, "AzureASOManaged") && gvk.Version == "v1alpha1" {
		typeOf.Version = infrav1.GroupVersion.Version // It is served with the same fields.
	}
	typed, err := inputScheme.New(typeOf)
	if err != nil {
		return nil, document.Errorf("apiVersion", "%s has no version %s; use %s", gvk.Kind, gvk.GroupVersion(), newestVersion(gvk.Kind))
	}
	kind, isCAPI := capiKinds[gvk.Kind]
	if !kind.scripted {
		err = document.CheckFilled("annotations", "kubeadmConfigSpec", "settings", "protectedSettings", "variables")
	}
	if err == nil && !isCAPI {
		err = applySchema(document, gvk.Kind)
	}
	if err == nil {
		err = document.Decode(typed)
	}
	if err != nil {
		return nil, err
	}
	if problems := validation.IsDNS1123Subdomain(generic.GetName()); len(problems) > 0 {
		return nil, document.Errorf("metadata.name", "%q is not a name: %s", generic.GetName(), problems[0])
	}
	if isCAPI && gvk.GroupVersion() != kind.version {
		if typed, err = kind.upgrade(typed); err != nil {
			return nil, document.Errorf("", "%v", err)
		}
		typed.GetObjectKind().SetGroupVersionKind(kind.version.WithKind(gvk.Kind))
	}
	return typed.(client.Object), nil
}

func (s *Set) addCatalog(document *manifest.Document) error {
	configMap := &corev1.ConfigMap{}
	err := document.Decode(configMap)
	if err != nil {
		return err
	}
	if s.Catalog, err = catalog.Parse(configMap.Data); err != nil {
		return document.Errorf("data", "%v", err)
	}
	return nil
}

// Empty reports a set with nothing but namespaces and Secrets, which are read only for the sake of other objects.
func (s *Set) Empty() bool {
	for key := range s.Objects {
		if key.Kind != "Namespace" && key.Kind != "Secret" {
			return false
		}
	}
	return true
}

func (s *Set) Sorted() []*Object {
	return slices.SortedFunc(maps.Values(s.Objects), func(a, b *Object) int { return a.Compare(b.Key) })
}

// ByCluster returns the objects that say which Cluster they belong to, by that one's key. It need not be in the set.
func (s *Set) ByCluster() map[Key][]*Object {
	members := map[Key][]*Object{}
	for _, o := range s.Sorted() {
		if name := o.ClusterName(); name != "" {
			key := Key{o.Namespace, "Cluster", name}
			members[key] = append(members[key], o)
		}
	}
	return members
}

// Subset returns a set of some objects, and of all that they lead to. It can be rendered beside any other.
func (s *Set) Subset(objects []*Object) *Set {
	subset := &Set{Objects: map[Key]*Object{}, Catalog: s.Catalog}
	for _, o := range objects {
		subset.Objects[o.Key] = o.Copy()
	}
	subset.Complete(s)
	return subset
}

// Complete adds what the set's objects lead to in another.
func (s *Set) Complete(whole *Set) {
	for queue := slices.Collect(maps.Values(s.Objects)); len(queue) > 0; queue = queue[1:] {
		for _, ref := range queue[0].References() {
			if target := whole.Objects[ref.Key]; target != nil && s.Objects[ref.Key] == nil {
				s.Objects[ref.Key], queue = target.Copy(), append(queue, target)
			}
		}
	}
}
