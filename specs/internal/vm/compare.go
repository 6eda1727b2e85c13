package vm

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
)

// Changed returns the JSON names of the fields whose effective value an update changes.
// What CAPZ generated and stored may be stripped again: the SSH key, the role's name and the first subnet.
func Changed(before, after *infrav1.AzureMachineSpec, pins Pins) []string {
	existing, _ := armid.Parse(armid.FromProviderID(before.ProviderID))
	old, updated := Canonical(before, pins, existing.SubscriptionID), Canonical(after, pins, existing.SubscriptionID)
	updated.SSHPublicKey = cmp.Or(updated.SSHPublicKey, old.SSHPublicKey)
	updated.SystemAssignedIdentityRole.Name = cmp.Or(updated.SystemAssignedIdentityRole.Name, old.SystemAssignedIdentityRole.Name)
	subnet := &updated.NetworkInterfaces[0].SubnetName
	*subnet = cmp.Or(*subnet, old.NetworkInterfaces[0].SubnetName)
	return ChangedFields(old, updated)
}

// ChangedFields returns the JSON names of the fields in which two structs differ.
func ChangedFields[T any](before, after *T) []string {
	old, oldErr := runtime.DefaultUnstructuredConverter.ToUnstructured(before)
	updated, err := runtime.DefaultUnstructuredConverter.ToUnstructured(after)
	utilruntime.Must(errors.Join(oldErr, err))
	return slices.DeleteFunc(sets.List(sets.KeySet(old).Union(sets.KeySet(updated))), func(name string) bool {
		return equality.Semantic.DeepEqual(old[name], updated[name])
	})
}

// Canonical returns a spec in which two ways to say the same thing are equal. The subscription may be unknown.
func Canonical(given *infrav1.AzureMachineSpec, pins Pins, subscription string) *infrav1.AzureMachineSpec {
	spec := WithDefaults(given)
	_, spec.SSHPublicKey = ParseSSHKey(spec.SSHPublicKey)

	role := spec.SystemAssignedIdentityRole
	role.Name = cmp.Or(role.Name, pins.RoleAssignment)
	role.DefinitionID = cmp.Or(armid.Name(role.DefinitionID), contributorRole)
	if strings.EqualFold(role.Scope, "/subscriptions/"+cmp.Or(subscription, armid.Name(role.Scope))) {
		role.Scope = ""
	}
	spec.NetworkInterfaces[0].SubnetName = cmp.Or(spec.NetworkInterfaces[0].SubnetName, pins.Subnet)
	for i := range spec.NetworkInterfaces {
		nic := &spec.NetworkInterfaces[i]
		nic.AcceleratedNetworking = cmp.Or(nic.AcceleratedNetworking, pins.AcceleratedNetworking)
	}
	secureBoot, vTPM := UEFI(spec.SecurityProfile)
	security := ptr.Deref(spec.SecurityProfile, infrav1.SecurityProfile{})
	security.EncryptionAtHost = cmp.Or(security.EncryptionAtHost, new(false))
	security.UefiSettings = &infrav1.UefiSettings{SecureBootEnabled: &secureBoot, VTpmEnabled: &vTPM}
	spec.SecurityProfile = &security

	for _, text := range caselessFields(spec) {
		*text = strings.ToLower(*text)
	}
	return spec
}

// caselessFields returns the names and IDs in a defaulted spec whose letter case Azure ignores.
func caselessFields(spec *infrav1.AzureMachineSpec) []*string {
	role := spec.SystemAssignedIdentityRole
	fields := []*string{&spec.VMSize, &spec.CapacityReservationGroupID, &spec.VirtualMachineScaleSetID, &role.Name, &role.Scope, &role.DefinitionID}
	if spec.Image != nil {
		if spec.Image.Marketplace == nil && ImagePlan(spec.Image) == nil {
			spec.Image = &infrav1.Image{ID: ImageID(spec.Image)}
		}
		fields = append(fields, &spec.Image.ID)
	}
	for i := range spec.UserAssignedIdentities {
		fields = append(fields, &spec.UserAssignedIdentities[i].ProviderID)
	}
	for i := range spec.NetworkInterfaces {
		fields = append(fields, &spec.NetworkInterfaces[i].SubnetName)
	}
	disks := []*infrav1.ManagedDiskParameters{spec.OSDisk.ManagedDisk}
	for _, disk := range spec.DataDisks {
		disks = append(disks, disk.ManagedDisk)
	}
	for _, disk := range disks {
		if disk != nil && disk.DiskEncryptionSet != nil {
			fields = append(fields, &disk.DiskEncryptionSet.ID)
		}
		if disk != nil && disk.SecurityProfile != nil && disk.SecurityProfile.DiskEncryptionSet != nil {
			fields = append(fields, &disk.SecurityProfile.DiskEncryptionSet.ID)
		}
	}
	return fields
}

// ProviderIDFaults refuses to point an object at another resource.
func ProviderIDFaults(before, after string) field.ErrorList {
	if before == "" || after == "" || strings.EqualFold(before, after) {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "providerID"), "cannot be changed once set; restore "+before)}
}
