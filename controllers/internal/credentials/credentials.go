// Package credentials turns an identity into ASO's Secret, and keeps both for as long as they are needed.
package credentials

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/identity"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const (
	reasonSecretMissing = "IdentitySecretNotFound"
	// conditionCredential is false while ASO works from a copy of a Secret that is no longer there.
	conditionCredential = "CredentialCurrent"

	// credentialFinalizer keeps ASO's Secret through a namespace's deletion: ASO cannot delete anything without it.
	credentialFinalizer = infrav1.AnnotationPrefix + "credential"
)

// Load returns an identity with its secret material, if the namespace may use it.
func Load(ctx context.Context, e *owner.Env, key client.ObjectKey, namespace string) (credential clusterspec.Credential, err error) {
	if credential.Identity, err = identity.Find(ctx, e.Client, key, namespace); err != nil {
		return clusterspec.Credential{}, err
	}
	spec := credential.Identity.Spec
	if secretKey, ok := credential.Identity.SecretKey(); ok {
		secret, err := e.Secrets.Get(ctx, secretKey)
		if err != nil {
			return credential, err
		}
		if secret == nil {
			return credential, asoservice.Problemf(reasonSecretMissing, "AzureClusterIdentity %s: spec.clientSecret: Secret %s does not exist; create it", key.Name, secretKey)
		}
		credential.Secret = secret.Data
	} else if spec.Type == infrav1.ServicePrincipalCertificate && spec.CertPath != "" {
		certificate, err := readCertificate(spec.CertPath)
		if err != nil {
			return credential, asoservice.Problemf(identity.Invalid, "AzureClusterIdentity %s: spec.certPath: %v", key.Name, err)
		}
		credential.Secret = map[string][]byte{"certificate": certificate}
	}
	return credential, nil
}

// Ensure keeps ASO's Secret equal to the identity, and keeps the identity from being deleted.
func Ensure(ctx context.Context, s *owner.Session, key client.ObjectKey, cluster *clusterspec.Cluster) error {
	namespace, name := s.Object.GetNamespace(), owner.ASOSecretName(s.ClusterName)
	if s.NoASOSecrets {
		_, err := identity.Find(ctx, s.Client, key, namespace)
		return err
	}
	credential, err := Load(ctx, s.Env, key, namespace)
	if missing, ok := errors.AsType[asoservice.Problem](err); ok && missing.Code == reasonSecretMissing {
		// clusterctl move brings ASO's Secret along, but not the identity's.
		if copied, _ := owner.Get[corev1.Secret](ctx, s.Env, namespace, name); copied != nil {
			s.Note(conditionCredential, missing.Code, []string{missing.Message + "; until then ASO keeps the credential that it has"})
			return nil
		}
	}
	if s.Note(conditionCredential, "", nil); err != nil {
		return err
	}
	data, err := cluster.ASOSecretData(credential)
	if err != nil {
		return asoservice.Problemf(identity.Invalid, "%v", err)
	}
	if _, err := s.EnsureSecret(ctx, s.Object, name, func(secret *corev1.Secret) error {
		secret.Data = data
		if s.WatchFilter != "" {
			// It says which manager releases the Secret once the AzureCluster has gone.
			secret.Labels[clusterv1.WatchLabel] = s.WatchFilter
		}
		if !owner.Deleting(secret) {
			controllerutil.AddFinalizer(secret, credentialFinalizer)
		}
		return nil
	}); err != nil {
		return err
	}
	return Protect(ctx, s.Client, s.Writer, client.ObjectKeyFromObject(s.Object), key)
}
