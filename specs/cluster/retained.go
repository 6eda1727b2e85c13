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
		case spec.CSI != nil:
			add(resourceOf(spec.CSI.Driver, spec.CSI.VolumeHandle, groupID), by)
		}
	}
	for _, snapshot := range s.Snapshots {
		if spec := snapshot.Spec; spec.DeletionPolicy == "Retain" {
			// One that is still being taken has no handle yet, and will lie beside its volume.
			handle := cmp.Or(snapshot.Status.SnapshotHandle, spec.Source.SnapshotHandle, spec.Source.VolumeHandle)
			add(resourceOf(spec.Driver, handle, groupID), "VolumeSnapshotContent "+snapshot.Metadata.Name)
		}
	}
	return all
}

// resourceOf returns the Azure ID that a CSI handle leads to, or "".
func resourceOf(driver, handle, groupID string) string {
	switch parts := strings.Split(handle, "#"); {
	case driver == "disk.csi.azure.com":
		return handle
	case (driver == "file.csi.azure.com" || driver == "blob.csi.azure.com") && len(parts) > 2:
		group := armid.Name(groupID)
		return strings.TrimSuffix(groupID, group) + cmp.Or(parts[0], group) + "/providers/Microsoft.Storage/storageAccounts/" + parts[1]
	}
	return ""
}
