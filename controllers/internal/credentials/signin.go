package credentials

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azureclusteridentities/status,verbs=patch

// ReportSignIn tells each of the cluster's identities what ASO's latest answer with it was.
func ReportSignIn(ctx context.Context, s *owner.Session, live []client.Object) (err error) {
	latest, others := map[client.ObjectKey]asoservice.Observation{}, s.AzureCluster.OtherIdentities()
	for _, obj := range live {
		key, listed := others[specs.Subscription(resources.ID(obj))]
		signIn := resources.SignIn{}
		if _, isGroup := obj.(*resources.Group); isGroup {
			key, signIn = s.AzureCluster.IdentityKey(), s.SignIn
		} else if !listed {
			continue
		}
		if seen := asoservice.Observe(obj); !seen.Writable && signIn.Tested(seen) && !seen.At.Before(latest[key].At) {
			latest[key] = seen
		}
	}
	for key, seen := range latest {
		verdict := metav1.Condition{Type: owner.ConditionSignedIn, Status: metav1.ConditionTrue, Reason: owner.ConditionSignedIn, LastTransitionTime: metav1.NewTime(seen.At)}
		if seen.SignIn.Code != "" {
			verdict.Status, verdict.Reason, verdict.Message = metav1.ConditionFalse, seen.SignIn.Code, seen.SignIn.Message
		}
		err = errors.Join(err, storeVerdict(ctx, s, key, verdict))
	}
	return err
}

// storeVerdict keeps the later of two, since the clusters that share an identity learn at different times.
func storeVerdict(ctx context.Context, s *owner.Session, key client.ObjectKey, verdict metav1.Condition) error {
	identity, err := owner.Get[infrav1.AzureClusterIdentity](ctx, s.Env, key.Namespace, key.Name)
	if identity == nil {
		return err
	}
	known := meta.FindStatusCondition(identity.Status.Conditions, owner.ConditionSignedIn)
	if known != nil && (known.Reason == verdict.Reason || verdict.LastTransitionTime.Before(&known.LastTransitionTime)) {
		return nil
	}
	stored := identity.DeepCopy()
	identity.Status.Conditions = []metav1.Condition{verdict}
	return client.IgnoreNotFound(s.Writer.PatchStatus(ctx, identity, client.MergeFrom(stored)))
}
