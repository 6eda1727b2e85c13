package owner

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	aksspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
)

// Session is one reconcile of one owner.
type Session struct {
	*Env
	// Writer is for all but ASO objects. The next session waits until the cache shows its writes.
	Writer asoservice.Writer
	// Stored is the Object as the API server has it.
	Object, Stored         infrav1.Owner
	ClusterName, ClusterID string
	// AdoptsTagged is as in [asoservice.Marks].
	AdoptsTagged bool
	// These two are nil if they are not there.
	Cluster      *clusterv1.Cluster
	AzureCluster *infrav1.AzureCluster
	// Root is the Cluster's infrastructure, of whichever kind, or nil. It holds what the cluster's owners share.
	Root infrav1.Owner
	// SignIn is about the AzureCluster's own credential.
	SignIn resources.SignIn
	// Doomed is the group whose deletion takes its contents with it, or "".
	Doomed string
	// Extras is nil until ResolveExtras has succeeded.
	Extras *extra.Extras
	// versions are those of the Secrets and ConfigMaps that its entries read.
	versions map[extra.Source]string
	// PausedWith, if set, is the pool whose pause, and whose word on its deletion, this object shares.
	PausedWith infrav1.Owner
	// NamespaceDeleting is set while the object's namespace is being deleted.
	NamespaceDeleting bool
	// MembersOldTags is, for an AzureCluster, the sum of its machines' and pools' status.oldTags.
	MembersOldTags int
	// StaysReady keeps the Ready condition true while a provisioned object is only waiting for an edit to go through.
	StaysReady bool
	// reported is set once the conditions describe the spec as it is now.
	reported bool
	// queued is set if the owner waits for its turn.
	queued bool
}

type ownerPointer[T any] interface {
	*T
	infrav1.Owner
}

// sessionKey keeps a session's own writes from stopping its table, which waits only for those of ASO objects.
func sessionKey(obj client.Object) types.UID { return obj.GetUID() + "/session" }

// WithSession turns the reconcile of one owner into a reconciler. It starts only once the cache shows the writes of
// the last one, since acting on older objects would repeat a write or an event. gone may be nil.
func WithSession[T any, P ownerPointer[T]](e *Env, run func(context.Context, *Session, P) (ctrl.Result, error), gone reconcile.Func) reconcile.Func {
	return func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		obj, err := Peek[T, P](ctx, e, request.Namespace, request.Name)
		if obj != nil {
			if asoservice.IsOutline(obj) {
				return ctrl.Result{}, nil
			}
			if e.ASO.Behind(ctx, obj.GetUID()) || e.ASO.Behind(ctx, sessionKey(obj)) {
				return ctrl.Result{RequeueAfter: e.cacheRetry()}, nil
			}
			// The cache may have caught up only after the first read.
			obj, err = Get[T, P](ctx, e, request.Namespace, request.Name)
		}
		if obj == nil {
			if err == nil && gone != nil {
				return gone(ctx, request)
			}
			return ctrl.Result{}, err
		}
		s := &Session{Env: e, Writer: e.ASO.Writer(sessionKey(obj)), Object: obj, Stored: CopyOf(obj), ClusterName: ClusterNameOf(obj)}
		Recall(obj)
		// CAPZ's conditions have no reason when true, and the API server would refuse them if they were sent back.
		obj.SetConditions(slices.DeleteFunc(obj.GetConditions(), func(c metav1.Condition) bool { return c.ObservedGeneration == 0 }))
		if err := s.loadCluster(ctx); err != nil {
			return ctrl.Result{}, err
		}
		return run(ctx, s, obj)
	}
}

func (s *Session) loadCluster(ctx context.Context) (err error) {
	if s.Cluster, err = Get[clusterv1.Cluster](ctx, s.Env, s.Object.GetNamespace(), s.ClusterName); err != nil {
		return err
	}
	if self, isCluster := s.Object.(*infrav1.AzureCluster); isCluster {
		s.AzureCluster = self
	} else if s.AzureCluster, err = s.AzureClusterOf(ctx, s.Cluster); err != nil {
		return err
	}
	if s.Cluster == nil && s.AzureCluster == nil {
		left := &infrav1.AzureClusterList{}
		if err := s.Find(ctx, left, s.Object.GetNamespace(), ByCluster, s.ClusterName); err != nil {
			return err
		}
		if len(left.Items) > 0 {
			s.AzureCluster = left.Items[0].DeepCopy()
			Recall(s.AzureCluster)
		}
	}
	if aksspec.RoleOf(s.Object) != 0 {
		s.AzureCluster = nil
		if s.Root, err = s.aksRoot(ctx); err != nil {
			return err
		}
	} else if s.AzureCluster != nil {
		s.Root = s.AzureCluster
		if err := s.findSignIn(ctx); err != nil {
			return err
		}
	}
	namespace, err := Get[corev1.Namespace](ctx, s.Env, "", s.Object.GetNamespace(), client.UnsafeDisableDeepCopy)
	if err != nil {
		return err
	}
	s.NamespaceDeleting = namespace != nil && Deleting(namespace)
	if s.ClusterID, err = s.findClusterID(ctx); err != nil {
		return err
	}
	return s.findAdoptsTagged(ctx)
}

// External reports whether someone else manages the cluster's network.
func (s *Session) External() bool {
	return s.AzureCluster != nil && annotations.IsExternallyManaged(s.AzureCluster)
}

// Base returns what every table reads.
func (s *Session) Base() resources.Base {
	return resources.Base{
		Object: s.Object, Stamps: s.marks(), Deleting: Deleting(s.Object), LiveTags: s.Specs.LiveTags, Keep: s.KeepsResources(), Doomed: s.Doomed, Heir: s.AzureCluster,
		Extras: s.Extras, EntryKinds: resources.EntryKindsOf(s.Object), Versions: s.versions,
	}
}

// ClusterDeleting does not wait for a namespace's deletion to reach the Cluster: it may reach a machine first.
func (s *Session) ClusterDeleting() bool {
	return s.Cluster != nil && (Deleting(s.Cluster) || s.NamespaceDeleting)
}

func (s *Session) Annotate(key, value string) {
	metav1.SetMetaDataAnnotation(objectMeta(s.Object), key, value)
}

func CopyOf[T client.Object](obj T) T { return obj.DeepCopyObject().(T) }
