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
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

// MaxName is Azure's limit on the name of a VM.
const MaxName = 64

// FrozenTemplateFix answers any change to a template.
const FrozenTemplateFix = "a template cannot be changed; create a new one and point to it"

const (
	maxIPConfigs = 256
	maxSpotPrice = 100000
)

var (
	vmSizePattern        = regexp.MustCompile(`^[\w-]+$`)
	nicSubnetPattern     = regexp.MustCompile(`^[\w.-]{0,80}$`)
	extensionNamePattern = regexp.MustCompile(`^\w[\w.-]{0,79}$`)
)

// Validate holds the rules that machines, pools and their templates share.
func Validate(paths Paths, spec *infrav1.AzureMachineSpec) field.ErrorList {
	path := paths.Template
	faults := slices.Concat(
		validateImage(path.Child("image"), spec.Image),
		validateOSDisk(path.Child("osDisk"), &spec.OSDisk),
		validateDataDisks(path.Child("dataDisks"), spec.DataDisks),
		validateEncryptionSets(path, spec),
		validateSecurity(path.Child("securityProfile"), spec.SecurityProfile, &spec.OSDisk),
		validateDiagnostics(path.Child("diagnostics"), spec.Diagnostics),
		validateSpot(path.Child("spotVMOptions"), spec.SpotVMOptions),
		validateExtensions(path.Child("vmExtensions"), spec.VMExtensions),
		validateNICs(path, spec),
		validateUserIdentities(paths.Spec, spec),
		validateRole(paths.Spec, spec),
		tags.Validate(paths.Spec.Child("additionalTags"), spec.AdditionalTags),
		ValidateOptionalID(path.Child("capacityReservationGroupID"), armid.FromProviderID(spec.CapacityReservationGroupID), "Microsoft.Compute/capacityReservationGroups"),
		ValidateOptionalID(path.Child("virtualMachineScaleSetID"), armid.FromProviderID(spec.VirtualMachineScaleSetID), "Microsoft.Compute/virtualMachineScaleSets"),
	)
	if !vmSizePattern.MatchString(spec.VMSize) {
		faults = append(faults, field.Invalid(path.Child("vmSize"), spec.VMSize, "name an Azure size, such as Standard_D2s_v3"))
	}
	if line, _ := ParseSSHKey(spec.SSHPublicKey); line == "" && spec.SSHPublicKey != "" {
		// The value is left out, in case it is a private key.
		faults = append(faults, field.Invalid(path.Child("sshPublicKey"), field.OmitValueType{},
			`use a public key as in authorized_keys ("ssh-rsa AAAA..."), plain or in base64, or leave it empty`))
	}
	if ptr.Deref(spec.DisableExtensionOperations, false) && len(spec.VMExtensions) > 0 {
		faults = append(faults, field.Forbidden(path.Child("vmExtensions"), "remove the extensions, or disableExtensionOperations"))
	}
	return faults
}

// ValidateOptionalID accepts "", or the ID of a resource of the type.
func ValidateOptionalID(path *field.Path, id, resourceType string) field.ErrorList {
	if id == "" || armid.Is(id, resourceType) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, id, "use an ID of the form /subscriptions/<id>/resourceGroups/<group>/providers/"+resourceType+"/<name>")}
}

func validateImage(path *field.Path, image *infrav1.Image) field.ErrorList {
	if image == nil {
		return nil
	}
	if faults := validateImageSource(path, image); image.Marketplace != nil || len(faults) > 0 {
		return faults
	}
	id := ImageID(image)
	if _, ok := armid.Parse(id); ok || galleryImageIDPattern.MatchString(id) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, id, "this is not the ID of an image; it must start with /subscriptions/, /CommunityGalleries/ or /SharedGalleries/, and no name in it can hold a slash")}
}

func validateImageSource(path *field.Path, i *infrav1.Image) field.ErrorList {
	var faults field.ErrorList
	sources := []bool{i.ID != "", i.Marketplace != nil, i.SharedGallery != nil, i.ComputeGallery != nil}
	if first := slices.Index(sources, true); first < 0 || slices.Contains(sources[first+1:], true) {
		faults = append(faults, field.Invalid(path, field.OmitValueType{}, "set exactly one of id, marketplace, computeGallery and sharedGallery"))
	}
	if g := i.ComputeGallery; g != nil && (g.SubscriptionID == "") != (g.ResourceGroup == "") {
		faults = append(faults, field.Required(path.Child("computeGallery"),
			"set both subscriptionID and resourceGroup for a private gallery, or neither for a community one"))
	}
	return faults
}

func validateSecurity(path *field.Path, s *infrav1.SecurityProfile, osDisk *infrav1.OSDisk) field.ErrorList {
	var faults field.ErrorList
	profile, encryption := ptr.Deref(s, infrav1.SecurityProfile{}), ConfidentialEncryption(osDisk)
	secureBoot, vTPM := UEFI(s)
	if encryption == "" {
		if (secureBoot || vTPM) && profile.SecurityType != infrav1.SecurityTypeTrustedLaunch {
			faults = append(faults, field.Invalid(path.Child("securityType"), profile.SecurityType,
				"secure boot and vTPM need TrustedLaunch; for a confidential VM, set osDisk.managedDisk.securityProfile.securityEncryptionType"))
		}
		return faults
	}
	because := ", because the OS disk's securityEncryptionType is " + string(encryption)
	if profile.SecurityType != infrav1.SecurityTypeConfidentialVM {
		faults = append(faults, field.Invalid(path.Child("securityType"), profile.SecurityType, "set it to ConfidentialVM"+because))
	}
	if !vTPM {
		faults = append(faults, field.Required(path.Child("uefiSettings", "vTpmEnabled"), "set it to true"+because))
	}
	if encryption == infrav1.EncryptDiskWithVMGuestState && !secureBoot {
		faults = append(faults, field.Required(path.Child("uefiSettings", "secureBootEnabled"), "set it to true"+because))
	}
	if encryption == infrav1.EncryptDiskWithVMGuestState && ptr.Deref(profile.EncryptionAtHost, false) {
		faults = append(faults, field.Forbidden(path.Child("encryptionAtHost"), "turn it off"+because))
	}
	return faults
}

func validateDiagnostics(path *field.Path, d *infrav1.Diagnostics) field.ErrorList {
	if d == nil || d.Boot == nil || (d.Boot.StorageAccountType == infrav1.BootDiagnosticsUserManaged) == (d.Boot.UserManaged != nil) {
		return nil
	}
	return field.ErrorList{field.Invalid(path.Child("boot", "userManaged"), field.OmitValueType{},
		"set it when storageAccountType is UserManaged, and only then")}
}

func validateSpot(path *field.Path, s *infrav1.SpotVMOptions) field.ErrorList {
	if s == nil || s.MaxPrice == nil {
		return nil
	}
	if price := s.MaxPrice.AsApproximateFloat64(); price == -1 || price > 0 && price <= maxSpotPrice {
		return nil
	}
	return field.ErrorList{field.Invalid(path.Child("maxPrice"), s.MaxPrice.String(), "use a price above 0 and up to 100000, or -1 for the on-demand price")}
}

// validateExtensions never quotes a setting's value.
func validateExtensions(path *field.Path, extensions []infrav1.VMExtension) field.ErrorList {
	var faults field.ErrorList
	names := map[string]bool{}
	for i, extension := range extensions {
		path := path.Index(i)
		name := strings.ToLower(extension.Name)
		if names[name] || !extensionNamePattern.MatchString(name) {
			faults = append(faults, field.Invalid(path.Child("name"), extension.Name, "use the extension's type, such as CustomScript, and list each once"))
		}
		names[name] = true
		if extension.Publisher == "" || extension.Version == "" {
			faults = append(faults, field.Required(path, "give the extension's publisher and version"))
		}
		for _, key := range slices.Sorted(maps.Keys(extension.ProtectedSettings)) {
			if len(validation.IsConfigMapKey(key)) > 0 {
				faults = append(faults, field.Invalid(path.Child("protectedSettings"), key,
					"ASO reads these from a Secret, so use only letters, digits, '-', '_' and '.' in a key"))
			}
		}
	}
	return faults
}

func validateNICs(path *field.Path, spec *infrav1.AzureMachineSpec) field.ErrorList {
	var faults field.ErrorList
	checkSubnet := func(path *field.Path, name string) {
		if !nicSubnetPattern.MatchString(name) {
			faults = append(faults, field.Invalid(path.Child("subnetName"), name, "use the name of a subnet, not its ID"))
		}
	}
	checkSubnet(path, spec.SubnetName)
	for i, nic := range spec.NetworkInterfaces {
		path := path.Child("networkInterfaces").Index(i)
		checkSubnet(path, nic.SubnetName)
		if nic.PrivateIPConfigs < 0 || nic.PrivateIPConfigs > maxIPConfigs {
			faults = append(faults, field.Invalid(path.Child("privateIPConfigs"), nic.PrivateIPConfigs, fmt.Sprintf("use 1 to %d", maxIPConfigs)))
		}
	}
	// CAPZ moved the older fields into the list, and a re-apply brings them back beside it. That is fine while they agree.
	if len(spec.NetworkInterfaces) > 0 {
		first := spec.NetworkInterfaces[0]
		if spec.SubnetName != "" && !strings.EqualFold(spec.SubnetName, first.SubnetName) {
			faults = append(faults, field.Forbidden(path.Child("subnetName"), "networkInterfaces is set too; move the value to its first entry"))
		}
		if spec.AcceleratedNetworking != nil && !ptr.Equal(spec.AcceleratedNetworking, first.AcceleratedNetworking) {
			faults = append(faults, field.Forbidden(path.Child("acceleratedNetworking"), "networkInterfaces is set too; move the value to its first entry"))
		}
	}
	for i, server := range spec.DNSServers {
		if _, err := netip.ParseAddr(server); err != nil && server != "AzureProvidedDNS" {
			faults = append(faults, field.Invalid(path.Child("dnsServers").Index(i), server, "use an IP address"))
		}
	}
	return faults
}

// ValidateTemplate refuses what cannot be right for more than one copy of a template.
func ValidateTemplate(path *field.Path, spec *infrav1.AzureMachineSpec) field.ErrorList {
	var faults field.ErrorList
	const fix = "each copy needs its own, so leave it out of a template"
	if spec.ProviderID != "" {
		faults = append(faults, field.Forbidden(path.Child("providerID"), fix))
	}
	if spec.RoleAssignmentName != "" {
		faults = append(faults, field.Forbidden(path.Child("roleAssignmentName"), fix))
	}
	if role := spec.SystemAssignedIdentityRole; role != nil && role.Name != "" {
		faults = append(faults, field.Forbidden(path.Child("systemAssignedIdentityRole", "name"), fix))
	}
	return faults
}

// WithoutPlacementFault lets NvmeDisk pass for what already exists in Azure, so that clusterctl can move its object.
func WithoutPlacementFault(faults field.ErrorList, parent *field.Path) field.ErrorList {
	placement := parent.Child("osDisk", "diffDiskSettings", "placement").String()
	return slices.DeleteFunc(faults, func(fault *field.Error) bool { return fault.Field == placement })
}
