package specs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/go-cmp/cmp"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
)

// In these tests the resource exists, so no fault stops it from being built, and a field counts only if it changes what is built.

// vmBases are templates between which every field has something to act on.
var vmBases = []string{
	"",
	confidentialDisk + ", securityProfile: {securityType: ConfidentialVM, uefiSettings: {vTpmEnabled: true}}",
	"image: {marketplace: {publisher: p, offer: o, sku: s}}",
	"image: {sharedGallery: {publisher: p, offer: o, sku: s}}",
	"image: {computeGallery: {subscriptionID: s, resourceGroup: g, plan: {publisher: p, offer: o, sku: s}}}",
}

// dataDiskSecurity gives a warning as a whole, whatever it holds.
func dataDiskSecurity(prefix string) []string {
	prefix += "dataDisks[].managedDisk.securityProfile."
	return []string{prefix + "diskEncryptionSet.id", prefix + "securityEncryptionType"}
}

func vmSamples(prefix string) map[string]string {
	return map[string]string{
		prefix + "sshPublicKey":                              fmt.Sprintf("%q", publicKey(1)),
		prefix + "osDisk.osType":                             `"Windows"`,
		prefix + "diagnostics.boot.storageAccountType":       `"Disabled"`,
		prefix + "disableVMBootstrapExtension":               "false",
		prefix + "acceleratedNetworking":                     "false",
		prefix + "networkInterfaces[].acceleratedNetworking": "false",
	}
}

func TestEveryMachineFieldIsHeeded(t *testing.T) {
	var bases []infrav1.AzureMachineSpec
	for _, fields := range vmBases {
		bases = append(bases, testAzureMachine(t, existingVM+", identity: SystemAssigned, "+fields).Spec)
	}
	in := machineInput(t, "", "")
	got := spectest.Unheeded(t, bases, vmSamples(""), func(spec infrav1.AzureMachineSpec) string {
		in.AzureMachine.Spec = spec
		m := mustMachine(t, in)
		return spectest.JSON(t, machineObjects(m), m.Secrets(), m.Warnings())
	})
	if diff := cmp.Diff(dataDiskSecurity(""), got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryPoolFieldIsHeeded(t *testing.T) {
	var bases []infrav1.AzureMachinePoolSpec
	for _, fields := range vmBases {
		bases = append(bases, testAzurePool(t, existingSet+"identity: SystemAssigned, template: {"+fields+"}").Spec)
	}
	in := poolInput(t, "", "")
	in.BootstrapData, in.MachinePool.Spec.FailureDomains = nil, []string{"1", "2"}
	got := spectest.Unheeded(t, bases, vmSamples("template."), func(spec infrav1.AzureMachinePoolSpec) string {
		in.AzureMachinePool.Spec = spec
		pool := mustPool(t, in)
		objects := poolObjects(t, pool)
		return spectest.JSON(t, objects, pool.Secrets(), pool.Warnings(), pool.Rollout(), strings.Contains(fmt.Sprint(pool.Blocked()), "spec.location"))
	})
	// The controller writes the list, and the schema allows one type of strategy.
	if diff := cmp.Diff(append(dataDiskSecurity("template."), "providerIDList", "strategy.type"), got); diff != "" {
		t.Error(diff)
	}
}

// vmDice draws valid input.
type vmDice struct{ *rand.Rand }

func (d vmDice) one(choices ...string) string { return choices[d.IntN(len(choices))] }

// some draws from each group half of the time, and joins the fields.
func (d vmDice) some(groups ...[]string) string {
	var fields string
	for _, choices := range groups {
		if d.IntN(2) == 0 {
			fields += d.one(choices...) + ", "
		}
	}
	return fields
}

func (d vmDice) name(longest int) string {
	name := []byte{'n'}
	for range d.IntN(longest - 1) {
		name = append(name, "abz019-"[d.IntN(7)])
	}
	return string(name) + "x"
}

func (d vmDice) cluster() string {
	return d.some(
		[]string{"resourceGroup: RG_Platform.Prod"},
		[]string{"additionalTags: {Team: a, name: b}"},
		[]string{"extendedLocation: {name: la, type: EdgeZone}", "azureEnvironment: AzureChinaCloud", "controlPlaneEnabled: true"},
		[]string{dualStack, "networkSpec: {apiServerLB: {type: Internal}}", "networkSpec: {subnets: [{name: All_1, role: cluster}]}"},
	)
}

func (d vmDice) identity() string {
	return d.some([]string{
		"identity: SystemAssigned",
		"identity: SystemAssigned, systemAssignedIdentityRole: {name: $GUID1, scope: $GROUP/, definitionID: $ROLES/$GUID2}",
		"identity: UserAssigned, userAssignedIdentities: [{providerID: 'azure://$IDENTITY/a'}, {providerID: $IDENTITY/B}]",
	}, []string{"additionalTags: {team: c}"})
}

func (d vmDice) template() string {
	return d.some(
		[]string{"vmSize: Standard_D4ps_v6", "vmSize: Standard_B2s", "vmSize: Standard_Z9"},
		[]string{"sshPublicKey: $KEY1"},
		[]string{
			"image: {id: $COMPUTE/images/a}", "image: {id: /CommunityGalleries/g/Images/i/Versions/latest}",
			"image: {marketplace: {publisher: p, offer: o, sku: s, version: latest, thirdPartyImage: true}}",
			"image: {sharedGallery: {subscriptionID: s, resourceGroup: g, gallery: g, name: i, version: v}}",
		},
		[]string{
			"osDisk: {osType: Windows, diskSizeGB: 128}", "osDisk: {osType: windows}",
			"osDisk: {cachingType: ReadOnly, diffDiskSettings: {option: Local, placement: ResourceDisk}}",
			confidentialDisk + ", securityProfile: {securityType: ConfidentialVM, uefiSettings: {vTpmEnabled: true, secureBootEnabled: true}}",
			"securityProfile: {securityType: TrustedLaunch, encryptionAtHost: true, uefiSettings: {secureBootEnabled: true}}",
		},
		[]string{
			"dataDisks: [{nameSuffix: a_b, diskSizeGB: 4}, {nameSuffix: a-b, diskSizeGB: 8, lun: 0, managedDisk: {storageAccountType: UltraSSD_LRS}}]",
			"dataDisks: [{nameSuffix: nic, diskSizeGB: 9, managedDisk: {diskEncryptionSet: {id: $COMPUTE/diskEncryptionSets/a}}}]",
		},
		[]string{"subnetName: Own_1, acceleratedNetworking: false", fmt.Sprintf("networkInterfaces: [{privateIPConfigs: %d}, {subnetName: b}]", d.IntN(9))},
		[]string{"spotVMOptions: {}", "spotVMOptions: {maxPrice: '0.1', evictionPolicy: Delete}"},
		[]string{"diagnostics: {boot: {storageAccountType: Disabled}}", "diagnostics: {boot: {storageAccountType: UserManaged, userManaged: {storageAccountURI: 'https://a'}}}"},
		[]string{"disableVMBootstrapExtension: false"},
		[]string{"vmExtensions: [{name: A.b, publisher: p, version: v, settings: {a: b}}, {name: a-b, publisher: p, version: v, protectedSettings: {c: d}}]"},
	)
}

// checkBuilds checks a build, and that it is the same once its pins are stored, and leaves its input alone.
func checkBuilds[I any](t *testing.T, input I, build func() (objects []genruntime.ARMMetaObject, store func())) {
	t.Helper()
	before := spectest.JSON(t, input)
	objects, store := build()
	spectest.CheckObjects(t, objects)
	if after := spectest.JSON(t, input); after != before {
		t.Errorf("the input changed: %s", cmp.Diff(before, after))
	}
	store()
	again, _ := build()
	if diff := cmp.Diff(spectest.JSON(t, objects), spectest.JSON(t, again)); diff != "" {
		t.Error(diff)
	}
}

func TestAnyValidMachineGivesValidObjects(t *testing.T) {
	for seed := range uint64(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := vmDice{rand.New(rand.NewPCG(seed, 1))}
			in := machineInput(t, d.cluster()+d.some([]string{"location: West US"}), d.identity()+d.template()+d.some(
				[]string{"allocatePublicIP: true"}, []string{"failureDomain: '2'"}, []string{"dnsServers: [10.0.0.1], enableIPForwarding: true"},
				[]string{"virtualMachineScaleSetID: 'azure://$COMPUTE/virtualMachineScaleSets/a'", "capacityReservationGroupID: $COMPUTE/capacityReservationGroups/a"},
			))
			in.AzureMachine.Name, in.SSHPort = d.name(63), 22
			in.Machine.Labels[d.one(clusterv1.MachineControlPlaneLabel, clusterv1.MachineDeploymentNameLabel)] = d.name(63)
			checkBuilds(t, in.AzureMachine, func() ([]genruntime.ARMMetaObject, func()) {
				m := mustMachine(t, in)
				return machineObjects(m), func() { storePins(in.AzureMachine, m.Pins()) }
			})
		})
	}
}

func TestAnyValidPoolGivesValidObjects(t *testing.T) {
	for seed := range uint64(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := vmDice{rand.New(rand.NewPCG(seed, 2))}
			in := poolInput(t, d.cluster(), d.identity()+d.some([]string{"orchestrationMode: Flexible"}, []string{"zoneBalance: true, platformFaultDomainCount: 1"})+
				"template: {"+d.template()+d.some([]string{"terminateNotificationTimeout: 5"})+"}")
			in.AzureMachinePool.Name, in.MachinePool.Spec.FailureDomains = d.name(58), []string{"3", "1", "2"}[:d.IntN(4)]
			var models []string
			checkBuilds(t, in.AzureMachinePool, func() ([]genruntime.ARMMetaObject, func()) {
				pool := mustPool(t, in)
				models = append(models, pool.Model())
				// A handle's ID is not the one that its name implies, by design.
				objects := slices.DeleteFunc(poolObjects(t, pool), func(o genruntime.ARMMetaObject) bool {
					return genruntime.GetResourceIDOrDefault(o) == pool.InstanceID(7)
				})
				handle := pool.Handle(ProviderID(computeID(in.Cluster.GroupID(), "virtualMachines", pool.Name()+"_1a2b")))
				return append(objects, handle), func() {
					storePins(in.AzureMachinePool, pool.Pins())
					in.AzureMachinePool.Spec.ProviderID = pool.ProviderID()
				}
			})
			if models[0] != models[1] {
				t.Errorf("storing the pins changed the model: %v", models)
			}
		})
	}
}
