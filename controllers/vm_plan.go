package controllers

import (
	"context"
	"strings"
	"time"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

const (
	vmServiceName = "vm"
	conditionVM   = "VMRunning"
	// unhealthyRecheck paces the reads of a VM whose Node is in trouble, to learn whether the VM is still there.
	unhealthyRecheck = 15 * time.Second
)

type vmService[T asoservice.Object] = asoservice.Service[T, *vmScope]

var vmPlan = func() *asoservice.Plan[*vmScope] {
	type machine = machinespec.Machine
	ips := ofVM("public-ips", "PublicIPsReady", (*machine).PublicIPs)
	ips.PostReconcile = func(_ context.Context, s *vmScope, ready []*network.PublicIPAddress) asoservice.Result {
		s.ips = ready
		return asoservice.Result{}
	}
	rules := once(child(ofVM("nat-rules", "InboundNATRulesReady", (*machine).NATRules), "frontendPort"))
	// On a load balancer that is someone else's, or has been handed to them, the rule is ours if it leads to our NIC.
	rules.Owns = func(s *vmScope, rule *network.LoadBalancersInboundNatRule) bool {
		target := rule.Status.BackendIPConfiguration
		if target == nil || s.specs == nil {
			return ours(rule) && ptr.Equal(rule.Status.FrontendPort, rule.Spec.FrontendPort)
		}
		return s.existed && within(ptr.Deref(target.Id, ""), idsOf(s.specs.NetworkInterfaces())...)
	}
	nics := once(ofVM("nics", "NetworkInterfacesReady", (*machine).NetworkInterfaces))
	nics.Deleted = asoservice.WithOwner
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

func ofVM[T asoservice.Object](name, condition string, build func(*machinespec.Machine) []T) vmService[T] {
	return vmService[T]{
		Name: name, Condition: condition,
		Specs: func(s *vmScope) ([]T, error) { return build(s.specs), nil },
		Creation: func(s *vmScope, wanted T) asoservice.Creation {
			switch {
			case s.existed:
				return asoservice.Never
			case inside(wanted, s.unusedIn...):
				return asoservice.Direct
			}
			return asoservice.Probe
		},
		Fate: func(s *vmScope, _ T) asoservice.Deleted { return s.fate() },
		Heir: func(s *vmScope, live T) client.Object { return s.heir(live) },
	}
}

func virtualMachineService() vmService[*compute.VirtualMachine] {
	service := once(child(ofVM(vmServiceName, conditionVM, (*machinespec.Machine).VirtualMachines)))
	service.Irreplaceable = true
	service.Owns = (*vmScope).isInstance
	service.MaxAge = func(s *vmScope, _ *compute.VirtualMachine) time.Duration { return s.maxAge }
	service.Fate = func(s *vmScope, vm *compute.VirtualMachine) asoservice.Deleted {
		if s.withSet && inside(vm, s.instanceOf) {
			return asoservice.NeverDeleted
		}
		return s.fate()
	}
	service.Heir = func(s *vmScope, vm *compute.VirtualMachine) client.Object {
		if inside(vm, s.instanceOf) {
			return nil
		}
		return s.heir(vm)
	}
	service.Prepare = func(ctx context.Context, s *vmScope, wanted, _ *compute.VirtualMachine) error {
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

// isInstance proves a VM that Azure made for a Flexible set of ours, whatever its tags.
func (s *vmScope) isInstance(vm *compute.VirtualMachine) bool {
	set := vm.Status.VirtualMachineScaleSet
	return s.instanceOf != "" && set != nil && sameID(ptr.Deref(set.Id, ""), s.instanceOf)
}

// diskService makes objects only to delete disks that their VM may leave behind: CAPZ's VMs always do,
// and any VM can after a failed creation, or a deletion that was not ours.
func diskService() vmService[*computedisk.Disk] {
	service := ofVM("disks", "DisksReady", (*machinespec.Machine).Disks)
	service.Writes, service.ProvedBy, service.Irreplaceable = asoservice.NeverWritten, asoservice.Value, true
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
	service.Owns = func(s *vmScope, disk *computedisk.Disk) bool {
		if user := disk.Status.ManagedBy; user != nil {
			return s.vm != nil && ours(s.vm) && sameID(*user, idOf(s.vm))
		}
		return s.existed || ours(disk)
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

// roleService never leaves an assignment to the group's deletion: Azure keeps those of a deleted identity, and they count against a limit.
func roleService[S interface {
	asoservice.Scope
	fate() asoservice.Deleted
}](build func(S) ([]*authorization.RoleAssignment, error)) asoservice.Service[*authorization.RoleAssignment, S] {
	return asoservice.Service[*authorization.RoleAssignment, S]{
		Name: "role-assignments", Condition: "RoleAssignmentReady", Specs: build, ProvedBy: asoservice.Value,
		Fate: func(s S, _ *authorization.RoleAssignment) asoservice.Deleted { return s.fate() },
		Owns: func(_ S, assignment *authorization.RoleAssignment) bool {
			return strings.EqualFold(ptr.Deref(assignment.Status.PrincipalId, ""), ptr.Deref(assignment.Spec.PrincipalId, "-"))
		},
	}
}

func extensionService() vmService[*compute.VirtualMachinesExtension] {
	service := once(child(ofVM("extensions", "BootstrapSucceeded", (*machinespec.Machine).Extensions)))
	// An extension can be added to a live VM, and goes with it.
	service.Creation, service.Heir = nil, nil
	service.Fate = func(*vmScope, *compute.VirtualMachinesExtension) asoservice.Deleted { return asoservice.NeverDeleted }
	return service
}
