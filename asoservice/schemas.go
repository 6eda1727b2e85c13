package asoservice

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// CodeKindUnavailable means that an entry's kind or version is not installed, is not ASO's, or is beyond the manager's rights.
const CodeKindUnavailable = "KindUnavailable"

// Schemas reads the CRDs of ASO's kinds. It needs the right to get CRDs.
type Schemas struct {
	reader client.Reader
	mapper meta.RESTMapper
	read   *utilcache.Expiring
}

// NewSchemas returns one that reads each CRD at most once a minute.
func NewSchemas(mgr manager.Manager) (*Schemas, error) {
	scheme := runtime.NewScheme()
	utilruntime.Must(apiextensionsv1.AddToScheme(scheme))
	reader, err := client.New(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: scheme, Mapper: mgr.GetRESTMapper()})
	return &Schemas{reader: reader, mapper: mgr.GetRESTMapper(), read: utilcache.NewExpiring()}, err
}

// crd returns nil if the kind is not installed.
func (s *Schemas) crd(ctx context.Context, kind schema.GroupKind) (*apiextensionsv1.CustomResourceDefinition, error) {
	if crd, known := s.read.Get(kind); known {
		return crd.(*apiextensionsv1.CustomResourceDefinition), nil
	}
	mapping, err := s.mapper.RESTMapping(kind)
	if meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := s.reader.Get(ctx, client.ObjectKey{Name: mapping.Resource.GroupResource().String()}, crd); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	crd.Spec.Versions = slices.DeleteFunc(crd.Spec.Versions, func(version apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return !version.Served || strings.HasSuffix(version.Name, "storage")
	})
	s.read.Set(kind, crd, time.Minute)
	return crd, nil
}

// Of returns the schema of one version of a kind, read only. A [Problem] says why there is none.
func (s *Schemas) Of(ctx context.Context, kind schema.GroupVersionKind) (*apiextensionsv1.JSONSchemaProps, error) {
	crd, err := s.crd(ctx, kind.GroupKind())
	if err != nil {
		return nil, fmt.Errorf("reading the CRD of %s: %w", kind.Kind, err)
	}
	if crd == nil {
		return nil, Problemf(CodeKindUnavailable, "the management cluster has no kind %s; check its spelling, or add to ASO's flag --crd-pattern='%s/%s'",
			kind.GroupKind(), kind.Group, kind.Kind)
	}
	var served []string
	for _, version := range crd.Spec.Versions {
		if served = append(served, version.Name); version.Name != kind.Version {
			continue
		}
		root := version.Schema.OpenAPIV3Schema
		if root.Properties["spec"].Properties["operatorSpec"].Type == "" || root.Properties["status"].Properties["id"].Type == "" {
			return nil, Problemf(CodeKindUnavailable, "%s is not one of ASO's kinds with an Azure resource ID; apply it by itself", kind.GroupKind())
		}
		return root, nil
	}
	return nil, Problemf(CodeKindUnavailable, "ASO does not serve %s in version %s; use one of %s", kind.Kind, kind.Version, strings.Join(served, ", "))
}
