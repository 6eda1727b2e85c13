package controllers

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// ASO cannot list a Uniform set's instances, but it can read one by number. So while the set's capacity is above
// the count of pool machines, the pool probes numbers: those that Nodes name, then a window that doubles.

const (
	// searchedAnnotation holds the highest number at the last time that all instances were known.
	// Azure does not reuse numbers, so the search starts above it.
	searchedAnnotation = prefix + "searched-to"

	maxSearch = 1024
	// widenAfter gives an instance that Azure has only just accepted the time to show.
	widenAfter = 2 * time.Second
	// probePace spaces the repeated reads of a search, however wide it is.
	probePace = 500 * time.Millisecond
)

func searchService() asoservice.Service[*compute.VirtualMachine, *poolScope] {
	type handle = *compute.VirtualMachine
	return asoservice.Service[handle, *poolScope]{
		Name: "instance-search", Borrow: true, Writes: asoservice.NeverWritten, ProvedBy: asoservice.Nothing,
		Specs: func(s *poolScope) (probes []handle, _ error) {
			for _, number := range s.searching {
				probe := s.poolSpecs.InstanceObject(s.poolSpecs.InstanceID(number))
				probe.Name = "probe-" + probe.Name // The pool machine makes a handle of its own.
				probes = append(probes, probe)
			}
			return probes, nil
		},
		// An instance may get a number that was empty when it was first probed.
		MaxAge: func(s *poolScope, _ handle) time.Duration {
			return miscountRecheck + time.Duration(len(s.searching))*probePace
		},
		PostResource: func(_ context.Context, s *poolScope, probe handle, result asoservice.Result) asoservice.Result {
			seen := asoservice.Observe(probe)
			if seen.Exists && !strings.EqualFold(seen.ProvisioningState, "Deleting") {
				s.found = append(s.found, idOf(probe))
			}
			if seen.Exists || seen.Absent {
				return asoservice.Result{Err: result.Err, RetryAfter: result.RetryAfter}
			}
			result.Waiting = nil
			return result
		},
	}
}

// unaccounted is the number of instances in a Uniform set that have no pool machine. It is negative if some have gone.
func (s *poolScope) unaccounted(set *scaleSet) int {
	if !s.uniform() {
		return 0
	}
	count := capacityOf(set)
	for _, m := range s.members {
		if !m.gone() {
			count--
		}
	}
	return count
}

// planSearch picks the numbers to probe.
func (s *poolScope) planSearch(ctx context.Context) error {
	if !s.uniform() || !s.setExists() {
		return nil
	}
	searched, err := strconv.Atoi(s.pool.Annotations[searchedAnnotation])
	if err != nil {
		searched = -1
	}
	known, highest := sets.New[int](), searched
	for _, m := range s.members {
		if number, ok := s.instanceNumber(m.Spec.ProviderID); ok {
			known.Insert(number)
			highest = max(highest, number)
		}
	}
	missing := s.unaccounted(s.set)
	if missing <= 0 || asoservice.Observe(s.set).Writable {
		if missing == 0 && s.setAtRest() && !s.instanceDeleting() {
			s.annotate(searchedAnnotation, strconv.Itoa(highest))
		}
		return nil
	}

	probes, err := asoservice.List[*compute.VirtualMachine](ctx, s.aso, s.pool)
	width := min(max(missing, s.searchWidth(probes, highest)), maxSearch)
	candidates := s.hintedNumbers(ctx)
	for step := 1; step <= width; step++ {
		candidates.Insert(highest + step)
	}
	// An instance can show later than one with a higher number.
	for number, left := highest-1, maxSearch; number > searched && left > 0; number-- {
		if !known.Has(number) {
			candidates.Insert(number)
			left--
		}
	}
	s.searching = sets.List(candidates.Difference(known))
	return err
}

// searchWidth keeps the window above highest as wide as it is, and doubles it once all of it has been found empty
// and a later read of the set still shows too many instances. A stale capacity must not widen it.
func (s *poolScope) searchWidth(probes []*compute.VirtualMachine, highest int) int {
	width, exhausted, counted := 0, s.setAtRest(), asoservice.Observe(s.set).At
	for _, probe := range probes {
		if number, ok := s.instanceNumber(idOf(probe)); ok && number > highest {
			width++
			exhausted = exhausted && asoservice.Observe(probe).Absent && counted.Sub(probe.CreationTimestamp.Time) >= widenAfter
		}
	}
	if exhausted {
		return 2 * width
	}
	return width
}

// hintedNumbers returns the instances that the workload cluster's Nodes and the pool's own list name.
func (s *poolScope) hintedNumbers(ctx context.Context) sets.Set[int] {
	providerIDs, nodes := slices.Clone(s.pool.Spec.ProviderIDList), &corev1.NodeList{}
	// The search does not depend on the workload cluster; that only shortens it.
	if reader, err := s.pools.workloads.GetReader(ctx, client.ObjectKeyFromObject(s.cluster)); err == nil && reader.List(ctx, nodes, client.UnsafeDisableDeepCopy) == nil {
		for i := range nodes.Items {
			providerIDs = append(providerIDs, nodes.Items[i].Spec.ProviderID)
		}
	}
	numbers := sets.New[int]()
	for _, providerID := range providerIDs {
		if number, ok := s.instanceNumber(providerID); ok {
			numbers.Insert(number)
		}
	}
	return numbers
}

// instanceNumber reads the Azure ID or the provider ID of one of this set's instances.
func (s *poolScope) instanceNumber(id string) (int, bool) {
	number, err := strconv.Atoi(path.Base(id))
	return number, err == nil && strings.EqualFold(strings.TrimPrefix(id, "azure://"), s.poolSpecs.InstanceID(number))
}
