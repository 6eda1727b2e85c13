package machine

import (
	"context"
	"errors"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// UnhealthyRecheck paces the reads of a VM whose Node is in trouble, to learn whether the VM is still there.
const UnhealthyRecheck = 15 * time.Second

// VM is one reconcile of a VM and what belongs to it, for an AzureMachine or a pool's machine.
type VM struct {
	*owner.Session
	In    resources.VM
	Table *asoservice.Plan[*resources.VM]
}

// Scope returns all that the tables read.
func (s *VM) Scope() *resources.VM {
	in := s.In
	if in.Base = s.Base(); in.Live != nil && in.Live.Status.Id != nil && resources.Ours(in.Live) {
		in.Principal = new(ptr.Deref(ptr.Deref(in.Live.Status.Identity, compute.VirtualMachineIdentity_STATUS{}).PrincipalId, ""))
	}
	return &in
}

// LoadVM finds the VM's object ahead of the table, whose other rows depend on it.
func (s *VM) LoadVM(ctx context.Context) error {
	vms, err := asoservice.List[*compute.VirtualMachine](ctx, s.ASO, s.Object)
	if len(vms) > 0 {
		s.In.Live = vms[0]
		s.In.Existed = s.In.Existed || s.Made()
	}
	disks, disksErr := asoservice.List[*computedisk.Disk](ctx, s.ASO, s.Object)
	s.In.DisksNoted = len(disks) > 0
	return errors.Join(err, disksErr)
}

// NoteNewName is for a machine with a random name that has asked Azure for nothing yet. It is kept in memory, and
// not for long: whenever there is any doubt, the name is read first.
func NoteNewName(e *owner.Env, machine client.Object) {
	e.NewNames.Set(machine.GetUID(), nil, time.Minute)
}

func (s *VM) AdmitVM(ctx context.Context) asoservice.Result {
	result := Admit(ctx, s.Session, s.In.Existed)
	if _, isNew := s.NewNames.Get(s.Object.GetUID()); !isNew || !result.Done() {
		return result
	}
	groups, err := asoservice.List[*resources.Group](ctx, s.ASO, s.AzureCluster)
	for _, group := range groups {
		if asoservice.StateOf(group) == asoservice.Created {
			s.In.UnusedIn = append(s.In.UnusedIn, resources.ID(group))
		}
	}
	return asoservice.Result{Err: err}
}

// Apply runs a table, and takes the VM as that leaves it.
func (s *VM) Apply(ctx context.Context, table *asoservice.Plan[*resources.VM]) asoservice.Report {
	report := table.Reconcile(ctx, s.ASO, s.Scope())
	if vms := asoservice.Live[*compute.VirtualMachine](report); len(vms) > 0 {
		s.In.Live = vms[0]
	}
	return report
}

func (s *VM) Pause(ctx context.Context) asoservice.Result {
	return s.Table.Pause(ctx, s.ASO, s.Scope()).Result()
}

// DiscoverVM has nothing to do for a VM that goes with its group, unless a role assignment would outlive it.
func (s *VM) DiscoverVM(ctx context.Context) asoservice.Result {
	if vm := s.In.Live; s.KeepsResources() || (vm != nil && resources.Inside(vm, s.Doomed) && asoservice.Observe(vm).Exists && vm.Status.Identity == nil) {
		return asoservice.Result{}
	}
	return s.Table.Discover(ctx, s.ASO, s.Scope()).Result()
}

// State is Azure's provisioning state, or Deleted for a VM that has gone.
func (s *VM) State() infrav1.ProvisioningState {
	var seen asoservice.Observation
	if s.In.Live != nil {
		seen = asoservice.Observe(s.In.Live)
	}
	switch {
	case s.Foreign():
		return ""
	case seen.Absent && s.In.Existed:
		return infrav1.Deleted
	case seen.ProvisioningState != "" && !seen.Absent:
		return infrav1.ProvisioningState(seen.ProvisioningState)
	case s.In.Existed:
		return ""
	}
	return infrav1.Creating
}

// Made reports whether the VM is there and has been written for the last time.
func (s *VM) Made() bool {
	return s.In.Live != nil && asoservice.StateOf(s.In.Live) == asoservice.Sealed
}
func (s *VM) Foreign() bool {
	return s.In.Live != nil && asoservice.StateOf(s.In.Live) == asoservice.Foreign
}
