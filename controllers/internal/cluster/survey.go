package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// When a cluster's deletion begins, the survey notes what only its machines and its API server can tell:
// what in its group has to stay, and what the cloud provider has made. No machine goes before that.

const (
	// surveyLimit is how long an API server that does not answer delays the deletion, in tries of surveyTry.
	surveyLimit, surveyTry = time.Minute, owner.WorkloadTimeout

	reasonWorkloadUnread = "WorkloadClusterNotRead"
)

func (s *session) survey() (found clusterspec.Services) {
	_ = json.Unmarshal([]byte(s.AzureCluster.Annotations[owner.SurveyAnnotation]), &found) // Without one, nothing is known.
	return found
}

func (s *session) takeSurvey(ctx context.Context) asoservice.Result {
	if metav1.HasAnnotation(s.AzureCluster.ObjectMeta, owner.SurveyAnnotation) {
		return asoservice.Result{}
	}
	groups, groupsErr := s.ownGroups(ctx)
	named, namedErr := s.namedByMachines(ctx, groups)
	if err := errors.Join(groupsErr, namedErr); err != nil {
		return asoservice.Result{Err: err}
	}
	s.keepGroupsWith(groups, named, "which has to stay")

	workload, err := s.readWorkload(ctx)
	if !s.workloadHasRun() && !s.AzureCluster.Status.Provisioned() && !s.AdoptsTagged {
		workload.services = nil // The kubeconfig is a copy of another cluster's.
	}
	found := clusterspec.NameServices(workload.services)
	// A control plane that never ran has made no volume and no load balancer.
	if found.Unread = err != nil && s.workloadHasRun(); found.Unread {
		if began := s.firstTry(); !apierrors.IsNotFound(err) && time.Since(began) < surveyLimit {
			return asoservice.Waiting("reading the workload cluster's volumes and Services: %v", err).After(surveyTry / 2)
		}
		s.Warn(reasonWorkloadUnread, fmt.Sprintf("the deletion goes on without knowing the workload cluster's volumes and Services: %v", err))
		if len(groups) > 0 {
			s.keepGroups("may hold retained volumes; the workload cluster could not be read")
		}
	}
	for _, group := range groups {
		for _, retained := range workload.storage.Retained(group) {
			s.keepGroupsWith(groups, []string{retained.ID}, "of the retained "+retained.By)
		}
	}
	if result := s.secureServices(ctx, found, workload); !result.Done() {
		return result
	}
	text, err := json.Marshal(found)
	s.Annotate(owner.SurveyAnnotation, string(text))
	return asoservice.ResultOf(errors.Join(err, s.Save(ctx)))
}

// secureServices gives the Services' load balancers and IPs their objects while the cloud provider still runs.
// A namespace that is being deleted takes no new object, so there the Services go, and the cloud provider cleans up.
func (s *session) secureServices(ctx context.Context, found clusterspec.Services, workload workloadCluster) asoservice.Result {
	if len(found.Names) == 0 || s.KeepsResources() || s.resolve(ctx) != nil {
		return asoservice.Result{}
	}
	if result := resources.ClusterDeletionTable.Discover(ctx, s.ASO, s.scopeWith(found)).Result(); !result.Done() {
		return result
	}
	if takesAll, err := s.groupTakesAll(ctx); err != nil || !s.NamespaceDeleting || takesAll {
		return asoservice.Result{Err: err}
	}
	if s.AzureCluster.Annotations[infrav1.AzureResourcesAnnotation] == infrav1.DeleteResources {
		return asoservice.Result{}
	}
	return asoservice.Waiting("waiting for the cloud provider to delete the load balancers of %d Services; if it does not run, delete them and their IPs in Azure, and annotate this object with %s=%s",
		len(found.Names), infrav1.AzureResourcesAnnotation, infrav1.DeleteResources).
		And(asoservice.Result{Err: workload.deleteBalancedServices(ctx)}).After(surveyTry / 2)
}

// firstTry returns when this manager first tried the survey.
func (s *session) firstTry() time.Time {
	key := s.Object.GetUID()
	if at, tried := s.reconciler.firstTries.Get(key); tried {
		return at.(time.Time)
	}
	s.reconciler.firstTries.Set(key, time.Now(), time.Hour)
	return time.Now()
}
