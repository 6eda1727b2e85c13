package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const (
	reasonIdentityMissing     = "IdentityNotFound"
	reasonIdentityInvalid     = "InvalidIdentity"
	reasonSecretMissing       = "IdentitySecretNotFound"
	reasonNamespaceNotAllowed = "NamespaceNotAllowedByIdentity"

	// conditionCredential is false while ASO works from a copy of a Secret that is no longer there.
	conditionCredential = "CredentialCurrent"

	// credentialFinalizer keeps ASO's Secret through a namespace's deletion: ASO cannot delete anything without it.
	credentialFinalizer = prefix + "credential"
)

func asoSecretName(clusterName string) string { return clusterName + "-aso-secret" }

// allowedIdentity returns the cluster's identity, if the cluster's namespace may use it.
func (e *env) allowedIdentity(ctx context.Context, azureCluster *infrav1.AzureCluster) (*infrav1.AzureClusterIdentity, error) {
	key := azureCluster.IdentityKey()
	identity, err := get[infrav1.AzureClusterIdentity](ctx, e, key.Namespace, key.Name)
	if err != nil {
		return nil, err
	}
	if identity == nil {
		return nil, problem(reasonIdentityMissing, "spec.identityRef: AzureClusterIdentity %s does not exist; create it", key)
	}
	namespace := &corev1.Namespace{}
	if err := e.client.Get(ctx, client.ObjectKey{Name: azureCluster.Namespace}, namespace); err != nil {
		return nil, err
	}
	switch allowed, err := identity.Allows(namespace); {
	case err != nil:
		return nil, problem(reasonIdentityInvalid, "%v", err)
	case !allowed:
		return nil, problem(reasonNamespaceNotAllowed,
			"AzureClusterIdentity %s does not admit namespace %s; add it to the identity's spec.allowedNamespaces", key, namespace.Name)
	}
	return identity, nil
}

// credential returns the cluster's identity with its secret material.
func (e *env) credential(ctx context.Context, azureCluster *infrav1.AzureCluster) (clusterspec.Credential, error) {
	identity, err := e.allowedIdentity(ctx, azureCluster)
	if err != nil {
		return clusterspec.Credential{}, err
	}
	credential := clusterspec.Credential{Identity: identity}
	if key, ok := identity.SecretKey(); ok {
		secret, err := e.secrets.get(ctx, key)
		if err != nil {
			return credential, err
		}
		if secret == nil {
			return credential, problem(reasonSecretMissing, "AzureClusterIdentity %s: spec.clientSecret: Secret %s does not exist; create it", identity.Name, key)
		}
		credential.Secret = secret.Data
	} else if identity.Spec.Type == infrav1.ServicePrincipalCertificate && identity.Spec.CertPath != "" {
		certificate, err := readCertificate(identity.Spec.CertPath)
		if err != nil {
			return credential, problem(reasonIdentityInvalid, "AzureClusterIdentity %s: spec.certPath: %v", identity.Name, err)
		}
		credential.Secret = map[string][]byte{"certificate": certificate}
	}
	return credential, nil
}

// ensureCredential keeps ASO's Secret equal to the identity, and keeps the identity from being deleted.
func (s *clusterScope) ensureCredential(ctx context.Context) error {
	if s.NoASOSecrets {
		_, err := s.allowedIdentity(ctx, s.azureCluster)
		return err
	}
	credential, err := s.credential(ctx, s.azureCluster)
	if missing, ok := errors.AsType[asoservice.Problem](err); ok && missing.Code == reasonSecretMissing {
		// clusterctl move brings ASO's Secret along, but not the identity's.
		if copied, _ := get[corev1.Secret](ctx, s.env, s.azureCluster.Namespace, asoSecretName(s.clusterName)); copied != nil {
			s.note(conditionCredential, missing.Code, []string{missing.Message + "; until then ASO keeps the credential that it has"})
			return nil
		}
	}
	if s.note(conditionCredential, "", nil); err != nil {
		return err
	}
	data, err := s.specs.ASOSecretData(credential)
	if err != nil {
		return problem(reasonIdentityInvalid, "%v", err)
	}
	if _, err := s.ensureSecret(ctx, s.azureCluster, asoSecretName(s.clusterName), func(secret *corev1.Secret) error {
		secret.Data = data
		if s.WatchFilter != "" {
			// It says which manager releases the Secret once the AzureCluster has gone.
			secret.Labels[clusterv1.WatchLabel] = s.WatchFilter
		}
		if !deleting(secret) {
			controllerutil.AddFinalizer(secret, credentialFinalizer)
		}
		return nil
	}); err != nil {
		return err
	}
	return s.holdIdentity(ctx, s.azureCluster, s.azureCluster.IdentityKey())
}
