package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// The tests here take away what ties the objects to each other: owner references, annotations, or the Cluster.

func (f *fixture) mergePatch(obj client.Object, body string) {
	f.t.Helper()
	f.Eventually(func() error {
		return final(client.IgnoreNotFound(f.Client.Patch(f.ctx, obj, client.RawPatch(types.MergePatchType, []byte(body)))))
	}).Should(Succeed())
}

func TestARestoreFromBackupChangesNothing(t *testing.T) {
	f := newFixture(t, calm)
	f.seedGroup("theirs")
	c := f.newSmallCluster("restore", inGroup("theirs")).withNodes()
	controlPlane, worker := c.withMachines()
	pools := c.withPools()
	all := append([]conditioned{c.azure, controlPlane.azure, worker.azure}, pools.objects()...)
	pools.awaitMovable()
	f.edit(c.capi, func() { pauseBySpec(c.capi, true) })
	f.awaitPaused(all...)
	f.awaitQuiet()

	since, objects := time.Now(), f.asoObjects()
	for version, kinds := range map[schema.GroupVersion][]string{
		infrav1.GroupVersion:   {"AzureCluster", "AzureMachine", "AzureMachinePool", "AzureMachinePoolMachine"},
		clusterv1.GroupVersion: {"Machine", "MachinePool"},
	} {
		for _, kind := range kinds {
			list := &unstructured.UnstructuredList{}
			list.SetGroupVersionKind(version.WithKind(kind))
			f.Expect(f.Client.List(f.ctx, list, client.InNamespace(f.namespace))).To(Succeed())
			objects = append(objects, list.Items...)
		}
	}
	for i := range objects {
		f.mergePatch(&objects[i], `{"metadata":{"ownerReferences":null}}`)
	}
	f.edit(c.capi, func() { pauseBySpec(c.capi, false) })
	// An unpause does not wake Cluster API's Machine controller, which would give the AzureMachines their owners at its next sync.
	f.Eventually(f.condition(c.capi, clusterv1.PausedCondition)).Should(HavePrefix("False"))
	for _, m := range []*machine{controlPlane, worker} {
		f.edit(m.capi, func() { annotate(m.capi, "example.test/touched", "true") })
	}
	for _, obj := range all {
		f.Eventually(f.condition(obj, clusterv1.PausedCondition)).Should(HavePrefix("False"), obj.GetName())
	}
	f.awaitReady(all...)
	f.Eventually(f.asoObjects).Should(HaveEach(WithTransform(func(obj unstructured.Unstructured) []metav1.OwnerReference { return obj.GetOwnerReferences() }, HaveLen(1))))
	f.Consistently(func() []string { return f.writesSince(since, f.account) }).Should(BeEmpty())
	c.down()
	f.expectNothingLeft()
}

func TestKubectlReplaceChangesNothing(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("replace", inRegion("westus"), subnets(subnet("cp", "control-plane"), subnet("a", "node"), subnet("b", "node")))
	// After a move, the ID is no longer the UID.
	annotate(c.azure, infrav1.ClusterIDAnnotation, "from-before-a-move")
	c.withNodes().up()
	// The subnet keeps the range that it got as the second, which only the pins know.
	f.edit(c.azure, func() {
		c.azure.Spec.NetworkSpec.Subnets = []infrav1.SubnetSpec{subnet("cp", "control-plane"), subnet("b", "node")}
	})
	f.awaitReady(c.azure)
	m := c.newControlPlane("replace-cp").up()
	p := c.newPool("workers", infrav1.OrchestrationUniform, 1).up()
	f.awaitQuiet()

	since := time.Now()
	manifests := []conditioned{
		f.newCluster("replace", inRegion("westus"), subnets(subnet("cp", "control-plane"), subnet("b", "node"))).azure,
		c.newControlPlane("replace-cp").azure, c.newPool("workers", infrav1.OrchestrationUniform, 1).azure,
	}
	for i, live := range []conditioned{c.azure, m.azure, p.azure} {
		f.Expect(f.read(live)).To(Succeed())
		annotations := live.GetAnnotations()
		f.Eventually(func() error {
			err := f.read(live)
			if manifests[i].SetResourceVersion(live.GetResourceVersion()); err != nil {
				return err
			}
			return final(f.Client.Update(f.ctx, manifests[i]))
		}).Should(Succeed())
		f.Eventually(func() (map[string]string, error) { err := f.read(live); return live.GetAnnotations(), err }).Should(Equal(annotations))
		f.awaitReady(live)
		f.Expect(live.GetFinalizers()).NotTo(BeEmpty())
	}
	f.Consistently(func() []string { return f.writesSince(since, f.account) }).Should(BeEmpty())
	f.Expect(m.azure.Spec.ProviderID).NotTo(BeEmpty())
	c.down()
	f.expectNothingLeft()
}

func TestAClusterThatVanishesWhilePausedDeletesNothingUntilAPersonSaysSo(t *testing.T) {
	t.Parallel()
	for _, word := range []string{infrav1.KeepResources, infrav1.DeleteResources} {
		t.Run(word, func(t *testing.T) {
			f := newFixture(t, calm)
			c := f.newSmallCluster("vanish", inRegion("westus")).submit()
			m := c.newWorker("vanish-worker").up()
			f.edit(c.capi, func() { pauseBySpec(c.capi, true) })
			f.awaitPaused(c.azure, m.azure)
			f.awaitQuiet()

			// This is what clusterctl move does to the objects that it sees.
			resources, since := f.Cloud.IDs(f.account), time.Now()
			for _, obj := range []client.Object{m.capi, c.capi} {
				f.remove(obj)
				f.mergePatch(obj, `{"metadata":{"finalizers":null}}`)
			}
			f.awaitNotReady(c.azure, "False ClusterVanished", infrav1.AzureResourcesAnnotation)
			f.awaitNotReady(m.azure, "False ClusterVanished")
			if word == infrav1.KeepResources {
				// GitOps brings a Cluster of that name back.
				f.create(f.newCluster("vanish").capi)
			}
			f.Consistently(func() []string { return f.writesSince(since, f.account) }).Should(BeEmpty())

			f.edit(c.azure, func() { annotate(c.azure, infrav1.AzureResourcesAnnotation, word) })
			f.awaitGone(c.azure, m.azure)
			if word == infrav1.KeepResources {
				f.Expect(f.Cloud.IDs(f.account)).To(Equal(resources))
				f.Eventually(f.asoObjects).Should(BeEmpty())
			} else {
				f.expectNothingLeft()
			}
		})
	}
}

func TestAClusterThatTurnsExternalKeepsItsNetworkAndDeletesItsMachines(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newLeanCluster("handed", inRegion("westus")).up()
	f.awaitQuiet()
	network := f.Cloud.IDs(f.account)
	m := c.newControlPlane("handed-cp").up()
	f.edit(c.azure, func() { annotate(c.azure, clusterv1.ManagedByAnnotation, "terraform") })
	f.Eventually(func() ([]string, error) { err := f.read(c.azure); return c.azure.Finalizers, err }).Should(BeEmpty())

	// Nothing holds such an AzureCluster back, so it goes before its machines.
	f.remove(c.azure, c.capi)
	f.awaitGone(c.capi, m.azure)
	f.Expect(f.Cloud.IDs(f.account)).To(Equal(network))
	f.Expect(f.asoObjects()).To(BeEmpty())
}

func TestAPausedPoolThatIsDeletedInTheForegroundTakesItsVMs(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("foreground").withNodes().submit()
	p := c.newPool("workers", infrav1.OrchestrationFlexible, 1).up()
	f.edit(c.capi, func() { pauseBySpec(c.capi, true) })
	f.awaitPaused(c.azure, p.azure)
	f.Expect(f.Client.Delete(f.ctx, p.azure, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
	// The garbage collector takes the pool off the owners of its machines.
	f.Eventually(p.members).Should(HaveEach(HaveField("OwnerReferences", HaveLen(1))))
	f.edit(c.capi, func() { pauseBySpec(c.capi, false) })
	f.awaitGone(p.azure)
	f.Expect(f.idsWith("workers")).To(BeEmpty())
}
