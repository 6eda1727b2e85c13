package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/bench/measure"
)

const (
	phaseClusters = "clusters"
	phaseMachines = "machines"
	// phaseSettled reconciles every object once more. Its time means nothing.
	phaseSettled  = "settled"
	phaseDeletion = "deletion"
)

// step is a phase to measure. It lasts until begin has returned and count, if there is one, has reached want.
type step struct {
	name  string
	want  int
	count counter
	begin func(context.Context) error
}

// run is one contender's pass through the phases.
type run struct {
	Name   string   `json:"name"`
	Phases []*phase `json:"phases"`
}

// phase holds what a step cost. All but Seconds includes the work that went on after the step had ended.
type phase struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	// Unfinished says how far a phase came that failed or ran out of time.
	Unfinished string `json:"unfinished,omitempty"`

	AzureCalls  int `json:"azureCalls"`
	AzureWrites int `json:"azureWrites"`
	// AzureRefusals counts the calls that were throttled or lost a race.
	AzureRefusals int `json:"azureRefusals"`

	// Unblocked holds for each VM the seconds from its PUT to its write block.
	Unblocked []float64 `json:"secondsUnblocked,omitempty"`

	// These are the manager's. Reads leave out watches.
	Reads      int            `json:"apiReads"`
	Writes     int            `json:"apiWrites"`
	Requests   map[string]int `json:"apiRequests"`
	Reconciles map[string]int `json:"reconciles"`

	// AllWrites counts everyone's writes to the API server, by resource.
	AllWrites map[string]int `json:"allAPIWrites"`

	// Processes holds the CPU used in the phase, and the memory at its end.
	Processes map[string]usage `json:"processes"`
}

func (r *rig) measurePhases(ctx context.Context, current *run, steps []step) error {
	for _, s := range steps {
		measured := &phase{Name: s.name, Requests: map[string]int{}}
		current.Phases = append(current.Phases, measured)
		if err := r.measurePhase(ctx, current.Name, s, measured); err != nil {
			if ctx.Err() != nil { // Interrupted: it measured nothing.
				current.Phases = current.Phases[:len(current.Phases)-1]
			}
			return fmt.Errorf("%s: %w", s.name, err)
		}
		say("%s: %s took %.1f s", current.Name, s.name, measured.Seconds)
	}
	return nil
}

func (r *rig) measurePhase(ctx context.Context, runName string, s step, measured *phase) error {
	_, auditErr := r.audit.Next()
	workBefore, workErr := measure.ReadWork(ctx, r.Manager.MetricsURL)
	writesBefore, writesErr := measure.ReadWrites(ctx, r.admin, r.Config.Host)
	usageBefore, usageErr := r.usages()
	if err := errors.Join(auditErr, workErr, writesErr, usageErr); err != nil {
		return err
	}
	endProfile := r.startProfile(ctx, runName+"-"+s.name)

	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	start, reached := time.Now(), 0
	stepErr := s.begin(limited)
	if s.count != nil && stepErr == nil {
		reached, stepErr = await(limited, s.want, s.count)
	}
	measured.Seconds = time.Since(start).Seconds()
	switch {
	case stepErr == nil:
		stepErr = r.settle(ctx)
	case s.count != nil:
		measured.Unfinished = fmt.Sprintf("%d of %d", reached, s.want)
	default:
		measured.Unfinished = stepErr.Error()
	}

	measured.Processes, usageErr = r.usages()
	for name, after := range measured.Processes {
		after.CPUSeconds = max(0, after.CPUSeconds-usageBefore[name].CPUSeconds) // What is left for others may round below zero.
		measured.Processes[name] = after
	}
	work, workErr := measure.ReadWork(ctx, r.Manager.MetricsURL)
	writes, writesErr := measure.ReadWrites(ctx, r.admin, r.Config.Host)
	measured.Reconciles, measured.AllWrites = growth(workBefore.Reconciles, work.Reconciles), growth(writesBefore, writes)
	return errors.Join(stepErr, usageErr, workErr, writesErr, r.countAzureCalls(start, runName, measured), r.countAPIRequests(start, measured), endProfile())
}

// growth returns what each count has grown by, if it has.
func growth(before, after map[string]int) map[string]int {
	grown := map[string]int{}
	for name, count := range after {
		if count > before[name] {
			grown[name] = count - before[name]
		}
	}
	return grown
}

// countAzureCalls also saves them as a timeline.
func (r *rig) countAzureCalls(since time.Time, runName string, measured *phase) error {
	var timeline []byte
	for _, request := range r.Cloud.Requests("") {
		if request.Time.Before(since) || !strings.Contains(request.ID, "/"+runName+"-") {
			continue
		}
		timeline = fmt.Appendf(timeline, "%7.2f %-6s %d poll=%t %s\n", request.Time.Sub(since).Seconds(), request.Method, request.Status, request.Poll, request.ID)
		measured.AzureCalls++
		if request.IsWrite() {
			measured.AzureWrites++
		}
		if request.Status >= http.StatusBadRequest && request.Status != http.StatusNotFound {
			measured.AzureRefusals++
		}
	}
	return os.WriteFile(r.outFile(runName+"-"+measured.Name+"-azure.log"), timeline, 0o644)
}

func (r *rig) outFile(name string) string {
	return filepath.Join(r.out, fmt.Sprint(r.Clusters, "-", name))
}

func (r *rig) countAPIRequests(since time.Time, measured *phase) error {
	requests, err := r.audit.Next()
	for _, request := range requests {
		if request.Object.Namespace == troubledNamespace {
			continue
		}
		measured.Requests[request.Class()]++
		if request.IsWrite() {
			measured.Writes++
		} else {
			measured.Reads++
		}
	}
	measured.Unblocked = unblocked(r.Cloud.Requests(""), requests, since)
	return err
}

// unblocked rests on the write block being the manager's first write to a VM's object after the PUT.
func unblocked(calls []azuresim.Request, requests []measure.Request, since time.Time) (seconds []float64) {
	for _, call := range calls {
		if call.Time.Before(since) || call.Type != azuresim.TypeVM || call.Method != http.MethodPut {
			continue
		}
		if block := slices.IndexFunc(requests, func(request measure.Request) bool {
			return request.Class() == "patch virtualmachines 200" && request.Received.After(call.Time) &&
				strings.HasPrefix(request.Object.Name, path.Base(call.ID)+"-")
		}); block >= 0 {
			seconds = append(seconds, requests[block].Answered.Sub(call.Time).Seconds())
		}
	}
	return seconds
}
