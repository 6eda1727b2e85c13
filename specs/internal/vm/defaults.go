package vm

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
)

// WithDefaults returns a copy of the spec with the older fields folded into
// the newer, and with every default that needs no other object.
func WithDefaults(given *infrav1.AzureMachineSpec) *infrav1.AzureMachineSpec {
	spec := given.DeepCopy()
	defaultDisks(spec)
	defaultIdentity(spec)

	if len(spec.NetworkInterfaces) == 0 {
		spec.NetworkInterfaces = []infrav1.NetworkInterface{{SubnetName: spec.SubnetName, AcceleratedNetworking: spec.AcceleratedNetworking}}
	}
	spec.SubnetName, spec.AcceleratedNetworking = "", nil
	for i := range spec.NetworkInterfaces {
		spec.NetworkInterfaces[i].PrivateIPConfigs = max(1, spec.NetworkInterfaces[i].PrivateIPConfigs)
	}

	if spec.Diagnostics == nil || spec.Diagnostics.Boot == nil {
		spec.Diagnostics = &infrav1.Diagnostics{Boot: &infrav1.BootDiagnostics{StorageAccountType: infrav1.BootDiagnosticsManaged}}
	}
	if spot := spec.SpotVMOptions; spot != nil && spot.EvictionPolicy == "" {
		spot.EvictionPolicy = infrav1.SpotEvictionPolicyDeallocate
		if spec.OSDisk.DiffDiskSettings != nil {
			spot.EvictionPolicy = infrav1.SpotEvictionPolicyDelete
		}
	}
	spec.DisableExtensionOperations = cmp.Or(spec.DisableExtensionOperations, new(false))
	spec.DisableVMBootstrapExtension = cmp.Or(spec.DisableVMBootstrapExtension, new(true))
	spec.VirtualMachineScaleSetID = armid.FromProviderID(spec.VirtualMachineScaleSetID)
	spec.CapacityReservationGroupID = armid.FromProviderID(spec.CapacityReservationGroupID)
	return spec
}

func defaultDisks(spec *infrav1.AzureMachineSpec) {
	spec.OSDisk.CachingType = cmp.Or(spec.OSDisk.CachingType, infrav1.CachingNone)
	if IsWindows(spec) {
		spec.OSDisk.OSType = infrav1.WindowsOS
	} else {
		spec.OSDisk.OSType = infrav1.LinuxOS
	}

	var lun int32
	taken := func(disk infrav1.DataDisk) bool { return ptr.Equal(disk.Lun, &lun) }
	for i := range spec.DataDisks {
		disk := &spec.DataDisks[i]
		for ; disk.Lun == nil; lun++ {
			if !slices.ContainsFunc(spec.DataDisks, taken) {
				disk.Lun = new(lun)
			}
		}
		sku := diskSKU(disk)
		if sku == infrav1.StorageUltraSSD || sku == "PremiumV2_LRS" {
			disk.CachingType = cmp.Or(disk.CachingType, infrav1.CachingNone)
		}
		disk.CachingType = cmp.Or(disk.CachingType, infrav1.CachingReadWrite)
		if sku == infrav1.StorageUltraSSD && UltraSSD(spec) == nil {
			spec.AdditionalCapabilities = &infrav1.AdditionalCapabilities{UltraSSDEnabled: new(true)}
		}
	}
}

func defaultIdentity(spec *infrav1.AzureMachineSpec) {
	spec.Identity = cmp.Or(spec.Identity, infrav1.VMIdentityNone)
	for i := range spec.UserAssignedIdentities {
		spec.UserAssignedIdentities[i].ProviderID = armid.FromProviderID(spec.UserAssignedIdentities[i].ProviderID)
	}
	role := ptr.Deref(spec.SystemAssignedIdentityRole, infrav1.SystemAssignedIdentityRole{})
	role.Name = cmp.Or(role.Name, spec.RoleAssignmentName)
	role.Scope = strings.TrimRight(role.Scope, "/") // CAPZ's default ends in a slash, which ASO refuses.
	spec.SystemAssignedIdentityRole, spec.RoleAssignmentName = &role, ""
}

func IsWindows(spec *infrav1.AzureMachineSpec) bool {
	return strings.EqualFold(spec.OSDisk.OSType, infrav1.WindowsOS)
}

func UltraSSD(spec *infrav1.AzureMachineSpec) *bool {
	return ptr.Deref(spec.AdditionalCapabilities, infrav1.AdditionalCapabilities{}).UltraSSDEnabled
}

// ConfidentialEncryption returns the encryption type that makes the disk's VM confidential, or "".
func ConfidentialEncryption(d *infrav1.OSDisk) infrav1.SecurityEncryptionType {
	if d.ManagedDisk == nil || d.ManagedDisk.SecurityProfile == nil {
		return ""
	}
	return d.ManagedDisk.SecurityProfile.SecurityEncryptionType
}

// diskSKU returns "" if Azure is to choose.
func diskSKU(d *infrav1.DataDisk) string {
	return ptr.Deref(d.ManagedDisk, infrav1.ManagedDiskParameters{}).StorageAccountType
}

// UEFI reports which firmware features are on. The profile may be nil.
func UEFI(s *infrav1.SecurityProfile) (secureBoot, vTPM bool) {
	if s == nil || s.UefiSettings == nil {
		return false, false
	}
	return ptr.Deref(s.UefiSettings.SecureBootEnabled, false), ptr.Deref(s.UefiSettings.VTpmEnabled, false)
}

// ParseSSHKey reads an authorized_keys line, plain or in base64. Both results are empty if it is neither.
func ParseSSHKey(text string) (line, fingerprint string) {
	if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text)); err == nil {
		text = string(decoded)
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return "", ""
	}
	return strings.TrimSpace(text), ssh.FingerprintSHA256(key)
}
