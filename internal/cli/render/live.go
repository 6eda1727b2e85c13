package render

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
)

// Stored returns what a management cluster holds, in a namespace or in all for "", of the kinds that a [Set] decodes,
// and of those that these or the files have or refer to. A class's templates are read in the version that its patches expect.
func Stored(ctx context.Context, c client.Client, namespace string, files *Set) ([]*manifest.Document, error) {
	versions := map[schema.GroupKind]string{}
	for _, kind := range slices.AppendSeq(slices.Collect(maps.Keys(capiKinds)), maps.Keys(ownKinds)) {
		versions[newestVersion(kind).WithKind(kind).GroupKind()] = newestVersion(kind).Version
	}
	var documents, copies []*manifest.Document
	referrers := []string{"Cluster", "ClusterClass", "MachineDeployment", "MachinePool", "Machine"}
	for _, kind := range referrers {
		found, err := Documents(ctx, c, newestVersion(kind).WithKind(kind), namespace)
		if documents = append(documents, found...); err != nil {
			return nil, err
		}
	}
	// Decoding strips a document of its status and its field managers, which the caller's set needs too.
	for _, document := range documents {
		copies = append(copies, &manifest.Document{Fields: runtime.DeepCopyJSON(document.Fields)})
	}
	stored, _ := NewSet(copies, "") // The caller finds the same faults.
	for _, o := range slices.Concat(stored.Sorted(), files.Sorted()) {
		if gvk := o.Typed.GetObjectKind().GroupVersionKind(); gvk.Group != "" && versions[gvk.GroupKind()] == "" {
			versions[gvk.GroupKind()] = gvk.Version
		}
		for _, ref := range o.References() {
			if kind := ref.WithKind(ref.Kind).GroupKind(); ref.Group != "" && (versions[kind] == "" || ref.Version != "") {
				versions[kind] = ref.Version
			}
		}
	}
	for kind, version := range versions {
		if kind.Group == newestVersion("Cluster").Group && slices.Contains(referrers, kind.Kind) {
			continue
		}
		found, err := Documents(ctx, c, kind.WithVersion(version), namespace)
		if documents = append(documents, found...); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// Documents is [List] for a [Set].
func Documents(ctx context.Context, c client.Client, kind schema.GroupVersionKind, namespace string) (documents []*manifest.Document, _ error) {
	items, err := List(ctx, c, kind, client.InNamespace(namespace))
	for _, item := range items {
		documents = append(documents, &manifest.Document{Fields: item.Object})
	}
	return documents, err
}

// StoredCore returns an object of Kubernetes' own API, if it exists.
func StoredCore(ctx context.Context, reader client.Reader, key Key) ([]*manifest.Document, error) {
	obj := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": key.Kind}}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, obj); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return []*manifest.Document{{Fields: obj.Object}}, nil
}

// StoredShared returns the class, template or identity that a reference names, or nil if there is none.
func StoredShared(ctx context.Context, reader client.Reader, ref Reference) (*Object, error) {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(cmp.Or(ref.GroupVersion, newestVersion(ref.Kind)).WithKind(ref.Kind))
	if !(&Object{Key: ref.Key}).Shared() {
		return nil, nil
	}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, obj); meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return NewObject(&manifest.Document{Fields: obj.Object}, "")
}

// List returns the objects of a kind, and none if the kind is not installed. With no version, it takes the preferred one.
func List(ctx context.Context, c client.Client, kind schema.GroupVersionKind, options ...client.ListOption) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{}
	mapping, err := c.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err == nil {
		list.SetGroupVersionKind(mapping.GroupVersionKind)
		err = c.List(ctx, list, options...)
	}
	if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("listing %s: %w", kind.Kind, err)
	}
	return list.Items, nil
}
