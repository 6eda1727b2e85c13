package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/takeover"
)

// format1 has the subscription that each snapshot of format 1 was taken in. Their records hold hashes of Azure IDs.
var format1 = map[string]string{
	"testdata/format1":         "00000000-0000-0000-0002-000000000001",
	"testdata/format1-private": "00000000-0000-0000-0002-000000000002",
}

// stored is a cluster that was loaded from a snapshot.
type stored struct {
	*cluster
	machines []*machine
	pools    []*infrav1.AzureMachinePool
	// since is when ASO had settled, just before the manager started.
	since     time.Time
	resources []string
	foreseen  forecast
}

func testStoredClusters(t *testing.T) {
	capz := []string{"testdata/capz"}
	if reference := os.Getenv("CAPASO_REFERENCE_DIR"); reference != "" {
		cases, err := filepath.Glob(filepath.Join(reference, "takeover", "*"))
		NewWithT(t).Expect(cases, err).NotTo(BeEmpty())
		capz = append(capz, cases...)
	}

	clusters := map[string]*stored{}
	managed, settled := map[string]*aksCluster{}, time.Time{}
	foreseenAKS := map[string]forecast{}
	var tampered, external *stored
	var edited *aksCluster
	first := newSerialFixture(t, alone)
	first.runManager("", nil)
	first.asAnotherProvider(func() {
		for _, dir := range slices.AppendSeq(capz, maps.Keys(format1)) {
			f := newSerialFixture(t, alone)
			if subscription, fixed := format1[dir]; fixed {
				f.useSubscription(subscription)
			}
			clusters[dir] = f.loadCluster(dir)
		}
		tampered = newSerialFixture(t, alone).loadCluster("testdata/capz")
		tampered.tamper()
		external = newSerialFixture(t, alone).loadCluster("testdata/capz")
		external.disownAndForget()
		clusters["tampered"], clusters["external"] = tampered, external
		for _, dir := range storedAKS(t) {
			managed[dir] = newSerialFixture(t, alone).loadAKS(dir)
		}
		edited = newSerialFixture(t, alone).loadAKS("testdata/capz-aks")
		edited.edit(edited.pools[0].capi, func() { edited.pools[0].capi.Spec.Replicas = new(int32(2)) })
		managed["edited"] = edited
		for dir, c := range managed {
			c.Eventually(c.asoObjects).Should(HaveEach(WithTransform(asoReasonOf, Equal("Succeeded"))))
			c.awaitQuiet()
			foreseenAKS[dir] = c.foresee()
		}
		settled = time.Now()
		for dir, c := range clusters {
			c.Eventually(c.asoObjects).Should(HaveEach(WithTransform(asoReasonOf, Equal("Succeeded"))))
			c.awaitQuiet()
			c.since, c.resources = time.Now(), c.Cloud.IDs(c.account)
			if format1[dir] == "" {
				c.foreseen = c.foresee()
			}
		}
	})

	for dir, c := range managed {
		t.Run("CAPZ AKS "+filepath.Base(dir), func(t *testing.T) {
			c.handTo(t)
			if c != edited {
				c.expectTakenOver(settled, foreseenAKS[dir])
				return
			}
			c.Expect(foreseenAKS[dir].informed.With(takeover.Update)).To(ConsistOf(HaveField("Fields", ConsistOf("count"))))
			c.Expect(foreseenAKS[dir].code).To(Equal(2))
			c.pools[0].awaitSize(2)
			c.expectAsForeseen(foreseenAKS[dir], settled)
		})
	}
	t.Run("CAPZ tampered", func(t *testing.T) {
		tampered.handTo(t)
		tampered.expectTamperingForeseen()
	})
	t.Run("CAPZ external", func(t *testing.T) {
		c, vm := external, external.machines[0]
		c.handTo(t)
		c.Expect(c.foreseen.informed.With(takeover.Adopt)).To(ContainElement(HaveField("ID", vm.vmID())))
		c.awaitReady(vm.azure)
		c.Expect(c.writesSince(c.since, c.account)).To(BeEmpty())
	})
	for dir := range format1 {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			c := clusters[dir]
			c.handTo(t)
			c.awaitAllReady()
			c.Consistently(func() []string { return c.writesSince(c.since, c.account) }).Should(BeEmpty())
			c.live()
		})
	}
	for _, dir := range capz {
		t.Run("CAPZ "+filepath.Base(dir), func(t *testing.T) {
			c := clusters[dir]
			c.handTo(t)
			c.awaitAllReady()
			c.expectAsForeseen(c.foreseen, c.since)
			c.Expect(c.foreseen.code).To(BeZero())
			c.Expect(c.writesSince(c.since, c.account)).To(BeEmpty())
			c.Expect(c.Cloud.IDs(c.account)).To(Equal(c.resources))
			c.Expect(c.azure.Status.Initialization.Provisioned).To(HaveValue(BeTrue()))
			c.Expect(c.azure.Status.FailureDomains.WasMap).To(BeFalse())
			c.live()
		})
	}
}

func (f *fixture) useSubscription(subscription string) {
	f.subscription, f.account = subscription, "/subscriptions/"+subscription
}

func (f *fixture) loadCluster(dir string) *stored {
	f.t.Helper()
	identities := f.seedGroup("hub") + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/"
	f.seed(identities+"cloud-provider-user-identity", azuresim.Document{"location": "eastus"})
	f.loadAzure(dir)
	f.loadObjects(dir)

	clusters, machines, pools := &infrav1.AzureClusterList{}, &infrav1.AzureMachineList{}, &infrav1.AzureMachinePoolList{}
	for _, list := range []client.ObjectList{clusters, machines, pools} {
		f.Expect(f.Client.List(f.ctx, list, client.InNamespace(f.namespace))).To(Succeed())
	}
	c := &stored{cluster: f.newCluster(clusters.Items[0].Name).withNodes()}
	c.azure = &clusters.Items[0]
	for i, azureMachine := range machines.Items {
		c.machines = append(c.machines, &machine{cluster: c.cluster, azure: &machines.Items[i], capi: &clusterv1.Machine{ObjectMeta: f.meta(azureMachine.Name)}})
	}
	for i := range pools.Items {
		c.pools = append(c.pools, &pools.Items[i])
	}
	return c
}

// disownAndForget gives the network to another controller, and leaves only a second machine to show that CAPZ has served the cluster.
func (c *stored) disownAndForget() {
	c.edit(c.azure, func() { annotate(c.azure, clusterv1.ManagedByAnnotation, "terraform") })
	m := c.machines[0].azure
	sibling := &infrav1.AzureMachine{ObjectMeta: c.meta("sibling"), Spec: *m.Spec.DeepCopy()}
	sibling.Labels, sibling.Spec.ProviderID = m.Labels, m.Spec.ProviderID+"-sibling"
	c.create(sibling)
	c.edit(m, func() { m.Spec.ProviderID = "" })
	c.Expect(c.Client.Status().Patch(c.ctx, m, client.RawPatch(types.MergePatchType, []byte(`{"status": null}`)))).To(Succeed())
}

// handTo gives the fixture to a parallel subtest.
func (f *fixture) handTo(t *testing.T) {
	t.Parallel()
	f.t, f.WithT = t, NewWithT(t)
	t.Cleanup(f.finish)
}

func (c *stored) awaitAllReady() {
	c.t.Helper()
	all := []conditioned{c.azure}
	for _, m := range c.machines {
		all = append(all, m.azure)
	}
	for _, pool := range c.pools {
		all = append(all, pool)
	}
	c.awaitReady(all...)
}

// live scales the cluster, replaces every machine and instance, and deletes it.
func (c *stored) live() {
	c.t.Helper()
	replacements := []conditioned{c.newControlPlane("new-cp").submit().azure, c.newWorker("new-worker").submit().azure}
	var oldInstances []string
	for _, pool := range c.pools {
		oldInstances = append(oldInstances, pool.Spec.ProviderIDList...)
		machinePool := &clusterv1.MachinePool{ObjectMeta: c.meta(pool.Name)}
		c.edit(machinePool, func() { machinePool.Spec.Replicas = new(*machinePool.Spec.Replicas + 1) })
		c.edit(pool, func() { pool.Spec.Template.VMSize = "Standard_D4s_v3" })
	}
	c.awaitReady(replacements...)
	for _, m := range c.machines {
		c.remove(m.capi)
	}
	for _, m := range c.machines {
		c.awaitGone(m.capi)
		c.Expect(m.resources()).To(BeEmpty())
	}
	for _, pool := range c.pools {
		c.awaitReady(pool)
	}
	c.Expect(slices.ContainsFunc(oldInstances, func(id string) bool { return c.inAzure(strings.TrimPrefix(id, "azure://")) != nil })).To(BeFalse())

	// Keeping the group shows that each resource is deleted for itself.
	c.edit(c.azure, func() { annotate(c.azure, infrav1.KeepResourceGroupAnnotation, "true") })
	c.down()
	c.Expect(c.leftovers()).To(ConsistOf(c.groupID()))
}
