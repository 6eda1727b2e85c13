package controllers

import (
	"context"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// vmScope is one reconcile of a VM and what belongs to it, for an AzureMachine or a member of a Flexible pool.
type vmScope struct {
	*session
	specs *machinespec.Machine
	// withBootstrap returns specs whose VM has its bootstrap data. That is read only when the VM is about to be sent.
	withBootstrap func(context.Context) (*machinespec.Machine, error)
	// existed is set once the VM has been made. From then on, it and its NICs are never created.
	existed bool
	// maxAge is how old the VM's status may be, or zero for as old as ASO lets it.
	maxAge time.Duration
	// unusedIn holds the groups in which no one can have used the VM's name yet.
	unusedIn []string
	// instanceOf is the scale set of ours that Azure made the VM for, or "". withSet is set if the two go together.
	instanceOf string
	withSet    bool

	// These are the live objects, filled as the plan meets them.
	vm   *compute.VirtualMachine
	nics []*network.NetworkInterface
	ips  []*network.PublicIPAddress
}

// admit waits for what a VM or a scale set needs of its cluster. One that exists is tended whatever has happened since.
func (s *session) admit(ctx context.Context, exists bool) asoservice.Result {
	if s.azureCluster == nil || (!exists && !ptr.Deref(s.cluster.Status.Initialization.InfrastructureProvisioned, false)) {
		return waitingFor(reasonWaitingForInfrastructure, "waiting for the cluster's infrastructure")
	}
	if _, err := s.allowedIdentity(ctx, s.azureCluster); err != nil && !exists {
		return asoservice.ResultOf(err)
	}
	return asoservice.Result{}
}

func (s *vmScope) admitVM(ctx context.Context) asoservice.Result {
	if result := s.admit(ctx, s.existed); !result.Done() {
		return result
	}
	if _, isNew := s.newNames.Get(s.object.GetUID()); !isNew {
		return asoservice.Result{}
	}
	groups, err := asoservice.List[*resources.ResourceGroup](ctx, s.aso, s.azureCluster)
	for _, group := range groups {
		if asoservice.StateOf(group) == asoservice.Created {
			s.unusedIn = append(s.unusedIn, idOf(group))
		}
	}
	return asoservice.Result{Err: err}
}

// noteNewName is for a machine with a random name that has asked Azure for nothing yet. It is kept in memory, and
// not for long: whenever there is any doubt, the name is read first.
func (e *env) noteNewName(machine client.Object) { e.newNames.Set(machine.GetUID(), nil, time.Minute) }

// findDoomed notes the group that a machine or a pool leaves its resources to, if its whole cluster is going.
func (s *session) findDoomed(ctx context.Context) (err error) {
	if s.azureCluster != nil && s.clusterDeleting() && !s.keepsResources() {
		s.doomed, err = s.doomedGroup(ctx)
	}
	return err
}

// heir is the AzureCluster for what goes with the group. It deletes that itself if the group stays after all.
func (s *session) heir(live asoservice.Object) client.Object {
	if inside(live, s.doomed) {
		return s.azureCluster
	}
	return nil
}

func (s *session) fate() asoservice.Deleted {
	if s.keepsResources() {
		return asoservice.NeverDeleted
	}
	return asoservice.WithOwner
}

// discoverVM has nothing to do for a VM that goes with its group, unless a role assignment would outlive it.
func (s *vmScope) discoverVM(ctx context.Context) asoservice.Result {
	if s.keepsResources() || (s.vm != nil && inside(s.vm, s.doomed) && asoservice.Observe(s.vm).Exists && s.vm.Status.Identity == nil) {
		return asoservice.Result{}
	}
	return vmPlan.Discover(ctx, s.aso, s).Result()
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
