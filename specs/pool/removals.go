package pool

import (
	"cmp"
	"maps"
	"strings"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// A PUT of a scale set keeps what it omits. So a setting that leaves the spec is sent as off, or else its removal is refused.

// TurnOff adds to a Uniform set's spec the off value of each setting that Azure has and the spec lacks.
func TurnOff(spec *compute.VirtualMachineScaleSet_Spec, azure compute.VirtualMachineScaleSet_STATUS) {
	off := func(wanted **bool, has *bool) {
		if *wanted == nil && ptr.Deref(has, false) {
			*wanted = new(false)
		}
	}
	if spec.Identity == nil && azure.Identity != nil {
		spec.Identity = &compute.VirtualMachineScaleSetIdentity{Type: new(compute.VirtualMachineScaleSetIdentity_Type_None)}
	}
	off(&spec.ZoneBalance, azure.ZoneBalance)
	if has := azure.AdditionalCapabilities; has != nil {
		spec.AdditionalCapabilities = cmp.Or(spec.AdditionalCapabilities, &compute.AdditionalCapabilities{})
		off(&spec.AdditionalCapabilities.UltraSSDEnabled, has.UltraSSDEnabled)
	}

	profile, has := spec.VirtualMachineProfile, ptr.Deref(azure.VirtualMachineProfile, compute.VirtualMachineScaleSetVMProfile_STATUS{})
	if profile.ScheduledEventsProfile == nil && has.ScheduledEventsProfile != nil {
		profile.ScheduledEventsProfile = &compute.ScheduledEventsProfile{TerminateNotificationProfile: &compute.TerminateNotificationProfile{Enable: new(false)}}
	}
	if profile.BillingProfile == nil && has.BillingProfile != nil && profile.Priority != nil {
		profile.BillingProfile = &compute.BillingProfile{MaxPrice: new(-1.0)}
	}
	if profile.EvictionPolicy == nil && has.EvictionPolicy != nil && profile.Priority != nil {
		profile.EvictionPolicy = new(compute.EvictionPolicy_Deallocate)
	}
	if security := has.SecurityProfile; security != nil {
		profile.SecurityProfile = cmp.Or(profile.SecurityProfile, &compute.SecurityProfile{})
		off(&profile.SecurityProfile.EncryptionAtHost, security.EncryptionAtHost)
		if uefi := profile.SecurityProfile.UefiSettings; uefi != nil && security.UefiSettings != nil {
			off(&uefi.SecureBootEnabled, security.UefiSettings.SecureBootEnabled)
			off(&uefi.VTpmEnabled, security.UefiSettings.VTpmEnabled)
		}
	}
}

// lasting returns the settings that an update removes, and that have no off value.
func lasting(template *field.Path, before, after *infrav1.AzureMachineSpec) (paths []*field.Path) {
	kept := settingsWithoutOff(after)
	for _, name := range sets.List(settingsWithoutOff(before).Difference(kept)) {
		// One whose parent is named already needs no word of its own.
		if len(paths) == 0 || !strings.HasPrefix(template.Child(name).String(), paths[len(paths)-1].String()+".") {
			paths = append(paths, template.Child(name))
		}
	}
	return paths
}

func settingsWithoutOff(spec *infrav1.AzureMachineSpec) sets.Set[string] {
	disk := osDiskModel(&spec.OSDisk)
	secureBoot, vTPM := vm.UEFI(spec.SecurityProfile)
	settings := map[string]bool{
		"dataDisks":                            len(spec.DataDisks) > 0,
		"image.plan":                           vm.ImagePlan(spec.Image) != nil,
		"securityProfile.uefiSettings":         secureBoot || vTPM,
		"diagnostics.boot.userManaged":         vm.WithDefaults(spec).Diagnostics.Boot.UserManaged != nil,
		"osDisk.diskSizeGB":                    disk.SizeGB > 0,
		"osDisk.diffDiskSettings":              disk.Ephemeral,
		"osDisk.diffDiskSettings.placement":    disk.Placement != "",
		"osDisk.managedDisk":                   disk.SKU != "",
		"osDisk.managedDisk.diskEncryptionSet": disk.EncryptionSet != "",
		"osDisk.managedDisk.securityProfile":   disk.Confidential != "",

		"osDisk.managedDisk.securityProfile.diskEncryptionSet": disk.ConfidentialSet != "",
	}
	for _, extension := range spec.VMExtensions {
		path := "vmExtensions[" + strings.ToLower(extension.Name) + "]"
		settings[path+".settings"], settings[path+".protectedSettings"] = len(extension.Settings) > 0, len(extension.ProtectedSettings) > 0
	}
	maps.DeleteFunc(settings, func(_ string, set bool) bool { return !set })
	return sets.KeySet(settings)
}
