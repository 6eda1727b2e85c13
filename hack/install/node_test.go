package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/kube"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/pki"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/process"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

const (
	nodeIP      = "192.0.2.1"
	serviceCIDR = "10.96.0.0/24"
	podProxy    = "http://" + nodeIP + ":3128"
)

// node is a one-node management cluster in the sandbox, and the Azure that its pods reach.
type node struct {
	*shell
	host      *kube.Host
	admin     *rest.Config
	cloud     *azuresim.Cloud
	workloads *workload.Clusters
}

func startNode(s *shell) *node {
	s.run(`rm -rf logs && mkdir -p logs/pods && cp -r "$REPO/hack/install/testdata/node" /run`)
	n := &node{shell: s, host: &kube.Host{
		Dir: s.path("logs"), Etcd: s.path("bin", "etcd"), APIServer: s.path("bin", "kube-apiserver"), Env: []string{"PATH=" + os.Getenv("PATH")},
	}}
	// Nothing of the caller's reaches a script but PATH, so neither a kubeconfig nor a proxy does.
	s.env = []string{
		"REPO=" + s.repo, "PATH=" + s.path("bin") + ":" + os.Getenv("PATH"), "HOME=/run/home", "KUBECONFIG=" + s.path("logs", "kubeconfig"),
		"CONTAINERD_NAMESPACE=k8s.io", "XDG_CONFIG_HOME=/run/home/.config", "CLUSTERCTL_DISABLE_VERSIONCHECK=true", "GOPROXY=off",
	}
	s.run(`mkdir -p "$XDG_CONFIG_HOME" && cp -r clusterctl "$XDG_CONFIG_HOME/cluster-api"`)
	n.startAzure()
	n.startControlPlane()
	n.startKubelet()
	return n
}

func (n *node) start(p *process.Process) {
	n.t.Cleanup(p.Kill)
	n.Expect(p.Start(n.t.Context())).To(Succeed())
}

// startAzure starts the simulator, which listens on loopback, and leads podProxy to it.
func (n *node) startAzure() {
	var err error
	n.cloud, err = azuresim.Start(azuresim.Options{})
	n.Expect(err).NotTo(HaveOccurred())
	n.t.Cleanup(n.cloud.Close)
	n.workloads, err = workload.Start(n.cloud, n.host)
	n.Expect(err).NotTo(HaveOccurred())
	n.t.Cleanup(n.workloads.Stop)

	n.write(imageRoot("localhost/aso:test")+"/etc/ssl/certs/ca-certificates.crt", string(n.cloud.CAPEM()))
	n.run(`ip link add node type bridge
		ip address add "$1/32" dev node
		ip link set node up
		ip route add "$2" dev node
		echo 1 > /proc/sys/net/ipv4/conf/all/route_localnet
		nft add table ip azure
		nft add chain ip azure proxy '{ type nat hook prerouting priority -101; }'
		nft add rule ip azure proxy ip daddr "$1" tcp dport 3128 dnat to "$3"`, nodeIP, serviceCIDR, strings.TrimPrefix(n.cloud.ProxyURL(), "http://"))
}

func (n *node) startControlPlane() {
	ca, err := pki.NewCA("management")
	n.Expect(err).NotTo(HaveOccurred())
	etcd, err := n.host.NewEtcd("etcd")
	n.Expect(err).NotTo(HaveOccurred())
	server, err := n.host.NewAPIServer(kube.APIServerOptions{Name: "kube-apiserver", Etcd: etcd, CA: ca, Hosts: []string{"10.96.0.1"}, Args: []string{
		"--bind-address=0.0.0.0", "--advertise-address=" + nodeIP, "--endpoint-reconciler-type=lease", "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
	}})
	n.Expect(err).NotTo(HaveOccurred())
	// Unlike the local stack, this cluster has every controller.
	server.Args = slices.DeleteFunc(server.Args, func(arg string) bool { return strings.HasPrefix(arg, "--disable-admission-plugins") })
	n.start(etcd.Process)
	n.start(server.Process)

	n.admin = server.Config(kube.Admin)
	kubeconfig, err := kube.Kubeconfig(n.admin)
	n.Expect(err).NotTo(HaveOccurred())
	n.write("logs/kubeconfig", string(kubeconfig))
	n.startClient("kube-controller-manager", "--leader-elect=false", "--kube-api-qps=200", "--kube-api-burst=200",
		"--root-ca-file="+filepath.Join(server.CertDir, "ca.crt"), "--service-account-private-key-file="+filepath.Join(server.CertDir, "tls.key"),
		"--flex-volume-plugin-dir=/var/lib/kubelet/volume-plugins")
	n.startClient("kube-scheduler", "--leader-elect=false")
	n.startClient("kube-proxy", "--proxy-mode=nftables", "--oom-score-adj=0",
		"--conntrack-max-per-core=0", "--conntrack-tcp-timeout-established=0", "--conntrack-tcp-timeout-close-wait=0")
}

func (n *node) startClient(name string, args ...string) {
	n.start(n.host.Process(name, n.path("bin", name), append(args, "--kubeconfig="+n.path("logs", "kubeconfig"))...))
}

func (n *node) startKubelet() {
	// The runtime gives every container the proxy, so that no Deployment has to change.
	var spec map[string]any
	n.Expect(json.Unmarshal([]byte(n.run("ctr oci spec")), &spec)).To(Succeed())
	container := spec["process"].(map[string]any)
	container["env"] = []string{"HTTPS_PROXY=" + podProxy, "NO_PROXY=" + serviceCIDR}
	delete(container, "rlimits")
	n.Expect(os.WriteFile("/run/node/base.spec", []byte(n.json(spec)), 0o600)).To(Succeed())

	n.start(n.host.Process("containerd", "containerd", "--config=/run/node/containerd.toml"))
	n.await("ctr version")
	n.loadImages()
	n.run("mkdir /var/log/pods && mount --bind logs/pods /var/log/pods")
	n.startClient("kubelet", "--config=/run/node/kubelet.yaml", "--node-ip="+nodeIP)
	n.await("kubectl wait node/node --for=condition=Ready --timeout=10s")
}
