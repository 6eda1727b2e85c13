package vm

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

const (
	maxOSDiskGB   = 2048
	minDataDiskGB = 4
	maxDataDiskGB = 32767
	maxLUN        = 63
)

var (
	osDiskTypes       = []string{"PremiumV2_LRS", "Premium_LRS", "Premium_ZRS", "StandardSSD_LRS", "StandardSSD_ZRS", "Standard_LRS"}
	dataDiskTypes     = append(slices.Clip(osDiskTypes), infrav1.StorageUltraSSD)
	diskSuffixPattern = regexp.MustCompile(`^[\w.-]*\w$`)
)

func validateOSDisk(f *findings.List, path *field.Path, d *infrav1.OSDisk) {
	if d.OSType != "" && !strings.EqualFold(d.OSType, infrav1.LinuxOS) && !strings.EqualFold(d.OSType, infrav1.WindowsOS) {
		f.Add(field.NotSupported(path.Child("osType"), d.OSType, []string{infrav1.LinuxOS, infrav1.WindowsOS}))
	}
	if size := ptr.Deref(d.DiskSizeGB, 1); size < 1 || size > maxOSDiskGB {
		f.Add(field.Invalid(path.Child("diskSizeGB"), size, validation.InclusiveRangeError(1, maxOSDiskGB)))
	}
	if d.DiffDiskSettings != nil && d.DiffDiskSettings.Placement == infrav1.PlacementNvmeDisk {
		f.Add(field.Forbidden(path.Child("diffDiskSettings", "placement"),
			"ASO's compute API (2022-03-01) has no NvmeDisk; use CacheDisk or ResourceDisk, leave the placement out, or use a managed OS disk"))
	}
	if d.DiffDiskSettings != nil && d.CachingType == infrav1.CachingReadWrite {
		f.Add(field.Forbidden(path.Child("cachingType"), "an ephemeral disk can only be ReadOnly; use that, or leave it out"))
	}
	if d.ManagedDisk == nil {
		return
	}
	path = path.Child("managedDisk")
	if !slices.Contains(osDiskTypes, d.ManagedDisk.StorageAccountType) {
		f.Add(field.NotSupported(path.Child("storageAccountType"), d.ManagedDisk.StorageAccountType, osDiskTypes))
	}
	if d.DiffDiskSettings != nil && d.ManagedDisk.DiskEncryptionSet != nil {
		f.Add(field.Forbidden(path.Child("diskEncryptionSet"), "an ephemeral disk cannot have one; remove it or diffDiskSettings"))
	}
	if security := d.ManagedDisk.SecurityProfile; security != nil && security.DiskEncryptionSet != nil {
		if d.DiffDiskSettings != nil || security.SecurityEncryptionType != infrav1.EncryptDiskWithVMGuestState {
			f.Add(field.Forbidden(path.Child("securityProfile", "diskEncryptionSet"),
				"needs securityEncryptionType DiskWithVMGuestState, on a disk that is not ephemeral"))
		}
	}
}

func validateDataDisks(f *findings.List, path *field.Path, disks []infrav1.DataDisk) {
	suffixes, luns := map[string]bool{"osdisk": true}, map[int32]bool{}
	for i, disk := range disks {
		path := path.Index(i)
		suffix := strings.ToLower(disk.NameSuffix)
		if suffixes[suffix] || !diskSuffixPattern.MatchString(suffix) {
			f.Add(field.Invalid(path.Child("nameSuffix"), disk.NameSuffix,
				"use letters, digits, '_', '.' and '-', not ending in the last two, and differ from OSDisk and the other disks"))
		}
		suffixes[suffix] = true
		if disk.DiskSizeGB < minDataDiskGB || disk.DiskSizeGB > maxDataDiskGB {
			f.Add(field.Invalid(path.Child("diskSizeGB"), disk.DiskSizeGB, validation.InclusiveRangeError(minDataDiskGB, maxDataDiskGB)))
		}
		if lun := disk.Lun; lun != nil {
			if *lun < 0 || *lun > maxLUN || luns[*lun] {
				f.Add(field.Invalid(path.Child("lun"), *lun, "use a number from 0 to 63 that no other disk has, or leave it out"))
			}
			luns[*lun] = true
		}
		sku := diskSKU(&disk)
		if sku != "" && !slices.Contains(dataDiskTypes, sku) {
			f.Add(field.NotSupported(path.Child("managedDisk", "storageAccountType"), sku, dataDiskTypes))
		}
		if sku == infrav1.StorageUltraSSD && disk.CachingType != "" && disk.CachingType != infrav1.CachingNone {
			f.Add(field.Invalid(path.Child("cachingType"), disk.CachingType, "an Ultra disk has no cache; use None"))
		}
	}
}

func validateEncryptionSets(f *findings.List, path *field.Path, spec *infrav1.AzureMachineSpec) {
	check := func(path *field.Path, set *infrav1.DiskEncryptionSetParameters) {
		ValidateOptionalID(f, path.Child("diskEncryptionSet", "id"), EncryptionSetID(set), "Microsoft.Compute/diskEncryptionSets")
	}
	if disk := spec.OSDisk.ManagedDisk; disk != nil {
		check(path.Child("osDisk", "managedDisk"), disk.DiskEncryptionSet)
		if disk.SecurityProfile != nil {
			check(path.Child("osDisk", "managedDisk", "securityProfile"), disk.SecurityProfile.DiskEncryptionSet)
		}
	}
	for i, disk := range spec.DataDisks {
		if disk.ManagedDisk != nil {
			check(path.Child("dataDisks").Index(i).Child("managedDisk"), disk.ManagedDisk.DiskEncryptionSet)
		}
	}
}
