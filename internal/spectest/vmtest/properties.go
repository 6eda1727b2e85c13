package vmtest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/go-cmp/cmp"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
)

// Bases are templates between which every field has something to act on.
var Bases = []string{
	"",
	ConfidentialDisk + ", securityProfile: {securityType: ConfidentialVM, uefiSettings: {vTpmEnabled: true}}",
	"image: {marketplace: {publisher: p, offer: o, sku: s}}",
	"image: {sharedGallery: {publisher: p, offer: o, sku: s}}",
	"image: {computeGallery: {subscriptionID: s, resourceGroup: g, plan: {publisher: p, offer: o, sku: s}}}",
}

// DataDiskSecurity gives a warning as a whole, whatever it holds.
func DataDiskSecurity(prefix string) []string {
	prefix += "dataDisks[].managedDisk.securityProfile."
	return []string{prefix + "diskEncryptionSet.id", prefix + "securityEncryptionType"}
}

// Samples holds values for the fields that an arbitrary value would not change.
func Samples(prefix string) map[string]string {
	return map[string]string{
		prefix + "sshPublicKey":                              fmt.Sprintf("%q", PublicKey(1)),
		prefix + "osDisk.osType":                             `"Windows"`,
		prefix + "diagnostics.boot.storageAccountType":       `"Disabled"`,
		prefix + "disableVMBootstrapExtension":               "false",
		prefix + "acceleratedNetworking":                     "false",
		prefix + "networkInterfaces[].acceleratedNetworking": "false",
	}
}

// Dice draws valid input.
type Dice struct{ *rand.Rand }

// One draws one of the choices.
func (d Dice) One(choices ...string) string { return choices[d.IntN(len(choices))] }

// Some draws from each group half of the time, and joins the fields.
func (d Dice) Some(groups ...[]string) string {
	var fields string
	for _, choices := range groups {
		if d.IntN(2) == 0 {
			fields += d.One(choices...) + ", "
		}
	}
	return fields
}

// Name draws a DNS label.
func (d Dice) Name(longest int) string {
	name := []byte{'n'}
	for range d.IntN(longest - 1) {
		name = append(name, "abz019-"[d.IntN(7)])
	}
	return string(name) + "x"
}

// Cluster returns the cluster "demo", with the fields overlaid on its spec.
// Cluster draws the fields of an AzureCluster.
func (d Dice) Cluster() string {
	return d.Some(
		[]string{"resourceGroup: RG_Platform.Prod"},
		[]string{"additionalTags: {Team: a, name: b}"},
		[]string{"extendedLocation: {name: la, type: EdgeZone}", "azureEnvironment: AzureChinaCloud", "controlPlaneEnabled: true"},
		[]string{DualStack, "networkSpec: {apiServerLB: {type: Internal}}", "networkSpec: {subnets: [{name: All_1, role: cluster}]}"},
	)
}

// Identity draws the fields that a pool keeps outside its template.
func (d Dice) Identity() string {
	return d.Some([]string{
		"identity: SystemAssigned",
		"identity: SystemAssigned, systemAssignedIdentityRole: {name: $GUID1, scope: $GROUP/, definitionID: $ROLES/$GUID2}",
		"identity: UserAssigned, userAssignedIdentities: [{providerID: 'azure://$IDENTITY/a'}, {providerID: $IDENTITY/B}]",
	}, []string{"additionalTags: {team: c}"})
}

// Template draws the fields that a pool keeps in its template.
func (d Dice) Template() string {
	return d.Some(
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
			ConfidentialDisk + ", securityProfile: {securityType: ConfidentialVM, uefiSettings: {vTpmEnabled: true, secureBootEnabled: true}}",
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

// CheckBuilds checks a build, and that it is the same once its pins are stored, and leaves its input alone.
func CheckBuilds[I any](t *testing.T, input I, build func() (objects []genruntime.ARMMetaObject, store func())) {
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
