package resources

import (
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/rollout"
)

// Flexible is a pool whose set has no profile. We make each of its VMs.
type Flexible struct{ *Pool }

func (Flexible) ScaledExternally() bool         { return false }
func (Flexible) Unaccounted(*ScaleSet) int      { return 0 }
func (Flexible) Counted() bool                  { return true }
func (Flexible) prepare(_, _ *ScaleSet) error   { return nil }
func (Flexible) maxAge(*ScaleSet) time.Duration { return 0 }
func (p Flexible) scaleSets() []*ScaleSet       { return p.Specs.FlexibleScaleSets() }

// needsWrite leaves a set with a profile alone. That is CAPZ's, and Azure would refuse to drop the profile.
func (Flexible) needsWrite(live *ScaleSet, changed bool) bool {
	return changed && live.Status.VirtualMachineProfile == nil
}

func (p Flexible) Decide(*ScaleSet) (rollout.Decision, []string, error) {
	instances := p.instances(func(m Member) bool { return p.frozen() && m.Provisioned() })
	decision, err := p.decide(instances, 0)
	if p.Blocked != nil {
		return decision, nil, err
	}
	return decision, rollout.NextZones(p.Specs.Zones(), instances, decision.Create), err
}
