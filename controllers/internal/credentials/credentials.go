// Package credentials turns an identity into ASO's Secret, and keeps both for as long as they are needed.
package credentials

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/identity"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const (
	reasonSecretMissing = "IdentitySecretNotFound"
	// conditionCredential is false while ASO works from a copy of a Secret that is no longer there.
	conditionCredential = "CredentialCurrent"

	untilThen = "; until then ASO keeps the credential that it has"

	// credentialFinalizer keeps ASO's Secret through a namespace's deletion: ASO cannot delete anything without it.
	credentialFinalizer = infrav1.AnnotationPrefix + "credential"
	// listedAnnotation says whether ASO's Secret for another subscription is from one of spec.subscriptionIdentities.
	listedAnnotation = infrav1.AnnotationPrefix + "listed-identity"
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

// Ensure keeps ASO's Secrets equal to the cluster's identities.
func Ensure(ctx context.Context, s *owner.Session, cluster *clusterspec.Cluster) error {
	subscriptions, err := subscriptionsOf(ctx, s, cluster)
	if err != nil {
		return err
	}
	var missing []string
	for _, subscription := range subscriptions {
		kept, err := ensureCopy(ctx, s, cluster, subscription)
		if err != nil {
			s.Note(conditionCredential, "", nil)
			return err
		}
		if kept != "" {
			missing = append(missing, kept)
		}
	}
	s.Note(conditionCredential, reasonSecretMissing, slices.Compact(missing))
	return nil
}

// EnsureIn makes ASO's Secrets for some other subscriptions, and for those of the owner's entries. From then on, the AzureCluster keeps them current.
func EnsureIn(ctx context.Context, s *owner.Session, cluster *clusterspec.Cluster, subscriptions []string) error {
	for _, subscription := range append(subscriptions, s.Extras.Subscriptions()...) {
		if _, err := ensureCopy(ctx, s, cluster, subscription); err != nil {
			return err
		}
	}
	return nil
}

// subscriptionsOf returns those whose Secrets are to be kept current. "" stands for the cluster's own.
func subscriptionsOf(ctx context.Context, s *owner.Session, cluster *clusterspec.Cluster) ([]string, error) {
	secrets := &corev1.SecretList{}
	peerings, err := asoservice.List[*network.VirtualNetworksVirtualNetworkPeering](ctx, s.ASO, s.AzureCluster)
	err = errors.Join(err, s.Find(ctx, secrets, s.AzureCluster.Namespace, byCredentialOwner, "AzureCluster/"+s.AzureCluster.Name))
	entries, entriesErr := s.ASO.EntryObjects(ctx, s.AzureCluster, resources.EntryKindsOf(s.AzureCluster))
	subscriptions, peered := sets.New(""), cluster.OtherSubscriptions(append(resources.IDs(peerings), resources.IDs(entries)...)...)
	if !s.External() {
		subscriptions.Insert(cluster.HubSubscriptions()...)
	}
	for _, secret := range secrets.Items {
		other, isOther := strings.CutPrefix(secret.Name, specs.CredentialName(s.ClusterName, "")+"-")
		_, listed := s.AzureCluster.OtherIdentities()[other]
		// An identity that has left the spec together with its peering or entry has still to delete that.
		if lastTask := !listed && secret.Annotations[listedAnnotation] == "true" && slices.Contains(peered, other); isOther && !lastTask {
			subscriptions.Insert(other)
		}
	}
	return sets.List(subscriptions), errors.Join(err, entriesErr)
}

// ensureCopy writes ASO's Secret for one subscription of a cluster.
func ensureCopy(ctx context.Context, s *owner.Session, cluster *clusterspec.Cluster, subscription string) (kept string, _ error) {
	key, listed := s.AzureCluster.OtherIdentities()[subscription]
	if !listed {
		key = s.AzureCluster.IdentityKey()
	}
	return fromIdentity(ctx, s, s.AzureCluster, key, specs.CredentialName(s.ClusterName, subscription), func(credential clusterspec.Credential, secret *corev1.Secret) (err error) {
		if subscription != "" {
			metav1.SetMetaDataAnnotation(&secret.ObjectMeta, listedAnnotation, strconv.FormatBool(listed))
		}
		secret.Data, err = cluster.ASOSecretData(credential, subscription)
		return err
	})
}

// fromIdentity writes one of ASO's Secrets. If that has outlasted the identity's own Secret, it says so.
func fromIdentity(ctx context.Context, s *owner.Session, holder client.Object, key client.ObjectKey, name string, fill func(clusterspec.Credential, *corev1.Secret) error) (kept string, _ error) {
	if s.NoASOSecrets {
		_, err := identity.Find(ctx, s.Client, key, holder.GetNamespace())
		return "", err
	}
	credential, err := Load(ctx, s.Env, key, holder.GetNamespace())
	if missing, ok := errors.AsType[asoservice.Problem](err); ok && missing.Code == reasonSecretMissing && hasCopy(ctx, s, name) {
		return missing.Message + untilThen, nil
	} else if err != nil {
		return "", err
	}
	return "", store(ctx, s, holder, name, func(secret *corev1.Secret) error {
		if err := fill(credential, secret); err != nil {
			return asoservice.Problemf(identity.Invalid, "%v", err)
		}
		return nil
	})
}

// hasCopy matters after clusterctl move, which brings ASO's Secret along, but not the one that it was made from.
func hasCopy(ctx context.Context, s *owner.Session, name string) bool {
	copied, _ := owner.Get[corev1.Secret](ctx, s.Env, s.Object.GetNamespace(), name, client.UnsafeDisableDeepCopy)
	return copied != nil
}

func store(ctx context.Context, s *owner.Session, holder client.Object, name string, fill func(*corev1.Secret) error) error {
	_, err := s.EnsureSecret(ctx, holder, name, func(secret *corev1.Secret) error {
		before := secret.Data
		if err := fill(secret); err != nil {
			return err
		}
		if len(before) > 0 && !clusterspec.SameSignIn(before, secret.Data) {
			now := time.Now().UTC()
			metav1.SetMetaDataAnnotation(&secret.ObjectMeta, owner.RevisionAnnotation, now.Format(time.RFC3339Nano))
			if name == specs.CredentialName(s.ClusterName, "") {
				s.SignIn.ChangedAt = now
			}
		}
		if s.WatchFilter != "" {
			// It says which manager releases the Secret once its holder has gone.
			secret.Labels[clusterv1.WatchLabel] = s.WatchFilter
		}
		if !owner.Deleting(secret) {
			controllerutil.AddFinalizer(secret, credentialFinalizer)
		}
		return nil
	})
	return err
}
