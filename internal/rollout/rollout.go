// Package rollout decides which instances a pool creates and deletes next.
// It is pure and keeps no state, so a restart at any point changes nothing.
package rollout

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// Policy orders instances that are otherwise equally fit to be deleted.
type Policy string

// The policies. The empty one means Oldest.
const (
	Oldest Policy = "Oldest"
	Newest Policy = "Newest"
	// Random orders by a hash of the name, so that each pass makes the same choice.
	Random Policy = "Random"
)

type Instance struct {
	Name    string
	Zone    string
	Created time.Time
	// Current means that it was made from the pool's present model.
	Current bool
	// Ready means that its Node is ready.
	Ready bool
	// Unprovisioned means that Azure has yet to finish it, so it has never served.
	Unprovisioned bool
	// Failed means that Azure could not provision it.
	Failed bool
	// Deleting means that it is on its way out. It still counts against the surge.
	Deleting bool
	// Marked means that it should be the first to go when the pool has too many. A mark alone deletes nothing.
	Marked bool
}

// Pool is the wish and the present state.
type Pool struct {
	Desired int
	// MaxSurge and MaxUnavailable are numbers or percentages of Desired. The first rounds up and the second down.
	// Without surge, a percentage above 0 lets at least one instance be unavailable. If both are 0, nothing is replaced.
	MaxSurge, MaxUnavailable intstr.IntOrString
	Policy                   Policy
	Instances                []Instance
	// Pending is the number of instances that were requested and are not yet in Instances.
	Pending int
}

// Decision is the next step. The zero value means that there is nothing to do now.
type Decision struct {
	Create int
	Delete []string
}

// Decide returns the next step. It never creates beyond Desired plus MaxSurge, and never deletes a ready
// instance if fewer than Desired less MaxUnavailable would remain. It fails only for a malformed limit.
func Decide(pool Pool) (Decision, error) {
	ceiling, floor, err := pool.limits()
	if err != nil {
		return Decision{}, err
	}
	p := newPlan(pool, floor)
	p.remove(func(i Instance) bool { return i.Failed && !i.Ready })
	p.remove(func(i Instance) bool { return i.Marked && p.all > pool.Desired })
	p.remove(func(i Instance) bool { return i.stays() && p.current > pool.Desired })
	// New instances earn the removal of old ones only by turning ready, even if the old ones look unready:
	// a bad image, or a workload cluster that cannot be reached, must not empty the pool.
	p.remove(func(i Instance) bool { return !i.stays() && p.all-p.starting > floor })
	p.remove(func(i Instance) bool { return !i.Ready && p.all > ceiling })

	missing := pool.Desired - p.current - pool.Pending
	room := ceiling - len(pool.Instances) - pool.Pending
	return Decision{Create: max(0, min(missing, room)), Delete: p.deleted}, nil
}

// stays is false for an instance that is to be replaced.
func (i Instance) stays() bool { return i.Current && !i.Failed }

// limits returns the most instances that may exist, and the fewest that must be left ready.
func (p Pool) limits() (ceiling, floor int, err error) {
	surge, err := intstr.GetScaledValueFromIntOrPercent(&p.MaxSurge, p.Desired, true)
	if err != nil {
		return 0, 0, fmt.Errorf("maxSurge: %w", err)
	}
	unavailable, err := intstr.GetScaledValueFromIntOrPercent(&p.MaxUnavailable, p.Desired, false)
	if err != nil {
		return 0, 0, fmt.Errorf("maxUnavailable: %w", err)
	}
	if min(p.Desired, surge, unavailable) < 0 {
		return 0, 0, fmt.Errorf("replicas (%d), maxSurge (%d) and maxUnavailable (%d) cannot be negative", p.Desired, surge, unavailable)
	}
	if perHundred, _ := intstr.GetScaledValueFromIntOrPercent(&p.MaxUnavailable, 100, false); surge == 0 && perHundred > 0 {
		unavailable = max(1, unavailable)
	}
	return p.Desired + surge, max(0, p.Desired-unavailable), nil
}

// plan holds the instances that are kept so far, the first to go first.
type plan struct {
	kept    []Instance
	deleted []string
	floor   int
	// Counts of the kept instances. Starting ones are current but not ready.
	all, ready, current, starting int
}

func newPlan(pool Pool, floor int) *plan {
	p := &plan{floor: floor}
	for _, instance := range pool.Instances {
		if !instance.Deleting {
			p.kept = append(p.kept, instance)
			p.count(instance, 1)
		}
	}
	slices.SortFunc(p.kept, func(a, b Instance) int {
		return cmp.Or(trueFirst(a.Marked, b.Marked), trueFirst(!a.Ready, !b.Ready), trueFirst(a.Unprovisioned, b.Unprovisioned),
			pool.Policy.compare(a, b), cmp.Compare(a.Name, b.Name))
	})
	return p
}

func (p *plan) count(instance Instance, change int) {
	p.all += change
	if instance.Ready {
		p.ready += change
	}
	if instance.stays() {
		p.current += change
		if !instance.Ready {
			p.starting += change
		}
	}
}

// remove deletes, in order, each instance that is unwanted when its turn comes and that the floor can spare.
func (p *plan) remove(unwanted func(Instance) bool) {
	var kept []Instance
	for _, instance := range p.kept {
		if !unwanted(instance) || instance.Ready && p.ready <= p.floor {
			kept = append(kept, instance)
			continue
		}
		p.deleted = append(p.deleted, instance.Name)
		p.count(instance, -1)
	}
	p.kept = kept
}

func (p Policy) compare(a, b Instance) int {
	switch p {
	case Newest:
		return b.Created.Compare(a.Created)
	case Random:
		hashA, hashB := sha256.Sum256([]byte(a.Name)), sha256.Sum256([]byte(b.Name))
		return slices.Compare(hashA[:], hashB[:])
	default:
		return a.Created.Compare(b.Created)
	}
}

func trueFirst(a, b bool) int {
	rank := map[bool]int{true: -1}
	return rank[a] - rank[b]
}

// NextZones returns a zone for each of count new instances, so that the pool is even once the
// old instances have gone. For a pool without zones each is "".
func NextZones(zones []string, instances []Instance, count int) []string {
	next := make([]string, count)
	if len(zones) == 0 {
		return next
	}
	staying := map[string]int{}
	for _, instance := range instances {
		if instance.stays() && !instance.Deleting {
			staying[instance.Zone]++
		}
	}
	for i := range next {
		next[i] = slices.MinFunc(zones, func(a, b string) int { return cmp.Compare(staying[a], staying[b]) })
		staying[next[i]]++
	}
	return next
}
