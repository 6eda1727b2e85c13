package cluster

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// workloadCluster is what the survey has read from the cluster's own API server.
type workloadCluster struct {
	core     corev1client.CoreV1Interface
	storage  clusterspec.Storage
	services []corev1.Service
}

// workloadHasRun does not rest on the Cluster alone: that loses its status in a restore, and may vanish.
func (s *session) workloadHasRun() bool {
	return metav1.HasAnnotation(s.AzureCluster.ObjectMeta, owner.InitializedAnnotation) ||
		(s.Cluster != nil && ptr.Deref(s.Cluster.Status.Initialization.ControlPlaneInitialized, false))
}

func (s *session) prepareSurvey(ctx context.Context) {
	if s.workloadHasRun() {
		s.Annotate(owner.InitializedAnnotation, "true")
		s.LoadKubeconfig(ctx)
	}
}

func (s *session) readWorkload(ctx context.Context) (none workloadCluster, _ error) {
	ctx, cancel := context.WithTimeout(ctx, surveyTry)
	defer cancel()
	core, err := s.WorkloadAPI(ctx)
	if err != nil {
		return none, err
	}
	storage, storageErr := owner.ReadStorage(ctx, core)
	services, err := core.Services("").List(ctx, metav1.ListOptions{})
	if err = errors.Join(storageErr, err); err != nil {
		return none, err
	}
	return workloadCluster{core, storage, services.Items}, nil
}

func (w workloadCluster) deleteBalancedServices(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, surveyTry)
	defer cancel()
	for _, service := range w.services {
		if service.Spec.Type == corev1.ServiceTypeLoadBalancer && !owner.Deleting(&service) {
			err = errors.Join(err, client.IgnoreNotFound(w.core.Services(service.Namespace).Delete(ctx, service.Name, metav1.DeleteOptions{})))
		}
	}
	return err
}
