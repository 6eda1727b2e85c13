package machine

import (
	"context"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// The machines of an availability set take turns at tending it. One joins by pinning the set's ID before it makes
// its VM, and the last one to leave deletes the set.

type setTable = *asoservice.Plan[*resources.VM]

// withAvailabilitySet runs the table of the machine's set, if it has one.
func (s *session) withAvailabilitySet(ctx context.Context, run func(setTable, *resources.VM) asoservice.Result) asoservice.Result {
	id, scope := machinespec.PinnedAvailabilitySet(s.azureMachine), s.Scope()
	if scope.Object, _ = s.SetOwners(); id == "" || scope.Object == nil {
		return asoservice.Result{}
	}
	defer s.Lock(id)()
	if err := s.RehomeAvailabilitySets(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	return run(resources.AvailabilitySet(s.ClusterName, id), scope)
}

func (s *session) reconcileAvailabilitySet(ctx context.Context) asoservice.Result {
	return s.withAvailabilitySet(ctx, func(table setTable, scope *resources.VM) asoservice.Result {
		// Those who leave count the members in the cache, so this machine must show there first.
		cached, err := owner.Get[infrav1.AzureMachine](ctx, s.Env, s.azureMachine.Namespace, s.azureMachine.Name)
		if err != nil || cached == nil || machinespec.PinnedAvailabilitySet(cached) == "" {
			return asoservice.Waiting("joining the availability set").And(asoservice.Result{Err: err})
		}
		result := table.Reconcile(ctx, s.ASO, scope).Result()
		if s.In.Existed {
			result.Waiting = nil // Work on the set does not make a live VM less ready.
		}
		result.OldTags = nil // Each of its machines would count it.
		conditions.Set(s.azureMachine, result.Condition("AvailabilitySetReady"))
		return result
	})
}

func (s *session) pauseAvailabilitySet(ctx context.Context) asoservice.Result {
	if s.Cluster == nil || (!annotations.IsPaused(s.Cluster, s.Cluster) && !s.ClusterDeleting()) {
		return asoservice.Result{} // Only this machine is paused, and the others need the set.
	}
	return s.withAvailabilitySet(ctx, func(table setTable, scope *resources.VM) asoservice.Result {
		return table.Pause(ctx, s.ASO, scope).Result()
	})
}

// leaveAvailabilitySet is called once the machine's VM is gone.
func (s *session) leaveAvailabilitySet(ctx context.Context) asoservice.Result {
	return s.withAvailabilitySet(ctx, func(table setTable, scope *resources.VM) asoservice.Result {
		if s.ASO.Behind(ctx, s.azureMachine.GetUID()) {
			// While the cache shows this machine's VM, no one would be the last to leave.
			return asoservice.Waiting("leaving the availability set").After(owner.CacheRetry)
		}
		members := &infrav1.AzureMachineList{}
		if err := s.Find(ctx, members, s.azureMachine.Namespace, byAvailabilitySet, machinespec.PinnedAvailabilitySet(s.azureMachine)); err != nil {
			return asoservice.Result{Err: err}
		}
		for i := range members.Items {
			vms, err := asoservice.List[*compute.VirtualMachine](ctx, s.ASO, &members.Items[i])
			if err != nil || len(vms) > 0 || !owner.Deleting(&members.Items[i]) {
				return asoservice.Result{Err: err}
			}
		}
		return table.Delete(ctx, s.ASO, scope).Result()
	})
}
