package cluster

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cluster-api/controllers/remote"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
)

// workloadCluster is what the survey has read from the cluster's own API server.
type workloadCluster struct {
	core     corev1client.CoreV1Interface
	volumes  []corev1.PersistentVolume
	services []corev1.Service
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

func (s *session) readWorkload(ctx context.Context) (none workloadCluster, _ error) {
	ctx, cancel := context.WithTimeout(ctx, surveyTry)
	defer cancel()
	config, err := s.kubeconfig(ctx)
	if err != nil {
		return none, err
	}
	// A tenant writes the kubeconfig, and must not get to run a program or read a file in the manager's pod.
	if config.ExecProvider != nil || config.AuthProvider != nil || config.BearerTokenFile != "" || config.CertFile != "" || config.KeyFile != "" {
		return none, errors.New("its kubeconfig names a program or a file")
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return none, err
	}
	volumes, volumesErr := core.PersistentVolumes().List(ctx, metav1.ListOptions{})
	services, err := core.Services("").List(ctx, metav1.ListOptions{})
	if err = errors.Join(volumesErr, err); err != nil {
		return none, err
	}
	return workloadCluster{core, volumes.Items, services.Items}, nil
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
