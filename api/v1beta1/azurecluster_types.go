package v1beta1

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// AzureCluster is the Azure infrastructure that a cluster's machines share.
// In the defaults below, <name> is the name of the AzureCluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azureclusters,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels.cluster\.x-k8s\.io/cluster-name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Location",type=string,JSONPath=`.spec.location`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.spec.controlPlaneEndpoint.host`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the infrastructure that is wanted.
	Spec AzureClusterSpec `json:"spec,omitempty,omitzero"`
	// Status is what the controller last saw.
	// +kubebuilder:default={"observedGeneration":-1}
	Status AzureClusterStatus `json:"status,omitempty,omitzero"`
}

// AzureClusterList is a list of AzureClusters.
//
// +kubebuilder:object:root=true
type AzureClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AzureCluster `json:"items"`
}

// AzureClusterSpec describes a cluster's resource group, network and load balancers.
type AzureClusterSpec struct {
	// Location is the Azure region, as "eastus" or "East US". It cannot be changed.
	// +optional
	Location string `json:"location"`
	// SubscriptionID defaults to the manager's AZURE_SUBSCRIPTION_ID. It cannot be changed.
	SubscriptionID string `json:"subscriptionID,omitempty"`
	// ResourceGroup defaults to <name>. A group that already exists is used. It is deleted only if it has the cluster's tags,
	// you hand it over, or the cluster inherits it from the cluster that created it.
	ResourceGroup string `json:"resourceGroup,omitempty"`
	// AzureEnvironment is AzurePublicCloud (the default), AzureChinaCloud, AzureUSGovernmentCloud or AzureGermanCloud.
	AzureEnvironment string `json:"azureEnvironment,omitempty"`
	// ExtendedLocation places the cluster in an edge zone. It needs the EdgeZone feature gate.
	ExtendedLocation *ExtendedLocationSpec `json:"extendedLocation,omitempty"`
	// IdentityRef names the AzureClusterIdentity to use, by default in this namespace. It must be set.
	IdentityRef *corev1.ObjectReference `json:"identityRef,omitempty"`
	// SubscriptionIdentities name the identity to use in other subscriptions, for a peering, a private DNS zone or a role's scope.
	// In any that is not listed, identityRef is used.
	// +listType=map
	// +listMapKey=subscriptionID
	// +kubebuilder:validation:MaxItems=64
	SubscriptionIdentities []SubscriptionIdentity `json:"subscriptionIdentities,omitempty"`
	// AdditionalTags go on the cluster's Azure resources and on its machines.
	AdditionalTags Tags `json:"additionalTags,omitempty"`
	// FailureDomains adjusts the region's zones, by name. It cannot add a zone.
	// +kubebuilder:validation:MaxProperties=100
	FailureDomains map[string]FailureDomainSpec `json:"failureDomains,omitempty"`
	// NetworkSpec describes the virtual network, subnets and load balancers.
	NetworkSpec NetworkSpec `json:"networkSpec,omitempty,omitzero"`
	// BastionSpec asks for an Azure Bastion host.
	BastionSpec BastionSpec `json:"bastionSpec,omitempty,omitzero"`
	// CloudProviderConfigOverrides adds settings to azure.json. It cannot be changed.
	CloudProviderConfigOverrides *CloudProviderConfigOverrides `json:"cloudProviderConfigOverrides,omitempty"`
	// ControlPlaneEnabled is false when the control plane is hosted elsewhere. There is then
	// no API server load balancer, and something else must set controlPlaneEndpoint.
	// +kubebuilder:default=true
	ControlPlaneEnabled *bool `json:"controlPlaneEnabled,omitempty"`
	// ControlPlaneEndpoint is the API server's address. The controller fills in what is empty.
	ControlPlaneEndpoint APIEndpoint `json:"controlPlaneEndpoint,omitempty,omitzero"`

	Extras `json:",inline"`
}

// SubscriptionIdentity says who acts for the cluster in another subscription.
type SubscriptionIdentity struct {
	// SubscriptionID is the other subscription.
	SubscriptionID string `json:"subscriptionID"`
	// Name names an AzureClusterIdentity, which must admit the cluster's namespace.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Namespace is the identity's. It defaults to the cluster's.
	Namespace string `json:"namespace,omitempty"`
}

// APIEndpoint is a host and port. Unlike Cluster API's, it admits the empty values that CAPZ stores.
type APIEndpoint struct {
	// Host is a DNS name or an address. An AzureCluster's defaults to the DNS name of the API server's public IP, or to its name in the private DNS zone.
	// +kubebuilder:validation:MaxLength=512
	Host string `json:"host,omitempty"`
	// Port is 443 for AKS. An AzureCluster's defaults to the Cluster's apiServerPort, or 6443.
	Port int32 `json:"port,omitempty"`
}

// ExtendedLocationSpec names an edge zone.
type ExtendedLocationSpec struct {
	// Name is the edge zone, such as "losangeles".
	// +optional
	Name string `json:"name"`
	// Type is the kind of extended location.
	// +kubebuilder:validation:Enum=EdgeZone
	Type string `json:"type"`
}

// FailureDomainSpec adjusts one zone.
type FailureDomainSpec struct {
	// ControlPlane must be true for a listed zone to take control plane machines.
	ControlPlane bool `json:"controlPlane,omitempty"`
	// Attributes are passed on to Cluster API.
	// +kubebuilder:validation:MaxProperties=100
	Attributes map[string]string `json:"attributes,omitempty"`
}

// BastionSpec holds the cluster's bastion, if any.
type BastionSpec struct {
	// AzureBastion creates an Azure Bastion host, even when empty. Once set it cannot be changed.
	AzureBastion *AzureBastion `json:"azureBastion,omitempty"`
}

// AzureBastion describes an Azure Bastion host.
type AzureBastion struct {
	// Name defaults to <name>-azure-bastion.
	Name string `json:"name,omitempty"`
	// Subnet defaults to AzureBastionSubnet at 10.255.255.224/27. A security group or
	// route table that it names is attached, but not created.
	Subnet SubnetSpec `json:"subnet,omitempty,omitzero"`
	// PublicIP defaults to <name>-azure-bastion-pip.
	PublicIP PublicIPSpec `json:"publicIP,omitempty,omitzero"`
	// SKU is the bastion's tier.
	// +kubebuilder:default=Basic
	// +kubebuilder:validation:Enum=Basic;Standard
	SKU string `json:"sku,omitempty"`
	// EnableTunneling lets native clients connect. It needs the Standard SKU.
	// +kubebuilder:default=false
	EnableTunneling bool `json:"enableTunneling,omitempty"`
}

// CloudProviderConfigOverrides holds settings for the workload cluster's Azure cloud provider.
type CloudProviderConfigOverrides struct {
	// RateLimits limit the cloud provider's calls to Azure.
	// +kubebuilder:validation:MaxItems=64
	RateLimits []RateLimitSpec `json:"rateLimits,omitempty"`
	// BackOffs set how the cloud provider retries.
	BackOffs BackOffConfig `json:"backOffs,omitempty,omitzero"`
}

// RateLimitSpec is the rate limit of one of the cloud provider's Azure clients.
type RateLimitSpec struct {
	// Name picks the client. defaultRateLimit serves those that have no entry.
	// +kubebuilder:validation:Enum=defaultRateLimit;routeRateLimit;subnetsRateLimit;interfaceRateLimit;routeTableRateLimit;loadBalancerRateLimit;publicIPAddressRateLimit;securityGroupRateLimit;virtualMachineRateLimit;storageAccountRateLimit;diskRateLimit;snapshotRateLimit;virtualMachineScaleSetRateLimit;virtualMachineSizesRateLimit;availabilitySetRateLimit
	Name string `json:"name"`
	// Config is the limit.
	Config RateLimitConfig `json:"config,omitempty,omitzero"`
}

// RateLimitConfig is a pair of token buckets. What is left out takes the cloud provider's default.
type RateLimitConfig struct {
	// CloudProviderRateLimit turns the limit on.
	CloudProviderRateLimit bool `json:"cloudProviderRateLimit,omitempty"`
	// CloudProviderRateLimitQPS is the number of reads per second.
	CloudProviderRateLimitQPS *resource.Quantity `json:"cloudProviderRateLimitQPS,omitempty"`
	// CloudProviderRateLimitBucket is the largest burst of reads.
	CloudProviderRateLimitBucket int `json:"cloudProviderRateLimitBucket,omitempty"`
	// CloudProviderRateLimitQPSWrite is the number of writes per second.
	CloudProviderRateLimitQPSWrite *resource.Quantity `json:"cloudProviderRateLimitQPSWrite,omitempty"`
	// CloudProviderRateLimitBucketWrite is the largest burst of writes.
	CloudProviderRateLimitBucketWrite int `json:"cloudProviderRateLimitBucketWrite,omitempty"`
}

// BackOffConfig is a retry schedule. What is left out takes the cloud provider's default.
type BackOffConfig struct {
	// CloudProviderBackoff turns retries on.
	CloudProviderBackoff bool `json:"cloudProviderBackoff,omitempty"`
	// CloudProviderBackoffRetries is the number of retries.
	CloudProviderBackoffRetries int `json:"cloudProviderBackoffRetries,omitempty"`
	// CloudProviderBackoffExponent multiplies the delay after each retry.
	CloudProviderBackoffExponent *resource.Quantity `json:"cloudProviderBackoffExponent,omitempty"`
	// CloudProviderBackoffDuration is the first delay, in seconds.
	CloudProviderBackoffDuration int `json:"cloudProviderBackoffDuration,omitempty"`
	// CloudProviderBackoffJitter is the random share added to each delay.
	CloudProviderBackoffJitter *resource.Quantity `json:"cloudProviderBackoffJitter,omitempty"`
}

// AzureClusterStatus is the observed state of an AzureCluster.
type AzureClusterStatus struct {
	OwnerStatus `json:",inline"`

	// FailureDomains lists the zones that machines may use. It has no schema, so that the map
	// which CAPZ stored here can still be read.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	FailureDomains FailureDomains `json:"failureDomains,omitempty,omitzero"`
}

// IdentityKey returns the cluster's AzureClusterIdentity. The name is empty if it has none.
func (c *AzureCluster) IdentityKey() types.NamespacedName {
	ref := c.Spec.IdentityRef
	if ref == nil {
		return types.NamespacedName{}
	}
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, c.Namespace), Name: ref.Name}
}

// OtherIdentities returns the AzureClusterIdentities for other subscriptions, by their IDs in lower case.
func (c *AzureCluster) OtherIdentities() map[string]types.NamespacedName {
	keys := map[string]types.NamespacedName{}
	for _, entry := range c.Spec.SubscriptionIdentities {
		keys[strings.ToLower(entry.SubscriptionID)] = types.NamespacedName{Namespace: cmp.Or(entry.Namespace, c.Namespace), Name: entry.Name}
	}
	return keys
}

// IdentityKeys returns every AzureClusterIdentity that the cluster names, its own first.
func (c *AzureCluster) IdentityKeys() []types.NamespacedName {
	return slices.AppendSeq([]types.NamespacedName{c.IdentityKey()}, maps.Values(c.OtherIdentities()))
}
