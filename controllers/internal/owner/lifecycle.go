package owner

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/pacing"
)

const (
	StalledRetry = 10 * time.Second
	// UnwatchedRecheck is how often to read what sends no event: a certificate file, and the Secrets and ConfigMaps of entries.
	UnwatchedRecheck = 10 * time.Minute
	// CacheRetry is when to look again at a cache that was behind, in case no event says that it has caught up.
	CacheRetry = 100 * time.Millisecond
)

// Lifecycle is what differs between the kinds that own ASO objects.
type Lifecycle interface {
	Reconcile(ctx context.Context) asoservice.Result
	Pause(ctx context.Context) asoservice.Result
	// Discover gives every resource an object. It runs to its end once, before the first delete.
	Discover(ctx context.Context) asoservice.Result
	Delete(ctx context.Context) asoservice.Result
}

// Run is the reconcile that all owners share.
func (s *Session) Run(ctx context.Context, finalizer string, steps Lifecycle) (ctrl.Result, error) {
	_, moving := s.Object.GetAnnotations()[kinds.DeleteForMoveAnnotation]
	if moving || (Deleting(s.Object) && !controllerutil.ContainsFinalizer(s.Object, finalizer)) {
		return ctrl.Result{}, nil
	}
	ctx, span := otel.Tracer(FieldOwner).Start(ctx, "reconcile "+kinds.Of(s.Object).Kind, trace.WithAttributes(
		attribute.String("k8s.namespace.name", s.Object.GetNamespace()), attribute.String("name", s.Object.GetName()), attribute.String("cluster", s.ClusterName)))
	defer span.End()

	if (HasPins(s.Object) || len(s.Object.State().Remembered) > 0) && !Deleting(s.Object) && s.ClusterName != "" {
		// kubectl replace drops it, paused or not.
		controllerutil.AddFinalizer(s.Object, finalizer)
	}
	s.noteAdoptsTagged()
	pause := func() asoservice.Result {
		if s.ClusterName == "" {
			return asoservice.Result{} // The objects would be labelled for no cluster.
		}
		return steps.Pause(ctx)
	}
	var result asoservice.Result
	switch cause := s.PausedBy(); {
	case cause != "":
		result = pause()
		s.reportPaused(cause, result)
	case Deleting(s.Object) && s.vanished():
		result = s.awaitWord().And(asoservice.Result{Err: pause().Err})
		s.reportDeleting(reasonClusterVanished, result)
	case Deleting(s.Object):
		if uninstalled, err := s.uninstalled(ctx); err != nil {
			return ctrl.Result{}, err
		} else if uninstalled {
			result = s.awaitWordOnCRD().And(asoservice.Result{Err: pause().Err})
			s.reportDeleting(reasonCRDDeleted, result)
		} else {
			result = s.runDelete(ctx, finalizer, steps)
		}
	case s.Cluster == nil:
		s.reportReady(WaitingFor(reasonWaitingForCluster, "waiting for a Cluster to own this object"))
	case s.ClusterDeleting():
		// Until this object's turn comes, nothing may be created.
		paused := pause()
		result = asoservice.Result{Err: paused.Err, RetryAfter: paused.RetryAfter}
	default:
		controllerutil.AddFinalizer(s.Object, finalizer)
		// clusterctl looks for this before it pauses the cluster, so it has to be there already.
		s.Annotate(kinds.BlockMoveAnnotation, "true")
		if s.Root != nil {
			s.Annotate(infrav1.ClusterIDAnnotation, s.ClusterID)
		}
		if err := s.noteKept(ctx); errors.Is(err, ErrStale) {
			return ctrl.Result{RequeueAfter: CacheRetry}, nil
		} else if result = asoservice.ResultOf(err); err == nil {
			result = steps.Reconcile(ctx)
		}
		if s.queued {
			return ctrl.Result{}, nil
		}
		s.reportReady(result)
	}
	priority := 0
	if result.RetryAfter = s.nextLook(result); len(result.Stalled) > 0 && !Deleting(s.Object) {
		priority = handler.LowPriority
	}

	s.observeTimeToReady()
	err := s.Save(ctx)
	if gone := Deleting(s.Object) && !controllerutil.ContainsFinalizer(s.Object, finalizer); err == nil && !gone {
		var putOff time.Duration
		putOff, err = s.saveStatus(ctx, result)
		result = result.After(putOff)
	}
	if errors.Is(err, ErrStale) {
		result, err = result.After(s.cacheRetry()), nil
	}
	if err = errors.Join(result.Err, err); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: result.RetryAfter, Priority: &priority}, nil
}

// nextLook retries a stalled owner, since not every cause is watched: a bootstrap Secret is not.
func (s *Session) nextLook(result asoservice.Result) time.Duration {
	if len(s.versions) > 0 {
		result = result.After(UnwatchedRecheck)
	}
	if len(result.Stalled) == 0 {
		s.stalled.Delete(s.Object.GetUID())
		return result.RetryAfter
	}
	next := pacing.StalledWait(result.After(StalledRetry).RetryAfter, s.stalled.Len(), rand.Float64())
	s.stalled.Set(s.Object.GetUID(), nil, next+StalledRetry)
	return next
}

func (s *Session) runDelete(ctx context.Context, finalizer string, steps Lifecycle) asoservice.Result {
	// Once the condition says Deleting, a missing object is one that we deleted.
	if conditions.GetReason(s.Object, clusterv1.DeletingCondition) != clusterv1.DeletingReason {
		if result := steps.Discover(ctx); !result.Done() {
			s.reportDeleting(reasonPreparing, result)
			return result
		}
	}
	if err := s.noteKept(ctx); err != nil {
		return asoservice.ResultOf(err).After(CacheRetry)
	}
	result := steps.Delete(ctx)
	if result.Undiscovered {
		s.reportDeleting(reasonPreparing, result)
		return result
	}
	s.reportDeleting(clusterv1.DeletingReason, result)
	if result.Done() {
		controllerutil.RemoveFinalizer(s.Object, finalizer)
	}
	return result
}

// PausedBy says why the object is paused, or returns "". Cluster API's helper overlooks the Cluster's annotation.
func (s *Session) PausedBy() string {
	switch {
	case s.Cluster != nil && ptr.Deref(s.Cluster.Spec.Paused, false):
		return "the Cluster has spec.paused"
	case s.Cluster != nil && annotations.HasPaused(s.Cluster):
		return "the Cluster has the annotation " + clusterv1.PausedAnnotation
	case annotations.HasPaused(s.Object):
		return "this object has the annotation " + clusterv1.PausedAnnotation
	case s.PausedWith != nil && annotations.HasPaused(s.PausedWith):
		return s.PausedWith.GetName() + " has the annotation " + clusterv1.PausedAnnotation
	}
	return ""
}

// reportPaused lets clusterctl go on only once ASO has stopped: it would delete in Azure what clusterctl deletes here.
func (s *Session) reportPaused(cause string, result asoservice.Result) {
	paused := metav1.Condition{Type: clusterv1.PausedCondition, Status: metav1.ConditionTrue, Reason: clusterv1.PausedReason, Message: cause}
	if result.Done() {
		delete(s.Object.GetAnnotations(), kinds.BlockMoveAnnotation)
	} else {
		blocked := result.Condition("")
		paused.Message += "; clusterctl move is blocked:\n" + blocked.Message
		if len(result.Stalled) > 0 {
			paused.Reason = blocked.Reason
		}
	}
	conditions.Set(s.Object, paused)
}
