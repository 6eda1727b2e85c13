package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

const largerSize = "Standard_D4s_v3"

// applyAsGitOps applies a manifest that has the older subnet field and an empty SSH key.
func (p *pool) applyAsGitOps() {
	p.t.Helper()
	manifest := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": infrav1.GroupVersion.String(), "kind": "AzureMachinePool",
		"metadata": map[string]any{"namespace": p.namespace, "name": p.azure.Name},
		"spec": map[string]any{"location": "eastus", "orchestrationMode": string(p.azure.Spec.OrchestrationMode), "template": map[string]any{
			"vmSize": "Standard_D2s_v3", "subnetName": "nodes", "sshPublicKey": "", "osDisk": map[string]any{"osType": "Linux"},
		}},
	}}
	p.Expect(p.Client.Apply(p.ctx, client.ApplyConfigurationFromUnstructured(manifest), client.FieldOwner("gitops"))).To(Succeed())
}

func TestPoolRollsForANewSizeAndNotForATagOrAToken(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode infrav1.OrchestrationMode) {
		f := newFixture(t, calm)
		c := f.newBareCluster("roll").withNodes().submit()
		p := c.newPool("workers", mode, 2)
		p.applyAsGitOps()
		f.create(p.capi)
		old := p.awaitSize(2)

		since, applied := time.Now(), p.azure.DeepCopy()
		p.applyAsGitOps()
		p.rotateToken(1)
		f.Consistently(func() []string { return c.machineWrites(since) }).Should(BeEmpty())
		f.Expect(f.read(p.azure)).To(Succeed())
		f.Expect(p.azure.Generation).To(Equal(applied.Generation))
		f.Expect(p.azure.Spec.Template).To(Equal(applied.Spec.Template))

		tags := func() azuresim.Document { return f.inAzure(p.setID()).Object("tags") }
		f.edit(p.azure, func() { p.azure.Spec.AdditionalTags = infrav1.Tags{"team": "blue"} })
		f.Eventually(tags).Should(HaveKey("team"))
		p.awaitSize(2)
		f.Expect(f.Cloud.Update(p.setID(), func(set azuresim.Document) { set.Set("tags.policy", "theirs") })).To(Succeed())
		f.edit(p.azure, func() { p.azure.Spec.AdditionalTags = nil })
		f.Eventually(tags).ShouldNot(HaveKey("team"))
		f.Expect(tags()).To(HaveKey("policy"))
		f.Expect(p.awaitSize(2)).To(Equal(old))

		p.watchBounds(2, 3)
		p.resize(largerSize)
		f.Eventually(p.providerIDs).ShouldNot(ContainElements(old), "the first is replaced")
		p.awaitSize(2)
		f.Expect(p.instances()).To(HaveEach(HaveField("Size", largerSize)))
		f.expectNoBootstrapDataInASO()
	})
}

func TestPoolRolloutHaltsAtANodeThatNeverTurnsReady(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("halt").withNodes().submit()
	broken := f.account + "/resourceGroups/images/providers/Microsoft.Compute/images/broken"
	f.Workloads.SetBehaviour(f.namespace, c.name, workload.Behaviour{NotReady: func(i azuresim.Instance) bool { return i.Image == broken }})
	p := c.newPool("workers", infrav1.OrchestrationFlexible, 2).up()
	old := p.providerIDs()

	p.watchBounds(2, 3)
	f.edit(p.azure, func() { p.azure.Spec.Template.Image = &infrav1.Image{ID: broken} })
	f.Eventually(p.members).Should(ContainElement(And(
		HaveField("Status.LatestModelApplied", true), HaveField("Status.NodeRef", Not(BeNil())), HaveField("Status.Ready", false))))
	f.Consistently(p.providerIDs).Should(And(HaveLen(3), ContainElements(old)))
	f.awaitNotReady(p.azure, "2 instances are of an older model")

	f.edit(p.azure, func() { p.azure.Spec.Template.Image = nil })
	f.Expect(p.awaitSize(2)).To(Equal(old))
}

func TestPoolDrainsAndDeletesOnlyTheMarkedMachine(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("marked").withNodes().submit()
	// Cluster API drains nothing in a cluster with no control plane Machine.
	c.newControlPlane("marked-cp").submit()
	p := c.newPool("workers", infrav1.OrchestrationUniform, 2).up()
	old := p.providerIDs()
	newest := sets.List(sets.New(p.scale(3)...).Delete(old...))[0]

	const hook = clusterv1.PreTerminateDeleteHookAnnotationPrefix + "/test"
	_, machine := p.memberOf(newest)
	f.edit(machine, func() {
		annotate(machine, clusterv1.DeleteMachineAnnotation, "")
		annotate(machine, hook, "")
	})
	p.setReplicas(2)
	f.Eventually(f.condition(machine, clusterv1.MachineDeletingCondition)).Should(ContainSubstring(clusterv1.MachineDeletingWaitingForPreTerminateHookReason))
	f.Expect(p.readyNodes(f.ctx)).To(And(HaveKey(old[0]), HaveKey(old[1]), Not(HaveKey(newest))))
	f.Consistently(p.providerIDs).Should(HaveLen(3))

	f.edit(machine, func() { delete(machine.Annotations, hook) })
	f.Expect(p.awaitSize(2)).To(Equal(old))
}

func TestPoolRolloutSurvivesAKillAfterEachWrite(t *testing.T) {
	f := newFixture(t, rough)
	f.seedGroup("theirs")
	c := f.newBareCluster("kill", inGroup("theirs")).withNodes().up()
	network := f.leftovers()
	pools := []*pool{c.newPool("uniform", infrav1.OrchestrationUniform, 1).submit(), c.newPool("flexible", infrav1.OrchestrationFlexible, 1).submit()}
	var watchers []func()
	for _, p := range pools {
		p.awaitSize(1)
		watchers = append(watchers, p.watchBounds(1, 2))
	}
	before, since := len(f.leftovers()), time.Now()

	// A request that ASO repeats after a kill is no new step, or the kills would never end.
	steps := func() string {
		set := f.inAzure(pools[0].setID())
		return fmt.Sprint(sets.List(sets.New(c.machineWrites(since)...)), set.String("sku.name"), set.Int("sku.capacity"))
	}
	rolled := func() bool {
		instances := slices.Concat(pools[0].instances(), pools[1].instances())
		return len(f.leftovers()) == before && !slices.ContainsFunc(instances, func(i azuresim.Instance) bool { return i.Size != largerSize })
	}
	last, kills := steps(), 0
	for _, p := range pools {
		p.resize(largerSize)
	}
	for ; !rolled(); kills++ {
		f.Eventually(func() bool { return steps() != last || rolled() }).WithPolling(50*time.Millisecond).Should(BeTrue(), "a step after %s", last)
		last = steps()
		f.restart([]*stack.Process{f.Manager, f.ASO}[kills%2])
	}
	t.Logf("killed %d times", kills)

	for i, p := range pools {
		p.awaitSize(1)
		watchers[i]()
		for _, instance := range p.instances() {
			f.Expect(f.Cloud.Creations(instance.ID)).To(Equal(1))
		}
	}
	// One was made at first, and one replaced it: nothing was made in vain.
	f.Expect(pools[0].providerIDs()).To(ConsistOf(HaveSuffix("/1")))
	var created []string
	f.Expect(sets.List(sets.New(c.machineWrites(since)...))).To(ContainElement(HavePrefix("PUT virtualMachines/"), &created))
	f.Expect(created).To(HaveLen(1))
	f.expectNoBootstrapDataInASO()
	f.remove(pools[0].capi, pools[1].capi)
	f.awaitGone(pools[0].azure, pools[1].azure)
	f.Expect(f.leftovers()).To(ConsistOf(network))
}
