package e2e

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

func TestAClusterOfTheSameNameTakesNothingUntilAPersonSaysSo(t *testing.T) {
	f := newFixture(t, calm)
	first := f.newSmallCluster("prod").up()
	f.awaitQuiet()
	resources, since := f.Cloud.IDs(f.account), time.Now()
	id := f.inAzure(first.groupID()).String("tags." + asoservice.ClusterTag)
	f.Expect(id).To(Equal(first.azure.Annotations[infrav1.ClusterIDAnnotation]))

	other := f.inAnotherNamespace()
	twin := other.newSmallCluster("prod").submit()
	other.awaitNotReady(twin.azure, "False NotOwned", "belongs to AzureCluster "+f.namespace+"/prod")
	twin.down()
	f.Expect(f.Cloud.IDs(f.account)).To(Equal(resources))
	f.awaitReady(first.azure)

	// With the first one's objects lost, only the tag tells the two apart.
	f.edit(first.azure, func() { annotate(first.azure, infrav1.AzureResourcesAnnotation, infrav1.KeepResources) })
	first.down()
	rebuilt := other.newSmallCluster("prod").submit()
	other.awaitNotReady(rebuilt.azure, "False NotOwned", infrav1.ClusterIDAnnotation+"="+id)
	other.edit(rebuilt.azure, func() { annotate(rebuilt.azure, infrav1.ClusterIDAnnotation, id) })
	other.awaitReady(rebuilt.azure)
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())
	rebuilt.down()
	other.expectNothingLeft()
}

func TestWhatSomeoneMadeAgainUnderOurNameStays(t *testing.T) {
	t.Parallel()
	t.Run("a group", func(t *testing.T) {
		f := newFixture(t, calm)
		c := f.newSmallCluster("dev").up()
		f.awaitQuiet()
		f.Expect(f.Cloud.Remove(c.groupID())).To(Succeed())
		f.seedGroup("dev")
		// Even the subnet has our name and our range.
		f.seedVnet(c.groupID(), "dev-vnet", "10.0.0.0/8", "dev-node-subnet", "10.0.0.0/16")
		c.down()
		f.expectNothingLeft()
	})
	t.Run("a VM", func(t *testing.T) {
		f := newFixture(t, calm)
		c := f.newSmallCluster("dev").up()
		m := c.newWorker("jump").up()
		body := f.sentBody(m.vmID()).Clone()
		f.Expect(f.Cloud.Remove(m.vmID())).To(Succeed())
		body.Delete("tags")
		body.Set("properties.networkProfile.networkInterfaces", []azuresim.Document{{"id": c.seedNIC("their-nic")}})
		f.seed(m.vmID(), body)

		f.refresh(m.vmID())
		f.awaitNotReady(m.azure, "False NotOwned", "has been replaced")
		f.Expect(m.azure.Status.Ready).To(BeFalse())
		f.Eventually(f.events(m.azure)).Should(ContainElement(HavePrefix("Disowned: VirtualMachine jump")))
		m.down()
		f.Expect(m.resources()).To(ConsistOf(m.vmID(), c.computeID("disks/jump_OSDisk")))
	})
}

func TestANameThatIsTakenIsLeftAloneUntilItIsHandedOver(t *testing.T) {
	inOurGroup(t, func(c *cluster) {
		c.up()
		m := c.newWorker("jump", func(spec *infrav1.AzureMachineSpec) { spec.AllocatePublicIP = true })
		theirs := []string{c.seedNIC("jump-nic"), c.seed(c.networkID("publicIPAddresses/pip-jump"), azuresim.Document{
			"location": "eastus", "sku": azuresim.Document{"name": "Standard"}, "zones": []string{"1", "2", "3"},
			"tags": azuresim.Document{"team": "theirs"}, "properties": azuresim.Document{"publicIPAllocationMethod": "Static"},
		})}
		c.awaitNotReady(m.submit().azure, "False NotOwned", "jump-nic", "pip-jump", infrav1.AdoptAnnotation)
		m.down()
		c.Expect(m.resources()).To(ConsistOf(theirs))
		c.Expect(c.violations()).To(BeEmpty())

		for _, id := range theirs {
			delete(c.foreign, strings.ToLower(id))
		}
		c.edit(c.azure, func() { annotate(c.azure, infrav1.AdoptAnnotation, strings.Join(theirs, ", ")) })
		m = c.newWorker("jump", func(spec *infrav1.AzureMachineSpec) { spec.AllocatePublicIP = true }).up()
		c.Expect(c.inAzure(theirs[1]).Object("tags")).To(And(HaveKey("team"), HaveKey(asoservice.ClusterTag)))
		c.Eventually(c.events(m.azure)).Should(ContainElement(HavePrefix("Writing: PublicIPAddress pip-jump is being written, because a person has handed it over")))
		m.down()
		c.Expect(m.resources()).To(BeEmpty())
	})
}

func TestOnlyThePeeringsThatWeMadeGoWithTheCluster(t *testing.T) {
	f := newFixture(t, calm)
	group := f.seedGroup("network")
	spoke, hub := f.seedSharedVnet(group), f.seedVnet(group, "hub", "172.31.0.0/16")
	f.seedVnet(group, "lab", "172.29.0.0/16")
	for id, remote := range map[string]string{spoke + "/virtualNetworkPeerings/shared-vnet-To-hub": hub, hub + "/virtualNetworkPeerings/hub-To-shared-vnet": spoke} {
		f.seed(id, azuresim.Document{"properties": azuresim.Document{"remoteVirtualNetwork": azuresim.Document{"id": remote}, "allowForwardedTraffic": true}})
	}
	c := f.newCluster("peered", onVnet("network", "shared-vnet"), hosted).up()
	f.edit(c.azure, func() {
		c.azure.Spec.NetworkSpec.Vnet.Peerings = []infrav1.VnetPeeringSpec{{ResourceGroup: "network", RemoteVnetName: "hub"}, {ResourceGroup: "network", RemoteVnetName: "lab"}}
	})
	f.awaitReady(c.azure)
	f.Expect(f.idsWith("-To-")).To(HaveLen(4))

	// Nothing in Azure says whose a peering is, and the objects that knew are lost.
	for _, id := range f.idsWith("-To-") {
		f.loseObject(id)
	}
	c.down()
	f.expectNothingLeft()
}

func TestTwoClustersThatWantOneDNSRecord(t *testing.T) {
	f := newFixture(t, calm)
	zone := f.seed(f.seedGroup("dns")+"/providers/Microsoft.Network/privateDnsZones/k8s.example", azuresim.Document{"location": "global"})
	private := func(spec *infrav1.AzureClusterSpec) {
		spec.NetworkSpec.APIServerLB = &infrav1.LoadBalancerSpec{Type: infrav1.InternalLB}
		spec.NetworkSpec.PrivateDNSZoneName, spec.NetworkSpec.PrivateDNSZoneResourceGroup = "k8s.example", "dns"
	}
	record := zone + "/A/apiserver"
	first := f.newLeanCluster("first", private).up()
	second := f.newLeanCluster("second", private).submit()
	f.awaitNotReady(second.azure, "False NotOwned", "PrivateDnsZonesARecord apiserver belongs to AzureCluster "+f.namespace+"/first")
	second.down()
	f.Expect(f.writesSince(time.Time{}, record)).To(ConsistOf("PUT A/apiserver"))

	// The user makes one of their own with the same address. The message's way out has to work for a kind without tags.
	first.down()
	f.seed(record, azuresim.Document{"properties": azuresim.Document{"ttl": 60, "aRecords": []azuresim.Document{{"ipv4Address": "10.0.0.100"}}}})
	third := f.newLeanCluster("third", private).submit()
	f.awaitNotReady(third.azure, "False NotOwned", infrav1.AdoptAnnotation, record)
	f.Expect(f.violations()).To(BeEmpty())
	delete(f.foreign, strings.ToLower(record))
	f.edit(third.azure, func() { annotate(third.azure, infrav1.AdoptAnnotation, record) })
	f.awaitReady(third.azure)
	third.down()
	f.expectNothingLeft()
}

func TestAMistypedNameInSomeoneElsesNetworkBuildsNothing(t *testing.T) {
	f := newFixture(t, calm)
	group := f.seedGroup("network")
	vnet := f.seedSharedVnet(group)
	mustExist := func(spec *infrav1.AzureClusterSpec) { spec.NetworkSpec.Vnet.MustExist = true }
	noVnet := f.newCluster("vnet", onVnet("network", "shard-vnet"), mustExist).submit()
	noGroup := f.newCluster("group", onVnet("networkk", "shared-vnet"), mustExist).submit()
	c := f.newCluster("subnet", onVnet("network", "shared-vnet"), mustExist, subnets(subnet("cp", "control-plane"), subnet("ndoes", "node")), hosted).submit()
	f.awaitNotReady(noVnet.azure, "False ResourceGone", "VirtualNetwork shard-vnet", "spec.networkSpec.vnet.name")
	f.awaitNotReady(noGroup.azure, "False ResourceGone", "ResourceGroup networkk")
	f.awaitNotReady(c.azure, "False ResourceGone", "VirtualNetworksSubnet ndoes", "cidrBlocks")
	f.awaitQuiet()
	f.Expect(f.writesSince(time.Time{}, group)).To(BeEmpty())
	f.Expect(f.idsWith("networkk")).To(BeEmpty())

	f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Subnets[1].CIDRBlocks = []string{"172.30.2.0/24"} })
	f.awaitReady(c.azure)
	f.Expect(f.inAzure(vnet + "/subnets/ndoes")).NotTo(BeNil())
	f.remove(noVnet.capi, noGroup.capi, c.capi)
	f.awaitGone(noVnet.capi, noGroup.capi, c.capi)
	f.expectNothingLeft()
}

func TestNoMachineGetsAnotherClustersCloudConfig(t *testing.T) {
	f := newFixture(t, calm)
	prod, dev := f.newSmallCluster("prod").submit(), f.newSmallCluster("dev").submit()
	template := prod.newMachineTemplate("workers", "Standard_D2s_v3")
	template.Labels = nil
	f.create(template)
	prod.deploy("workers", 0)
	f.Eventually(f.cloudConfig("workers")).Should(HaveKeyWithValue("resourceGroup", "prod"))

	m := dev.awaitMachines(dev.deploy("workers", 1))[0]
	f.awaitNotReady(m, "False CloudConfigOfAnotherCluster", "workers-azure-json", "Cluster prod")
	f.awaitReady(dev.azure)

	// The template passes to the cluster that is left. The machine's bootstrap data may be from before.
	prod.down()
	f.Eventually(f.cloudConfig("workers")).Should(HaveKeyWithValue("resourceGroup", "dev"))
	f.touch(m)
	f.Consistently(func() []string { return f.idsWith("dev-workers") }).Should(BeEmpty())
	f.remove(&clusterv1.Machine{ObjectMeta: f.meta(m.Name)})
	f.awaitGone(m)
	f.awaitReady(dev.awaitMachines(1)[0])
}

// deploy makes a MachineDeployment from a template, and returns its size.
func (c *cluster) deploy(template string, replicas int) int {
	c.t.Helper()
	labels := map[string]string{"of": c.name}
	c.create(&clusterv1.MachineDeployment{ObjectMeta: c.meta(c.name + "-" + template), Spec: clusterv1.MachineDeploymentSpec{
		ClusterName: c.name, Replicas: new(int32(replicas)), Selector: metav1.LabelSelector{MatchLabels: labels},
		Template: clusterv1.MachineTemplateSpec{ObjectMeta: clusterv1.ObjectMeta{Labels: labels}, Spec: clusterv1.MachineSpec{
			ClusterName: c.name, Version: kubernetesVersion,
			Bootstrap: clusterv1.Bootstrap{DataSecretName: new("boot")}, InfrastructureRef: infraRef("AzureMachineTemplate", template),
		}},
	}})
	return replicas
}

func (c *cluster) awaitMachines(count int) (machines []*infrav1.AzureMachine) {
	c.t.Helper()
	list := &infrav1.AzureMachineList{}
	c.Eventually(func() ([]infrav1.AzureMachine, error) {
		err := c.Client.List(c.ctx, list, client.InNamespace(c.namespace), client.MatchingLabels{"of": c.name})
		return list.Items, err
	}).Should(HaveLen(count))
	for i := range list.Items {
		machines = append(machines, &list.Items[i])
	}
	return machines
}

// events returns a function for Eventually, which gives an object's events as "Reason: Message".
func (f *fixture) events(obj client.Object) func() ([]string, error) {
	return func() (texts []string, _ error) {
		events := &corev1.EventList{}
		err := f.Client.List(f.ctx, events, client.InNamespace(f.namespace), client.MatchingFields{"involvedObject.uid": string(obj.GetUID())})
		for _, event := range events.Items {
			texts = append(texts, event.Reason+": "+event.Message)
		}
		return texts, err
	}
}
