// Command local runs the local stack, for `make demo` and `make up`.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const namespace = "default"

func main() {
	commands := map[string]func(context.Context, *stack.Stack, *console) error{"demo": demo, "up": up}
	if len(os.Args) != 2 || commands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: local demo|up")
		os.Exit(2)
	}
	switch err := run(os.Args[1], commands[os.Args[1]]); {
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "\nInterrupted. The stack has stopped.")
		os.Exit(130)
	case err != nil:
		fmt.Fprintln(os.Stderr, "\nFailed:", err)
		os.Exit(1)
	}
}

func run(name string, command func(context.Context, *stack.Stack, *console) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root, err := stack.RepoRoot()
	if err != nil {
		return err
	}
	out := newConsole()
	out.step("Start a management cluster with Cluster API, ASO and this provider, and a simulated Azure")
	s, err := stack.Start(ctx, stack.Options{Dir: filepath.Join(root, ".stack", name), Kubeadm: true, Progress: out})
	if err != nil {
		return err
	}
	defer s.Stop()
	out.say("Running. Logs are in %s", s.Dir)
	return command(ctx, s, out)
}
