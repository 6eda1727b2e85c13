package aks

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	aksspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
)

func (s *session) Discover(ctx context.Context) asoservice.Result {
	if result := s.awaitOthers(); !result.Done() {
		paused := s.Pause(ctx)
		return result.And(asoservice.Result{Err: paused.Err}).After(paused.RetryAfter)
	}
	if result := s.discover(ctx); !result.Done() {
		return result
	}
	if result := s.requireCluster().And(s.requireGroups()); !result.Done() {
		return result
	}
	return asoservice.ResultOf(s.keepNamed(ctx))
}

// keepWithCluster marks the pools of an AKS cluster that is kept, so that their subnets stay too.
func (s *session) keepWithCluster() {
	cluster, plane := s.cluster.Managed(), s.cluster.ControlPlane
	if pool := aksspec.First(s.in.Entries, aksspec.AgentPool); pool != nil && plane != nil && s.withCluster() {
		entry := s.cluster.ManagedEntry()
		pool.Keep = pool.Keep || (cluster != nil && cluster.Kept) || (entry != nil && entry.Keep) || plane.GetAnnotations()[infrav1.AzureResourcesAnnotation] == infrav1.KeepResources
	}
}

// awaitOthers keeps the order in which Cluster API would delete them, whichever object a person or a GitOps tool took first.
func (s *session) awaitOthers() asoservice.Result {
	if cluster := s.cluster.Managed(); s.role() == aksspec.Pool && cluster != nil && cluster.Busy && !cluster.Usable && !s.withCluster() {
		return asoservice.Waiting("waiting for the AKS cluster, whose creation may include this pool")
	}
	// Without the AKS cluster's object, a pool could not tell that it goes, or stays, with that.
	for _, live := range s.cluster.Live {
		if s.role() == aksspec.ControlPlane && live.GetKind() == aksspec.AgentPool && !metav1.IsControlledBy(live, s.Object) {
			return asoservice.Waiting("waiting for the MachinePool of the agent pool %s to be deleted", asoservice.AzureName(live.Unstructured))
		}
	}
	for _, other := range s.owners {
		goesFirst := s.role() == aksspec.Infrastructure || (s.ClusterDeleting() && aksspec.RoleOf(other) > s.role())
		if goesFirst && other != s.Object && len(other.GetFinalizers()) > 0 {
			return asoservice.Waiting("waiting for %s %s to be deleted", kinds.Of(other).Kind, other.GetName())
		}
	}
	return s.awaitDiscovery()
}

// keepNamed notes what the cluster uses in its own groups, and has not made, since a group's deletion would take that along.
func (s *session) keepNamed(ctx context.Context) error {
	if s.Root == nil || s.role() == aksspec.Infrastructure || !s.withCluster() {
		return nil
	}
	var ours, named []string
	for _, live := range s.cluster.Live {
		if named = append(named, asoservice.Uses(live.Unstructured)...); isOthers(live) {
			named = append(named, live.ID)
		} else if live.GetKind() != "ResourceGroup" {
			ours = append(ours, live.ID)
		}
	}
	groups := s.groups()
	return s.Keep(ctx, slices.DeleteFunc(named, func(id string) bool { return !specs.Within(id, groups...) || specs.IsOrWithin(id, ours...) }))
}

func isOthers(live aksspec.Live) bool {
	return asoservice.StateOf(live.Unstructured) == asoservice.Foreign && !live.Absent
}

// groups returns the resource groups that the cluster may come to delete.
func (s *session) groups() (ids []string) {
	for _, live := range s.cluster.Live {
		if live.GetKind() == "ResourceGroup" && !isOthers(live) {
			ids = append(ids, live.ID)
		}
	}
	return ids
}

func (s *session) Delete(ctx context.Context) asoservice.Result {
	s.discoveries[s.Object.GetUID()] = asoservice.Result{}
	if result := s.awaitProof(); !result.Done() {
		return result
	}
	// A credential that was corrected for the sake of the deletion is taken up. Without one, ASO's copy still serves.
	if s.Cluster != nil && s.Root != nil {
		s.in.Entries, _ = s.cluster.Declared(s.Object)
		if err := asoservice.ResultOf(s.ensureCredentials(ctx)).Err; err != nil {
			ctrl.LoggerFrom(ctx).Info("Cannot refresh the credential", "cause", err)
		}
	}
	if result := s.checkVolumes(ctx); !result.Done() {
		return result
	}
	scope := s.scope()
	if s.role() == aksspec.Pool && s.Root != nil && s.ClusterDeleting() {
		if err := s.shareKinds(ctx); err != nil {
			return asoservice.ResultOf(err).After(owner.CacheRetry)
		}
		scope.Heir = s.Root
	}
	return s.Report(resources.AKSTable.Delete(ctx, s.ASO, scope))
}

// shareKinds lets the root find the objects that a pool hands to it.
func (s *session) shareKinds(ctx context.Context) error {
	known := resources.EntryKindsOf(s.Root)
	all := slices.Clone(known)
	for _, kind := range resources.EntryKindsOf(s.Object) {
		if kind.Kind != aksspec.AgentPool && !slices.ContainsFunc(all, func(other schema.GroupVersionKind) bool { return other.GroupKind() == kind.GroupKind() }) {
			all = append(all, kind)
		}
	}
	if len(all) == len(known) {
		return nil
	}
	return s.AnnotateRoot(ctx, infrav1.KindsAnnotation, owner.ListOfKinds(all))
}

// isLeaving reports an object whose owner is being deleted.
func (s *session) isLeaving(live *aksspec.Live) bool {
	return slices.ContainsFunc(s.owners, func(obj infrav1.Owner) bool { return metav1.IsControlledBy(live, obj) && owner.Deleting(obj) })
}
