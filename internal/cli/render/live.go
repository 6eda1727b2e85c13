package render

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubeadm "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
)

// Stored returns what a management cluster holds, in a namespace or in all for "", of the kinds that a [Set] takes.
// A control plane is read in the version given, since its configuration differs between them.
func Stored(ctx context.Context, reader client.Reader, namespace, controlPlaneVersion string) ([]*manifest.Document, error) {
	var documents []*manifest.Document
	for _, kind := range slices.Concat(memberKinds, slices.Sorted(maps.Keys(admissions))) {
		version := clusterv1.GroupVersion
		if admissions[kind].Object != nil {
			version = infrav1.GroupVersion
		} else if kind == "KubeadmControlPlane" {
			version = schema.GroupVersion{Group: kubeadm.GroupVersion.Group, Version: controlPlaneVersion}
		}
		items, err := List(ctx, reader, version.WithKind(kind), client.InNamespace(namespace))
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			documents = append(documents, &manifest.Document{Fields: item.Object})
		}
	}
	return documents, nil
}

// StoredCatalog returns the catalog's ConfigMap in the manager's namespace, if there is one.
func StoredCatalog(ctx context.Context, reader client.Reader, namespace string) ([]*manifest.Document, error) {
	configMap := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap"}}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: CatalogName}, configMap); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return []*manifest.Document{{Fields: configMap.Object}}, nil
}

// List returns the objects of a kind, and none if the kind is not installed.
func List(ctx context.Context, reader client.Reader, kind schema.GroupVersionKind, options ...client.ListOption) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	if err := reader.List(ctx, list, options...); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("listing %s: %w", kind.Kind, err)
	}
	return list.Items, nil
}
