package cluster

import (
	"context"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// refreshCredential takes up a credential that was corrected for the sake of a deletion, and reports whether the spec
// could be resolved. Neither failure stops the deletion: ASO's copy still serves.
func (s *session) refreshCredential(ctx context.Context) (resolved bool) {
	if s.resolve(ctx) != nil {
		return false
	}
	if err := asoservice.ResultOf(s.ensureCredential(ctx)).Err; err != nil {
		ctrl.LoggerFrom(ctx).Info("Cannot refresh the credential", "cause", err)
	}
	return true
}

func (s *session) Discover(ctx context.Context) asoservice.Result {
	resolved := s.refreshCredential(ctx)
	members, err := s.Members(ctx, s.AzureCluster.Namespace, s.ClusterName)
	if err != nil {
		return asoservice.Result{Err: err}
	}
	if len(members) > 0 {
		paused := s.Pause(ctx)
		return asoservice.Waiting("waiting for the cluster's machines and pools to be deleted").And(asoservice.Result{Waiting: paused.Waiting, Err: paused.Err}).After(paused.RetryAfter)
	}
	if result := s.takeSurvey(ctx); !result.Done() || !resolved || s.KeepsResources() || (!owner.HasPins(s.AzureCluster) && !s.AzureCluster.Status.Provisioned()) {
		return result
	}
	if err := asoservice.ResultOf(s.resolveExtras(ctx)).Err; err != nil {
		return asoservice.Result{Err: err}
	}
	report := resources.ClusterDeletionTable.Discover(ctx, s.ASO, s.scope())
	if result := report.Result(); !result.Done() {
		return result
	}
	return asoservice.Result{Err: s.keepGroupsForUsers(ctx, resources.FromSpec(report))}
}

func (s *session) Delete(ctx context.Context) asoservice.Result {
	s.refreshCredential(ctx)
	var err error
	if s.Doomed, err = s.DoomedGroup(ctx); err != nil {
		return asoservice.Result{Err: err}
	}
	return s.Report(resources.ClusterDeletionTable.Delete(ctx, s.ASO, s.scope()))
}

// includes reports whether an ASO object is the cluster's, or one of its machines' or pools'.
func (s *session) includes(obj client.Object) bool {
	return obj.GetNamespace() == s.Object.GetNamespace() && obj.GetLabels()[clusterv1.ClusterNameLabel] == s.ClusterName
}

// groupTakesAll reports whether the deletion of the group is sure to take everything along.
func (s *session) groupTakesAll(ctx context.Context) (bool, error) {
	group, err := s.DoomedGroup(ctx)
	if group == "" || len(s.Base().Stamps.Kept) > 0 {
		return false, err
	}
	objects, err := s.ASO.Within(ctx, group)
	return !slices.ContainsFunc(objects, func(obj client.Object) bool { return !s.includes(obj) }), err
}

// ownGroups returns those that the cluster may come to delete. One that has lost its object may yet prove to be ours.
func (s *session) ownGroups(ctx context.Context) (ids []string, _ error) {
	groups, err := asoservice.List[*resources.Group](ctx, s.ASO, s.AzureCluster)
	if s.resolve(ctx) == nil {
		ids = slices.DeleteFunc(resources.IDs(s.in.Specs.ResourceGroups()), func(id string) bool {
			group := specs.WithID(groups, id)
			return group != nil && (asoservice.StateOf(group) != asoservice.Probing || asoservice.Observe(group).Absent)
		})
	}
	return append(ids, resources.IDs(slices.DeleteFunc(groups, func(group *resources.Group) bool { return !resources.Ours(group) && !asoservice.MayInherit(group) }))...), err
}

// keepGroupsForUsers keeps a group of ours that holds a resource that the spec names and that is the user's.
func (s *session) keepGroupsForUsers(ctx context.Context, live []client.Object) error {
	theirs := s.in.Specs.NamedResources()
	for _, obj := range live {
		if asoservice.Outlives(obj) && asoservice.StateOf(obj) != asoservice.Probing && !asoservice.Observe(obj).Absent {
			theirs = append(theirs, resources.ID(obj))
		}
	}
	groups, err := asoservice.List[*resources.Group](ctx, s.ASO, s.AzureCluster)
	s.keepGroupsWith(resources.OurIDs(groups), theirs, "which has to stay")
	return err
}

func (s *session) keepGroupsWith(groups, ids []string, why string) {
	if first := slices.IndexFunc(ids, func(id string) bool { return specs.Within(id, groups...) }); first >= 0 {
		s.keepGroups(fmt.Sprintf("holds %s, %s", path.Base(ids[first]), why))
	}
}

// keepGroups sets the annotation, unless someone has. It lasts, since a resource does if the spec stops naming it.
func (s *session) keepGroups(cause string) {
	if !metav1.HasAnnotation(s.AzureCluster.ObjectMeta, infrav1.KeepResourceGroupAnnotation) {
		s.Annotate(infrav1.KeepResourceGroupAnnotation, cause)
		s.ASO.Event(s.Object, nil, corev1.EventTypeNormal, asoservice.EventKept, "The resource group will outlive the cluster: it "+cause)
	}
}
