package resources

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// VM is what a reconcile of an AzureMachine, or of a pool's machine, has read.
type VM struct {
	Base
	// Specs is nil for a VM that Azure made. Instance is its instance object.
	Specs    *machinespec.Machine
	Instance *compute.VirtualMachine
	// Live is the VM's object, or nil.
	Live *compute.VirtualMachine
	// DisksNoted is set if the VM's disks have objects.
	DisksNoted bool
	// Existed is set once the VM has been made. From then on, it and its NICs are never created.
	Existed bool
	// MaxAge is how old the VM's status may be, or zero for as old as ASO lets it.
	MaxAge time.Duration
	// UnusedIn holds the groups in which no one can have used the VM's name yet.
	UnusedIn []string
	// InstanceOf is the scale set of ours that Azure made the VM for, or "". WithSet is set if the two go together.
	InstanceOf string
	WithSet    bool
}

// Bootstrapped returns specs whose VM has its bootstrap data.
type Bootstrapped func(context.Context) (*machinespec.Machine, error)

// VMTable lists a machine's resources. It calls complete only when the VM is about to be sent.
func VMTable(complete Bootstrapped) *asoservice.Plan[*VM] {
	type spec = machinespec.Machine
	t := &asoservice.Plan[*VM]{}
	t.Add(ofVM("public-ips", "PublicIPsReady", (*spec).PublicIPs, policy{}))
	t.Add(proved(leadsToOwnNIC, ofVM("nat-rules", "InboundNATRulesReady", (*spec).NATRules, policy{writes: once, proof: byParent, identifying: []string{"frontendPort"}})))
	t.Add(nicRow())
	vm := t.Add(vmRow(complete), t.Add(diskRow()))
	t.Add(roles(func(s *VM, principal string) []*authorization.RoleAssignment {
		return s.Specs.RoleAssignments(principal)
	}), vm)
	// An extension can be added to a live VM, and goes with it.
	extensions := ofVM("extensions", "BootstrapSucceeded", (*spec).Extensions, policy{writes: once, proof: byParent})
	extensions.Creation, extensions.Heir = nil, nil
	extensions.Fate = func(*VM, *compute.VirtualMachinesExtension) asoservice.Deleted { return asoservice.NeverDeleted }
	t.Add(extensions, vm)
	t.Add(entries[*VM]())
	return t
}

// InstanceTable only reads a VM: one that Azure made for a scale set, or one of ours that the pool's spec has left behind.
var InstanceTable = func() *asoservice.Plan[*VM] {
	service := vmRow(nil)
	service.Writes, service.Creation = readOnly, nil
	service.Specs = func(s *VM) ([]*compute.VirtualMachine, error) {
		return []*compute.VirtualMachine{s.Instance.DeepCopy()}, nil
	}
	t := &asoservice.Plan[*VM]{}
	t.Add(service)
	return t
}()

// AvailabilitySet returns the row for one set. Each is a service of its own, so that one set's machines never take
// another for an orphan.
func AvailabilitySet(clusterName, id string) *asoservice.Plan[*VM] {
	t := &asoservice.Plan[*VM]{}
	t.Add(row(specs.ObjectName(clusterName, id), "AvailabilitySetReady", func(s *VM) ([]*computeset.AvailabilitySet, error) {
		return s.Specs.AvailabilitySets(), nil
	}, policy{writes: once, borrow: true, retag: always}))
	return t
}

func ofVM[T asoservice.Object](name, condition string, build func(*machinespec.Machine) []T, p policy) asoservice.Service[T, *VM] {
	service := row(name, condition, func(s *VM) ([]T, error) { return build(s.Specs), nil }, p)
	service.Creation = func(s *VM, wanted T) asoservice.Creation {
		switch {
		case s.Existed:
			return asoservice.Never
		case Inside(wanted, s.UnusedIn...):
			return asoservice.Direct
		}
		return asoservice.Probe
	}
	return service
}

func (s *VM) fate(live client.Object) asoservice.Deleted {
	if s.WithSet && Inside(live, s.InstanceOf) {
		return asoservice.NeverDeleted
	}
	return s.Base.fate(live)
}

func (s *VM) heir(live client.Object) client.Object {
	if Inside(live, s.InstanceOf) {
		return nil
	}
	return s.Base.heir(live)
}

// madeVM reports whether the VM is or was the machine's own. A provider ID alone may have been copied from another cluster's machine.
func (s *VM) madeVM() bool {
	return s.Existed && s.Live != nil && (Ours(s.Live) || (s.Stamps.AdoptsTagged && asoservice.Observe(s.Live).Absent))
}

// leadsToOwnNIC proves a rule on a load balancer that is someone else's, or has been handed to them.
func leadsToOwnNIC(s *VM, rule *network.LoadBalancersInboundNatRule) bool {
	target := rule.Status.BackendIPConfiguration
	if target == nil || s.Specs == nil {
		return Ours(rule) && ptr.Equal(rule.Status.FrontendPort, rule.Spec.FrontendPort)
	}
	return (s.madeVM() || (s.Existed && Ours(rule))) && specs.Within(ptr.Deref(target.Id, ""), IDs(s.Specs.NetworkInterfaces())...)
}

// nicHeadStart ends the withdrawal of a NIC before the VM's next try can begin.
const nicHeadStart = 2 * time.Second

// nicRow withdraws a NIC that is in a backend pool while Azure refuses its VM. Without a VM it would take its share of
// the outbound ports, and can fail the load balancer's updates.
func nicRow() asoservice.Step[*VM] {
	service := ofVM("nics", "NetworkInterfacesReady", (*machinespec.Machine).NetworkInterfaces, policy{writes: once})
	service.Specs = func(s *VM) ([]*network.NetworkInterface, error) {
		withdrawn := !s.Existed && !s.Deleting && s.Live != nil && asoservice.Refused(s.Live, s.wantedVM()) > nicHeadStart
		return slices.DeleteFunc(s.Specs.NetworkInterfaces(), func(nic *network.NetworkInterface) bool {
			return withdrawn && len(nic.Spec.IpConfigurations[0].LoadBalancerBackendAddressPools) > 0
		}), nil
	}
	// The NIC may be why the VM failed.
	service.StaleBefore = func(s *VM, _ *network.NetworkInterface) (at time.Time) {
		if s.Live != nil {
			at = asoservice.Observe(s.Live).TriedAt
		}
		return at
	}
	return service
}

func vmRow(complete Bootstrapped) asoservice.Service[*compute.VirtualMachine, *VM] {
	service := ofVM("vm", "VMRunning", (*machinespec.Machine).VirtualMachines, policy{writes: once, proof: byParent, irreplaceable: true})
	service.MaxAge = func(s *VM, _ *compute.VirtualMachine) time.Duration { return s.MaxAge }
	service.Prepare = func(ctx context.Context, _ *VM, wanted, _ *compute.VirtualMachine) error {
		machine, err := complete(ctx)
		if err == nil {
			wanted.Spec.OsProfile.CustomData = machine.VirtualMachines()[0].Spec.OsProfile.CustomData
		}
		return err
	}
	// A VM that Azure made for a Flexible set of ours is ours, whatever its tags.
	return proved(func(s *VM, vm *compute.VirtualMachine) bool {
		set := vm.Status.VirtualMachineScaleSet
		return s.InstanceOf != "" && set != nil && strings.EqualFold(ptr.Deref(set.Id, ""), s.InstanceOf)
	}, service)
}

// diskRow makes objects only to change the tags of disks, and to delete those that their VM may leave behind:
// CAPZ's VMs always do, and any VM can after a failed creation, or a deletion that was not ours.
func diskRow() asoservice.Step[*VM] {
	service := row("disks", "DisksReady", (*VM).disks, policy{writes: once, proof: byValue, irreplaceable: true, borrow: true, retag: always})
	service.Creation = func(*VM, *computedisk.Disk) asoservice.Creation { return asoservice.Never }
	service.BornWith = func(s *VM, _ *computedisk.Disk) map[string]string { return asoservice.WrittenTags(s.Live) }
	service.PostResource = func(_ context.Context, s *VM, _ *computedisk.Disk, result asoservice.Result) asoservice.Result {
		if s.Deleting {
			return result
		}
		// The VM's own state says whether its disks serve.
		return asoservice.Result{Err: result.Err, RetryAfter: result.RetryAfter, OldTags: result.OldTags}
	}
	return proved(func(s *VM, disk *computedisk.Disk) bool {
		if user := disk.Status.ManagedBy; user != nil {
			return s.Live != nil && Ours(s.Live) && strings.EqualFold(*user, ID(s.Live))
		}
		return s.madeVM() || Ours(disk) || (s.Existed && disk.Status.Tags[asoservice.ClusterTag] == s.Stamps.ClusterID)
	}, service)
}

func (s *VM) disks() ([]*computedisk.Disk, error) {
	switch {
	case s.Live == nil || asoservice.StateOf(s.Live) == asoservice.Foreign:
		return nil, nil
	case s.Deleting && !Ours(s.Live) && !asoservice.Observe(s.Live).Absent:
		return nil, asoservice.Pending("waiting to learn whose the VM is")
	case s.Deleting || (Ours(s.Live) && (s.DisksNoted || leavesDisks(s.Live.Status.StorageProfile) || s.TagsEdited())):
		disks, tags := s.Specs.Disks(), s.wantedVM().Spec.Tags
		for _, disk := range disks {
			disk.Spec.Tags = tags
		}
		return disks, nil
	}
	return nil, nil
}

func (s *VM) wantedVM() *compute.VirtualMachine {
	vm, _ := patched(s.Base, s.Specs.VirtualMachines()[0]) // Its own row reports a patch that cannot be applied.
	return vm
}

// TagsEdited reports whether the VM, and so its disks, got other tags from us than are wanted now.
func (s *VM) TagsEdited() bool {
	born := asoservice.WrittenTags(s.Live)
	delete(born, asoservice.ClusterTag)
	return s.Existed && len(born) > 0 && !maps.Equal(born, s.wantedVM().Spec.Tags)
}

func leavesDisks(storage *compute.StorageProfile_STATUS) bool {
	return storage != nil && storage.OsDisk != nil && !strings.EqualFold(string(ptr.Deref(storage.OsDisk.DeleteOption, "")), "Delete")
}
