package resources

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// Azure takes a write only if no other rule has its priority, and every order of the rules must be within reach.
func TestRulesReachAnyOrderOfPriorities(t *testing.T) {
	rules := func(priorities []int) (all []*Rule) {
		for i, priority := range priorities {
			rule := answered(&Rule{}, fmt.Sprint(group, "/providers/microsoft.network/networksecuritygroups/nsg/securityrules/", i), asoservice.Created, found)
			rule.Spec.Priority, rule.Status.Priority = &priority, &priority
			all = append(all, rule)
		}
		return all
	}
	for seed := range uint64(60) {
		random, size := rand.New(rand.NewPCG(seed, 0)), 2+int(seed%6)
		var inAzure, final []int
		for i, place := range random.Perm(size + int(seed%2))[:size] {
			inAzure, final = append(inAzure, minPriority+i), append(final, minPriority+place)
		}
		row := inTurn(asoservice.Service[*Rule, *Cluster]{Specs: func(*Cluster) ([]*Rule, error) { return rules(final), nil }})
		for writes := 0; !slices.Equal(inAzure, final); writes++ {
			scope := &Cluster{Rules: rules(inAzure)}
			wanted, _ := row.Specs(scope)
			due := slices.DeleteFunc(random.Perm(size), func(i int) bool {
				return *wanted[i].Spec.Priority == inAzure[i] || row.Prepare(t.Context(), scope, wanted[i], nil) != nil
			})
			if len(due) == 0 || writes > size*3/2 || slices.Contains(inAzure, *wanted[due[0]].Spec.Priority) {
				t.Fatalf("seed %d: stuck at %v on the way to %v, after %d writes", seed, inAzure, final, writes)
			}
			inAzure[due[0]] = *wanted[due[0]].Spec.Priority
		}
	}
}
