package specs

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// The keys are CAPZ's, so that either provider recognises the other's resources.
const (
	ownerTagPrefix = "sigs.k8s.io_cluster-api-provider-azure_cluster_"
	cloudTagPrefix = "kubernetes.io_cluster_"
	roleTag        = "sigs.k8s.io_cluster-api-provider-azure_role"
	nameTag        = "Name"
	ownedTagValue  = "owned"
)

// Azure's limits on the tags of one resource.
const (
	maxTags           = 50
	maxTagKeyLength   = 512
	maxTagValueLength = 256
)

// tagSet describes the tags of one resource. An empty role or name adds no tag.
type tagSet struct {
	role, name string
	// cloud adds the tag by which the cloud provider knows the cluster's resources.
	cloud bool
	// additional holds the user's tags. Later maps win, and the provider's own tags win over all.
	additional []infrav1.Tags
}

// build returns the tags, with the cluster's owner tag.
func (t tagSet) build(clusterName string) map[string]string {
	tags := map[string]string{}
	set := func(key, value string) {
		// Azure compares keys without regard to case, and refuses duplicates.
		maps.DeleteFunc(tags, func(other, _ string) bool { return strings.EqualFold(key, other) })
		tags[key] = value
	}
	for _, additional := range t.additional {
		for _, key := range slices.Sorted(maps.Keys(additional)) {
			set(key, additional[key])
		}
	}
	set(OwnerTag(clusterName), ownedTagValue)
	if t.cloud {
		set(cloudTagPrefix+clusterName, ownedTagValue)
	}
	if t.role != "" {
		set(roleTag, t.role)
	}
	if t.name != "" {
		set(nameTag, t.name)
	}
	return tags
}

// validateTags finds the tags that Azure would refuse.
func validateTags(path *field.Path, tags infrav1.Tags) field.ErrorList {
	var faults field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if key == "" || len([]rune(key)) > maxTagKeyLength || strings.ContainsAny(key, `<>%&\?/`) {
			faults = append(faults, field.Invalid(path.Key(key), key, `use a tag name of 1 to 512 characters, without < > % & \ ? /`))
		}
		if len([]rune(tags[key])) > maxTagValueLength {
			faults = append(faults, field.TooLong(path.Key(key), tags[key], maxTagValueLength))
		}
	}
	return faults
}

// OwnerTag returns the key of the tag that marks an Azure resource as a cluster's.
func OwnerTag(clusterName string) string { return ownerTagPrefix + clusterName }
