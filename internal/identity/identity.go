// Package identity finds the AzureClusterIdentity that a cluster may use, for the manager and for capaso.
package identity

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// The codes of the problems that Find returns.
const (
	Missing    = "IdentityNotFound"
	Invalid    = "InvalidIdentity"
	NotAllowed = "NamespaceNotAllowedByIdentity"
)

// Find returns the identity if it exists, and an [asoservice.Problem] unless the namespace may use it.
func Find(ctx context.Context, reader client.Reader, key client.ObjectKey, from string) (*infrav1.AzureClusterIdentity, error) {
	found, namespace := &infrav1.AzureClusterIdentity{}, &corev1.Namespace{}
	if err := reader.Get(ctx, key, found); apierrors.IsNotFound(err) {
		return nil, asoservice.Problemf(Missing, "spec.identityRef: AzureClusterIdentity %s does not exist; create it", key)
	} else if err := errors.Join(err, reader.Get(ctx, client.ObjectKey{Name: from}, namespace)); err != nil {
		return nil, err
	}
	switch allowed, err := found.Allows(namespace); {
	case err != nil:
		return found, asoservice.Problemf(Invalid, "%v", err)
	case !allowed:
		return found, asoservice.Problemf(NotAllowed, "AzureClusterIdentity %s does not admit namespace %s; add it to the identity's spec.allowedNamespaces", key, from)
	}
	return found, nil
}
