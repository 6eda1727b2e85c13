package v1beta1

// The operating systems that osDisk.osType accepts.
const (
	LinuxOS   = "Linux"
	WindowsOS = "Windows"
)

// StorageUltraSSD is the storage account type of an Ultra disk.
const StorageUltraSSD = "UltraSSD_LRS"

// CachingType is a disk's host caching mode.
// +kubebuilder:validation:Enum=None;ReadOnly;ReadWrite
type CachingType string

// The caching modes.
const (
	CachingNone      CachingType = "None"
	CachingReadOnly  CachingType = "ReadOnly"
	CachingReadWrite CachingType = "ReadWrite"
)

// OSDisk describes a VM's operating system disk.
type OSDisk struct {
	// OSType is Linux or Windows.
	// +kubebuilder:default=Linux
	// +required
	OSType string `json:"osType,omitempty"`

	// DiskSizeGB is from 1 to 2048. Defaults to the image's size.
	DiskSizeGB *int32 `json:"diskSizeGB,omitempty"`

	// ManagedDisk sets the disk's storage type and encryption.
	ManagedDisk *ManagedDiskParameters `json:"managedDisk,omitempty"`

	// DiffDiskSettings makes the disk ephemeral.
	DiffDiskSettings *DiffDiskSettings `json:"diffDiskSettings,omitempty"`

	// CachingType is the host caching mode. An ephemeral disk is always ReadOnly.
	// +kubebuilder:default=None
	CachingType CachingType `json:"cachingType,omitempty"`
}

// DataDisk describes an empty disk that is created and deleted with its VM.
type DataDisk struct {
	// NameSuffix makes the disk's name, <VM name>_<nameSuffix>.
	// +optional
	NameSuffix string `json:"nameSuffix"`

	// DiskSizeGB is from 4 to 32767.
	// +optional
	DiskSizeGB int32 `json:"diskSizeGB"`

	// ManagedDisk sets the disk's storage type and encryption.
	ManagedDisk *ManagedDiskParameters `json:"managedDisk,omitempty"`

	// Lun is the logical unit number, from 0 to 63. Defaults to the lowest free one.
	Lun *int32 `json:"lun,omitempty"`

	// CachingType is the host caching mode. Defaults to ReadWrite, or to None for Ultra and Premium v2 disks and in pools.
	CachingType CachingType `json:"cachingType,omitempty"`
}

// ManagedDiskParameters holds a disk's storage type and encryption.
type ManagedDiskParameters struct {
	// StorageAccountType is the disk's SKU, such as Premium_LRS.
	StorageAccountType string `json:"storageAccountType,omitempty"`

	// DiskEncryptionSet encrypts the disk with your own key.
	DiskEncryptionSet *DiskEncryptionSetParameters `json:"diskEncryptionSet,omitempty"`

	// SecurityProfile makes the VM confidential. It has an effect only on the OS disk.
	SecurityProfile *VMDiskSecurityProfile `json:"securityProfile,omitempty"`
}

// DiskEncryptionSetParameters names an existing disk encryption set.
type DiskEncryptionSetParameters struct {
	// ID is the set's ARM ID.
	ID string `json:"id,omitempty"`
}

// SecurityEncryptionType is what a confidential VM encrypts.
// +kubebuilder:validation:Enum=VMGuestStateOnly;DiskWithVMGuestState
type SecurityEncryptionType string

// The confidential encryption types.
const (
	EncryptVMGuestStateOnly     SecurityEncryptionType = "VMGuestStateOnly"
	EncryptDiskWithVMGuestState SecurityEncryptionType = "DiskWithVMGuestState"
)

// VMDiskSecurityProfile holds the disk settings of a confidential VM.
type VMDiskSecurityProfile struct {
	// DiskEncryptionSet encrypts the disk and guest state with your own key. It needs DiskWithVMGuestState.
	DiskEncryptionSet *DiskEncryptionSetParameters `json:"diskEncryptionSet,omitempty"`

	// SecurityEncryptionType says whether the disk is encrypted along with the guest state.
	SecurityEncryptionType SecurityEncryptionType `json:"securityEncryptionType,omitempty"`
}

// DiffDiskPlacement is the local disk that holds an ephemeral OS disk.
// +kubebuilder:validation:Enum=CacheDisk;NvmeDisk;ResourceDisk
type DiffDiskPlacement string

// The placements. ASO cannot express NvmeDisk, so it is refused for new VMs.
const (
	PlacementCacheDisk    DiffDiskPlacement = "CacheDisk"
	PlacementNvmeDisk     DiffDiskPlacement = "NvmeDisk"
	PlacementResourceDisk DiffDiskPlacement = "ResourceDisk"
)

// DiffDiskSettings describes an ephemeral OS disk.
type DiffDiskSettings struct {
	// Option must be Local.
	// +kubebuilder:validation:Enum=Local
	Option string `json:"option"`

	// Placement is CacheDisk or ResourceDisk; by default Azure chooses. NvmeDisk is refused, because ASO cannot express it.
	Placement DiffDiskPlacement `json:"placement,omitempty"`
}
