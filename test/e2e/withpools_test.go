package e2e

import (
	"strings"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// poolPair is a Uniform and a Flexible pool of one cluster.
type poolPair struct {
	*cluster
	capi  []*clusterv1.MachinePool
	azure []*infrav1.AzureMachinePool
}

// withPools adds a pool of each mode, with one instance each, and waits until they are ready.
func (c *cluster) withPools() *poolPair {
	c.t.Helper()
	pair := c.submitPools()
	c.awaitReady(pair.objects()...)
	return pair
}

func (c *cluster) submitPools() *poolPair {
	pair := &poolPair{cluster: c}
	for _, mode := range []infrav1.OrchestrationMode{infrav1.OrchestrationUniform, infrav1.OrchestrationFlexible} {
		p := c.newPool(c.name+"-"+strings.ToLower(string(mode)), mode, 1)
		if c.extended {
			c.extendPool(&p.azure.Spec)
		}
		p.submit()
		pair.capi, pair.azure = append(pair.capi, p.capi), append(pair.azure, p.azure)
	}
	return pair
}

func (p *poolPair) objects() []conditioned { return []conditioned{p.azure[0], p.azure[1]} }

// awaitMovable waits until every instance has a Machine with a Node, as clusterctl demands.
func (p *poolPair) awaitMovable() {
	p.t.Helper()
	for _, pool := range p.capi {
		p.Eventually(func(g Gomega) {
			machines := &clusterv1.MachineList{}
			g.Expect(p.Client.List(p.ctx, machines, client.InNamespace(p.namespace), client.MatchingLabels{clusterv1.MachinePoolNameLabel: pool.Name})).To(Succeed())
			g.Expect(machines.Items).To(HaveEach(HaveField("Status.NodeRef.Name", Not(BeEmpty()))))
		}).Should(Succeed())
	}
}

func (p *poolPair) scaleTo(replicas int32) {
	p.t.Helper()
	for _, pool := range p.capi {
		p.edit(pool, func() { pool.Spec.Replicas = &replicas })
	}
	for _, pool := range p.azure {
		p.Eventually(func() ([]string, error) { err := p.read(pool); return pool.Spec.ProviderIDList, err }).Should(HaveLen(int(replicas)))
		p.awaitReady(pool)
	}
}
