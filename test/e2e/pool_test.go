package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

func TestPoolScalesBothWaysAndLeavesNothingInTheUsersGroup(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode infrav1.OrchestrationMode) {
		f := newFixture(t, calm)
		f.seedGroup("theirs")
		c := f.newBareCluster("scale", inGroup("theirs")).withNodes().up()
		network := f.leftovers()
		p := c.newPool("workers", mode, 0)
		p.capi.Spec.FailureDomains = []string{"1", "2", "3"}
		p.up()
		f.Expect(f.inAzure(p.setID()).String("properties.orchestrationMode")).To(BeEquivalentTo(mode))

		three := p.scale(3)
		f.Expect(p.instances()).To(ConsistOf(HaveField("Zone", "1"), HaveField("Zone", "2"), HaveField("Zone", "3")))
		f.expectNoBootstrapDataInASO()
		f.Expect(three).To(ContainElements(p.scale(1)))
		p.scale(0)
		f.Expect(f.leftovers()).To(ConsistOf(append(network, p.setID())))
		p.scale(1)

		p.down()
		f.Expect(f.leftovers()).To(ConsistOf(network))
		c.down()
		f.expectNothingLeft()
	})
}
