package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

func TestARenamedAKSEntryKeepsItsResourceUnlessItNamesAnother(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newAKS(false, "names")
	pool := c.addPool("batch")
	replaceInFirst(pool.azure, `"azureName":"batch",`, "")
	replaceInFirst(pool.azure, `"name":"names-batch"`, `"name":"batch"`)
	c.submit().awaitApplied(c.owners()...)
	f.awaitQuiet()
	since := time.Now()
	rename := func(owner infrav1.Owner, from, to, spec string) error {
		f.Expect(f.read(owner)).To(Succeed())
		before := owner.DeepCopyObject().(client.Object)
		replaceInFirst(owner, `"name":"`+from+`"`, `"name":"`+to+`"`)
		c.apply(owner, fields{embedded: spec})
		return f.Client.Patch(f.ctx, owner, client.MergeFrom(before))
	}
	objectOf := func(id string) func() string {
		return func() (names string) {
			for _, obj := range f.listKinds(aksKinds[:2]) {
				if azureIDOf(&obj) == id {
					names += obj.GetName()
				}
			}
			return names
		}
	}

	f.Expect(rename(pool.azure, "batch", "jobs", "")).To(MatchError(ContainSubstring(`spec.resources[0].spec.azureName: Required value: if this is the entry batch renamed, set it to "batch"`)))
	f.Expect(rename(pool.azure, "batch", "jobs", "azureName: batch")).To(Succeed())
	f.Eventually(objectOf(pool.id())).Should(Equal("jobs"))
	c.awaitApplied(c.owners()...)
	f.awaitQuiet()
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())

	// A parent takes along the entries that name it as their owner, since ASO lets no object change that.
	f.Expect(rename(c.infra, "names", "group", "azureName: names")).To(Succeed())
	export := f.secret("names-aso-kubeconfig")
	f.edit(export, func() { export.Finalizers = []string{"example.test/slow-to-go"} })
	f.Expect(rename(c.plane, "names-aks", "cluster", "azureName: names-aks, owner: {name: group}")).To(Succeed())
	f.awaitNotReady(c.plane, "cannot overwrite Secret")
	f.edit(export, func() { export.Finalizers = nil })
	f.Expect(rename(c.pools[0].azure, "names-pool0", "system", "owner: {name: cluster}")).To(Succeed())
	f.Expect(rename(pool.azure, "jobs", "work", "owner: {name: cluster}")).To(Succeed())
	for id, name := range map[string]string{c.id(): "cluster", c.pools[0].id(): "system", pool.id(): "work"} {
		f.Eventually(objectOf(id)).Should(Equal(name))
	}
	c.awaitApplied(c.owners()...)
	f.awaitQuiet()
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())

	f.Expect(rename(pool.azure, "work", "fresh", "azureName: fresh")).To(Succeed())
	f.Eventually(func() []string { return f.writesSince(since, f.account) }).Should(HaveExactElements("PUT agentPools/fresh", "DELETE agentPools/batch"))
	c.down()
	f.expectNothingLeft()
}
