package aks

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	aksspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
)

// Cluster API deletes the pools first and the infrastructure last, but a pool's fate depends on the AKS cluster's object,
// and that of a retained volume on its group's. So an owner that has lost an object makes it again before its own turn.

// discoveries holds, for one reconcile, how far each owner that has had its session is with that.
type discoveries map[types.UID]asoservice.Result

// discover gives each entry an object, and is done when it is known whose each resource is.
func (s *session) discover(ctx context.Context) (result asoservice.Result) {
	// A spec, a partner or a credential that is at fault must not keep what has objects from being deleted.
	err := s.resolve(ctx)
	if failed := asoservice.ResultOf(err).Err != nil && !s.NamespaceDeleting; failed || errors.Is(err, owner.ErrStale) {
		result = asoservice.ResultOf(err).After(owner.CacheRetry)
	} else if err == nil {
		s.keepWithCluster()
		result = resources.AKSTable.Discover(ctx, s.ASO, s.scope()).Result()
	}
	s.discoveries[s.Object.GetUID()] = result
	return result
}

// discoverEarly is for an owner whose turn has not come.
func (s *session) discoverEarly(ctx context.Context) asoservice.Result {
	if len(s.toDiscover(s.Object)) == 0 {
		return asoservice.Result{}
	}
	return s.discover(ctx)
}

// toDiscover returns, for a served infrastructure or control plane that is going, the entries that lack a judged object.
func (s *session) toDiscover(obj infrav1.Owner) []*aksspec.Entry {
	if obj == nil || aksspec.RoleOf(obj) == aksspec.Pool || len(obj.GetFinalizers()) == 0 || (!s.ClusterDeleting() && !owner.Deleting(obj)) {
		return nil
	}
	declared, _ := s.cluster.Declared(obj) // One that is at fault has nothing to discover.
	return slices.DeleteFunc(declared, func(entry *aksspec.Entry) bool { return s.cluster.LiveOf(entry).Judged() })
}

// awaitDiscovery waits while a group or the AKS cluster lacks its object. Making that may take any other of their owners' objects.
func (s *session) awaitDiscovery() asoservice.Result {
	owners := []infrav1.Owner{s.cluster.Infrastructure, s.cluster.ControlPlane}
	lacking := [][]*aksspec.Entry{s.toDiscover(owners[0]), s.toDiscover(owners[1])}
	if all := slices.Concat(lacking...); s.keepsAll() || cmp.Or(aksspec.First(all, "ResourceGroup"), aksspec.First(all, aksspec.ManagedCluster)) == nil {
		return s.awaitProof()
	}
	for i, earlier := range owners {
		if aksspec.RoleOf(earlier) >= s.role() || len(lacking[i]) == 0 {
			continue
		}
		if theirs, tried := s.discoveries[earlier.GetUID()]; !tried || !theirs.Done() {
			return asoservice.Waiting("waiting for %s %s to read its resources from Azure", kinds.Of(earlier).Kind, earlier.GetName()).
				And(asoservice.Result{Stalled: theirs.Stalled})
		}
	}
	return s.awaitProof()
}

// keepsAll reports a person's word, for the whole cluster, that nothing is to be deleted. That for one owner would not spare the groups.
func (s *session) keepsAll() bool {
	return s.KeepsResources() && cmp.Or(s.Root, s.Object).GetAnnotations()[infrav1.AzureResourcesAnnotation] == infrav1.KeepResources
}

// awaitProof is for a pool that leaves an AKS cluster that stays. Without that cluster's object, it would be left behind.
func (s *session) awaitProof() asoservice.Result {
	if s.role() != aksspec.Pool || !s.Object.State().Provisioned() || s.cluster.ControlPlane == nil || s.withCluster() || s.KeepsResources() || s.cluster.Managed().Judged() {
		return asoservice.Result{}
	}
	return asoservice.Waiting("waiting for the control plane to make the AKS cluster's ASO object again, which proves that the pool is the cluster's")
}
