package specs

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// optional returns a pointer to the value, or nil for the zero value.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// clonePointer keeps what a builder returns from sharing memory with its source.
func clonePointer[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}

// firstNonEmpty returns a copy of the first list that has an item.
func firstNonEmpty(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return slices.Clone(list)
		}
	}
	return nil
}

// containsFold looks for an Azure name, which is not case-sensitive.
func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// quantityAsFloat goes by way of the decimal text, which keeps 1.2 from becoming 1.2000000000000002.
func quantityAsFloat(quantity *resource.Quantity) float64 {
	if quantity == nil {
		return 0
	}
	exact := quantity.DeepCopy()
	// A value out of range comes back infinite, which JSON then refuses.
	value, _ := strconv.ParseFloat(exact.AsDec().String(), 64)
	return value
}

// convertJSON copies the fields of one value to those of another that have the same JSON names.
func convertJSON[From, To any](from From, to *To) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}
