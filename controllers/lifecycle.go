package controllers

import (
	"context"
	"errors"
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

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

const (
	stalledRetry = 10 * time.Second
	// cacheRetry is when to look again at a cache that was behind, in case no event says that it has caught up.
	cacheRetry = 500 * time.Millisecond
)

// lifecycle is what differs between the kinds that own ASO objects.
type lifecycle interface {
	reconcile(ctx context.Context) asoservice.Result
	pause(ctx context.Context) asoservice.Result
	// discover gives every resource an object. It runs to its end once, before the first delete.
	discover(ctx context.Context) asoservice.Result
	delete(ctx context.Context) asoservice.Result
}

// run is the reconcile that all owners share.
func (s *session) run(ctx context.Context, finalizer string, steps lifecycle) (ctrl.Result, error) {
	_, moving := s.object.GetAnnotations()[kinds.DeleteForMoveAnnotation]
	if moving || (deleting(s.object) && !controllerutil.ContainsFinalizer(s.object, finalizer)) {
		return ctrl.Result{}, nil
	}
	version := s.object.GetResourceVersion()
	ctx, span := otel.Tracer(fieldOwner).Start(ctx, "reconcile "+kindOf(s.object), trace.WithAttributes(
		attribute.String("k8s.namespace.name", s.object.GetNamespace()), attribute.String("name", s.object.GetName()), attribute.String("cluster", s.clusterName)))
	defer span.End()

	if hasPins(s.object) && !deleting(s.object) && s.clusterName != "" {
		// kubectl replace drops it, paused or not.
		controllerutil.AddFinalizer(s.object, finalizer)
	}
	pause := func() asoservice.Result {
		if s.clusterName == "" {
			return asoservice.Result{} // The objects would be labelled for no cluster.
		}
		return steps.pause(ctx)
	}
	var result asoservice.Result
	switch cause := s.pausedBy(); {
	case cause != "":
		result = pause()
		s.reportPaused(cause, result)
	case deleting(s.object) && s.vanished():
		result = s.awaitWord().And(asoservice.Result{Err: pause().Err})
		s.reportDeleting(reasonClusterVanished, result)
	case deleting(s.object):
		result = s.runDelete(ctx, finalizer, steps)
	case s.cluster == nil:
		s.reportReady(waitingFor(reasonWaitingForCluster, "waiting for a Cluster to own this object"))
	case s.clusterDeleting():
		// Until this object's turn comes, nothing may be created.
		paused := pause()
		result = asoservice.Result{Err: paused.Err, RetryAfter: paused.RetryAfter}
	default:
		controllerutil.AddFinalizer(s.object, finalizer)
		// clusterctl looks for this before it pauses the cluster, so it has to be there already.
		s.annotate(kinds.BlockMoveAnnotation, "true")
		if s.azureCluster != nil {
			s.annotate(infrav1.ClusterIDAnnotation, s.clusterID)
		}
		result = steps.reconcile(ctx)
		s.reportReady(result)
	}
	if len(result.Stalled) > 0 {
		// Not every cause is watched: a machine's bootstrap Secret is not.
		result = result.After(stalledRetry)
	}

	s.observeTimeToReady()
	err := s.save(ctx)
	gone := deleting(s.object) && !controllerutil.ContainsFinalizer(s.object, finalizer)
	if err == nil && !gone {
		var putOff time.Duration
		putOff, err = s.saveStatus(ctx, result)
		result = result.After(putOff)
	}
	if s.object.GetResourceVersion() != version || (gone && err == nil) {
		s.aso.Wrote(s.object.GetUID(), s.object)
	}
	if errors.Is(err, errStale) {
		result, err = result.After(cacheRetry), nil
	}
	if err = errors.Join(result.Err, err); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: result.RetryAfter}, nil
}

func (s *session) runDelete(ctx context.Context, finalizer string, steps lifecycle) asoservice.Result {
	// Once the condition says Deleting, a missing object is one that we deleted.
	if conditions.GetReason(s.object, clusterv1.DeletingCondition) != clusterv1.DeletingReason {
		if result := steps.discover(ctx); !result.Done() {
			s.reportDeleting(reasonPreparing, result)
			return result
		}
	}
	result := steps.delete(ctx)
	if result.Undiscovered {
		s.reportDeleting(reasonPreparing, result)
		return result
	}
	s.reportDeleting(clusterv1.DeletingReason, result)
	if result.Done() {
		controllerutil.RemoveFinalizer(s.object, finalizer)
	}
	return result
}

// pausedBy says why the object is paused, or returns "". Cluster API's helper overlooks the Cluster's annotation.
func (s *session) pausedBy() string {
	switch {
	case s.cluster != nil && ptr.Deref(s.cluster.Spec.Paused, false):
		return "the Cluster has spec.paused"
	case s.cluster != nil && annotations.HasPaused(s.cluster):
		return "the Cluster has the annotation " + clusterv1.PausedAnnotation
	case annotations.HasPaused(s.object):
		return "this object has the annotation " + clusterv1.PausedAnnotation
	case s.pausedWith != nil && annotations.HasPaused(s.pausedWith):
		return s.pausedWith.GetName() + " has the annotation " + clusterv1.PausedAnnotation
	}
	return ""
}

// reportPaused lets clusterctl go on only once ASO has stopped: it would delete in Azure what clusterctl deletes here.
func (s *session) reportPaused(cause string, result asoservice.Result) {
	paused := metav1.Condition{Type: clusterv1.PausedCondition, Status: metav1.ConditionTrue, Reason: clusterv1.PausedReason, Message: cause}
	if result.Done() {
		delete(s.object.GetAnnotations(), kinds.BlockMoveAnnotation)
	} else {
		blocked := result.Condition("")
		paused.Message += "; clusterctl move is blocked:\n" + blocked.Message
		if len(result.Stalled) > 0 {
			paused.Reason = blocked.Reason
		}
	}
	conditions.Set(s.object, paused)
}
