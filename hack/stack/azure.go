package stack

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/kube"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

// azure is a cloud and the workload clusters in it. It lasts until the last stack that uses it stops,
// so that a test can stop the source of a move.
type azure struct {
	workloads *workload.Clusters
	stacks    int
	cleanups  []func()
}

var (
	cloudsMu sync.Mutex
	clouds   = map[*azuresim.Cloud]*azure{}
)

// joinCloud sets Cloud and Workloads, and the environment that confines every process to loopback.
func (s *Stack) joinCloud(programs kubernetes) (err error) {
	cloudsMu.Lock()
	defer cloudsMu.Unlock()
	s.Cloud = s.options.Cloud
	a := clouds[s.Cloud]
	if a == nil {
		a = &azure{}
	}
	if s.Cloud == nil {
		if s.Cloud, err = azuresim.Start(s.options.CloudOptions); err != nil {
			return err
		}
		a.cleanups = append(a.cleanups, s.Cloud.Close)
	}
	clouds[s.Cloud] = a
	a.stacks++
	s.onStop(s.leaveCloud)

	if s.host, err = s.newHost(s.Dir, programs); err != nil {
		return err
	}
	s.onStop(s.host.Ports.Release)
	if a.workloads == nil {
		if a.workloads, err = s.startWorkloads(a, programs); err != nil {
			return err
		}
		a.cleanups = append(a.cleanups, a.workloads.Stop)
	}
	s.Workloads = a.workloads
	return nil
}

func (s *Stack) joinRealAzure(programs kubernetes) error {
	s.host = &kube.Host{Dir: s.Dir, Etcd: programs.etcd, APIServer: programs.apiServer, Env: append([]string{"HOME=" + s.Dir}, s.options.Env...)}
	for _, name := range []string{"PATH", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE"} {
		s.host.Env = append(s.host.Env, name+"="+os.Getenv(name))
	}
	s.onStop(s.host.Ports.Release)
	return nil
}

func (s *Stack) startWorkloads(a *azure, programs kubernetes) (_ *workload.Clusters, err error) {
	dir := filepath.Join(s.Dir, "workload")
	if s.options.Dir == "" { // Stop removes s.Dir, perhaps while another stack still uses the cloud.
		if dir, err = os.MkdirTemp("", "capaso-workload-"); err != nil {
			return nil, err
		}
		a.cleanups = append(a.cleanups, func() { _ = os.RemoveAll(dir) }) // At worst a temporary folder stays.
	}
	host, err := s.newHost(dir, programs)
	if err != nil {
		return nil, err
	}
	return workload.Start(s.Cloud, host)
}

func (s *Stack) newHost(dir string, programs kubernetes) (*kube.Host, error) {
	trusted := filepath.Join(dir, "azure-ca.crt")
	host := &kube.Host{Dir: dir, Etcd: programs.etcd, APIServer: programs.apiServer, Env: []string{
		"HOME=" + dir, "PATH=" + os.Getenv("PATH"),
		"HTTPS_PROXY=" + s.Cloud.ProxyURL(), "HTTP_PROXY=" + s.Cloud.ProxyURL(), "SSL_CERT_FILE=" + trusted,
	}}
	host.Env = append(host.Env, s.options.Env...)
	return host, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(trusted, s.Cloud.CAPEM(), 0o600))
}

func (s *Stack) leaveCloud() {
	cloudsMu.Lock()
	defer cloudsMu.Unlock()
	a := clouds[s.Cloud]
	if a.stacks--; a.stacks > 0 {
		return
	}
	delete(clouds, s.Cloud)
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
}

// ServeWorkload gives a cluster that has no control plane provider a workload API server, so that its Machines and
// MachinePools get Nodes. Call it before applying the cluster; a later call can cost 30 seconds.
func (s *Stack) ServeWorkload(ctx context.Context, namespace, clusterName string) error {
	if err := s.ensureNamespace(ctx, namespace); err != nil {
		return err
	}
	return s.Workloads.Serve(ctx, s.Client, namespace, clusterName)
}
