package aks

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	aksspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// AKS deletes its node resource group with the cluster, whatever the reclaim policy of the volumes in it, and no request
// can spare that group. So a volume or a snapshot that is to be retained stops the deletion until a person has decided.

const reasonRetainedVolumes = "RetainedVolumes"

// checkVolumes comes before each pass that may delete the AKS cluster. Unless it sets VolumesChecked, the table does not.
func (s *session) checkVolumes(ctx context.Context) asoservice.Result {
	cluster, scope := s.cluster.Managed(), s.scope()
	if !scope.DeletesCluster() {
		return asoservice.Result{}
	}
	unused := !scope.HasRun && asoservice.StateOf(cluster.Unstructured) == asoservice.Created
	if unused || owner.Deleting(cluster) || cluster.Status("provisioningState") == "Deleting" || s.volumesWaived() {
		s.in.VolumesChecked = true
		return asoservice.Result{}
	}
	storage, err := s.readStorage(ctx)
	if err != nil {
		// Someone may have deleted it in Azure, or may yet, and only a read would show that.
		if s.resolve(ctx) == nil {
			resources.AKSTable.Discover(ctx, s.ASO, s.scope())
		}
		return asoservice.Stalled(reasonRetainedVolumes, "AKS would delete the disks of all its volumes, and the cluster cannot be asked whether one is to be retained; "+
			"make it reachable, or %s: %v", s.choices(), err)
	}
	var elsewhere []string
	nodeGroup, groups := s.cluster.NodeGroupID(), s.groups()
	for _, retained := range storage.Retained(nodeGroup) {
		if id := retained.ID; specs.Within(id, nodeGroup) {
			return asoservice.Stalled(reasonRetainedVolumes, "AKS would delete %s, of the retained %s, with the group %s; "+
				"copy what you need to another group and delete each such object, or %s", path.Base(id), retained.By, path.Base(nodeGroup), s.choices())
		} else if specs.Within(id, groups...) {
			elsewhere = append(elsewhere, id)
		}
	}
	if s.Root != nil {
		err = s.Keep(ctx, elsewhere)
	}
	s.in.VolumesChecked = err == nil
	return asoservice.ResultOf(err)
}

// requireCluster stops a control plane whose AKS cluster has lost its object for good. Its group would take it along unchecked.
func (s *session) requireCluster() asoservice.Result {
	if s.cluster.Managed() != nil || !s.scope().HasRun || s.keepsAll() || s.volumesWaived() {
		return asoservice.Result{}
	}
	// An entry that is kept has been noted on the root, and keeps its group.
	if entry := s.cluster.ManagedEntry(); entry != nil && entry.Keep {
		return asoservice.Result{}
	}
	if !slices.ContainsFunc(s.cluster.Live, func(live aksspec.Live) bool {
		kept := live.Kept || (s.KeepsResources() && metav1.IsControlledBy(live, s.Object))
		return live.GetKind() == "ResourceGroup" && live.Usable && !isOthers(live) && !kept
	}) {
		return asoservice.Result{}
	}
	return asoservice.Stalled(reasonRetainedVolumes, "the AKS cluster's ASO object is gone and cannot be made again, so its volumes cannot be checked; %s", s.choices())
}

// requireGroups waits while a group has no object, since nothing in it would be noted as having to stay.
// A namespace that is being deleted takes no new object, so there the group stays anyway.
func (s *session) requireGroups() asoservice.Result {
	if s.role() == aksspec.Infrastructure || !s.withCluster() || !s.Object.State().Provisioned() || s.NamespaceDeleting || s.keepsAll() || s.volumesWaived() {
		return asoservice.Result{}
	}
	for _, entry := range s.cluster.AllDeclared() {
		if live := s.cluster.LiveOf(entry); entry.Object.GetKind() == "ResourceGroup" && !entry.Keep && (live == nil || live.ID == "") {
			return asoservice.Waiting("the resource group %s has no ASO object, so what must stay in it is not known; unpause or mend the object that lists it, or %s",
				entry.AzureName(), s.choices())
		}
	}
	return asoservice.Result{}
}

func (s *session) volumesWaived() bool {
	return cmp.Or(s.Root, s.Object).GetAnnotations()[infrav1.KeepResourceGroupAnnotation] == "false"
}

func (s *session) choices() string {
	waiver := cmp.Or(s.Root, s.Object)
	return fmt.Sprintf("annotate %s %s with %s=false to delete the cluster all the same, or with %s=%s to leave it in Azure",
		kinds.Of(waiver).Kind, waiver.GetName(), infrav1.KeepResourceGroupAnnotation, infrav1.AzureResourcesAnnotation, infrav1.KeepResources)
}

func (s *session) readStorage(ctx context.Context) (none clusterspec.Storage, _ error) {
	// If the deletion began as the cluster came up, or the manager has restarted, ASO's export may be the only kubeconfig.
	entries, _ := s.cluster.Entries(s.Object)
	if entry := aksspec.First(entries, aksspec.ManagedCluster); entry != nil {
		admin, user := entry.Kubeconfigs()
		_, _, _ = s.loadExported(ctx, cmp.Or(admin, user))
	}
	core, err := s.WorkloadAPI(ctx)
	if err != nil {
		return none, err
	}
	return owner.ReadStorage(ctx, core)
}
