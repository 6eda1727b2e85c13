package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

// An instance object rests on ASO taking the resource-id annotation as it is, so this test fails if ASO stops doing that.
func TestAnInstanceObjectReadsAndDeletesExactlyOneInstance(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("instance").withNodes().submit()
	p := c.newPool("workers", infrav1.OrchestrationUniform, 3).up()
	middle := p.instances()[1]
	f.Eventually(func() []string {
		var names []string
		for _, obj := range f.asoObjects() {
			if obj.GetKind() == "VirtualMachine" {
				names = append(names, azuresim.Document(obj.Object).String("status.osProfile.computerName"))
			}
		}
		return names
	}).Should(ConsistOf("workers000000", "workers000001", "workers000002"))
	instanceObject := f.asoObject(middle.ID)
	f.Expect(azuresim.Document(instanceObject.Object).String("status.id")).To(Equal(middle.ID))
	f.Expect(instanceObject.GetAnnotations()).To(HaveKeyWithValue(annotations.ReconcilePolicy, "skip"))

	since := time.Now()
	member, _ := p.memberOf(middle.ProviderID)
	f.Expect(member.Status.InstanceName).To(Equal(middle.ComputerName))
	f.remove(member)
	f.awaitGone(member)
	f.Expect(p.awaitSize(3)).To(ConsistOf(HaveSuffix("/0"), HaveSuffix("/2"), HaveSuffix("/3")))
	f.Expect(c.machineWrites(since)).To(Equal([]string{"DELETE virtualMachines/1", "PUT virtualMachineScaleSets/workers"}))
}

func TestPoolFindsInstancesAcrossGapsWithoutTheirNodes(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("gaps").withNodes().submit()
	p := c.newPool("workers", infrav1.OrchestrationUniform, 3)
	f.Cloud.SetInstanceGap(f.account, 2)
	// The instances are 2, 5 and 8. No Node points to the first or the last.
	f.Workloads.SetBehaviour(f.namespace, c.name, workload.Behaviour{NeverJoins: func(i azuresim.Instance) bool {
		return i.ID != p.setID()+"/virtualMachines/5"
	}})
	f.awaitReady(p.submit().azure)
	f.Expect(p.azure.Spec.ProviderIDList).To(And(HaveLen(3), ConsistOf(p.providerIDs())))
	f.Eventually(p.members).Should(ConsistOf(
		And(HaveField("Spec.InstanceID", "2"), HaveField("Status.Ready", false)),
		And(HaveField("Spec.InstanceID", "5"), HaveField("Status.Ready", true)),
		And(HaveField("Spec.InstanceID", "8"), HaveField("Status.Ready", false)),
	))
	f.Expect(p.scale(1)).To(ConsistOf(HaveSuffix("/5")))
}

func TestPoolFollowsAnAutoscalerInAzure(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("external").withNodes().submit()
	p, flexible := c.newPool("workers", infrav1.OrchestrationUniform, 3), c.newPool("flexible", infrav1.OrchestrationFlexible, 1)
	for _, scaled := range []*pool{p, flexible} {
		annotate(scaled.capi, clusterv1.ReplicasManagedByAnnotation, "cluster-autoscaler")
		scaled.submit()
	}
	flexible.awaitSize(1)
	f.Expect(f.condition(flexible.azure, "SpecApplied")()).To(And(HavePrefix("False"), ContainSubstring("--cloud-provider=clusterapi")))
	p.awaitSize(3)

	since := time.Now()
	f.Expect(f.Cloud.Remove(p.instances()[1].ID)).To(Succeed())
	two := p.awaitSize(2)
	f.Expect(p.capi.Spec.Replicas).To(HaveValue(BeEquivalentTo(2)))
	f.Expect(c.machineWrites(since)).NotTo(ContainElement(Not(Equal("DELETE virtualMachines/1"))))

	since = time.Now()
	data := p.rotateToken(1)
	f.Eventually(func() []string { return c.machineWrites(since) }).ShouldNot(BeEmpty())
	f.awaitQuiet()
	f.Expect(p.awaitSize(2)).To(Equal(two))
	f.Expect(f.Cloud.Scale(p.setID(), 3)).To(Succeed())
	f.Expect(p.awaitSize(3)).To(ContainElements(two))
	f.Expect(string(p.instances()[2].CustomData)).To(Equal(data))
	f.Expect(c.machineWrites(since)).To(ConsistOf("PUT virtualMachineScaleSets/workers"))
	f.expectNoBootstrapDataInASO()
}

func TestPoolGrowsByOneWriteAndShowsThrottling(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("large").withNodes().submit()
	p := c.newPool("workers", infrav1.OrchestrationUniform, 1).up()
	f.Workloads.SetBehaviour(f.namespace, c.name, workload.Behaviour{NeverJoins: func(azuresim.Instance) bool { return true }})

	lift := f.Cloud.Inject(azuresim.Fault{Prefix: p.setID(), Method: http.MethodPut, Status: http.StatusTooManyRequests, RetryAfter: time.Second})
	release, since := f.Cloud.Hold(p.setID()), time.Now()
	p.setReplicas(200)
	f.awaitNotReady(p.azure, "TooManyRequests")
	lift()
	accepted := func() (capacities []int) {
		for _, request := range f.Cloud.Requests(p.setID()) {
			if request.IsWrite() && request.Time.After(since) && request.Status != http.StatusTooManyRequests {
				capacities = append(capacities, request.Body.Int("sku.capacity"))
			}
		}
		return capacities
	}
	f.Eventually(accepted).ShouldNot(BeEmpty())
	f.Consistently(accepted).Should(Equal([]int{200}))

	// The new instances have no pool machines yet, and must go all the same.
	f.remove(p.capi)
	f.Eventually(f.condition(p.azure, clusterv1.DeletingCondition)).Should(HavePrefix("True"))
	release()
	p.down()
}
