package aks

import (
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
	if !s.ClusterDeleting() || !s.lacksObjects(s.Object) {
		return asoservice.Result{}
	}
	return s.discover(ctx)
}

// lacksObjects reports a served infrastructure or control plane with an entry of which it is not known whose it is.
func (s *session) lacksObjects(obj infrav1.Owner) bool {
	if obj == nil || aksspec.RoleOf(obj) == aksspec.Pool || len(obj.GetFinalizers()) == 0 {
		return false
	}
	declared, _ := s.cluster.Declared(obj) // One that is at fault has nothing to discover.
	return slices.ContainsFunc(declared, func(entry *aksspec.Entry) bool { return !s.cluster.LiveOf(entry).Judged() })
}

// awaitDiscovery waits for the objects that this owner's deletion depends on.
func (s *session) awaitDiscovery() asoservice.Result {
	if s.KeepsResources() {
		return asoservice.Result{}
	}
	for _, earlier := range []infrav1.Owner{s.cluster.Infrastructure, s.cluster.ControlPlane} {
		if aksspec.RoleOf(earlier) >= s.role() || !s.ClusterDeleting() || !s.lacksObjects(earlier) {
			continue
		}
		if theirs, tried := s.discoveries[earlier.GetUID()]; !tried || !theirs.Done() {
			return asoservice.Waiting("waiting for %s %s to read its resources from Azure", kinds.Of(earlier).Kind, earlier.GetName()).
				And(asoservice.Result{Stalled: theirs.Stalled})
		}
	}
	return s.awaitProof()
}

// awaitProof is for a pool that leaves an AKS cluster that stays. Without that cluster's object, it would be left behind.
func (s *session) awaitProof() asoservice.Result {
	if s.role() != aksspec.Pool || !s.Object.State().Provisioned() || s.cluster.ControlPlane == nil || s.withCluster() || s.KeepsResources() || s.cluster.Managed().Judged() {
		return asoservice.Result{}
	}
	return asoservice.Waiting("waiting for the control plane to make the AKS cluster's ASO object again, which proves that the pool is the cluster's")
}
