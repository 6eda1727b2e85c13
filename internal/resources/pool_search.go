package resources

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"k8s.io/apimachinery/pkg/util/sets"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// ASO cannot list a Uniform set's instances, but it can read one by number. So while the set's capacity is above
// the count of pool machines, the pool probes numbers: those that Nodes name, then a window that doubles, and old numbers.

const (
	// SearchedAnnotation holds the highest number at the last time that all instances were known.
	// Azure seldom reuses a number, so the search starts above it.
	SearchedAnnotation = infrav1.AnnotationPrefix + "searched-to"

	MaxSearch    = 1024
	reusedPerNew = 8
	// widenAfter gives an instance that Azure has only just accepted the time to show.
	widenAfter = 2 * time.Second
	// probePace spaces the repeated reads of a search, however wide it is.
	probePace = 500 * time.Millisecond
)

var searchRow = asoservice.Service[*compute.VirtualMachine, *Pool]{
	Name: "instance-search", Borrow: true, Writes: readOnly, ProvedBy: asoservice.Nothing,
	Specs: func(p *Pool) (probes []*compute.VirtualMachine, _ error) {
		for _, number := range p.Searching {
			probe := p.Specs.InstanceObject(p.Specs.InstanceID(number))
			probe.Name = "probe-" + probe.Name // The pool machine makes an instance object of its own.
			probes = append(probes, probe)
		}
		return probes, nil
	},
	// An instance may get a number that was empty when it was first probed.
	MaxAge: func(p *Pool, _ *compute.VirtualMachine) time.Duration {
		return MiscountRecheck + time.Duration(len(p.Searching))*probePace
	},
	PostResource: func(_ context.Context, _ *Pool, probe *compute.VirtualMachine, result asoservice.Result) asoservice.Result {
		if seen := asoservice.Observe(probe); seen.Exists || seen.Absent {
			return asoservice.Result{Err: result.Err, RetryAfter: result.RetryAfter}
		}
		result.Waiting = nil
		return result
	},
}

// Found returns the IDs of the instances that a pool's probes have found.
func Found(report asoservice.Report) []string {
	return IDs(slices.DeleteFunc(asoservice.Live[*compute.VirtualMachine](report), func(probe *compute.VirtualMachine) bool {
		seen := asoservice.Observe(probe)
		return !seen.Exists || strings.EqualFold(seen.ProvisioningState, "Deleting")
	}))
}

// Numbers returns the numbers of the members' instances, the last value of [SearchedAnnotation], and the highest of all.
func (p Uniform) Numbers() (known sets.Set[int], searched, highest int) {
	searched, err := strconv.Atoi(p.AzurePool.Annotations[SearchedAnnotation])
	if err != nil {
		searched = -1
	}
	known, highest = sets.New[int](), searched
	for _, m := range p.Members {
		if number, ok := p.numberOf(m.Spec.ProviderID); ok {
			known.Insert(number)
			highest = max(highest, number)
		}
	}
	return known, searched, highest
}

// Search picks the numbers to probe, from the probes so far and the provider IDs that anything names.
func (p Uniform) Search(probes []*compute.VirtualMachine, hints []string) []int {
	known, searched, highest := p.Numbers()
	candidates := sets.New[int]()
	for _, providerID := range hints {
		if number, ok := p.numberOf(providerID); ok {
			candidates.Insert(number)
		}
	}
	missing := p.Unaccounted(p.Set)
	width := min(max(missing, p.searchWidth(probes, highest)), MaxSearch)
	for step := range width {
		candidates.Insert(highest + 1 + step)
	}
	// Once the window has had to widen, the numbers that Azure may have given out again are probed too, from the lowest.
	for number, left := 0, min(reusedPerNew*width, MaxSearch); width > missing && number <= searched && left > 0; number++ {
		if !known.Has(number) {
			candidates.Insert(number)
			left--
		}
	}
	// An instance can show later than one with a higher number.
	for number, left := highest-1, MaxSearch; number > searched && left > 0; number-- {
		if !known.Has(number) {
			candidates.Insert(number)
			left--
		}
	}
	return sets.List(candidates.Difference(known))
}

// searchWidth keeps the window above highest as wide as it is, and doubles it once all of it has been found empty
// and a later read of the set still shows too many instances. A stale capacity must not widen it.
func (p Uniform) searchWidth(probes []*compute.VirtualMachine, highest int) int {
	width, exhausted, counted := 0, p.SetAtRest(), asoservice.Observe(p.Set).At
	for _, probe := range probes {
		if number, ok := p.numberOf(ID(probe)); ok && number > highest {
			width++
			exhausted = exhausted && asoservice.Observe(probe).Absent && counted.Sub(probe.CreationTimestamp.Time) >= widenAfter
		}
	}
	if exhausted {
		return 2 * width
	}
	return width
}

// numberOf reads the Azure ID or the provider ID of one of this set's instances.
func (p Uniform) numberOf(id string) (int, bool) {
	number, err := strconv.Atoi(path.Base(id))
	return number, err == nil && strings.EqualFold(strings.TrimPrefix(id, "azure://"), p.Specs.InstanceID(number))
}
