package spectest

import (
	"context"
	"path"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	schemavalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// CRDs returns the provider's generated CRDs.
func CRDs(t testing.TB) []*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, file := range OwnFiles(t, "config/crd/bases/*.yaml") {
		crds = append(crds, OfKind[apiextensionsv1.CustomResourceDefinition](t, Read(t, file))...)
	}
	return crds
}

// asoSchemas holds ASO's validators by "<version>/<kind>".
var asoSchemas = sync.OnceValues(func() (map[string]schemavalidation.SchemaValidator, error) {
	crds, err := stack.ASOCRDs(context.Background())
	if err != nil {
		return nil, err
	}
	validators := map[string]schemavalidation.SchemaValidator{}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			var schema apiextensions.JSONSchemaProps
			if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &schema, nil); err != nil {
				return nil, err
			}
			if validators[version.Name+"/"+crd.Spec.Names.Kind], _, err = schemavalidation.NewSchemaValidator(&schema); err != nil {
				return nil, err
			}
		}
	}
	return validators, nil
})

// Objects turns a builder's result into the list that CheckObjects takes.
func Objects[T genruntime.ARMMetaObject](objects []T) []genruntime.ARMMetaObject {
	list := make([]genruntime.ARMMetaObject, len(objects))
	for i, obj := range objects {
		list[i] = obj
	}
	return list
}

// CheckObjects fails the test unless the objects pass ASO's schemas, have legal and distinct
// names, and carry distinct Azure IDs that agree with their owners and Azure names.
func CheckObjects(t testing.TB, objects []genruntime.ARMMetaObject) {
	t.Helper()
	validators, err := asoSchemas()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, obj := range objects {
		kind := reflect.TypeOf(obj).Elem()
		id, _ := genruntime.GetResourceID(obj)
		for _, key := range []string{obj.GetName(), strings.ToLower(id)} {
			if seen[key] {
				t.Errorf("%s %s: %s is used twice", kind.Name(), id, key)
			}
			seen[key] = true
		}
		if problems := validation.IsDNS1123Label(obj.GetName()); len(problems) > 0 || obj.GetNamespace() == "" {
			t.Errorf("%s %s/%s: want a namespace and a legal name: %v", kind.Name(), obj.GetNamespace(), obj.GetName(), problems)
		}
		if !idAgrees(obj, id) {
			t.Errorf("%s: ID %s does not follow from owner %v and name %s", kind.Name(), id, obj.Owner(), obj.AzureName())
		}

		validator := validators[path.Base(kind.PkgPath())+"/"+kind.Name()]
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
		if validator == nil || err != nil {
			t.Fatalf("%s has no schema in the stack, or cannot be converted (error: %v)", kind, err)
		}
		if faults := schemavalidation.ValidateCustomResource(field.NewPath(kind.Name()), content, validator); len(faults) > 0 {
			t.Errorf("%s fails ASO's schema: %v", id, faults.ToAggregate())
		}
	}
}

func idAgrees(obj genruntime.ARMMetaObject, id string) bool {
	last := "/" + path.Base(obj.GetType()) + "/" + obj.AzureName()
	owner := obj.Owner()
	switch {
	case owner == nil:
		return strings.HasSuffix(id, last)
	case obj.GetResourceScope() != genruntime.ResourceScopeExtension && strings.Count(obj.GetType(), "/") > 1:
		return id == owner.ARMID+last
	default:
		return id == owner.ARMID+"/providers/"+obj.GetType()+"/"+obj.AzureName()
	}
}
