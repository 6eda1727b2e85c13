package e2e

import (
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

func subnets(list ...infrav1.SubnetSpec) func(*infrav1.AzureClusterSpec) {
	return func(spec *infrav1.AzureClusterSpec) { spec.NetworkSpec.Subnets = list }
}

func inGroup(name string) func(*infrav1.AzureClusterSpec) {
	return func(spec *infrav1.AzureClusterSpec) { spec.ResourceGroup = name }
}

func subnet(name string, role infrav1.SubnetRole, cidrs ...string) infrav1.SubnetSpec {
	return infrav1.SubnetSpec{Name: name, Role: role, CIDRBlocks: cidrs}
}

func rule(name string, priority int32, port string) infrav1.SecurityRule {
	return infrav1.SecurityRule{
		Name: name, Description: name, Priority: priority, Protocol: "Tcp", Direction: "Inbound",
		Source: "*", SourcePorts: "*", Destination: "*", DestinationPorts: port,
	}
}

func TestClusterComesUpAndGoesAway(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("whole").withNodes().submit()
	controlPlane, worker := c.newControlPlane("whole-cp").submit(), c.newWorker("whole-worker").submit()
	f.awaitReady(c.azure, controlPlane.azure, worker.azure)

	f.Expect(c.azure.Spec.ControlPlaneEndpoint.Host).To(Equal(f.inAzure(c.networkID("publicIPAddresses/pip-whole-apiserver")).String("properties.dnsSettings.fqdn")))
	f.Expect(c.azure.Status.Ready).To(BeTrue())
	f.Expect(c.azure.Status.FailureDomains.Items).To(HaveLen(3))
	for _, m := range []*machine{controlPlane, worker} {
		f.Eventually(func() (string, error) { err := f.read(m.capi); return m.capi.Status.Phase, err }).Should(Equal("Running"))
		f.Expect(m.azure.Spec.ProviderID).To(Equal("azure://" + m.vmID()))
		f.Expect(m.azure.Status.VMState).To(Equal(infrav1.Succeeded))
		f.Expect(m.azure.Status.Addresses).To(ContainElement(clusterv1.MachineAddress{
			Type: clusterv1.MachineInternalIP, Address: f.inAzure(m.nicID()).String("properties.ipConfigurations.properties.privateIPAddress"),
		}))
		f.Expect(f.writesSince(time.Time{}, m.vmID())).To(HaveLen(1))
	}
	for _, request := range f.Cloud.Requests(f.account) {
		f.Expect(request.IsWrite() && request.ErrorCode != "").To(BeFalse(), "%s lost a race: %s", request.ID, request.ErrorCode)
	}

	// The VMs got their bootstrap data, and no object has kept it.
	f.Expect(f.sentBody(worker.vmID()).String("properties.osProfile.customData")).To(Satisfy(holdsSecret))
	f.Expect(json.Marshal([]any{f.asoObjects(), controlPlane.azure, worker.azure})).NotTo(WithTransform(func(b []byte) string { return string(b) }, Satisfy(holdsSecret)))

	cloudConfig := &corev1.Secret{ObjectMeta: f.meta("whole-worker-azure-json")}
	f.Expect(f.read(cloudConfig)).To(Succeed())
	f.Expect(string(cloudConfig.Data["worker-node-azure.json"])).To(ContainSubstring(`"whole-vnet"`))

	worker.down()
	f.Expect(worker.resources()).To(BeEmpty())
	c.down()
	f.expectNothingLeft()
	f.awaitGone(cloudConfig, &corev1.Secret{ObjectMeta: f.meta("whole-aso-secret")})
}

func TestRemovingASubnetOrARuleDeletesOnlyThat(t *testing.T) {
	f := newFixture(t, calm)
	first, second := subnet("first", "node"), subnet("second", "node")
	first.NatGateway.Name, second.NatGateway.Name = "egress", "egress"
	second.SecurityGroup.SecurityRules = []infrav1.SecurityRule{rule("web", 300, "443"), rule("mail", 301, "25")}
	c := f.newCluster("prune", subnets(first, second), hosted).up()
	f.awaitQuiet()

	since := time.Now()
	f.edit(c.azure, func() {
		second.SecurityGroup.SecurityRules = second.SecurityGroup.SecurityRules[:1]
		// The second node subnet becomes the first, and must keep its addresses.
		c.azure.Spec.NetworkSpec.Subnets = []infrav1.SubnetSpec{second}
	})
	f.awaitReady(c.azure)
	f.awaitQuiet()
	f.Expect(f.writesSince(since, f.account)).To(ConsistOf("DELETE subnets/first", "DELETE securityRules/mail"))
	f.Expect(f.idsWith("first")).To(BeEmpty())
	f.Expect(f.idsWith("mail")).To(BeEmpty())

	// A rule can take the place, and the priority, of another.
	f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Subnets[0].SecurityGroup.SecurityRules[0].Name = "https" })
	f.awaitReady(c.azure)
	f.Expect(f.inAzure(c.networkID("networkSecurityGroups/prune-node-nsg")).Strings("properties.securityRules.name")).To(ConsistOf("https"))
}

func TestASubnetStaysWhileInUseAndThenGoesBeforeWhatItUses(t *testing.T) {
	f := newFixture(t, calm)
	all := []infrav1.SubnetSpec{subnet("a", "node"), subnet("b", "node")}
	c := f.newCluster("inuse", subnets(all...), hosted).up()
	m := c.newWorker("inuse-worker", func(spec *infrav1.AzureMachineSpec) { spec.SubnetName = "b" }).up()

	f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Subnets = all[:1] })
	f.awaitNotReady(c.azure, "InUseSubnetCannotBeDeleted", "inuse-worker-nic")
	f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Subnets = all })
	f.awaitReady(c.azure)
	f.Expect(f.Cloud.Creations(c.networkID("virtualNetworks/inuse-vnet/subnets/b"))).To(Equal(1))

	m.down()
	since := time.Now()
	f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Subnets = all[:1] })
	f.awaitReady(c.azure)
	f.Expect(f.writesSince(since, f.account)).To(HaveExactElements("DELETE subnets/b", HavePrefix("DELETE natGateways/"), HavePrefix("DELETE publicIPAddresses/")))
}

func TestTheSpecIsNeverRewrittenAndItsNamesAreExact(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("cidrs", inGroup("RG_Platform.Prod"), subnets(subnet("Nodes_A", "control-plane", "172.16.0.0/24"), subnet("nodes-a", "node", "172.16.1.0/24")),
		func(spec *infrav1.AzureClusterSpec) { spec.NetworkSpec.Vnet.CIDRBlocks = []string{"172.16.0.0/16"} })
	// While the subnets' operations are held, their objects have no status.
	release := f.Cloud.Inject(azuresim.Fault{Prefix: f.account, Type: azuresim.TypeSubnet, Effect: azuresim.HoldOperation})
	c.submit()
	submitted := c.azure.Spec.DeepCopy()
	f.awaitNotReady(c.azure, "VirtualNetworksSubnet", "creating")
	f.Consistently(func() (int64, error) { err := f.read(c.azure); return c.azure.Generation, err }).Should(BeEquivalentTo(1))

	release()
	f.awaitReady(c.azure)
	submitted.ControlPlaneEndpoint = c.azure.Spec.ControlPlaneEndpoint
	f.Expect(&c.azure.Spec).To(Equal(submitted))
	f.Expect(c.azure.Generation).To(BeEquivalentTo(2))
	f.Expect(f.Cloud.IDs(f.account)).To(ContainElements(
		f.account+"/resourceGroups/RG_Platform.Prod", c.networkID("virtualNetworks/cidrs-vnet/subnets/Nodes_A"), c.networkID("virtualNetworks/cidrs-vnet/subnets/nodes-a"),
	))
	c.down()
	f.expectNothingLeft()
}

func TestAGroupThatCannotBeReadIsNeverTakenAsAbsent(t *testing.T) {
	t.Parallel()
	for code, status := range map[string]int{"AuthorizationFailed": 403, "TooManyRequests": 429} {
		t.Run(code, func(t *testing.T) {
			f := newFixture(t, calm)
			group := f.seedGroup("theirs")
			mend := f.Cloud.Inject(azuresim.Fault{Prefix: group, Type: azuresim.TypeResourceGroup, Method: "GET", Status: status, Code: code})
			c := f.newBareCluster("unread", inGroup("theirs")).submit()
			f.awaitNotReady(c.azure, "theirs", code)
			f.Consistently(func() []string { return f.writesSince(time.Time{}, f.account) }).Should(BeEmpty())

			mend()
			f.awaitReady(c.azure)
			c.down()
			f.expectNothingLeft()
			f.Expect(f.inAzure(group).Object("tags")).To(BeEmpty())
		})
	}
}
