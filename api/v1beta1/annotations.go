package v1beta1

// PinnedAnnotation holds, as JSON, the defaults that were chosen for an object
// and must not shift later. Unlike status, it survives clusterctl move.
const PinnedAnnotation = "aso.infrastructure.cluster.x-k8s.io/pinned"

// KeepResourceGroupAnnotation keeps an AzureCluster's resource groups when it is deleted, with any value but "false".
// All that the cluster made in them is still deleted.
const KeepResourceGroupAnnotation = "aso.infrastructure.cluster.x-k8s.io/keep-resource-group"

// KeepsResourceGroups reads [KeepResourceGroupAnnotation].
func (c *AzureCluster) KeepsResourceGroups() bool {
	value, set := c.Annotations[KeepResourceGroupAnnotation]
	return set && value != "false"
}
