package specs

import (
	"encoding/json"
	"slices"
	"strings"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// The bootstrap extension waits five minutes for the file that Cluster API's bootstrap providers write on success.
const (
	bootstrapSentinel = "/run/cluster-api/bootstrap-success.complete"

	linuxBootstrapCheck = `tries=0; until [ -f ` + bootstrapSentinel + ` ]; do ` +
		`tries=$((tries+1)); if [ "$tries" -ge 60 ]; then echo "bootstrapping did not finish" >&2; exit 1; fi; sleep 5; done`
	windowsBootstrapCheck = `powershell.exe -Command "foreach ($try in 1..60) { ` +
		`if (Test-Path '` + bootstrapSentinel + `') { exit 0 }; Start-Sleep -Seconds 5 }; exit -2"`
)

// SecretSpec is a Secret that an ASO object names, and that must exist before it.
type SecretSpec struct {
	Name string
	Data map[string][]byte
	// PasswordKey, if set, is the key under which the controller generates a password once.
	PasswordKey string
}

func (v *vm) hasBootstrapExtension() bool {
	return !*v.spec.DisableVMBootstrapExtension && !*v.spec.DisableExtensionOperations && v.cluster.spec.AzureEnvironment == publicCloud
}

// extensions returns the user's extensions, then the bootstrap one unless the user lists it.
func (v *vm) extensions() []infrav1.VMExtension {
	bootstrap := infrav1.VMExtension{
		Name:              "CAPZ." + v.spec.OSDisk.OSType + ".Bootstrapping",
		Publisher:         "Microsoft.Azure.ContainerUpstream",
		Version:           "1.0",
		ProtectedSettings: map[string]string{"commandToExecute": linuxBootstrapCheck},
	}
	if isWindows(v.spec) {
		bootstrap.ProtectedSettings["commandToExecute"] = windowsBootstrapCheck
	} else if v.size.Architecture == infrav1.ArchitectureArm64 {
		bootstrap.Version = "1.1"
	}
	sameName := func(e infrav1.VMExtension) bool { return strings.EqualFold(e.Name, bootstrap.Name) }
	if !v.hasBootstrapExtension() || slices.ContainsFunc(v.spec.VMExtensions, sameName) {
		return v.spec.VMExtensions
	}
	return append(slices.Clone(v.spec.VMExtensions), bootstrap)
}

// extensionSpec describes an extension of the VM or scale set with that ID.
func (v *vm) extensionSpec(parentID string, extension infrav1.VMExtension) compute.VirtualMachinesExtension_Spec {
	spec := compute.VirtualMachinesExtension_Spec{
		AzureName:          extension.Name,
		Owner:              ownedBy(parentID),
		Location:           new(v.cluster.spec.Location),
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

// secrets returns the Secrets of the VM or scale set with that ID.
func (v *vm) secrets(id string) []SecretSpec {
	var secrets []SecretSpec
	if isWindows(v.spec) {
		secrets = append(secrets, SecretSpec{Name: v.passwordSecretName(id), PasswordKey: adminPasswordKey})
	}
	for _, extension := range v.extensions() {
		data := map[string][]byte{}
		for key, value := range extension.ProtectedSettings {
			data[key] = []byte(value)
		}
		if len(data) > 0 {
			secrets = append(secrets, SecretSpec{Name: v.settingsSecretName(id, extension), Data: data})
		}
	}
	return secrets
}

func (v *vm) passwordSecretName(id string) string {
	return ObjectName(v.cluster.name, id) + "-password"
}

func (v *vm) settingsSecretName(parentID string, extension infrav1.VMExtension) string {
	return ObjectName(v.cluster.name, childID(parentID, "extensions", extension.Name)) + "-settings"
}
