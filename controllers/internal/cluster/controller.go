// Package cluster reconciles AzureClusters.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/credentials"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const (
	reasonWaitingForEndpoint = "ExternallyManagedControlPlane"
	conditionNetwork         = "NetworkInfrastructureReady"
)

// reconciler is what outlasts a session.
type reconciler struct {
	// firstTries holds when this manager first tried to survey each cluster.
	firstTries *utilcache.Expiring
}

func Setup(ctx context.Context, mgr ctrl.Manager, e *owner.Env) error {
	list := &infrav1.AzureClusterList{}
	b := ctrl.NewControllerManagedBy(mgr).WithOptions(owner.Workers(e.ClusterConcurrency)).
		For(&infrav1.AzureCluster{}, owner.OnEdit()).Owns(&corev1.Secret{}, owner.OnWrite()).WatchesRawSource(e.Turns(&infrav1.AzureCluster{}))
	watchMembers(e, b)
	e.ASO.WatchEntries(b, &infrav1.AzureCluster{})
	e.WatchCatalog(credentials.Watch(e, e.WatchCluster(b, list), list), list)
	r := &reconciler{firstTries: utilcache.NewExpiring()}
	release := func(ctx context.Context, gone ctrl.Request) (ctrl.Result, error) {
		return credentials.Release(ctx, e, "AzureCluster", gone.NamespacedName)
	}
	return errors.Join(e.ASO.Watch(ctx, b, resources.ClusterDeletionTable.Kinds()...), b.Complete(owner.WithSession(e, r.reconcile, release)))
}

func (r *reconciler) reconcile(ctx context.Context, shared *owner.Session, azureCluster *infrav1.AzureCluster) (ctrl.Result, error) {
	if !shared.Serves(azureCluster) {
		return ctrl.Result{}, nil
	}
	s := &session{Session: shared, reconciler: r, in: resources.Cluster{SignIn: shared.SignIn}}
	if s.External() {
		result := asoservice.Result{Err: s.serveExternal(ctx)}.And(s.letGo(ctx))
		return ctrl.Result{RequeueAfter: result.RetryAfter}, result.Err
	}
	if azureCluster.Status.FailureDomains.WasMap {
		// CAPZ stored a map, and the patch has to replace it even if the list says the same.
		azureCluster.Status.FailureDomains.WasMap = false
		s.Stored.(*infrav1.AzureCluster).Status.FailureDomains = infrav1.FailureDomains{}
		if azureCluster.Status.Ready {
			azureCluster.Status.Initialization.Provisioned = new(true)
		}
	}
	return s.Run(ctx, owner.ClusterFinalizer, s)
}

// session is one reconcile of an AzureCluster.
type session struct {
	*owner.Session
	reconciler *reconciler
	in         resources.Cluster
	seen       facts
}

// scope returns all that the table reads.
func (s *session) scope() *resources.Cluster { return s.scopeWith(s.survey()) }

func (s *session) scopeWith(services clusterspec.Services) *resources.Cluster {
	in := s.in
	in.Base, in.External, in.KeepGroups, in.Services = s.Base(), s.External(), infrav1.KeepsResourceGroups(s.AzureCluster), services
	since := s.AzureCluster.DeletionTimestamp
	if since == nil && s.Cluster != nil {
		since = s.Cluster.DeletionTimestamp
	}
	if services.MayExist() && since != nil {
		// One read since the deletion began tells which IPs the Services have.
		in.BalancerAge = max(time.Since(since.Time), 5*time.Second)
	}
	return &in
}

func (s *session) ensureCredential(ctx context.Context) error {
	return credentials.Ensure(ctx, s.Session, s.in.Specs)
}

// serveExternal gives the machines of a cluster that someone else manages their credential, and writes nothing to it.
func (s *session) serveExternal(ctx context.Context) error {
	if s.Cluster == nil || s.PausedBy() != "" || owner.Deleting(s.AzureCluster) {
		return nil
	}
	err := s.resolve(ctx)
	if err == nil {
		err = s.ensureCredential(ctx)
	}
	result := asoservice.ResultOf(err)
	for _, p := range result.Stalled {
		s.Warn(p.Code, p.Message)
	}
	return result.Err
}

// letGo is for a cluster that someone else has taken over. Its network stays in Azure, and loses its objects.
func (s *session) letGo(ctx context.Context) asoservice.Result {
	if !controllerutil.ContainsFinalizer(s.AzureCluster, owner.ClusterFinalizer) || s.PausedBy() != "" {
		return asoservice.Result{}
	}
	result := asoservice.ResultOf(s.RehomeAvailabilitySets(ctx)).And(resources.ClusterDeletionTable.Delete(ctx, s.ASO, s.scope()).Result())
	if !result.Done() {
		return result.After(owner.StalledRetry)
	}
	controllerutil.RemoveFinalizer(s.AzureCluster, owner.ClusterFinalizer)
	delete(s.AzureCluster.Annotations, kinds.BlockMoveAnnotation)
	return asoservice.ResultOf(s.Save(ctx))
}

// resolve applies the defaults and what ASO has seen in Azure.
func (s *session) resolve(ctx context.Context) (err error) {
	if err := s.gatherFacts(ctx); err != nil {
		return err
	}
	if s.in.Specs, err = s.ResolveCluster(ctx, s.Cluster, s.AzureCluster, s.AzureCluster); err != nil {
		return err
	}
	if observed := s.in.Observed(s.seen.vnets, s.seen.subnets, s.seen.ips, owner.Deleting(s.AzureCluster)); s.in.VnetKnown {
		return asoservice.Invalid(s.in.Specs.Observe(observed))
	}
	return nil
}

func (s *session) resolveExtras(ctx context.Context) error {
	in := resources.ExtrasInput(s.in.Specs, s.AzureCluster, nil)
	in.NetworkPending = !s.in.VnetKnown
	return s.ResolveExtras(ctx, in)
}

func (s *session) Reconcile(ctx context.Context) asoservice.Result {
	s.prepareSurvey(ctx)
	if err := s.resolve(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	if err := s.resolveExtras(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	if len(s.seen.groups) == 0 && !s.AzureCluster.Status.Provisioned() && s.Queued(owner.ClusterWeight) {
		return asoservice.Result{}
	}
	s.Note(owner.ConditionDefaults, "CatalogIncomplete", s.in.Specs.Warnings())
	if s.inheritGuests(); s.seen.groupKnown {
		s.Annotate(infrav1.PinnedAnnotation, s.in.Specs.Pins())
	}
	// The finalizer and the pins are stored before anything that rests on them.
	if err := s.Save(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	if err := errors.Join(s.countMembers(ctx), s.ensureCredential(ctx), credentials.EnsureIn(ctx, s.Session, s.in.Specs, nil)); err != nil {
		return asoservice.ResultOf(err)
	}

	report := resources.ClusterTable.Reconcile(ctx, s.ASO, s.scope())
	result, live := s.Report(report), resources.FromSpec(report)
	s.ReportEntries(report)
	result = result.And(asoservice.Result{Err: errors.Join(s.keepGroupsForUsers(ctx, live), credentials.ReportSignIn(ctx, s.Session, live))})
	conditions.Set(s.AzureCluster, result.Condition(conditionNetwork))
	if !result.Done() {
		return result
	}

	endpoint, wanted := &s.AzureCluster.Spec.ControlPlaneEndpoint, s.in.Specs.Endpoint()
	if endpoint.Host == "" && wanted.Host == "" && !s.Cluster.Spec.ControlPlaneEndpoint.IsValid() {
		return owner.WaitingFor(reasonWaitingForEndpoint, "the control plane is disabled; waiting for its provider to set spec.controlPlaneEndpoint")
	}
	if wanted.Host != "" {
		endpoint.Host, endpoint.Port = cmp.Or(endpoint.Host, wanted.Host), cmp.Or(endpoint.Port, wanted.Port)
	}
	status := &s.AzureCluster.Status
	status.FailureDomains = infrav1.FailureDomains{Items: s.in.Specs.FailureDomains()}
	status.Ready, status.Initialization.Provisioned = true, new(true)
	return result
}

func (s *session) Pause(ctx context.Context) asoservice.Result {
	result := resources.ClusterDeletionTable.Pause(ctx, s.ASO, s.scope()).Result()
	switch {
	case s.PausedBy() != "":
		s.prepareSurvey(ctx)
		members, err := s.Members(ctx, s.AzureCluster.Namespace, s.ClusterName)
		return result.And(asoservice.Result{Err: err}).And(s.CheckMovable(ctx, kinds.ASO(), append(members, s.AzureCluster)))
	case s.ClusterDeleting():
		return result.And(s.takeSurvey(ctx))
	}
	return result
}
