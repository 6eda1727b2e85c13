package cluster

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
)

// Storage is what a workload cluster says of its data in Azure.
type Storage struct {
	Volumes   []corev1.PersistentVolume
	Snapshots []SnapshotContent
}

// SnapshotContent is the part of a VolumeSnapshotContent that says where its data lies, and whether that is to stay.
type SnapshotContent struct {
	Metadata struct{ Name string }
	Spec     struct {
		DeletionPolicy, Driver string
		Source                 struct{ SnapshotHandle, VolumeHandle string }
	}
	Status struct{ SnapshotHandle string }
}

// Retained is a disk, a snapshot or a storage account that is to outlive the cluster.
type Retained struct {
	ID string
	// By is the kind and the name of the object that says so.
	By string
}

// Retained takes the group in which the cluster's CSI drivers work unless they are told another.
func (s Storage) Retained(groupID string) (all []Retained) {
	add := func(id, by string) {
		if id != "" {
			all = append(all, Retained{id, by})
		}
	}
	for _, volume := range s.Volumes {
		switch spec, by := volume.Spec, "PersistentVolume "+volume.Name; {
		case spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimRetain:
		case spec.AzureDisk != nil:
			add(spec.AzureDisk.DataDiskURI, by)
		case spec.AzureFile != nil:
			add(accountID(groupID, volume.Annotations["kubernetes.io/azure-file-resource-group"], ""), by)
		case spec.CSI != nil:
			add(resourceOf(spec.CSI.Driver, spec.CSI.VolumeHandle, spec.CSI.VolumeAttributes, groupID), by)
		}
	}
	for _, snapshot := range s.Snapshots {
		if spec := snapshot.Spec; spec.DeletionPolicy == "Retain" {
			// One that is still being taken has no handle yet, and will lie beside its volume.
			handle := cmp.Or(snapshot.Status.SnapshotHandle, spec.Source.SnapshotHandle, spec.Source.VolumeHandle)
			add(resourceOf(spec.Driver, handle, nil, groupID), "VolumeSnapshotContent "+snapshot.Metadata.Name)
		}
	}
	return all
}

// resourceOf returns the Azure ID that a CSI handle leads to, or "". A share's or a container's handle is
// "group#account#name#..." only if the driver made it. A person's may be any text, beside attributes that say the same.
func resourceOf(driver, handle string, attributes map[string]string, groupID string) string {
	switch driver {
	case "disk.csi.azure.com":
		return handle
	case "file.csi.azure.com", "blob.csi.azure.com":
		var group, account string
		if parts := strings.Split(handle, "#"); len(parts) > 2 {
			group, account = parts[0], parts[1]
		}
		for key, value := range attributes {
			switch strings.ToLower(key) {
			case "resourcegroup":
				group = cmp.Or(value, group)
			case "storageaccount":
				account = cmp.Or(value, account)
			}
		}
		return accountID(groupID, group, account)
	}
	return ""
}

// accountID takes an account to lie in the default group unless another is named. Only a Secret may have the account's name.
func accountID(defaultGroupID, group, account string) string {
	own := armid.Name(defaultGroupID)
	return strings.TrimSuffix(defaultGroupID, own) + cmp.Or(group, own) + "/providers/Microsoft.Storage/storageAccounts/" + cmp.Or(account, "what may be the storage account")
}
