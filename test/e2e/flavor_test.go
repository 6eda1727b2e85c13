package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const templatesFolder = "../../templates"

func (f *fixture) renderFlavor(flavor, name string) []*unstructured.Unstructured {
	f.t.Helper()
	objects, err := stack.Flavor{Flavor: flavor, Namespace: f.namespace, Name: name, Variables: map[string]string{
		"AZURE_SUBSCRIPTION_ID": f.subscription, "WORKER_MACHINE_COUNT": "1",
		"AZURE_VNET_NAME": "shared-vnet", "AZURE_VNET_RESOURCE_GROUP": "network",
	}}.Render()
	f.Expect(err).NotTo(HaveOccurred())
	return objects
}

func (f *fixture) defaultClass() []*unstructured.Unstructured {
	f.t.Helper()
	content, err := os.ReadFile(filepath.Join(templatesFolder, "clusterclass-default.yaml"))
	f.Expect(err).NotTo(HaveOccurred())
	objects, err := stack.Decode(content)
	f.Expect(err).NotTo(HaveOccurred())
	return objects
}

func TestEveryFlavorPassesAdmission(t *testing.T) {
	f := newFixture(t, calm)
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, f.defaultClass()...)).To(Succeed())
	files, err := filepath.Glob(filepath.Join(templatesFolder, "cluster-template*.yaml"))
	f.Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		flavor := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(filepath.Base(file), ".yaml"), "cluster-template"), "-")
		for _, obj := range f.renderFlavor(flavor, "flavor") {
			obj.SetNamespace(f.namespace)
			if err := f.Client.Create(f.ctx, obj, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}
