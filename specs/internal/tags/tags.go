// Package tags builds and checks the tags of Azure resources.
package tags

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

// The keys are CAPZ's, so that either provider recognises the other's resources.
const (
	cloudTagPrefix = "kubernetes.io_cluster_"
	roleTag        = "sigs.k8s.io_cluster-api-provider-azure_role"
	nameTag        = "Name"
)

// Owned is the value of an owner tag.
const Owned = "owned"

// CommonRole is the role of a resource that serves the whole cluster.
const CommonRole = "common"

// Azure's limits on the tags of one resource.
const (
	Max               = 50
	maxTagKeyLength   = 512
	maxTagValueLength = 256
)

// Set describes the tags of one resource. An empty role or name adds no tag.
type Set struct {
	Role, Name string
	// Cloud adds the tag by which the cloud provider knows the cluster's resources.
	Cloud bool
	// Additional holds the user's tags. Later maps win, and the provider's own tags win over all.
	Additional []infrav1.Tags
}

func (t Set) Build(clusterName string) map[string]string {
	tags := map[string]string{}
	set := func(key, value string) {
		// Azure compares keys without regard to case, and refuses duplicates.
		maps.DeleteFunc(tags, func(other, _ string) bool { return strings.EqualFold(key, other) })
		tags[key] = value
	}
	for _, additional := range t.Additional {
		for _, key := range slices.Sorted(maps.Keys(additional)) {
			set(key, additional[key])
		}
	}
	set(specs.OwnerTag(clusterName), Owned)
	if t.Cloud {
		set(cloudTagPrefix+clusterName, Owned)
	}
	if t.Role != "" {
		set(roleTag, t.Role)
	}
	if t.Name != "" {
		set(nameTag, t.Name)
	}
	return tags
}

// Validate finds the tags that Azure would refuse.
func Validate(f *findings.List, path *field.Path, tags infrav1.Tags) {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if key == "" || len([]rune(key)) > maxTagKeyLength || strings.ContainsAny(key, `<>%&\?/`) {
			f.Add(field.Invalid(path.Key(key), key, `use a tag name of 1 to 512 characters, without < > % & \ ? /`))
		}
		if len([]rune(tags[key])) > maxTagValueLength {
			f.Add(field.TooLong(path.Key(key), tags[key], maxTagValueLength))
		}
	}
}

// IsOwn reports a key by which the provider or the cloud provider knows a resource.
func IsOwn(key string) bool {
	return slices.ContainsFunc([]string{specs.OwnerTag(""), roleTag, cloudTagPrefix, "capaso-", "capz-"}, func(prefix string) bool {
		return strings.HasPrefix(strings.ToLower(key), prefix)
	})
}
