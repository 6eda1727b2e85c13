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
	secret, secretErr := Get[corev1.Secret](ctx, s.Env, s.AzureCluster.Namespace, specs.CredentialName(s.ClusterName, ""), client.UnsafeDisableDeepCopy)
	groups, err := asoservice.List[*resources.Group](ctx, s.ASO, s.AzureCluster)
	s.SignIn.IdentityWorks = identity != nil && meta.IsStatusConditionTrue(identity.Status.Conditions, ConditionSignedIn)
	if secret != nil {
		s.SignIn.ChangedAt, _ = time.Parse(time.RFC3339Nano, secret.Annotations[RevisionAnnotation]) // Without one, it has never changed.
	}
	for _, group := range groups {
		s.SignIn.Note(asoservice.Observe(group))
	}
	return errors.Join(identityErr, secretErr, err)
}
