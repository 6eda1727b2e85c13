package v1beta1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AzureManagedMachinePool is a node pool of an AzureManagedControlPlane. It is deprecated in favour of AzureASOManagedMachinePool.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremanagedmachinepools,scope=Namespaced,categories=cluster-api,shortName=ammp
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:deprecatedversion:warning="AzureManagedMachinePool is deprecated; use AzureASOManagedMachinePool for new clusters"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels.cluster\.x-k8s\.io/cluster-name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Replicas",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Size",type=string,JSONPath=`.spec.sku`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureManagedMachinePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what is wanted.
	Spec AzureManagedMachinePoolSpec `json:"spec,omitempty,omitzero"`
	// Status is what the controller last saw.
	// +kubebuilder:default={"observedGeneration":-1}
	Status AKSMachinePoolStatus `json:"status,omitempty,omitzero"`
}

// AzureManagedMachinePoolList is a list of AzureManagedMachinePools.
//
// +kubebuilder:object:root=true
type AzureManagedMachinePoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AzureManagedMachinePool `json:"items"`
}

// AzureManagedMachinePoolSpec describes a node pool. Its replicas and version come from the MachinePool.
type AzureManagedMachinePoolSpec struct {
	AzureManagedMachinePoolClassSpec `json:",inline"`

	// ProviderIDList identifies the pool's Nodes. The controller sets it.
	// +kubebuilder:validation:MaxItems=10000
	ProviderIDList []string `json:"providerIDList,omitempty"`
}

// AzureManagedMachinePoolClassSpec is what pools can have in common.
type AzureManagedMachinePoolClassSpec struct {
	// Name is the pool's in Azure. It defaults to this object's, or to that of the template that it is made from. It cannot be changed.
	Name string `json:"name,omitempty"`
	// Mode must be set. A cluster needs a System pool.
	// +kubebuilder:validation:Enum=System;User
	Mode string `json:"mode,omitempty"`
	// SKU is the VM size. It must be set, and cannot be changed.
	SKU string `json:"sku,omitempty"`
	// OSType cannot be changed. A System pool runs Linux.
	// +kubebuilder:default=Linux
	// +kubebuilder:validation:Enum=Linux;Windows
	OSType string `json:"osType,omitempty"`
	// OSDiskSizeGB defaults to what suits the size. It cannot be changed.
	OSDiskSizeGB *int `json:"osDiskSizeGB,omitempty"`
	// OSDiskType cannot be changed.
	// +kubebuilder:default=Managed
	// +kubebuilder:validation:Enum=Ephemeral;Managed
	OSDiskType string `json:"osDiskType,omitempty"`
	// KubeletDiskType holds images and emptyDir volumes. It cannot be changed.
	// +kubebuilder:validation:Enum=OS;Temporary
	KubeletDiskType string `json:"kubeletDiskType,omitempty"`
	// AvailabilityZones cannot be changed.
	// +kubebuilder:validation:MaxItems=16
	AvailabilityZones []string `json:"availabilityZones,omitempty"`
	// SubnetName is a subnet of the control plane's vnet, by default its own. Once set it cannot be changed.
	SubnetName string `json:"subnetName,omitempty"`
	// MaxPods is the limit for each node, from 10 to 250. It cannot be changed.
	MaxPods *int `json:"maxPods,omitempty"`
	// Scaling turns on AKS's autoscaler, which then sets the MachinePool's replicas.
	Scaling *AKSPoolScaling `json:"scaling,omitempty"`
	// ScaleDownMode is what becomes of a node that is not needed.
	// +kubebuilder:default=Delete
	// +kubebuilder:validation:Enum=Deallocate;Delete
	ScaleDownMode string `json:"scaleDownMode,omitempty"`
	// ScaleSetPriority cannot be changed.
	// +kubebuilder:validation:Enum=Regular;Spot
	ScaleSetPriority string `json:"scaleSetPriority,omitempty"`
	// SpotMaxPrice is in US dollars an hour. -1 stands for the regular price.
	SpotMaxPrice *resource.Quantity `json:"spotMaxPrice,omitempty"`
	// NodeLabels go on each Node. None may start with kubernetes.azure.com.
	// +kubebuilder:validation:MaxProperties=256
	NodeLabels map[string]string `json:"nodeLabels,omitempty"`
	// Taints go on each Node.
	// +kubebuilder:validation:MaxItems=256
	Taints []AKSTaint `json:"taints,omitempty"`
	// AdditionalTags go on the pool's scale set.
	AdditionalTags Tags `json:"additionalTags,omitempty"`
	// EnableNodePublicIP gives each node a public IP. It cannot be changed.
	EnableNodePublicIP *bool `json:"enableNodePublicIP,omitempty"`
	// NodePublicIPPrefixID is the Azure ID of the prefix that the nodes' public IPs come from. It cannot be changed.
	NodePublicIPPrefixID string `json:"nodePublicIPPrefixID,omitempty"`
	// EnableUltraSSD lets nodes attach Ultra disks. It cannot be changed.
	EnableUltraSSD *bool `json:"enableUltraSSD,omitempty"`
	// EnableFIPS picks a FIPS image. Once set it cannot be changed.
	EnableFIPS *bool `json:"enableFIPS,omitempty"`
	// EnableEncryptionAtHost encrypts temporary disks and caches. Once set it cannot be changed.
	EnableEncryptionAtHost *bool `json:"enableEncryptionAtHost,omitempty"`
	// KubeletConfig cannot be changed.
	KubeletConfig *AKSKubeletConfig `json:"kubeletConfig,omitempty"`
	// LinuxOSConfig cannot be changed.
	LinuxOSConfig *AKSLinuxOSConfig `json:"linuxOSConfig,omitempty"`
	// ASOManagedClustersAgentPoolPatches are JSON merge patches, in JSON or YAML, applied in order to the whole
	// ManagedClustersAgentPool.
	// +kubebuilder:validation:MaxItems=64
	ASOManagedClustersAgentPoolPatches []string `json:"asoManagedClustersAgentPoolPatches,omitempty"`
}

// AKSPoolScaling bounds an autoscaled pool.
type AKSPoolScaling struct {
	// MinSize is the fewest nodes.
	MinSize *int `json:"minSize,omitempty"`
	// MaxSize is the most nodes.
	MaxSize *int `json:"maxSize,omitempty"`
}

// AKSTaint is a Node's taint.
type AKSTaint struct {
	// Key is what a toleration names.
	Key string `json:"key"`
	// Value may be empty.
	Value string `json:"value"`
	// Effect is what happens to pods that do not tolerate it.
	// +kubebuilder:validation:Enum=NoSchedule;NoExecute;PreferNoSchedule
	Effect string `json:"effect"`
}

// AzureManagedMachinePoolTemplate is what a ClusterClass makes AzureManagedMachinePools from.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremanagedmachinepooltemplates,scope=Namespaced,categories=cluster-api,shortName=ammpt
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:deprecatedversion:warning="AzureManagedMachinePoolTemplate is deprecated; use AzureASOManagedMachinePoolTemplate for new clusters"
type AzureManagedMachinePoolTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the template.
	Spec AzureManagedMachinePoolTemplateSpec `json:"spec,omitempty,omitzero"`
}

// AzureManagedMachinePoolTemplateList is a list of AzureManagedMachinePoolTemplates.
//
// +kubebuilder:object:root=true
type AzureManagedMachinePoolTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AzureManagedMachinePoolTemplate `json:"items"`
}

// AzureManagedMachinePoolTemplateSpec holds the template.
type AzureManagedMachinePoolTemplateSpec struct {
	// Template describes the objects to make.
	// +optional
	Template AzureManagedMachinePoolTemplateResource `json:"template"`
}

// AzureManagedMachinePoolTemplateResource is the metadata and spec of each copy.
type AzureManagedMachinePoolTemplateResource struct {
	// ObjectMeta holds the labels and annotations of each copy.
	ObjectMeta TemplateMeta `json:"metadata,omitempty,omitzero"`
	// Spec is their spec, before the class's patches.
	// +optional
	Spec AzureManagedMachinePoolClassSpec `json:"spec"`
}
