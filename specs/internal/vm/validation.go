package vm

import (
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

// MaxName is Azure's limit on the name of a VM.
const MaxName = 64

const FrozenTemplateFix = "a template cannot be changed; create a new one and point to it"

const (
	maxIPConfigs = 256
	maxSpotPrice = 100000
	// maxQuotedKey is too short for a private key, which no message may show.
	maxQuotedKey = 32
)

// TemplatePath locates the spec in a template.
var TemplatePath = field.NewPath("spec", "template", "spec")

var (
	vmSizes              = findings.NewRule(`^[\w-]+$`, "name an Azure size, such as Standard_D2s_v5")
	nicSubnets           = findings.NewRule(`^[\w.-]{0,80}$`, "use the name of a subnet, not its ID")
	extensionNamePattern = regexp.MustCompile(`^\w[\w.-]{0,79}$`)
)

// Validate holds the rules that machines, pools and their templates share.
func Validate(f *findings.List, paths Paths, spec *infrav1.AzureMachineSpec) {
	path := paths.Template
	validateImage(f, path.Child("image"), spec.Image)
	validateOSDisk(f, path.Child("osDisk"), &spec.OSDisk)
	validateDataDisks(f, path.Child("dataDisks"), spec.DataDisks)
	validateEncryptionSets(f, path, spec)
	validateSecurity(f, path.Child("securityProfile"), spec.SecurityProfile, &spec.OSDisk)
	validateDiagnostics(f, path.Child("diagnostics"), spec.Diagnostics)
	validateSpot(f, path.Child("spotVMOptions"), spec.SpotVMOptions)
	validateExtensions(f, path.Child("vmExtensions"), spec.VMExtensions)
	validateNICs(f, path, spec)
	validateUserIdentities(f, paths.Spec, spec)
	validateRole(f, paths.Spec, spec)
	tags.Validate(f, paths.Spec.Child("additionalTags"), spec.AdditionalTags)
	ValidateOptionalID(f, path.Child("capacityReservationGroupID"), armid.FromProviderID(spec.CapacityReservationGroupID), "Microsoft.Compute/capacityReservationGroups")
	ValidateOptionalID(f, path.Child("virtualMachineScaleSetID"), armid.FromProviderID(spec.VirtualMachineScaleSetID), "Microsoft.Compute/virtualMachineScaleSets")
	f.Matches(path.Child("vmSize"), spec.VMSize, vmSizes)
	if line, _ := ParseSSHKey(spec.SSHPublicKey); line == "" && spec.SSHPublicKey != "" {
		fault := field.Invalid(path.Child("sshPublicKey"), spec.SSHPublicKey, `use a public key as in authorized_keys ("ssh-rsa AAAA..."), plain or in base64, or leave it empty`)
		if len(spec.SSHPublicKey) > maxQuotedKey || !findings.IsStandIn(spec.SSHPublicKey) {
			fault.BadValue = field.OmitValueType{}
		}
		f.Add(fault)
	}
	if ptr.Deref(spec.DisableExtensionOperations, false) && len(spec.VMExtensions) > 0 {
		f.Add(field.Forbidden(path.Child("vmExtensions"), "remove the extensions, or disableExtensionOperations"))
	}
}

func ValidateOptionalID(f *findings.List, path *field.Path, id, resourceType string) {
	if id != "" && !armid.Is(id, resourceType) {
		f.Add(field.Invalid(path, id, "use an ID of the form /subscriptions/<id>/resourceGroups/<group>/providers/"+resourceType+"/<name>"))
	}
}

func validateImage(f *findings.List, path *field.Path, image *infrav1.Image) {
	if image == nil {
		return
	}
	earlier := len(f.Faults)
	sources := []bool{image.ID != "", image.Marketplace != nil, image.SharedGallery != nil, image.ComputeGallery != nil}
	const fix = "set exactly one of id, marketplace, computeGallery and sharedGallery"
	if first := slices.Index(sources, true); first < 0 {
		f.Add(field.Required(path, fix))
	} else if slices.Contains(sources[first+1:], true) {
		f.Add(field.Invalid(path, field.OmitValueType{}, fix))
	}
	if g := image.ComputeGallery; g != nil && (g.SubscriptionID == "") != (g.ResourceGroup == "") {
		f.Add(field.Required(path.Child("computeGallery"),
			"set both subscriptionID and resourceGroup for a private gallery, or neither for a community one"))
	}
	if image.Marketplace != nil || len(f.Faults) > earlier {
		return
	}
	id := ImageID(image)
	if _, ok := armid.Parse(id); !ok && !galleryImageIDPattern.MatchString(id) {
		f.Add(field.Invalid(path, id, "this is not the ID of an image; it must start with /subscriptions/, /CommunityGalleries/ or /SharedGalleries/, and no name in it can hold a slash"))
	}
}

func validateSecurity(f *findings.List, path *field.Path, s *infrav1.SecurityProfile, osDisk *infrav1.OSDisk) {
	profile, encryption := ptr.Deref(s, infrav1.SecurityProfile{}), ConfidentialEncryption(osDisk)
	secureBoot, vTPM := UEFI(s)
	if encryption == "" {
		if (secureBoot || vTPM) && profile.SecurityType != infrav1.SecurityTypeTrustedLaunch {
			f.Add(field.Invalid(path.Child("securityType"), profile.SecurityType,
				"secure boot and vTPM need TrustedLaunch; for a confidential VM, set osDisk.managedDisk.securityProfile.securityEncryptionType"))
		}
		return
	}
	because := ", because the OS disk's securityEncryptionType is " + string(encryption)
	if profile.SecurityType != infrav1.SecurityTypeConfidentialVM {
		f.Add(field.Invalid(path.Child("securityType"), profile.SecurityType, "set it to ConfidentialVM"+because))
	}
	if !vTPM {
		f.Add(field.Required(path.Child("uefiSettings", "vTpmEnabled"), "set it to true"+because))
	}
	if encryption == infrav1.EncryptDiskWithVMGuestState && !secureBoot {
		f.Add(field.Required(path.Child("uefiSettings", "secureBootEnabled"), "set it to true"+because))
	}
	if encryption == infrav1.EncryptDiskWithVMGuestState && ptr.Deref(profile.EncryptionAtHost, false) {
		f.Add(field.Forbidden(path.Child("encryptionAtHost"), "turn it off"+because))
	}
}

func validateDiagnostics(f *findings.List, path *field.Path, d *infrav1.Diagnostics) {
	if d != nil && d.Boot != nil && (d.Boot.StorageAccountType == infrav1.BootDiagnosticsUserManaged) != (d.Boot.UserManaged != nil) {
		f.Add(field.Invalid(path.Child("boot", "userManaged"), field.OmitValueType{}, "set it when storageAccountType is UserManaged, and only then"))
	}
}

func validateSpot(f *findings.List, path *field.Path, s *infrav1.SpotVMOptions) {
	if s == nil || s.MaxPrice == nil {
		return
	}
	price := s.MaxPrice.AsApproximateFloat64()
	if valid := price == -1 || price > 0 && price <= maxSpotPrice; !valid {
		f.Add(field.Invalid(path.Child("maxPrice"), s.MaxPrice.String(), "use a price above 0 and up to 100000, or -1 for the on-demand price"))
	}
}

// validateExtensions never quotes a setting's value.
func validateExtensions(f *findings.List, path *field.Path, extensions []infrav1.VMExtension) {
	names := map[string]bool{}
	for i, extension := range extensions {
		path := path.Index(i)
		name := strings.ToLower(extension.Name)
		if names[name] || !extensionNamePattern.MatchString(name) {
			f.Add(field.Invalid(path.Child("name"), extension.Name, "use the extension's type, such as CustomScript, and list each once"))
		}
		names[name] = true
		if extension.Publisher == "" || extension.Version == "" {
			f.Add(field.Required(path, "give the extension's publisher and version"))
		}
		for _, key := range slices.Sorted(maps.Keys(extension.ProtectedSettings)) {
			if len(validation.IsConfigMapKey(key)) > 0 {
				f.Add(field.Invalid(path.Child("protectedSettings"), key,
					"ASO reads these from a Secret, so use only letters, digits, '-', '_' and '.' in a key"))
			}
		}
	}
}

func validateNICs(f *findings.List, path *field.Path, spec *infrav1.AzureMachineSpec) {
	f.Matches(path.Child("subnetName"), spec.SubnetName, nicSubnets)
	for i, nic := range spec.NetworkInterfaces {
		path := path.Child("networkInterfaces").Index(i)
		f.Matches(path.Child("subnetName"), nic.SubnetName, nicSubnets)
		if nic.PrivateIPConfigs < 0 || nic.PrivateIPConfigs > maxIPConfigs {
			f.Add(field.Invalid(path.Child("privateIPConfigs"), nic.PrivateIPConfigs, fmt.Sprintf("use 1 to %d", maxIPConfigs)))
		}
	}
	// CAPZ moved the older fields into the list, and a re-apply brings them back beside it. That is fine while they agree.
	if len(spec.NetworkInterfaces) > 0 {
		first := spec.NetworkInterfaces[0]
		if spec.SubnetName != "" && !strings.EqualFold(spec.SubnetName, first.SubnetName) {
			f.Add(field.Forbidden(path.Child("subnetName"), "networkInterfaces is set too; move the value to its first entry"))
		}
		if spec.AcceleratedNetworking != nil && !ptr.Equal(spec.AcceleratedNetworking, first.AcceleratedNetworking) {
			f.Add(field.Forbidden(path.Child("acceleratedNetworking"), "networkInterfaces is set too; move the value to its first entry"))
		}
	}
	for i, server := range spec.DNSServers {
		if _, err := netip.ParseAddr(server); err != nil && server != "AzureProvidedDNS" {
			f.Add(field.Invalid(path.Child("dnsServers").Index(i), server, "use an IP address"))
		}
	}
}

// ValidateTemplate refuses what cannot be right for more than one copy of a template.
func ValidateTemplate(f *findings.List, spec *infrav1.AzureMachineSpec) {
	const fix = "each copy needs its own, so leave it out of a template"
	path := TemplatePath
	if spec.ProviderID != "" {
		f.Add(field.Forbidden(path.Child("providerID"), fix))
	}
	if spec.RoleAssignmentName != "" {
		f.Add(field.Forbidden(path.Child("roleAssignmentName"), fix))
	}
	if role := spec.SystemAssignedIdentityRole; role != nil && role.Name != "" {
		f.Add(field.Forbidden(path.Child("systemAssignedIdentityRole", "name"), fix))
	}
}

// WithoutPlacementFault lets NvmeDisk pass for what already exists in Azure, so that clusterctl can move its object.
func WithoutPlacementFault(faults field.ErrorList, parent *field.Path) field.ErrorList {
	placement := parent.Child("osDisk", "diffDiskSettings", "placement").String()
	return slices.DeleteFunc(faults, func(fault *field.Error) bool { return fault.Field == placement })
}
