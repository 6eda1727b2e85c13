package v1beta1

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// AzureManagedControlPlane is an AKS cluster with its resource group and network. It is deprecated in favour of
// AzureASOManagedControlPlane. In the defaults below, <name> is the name of this object, which the AKS cluster also has.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremanagedcontrolplanes,scope=Namespaced,categories=cluster-api,shortName=amcp
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:deprecatedversion:warning="AzureManagedControlPlane is deprecated; use AzureASOManagedControlPlane for new clusters"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels.cluster\.x-k8s\.io/cluster-name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.spec.controlPlaneEndpoint.host`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureManagedControlPlane struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what is wanted.
	Spec AzureManagedControlPlaneSpec `json:"spec,omitempty,omitzero"`
	// Status is what the controller last saw.
	// +kubebuilder:default={"observedGeneration":-1}
	Status AzureManagedControlPlaneStatus `json:"status,omitempty,omitzero"`
}

// AzureManagedControlPlaneList is a list of AzureManagedControlPlanes.
//
// +kubebuilder:object:root=true
type AzureManagedControlPlaneList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AzureManagedControlPlane `json:"items"`
}

// AzureManagedControlPlaneSpec describes an AKS cluster.
type AzureManagedControlPlaneSpec struct {
	AzureManagedControlPlaneClassSpec `json:",inline"`

	// NodeResourceGroupName is the group that AKS makes for the nodes. It defaults to MC_<group>_<name>_<location>, and cannot be changed.
	NodeResourceGroupName string `json:"nodeResourceGroupName,omitempty"`
	// DNSPrefix starts the API server's DNS name. It defaults to <name>, and cannot be changed.
	DNSPrefix string `json:"dnsPrefix,omitempty"`
	// SSHPublicKey is the nodes' key, in base64. If it is empty, a key is made and its private half discarded. It cannot be changed.
	SSHPublicKey *string `json:"sshPublicKey,omitempty"`
	// ControlPlaneEndpoint is the API server's address. The controller sets it.
	ControlPlaneEndpoint APIEndpoint `json:"controlPlaneEndpoint,omitempty,omitzero"`
}

// AzureManagedControlPlaneClassSpec is what AKS clusters can have in common.
type AzureManagedControlPlaneClassSpec struct {
	// Version is the Kubernetes version, as v1.34.1. It must be set, and cannot be lowered.
	// +kubebuilder:validation:MinLength=2
	Version string `json:"version,omitempty"`
	// Location is the Azure region. It must be set, and cannot be changed.
	Location string `json:"location,omitempty"`
	// SubscriptionID defaults to the manager's AZURE_SUBSCRIPTION_ID. It cannot be changed.
	SubscriptionID string `json:"subscriptionID,omitempty"`
	// ResourceGroupName defaults to the Cluster's name, and cannot be changed. A group that already exists is used,
	// and is deleted only if it proves to be the cluster's.
	ResourceGroupName string `json:"resourceGroupName,omitempty"`
	// AzureEnvironment defaults to AzurePublicCloud. It cannot be changed.
	AzureEnvironment string `json:"azureEnvironment,omitempty"`
	// IdentityRef names the AzureClusterIdentity to use, by default in this namespace. It must be set.
	IdentityRef *corev1.ObjectReference `json:"identityRef,omitempty"`
	// AdditionalTags go on the AKS cluster, its groups, its vnet and its private endpoints, but not on its pools.
	AdditionalTags Tags `json:"additionalTags,omitempty"`
	// SKU is the pricing tier.
	SKU *AKSSKU `json:"sku,omitempty"`
	// VirtualNetwork holds the nodes.
	VirtualNetwork AKSVirtualNetwork `json:"virtualNetwork,omitempty,omitzero"`
	// NetworkPlugin gives pods their addresses. It cannot be changed.
	// +kubebuilder:default=azure
	// +kubebuilder:validation:Enum=azure;kubenet;none
	NetworkPlugin string `json:"networkPlugin,omitempty"`
	// NetworkPluginMode takes pods' addresses from outside the vnet.
	// +kubebuilder:validation:Enum=overlay
	NetworkPluginMode string `json:"networkPluginMode,omitempty"`
	// NetworkPolicy enforces NetworkPolicies. It cannot be changed.
	// +kubebuilder:validation:Enum=azure;calico;cilium
	NetworkPolicy string `json:"networkPolicy,omitempty"`
	// NetworkDataplane carries pods' traffic. It cannot be changed.
	// +kubebuilder:validation:Enum=azure;cilium
	NetworkDataplane string `json:"networkDataplane,omitempty"`
	// OutboundType is how nodes reach the internet. It cannot be changed.
	// +kubebuilder:validation:Enum=loadBalancer;managedNATGateway;userAssignedNATGateway;userDefinedRouting
	OutboundType string `json:"outboundType,omitempty"`
	// DNSServiceIP lies in the Cluster's service range and ends in .10, as it does by default. It cannot be changed.
	DNSServiceIP string `json:"dnsServiceIP,omitempty"`
	// LoadBalancerSKU cannot be changed.
	// +kubebuilder:default=Standard
	// +kubebuilder:validation:Enum=Basic;Standard
	LoadBalancerSKU string `json:"loadBalancerSKU,omitempty"`
	// LoadBalancerProfile tunes outbound traffic.
	LoadBalancerProfile *AKSLoadBalancerProfile `json:"loadBalancerProfile,omitempty"`
	// APIServerAccessProfile limits who can reach the API server. Only its ranges can be changed.
	APIServerAccessProfile *AKSAPIServerAccessProfile `json:"apiServerAccessProfile,omitempty"`
	// HTTPProxyConfig sends the nodes' traffic through a proxy. It cannot be changed.
	HTTPProxyConfig *AKSHTTPProxyConfig `json:"httpProxyConfig,omitempty"`
	// Identity is the control plane's, by default one that Azure assigns.
	Identity *AKSIdentity `json:"identity,omitempty"`
	// KubeletUserAssignedIdentity is the Azure ID of the kubelets' identity.
	KubeletUserAssignedIdentity string `json:"kubeletUserAssignedIdentity,omitempty"`
	// AADProfile signs users in with Microsoft Entra. It cannot be removed.
	AADProfile *AKSAADProfile `json:"aadProfile,omitempty"`
	// DisableLocalAccounts leaves only Entra's accounts, and needs aadProfile. Once set it cannot be changed.
	DisableLocalAccounts *bool `json:"disableLocalAccounts,omitempty"`
	// OIDCIssuerProfile publishes the keys of service account tokens.
	OIDCIssuerProfile *AKSOIDCIssuerProfile `json:"oidcIssuerProfile,omitempty"`
	// SecurityProfile holds features that, once listed, can be disabled but not removed.
	SecurityProfile *AKSSecurityProfile `json:"securityProfile,omitempty"`
	// AddonProfiles lists add-ons. One can be disabled but not removed.
	// +kubebuilder:validation:MaxItems=64
	AddonProfiles []AKSAddonProfile `json:"addonProfiles,omitempty"`
	// AutoScalerProfile tunes the cluster autoscaler for all pools.
	AutoScalerProfile *AKSAutoScalerProfile `json:"autoscalerProfile,omitempty"`
	// AutoUpgradeProfile lets AKS upgrade the cluster.
	AutoUpgradeProfile *AKSAutoUpgradeProfile `json:"autoUpgradeProfile,omitempty"`
	// Extensions are installed in the cluster.
	// +kubebuilder:validation:MaxItems=64
	Extensions []AKSExtension `json:"extensions,omitempty"`
	// FleetsMember joins the cluster to a fleet.
	FleetsMember *AKSFleetsMember `json:"fleetsMember,omitempty"`
	// EnablePreviewFeatures picks ASO's v20251002preview for the cluster and its pools, in place of v1api20250801.
	// +kubebuilder:default=false
	EnablePreviewFeatures *bool `json:"enablePreviewFeatures,omitempty"`
	// ASOManagedClusterPatches are JSON merge patches, in JSON or YAML, applied in order to the whole ManagedCluster.
	// +kubebuilder:validation:MaxItems=64
	ASOManagedClusterPatches []string `json:"asoManagedClusterPatches,omitempty"`
	// MachineTemplate has no effect.
	MachineTemplate *AKSMachineTemplate `json:"machineTemplate,omitempty"`
}

// AKSMachineTemplate is empty, since an AKS control plane has no Machines.
type AKSMachineTemplate struct{}

// AzureManagedControlPlaneStatus is the observed state of an AKS cluster.
type AzureManagedControlPlaneStatus struct {
	AKSControlPlaneStatus `json:",inline"`

	// AutoUpgradeVersion is the version that AKS has reached on an upgrade channel.
	AutoUpgradeVersion string `json:"autoUpgradeVersion,omitempty"`
	// OIDCIssuerProfile is set while the issuer is enabled.
	OIDCIssuerProfile *AKSOIDCIssuerStatus `json:"oidcIssuerProfile,omitempty"`
}

// AKSOIDCIssuerStatus describes the cluster's OIDC issuer.
type AKSOIDCIssuerStatus struct {
	// IssuerURL is what a federated credential names as its issuer.
	IssuerURL string `json:"issuerURL,omitempty"`
}

// IdentityKey returns the control plane's AzureClusterIdentity. The name is empty if it has none.
func (c *AzureManagedControlPlane) IdentityKey() types.NamespacedName {
	ref := c.Spec.IdentityRef
	if ref == nil {
		return types.NamespacedName{}
	}
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, c.Namespace), Name: ref.Name}
}

// AzureManagedControlPlaneTemplate is what a ClusterClass makes AzureManagedControlPlanes from.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azuremanagedcontrolplanetemplates,scope=Namespaced,categories=cluster-api,shortName=amcpt
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:deprecatedversion:warning="AzureManagedControlPlaneTemplate is deprecated; use AzureASOManagedControlPlaneTemplate for new clusters"
type AzureManagedControlPlaneTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the template.
	Spec AzureManagedControlPlaneTemplateSpec `json:"spec,omitempty,omitzero"`
}

// AzureManagedControlPlaneTemplateList is a list of AzureManagedControlPlaneTemplates.
//
// +kubebuilder:object:root=true
type AzureManagedControlPlaneTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AzureManagedControlPlaneTemplate `json:"items"`
}

// AzureManagedControlPlaneTemplateSpec holds the template.
type AzureManagedControlPlaneTemplateSpec struct {
	// Template describes the objects to make.
	// +optional
	Template AzureManagedControlPlaneTemplateResource `json:"template"`
}

// AzureManagedControlPlaneTemplateResource is the metadata and spec of each copy.
type AzureManagedControlPlaneTemplateResource struct {
	// ObjectMeta holds the labels and annotations of each copy.
	ObjectMeta TemplateMeta `json:"metadata,omitempty,omitzero"`
	// Spec is their spec, before the class's patches.
	// +optional
	Spec AzureManagedControlPlaneClassSpec `json:"spec"`
}
