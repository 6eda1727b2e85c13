// Command bench times the provider on the local stack, beside a bare loop that creates the same ASO objects.
// docs/performance.md explains the method and the figures.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// scenario is what one run does.
type scenario struct {
	Clusters int `json:"clusters"`
	// Workers is the number in each cluster, which also has one control plane machine.
	Workers int `json:"workers"`
	// Pool, if set, is the mode of the machine pool that holds a cluster's workers.
	Pool    string `json:"pool,omitempty"`
	Noise   int    `json:"noise,omitempty"`
	Limits  bool   `json:"limits,omitempty"`
	Failing bool   `json:"failing,omitempty"`
}

func (s scenario) machines() int { return s.Clusters * (s.Workers + 1) }

type settings struct {
	scenario
	sizes                     []int
	runs                      int
	baseline, delete, profile bool
	timeout                   time.Duration
	out                       string
	asoEnv, managerEnv        []string
}

func parseFlags(args []string) (settings, error) {
	var s settings
	fs := pflag.NewFlagSet("bench", pflag.ExitOnError)
	fs.IntSliceVar(&s.sizes, "clusters", []int{1, 20}, "Numbers of clusters, measured in turn.")
	fs.IntVar(&s.Workers, "workers", 9, "Workers in each cluster, besides one control plane machine.")
	fs.IntVar(&s.runs, "runs", 3, "Runs of each size.")
	fs.StringVar(&s.Pool, "pool", "", "Put each cluster's workers in one machine pool, Flexible or Uniform. There is no baseline for pools.")
	fs.IntVar(&s.Noise, "noise", 0, "Unrelated objects to create first: half Secrets, half ASO objects.")
	fs.BoolVar(&s.Limits, "limits", false, "Apply Azure's published request limits.")
	fs.BoolVar(&s.Failing, "failing", false, "Add a cluster whose Azure calls all fail, and one whose calls are all throttled.")
	fs.BoolVar(&s.baseline, "baseline", true, "Measure the baseline too.")
	fs.BoolVar(&s.delete, "delete", true, "Measure deletion. Without it there is one run, and no baseline.")
	fs.BoolVar(&s.profile, "profile", false, "Save CPU and heap profiles of the manager and the API server. This adds to their CPU and memory.")
	fs.DurationVar(&s.timeout, "timeout", 15*time.Minute, "Time limit of each phase. What was measured until then is still reported.")
	fs.StringVar(&s.out, "out", filepath.Join(".stack", "bench"), "Folder for results.json, profiles and logs.")
	fs.StringArrayVar(&s.asoEnv, "aso-env", nil, "A KEY=value setting for ASO. May be repeated.")
	fs.StringArrayVar(&s.managerEnv, "manager-env", nil, "A KEY=value setting for the manager. May be repeated.")
	if err := fs.Parse(args); err != nil {
		return s, err
	}
	switch mode := infrav1.OrchestrationMode(s.Pool); {
	case fs.NArg() > 0:
		return s, fmt.Errorf("unexpected argument %q; see --help", fs.Arg(0))
	case len(s.sizes) == 0 || slices.Min(s.sizes) < 1 || s.runs < 1 || s.timeout <= 0:
		return s, errors.New("--clusters, --runs and --timeout must be above zero")
	case !s.delete && len(s.sizes) > 1:
		return s, errors.New("--delete=false leaves the clusters there, so give --clusters one number")
	case s.Workers < 0 || s.Noise < 0:
		return s, errors.New("--workers and --noise cannot be negative")
	case mode != "" && mode != infrav1.OrchestrationFlexible && mode != infrav1.OrchestrationUniform:
		return s, fmt.Errorf("--pool=%s: give Flexible or Uniform", s.Pool)
	}
	if !s.delete {
		s.runs = 1
	}
	s.baseline = s.baseline && s.delete && s.Pool == ""
	return s, nil
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := benchmark(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func benchmark(ctx context.Context, args []string) error {
	s, err := parseFlags(args)
	if err != nil {
		return err
	}
	if runtime.GOOS != "linux" {
		return errors.New("the benchmark reads CPU and memory from /proc, so it needs Linux")
	}
	if err := os.MkdirAll(s.out, 0o755); err != nil {
		return err
	}
	r := &rig{settings: s}
	defer r.ports.Release()
	say("Starting the stack")
	if err := r.start(ctx); err != nil {
		return err
	}
	defer r.Stop()
	if err := r.prepare(ctx); err != nil {
		return err
	}

	var results []result
	for _, r.Clusters = range s.sizes {
		measured, runErr := r.measureRuns(ctx)
		results = append(results, measured)
		fmt.Println(measured.table())
		data, err := json.MarshalIndent(results, "", "  ")
		if err := errors.Join(runErr, err, os.WriteFile(filepath.Join(s.out, "results.json"), data, 0o644)); err != nil {
			return err
		}
	}
	say("Every figure is in %s", filepath.Join(s.out, "results.json"))
	return nil
}

func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}
