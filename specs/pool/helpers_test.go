package pool

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
)

func testAzurePool(t *testing.T, fields string) *infrav1.AzureMachinePool {
	t.Helper()
	pool := &infrav1.AzureMachinePool{ObjectMeta: metav1.ObjectMeta{Name: "pool", Namespace: "default"}}
	vmtest.Overlay(t, &pool.Spec, "location: eastus, template: {vmSize: Standard_D2s_v3}")
	vmtest.Overlay(t, &pool.Spec, fields)
	return pool
}

func poolInput(t *testing.T, clusterFields, poolFields string) Input {
	t.Helper()
	owner := &clusterv1.MachinePool{}
	owner.Spec.Template.Spec.Version = "v1.34.1"
	return Input{
		Cluster: vmtest.Cluster(t, clusterFields, nil), MachinePool: owner, AzureMachinePool: testAzurePool(t, poolFields),
		BootstrapData: []byte("secret-token"), GeneratedSSHKey: vmtest.PublicKey(0),
	}
}

func mustPool(t *testing.T, in Input) *Pool {
	t.Helper()
	pool, err := New(in)
	if err != nil {
		t.Fatal(err)
	}
	return pool
}
