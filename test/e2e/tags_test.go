package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

func TestOthersTagsStayWhenOneOfOursGoes(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("tags", func(spec *infrav1.AzureClusterSpec) { spec.AdditionalTags = infrav1.Tags{"kept": "1", "dropped": "1"} }).up()
	m := c.newWorker("tags-worker").up()
	f.awaitQuiet()

	// ASO has seen neither tag. The policy ends, so that it cannot put back what a PUT loses.
	f.Cloud.AddTagPolicy(f.account, "policy", "1")()
	updated := []string{
		c.groupID(), c.networkID("virtualNetworks/tags-vnet"), c.networkID("natGateways/tags-node-natgw"),
		c.networkID("publicIPAddresses/pip-tags-apiserver"), c.networkID("loadBalancers/tags-public-lb"),
	}
	for _, id := range updated {
		f.Expect(f.Cloud.Update(id, func(resource azuresim.Document) { resource.Set("tags.manual", "1") })).To(Succeed())
	}

	since, before := time.Now(), f.Cloud.IDs(f.account)
	f.edit(c.azure, func() { delete(c.azure.Spec.AdditionalTags, "dropped") })
	for _, id := range updated {
		f.Eventually(func() azuresim.Document { return f.inAzure(id).Object("tags") }).ShouldNot(HaveKey("dropped"), id)
	}
	f.awaitReady(c.azure, m.azure)
	f.awaitQuiet()
	for _, id := range updated {
		f.Expect(f.inAzure(id).Object("tags")).To(And(HaveKey("kept"), HaveKey("policy"), HaveKey("manual")), id)
	}
	f.Expect(f.Cloud.IDs(f.account)).To(Equal(before))
	f.Expect(f.writesSince(since, f.account)).NotTo(ContainElement(ContainSubstring("tags-worker")))
	f.Eventually(f.condition(m.azure, "SpecApplied")).Should(And(HavePrefix("False"), ContainSubstring("additionalTags")))
}

func TestTheCloudProvidersAdditionsStayWhenOneOfOurRulesGoes(t *testing.T) {
	f := newFixture(t, rough)
	c := f.newSmallCluster("ccm", withRules(rule("web", 300, "443")), func(spec *infrav1.AzureClusterSpec) {
		spec.NetworkSpec.NodeOutboundLB = &infrav1.LoadBalancerSpec{FrontendIPsCount: new(int32(1))}
	}).up()
	m := c.newWorker("ccm-worker").up()
	f.awaitQuiet()

	securityGroup, routeTable, balancer := c.networkID("networkSecurityGroups/ccm-nsg"), c.networkID("routeTables/ccm-routetable"), c.networkID("loadBalancers/ccm")
	serviceRule := f.inAzure(securityGroup + "/securityRules/web").Object("properties")
	serviceRule.Set("priority", 500)
	theirs := []string{
		f.seed(securityGroup+"/securityRules/service", azuresim.Document{"properties": serviceRule}),
		f.seed(routeTable+"/routes/pods", azuresim.Document{"properties": azuresim.Document{
			"addressPrefix": "192.168.0.0/24", "nextHopType": "VirtualAppliance", "nextHopIpAddress": "10.1.0.4",
		}}),
	}
	pool := balancer + "/backendAddressPools/services"
	f.Expect(f.Cloud.Update(balancer, func(lb azuresim.Document) {
		lb.Append("properties.backendAddressPools", azuresim.Document{"name": "services"})
	})).To(Succeed())
	f.Expect(f.Cloud.AddLoadBalancerRule(balancer, "service", 80)).To(Succeed())
	f.Expect(f.Cloud.JoinPool(m.nicID(), pool)).To(Succeed())

	since := time.Now()
	f.restart(f.ASO)
	for _, id := range []string{securityGroup, routeTable, balancer, m.nicID()} {
		f.awaitRead(since, id)
	}
	f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Subnets[0].SecurityGroup.SecurityRules = nil })
	f.Eventually(func() []string { return f.idsWith("web") }).Should(BeEmpty())
	f.awaitReady(c.azure, m.azure)
	f.awaitQuiet()

	f.Expect(f.Cloud.IDs(f.account)).To(ContainElements(theirs))
	f.Expect(f.inAzure(balancer).Strings("properties.loadBalancingRules.name")).To(ConsistOf("service"))
	f.Expect(f.inAzure(m.nicID()).Strings("properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id")).To(ContainElement(pool))
}
