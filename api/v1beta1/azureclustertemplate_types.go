package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// AzureClusterTemplate is what a ClusterClass makes AzureClusters from.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azureclustertemplates,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:printcolumn:name="Location",type=string,JSONPath=`.spec.template.spec.location`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureClusterTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the template.
	Spec AzureClusterTemplateSpec `json:"spec,omitempty"`
}

// AzureClusterTemplateList is a list of AzureClusterTemplates.
//
// +kubebuilder:object:root=true
type AzureClusterTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AzureClusterTemplate `json:"items"`
}

// AzureClusterTemplateSpec holds the template.
type AzureClusterTemplateSpec struct {
	// Template describes the AzureClusters to make.
	// +optional
	Template AzureClusterTemplateResource `json:"template"`
}

// AzureClusterTemplateResource describes the AzureClusters to make.
type AzureClusterTemplateResource struct {
	// ObjectMeta holds their labels and annotations.
	ObjectMeta clusterv1.ObjectMeta `json:"metadata,omitempty,omitzero"`
	// Spec is their spec, before the class's patches. It cannot be changed.
	// +optional
	Spec AzureClusterTemplateResourceSpec `json:"spec"`
}

// AzureClusterTemplateResourceSpec is the part of an AzureCluster's spec that clusters can have in common.
// Each field means what it does there.
type AzureClusterTemplateResourceSpec struct {
	// Location is the Azure region. It may be empty if a patch sets it.
	// +optional
	Location string `json:"location"`
	// SubscriptionID defaults to the manager's AZURE_SUBSCRIPTION_ID.
	SubscriptionID string `json:"subscriptionID,omitempty"`
	// AzureEnvironment defaults to AzurePublicCloud.
	AzureEnvironment string `json:"azureEnvironment,omitempty"`
	// ExtendedLocation places the clusters in an edge zone.
	ExtendedLocation *ExtendedLocationSpec `json:"extendedLocation,omitempty"`
	// IdentityRef names the AzureClusterIdentity. It may be absent if a patch sets it.
	IdentityRef *corev1.ObjectReference `json:"identityRef,omitempty"`
	// SubscriptionIdentities name the identity to use in other subscriptions, for a peering, a private DNS zone or a role's scope.
	// In any that is not listed, identityRef is used.
	// +listType=map
	// +listMapKey=subscriptionID
	// +kubebuilder:validation:MaxItems=64
	SubscriptionIdentities []SubscriptionIdentity `json:"subscriptionIdentities,omitempty"`
	// AdditionalTags go on the clusters' Azure resources.
	AdditionalTags Tags `json:"additionalTags,omitempty"`
	// FailureDomains adjusts the region's zones, by name.
	// +kubebuilder:validation:MaxProperties=100
	FailureDomains map[string]FailureDomainSpec `json:"failureDomains,omitempty"`
	// NetworkSpec describes each cluster's network.
	NetworkSpec NetworkSpec `json:"networkSpec,omitempty,omitzero"`
	// BastionSpec asks for an Azure Bastion host.
	BastionSpec BastionTemplateSpec `json:"bastionSpec,omitempty,omitzero"`
	// CloudProviderConfigOverrides adds settings to azure.json.
	CloudProviderConfigOverrides *CloudProviderConfigOverrides `json:"cloudProviderConfigOverrides,omitempty"`

	Extras `json:",inline"`
}

// BastionTemplateSpec is the common part of a BastionSpec.
type BastionTemplateSpec struct {
	// AzureBastion creates an Azure Bastion host, even when empty.
	AzureBastion *AzureBastionTemplateSpec `json:"azureBastion,omitempty"`
}

// AzureBastionTemplateSpec is the common part of an AzureBastion.
type AzureBastionTemplateSpec struct {
	// Subnet defaults to AzureBastionSubnet at 10.255.255.224/27.
	Subnet SubnetSpec `json:"subnet,omitempty,omitzero"`
}
