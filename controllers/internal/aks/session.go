package aks

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/credentials"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	aksspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
)

// session is one reconcile of one owner.
type session struct {
	*owner.Session
	reconciler  *reconciler
	discoveries discoveries
	// owners are all of the cluster's, with the session's own copy of its Object.
	owners  []infrav1.Owner
	cluster *aksspec.Cluster
	in      resources.AKS
}

func (s *session) role() aksspec.Role { return aksspec.RoleOf(s.Object) }

func (s *session) run(ctx context.Context, finalizer string) (ctrl.Result, error) {
	if !s.Serves(s.Object) {
		return ctrl.Result{}, nil
	}
	var err error
	if s.owners, err = s.reconciler.ownersIn(ctx, s.Client, client.ObjectKey{Namespace: s.Object.GetNamespace(), Name: s.ClusterName}); err != nil {
		return ctrl.Result{}, err
	}
	for i, other := range s.owners {
		// A write that the cache does not show yet may have made AKS busy.
		if s.ASO.Behind(ctx, other.GetUID()) {
			return ctrl.Result{RequeueAfter: owner.CacheRetry}, nil
		}
		if other.GetUID() == s.Object.GetUID() {
			s.owners[i] = s.Object
		}
	}
	if err := s.gather(ctx); err != nil {
		return ctrl.Result{}, err
	}
	if finalizer = s.exchangeFinalizer(finalizer); !s.isNamed() && !controllerutil.ContainsFinalizer(s.Object, finalizer) {
		return ctrl.Result{}, nil
	}
	s.StaysReady = true
	return s.Run(ctx, finalizer, s)
}

// isNamed reports whether the Cluster, or one of its MachinePools, refers to the object.
func (s *session) isNamed() bool { return slices.Contains(s.cluster.Owners(), s.Object) }

// gather reads what the entries of every owner depend on.
func (s *session) gather(ctx context.Context) error {
	c := &aksspec.Cluster{
		CAPI: s.Cluster, Infrastructure: s.Root, Subscription: s.Specs.SubscriptionID,
		SecretLabels: map[string]string{owner.SecretLabel: "", clusterv1.ClusterNameLabel: s.ClusterName},
	}
	pools := &clusterv1.MachinePoolList{}
	err := s.Find(ctx, pools, s.Object.GetNamespace(), owner.ByCluster, s.ClusterName)
	for i := range pools.Items {
		ref, pool := pools.Items[i].Spec.Template.Spec.InfrastructureRef, aksspec.MachinePool{CAPI: &pools.Items[i]}
		if named := slices.IndexFunc(s.owners, func(obj infrav1.Owner) bool { return owner.Names(ref, obj) }); named >= 0 {
			pool.Azure = s.owners[named]
		}
		if s.reconciler.sessions[ref.Kind] != nil {
			c.Pools = append(c.Pools, pool)
		}
	}
	for _, obj := range s.owners {
		if aksspec.RoleOf(obj) == aksspec.ControlPlane && (s.Cluster == nil || owner.Names(s.Cluster.Spec.ControlPlaneRef, obj)) {
			c.ControlPlane = obj
		}
		objects, listErr := s.ASO.EntryObjects(ctx, obj, resources.EntryKindsOf(obj))
		for _, live := range objects {
			c.Live = append(c.Live, resources.LiveOf(live))
		}
		err = errors.Join(err, listErr)
	}
	s.cluster = c
	return err
}

// scope returns all that the table reads.
func (s *session) scope() *resources.AKS {
	in := s.in
	in.Base, in.Cluster, in.Leaving = s.Base(), s.cluster, s.isLeaving
	if in.Heir = nil; !aksspec.IsTyped(s.Object) {
		in.Stamps.Credential = ""
	}
	for _, obj := range s.owners {
		in.Stamps.Granted = append(in.Stamps.Granted, takenOver(obj)...)
	}
	_, in.HasRun = infrav1.Recall(s.Object, owner.InitializedAnnotation)
	in.WithCluster = s.withCluster()
	if s.Root != nil {
		in.KeepGroups = infrav1.KeepsResourceGroups(s.Root)
	}
	return &in
}

// withCluster reports whether the AKS cluster is going, or being let go.
func (s *session) withCluster() bool {
	return s.Cluster == nil || s.ClusterDeleting() || (s.cluster.ControlPlane != nil && owner.Deleting(s.cluster.ControlPlane))
}

// resolve works out the entries, and stores what has to be stored before they are acted on.
func (s *session) resolve(ctx context.Context) error {
	if s.Cluster == nil || s.Root == nil || !s.isNamed() {
		return asoservice.Pending("waiting for a Cluster that names this object, and whose infrastructure is an AzureASOManagedCluster or an AzureManagedCluster")
	}
	declared, err := s.cluster.Declared(s.Object)
	if errors.Is(err, aksspec.ErrNoControlPlane) {
		return asoservice.Pending(err.Error())
	} else if err != nil {
		return asoservice.Invalid(err)
	}
	var wanted []schema.GroupVersionKind
	for _, entry := range declared {
		wanted = append(wanted, entry.Object.GroupVersionKind())
	}
	gathered := sets.New(resources.EntryKindsOf(s.Object)...)
	served := s.ServeKinds(ctx, wanted)
	if !gathered.HasAll(served...) {
		// The objects of a kind that was not noted before are there too, after a restore without annotations.
		err = s.gather(ctx)
	}
	if err := errors.Join(err, s.findFormer(ctx, declared, served)); err != nil {
		return err
	}
	if plane, typed := s.Object.(*infrav1.AzureManagedControlPlane); typed && ptr.Deref(plane.Spec.SSHPublicKey, "given") == "" && !owner.Deleting(plane) {
		if s.cluster.SSHKey, err = s.GeneratedSSHKey(ctx, plane); err != nil {
			return err
		}
	}
	if s.in.Entries, err = s.cluster.Entries(s.Object); err != nil {
		return asoservice.Invalid(err)
	}
	var sources []extra.Source
	for _, entry := range s.in.Entries {
		sources = append(sources, entry.Reads...)
	}
	if err := cmp.Or(s.ReadVersions(ctx, sources), s.Save(ctx)); err != nil {
		return err
	}
	return s.ensureCredentials(ctx)
}

func (s *session) ensureCredentials(ctx context.Context) (err error) {
	if plane, typed := s.Object.(*infrav1.AzureManagedControlPlane); typed {
		return credentials.EnsureTyped(ctx, s.Session, plane)
	} else if aksspec.IsTyped(s.Object) {
		return nil
	}
	sources := sets.New[string]()
	for _, entry := range s.in.Entries {
		sources.Insert(entry.Credential)
	}
	s.in.Credentials, err = credentials.CopyEmbedded(ctx, s.Session, sets.List(sources))
	return err
}

func (s *session) Reconcile(ctx context.Context) asoservice.Result {
	if err := s.resolve(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	report := resources.AKSTable.Reconcile(ctx, s.ASO, s.scope())
	result := s.reportEntries(report)
	switch s.role() {
	case aksspec.Infrastructure:
		result = result.And(s.copyEndpoint())
	case aksspec.ControlPlane:
		result = result.And(s.tendControlPlane(ctx))
	case aksspec.Pool:
		result = result.And(s.tendPool(ctx))
	}
	if status := s.Object.State(); status.Provisioned() || result.Done() {
		status.Ready, status.Initialization.Provisioned = true, new(true)
	}
	return result
}

func (s *session) Pause(ctx context.Context) asoservice.Result {
	result := resources.AKSTable.Pause(ctx, s.ASO, s.scope()).Result()
	switch {
	case s.PausedBy() == "":
		return result.And(s.discoverEarly(ctx))
	case s.awaitsTakeover():
		return result.And(asoservice.Waiting("its ASO objects are still as CAPZ left them; unpause it once, so that they are taken over"))
	case s.role() == aksspec.Infrastructure:
		return result.And(s.CheckMovable(ctx, nil, s.owners))
	}
	return result
}
