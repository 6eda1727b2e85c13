package owner

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/cluster-api/util/kubeconfig"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// Before a cluster is deleted, its own API server is asked what has to stay. A namespace's deletion takes the
// kubeconfig's Secret at once, so a copy is kept in memory.

// WorkloadTimeout limits one request to a workload cluster.
const WorkloadTimeout = 10 * time.Second

// RememberKubeconfig takes one that leads to the cluster.
func (s *Session) RememberKubeconfig(text []byte) {
	s.kubeconfigs.Set(s.Object.GetUID(), text, 24*time.Hour)
}

// LoadKubeconfig remembers the cluster's, unless one is remembered already.
func (s *Session) LoadKubeconfig(ctx context.Context) {
	if _, kept := s.kubeconfigs.Get(s.Object.GetUID()); !kept {
		_, _ = s.kubeconfig(ctx) // WorkloadAPI reports a failure, if it lasts.
	}
}

func (s *Session) kubeconfig(ctx context.Context) ([]byte, error) {
	text, err := kubeconfig.FromSecret(ctx, s.Uncached, client.ObjectKey{Namespace: s.Object.GetNamespace(), Name: s.ClusterName})
	if err == nil {
		s.RememberKubeconfig(text)
	} else if kept, found := s.kubeconfigs.Get(s.Object.GetUID()); found && apierrors.IsNotFound(err) {
		return kept.([]byte), nil
	}
	return text, err
}

// WorkloadAPI returns a client with no cache. It fails with NotFound if there is no kubeconfig, and none has been seen lately.
func (s *Session) WorkloadAPI(ctx context.Context) (corev1client.CoreV1Interface, error) {
	text, err := s.kubeconfig(ctx)
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(text)
	if err != nil {
		return nil, errors.New("its kubeconfig is not valid") // The cause could quote it.
	}
	// A tenant writes the kubeconfig, and must not get to run a program or read a file in the manager's pod.
	if config.ExecProvider != nil || config.AuthProvider != nil || config.BearerTokenFile != "" || config.CertFile != "" || config.KeyFile != "" {
		return nil, errors.New("its kubeconfig names a program or a file")
	}
	config.UserAgent, config.Timeout = FieldOwner, WorkloadTimeout
	return corev1client.NewForConfig(config)
}

// ReadStorage lists a workload cluster's volumes and snapshots.
func ReadStorage(ctx context.Context, core corev1client.CoreV1Interface) (none clusterspec.Storage, _ error) {
	volumes, err := core.PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return none, err
	}
	var snapshots struct{ Items []clusterspec.SnapshotContent }
	text, err := core.RESTClient().Get().AbsPath("/apis/snapshot.storage.k8s.io/v1/volumesnapshotcontents").DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(text, &snapshots)
	}
	// The snapshot API is an add-on.
	return clusterspec.Storage{Volumes: volumes.Items, Snapshots: snapshots.Items}, client.IgnoreNotFound(err)
}
