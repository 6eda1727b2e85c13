package pool

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cluster-api/util/conditions"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

const (
	conditionModel = "ScaleSetModelUpdated"

	reasonInstancesMissing = "InstancesMissing"
	maxMemberProblems      = 5
)

// reportMembers writes what the pool's machines add up to, and returns what is left to do.
func (s *session) reportMembers() asoservice.Result {
	var result asoservice.Result
	var providerIDs []string
	provisioned, outdated, model := 0, 0, s.pool.Specs.Model()
	for _, m := range s.pool.Members {
		providerIDs = append(providerIDs, m.Spec.ProviderID)
		if m.Provisioned() {
			provisioned++
		}
		if m.Annotations[resources.ModelAnnotation] != model {
			outdated++
		}
		if stalled := conditions.Get(m, owner.ConditionStalled); stalled != nil && !m.Gone() && len(result.Stalled) < maxMemberProblems {
			result = result.And(asoservice.Stalled(stalled.Reason, "%s", stalled.Message))
		}
	}
	status := &s.pool.AzurePool.Status
	if backoff := status.Backoff; backoff != nil {
		next := backoff.Until.UTC().Format(time.RFC3339)
		result = result.And(asoservice.Stalled(backoff.Reason, "try %d at new instances failed, and the next is at %s: %s", backoff.Failures, next, backoff.Message))
		result = result.After(backoff.Until.Sub(s.pool.Now))
	}
	if !s.pool.SetExists() {
		return result.And(asoservice.Waiting("waiting for the scale set"))
	}

	// Cluster API deletes the Node of an ID that leaves the list, so none does while an instance is unaccounted for.
	unaccounted := s.pool.Mode().Unaccounted(s.pool.Set)
	if unaccounted > 0 {
		providerIDs = append(providerIDs, s.pool.AzurePool.Spec.ProviderIDList...)
	}
	s.pool.AzurePool.Spec.ProviderIDList = slices.Compact(slices.Sorted(slices.Values(providerIDs)))

	var scaling, rolling asoservice.Result
	scalingReason := ""
	switch {
	case unaccounted < 0 && s.pool.SetAtRest() && !s.pool.InstanceDeleting():
		scalingReason, scaling = reasonInstancesMissing, asoservice.Waiting("the scale set has lost %d instances; finding out which", -unaccounted)
	case unaccounted > 0 && len(s.pool.Searching) >= resources.MaxSearch:
		scaling = asoservice.Stalled("InstancesNotFound", "%d instances of the scale set have no Node, and none of %d numbers finds them; delete them in Azure", unaccounted, resources.MaxSearch)
	case provisioned < s.pool.Desired() || unaccounted > 0:
		scalingReason, scaling = "ScaleSetScalingUp", asoservice.Waiting("%d of %d instances are provisioned", provisioned, s.pool.Desired())
	case len(s.pool.Members) > s.pool.Desired():
		scalingReason, scaling = "ScaleSetScalingDown", asoservice.Waiting("there are %d instances, and %d are wanted", len(s.pool.Members), s.pool.Desired())
	}
	if outdated > 0 {
		rolling = asoservice.Waiting("%d instances are of an older model", outdated)
	}
	s.setCondition(scaling.Condition(resources.ConditionReplicas), scalingReason)
	s.setCondition(rolling.Condition(conditionModel), "ScaleSetModelOutOfDate")
	if result = result.And(scaling); !s.pool.Mode().ScaledExternally() && !s.pool.NoRollouts {
		result = result.And(rolling)
	}

	// Cluster API copies the list only while the pool is ready, so it stays so.
	status.Ready, status.Initialization.Provisioned = true, new(true)
	status.Replicas, status.Image, status.Version = int32(provisioned), s.pool.Specs.Image(), s.pool.MachinePool.Spec.Template.Spec.Version
	status.ProvisioningState = infrav1.ProvisioningState(asoservice.Observe(s.pool.Set).ProvisioningState)
	if status.ProvisioningState == infrav1.Succeeded && !result.Done() {
		status.ProvisioningState = infrav1.Updating
	}
	return result
}

// setCondition sets a condition, with the given reason, if there is one, when it is not true.
func (s *session) setCondition(condition metav1.Condition, reason string) {
	if condition.Status != metav1.ConditionTrue {
		condition.Reason = cmp.Or(reason, condition.Reason)
	}
	conditions.Set(s.Object, condition)
}
