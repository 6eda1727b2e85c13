package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// result holds every run of a scenario. A provider run and the baseline run at the same index were taken together.
type result struct {
	Scenario scenario `json:"scenario"`
	Cores    int      `json:"cores"`
	Provider []*run   `json:"provider"`
	Baseline []*run   `json:"baseline,omitempty"`
}

func (s scenario) describe() string {
	parts := []string{fmt.Sprintf("%d x %d machines", s.Clusters, s.Workers+1)}
	if s.Pool != "" {
		parts = append(parts, "workers in a "+s.Pool+" pool")
	}
	if s.Noise > 0 {
		parts = append(parts, fmt.Sprint(s.Noise, " unrelated objects"))
	}
	if s.Limits {
		parts = append(parts, "Azure's request limits")
	}
	if s.Failing {
		parts = append(parts, "a failing and a throttled cluster")
	}
	return strings.Join(parts, ", ")
}

// figure reads one number from a phase.
type figure func(*phase) float64

func seconds(p *phase) float64    { return p.Seconds }
func azureCalls(p *phase) float64 { return float64(p.AzureCalls) }
func refusals(p *phase) float64   { return float64(p.AzureRefusals) }

func reconciles(p *phase) float64 { return totalOf(p.Reconciles) }
func allWrites(p *phase) float64  { return totalOf(p.AllWrites) }

func totalOf(counts map[string]int) (total float64) {
	for _, count := range counts {
		total += float64(count)
	}
	return total
}

func allCPU(p *phase) (total float64) {
	for _, used := range p.Processes {
		total += used.CPUSeconds
	}
	return total
}

func cpuOf(process string) figure {
	return func(p *phase) float64 { return p.Processes[process].CPUSeconds }
}

func peakOf(process string) figure {
	return func(p *phase) float64 { return p.Processes[process].PeakMiB }
}

// table has a column for each phase.
func (r result) table() string {
	if len(r.Provider) == 0 || len(r.Provider[0].Phases) == 0 {
		return r.Scenario.describe() + ": nothing was measured"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n%s; %d cores; median (lowest-highest) of %d runs\n\n", r.Scenario.describe(), r.Cores, len(r.Provider))
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	line := func(title string, cell func(phaseName string) string) {
		for _, p := range r.Provider[0].Phases {
			title += "\t" + cell(p.Name)
		}
		_, _ = fmt.Fprintln(w, title) // A strings.Builder cannot fail.
	}
	row := func(title string, decimals int, runs []*run, of figure) {
		if len(runs) > 0 {
			line(title, func(name string) string { return spread(collect(runs, name, of), decimals) })
		}
	}

	line("", func(name string) string { return name })
	row("Time (s)", 1, r.Provider, seconds)
	row("Baseline's time (s)", 1, r.Baseline, seconds)
	if len(r.Baseline) > 0 {
		line("Ratio", func(name string) string { return spread(r.ratios(name), 2) })
	}
	row("Azure calls", 0, r.Provider, azureCalls)
	row("Baseline's Azure calls", 0, r.Baseline, azureCalls)
	row("Refused by Azure", 0, r.Provider, refusals)
	row("Baseline's refused", 0, r.Baseline, refusals)
	line("From a VM's PUT to its block (s)", func(name string) string {
		var all []float64
		for _, p := range phasesNamed(r.Provider, name) {
			all = append(all, p.Unblocked...)
		}
		return spread(all, 2)
	})
	row("Manager's API reads", 0, r.Provider, func(p *phase) float64 { return float64(p.Reads) })
	row("Manager's API writes", 0, r.Provider, func(p *phase) float64 { return float64(p.Writes) })
	row("Everyone's API writes", 0, r.Provider, allWrites)
	row("Baseline's API writes", 0, r.Baseline, allWrites)
	row("Manager's reconciles", 0, r.Provider, reconciles)
	row("Manager's peak so far (MiB)", 0, r.Provider, peakOf(processManager))
	row("ASO's peak so far (MiB)", 0, r.Provider, peakOf(processASO))
	row("Manager's CPU a machine (ms)", 1, r.Provider, func(p *phase) float64 {
		return 1000 * cpuOf(processManager)(p) / float64(r.Scenario.machines())
	})
	for _, process := range slices.Sorted(maps.Keys(r.Provider[0].Phases[0].Processes)) {
		row("CPU of "+process+" (s)", 1, r.Provider, cpuOf(process))
	}
	row("CPU in all (s)", 1, r.Provider, allCPU)
	row("Baseline's CPU in all (s)", 1, r.Baseline, allCPU)
	_ = w.Flush()

	for _, each := range slices.Concat(r.Provider, r.Baseline) {
		for _, p := range each.Phases {
			if p.Unfinished != "" {
				fmt.Fprintf(&text, "\nNOT FINISHED: %s, %s: %s after %.0f s\n", each.Name, p.Name, p.Unfinished, p.Seconds)
			}
		}
	}
	return text.String()
}

func phasesNamed(runs []*run, name string) (phases []*phase) {
	for _, each := range runs {
		for _, p := range each.Phases {
			if p.Name == name {
				phases = append(phases, p)
			}
		}
	}
	return phases
}

func collect(runs []*run, phaseName string, of figure) (values []float64) {
	for _, p := range phasesNamed(runs, phaseName) {
		values = append(values, of(p))
	}
	return values
}

// ratios divides the provider's time by the baseline's, run by run.
func (r result) ratios(phaseName string) (ratios []float64) {
	ours, bare := collect(r.Provider, phaseName, seconds), collect(r.Baseline, phaseName, seconds)
	for i := range min(len(ours), len(bare)) {
		ratios = append(ratios, ours[i]/bare[i])
	}
	return ratios
}

// spread gives the median, and the range if there is one.
func spread(values []float64, decimals int) string {
	if len(values) == 0 {
		return "-"
	}
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	format := func(value float64) string { return fmt.Sprintf("%.*f", decimals, value) }
	median, lowest, highest := format((sorted[(n-1)/2]+sorted[n/2])/2), format(sorted[0]), format(sorted[n-1])
	if lowest == highest {
		return median
	}
	return fmt.Sprintf("%s (%s-%s)", median, lowest, highest)
}
