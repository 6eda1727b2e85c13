package pool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// Validate returns every fault of an AzureMachinePool. On create, old is nil.
func Validate(pool, old *infrav1.AzureMachinePool, _ specs.Options) field.ErrorList {
	faults := poolFaults(pool)
	if old == nil {
		if pool.Spec.ProviderID != "" {
			return vm.WithoutPlacementFault(faults, field.NewPath("spec", "template"))
		}
		return faults
	}
	return slices.Concat(findings.WithoutOldFaults(faults, poolFaults(old)), vm.ProviderIDFaults(old.Spec.ProviderID, pool.Spec.ProviderID), frozenPoolFaults(pool, old))
}

func poolFaults(pool *infrav1.AzureMachinePool) field.ErrorList {
	f, path, spec := &findings.List{}, field.NewPath("spec"), poolVMSpec(&pool.Spec)
	vm.Validate(f, poolPaths(path), spec)
	validateScaleSet(f, path, &pool.Spec)
	vm.ValidateOptionalID(f, path.Child("providerID"), armid.FromProviderID(spec.ProviderID), "Microsoft.Compute/virtualMachineScaleSets")
	pins, fault := pinned.Read[poolPins](pool)
	f.Add(fault)
	name, limit, namePath := ScaleSetName(pool), vm.MaxName, field.NewPath("metadata", "name")
	if cmp.Or(pins.Mode, pool.Spec.OrchestrationMode) != infrav1.OrchestrationFlexible {
		limit = maxLinuxPrefix
		if vm.IsWindows(spec) && strings.Contains(name, ".") {
			f.Add(field.Invalid(namePath, pool.Name, "a Windows computer name cannot hold a dot; use another name"))
		}
	}
	if len(name) > limit {
		f.Add(field.Invalid(namePath, pool.Name, fmt.Sprintf("Azure limits this scale set's name to %d characters; use a shorter one", limit)))
	}
	return f.Faults
}

// validateScaleSet checks the fields that a pool has and a machine lacks.
func validateScaleSet(f *findings.List, path *field.Path, spec *infrav1.AzureMachinePoolSpec) {
	validateRollout(f, path.Child("strategy", "rollingUpdate"), rolloutOf(spec))
	if minutes := spec.Template.TerminateNotificationTimeout; minutes != nil && (*minutes < 5 || *minutes > 15) {
		f.Add(field.Invalid(path.Child("template", "terminateNotificationTimeout"), *minutes, "use 5 to 15 minutes"))
	}
	if count := spec.PlatformFaultDomainCount; count != nil && (*count < 1 || *count > 5) {
		f.Add(field.Invalid(path.Child("platformFaultDomainCount"), *count, "use 1 to 5, or leave it out"))
	}
}

// frozenPoolFaults refuses the changes that cannot reach a scale set that exists.
func frozenPoolFaults(pool, old *infrav1.AzureMachinePool) field.ErrorList {
	if old.Spec.ProviderID == "" {
		return nil
	}
	var faults field.ErrorList
	refuse := func(changed bool, path *field.Path, why string) {
		if changed {
			faults = append(faults, field.Forbidden(path, why+"; create a new pool"))
		}
	}
	const fixed = "Azure cannot change this on a scale set"
	paths := poolPaths(field.NewPath("spec"))
	pins, _ := pinned.Read[poolPins](old) // Unreadable pins must not block the update that repairs them.
	before, after := poolVMSpec(&old.Spec), poolVMSpec(&pool.Spec)
	uniform := cmp.Or(pins.Mode, old.Spec.OrchestrationMode) != infrav1.OrchestrationFlexible
	changed := vm.Changed(before, after, pins.Pins)

	oldRegion, newRegion := catalog.NormalizeRegion(old.Spec.Location), catalog.NormalizeRegion(pool.Spec.Location)
	refuse(oldRegion != "" && newRegion != "" && oldRegion != newRegion, paths.Spec.Child("location"), fixed)
	oldCount, newCount := old.Spec.PlatformFaultDomainCount, pool.Spec.PlatformFaultDomainCount
	refuse(!ptr.Equal(oldCount, newCount) && (uniform || ptr.Deref(oldCount, 1) != ptr.Deref(newCount, 1)), paths.Spec.Child("platformFaultDomainCount"), fixed)
	refuse(vm.IsWindows(before) != vm.IsWindows(after), paths.Template.Child("osDisk", "osType"), fixed)
	if !uniform {
		return faults
	}

	const sentOnce = "a Uniform set's network profile is never sent again, because that would drop the cloud provider's backend pools"
	network := func(spec *infrav1.AzureMachineSpec) []string {
		return extra.Part(spec.Extras, scaleSetKind, "virtualMachineProfile", "networkProfile")
	}
	refuse(slices.Contains(changed, "networkInterfaces"), paths.Template.Child("networkInterfaces"), sentOnce)
	refuse(!slices.Equal(network(before), network(after)), paths.Spec.Child("patches"), sentOnce)
	for _, extension := range before.VMExtensions {
		kept := slices.ContainsFunc(after.VMExtensions, func(e infrav1.VMExtension) bool { return strings.EqualFold(e.Name, extension.Name) })
		refuse(!kept, paths.Template.Child("vmExtensions"), fmt.Sprintf("ASO cannot remove the extension %q from a Uniform set", extension.Name))
	}
	refuse(slices.Contains(changed, "disableVMBootstrapExtension") && !ptr.Deref(before.DisableVMBootstrapExtension, true),
		paths.Template.Child("disableVMBootstrapExtension"), "ASO cannot remove an extension from a Uniform set")

	for _, path := range lasting(paths.Template, before, after) {
		refuse(true, path, "a Uniform set keeps what it is not sent, and this has no value that turns it off")
	}
	refuse((before.SpotVMOptions == nil) != (after.SpotVMOptions == nil), paths.Template.Child("spotVMOptions"), "Azure cannot turn spot on or off on a Uniform set")

	oldRole, newRole := vm.Canonical(before, pins.Pins, "").SystemAssignedIdentityRole, vm.Canonical(after, pins.Pins, "").SystemAssignedIdentityRole
	if oldRole.Name != "" && after.Identity == infrav1.VMIdentitySystemAssigned {
		path := paths.Spec.Child("systemAssignedIdentityRole")
		refuse(cmp.Or(newRole.Name, oldRole.Name) != oldRole.Name, path.Child("name"), "cannot be changed once set")
		refuse(newRole.DefinitionID != oldRole.DefinitionID, path.Child("definitionID"), "Azure cannot give a named role assignment another role")
	}
	return faults
}

// ValidateTemplate returns every fault of an AzureMachinePoolTemplate. On create, old is nil.
func ValidateTemplate(template, old *infrav1.AzureMachinePoolTemplate, _ specs.Options) field.ErrorList {
	faults, pool := checkTemplate(template).Faults, &template.Spec.Template.Spec
	if old == nil {
		return faults
	}
	faults = findings.WithoutOldFaults(faults, checkTemplate(old).Faults)
	before := &old.Spec.Template.Spec
	changed := append(vm.Changed(poolVMSpec(before), poolVMSpec(pool), vm.Pins{}), vm.ChangedFields(scaleSetFields(before), scaleSetFields(pool))...)
	if len(changed) > 0 {
		faults = append(faults, field.Forbidden(vm.TemplatePath, fmt.Sprintf("the update changes %s, but %s", strings.Join(changed, ", "), vm.FrozenTemplateFix)))
	}
	return faults
}

// TemplateWarnings says which fields of a template need a patch.
func TemplateWarnings(template, _ *infrav1.AzureMachinePoolTemplate, _ specs.Options) []string {
	return checkTemplate(template).Warnings
}

func checkTemplate(template *infrav1.AzureMachinePoolTemplate) *findings.List {
	f, path, pool := &findings.List{}, vm.TemplatePath, &template.Spec.Template.Spec
	spec := poolVMSpec(pool)
	vm.Validate(f, poolPaths(path), spec)
	vm.ValidateTemplate(f, spec)
	validateScaleSet(f, path, pool)
	if len(pool.ProviderIDList) > 0 {
		f.Add(field.Forbidden(path.Child("providerIDList"), "the controller sets it, so leave it out of a template"))
	}
	f.LeaveToPatches(template)
	return f
}

// scaleSetFields returns the effective values of the fields that poolVMSpec leaves out.
func scaleSetFields(spec *infrav1.AzureMachinePoolSpec) *infrav1.AzureMachinePoolSpec {
	return &infrav1.AzureMachinePoolSpec{
		Location:                 catalog.NormalizeRegion(spec.Location),
		OrchestrationMode:        cmp.Or(spec.OrchestrationMode, infrav1.OrchestrationUniform),
		PlatformFaultDomainCount: spec.PlatformFaultDomainCount,
		ZoneBalance:              spec.ZoneBalance,
		Template:                 infrav1.AzureMachinePoolMachineTemplate{TerminateNotificationTimeout: spec.Template.TerminateNotificationTimeout},
		Strategy:                 &infrav1.AzureMachinePoolDeploymentStrategy{RollingUpdate: new(rolloutOf(spec))},
	}
}

// ValidateMachine returns every fault of an AzureMachinePoolMachine. On create, old is nil.
func ValidateMachine(machine, old *infrav1.AzureMachinePoolMachine, _ specs.Options) field.ErrorList {
	if old == nil || old.Spec.ProviderID == "" || old.Spec.ProviderID == machine.Spec.ProviderID {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "providerID"), "cannot be changed once set; restore "+old.Spec.ProviderID)}
}
