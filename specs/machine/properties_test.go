package machine_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/go-cmp/cmp"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
)

// The resource exists, so no fault stops it from being built, and a field counts only if it changes what is built.
func TestEveryMachineFieldIsHeeded(t *testing.T) {
	var bases []infrav1.AzureMachineSpec
	for _, fields := range vmtest.Bases {
		bases = append(bases, testAzureMachine(t, existingVM+", identity: SystemAssigned, "+fields).Spec)
	}
	in := machineInput(t, "", "")
	got := spectest.Unheeded(t, bases, vmtest.Samples(""), func(spec infrav1.AzureMachineSpec) string {
		in.AzureMachine.Spec = spec
		m := mustMachine(t, in)
		return spectest.JSON(t, vmtest.MachineObjects(m), m.Secrets(), m.Warnings())
	})
	if diff := cmp.Diff(vmtest.DataDiskSecurity(""), got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyValidMachineGivesValidObjects(t *testing.T) {
	for seed := range uint64(spectest.Seeds(200)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := vmtest.Dice{Rand: rand.New(rand.NewPCG(seed, 1))}
			in := machineInput(t, d.Cluster()+d.Some([]string{"location: West US"}), d.Identity()+d.Template()+d.Some(
				[]string{"allocatePublicIP: true"}, []string{"failureDomain: '2'"}, []string{"dnsServers: [10.0.0.1], enableIPForwarding: true"},
				[]string{"virtualMachineScaleSetID: 'azure://$COMPUTE/virtualMachineScaleSets/a'", "capacityReservationGroupID: $COMPUTE/capacityReservationGroups/a"},
			))
			in.AzureMachine.Name, in.SSHPort = d.Name(63), 22
			in.Machine.Labels[d.One(clusterv1.MachineControlPlaneLabel, clusterv1.MachineDeploymentNameLabel)] = d.Name(63)
			vmtest.CheckBuilds(t, in.AzureMachine, func() ([]genruntime.ARMMetaObject, func()) {
				m := mustMachine(t, in)
				return vmtest.MachineObjects(m), func() { vmtest.StorePins(in.AzureMachine, m.Pins()) }
			})
		})
	}
}
