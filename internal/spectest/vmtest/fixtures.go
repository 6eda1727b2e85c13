// Package vmtest holds what the tests of machines and of pools share.
package vmtest

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// Fields for a cluster and for a VM.
const (
	DualStack        = `networkSpec: {vnet: {cidrBlocks: [10.0.0.0/8, "2001:db8::/56"]}, subnets: [{name: a, role: node, cidrBlocks: [10.1.0.0/16, "2001:db8::/64"]}]}`
	ConfidentialDisk = "osDisk: {managedDisk: {storageAccountType: Premium_LRS, securityProfile: {securityEncryptionType: DiskWithVMGuestState}}}"
)

const vmGroup = "/subscriptions/sub/resourceGroups/demo"

// vmText expands the short forms in a test's YAML.
var vmText = strings.NewReplacer(
	"$GROUP", vmGroup, "$KEY1", PublicKey(1), "$KEY2", PublicKey(2),
	"$IDENTITY", vmGroup+"/providers/Microsoft.ManagedIdentity/userAssignedIdentities",
	"$COMPUTE", vmGroup+"/providers/Microsoft.Compute",
	"$ROLES", "/subscriptions/sub/providers/Microsoft.Authorization/roleDefinitions",
	"$GUID", "11111111-1111-1111-1111-11111111111",
)

// PublicKey returns the same authorized_keys line for the same seed.
func PublicKey(seed byte) string {
	key, _ := ssh.NewPublicKey(ed25519.NewKeyFromSeed(slices.Repeat([]byte{seed}, ed25519.SeedSize)).Public())
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

// Overlay sets the fields that the inside of a YAML flow mapping gives.
func Overlay[T any](t *testing.T, target *T, fields string) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte("{"+vmText.Replace(fields)+"}"), target); err != nil {
		t.Fatal(err)
	}
}

// Cluster returns the cluster "demo", with the fields overlaid on its spec.
func Cluster(t *testing.T, fields string, known *catalog.Catalog) *cluster.Cluster {
	t.Helper()
	meta := metav1.ObjectMeta{Name: "demo", Namespace: "default"}
	azureCluster := &infrav1.AzureCluster{ObjectMeta: meta}
	azureCluster.Spec.IdentityRef = &corev1.ObjectReference{Kind: "AzureClusterIdentity", Name: "id"}
	Overlay(t, &azureCluster.Spec, "location: eastus, subscriptionID: sub")
	Overlay(t, &azureCluster.Spec, fields)
	cluster, err := cluster.New(&clusterv1.Cluster{ObjectMeta: meta}, azureCluster, specs.Options{EdgeZone: true, MachinePool: true, Catalog: known})
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

// StorePins does what a controller does after a build.
func StorePins(object metav1.Object, pins string) {
	object.SetAnnotations(map[string]string{infrav1.PinnedAnnotation: pins})
}

// Flat renders a value as JSON without quotes, which is easier to write in a table.
func Flat[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), `"`, "")
}

// WantParts fails unless the text holds each part, and lacks each part that starts with "!".
func WantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		part, absent := strings.CutPrefix(vmText.Replace(part), "!")
		if strings.Contains(text, part) == absent {
			t.Errorf("holding %q should be %t in:\n%s", part, !absent, text)
		}
	}
}

// WantFaultsAt fails unless the faults are at exactly the space-separated paths.
func WantFaultsAt(t *testing.T, faults field.ErrorList, paths string) {
	t.Helper()
	var got []string
	for _, fault := range faults {
		got = append(got, strings.TrimPrefix(fault.Field, "spec."))
	}
	if fmt.Sprint(got) != fmt.Sprint(strings.Fields(paths)) {
		t.Errorf("want faults at [%s], got %v", paths, faults)
	}
}

// MachineObjects returns what every builder of the machine builds.
func MachineObjects(m *machine.Machine) []genruntime.ARMMetaObject {
	return slices.Concat(
		spectest.Objects(m.VirtualMachines()), spectest.Objects(m.NetworkInterfaces()), spectest.Objects(m.PublicIPs()),
		spectest.Objects(m.NATRules()), spectest.Objects(m.AvailabilitySets()), spectest.Objects(m.Extensions()),
		spectest.Objects(m.RoleAssignments("principal")), spectest.Objects(m.Disks()),
	)
}

// Catalog parses a catalog that must be valid.
func Catalog(t *testing.T, text string) *catalog.Catalog {
	t.Helper()
	catalog, err := catalog.Parse(map[string]string{catalog.Key: text})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}
