// Package vm holds what a machine and the model of a pool have in common.
package vm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

const (
	maxBootstrapBytes = 65535
	minNodeVCPUs      = 2
	minNodeMemoryMiB  = 2048
)

// The values of [VM.Role].
const (
	ControlPlaneRole = "control-plane"
	NodeRole         = "node"
)

const IPv6ConfigName = "ipConfigv6"

// VM describes a VM in effective values, whether it stands alone or is the model of a scale set.
type VM struct {
	Cluster *cluster.Cluster
	// Spec has its defaults, its image, and each NIC's subnet and accelerated networking.
	Spec          *infrav1.AzureMachineSpec
	Role          string
	Size          catalog.Size
	sshKey        string
	BootstrapData []byte
	// TerminateNotice is in minutes. Only pools have it.
	TerminateNotice *int
	warnings        []string
}

// Pins are the choices that machines and pools both keep.
type Pins struct {
	// Subnet is the first NIC's.
	Subnet string `json:"subnet,omitempty"`
	// AcceleratedNetworking serves the NICs that do not say.
	AcceleratedNetworking *bool `json:"acceleratedNetworking,omitempty"`
	// RoleAssignment is the last name that the spec gave. CAPZ stored a random one, which a re-apply can strip.
	RoleAssignment string `json:"roleAssignment,omitempty"`
}

// Paths locates a VM's fields. A pool keeps identity and tags in its spec, and the rest in its template.
type Paths struct{ Spec, Template *field.Path }

// New applies the defaults to a copy of the spec. The image and the pins are still to be resolved.
func New(c *cluster.Cluster, spec *infrav1.AzureMachineSpec, role string, bootstrapData []byte, generatedSSHKey string) VM {
	v := VM{Cluster: c, Spec: WithDefaults(spec), Role: role, Size: c.Catalog().Size(spec.VMSize), BootstrapData: bootstrapData}
	v.sshKey, _ = ParseSSHKey(cmp.Or(spec.SSHPublicKey, generatedSSHKey))
	v.warnOfUnusedFields()
	return v
}

// Warnings returns what the user should know, though it stops nothing.
func (v *VM) Warnings() []string { return slices.Clone(v.warnings) }

func (v *VM) Warn(format string, args ...any) {
	v.warnings = append(v.warnings, fmt.Sprintf(format, args...))
}

func (v *VM) warnOfUnusedFields() {
	for _, disk := range v.Spec.DataDisks {
		if disk.ManagedDisk != nil && disk.ManagedDisk.SecurityProfile != nil {
			v.Warn("the securityProfile of data disk %q has no effect: only the OS disk can have one", disk.NameSuffix)
		}
	}
	secureBoot, vTPM := UEFI(v.Spec.SecurityProfile)
	if profile := v.Spec.SecurityProfile; profile != nil && profile.SecurityType != "" && !secureBoot && !vTPM {
		v.Warn("securityProfile.securityType has no effect until uefiSettings turns on secure boot or vTPM")
	}
	if !*v.Spec.DisableVMBootstrapExtension && !v.HasBootstrapExtension() {
		v.Warn("the bootstrap extension is not installed: it needs Azure's public cloud, and extension operations")
	}
}

func (v *VM) ResolveImage(f *findings.List, paths Paths, kubernetesVersion string, annotations map[string]string) {
	if v.Spec.Image != nil {
		return
	}
	image, fault := defaultImage(paths.Template.Child("image"), kubernetesVersion, IsWindows(v.Spec), annotations)
	if fault != nil {
		f.Add(fault)
		return
	}
	v.Spec.Image = image
	if v.Size.Architecture == infrav1.ArchitectureArm64 {
		v.Warn("the default image is built for amd64, but %s is an Arm size; name an image", v.Spec.VMSize)
	}
}

// ResolvePins fills in what the spec leaves open, from the pins or else afresh, and updates the pins.
// The first NIC may default to the candidate subnet if there is exactly one.
func (v *VM) ResolvePins(f *findings.List, paths Paths, pins *Pins, candidates []string) {
	role := v.Spec.SystemAssignedIdentityRole
	role.Name = cmp.Or(role.Name, pins.RoleAssignment)
	pins.RoleAssignment = role.Name

	nics := v.Spec.NetworkInterfaces
	pins.Subnet = cmp.Or(nics[0].SubnetName, pins.Subnet)
	if pins.Subnet == "" && len(candidates) == 1 {
		pins.Subnet = candidates[0]
	}
	for i := range nics {
		nics[i].SubnetName = cmp.Or(nics[i].SubnetName, pins.Subnet)
		if nics[i].SubnetName != "" && v.Cluster.Subnet(nics[i].SubnetName) == nil {
			v.Warn("subnet %q is not in the AzureCluster, so it must already exist in the vnet", nics[i].SubnetName)
		}
		if nics[i].AcceleratedNetworking == nil {
			nics[i].AcceleratedNetworking = new(v.defaultAcceleratedNetworking(pins))
		}
	}
	if pins.Subnet == "" {
		f.Add(field.Required(paths.Template.Child("networkInterfaces").Index(0).Child("subnetName"),
			fmt.Sprintf("the cluster has %d subnets for the role %s %q; name the one to use", len(candidates), v.Role, candidates)))
	}
}

func (v *VM) defaultAcceleratedNetworking(pins *Pins) bool {
	if pins.AcceleratedNetworking == nil {
		pins.AcceleratedNetworking = new(ptr.Deref(v.Size.AcceleratedNetworking, false))
	}
	if v.Size.AcceleratedNetworking == nil && !*pins.AcceleratedNetworking {
		v.Warn("accelerated networking is off, because the catalog does not know whether %s supports it; "+
			"for new machines, set acceleratedNetworking or add the size to the catalog", v.Spec.VMSize)
	}
	return *pins.AcceleratedNetworking
}

// ValidateCreation finds what admission cannot, because it depends on the cluster or the catalog.
func (v *VM) ValidateCreation(f *findings.List, paths Paths, ownTags int) {
	size := paths.Template.Child("vmSize")
	if v.Size.VCPUs > 0 && v.Size.VCPUs < minNodeVCPUs || v.Size.MemoryMiB > 0 && v.Size.MemoryMiB < minNodeMemoryMiB {
		f.Add(field.Invalid(size, v.Spec.VMSize, "a Node needs at least 2 vCPUs and 2 GiB of memory; choose a larger size"))
	}
	if v.Cluster.Catalog().Restricted(v.Spec.VMSize, v.Cluster.Spec().Location, "") {
		f.Add(field.Forbidden(size, fmt.Sprintf(
			"the catalog says that this subscription cannot have %s in %s; choose another size", v.Spec.VMSize, v.Cluster.Spec().Location)))
	}
	if len(v.BootstrapData) > maxBootstrapBytes {
		f.Add(field.Forbidden(field.NewPath("bootstrap", "dataSecretName"), fmt.Sprintf(
			"the bootstrap data has %d bytes and Azure takes %d; compress its files, or fetch them at boot", len(v.BootstrapData), maxBootstrapBytes)))
	}
	if count := len(v.Tags(v.Role, "any")) + ownTags; count > tags.Max {
		f.Add(field.Forbidden(paths.Spec.Child("additionalTags"), fmt.Sprintf(
			"with the cluster's and the provider's there are %d tags, and Azure takes %d; remove some", count, tags.Max)))
	}
}

// ValidateZone refuses a zone where the subscription cannot have the size. The remedy says how to avoid the zone.
func (v *VM) ValidateZone(f *findings.List, paths Paths, zone, remedy string) {
	catalog, size, location := v.Cluster.Catalog(), v.Spec.VMSize, v.Cluster.Spec().Location
	if catalog.Restricted(size, location, zone) && !catalog.Restricted(size, location, "") {
		f.Add(field.Forbidden(paths.Template.Child("vmSize"), fmt.Sprintf(
			"the catalog says that this subscription cannot have %s in zone %s of %s; choose another size, or %s", size, zone, location, remedy)))
	}
}

// Tags returns the tags of one of the VM's resources. The VM's own win over the cluster's.
func (v *VM) Tags(role, name string) map[string]string {
	return tags.Set{Role: role, Name: name, Cloud: true, Additional: []infrav1.Tags{v.Cluster.Spec().AdditionalTags, v.Spec.AdditionalTags}}.Build(v.Cluster.Name())
}

// LacksSSHKey is true when the VM needs a key and the spec gives none.
func (v *VM) LacksSSHKey() bool {
	return !IsWindows(v.Spec) && strings.TrimSpace(v.Spec.SSHPublicKey) == ""
}

// SubnetReference is nil if no subnet could be chosen, which does not stop a VM that already exists.
func (v *VM) SubnetReference(nic infrav1.NetworkInterface) *genruntime.ResourceReference {
	if nic.SubnetName == "" {
		return nil
	}
	return aso.Reference(v.Cluster.SubnetID(nic.SubnetName))
}
