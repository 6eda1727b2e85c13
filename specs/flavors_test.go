package specs_test

import (
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

func TestFlavorsPassAdmission(t *testing.T) {
	files, err := filepath.Glob("../templates/cluster*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no templates (error: %v)", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			objects := renderTemplate(t, file)
			admitted := admitAll(t, objects, cluster.Validate, cluster.Warnings) +
				admitAll(t, objects, cluster.ValidateTemplate, cluster.TemplateWarnings) +
				admitAll(t, objects, cluster.ValidateIdentity, cluster.IdentityWarnings) +
				admitAll(t, objects, machine.ValidateTemplate, nil)
			if admitted == 0 {
				t.Error("holds none of our kinds")
			}
		})
	}
}

// renderTemplate fills in a flavor's variables. A class has none.
func renderTemplate(t *testing.T, file string) []*unstructured.Unstructured {
	t.Helper()
	flavor, isFlavor := strings.CutPrefix(strings.TrimSuffix(filepath.Base(file), ".yaml"), "cluster-template")
	if !isFlavor {
		return spectest.Read(t, file)
	}
	objects, err := stack.Flavor{
		Flavor: strings.TrimPrefix(flavor, "-"), Namespace: "default", Name: "demo",
		Variables: map[string]string{"AZURE_VNET_NAME": "hub-vnet", "AZURE_VNET_RESOURCE_GROUP": "hub"},
	}.Render()
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// admitAll wants no fault or warning from the objects of one kind, and returns their number.
func admitAll[T any](t *testing.T, objects []*unstructured.Unstructured,
	faults func(obj, old *T, opts specs.Options) field.ErrorList, warnings func(obj, old *T, opts specs.Options) []string,
) int {
	t.Helper()
	typed := spectest.OfKind[T](t, objects)
	for _, obj := range typed {
		if got := faults(obj, nil, specs.Options{}); len(got) > 0 {
			t.Errorf("got faults %v", got)
		}
		if warnings != nil && len(warnings(obj, nil, specs.Options{})) > 0 {
			t.Errorf("got warnings %q", warnings(obj, nil, specs.Options{}))
		}
	}
	return len(typed)
}
