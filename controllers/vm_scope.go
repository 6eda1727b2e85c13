package controllers

import (
	"context"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// vmScope is one reconcile of a VM and what belongs to it, for an AzureMachine or a member of a Flexible pool.
type vmScope struct {
	*session
	specs *specs.Machine
	// withBootstrap returns specs whose VM has its bootstrap data. That is read only when the VM is about to be sent.
	withBootstrap func(context.Context) (*specs.Machine, error)
	// existed is set once the VM has been made. From then on, it and its NICs are never created.
	existed bool
	// recheck is how old the VM's status may be, or zero for as old as ASO lets it.
	recheck       time.Duration
	createdGroups []string
	// doomed is the group whose deletion takes its contents with it, or "".
	doomed string

	// These are the live objects, filled as the plan meets them.
	vm   *compute.VirtualMachine
	nics []*network.NetworkInterface
	ips  []*network.PublicIPAddress
}

// admit waits for what a VM or a scale set needs of its cluster. One that exists is tended whatever has happened since.
func (s *session) admit(ctx context.Context, azureCluster *infrav1.AzureCluster, exists bool) asoservice.Result {
	if azureCluster == nil || (!exists && !ptr.Deref(s.cluster.Status.Initialization.InfrastructureProvisioned, false)) {
		return waitingFor(reasonWaitingForInfrastructure, "waiting for the cluster's infrastructure")
	}
	if _, err := s.allowedIdentity(ctx, azureCluster); err != nil && !exists {
		return asoservice.ResultOf(err)
	}
	return asoservice.Result{}
}

func (s *vmScope) admitVM(ctx context.Context, azureCluster *infrav1.AzureCluster) asoservice.Result {
	if result := s.admit(ctx, azureCluster, s.existed); !result.Done() {
		return result
	}
	groups, err := asoservice.List[*resources.ResourceGroup](ctx, s.aso, azureCluster)
	s.createdGroups = createdGroups(groups)
	return asoservice.Result{Err: err}
}

// recoverVM has nothing to do for a VM that goes with its group, unless a role assignment would outlive it.
func (s *vmScope) recoverVM(ctx context.Context) asoservice.Result {
	if s.doomed != "" && s.vm != nil && inside(s.vm, s.doomed) && s.vm.Status.Identity == nil {
		return asoservice.Result{}
	}
	return vmPlan.Recover(ctx, s.aso, s).Result()
}

// loadVM finds the VM's object ahead of the plan, whose earlier steps depend on it.
func (s *vmScope) loadVM(ctx context.Context) error {
	vms, err := asoservice.List[*compute.VirtualMachine](ctx, s.aso, s.object)
	if len(vms) > 0 {
		s.vm = vms[0]
		s.existed = s.existed || asoservice.StateOf(s.vm) == asoservice.Sealed
	}
	return err
}

// vmState is Azure's provisioning state, or Deleted for a VM that has gone.
func (s *vmScope) vmState() infrav1.ProvisioningState {
	if s.vm == nil && !s.existed {
		return infrav1.Creating
	}
	if s.vm == nil || asoservice.StateOf(s.vm) == asoservice.Foreign {
		return ""
	}
	switch seen := asoservice.Observe(s.vm); {
	case seen.Absent && s.existed:
		return infrav1.Deleted
	case seen.ProvisioningState != "" && !seen.Absent:
		return infrav1.ProvisioningState(seen.ProvisioningState)
	case s.existed:
		return ""
	}
	return infrav1.Creating
}

// vmMade reports whether the VM is there and has been written for the last time.
func (s *vmScope) vmMade() bool {
	return s.vm != nil && asoservice.StateOf(s.vm) == asoservice.Sealed
}
