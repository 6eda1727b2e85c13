package pool

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

// Rollout returns the pool's strategy, with every field set.
func (p *Pool) Rollout() infrav1.MachineRollingUpdateDeployment { return rolloutOf(p.given) }

// CanRoll is false when the strategy allows neither a surge nor an unavailable instance.
func (p *Pool) CanRoll() bool {
	rolling := p.Rollout()
	return perHundred(rolling.MaxSurge) > 0 || perHundred(rolling.MaxUnavailable) > 0
}

func rolloutOf(spec *infrav1.AzureMachinePoolSpec) infrav1.MachineRollingUpdateDeployment {
	var given infrav1.MachineRollingUpdateDeployment
	if spec.Strategy != nil && spec.Strategy.RollingUpdate != nil {
		given = *spec.Strategy.RollingUpdate
	}
	return infrav1.MachineRollingUpdateDeployment{
		MaxSurge:       new(ptr.Deref(given.MaxSurge, intstr.FromInt32(1))),
		MaxUnavailable: new(ptr.Deref(given.MaxUnavailable, intstr.FromInt32(0))),
		DeletePolicy:   cmp.Or(given.DeletePolicy, infrav1.DeleteOldest),
	}
}

// perHundred returns what a limit comes to for 100 replicas, or -1 if it cannot be read.
func perHundred(limit *intstr.IntOrString) int {
	value, err := intstr.GetScaledValueFromIntOrPercent(limit, 100, true)
	if err != nil {
		return -1
	}
	return value
}

func validateRollout(f *findings.List, path *field.Path, rolling infrav1.MachineRollingUpdateDeployment) {
	check := func(name string, limit *intstr.IntOrString) {
		if perHundred(limit) < 0 {
			f.Add(field.Invalid(path.Child(name), limit.String(), `use a number from 0, or a percentage such as "25%"`))
		}
	}
	check("maxSurge", rolling.MaxSurge)
	check("maxUnavailable", rolling.MaxUnavailable)
	// "0%" passes, because CAPZ lets it and its own Flexible template uses it.
	if zero := intstr.FromInt32(0); *rolling.MaxSurge == zero && *rolling.MaxUnavailable == zero {
		f.Add(field.Invalid(path.Child("maxSurge"), 0, "with maxUnavailable 0 too, no instance could be replaced; raise one of them"))
	}
}
