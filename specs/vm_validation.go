package specs

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const maxIPConfigs = 256

var (
	vmSizePattern         = regexp.MustCompile(`^[\w-]+$`)
	nicSubnetPattern      = regexp.MustCompile(`^[\w.-]{0,80}$`)
	roleNamePattern       = regexp.MustCompile(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	roleDefinitionPattern = regexp.MustCompile(`(?i)^(/subscriptions/[^/]+)?/providers/Microsoft\.Authorization/roleDefinitions/[^/]+$`)
	roleScopePattern      = regexp.MustCompile(`(?i)^(/subscriptions/[^/]+(/resourceGroups/[^/]+)?)?(/providers/[^/]+(/[^/]+/[^/]+)+)?/?$`)
)

// validateVM holds the rules that machines, pools and their templates share.
func validateVM(paths vmPaths, spec *infrav1.AzureMachineSpec) field.ErrorList {
	path := paths.template
	faults := slices.Concat(
		validateImage(path.Child("image"), spec.Image),
		spec.OSDisk.Validate(path.Child("osDisk")),
		infrav1.ValidateDataDisks(path.Child("dataDisks"), spec.DataDisks),
		validateEncryptionSets(path, spec),
		spec.SecurityProfile.Validate(path.Child("securityProfile"), &spec.OSDisk),
		spec.Diagnostics.Validate(path.Child("diagnostics")),
		spec.SpotVMOptions.Validate(path.Child("spotVMOptions")),
		infrav1.ValidateExtensions(path.Child("vmExtensions"), spec.VMExtensions),
		validateNICs(path, spec),
		validateUserIdentities(paths.spec, spec),
		validateRole(paths.spec, spec),
		validateTags(paths.spec.Child("additionalTags"), spec.AdditionalTags),
		validateOptionalID(path.Child("capacityReservationGroupID"), fromProviderID(spec.CapacityReservationGroupID), "Microsoft.Compute/capacityReservationGroups"),
		validateOptionalID(path.Child("virtualMachineScaleSetID"), fromProviderID(spec.VirtualMachineScaleSetID), "Microsoft.Compute/virtualMachineScaleSets"),
	)
	if !vmSizePattern.MatchString(spec.VMSize) {
		faults = append(faults, field.Invalid(path.Child("vmSize"), spec.VMSize, "name an Azure size, such as Standard_D2s_v3"))
	}
	if line, _ := parseSSHKey(spec.SSHPublicKey); line == "" && spec.SSHPublicKey != "" {
		// The value is left out, in case it is a private key.
		faults = append(faults, field.Invalid(path.Child("sshPublicKey"), field.OmitValueType{},
			`use a public key as in authorized_keys ("ssh-rsa AAAA..."), plain or in base64, or leave it empty`))
	}
	if ptr.Deref(spec.DisableExtensionOperations, false) && len(spec.VMExtensions) > 0 {
		faults = append(faults, field.Forbidden(path.Child("vmExtensions"), "remove the extensions, or disableExtensionOperations"))
	}
	return faults
}

func validateOptionalID(path *field.Path, id, resourceType string) field.ErrorList {
	if id == "" || isARMID(id, resourceType) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, id, "use an ID of the form /subscriptions/<id>/resourceGroups/<group>/providers/"+resourceType+"/<name>")}
}

func validateImage(path *field.Path, image *infrav1.Image) field.ErrorList {
	if faults := image.Validate(path); image == nil || image.Marketplace != nil || len(faults) > 0 {
		return faults
	}
	id := imageID(image)
	if _, ok := parseARMID(id); ok || galleryImageIDPattern.MatchString(id) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, id, "this is not the ID of an image; it must start with /subscriptions/, /CommunityGalleries/ or /SharedGalleries/, and no name in it can hold a slash")}
}

func validateEncryptionSets(path *field.Path, spec *infrav1.AzureMachineSpec) field.ErrorList {
	var faults field.ErrorList
	check := func(path *field.Path, set *infrav1.DiskEncryptionSetParameters) {
		faults = append(faults, validateOptionalID(path.Child("diskEncryptionSet", "id"), encryptionSetID(set), "Microsoft.Compute/diskEncryptionSets")...)
	}
	if disk := spec.OSDisk.ManagedDisk; disk != nil {
		check(path.Child("osDisk", "managedDisk"), disk.DiskEncryptionSet)
		if disk.SecurityProfile != nil {
			check(path.Child("osDisk", "managedDisk", "securityProfile"), disk.SecurityProfile.DiskEncryptionSet)
		}
	}
	for i, disk := range spec.DataDisks {
		if disk.ManagedDisk != nil {
			check(path.Child("dataDisks").Index(i).Child("managedDisk"), disk.ManagedDisk.DiskEncryptionSet)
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

func validateUserIdentities(path *field.Path, spec *infrav1.AzureMachineSpec) field.ErrorList {
	var faults field.ErrorList
	path = path.Child("userAssignedIdentities")
	if (spec.Identity == infrav1.VMIdentityUserAssigned) != (len(spec.UserAssignedIdentities) > 0) {
		faults = append(faults, field.Invalid(path, field.OmitValueType{}, "list at least one when identity is UserAssigned, and none otherwise"))
	}
	for i, identity := range spec.UserAssignedIdentities {
		path := path.Index(i).Child("providerID")
		if identity.ProviderID == "" {
			faults = append(faults, field.Required(path, "give the identity's ARM ID"))
		}
		faults = append(faults, validateOptionalID(path, fromProviderID(identity.ProviderID), "Microsoft.ManagedIdentity/userAssignedIdentities")...)
	}
	return faults
}

func validateRole(path *field.Path, spec *infrav1.AzureMachineSpec) field.ErrorList {
	var faults field.ErrorList
	role := ptr.Deref(spec.SystemAssignedIdentityRole, infrav1.SystemAssignedIdentityRole{})
	rolePath, oldPath := path.Child("systemAssignedIdentityRole"), path.Child("roleAssignmentName")
	check := func(path *field.Path, value string, pattern *regexp.Regexp, fix string) {
		switch {
		case value == "":
		case spec.Identity != infrav1.VMIdentitySystemAssigned:
			faults = append(faults, field.Forbidden(path, "remove it, or set identity to SystemAssigned"))
		case value == "/" || !pattern.MatchString(value):
			faults = append(faults, field.Invalid(path, value, fix))
		}
	}
	check(oldPath, spec.RoleAssignmentName, roleNamePattern, "use a GUID, or leave it out")
	check(rolePath.Child("name"), role.Name, roleNamePattern, "use a GUID, or leave it out")
	check(rolePath.Child("scope"), role.Scope, roleScopePattern, "use the ARM ID of a subscription, group or resource")
	check(rolePath.Child("definitionID"), role.DefinitionID, roleDefinitionPattern,
		"use an ID of the form /subscriptions/<id>/providers/Microsoft.Authorization/roleDefinitions/<GUID>")
	if role.Name != "" && spec.RoleAssignmentName != "" && !strings.EqualFold(role.Name, spec.RoleAssignmentName) {
		faults = append(faults, field.Forbidden(oldPath, "systemAssignedIdentityRole.name is set too; remove one"))
	}
	return faults
}

// validateTemplateVM refuses what cannot be right for more than one copy of a template.
func validateTemplateVM(path *field.Path, spec *infrav1.AzureMachineSpec) field.ErrorList {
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
