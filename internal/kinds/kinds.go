// Package kinds tells the manager and capaso which kinds the provider uses. It takes ASO's from the builders in
// package specs, so a new builder needs no entry here.
package kinds

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"k8s.io/apimachinery/pkg/api/meta"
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
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// ASOVersion is the oldest release of ASO that has every kind, and the one that the tests run.
const ASOVersion = "v2.23.0"

// NewScheme returns a scheme with every kind that the controllers use.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, clusterv1.AddToScheme, infrav1.AddToScheme,
		resources.AddToScheme, network.AddToScheme, privatedns.AddToScheme, authorization.AddToScheme,
		compute.AddToScheme, computedisk.AddToScheme, computeset.AddToScheme,
	)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}

var sharedScheme = sync.OnceValue(NewScheme)

// Of returns the kind of an ASO object.
func Of(obj asoservice.Object) schema.GroupVersionKind {
	kind, err := apiutil.GVKForObject(obj, sharedScheme())
	utilruntime.Must(err)
	return kind
}

// Builders returns those methods of a type from package specs that return a list of ASO objects.
func Builders(owner reflect.Type) (builders []reflect.Method) {
	for method := range owner.Methods() {
		if t := method.Type; t.NumOut() == 1 && t.Out(0).Kind() == reflect.Slice && t.Out(0).Elem().Implements(reflect.TypeFor[asoservice.Object]()) {
			builders = append(builders, method)
		}
	}
	return builders
}

// ASO returns the ASO kinds in use, each in the one version that is used.
func ASO() (all []schema.GroupVersionKind) {
	for _, owner := range []reflect.Type{reflect.TypeFor[*clusterspec.Cluster](), reflect.TypeFor[*machinespec.Machine](), reflect.TypeFor[*poolspec.Pool]()} {
		for _, builder := range Builders(owner) {
			kind := Of(reflect.New(builder.Type.Out(0).Elem().Elem()).Interface().(asoservice.Object))
			if !slices.Contains(all, kind) {
				all = append(all, kind)
			}
		}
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

// List returns the ASO objects of every kind in use.
func List(ctx context.Context, reader client.Reader, options ...client.ListOption) (objects []asoservice.Object, err error) {
	for _, kind := range ASO() {
		list, err := sharedScheme().New(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err == nil {
			err = reader.List(ctx, list.(client.ObjectList), options...)
		}
		if err == nil {
			err = meta.EachListItem(list, func(item runtime.Object) error {
				objects = append(objects, item.(asoservice.Object))
				return nil
			})
		}
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", kind.Kind, err)
		}
	}
	return objects, nil
}
