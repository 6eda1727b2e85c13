package e2e

import (
	"errors"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

func TestRulesSwapPrioritiesWithoutARefusal(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("swap", withRules(rule("web", 300, "443"), rule("db", 301, "5432"))).up()
	f.edit(c.azure, func() { withRules(rule("web", 301, "443"), rule("db", 300, "5432"))(&c.azure.Spec) })
	f.awaitReady(c.azure)
	for name, priority := range map[string]int{"web": 301, "db": 300} {
		f.Expect(f.inAzure(c.networkID("networkSecurityGroups/swap-nsg/securityRules/" + name)).Int("properties.priority")).To(Equal(priority))
	}
	f.Expect(f.warnings(c.azure)).To(BeEmpty())
}

func TestANICThatFailsOrGoesBeforeItsVMIsMadeIsMended(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("nics").up()
	failed, deleted := c.newWorker("failed"), c.newWorker("deleted")
	lift := f.Cloud.Inject(azuresim.Fault{Prefix: f.account, Type: azuresim.TypeVM, Method: "PUT", Status: 500})
	for _, m := range []*machine{failed.submit(), deleted.submit()} {
		f.Eventually(func() []string { return f.writesSince(time.Time{}, m.vmID()) }).ShouldNot(BeEmpty())
	}
	f.Expect(errors.Join(f.Cloud.Fail(failed.nicID()), f.Cloud.Remove(deleted.nicID()))).To(Succeed())
	lift()
	f.awaitReady(failed.azure, deleted.azure)
	f.Expect(f.inAzure(failed.nicID()).String("properties.provisioningState")).To(Equal("Succeeded"))
}

func TestANICLeavesItsBackendPoolWhileItsVMIsRefused(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("quota", func(spec *infrav1.AzureClusterSpec) {
		spec.NetworkSpec.NodeOutboundLB, spec.NetworkSpec.Subnets[0].ID = &infrav1.LoadBalancerSpec{FrontendIPsCount: new(int32(1))}, "no-gateway"
	}).up()
	members := func() []string {
		return f.inAzure(c.networkID("loadBalancers/quota")).Strings("properties.backendAddressPools.properties.backendIPConfigurations.id")
	}
	lift := f.Cloud.Inject(azuresim.Fault{Prefix: f.account, Type: azuresim.TypeVM, Method: "PUT", Status: 409, Code: "OperationNotAllowed"})
	m := c.newWorker("quota-worker").submit()
	f.awaitNotReady(m.azure, "OperationNotAllowed")
	f.Eventually(members).Should(BeEmpty())
	lift()
	f.awaitReady(m.azure)
	f.Expect(members()).To(HaveLen(1))
	f.Expect(f.warnings(m.azure)).To(ConsistOf(HavePrefix("OperationNotAllowed")))
}

func TestASetThatItsOwnWriteLeftFailedIsWrittenAgain(t *testing.T) {
	f := newFixture(t, calm)
	p := f.newBareCluster("stuck").submit().newPool("workers", infrav1.OrchestrationUniform, 1).submit()
	f.awaitReady(p.azure)
	ids := p.providerIDs()
	f.Cloud.Inject(azuresim.Fault{Prefix: p.setID(), Method: "PUT", Count: 1, Effect: azuresim.FailOperation, Code: "ZonalAllocationFailed"})
	f.edit(p.azure, func() { p.azure.Spec.AdditionalTags = infrav1.Tags{"team": "a"} })
	f.awaitNotReady(p.azure, "ZonalAllocationFailed")
	f.awaitReady(p.azure)
	f.Expect(f.inAzure(p.setID()).String("properties.provisioningState")).To(Equal("Succeeded"))
	f.Expect(p.providerIDs()).To(Equal(ids))
}

func TestAMillionReplicasAreRefusedAndMakeNothing(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("million").submit()
	pools := []*pool{c.newPool("flexible", infrav1.OrchestrationFlexible, 0).submit(), c.newPool("uniform", infrav1.OrchestrationUniform, 0).submit()}
	for _, p := range pools {
		f.awaitReady(p.azure)
		f.Expect(p.azure.Status.Capacity.Cpu().Value()).To(BeEquivalentTo(2), "the autoscaler needs this to scale from zero")
		since := time.Now()
		p.setReplicas(1_000_000)
		f.awaitNotReady(p.azure, "spec.replicas", "holds 1000")
		p.setReplicas(0)
		f.awaitReady(p.azure)
		f.Expect(p.members()).To(BeEmpty())
		f.Expect(f.writesSince(since, p.setID())).To(BeEmpty())
	}
}

func TestAUniformSetLosesWhatLeavesItsSpecAndGainsNoZone(t *testing.T) {
	f := newFixture(t, calm)
	f.useSubscription("ABCDEF" + f.subscription[6:]) // Nodes have it in lower case.
	c := f.newBareCluster("edits").withNodes().submit()
	f.Cloud.ReuseInstanceIDs(f.account)
	p := c.newPool("workers", infrav1.OrchestrationUniform, 1, func(spec *infrav1.AzureMachinePoolSpec) {
		spec.Identity, spec.Template.TerminateNotificationTimeout = infrav1.VMIdentitySystemAssigned, new(5)
	})
	p.capi.Spec.FailureDomains = []string{"1"}
	p.up()
	f.edit(p.capi, func() { p.capi.Spec.FailureDomains = []string{"1", "2"} })
	f.edit(p.azure, func() {
		p.azure.Spec.Identity, p.azure.Spec.Template.TerminateNotificationTimeout = infrav1.VMIdentityNone, nil
	})
	f.Eventually(p.providerIDs).Should(ConsistOf(And(HaveSuffix("/1"), ContainSubstring("abcdef"))))
	p.awaitSize(1)
	set := f.inAzure(p.setID())
	f.Expect(set.String("identity.type")).To(Equal("None"))
	f.Expect(set.Bool("properties.virtualMachineProfile.scheduledEventsProfile.terminateNotificationProfile.enable")).To(BeFalse())
	f.Expect(f.condition(p.azure, "SpecApplied")()).To(ContainSubstring("cannot gain a zone"))

	// Azure gives out the number 0 again, and no Node points to it.
	f.Workloads.SetBehaviour(f.namespace, c.name, workload.Behaviour{NeverJoins: func(i azuresim.Instance) bool { return strings.HasSuffix(i.ID, "/0") }})
	p.setReplicas(2)
	f.Eventually(p.members).Should(ConsistOf(HaveField("Spec.InstanceID", "0"), HaveField("Spec.InstanceID", "1")))
}

func TestTwoPoolsThatComeToOneScaleSetAreNamed(t *testing.T) {
	f := newFixture(t, calm)
	c, windows := f.newBareCluster("names").submit(), func(spec *infrav1.AzureMachinePoolSpec) { spec.Template.OSDisk.OSType = "Windows" }
	f.awaitReady(c.newPool("small-windows", infrav1.OrchestrationUniform, 0, windows).submit().azure)
	second := c.newPool("large-windows", infrav1.OrchestrationUniform, 0, windows).submit()
	f.awaitNotReady(second.azure, "small-windows and large-windows", "win-ndows")
	f.remove(second.capi)
	f.awaitGone(second.azure)
	f.Expect(f.idsWith("win-ndows")).To(HaveLen(1))
}
