package machine

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// editableMachineFields may change on an AzureMachine. Every other field is frozen.
var editableMachineFields = []string{
	"providerID", "vmSize", "failureDomain", "dnsServers", "additionalCapabilities", "additionalTags", "vmExtensions", "resources",
}

// Validate returns every fault of an AzureMachine. On create, old is nil.
func Validate(machine, old *infrav1.AzureMachine, _ specs.Options) field.ErrorList {
	if old == nil {
		return machineFaults(machine)
	}
	faults := findings.WithoutOldFaults(machineFaults(machine), machineFaults(old))
	faults = append(faults, vm.ProviderIDFaults(old.Spec.ProviderID, machine.Spec.ProviderID)...)

	pins, _ := pinned.Read[machinePins](old) // Unreadable pins must not block the update that repairs them.
	if pins.Subnet == "" {
		// No subnet has been chosen yet, so the user may still name one.
		pins.Subnet = vm.WithDefaults(&machine.Spec).NetworkInterfaces[0].SubnetName
	}
	for _, name := range vm.Changed(&old.Spec, &machine.Spec, pins.Pins) {
		firstSet := name == "disableVMBootstrapExtension" && old.Spec.DisableVMBootstrapExtension == nil
		if !firstSet && !slices.Contains(editableMachineFields, name) {
			faults = append(faults, field.Forbidden(field.NewPath("spec", name), "cannot be changed, because a VM is written once; replace the machine"))
		}
	}
	return faults
}

func machineFaults(machine *infrav1.AzureMachine) field.ErrorList {
	f, path, spec := &findings.List{}, field.NewPath("spec"), &machine.Spec
	vm.Validate(f, vm.Paths{Spec: path, Template: path}, spec)
	_, fault := pinned.Read[machinePins](machine)
	f.Add(fault)
	if spec.ProviderID == "" {
		validateVMName(f, path, machineName(machine), spec)
		return f.Faults
	}
	vm.ValidateOptionalID(f, path.Child("providerID"), armid.FromProviderID(spec.ProviderID), "Microsoft.Compute/virtualMachines")
	return vm.WithoutPlacementFault(f.Faults, path)
}

// validateVMName checks the names that a VM's name leads to. The path is that of the parent of dataDisks.
func validateVMName(f *findings.List, path *field.Path, name string, spec *infrav1.AzureMachineSpec) {
	namePath := field.NewPath("metadata", "name")
	if len(name) > vm.MaxName {
		f.Add(field.Invalid(namePath, name, fmt.Sprintf("Azure limits a VM's name to %d characters; use a shorter one", vm.MaxName)))
	}
	if vm.IsWindows(spec) && name != "" && (strings.Contains(name, ".") || strings.Trim(name, "0123456789") == "") {
		f.Add(field.Invalid(namePath, name, "a Windows computer name cannot hold a dot or be a number; use another name"))
	}
	for i, disk := range spec.DataDisks {
		if len(vm.DataDiskName(name, disk)) > maxComputeResource {
			f.Add(field.Invalid(path.Child("dataDisks").Index(i).Child("nameSuffix"), disk.NameSuffix,
				fmt.Sprintf("the disk's name %q is over Azure's limit of %d characters; shorten the suffix", vm.DataDiskName(name, disk), maxComputeResource)))
		}
	}
}

// ValidateTemplate returns every fault of an AzureMachineTemplate. On create, old is nil.
func ValidateTemplate(template, old *infrav1.AzureMachineTemplate, _ specs.Options) field.ErrorList {
	faults := checkTemplate(template).Faults
	if old == nil {
		return faults
	}
	faults = findings.WithoutOldFaults(faults, checkTemplate(old).Faults)
	for _, name := range vm.Changed(&old.Spec.Template.Spec, &template.Spec.Template.Spec, vm.Pins{}) {
		faults = append(faults, field.Forbidden(vm.TemplatePath.Child(name), vm.FrozenTemplateFix))
	}
	return faults
}

// TemplateWarnings says which fields of a template need a patch.
func TemplateWarnings(template, _ *infrav1.AzureMachineTemplate, _ specs.Options) []string {
	return checkTemplate(template).Warnings
}

func checkTemplate(template *infrav1.AzureMachineTemplate) *findings.List {
	f, spec := &findings.List{}, &template.Spec.Template.Spec
	vm.Validate(f, vm.Paths{Spec: vm.TemplatePath, Template: vm.TemplatePath}, spec)
	vm.ValidateTemplate(f, spec)
	f.LeaveToPatches(template)
	return f
}
