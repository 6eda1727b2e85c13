package e2e

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// The catalog and the feature gates reach every cluster of a manager.
func testSettings(t *testing.T) {
	f := newSerialFixture(t, alone)
	f.runManager("", nil, "--feature-gates=APIServerILB=true")
	c := f.newLeanCluster("settings").up()
	controlPlane := c.newControlPlane("settings-cp").up()
	catalog := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: stack.ManagerNamespace, Name: "capaso-catalog"}}
	setCatalog := func(text string) {
		f.create(catalog.DeepCopy())
		stored := catalog.DeepCopy()
		f.edit(stored, func() { stored.Data = map[string]string{"catalog.yaml": text} })
	}

	// With APIServerILB, the control plane is behind an internal load balancer too.
	internal := c.networkID("loadBalancers/settings-public-lb-internal")
	f.Expect(f.inAzure(internal).Strings("properties.frontendIPConfigurations.properties.privateIPAddress")).To(ConsistOf("10.0.0.100"))
	f.Expect(f.inAzure(controlPlane.nicID()).Strings("properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id")).To(ConsistOf(
		c.networkID("loadBalancers/settings-public-lb/backendAddressPools/settings-public-lb-backendPool"),
		internal+"/backendAddressPools/settings-public-lb-backendPool-internal",
	))

	// A template's capacity comes from the rules, or else from the ConfigMap.
	known, unknown := c.newMachineTemplate("known", "Standard_D4ps_v5"), c.newMachineTemplate("unknown", "Standard_Z9_v9")
	f.create(known, unknown)
	f.Eventually(f.capacity(known)).Should(Equal("4 16Gi"))
	f.Expect(known.Status.NodeInfo).To(Equal(&infrav1.NodeInfo{Architecture: infrav1.ArchitectureArm64, OperatingSystem: "linux"}))
	f.Eventually(f.capacity(unknown)).Should(Equal("none"))
	setCatalog(`
regions: {eastus: {zones: ["1", "2"]}}
sizes: {Standard_Z9_v9: {vCPUs: 9, memoryMiB: 3584}}
restrictions: [{size: Standard_D2s_v3, region: eastus, zones: ["2"]}]`)
	f.Eventually(f.capacity(unknown)).Should(Equal("9 3584Mi"))

	// A restricted zone is named and can be excluded. The cluster keeps the zones that it began with.
	restricted := c.newControlPlane("restricted")
	restricted.capi.Spec.FailureDomain = "2"
	f.awaitNotReady(restricted.submit().azure, "Standard_D2s_v3", "zone 2", "spec.failureDomains")
	f.Expect(restricted.resources()).To(BeEmpty())
	f.edit(c.azure, func() { c.azure.Spec.FailureDomains = map[string]infrav1.FailureDomainSpec{"2": {ControlPlane: false}} })
	f.Eventually(func() ([]clusterv1.FailureDomain, error) {
		err := f.read(c.capi)
		return c.capi.Status.FailureDomains, err
	}).Should(Equal(
		[]clusterv1.FailureDomain{{Name: "1", ControlPlane: new(true)}, {Name: "2", ControlPlane: new(false)}, {Name: "3", ControlPlane: new(true)}},
	))
	restricted.down()

	// A broken catalog stops only what is new, until it is mended.
	setCatalog("regoins: {}")
	worker := c.newWorker("settings-worker").submit()
	f.awaitNotReady(worker.azure, "InvalidCatalog", "capaso-catalog", "regoins")
	f.awaitReady(c.azure, controlPlane.azure)
	f.remove(catalog)
	f.awaitReady(worker.azure)
	f.Eventually(f.capacity(unknown)).Should(Equal("none"))
	c.down()
	f.Expect(f.leaks()).To(BeEmpty())
}

// capacity returns a function for Eventually. It gives "CPU memory", "none", or "" if the status is out of date.
func (f *fixture) capacity(template *infrav1.AzureMachineTemplate) func() (string, error) {
	return func() (string, error) {
		if err := f.read(template); err != nil || template.Status.ObservedGeneration != template.Generation {
			return "", err
		}
		if capacity := template.Status.Capacity; len(capacity) > 0 {
			return fmt.Sprint(capacity.Cpu(), " ", capacity.Memory()), nil
		}
		return "none", nil
	}
}
