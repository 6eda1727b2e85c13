package machine_test

import (
	"fmt"
	"strings"
	"testing"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

func TestMachineRules(t *testing.T) {
	for _, test := range []struct{ fields, want string }{
		{`sshPublicKey: ""`, ""},
		{"sshPublicKey: nonsense, vmSize: ''", "vmSize sshPublicKey"},
		{"image: {}", "image"},
		{"image: {id: ubuntu}", "image"},
		{"image: {id: $COMPUTE/images/a, marketplace: {}}", "image"},
		{"image: {computeGallery: {gallery: g, name: i, version: v, resourceGroup: r}}", "image.computeGallery"},
		{"osDisk: {osType: BSD, diskSizeGB: 0, managedDisk: {storageAccountType: UltraSSD_LRS}}", "osDisk.osType osDisk.diskSizeGB osDisk.managedDisk.storageAccountType"},
		{"osDisk: {diffDiskSettings: {option: Local}, managedDisk: {storageAccountType: Standard_LRS, diskEncryptionSet: {id: x}}}",
			"osDisk.managedDisk.diskEncryptionSet osDisk.managedDisk.diskEncryptionSet.id"},
		{"osDisk: {diffDiskSettings: {placement: NvmeDisk}}", "osDisk.diffDiskSettings.placement"},
		{"osDisk: {diffDiskSettings: {placement: NvmeDisk}}, " + existingVM, ""},
		{"dataDisks: [{nameSuffix: a, diskSizeGB: 4, lun: 1}, {nameSuffix: A, diskSizeGB: 3, lun: 1}]", "dataDisks[1].nameSuffix dataDisks[1].diskSizeGB dataDisks[1].lun"},
		{"dataDisks: [{nameSuffix: a, diskSizeGB: 4, cachingType: ReadOnly, managedDisk: {storageAccountType: UltraSSD_LRS}}]", "dataDisks[0].cachingType"},
		{"dataDisks: [{diskSizeGB: 4, nameSuffix: " + strings.Repeat("a", 78) + "}]", "dataDisks[0].nameSuffix"},
		{"identity: UserAssigned", "userAssignedIdentities"},
		{"identity: UserAssigned, userAssignedIdentities: [{providerID: 'azure://$IDENTITY/a'}, {providerID: b}]", "userAssignedIdentities[1].providerID"},
		{"systemAssignedIdentityRole: {name: $GUID1}", "systemAssignedIdentityRole.name"},
		{"identity: SystemAssigned, systemAssignedIdentityRole: {name: a, scope: b, definitionID: c}",
			"systemAssignedIdentityRole.name systemAssignedIdentityRole.scope systemAssignedIdentityRole.definitionID"},
		{"subnetName: a, acceleratedNetworking: true, networkInterfaces: [{subnetName: b, privateIPConfigs: 257}]", "networkInterfaces[0].privateIPConfigs subnetName acceleratedNetworking"},
		{"dnsServers: [example.com]", "dnsServers[0]"},
		{"diagnostics: {boot: {storageAccountType: UserManaged}}", "diagnostics.boot.userManaged"},
		{"spotVMOptions: {maxPrice: -1}", ""},
		{"spotVMOptions: {maxPrice: '1e999'}", "spotVMOptions.maxPrice"},
		{"spotVMOptions: {maxPrice: 0}", "spotVMOptions.maxPrice"},
		{"disableExtensionOperations: true, vmExtensions: [{name: a/b, protectedSettings: {'a b': c}}]", "vmExtensions[0].name vmExtensions[0] vmExtensions[0].protectedSettings vmExtensions"},
		{"securityProfile: {uefiSettings: {vTpmEnabled: true}}", "securityProfile.securityType"},
		{vmtest.ConfidentialDisk + ", securityProfile: {encryptionAtHost: true}",
			"securityProfile.securityType securityProfile.uefiSettings.vTpmEnabled securityProfile.uefiSettings.secureBootEnabled securityProfile.encryptionAtHost"},
		{"capacityReservationGroupID: a, virtualMachineScaleSetID: b, providerID: c", "capacityReservationGroupID virtualMachineScaleSetID providerID"},
	} {
		t.Run(test.fields, func(t *testing.T) {
			vmtest.WantFaultsAt(t, machine.Validate(testAzureMachine(t, test.fields), nil, specs.Options{}), test.want)
		})
	}
}

func TestARefusedKeyIsNotQuoted(t *testing.T) {
	vmtest.WantParts(t, fmt.Sprint(machine.Validate(testAzureMachine(t, "sshPublicKey: BEGIN PRIVATE KEY"), nil, specs.Options{})), "sshPublicKey", "!PRIVATE")
}

func TestMachineUpdates(t *testing.T) {
	const (
		bare   = "identity: SystemAssigned, spotVMOptions: {}, dataDisks: [{nameSuffix: a, diskSizeGB: 4}], " + existingVM
		stored = `identity: SystemAssigned, spotVMOptions: {evictionPolicy: Deallocate}, sshPublicKey: $KEY1, osDisk: {osType: Linux, cachingType: None},
			dataDisks: [{nameSuffix: a, diskSizeGB: 4, lun: 0, cachingType: ReadWrite}], diagnostics: {boot: {storageAccountType: Managed}},
			systemAssignedIdentityRole: {name: $GUID1, scope: /subscriptions/sub/, definitionID: $ROLES/` + contributorRole + `},
			networkInterfaces: [{subnetName: a, privateIPConfigs: 1}], ` + existingVM
	)
	for _, test := range []struct{ name, pins, before, after, want string }{
		{"stripping what CAPZ stored", "{}", stored, bare, ""},
		{"the older field beside the stored list", "{}", stored, stored + ", subnetName: a", ""},
		{"the older field for the newer", "{}", "subnetName: a, acceleratedNetworking: true", "networkInterfaces: [{subnetName: A, acceleratedNetworking: true}]", ""},
		{"letter case of an ID", "{}", "image: {id: $COMPUTE/images/a}", "image: {id: $COMPUTE/IMAGES/A}", ""},
		{"editable fields", "{}", "", "vmSize: b, dnsServers: [10.0.0.1], additionalTags: {a: b}, disableVMBootstrapExtension: false, " + existingVM, ""},
		{"an old fault", "{}", "osDisk: {diskSizeGB: 0}", "osDisk: {diskSizeGB: 0}, " + existingVM, ""},
		{"naming a subnet before one is chosen", "{}", "", "subnetName: b", ""},
		{"naming the pinned values", `{"subnet":"a","acceleratedNetworking":true}`, "", "subnetName: a, acceleratedNetworking: true", ""},
		{"naming another subnet", `{"subnet":"a"}`, "", "subnetName: b", "networkInterfaces"},
		{"another key", "{}", "sshPublicKey: $KEY1", "sshPublicKey: $KEY2", "sshPublicKey"},
		{"another subscription's scope", "{}", bare, bare + ", systemAssignedIdentityRole: {scope: /subscriptions/other}", "systemAssignedIdentityRole"},
		{"another VM", "{}", existingVM, `providerID: "azure://$COMPUTE/virtualMachines/new"`, "providerID"},
		{"several frozen fields", "{}", "disableVMBootstrapExtension: false", "osDisk: {diskSizeGB: 9}, allocatePublicIP: true, spotVMOptions: {}",
			"allocatePublicIP disableVMBootstrapExtension osDisk spotVMOptions"},
	} {
		t.Run(test.name, func(t *testing.T) {
			before, after := testAzureMachine(t, strings.ReplaceAll(test.before, "\t", " ")), testAzureMachine(t, strings.ReplaceAll(test.after, "\t", " "))
			vmtest.StorePins(before, test.pins)
			vmtest.WantFaultsAt(t, machine.Validate(after, before, specs.Options{}), test.want)
		})
	}
}

func TestMachineTemplates(t *testing.T) {
	template := func(fields string) *infrav1.AzureMachineTemplate {
		return &infrav1.AzureMachineTemplate{Spec: infrav1.AzureMachineTemplateSpec{Template: infrav1.AzureMachineTemplateResource{Spec: testAzureMachine(t, fields).Spec}}}
	}
	vmtest.WantFaultsAt(t, machine.ValidateTemplate(template("identity: SystemAssigned, roleAssignmentName: $GUID1"), nil, specs.Options{}), "template.spec.roleAssignmentName")
	vmtest.WantFaultsAt(t, machine.ValidateTemplate(template(""), template("sshPublicKey: $KEY1, networkInterfaces: [{privateIPConfigs: 1}]"), specs.Options{}), "")
	vmtest.WantFaultsAt(t, machine.ValidateTemplate(template("vmSize: b, additionalTags: {a: b}"), template(""), specs.Options{}), "template.spec.additionalTags template.spec.vmSize")
}
