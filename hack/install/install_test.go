// Package install tests docs/install.md on a cluster with a real kubelet. make install-test runs it.
package install

import (
	"flag"
	"os"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	enabled   = flag.Bool("install", false, "Run the install test, which needs root.")
	sandboxed = flag.Bool("sandboxed", false, "Set by the test for its own run in the sandbox.")
)

func TestPrepare(t *testing.T) { newShell(t).prepare() }

func TestInstall(t *testing.T) {
	s := newShell(t)
	if !*sandboxed {
		inside := s.command(`exec "$REPO/hack/install/sandbox.sh" "$1" -test.run='^TestInstall$' -test.v -test.timeout=40m -install -sandboxed`, os.Args[0])
		inside.Stdout, inside.Stderr = os.Stdout, os.Stderr
		if err := inside.Run(); err != nil {
			t.Errorf("%v; the logs are in %s", err, s.path("logs"))
		}
		return
	}
	s.Expect(os.Getppid()).To(Equal(1), "only sandbox.sh may start this run")

	log.SetLogger(logr.Discard())
	n := startNode(s)
	for _, step := range n.steps() {
		passed := t.Run(step.name, func(t *testing.T) {
			n.shell = s.within(t)
			step.run()
		})
		if !passed {
			t.Log(s.try("kubectl get pods,clusters,machines -A; kubectl get events -A --field-selector type=Warning,reason!=MissingClusterDNS | tail -30"))
			return
		}
	}
	// Cluster API also tries the workload cluster before that is up.
	s.Expect(n.cloud.Refused()).NotTo(ContainElement(Not(HaveSuffix(".cloudapp.azure.com:6443"))), "a pod asked for a host that is not Azure's")
}
