package pool

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

const (
	flexible    = "orchestrationMode: Flexible, "
	existingSet = `providerID: "azure://$COMPUTE/virtualMachineScaleSets/pool", `
)

func mustMember(t *testing.T, pool *Pool, name, zone string) *machine.Machine {
	t.Helper()
	member, err := pool.Member(name, zone)
	if err != nil {
		t.Fatal(err)
	}
	return member
}

// poolObjects returns the set, and one instance of it.
func poolObjects(t *testing.T, pool *Pool) []genruntime.ARMMetaObject {
	t.Helper()
	all := slices.Concat(spectest.Objects(pool.UniformScaleSets(3)), spectest.Objects(pool.FlexibleScaleSets()), spectest.Objects(pool.RoleAssignments("principal")))
	if pool.Mode() == infrav1.OrchestrationUniform {
		return append(all, pool.InstanceObject(pool.InstanceID(7)))
	}
	return append(all, vmtest.MachineObjects(mustMember(t, pool, pool.Name()+"-abcde", ""))...)
}

func TestPoolObjects(t *testing.T) {
	for _, test := range []struct {
		name, cluster, pool string
		want                []string
	}{
		{"Uniform", "", "zoneBalance: true", []string{
			"sku:{capacity:3,name:Standard_D2s_v3,tier:Standard}", "computerNamePrefix:pool,", "name:pool-nic-0", "capz-custom-data-hash:",
			"virtualMachineScaleSets/pool/virtualMachines/7", "azureName:pool_7", "!deleteOption", "!zoneBalance",
		}},
		{"Flexible", "location: westus", flexible + "location: West US, template: {terminateNotificationTimeout: 7}", []string{
			"platformFaultDomainCount:1", "virtualMachineScaleSet:{reference:{armId:$COMPUTE/virtualMachineScaleSets/pool}}", "enableIPForwarding:true",
			"notBeforeTimeout:PT7M", "!virtualMachineProfile", "!sku:", "!availabilitySet", "!inboundNatRules",
		}},
		{"each member has its own role assignment", "", flexible + "identity: SystemAssigned, roleAssignmentName: $GUID1", []string{"/roleAssignments/", "!$GUID1"}},
		{"a Uniform set has one", "", "identity: SystemAssigned, roleAssignmentName: $GUID1", []string{"/roleAssignments/$GUID1", "identity:{type:SystemAssigned}"}},
		{"dual stack", vmtest.DualStack, "", []string{"name:ipConfigv6,primary:false,privateIPAddressVersion:IPv6", "demo-outboundBackendPool"}},
		{"NICs inherit from the first", "", "template: {networkInterfaces: [{acceleratedNetworking: false}, {}]}", []string{"name:pool-nic-1", "!enableAcceleratedNetworking:true"}},
		{"what CAPZ dropped", "extendedLocation: {name: la, type: EdgeZone}",
			"template: {dataDisks: [{nameSuffix: a, diskSizeGB: 4, cachingType: ReadOnly}], securityProfile: {securityType: TrustedLaunch, uefiSettings: {vTpmEnabled: true}}}",
			[]string{"caching:ReadOnly,createOption:Empty,diskSizeGB:4,lun:0,name:pool_a", "securityType:TrustedLaunch", "extendedLocation:{name:la"}},
		{"an ephemeral disk takes only ReadOnly", "", "template: {osDisk: {diffDiskSettings: {option: Local}}}", []string{"osDisk:{caching:ReadOnly"}},
		{"spot", "", "template: {spotVMOptions: {}}", []string{"priority:Spot", "!evictionPolicy"}},
		{"ephemeral spot", "", "template: {spotVMOptions: {}, osDisk: {diffDiskSettings: {option: Local}}}", []string{"evictionPolicy:Delete"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			vmtest.WantParts(t, vmtest.Flat(t, poolObjects(t, mustPool(t, poolInput(t, test.cluster, test.pool)))), test.want...)
		})
	}
}

func TestAnExistingSetKeepsItsModeAndZones(t *testing.T) {
	in := poolInput(t, "", existingSet+"zoneBalance: true")
	in.MachinePool.Spec.FailureDomains = []string{"2", "1"}
	vmtest.StorePins(in.AzureMachinePool, mustPool(t, in).Pins())
	in.AzureMachinePool.Spec.OrchestrationMode, in.MachinePool.Spec.FailureDomains = infrav1.OrchestrationFlexible, []string{"3"}

	pool := mustPool(t, in)
	vmtest.WantParts(t, vmtest.Flat(t, pool.UniformScaleSets(1)), "zoneBalance:true,zones:[1,2]")
	vmtest.WantParts(t, fmt.Sprint(pool.Warnings()), "stays Uniform", "cannot take a zone", "cannot gain a zone")

	// Azure's word wins over pins that hold a zone which it refused.
	in.ObservedMode, in.ObservedZones, in.MachinePool.Spec.FailureDomains = infrav1.OrchestrationFlexible, []string{"1", "3"}, []string{"2", "3"}
	pool = mustPool(t, in)
	vmtest.WantParts(t, vmtest.Flat(t, pool.FlexibleScaleSets())+fmt.Sprint(pool.Zones()), "zones:[1,3]", "[3]")

	in.ObservedZones = nil
	pool = mustPool(t, in)
	vmtest.WantParts(t, vmtest.Flat(t, pool.FlexibleScaleSets())+fmt.Sprint(pool.Zones()), "!zones", "[]")
}

func TestMoreReplicasThanASetHoldsAreRefused(t *testing.T) {
	in := poolInput(t, "", existingSet)
	for replicas, want := range map[int32]string{MaxInstances: "<nil>", MaxInstances + 1: "spec.replicas"} {
		in.MachinePool.Spec.Replicas = &replicas
		vmtest.WantParts(t, fmt.Sprint(mustPool(t, in).Blocked()), want)
	}
}

func TestWhatLeavesAUniformSetsSpecIsTurnedOffOrRefused(t *testing.T) {
	set := mustPool(t, poolInput(t, "", "")).UniformScaleSets(1)[0]
	TurnOff(&set.Spec, compute.VirtualMachineScaleSet_STATUS{
		Identity: &compute.VirtualMachineScaleSetIdentity_STATUS{},
		VirtualMachineProfile: &compute.VirtualMachineScaleSetVMProfile_STATUS{
			ScheduledEventsProfile: &compute.ScheduledEventsProfile_STATUS{}, SecurityProfile: &compute.SecurityProfile_STATUS{EncryptionAtHost: new(true)},
		},
	})
	vmtest.WantParts(t, vmtest.Flat(t, set), "identity:{type:None}", "terminateNotificationProfile:{enable:false}", "encryptionAtHost:false")

	for fields, path := range map[string]string{
		"spotVMOptions: {}": "spotVMOptions", "dataDisks: [{nameSuffix: a, diskSizeGB: 4}]": "dataDisks",
		"securityProfile: {securityType: TrustedLaunch, uefiSettings: {vTpmEnabled: true}}":         "securityProfile.uefiSettings",
		"image: {marketplace: {publisher: p, offer: o, sku: s, version: v, thirdPartyImage: true}}": "image.plan",
	} {
		for mode, want := range map[string]string{"": "spec.template." + path, flexible: "!spec."} {
			old, now := poolInput(t, "", mode+existingSet+"template: {"+fields+"}"), poolInput(t, "", mode+existingSet)
			vmtest.WantParts(t, fmt.Sprint(Validate(now.AzureMachinePool, old.AzureMachinePool, specs.Options{MachinePool: true})), want)
		}
	}
}

func TestAFaultyPoolStaysDeletableAndCreatesNothing(t *testing.T) {
	in := poolInput(t, "", "location: westus")
	in.Cluster = vmtest.Cluster(t, "", vmtest.Catalog(t, `restrictions: [{size: Standard_D2s_v3, region: eastus, zones: ["2"]}]`))
	in.MachinePool.Spec.FailureDomains, in.MachinePool.Spec.Template.Spec.Version = []string{"1", "2"}, ""
	_, err := New(in)
	vmtest.WantParts(t, fmt.Sprint(err), "spec.location", "spec.template.image", "Standard_D2s_v3 in zone 2", "spec.failureDomains", "!zone 1")

	vmtest.Overlay(t, &in.AzureMachinePool.Spec, existingSet)
	pool := mustPool(t, in)
	vmtest.WantParts(t, fmt.Sprint(pool.Blocked()), err.Error())
	vmtest.WantParts(t, vmtest.Flat(t, pool.UniformScaleSets(1)), "!customData")
	if _, err := pool.Member("a", "1"); err == nil {
		t.Error("a blocked pool made a member")
	}
	in.BootstrapData = nil
	mustMember(t, mustPool(t, in), "a", "1")
}

func TestWindowsMembersHaveShortDistinctNames(t *testing.T) {
	pool, seen := mustPool(t, poolInput(t, "", flexible+"template: {osDisk: {osType: Windows}}")), map[string]bool{}
	for _, name := range []string{"short", "eu.prod-1", "eu-prod-1", "production-a-00001", "production-b-00001"} {
		got := mustMember(t, pool, name, "").Name()
		if len(got) > 15 || strings.Contains(got, ".") || seen[got] || mustMember(t, pool, got, "").Name() != got {
			t.Errorf("%s became %s", name, got)
		}
		seen[got] = true
	}
}

// A change to these hashes replaces every instance of every pool on upgrade.
func TestModelIsStableAcrossReleases(t *testing.T) {
	const rich = flexible + `identity: UserAssigned, userAssignedIdentities: [{providerID: $IDENTITY/a}], template: {sshPublicKey: $KEY1, ` +
		`image: {marketplace: {publisher: p, offer: o, sku: s, version: v, thirdPartyImage: true}}, terminateNotificationTimeout: 5, ` + vmtest.ConfidentialDisk + `, ` +
		`securityProfile: {securityType: ConfidentialVM, uefiSettings: {vTpmEnabled: true, secureBootEnabled: true}}, spotVMOptions: {maxPrice: 50m}, ` +
		`dataDisks: [{nameSuffix: a, diskSizeGB: 4, lun: 3, managedDisk: {storageAccountType: UltraSSD_LRS, diskEncryptionSet: {id: $COMPUTE/diskEncryptionSets/a}}}], ` +
		`disableVMBootstrapExtension: false, vmExtensions: [{name: e, publisher: p, version: v, settings: {a: b}, protectedSettings: {c: d}}], ` +
		`diagnostics: {boot: {storageAccountType: UserManaged, userManaged: {storageAccountURI: "https://a"}}}, networkInterfaces: [{acceleratedNetworking: true}]}`
	const ephemeral = "template: {osDisk: {osType: Windows, diffDiskSettings: {option: Local, placement: CacheDisk}}, securityProfile: {encryptionAtHost: true}}"
	for fields, want := range map[string]string{"": "f615475ccf", rich: "0f0e9dfb15", ephemeral: "369da9d28f"} {
		if got := mustPool(t, poolInput(t, "", fields)).Model(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	in := poolInput(t, "", "")
	in.MachinePool.Spec.Template.Spec.Bootstrap.ConfigRef = clusterv1.ContractVersionedObjectReference{Kind: "KubeadmConfig", Name: "boot"}
	if got, want := mustPool(t, in).Model(), "f615475ccf-ff07019a"; got != want {
		t.Errorf("with a bootstrap config: got %s, want %s", got, want)
	}
}

func TestWhatChangesTheModel(t *testing.T) {
	for _, test := range []struct {
		before, after string
		rolls         bool
	}{
		{"", "template: {vmSize: Standard_D4s_v3}", true},
		{"", "template: {image: {id: $COMPUTE/images/a}}", true},
		{"", "template: {osDisk: {diskSizeGB: 99}}", true},
		{"", "template: {dataDisks: [{nameSuffix: a, diskSizeGB: 4}]}", true},
		{"", "template: {spotVMOptions: {}}", true},
		{"", "template: {securityProfile: {encryptionAtHost: true}}", true},
		{"", "template: {disableVMBootstrapExtension: false}", true},
		{"", "template: {networkInterfaces: [{privateIPConfigs: 2}]}", true},
		{"", "identity: SystemAssigned", true},
		{"template: {sshPublicKey: $KEY1}", "template: {sshPublicKey: $KEY2}", true},
		{"template: {vmExtensions: [{name: e, publisher: p, version: v}]}", "template: {vmExtensions: [{name: e, publisher: p, version: v, protectedSettings: {a: b}}]}", true},
		{"", "additionalTags: {a: b}, strategy: {rollingUpdate: {maxSurge: 3}}, providerIDList: [a]", false},
		{"", "template: {vmSize: standard_d2s_v3, securityProfile: {encryptionAtHost: false}}", false},
		{"template: {subnetName: x, acceleratedNetworking: true}", "template: {networkInterfaces: [{subnetName: x, acceleratedNetworking: true}]}", false},
		{"template: {sshPublicKey: $KEY1, diagnostics: {boot: {storageAccountType: Managed}}, networkInterfaces: [{subnetName: demo-node-subnet, privateIPConfigs: 1}]}", "", false},
		{"identity: UserAssigned, userAssignedIdentities: [{providerID: $IDENTITY/a}, {providerID: $IDENTITY/b}]",
			"identity: UserAssigned, userAssignedIdentities: [{providerID: 'azure://$IDENTITY/B'}, {providerID: $IDENTITY/a}]", false},
	} {
		before, in := mustPool(t, poolInput(t, "", flexible+test.before)), poolInput(t, "", flexible+test.after)
		vmtest.StorePins(in.AzureMachinePool, before.Pins())
		in.BootstrapData, in.GeneratedSSHKey = []byte("new-token"), vmtest.PublicKey(9)
		in.Cluster = vmtest.Cluster(t, "additionalTags: {c: d}", vmtest.Catalog(t, "sizes: {Standard_D2s_v3: {acceleratedNetworking: false, architecture: arm64}}"))
		if rolls := mustPool(t, in).Model() != before.Model(); rolls != test.rolls {
			t.Errorf("from {%s} to {%s}: rolls is %t", test.before, test.after, rolls)
		}
	}

	in := poolInput(t, "", "template: {image: {id: $COMPUTE/images/a}}")
	before := mustPool(t, in).Model()
	if in.MachinePool.Spec.Template.Spec.Version = "v1.35.0"; mustPool(t, in).Model() == before {
		t.Error("a new Kubernetes version should roll a pool with its own image")
	}
}

func TestPoolRules(t *testing.T) {
	for _, test := range []struct{ fields, want string }{
		{"strategy: {rollingUpdate: {maxSurge: 0}}", "strategy.rollingUpdate.maxSurge"},
		{"strategy: {rollingUpdate: {maxSurge: 0%}}", ""},
		{"strategy: {rollingUpdate: {maxSurge: many, maxUnavailable: -1}}", "strategy.rollingUpdate.maxSurge strategy.rollingUpdate.maxUnavailable"},
		{"platformFaultDomainCount: 0, identity: UserAssigned, template: {terminateNotificationTimeout: 4, sshPublicKey: x}",
			"userAssignedIdentities template.sshPublicKey template.terminateNotificationTimeout platformFaultDomainCount"},
	} {
		vmtest.WantFaultsAt(t, Validate(testAzurePool(t, test.fields), nil, specs.Options{}), test.want)
	}
	vmtest.WantParts(t, fmt.Sprint(mustPool(t, poolInput(t, "", "strategy: {rollingUpdate: {maxSurge: 0%}}")).Warnings()), "both come to 0")
	long := testAzurePool(t, "")
	long.Name = strings.Repeat("a", 59)
	vmtest.WantParts(t, fmt.Sprint(Validate(long, nil, specs.Options{})), "metadata.name", "58 characters")
}

func TestPoolUpdates(t *testing.T) {
	const extension = "template: {vmExtensions: [{name: e, publisher: p, version: v}]}"
	for _, test := range []struct{ shared, before, after, want string }{
		{existingSet, "template: {networkInterfaces: [{subnetName: a, privateIPConfigs: 1}]}", "template: {subnetName: a, vmSize: b}, location: East US", ""},
		{existingSet, "template: {subnetName: a}", "template: {subnetName: b}", "template.networkInterfaces"},
		{existingSet + flexible, "template: {subnetName: a}", "template: {subnetName: b}", ""},
		{"", "template: {subnetName: a}", "template: {subnetName: b}", ""},
		{existingSet, extension, "", "template.vmExtensions"},
		{existingSet + flexible, extension, "platformFaultDomainCount: 1", ""},
		{existingSet, "", "location: westus, platformFaultDomainCount: 2, template: {osDisk: {osType: Windows}}", "location platformFaultDomainCount template.osDisk.osType"},
		{existingSet + "identity: SystemAssigned, ", "roleAssignmentName: $GUID1", "", ""},
		{existingSet + "identity: SystemAssigned, ", "roleAssignmentName: $GUID1", "roleAssignmentName: $GUID2", "systemAssignedIdentityRole.name"},
		{existingSet, "template: {sshPublicKey: x}", "template: {sshPublicKey: x}, providerIDList: [a]", ""},
	} {
		vmtest.WantFaultsAt(t, Validate(testAzurePool(t, test.shared+test.after), testAzurePool(t, test.shared+test.before), specs.Options{}), test.want)
	}
}

func TestPoolTemplatesAndMachinesAreFrozen(t *testing.T) {
	template := func(fields string) *infrav1.AzureMachinePoolTemplate {
		object := &infrav1.AzureMachinePoolTemplate{}
		object.Spec.Template.Spec = testAzurePool(t, fields).Spec
		return object
	}
	vmtest.WantFaultsAt(t, ValidateTemplate(template("orchestrationMode: Uniform, strategy: {rollingUpdate: {maxSurge: 1}}"), template(""), specs.Options{}), "")
	vmtest.WantParts(t, fmt.Sprint(ValidateTemplate(template("zoneBalance: true, template: {vmSize: b}"), template(""), specs.Options{})), "vmSize, zoneBalance")
	vmtest.WantFaultsAt(t, ValidateTemplate(template(existingSet+"providerIDList: [a]"), nil, specs.Options{}), "template.spec.providerID template.spec.providerIDList")

	machine := func(id string) *infrav1.AzureMachinePoolMachine {
		return &infrav1.AzureMachinePoolMachine{Spec: infrav1.AzureMachinePoolMachineSpec{ProviderID: id}}
	}
	vmtest.WantFaultsAt(t, ValidateMachine(machine("a"), machine("a"), specs.Options{}), "")
	vmtest.WantFaultsAt(t, ValidateMachine(machine("b"), machine("a"), specs.Options{}), "providerID")
}

func TestSameSizeAndImage(t *testing.T) {
	const marketplace = "template: {image: {marketplace: {publisher: p, offer: o, sku: s, version: v}}}"
	const reference = "communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/images/capi-ubun2-2404/versions/"
	for _, test := range []struct {
		pool, size, image string
		want              bool
	}{
		{"", "standard_d2s_v3", reference + "1.34.1", true},
		{"", "Standard_D4s_v3", reference + "1.34.1", false},
		{"", "Standard_D2s_v3", reference + "1.33.0", false},
		{marketplace, "Standard_D2s_v3", "publisher: P, offer: o, sku: s, version: v", true},
		{marketplace, "Standard_D2s_v3", "", false},
	} {
		pool := mustPool(t, poolInput(t, "", test.pool))
		set := pool.UniformScaleSets(1)[0]
		vmtest.Overlay(t, &set.Status, fmt.Sprintf("sku: {name: %s}, virtualMachineProfile: {storageProfile: {imageReference: {%s}}}", test.size, test.image))
		if pool.SameSizeAndImage(set) != test.want {
			t.Errorf("%+v", test)
		}
	}
}
