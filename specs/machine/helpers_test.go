package machine_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

func testAzureMachine(t *testing.T, fields string) *infrav1.AzureMachine {
	t.Helper()
	machine := &infrav1.AzureMachine{ObjectMeta: metav1.ObjectMeta{Name: "vm", Namespace: "default"}}
	machine.Spec.VMSize = "Standard_D2s_v3"
	vmtest.Overlay(t, &machine.Spec, fields)
	return machine
}

func machineInput(t *testing.T, clusterFields, machineFields string) machine.Input {
	t.Helper()
	return machine.Input{
		Cluster: vmtest.Cluster(t, clusterFields, nil),
		Machine: &clusterv1.Machine{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{clusterv1.MachineDeploymentNameLabel: "md"}},
			Spec:       clusterv1.MachineSpec{Version: "v1.34.1"},
		},
		AzureMachine:    testAzureMachine(t, machineFields),
		BootstrapData:   []byte("secret-token"),
		GeneratedSSHKey: vmtest.PublicKey(0),
	}
}

func mustMachine(t *testing.T, in machine.Input) *machine.Machine {
	t.Helper()
	machine, err := machine.New(in)
	if err != nil {
		t.Fatal(err)
	}
	return machine
}
