package extra

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

// document is a JSON object. The functions here never change one.
type document = map[string]any

// maxSize keeps what is remembered of an entry within the limit on an object's annotations.
const maxSize = 32 << 10

func decode(f *findings.List, path *field.Path, raw runtime.RawExtension) (doc document, ok bool) {
	switch {
	case len(raw.Raw) > maxSize:
		f.Add(field.TooLong(path, nil, maxSize))
	case utiljson.Unmarshal(raw.Raw, &doc) != nil || doc == nil:
		f.Add(field.Invalid(path, field.OmitValueType{}, "write an object with the field spec"))
	}
	return doc, doc != nil
}

// rewrite copies a value. It replaces each object in it, innermost first, with what change makes of a copy of that.
func rewrite(path *field.Path, value any, change func(*field.Path, document) document) any {
	switch value := value.(type) {
	case document:
		changed := make(document, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			changed[key] = rewrite(path.Child(key), value[key], change)
		}
		return change(path, changed)
	case []any:
		changed := make([]any, len(value))
		for i, entry := range value {
			changed[i] = rewrite(path.Index(i), entry, change)
		}
		return changed
	}
	return value
}

func text(value any, path ...string) string {
	object, _ := value.(document)
	found, _, _ := unstructured.NestedString(object, path...)
	return found
}

// merge is a JSON merge patch in which lists of named entries merge by name.
func merge(base, patch any) any {
	switch patch := patch.(type) {
	case document:
		merged := document{}
		object, _ := base.(document)
		maps.Copy(merged, object)
		for key, value := range patch {
			if merged[key] = merge(object[key], value); value == nil {
				delete(merged, key)
			}
		}
		return merged
	case []any:
		merged, _ := base.([]any)
		if len(patch) == 0 || slices.ContainsFunc(slices.Concat(merged, patch), func(entry any) bool { return nameOf(entry) == "" }) {
			return patch
		}
		merged = slices.Clone(merged)
		for _, entry := range patch {
			if i := slices.IndexFunc(merged, func(other any) bool { return strings.EqualFold(nameOf(other), nameOf(entry)) }); i >= 0 {
				merged[i] = merge(merged[i], entry)
			} else {
				merged = append(merged, merge(nil, entry))
			}
		}
		return merged
	}
	return patch
}

// nameOf also takes a service endpoint's service for its name.
func nameOf(entry any) string { return cmp.Or(text(entry, "name"), text(entry, "service")) }
