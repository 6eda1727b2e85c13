// Package aso holds the small conversions that fill an ASO spec.
package aso

import (
	"strconv"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/apimachinery/pkg/api/resource"
)

func OwnedBy(id string) *genruntime.KnownResourceReference {
	return &genruntime.KnownResourceReference{ARMID: id}
}

func Reference(id string) *genruntime.ResourceReference {
	if id == "" {
		return nil
	}
	return &genruntime.ResourceReference{ARMID: id}
}

func Optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Clone keeps what a builder returns from sharing memory with its source.
func Clone[T any](value *T) *T {
	if value == nil {
		return nil
	}
	return new(*value)
}

// Float goes by way of the decimal text, which keeps 1.2 from becoming 1.2000000000000002.
func Float(quantity *resource.Quantity) float64 {
	if quantity == nil {
		return 0
	}
	exact := quantity.DeepCopy()
	// A value out of range comes back infinite, which JSON then refuses.
	value, _ := strconv.ParseFloat(exact.AsDec().String(), 64)
	return value
}
