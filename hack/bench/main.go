// Command bench times the provider on the local stack, beside an earlier commit and a bare loop that creates the same ASO objects.
// docs/performance.md explains the method and the figures.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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
	AKS     bool   `json:"aks,omitempty"`
	SlimASO bool   `json:"slimASO,omitempty"`
	Noise   int    `json:"noise,omitempty"`
	Limits  bool   `json:"limits,omitempty"`
	Failing bool   `json:"failing,omitempty"`
}

func (s scenario) machines() int { return s.Clusters * (s.Workers + 1) }

// optionalPhases are what --phases can name, in the order in which they run.
var optionalPhases = []string{phaseSettled, phaseRest, phaseRestart, phaseStalled, phaseNewcomer, phaseDeletion}

type settings struct {
	scenario
	clusterCounts, workerCounts     []int
	runs                            int
	phases, plot                    []string
	against                         string
	baseline, profile               bool
	timeout, quiet, window          time.Duration
	out                             string
	asoEnv, managerEnv, managerArgs []string
}

func (s settings) has(phaseName string) bool { return slices.Contains(s.phases, phaseName) }

func parseFlags(args []string) (settings, error) {
	var s settings
	fs := pflag.NewFlagSet("bench", pflag.ExitOnError)
	fs.IntSliceVar(&s.clusterCounts, "clusters", []int{1, 20}, "Numbers of clusters, measured in turn.")
	fs.IntSliceVar(&s.workerCounts, "workers", []int{9}, "Numbers of workers in each cluster, besides one control plane machine, measured in turn.")
	fs.IntVar(&s.runs, "runs", 3, "Runs of each size.")
	fs.StringSliceVar(&s.phases, "phases", []string{phaseSettled, phaseDeletion}, "Phases besides clusters and machines: all, or any of "+strings.Join(optionalPhases, ", ")+".")
	fs.StringVar(&s.against, "against", "", "A commit whose manager is measured too.")
	fs.BoolVar(&s.baseline, "baseline", true, "Measure the baseline too. There is none for pools or AKS.")
	fs.BoolVar(&s.SlimASO, "slim-aso", false, "Run the tests' build of ASO in place of the released one.")
	fs.StringVar(&s.Pool, "pool", "", "Put each cluster's workers in one machine pool, Flexible or Uniform.")
	fs.BoolVar(&s.AKS, "aks", false, "Make AKS clusters, each with one System node and its workers in a User pool.")
	fs.IntVar(&s.Noise, "noise", 0, "Unrelated objects to create first: half Secrets, half ASO objects.")
	fs.BoolVar(&s.Limits, "limits", false, "Apply Azure's published request limits in every phase.")
	fs.BoolVar(&s.Failing, "failing", false, "Add a cluster whose Azure calls all fail, and one whose calls are all throttled.")
	fs.BoolVar(&s.profile, "profile", false, "Save CPU and heap profiles of the manager and the API server. This adds to their CPU and memory.")
	fs.DurationVar(&s.timeout, "timeout", 2*time.Hour, "Time limit of each phase. What was measured until then is still reported.")
	fs.DurationVar(&s.quiet, "quiet", 3*time.Second, "How long nothing must happen before the stack counts as idle.")
	fs.DurationVar(&s.window, "window", time.Minute, "How long a fleet is watched when it has been stalled for five times as long. At rest it is watched for twice as long.")
	fs.StringVar(&s.out, "out", filepath.Join(".stack", "bench"), "Folder for the results, and for each run's logs and profiles.")
	fs.StringSliceVar(&s.plot, "plot", nil, "Measure nothing, and draw fleet.svg in --out from these results.json files.")
	fs.StringArrayVar(&s.asoEnv, "aso-env", nil, "A KEY=value setting for ASO. May be repeated.")
	fs.StringArrayVar(&s.managerEnv, "manager-env", nil, "A KEY=value setting for the working tree's manager. May be repeated.")
	fs.StringArrayVar(&s.managerArgs, "manager-arg", nil, "A flag for the working tree's manager. May be repeated.")
	if err := fs.Parse(args); err != nil {
		return s, err
	}
	if s.has("all") {
		s.phases = optionalPhases
	}
	switch mode := infrav1.OrchestrationMode(s.Pool); {
	case fs.NArg() > 0:
		return s, fmt.Errorf("unexpected argument %q; see --help", fs.Arg(0))
	case slices.Min(s.clusterCounts) < 1 || s.runs < 1 || min(s.timeout, s.quiet, s.window) <= 0:
		return s, errors.New("--clusters, --runs, --timeout, --quiet and --window must be above zero")
	case slices.Min(s.workerCounts) < 0 || s.Noise < 0:
		return s, errors.New("--workers and --noise cannot be negative")
	case slices.ContainsFunc(s.phases, func(name string) bool { return !slices.Contains(optionalPhases, name) }):
		return s, fmt.Errorf("--phases=%s: give all, or any of %s", strings.Join(s.phases, ","), strings.Join(optionalPhases, ", "))
	case mode != "" && mode != infrav1.OrchestrationFlexible && mode != infrav1.OrchestrationUniform:
		return s, fmt.Errorf("--pool=%s: give Flexible or Uniform", s.Pool)
	case s.AKS && (s.Pool != "" || s.Failing || s.has(phaseStalled) || s.has(phaseNewcomer)):
		return s, errors.New("--aks goes with neither --pool, --failing, nor the phases stalled and newcomer")
	}
	s.baseline = s.baseline && s.Pool == "" && !s.AKS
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
	if len(s.plot) > 0 {
		return plotFiles(s.plot, filepath.Join(s.out, "fleet.svg"))
	}
	var all results
	for _, s.Clusters = range s.clusterCounts {
		for _, s.Workers = range s.workerCounts {
			say("Measuring %s", s.describe())
			measured := &result{Scenario: s.scenario, Cores: runtime.NumCPU(), Commit: s.against}
			all = append(all, measured)
			err := measureRuns(ctx, s, measured, func() error { return all.save(s.out) })
			fmt.Println(measured.report())
			if err != nil {
				return err
			}
		}
	}
	say("The results are in %s", s.out)
	return nil
}

// contender is one of the things that are compared.
type contender struct {
	name string
	runs *[]*run
	// commit is empty for the working tree.
	commit string
	steps  func(*rig, context.Context) ([]step, error)
}

// measureRuns calls save after each phase.
func measureRuns(ctx context.Context, s settings, measured *result, save func() error) error {
	var contenders []contender
	if s.against != "" { // It goes first, so that a wrong commit fails at once.
		contenders = append(contenders, contender{"against", &measured.Against, s.against, (*rig).providerSteps})
	}
	contenders = append(contenders, contender{"provider", &measured.Provider, "", (*rig).providerSteps})
	if s.baseline {
		contenders = append(contenders, contender{"baseline", &measured.Baseline, "", (*rig).baselineSteps})
	}
	for number := 1; number <= s.runs; number++ {
		for _, c := range contenders {
			r := &rig{settings: s, current: &run{Name: fmt.Sprintf("%dx%d-%s%d", s.Clusters, s.Workers+1, c.name, number)}, save: save}
			*c.runs = append(*c.runs, r.current)
			if err := r.run(ctx, c); err != nil {
				return fmt.Errorf("%s: %w", r.outFile(""), err)
			}
		}
		slices.Reverse(contenders) // So that a host which speeds up or slows down favours none.
	}
	return nil
}

func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}
