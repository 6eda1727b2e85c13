package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AzureMachinePoolTemplateSpec holds the pool to copy.
type AzureMachinePoolTemplateSpec struct {
	// Template is copied for each pool of a cluster's topology.
	// +optional
	Template AzureMachinePoolTemplateResource `json:"template"`
}

// AzureMachinePoolTemplateResource is the metadata and spec of each copy.
type AzureMachinePoolTemplateResource struct {
	// ObjectMeta holds the labels and annotations of each copy.
	ObjectMeta TemplateMeta `json:"metadata,omitempty,omitzero"`

	// Spec cannot be changed: make a new template and point to it.
	// +optional
	Spec AzureMachinePoolSpec `json:"spec"`
}

// AzureMachinePoolTemplate is the pattern for the AzureMachinePools of a ClusterClass.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremachinepooltemplates,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.template.spec.orchestrationMode`
// +kubebuilder:printcolumn:name="Size",type=string,JSONPath=`.spec.template.spec.template.vmSize`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureMachinePoolTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the pool to copy.
	Spec AzureMachinePoolTemplateSpec `json:"spec,omitempty"`
}

// AzureMachinePoolTemplateList is a list of AzureMachinePoolTemplates.
// +kubebuilder:object:root=true
type AzureMachinePoolTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AzureMachinePoolTemplate `json:"items"`
}
