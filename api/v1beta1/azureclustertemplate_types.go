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
	Template AzureClusterTemplateResource `json:"template"`
}

// AzureClusterTemplateResource describes the AzureClusters to make.
type AzureClusterTemplateResource struct {
	// ObjectMeta holds their labels and annotations.
	ObjectMeta clusterv1.ObjectMeta `json:"metadata,omitempty,omitzero"`
	// Spec is their spec, before the class's patches. It cannot be changed.
	Spec AzureClusterTemplateResourceSpec `json:"spec"`
}

// AzureClusterTemplateResourceSpec is the part of an AzureCluster's spec that clusters can have in common.
// Each field means what it does there.
type AzureClusterTemplateResourceSpec struct {
	// Location is the Azure region. It may be empty if a patch sets it.
	Location string `json:"location"`
	// SubscriptionID defaults to the manager's AZURE_SUBSCRIPTION_ID.
	SubscriptionID string `json:"subscriptionID,omitempty"`
	// AzureEnvironment defaults to AzurePublicCloud.
	AzureEnvironment string `json:"azureEnvironment,omitempty"`
	// ExtendedLocation places the clusters in an edge zone.
	ExtendedLocation *ExtendedLocationSpec `json:"extendedLocation,omitempty"`
	// IdentityRef names the AzureClusterIdentity. It may be absent if a patch sets it.
	IdentityRef *corev1.ObjectReference `json:"identityRef,omitempty"`
	// AdditionalTags go on the clusters' Azure resources.
	AdditionalTags Tags `json:"additionalTags,omitempty"`
	// FailureDomains adjusts the region's zones, by name.
	// +kubebuilder:validation:MaxProperties=100
	FailureDomains map[string]FailureDomainSpec `json:"failureDomains,omitempty"`
	// NetworkSpec describes each cluster's network.
	NetworkSpec NetworkTemplateSpec `json:"networkSpec,omitempty,omitzero"`
	// BastionSpec asks for an Azure Bastion host.
	BastionSpec BastionTemplateSpec `json:"bastionSpec,omitempty,omitzero"`
	// CloudProviderConfigOverrides adds settings to azure.json.
	CloudProviderConfigOverrides *CloudProviderConfigOverrides `json:"cloudProviderConfigOverrides,omitempty"`
}

// NetworkTemplateSpec is the common part of a NetworkSpec.
type NetworkTemplateSpec struct {
	// Vnet describes the virtual network.
	Vnet VnetTemplateSpec `json:"vnet,omitempty,omitzero"`
	// Subnets are the subnets.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Subnets []SubnetTemplateSpec `json:"subnets,omitempty"`
	// APIServerLB fronts the API servers.
	APIServerLB *LoadBalancerTemplateSpec `json:"apiServerLB,omitempty"`
	// NodeOutboundLB gives egress to nodes that have no NAT gateway.
	NodeOutboundLB *LoadBalancerTemplateSpec `json:"nodeOutboundLB,omitempty"`
	// ControlPlaneOutboundLB gives egress to the control plane of a private cluster.
	ControlPlaneOutboundLB *LoadBalancerTemplateSpec `json:"controlPlaneOutboundLB,omitempty"`
	// AdditionalAPIServerLBPorts are further ports of the API server load balancer.
	// +kubebuilder:validation:MaxItems=256
	AdditionalAPIServerLBPorts []LoadBalancerPort `json:"additionalAPIServerLBPorts,omitempty"`
	// PrivateDNSZoneName defaults to the Cluster's name followed by .capz.io.
	PrivateDNSZoneName string `json:"privateDNSZoneName,omitempty"`
	// PrivateDNSZoneResourceGroup defaults to the cluster's group.
	PrivateDNSZoneResourceGroup string `json:"privateDNSZoneResourceGroup,omitempty"`
}

// VnetTemplateSpec is the common part of a VnetSpec.
type VnetTemplateSpec struct {
	// MustExist keeps the vnet and its group from being created, so that a mistyped name stalls.
	MustExist bool `json:"mustExist,omitempty"`
	// CIDRBlocks default to 10.0.0.0/8.
	// +kubebuilder:validation:MaxItems=256
	CIDRBlocks []string `json:"cidrBlocks,omitempty"`
	// Peerings connect the vnet to others.
	// +kubebuilder:validation:MaxItems=500
	Peerings []VnetPeeringSpec `json:"peerings,omitempty"`
	// Tags are not applied. Use additionalTags.
	Tags Tags `json:"tags,omitempty"`
}

// SubnetTemplateSpec is the common part of a SubnetSpec.
type SubnetTemplateSpec struct {
	// Name has a default that depends on the role.
	Name string `json:"name,omitempty"`
	// Role says what the subnet holds.
	Role SubnetRole `json:"role,omitempty"`
	// CIDRBlocks have a default that depends on the role.
	// +kubebuilder:validation:MaxItems=64
	CIDRBlocks []string `json:"cidrBlocks,omitempty"`
	// SecurityGroup holds the subnet's security rules.
	SecurityGroup SecurityGroupTemplateSpec `json:"securityGroup,omitempty,omitzero"`
	// NatGateway names the subnet's NAT gateway.
	NatGateway NatGatewayTemplateSpec `json:"natGateway,omitempty,omitzero"`
	// ServiceEndpoints route traffic for Azure services over Azure's backbone.
	// +listType=map
	// +listMapKey=service
	// +kubebuilder:validation:MaxItems=64
	ServiceEndpoints []ServiceEndpointSpec `json:"serviceEndpoints,omitempty"`
	// PrivateEndpoints give services an address in the subnet.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1000
	PrivateEndpoints []PrivateEndpointSpec `json:"privateEndpoints,omitempty"`
}

// SecurityGroupTemplateSpec is the common part of a SecurityGroup.
type SecurityGroupTemplateSpec struct {
	// SecurityRules are the group's rules.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1000
	SecurityRules []SecurityRule `json:"securityRules,omitempty"`
	// Tags are not applied. Use additionalTags.
	Tags Tags `json:"tags,omitempty"`
}

// NatGatewayTemplateSpec is the common part of a NatGateway.
type NatGatewayTemplateSpec struct {
	// Name has a default that depends on the subnet.
	Name string `json:"name,omitempty"`
}

// LoadBalancerTemplateSpec is the common part of a LoadBalancerSpec.
type LoadBalancerTemplateSpec struct {
	// Type is Public (the default) or Internal.
	Type LBType `json:"type,omitempty"`
	// SKU is always Standard.
	SKU string `json:"sku,omitempty"`
	// IdleTimeoutInMinutes is from 4 (the default) to 30.
	IdleTimeoutInMinutes *int32 `json:"idleTimeoutInMinutes,omitempty"`
}

// BastionTemplateSpec is the common part of a BastionSpec.
type BastionTemplateSpec struct {
	// AzureBastion creates an Azure Bastion host, even when empty.
	AzureBastion *AzureBastionTemplateSpec `json:"azureBastion,omitempty"`
}

// AzureBastionTemplateSpec is the common part of an AzureBastion.
type AzureBastionTemplateSpec struct {
	// Subnet defaults to AzureBastionSubnet at 10.255.255.224/27.
	Subnet SubnetTemplateSpec `json:"subnet,omitempty,omitzero"`
}
