package e2e

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

func TestPoolOfWindowsWithDualStackARoleAndAnExtensionPausesAndGoes(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode infrav1.OrchestrationMode) {
		f := newFixture(t, calm)
		c := f.newCluster("features", hosted, func(spec *infrav1.AzureClusterSpec) {
			spec.NetworkSpec.Vnet.CIDRBlocks = []string{"10.0.0.0/8", "2001:db8::/56"}
		}, subnets(subnet("nodes", infrav1.SubnetNode, "10.1.0.0/16", "2001:db8:0:1::/64"))).withNodes().up()
		network := f.leftovers()
		p := c.newPool("windows", mode, 1, func(spec *infrav1.AzureMachinePoolSpec) {
			spec.Identity = infrav1.VMIdentitySystemAssigned
			spec.Template.OSDisk.OSType = infrav1.WindowsOS
			spec.Template.VMExtensions = []infrav1.VMExtension{{
				Name: "CustomScriptExtension", Publisher: "Microsoft.Compute", Version: "1.10", ProtectedSettings: map[string]string{"key": clientSecret},
			}}
		}).up()

		instance := p.instances()[0]
		f.Expect(instance.OSType).To(Equal("Windows"))
		holder, configs := p.setID(), f.inAzure(instance.ID).Objects("properties.networkProfileConfiguration.networkInterfaceConfigurations.properties.ipConfigurations")
		if mode == infrav1.OrchestrationFlexible {
			holder = instance.ID
			configs = f.inAzure(f.inAzure(holder).String("properties.networkProfile.networkInterfaces.id")).Objects("properties.ipConfigurations")
		}
		f.Expect(configs).To(ContainElement(HaveKeyWithValue("properties", HaveKeyWithValue("privateIPAddressVersion", "IPv6"))))
		f.Expect(f.inAzure(holder + "/extensions/CustomScriptExtension")).NotTo(BeNil())
		var roles []string
		f.Expect(f.leftovers()).To(ContainElement(ContainSubstring("/roleAssignments/"), &roles))
		f.Expect(roles).To(HaveLen(1))
		f.Expect(f.inAzure(roles[0]).String("properties.principalId")).To(Equal(f.inAzure(holder).String("identity.principalId")))
		f.expectNoBootstrapDataInASO()

		since := time.Now()
		member, _ := p.memberOf(instance.ProviderID)
		c.pauseAndResume(pauseBySpec, p.azure, member)
		f.edit(p.azure, func() { annotate(p.azure, clusterv1.PausedAnnotation, "") })
		f.awaitPaused(p.azure, member)
		f.Expect(f.policies()).To(HaveKeyWithValue(HavePrefix("RoleAssignment/"), "skip"))
		p.setReplicas(2)
		f.Consistently(func() []string { return c.machineWrites(since) }).Should(BeEmpty())
		f.edit(p.azure, func() { delete(p.azure.Annotations, clusterv1.PausedAnnotation) })
		p.awaitSize(2)

		p.down()
		f.Expect(f.leftovers()).To(ConsistOf(network))
	})
}

// seedProfiledSet makes the pool's set as CAPZ makes a Flexible one: it has a profile, and Azure names its VMs.
func (p *pool) seedProfiledSet(subnetID string, capacity int) {
	p.t.Helper()
	type doc = azuresim.Document
	nic := doc{"name": p.azure.Name + "-nic-0", "properties": doc{"primary": true, "ipConfigurations": []doc{
		{"name": "ipConfig0", "properties": doc{"primary": true, "subnet": doc{"id": subnetID}}},
	}}}
	p.Expect(p.Cloud.Put(p.setID(), doc{
		"location": "eastus", "tags": doc{specs.OwnerTag(p.cluster.name): "owned"},
		"sku": doc{"name": p.azure.Spec.Template.VMSize, "capacity": capacity},
		"properties": doc{"orchestrationMode": "Flexible", "platformFaultDomainCount": 1, "virtualMachineProfile": doc{
			"osProfile":      doc{"computerNamePrefix": p.azure.Name, "adminUsername": "capi"},
			"storageProfile": doc{"imageReference": doc{"id": p.azure.Spec.Template.Image.ID}, "osDisk": doc{"createOption": "FromImage", "osType": "Linux"}},
			"networkProfile": doc{"networkApiVersion": "2020-11-01", "networkInterfaceConfigurations": []doc{nic}},
		}},
	})).To(Succeed())
}

func TestPoolServesAFlexibleSetThatCAPZMade(t *testing.T) {
	f := newFixture(t, calm)
	f.seedGroup("theirs")
	c := f.newSmallCluster("inherit", inGroup("theirs")).withNodes()
	annotate(c.azure, infrav1.AdoptTaggedAnnotation, "true") // As the takeover of its network leaves it.
	c.up()
	network := f.leftovers()
	p := c.newPool("workers", infrav1.OrchestrationFlexible, 2, func(spec *infrav1.AzureMachinePoolSpec) {
		spec.Template.Image = &infrav1.Image{ID: f.account + "/resourceGroups/images/providers/Microsoft.Compute/images/node"}
	})
	p.seedProfiledSet(c.networkID("virtualNetworks/inherit-vnet/subnets/inherit-node-subnet"), 2)
	inherited, since := p.providerIDs(), time.Now()

	p.azure.Spec.ProviderID, p.azure.Spec.ProviderIDList = specs.ProviderID(p.setID()), inherited
	f.create(p.azure)
	for _, id := range inherited {
		member := &infrav1.AzureMachinePoolMachine{
			ObjectMeta: f.meta(fmt.Sprintf("%s-%s", p.azure.Name, strings.ReplaceAll(path.Base(id), "_", "-"))),
			Spec:       infrav1.AzureMachinePoolMachineSpec{ProviderID: id},
		}
		member.Labels = map[string]string{clusterv1.ClusterNameLabel: c.name, clusterv1.MachinePoolNameLabel: p.capi.Name}
		member.Finalizers = []string{"azuremachinepoolmachine.infrastructure.cluster.x-k8s.io"}
		member.OwnerReferences = []metav1.OwnerReference{{APIVersion: infrav1.GroupVersion.String(), Kind: "AzureMachinePool", Name: p.azure.Name, UID: p.azure.UID}}
		f.create(member)
	}
	f.create(p.capi)
	f.Expect(p.awaitSize(2)).To(Equal(inherited))
	f.Consistently(func() []string { return c.machineWrites(since) }).Should(BeEmpty())

	f.Expect(inherited).To(ContainElements(p.scale(1)))
	f.Expect(p.scale(2)).To(ConsistOf(BeElementOf(inherited), Not(BeElementOf(inherited))))
	stop := p.watchBounds(2, 3)
	p.resize(largerSize)
	p.awaitSize(2)
	stop()
	f.Expect(p.instances()).To(HaveEach(HaveField("Size", largerSize)))
	f.Expect(c.machineWrites(since)).NotTo(ContainElement("PUT virtualMachineScaleSets/workers"))

	p.down()
	f.Expect(f.leftovers()).To(ConsistOf(network))
}

func TestAKeptPoolLeavesItsVMsAndTheirNodes(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("kept").withNodes().up()
	pools := []*pool{c.newPool("flexible", infrav1.OrchestrationFlexible, 1).up(), c.newPool("uniform", infrav1.OrchestrationUniform, 1).up()}
	machines := func() ([]clusterv1.Machine, error) {
		list := &clusterv1.MachineList{}
		err := f.Client.List(f.ctx, list, client.InNamespace(f.namespace))
		return list.Items, err
	}
	serving := And(HaveLen(2), HaveEach(And(HaveField("Status.NodeRef.Name", Not(BeEmpty())), HaveField("DeletionTimestamp", BeNil()))))
	f.Eventually(machines).Should(serving)
	f.awaitQuiet()
	since := time.Now()
	for _, p := range pools {
		f.edit(p.azure, func() { annotate(p.azure, infrav1.AzureResourcesAnnotation, infrav1.KeepResources) })
		f.remove(p.azure)
	}
	f.awaitGone(pools[0].azure, pools[1].azure)
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())
	f.Expect(machines()).To(serving)
}
