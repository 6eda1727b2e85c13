package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/bench/measure"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// The budget for each machine that Cluster API names. Two of the writes are the events that give the proofs.
const (
	readsPerMachine  = 2
	writesPerMachine = 12
)

func testNoNeedlessWork(t *testing.T) {
	f := newSerialFixture(t, alone)
	c := f.newSmallCluster("frugal").withNodes().up()
	f.awaitIdle(f.Manager)

	// Creating machines stays within the budget.
	f.create(c.newMachineTemplate("workers", "Standard_D2s_v3"))
	f.awaitIdle(f.Manager)
	audit := f.auditFromNow()
	machines := c.awaitMachines(c.deploy("workers", 3))
	objects := []client.Object{c.azure}
	for _, m := range machines {
		f.awaitReady(m)
		objects = append(objects, m)
	}
	f.awaitIdle(f.Manager)
	requests := audit()
	writes := writesAmong(requests)
	f.Expect(len(writes)).To(BeNumerically(">", len(machines)), "the audit log shows the manager's writes")
	f.Expect(len(writes)).To(BeNumerically("<=", writesPerMachine*len(machines)), "writes: %q", writes)
	f.Expect(len(requests)-len(writes)).To(BeNumerically("<=", readsPerMachine*len(machines)), "reads among %q", requests)

	// An event of one machine, or of its VM, wakes that machine alone.
	pools, members := c.poolsOfOne()
	before, since := f.awaitIdle(f.Manager), time.Now()
	audit()
	f.touch(members[0])
	f.touch(machines[1])
	f.touch(f.asoObject(c.computeID("virtualMachines/" + machines[1].Name)))
	after := f.awaitIdle(f.Manager)
	f.Expect(after["azuremachine"] - before["azuremachine"]).To(BeElementOf(1, 2))
	f.Expect(after["azuremachinepoolmachine"] - before["azuremachinepoolmachine"]).To(Equal(1))
	f.Expect(after["azuremachinepool"]).To(Equal(before["azuremachinepool"]))
	f.Expect(after["azurecluster"]).To(Equal(before["azurecluster"]))
	f.Expect(audit()).To(BeEmpty())
	f.Expect(f.azureCallsSince(since)).To(BeEmpty())

	// Reconciling what is settled asks nothing of anyone.
	settled := map[string]int{"azurecluster": 1, "azuremachine": len(machines), "azuremachinepool": len(pools), "azuremachinepoolmachine": len(members)}
	before = after
	for _, obj := range slices.Concat(objects, pools, members) {
		f.touch(obj)
	}
	after = f.awaitIdle(f.Manager)
	for controller, count := range settled {
		f.Expect(after[controller]-before[controller]).To(BeNumerically(">=", count), controller)
	}
	f.Expect(audit()).To(BeEmpty())
	f.Expect(f.azureCallsSince(since)).To(BeEmpty())

	// A new manager fills its cache and writes nothing.
	f.restart(f.Manager)
	for controller, count := range settled {
		f.Eventually(f.reconcilesOf(f.Manager)).Should(HaveKeyWithValue(controller, BeNumerically(">=", count)))
	}
	before = f.awaitIdle(f.Manager)
	f.Expect(writesAmong(audit())).To(BeEmpty())
	f.Expect(f.azureCallsSince(since)).To(BeEmpty())

	// ASO's own reads, as in its hourly sync, wake no cluster or machine.
	f.restartASO()
	after = f.awaitIdle(f.Manager)
	f.Expect(after).To(And(HaveKeyWithValue("azurecluster", before["azurecluster"]), HaveKeyWithValue("azuremachine", before["azuremachine"])))

	// It has done all that with no more than its role.
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(f.Dir, "manager.kubeconfig"))
	f.Expect(err).NotTo(HaveOccurred())
	asManager, err := client.New(config, client.Options{})
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(asManager.List(f.ctx, &corev1.PodList{})).To(Satisfy(apierrors.IsForbidden))

	// What goes with the group costs one request at most.
	audit()
	c.down()
	named, collections := map[string]int{}, 0
	for _, request := range audit() {
		if resource := request.Object.Resource; request.Verb == "deletecollection" {
			collections++
		} else if slices.Contains([]string{"virtualmachines", "networkinterfaces", "virtualnetworks", "virtualnetworkssubnets"}, resource) &&
			request.Response.Code != http.StatusConflict {
			named[resource+"/"+request.Object.Name]++
		}
	}
	f.Expect(len(named)).To(BeNumerically(">", 2*len(machines)))
	for name, count := range named {
		// The object of a Uniform pool's instance has to go before the group, and so is released first.
		f.Expect(count).To(Equal(1+strings.Count(name, "virtualmachines/0-")), name)
	}
	f.Expect(collections).To(Equal(3), "one each for the VMs, the NICs and the scale sets")
	f.Expect(f.leaks()).To(BeEmpty())
}

// poolsOfOne brings up a pool of one instance in each mode, and returns the pools and their machines.
func (c *cluster) poolsOfOne() (pools, members []client.Object) {
	c.t.Helper()
	for _, pool := range c.withPools().azure {
		pools = append(pools, pool)
	}
	list := &infrav1.AzureMachinePoolMachineList{}
	c.Eventually(func() ([]infrav1.AzureMachinePoolMachine, error) {
		err := c.Client.List(c.ctx, list, client.InNamespace(c.namespace))
		return list.Items, err
	}).Should(And(HaveLen(len(pools)), HaveEach(And(HaveField("Status.Ready", true), HaveField("OwnerReferences", HaveLen(2))))))
	for i := range list.Items {
		members = append(members, &list.Items[i])
	}
	return pools, members
}

// touch makes an edit that changes nothing, but brings a reconcile.
func (f *fixture) touch(obj client.Object) {
	f.t.Helper()
	f.edit(obj, func() { annotate(obj, "touched", fmt.Sprint(time.Now().UnixNano())) })
}

// auditFromNow returns a function that gives the managers' requests since its last call.
func (f *fixture) auditFromNow() func() []measure.Request {
	log := &measure.AuditLog{Path: f.AuditLogPath}
	next := func() []measure.Request {
		f.t.Helper()
		requests, err := log.Next()
		f.Expect(err).NotTo(HaveOccurred())
		return requests
	}
	next()
	return next
}

func writesAmong(requests []measure.Request) []measure.Request {
	return slices.DeleteFunc(slices.Clone(requests), func(r measure.Request) bool { return !r.IsWrite() })
}

func (f *fixture) azureCallsSince(since time.Time) (calls []string) {
	for _, request := range f.Cloud.Requests(f.account) {
		if !request.Time.Before(since) {
			calls = append(calls, request.Method+" "+request.ID)
		}
	}
	return calls
}

// reconcilesOf returns a function for Eventually, which counts a manager's reconciles by controller.
func (f *fixture) reconcilesOf(manager *stack.Process) func() (map[string]int, error) {
	return func() (map[string]int, error) {
		work, err := measure.ReadWork(f.ctx, manager.MetricsURL)
		return work.Reconciles, err
	}
}

// awaitIdle waits until a manager and ASO have both had nothing to do for a while, and returns the manager's reconciles.
func (f *fixture) awaitIdle(manager *stack.Process) (reconciles map[string]int) {
	f.t.Helper()
	last := 0
	f.Eventually(func(g Gomega) {
		ours, err := measure.ReadWork(f.ctx, manager.MetricsURL)
		g.Expect(err).NotTo(HaveOccurred())
		aso, err := measure.ReadWork(f.ctx, f.ASO.MetricsURL)
		g.Expect(err).NotTo(HaveOccurred())
		previous := last
		last, reconciles = ours.Total()+aso.Total(), ours.Reconciles
		g.Expect(reconciles).To(HaveKey("azuremachine"))
		g.Expect(last).To(Equal(previous), "reconciles")
		g.Expect(ours.Pending+aso.Pending).To(BeZero(), "work in hand")
	}).MustPassRepeatedly(8).Should(Succeed())
	return reconciles
}
