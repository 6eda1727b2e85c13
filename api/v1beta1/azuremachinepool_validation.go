package v1beta1

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// Rollout returns the pool's strategy with its defaults.
func (s *AzureMachinePoolSpec) Rollout() (maxSurge, maxUnavailable intstr.IntOrString, policy DeletePolicy) {
	var rolling MachineRollingUpdateDeployment
	if s.Strategy != nil && s.Strategy.RollingUpdate != nil {
		rolling = *s.Strategy.RollingUpdate
	}
	return ptr.Deref(rolling.MaxSurge, intstr.FromInt32(1)), ptr.Deref(rolling.MaxUnavailable, intstr.FromInt32(0)), cmp.Or(rolling.DeletePolicy, DeleteOldest)
}

// ValidateScaleSet returns the faults of the fields that a pool has and a machine lacks.
func (s *AzureMachinePoolSpec) ValidateScaleSet(path *field.Path) field.ErrorList {
	faults := s.validateRollout(path.Child("strategy", "rollingUpdate"))
	if minutes := s.Template.TerminateNotificationTimeout; minutes != nil && (*minutes < 5 || *minutes > 15) {
		faults = append(faults, field.Invalid(path.Child("template", "terminateNotificationTimeout"), *minutes, "use 5 to 15 minutes"))
	}
	if count := s.PlatformFaultDomainCount; count != nil && (*count < 1 || *count > 5) {
		faults = append(faults, field.Invalid(path.Child("platformFaultDomainCount"), *count, "use 1 to 5, or leave it out"))
	}
	return faults
}

// CanRoll is false when the strategy allows neither a surge nor an unavailable instance.
func (s *AzureMachinePoolSpec) CanRoll() bool {
	maxSurge, maxUnavailable, _ := s.Rollout()
	return perHundred(maxSurge) > 0 || perHundred(maxUnavailable) > 0
}

// perHundred returns what a limit comes to for 100 replicas, or -1 if it cannot be read.
func perHundred(limit intstr.IntOrString) int {
	value, err := intstr.GetScaledValueFromIntOrPercent(&limit, 100, true)
	if err != nil {
		return -1
	}
	return value
}

func (s *AzureMachinePoolSpec) validateRollout(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	check := func(name string, limit intstr.IntOrString) {
		if perHundred(limit) < 0 {
			faults = append(faults, field.Invalid(path.Child(name), limit.String(), `use a number from 0, or a percentage such as "25%"`))
		}
	}
	maxSurge, maxUnavailable, _ := s.Rollout()
	check("maxSurge", maxSurge)
	check("maxUnavailable", maxUnavailable)
	// "0%" passes, because CAPZ lets it and its own Flexible template uses it.
	if zero := intstr.FromInt32(0); maxSurge == zero && maxUnavailable == zero {
		faults = append(faults, field.Invalid(path.Child("maxSurge"), 0, "with maxUnavailable 0 too, no instance could be replaced; raise one of them"))
	}
	return faults
}
