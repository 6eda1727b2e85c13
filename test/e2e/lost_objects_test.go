package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// removeObjects deletes the ASO objects of resources whose owners are paused, and so make no new ones.
func (f *fixture) removeObjects(ids ...string) {
	f.t.Helper()
	for _, id := range ids {
		lost := f.asoObject(id)
		f.remove(lost)
		f.awaitGone(lost)
	}
}

// deleteWithout begins the deletion of a cluster that has lost some of its ASO objects.
func (f *fixture) deleteWithout(cluster *clusterv1.Cluster, owners []conditioned, ids ...string) {
	f.t.Helper()
	f.edit(cluster, func() { pauseByAnnotation(cluster, true) })
	f.awaitPaused(owners...)
	f.removeObjects(ids...)
	f.remove(cluster)
	f.edit(cluster, func() { pauseByAnnotation(cluster, false) })
}

func TestAChildStaysTheClustersWhileItsParentHasNoObject(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, typed bool) {
		f := newFixture(t, calm)
		c := f.newAKS(typed, "bare")
		pool := c.addPool("batch")
		if !typed {
			f.addEntry(c.infra, "VirtualNetwork", "net", "owner: {name: bare}, location: eastus, addressSpace: {addressPrefixes: [10.20.0.0/16]}")
			f.addEntry(c.infra, "VirtualNetworksSubnet", "sub", "owner: {name: net}, addressPrefix: 10.20.0.0/24")
		}
		c.submit().awaitApplied(c.owners()...)
		f.awaitQuiet()
		since := time.Now()
		vnets := f.idsOf("virtualNetworks", f.account+"/resourceGroups/bare")
		f.Expect(vnets).To(HaveLen(1))
		f.loseObject(vnets[0])
		f.loseObject(c.id())
		c.awaitApplied(c.owners()...)

		// A paused control plane makes no new object, and without one the pool could not be proved.
		f.edit(c.plane, func() { annotate(c.plane, clusterv1.PausedAnnotation, "") })
		f.awaitPaused(c.plane)
		f.removeObjects(c.id())
		f.remove(pool.capi)
		f.awaitNotReady(pool.azure, "waiting for the control plane to make the AKS cluster's ASO object again")
		f.edit(c.plane, func() { delete(c.plane.GetAnnotations(), clusterv1.PausedAnnotation) })
		f.awaitGone(pool.azure)
		f.Expect(f.writesSince(since, f.account)).To(ConsistOf("DELETE agentPools/batch"))
		c.down()
		f.expectNothingLeft()
	})
}

func TestARetainedVolumeKeepsAGroupThatHasLostItsObject(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("retain")
	_, disk := c.withVolume(corev1.PersistentVolumeReclaimRetain)
	f.deleteWithout(c.capi, []conditioned{c.azure}, c.groupID())
	f.awaitGone(c.capi)
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), disk))
}

func TestAnAKSClusterThatHasLostItsObjectsLosesNoRetainedVolume(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, typed bool) {
		f := newFixture(t, calm)
		c := f.newAKS(typed, "retain").submit()
		c.awaitApplied(c.owners()...)
		group := f.account + "/resourceGroups/retain"
		_, dropVolume := c.addVolume("data", f.inAzure(c.id()).String("properties.nodeResourceGroup"), corev1.PersistentVolumeReclaimRetain)
		outside, _ := c.addVolume("archive", c.name, corev1.PersistentVolumeReclaimRetain)
		f.deleteWithout(c.capi, c.owners(), c.id(), group)
		f.awaitNotReady(c.plane, "RetainedVolumes", "PersistentVolume "+f.namespace+"-data")
		f.Expect(f.writesSince(f.began, f.account)).NotTo(ContainElement(HavePrefix("DELETE")))
		dropVolume()
		f.awaitGone(c.objects()...)
		f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(group, outside))
	})
}

func TestAKSOwnersThatGoWithoutTheirClusterFindALostGroupFirst(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newAKS(false, "parts").submit()
	c.awaitApplied(c.owners()...)
	group := f.account + "/resourceGroups/parts"
	outside, _ := c.addVolume("archive", c.name, corev1.PersistentVolumeReclaimRetain)
	f.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
	f.awaitPaused(c.owners()...)
	f.removeObjects(group)
	f.remove(c.infra, c.plane, c.pools[0].azure)
	f.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
	f.awaitGone(c.infra)
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(group, outside))
}

func TestAnAKSClusterWaitsForAGroupWhoseOwnerCannotReplaceItsObject(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newAKS(false, "held")
	*resourcesOf(c.infra) = append(*resourcesOf(c.infra), f.raw(entry("resources.azure.com/v1api20200601", "ResourceGroup", "data", "location: eastus")))
	c.submit().awaitApplied(c.owners()...)
	group := f.account + "/resourceGroups/data"
	disk, _ := c.addVolume("archive", "data", corev1.PersistentVolumeReclaimRetain)
	f.edit(c.infra, func() { annotate(c.infra, clusterv1.PausedAnnotation, "") })
	f.awaitPaused(c.infra)
	f.removeObjects(group)
	f.remove(c.plane)
	f.Eventually(func() (*metav1.Time, error) { err := f.read(c.plane); return c.plane.GetDeletionTimestamp(), err }).ShouldNot(BeNil())
	f.remove(c.pools[0].capi)
	f.awaitNotReady(c.pools[0].azure, "the resource group data has no ASO object")
	f.edit(c.infra, func() { delete(c.infra.GetAnnotations(), clusterv1.PausedAnnotation) })
	c.down()
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(group, disk))
}

func TestAnAKSClusterInAGroupThatIsOnlyReadIsFoundAgainAndDeleted(t *testing.T) {
	f := newFixture(t, calm)
	group, c := f.seedGroup("guest"), f.newAKS(false, "guest")
	onlyRead(c.infra)
	c.submit().awaitApplied(c.owners()...)
	f.deleteWithout(c.capi, c.owners(), c.id(), group)
	f.awaitGone(c.objects()...)
	f.expectNothingLeft()
}

// The namespace takes the object of what is not ours at once.
func TestAnAKSClusterThatIsOnlyReadKeepsItsPoolsWhenTheNamespaceGoes(t *testing.T) {
	f := newFixture(t, calm)
	host := f.newAKS(false, "host").submit()
	host.awaitApplied(host.owners()...)
	other := f.inAnotherNamespace()
	guest := other.newAKS(false, "host")
	guest.pools = nil
	pool := guest.addPool("ours")
	onlyRead(guest.infra)
	onlyRead(guest.plane)
	guest.submit().awaitApplied(pool.azure)
	since, namespace := time.Now(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: other.namespace}}
	f.remove(namespace)
	f.awaitGone(namespace)
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())
}

func TestAKeptAKSClusterThatHasLostItsObjectKeepsItsPools(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newAKS(false, "kept")
	annotate(c.plane, infrav1.AzureResourcesAnnotation, infrav1.KeepResources)
	c.submit().awaitApplied(c.owners()...)
	// A pool that comes later has the cluster's tag, and so needs no parent for its proof.
	late := c.addPool("late")
	f.create(late.azure, late.capi)
	c.awaitApplied(c.owners()...)
	f.deleteWithout(c.capi, c.owners(), c.id())
	f.awaitGone(c.objects()...)
	f.Expect(f.writesSince(f.began, f.account)).NotTo(ContainElement(HavePrefix("DELETE")))
}

func TestAnAKSClusterWhoseObjectCannotBeMadeAgainWaitsForAPerson(t *testing.T) {
	t.Parallel()
	for name, kept := range map[string]bool{"to be deleted": false, "its control plane is kept": true} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, calm)
			c := f.newAKS(false, "doomed")
			if kept {
				annotate(c.plane, infrav1.AzureResourcesAnnotation, infrav1.KeepResources)
			}
			c.submit().awaitApplied(c.owners()...)
			var stays []string
			if kept {
				stays = f.Cloud.IDs(f.account)
			}
			f.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
			f.awaitPaused(c.owners()...)
			f.removeObjects(c.id())
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}}
			f.remove(namespace)
			f.Eventually(func() (*metav1.Time, error) { err := f.read(c.plane); return c.plane.GetDeletionTimestamp(), err }).ShouldNot(BeNil())
			f.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
			f.awaitNotReady(c.plane, "RetainedVolumes", "cannot be made again", infrav1.KeepResourceGroupAnnotation+"=false")
			f.Expect(f.writesSince(f.began, f.account)).NotTo(ContainElement(HavePrefix("DELETE")))
			f.edit(c.infra, func() { annotate(c.infra, infrav1.KeepResourceGroupAnnotation, "false") })
			f.awaitGone(namespace)
			f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(stays))
		})
	}
}
