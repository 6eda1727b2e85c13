package cluster

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
)

// The functions here return the Azure IDs of resources that are the user's, and that the provider has no object for.
// A resource group that holds one must outlive the cluster.

// NamedResources returns the peered vnets, and what the private endpoints use.
func (c *Cluster) NamedResources() (ids []string) {
	for _, peering := range c.spec.NetworkSpec.Vnet.Peerings {
		ids = append(ids, c.remoteVnetID(peering))
	}
	for _, s := range c.subnets {
		for _, endpoint := range s.PrivateEndpoints {
			ids = append(ids, endpoint.ApplicationSecurityGroups...)
			for _, connection := range endpoint.PrivateLinkServiceConnections {
				ids = append(ids, connection.PrivateLinkServiceID)
			}
		}
	}
	return ids
}

// RetainedBy returns the disk or the storage account of a volume that is to outlive its claim, or "".
// A file share or a blob container lies in the cluster's group unless its volumeHandle names another.
func RetainedBy(volume *corev1.PersistentVolume, clusterGroupID string) string {
	switch source := volume.Spec.PersistentVolumeSource; {
	case volume.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimRetain:
	case source.AzureDisk != nil:
		return source.AzureDisk.DataDiskURI
	case source.CSI == nil:
	case source.CSI.Driver == "disk.csi.azure.com":
		return source.CSI.VolumeHandle
	case source.CSI.Driver == "file.csi.azure.com" || source.CSI.Driver == "blob.csi.azure.com":
		if parts := strings.Split(source.CSI.VolumeHandle, "#"); len(parts) > 2 {
			group := armid.Name(clusterGroupID)
			return strings.TrimSuffix(clusterGroupID, group) + cmp.Or(parts[0], group) + "/providers/Microsoft.Storage/storageAccounts/" + parts[1]
		}
	}
	return ""
}
