package controllers

import (
	"context"
	"errors"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// An availability set is shared, so the AzureCluster owns its object, and the set's machines take turns at tending it.
// A machine joins by pinning the set's ID before it makes its VM, and the last one to leave deletes the set.
// An externally managed AzureCluster may go before its machines, so there the Cluster is the owner.

// setScope is a machine's scope with the set's owner.
type setScope struct {
	*session
	owner client.Object
}

func (s setScope) Owner() client.Object { return s.owner }

// setOwners returns who should own the cluster's availability sets, and who else may. Either may be nil.
func (s *session) setOwners() (rightful, other client.Object) {
	if s.azureCluster != nil {
		rightful = s.azureCluster
	}
	if s.cluster != nil {
		other = s.cluster
	}
	if s.cluster != nil && (s.azureCluster == nil || s.external()) {
		return other, rightful
	}
	return rightful, other
}

func (s *session) rehomeAvailabilitySets(ctx context.Context) error {
	rightful, other := s.setOwners()
	if other == nil {
		return nil
	}
	sets, err := asoservice.List[*computeset.AvailabilitySet](ctx, s.aso, other)
	for _, set := range sets {
		if set.Labels[asoservice.ServiceLabel] != asoservice.Inherited && !deleting(set) {
			err = errors.Join(err, s.aso.HandOver(ctx, setScope{s, other}, set, rightful))
		}
	}
	return err
}

type setService = asoservice.Service[*computeset.AvailabilitySet, setScope]

// withAvailabilitySet runs the service of the machine's set, if it has one.
func (s *machineScope) withAvailabilitySet(ctx context.Context, run func(setService, setScope) asoservice.Result) asoservice.Result {
	id := machinespec.PinnedAvailabilitySet(s.azureMachine)
	owner, _ := s.setOwners()
	if id == "" || owner == nil {
		return asoservice.Result{}
	}
	defer s.lock(id)()
	if err := s.rehomeAvailabilitySets(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	return run(setService{
		// Each set is a service of its own, so that one set's machines never take another for an orphan.
		Name:  specs.ObjectName(s.clusterName, id),
		Specs: func(setScope) ([]*computeset.AvailabilitySet, error) { return s.specs.AvailabilitySets(), nil },
		// Its tags are those of whichever machine came first.
		Writes: asoservice.Once,
		Borrow: true,
		Fate:   func(setScope, *computeset.AvailabilitySet) asoservice.Deleted { return s.fate() },
		Heir:   func(_ setScope, set *computeset.AvailabilitySet) client.Object { return s.heir(set) },
	}, setScope{s.session, owner})
}

func (s *machineScope) reconcileAvailabilitySet(ctx context.Context) asoservice.Result {
	return s.withAvailabilitySet(ctx, func(service setService, scope setScope) asoservice.Result {
		// Those who leave count the members in the cache, so this machine must show there first.
		cached, err := get[infrav1.AzureMachine](ctx, s.env, s.azureMachine.Namespace, s.azureMachine.Name)
		if err != nil || cached == nil || machinespec.PinnedAvailabilitySet(cached) == "" {
			return asoservice.Waiting("joining the availability set").And(asoservice.Result{Err: err})
		}
		result := service.Reconcile(ctx, s.aso, scope)
		if s.existed {
			result.Waiting = nil // Work on the set does not make a live VM less ready.
		}
		conditions.Set(s.azureMachine, result.Condition("AvailabilitySetReady"))
		return result
	})
}

func (s *machineScope) pauseAvailabilitySet(ctx context.Context) asoservice.Result {
	if s.cluster == nil || (!annotations.IsPaused(s.cluster, s.cluster) && !s.clusterDeleting()) {
		return asoservice.Result{} // Only this machine is paused, and the others need the set.
	}
	return s.withAvailabilitySet(ctx, func(service setService, scope setScope) asoservice.Result { return service.Pause(ctx, s.aso, scope) })
}

// leaveAvailabilitySet is called once the machine's VM is gone.
func (s *machineScope) leaveAvailabilitySet(ctx context.Context) asoservice.Result {
	return s.withAvailabilitySet(ctx, func(service setService, scope setScope) asoservice.Result {
		if s.aso.Behind(ctx, s.azureMachine.GetUID()) {
			// While the cache shows this machine's VM, no one would be the last to leave.
			return asoservice.Waiting("leaving the availability set").After(cacheRetry)
		}
		members := &infrav1.AzureMachineList{}
		if err := s.find(ctx, members, s.azureMachine.Namespace, byAvailabilitySet, machinespec.PinnedAvailabilitySet(s.azureMachine)); err != nil {
			return asoservice.Result{Err: err}
		}
		for i := range members.Items {
			vms, err := asoservice.List[*compute.VirtualMachine](ctx, s.aso, &members.Items[i])
			if err != nil || len(vms) > 0 || !deleting(&members.Items[i]) {
				return asoservice.Result{Err: err}
			}
		}
		return service.Delete(ctx, s.aso, scope)
	})
}
