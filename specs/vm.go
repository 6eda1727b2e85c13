package specs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const (
	maxBootstrapBytes = 65535
	minNodeVCPUs      = 2
	minNodeMemoryMiB  = 2048

	controlPlaneRole = "control-plane"
	nodeRole         = "node"
)

// vm describes a VM in effective values, whether it stands alone or is the model of a scale set.
type vm struct {
	cluster *Cluster
	// spec has its defaults, its image, and each NIC's subnet and accelerated networking.
	spec          *infrav1.AzureMachineSpec
	role          string
	size          Size
	sshKey        string
	bootstrapData []byte
	// terminateNotice is in minutes. Only pools have it.
	terminateNotice *int
	warnings        []string
}

// vmPins are the choices that machines and pools both keep.
type vmPins struct {
	// Subnet is the first NIC's.
	Subnet string `json:"subnet,omitempty"`
	// AcceleratedNetworking serves the NICs that do not say.
	AcceleratedNetworking *bool `json:"acceleratedNetworking,omitempty"`
	// RoleAssignment is the last name that the spec gave. CAPZ stored a random one, which a re-apply can strip.
	RoleAssignment string `json:"roleAssignment,omitempty"`
}

// vmPaths locates a VM's fields. A pool keeps identity and tags in its spec, and the rest in its template.
type vmPaths struct{ spec, template *field.Path }

func newVM(cluster *Cluster, spec *infrav1.AzureMachineSpec, role string, bootstrapData []byte, generatedSSHKey string) vm {
	v := vm{cluster: cluster, spec: withVMDefaults(spec), role: role, size: cluster.opts.Catalog.Size(spec.VMSize), bootstrapData: bootstrapData}
	v.sshKey, _ = parseSSHKey(cmp.Or(spec.SSHPublicKey, generatedSSHKey))
	v.warnOfUnusedFields()
	return v
}

// Warnings returns what the user should know, though it stops nothing.
func (v *vm) Warnings() []string { return slices.Clone(v.warnings) }

func (v *vm) warn(format string, args ...any) {
	v.warnings = append(v.warnings, fmt.Sprintf(format, args...))
}

func (v *vm) warnOfUnusedFields() {
	for _, disk := range v.spec.DataDisks {
		if disk.ManagedDisk != nil && disk.ManagedDisk.SecurityProfile != nil {
			v.warn("the securityProfile of data disk %q has no effect: only the OS disk can have one", disk.NameSuffix)
		}
	}
	secureBoot, vTPM := uefi(v.spec.SecurityProfile)
	if profile := v.spec.SecurityProfile; profile != nil && profile.SecurityType != "" && !secureBoot && !vTPM {
		v.warn("securityProfile.securityType has no effect until uefiSettings turns on secure boot or vTPM")
	}
	if !*v.spec.DisableVMBootstrapExtension && !v.hasBootstrapExtension() {
		v.warn("the bootstrap extension is not installed: it needs Azure's public cloud, and extension operations")
	}
}

// resolveImage fills in the default image.
func (v *vm) resolveImage(paths vmPaths, kubernetesVersion string, annotations map[string]string) field.ErrorList {
	if v.spec.Image != nil {
		return nil
	}
	image, fault := defaultImage(paths.template.Child("image"), kubernetesVersion, isWindows(v.spec), annotations)
	if fault != nil {
		return field.ErrorList{fault}
	}
	v.spec.Image = image
	if v.size.Architecture == infrav1.ArchitectureArm64 {
		v.warn("the default image is built for amd64, but %s is an Arm size; name an image", v.spec.VMSize)
	}
	return nil
}

// resolvePins fills in what the spec leaves open, from the pins or else afresh, and updates the pins.
// The first NIC may default to the candidate subnet if there is exactly one.
func (v *vm) resolvePins(paths vmPaths, pins *vmPins, candidates []string) field.ErrorList {
	role := v.spec.SystemAssignedIdentityRole
	role.Name = cmp.Or(role.Name, pins.RoleAssignment)
	pins.RoleAssignment = role.Name

	nics := v.spec.NetworkInterfaces
	pins.Subnet = cmp.Or(nics[0].SubnetName, pins.Subnet)
	if pins.Subnet == "" && len(candidates) == 1 {
		pins.Subnet = candidates[0]
	}
	for i := range nics {
		nics[i].SubnetName = cmp.Or(nics[i].SubnetName, pins.Subnet)
		if nics[i].SubnetName != "" && v.cluster.subnetNamed(nics[i].SubnetName) == nil {
			v.warn("subnet %q is not in the AzureCluster, so it must already exist in the vnet", nics[i].SubnetName)
		}
		if nics[i].AcceleratedNetworking == nil {
			nics[i].AcceleratedNetworking = new(v.defaultAcceleratedNetworking(pins))
		}
	}
	if pins.Subnet == "" {
		return field.ErrorList{field.Required(paths.template.Child("networkInterfaces").Index(0).Child("subnetName"),
			fmt.Sprintf("the cluster has %d subnets for the role %s %q; name the one to use", len(candidates), v.role, candidates))}
	}
	return nil
}

func (v *vm) defaultAcceleratedNetworking(pins *vmPins) bool {
	if pins.AcceleratedNetworking == nil {
		pins.AcceleratedNetworking = new(ptr.Deref(v.size.AcceleratedNetworking, false))
	}
	if v.size.AcceleratedNetworking == nil && !*pins.AcceleratedNetworking {
		v.warn("accelerated networking is off, because the catalog does not know whether %s supports it; "+
			"for new machines, set acceleratedNetworking or add the size to the catalog", v.spec.VMSize)
	}
	return *pins.AcceleratedNetworking
}

// creationFaults finds what admission cannot, because it depends on the cluster or the catalog.
func (v *vm) creationFaults(paths vmPaths, ownTags int) field.ErrorList {
	var faults field.ErrorList
	size := paths.template.Child("vmSize")
	if v.size.VCPUs > 0 && v.size.VCPUs < minNodeVCPUs || v.size.MemoryMiB > 0 && v.size.MemoryMiB < minNodeMemoryMiB {
		faults = append(faults, field.Invalid(size, v.spec.VMSize, "a Node needs at least 2 vCPUs and 2 GiB of memory; choose a larger size"))
	}
	if v.cluster.opts.Catalog.restricted(v.spec.VMSize, v.cluster.spec.Location, "") {
		faults = append(faults, field.Forbidden(size, fmt.Sprintf(
			"the catalog says that this subscription cannot have %s in %s; choose another size", v.spec.VMSize, v.cluster.spec.Location)))
	}
	if len(v.bootstrapData) > maxBootstrapBytes {
		faults = append(faults, field.Forbidden(field.NewPath("bootstrap", "dataSecretName"), fmt.Sprintf(
			"the bootstrap data has %d bytes and Azure takes %d; compress its files, or fetch them at boot", len(v.bootstrapData), maxBootstrapBytes)))
	}
	if count := len(v.tags(v.role, "any")) + ownTags; count > maxTags {
		faults = append(faults, field.Forbidden(paths.spec.Child("additionalTags"), fmt.Sprintf(
			"with the cluster's and the provider's there are %d tags, and Azure takes %d; remove some", count, maxTags)))
	}
	return faults
}

// zoneFaults refuses a zone where the subscription cannot have the size. The remedy says how to avoid the zone.
func (v *vm) zoneFaults(paths vmPaths, zone, remedy string) field.ErrorList {
	catalog, size := v.cluster.opts.Catalog, v.spec.VMSize
	if !catalog.restricted(size, v.cluster.spec.Location, zone) || catalog.restricted(size, v.cluster.spec.Location, "") {
		return nil
	}
	return field.ErrorList{field.Forbidden(paths.template.Child("vmSize"), fmt.Sprintf(
		"the catalog says that this subscription cannot have %s in zone %s of %s; choose another size, or %s", size, zone, v.cluster.spec.Location, remedy))}
}

func (v *vm) tags(role, name string) map[string]string {
	return tagSet{role: role, name: name, cloud: true, additional: []infrav1.Tags{v.cluster.spec.AdditionalTags, v.spec.AdditionalTags}}.build(v.cluster.name)
}

// lacksSSHKey is true when the VM needs a key and the spec gives none.
func (v *vm) lacksSSHKey() bool {
	return !isWindows(v.spec) && strings.TrimSpace(v.spec.SSHPublicKey) == ""
}

func (v *vm) subnetNames(roles ...infrav1.SubnetRole) []string {
	var names []string
	for _, subnet := range v.cluster.subnets {
		if slices.Contains(roles, subnet.Role) {
			names = append(names, subnet.Name)
		}
	}
	return names
}

// subnetReference is nil if no subnet could be chosen, which does not stop a VM that already exists.
func (v *vm) subnetReference(nic infrav1.NetworkInterface) *genruntime.ResourceReference {
	if nic.SubnetName == "" {
		return nil
	}
	return reference(v.cluster.subnetID(nic.SubnetName))
}

// nodePoolIDs returns the backend pool of the node outbound load balancer, if there is one.
func (v *vm) nodePoolIDs() []string {
	if id := v.cluster.nodeOutboundPoolID(); id != "" {
		return []string{id}
	}
	return nil
}
