// Package kinds tells the manager and capaso which kinds the provider uses. It takes ASO's from the tables.
package kinds

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	asoresources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// ASOVersion is the oldest release of ASO that has every kind, and the one that the tests run.
const ASOVersion = "v2.23.0"

func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, clusterv1.AddToScheme, infrav1.AddToScheme,
		asoresources.AddToScheme, network.AddToScheme, privatedns.AddToScheme, authorization.AddToScheme,
		compute.AddToScheme, computedisk.AddToScheme, computeset.AddToScheme,
	)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}

var sharedScheme = sync.OnceValue(NewScheme)

func Of(obj runtime.Object) schema.GroupVersionKind {
	kind, err := apiutil.GVKForObject(obj, sharedScheme())
	utilruntime.Must(err)
	return kind
}

// ASO returns the ASO kinds in use, each in the one version that is used.
func ASO() (all []schema.GroupVersionKind) {
	for _, obj := range resources.Kinds() {
		all = append(all, Of(obj))
	}
	return all
}

// Missing returns the ASO kinds that the API server lacks, and the value of ASO's --crd-pattern that installs them.
func Missing(mapper meta.RESTMapper) (names []string, pattern string, err error) {
	missing, patterns := sets.New[string](), sets.New[string]()
	for _, gvk := range ASO() {
		if _, err := mapper.RESTMapping(gvk.GroupKind(), gvk.Version); meta.IsNoMatchError(err) {
			missing.Insert(fmt.Sprintf("%s (%s)", gvk.GroupKind(), gvk.Version))
			patterns.Insert(gvk.Group + "/" + gvk.Kind)
		} else if err != nil {
			return nil, "", fmt.Errorf("looking for ASO's CRDs: %w", err)
		}
	}
	return sets.List(missing), strings.Join(sets.List(patterns), ";"), nil
}

// List returns the objects of the tables' own kinds, less those of entries.
func List(ctx context.Context, reader client.Reader, options ...client.ListOption) (all []client.Object, _ error) {
	for _, kind := range ASO() {
		objects, err := asoservice.ListKind(ctx, reader, sharedScheme(), kind, options...)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(objects, asoservice.IsEntry)...)
	}
	return all, nil
}

// ListEntries returns the objects of an owner's entries.
func ListEntries(ctx context.Context, reader client.Reader, owner infrav1.Owner) (all []client.Object, _ error) {
	for _, kind := range resources.EntryKindsOf(owner) {
		objects, err := asoservice.ListKind(ctx, reader, nil, kind, client.InNamespace(owner.GetNamespace()), client.MatchingLabels{asoservice.ServiceLabel: asoservice.EntriesService})
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(objects, func(obj client.Object) bool { return !metav1.IsControlledBy(obj, owner) })...)
	}
	return all, nil
}

// InstalledCRDs returns the metadata of the CRDs of those kinds that the API server has.
func InstalledCRDs(ctx context.Context, reader client.Reader, mapper meta.RESTMapper, kinds []schema.GroupVersionKind) ([]metav1.PartialObjectMetadata, error) {
	names := sets.New[string]()
	for _, kind := range kinds {
		if mapping, err := mapper.RESTMapping(kind.GroupKind()); err == nil {
			names.Insert(mapping.Resource.GroupResource().String())
		} else if !meta.IsNoMatchError(err) {
			return nil, err
		}
	}
	crds := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinitionList"}}
	err := reader.List(ctx, crds)
	return slices.DeleteFunc(crds.Items, func(crd metav1.PartialObjectMetadata) bool { return !names.Has(crd.Name) }), err
}

// Unmovable returns the names of the CRDs that clusterctl move would not see.
func Unmovable(crds []metav1.PartialObjectMetadata) (names []string) {
	for _, crd := range crds {
		if !metav1.HasLabel(crd.ObjectMeta, MoveLabel) {
			names = append(names, crd.Name)
		}
	}
	return names
}
