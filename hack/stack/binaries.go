package stack

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/process"
)

const (
	kubernetesVersion = "1.34.3"
	setupEnvtest      = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3"
	asoModule         = "github.com/Azure/azure-service-operator/v2"
	capiModule        = "sigs.k8s.io/cluster-api"
)

// tool is a command that hack/tools pins.
type tool struct{ name, pkg, title string }

var (
	controllerGen    = tool{"controller-gen", "sigs.k8s.io/controller-tools/cmd/controller-gen", "controller-gen"}
	clusterctl       = tool{"clusterctl", capiModule + "/cmd/clusterctl", "clusterctl"}
	capiCore         = tool{"capi-core", capiModule + "/core", "Cluster API's core manager"}
	capiBootstrap    = tool{"capi-bootstrap", capiModule + "/bootstrap/kubeadm", "Cluster API's kubeadm bootstrap manager"}
	capiControlPlane = tool{"capi-controlplane", capiModule + "/controlplane/kubeadm", "Cluster API's kubeadm control plane manager"}
	slimASO          = tool{"aso-slim", "./slimaso", "ASO for our kinds (up to 5 minutes)"}
	fullASO          = tool{"aso-full", asoModule + "/cmd/controller", "the released ASO controller (10 to 20 minutes and 11 GB of memory)"}
)

// workshop fills the repository's bin folder on demand.
type workshop struct {
	root string
	say  func(format string, args ...any)
}

// RepoRoot returns the checkout that holds the working directory.
func RepoRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "hack", "tools", "go.mod")) {
			return dir, nil
		}
	}
	return "", errors.New("the local stack builds from source: run it inside a checkout of the repository")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (w *workshop) bin(name string) string { return filepath.Join(w.root, "bin", name) }

// run runs a command in a folder of the repository.
func (w *workshop) run(ctx context.Context, dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = filepath.Join(w.root, dir)
	out, err := process.Output(ctx, cmd)
	return strings.TrimSpace(out), err
}

// compile builds a command of the module in dir, with a sign of life each minute.
func (w *workshop) compile(ctx context.Context, dir, pkg, path string) error {
	command := []string{"go", "build", "-ldflags=-w", "-o", path, pkg} // Linking is faster without DWARF.
	if pkg == fullASO.pkg {
		// make raises GOGC to compile faster, but this needs 11 GB as it is.
		command = append([]string{"env", "GOGC=100"}, command...)
	}
	done := make(chan error)
	go func() {
		_, err := w.run(ctx, dir, command[0], command[1:]...)
		done <- err
	}()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(time.Minute):
			w.say("Still building %s", filepath.Base(path))
		}
	}
}

// tryLock takes a lock that lasts until the file is closed or the process ends.
func tryLock(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("locking %s: %w", path, err), file.Close())
	}
	return file, nil
}

// locked runs do while no other stack, in any process, works on bin/name.
func (w *workshop) locked(ctx context.Context, name string, do func() error) error {
	for {
		lock, err := tryLock(filepath.Join(w.bin(".state"), name+".lock"))
		if err == nil {
			return errors.Join(do(), lock.Close())
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// ensure returns bin/name, after making it unless it was last made for the same stamp.
func (w *workshop) ensure(ctx context.Context, name, stamp string, produce func(path string) error) (string, error) {
	path, stampPath := w.bin(name), filepath.Join(w.bin(".state"), name+".stamp")
	return path, w.locked(ctx, name, func() error {
		if last, err := os.ReadFile(stampPath); err == nil && string(last) == stamp && exists(path) {
			return nil
		}
		if err := errors.Join(os.RemoveAll(stampPath), os.RemoveAll(path)); err != nil {
			return err
		}
		if err := produce(path); err != nil {
			return err
		}
		return os.WriteFile(stampPath, []byte(stamp), 0o644)
	})
}

// stamp changes with the Go version, the pinned versions and the source in a folder of hack/tools.
func (w *workshop) stamp(pkg string) (string, error) {
	tools := filepath.Join(w.root, "hack", "tools")
	sources, err := filepath.Glob(filepath.Join(tools, pkg, "*.go"))
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, path := range append(sources, filepath.Join(tools, "go.mod")) {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		sum.Write(content)
	}
	return runtime.Version() + " " + hex.EncodeToString(sum.Sum(nil)), nil
}

func (w *workshop) tool(ctx context.Context, t tool) (string, error) {
	stamp, err := w.stamp(t.pkg)
	if err != nil {
		return "", err
	}
	return w.ensure(ctx, t.name, stamp, func(path string) error {
		w.say("Building %s", t.title)
		return w.compile(ctx, "hack/tools", t.pkg, path)
	})
}

// command builds a program in cmd. It leaves it to the go command to decide whether the binary is current.
func (w *workshop) command(ctx context.Context, name string) (string, error) {
	path := w.bin(name)
	return path, w.locked(ctx, name, func() error {
		// A binary that is current takes a moment to check, and is not worth a line.
		defer time.AfterFunc(3*time.Second, func() { w.say("Building the provider's %s", name) }).Stop()
		return w.compile(ctx, ".", "./cmd/"+name, path)
	})
}

// commit returns a folder with the manager and the config folder of a commit.
func (w *workshop) commit(ctx context.Context, revision string) (string, error) {
	hash, err := w.run(ctx, ".", "git", "rev-parse", "--verify", "--short=12", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q is no commit of this repository: %w", revision, err)
	}
	name := "commit-" + hash
	return w.ensure(ctx, name, runtime.Version()+" "+os.Getenv("GOFLAGS"), func(dir string) error {
		w.say("Building the manager of commit %s", hash)
		source, archive := filepath.Join(dir, "source"), filepath.Join(dir, "source.tar")
		if err := os.MkdirAll(source, 0o755); err != nil {
			return err
		}
		for _, command := range [][]string{{"git", "archive", "--output", archive, hash}, {"tar", "-xf", archive, "-C", source}} {
			if _, err := w.run(ctx, ".", command[0], command[1:]...); err != nil {
				return err
			}
		}
		if err := w.compile(ctx, filepath.Join("bin", name, "source"), "./cmd/manager", filepath.Join(dir, "manager")); err != nil {
			return err
		}
		return errors.Join(os.Rename(filepath.Join(source, "config"), filepath.Join(dir, "config")), os.RemoveAll(source), os.Remove(archive))
	})
}

// moduleDir returns the source of a module that hack/tools pins.
func (w *workshop) moduleDir(ctx context.Context, module string) (string, error) {
	if _, err := w.run(ctx, "hack/tools", "go", "mod", "download", module); err != nil {
		return "", err
	}
	return w.run(ctx, "hack/tools", "go", "list", "-m", "-f", "{{.Dir}}", module)
}

// kubernetes holds the paths of the Kubernetes programs; a missing one is empty.
type kubernetes struct{ etcd, apiServer, controllerManager, kubectl string }

// findKubernetes looks in KUBEBUILDER_ASSETS, then in fetched if it is given, then on PATH.
func findKubernetes(fetched string) kubernetes {
	find := func(name string) string {
		for _, dir := range []string{os.Getenv("KUBEBUILDER_ASSETS"), fetched} {
			if path := filepath.Join(dir, name); dir != "" && exists(path) {
				return path
			}
		}
		path, _ := exec.LookPath(name) // Empty if there is none.
		return path
	}
	return kubernetes{find("etcd"), find("kube-apiserver"), find("kube-controller-manager"), find("kubectl")}
}

func (w *workshop) kubernetes(ctx context.Context) (kubernetes, error) {
	found := findKubernetes("")
	usable := found.etcd != "" && found.apiServer != "" && found.kubectl != ""
	if usable && found.controllerManager != "" {
		return found, nil
	}

	if _, err := exec.LookPath("micromamba"); err == nil {
		dir, err := w.ensure(ctx, "kubernetes", kubernetesVersion, func(path string) error {
			w.say("Fetching etcd and Kubernetes %s from conda-forge", kubernetesVersion)
			_, err := w.run(ctx, ".", "micromamba", "create", "--yes", "--prefix", path, "--override-channels", "--channel", "conda-forge",
				"etcd", "kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion)
			return err
		})
		return findKubernetes(filepath.Join(dir, "bin")), err
	}

	if !usable {
		dir, err := w.ensure(ctx, "envtest", kubernetesVersion, func(path string) error {
			w.say("Fetching etcd and Kubernetes with setup-envtest")
			minor := kubernetesVersion[:strings.LastIndex(kubernetesVersion, ".")]
			assets, err := w.run(ctx, ".", "go", "run", setupEnvtest, "use", minor+".x", "--print=path")
			if err != nil {
				return err
			}
			return os.Symlink(assets, path)
		})
		if err != nil {
			return found, fmt.Errorf("the stack needs etcd, kube-apiserver, kube-controller-manager and kubectl: "+
				"put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba: %w", err)
		}
		found = findKubernetes(dir)
	}
	if found.controllerManager == "" {
		w.say("Warning: found no kube-controller-manager, so nothing collects garbage or finishes deleting a namespace, " +
			"and tests of either will fail. Put it on PATH, or install micromamba.")
	}
	return found, nil
}
