// Package machine holds the defaults, rules and ASO objects of one VM.
package machine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// Azure's limits on names.
const (
	maxWindowsVMName   = 15
	maxComputeResource = 80
)

// The frontend ports for SSH to control plane machines: 22, then this range.
const (
	sshPort           = 22
	firstSpareSSHPort = 2201
	lastSpareSSHPort  = 2219
)

// Input is all that a machine's Azure resources depend on.
type Input struct {
	Cluster *cluster.Cluster
	// Machine may be empty when the AzureMachine is being deleted.
	Machine      *clusterv1.Machine
	AzureMachine *infrav1.AzureMachine
	// BootstrapData is nil when the VM exists or is being deleted.
	BootstrapData []byte
	// GeneratedSSHKey is an authorized_keys line, used if the spec has none.
	GeneratedSSHKey string
	// SSHPort is a newly allocated frontend port. A pinned one wins.
	SSHPort int32
}

// Machine builds the ASO objects of one VM: an AzureMachine, or a member of a Flexible pool.
type Machine struct {
	vm         vm.VM
	name, zone string
	pins       machinePins
	// exists is true when the VM is not going to be created any more.
	exists bool
	// pooled is true for a member of a pool.
	pooled bool
}

type machinePins struct {
	vm.Pins
	SSHPort int32 `json:"sshPort,omitempty"`
	// AvailabilitySet is an Azure ID, or empty once the machine is known to have none.
	AvailabilitySet *string `json:"availabilitySet,omitempty"`
}

// New works out a machine's effective values, or lists every fault. A machine that has a
// provider ID or is being deleted is never refused for what only its creation would need.
func New(in Input) (*Machine, error) {
	azureMachine, owner := in.AzureMachine, cmp.Or(in.Machine, &clusterv1.Machine{})
	pins, fault := pinned.Read[machinePins](azureMachine)
	if fault != nil {
		return nil, fault
	}
	// Cluster API copies a Machine's labels to its AzureMachine, where they outlast it.
	labels := map[string]string{}
	maps.Copy(labels, azureMachine.Labels)
	maps.Copy(labels, owner.Labels)
	role := vm.NodeRole
	if _, ok := labels[clusterv1.MachineControlPlaneLabel]; ok {
		role = vm.ControlPlaneRole
	}

	m := &Machine{
		vm:     vm.New(in.Cluster, &azureMachine.Spec, role, in.BootstrapData, in.GeneratedSSHKey),
		name:   machineName(azureMachine),
		zone:   cmp.Or(owner.Spec.FailureDomain, azureMachine.Spec.FailureDomain),
		pins:   pins,
		exists: azureMachine.Spec.ProviderID != "" || !azureMachine.DeletionTimestamp.IsZero(),
	}
	if m.NeedsSSHPort() {
		m.pins.SSHPort = in.SSHPort
	}
	if m.pins.AvailabilitySet == nil {
		m.pins.AvailabilitySet = new(m.chooseAvailabilitySet(labels))
	}
	if m.vm.Spec.AllocatePublicIP && role == vm.ControlPlaneRole {
		m.vm.Warn("the public IP of a control plane machine is created but not attached")
	}

	f, paths := &findings.List{}, vm.Paths{Spec: field.NewPath("spec"), Template: field.NewPath("spec")}
	m.vm.ResolveImage(f, paths, owner.Spec.Version, azureMachine.Annotations)
	m.vm.ResolvePins(f, paths, &m.pins.Pins, m.candidateSubnets())
	if m.exists {
		return m, nil
	}
	m.vm.ValidateCreation(f, paths, 0)
	m.vm.ValidateZone(f, paths, m.zone, m.zoneRemedy())
	if faults := append(machineFaults(azureMachine), f.Faults...); len(faults) > 0 {
		return nil, faults.ToAggregate()
	}
	return m, nil
}

// NewMember returns a VM of the Flexible set with that ID, made from its pool's model.
func NewMember(model vm.VM, setID, name, zone string) (*Machine, error) {
	const maxHostname = 63
	switch {
	case vm.IsWindows(model.Spec) && (len(name) > maxWindowsVMName || strings.Contains(name, ".")):
		name = hashedName(name, maxWindowsVMName)
	case len(name) > maxHostname:
		name = hashedName(name, maxHostname)
	}
	model.Spec = model.Spec.DeepCopy()
	model.Spec.VirtualMachineScaleSetID = setID
	model.Spec.SystemAssignedIdentityRole.Name = ""
	f := &findings.List{}
	validateVMName(f, field.NewPath("spec", "template"), name, model.Spec)
	if model.BootstrapData != nil && len(f.Faults) > 0 {
		return nil, f.Faults.ToAggregate()
	}
	return &Machine{vm: model, name: name, zone: zone, pooled: true, pins: machinePins{AvailabilitySet: new("")}}, nil
}

func machineName(azureMachine *infrav1.AzureMachine) string {
	name := azureMachine.Name
	switch {
	case azureMachine.Spec.ProviderID != "":
		return armid.Name(azureMachine.Spec.ProviderID)
	case vm.IsWindows(&azureMachine.Spec) && len(name) > maxWindowsVMName:
		return strings.TrimSuffix(name[:9], "-") + "-" + name[len(name)-5:]
	}
	return name
}

// hashedName cuts a name to the limit and keeps it distinct, by ending it with a hash of the whole.
func hashedName(name string, limit int) string {
	const digits = 8
	sum := sha256.Sum256([]byte(name))
	start := strings.ReplaceAll(name[:min(len(name), limit-digits-1)], ".", "-")
	return strings.TrimRight(start, "-") + "-" + hex.EncodeToString(sum[:])[:digits]
}

// candidateSubnets returns the subnets that the machine could default to: the only one of its role, or else the shared one.
func (m *Machine) candidateSubnets() []string {
	own, shared := m.vm.Cluster.SubnetNames(infrav1.SubnetRole(m.vm.Role)), m.vm.Cluster.SubnetNames(infrav1.SubnetCluster)
	if len(own) == 1 || len(shared) == 0 {
		return own
	}
	return shared
}

func (m *Machine) chooseAvailabilitySet(labels map[string]string) string {
	group := cmp.Or(labels[clusterv1.MachineDeploymentNameLabel], labels[clusterv1.MachineSetNameLabel])
	if m.vm.Role == vm.ControlPlaneRole {
		group = vm.ControlPlaneRole
	}
	placedOtherwise := len(m.vm.Cluster.FailureDomains()) > 0 || m.zone != "" || m.vm.ExtendedLocation() != nil || m.vm.Spec.VirtualMachineScaleSetID != ""
	if group == "" || placedOtherwise || m.vm.Spec.SpotVMOptions != nil {
		return ""
	}
	name := m.vm.Cluster.Name() + "_" + group + "-as"
	if len(name) > maxComputeResource {
		name = hashedName(name, maxComputeResource)
	}
	return armid.Compute(m.vm.Cluster.GroupID(), "availabilitySets", name)
}

func (m *Machine) zoneRemedy() string {
	if m.vm.Role == vm.ControlPlaneRole {
		return fmt.Sprintf("exclude the zone with spec.failureDomains: {%q: {controlPlane: false}} on the AzureCluster and delete this Machine", m.zone)
	}
	return "exclude the zone by giving the MachineDeployment another failureDomain"
}

// Warnings returns what the user should know, though it stops nothing.
func (m *Machine) Warnings() []string { return m.vm.Warnings() }

// Pins returns the value to store in [infrav1.PinnedAnnotation].
func (m *Machine) Pins() string { return pinned.Encode(m.pins) }

// Name returns the name of the VM, which is also its computer name.
func (m *Machine) Name() string { return m.name }

// Zone returns the VM's availability zone, or "".
func (m *Machine) Zone() string { return m.zone }

// ID returns the VM's Azure ID.
func (m *Machine) ID() string {
	return armid.Compute(m.vm.Cluster.GroupID(), "virtualMachines", m.name)
}

// ProviderID returns the ID that the VM's Node will have.
func (m *Machine) ProviderID() string { return specs.ProviderID(m.ID()) }

// NeedsSSHKey reports whether the VM is still to be created and depends on GeneratedSSHKey.
func (m *Machine) NeedsSSHKey() bool { return !m.exists && m.vm.LacksSSHKey() }

// NeedsSSHPort reports whether the machine has a NAT rule whose port is neither pinned nor given.
func (m *Machine) NeedsSSHPort() bool { return m.natRuleID() != "" && m.pins.SSHPort == 0 }

// Secrets returns the Secrets that the machine's ASO objects name.
func (m *Machine) Secrets() []specs.SecretSpec { return m.vm.Secrets(m.ID()) }

// PinnedSSHPort returns the frontend port that a machine holds, or 0.
func PinnedSSHPort(azureMachine *infrav1.AzureMachine) int32 {
	pins, _ := pinned.Read[machinePins](azureMachine) // New reports unreadable pins.
	return pins.SSHPort
}

// PinnedAvailabilitySet returns the Azure ID of a machine's availability set, or "".
func PinnedAvailabilitySet(azureMachine *infrav1.AzureMachine) string {
	pins, _ := pinned.Read[machinePins](azureMachine) // New reports unreadable pins.
	return ptr.Deref(pins.AvailabilitySet, "")
}

// FreeSSHPort returns the first frontend port for SSH that is not in use.
func FreeSSHPort(used []int32) (int32, error) {
	if !slices.Contains(used, sshPort) {
		return sshPort, nil
	}
	for port := int32(firstSpareSSHPort); port <= lastSpareSSHPort; port++ {
		if !slices.Contains(used, port) {
			return port, nil
		}
	}
	return 0, errors.New("the API server's load balancer has no free SSH port among 22 and 2201 to 2219; remove a control plane machine or a NAT rule")
}
