package stack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/process"
)

// Decode splits YAML or JSON documents into objects.
func Decode(documents []byte) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(documents), 4096)
	for {
		var raw runtime.RawExtension
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if len(raw.Raw) == 0 {
			continue
		}
		obj := &unstructured.Unstructured{}
		if err := obj.UnmarshalJSON(raw.Raw); err != nil {
			// The decoder's own message quotes the document, which may be a Secret.
			return nil, fmt.Errorf("document %d is not an object with apiVersion and kind", len(objects)+1)
		}
		objects = append(objects, obj)
	}
}

// Apply applies YAML documents in order, server-side, and refuses unknown fields as kubectl does.
// Namespaced objects go to namespace, which is created if need be; with "" they keep their own.
func (s *Stack) Apply(ctx context.Context, namespace string, documents []byte) error {
	objects, err := Decode(documents)
	if err != nil {
		return err
	}
	return s.ApplyObjects(ctx, namespace, objects...)
}

// ApplyObjects is Apply for decoded objects. It leaves them unchanged.
func (s *Stack) ApplyObjects(ctx context.Context, namespace string, objects ...*unstructured.Unstructured) error {
	if err := s.ensureNamespace(ctx, namespace); err != nil {
		return err
	}
	c := client.WithFieldValidation(s.Client, metav1.FieldValidationStrict)
	for _, obj := range objects {
		obj = obj.DeepCopy()
		namespaced, err := c.IsObjectNamespaced(obj)
		if err != nil {
			return err
		}
		if namespaced && namespace != "" {
			obj.SetNamespace(namespace)
		}
		if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("stack"), client.ForceOwnership); err != nil {
			return fmt.Errorf("applying %s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
	}
	return nil
}

// manifests is what one controller needs the API server to know.
type manifests struct {
	CRDs       []*apiextensionsv1.CustomResourceDefinition
	Mutating   []admissionv1.MutatingWebhook
	Validating []admissionv1.ValidatingWebhook
}

// readKubebuilder reads a config folder. Parts that it lacks are left empty.
func readKubebuilder(config string) (*manifests, error) {
	paths, err := filepath.Glob(filepath.Join(config, "crd", "bases", "*.yaml"))
	if err != nil {
		return nil, err
	}
	if hooks := filepath.Join(config, "webhook", "manifests.yaml"); exists(hooks) {
		paths = append(paths, hooks)
	}
	m := &manifests{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if err := m.add(content); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return m, nil
}

func (m *manifests) add(documents []byte) error {
	objects, err := Decode(documents)
	if err != nil {
		return err
	}
	for _, obj := range objects {
		decode := func(into runtime.Object) error {
			return runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, into)
		}
		switch obj.GetKind() {
		case "CustomResourceDefinition":
			crd := &apiextensionsv1.CustomResourceDefinition{}
			err = decode(crd)
			m.CRDs = append(m.CRDs, crd)
		case "MutatingWebhookConfiguration":
			hooks := &admissionv1.MutatingWebhookConfiguration{}
			err = decode(hooks)
			m.Mutating = append(m.Mutating, hooks.Webhooks...)
		case "ValidatingWebhookConfiguration":
			hooks := &admissionv1.ValidatingWebhookConfiguration{}
			err = decode(hooks)
			m.Validating = append(m.Validating, hooks.Webhooks...)
		default:
			err = fmt.Errorf("%s is neither a CRD nor a webhook configuration", obj.GetKind())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// label adds to every CRD what kustomize or an installer would.
func (m *manifests) label(labels map[string]string) {
	for _, crd := range m.CRDs {
		merged := maps.Clone(labels)
		maps.Copy(merged, crd.Labels)
		crd.Labels = merged
	}
}

// keepVersions drops each version of a CRD but those that are picked and the stored one.
func (m *manifests) keepVersions(picked func(crd, version string) bool) {
	for _, crd := range m.CRDs {
		crd.Spec.Versions = slices.DeleteFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
			return !v.Storage && !picked(crd.Name, v.Name)
		})
	}
}

// install creates the manifests with their webhooks pointed at a port, and waits until the kinds are served.
func (s *Stack) install(ctx context.Context, name string, m *manifests, webhooks process.Port) error {
	url := func(path string) *string { return new("https://" + webhooks.Addr() + path) }
	local := func(config *admissionv1.WebhookClientConfig) {
		*config = admissionv1.WebhookClientConfig{URL: url(*config.Service.Path), CABundle: s.apiServer.CA}
	}
	for i := range m.Mutating {
		local(&m.Mutating[i].ClientConfig)
	}
	for i := range m.Validating {
		local(&m.Validating[i].ClientConfig)
	}
	objects := []client.Object{
		&admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: name}, Webhooks: m.Mutating},
		&admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: name}, Webhooks: m.Validating},
	}
	for _, crd := range m.CRDs {
		if len(crd.Spec.Versions) > 1 {
			crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
				Strategy: apiextensionsv1.WebhookConverter,
				Webhook: &apiextensionsv1.WebhookConversion{
					ClientConfig:             &apiextensionsv1.WebhookClientConfig{URL: url("/convert"), CABundle: s.apiServer.CA},
					ConversionReviewVersions: []string{"v1"},
				},
			}
		}
		objects = append(objects, crd)
	}

	var group errgroup.Group
	group.SetLimit(4)
	for _, obj := range objects {
		group.Go(func() error { return s.Client.Create(ctx, obj) })
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("installing the manifests of %s: %w", name, err)
	}
	return s.waitServed(ctx, m.CRDs)
}

// waitServed waits for discovery, which controllers read once and which lags behind a CRD's own status.
func (s *Stack) waitServed(ctx context.Context, crds []*apiextensionsv1.CustomResourceDefinition) error {
	d, err := discovery.NewDiscoveryClientForConfig(s.Config)
	if err != nil {
		return err
	}
	missing := sets.New[schema.GroupVersionKind]()
	for _, crd := range crds {
		for _, v := range crd.Spec.Versions {
			if v.Served {
				missing.Insert(schema.GroupVersionKind{Group: crd.Spec.Group, Version: v.Name, Kind: crd.Spec.Names.Kind})
			}
		}
	}
	err = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 5*time.Minute, true, func(context.Context) (bool, error) {
		_, lists, _ := d.ServerGroupsAndResources() // A group that is still appearing fails, and the rest is returned.
		for _, list := range lists {
			for _, resource := range list.APIResources {
				missing.Delete(schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind))
			}
		}
		return missing.Len() == 0, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for the API server to serve %v: %w", missing.UnsortedList(), err)
	}
	return nil
}
