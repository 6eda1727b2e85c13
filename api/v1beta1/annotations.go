package v1beta1

// KeepResourceGroupAnnotation keeps an AzureCluster's resource groups when it is deleted, with any value but "false".
// All that the cluster made in them is still deleted.
const KeepResourceGroupAnnotation = "aso.infrastructure.cluster.x-k8s.io/keep-resource-group"
