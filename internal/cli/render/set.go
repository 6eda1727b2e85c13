// Package render works out, with no Azure and no API server, the ASO objects that manifests become.
package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	oldkubeadm "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta1" //nolint:staticcheck // Manifests written for CAPZ still use it.
	kubeadm "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	oldclusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // Manifests written for CAPZ still use it.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kubeadmconversion "sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/conversion"
	coreconversion "sigs.k8s.io/cluster-api/core/webhooks/conversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
)

// CatalogName is the name of the ConfigMap that overrides the built-in sizes and regions.
const CatalogName = "capaso-catalog"

var (
	// memberKinds are Cluster API's kinds that lead to Azure resources.
	memberKinds = []string{"Cluster", "KubeadmControlPlane", "MachineDeployment", "MachinePool", "Machine"}

	// upgrades are Cluster API's conversions of memberKinds from v1beta1.
	upgrades = map[string]func(runtime.Object) (runtime.Object, error){
		"Cluster":             upgrade(coreconversion.ConvertClusterV1Beta1ToHub),
		"KubeadmControlPlane": upgrade(kubeadmconversion.ConvertKubeadmControlPlaneV1Beta1ToHub),
		"MachineDeployment":   upgrade(coreconversion.ConvertMachineDeploymentV1Beta1ToHub),
		"MachinePool":         upgrade(coreconversion.ConvertMachinePoolV1Beta1ToHub),
		"Machine":             upgrade(coreconversion.ConvertMachineV1Beta1ToHub),
	}

	inputScheme = func() *runtime.Scheme {
		scheme := runtime.NewScheme()
		builder := runtime.NewSchemeBuilder(infrav1.AddToScheme, clusterv1.AddToScheme, oldclusterv1.AddToScheme, kubeadm.AddToScheme, oldkubeadm.AddToScheme)
		utilruntime.Must(builder.AddToScheme(scheme))
		return scheme
	}()
)

type Key struct{ Namespace, Kind, Name string }

func (k Key) String() string { return k.Kind + " " + k.Namespace + "/" + k.Name }

// Object is a manifest that bears on Azure.
type Object struct {
	Key
	// Typed is the provider's own type, or Cluster API's in version v1beta2.
	Typed    client.Object
	Document *manifest.Document
}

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
	gvk := generic.GroupVersionKind()
	key := Key{cmp.Or(generic.GetNamespace(), namespace), gvk.Kind, generic.GetName()}
	ours := strings.HasSuffix(gvk.Group, infrav1.GroupVersion.Group) && admissions[gvk.Kind].Object != nil
	if gvk.Kind == "ConfigMap" && key.Name == CatalogName {
		return s.addCatalog(document)
	}
	if !strings.HasSuffix(gvk.Group, clusterv1.GroupVersion.Group) {
		return nil
	}
	if !ours && !slices.Contains(memberKinds, gvk.Kind) {
		return checkSpelling(document, gvk.Kind)
	}

	// The API server ignores a status, and CAPZ's has fields that ours lacks.
	delete(document.Fields, "status")
	generic.SetManagedFields(nil)
	if err := document.CheckSize(); err != nil {
		return err
	}
	typed, err := inputScheme.New(gvk)
	if err != nil {
		return document.Errorf("apiVersion", "%s has no version %s; use %s", gvk.Kind, gvk.GroupVersion(), newestVersion(gvk.Kind))
	}
	if err := document.CheckFilled("annotations", "kubeadmConfigSpec", "settings", "protectedSettings", "variables"); err != nil {
		return err
	}
	if ours {
		if err := applySchema(document, gvk.Kind); err != nil {
			return err
		}
	}
	if err := document.Decode(typed); err != nil {
		return err
	}
	if problems := validation.IsDNS1123Subdomain(key.Name); len(problems) > 0 {
		return document.Errorf("metadata.name", "%q is not a name: %s", key.Name, problems[0])
	}
	if !ours && gvk.Version != clusterv1.GroupVersion.Version {
		if typed, err = upgrades[gvk.Kind](typed); err != nil {
			return document.Errorf("", "%v", err)
		}
	}
	if first := s.Objects[key]; first != nil {
		return document.Errorf("", "%s is also at %s; keep one", key, first.Document.Position(""))
	}
	s.Objects[key] = &Object{Key: key, Typed: typed.(client.Object), Document: document}
	s.Objects[key].Typed.SetNamespace(key.Namespace)
	return nil
}

func newestVersion(kind string) (newest string) {
	for known := range inputScheme.AllKnownTypes() {
		if known.Kind == kind {
			newest = max(newest, known.GroupVersion().String())
		}
	}
	return newest
}

// checkSpelling refuses a slip in a kind that is read. Passed over, it would look like the object's deletion.
func checkSpelling(document *manifest.Document, kind string) error {
	plain := strings.TrimFunc(norm.NFKC.String(kind), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, known := range slices.AppendSeq(slices.Clone(memberKinds), maps.Keys(admissions)) {
		if kind != known && strings.EqualFold(plain, known) {
			return document.Errorf("kind", "there is no kind %q; write %s", kind, known)
		}
	}
	return nil
}

func upgrade[Old runtime.Object, New any](convert func(context.Context, Old, *New) error) func(runtime.Object) (runtime.Object, error) {
	return func(old runtime.Object) (runtime.Object, error) {
		next := new(New)
		return any(next).(runtime.Object), convert(context.Background(), old.(Old), next)
	}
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

func (s *Set) Sorted() []*Object {
	return slices.SortedFunc(maps.Values(s.Objects), func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
}

// ClusterName returns the name of the Cluster that an object says it belongs to, or "".
func (o *Object) ClusterName() string {
	if o.Kind == "Cluster" {
		return o.Name
	}
	name, _, _ := unstructured.NestedString(o.Document.Fields, "spec", "clusterName")
	return cmp.Or(name, o.Typed.GetLabels()[clusterv1.ClusterNameLabel])
}

// Copy returns an object whose typed part can be changed.
func (o *Object) Copy() *Object {
	return &Object{Key: o.Key, Typed: o.Typed.DeepCopyObject().(client.Object), Document: o.Document}
}

// Fault is why the manager would refuse an object, or would not act on it.
type Fault struct {
	Object *Object
	// Field is a path, or "".
	Field, Message string
}

func (f Fault) Error() string {
	if position := f.Object.Document.Position(f.Field); position != "" {
		return fmt.Sprintf("%s: %s: %s", position, f.Object.Key, f.Message)
	}
	return fmt.Sprintf("%s: %s", f.Object.Key, f.Message)
}
