package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AzureMachinePoolMachineSpec identifies one instance of a pool.
type AzureMachinePoolMachineSpec struct {
	// ProviderID identifies the instance, and cannot be changed.
	ProviderID string `json:"providerID"`

	// InstanceID is the instance's number in a Uniform set, or its VM's name in a Flexible one.
	InstanceID string `json:"instanceID,omitempty"`
}

// AzureMachinePoolMachineStatus is the observed state of an instance.
type AzureMachinePoolMachineStatus struct {
	OwnerStatus `json:",inline"`

	// NodeRef names the instance's Node in the workload cluster.
	NodeRef *corev1.ObjectReference `json:"nodeRef,omitempty"`

	// Version is the Node's Kubernetes version.
	Version string `json:"version,omitempty"`

	// ProvisioningState is the instance's provisioning state.
	ProvisioningState ProvisioningState `json:"provisioningState,omitempty"`

	// InstanceName is the instance's computer name.
	InstanceName string `json:"instanceName,omitempty"`

	// LatestModelApplied is false when the pool has changed in a way that needs a new instance.
	// +optional
	LatestModelApplied bool `json:"latestModelApplied"`
}

// AzureMachinePoolMachine is one instance of an AzureMachinePool. The controller creates it.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremachinepoolmachines,scope=Namespaced,categories=cluster-api,shortName=ampm
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=boolean,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.provisioningState`
// +kubebuilder:printcolumn:name="Latest",type=boolean,JSONPath=`.status.latestModelApplied`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Provider ID",type=string,priority=1,JSONPath=`.spec.providerID`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureMachinePoolMachine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec identifies the instance.
	Spec AzureMachinePoolMachineSpec `json:"spec,omitempty"`

	// Status is the observed instance.
	// +kubebuilder:default={"observedGeneration":-1}
	Status AzureMachinePoolMachineStatus `json:"status,omitempty"`
}

// AzureMachinePoolMachineList is a list of AzureMachinePoolMachines.
// +kubebuilder:object:root=true
type AzureMachinePoolMachineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AzureMachinePoolMachine `json:"items"`
}
