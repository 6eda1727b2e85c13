package specs

import (
	"encoding/base64"
	"fmt"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// This file builds the parts that ASO's VirtualMachine and VirtualMachineScaleSet have in common.

const (
	adminUser        = "capi"
	adminPasswordKey = "password"
)

func computeReference(id string) *compute.SubResource {
	if id == "" {
		return nil
	}
	return &compute.SubResource{Reference: reference(id)}
}

func (v *vm) osProfile(id string) *compute.OSProfile {
	profile := &compute.OSProfile{
		AdminUsername:            new(adminUser),
		ComputerName:             new(nameOf(id)),
		CustomData:               optional(base64.StdEncoding.EncodeToString(v.bootstrapData)),
		AllowExtensionOperations: new(!*v.spec.DisableExtensionOperations),
	}
	if isWindows(v.spec) {
		profile.AdminPassword = &genruntime.SecretReference{Name: v.passwordSecretName(id), Key: adminPasswordKey}
		profile.WindowsConfiguration = &compute.WindowsConfiguration{EnableAutomaticUpdates: new(false)}
		return profile
	}
	profile.LinuxConfiguration = &compute.LinuxConfiguration{DisablePasswordAuthentication: new(true)}
	if v.sshKey != "" {
		key := compute.SshPublicKeySpec{Path: new("/home/" + adminUser + "/.ssh/authorized_keys"), KeyData: new(v.sshKey)}
		profile.LinuxConfiguration.Ssh = &compute.SshConfiguration{PublicKeys: []compute.SshPublicKeySpec{key}}
	}
	return profile
}

// storageProfile has Azure delete each disk with its VM. Disks attached later keep their own setting.
func (v *vm) storageProfile(vmName string) *compute.StorageProfile {
	os := v.spec.OSDisk
	profile := &compute.StorageProfile{
		ImageReference: imageReference(v.spec.Image),
		OsDisk: &compute.OSDisk{
			Name:         new(osDiskName(vmName)),
			OsType:       new(compute.OSDisk_OsType(os.OSType)),
			CreateOption: new(compute.CreateOption_FromImage),
			DeleteOption: new(compute.DeleteOption_Delete),
			Caching:      new(compute.Caching(os.CachingType)),
			DiskSizeGB:   optional(int(ptr.Deref(os.DiskSizeGB, 0))),
			ManagedDisk:  managedDisk(os.ManagedDisk),
		},
	}
	if diff := os.DiffDiskSettings; diff != nil {
		profile.OsDisk.DiffDiskSettings = &compute.DiffDiskSettings{Option: new(compute.DiffDiskOption(diff.Option))}
		// Only a VM that already exists gets here with NvmeDisk, which ASO's schema refuses.
		if diff.Placement != infrav1.PlacementNvmeDisk {
			profile.OsDisk.DiffDiskSettings.Placement = optional(compute.DiffDiskPlacement(diff.Placement))
		}
	}
	if encryption := confidentialEncryption(&os); encryption != "" {
		profile.OsDisk.ManagedDisk.SecurityProfile = &compute.VMDiskSecurityProfile{
			SecurityEncryptionType: new(compute.VMDiskSecurityProfile_SecurityEncryptionType(encryption)),
			DiskEncryptionSet:      computeReference(encryptionSetID(os.ManagedDisk.SecurityProfile.DiskEncryptionSet)),
		}
	}
	for _, disk := range v.spec.DataDisks {
		profile.DataDisks = append(profile.DataDisks, compute.DataDisk{
			Name:         new(dataDiskName(vmName, disk)),
			CreateOption: new(compute.CreateOption_Empty),
			DeleteOption: new(compute.DeleteOption_Delete),
			Caching:      new(compute.Caching(disk.CachingType)),
			DiskSizeGB:   new(int(disk.DiskSizeGB)),
			Lun:          new(int(*disk.Lun)),
			ManagedDisk:  managedDisk(disk.ManagedDisk),
		})
	}
	return profile
}

func osDiskName(vmName string) string { return vmName + "_OSDisk" }

func dataDiskName(vmName string, disk infrav1.DataDisk) string { return vmName + "_" + disk.NameSuffix }

func managedDisk(disk *infrav1.ManagedDiskParameters) *compute.ManagedDiskParameters {
	if disk == nil {
		return nil
	}
	return &compute.ManagedDiskParameters{
		StorageAccountType: optional(compute.StorageAccountType(disk.StorageAccountType)),
		DiskEncryptionSet:  computeReference(encryptionSetID(disk.DiskEncryptionSet)),
	}
}

func encryptionSetID(set *infrav1.DiskEncryptionSetParameters) string {
	return ptr.Deref(set, infrav1.DiskEncryptionSetParameters{}).ID
}

func (v *vm) securityProfile() *compute.SecurityProfile {
	given := v.spec.SecurityProfile
	if given == nil {
		return nil
	}
	profile := compute.SecurityProfile{EncryptionAtHost: clonePointer(given.EncryptionAtHost)}
	if secureBoot, vTPM := uefi(given); secureBoot || vTPM {
		profile.SecurityType = optional(compute.SecurityProfile_SecurityType(given.SecurityType))
		profile.UefiSettings = &compute.UefiSettings{
			SecureBootEnabled: clonePointer(given.UefiSettings.SecureBootEnabled),
			VTpmEnabled:       clonePointer(given.UefiSettings.VTpmEnabled),
		}
	}
	return optional(profile)
}

func (v *vm) diagnosticsProfile() *compute.DiagnosticsProfile {
	boot := v.spec.Diagnostics.Boot
	return &compute.DiagnosticsProfile{BootDiagnostics: &compute.BootDiagnostics{
		Enabled:    new(boot.StorageAccountType != infrav1.BootDiagnosticsDisabled),
		StorageUri: optional(ptr.Deref(boot.UserManaged, infrav1.UserManagedBootDiagnostics{}).StorageAccountURI),
	}}
}

func (v *vm) spot() (*compute.Priority, *compute.EvictionPolicy, *compute.BillingProfile) {
	spot := v.spec.SpotVMOptions
	if spot == nil {
		return nil, nil, nil
	}
	var billing *compute.BillingProfile
	if spot.MaxPrice != nil {
		billing = &compute.BillingProfile{MaxPrice: new(quantityAsFloat(spot.MaxPrice))}
	}
	return new(compute.Priority_Spot), new(compute.EvictionPolicy(spot.EvictionPolicy)), billing
}

func (v *vm) additionalCapabilities() *compute.AdditionalCapabilities {
	return optional(compute.AdditionalCapabilities{UltraSSDEnabled: clonePointer(ultraSSD(v.spec))})
}

func (v *vm) scheduledEvents() *compute.ScheduledEventsProfile {
	if v.terminateNotice == nil {
		return nil
	}
	return &compute.ScheduledEventsProfile{TerminateNotificationProfile: &compute.TerminateNotificationProfile{
		Enable:           new(true),
		NotBeforeTimeout: new(fmt.Sprintf("PT%dM", *v.terminateNotice)),
	}}
}

func (v *vm) extendedLocation() *compute.ExtendedLocation {
	location := v.cluster.spec.ExtendedLocation
	if location == nil {
		return nil
	}
	return &compute.ExtendedLocation{Name: new(location.Name), Type: new(compute.ExtendedLocationType(location.Type))}
}
