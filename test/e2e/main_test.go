// Package e2e tests outcomes: a real API server, real Cluster API, real ASO and the manager, against the simulator.
package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// patience is how long a test waits for one outcome. It only ends a failure: speed is the benchmark's business.
const patience = 4 * time.Minute

// Tests share stacks, each test with a namespace and a subscription of its own.
var (
	// calm's processes are never restarted, so a test there may count requests.
	calm = &sharedStack{name: "calm", options: stack.Options{Kubeadm: true, ManagerArgs: []string{"--feature-gates=EdgeZone=true"}}}
	// rough is for tests that restart processes. Each must put up with the others' restarts.
	rough = &sharedStack{name: "rough"}
)

type sharedStack struct {
	name    string
	options stack.Options

	once sync.Once
	*stack.Stack
	err error
	// restarts keeps two tests from stopping and starting processes at once.
	restarts sync.Mutex
}

func (s *sharedStack) start(t *testing.T) *sharedStack {
	t.Helper()
	s.once.Do(func() { s.Stack, s.err = startStack(s.name, s.options) })
	if s.err != nil {
		t.Fatal(s.err)
	}
	return s
}

// startStack keeps the logs under $CAPASO_LOGS, if that is set.
func startStack(name string, options stack.Options) (*stack.Stack, error) {
	options.Scheme = kinds.NewScheme()
	options.Env = []string{"GOGC=400"} // CPU is scarcer than memory here. A memory limit makes the API servers thrash.
	if logs := os.Getenv("CAPASO_LOGS"); logs != "" {
		options.Dir = filepath.Join(logs, name)
	}
	return stack.Start(context.Background(), options)
}

// ownStack starts a stack for one test alone.
func ownStack(t *testing.T, name string, options stack.Options) *sharedStack {
	t.Helper()
	takeTurn(t, ownStacks)
	s := (&sharedStack{name: name, options: options}).start(t)
	t.Cleanup(s.Stop)
	return s
}

// The tests mostly wait, so more can run at once than there are cores. Memory limits the stacks.
var sharers, ownStacks = make(chan struct{}, 7), make(chan struct{}, 2)

func takeTurn(t *testing.T, running chan struct{}) {
	running <- struct{}{}
	t.Cleanup(func() { <-running })
}

func TestMain(m *testing.M) {
	// takeTurn is the limit, so that a test that waits for a stack keeps no other from running.
	if err := flag.Set("test.parallel", "1000"); err != nil {
		panic(err)
	}
	ctrl.SetLogger(logr.Discard())
	gomega.SetDefaultEventuallyTimeout(patience)
	gomega.SetDefaultEventuallyPollingInterval(600 * time.Millisecond)
	gomega.SetDefaultConsistentlyDuration(4 * time.Second)
	gomega.SetDefaultConsistentlyPollingInterval(600 * time.Millisecond)

	code := m.Run()
	for _, s := range []*sharedStack{calm, rough} {
		if s.Stack == nil {
			continue
		}
		if faults := s.leaks(); len(faults) > 0 {
			fmt.Fprintf(os.Stderr, "FAIL: stack %s: %q\n", s.name, faults)
			code = 1
		}
		s.Stop()
	}
	os.Exit(code)
}
