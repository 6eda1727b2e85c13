package v1beta1

// KeepResourceGroupAnnotation, on an AzureCluster and with any value but "false", keeps the cluster's resource groups
// when it is deleted. All that the cluster made in them is still deleted.
const KeepResourceGroupAnnotation = "aso.infrastructure.cluster.x-k8s.io/keep-resource-group"
