package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AzureMachineTemplateSpec holds the machine to copy.
type AzureMachineTemplateSpec struct {
	// Template is copied for each new Machine.
	// +optional
	Template AzureMachineTemplateResource `json:"template"`
}

// AzureMachineTemplateResource is the metadata and spec of each copy.
type AzureMachineTemplateResource struct {
	// ObjectMeta holds the labels and annotations of each copy.
	ObjectMeta TemplateMeta `json:"metadata,omitempty,omitzero"`

	// Spec cannot be changed: make a new template and point to it.
	// +optional
	Spec AzureMachineSpec `json:"spec"`
}

// Architecture is a processor architecture, as Kubernetes names it.
// +kubebuilder:validation:Enum=amd64;arm64
type Architecture string

// The architectures of Azure's sizes.
const (
	ArchitectureAmd64 Architecture = "amd64"
	ArchitectureArm64 Architecture = "arm64"
)

// NodeInfo describes the Nodes that a template gives.
type NodeInfo struct {
	// Architecture is empty when the size is unknown.
	Architecture Architecture `json:"architecture,omitempty"`

	// OperatingSystem is linux or windows.
	// +kubebuilder:validation:Enum=linux;windows
	OperatingSystem string `json:"operatingSystem,omitempty"`
}

// AzureMachineTemplateStatus tells the cluster autoscaler what a Node would offer, so that it can scale from zero.
type AzureMachineTemplateStatus struct {
	// Conditions describe the current state.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// ObservedGeneration is the generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Capacity is a Node's cpu and memory. It is empty when the size is unknown.
	Capacity corev1.ResourceList `json:"capacity,omitempty"`

	// NodeInfo is a Node's architecture and operating system.
	NodeInfo *NodeInfo `json:"nodeInfo,omitempty"`
}

// AzureMachineTemplate is the pattern for the AzureMachines of a control plane or deployment.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremachinetemplates,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Size",type=string,JSONPath=`.spec.template.spec.vmSize`
// +kubebuilder:printcolumn:name="CPU",type=string,JSONPath=`.status.capacity.cpu`
// +kubebuilder:printcolumn:name="Memory",type=string,JSONPath=`.status.capacity.memory`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureMachineTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the machine to copy.
	Spec AzureMachineTemplateSpec `json:"spec,omitempty"`

	// Status describes the Nodes that the template gives.
	Status AzureMachineTemplateStatus `json:"status,omitempty"`
}

// AzureMachineTemplateList is a list of AzureMachineTemplates.
// +kubebuilder:object:root=true
type AzureMachineTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AzureMachineTemplate `json:"items"`
}

// TemplateMeta holds the labels and annotations that a template gives its copies.
// Unlike Cluster API's own type it may be empty, as it is in templates that CAPZ stored.
type TemplateMeta struct {
	// Labels go on each copy.
	// +kubebuilder:validation:MaxProperties=256
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations go on each copy.
	// +kubebuilder:validation:MaxProperties=256
	Annotations map[string]string `json:"annotations,omitempty"`
}
