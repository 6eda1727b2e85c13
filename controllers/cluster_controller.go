package controllers

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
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
	return errors.Join(e.aso.Watch(ctx, b, clusterPlan.Kinds()...), b.Complete(withSession(e, reconcileCluster, e.releaseCredential)))
}

func reconcileCluster(ctx context.Context, session *session, azureCluster *infrav1.AzureCluster) (ctrl.Result, error) {
	if !session.serves(azureCluster) {
		return ctrl.Result{}, nil
	}
	s := &clusterScope{session: session, azureCluster: azureCluster}
	if annotations.IsExternallyManaged(azureCluster) {
		return ctrl.Result{}, s.serveExternal(ctx)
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
	azureCluster *infrav1.AzureCluster
	specs        *specs.Cluster
	seen         clusterFacts
	// ownParents holds the resources that this pass has so far found to be ours.
	ownParents []string
	// doomed is the group whose deletion takes its contents with it, or "".
	doomed string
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

// resolve applies the defaults and what ASO has seen in Azure.
func (s *clusterScope) resolve(ctx context.Context) (err error) {
	if s.specs, err = s.resolveCluster(ctx, s.cluster, s.azureCluster, s.azureCluster); err != nil {
		return err
	}
	if s.seen, err = s.gatherFacts(ctx); err != nil || !s.seen.vnetKnown {
		return err
	}
	return invalid(s.specs.Observe(s.seen.Observed))
}

func (s *clusterScope) reconcile(ctx context.Context) asoservice.Result {
	if err := s.resolve(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	s.note(conditionDefaults, "CatalogIncomplete", s.specs.Warnings())
	if s.seen.groupKnown {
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
	return clusterPlan.Pause(ctx, s.aso, s).Result()
}

// refreshCredential takes up a credential that was corrected for the sake of a deletion, and reports whether the spec
// could be resolved. Neither failure stops the deletion: ASO's copy still serves.
func (s *clusterScope) refreshCredential(ctx context.Context) (resolved bool) {
	if s.cluster == nil || s.resolve(ctx) != nil {
		return false
	}
	if err := asoservice.ResultOf(s.ensureCredential(ctx)).Err; err != nil {
		ctrl.LoggerFrom(ctx).Info("Cannot refresh the credential", "cause", err)
	}
	return true
}

func (s *clusterScope) recover(ctx context.Context) asoservice.Result {
	resolved := s.refreshCredential(ctx)
	switch members, err := s.countMembers(ctx, s.azureCluster.Namespace, s.clusterName); {
	case err != nil:
		return asoservice.Result{Err: err}
	case members > 0:
		return asoservice.Waiting("waiting for the cluster's machines and pools to be deleted").And(asoservice.Result{Err: s.pause(ctx).Err})
	case !resolved || (!hasPins(s.azureCluster) && !s.provisioned()):
		return asoservice.Result{}
	}
	return clusterPlan.Recover(ctx, s.aso, s).Result()
}

func (s *clusterScope) delete(ctx context.Context) asoservice.Result {
	s.refreshCredential(ctx)
	var err error
	if s.doomed, err = s.doomedGroup(ctx, s.azureCluster); err != nil {
		return asoservice.Result{Err: err}
	}
	result := s.report(clusterPlan.Delete(ctx, s.aso, s))
	if result.Done() {
		// The identity has no owner to bring us back to it after a restart.
		result.Err = s.holdIdentity(ctx, s.azureCluster, client.ObjectKey{})
	}
	return result
}

// countMembers counts a cluster's machines and pools.
func (e *env) countMembers(ctx context.Context, namespace, clusterName string) (int, error) {
	lists := []client.ObjectList{&infrav1.AzureMachineList{}}
	if e.Specs.MachinePool {
		lists = append(lists, &infrav1.AzureMachinePoolList{})
	}
	count := 0
	for _, list := range lists {
		if err := e.find(ctx, list, namespace, byCluster, clusterName); err != nil {
			return 0, err
		}
		count += meta.LenList(list)
	}
	return count, nil
}
