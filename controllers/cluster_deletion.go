package controllers

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

const reasonKept = "ResourceKept"

// refreshCredential takes up a credential that was corrected for the sake of a deletion, and reports whether the spec
// could be resolved. Neither failure stops the deletion: ASO's copy still serves.
func (s *clusterScope) refreshCredential(ctx context.Context) (resolved bool) {
	if s.resolve(ctx) != nil {
		return false
	}
	if err := asoservice.ResultOf(s.ensureCredential(ctx)).Err; err != nil {
		ctrl.LoggerFrom(ctx).Info("Cannot refresh the credential", "cause", err)
	}
	return true
}

func (s *clusterScope) discover(ctx context.Context) asoservice.Result {
	resolved := s.refreshCredential(ctx)
	members, err := s.countMembers(ctx, s.azureCluster.Namespace, s.clusterName)
	if err != nil {
		return asoservice.Result{Err: err}
	}
	if members > 0 {
		paused := s.pause(ctx)
		return asoservice.Waiting("waiting for the cluster's machines and pools to be deleted").And(asoservice.Result{Err: paused.Err}).After(paused.RetryAfter)
	}
	if result := s.takeSurvey(ctx); !result.Done() || !resolved || s.keepsResources() || (!hasPins(s.azureCluster) && !s.provisioned()) {
		return result
	}
	result := clusterDeletionPlan.Discover(ctx, s.aso, s).Result()
	if result.Done() {
		return asoservice.Result{Err: s.keepGroupsForUsers(ctx)}
	}
	return result
}

func (s *clusterScope) delete(ctx context.Context) asoservice.Result {
	s.refreshCredential(ctx)
	var doomedErr error
	s.doomed, doomedErr = s.doomedGroup(ctx)
	if err := errors.Join(doomedErr, s.findSheltering(ctx)); err != nil {
		return asoservice.Result{Err: err}
	}
	result := s.report(clusterDeletionPlan.Delete(ctx, s.aso, s))
	if result.Done() {
		// The identity has no owner to bring us back to it after a restart.
		result.Err = s.holdIdentity(ctx, s.azureCluster, client.ObjectKey{})
	}
	return result
}

func (s *clusterScope) fate(live asoservice.Object) asoservice.Deleted {
	_, isGroup := live.(*resources.ResourceGroup)
	if s.external() || (isGroup && s.azureCluster.KeepsResourceGroups()) || s.sheltering[strings.ToLower(idOf(live))] {
		return asoservice.NeverDeleted
	}
	return s.fateOfInherited(live)
}

func (s *clusterScope) fateOfInherited(live asoservice.Object) asoservice.Deleted {
	switch {
	case s.keepsResources():
		return asoservice.NeverDeleted
	case inside(live, s.doomed):
		return asoservice.WithParent
	}
	return asoservice.WithOwner
}

// doomedGroup returns the group that is about to be deleted with the whole network in it, or "".
// Azure deletes a group's contents far sooner than we could one by one.
func (s *session) doomedGroup(ctx context.Context) (string, error) {
	groups, err := asoservice.List[*resources.ResourceGroup](ctx, s.aso, s.azureCluster)
	if err != nil || len(groups) != 1 || !ours(groups[0]) || asoservice.Outlives(groups[0]) {
		return "", err
	}
	if !asoservice.Observe(groups[0]).Deleting && (s.azureCluster.KeepsResourceGroups() || s.keepsResources() || s.external()) {
		return "", nil
	}
	return idOf(groups[0]), nil
}

func (s *clusterScope) ownGroups(ctx context.Context) (ids []string, _ error) {
	groups, err := asoservice.List[*resources.ResourceGroup](ctx, s.aso, s.azureCluster)
	for _, group := range groups {
		if ours(group) {
			ids = append(ids, idOf(group))
		}
	}
	return ids, err
}

// includes reports whether an ASO object is the cluster's, or one of its machines' or pools'.
func (s *session) includes(obj client.Object) bool {
	return obj.GetNamespace() == s.object.GetNamespace() && obj.GetLabels()[clusterv1.ClusterNameLabel] == s.clusterName
}

// findSheltering notes the resources of ours that another cluster's lie in, or others that it uses.
// Those stay, whatever any annotation says.
func (s *clusterScope) findSheltering(ctx context.Context) error {
	groups, err := s.ownGroups(ctx)
	s.sheltering = map[string]bool{}
	for _, group := range groups {
		objects, listErr := s.aso.InGroup(ctx, group)
		err = errors.Join(err, listErr)
		own := map[string]bool{}
		for _, obj := range objects {
			if s.includes(obj) && ours(obj) {
				own[strings.ToLower(idOf(obj))] = true
			}
		}
		for _, obj := range objects {
			id := strings.ToLower(idOf(obj))
			if s.includes(obj) || own[id] || asoservice.StateOf(obj) == asoservice.Probing || asoservice.Observe(obj).Absent {
				continue
			}
			if !s.sheltering[strings.ToLower(group)] && s.firstTry("keep "+group).After(s.started) {
				s.events.Eventf(s.object, nil, corev1.EventTypeNormal, reasonKept, "Delete", "%s", fmt.Sprintf(
					"ResourceGroup %s stays, since Cluster %s/%s has %s in it", path.Base(group), obj.GetNamespace(), clusterNameOf(obj), obj.AzureName()))
			}
			s.sheltering[strings.ToLower(group)], s.sheltering[path.Dir(path.Dir(id))] = true, true
		}
	}
	if group := withID(s.seen.groups, s.doomed); s.sheltering[strings.ToLower(s.doomed)] && (group == nil || !asoservice.Observe(group).Deleting) {
		s.doomed = ""
	}
	return err
}

// keepGroupsForUsers keeps a group of ours that holds a resource that the spec names and that is the user's.
func (s *clusterScope) keepGroupsForUsers(ctx context.Context) error {
	theirs := s.specs.NamedResources()
	for _, obj := range s.met {
		if asoservice.Outlives(obj) && !asoservice.Observe(obj).Absent {
			theirs = append(theirs, idOf(obj))
		}
	}
	groups, err := s.ownGroups(ctx)
	s.keepGroupsHolding(groups, theirs, "which has to stay")
	return err
}

// keepGroupsHolding sets the annotation, unless someone has. It lasts, since the resource does if the spec stops naming it.
func (s *clusterScope) keepGroupsHolding(groups, ids []string, why string) {
	held := slices.IndexFunc(ids, func(id string) bool { return within(id, groups...) })
	if held >= 0 && !metav1.HasAnnotation(s.azureCluster.ObjectMeta, infrav1.KeepResourceGroupAnnotation) {
		cause := fmt.Sprintf("holds %s, %s", path.Base(ids[held]), why)
		s.annotate(infrav1.KeepResourceGroupAnnotation, cause)
		s.events.Eventf(s.object, nil, corev1.EventTypeNormal, reasonKept, "Keep", "The resource group will outlive the cluster: it %s", cause)
	}
}
