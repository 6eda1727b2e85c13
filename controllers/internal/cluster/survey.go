package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cluster-api/controllers/remote"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// When a cluster's deletion begins, the survey notes what only its machines and its API server can tell:
// what in its group has to stay, and what the cloud provider has made. No machine goes before that.

const (
	// surveyLimit is how long an API server that does not answer delays the deletion, in tries of surveyTry.
	surveyLimit, surveyTry = time.Minute, 10 * time.Second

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
	named, namedErr := s.namedByMachines(ctx)
	if err := errors.Join(groupsErr, namedErr); err != nil {
		return asoservice.Result{Err: err}
	}
	s.keepGroupsWith(groups, named, "which has to stay")

	volumes, services, err := s.readWorkload(ctx)
	found := clusterspec.NameServices(services)
	// A control plane that never ran has made no volume and no load balancer.
	if found.Unread = err != nil && s.workloadHasRun(); found.Unread {
		if began, _ := s.firstTry("survey"); !apierrors.IsNotFound(err) && time.Since(began) < surveyLimit {
			return asoservice.Waiting("reading the workload cluster's volumes and Services: %v", err).After(surveyTry / 2)
		}
		s.Warn(reasonWorkloadUnread, fmt.Sprintf("the deletion goes on without knowing the workload cluster's volumes and Services: %v", err))
		if len(groups) > 0 {
			s.keepGroups("may hold retained volumes; the workload cluster could not be read")
		}
	}
	for _, group := range groups {
		for i := range volumes {
			s.keepGroupsWith(groups, []string{clusterspec.RetainedBy(&volumes[i], group)}, "of the retained PersistentVolume "+volumes[i].Name)
		}
	}
	text, err := json.Marshal(found)
	s.Annotate(owner.SurveyAnnotation, string(text))
	return asoservice.ResultOf(errors.Join(err, s.Save(ctx)))
}

// firstTry returns when this manager first did something for the object, and whether that is now.
func (s *session) firstTry(activity string) (at time.Time, first bool) {
	key := activity + "/" + string(s.Object.GetUID())
	if at, tried := s.reconciler.firstTries.Get(key); tried {
		return at.(time.Time), false
	}
	s.reconciler.firstTries.Set(key, time.Now(), time.Hour)
	return time.Now(), true
}

// workloadHasRun does not rest on the Cluster alone: that loses its status in a restore, and may vanish.
func (s *session) workloadHasRun() bool {
	return metav1.HasAnnotation(s.AzureCluster.ObjectMeta, owner.InitializedAnnotation) ||
		(s.Cluster != nil && ptr.Deref(s.Cluster.Status.Initialization.ControlPlaneInitialized, false))
}

// prepareSurvey keeps the kubeconfig in memory, since a namespace's deletion takes its Secret at once.
func (s *session) prepareSurvey(ctx context.Context) {
	if !s.workloadHasRun() {
		return
	}
	s.Annotate(owner.InitializedAnnotation, "true")
	if _, kept := s.reconciler.kubeconfigs.Get(s.Object.GetUID()); !kept {
		_, _ = s.kubeconfig(ctx) // The survey reports a failure, if it lasts.
	}
}

// kubeconfig fails with NotFound if there is none, and none has been seen lately.
func (s *session) kubeconfig(ctx context.Context) (*rest.Config, error) {
	//nolint:staticcheck // Its successor keeps a connection and a cache, and the survey is one read.
	config, err := remote.RESTConfig(ctx, owner.FieldOwner, s.Uncached, client.ObjectKey{Namespace: s.AzureCluster.Namespace, Name: s.ClusterName})
	if err == nil {
		s.reconciler.kubeconfigs.Set(s.Object.GetUID(), config, 24*time.Hour)
	} else if kept, found := s.reconciler.kubeconfigs.Get(s.Object.GetUID()); found && apierrors.IsNotFound(err) {
		return kept.(*rest.Config), nil
	}
	return config, err
}

func (s *session) readWorkload(ctx context.Context) ([]corev1.PersistentVolume, []corev1.Service, error) {
	ctx, cancel := context.WithTimeout(ctx, surveyTry)
	defer cancel()
	config, err := s.kubeconfig(ctx)
	if err != nil {
		return nil, nil, err
	}
	// A tenant writes the kubeconfig, and must not get to run a program or read a file in the manager's pod.
	if config.ExecProvider != nil || config.AuthProvider != nil || config.BearerTokenFile != "" || config.CertFile != "" || config.KeyFile != "" {
		return nil, nil, errors.New("its kubeconfig names a program or a file")
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, nil, err
	}
	volumes, err := core.PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, nil, err
	}
	services, err := core.Services("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, nil, err
	}
	return volumes.Items, services.Items, nil
}

func (s *session) namedByMachines(ctx context.Context) (ids []string, _ error) {
	templates := &infrav1.AzureMachineTemplateList{}
	members, err := s.Members(ctx, s.AzureCluster.Namespace, s.ClusterName)
	err = errors.Join(err, s.Find(ctx, templates, s.AzureCluster.Namespace, owner.ByCluster, s.ClusterName))
	for i := range templates.Items {
		ids = append(ids, machinespec.NamedResources(&templates.Items[i].Spec.Template.Spec)...)
	}
	ownSets := sets.New[string]()
	for _, member := range members {
		switch typed := member.(type) {
		case *infrav1.AzureMachine:
			ids = append(ids, machinespec.NamedResources(&typed.Spec)...)
		case *infrav1.AzureMachinePool:
			ids = append(ids, poolspec.NamedResources(&typed.Spec)...)
			ownSets.Insert(strings.ToLower(typed.Spec.ProviderID))
		}
	}
	// A machine may name the scale set of one of the cluster's own pools.
	return slices.DeleteFunc(ids, func(id string) bool { return ownSets.Has(strings.ToLower(specs.ProviderID(id))) }), err
}
