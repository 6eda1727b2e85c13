package aso

import (
	"reflect"
	"slices"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// SameResource reports whether two states of an object, typed or not, show the same resource.
// Azure also lists in a resource those that use it or lie in it, and changes its etag with them. That does not count.
func SameResource(before, after runtime.Object) bool {
	was, is := statusOf(before), statusOf(after)
	if reflect.DeepEqual(was, is) {
		return true
	}
	// Only the spec that a status amounts to tells such a reference from one that can be set.
	typed, ok := after.(genruntime.ARMMetaObject)
	return ok && CanMerge(typed) && reflect.DeepEqual(withoutReferences(was), withoutReferences(is)) &&
		reflect.DeepEqual(View(before.(genruntime.ARMMetaObject)).Status.AsSpec(), View(typed).Status.AsSpec())
}

func statusOf(obj runtime.Object) document.Document {
	whole, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	utilruntime.Must(err)
	status, _ := whole["status"].(document.Document)
	return document.Without(status, "conditions")
}

// withoutReferences returns nil for what holds nothing but IDs and etags.
func withoutReferences(value any) any {
	switch typed := value.(type) {
	case document.Document:
		kept := document.Document{}
		for field, inner := range typed {
			if inner = withoutReferences(inner); inner != nil && field != "id" && field != "etag" {
				kept[field] = inner
			}
		}
		if len(kept) == 0 {
			return nil
		}
		return kept
	case []any:
		var kept []any
		for _, item := range typed {
			kept = append(kept, withoutReferences(item))
		}
		if !slices.ContainsFunc(kept, func(item any) bool { return item != nil }) {
			return nil
		}
		return kept
	}
	return value
}
