package resources

import (
	"slices"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

func Ours(obj asoservice.Object) bool { return asoservice.StateOf(obj).Ours() }

func ID(obj asoservice.Object) string { return genruntime.GetResourceIDOrDefault(obj) }

func IDs[T asoservice.Object](objects []T) (ids []string) {
	for _, obj := range objects {
		ids = append(ids, ID(obj))
	}
	return ids
}

func OurIDs[T asoservice.Object](objects []T) []string {
	return IDs(slices.DeleteFunc(slices.Clone(objects), func(obj T) bool { return !Ours(obj) }))
}

// Inside reports whether the object's resource lies within any of the given ones.
func Inside(obj asoservice.Object, parentIDs ...string) bool { return Within(ID(obj), parentIDs...) }

func Within(id string, parentIDs ...string) bool {
	return slices.ContainsFunc(parentIDs, func(parent string) bool {
		return parent != "" && strings.HasPrefix(strings.ToLower(id), strings.ToLower(parent)+"/")
	})
}
