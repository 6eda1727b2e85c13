package workload

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/kube"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/pki"
)

const controlPlaneRole = "node-role.kubernetes.io/control-plane"

var staticPods = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"}

// kubeadmInit starts the cluster's own API server from its CA, and puts it behind the cluster's endpoint.
func (c *cluster) kubeadmInit(ctx context.Context, r *record, first azuresim.Instance) error {
	endpoint := r.cluster.Spec.ControlPlaneEndpoint
	if !endpoint.IsValid() {
		return errors.New("the Cluster has no spec.controlPlaneEndpoint yet")
	}
	var ca corev1.Secret
	if err := r.client.Get(ctx, client.ObjectKey{Namespace: c.key.Namespace, Name: c.key.Name + "-ca"}, &ca); err != nil {
		return err
	}
	etcd, err := c.world.etcd()
	if err != nil {
		return err
	}
	server, err := c.world.host.NewAPIServer(kube.APIServerOptions{
		Name:  "workload-" + c.key.Name + "-" + rand.Text()[:6], // A later cluster of this name starts empty.
		Etcd:  etcd,
		CA:    pki.Pair{Cert: ca.Data[corev1.TLSCertKey], Key: ca.Data[corev1.TLSPrivateKeyKey]},
		Hosts: []string{endpoint.Host},
	})
	if err != nil {
		return err
	}
	if err := server.Start(ctx); err != nil {
		return err
	}

	config := server.Config(kube.Admin)
	admin, err := client.New(config, client.Options{})
	if err == nil {
		// The control plane provider takes this ConfigMap as proof that `kubeadm init` ran, and edits it to upgrade.
		err = admin.Create(ctx, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "kubeadm-config"},
			Data: map[string]string{"ClusterConfiguration": fmt.Sprintf(
				"apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nclusterName: %q\ncontrolPlaneEndpoint: %q\nkubernetesVersion: %q\n",
				c.key.Name, endpoint.String(), kubeletVersion(r.machine(ctx, path.Base(first.ID)), first))},
		})
	}
	if err == nil {
		err = c.world.cloud.Route(endpoint.String(), server.Port.Addr())
	}
	if err != nil {
		server.Kill()
		return err
	}
	c.stopServer = func() {
		c.world.cloud.Unroute(endpoint.String())
		server.Kill()
	}
	return c.connect(config)
}

// kubeadmJoin adds what the control plane provider looks for on a control plane Node, before the Node appears.
func (c *cluster) kubeadmJoin(ctx context.Context, r *record, machine *clusterv1.Machine, nodeName string) error {
	// Without this annotation the provider would port-forward to the Pod to read its certificate.
	if machine != nil && machine.Spec.Bootstrap.ConfigRef.Kind == "KubeadmConfig" {
		config := &unstructured.Unstructured{}
		config.SetAPIVersion("bootstrap.cluster.x-k8s.io/v1beta2")
		config.SetKind("KubeadmConfig")
		config.SetNamespace(machine.Namespace)
		config.SetName(machine.Spec.Bootstrap.ConfigRef.Name)
		patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`,
			clusterv1.MachineCertificatesExpiryDateAnnotation, time.Now().Add(pki.Lifetime).Format(time.RFC3339))
		if err := r.client.Patch(ctx, config, client.RawPatch(types.MergePatchType, patch)); client.IgnoreNotFound(err) != nil {
			return err
		}
	}

	pods := c.api.CoreV1().Pods(metav1.NamespaceSystem)
	for _, component := range staticPods {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Name:        component + "-" + nodeName,
				Labels:      map[string]string{"tier": "control-plane", "component": component},
				Annotations: map[string]string{corev1.MirrorPodAnnotationKey: "static"}, // A drain passes it by.
			},
			Spec: corev1.PodSpec{NodeName: nodeName, Containers: []corev1.Container{{Name: component, Image: component}}},
		}
		if _, err := pods.Create(ctx, pod, metav1.CreateOptions{}); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
		const running = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
		if _, err := pods.Patch(ctx, pod.Name, types.MergePatchType, []byte(running), metav1.PatchOptions{}, "status"); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) removeStaticPods(ctx context.Context, nodeName string) error {
	return c.api.CoreV1().Pods(metav1.NamespaceSystem).DeleteCollection(ctx, *metav1.NewDeleteOptions(0),
		metav1.ListOptions{LabelSelector: "tier=control-plane", FieldSelector: "spec.nodeName=" + nodeName})
}
