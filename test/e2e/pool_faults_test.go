package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

// from starts a watch at a version. With none, it fails if the API server's cache has yet to reach etcd's latest.
func (f *fixture) from(resourceVersion string) *client.ListOptions {
	return &client.ListOptions{Namespace: f.namespace, Raw: &metav1.ListOptions{ResourceVersion: resourceVersion}}
}

func TestPoolReplacesOnlyAFailedOrEvictedInstance(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode infrav1.OrchestrationMode) {
		f := newFixture(t, calm)
		c := f.newBareCluster("replace").withNodes().submit()
		p := c.newPool("workers", mode, 2, func(spec *infrav1.AzureMachinePoolSpec) {
			spec.Template.SpotVMOptions = &infrav1.SpotVMOptions{EvictionPolicy: "Delete"}
		}).up()
		healthy, since := p.providerIDs(), time.Now()

		fault := azuresim.Fault{Prefix: f.account, Type: azuresim.TypeScaleSet, Method: http.MethodPut, Count: 1, Effect: azuresim.FailOperation, Code: "AllocationFailed"}
		if mode == infrav1.OrchestrationFlexible {
			// ASO may repeat a VM's PUT at once, and a success would mend it.
			fault.Type, fault.Count = azuresim.TypeVM, 0
		}
		lift := f.Cloud.Inject(fault)
		p.setReplicas(3)
		f.Eventually(func() []string { return c.machineWrites(since) }).Should(ContainElement(HavePrefix("DELETE virtualMachines/")))
		lift()
		f.awaitNotReady(p.azure, "False AllocationFailed", "the next is at")
		until := p.azure.Status.Backoff.Until.Time
		f.Eventually(p.instances).Should(HaveLen(3))
		f.Expect(time.Now()).To(BeTemporally(">=", until), "nothing is made during the backoff")
		f.Expect(p.awaitSize(3)).To(ContainElements(healthy))

		before, evicted := len(f.leftovers()), p.instances()[0]
		others := sets.List(sets.New(p.providerIDs()...).Delete(evicted.ProviderID))
		member, machine := p.memberOf(evicted.ProviderID)
		f.Expect(f.Cloud.Evict(evicted.ID)).To(Succeed())
		f.awaitGone(member, machine)
		f.Expect(p.awaitSize(3)).To(And(ContainElements(others), Not(ContainElement(evicted.ProviderID))))
		f.Expect(f.leftovers()).To(HaveLen(before))
		f.expectNoBootstrapDataInASO()
	})
}

func TestPoolReplacesWhatAHealthCheckFindsUnhealthy(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("health").withNodes().submit()
	pools := []*pool{c.newPool("uniform", infrav1.OrchestrationUniform, 1).submit(), c.newPool("flexible", infrav1.OrchestrationFlexible, 1).submit()}
	sick := sets.New(slices.Concat(pools[0].awaitSize(1), pools[1].awaitSize(1))...)
	f.create(&clusterv1.MachineHealthCheck{ObjectMeta: f.meta("health"), Spec: clusterv1.MachineHealthCheckSpec{
		ClusterName: c.name, Selector: metav1.LabelSelector{MatchLabels: map[string]string{clusterv1.ClusterNameLabel: c.name}},
		Checks: clusterv1.MachineHealthCheckChecks{UnhealthyNodeConditions: []clusterv1.UnhealthyNodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionFalse, TimeoutSeconds: new(int32(1))},
		}},
	}})
	f.Workloads.SetBehaviour(f.namespace, c.name, workload.Behaviour{NotReady: func(i azuresim.Instance) bool { return sick.Has(i.ProviderID) }})
	for _, p := range pools {
		f.Eventually(p.providerIDs).ShouldNot(ContainElement(BeKeyOf(sick)))
		p.awaitSize(1)
	}
}

func TestPoolGrowsWithEachNewTokenOrExplainsTheModelLimit(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode infrav1.OrchestrationMode) {
		f := newFixture(t, calm)
		p := f.newBareCluster("tokens").withNodes().submit().newPool("workers", mode, 0).up()
		for size := 1; size <= 2; size++ {
			data := p.rotateToken(size)
			p.setReplicas(size)
			f.Eventually(p.instances).Should(And(HaveLen(size), ContainElement(HaveField("CustomData", BeEquivalentTo(data)))))
		}
		if mode == infrav1.OrchestrationUniform {
			f.Cloud.SetModelLimit(f.account, 2)
			p.rotateToken(3)
			p.setReplicas(3)
			f.awaitNotReady(p.azure, "limit of 2 models", "delete the pool's oldest Machines")
			f.Expect(p.instances()).To(HaveLen(2))
			p.setReplicas(2)
		}
	})
}

func TestPoolDeletedAtItsFirstMachineLeavesNothing(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode infrav1.OrchestrationMode) {
		f := newFixture(t, calm)
		c := f.newBareCluster("early").withNodes().up()
		network := f.leftovers()
		members, err := f.Client.Watch(f.ctx, &infrav1.AzureMachinePoolMachineList{}, f.from("0"))
		f.Expect(err).NotTo(HaveOccurred())
		defer members.Stop()
		p := c.newPool("workers", mode, 3).submit()
		f.Eventually(members.ResultChan()).WithPolling(10 * time.Millisecond).Should(Receive())
		p.down()
		f.Expect(f.leftovers()).To(ConsistOf(network))

		added := 1
		f.Consistently(func() int {
			for {
				select {
				case event, open := <-members.ResultChan():
					f.Expect(open).To(BeTrue())
					if event.Type == watch.Added {
						added++
					}
				case <-time.After(100 * time.Millisecond):
					return added
				}
			}
		}).Should(BeNumerically("<=", 3), "no pool machine is made again")
	})
}

func TestPoolKeepsItsListAndBackendPoolsThroughRestartsAndFailedReads(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode infrav1.OrchestrationMode) {
		f := newFixture(t, rough)
		c := f.newBareCluster("blind").withNodes().submit()
		p := c.newPool("workers", mode, 2).up()
		ids, first := p.providerIDs(), p.instances()[0]

		lb := azuresim.Document{"location": "eastus", "sku": azuresim.Document{"name": "Standard"}}
		lb.Append("properties.backendAddressPools", azuresim.Document{"name": "services"})
		backendPool := f.seed(c.networkID("loadBalancers/kubernetes"), lb) + "/backendAddressPools/services"
		joined, configs := p.setID(), "properties.virtualMachineProfile.networkProfile.networkInterfaceConfigurations.properties.ipConfigurations"
		if mode == infrav1.OrchestrationFlexible {
			joined, configs = f.inAzure(first.ID).String("properties.networkProfile.networkInterfaces.id"), "properties.ipConfigurations"
		}
		f.Expect(f.Cloud.JoinPool(joined, backendPool)).To(Succeed())

		versions, err := f.Client.Watch(f.ctx, &infrav1.AzureMachinePoolList{}, f.from(p.azure.ResourceVersion))
		f.Expect(err).NotTo(HaveOccurred())
		defer versions.Stop()
		// awaitVersion checks every version of the pool up to one that matches.
		awaitVersion := func(matcher OmegaMatcher) {
			t.Helper()
			f.Eventually(func() *infrav1.AzureMachinePool {
				var event watch.Event
				f.Eventually(versions.ResultChan()).WithPolling(10 * time.Millisecond).Should(Receive(&event))
				f.Expect(event.Object).To(HaveField("Spec.ProviderIDList", ContainElements(ids)))
				return event.Object.(*infrav1.AzureMachinePool)
			}).WithPolling(time.Millisecond).Should(matcher)
		}

		since := time.Now()
		lift := f.Cloud.Inject(azuresim.Fault{
			Prefix: c.groupID() + "/providers/Microsoft.Compute", Method: http.MethodGet, Status: http.StatusForbidden, Code: "AuthorizationFailed",
		})
		f.restart(f.ASO, f.Manager)
		awaitVersion(HaveField("Status.Conditions", ContainElement(HaveField("Reason", "AuthorizationFailed"))))
		f.awaitRead(since, first.ID)
		f.Consistently(func() []string { return c.machineWrites(since) }).Should(BeEmpty())
		lift()
		f.Expect(p.scale(3)).To(ContainElements(ids))
		awaitVersion(HaveField("Spec.ProviderIDList", HaveLen(3)))
		f.Expect(f.inAzure(joined).Strings(configs + ".properties.loadBalancerBackendAddressPools.id")).To(ContainElement(backendPool))
	})
}
