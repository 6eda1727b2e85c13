package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

// inEitherGroup runs a test for a group of ours, and for the user's with a vnet of theirs beside ours.
func inEitherGroup(t *testing.T, test func(*cluster)) {
	t.Helper()
	t.Parallel()
	t.Run("ours", func(t *testing.T) { inOurGroup(t, test) })
	t.Run("theirs", func(t *testing.T) { inTheirGroup(t, test) })
}

func inOurGroup(t *testing.T, test func(*cluster)) {
	t.Helper()
	test(newFixture(t, calm).newSmallCluster("del", inGroup("group")))
}

// inTheirGroup shows each leak, since no group's deletion takes what is left.
func inTheirGroup(t *testing.T, test func(*cluster)) {
	t.Helper()
	f := newFixture(t, calm)
	f.seedVnet(f.seedGroup("group"), "unrelated", "192.168.0.0/16", "a", "192.168.0.0/24")
	test(f.newSmallCluster("del", inGroup("group")))
}

// withMachines brings the cluster up with a control plane machine that has a role assignment, and a worker.
func (c *cluster) withMachines() (controlPlane, worker *machine) {
	c.t.Helper()
	c.submit()
	controlPlane = c.newControlPlane(c.name+"-cp", func(spec *infrav1.AzureMachineSpec) {
		spec.Identity, spec.UserAssignedIdentities = infrav1.VMIdentitySystemAssigned, nil
	}).submit()
	worker = c.newWorker(c.name + "-worker").submit()
	c.awaitReady(c.azure, controlPlane.azure, worker.azure)
	return controlPlane, worker
}

func TestDeletingAClusterWhoseGroupHasGoneCreatesNothing(t *testing.T) {
	inOurGroup(t, func(c *cluster) {
		c.withMachines()
		c.awaitQuiet()
		since := time.Now()
		c.Expect(c.Cloud.Remove(c.groupID())).To(Succeed())
		clear(c.foreign)

		c.down()
		c.expectNothingLeft()
		c.Expect(c.writesSince(since, c.account)).NotTo(ContainElement(HavePrefix("PUT")))
	})
}

func TestDeletingEverythingAtOnceKeepsTheCredentialToTheEnd(t *testing.T) {
	inTheirGroup(t, func(c *cluster) {
		controlPlane, worker := c.withMachines()
		all := []client.Object{
			&corev1.Secret{ObjectMeta: c.meta("sp")}, &infrav1.AzureClusterIdentity{ObjectMeta: c.meta("id")}, &corev1.Secret{ObjectMeta: c.meta("boot")},
			c.azure, controlPlane.azure, worker.capi, c.capi,
		}
		c.remove(all...)
		c.awaitGone(append(all, &corev1.Secret{ObjectMeta: c.meta("del-aso-secret")})...)
		c.expectNothingLeft()
	})
}

func TestDeletingTheNamespaceLeavesNothing(t *testing.T) {
	inEitherGroup(t, func(c *cluster) {
		c.withMachines()
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.namespace}}
		c.remove(namespace)
		c.awaitGone(namespace)
		c.expectNothingLeft()
	})
}

func TestForegroundDeletionLeavesNothing(t *testing.T) {
	inEitherGroup(t, func(c *cluster) {
		_, worker := c.withMachines()
		foreground := client.PropagationPolicy(metav1.DeletePropagationForeground)
		c.Expect(c.Client.Delete(c.ctx, worker.azure, foreground)).To(Succeed())
		c.awaitGone(worker.azure)
		c.Expect(worker.resources()).To(BeEmpty())

		c.Expect(c.Client.Delete(c.ctx, c.capi, foreground)).To(Succeed())
		c.awaitGone(c.capi)
		c.expectNothingLeft()
	})
}

func TestAVMThatFailedIsReportedAndDeletedWithItsParts(t *testing.T) {
	inTheirGroup(t, func(c *cluster) {
		const code = "OverconstrainedZonalAllocationRequest"
		c.Cloud.Inject(azuresim.Fault{Prefix: c.account, Type: azuresim.TypeVM, Method: "PUT", Effect: azuresim.FailOperation, Code: code, Message: "Allocation failed."})
		m := c.submit().newWorker("del-spot", func(spec *infrav1.AzureMachineSpec) { spec.SpotVMOptions = &infrav1.SpotVMOptions{} }).submit()
		c.awaitNotReady(m.azure, code, "del-spot", "Allocation failed.")
		c.Expect(m.resources()).To(ContainElements(m.vmID(), m.nicID(), HaveSuffix("_OSDisk")))
		// Between tries, ASO neither repeats the request nor holds the bootstrap data.
		c.Eventually(func() string {
			return azuresim.Document(c.asoObject(m.vmID()).Object).String("spec.osProfile.customData")
		}).Should(BeEmpty())

		m.down()
		c.Expect(m.resources()).To(BeEmpty())
	})
}

func TestSomethingForeignThatBlocksADeletionIsNamed(t *testing.T) {
	inEitherGroup(t, func(c *cluster) {
		c.up()
		nic := azuresim.Document{"location": "eastus"}
		address := azuresim.Document{"name": "one"}
		address.Set("properties.subnet.id", c.networkID("virtualNetworks/del-vnet/subnets/del-node-subnet"))
		nic.Set("properties.ipConfigurations", []azuresim.Document{address})
		squatter := c.seedGroup("elsewhere") + "/providers/Microsoft.Network/networkInterfaces/squatter"
		c.Expect(c.Cloud.Put(squatter, nic)).To(Succeed())

		c.remove(c.capi)
		c.awaitNotReady(c.azure, "squatter")
		c.Expect(c.Cloud.Remove(squatter)).To(Succeed())
		c.awaitGone(c.capi)
		c.expectNothingLeft()
	})
}

func TestAKeptGroupKeepsItsVolumesAndNothingOfOurs(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newLeanCluster("keep")
	annotate(c.azure, infrav1.KeepResourceGroupAnnotation, "true")
	_, worker := c.withMachines()
	volume := c.computeID("disks/pvc-1")
	f.Expect(f.Cloud.AttachDisk(worker.vmID(), volume)).To(Succeed())

	c.down()
	f.Expect(f.leftovers()).To(ConsistOf(c.groupID(), volume))
	f.Expect(f.asoObjects()).To(BeEmpty())
}

func TestAClusterThatNeverStartedCanBeDeleted(t *testing.T) {
	f := newFixture(t, calm)
	f.Cloud.SetClientSecret(f.clientID(), "another")
	c := f.newCluster("never").submit()
	c.newWorker("never-worker").submit()
	f.awaitNotReady(c.azure, "AADSTS7000215")
	c.down()
	f.expectNothingLeft()
}

// ASO reads the server error that ends such an operation as a failed poll, and would poll for ever.
func TestAGroupDeletionThatFailsSilentlyIsAskedForAgain(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("silent").up()
	// The first try leaves an error in ASO's condition, which the second does not clear.
	f.Cloud.Inject(azuresim.Fault{Prefix: c.groupID(), Method: "DELETE", Count: 1})
	f.Cloud.Inject(azuresim.Fault{Prefix: c.groupID(), Method: "DELETE", Count: 1, Effect: azuresim.FailOperation, Code: "InternalOperationError"})
	// ASO does not report a throttled poll either. This one's wait is still on when the deletion is due to be asked for again.
	const retryAfter = 70 * time.Second
	f.Cloud.Inject(azuresim.Fault{Prefix: c.groupID(), Polls: true, Count: 1, Status: http.StatusTooManyRequests, RetryAfter: retryAfter})
	since := time.Now()
	f.remove(c.capi)
	f.Eventually(func() []azuresim.Request { return f.Cloud.Requests(c.groupID()) }).Should(ContainElement(HaveField("Status", http.StatusTooManyRequests)))
	c.down()
	writes := f.writesSince(since, c.groupID())
	f.Expect(writes).To(HaveEach("DELETE resourceGroups/silent"))
	f.Expect(len(writes)).To(BeNumerically(">=", 3))
	requests := f.Cloud.Requests(c.groupID())
	throttled := slices.IndexFunc(requests, func(r azuresim.Request) bool { return r.Status == http.StatusTooManyRequests })
	f.Expect(requests[throttled+1].Time).To(BeTemporally(">=", requests[throttled].Time.Add(retryAfter)))
	f.expectNothingLeft()
}
