package specs

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// editableMachineFields may change on an AzureMachine. Every other field is frozen.
var editableMachineFields = []string{
	"providerID", "vmSize", "failureDomain", "dnsServers", "additionalCapabilities", "additionalTags", "vmExtensions",
}

const frozenTemplateFix = "a template cannot be changed; create a new one and point to it"

// ValidateAzureMachine returns every fault of an AzureMachine. On create, old is nil.
func ValidateAzureMachine(machine, old *infrav1.AzureMachine, _ Options) field.ErrorList {
	if old == nil {
		return machineFaults(machine)
	}
	faults := withoutOldFaults(machineFaults(machine), machineFaults(old))
	faults = append(faults, providerIDFaults(old.Spec.ProviderID, machine.Spec.ProviderID)...)

	pins, _ := readPins[machinePins](old) // Unreadable pins must not block the update that repairs them.
	if pins.Subnet == "" {
		// No subnet has been chosen yet, so the user may still name one.
		pins.Subnet = withVMDefaults(&machine.Spec).NetworkInterfaces[0].SubnetName
	}
	for _, name := range changedVMFields(&old.Spec, &machine.Spec, pins.vmPins) {
		firstSet := name == "disableVMBootstrapExtension" && old.Spec.DisableVMBootstrapExtension == nil
		if !firstSet && !slices.Contains(editableMachineFields, name) {
			faults = append(faults, field.Forbidden(field.NewPath("spec", name), "cannot be changed, because a VM is written once; replace the machine"))
		}
	}
	return faults
}

func machineFaults(machine *infrav1.AzureMachine) field.ErrorList {
	path, spec := field.NewPath("spec"), &machine.Spec
	faults := validateVM(vmPaths{spec: path, template: path}, spec)
	if _, fault := readPins[machinePins](machine); fault != nil {
		faults = append(faults, fault)
	}
	if spec.ProviderID == "" {
		return append(faults, validateVMName(path, machineName(machine), spec)...)
	}
	faults = withoutPlacementFault(faults, path)
	return append(faults, validateOptionalID(path.Child("providerID"), fromProviderID(spec.ProviderID), "Microsoft.Compute/virtualMachines")...)
}

// withoutPlacementFault lets NvmeDisk pass for what already exists in Azure, so that clusterctl can move its object.
func withoutPlacementFault(faults field.ErrorList, parent *field.Path) field.ErrorList {
	placement := parent.Child("osDisk", "diffDiskSettings", "placement").String()
	return slices.DeleteFunc(faults, func(fault *field.Error) bool { return fault.Field == placement })
}

// validateVMName checks the names that a VM's name leads to. The path is that of the parent of dataDisks.
func validateVMName(path *field.Path, name string, spec *infrav1.AzureMachineSpec) field.ErrorList {
	var faults field.ErrorList
	namePath := field.NewPath("metadata", "name")
	if len(name) > maxVMName {
		faults = append(faults, field.Invalid(namePath, name, fmt.Sprintf("Azure limits a VM's name to %d characters; use a shorter one", maxVMName)))
	}
	if isWindows(spec) && name != "" && (strings.Contains(name, ".") || strings.Trim(name, "0123456789") == "") {
		faults = append(faults, field.Invalid(namePath, name, "a Windows computer name cannot hold a dot or be a number; use another name"))
	}
	for i, disk := range spec.DataDisks {
		if len(dataDiskName(name, disk)) > maxComputeResource {
			faults = append(faults, field.Invalid(path.Child("dataDisks").Index(i).Child("nameSuffix"), disk.NameSuffix,
				fmt.Sprintf("the disk's name %q is over Azure's limit of %d characters; shorten the suffix", dataDiskName(name, disk), maxComputeResource)))
		}
	}
	return faults
}

// ValidateAzureMachineTemplate returns every fault of an AzureMachineTemplate. On create, old is nil.
func ValidateAzureMachineTemplate(template, old *infrav1.AzureMachineTemplate, opts Options) field.ErrorList {
	path, spec := field.NewPath("spec", "template", "spec"), &template.Spec.Template.Spec
	faults := append(validateVM(vmPaths{spec: path, template: path}, spec), validateTemplateVM(path, spec)...)
	if old == nil {
		return faults
	}
	faults = withoutOldFaults(faults, ValidateAzureMachineTemplate(old, nil, opts))
	for _, name := range changedVMFields(&old.Spec.Template.Spec, spec, vmPins{}) {
		faults = append(faults, field.Forbidden(path.Child(name), frozenTemplateFix))
	}
	return faults
}
