package controllers

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const (
	clusterFinalizer = "azurecluster.infrastructure.cluster.x-k8s.io"

	conditionNetwork = "NetworkInfrastructureReady"
)

func setupClusters(ctx context.Context, mgr ctrl.Manager, e *env) error {
	list := &infrav1.AzureClusterList{}
	b := ctrl.NewControllerManagedBy(mgr).WithOptions(workers(e.ClusterConcurrency)).
		For(&infrav1.AzureCluster{}, onEdit()).Owns(&corev1.Secret{})
	// Only an AzureCluster that is being deleted waits for its machines and pools to go.
	whenDeleting := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, member client.Object) []ctrl.Request {
		clusters := &infrav1.AzureClusterList{}
		if requests := e.requests(ctx, clusters, member.GetNamespace(), byCluster, clusterNameOf(member)); len(requests) > 0 && deleting(&clusters.Items[0]) {
			return requests
		}
		return nil
	})
	onDeletion := builder.WithPredicates(predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(event.UpdateEvent) bool { return false },
	})
	b.Watches(&infrav1.AzureMachine{}, whenDeleting, onDeletion)
	if e.Specs.MachinePool {
		b.Watches(&infrav1.AzureMachinePool{}, whenDeleting, onDeletion)
	}
	e.watchCatalog(e.watchCredentials(e.watchCluster(b, list), list), list)
	return errors.Join(e.aso.Watch(ctx, b, clusterDeletionPlan.Kinds()...), b.Complete(withSession(e, reconcileCluster, e.releaseCredential)))
}

func reconcileCluster(ctx context.Context, session *session, azureCluster *infrav1.AzureCluster) (ctrl.Result, error) {
	if !session.serves(azureCluster) {
		return ctrl.Result{}, nil
	}
	s := &clusterScope{session: session}
	if s.external() {
		result := asoservice.Result{Err: s.serveExternal(ctx)}.And(s.letGo(ctx))
		return ctrl.Result{RequeueAfter: result.RetryAfter}, result.Err
	}
	if azureCluster.Status.FailureDomains.WasMap {
		// CAPZ stored a map, and the patch has to replace it even if the list says the same.
		azureCluster.Status.FailureDomains.WasMap = false
		s.stored.(*infrav1.AzureCluster).Status.FailureDomains = infrav1.FailureDomains{}
		if azureCluster.Status.Ready {
			azureCluster.Status.Initialization.Provisioned = new(true)
		}
	}
	return s.run(ctx, clusterFinalizer, s)
}

// clusterScope is one reconcile of an AzureCluster.
type clusterScope struct {
	*session
	specs *clusterspec.Cluster
	seen  clusterFacts
	// met holds the live objects, as the plan meets them.
	met []asoservice.Object
	// sheltering holds, in lower case, the IDs of what has to stay for another cluster's sake.
	sheltering map[string]bool
}

// serveExternal gives the machines of a cluster that someone else manages their credential, and writes nothing to it.
func (s *clusterScope) serveExternal(ctx context.Context) error {
	if s.cluster == nil || s.pausedBy() != "" || deleting(s.azureCluster) {
		return nil
	}
	err := s.resolve(ctx)
	if err == nil {
		err = s.ensureCredential(ctx)
	}
	result := asoservice.ResultOf(err)
	for _, p := range result.Stalled {
		s.warn(p.Code, p.Message)
	}
	return result.Err
}

// letGo is for a cluster that someone else has taken over. Its network stays in Azure, and loses its objects.
func (s *clusterScope) letGo(ctx context.Context) asoservice.Result {
	if !controllerutil.ContainsFinalizer(s.azureCluster, clusterFinalizer) || s.pausedBy() != "" {
		return asoservice.Result{}
	}
	result := asoservice.ResultOf(s.rehomeAvailabilitySets(ctx)).And(clusterDeletionPlan.Delete(ctx, s.aso, s).Result())
	if !result.Done() {
		return result.After(stalledRetry)
	}
	controllerutil.RemoveFinalizer(s.azureCluster, clusterFinalizer)
	delete(s.azureCluster.Annotations, kinds.BlockMoveAnnotation)
	return asoservice.ResultOf(s.save(ctx))
}

// resolve applies the defaults and what ASO has seen in Azure.
func (s *clusterScope) resolve(ctx context.Context) (err error) {
	if err := s.gatherFacts(ctx); err != nil {
		return err
	}
	if s.specs, err = s.resolveCluster(ctx, s.cluster, s.azureCluster, s.azureCluster); err != nil {
		return err
	}
	if observed := s.observed(); s.seen.vnetKnown {
		return invalid(s.specs.Observe(observed))
	}
	return nil
}

func (s *clusterScope) reconcile(ctx context.Context) asoservice.Result {
	if err := s.resolve(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	s.note(conditionDefaults, "CatalogIncomplete", s.specs.Warnings())
	if s.inheritGuests(); s.seen.groupKnown {
		s.annotate(infrav1.PinnedAnnotation, s.specs.Pins())
	}
	// The finalizer and the pins are stored before anything that rests on them.
	if err := s.save(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	if err := s.ensureCredential(ctx); err != nil {
		return asoservice.ResultOf(err)
	}

	result := s.report(clusterPlan.Reconcile(ctx, s.aso, s))
	s.noteGuests(result.Done())
	result = result.And(asoservice.Result{Err: s.keepGroupsForUsers(ctx)})
	conditions.Set(s.azureCluster, result.Condition(conditionNetwork))
	if !result.Done() {
		return result
	}

	endpoint, wanted := &s.azureCluster.Spec.ControlPlaneEndpoint, s.specs.Endpoint()
	if endpoint.Host == "" && wanted.Host == "" && !s.cluster.Spec.ControlPlaneEndpoint.IsValid() {
		return waitingFor(reasonWaitingForEndpoint, "the control plane is disabled; waiting for its provider to set spec.controlPlaneEndpoint")
	}
	if wanted.Host != "" {
		endpoint.Host, endpoint.Port = cmp.Or(endpoint.Host, wanted.Host), cmp.Or(endpoint.Port, wanted.Port)
	}
	status := &s.azureCluster.Status
	status.FailureDomains = infrav1.FailureDomains{Items: s.specs.FailureDomains()}
	status.Ready, status.Initialization.Provisioned = true, new(true)
	return result
}

func (s *clusterScope) provisioned() bool {
	return s.azureCluster.Status.Ready || ptr.Deref(s.azureCluster.Status.Initialization.Provisioned, false)
}

func (s *clusterScope) pause(ctx context.Context) asoservice.Result {
	result := clusterDeletionPlan.Pause(ctx, s.aso, s).Result()
	if s.clusterDeleting() && s.pausedBy() == "" {
		return result.And(s.takeSurvey(ctx))
	}
	return result
}

func (e *env) memberLists() []client.ObjectList {
	if e.Specs.MachinePool {
		return []client.ObjectList{&infrav1.AzureMachineList{}, &infrav1.AzureMachinePoolList{}}
	}
	return []client.ObjectList{&infrav1.AzureMachineList{}}
}

// countMembers counts a cluster's machines and pools.
func (e *env) countMembers(ctx context.Context, namespace, clusterName string) (int, error) {
	count := 0
	for _, list := range e.memberLists() {
		if err := e.find(ctx, list, namespace, byCluster, clusterName); err != nil {
			return 0, err
		}
		count += meta.LenList(list)
	}
	return count, nil
}
