package cluster

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

// ValidateIdentity returns every fault of a new identity or, given the old one, of an update.
func ValidateIdentity(obj, old *infrav1.AzureClusterIdentity, _ specs.Options) field.ErrorList {
	if old != nil && equality.Semantic.DeepEqual(obj.Spec, old.Spec) {
		return nil
	}
	faults := checkIdentity(obj).Faults
	if old != nil && obj.Spec.Type != old.Spec.Type {
		faults = append(faults, field.Forbidden(field.NewPath("spec", "type"),
			fmt.Sprintf("cannot be changed; restore %s, or create a new identity and point identityRef at it", old.Spec.Type)))
	}
	return faults
}

// IdentityWarnings says which fields of an identity have no effect, and what it lacks to be of use.
func IdentityWarnings(obj, _ *infrav1.AzureClusterIdentity, _ specs.Options) []string {
	return checkIdentity(obj).Warnings
}

func checkIdentity(identity *infrav1.AzureClusterIdentity) *findings.List {
	f, spec, path := &findings.List{}, identity.Spec, field.NewPath("spec")
	onlyWith := func(kind infrav1.IdentityType, name, value, warning string) {
		if value != "" && spec.Type != kind {
			f.Add(field.Forbidden(path.Child(name), fmt.Sprintf("is only for type %s; remove it", kind)))
		} else if value != "" && warning != "" {
			f.Warn(path.Child(name), warning)
		}
	}
	onlyWith(infrav1.UserAssignedMSI, "resourceID", spec.ResourceID, "has no effect; clientID picks the identity")
	onlyWith(infrav1.UserAssignedIdentityCredential, "userAssignedIdentityCredentialsPath", spec.UserAssignedIdentityCredentialsPath, "")
	onlyWith(infrav1.UserAssignedIdentityCredential, "userAssignedIdentityCredentialsCloudType", spec.UserAssignedIdentityCredentialsCloudType,
		"has no effect; each cluster's azureEnvironment picks the cloud")

	if spec.CertPath != "" && spec.Type != infrav1.ServicePrincipalCertificate {
		f.Warn(path.Child("certPath"), fmt.Sprintf("has no effect with type %s", spec.Type))
	}
	if _, used := identity.SecretKey(); !used && spec.ClientSecret.Name != "" {
		f.Warn(path.Child("clientSecret"), "has no effect, since this identity signs in without a Secret")
	}
	if spec.AllowedNamespaces == nil {
		f.Warn(path.Child("allowedNamespaces"), "is absent, so no cluster may use this identity; use {} to admit every namespace")
	} else {
		f.Add(metav1validation.ValidateLabelSelector(spec.AllowedNamespaces.Selector,
			metav1validation.LabelSelectorValidationOptions{}, path.Child("allowedNamespaces", "selector"))...)
	}
	return f
}
