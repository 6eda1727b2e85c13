package v1beta1

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// AzureClusterIdentity is an Azure identity, and the namespaces whose clusters may use it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azureclusteridentities,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Signed in",type=string,JSONPath=`.status.conditions[?(@.type=="SignedIn")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureClusterIdentity struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec describes the identity.
	Spec AzureClusterIdentitySpec `json:"spec,omitempty,omitzero"`
	// Status is what the controller last saw.
	Status AzureClusterIdentityStatus `json:"status,omitempty,omitzero"`
}

// AzureClusterIdentityList is a list of AzureClusterIdentities.
//
// +kubebuilder:object:root=true
type AzureClusterIdentityList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AzureClusterIdentity `json:"items"`
}

// IdentityType is a way of signing in to Azure.
// +kubebuilder:validation:Enum=ServicePrincipal;UserAssignedMSI;ManualServicePrincipal;ServicePrincipalCertificate;WorkloadIdentity;UserAssignedIdentityCredential
type IdentityType string

// The identity types. ManualServicePrincipal is an older name for ServicePrincipal.
const (
	ServicePrincipal               IdentityType = "ServicePrincipal"
	ManualServicePrincipal         IdentityType = "ManualServicePrincipal"
	ServicePrincipalCertificate    IdentityType = "ServicePrincipalCertificate"
	WorkloadIdentity               IdentityType = "WorkloadIdentity"
	UserAssignedMSI                IdentityType = "UserAssignedMSI"
	UserAssignedIdentityCredential IdentityType = "UserAssignedIdentityCredential"
)

// AzureClusterIdentitySpec describes an identity.
type AzureClusterIdentitySpec struct {
	// Type is how Azure Service Operator signs in. It cannot be changed.
	Type IdentityType `json:"type"`
	// TenantID is the identity's Microsoft Entra tenant.
	TenantID string `json:"tenantID"`
	// ClientID is the client ID of the application or managed identity.
	ClientID string `json:"clientID"`
	// ClientSecret names a service principal's Secret, by default in the identity's namespace. It holds
	// the key clientSecret or, for a certificate, the keys certificate and password.
	ClientSecret corev1.SecretReference `json:"clientSecret,omitempty,omitzero"`
	// CertPath is a certificate file in the manager's pod, which ServicePrincipalCertificate uses in place of a Secret.
	CertPath string `json:"certPath,omitempty"`
	// UserAssignedIdentityCredentialsPath is a credentials file in Azure Service Operator's pod, for UserAssignedIdentityCredential.
	UserAssignedIdentityCredentialsPath string `json:"userAssignedIdentityCredentialsPath,omitempty"`
	// UserAssignedIdentityCredentialsCloudType has no effect: each cluster's azureEnvironment picks the cloud.
	UserAssignedIdentityCredentialsCloudType string `json:"userAssignedIdentityCredentialsCloudType,omitempty"`
	// ResourceID is allowed with UserAssignedMSI and has no effect: clientID picks the identity.
	ResourceID string `json:"resourceID,omitempty"`
	// AllowedNamespaces says whose clusters may use the identity. When absent none may, not even
	// those in its own namespace. When empty all may.
	// +nullable
	AllowedNamespaces *AllowedNamespaces `json:"allowedNamespaces,omitempty"`
}

// AllowedNamespaces admits the namespaces that are listed or selected.
type AllowedNamespaces struct {
	// List names namespaces. An empty list admits none.
	// +nullable
	// +optional
	// +kubebuilder:validation:MaxItems=10000
	List []string `json:"list,omitzero"`
	// Selector picks namespaces by label. An empty selector admits none.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// AzureClusterIdentityStatus is the observed state of an AzureClusterIdentity.
type AzureClusterIdentityStatus struct {
	// Conditions describe the identity's state.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// ObservedGeneration is the generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
}

// SecretKey returns the Secret that holds the identity's credential, and false if it uses none.
func (i *AzureClusterIdentity) SecretKey() (types.NamespacedName, bool) {
	ref := i.Spec.ClientSecret
	uses := i.Spec.Type == ServicePrincipal || i.Spec.Type == ManualServicePrincipal ||
		i.Spec.Type == ServicePrincipalCertificate && i.Spec.CertPath == ""
	if !uses || ref.Name == "" {
		return types.NamespacedName{}, false
	}
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, i.Namespace), Name: ref.Name}, true
}

// Allows reports whether clusters in the namespace may use the identity.
func (i *AzureClusterIdentity) Allows(ns *corev1.Namespace) (bool, error) {
	allowed := i.Spec.AllowedNamespaces
	switch {
	case allowed == nil:
		return false, nil
	case allowed.List == nil && allowed.Selector == nil, slices.Contains(allowed.List, ns.Name):
		return true, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(allowed.Selector)
	if err != nil {
		return false, fmt.Errorf("spec.allowedNamespaces.selector of AzureClusterIdentity %s/%s: %w", i.Namespace, i.Name, err)
	}
	return !selector.Empty() && selector.Matches(labels.Set(ns.Labels)), nil
}
