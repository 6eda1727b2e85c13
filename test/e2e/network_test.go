package e2e

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

const nicSubnet = "properties.ipConfigurations.properties.subnet.id"

// onVnet names a vnet and its subnets "cp" and "nodes", and says nothing of their addresses.
func onVnet(group, name string) func(*infrav1.AzureClusterSpec) {
	return func(spec *infrav1.AzureClusterSpec) {
		spec.NetworkSpec.Vnet = infrav1.VnetSpec{ResourceGroup: group, Name: name}
		spec.NetworkSpec.Subnets = []infrav1.SubnetSpec{subnet("cp", "control-plane"), subnet("nodes", "node")}
	}
}

func (f *fixture) seedSharedVnet(groupID string) string {
	f.t.Helper()
	return f.seedVnet(groupID, "shared-vnet", "172.30.0.0/16", "cp", "172.30.0.0/24", "nodes", "172.30.1.0/24")
}

func TestTheUsersGroupVnetAndPublicIPAreOnlyRead(t *testing.T) {
	f := newFixture(t, calm)
	group := f.seedGroup("theirs")
	vnet := f.seedSharedVnet(group)
	ip := f.seed(group+"/providers/Microsoft.Network/publicIPAddresses/their-ip", azuresim.Document{
		"location": "eastus", "sku": azuresim.Document{"name": "Standard"},
		"properties": azuresim.Document{"publicIPAllocationMethod": "Static", "dnsSettings": azuresim.Document{"domainNameLabel": "their-api"}},
	})
	c := f.newCluster("guest", inGroup("theirs"), onVnet("", "shared-vnet"), func(spec *infrav1.AzureClusterSpec) {
		spec.NetworkSpec.APIServerLB = &infrav1.LoadBalancerSpec{FrontendIPs: []infrav1.FrontendIP{{Name: "front", PublicIP: &infrav1.PublicIPSpec{Name: "their-ip"}}}}
	}).up()
	m := c.newControlPlane("guest-cp").up()

	f.Expect(c.azure.Spec.ControlPlaneEndpoint.Host).To(Equal("their-api.eastus.cloudapp.azure.com"))
	f.Expect(f.inAzure(c.networkID("loadBalancers/guest-public-lb")).String("properties.frontendIPConfigurations.properties.publicIPAddress.id")).To(Equal(ip))
	f.Expect(f.inAzure(m.nicID()).String(nicSubnet)).To(Equal(vnet + "/subnets/cp"))
	c.down()
	f.expectNothingLeft()
	f.Expect(f.writesSince(time.Time{}, vnet)).To(BeEmpty())
}

func TestARoutedVnetInAnotherGroupGetsNothingThatCannotBeAttached(t *testing.T) {
	f := newFixture(t, calm)
	group := f.seedGroup("network")
	nodes := f.seedSharedVnet(group) + "/subnets/nodes"
	routes := f.seed(group+"/providers/Microsoft.Network/routeTables/firewall", azuresim.Document{"location": "eastus"})
	f.Expect(f.Cloud.Update(nodes, func(subnet azuresim.Document) { subnet.Set("properties.routeTable.id", routes) })).To(Succeed())
	c := f.newCluster("routed", onVnet("network", "shared-vnet")).up()
	f.Expect(f.leftovers()).To(ConsistOf(c.groupID(), c.networkID("publicIPAddresses/pip-routed-apiserver"), c.networkID("loadBalancers/routed-public-lb")))

	m := c.newWorker("routed-worker").up()
	f.Expect(f.inAzure(m.nicID()).String(nicSubnet)).To(Equal(nodes))
	c.down()
	f.expectNothingLeft()
	f.Expect(f.writesSince(time.Time{}, group)).To(BeEmpty())
}

func TestAPrivateClusterTakesItsAddressFromItsSubnetAndLinksItsPeer(t *testing.T) {
	f := newFixture(t, calm)
	peer := f.seedVnet(f.seedGroup("management"), "management-vnet", "172.30.0.0/16")
	c := f.newCluster("private", subnets(subnet("cp", "control-plane", "192.168.8.0/24"), subnet("nodes", "node", "192.168.9.0/24")),
		func(spec *infrav1.AzureClusterSpec) {
			spec.NetworkSpec.Vnet.CIDRBlocks = []string{"192.168.8.0/22"}
			spec.NetworkSpec.Vnet.Peerings = []infrav1.VnetPeeringSpec{{ResourceGroup: "management", RemoteVnetName: "management-vnet"}}
			spec.NetworkSpec.APIServerLB = &infrav1.LoadBalancerSpec{Type: infrav1.InternalLB}
		}).up()

	zone := c.networkID("privateDnsZones/private.capz.io")
	address := f.inAzure(c.networkID("loadBalancers/private-internal-lb")).String("properties.frontendIPConfigurations.properties.privateIPAddress")
	f.Expect(netip.ParseAddr(address)).To(Satisfy(netip.MustParsePrefix("192.168.8.0/24").Contains))
	f.Expect(c.azure.Spec.ControlPlaneEndpoint.Host).To(Equal("apiserver.private.capz.io"))
	f.Expect(f.inAzure(zone + "/A/apiserver").Strings("properties.aRecords.ipv4Address")).To(ConsistOf(address))
	f.Expect(f.inAzure(zone + "/virtualNetworkLinks/management-vnet-link").String("properties.virtualNetwork.id")).To(Equal(peer))
	f.Expect(f.idsWith("-To-")).To(HaveLen(2))
	c.down()
	f.expectNothingLeft()
}

// external hands the AzureCluster to someone else. Call it before submit.
func (c *cluster) external() *cluster {
	annotate(c.azure, clusterv1.ManagedByAnnotation, "terraform")
	return c
}

func TestAnExternallyManagedClusterHasMachinesAndIsNeverWritten(t *testing.T) {
	f := newFixture(t, calm)
	vnet := f.seedSharedVnet(f.seedGroup("external"))
	c := f.newCluster("external", onVnet("", "shared-vnet"), func(spec *infrav1.AzureClusterSpec) {
		spec.ControlPlaneEndpoint = infrav1.APIEndpoint{Host: "api.example.test", Port: 6443}
	}).external().submit()
	before := c.azure.DeepCopy()
	c.azure.Status.Ready, c.azure.Status.Initialization.Provisioned = true, new(true)
	f.Expect(f.Client.Status().Patch(f.ctx, c.azure, client.MergeFrom(before))).To(Succeed())

	first, second := c.newWorker("first").submit(), c.newWorker("second").submit()
	f.awaitReady(first.azure, second.azure)
	f.Expect(f.inAzure(first.nicID()).String(nicSubnet)).To(Equal(vnet + "/subnets/nodes"))
	first.down()
	// Whoever manages the cluster has published no failure domain, so the machines are in an availability set.
	f.Expect(f.leftovers()).To(ConsistOf(append(second.resources(), c.computeID("availabilitySets/external_workers-as"))))

	f.Expect(f.read(c.azure)).To(Succeed())
	f.Expect(c.azure.ManagedFields).NotTo(ContainElement(Satisfy(func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == "capaso" })))
	f.Expect(c.azure.Finalizers).To(BeEmpty())
	f.Expect(c.azure.Status.Conditions).To(BeEmpty())
	c.down()
	f.expectNothingLeft()
	f.awaitGone(f.secret("external-aso-secret"))
}

func TestADisabledControlPlaneWaitsForSomeoneElsesEndpoint(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("hosted", func(spec *infrav1.AzureClusterSpec) { spec.ControlPlaneEnabled = new(false) }).submit()
	f.awaitNotReady(c.azure, "spec.controlPlaneEndpoint")
	f.Expect(c.azure.Status.Ready).To(BeFalse())

	f.edit(c.capi, func() { c.capi.Spec.ControlPlaneEndpoint = clusterv1.APIEndpoint{Host: "api.example.test", Port: 443} })
	f.awaitReady(c.azure)
	c.newWorker("hosted-worker").up()
	f.Expect(f.Cloud.IDs(f.account)).NotTo(ContainElement(MatchRegexp("loadBalancers|apiserver|controlplane")))
}

func TestAClusterInAnotherCloudTalksOnlyToThatCloud(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newLeanCluster("china", func(spec *infrav1.AzureClusterSpec) {
		spec.AzureEnvironment, spec.Location = "AzureChinaCloud", "chinanorth3"
	}).up()
	c.newWorker("china-worker").up()
	f.Expect(c.azure.Spec.ControlPlaneEndpoint.Host).To(HaveSuffix(".chinanorth3.cloudapp.chinacloudapi.cn"))
	f.Eventually(f.cloudConfig("china-worker")).Should(HaveKeyWithValue("cloud", "AzureChinaCloud"))
	c.down()
	f.expectNothingLeft()
	f.Expect(f.Cloud.Requests(f.account)).To(HaveEach(HaveField("Host", "management.chinacloudapi.cn")))
}

func TestALongAndDottedClusterNameGetsLegalNamesOrARefusal(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("eu."+strings.Repeat("long-name0", 6), inRegion("westus"), inGroup("short"))
	f.Expect(f.Client.Create(f.ctx, c.azure)).To(MatchError(And(ContainSubstring("metadata.name"), ContainSubstring("2 to 44 lower-case letters"))))

	// Only the AzureCluster's name is limited.
	c.azure.Name, c.capi.Spec.InfrastructureRef.Name = "short", "short"
	c.up().newControlPlane("short-cp").up()
	f.Expect(c.azure.Spec.ControlPlaneEndpoint.Host).To(And(
		MatchRegexp(`^[a-z][a-z0-9-]{1,61}[a-z0-9]\.westus\.cloudapp\.azure\.com$`),
		Equal(f.inAzure(c.networkID("publicIPAddresses/pip-short-apiserver")).String("properties.dnsSettings.fqdn")),
	))
}
