package v1beta1

// AnnotationPrefix starts the key of each of the provider's annotations and labels.
const AnnotationPrefix = "aso.infrastructure.cluster.x-k8s.io/"

const (
	// PinnedAnnotation holds, as JSON, the defaults that were chosen for an object and must not shift later.
	PinnedAnnotation = AnnotationPrefix + "pinned"
	// ClusterIDAnnotation holds the value of the tag that tells the cluster's resources from those of every other.
	// A person sets it on an AzureCluster that is to take up the resources of a lost one.
	ClusterIDAnnotation = AnnotationPrefix + "cluster-id"

	// KindsAnnotation lists the kinds that an object's entries have, or had and have yet to delete, as Kind.version.group.
	KindsAnnotation = AnnotationPrefix + "kinds"

	// KeepResourceGroupAnnotation keeps an AzureCluster's resource groups when it is deleted, with any value but "false".
	// All that the cluster made in them is still deleted.
	KeepResourceGroupAnnotation = AnnotationPrefix + "keep-resource-group"
	// AdoptAnnotation lists the Azure IDs that a person hands over to an AzureCluster, separated by commas.
	AdoptAnnotation = AnnotationPrefix + "adopt"
	// AdoptTaggedAnnotation hands over, if it is "true", all that the specs name and that has the owner tag, but no cluster's ID.
	// The manager sets it on a cluster that CAPZ or an earlier release has served.
	AdoptTaggedAnnotation = AnnotationPrefix + "adopt-tagged"
	// AzureResourcesAnnotation says what an object's deletion does in Azure: [KeepResources] or [DeleteResources].
	// On an AzureCluster it also covers the machines and pools that go with the cluster, and on a pool its machines. An entry of spec.resources may have it too.
	AzureResourcesAnnotation = AnnotationPrefix + "azure-resources"
	// UnreadableSettingsAnnotation lets an entry's update lose settings that ASO cannot read back, if it is [OverwriteSettings].
	// On an object that has entries, it covers them all.
	UnreadableSettingsAnnotation = AnnotationPrefix + "unreadable-settings"
)

const (
	// KeepResources leaves everything in Azure.
	KeepResources = "keep"
	// DeleteResources is needed only for an object whose Cluster has vanished.
	DeleteResources = "delete"
	// OverwriteSettings is the one value of [UnreadableSettingsAnnotation].
	OverwriteSettings = "overwrite"
)

// KeepsResourceGroups reads [KeepResourceGroupAnnotation].
func KeepsResourceGroups(infrastructure Owner) bool {
	value, set := infrastructure.GetAnnotations()[KeepResourceGroupAnnotation]
	return set && value != "false"
}
