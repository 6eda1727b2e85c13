package e2e

import (
	"fmt"
	"path"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

func inRegion(name string) func(*infrav1.AzureClusterSpec) {
	return func(spec *infrav1.AzureClusterSpec) { spec.Location = name }
}

func (m *machine) availabilitySet() string {
	return m.cluster.inAzure(m.vmID()).String("properties.availabilitySet.id")
}

func TestControlPlaneMachinesShareASetAndGetDistinctSSHPorts(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newLeanCluster("trio", inRegion("westus")).submit()
	machines := []*machine{c.newControlPlane("cp-a").submit(), c.newControlPlane("cp-b").submit(), c.newControlPlane("cp-c").submit()}
	spot := c.newWorker("spot", func(spec *infrav1.AzureMachineSpec) { spec.SpotVMOptions = &infrav1.SpotVMOptions{} }).submit()
	zonal := c.newWorker("zonal")
	zonal.capi.Spec.FailureDomain = "1"
	zonal.submit()

	set := c.computeID("availabilitySets/trio_control-plane-as")
	for _, m := range machines {
		f.awaitReady(m.azure)
		f.Expect(m.availabilitySet()).To(Equal(set))
	}
	f.Expect(f.inAzure(set).Int("properties.platformFaultDomainCount")).To(Equal(3))
	var ports []int
	for _, natRule := range f.inAzure(c.networkID("loadBalancers/trio-public-lb")).Objects("properties.inboundNatRules") {
		ports = append(ports, natRule.Int("properties.frontendPort"))
	}
	f.Expect(ports).To(ConsistOf(22, 2201, 2202))

	// Azure puts neither of these in a set. It also refuses the zone, which this region lacks.
	f.awaitReady(spot.azure)
	f.awaitNotReady(zonal.azure, "LocationNotSupportAvailabilityZones")
	f.Expect(f.idsWith("-as")).To(ConsistOf(set))
	for _, m := range []*machine{spot, zonal} {
		f.Expect(f.Cloud.Requests(m.vmID())).NotTo(ContainElement(Satisfy(func(r azuresim.Request) bool { return r.Body.Has("properties.availabilitySet") })))
	}
	c.down()
	f.expectNothingLeft()
}

func TestAnAvailabilitySetGoesOnlyWithItsLastVM(t *testing.T) {
	f := newFixture(t, calm)
	f.seedGroup("theirs")
	c := f.newSmallCluster("sets", inRegion("ukwest"), inGroup("theirs")).up()
	first, last, other := c.newWorker("first").submit(), c.newWorker("last").submit(), c.newWorker("other")
	other.capi.Labels[clusterv1.MachineDeploymentNameLabel] = "others"
	f.awaitReady(first.azure, last.azure, other.submit().azure)
	set := c.computeID("availabilitySets/sets_workers-as")
	f.Expect([]string{first.availabilitySet(), last.availabilitySet()}).To(HaveEach(set))
	f.Expect(path.Base(other.availabilitySet())).To(Equal("sets_others-as"))
	f.Expect(f.inAzure(set).Int("properties.platformFaultDomainCount")).To(Equal(2))
	first.down()
	f.Expect(f.inAzure(set)).NotTo(BeNil())

	// One machine comes as the last one goes, and another when the set is already being deleted.
	for i, moment := range []func(){
		func() {},
		func() {
			f.Eventually(func() []azuresim.Request { return f.Cloud.Requests(set) }).WithPolling(20 * time.Millisecond).Should(ContainElement(HaveField("Method", "DELETE")))
		},
	} {
		f.remove(last.capi)
		moment()
		next := c.newWorker(fmt.Sprint("next-", i)).up()
		f.awaitGone(last.azure)
		f.Expect(next.availabilitySet()).To(Equal(set))
		last = next
	}

	// Two that leave together must not each count on the other.
	twin := c.newWorker("twin").up()
	f.remove(last.capi, twin.capi)
	f.awaitGone(last.azure, twin.azure)
	f.Expect(f.idsWith("-as")).To(ConsistOf(other.availabilitySet()))
	for _, request := range f.Cloud.Requests(f.account) {
		f.Expect(request.IsWrite() && request.ErrorCode != "").To(BeFalse(), "%s %s lost a race: %s", request.Method, request.ID, request.ErrorCode)
	}
	c.down()
	f.expectNothingLeft()
}
