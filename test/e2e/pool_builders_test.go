package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

// pool is a MachinePool with ready-made bootstrap data, and its AzureMachinePool.
type pool struct {
	*fixture
	cluster *cluster
	capi    *clusterv1.MachinePool
	azure   *infrav1.AzureMachinePool
	// id is the scale set's. watchBounds reads it while the test refreshes the objects above.
	id string
	// workload is a client for the cluster's Nodes.
	workload func() (client.Client, error)
}

func inEachMode(t *testing.T, test func(*testing.T, infrav1.OrchestrationMode)) {
	t.Parallel()
	for _, mode := range []infrav1.OrchestrationMode{infrav1.OrchestrationUniform, infrav1.OrchestrationFlexible} {
		t.Run(string(mode), func(t *testing.T) { test(t, mode) })
	}
}

// newPool returns a pool for a cluster that has Nodes. It is not created yet.
func (c *cluster) newPool(name string, mode infrav1.OrchestrationMode, replicas int32, edits ...func(*infrav1.AzureMachinePoolSpec)) *pool {
	p := &pool{
		fixture: c.fixture, cluster: c, id: c.computeID("virtualMachineScaleSets/" + name),
		capi: &clusterv1.MachinePool{ObjectMeta: c.meta(name), Spec: clusterv1.MachinePoolSpec{
			ClusterName: c.name, Replicas: &replicas,
			Template: clusterv1.MachineTemplateSpec{Spec: clusterv1.MachineSpec{
				ClusterName: c.name, Version: kubernetesVersion,
				Bootstrap: clusterv1.Bootstrap{DataSecretName: new("boot")}, InfrastructureRef: infraRef("AzureMachinePool", name),
			}},
		}},
		azure: &infrav1.AzureMachinePool{ObjectMeta: c.meta(name), Spec: infrav1.AzureMachinePoolSpec{
			Location: c.azure.Spec.Location, OrchestrationMode: mode,
			Template: infrav1.AzureMachinePoolMachineTemplate{VMSize: "Standard_D2s_v3", OSDisk: infrav1.OSDisk{OSType: "Linux"}},
		}},
		workload: sync.OnceValues(func() (client.Client, error) {
			ctx, cancel := context.WithTimeout(c.ctx, patience)
			defer cancel()
			return c.Workloads.Client(ctx, c.namespace, c.name)
		}),
	}
	for _, edit := range edits {
		edit(&p.azure.Spec)
	}
	return p
}

func (p *pool) submit() *pool {
	p.t.Helper()
	p.create(p.azure, p.capi)
	return p
}

func (p *pool) up() *pool {
	p.t.Helper()
	p.submit().awaitSize(int(*p.capi.Spec.Replicas))
	return p
}

func (p *pool) down() {
	p.t.Helper()
	p.remove(p.capi)
	p.awaitGone(p.capi, p.azure)
	p.Expect(p.members()).To(BeEmpty())
	p.Expect(p.instances()).To(BeEmpty())
	p.Expect(p.inAzure(p.setID())).To(BeNil())
}

func (p *pool) setReplicas(replicas int) {
	p.t.Helper()
	p.edit(p.capi, func() { p.capi.Spec.Replicas = new(int32(replicas)) })
}

// scale returns the provider IDs once the pool is at rest again.
func (p *pool) scale(replicas int) []string {
	p.t.Helper()
	p.setReplicas(replicas)
	return p.awaitSize(replicas)
}

func (p *pool) resize(vmSize string) {
	p.t.Helper()
	p.edit(p.azure, func() { p.azure.Spec.Template.VMSize = vmSize })
}

// rotateToken returns the new bootstrap data.
func (p *pool) rotateToken(number int) string {
	p.t.Helper()
	secret, data := &corev1.Secret{ObjectMeta: p.meta("boot")}, fmt.Sprintf("#cloud-config\n# %s %d", bootstrapMarker, number)
	p.edit(secret, func() { secret.Data["value"] = []byte(data) })
	return data
}

func (p *pool) setID() string { return p.id }

// instances returns the pool's running instances.
func (p *pool) instances() []azuresim.Instance {
	setID := p.setID()
	return slices.DeleteFunc(p.Cloud.Instances(), func(instance azuresim.Instance) bool {
		return !strings.HasPrefix(instance.ID, setID+"/") && !strings.EqualFold(p.inAzure(instance.ID).String("properties.virtualMachineScaleSet.id"), setID)
	})
}

func (p *pool) providerIDs() []string {
	ids := []string{}
	for _, instance := range p.instances() {
		ids = append(ids, instance.ProviderID)
	}
	return ids
}

func (p *pool) selector() []client.ListOption {
	return []client.ListOption{client.InNamespace(p.namespace), client.MatchingLabels{clusterv1.MachinePoolNameLabel: p.capi.Name}}
}

func (p *pool) members() ([]infrav1.AzureMachinePoolMachine, error) {
	list := &infrav1.AzureMachinePoolMachineList{}
	err := p.Client.List(p.ctx, list, p.selector()...)
	return list.Items, err
}

// memberOf returns the pool machine and the Machine of an instance.
func (p *pool) memberOf(providerID string) (*infrav1.AzureMachinePoolMachine, *clusterv1.Machine) {
	p.t.Helper()
	var found []infrav1.AzureMachinePoolMachine
	p.Eventually(p.members).Should(ContainElement(HaveField("Spec.ProviderID", providerID), &found))
	return &found[0], &clusterv1.Machine{ObjectMeta: p.meta(found[0].Name)}
}

// readyNodes returns the provider IDs of the cluster's Nodes that take pods.
func (p *pool) readyNodes(ctx context.Context) (sets.Set[string], error) {
	workload, err := p.workload()
	if err != nil {
		return nil, err
	}
	nodes, ids := &corev1.NodeList{}, sets.New[string]()
	err = workload.List(ctx, nodes)
	for _, node := range nodes.Items {
		if util.IsNodeReady(&node) && !node.Spec.Unschedulable {
			ids.Insert(node.Spec.ProviderID)
		}
	}
	return ids, err
}

// awaitSize waits until Azure, the pool, Cluster API and the Nodes all agree on a number of instances
// of the latest model, and returns their provider IDs.
func (p *pool) awaitSize(size int) (ids []string) {
	p.t.Helper()
	p.Eventually(func(g Gomega) {
		g.Expect(p.condition(p.azure, clusterv1.ReadyCondition)()).To(HavePrefix("True"))
		ids = p.providerIDs()
		g.Expect(ids).To(HaveLen(size))
		g.Expect(p.azure.Spec.ProviderIDList).To(ConsistOf(ids))
		g.Expect(p.azure.Status.Replicas).To(BeEquivalentTo(size))

		members, err := p.members()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(len(members)).To(Equal(size), "pool machines")
		for _, m := range members {
			g.Expect(ids).To(ContainElement(m.Spec.ProviderID))
			g.Expect(m.Status.Ready && m.Status.LatestModelApplied && m.Status.NodeRef != nil && conditions.IsTrue(&m, clusterv1.ReadyCondition)).
				To(BeTrue(), "%s: %+v", m.Name, m.Status)
			g.Expect(m.Status.ProvisioningState).To(Equal(infrav1.Succeeded))
		}
		machines := &clusterv1.MachineList{}
		g.Expect(p.Client.List(p.ctx, machines, p.selector()...)).To(Succeed())
		g.Expect(len(machines.Items)).To(Equal(size), "Machines")
		for _, m := range machines.Items {
			g.Expect(m.Status.NodeRef.IsDefined()).To(BeTrue(), "Machine %s has a Node", m.Name)
		}
		g.Expect(p.read(p.capi)).To(Succeed())
		g.Expect(p.capi.Spec.ProviderIDList).To(ConsistOf(ids))
	}).Should(Succeed(), p.azure.Name)
	return ids
}

// watchBounds checks, until stop is called, that the pool never has more than ceiling instances nor fewer than floor ready Nodes.
func (p *pool) watchBounds(floor, ceiling int) (stop func()) {
	ctx, cancel := context.WithCancel(p.ctx)
	changed, unwatch := p.Cloud.Watch()
	var running sync.WaitGroup
	running.Go(func() {
		defer unwatch()
		for ours := sets.New[string](); ctx.Err() == nil; {
			ready, err := p.readyNodes(ctx)
			ids := p.providerIDs()
			if len(ids) > ceiling || len(ids) < floor {
				p.t.Errorf("%s has %d instances, outside %d to %d", p.setID(), len(ids), floor, ceiling)
				return
			}
			if ready = ready.Intersection(ours.Insert(ids...)); err == nil && ready.Len() < floor {
				p.t.Errorf("%s has %d ready Nodes, below %d", p.setID(), ready.Len(), floor)
				return
			}
			select {
			case <-changed:
			case <-time.After(250 * time.Millisecond):
			}
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	p.t.Cleanup(stop)
	return stop
}

// machineWrites returns the writes since a time to scale sets, VMs and NICs.
func (c *cluster) machineWrites(since time.Time) []string {
	return slices.DeleteFunc(c.writesSince(since, c.groupID()), func(write string) bool {
		return !strings.Contains(write, " virtualMachine") && !strings.Contains(write, " networkInterfaces/")
	})
}

func (f *fixture) expectNoBootstrapDataInASO() {
	f.t.Helper()
	for _, obj := range f.asoObjects() {
		f.Expect(holdsSecret(fmt.Sprint(obj.Object))).To(BeFalse(), "%s %s holds bootstrap data", obj.GetKind(), obj.GetName())
	}
}
