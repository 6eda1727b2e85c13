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

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

const (
	vmServiceName = "vm"
	conditionVM   = "VMRunning"
	// unhealthyRecheck paces the reads of a VM whose Node is in trouble, to learn whether the VM is still there.
	unhealthyRecheck = 15 * time.Second
)

type vmService[T asoservice.Object] = asoservice.Service[T, *vmScope]

var vmPlan = func() *asoservice.Plan[*vmScope] {
	type machine = specs.Machine
	ips := ofVM("public-ips", "PublicIPsReady", (*machine).PublicIPs)
	ips.PostReconcile = func(_ context.Context, s *vmScope, ready []*network.PublicIPAddress) asoservice.Result {
		s.ips = ready
		return asoservice.Result{}
	}
	rules := sealed(ofVM("nat-rules", "InboundNATRulesReady", (*machine).NATRules), specs.SealNATRule)
	rules.Owns = func(*vmScope, *network.LoadBalancersInboundNatRule) bool { return true }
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
