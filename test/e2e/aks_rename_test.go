package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const slowToGo = "example.test/slow-to-go"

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
	f.edit(export, func() { export.Finalizers = []string{slowToGo} })
	old := f.asoObject(c.id())
	f.edit(old, func() { controllerutil.AddFinalizer(old, slowToGo) })
	f.Expect(rename(c.plane, "names-aks", "renamed", "azureName: names-aks, owner: {name: group}")).To(Succeed())
	f.awaitNotReady(c.plane, "cannot overwrite Secret")
	// Two objects stand for the AKS cluster just now. To its pools, neither is the other's rival.
	f.awaitQuiet()
	f.Expect(f.warnings(pool.azure)).NotTo(ContainElement(HavePrefix("NotOwned")))
	f.edit(old, func() { controllerutil.RemoveFinalizer(old, slowToGo) })
	f.awaitGone(old)
	f.Eventually(func() (*metav1.Time, error) { err := f.read(export); return export.DeletionTimestamp, err }).ShouldNot(BeNil())
	f.edit(export, func() { export.Finalizers = nil })
	f.Expect(rename(c.pools[0].azure, "names-pool0", "system", "owner: {name: renamed}")).To(Succeed())
	f.Expect(rename(pool.azure, "jobs", "work", "owner: {name: renamed}")).To(Succeed())
	for id, name := range map[string]string{c.id(): "renamed", c.pools[0].id(): "system", pool.id(): "work"} {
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
