// Package kube sets up etcd and kube-apiserver on loopback, for management and workload clusters alike.
package kube

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/pki"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/process"
)

// Admin is a user of every API server, who may do anything.
const Admin = "admin"

// Host is what the processes of one stack have in common.
type Host struct {
	// Dir holds a log for each process, and a folder for those that need one.
	Dir string
	Env []string
	// Paths of the programs.
	Etcd, APIServer string

	Ports process.Ports
}

// Process returns a process that is not started yet.
func (h *Host) Process(name, path string, args ...string) *process.Process {
	return &process.Process{
		Name: name, Path: path, Args: args,
		Env:     append([]string{}, h.Env...),
		LogPath: filepath.Join(h.Dir, name+".log"),
	}
}

// Etcd is a single etcd member that does not wait for the disk.
type Etcd struct {
	*process.Process
	url string
}

// NewEtcd prepares an empty etcd.
func (h *Host) NewEtcd(name string) (*Etcd, error) {
	var client, peer process.Port
	data := filepath.Join(h.Dir, name)
	if err := errors.Join(h.Ports.Reserve(&client, &peer), os.RemoveAll(data)); err != nil {
		return nil, err
	}
	url, peerURL := "http://"+client.Addr(), "http://"+peer.Addr()
	p := h.Process(name, h.Etcd,
		"--data-dir="+data,
		"--listen-client-urls="+url, "--advertise-client-urls="+url,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL,
		"--unsafe-no-fsync", "--snapshot-count=5000", // It keeps that many writes in memory.
	)
	p.Checks = []process.Check{process.Answers(http.DefaultClient, url+"/health")}
	return &Etcd{Process: p, url: url}, nil
}

// APIServerOptions describe one API server.
type APIServerOptions struct {
	// Name names its files and its prefix in etcd.
	Name string
	Etcd *Etcd
	// CA signs the serving certificate, and is trusted for client certificates.
	CA pki.Pair
	// Hosts are further names for the serving certificate.
	Hosts []string
	// Users maps the name of each user besides Admin to its group.
	Users map[string]string
	Args  []string
}

// APIServer is a kube-apiserver with RBAC and a token for each user.
type APIServer struct {
	*process.Process
	Port process.Port
	// CertDir holds Serving, which any server on loopback can use.
	CertDir string
	Serving pki.Pair
	CA      []byte

	tokens map[string]string
}

// NewAPIServer prepares an API server.
func (h *Host) NewAPIServer(options APIServerOptions) (*APIServer, error) {
	dir := filepath.Join(h.Dir, options.Name)
	s := &APIServer{CertDir: dir, CA: options.CA.Cert, tokens: map[string]string{}}
	var tokenFile strings.Builder
	addUser := func(user, group string) {
		s.tokens[user] = rand.Text()
		fmt.Fprintf(&tokenFile, "%s,%s,%s,%s\n", s.tokens[user], user, user, group)
	}
	addUser(Admin, "system:masters")
	for user, group := range options.Users {
		addUser(user, group)
	}

	var err error
	if s.Serving, err = options.CA.Serving(options.Hosts...); err != nil {
		return nil, err
	}
	cert, key := filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")
	ca, tokens := filepath.Join(dir, "ca.crt"), filepath.Join(dir, "tokens.csv")
	if err := errors.Join(
		h.Ports.Reserve(&s.Port),
		s.Serving.Write(dir),
		os.WriteFile(ca, s.CA, 0o600),
		os.WriteFile(tokens, []byte(tokenFile.String()), 0o600),
	); err != nil {
		return nil, err
	}

	s.Process = h.Process(options.Name, h.APIServer, append([]string{
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + s.Port.String(),
		"--etcd-servers=" + options.Etcd.url, "--etcd-prefix=/" + options.Name,
		"--tls-cert-file=" + cert, "--tls-private-key-file=" + key, "--cert-dir=" + dir,
		"--client-ca-file=" + ca, "--token-auth-file=" + tokens, "--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
		"--service-cluster-ip-range=10.96.0.0/24", "--endpoint-reconciler-type=none",
		// These two wait for controllers that do not run here.
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
		// No Node has such an address, so logs, exec and port-forward never dial a simulated VM's IP.
		"--kubelet-preferred-address-types=ExternalDNS",
		"--enable-priority-and-fairness=false", "--max-requests-inflight=0", "--max-mutating-requests-inflight=0",
	}, options.Args...)...)
	s.Env = append(s.Env, "GOGC=200") // Start-up is mostly allocation.

	client, err := rest.HTTPClientFor(s.Config(Admin))
	if err != nil {
		return nil, err
	}
	s.Checks = []process.Check{process.Answers(client, "https://"+s.Port.Addr()+"/readyz")}
	return s, nil
}

// Config returns a client configuration for a user, without a rate limit.
func (s *APIServer) Config(user string) *rest.Config {
	return &rest.Config{
		Host:            "https://" + s.Port.Addr(),
		BearerToken:     s.tokens[user],
		TLSClientConfig: rest.TLSClientConfig{CAData: s.CA},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
}

// Kubeconfig renders a configuration that Config returned.
func Kubeconfig(config *rest.Config) ([]byte, error) {
	const name = "local"
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
}
