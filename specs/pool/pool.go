// Package pool holds the defaults, rules and ASO objects of an AzureMachinePool.
package pool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// Azure adds six characters to a scale set's computer name prefix.
const (
	maxWindowsPrefix = 9
	maxLinuxPrefix   = 58
)

const scaleSetKind = "VirtualMachineScaleSet"

// MaxInstances is the most that Azure lets a scale set hold.
const MaxInstances = 1000

// Input is all that a pool's Azure resources depend on.
type Input struct {
	Cluster *cluster.Cluster
	// MachinePool may be empty when the AzureMachinePool is being deleted.
	MachinePool      *clusterv1.MachinePool
	AzureMachinePool *infrav1.AzureMachinePool
	// BootstrapData is nil when no instance is to be created.
	BootstrapData []byte
	// GeneratedSSHKey is an authorized_keys line, used if the spec has none.
	GeneratedSSHKey string
	// ObservedMode and ObservedZones are those of the scale set in Azure, if it has been seen. They win over the pins and the spec.
	ObservedMode  infrav1.OrchestrationMode
	ObservedZones []string
}

// Pool builds the ASO objects of a scale set and its instances.
type Pool struct {
	vm          vm.VM
	given       *infrav1.AzureMachinePoolSpec
	name, model string
	zones       []string
	pins        poolPins
	blocked     error
}

type poolPins struct {
	vm.Pins
	Mode infrav1.OrchestrationMode `json:"mode,omitempty"`
	// Zones are the scale set's. ASO's compute API can neither add nor remove one.
	Zones []string `json:"zones,omitempty"`
	// SSHKey is the fingerprint of the last key in the spec. CAPZ stored a random one, and stripping it must roll nothing.
	SSHKey string `json:"sshKey,omitempty"`
}

// New works out a pool's effective values, or lists every fault. A pool that has a provider ID or is
// being deleted still has instances to observe and delete, so its faults are reported by [Pool.Blocked] instead.
func New(in Input) (*Pool, error) {
	pool, owner := in.AzureMachinePool, cmp.Or(in.MachinePool, &clusterv1.MachinePool{})
	pins, fault := pinned.Read[poolPins](pool)
	if fault != nil {
		return nil, fault
	}
	spec, paths := poolVMSpec(&pool.Spec), poolPaths(field.NewPath("spec"))
	p := &Pool{
		vm:    vm.New(in.Cluster, spec, vm.NodeRole, in.BootstrapData, in.GeneratedSSHKey),
		given: pool.Spec.DeepCopy(),
		name:  ScaleSetName(pool),
		pins:  pins,
	}
	p.vm.TerminateNotice = p.given.Template.TerminateNotificationTimeout
	p.resolveZones(owner.Spec.FailureDomains, in)
	p.resolveMode(in.ObservedMode)
	p.pickZones(owner.Spec.FailureDomains)
	if !p.CanRoll() {
		p.vm.Warn("maxSurge and maxUnavailable both come to 0, so no change replaces an instance; raise one of them to roll the pool")
	}
	if _, fingerprint := vm.ParseSSHKey(spec.SSHPublicKey); fingerprint != "" {
		p.pins.SSHKey = fingerprint
	}
	// Only a Uniform set's NICs are fixed. Otherwise the default follows the size.
	if !p.uniform() || pool.Spec.ProviderID == "" {
		p.pins.AcceleratedNetworking = nil
	}

	version := owner.Spec.Template.Spec.Version
	f := &findings.List{Faults: poolFaults(pool)}
	p.vm.ResolveImage(f, paths, version, pool.Annotations)
	p.vm.ResolvePins(f, paths, &p.pins.Pins, p.vm.Cluster.SubnetNames(infrav1.SubnetNode, infrav1.SubnetCluster))
	p.validatePlacement(f, paths, version)
	if replicas := ptr.Deref(owner.Spec.Replicas, 1); replicas > MaxInstances {
		f.Add(field.Invalid(field.NewPath("MachinePool", "spec", "replicas"), replicas, fmt.Sprintf("a scale set holds %d instances; use fewer, or several pools", MaxInstances)))
	}
	if subnet := p.pins.Subnet; !p.uniform() && subnet != "" && !p.vm.Cluster.HasEgress(subnet) {
		p.vm.Warn("subnet %s is not known to have a NAT gateway or a route table, and Azure gives a Flexible pool's VMs no way out by default; "+
			"give it one, or set nodeOutboundLB on the AzureCluster", subnet)
	}
	p.model = p.hashModel(version) + bootstrapSuffix(owner.Spec.Template.Spec.Bootstrap.ConfigRef)
	p.blocked = f.Faults.ToAggregate()
	if p.blocked != nil && pool.Spec.ProviderID == "" && pool.DeletionTimestamp.IsZero() {
		return nil, p.blocked
	}
	return p, nil
}

func poolPaths(spec *field.Path) vm.Paths {
	return vm.Paths{Spec: spec, Template: spec.Child("template")}
}

// poolVMSpec describes a pool's instances as a machine.
func poolVMSpec(given *infrav1.AzureMachinePoolSpec) *infrav1.AzureMachineSpec {
	pool := given.DeepCopy()
	template := pool.Template
	for i := range template.NetworkInterfaces {
		nic := &template.NetworkInterfaces[i]
		nic.AcceleratedNetworking = cmp.Or(nic.AcceleratedNetworking, template.NetworkInterfaces[0].AcceleratedNetworking)
	}
	for i := range template.DataDisks {
		template.DataDisks[i].CachingType = cmp.Or(template.DataDisks[i].CachingType, infrav1.CachingNone)
	}
	return &infrav1.AzureMachineSpec{
		ProviderID:                  pool.ProviderID,
		AdditionalTags:              pool.AdditionalTags,
		Identity:                    pool.Identity,
		UserAssignedIdentities:      pool.UserAssignedIdentities,
		SystemAssignedIdentityRole:  pool.SystemAssignedIdentityRole,
		RoleAssignmentName:          pool.RoleAssignmentName,
		VMSize:                      template.VMSize,
		Image:                       template.Image,
		OSDisk:                      template.OSDisk,
		DataDisks:                   template.DataDisks,
		SSHPublicKey:                template.SSHPublicKey,
		AdditionalCapabilities:      template.AdditionalCapabilities,
		Diagnostics:                 template.Diagnostics,
		SecurityProfile:             template.SecurityProfile,
		SpotVMOptions:               template.SpotVMOptions,
		DisableVMBootstrapExtension: template.DisableVMBootstrapExtension,
		VMExtensions:                template.VMExtensions,
		NetworkInterfaces:           template.NetworkInterfaces,
		SubnetName:                  template.SubnetName,
		AcceleratedNetworking:       template.AcceleratedNetworking,
		EnableIPForwarding:          true,
		Extras:                      pool.Extras,
	}
}

// ScaleSetName is CAPZ's. It shortens a Windows pool's, so two pools can have the same.
func ScaleSetName(pool *infrav1.AzureMachinePool) string {
	switch {
	case pool.Spec.ProviderID != "":
		return armid.Name(pool.Spec.ProviderID)
	case strings.EqualFold(pool.Spec.Template.OSDisk.OSType, infrav1.WindowsOS) && len(pool.Name) > maxWindowsPrefix:
		return "win-" + pool.Name[len(pool.Name)-5:]
	}
	return pool.Name
}

func (p *Pool) resolveMode(observed infrav1.OrchestrationMode) {
	wanted := cmp.Or(p.given.OrchestrationMode, infrav1.OrchestrationUniform)
	p.pins.Mode = cmp.Or(observed, p.pins.Mode, wanted)
	if p.pins.Mode != wanted {
		p.vm.Warn("the scale set stays %s, because Azure cannot change a set's mode; create a new pool to use %s", p.pins.Mode, wanted)
	}
	if !p.uniform() && p.vm.Spec.SystemAssignedIdentityRole.Name != "" {
		p.vm.Warn("the role assignment's name is not used: each VM of a Flexible pool has an identity and an assignment of its own")
	}
}

// resolveZones settles the set's zones. Nothing binds a set that does not exist yet, or that CAPZ made and ASO has yet to read.
func (p *Pool) resolveZones(failureDomains []string, in Input) {
	switch {
	case in.ObservedMode != "":
		p.pins.Zones = sets.List(sets.New(in.ObservedZones...))
	case p.given.ProviderID == "" || p.pins.Mode == "":
		p.pins.Zones = sets.List(sets.New(failureDomains...))
	}
}

// pickZones settles which of the set's zones get new instances.
func (p *Pool) pickZones(failureDomains []string) {
	wanted, ofSet := sets.New(failureDomains...), sets.New(p.pins.Zones...)
	if added := wanted.Difference(ofSet); len(added) > 0 {
		p.vm.Warn("no instance goes to zones %q, because a scale set cannot gain a zone; create a new pool to use them", sets.List(added))
	}
	p.zones = sets.List(wanted.Intersection(ofSet))
	if len(p.zones) < len(ofSet) && (p.uniform() || len(p.zones) == 0) {
		p.zones = p.pins.Zones
		p.vm.Warn("instances still go to zones %q, because Azure cannot take a zone from a scale set; create a new pool to use fewer", p.zones)
	}
}

// validatePlacement finds what depends on the cluster, the MachinePool or the catalog.
func (p *Pool) validatePlacement(f *findings.List, paths vm.Paths, kubernetesVersion string) {
	ownTags := 0
	if p.uniform() {
		ownTags = 2 // The hashes of the bootstrap data and of the model.
	}
	p.vm.ValidateCreation(f, paths, ownTags)
	for _, zone := range p.zones {
		p.vm.ValidateZone(f, paths, zone, "exclude the zone by removing it from the MachinePool's spec.failureDomains")
	}
	if location := catalog.NormalizeRegion(p.given.Location); location != "" && location != p.vm.Cluster.Spec().Location {
		f.Add(field.Invalid(paths.Spec.Child("location"), p.given.Location, "a scale set must be in its vnet's region; use "+p.vm.Cluster.Spec().Location))
	}
	if p.uniform() && ptr.Deref(p.pins.AcceleratedNetworking, false) && !ptr.Deref(p.vm.Size.AcceleratedNetworking, true) {
		f.Add(field.Invalid(paths.Template.Child("vmSize"), p.vm.Spec.VMSize,
			"this size lacks accelerated networking, which a Uniform set cannot turn off; choose another size, or create a new pool"))
	}
	if !p.uniform() && olderThan(kubernetesVersion, "1.26.0") {
		f.Add(field.Invalid(paths.Spec.Child("orchestrationMode"), p.pins.Mode, "needs Kubernetes 1.26 or later; upgrade, or use Uniform"))
	}
}

func (p *Pool) uniform() bool { return p.pins.Mode == infrav1.OrchestrationUniform }

// Blocked returns the faults for which no instance can be created now, or nil. A rollout must wait while there are any.
func (p *Pool) Blocked() error { return p.blocked }

// Warnings returns what the user should know, though it stops nothing.
func (p *Pool) Warnings() []string { return p.vm.Warnings() }

// Pins returns the value to store in [infrav1.PinnedAnnotation].
func (p *Pool) Pins() string { return pinned.Encode(p.pins) }

// Mode returns the scale set's effective mode.
func (p *Pool) Mode() infrav1.OrchestrationMode { return p.pins.Mode }

// Name returns the scale set's name.
func (p *Pool) Name() string { return p.name }

// ID returns the scale set's Azure ID.
func (p *Pool) ID() string {
	return armid.Compute(p.vm.Cluster.GroupID(), "virtualMachineScaleSets", p.name)
}

// ProviderID returns the scale set's provider ID.
func (p *Pool) ProviderID() string { return specs.ProviderID(p.ID()) }

// InstanceID returns the Azure ID of a Uniform set's instance.
func (p *Pool) InstanceID(number int) string {
	return armid.Child(p.ID(), "virtualMachines", fmt.Sprint(number))
}

// Zones returns the zones that new instances go to.
func (p *Pool) Zones() []string { return slices.Clone(p.zones) }

// Image returns the image that new instances get. It is nil only for a blocked pool.
func (p *Pool) Image() *infrav1.Image { return p.vm.Spec.Image.DeepCopy() }

// Model returns a short hash that changes exactly when the instances need replacing.
func (p *Pool) Model() string { return p.model }

// Capacity returns what each Node offers, for scaling from zero.
func (p *Pool) Capacity() (corev1.ResourceList, *infrav1.NodeInfo) {
	return vm.Capacity(p.vm.Spec, p.vm.Size)
}

// RoleSubscriptions returns the subscription of the role's scope, if it is not the cluster's.
func (p *Pool) RoleSubscriptions() []string { return p.vm.RoleSubscriptions() }

// NeedsSSHKey reports whether new instances depend on GeneratedSSHKey.
func (p *Pool) NeedsSSHKey() bool { return p.vm.LacksSSHKey() }

// Secrets returns the Secrets that a Uniform set names. Each member of a Flexible pool has its own.
func (p *Pool) Secrets() []specs.SecretSpec {
	if !p.uniform() {
		return nil
	}
	return p.vm.Secrets(p.ID())
}

// InstanceObject returns an object, never written, through which ASO can read and delete one instance that Azure created:
// a Uniform set's, or a VM of a Flexible set with a profile. It takes an Azure ID or a provider ID.
func (p *Pool) InstanceObject(instanceID string) *compute.VirtualMachine {
	// The ID is built afresh, because a provider ID has its group in lower case.
	name := armid.Name(instanceID)
	id := armid.Compute(p.vm.Cluster.GroupID(), "virtualMachines", name)
	if armid.Is(armid.FromProviderID(instanceID), "Microsoft.Compute/virtualMachineScaleSets/virtualMachines") {
		id, name = armid.Child(p.ID(), "virtualMachines", name), p.name+"_"+name
	}
	return &compute.VirtualMachine{
		ObjectMeta: p.vm.Cluster.ObjectMeta(id),
		Spec:       compute.VirtualMachine_Spec{AzureName: name, Owner: aso.OwnedBy(p.vm.Cluster.GroupID()), Location: new(p.vm.Cluster.Spec().Location)},
	}
}

// Member returns one VM of a Flexible pool. A name that cannot be a computer name is shortened and stays
// distinct; the result's Name gives the same member again. Without bootstrap data it cannot fail.
func (p *Pool) Member(name, zone string) (*machine.Machine, error) {
	if p.vm.BootstrapData != nil && p.blocked != nil {
		return nil, p.blocked
	}
	return machine.NewMember(p.vm, p.ID(), name, zone)
}

// StandIn is [machine.StandIn] for a pool.
func StandIn(c *cluster.Cluster, given *infrav1.AzureMachinePool) *Pool {
	pins, _ := pinned.Read[poolPins](given) // Validate reports unreadable pins.
	obj := &infrav1.AzureMachinePool{ObjectMeta: metav1.ObjectMeta{Name: given.Name}, Spec: given.Spec}
	obj.Spec.ProviderID = specs.ProviderID(armid.Compute(c.GroupID(), "virtualMachineScaleSets", ScaleSetName(given)))
	p, err := New(Input{Cluster: c, AzureMachinePool: obj, ObservedMode: pins.Mode})
	utilruntime.Must(err)
	return p
}

// NamedResources is [machine.NamedResources] for a pool.
func NamedResources(spec *infrav1.AzureMachinePoolSpec) []string {
	return machine.NamedResources(poolVMSpec(spec))
}

// olderThan is false for a version that cannot be read.
func olderThan(kubernetesVersion, release string) bool {
	version, err := semver.ParseTolerant(kubernetesVersion)
	version.Pre = nil
	return err == nil && version.LT(semver.MustParse(release))
}
