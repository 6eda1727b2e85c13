package e2e

import (
	"testing"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

func TestARemovedVMIsReportedAndNeverRecreated(t *testing.T) {
	f := newFixture(t, rough)
	c := f.newCluster("gone").up()
	m := c.newControlPlane("gone-cp").up()

	since := time.Now()
	// Whoever removes the VM keeps its disks.
	f.Expect(f.Cloud.Update(m.vmID(), func(vm azuresim.Document) {
		vm.Set("properties.storageProfile.osDisk.deleteOption", "Detach")
		vm.Set("properties.storageProfile.dataDisks.0.deleteOption", "Detach")
	})).To(Succeed())
	f.Expect(f.Cloud.Remove(m.vmID())).To(Succeed())
	f.Expect(m.resources()).To(ContainElements(HaveSuffix("_OSDisk"), HaveSuffix("_etcd")))
	f.restart(f.ASO)

	f.awaitNotReady(m.azure, "ResourceGone", "gone-cp")
	f.Expect(m.azure.Status.VMState).To(Equal(infrav1.Deleted))
	f.Consistently(func() azuresim.Document { return f.inAzure(m.vmID()) }).Should(BeNil())

	m.down()
	f.Expect(m.resources()).To(BeEmpty())
	f.Expect(f.writesSince(since, m.vmID())).To(BeEmpty())
}

func TestAnUnhealthyNodeHasItsVMReadAgain(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("sick").withNodes().up()
	controlPlane, worker := c.newControlPlane("sick-cp").submit(), c.newWorker("sick-worker").submit()
	f.Eventually(f.condition(worker.capi, "NodeReady")).Should(HavePrefix("True"))

	f.Expect(f.Cloud.Remove(worker.vmID())).To(Succeed())
	f.awaitNotReady(worker.azure, "ResourceGone")
	f.awaitReady(controlPlane.azure)
}

func TestAttachedDisksSurviveRestartsAndPauses(t *testing.T) {
	f := newFixture(t, rough)
	c := f.newCluster("csi").up()
	m := c.newControlPlane("csi-cp").up()
	volume := c.computeID("disks/pvc-1")
	f.Expect(f.Cloud.AttachDisk(m.vmID(), volume)).To(Succeed())

	since := time.Now()
	f.restart(f.ASO)
	f.awaitRead(since, m.vmID())
	c.pauseAndResume(pauseByAnnotation, m.azure)

	f.Expect(f.inAzure(m.vmID()).Strings("properties.storageProfile.dataDisks.name")).To(ContainElement("pvc-1"))
	f.Expect(f.writesSince(since, m.vmID())).To(BeEmpty())
	f.Expect(f.writesSince(since, m.nicID())).To(BeEmpty())
	m.down()
	f.Expect(f.inAzure(volume)).NotTo(BeNil(), "the volume is not the machine's")
}

// The fuse rests on how ASO behaves, so this test fails if ASO starts to send a spec that it cannot resolve.
func TestTheFuseHoldsWhenTheSealIsBroken(t *testing.T) {
	f := newFixture(t, rough)
	m := f.newCluster("fuse").up().newWorker("fuse-worker").up()
	vm, nic := f.asoObject(m.vmID()), f.asoObject(m.nicID())

	since := time.Now()
	f.whileDown(func() {
		for _, obj := range []*unstructured.Unstructured{vm, nic} {
			f.edit(obj, func() { annotate(obj, annotations.ReconcilePolicy, "manage") })
			f.Eventually(func() (string, error) { err := f.read(obj); return asoReasonOf(*obj), err }).Should(Equal("ReferenceNotFound"))
		}
	}, f.Manager)

	f.Eventually(func() string { return f.asoObject(m.vmID()).GetAnnotations()[annotations.ReconcilePolicy] }).Should(Equal("skip"))
	f.awaitReady(m.azure)
	f.Expect(f.writesSince(since, m.vmID())).To(BeEmpty())
	f.Expect(f.writesSince(since, m.nicID())).To(BeEmpty())
}

func asoReasonOf(obj unstructured.Unstructured) string {
	return azuresim.Document(obj.Object).String("status.conditions.reason")
}
