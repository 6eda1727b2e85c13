package webhooks

import (
	"context"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

// identityAccess refuses an identity whose author may not read its credential. The manager may read every Secret,
// and copies the credential into each namespace that the identity admits.
type identityAccess struct{ client client.Client }

func (a identityAccess) check(ctx context.Context, user authenticationv1.UserInfo, identity, old *infrav1.AzureClusterIdentity) (field.ErrorList, error) {
	if old != nil && equality.Semantic.DeepEqual(identity.Spec, old.Spec) {
		return nil, nil
	}
	// Without a namespace and a name, this stands for every Secret.
	needed := authorizationv1.ResourceAttributes{Verb: "get", Version: "v1", Resource: "secrets"}
	const askInstead = "or ask for an identity that admits your namespace"
	podFile := func(name, pod string) *field.Error {
		return field.Forbidden(field.NewPath("spec", name), fmt.Sprintf(
			"a file in %s pod is only for users who may get Secrets in all namespaces, and %s may not; use a type with spec.clientSecret, %s", pod, user.Username, askInstead))
	}
	var refusal *field.Error
	switch key, usesSecret := identity.SecretKey(); {
	case usesSecret:
		needed.Namespace, needed.Name = key.Namespace, key.Name
		refusal = field.Forbidden(field.NewPath("spec", "clientSecret"), fmt.Sprintf(
			"%s may not get Secret %s; name a Secret that you may read, ask for the right to get this one, %s", user.Username, key, askInstead))
	case identity.Spec.Type == infrav1.ServicePrincipalCertificate && identity.Spec.CertPath != "":
		refusal = podFile("certPath", "the manager's")
	case identity.Spec.UserAssignedIdentityCredentialsPath != "":
		refusal = podFile("userAssignedIdentityCredentialsPath", "ASO's")
	default:
		return nil, nil
	}

	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		ResourceAttributes: &needed, User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	if err := a.client.Create(ctx, review); err != nil {
		return nil, fmt.Errorf("checking the access of %s to the identity's credential: %w", user.Username, err)
	}
	if review.Status.Allowed {
		return nil, nil
	}
	return field.ErrorList{refusal}, nil
}
