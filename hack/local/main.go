// Command local runs the local stack, for `make demo`, `make up` and `make selftest`.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const namespace = "default"

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 0 && args[0] == "demo":
		err = runDemo(strings.Join(args[1:], " "))
	case slices.Equal(args, []string{"up"}):
		err = simulate("up", upOptions, up)
	case len(args) == 2 && args[0] == "up":
		upOptions.Dir = args[1]
		err = withStack(upOptions, up)
	case len(args) > 1 && args[0] == "azuresim":
		if err := callSimulator(os.Stdout, args[1], args[2:]); err != nil {
			fmt.Fprintln(os.Stderr, "azuresim:", err)
			os.Exit(1)
		}
	case slices.Equal(args, []string{"selftest"}):
		err = selfTest()
	default:
		fmt.Fprintln(os.Stderr, "usage: local demo [aks] | up [FOLDER] | azuresim ADDRESS COMMAND | selftest")
		os.Exit(2)
	}
	switch {
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "\nInterrupted. The stack has stopped.")
		os.Exit(130)
	case err != nil:
		fmt.Fprintln(os.Stderr, "\nFailed:", err)
		os.Exit(1)
	}
}

type command func(context.Context, *stack.Stack, *console) error

func simulate(name string, options stack.Options, run command) error {
	root, err := stack.RepoRoot()
	if err != nil {
		return err
	}
	options.Dir = filepath.Join(root, ".stack", name)
	return withStack(options, run)
}

// withStack keeps the stack running until the command returns. A signal only ends the command's context.
func withStack(options stack.Options, run command) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed output must not skip the cleanup. Nor may this signal end the command: any client that hangs up on the simulator raises it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	out := newConsole()
	options.Progress = out
	out.step("Start a management cluster with Cluster API, ASO and this provider")
	s, err := stack.Start(ctx, options)
	if err != nil {
		return err
	}
	defer s.Stop()
	out.say("Running. Logs are in %s", s.Dir)
	return run(ctx, s, out)
}
