package e2e

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const blockMove = "clusterctl.cluster.x-k8s.io/block-move"

type pauser func(cluster *clusterv1.Cluster, paused bool)

func pauseBySpec(cluster *clusterv1.Cluster, paused bool) { cluster.Spec.Paused = &paused }

func pauseByAnnotation(cluster *clusterv1.Cluster, paused bool) {
	if annotate(cluster, clusterv1.PausedAnnotation, ""); !paused {
		delete(cluster.Annotations, clusterv1.PausedAnnotation)
	}
}

// awaitPaused waits until clusterctl could move the objects.
func (f *fixture) awaitPaused(objects ...conditioned) {
	f.t.Helper()
	for _, obj := range objects {
		f.Eventually(f.condition(obj, clusterv1.PausedCondition)).Should(HavePrefix("True"))
		f.Eventually(func() (map[string]string, error) {
			err := f.read(obj)
			return obj.GetAnnotations(), err
		}).ShouldNot(HaveKey(blockMove))
	}
}

func (c *cluster) pauseAndResume(pause pauser, members ...conditioned) {
	c.t.Helper()
	all := append([]conditioned{c.azure}, members...)
	c.edit(c.capi, func() { pause(c.capi, true) })
	c.awaitPaused(all...)
	c.Expect(c.policies()).To(HaveEach("skip"))

	c.edit(c.capi, func() { pause(c.capi, false) })
	for _, obj := range all {
		c.Eventually(c.condition(obj, clusterv1.PausedCondition)).Should(HavePrefix("False"))
	}
	c.awaitReady(all...)
	c.awaitQuiet()
}

func TestPauseReachesEveryObjectAndResumeRestoresIt(t *testing.T) {
	f := newFixture(t, calm)
	f.seedGroup("theirs")
	c := f.newLeanCluster("pause", inGroup("theirs"), inRegion("westus")).up()
	m := c.newControlPlane("pause-cp", func(spec *infrav1.AzureMachineSpec) { spec.Identity = infrav1.VMIdentitySystemAssigned }).up()
	since := time.Now()
	for _, pause := range []pauser{pauseBySpec, pauseByAnnotation} {
		c.pauseAndResume(pause, m.azure)
		f.Expect(f.writesSince(since, f.account)).To(BeEmpty())
		f.Expect(c.azure.Annotations).To(HaveKey(blockMove))
		f.Expect(m.azure.Annotations).To(HaveKey(blockMove))
	}
}

func TestAPausedObjectIgnoresEditsAndLeavesOthersRunning(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("alone").up()
	f.edit(c.azure, func() { annotate(c.azure, clusterv1.PausedAnnotation, "") })
	f.awaitPaused(c.azure)

	since := time.Now()
	f.edit(c.azure, func() { c.azure.Spec.AdditionalTags = infrav1.Tags{"team": "blue"} })
	c.newWorker("alone-worker").up()
	f.Expect(f.writesSince(since, f.account)).To(ConsistOf("PUT networkInterfaces/alone-worker-nic", "PUT virtualMachines/alone-worker"))
	f.awaitPaused(c.azure)
	f.Expect(f.condition(c.azure, clusterv1.ReadyCondition)()).To(BeEmpty(), "the edit has not been applied")
	f.Expect(c.azure.Status.ObservedGeneration).To(BeNumerically("<", c.azure.Generation))

	f.edit(c.azure, func() { delete(c.azure.Annotations, clusterv1.PausedAnnotation) })
	f.Eventually(func() string { return f.inAzure(c.groupID()).String("tags.team") }).Should(Equal("blue"))
}

func TestNoNodeIsDrainedWhileTheClusterIsPausedByAnnotation(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("drain").withNodes().submit()
	controlPlane, worker := c.newControlPlane("drain-cp").submit(), c.newWorker("drain-worker").submit()
	c.awaitMovable(controlPlane, worker)
	workload, err := f.Workloads.Client(f.ctx, f.namespace, c.name)
	f.Expect(err).NotTo(HaveOccurred())
	node := &corev1.Node{}
	cordoned := func() (bool, error) {
		err := workload.Get(f.ctx, client.ObjectKey{Name: worker.capi.Status.NodeRef.Name}, node)
		return node.Spec.Unschedulable, err
	}

	f.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
	f.awaitPaused(c.azure, worker.azure)
	f.remove(worker.capi)
	f.Eventually(f.condition(worker.capi, clusterv1.MachineDeletingCondition)).Should(HavePrefix("True WaitingForPreDrainHook"))
	f.Consistently(cordoned).Should(BeFalse())

	f.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
	f.awaitGone(worker.capi)
	f.Expect(f.read(controlPlane.capi)).To(Succeed())
	f.Expect(controlPlane.capi.Annotations).NotTo(HaveKey(HavePrefix(clusterv1.PreDrainDeleteHookAnnotationPrefix)))
}

// interrupt pauses the cluster while an operation is in flight under an ID, restarts the manager and ASO, and holds
// that Azure sees no write from the end of that operation until the cluster is unpaused.
func (c *cluster) interrupt(id string, start func(), members ...conditioned) {
	c.t.Helper()
	release := c.Cloud.Hold(id)
	start()
	c.Eventually(func() bool { return c.Cloud.Busy(id) }).Should(BeTrue())
	c.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
	all := append([]conditioned{c.azure}, members...)
	for _, obj := range all {
		c.Eventually(c.condition(obj, clusterv1.PausedCondition)).Should(HavePrefix("True"))
	}
	release()
	c.awaitPaused(all...)
	c.awaitQuiet()

	since := time.Now()
	c.restart(c.Manager, c.ASO)
	c.awaitRead(since, c.groupID())
	c.Consistently(func() []string { return c.writesSince(since, c.account) }).Should(BeEmpty())
	c.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
}

func TestPausingInTheMiddleOfWork(t *testing.T) {
	f := newFixture(t, rough)
	c := f.newLeanCluster("middle")
	c.interrupt(c.networkID("routeTables/middle-routetable"), func() { c.submit() })
	f.awaitReady(c.azure)

	m := c.newControlPlane("middle-cp")
	c.interrupt(m.vmID(), func() { m.submit() }, m.azure)
	since := time.Now()
	f.awaitReady(m.azure)
	f.Expect(f.writesSince(since, m.vmID())).To(BeEmpty(), "the VM was finished while paused")

	c.interrupt(m.vmID(), func() { f.remove(m.capi) }, m.azure)
	f.awaitGone(m.capi)
	f.Expect(m.resources()).To(BeEmpty())
}

func TestPausingInTheMiddleOfARollout(t *testing.T) {
	f := newFixture(t, rough)
	c := f.newBareCluster("rolling").withNodes().submit()
	pools := c.withPools()
	pools.awaitMovable()

	c.interrupt(c.groupID()+"/providers/Microsoft.Compute", func() {
		for _, pool := range pools.azure {
			f.edit(pool, func() { pool.Spec.Template.VMSize = "Standard_D4s_v3" })
		}
	}, pools.objects()...)
	f.awaitReady(pools.objects()...)
	for _, pool := range pools.azure {
		f.Expect(pool.Spec.ProviderIDList).To(HaveLen(1))
		f.Expect(f.inAzure(strings.TrimPrefix(pool.Spec.ProviderIDList[0], "azure://")).String("properties.hardwareProfile.vmSize")).To(Equal("Standard_D4s_v3"))
	}
}
