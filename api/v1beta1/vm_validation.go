package v1beta1

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

const (
	maxOSDiskGB   = 2048
	minDataDiskGB = 4
	maxDataDiskGB = 32767
	maxLUN        = 63
	maxSpotPrice  = 100000
)

var (
	storageAccountTypes = []string{
		"PremiumV2_LRS", "Premium_LRS", "Premium_ZRS", "StandardSSD_LRS", "StandardSSD_ZRS", "Standard_LRS", StorageUltraSSD,
	}
	diskSuffixPattern    = regexp.MustCompile(`^[\w.-]*\w$`)
	extensionNamePattern = regexp.MustCompile(`^\w[\w.-]{0,79}$`)
)

// Validate returns the faults of an image, which may be nil.
func (i *Image) Validate(path *field.Path) field.ErrorList {
	if i == nil {
		return nil
	}
	var faults field.ErrorList
	sources := []bool{i.ID != "", i.Marketplace != nil, i.SharedGallery != nil, i.ComputeGallery != nil}
	if first := slices.Index(sources, true); first < 0 || slices.Contains(sources[first+1:], true) {
		faults = append(faults, field.Invalid(path, field.OmitValueType{}, "set exactly one of id, marketplace, computeGallery and sharedGallery"))
	}
	if g := i.ComputeGallery; g != nil && (g.SubscriptionID == "") != (g.ResourceGroup == "") {
		faults = append(faults, field.Required(path.Child("computeGallery"),
			"set both subscriptionID and resourceGroup for a private gallery, or neither for a community one"))
	}
	return faults
}

// Validate returns the faults of an OS disk.
func (d *OSDisk) Validate(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	if d.OSType != "" && !strings.EqualFold(d.OSType, LinuxOS) && !strings.EqualFold(d.OSType, WindowsOS) {
		faults = append(faults, field.NotSupported(path.Child("osType"), d.OSType, []string{LinuxOS, WindowsOS}))
	}
	if size := ptr.Deref(d.DiskSizeGB, 1); size < 1 || size > maxOSDiskGB {
		faults = append(faults, field.Invalid(path.Child("diskSizeGB"), size, validation.InclusiveRangeError(1, maxOSDiskGB)))
	}
	if d.DiffDiskSettings != nil && d.DiffDiskSettings.Placement == PlacementNvmeDisk {
		faults = append(faults, field.Forbidden(path.Child("diffDiskSettings", "placement"),
			"ASO's compute API (2022-03-01) has no NvmeDisk; use CacheDisk or ResourceDisk, leave the placement out, or use a managed OS disk"))
	}
	if d.ManagedDisk == nil {
		return faults
	}
	path = path.Child("managedDisk")
	supported := slices.DeleteFunc(slices.Clone(storageAccountTypes), func(t string) bool { return t == StorageUltraSSD })
	if !slices.Contains(supported, d.ManagedDisk.StorageAccountType) {
		faults = append(faults, field.NotSupported(path.Child("storageAccountType"), d.ManagedDisk.StorageAccountType, supported))
	}
	if d.DiffDiskSettings != nil && d.ManagedDisk.DiskEncryptionSet != nil {
		faults = append(faults, field.Forbidden(path.Child("diskEncryptionSet"), "an ephemeral disk cannot have one; remove it or diffDiskSettings"))
	}
	if security := d.ManagedDisk.SecurityProfile; security != nil && security.DiskEncryptionSet != nil {
		if d.DiffDiskSettings != nil || security.SecurityEncryptionType != EncryptDiskWithVMGuestState {
			faults = append(faults, field.Forbidden(path.Child("securityProfile", "diskEncryptionSet"),
				"needs securityEncryptionType DiskWithVMGuestState, on a disk that is not ephemeral"))
		}
	}
	return faults
}

// ConfidentialEncryption returns the encryption type that makes the disk's VM confidential, or "".
func (d *OSDisk) ConfidentialEncryption() SecurityEncryptionType {
	if d.ManagedDisk == nil || d.ManagedDisk.SecurityProfile == nil {
		return ""
	}
	return d.ManagedDisk.SecurityProfile.SecurityEncryptionType
}

// StorageAccountType returns the disk's SKU, or "" if Azure is to choose.
func (d *DataDisk) StorageAccountType() string {
	return ptr.Deref(d.ManagedDisk, ManagedDiskParameters{}).StorageAccountType
}

// ValidateDataDisks returns the faults of a VM's data disks.
func ValidateDataDisks(path *field.Path, disks []DataDisk) field.ErrorList {
	var faults field.ErrorList
	suffixes, luns := map[string]bool{"osdisk": true}, map[int32]bool{}
	for i, disk := range disks {
		path := path.Index(i)
		suffix := strings.ToLower(disk.NameSuffix)
		if suffixes[suffix] || !diskSuffixPattern.MatchString(suffix) {
			faults = append(faults, field.Invalid(path.Child("nameSuffix"), disk.NameSuffix,
				"use letters, digits, '_', '.' and '-', not ending in the last two, and differ from OSDisk and the other disks"))
		}
		suffixes[suffix] = true
		if disk.DiskSizeGB < minDataDiskGB || disk.DiskSizeGB > maxDataDiskGB {
			faults = append(faults, field.Invalid(path.Child("diskSizeGB"), disk.DiskSizeGB, validation.InclusiveRangeError(minDataDiskGB, maxDataDiskGB)))
		}
		if lun := disk.Lun; lun != nil {
			if *lun < 0 || *lun > maxLUN || luns[*lun] {
				faults = append(faults, field.Invalid(path.Child("lun"), *lun, "use a number from 0 to 63 that no other disk has, or leave it out"))
			}
			luns[*lun] = true
		}
		sku := disk.StorageAccountType()
		if sku != "" && !slices.Contains(storageAccountTypes, sku) {
			faults = append(faults, field.NotSupported(path.Child("managedDisk", "storageAccountType"), sku, storageAccountTypes))
		}
		if sku == StorageUltraSSD && disk.CachingType != "" && disk.CachingType != CachingNone {
			faults = append(faults, field.Invalid(path.Child("cachingType"), disk.CachingType, "an Ultra disk has no cache; use None"))
		}
	}
	return faults
}

// UEFI reports which firmware features are on. The profile may be nil.
func (s *SecurityProfile) UEFI() (secureBoot, vTPM bool) {
	if s == nil || s.UefiSettings == nil {
		return false, false
	}
	return ptr.Deref(s.UefiSettings.SecureBootEnabled, false), ptr.Deref(s.UefiSettings.VTpmEnabled, false)
}

// Validate returns the faults of a security profile, which may be nil, for a VM with that OS disk.
func (s *SecurityProfile) Validate(path *field.Path, osDisk *OSDisk) field.ErrorList {
	var faults field.ErrorList
	profile, encryption := ptr.Deref(s, SecurityProfile{}), osDisk.ConfidentialEncryption()
	secureBoot, vTPM := s.UEFI()
	if encryption == "" {
		if (secureBoot || vTPM) && profile.SecurityType != SecurityTypeTrustedLaunch {
			faults = append(faults, field.Invalid(path.Child("securityType"), profile.SecurityType,
				"secure boot and vTPM need TrustedLaunch; for a confidential VM, set osDisk.managedDisk.securityProfile.securityEncryptionType"))
		}
		return faults
	}
	because := ", because the OS disk's securityEncryptionType is " + string(encryption)
	if profile.SecurityType != SecurityTypeConfidentialVM {
		faults = append(faults, field.Invalid(path.Child("securityType"), profile.SecurityType, "set it to ConfidentialVM"+because))
	}
	if !vTPM {
		faults = append(faults, field.Required(path.Child("uefiSettings", "vTpmEnabled"), "set it to true"+because))
	}
	if encryption == EncryptDiskWithVMGuestState && !secureBoot {
		faults = append(faults, field.Required(path.Child("uefiSettings", "secureBootEnabled"), "set it to true"+because))
	}
	if encryption == EncryptDiskWithVMGuestState && ptr.Deref(profile.EncryptionAtHost, false) {
		faults = append(faults, field.Forbidden(path.Child("encryptionAtHost"), "turn it off"+because))
	}
	return faults
}

// Validate returns the faults of diagnostics settings, which may be nil.
func (d *Diagnostics) Validate(path *field.Path) field.ErrorList {
	if d == nil || d.Boot == nil || (d.Boot.StorageAccountType == BootDiagnosticsUserManaged) == (d.Boot.UserManaged != nil) {
		return nil
	}
	return field.ErrorList{field.Invalid(path.Child("boot", "userManaged"), field.OmitValueType{},
		"set it when storageAccountType is UserManaged, and only then")}
}

// Validate returns the faults of spot options, which may be nil.
func (s *SpotVMOptions) Validate(path *field.Path) field.ErrorList {
	if s == nil || s.MaxPrice == nil {
		return nil
	}
	if price := s.MaxPrice.AsApproximateFloat64(); price == -1 || price > 0 && price <= maxSpotPrice {
		return nil
	}
	return field.ErrorList{field.Invalid(path.Child("maxPrice"), s.MaxPrice.String(), "use a price above 0 and up to 100000, or -1 for the on-demand price")}
}

// ValidateExtensions returns the faults of a VM's extensions. It never quotes a setting's value.
func ValidateExtensions(path *field.Path, extensions []VMExtension) field.ErrorList {
	var faults field.ErrorList
	names := map[string]bool{}
	for i, extension := range extensions {
		path := path.Index(i)
		name := strings.ToLower(extension.Name)
		if names[name] || !extensionNamePattern.MatchString(name) {
			faults = append(faults, field.Invalid(path.Child("name"), extension.Name, "use the extension's type, such as CustomScript, and list each once"))
		}
		names[name] = true
		if extension.Publisher == "" || extension.Version == "" {
			faults = append(faults, field.Required(path, "give the extension's publisher and version"))
		}
		for _, key := range slices.Sorted(maps.Keys(extension.ProtectedSettings)) {
			if len(validation.IsConfigMapKey(key)) > 0 {
				faults = append(faults, field.Invalid(path.Child("protectedSettings"), key,
					"ASO reads these from a Secret, so use only letters, digits, '-', '_' and '.' in a key"))
			}
		}
	}
	return faults
}
