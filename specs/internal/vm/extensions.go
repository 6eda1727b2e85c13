package vm

import (
	"encoding/json"
	"slices"
	"strings"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

// The bootstrap extension waits five minutes for the file that Cluster API's bootstrap providers write on success.
const (
	bootstrapSentinel = "/run/cluster-api/bootstrap-success.complete"

	linuxBootstrapCheck = `tries=0; until [ -f ` + bootstrapSentinel + ` ]; do ` +
		`tries=$((tries+1)); if [ "$tries" -ge 60 ]; then echo "bootstrapping did not finish" >&2; exit 1; fi; sleep 5; done`
	windowsBootstrapCheck = `powershell.exe -Command "foreach ($try in 1..60) { ` +
		`if (Test-Path '` + bootstrapSentinel + `') { exit 0 }; Start-Sleep -Seconds 5 }; exit -2"`
)

func (v *VM) HasBootstrapExtension() bool {
	return !*v.Spec.DisableVMBootstrapExtension && !*v.Spec.DisableExtensionOperations && v.Cluster.InPublicCloud()
}

// Extensions returns the user's extensions, then the bootstrap one unless the user lists it.
func (v *VM) Extensions() []infrav1.VMExtension {
	bootstrap := infrav1.VMExtension{
		Name:              "CAPZ." + v.Spec.OSDisk.OSType + ".Bootstrapping",
		Publisher:         "Microsoft.Azure.ContainerUpstream",
		Version:           "1.0",
		ProtectedSettings: map[string]string{"commandToExecute": linuxBootstrapCheck},
	}
	if IsWindows(v.Spec) {
		bootstrap.ProtectedSettings["commandToExecute"] = windowsBootstrapCheck
	} else if v.Size.Architecture == infrav1.ArchitectureArm64 {
		bootstrap.Version = "1.1"
	}
	sameName := func(e infrav1.VMExtension) bool { return strings.EqualFold(e.Name, bootstrap.Name) }
	if !v.HasBootstrapExtension() || slices.ContainsFunc(v.Spec.VMExtensions, sameName) {
		return v.Spec.VMExtensions
	}
	return append(slices.Clone(v.Spec.VMExtensions), bootstrap)
}

// ExtensionSpec describes an extension of the VM or scale set with that ID.
func (v *VM) ExtensionSpec(parentID string, extension infrav1.VMExtension) compute.VirtualMachinesExtension_Spec {
	spec := compute.VirtualMachinesExtension_Spec{
		AzureName:          extension.Name,
		Owner:              aso.OwnedBy(parentID),
		Location:           new(v.Cluster.Spec().Location),
		Publisher:          &extension.Publisher,
		Type:               &extension.Name,
		TypeHandlerVersion: &extension.Version,
	}
	if len(extension.Settings) > 0 {
		spec.Settings = map[string]apiextensionsv1.JSON{}
	}
	for key, value := range extension.Settings {
		text, _ := json.Marshal(value) // A string always encodes.
		spec.Settings[key] = apiextensionsv1.JSON{Raw: text}
	}
	if len(extension.ProtectedSettings) > 0 {
		spec.ProtectedSettings = &genruntime.SecretMapReference{Name: v.settingsSecretName(parentID, extension)}
	}
	return spec
}

// Secrets returns the Secrets of the VM or scale set with that ID.
func (v *VM) Secrets(id string) []specs.SecretSpec {
	var secrets []specs.SecretSpec
	if IsWindows(v.Spec) {
		secrets = append(secrets, specs.SecretSpec{Name: v.passwordSecretName(id), PasswordKey: adminPasswordKey})
	}
	for _, extension := range v.Extensions() {
		data := map[string][]byte{}
		for key, value := range extension.ProtectedSettings {
			data[key] = []byte(value)
		}
		if len(data) > 0 {
			secrets = append(secrets, specs.SecretSpec{Name: v.settingsSecretName(id, extension), Data: data})
		}
	}
	return secrets
}

func (v *VM) passwordSecretName(id string) string {
	return specs.ObjectName(v.Cluster.Name(), id) + "-password"
}

func (v *VM) settingsSecretName(parentID string, extension infrav1.VMExtension) string {
	return specs.ObjectName(v.Cluster.Name(), armid.Child(parentID, "extensions", extension.Name)) + "-settings"
}
