package controllers

import (
	"context"
	"strings"
	"time"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

const (
	vmServiceName = "vm"
	conditionVM   = "VMRunning"
	// unhealthyRecheck paces the reads of a VM whose Node is in trouble, to learn whether the VM is still there.
	unhealthyRecheck = 15 * time.Second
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

type vmService[T asoservice.Object] = asoservice.Service[T, *vmScope]

var vmPlan = func() *asoservice.Plan[*vmScope] {
	type machine = specs.Machine
	ips := ofVM("public-ips", "PublicIPsReady", (*machine).PublicIPs)
	ips.PostReconcile = func(_ context.Context, s *vmScope, ready []*network.PublicIPAddress) asoservice.Result {
		s.ips = ready
		return asoservice.Result{}
	}
	rules := sealed(ofVM("nat-rules", "InboundNATRulesReady", (*machine).NATRules), specs.SealNATRule)
	rules.Owns = func(s *vmScope, _ *network.LoadBalancersInboundNatRule) bool { return true }
	nics := sealed(ofVM("nics", "NetworkInterfacesReady", (*machine).NetworkInterfaces), specs.SealNetworkInterface)
	nics.Irreplaceable = true
	nics.PostReconcile = func(_ context.Context, s *vmScope, ready []*network.NetworkInterface) asoservice.Result {
		s.nics = ready
		return asoservice.Result{}
	}

	plan := &asoservice.Plan[*vmScope]{}
	plan.Add(ips)
	plan.Add(rules)
	plan.Add(nics)
	disks := plan.Add(diskService())
	vm := plan.Add(virtualMachineService(), disks)
	plan.Add(roleService(func(s *vmScope) ([]*authorization.RoleAssignment, error) {
		if s.vm == nil || s.vm.Status.Identity == nil || !ours(s.vm) {
			return nil, nil
		}
		return s.specs.RoleAssignments(ptr.Deref(s.vm.Status.Identity.PrincipalId, "")), nil
	}), vm)
	plan.Add(extensionService(), vm)
	return plan
}()

func ofVM[T asoservice.Object](name, condition string, build func(*specs.Machine) []T) vmService[T] {
	return vmService[T]{
		Name: name, Condition: condition,
		Specs: func(s *vmScope) ([]T, error) { return build(s.specs), nil },
		Creation: func(s *vmScope, wanted T) asoservice.Creation {
			switch {
			case s.existed:
				return asoservice.Never
			case inside(wanted, s.createdGroups...):
				return asoservice.Direct
			}
			return asoservice.Probe
		},
		Abandon: func(s *vmScope, live T) bool { return inside(live, s.doomed) },
	}
}

func virtualMachineService() vmService[*compute.VirtualMachine] {
	service := sealed(ofVM(vmServiceName, conditionVM, (*specs.Machine).VirtualMachines), specs.SealVirtualMachine)
	service.Irreplaceable = true
	service.Recheck = func(s *vmScope, _ *compute.VirtualMachine) time.Duration { return s.recheck }
	service.Prepare = func(ctx context.Context, s *vmScope, wanted, live *compute.VirtualMachine) error {
		// Azure refuses for good a VM whose custom data changes.
		if live != nil && live.Spec.OsProfile != nil && live.Spec.OsProfile.CustomData != nil {
			wanted.Spec.OsProfile.CustomData = live.Spec.OsProfile.CustomData
			return nil
		}
		complete, err := s.withBootstrap(ctx)
		if err == nil {
			wanted.Spec.OsProfile.CustomData = complete.VirtualMachines()[0].Spec.OsProfile.CustomData
		}
		return err
	}
	service.PostResource = func(_ context.Context, s *vmScope, live *compute.VirtualMachine, result asoservice.Result) asoservice.Result {
		s.vm = live
		return result
	}
	return service
}

// diskService makes objects only to delete disks that their VM may leave behind: CAPZ's VMs always do,
// and any VM can after a failed creation, or a deletion that was not ours.
func diskService() vmService[*computedisk.Disk] {
	service := sealed(ofVM("disks", "DisksReady", (*specs.Machine).Disks), keepSpec)
	service.Irreplaceable = true
	service.Specs = func(s *vmScope) ([]*computedisk.Disk, error) {
		switch {
		case s.vm == nil || asoservice.StateOf(s.vm) == asoservice.Foreign:
			return nil, nil
		case deleting(s.object) && !ours(s.vm) && !asoservice.Observe(s.vm).Absent:
			return nil, asoservice.Pending("waiting to learn whose the VM is")
		case deleting(s.object) || (ours(s.vm) && leavesDisks(s.vm)):
			return s.specs.Disks(), nil
		}
		return nil, nil
	}
	service.Creation = func(*vmScope, *computedisk.Disk) asoservice.Creation { return asoservice.Never }
	service.Owns = func(s *vmScope, disk *computedisk.Disk) bool {
		user := ptr.Deref(disk.Status.ManagedBy, "")
		return s.specs != nil && s.existed && (user == "" || strings.EqualFold(user, s.specs.ID()))
	}
	service.Borrow = true
	service.PostResource = func(_ context.Context, s *vmScope, _ *computedisk.Disk, result asoservice.Result) asoservice.Result {
		if deleting(s.object) {
			return result
		}
		// The state of a disk that is only noted for later says nothing about the machine.
		return asoservice.Result{Err: result.Err, RetryAfter: result.RetryAfter}
	}
	return service
}

func leavesDisks(vm *compute.VirtualMachine) bool {
	storage := vm.Status.StorageProfile
	return storage != nil && storage.OsDisk != nil && !strings.EqualFold(string(ptr.Deref(storage.OsDisk.DeleteOption, "")), "Delete")
}

// roleService never abandons an assignment: Azure keeps those of a deleted identity, and they count against a limit.
func roleService[S asoservice.Scope](build func(S) ([]*authorization.RoleAssignment, error)) asoservice.Service[*authorization.RoleAssignment, S] {
	return asoservice.Service[*authorization.RoleAssignment, S]{
		Name: "role-assignments", Condition: "RoleAssignmentReady", Specs: build,
		Owns: func(_ S, assignment *authorization.RoleAssignment) bool {
			return strings.EqualFold(ptr.Deref(assignment.Status.PrincipalId, ""), ptr.Deref(assignment.Spec.PrincipalId, "-"))
		},
	}
}

func extensionService() vmService[*compute.VirtualMachinesExtension] {
	service := sealed(ofVM("extensions", "BootstrapSucceeded", (*specs.Machine).Extensions), specs.SealExtension)
	service.Owns = func(*vmScope, *compute.VirtualMachinesExtension) bool { return true }
	// An extension can be added to a live VM.
	service.Creation = nil
	service.Abandon = func(s *vmScope, _ *compute.VirtualMachinesExtension) bool { return deleting(s.object) }
	return service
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
