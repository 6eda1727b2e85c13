package owner

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// ConditionSignedIn says, on an identity, whether ASO's latest request with it could sign in.
const ConditionSignedIn = "SignedIn"

// findSignIn gathers what is known of the cluster's credential.
func (s *Session) findSignIn(ctx context.Context) error {
	key := s.AzureCluster.IdentityKey()
	identity, identityErr := Get[infrav1.AzureClusterIdentity](ctx, s.Env, key.Namespace, key.Name, client.UnsafeDisableDeepCopy)
	groups, err := asoservice.List[*resources.Group](ctx, s.ASO, s.AzureCluster)
	s.SignIn.IdentityWorks = identity != nil && meta.IsStatusConditionTrue(identity.Status.Conditions, ConditionSignedIn)
	s.SignIn.ChangedAt, _ = time.Parse(time.RFC3339Nano, s.CredentialRevision(ctx, s.Object)) // Without one, it has never changed.
	for _, group := range groups {
		s.SignIn.Note(asoservice.Observe(group))
	}
	return errors.Join(identityErr, err)
}

// CredentialRevision returns when the credential of an object's cluster last changed, or "" if it never has.
func (e *Env) CredentialRevision(ctx context.Context, obj client.Object) string {
	secret, _ := Get[corev1.Secret](ctx, e, obj.GetNamespace(), specs.CredentialName(ClusterNameOf(obj), ""), client.UnsafeDisableDeepCopy)
	if secret == nil {
		return ""
	}
	return secret.Annotations[RevisionAnnotation]
}
