package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// AzureMachineSpec describes one VM. The VM is written once, so later edits reach only new machines.
type AzureMachineSpec struct {
	// ProviderID identifies the VM. The controller sets it.
	ProviderID string `json:"providerID,omitempty"`

	// VMSize is an Azure size, such as Standard_D2s_v5, with at least 2 vCPUs and 2 GiB of memory.
	// +optional
	VMSize string `json:"vmSize"`

	// FailureDomain is the availability zone, used when the Machine names none.
	FailureDomain string `json:"failureDomain,omitempty"`

	// Image defaults to the Cluster API reference image for the Machine's Kubernetes version.
	Image *Image `json:"image,omitempty"`

	// Identity is the kind of managed identity that the VM gets.
	// +kubebuilder:default=None
	Identity VMIdentity `json:"identity,omitempty"`

	// UserAssignedIdentities are attached to the VM. Set them exactly when identity is UserAssigned.
	// +kubebuilder:validation:MaxItems=1000
	UserAssignedIdentities []UserAssignedIdentity `json:"userAssignedIdentities,omitempty"`

	// SystemAssignedIdentityRole is granted to a SystemAssigned identity. Defaults to Contributor on the subscription.
	SystemAssignedIdentityRole *SystemAssignedIdentityRole `json:"systemAssignedIdentityRole,omitempty"`

	// RoleAssignmentName is the older form of systemAssignedIdentityRole.name.
	RoleAssignmentName string `json:"roleAssignmentName,omitempty"`

	// OSDisk describes the operating system disk.
	// +optional
	OSDisk OSDisk `json:"osDisk"`

	// DataDisks are created and deleted with the VM.
	// +kubebuilder:validation:MaxItems=64
	DataDisks []DataDisk `json:"dataDisks,omitempty"`

	// SSHPublicKey is an authorized_keys line for the user capi, plain or in base64.
	// Defaults to a generated key. Windows VMs do not use it.
	SSHPublicKey string `json:"sshPublicKey,omitempty"`

	// AdditionalTags go on the VM and its NICs, and win over the cluster's.
	AdditionalTags Tags `json:"additionalTags,omitempty"`

	// AdditionalCapabilities turns optional VM features on or off.
	AdditionalCapabilities *AdditionalCapabilities `json:"additionalCapabilities,omitempty"`

	// AllocatePublicIP gives a worker its own public IP address.
	AllocatePublicIP bool `json:"allocatePublicIP,omitempty"`

	// EnableIPForwarding lets the NICs carry traffic for other addresses, as some CNI plugins need.
	EnableIPForwarding bool `json:"enableIPForwarding,omitempty"`

	// AcceleratedNetworking is the older form of networkInterfaces[0].acceleratedNetworking.
	AcceleratedNetworking *bool `json:"acceleratedNetworking,omitempty"`

	// Diagnostics defaults to boot diagnostics in Azure's managed storage.
	Diagnostics *Diagnostics `json:"diagnostics,omitempty"`

	// SpotVMOptions, even if empty, makes this a spot VM.
	SpotVMOptions *SpotVMOptions `json:"spotVMOptions,omitempty"`

	// SecurityProfile selects host encryption, trusted launch or a confidential VM.
	SecurityProfile *SecurityProfile `json:"securityProfile,omitempty"`

	// SubnetName is the older form of networkInterfaces[0].subnetName.
	SubnetName string `json:"subnetName,omitempty"`

	// DNSServers are the first NIC's DNS servers. Defaults to the vnet's.
	// +kubebuilder:validation:MaxItems=20
	DNSServers []string `json:"dnsServers,omitempty"`

	// DisableExtensionOperations forbids every extension on the VM.
	DisableExtensionOperations *bool `json:"disableExtensionOperations,omitempty"`

	// DisableVMBootstrapExtension, when false, installs an extension that reports whether bootstrapping succeeded.
	// Defaults to true. The extension exists only in Azure's public cloud.
	DisableVMBootstrapExtension *bool `json:"disableVMBootstrapExtension,omitempty"`

	// VMExtensions are installed on the VM.
	// +kubebuilder:validation:MaxItems=64
	VMExtensions []VMExtension `json:"vmExtensions,omitempty"`

	// NetworkInterfaces are the VM's NICs, the primary one first. Defaults to one.
	// +kubebuilder:validation:MaxItems=32
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces,omitempty"`

	// CapacityReservationGroupID is the ARM ID of a capacity reservation group to draw from.
	CapacityReservationGroupID string `json:"capacityReservationGroupID,omitempty"`

	// VirtualMachineScaleSetID is the ARM ID of an existing Flexible scale set to join.
	VirtualMachineScaleSetID string `json:"virtualMachineScaleSetID,omitempty"`

	Extras `json:",inline"`
}

// AzureMachineStatus is the observed state of a VM.
type AzureMachineStatus struct {
	OwnerStatus `json:",inline"`

	// Addresses are the VM's name and IP addresses.
	// +kubebuilder:validation:MaxItems=256
	Addresses []clusterv1.MachineAddress `json:"addresses,omitempty"`

	// VMState is the VM's provisioning state.
	VMState ProvisioningState `json:"vmState,omitempty"`

	// FailureDomain is the zone that the VM is in.
	FailureDomain string `json:"failureDomain,omitempty"`
}

// AzureMachine is the Azure VM of a Cluster API Machine.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremachines,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.vmState`
// +kubebuilder:printcolumn:name="Size",type=string,JSONPath=`.spec.vmSize`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Provider ID",type=string,priority=1,JSONPath=`.spec.providerID`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureMachine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired VM.
	Spec AzureMachineSpec `json:"spec,omitempty"`

	// Status is the observed VM.
	// +kubebuilder:default={"observedGeneration":-1}
	Status AzureMachineStatus `json:"status,omitempty"`
}

// AzureMachineList is a list of AzureMachines.
// +kubebuilder:object:root=true
type AzureMachineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AzureMachine `json:"items"`
}
