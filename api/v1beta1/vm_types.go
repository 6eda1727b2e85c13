package v1beta1

import "k8s.io/apimachinery/pkg/api/resource"

// VMIdentity is the kind of managed identity that a VM has.
// +kubebuilder:validation:Enum=None;SystemAssigned;UserAssigned
type VMIdentity string

// The kinds of managed identity.
const (
	VMIdentityNone           VMIdentity = "None"
	VMIdentitySystemAssigned VMIdentity = "SystemAssigned"
	VMIdentityUserAssigned   VMIdentity = "UserAssigned"
)

// ProvisioningState is Azure's state of a VM or scale set.
type ProvisioningState string

// Azure's provisioning states, and Deleted for a resource that has gone.
const (
	Creating  ProvisioningState = "Creating"
	Updating  ProvisioningState = "Updating"
	Succeeded ProvisioningState = "Succeeded"
	Failed    ProvisioningState = "Failed"
	Deleting  ProvisioningState = "Deleting"
	Deleted   ProvisioningState = "Deleted"
)

// UserAssignedIdentity names an existing managed identity.
type UserAssignedIdentity struct {
	// ProviderID is the identity's ARM ID, with or without a leading azure://.
	// +optional
	ProviderID string `json:"providerID"`
}

// SystemAssignedIdentityRole is the role granted to a system-assigned identity.
type SystemAssignedIdentityRole struct {
	// Name is the role assignment's GUID. Defaults to one derived from the scope, role and principal.
	Name string `json:"name,omitempty"`

	// DefinitionID is the ARM ID of the role. Defaults to Contributor.
	DefinitionID string `json:"definitionID,omitempty"`

	// Scope is the ARM ID of what the role applies to. Defaults to the cluster's subscription.
	Scope string `json:"scope,omitempty"`
}

// NetworkInterface describes one NIC of a VM.
type NetworkInterface struct {
	// SubnetName is one of the cluster's subnets. For the first NIC it defaults to the only subnet of the machine's role.
	SubnetName string `json:"subnetName,omitempty"`

	// PrivateIPConfigs is the number of private IPv4 addresses, at most 256. Defaults to 1.
	PrivateIPConfigs int `json:"privateIPConfigs,omitempty"`

	// AcceleratedNetworking turns on SR-IOV. Defaults to true when the size is known to support it.
	AcceleratedNetworking *bool `json:"acceleratedNetworking,omitempty"`
}

// AdditionalCapabilities turns optional VM features on or off.
type AdditionalCapabilities struct {
	// UltraSSDEnabled lets the VM attach Ultra disks. Defaults to true when a data disk is UltraSSD_LRS.
	UltraSSDEnabled *bool `json:"ultraSSDEnabled,omitempty"`
}

// SpotEvictionPolicy is what Azure does with an evicted spot VM.
// +kubebuilder:validation:Enum=Deallocate;Delete
type SpotEvictionPolicy string

// The eviction policies.
const (
	SpotEvictionPolicyDeallocate SpotEvictionPolicy = "Deallocate"
	SpotEvictionPolicyDelete     SpotEvictionPolicy = "Delete"
)

// SpotVMOptions makes a VM a spot VM.
type SpotVMOptions struct {
	// MaxPrice is the most to pay per hour, in US dollars. Unset or -1 means up to the on-demand price.
	MaxPrice *resource.Quantity `json:"maxPrice,omitempty"`

	// EvictionPolicy defaults to Deallocate, or to Delete with an ephemeral OS disk.
	EvictionPolicy SpotEvictionPolicy `json:"evictionPolicy,omitempty"`
}

// SecurityType selects trusted launch or a confidential VM.
// +kubebuilder:validation:Enum=ConfidentialVM;TrustedLaunch
type SecurityType string

// The security types.
const (
	SecurityTypeConfidentialVM SecurityType = "ConfidentialVM"
	SecurityTypeTrustedLaunch  SecurityType = "TrustedLaunch"
)

// SecurityProfile holds a VM's security settings.
type SecurityProfile struct {
	// EncryptionAtHost encrypts the temporary disk and disk caches on the host. Off by default.
	EncryptionAtHost *bool `json:"encryptionAtHost,omitempty"`

	// SecurityType must be set to use uefiSettings.
	SecurityType SecurityType `json:"securityType,omitempty"`

	// UefiSettings turns on secure boot and the virtual TPM.
	UefiSettings *UefiSettings `json:"uefiSettings,omitempty"`
}

// UefiSettings holds a VM's firmware settings.
type UefiSettings struct {
	// SecureBootEnabled allows only signed boot loaders and kernels.
	SecureBootEnabled *bool `json:"secureBootEnabled,omitempty"`

	// VTpmEnabled gives the VM a virtual TPM.
	VTpmEnabled *bool `json:"vTpmEnabled,omitempty"`
}

// BootDiagnosticsStorage is where boot diagnostics go.
// +kubebuilder:validation:Enum=Managed;UserManaged;Disabled
type BootDiagnosticsStorage string

// The places for boot diagnostics.
const (
	BootDiagnosticsManaged     BootDiagnosticsStorage = "Managed"
	BootDiagnosticsUserManaged BootDiagnosticsStorage = "UserManaged"
	BootDiagnosticsDisabled    BootDiagnosticsStorage = "Disabled"
)

// Diagnostics holds a VM's diagnostics settings.
type Diagnostics struct {
	// Boot captures the serial console and a screenshot. Defaults to Managed storage.
	Boot *BootDiagnostics `json:"boot,omitempty"`
}

// BootDiagnostics says where boot diagnostics are stored.
type BootDiagnostics struct {
	// StorageAccountType is Managed for Azure's storage, UserManaged for your own, or Disabled.
	StorageAccountType BootDiagnosticsStorage `json:"storageAccountType"`

	// UserManaged names your storage account. Set it exactly when the type is UserManaged.
	UserManaged *UserManagedBootDiagnostics `json:"userManaged,omitempty"`
}

// UserManagedBootDiagnostics names a storage account for boot diagnostics.
type UserManagedBootDiagnostics struct {
	// StorageAccountURI is the account's blob endpoint.
	// +kubebuilder:validation:Pattern=`^https://`
	// +kubebuilder:validation:MaxLength=1024
	StorageAccountURI string `json:"storageAccountURI"`
}

// VMExtension is an extension to install on a VM.
type VMExtension struct {
	// Name is both the extension's type and the name of its resource.
	// +optional
	Name string `json:"name"`

	// Publisher is the extension's publisher.
	// +optional
	Publisher string `json:"publisher"`

	// Version is the handler version, such as "2.1".
	// +optional
	Version string `json:"version"`

	// Settings are passed to the extension in the clear.
	// +kubebuilder:validation:MaxProperties=256
	Settings map[string]string `json:"settings,omitempty"`

	// ProtectedSettings are passed to the extension encrypted. Whoever can read this object can still read them.
	// +kubebuilder:validation:MaxProperties=256
	ProtectedSettings map[string]string `json:"protectedSettings,omitempty"`
}
