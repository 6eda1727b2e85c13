package resources

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// Azure lets one rule of a group have each priority, and takes one write at a time. So a rule waits for the one that is
// leaving its priority, and of rules that wait for each other, one steps aside first.

const minPriority, maxPriority = 100, 4096

type slot struct {
	group, direction string
	priority         int
}

func slotOf[D ~string](rule *Rule, direction *D, priority *int) slot {
	return slot{asoservice.ParentID(rule), strings.ToLower(string(ptr.Deref(direction, ""))), ptr.Deref(priority, 0)}
}

func wantedSlot(rule *Rule) slot { return slotOf(rule, rule.Spec.Direction, rule.Spec.Priority) }

// findMovers returns the wanted rules that are to move, by the slot that each has in Azure, and every slot that is spoken for.
func findMovers(wanted, live []*Rule) (movers map[slot]*Rule, taken sets.Set[slot]) {
	movers, taken = map[slot]*Rule{}, sets.New[slot]()
	byID := map[string]*Rule{}
	for _, rule := range wanted {
		byID[strings.ToLower(ID(rule))] = rule
		taken.Insert(wantedSlot(rule))
	}
	for _, rule := range live {
		held := slotOf(rule, rule.Status.Direction, rule.Status.Priority)
		taken.Insert(held)
		if next := byID[strings.ToLower(ID(rule))]; next != nil && wantedSlot(next) != held && Ours(rule) && !asoservice.Observe(rule).Absent {
			movers[held] = next
		}
	}
	return movers, taken
}

// breakCircles gives one rule of each circle the free priority that is nearest to its own.
func breakCircles(wanted, live []*Rule) {
	movers, taken := findMovers(wanted, live)
	seen := sets.New[*Rule]()
	for _, rule := range wanted {
		next := movers[wantedSlot(rule)]
		for ; next != nil && next != rule && !seen.Has(next); next = movers[wantedSlot(next)] {
			seen.Insert(next)
		}
		if next == rule {
			rule.Spec.Priority = new(takeNearest(wantedSlot(rule), taken))
		}
	}
}

func takeNearest(near slot, taken sets.Set[slot]) int {
	for step := range maxPriority {
		for _, priority := range []int{near.priority + step, near.priority - step} {
			if free := (slot{near.group, near.direction, priority}); priority >= minPriority && priority <= maxPriority && !taken.Has(free) {
				taken.Insert(free)
				return priority
			}
		}
	}
	return near.priority
}

func inTurn(service asoservice.Service[*Rule, *Cluster]) asoservice.Service[*Rule, *Cluster] {
	build := service.Specs
	service.Specs = func(s *Cluster) ([]*Rule, error) {
		wanted, err := build(s)
		breakCircles(wanted, s.Rules)
		s.movers, _ = findMovers(wanted, s.Rules)
		return wanted, err
	}
	service.Prepare = func(_ context.Context, s *Cluster, wanted, _ *Rule) error {
		if holder := s.movers[wantedSlot(wanted)]; holder != nil {
			return asoservice.Pending("security rule " + wanted.AzureName() + ": waiting for " + holder.AzureName() + " to give up its priority")
		}
		return nil
	}
	return service
}
