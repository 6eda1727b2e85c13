package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// OrchestrationMode is the kind of scale set behind a pool.
// +kubebuilder:validation:Enum=Flexible;Uniform
type OrchestrationMode string

// The orchestration modes.
const (
	OrchestrationFlexible OrchestrationMode = "Flexible"
	OrchestrationUniform  OrchestrationMode = "Uniform"
)

// DeletePolicy orders the instances that a pool may remove.
// +kubebuilder:validation:Enum=Random;Newest;Oldest
type DeletePolicy string

// The delete policies.
const (
	DeleteRandom DeletePolicy = "Random"
	DeleteNewest DeletePolicy = "Newest"
	DeleteOldest DeletePolicy = "Oldest"
)

// AzureMachinePoolSpec describes a scale set. Its replicas and zones come from the MachinePool.
type AzureMachinePoolSpec struct {
	// Location is the Azure region. It must be the cluster's, which is the default.
	// +optional
	Location string `json:"location"`

	// Template describes each instance. Changing it replaces the instances.
	// +optional
	Template AzureMachinePoolMachineTemplate `json:"template"`

	// AdditionalTags go on the scale set and its instances, and win over the cluster's.
	AdditionalTags Tags `json:"additionalTags,omitempty"`

	// ProviderID identifies the scale set. The controller sets it.
	ProviderID string `json:"providerID,omitempty"`

	// ProviderIDList identifies every instance. The controller sets it.
	// +kubebuilder:validation:MaxItems=10000
	ProviderIDList []string `json:"providerIDList,omitempty"`

	// Identity is the kind of managed identity that the instances get.
	// +kubebuilder:default=None
	Identity VMIdentity `json:"identity,omitempty"`

	// SystemAssignedIdentityRole is granted to a SystemAssigned identity. Defaults to Contributor on the subscription.
	SystemAssignedIdentityRole *SystemAssignedIdentityRole `json:"systemAssignedIdentityRole,omitempty"`

	// UserAssignedIdentities are attached to each instance. Set them exactly when identity is UserAssigned.
	// +kubebuilder:validation:MaxItems=1000
	UserAssignedIdentities []UserAssignedIdentity `json:"userAssignedIdentities,omitempty"`

	// RoleAssignmentName is the older form of systemAssignedIdentityRole.name.
	RoleAssignmentName string `json:"roleAssignmentName,omitempty"`

	// Strategy says how instances are replaced and which go first.
	// +kubebuilder:default={type: "RollingUpdate", rollingUpdate: {maxSurge: 1, maxUnavailable: 0, deletePolicy: Oldest}}
	Strategy *AzureMachinePoolDeploymentStrategy `json:"strategy,omitempty"`

	// OrchestrationMode is the kind of scale set. Once the set exists, its mode wins over this field.
	// +kubebuilder:default=Uniform
	OrchestrationMode OrchestrationMode `json:"orchestrationMode,omitempty"`

	// PlatformFaultDomainCount is the number of fault domains to spread over. Defaults to 1 for Flexible, and to Azure's choice for Uniform.
	PlatformFaultDomainCount *int32 `json:"platformFaultDomainCount,omitempty"`

	// ZoneBalance makes Azure keep the zones strictly even. It applies only with two or more zones.
	ZoneBalance *bool `json:"zoneBalance,omitempty"`

	Extras `json:",inline"`
}

// AzureMachinePoolMachineTemplate describes each instance of a pool.
type AzureMachinePoolMachineTemplate struct {
	// VMSize is an Azure size, such as Standard_D2s_v5, with at least 2 vCPUs and 2 GiB of memory.
	// +optional
	VMSize string `json:"vmSize"`

	// Image defaults to the Cluster API reference image for the MachinePool's Kubernetes version.
	Image *Image `json:"image,omitempty"`

	// OSDisk describes the operating system disk.
	// +optional
	OSDisk OSDisk `json:"osDisk"`

	// DataDisks are created and deleted with each instance.
	// +kubebuilder:validation:MaxItems=64
	DataDisks []DataDisk `json:"dataDisks,omitempty"`

	// SSHPublicKey is an authorized_keys line for the user capi, plain or in base64.
	// Defaults to a generated key. Windows instances do not use it.
	SSHPublicKey string `json:"sshPublicKey,omitempty"`

	// AcceleratedNetworking is the older form of networkInterfaces[0].acceleratedNetworking.
	AcceleratedNetworking *bool `json:"acceleratedNetworking,omitempty"`

	// AdditionalCapabilities turns optional VM features on or off.
	AdditionalCapabilities *AdditionalCapabilities `json:"additionalCapabilities,omitempty"`

	// Diagnostics defaults to boot diagnostics in Azure's managed storage.
	Diagnostics *Diagnostics `json:"diagnostics,omitempty"`

	// TerminateNotificationTimeout is the notice, from 5 to 15 minutes, that an instance gets before deletion. Off by default.
	TerminateNotificationTimeout *int `json:"terminateNotificationTimeout,omitempty"`

	// SecurityProfile selects host encryption, trusted launch or confidential VMs.
	SecurityProfile *SecurityProfile `json:"securityProfile,omitempty"`

	// SpotVMOptions, even if empty, makes the instances spot VMs.
	SpotVMOptions *SpotVMOptions `json:"spotVMOptions,omitempty"`

	// SubnetName is the older form of networkInterfaces[0].subnetName.
	SubnetName string `json:"subnetName,omitempty"`

	// DisableVMBootstrapExtension, when false, installs an extension that reports whether bootstrapping succeeded.
	// Defaults to true. The extension exists only in Azure's public cloud.
	DisableVMBootstrapExtension *bool `json:"disableVMBootstrapExtension,omitempty"`

	// VMExtensions are installed on each instance.
	// +kubebuilder:validation:MaxItems=64
	VMExtensions []VMExtension `json:"vmExtensions,omitempty"`

	// NetworkInterfaces are each instance's NICs, the primary one first. Defaults to one. A Uniform pool cannot change them.
	// +kubebuilder:validation:MaxItems=32
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces,omitempty"`
}

// AzureMachinePoolDeploymentStrategy says how a pool replaces instances.
type AzureMachinePoolDeploymentStrategy struct {
	// Type must be RollingUpdate.
	// +kubebuilder:validation:Enum=RollingUpdate
	// +kubebuilder:default=RollingUpdate
	Type string `json:"type,omitempty"`

	// RollingUpdate sets the pace.
	RollingUpdate *MachineRollingUpdateDeployment `json:"rollingUpdate,omitempty"`
}

// MachineRollingUpdateDeployment sets the pace of a rollout.
type MachineRollingUpdateDeployment struct {
	// MaxUnavailable is how far ready instances may fall below replicas: a number, or a percentage that rounds down.
	// +kubebuilder:default=0
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	// MaxSurge is how far instances may exceed replicas: a number, or a percentage that rounds up.
	// +kubebuilder:default=1
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`

	// DeletePolicy says which of otherwise equal instances goes first.
	// +kubebuilder:default=Oldest
	DeletePolicy DeletePolicy `json:"deletePolicy,omitempty"`
}

// AzureMachinePoolStatus is the observed state of a scale set.
type AzureMachinePoolStatus struct {
	OwnerStatus `json:",inline"`

	// Replicas is the number of ready instances.
	// +optional
	Replicas int32 `json:"replicas"`

	// Image is the image that new instances get.
	Image *Image `json:"image,omitempty"`

	// Version is the Kubernetes version that new instances get.
	Version string `json:"version,omitempty"`

	// ProvisioningState is the scale set's provisioning state.
	ProvisioningState ProvisioningState `json:"provisioningState,omitempty"`

	// Capacity is a Node's cpu and memory, for the autoscaler to scale from zero. It is empty when the size is unknown.
	Capacity corev1.ResourceList `json:"capacity,omitempty"`

	// NodeInfo is a Node's architecture and operating system.
	NodeInfo *NodeInfo `json:"nodeInfo,omitempty"`

	// Backoff is set while the pool's new instances keep failing.
	Backoff *PoolBackoff `json:"backoff,omitempty"`

	// InfrastructureMachineKind tells Cluster API to make a Machine for each AzureMachinePoolMachine.
	InfrastructureMachineKind string `json:"infrastructureMachineKind,omitempty"`
}

// PoolBackoff spaces the tries of a pool whose new instances fail.
type PoolBackoff struct {
	// Target is the model and the size that the pool was trying for. A change of either ends the backoff.
	Target string `json:"target"`

	// Failures counts the tries in a row that failed.
	Failures int32 `json:"failures"`

	// Until is when the next instances may be made.
	Until metav1.Time `json:"until"`

	// Reason is the code of the last failure.
	Reason string `json:"reason"`

	// Message describes the last failure.
	Message string `json:"message"`
}

// AzureMachinePool is the Azure scale set of a Cluster API MachinePool.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremachinepools,scope=Namespaced,categories=cluster-api,shortName=amp
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Replicas",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.provisioningState`
// +kubebuilder:printcolumn:name="Size",type=string,JSONPath=`.spec.template.vmSize`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureMachinePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired scale set.
	Spec AzureMachinePoolSpec `json:"spec,omitempty"`

	// Status is the observed scale set.
	// +kubebuilder:default={"observedGeneration":-1}
	Status AzureMachinePoolStatus `json:"status,omitempty"`
}

// AzureMachinePoolList is a list of AzureMachinePools.
// +kubebuilder:object:root=true
type AzureMachinePoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AzureMachinePool `json:"items"`
}
