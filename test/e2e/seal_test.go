package e2e

import (
	"path"
	"slices"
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
	c := f.newSmallCluster("gone").up()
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
	c := f.newSmallCluster("sick").withNodes().up()
	controlPlane, worker := c.newControlPlane("sick-cp").submit(), c.newWorker("sick-worker").submit()
	f.Eventually(f.condition(worker.capi, "NodeReady")).Should(HavePrefix("True"))

	f.Expect(f.Cloud.Remove(worker.vmID())).To(Succeed())
	f.awaitNotReady(worker.azure, "ResourceGone")
	f.awaitReady(controlPlane.azure)
}

func TestAVMThatAzureAcceptedIsNeverSentAgain(t *testing.T) {
	f := newFixture(t, rough)
	c := f.newSmallCluster("once").up()
	release := f.Cloud.Inject(azuresim.Fault{Prefix: f.account, Type: azuresim.TypeVM, Method: "PUT", Effect: azuresim.HoldOperation})
	kept, removed := c.newControlPlane("once-cp").submit(), c.newWorker("once-worker").submit()
	for _, m := range []*machine{kept, removed} {
		f.Eventually(func() bool { return f.Cloud.Busy(m.vmID()) }).Should(BeTrue())
		f.Eventually(func() azuresim.Document { return f.asoObject(m.vmID()).Object }).ShouldNot(Satisfy(holdsCustomData), "while the operation is in flight")
	}

	f.whileDown(func() {
		release()
		for _, m := range []*machine{kept, removed} {
			f.Eventually(func() string { return asoReasonOf(*f.asoObject(m.vmID())) }).Should(Equal("Succeeded"))
		}
		f.Expect(f.Cloud.AttachDisk(kept.vmID(), c.computeID("disks/pvc-1"))).To(Succeed())
		f.Expect(f.Cloud.Remove(removed.vmID())).To(Succeed())
		f.ASO.Kill()
		f.Expect(f.ASO.Start(f.ctx)).To(Succeed())
		for _, m := range []*machine{kept, removed} {
			f.Eventually(func() string { return asoReasonOf(*f.asoObject(m.vmID())) }).Should(Equal("ReferenceNotFound"))
		}
	}, f.Manager)
	f.awaitReady(kept.azure)
	f.awaitNotReady(removed.azure, "ResourceGone")
	f.Expect(f.writesSince(time.Time{}, c.computeID("virtualMachines"))).To(ConsistOf("PUT virtualMachines/once-cp", "PUT virtualMachines/once-worker"))
}

func TestAWriteIsSeenToItsEndWhateverAilsItsOwner(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("ailing").up()
	m := c.newWorker("ailing-worker")
	// ASO tries a throttled write again by itself, so the VM is accepted only after its owner has stalled.
	lift := f.Cloud.Inject(azuresim.Fault{Prefix: m.vmID(), Method: "PUT", Status: 429, RetryAfter: time.Second})
	f.awaitNotReady(m.submit().azure, "TooManyRequests")
	identity := &infrav1.AzureClusterIdentity{ObjectMeta: f.meta("id")}
	f.edit(identity, func() { identity.Spec.AllowedNamespaces = &infrav1.AllowedNamespaces{List: []string{"another"}} })
	f.touch(m.azure)
	f.awaitNotReady(m.azure, "NamespaceNotAllowedByIdentity")

	lift()
	f.Eventually(f.policies).Should(HaveEach("skip"))
	f.Expect(f.inAzure(m.vmID())).NotTo(BeNil())
	f.Expect(azuresim.Document(f.asoObject(m.vmID()).Object)).NotTo(Satisfy(holdsCustomData))
}

func holdsCustomData(vm azuresim.Document) bool { return vm.Has("spec.osProfile.customData") }

func TestAChangeOfPolicySendsNothing(t *testing.T) {
	f := newFixture(t, rough)
	hub := f.seedVnet(f.seedGroup("hub"), "hub", "172.30.0.0/16")
	c := f.newCluster("block", inRegion("westus"), func(spec *infrav1.AzureClusterSpec) {
		spec.NetworkSpec.APIServerLB = &infrav1.LoadBalancerSpec{Type: infrav1.InternalLB}
		spec.NetworkSpec.Vnet.Peerings = []infrav1.VnetPeeringSpec{{ResourceGroup: "hub", RemoteVnetName: path.Base(hub)}}
		spec.BastionSpec.AzureBastion = &infrav1.AzureBastion{}
	}).up()
	m := c.newControlPlane("block-cp", func(spec *infrav1.AzureMachineSpec) {
		spec.Identity, spec.DisableVMBootstrapExtension = infrav1.VMIdentitySystemAssigned, new(false)
	}).up()
	f.Eventually(f.policies).Should(HaveEach("skip"))
	// These have no field that could hold a block.
	blocked := slices.DeleteFunc(f.asoObjects(), func(obj unstructured.Unstructured) bool {
		return slices.Contains([]string{"ResourceGroup", "NetworkSecurityGroup", "RouteTable", "PrivateDnsZone", "PrivateDnsZonesARecord"}, obj.GetKind())
	})

	since := time.Now()
	f.whileDown(func() {
		for i := range blocked {
			f.edit(&blocked[i], func() { annotate(&blocked[i], annotations.ReconcilePolicy, "manage") })
		}
		for _, obj := range blocked {
			f.Eventually(func() (string, error) { err := f.read(&obj); return asoReasonOf(obj), err }).Should(BeElementOf("ReferenceNotFound", "SecretNotFound"), obj.GetKind())
		}
	}, f.Manager)

	f.Eventually(f.policies).Should(HaveEach("skip"))
	f.awaitReady(c.azure, m.azure)
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())
}

func asoReasonOf(obj unstructured.Unstructured) string {
	return azuresim.Document(obj.Object).String("status.conditions.reason")
}
