package specs

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const vmGroup = "/subscriptions/sub/resourceGroups/demo"

// vmText expands the short forms in a test's YAML.
var vmText = strings.NewReplacer(
	"$GROUP", vmGroup, "$KEY1", publicKey(1), "$KEY2", publicKey(2),
	"$IDENTITY", vmGroup+"/providers/Microsoft.ManagedIdentity/userAssignedIdentities",
	"$COMPUTE", vmGroup+"/providers/Microsoft.Compute",
	"$ROLES", "/subscriptions/sub/providers/Microsoft.Authorization/roleDefinitions",
	"$GUID", "11111111-1111-1111-1111-11111111111",
)

func publicKey(seed byte) string {
	key, _ := ssh.NewPublicKey(ed25519.NewKeyFromSeed(slices.Repeat([]byte{seed}, ed25519.SeedSize)).Public())
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

// overlay sets the fields that the inside of a YAML flow mapping gives.
func overlay[T any](t *testing.T, target *T, fields string) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte("{"+vmText.Replace(fields)+"}"), target); err != nil {
		t.Fatal(err)
	}
}

func vmCluster(t *testing.T, fields string, catalog *Catalog) *Cluster {
	t.Helper()
	meta := metav1.ObjectMeta{Name: "demo", Namespace: "default"}
	azureCluster := &infrav1.AzureCluster{ObjectMeta: meta}
	azureCluster.Spec.IdentityRef = &corev1.ObjectReference{Kind: "AzureClusterIdentity", Name: "id"}
	overlay(t, &azureCluster.Spec, "location: eastus, subscriptionID: sub")
	overlay(t, &azureCluster.Spec, fields)
	cluster, err := NewCluster(&clusterv1.Cluster{ObjectMeta: meta}, azureCluster, Options{EdgeZone: true, MachinePool: true, Catalog: catalog})
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func testAzureMachine(t *testing.T, fields string) *infrav1.AzureMachine {
	t.Helper()
	machine := &infrav1.AzureMachine{ObjectMeta: metav1.ObjectMeta{Name: "vm", Namespace: "default"}}
	machine.Spec.VMSize = "Standard_D2s_v3"
	overlay(t, &machine.Spec, fields)
	return machine
}

func machineInput(t *testing.T, clusterFields, machineFields string) MachineInput {
	t.Helper()
	return MachineInput{
		Cluster: vmCluster(t, clusterFields, nil),
		Machine: &clusterv1.Machine{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{clusterv1.MachineDeploymentNameLabel: "md"}},
			Spec:       clusterv1.MachineSpec{Version: "v1.34.1"},
		},
		AzureMachine:    testAzureMachine(t, machineFields),
		BootstrapData:   []byte("secret-token"),
		GeneratedSSHKey: publicKey(0),
	}
}

func mustMachine(t *testing.T, in MachineInput) *Machine {
	t.Helper()
	machine, err := NewMachine(in)
	if err != nil {
		t.Fatal(err)
	}
	return machine
}

func testAzurePool(t *testing.T, fields string) *infrav1.AzureMachinePool {
	t.Helper()
	pool := &infrav1.AzureMachinePool{ObjectMeta: metav1.ObjectMeta{Name: "pool", Namespace: "default"}}
	overlay(t, &pool.Spec, "location: eastus, template: {vmSize: Standard_D2s_v3}")
	overlay(t, &pool.Spec, fields)
	return pool
}

func poolInput(t *testing.T, clusterFields, poolFields string) PoolInput {
	t.Helper()
	owner := &clusterv1.MachinePool{}
	owner.Spec.Template.Spec.Version = "v1.34.1"
	return PoolInput{
		Cluster: vmCluster(t, clusterFields, nil), MachinePool: owner, AzureMachinePool: testAzurePool(t, poolFields),
		BootstrapData: []byte("secret-token"), GeneratedSSHKey: publicKey(0),
	}
}

func mustPool(t *testing.T, in PoolInput) *Pool {
	t.Helper()
	pool, err := NewPool(in)
	if err != nil {
		t.Fatal(err)
	}
	return pool
}

func storePins(object metav1.Object, pins string) {
	object.SetAnnotations(map[string]string{infrav1.PinnedAnnotation: pins})
}

// flat renders a value as JSON without quotes, which is easier to write in a table.
func flat[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), `"`, "")
}

// wantParts fails unless the text holds each part, and lacks each part that starts with "!".
func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		part, absent := strings.CutPrefix(vmText.Replace(part), "!")
		if strings.Contains(text, part) == absent {
			t.Errorf("holding %q should be %t in:\n%s", part, !absent, text)
		}
	}
}

// wantFaultsAt fails unless the faults are at exactly the space-separated paths.
func wantFaultsAt(t *testing.T, faults field.ErrorList, paths string) {
	t.Helper()
	var got []string
	for _, fault := range faults {
		got = append(got, strings.TrimPrefix(fault.Field, "spec."))
	}
	if fmt.Sprint(got) != fmt.Sprint(strings.Fields(paths)) {
		t.Errorf("want faults at [%s], got %v", paths, faults)
	}
}
