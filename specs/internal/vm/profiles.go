package vm

import (
	"encoding/base64"
	"fmt"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

// This file builds the parts that ASO's VirtualMachine and VirtualMachineScaleSet have in common.

const (
	adminUser        = "capi"
	adminPasswordKey = "password"
)

func SubResource(id string) *compute.SubResource {
	if id == "" {
		return nil
	}
	return &compute.SubResource{Reference: aso.Reference(id)}
}

// OSProfile is for the VM or scale set with that ID.
func (v *VM) OSProfile(id string) *compute.OSProfile {
	profile := &compute.OSProfile{
		AdminUsername:            new(adminUser),
		ComputerName:             new(armid.Name(id)),
		CustomData:               aso.Optional(base64.StdEncoding.EncodeToString(v.BootstrapData)),
		AllowExtensionOperations: new(!*v.Spec.DisableExtensionOperations),
	}
	if IsWindows(v.Spec) {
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

// StorageProfile has Azure delete each disk with its VM. Disks attached later keep their own setting.
func (v *VM) StorageProfile(vmName string) *compute.StorageProfile {
	os := v.Spec.OSDisk
	profile := &compute.StorageProfile{
		ImageReference: imageReference(v.Spec.Image),
		OsDisk: &compute.OSDisk{
			Name:         new(OSDiskName(vmName)),
			OsType:       new(compute.OSDisk_OsType(os.OSType)),
			CreateOption: new(compute.CreateOption_FromImage),
			DeleteOption: new(compute.DeleteOption_Delete),
			Caching:      new(compute.Caching(os.CachingType)),
			DiskSizeGB:   aso.Optional(int(ptr.Deref(os.DiskSizeGB, 0))),
			ManagedDisk:  managedDisk(os.ManagedDisk),
		},
	}
	if diff := os.DiffDiskSettings; diff != nil {
		profile.OsDisk.DiffDiskSettings = &compute.DiffDiskSettings{Option: new(compute.DiffDiskOption(diff.Option))}
		// Azure takes nothing else here, and the schema's default is None.
		profile.OsDisk.Caching = new(compute.Caching_ReadOnly)
		// Only a VM that already exists gets here with NvmeDisk, which ASO's schema refuses.
		if diff.Placement != infrav1.PlacementNvmeDisk {
			profile.OsDisk.DiffDiskSettings.Placement = aso.Optional(compute.DiffDiskPlacement(diff.Placement))
		}
	}
	if encryption := ConfidentialEncryption(&os); encryption != "" {
		profile.OsDisk.ManagedDisk.SecurityProfile = &compute.VMDiskSecurityProfile{
			SecurityEncryptionType: new(compute.VMDiskSecurityProfile_SecurityEncryptionType(encryption)),
			DiskEncryptionSet:      SubResource(EncryptionSetID(os.ManagedDisk.SecurityProfile.DiskEncryptionSet)),
		}
	}
	for _, disk := range v.Spec.DataDisks {
		profile.DataDisks = append(profile.DataDisks, compute.DataDisk{
			Name:         new(DataDiskName(vmName, disk)),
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

// OSDiskName is CAPZ's, so that its disks are found.
func OSDiskName(vmName string) string { return vmName + "_OSDisk" }

// DataDiskName is CAPZ's too.
func DataDiskName(vmName string, disk infrav1.DataDisk) string { return vmName + "_" + disk.NameSuffix }

func managedDisk(disk *infrav1.ManagedDiskParameters) *compute.ManagedDiskParameters {
	if disk == nil {
		return nil
	}
	return &compute.ManagedDiskParameters{
		StorageAccountType: aso.Optional(compute.StorageAccountType(disk.StorageAccountType)),
		DiskEncryptionSet:  SubResource(EncryptionSetID(disk.DiskEncryptionSet)),
	}
}

func EncryptionSetID(set *infrav1.DiskEncryptionSetParameters) string {
	return ptr.Deref(set, infrav1.DiskEncryptionSetParameters{}).ID
}

// SecurityProfile has a security type only with secure boot or vTPM.
func (v *VM) SecurityProfile() *compute.SecurityProfile {
	given := v.Spec.SecurityProfile
	if given == nil {
		return nil
	}
	profile := compute.SecurityProfile{EncryptionAtHost: aso.Clone(given.EncryptionAtHost)}
	if secureBoot, vTPM := UEFI(given); secureBoot || vTPM {
		profile.SecurityType = aso.Optional(compute.SecurityProfile_SecurityType(given.SecurityType))
		profile.UefiSettings = &compute.UefiSettings{
			SecureBootEnabled: aso.Clone(given.UefiSettings.SecureBootEnabled),
			VTpmEnabled:       aso.Clone(given.UefiSettings.VTpmEnabled),
		}
	}
	return aso.Optional(profile)
}

// DiagnosticsProfile is never nil, since boot diagnostics have a default.
func (v *VM) DiagnosticsProfile() *compute.DiagnosticsProfile {
	boot := v.Spec.Diagnostics.Boot
	return &compute.DiagnosticsProfile{BootDiagnostics: &compute.BootDiagnostics{
		Enabled:    new(boot.StorageAccountType != infrav1.BootDiagnosticsDisabled),
		StorageUri: aso.Optional(ptr.Deref(boot.UserManaged, infrav1.UserManagedBootDiagnostics{}).StorageAccountURI),
	}}
}

func (v *VM) Spot() (*compute.Priority, *compute.EvictionPolicy, *compute.BillingProfile) {
	spot := v.Spec.SpotVMOptions
	if spot == nil {
		return nil, nil, nil
	}
	var billing *compute.BillingProfile
	if spot.MaxPrice != nil {
		billing = &compute.BillingProfile{MaxPrice: new(aso.Float(spot.MaxPrice))}
	}
	return new(compute.Priority_Spot), new(compute.EvictionPolicy(spot.EvictionPolicy)), billing
}

// AdditionalCapabilities is nil unless Ultra disks are turned on or off.
func (v *VM) AdditionalCapabilities() *compute.AdditionalCapabilities {
	return aso.Optional(compute.AdditionalCapabilities{UltraSSDEnabled: aso.Clone(UltraSSD(v.Spec))})
}

func (v *VM) ScheduledEvents() *compute.ScheduledEventsProfile {
	if v.TerminateNotice == nil {
		return nil
	}
	return &compute.ScheduledEventsProfile{TerminateNotificationProfile: &compute.TerminateNotificationProfile{
		Enable:           new(true),
		NotBeforeTimeout: new(fmt.Sprintf("PT%dM", *v.TerminateNotice)),
	}}
}

func (v *VM) ExtendedLocation() *compute.ExtendedLocation {
	location := v.Cluster.Spec().ExtendedLocation
	if location == nil {
		return nil
	}
	return &compute.ExtendedLocation{Name: new(location.Name), Type: new(compute.ExtendedLocationType(location.Type))}
}
