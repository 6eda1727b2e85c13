package pool

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/go-cmp/cmp"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
)

// The resource exists, so no fault stops it from being built, and a field counts only if it changes what is built.
func TestEveryPoolFieldIsHeeded(t *testing.T) {
	var bases []infrav1.AzureMachinePoolSpec
	for _, fields := range vmtest.Bases {
		bases = append(bases, testAzurePool(t, existingSet+"identity: SystemAssigned, template: {"+fields+"}").Spec)
	}
	in := poolInput(t, "", "")
	in.BootstrapData, in.MachinePool.Spec.FailureDomains = nil, []string{"1", "2"}
	got := spectest.Unheeded(t, bases, vmtest.Samples("template."), func(spec infrav1.AzureMachinePoolSpec) string {
		in.AzureMachinePool.Spec = spec
		pool := mustPool(t, in)
		objects := poolObjects(t, pool)
		return spectest.JSON(t, objects, pool.Secrets(), pool.Warnings(), pool.Rollout(), strings.Contains(fmt.Sprint(pool.Blocked()), "spec.location"))
	})
	// The controller writes the list, and the schema allows one type of strategy.
	if diff := cmp.Diff(append(vmtest.DataDiskSecurity("template."), "providerIDList", "strategy.type"), got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyValidPoolGivesValidObjects(t *testing.T) {
	for seed := range uint64(spectest.Seeds(200)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := vmtest.Dice{Rand: rand.New(rand.NewPCG(seed, 2))}
			in := poolInput(t, d.Cluster(), d.Identity()+d.Some([]string{"orchestrationMode: Flexible"}, []string{"zoneBalance: true, platformFaultDomainCount: 1"})+
				"template: {"+d.Template()+d.Some([]string{"terminateNotificationTimeout: 5"})+"}")
			in.AzureMachinePool.Name, in.MachinePool.Spec.FailureDomains = d.Name(58), []string{"3", "1", "2"}[:d.IntN(4)]
			var models []string
			vmtest.CheckBuilds(t, in.AzureMachinePool, func() ([]genruntime.ARMMetaObject, func()) {
				pool := mustPool(t, in)
				models = append(models, pool.Model())
				// An instance object's ID is not the one that its name implies, by design.
				objects := slices.DeleteFunc(poolObjects(t, pool), func(o genruntime.ARMMetaObject) bool {
					return genruntime.GetResourceIDOrDefault(o) == pool.InstanceID(7)
				})
				instance := pool.InstanceObject(specs.ProviderID(armid.Compute(in.Cluster.GroupID(), "virtualMachines", pool.Name()+"_1a2b")))
				return append(objects, instance), func() {
					vmtest.StorePins(in.AzureMachinePool, pool.Pins())
					in.AzureMachinePool.Spec.ProviderID = pool.ProviderID()
				}
			})
			if models[0] != models[1] {
				t.Errorf("storing the pins changed the model: %v", models)
			}
		})
	}
}
