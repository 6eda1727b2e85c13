package pool

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// poolModel is what an instance cannot change without being replaced. Its hash is stored on instances, so
// any change to its encoding rolls every pool. It holds no API or ASO type for that reason, and a new
// field must be absent from the encoding at its default. Nothing in it comes from the catalog.
type poolModel struct {
	Version            string           `json:"version,omitzero"`
	Size               string           `json:"size"`
	Image              string           `json:"image"`
	Plan               string           `json:"plan,omitzero"`
	OS                 string           `json:"os"`
	OSDisk             diskModel        `json:"osDisk"`
	DataDisks          []diskModel      `json:"dataDisks,omitzero"`
	UltraSSD           bool             `json:"ultraSSD,omitzero"`
	SpotEviction       string           `json:"spotEviction,omitzero"`
	SpotPrice          float64          `json:"spotPrice,omitzero"`
	EncryptionAtHost   bool             `json:"encryptionAtHost,omitzero"`
	SecureBoot         bool             `json:"secureBoot,omitzero"`
	VTPM               bool             `json:"vTPM,omitzero"`
	Diagnostics        string           `json:"diagnostics"`
	DiagnosticsURI     string           `json:"diagnosticsURI,omitzero"`
	TerminateNotice    int              `json:"terminateNotice,omitzero"`
	Identity           string           `json:"identity"`
	UserIdentities     []string         `json:"userIdentities,omitzero"`
	SSHKey             string           `json:"sshKey,omitzero"`
	BootstrapExtension bool             `json:"bootstrapExtension,omitzero"`
	Extensions         []extensionModel `json:"extensions,omitzero"`
	NICs               []nicModel       `json:"nics,omitzero"`
	Patches            []string         `json:"patches,omitzero"`
}

type diskModel struct {
	Suffix          string `json:"suffix,omitzero"`
	LUN             int32  `json:"lun,omitzero"`
	SizeGB          int32  `json:"sizeGB,omitzero"`
	Caching         string `json:"caching"`
	SKU             string `json:"sku,omitzero"`
	EncryptionSet   string `json:"encryptionSet,omitzero"`
	Ephemeral       bool   `json:"ephemeral,omitzero"`
	Placement       string `json:"placement,omitzero"`
	Confidential    string `json:"confidential,omitzero"`
	ConfidentialSet string `json:"confidentialSet,omitzero"`
}

type extensionModel struct {
	Name      string            `json:"name"`
	Publisher string            `json:"publisher"`
	Version   string            `json:"version"`
	Settings  map[string]string `json:"settings,omitempty"`
	Protected map[string]string `json:"protected,omitempty"`
}

type nicModel struct {
	Subnet      string `json:"subnet"`
	IPConfigs   int    `json:"ipConfigs"`
	Accelerated *bool  `json:"accelerated,omitzero"`
}

func (p *Pool) hashModel(kubernetesVersion string) string {
	spec := vm.Canonical(p.vm.Spec, vm.Pins{}, "")
	boot := spec.Diagnostics.Boot
	model := poolModel{
		Version:            strings.TrimPrefix(kubernetesVersion, "v"),
		Size:               spec.VMSize,
		OS:                 spec.OSDisk.OSType,
		OSDisk:             osDiskModel(&spec.OSDisk),
		UltraSSD:           ptr.Deref(vm.UltraSSD(spec), false),
		EncryptionAtHost:   *spec.SecurityProfile.EncryptionAtHost,
		Diagnostics:        string(boot.StorageAccountType),
		DiagnosticsURI:     ptr.Deref(boot.UserManaged, infrav1.UserManagedBootDiagnostics{}).StorageAccountURI,
		TerminateNotice:    ptr.Deref(p.vm.TerminateNotice, 0),
		Identity:           string(spec.Identity),
		BootstrapExtension: p.vm.HasBootstrapExtension(),
		NICs:               p.nicModels(),
		Patches:            p.shapingPatches(),
	}
	model.Image, model.Plan = imageModel(spec.Image)
	model.SecureBoot, model.VTPM = vm.UEFI(spec.SecurityProfile)
	if !vm.IsWindows(spec) {
		model.SSHKey = p.pins.SSHKey
	}
	if _, eviction, billing := p.vm.Spot(); eviction != nil {
		model.SpotEviction = string(*eviction)
		if billing != nil {
			model.SpotPrice = max(0, *billing.MaxPrice) // A price of -1 means the same as none.
		}
	}
	for _, disk := range spec.DataDisks {
		entry := managedDiskModel(disk.ManagedDisk, disk.DiskSizeGB, disk.CachingType)
		entry.Suffix, entry.LUN = disk.NameSuffix, *disk.Lun
		model.DataDisks = append(model.DataDisks, entry)
	}
	for _, identity := range spec.UserAssignedIdentities {
		model.UserIdentities = append(model.UserIdentities, identity.ProviderID)
	}
	for _, e := range spec.VMExtensions {
		model.Extensions = append(model.Extensions, extensionModel{e.Name, e.Publisher, e.Version, e.Settings, e.ProtectedSettings})
	}
	slices.Sort(model.UserIdentities)
	slices.SortFunc(model.DataDisks, func(a, b diskModel) int { return int(a.LUN - b.LUN) })
	slices.SortFunc(model.Extensions, func(a, b extensionModel) int { return strings.Compare(a.Name, b.Name) })

	text, _ := json.Marshal(model) // Only an infinite price cannot be encoded, and that blocks the pool.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:5])
}

// bootstrapSuffix makes a new bootstrap config replace the instances. New data in the old one does not.
func bootstrapSuffix(config clusterv1.ContractVersionedObjectReference) string {
	if !config.IsDefined() {
		return ""
	}
	sum := sha256.Sum256([]byte(config.Kind + "/" + config.Name))
	return "-" + hex.EncodeToString(sum[:4])
}

func imageModel(image *infrav1.Image) (id, plan string) {
	if image == nil {
		return "", ""
	}
	id = vm.ImageID(image)
	if m := image.Marketplace; m != nil {
		id = strings.Join([]string{m.Publisher, m.Offer, m.SKU, m.Version}, ":")
	}
	if p := vm.ImagePlan(image); p != nil {
		plan = strings.Join([]string{*p.Publisher, *p.Product, *p.Name}, ":")
	}
	return strings.ToLower(id), strings.ToLower(plan)
}

func managedDiskModel(managed *infrav1.ManagedDiskParameters, sizeGB int32, caching infrav1.CachingType) diskModel {
	model := diskModel{SizeGB: sizeGB, Caching: string(caching)}
	if managed != nil {
		model.SKU, model.EncryptionSet = managed.StorageAccountType, vm.EncryptionSetID(managed.DiskEncryptionSet)
	}
	return model
}

func osDiskModel(disk *infrav1.OSDisk) diskModel {
	model := managedDiskModel(disk.ManagedDisk, ptr.Deref(disk.DiskSizeGB, 0), disk.CachingType)
	if disk.DiffDiskSettings != nil {
		model.Ephemeral, model.Placement = true, string(disk.DiffDiskSettings.Placement)
	}
	if encryption := vm.ConfidentialEncryption(disk); encryption != "" {
		model.Confidential, model.ConfidentialSet = string(encryption), vm.EncryptionSetID(disk.ManagedDisk.SecurityProfile.DiskEncryptionSet)
	}
	return model
}

// nicModels is empty for a Uniform set, whose new instances get the NICs of the old whatever the spec says.
func (p *Pool) nicModels() []nicModel {
	if p.uniform() {
		return nil
	}
	var models []nicModel
	for i, given := range vm.WithDefaults(poolVMSpec(p.given)).NetworkInterfaces {
		subnet := strings.ToLower(p.vm.Spec.NetworkInterfaces[i].SubnetName)
		models = append(models, nicModel{Subnet: subnet, IPConfigs: given.PrivateIPConfigs, Accelerated: given.AcceleratedNetworking})
	}
	return models
}

// shapingPatches returns the patches that change the VMs, and not only the set.
func (p *Pool) shapingPatches() []string {
	if p.uniform() {
		return extra.Shaping(p.given.Extras, []string{scaleSetKind}, "virtualMachineProfile", "plan", "additionalCapabilities", "identity", "proximityPlacementGroup", "hostGroup")
	}
	return extra.Shaping(p.given.Extras, []string{"VirtualMachine", "NetworkInterface", "VirtualMachinesExtension"})
}

// SameSizeAndImage reports whether the set, as ASO last read it, has the pool's size and image.
// For a set that CAPZ made, which records no model, that is the best sign of being up to date.
func (p *Pool) SameSizeAndImage(set *compute.VirtualMachineScaleSet) bool {
	sku, profile := set.Status.Sku, set.Status.VirtualMachineProfile
	if sku == nil || profile == nil || profile.StorageProfile == nil || profile.StorageProfile.ImageReference == nil {
		return false
	}
	text := func(value *string) string { return ptr.Deref(value, "") }
	live := profile.StorageProfile.ImageReference
	marketplace := strings.Join([]string{text(live.Publisher), text(live.Offer), text(live.Sku), text(live.Version)}, ":")
	image := cmp.Or(text(live.Id), text(live.CommunityGalleryImageId), text(live.SharedGalleryImageId), marketplace)
	wanted, _ := imageModel(p.vm.Spec.Image)
	return strings.EqualFold(text(sku.Name), p.vm.Spec.VMSize) && strings.EqualFold(image, wanted)
}
