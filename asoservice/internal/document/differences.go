package document

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Difference is a place where a write would change what Azure has.
type Difference struct {
	// Path is such as "tags.team" or "probes[httpsprobe].port".
	Path string
	// Digest stands for the path and both values.
	Digest string
}

// Differences returns what [Merge] would change in Azure's document, in the order of the paths.
func Differences(azure, last, wanted Document) []Difference {
	return compare("", "", azure, Merge(azure, last, wanted))
}

func compare(path, field string, before, after any) (found []Difference) {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	beforeParts, afterParts := partsOf(field, before), partsOf(field, after)
	if beforeParts == nil || afterParts == nil {
		sum := sha256.Sum256(fmt.Append(nil, path, before, after))
		return []Difference{{Path: strings.TrimPrefix(path, "."), Digest: fmt.Sprintf("%x", sum[:4])}}
	}
	for _, part := range sets.List(sets.KeySet(beforeParts).Union(sets.KeySet(afterParts))) {
		found = append(found, compare(path+part, strings.TrimPrefix(part, "."), beforeParts[part], afterParts[part])...)
	}
	return found
}

// partsOf maps the next step of a path to the value there. It returns nil for a value that is compared whole.
func partsOf(field string, value any) map[string]any {
	parts := map[string]any{}
	switch value := value.(type) {
	case Document:
		for key, inner := range value {
			parts["."+key] = inner
		}
	case []any:
		if slices.ContainsFunc(value, func(entry any) bool { return keyOf(field, entry) == "" }) {
			return nil
		}
		for key, inner := range byKey(field, value) {
			parts["["+key+"]"] = inner
		}
	default:
		return nil
	}
	return parts
}

// Leaves holds a digest of each plain value of a document, by its path. It ignores letter case.
type Leaves map[string]string

func LeavesOf(doc Document) Leaves {
	leaves := Leaves{}
	var walk func(path, field string, value any)
	walk = func(path, field string, value any) {
		parts := partsOf(field, value)
		if parts == nil {
			sum := sha256.Sum256([]byte(strings.ToLower(fmt.Sprint(value))))
			leaves[strings.TrimPrefix(path, ".")] = fmt.Sprintf("%x", sum[:3])
		}
		for part, inner := range parts {
			walk(path+part, strings.TrimPrefix(part, "."), inner)
		}
	}
	walk("", "", doc)
	return leaves
}

// Less returns the leaves that other lacks, or has with another value.
func (l Leaves) Less(other Leaves) Leaves {
	left := maps.Clone(l)
	maps.DeleteFunc(left, func(path, digest string) bool { return other[path] == digest })
	return left
}

// Plus returns the leaves of both. Those of other win.
func (l Leaves) Plus(other Leaves) Leaves {
	both := Leaves{}
	maps.Copy(both, l)
	maps.Copy(both, other)
	return both
}
