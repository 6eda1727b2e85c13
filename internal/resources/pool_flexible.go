package resources

import (
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/rollout"
)

// A pool makes flexibleStep VMs in a pass, and reads its spec again before the next. At most maxStarting are under way.
const flexibleStep, maxStarting = 20, 100

// Flexible is a pool whose set has no profile. We make each of its VMs.
type Flexible struct{ *Pool }

func (Flexible) ScaledExternally() bool         { return false }
func (Flexible) Unaccounted(*ScaleSet) int      { return 0 }
func (Flexible) Counted() bool                  { return true }
func (Flexible) prepare(_, _ *ScaleSet) error   { return nil }
func (Flexible) maxAge(*ScaleSet) time.Duration { return 0 }
func (p Flexible) scaleSets() []*ScaleSet       { return p.Specs.FlexibleScaleSets() }

// needsWrite leaves a set with a profile alone. That is CAPZ's, and Azure would refuse to drop the profile.
func (p Flexible) needsWrite(live *ScaleSet, changed bool) bool {
	return (changed || p.failedByItself(live)) && live.Status.VirtualMachineProfile == nil
}

func (p Flexible) Decide(*ScaleSet) (rollout.Decision, []string, error) {
	instances := p.instances(func(m Member) bool { return p.frozen() && m.Provisioned() })
	starting := 0
	for _, instance := range instances {
		if instance.Unprovisioned && !instance.Deleting {
			starting++
		}
	}
	decision, err := p.decide(instances, 0, min(flexibleStep, maxStarting-starting))
	if p.Blocked != nil {
		return decision, nil, err
	}
	return decision, rollout.NextZones(p.Specs.Zones(), instances, decision.Create), err
}
