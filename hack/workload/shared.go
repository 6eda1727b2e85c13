package workload

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/kube"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/pki"
)

const (
	// sharedLabel marks a kubeconfig Secret that leads to the shared API server.
	sharedLabel = "workload.local/shared"
	// clusterLabel holds a Node's clusterID.
	clusterLabel = "workload.local/cluster"
)

// sharedServer is one API server behind a proxy that shows each cluster only its own Nodes. Without the proxy,
// every client's cache would hold the Nodes of every cluster.
type sharedServer struct {
	*kube.APIServer
	proxy    http.Handler
	proxyURL string
}

// Serve gives a cluster that has no control plane provider a kubeconfig Secret for the shared API server.
// management is the cluster that holds, or will hold, its Cluster. Call it before the infrastructure is ready:
// Cluster API tries to connect at that moment, and after a failure waits 30 seconds.
func (w *Clusters) Serve(ctx context.Context, management client.Client, namespace, name string) error {
	server, err := w.shared()
	if err != nil {
		return err
	}
	cluster := client.ObjectKey{Namespace: namespace, Name: name}
	kubeconfig, err := kube.Kubeconfig(server.configFor(cluster))
	if err != nil {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: kubeconfigKey(cluster).Name}}
	_, err = controllerutil.CreateOrPatch(ctx, management, secret, func() error {
		secret.Labels = map[string]string{clusterv1.ClusterNameLabel: name, sharedLabel: "true"}
		secret.Type = clusterv1.ClusterSecretType
		secret.Data = map[string][]byte{"value": kubeconfig}
		return nil
	})
	return err
}

func (w *Clusters) startShared() (*sharedServer, error) {
	etcd, err := w.etcd()
	if err != nil {
		return nil, err
	}
	ca, err := pki.NewCA("workload")
	if err != nil {
		return nil, err
	}
	server, err := w.host.NewAPIServer(kube.APIServerOptions{Name: "workload-shared", Etcd: etcd, CA: ca})
	if err != nil {
		return nil, err
	}
	w.onStop(server.Kill)
	if err := server.Start(w.ctx); err != nil {
		return nil, err
	}

	transport, err := rest.TransportFor(rest.AnonymousClientConfig(server.Config(kube.Admin)))
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(server.Serving.Cert, server.Serving.Key)
	if err != nil {
		return nil, err
	}
	errorLog := slog.NewLogLogger(w.log.Handler(), slog.LevelDebug)
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { narrow(r.Out, server.Port.Addr()) },
		Transport: transport, FlushInterval: -1, ErrorLog: errorLog,
	})
	proxy.EnableHTTP2, proxy.TLS, proxy.Config.ErrorLog = true, &tls.Config{Certificates: []tls.Certificate{certificate}}, errorLog
	proxy.StartTLS()
	w.onStop(func() { _ = proxy.Config.Close() }) // The test server's own Close would wait for watches.
	return &sharedServer{APIServer: server, proxy: proxy.Config.Handler, proxyURL: proxy.URL}, nil
}

// narrow turns a request for /<clusterID>/<path> into one for <path> that lists only that cluster's Nodes, Services, volumes and snapshots.
func narrow(r *http.Request, apiServer string) {
	id, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	r.URL.Scheme, r.URL.Host, r.URL.Path, r.URL.RawPath = "https", apiServer, "/"+path, ""
	lists := []string{"api/v1/nodes", "api/v1/services", "api/v1/persistentvolumes", "apis/snapshot.storage.k8s.io/v1/volumesnapshotcontents"}
	if slices.Contains(lists, path) && r.Method != http.MethodPost {
		query := r.URL.Query()
		query.Set("labelSelector", strings.TrimSuffix(clusterLabel+"="+id+","+query.Get("labelSelector"), ","))
		r.URL.RawQuery = query.Encode()
	}
}

func (s *sharedServer) configFor(cluster client.ObjectKey) *rest.Config {
	config := s.Config(kube.Admin)
	config.Host = s.proxyURL + "/" + clusterID(cluster)
	return config
}

// Labels returns what a Service, a volume or a snapshot on the shared API server needs, to be listed in a cluster.
func Labels(namespace, name string) map[string]string {
	return map[string]string{clusterLabel: clusterID(client.ObjectKey{Namespace: namespace, Name: name})}
}

// clusterID is short enough for a label, a path and a file name.
func clusterID(cluster client.ObjectKey) string {
	sum := sha256.Sum256([]byte(cluster.String()))
	return hex.EncodeToString(sum[:5])
}

func (c *cluster) connectShared() error {
	if c.api != nil {
		return nil
	}
	server, err := c.world.shared()
	if err != nil {
		return err
	}
	return c.connect(server.configFor(c.key))
}

// useShared connects to the shared API server, and does the rest of a control plane provider's job.
func (c *cluster) useShared(ctx context.Context, r *record) error {
	if err := c.connectShared(); err != nil {
		return err
	}
	if !r.cluster.DeletionTimestamp.IsZero() {
		return nil
	}

	if len(r.sharedKubeconfig.OwnerReferences) == 0 {
		secret := r.sharedKubeconfig.DeepCopy()
		if err := controllerutil.SetOwnerReference(r.cluster, secret, r.client.Scheme()); err != nil {
			return err
		}
		if err := r.client.Patch(ctx, secret, client.MergeFrom(r.sharedKubeconfig)); err != nil {
			return err
		}
	}

	// Cluster API watches no Node before this condition is true, and never turns it back.
	const initialized = clusterv1.ClusterControlPlaneInitializedCondition
	if r.cluster.Spec.ControlPlaneRef.IsDefined() || meta.IsStatusConditionTrue(r.cluster.Status.Conditions, initialized) {
		return nil
	}
	cluster := r.cluster.DeepCopy()
	cluster.Status.Initialization.ControlPlaneInitialized = new(true)
	meta.SetStatusCondition(&cluster.Status.Conditions, metav1.Condition{
		Type: initialized, Status: metav1.ConditionTrue, Reason: clusterv1.ClusterControlPlaneInitializedReason,
	})
	return r.client.Status().Patch(ctx, cluster, client.MergeFromWithOptions(r.cluster, client.MergeFromWithOptimisticLock{}))
}
