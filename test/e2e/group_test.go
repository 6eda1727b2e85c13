package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

func TestAGroupPassesToAnotherClusterInIt(t *testing.T) {
	f := newFixture(t, calm)
	blue := f.newSmallCluster("blue", inGroup("shared"))
	// Not even this gives away what is another cluster's.
	annotate(blue.azure, infrav1.KeepResourceGroupAnnotation, "false")
	blue.up().newWorker("blue-worker").up()
	green := f.newSmallCluster("green", inGroup("shared")).up()
	f.awaitQuiet()
	greens, since := f.idsWith("green"), time.Now()

	blue.down()
	f.Expect(f.idsWith("blue")).To(BeEmpty())
	f.Expect(f.idsWith("green")).To(Equal(greens))
	f.Expect(f.writesSince(since, f.account)).NotTo(ContainElement(ContainSubstring("green")))
	f.Expect(f.events(blue.azure)()).To(ContainElement(HavePrefix("ResourceKept: ResourceGroup shared stays, and passes to AzureCluster " + f.namespace + "/green")))
	f.awaitReady(green.azure)
	f.Expect(f.writesSince(since, f.account)).NotTo(ContainElement(ContainSubstring("shared")))
	green.down()
	f.expectNothingLeft()
}

func TestAGroupStaysForWhatASpecNames(t *testing.T) {
	t.Parallel()
	t.Run("a peered vnet", func(t *testing.T) {
		f := newFixture(t, calm)
		c := f.newSmallCluster("peer").up()
		hub := f.seedVnet(c.groupID(), "hub", "172.30.0.0/16")
		f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Vnet.Peerings = []infrav1.VnetPeeringSpec{{RemoteVnetName: "hub"}} })
		f.awaitReady(c.azure)
		f.Expect(c.azure.Annotations).To(HaveKeyWithValue(infrav1.KeepResourceGroupAnnotation, ContainSubstring("holds hub")))
		c.down()
		f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), hub))
	})
	t.Run("a machine's identity", func(t *testing.T) {
		f := newFixture(t, calm)
		c := f.newSmallCluster("named").up()
		identity := f.seed(c.groupID()+"/providers/Microsoft.ManagedIdentity/userAssignedIdentities/nodes", azuresim.Document{"location": "eastus"})
		c.newWorker("named-worker", func(spec *infrav1.AzureMachineSpec) {
			spec.Identity, spec.UserAssignedIdentities = infrav1.VMIdentityUserAssigned, []infrav1.UserAssignedIdentity{{ProviderID: "azure://" + identity}}
		}).up()
		c.down()
		f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), identity))
	})
}

// withVolume brings the cluster up with a control plane machine that has a volume attached, and returns the disk.
func (c *cluster) withVolume(policy corev1.PersistentVolumeReclaimPolicy) (api client.Client, disk string) {
	c.t.Helper()
	m := c.withNodes().submit().newControlPlane(c.name + "-cp").up()
	c.awaitMovable(m)
	disk = c.computeID("disks/pvc-1")
	c.Expect(c.Cloud.AttachDisk(m.vmID(), disk)).To(Succeed())
	c.refresh(m.vmID())
	api, err := c.Workloads.Client(c.ctx, c.namespace, c.name)
	c.Expect(err).NotTo(HaveOccurred())
	meta := metav1.ObjectMeta{Name: c.namespace, Labels: workload.Labels(c.namespace, c.name)}
	c.Expect(api.Create(c.ctx, diskVolume(meta, disk, policy))).To(Succeed())
	return api, disk
}

func diskVolume(meta metav1.ObjectMeta, disk string, policy corev1.PersistentVolumeReclaimPolicy) *corev1.PersistentVolume {
	return &corev1.PersistentVolume{ObjectMeta: meta, Spec: corev1.PersistentVolumeSpec{
		Capacity: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}, AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		PersistentVolumeReclaimPolicy: policy,
		PersistentVolumeSource:        corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: "disk.csi.azure.com", VolumeHandle: strings.ToLower(disk)}},
	}}
}

// expose makes a Service, and what the cloud provider makes for it: a frontend on a public and on an internal load balancer.
// cleanUp does what the cloud provider does once the Service is being deleted.
func (c *cluster) expose(api client.Client) (cleanUp func()) {
	c.t.Helper()
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: c.namespace}, Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}},
	}}
	service.Labels, service.Finalizers = workload.Labels(c.namespace, c.name), []string{"service.kubernetes.io/load-balancer-cleanup"}
	c.Expect(api.Create(c.ctx, service)).To(Succeed())
	name := ("a" + strings.ReplaceAll(string(service.UID), "-", ""))[:32]
	ip, standard := c.networkID("publicIPAddresses/"+c.name+"-"+name), azuresim.Document{"name": "Standard"}
	c.Expect(c.Cloud.Put(ip, azuresim.Document{
		"location": "eastus", "sku": standard, "tags": azuresim.Document{"k8s-azure-service": "default/web"},
		"properties": azuresim.Document{"publicIPAllocationMethod": "Static"},
	})).To(Succeed())
	for lb, address := range map[string]azuresim.Document{
		c.name:               {"publicIPAddress": azuresim.Document{"id": ip}},
		c.name + "-internal": {"subnet": azuresim.Document{"id": c.networkID("virtualNetworks/" + c.name + "-vnet/subnets/" + c.name + "-node-subnet")}},
	} {
		id, frontend := c.networkID("loadBalancers/"+lb), azuresim.Document{"name": name, "properties": address}
		if c.inAzure(id) == nil {
			c.Expect(c.Cloud.Put(id, azuresim.Document{"location": "eastus", "sku": standard})).To(Succeed())
		}
		c.Expect(c.Cloud.Update(id, func(body azuresim.Document) { body.Append("properties.frontendIPConfigurations", frontend) })).To(Succeed())
	}
	return func() {
		c.Eventually(func() (*corev1.Service, error) {
			return service, api.Get(c.ctx, client.ObjectKeyFromObject(service), service)
		}).
			ShouldNot(HaveField("DeletionTimestamp", BeNil()))
		c.Consistently(c.Cloud.Instances).Should(ContainElement(HaveField("ID", HavePrefix(c.groupID()))), "the cloud provider needs its VM")
		for _, id := range []string{c.networkID("loadBalancers/" + c.name), c.networkID("loadBalancers/" + c.name + "-internal"), ip} {
			c.Expect(c.Cloud.Remove(id)).To(Succeed())
		}
		service.Finalizers = nil
		c.Expect(api.Update(c.ctx, service)).To(Succeed())
	}
}

func TestARetainedVolumeKeepsItsGroupAndNothingElse(t *testing.T) {
	f := newFixture(t, calm)
	// The cloud provider shares the public load balancer with us, and has the internal one to itself.
	c := f.newSmallCluster("retain", func(spec *infrav1.AzureClusterSpec) { spec.NetworkSpec.NodeOutboundLB = &infrav1.LoadBalancerSpec{} })
	api, disk := c.withVolume(corev1.PersistentVolumeReclaimRetain)
	c.expose(api)
	c.down()
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), disk))
	f.Expect(f.asoObjects()).To(BeEmpty())
}

// retainSnapshot installs the snapshot API in a workload cluster, and says there that a disk snapshot in a group is to stay.
func (f *fixture) retainSnapshot(api client.Client, labels map[string]string, groupID string) (content *unstructured.Unstructured) {
	f.t.Helper()
	objects, err := stack.Decode(fmt.Appendf(nil, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: volumesnapshotcontents.snapshot.storage.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: snapshot.storage.k8s.io
  scope: Cluster
  names: {kind: VolumeSnapshotContent, plural: volumesnapshotcontents}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotContent
metadata: {name: %s-backup}
spec: {deletionPolicy: Retain, driver: disk.csi.azure.com}
status: {snapshotHandle: %s/providers/Microsoft.Compute/snapshots/nightly}
`, f.namespace, strings.ToLower(groupID)))
	f.Expect(err).To(Succeed())
	objects[1].SetLabels(labels)
	f.Expect(client.IgnoreAlreadyExists(api.Create(f.ctx, objects[0]))).To(Succeed())
	f.Eventually(func() error { return api.Create(f.ctx, objects[1]) }).Should(Succeed())
	return objects[1]
}

func TestARetainedSnapshotKeepsItsGroup(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("backup")
	api, disk := c.withVolume(corev1.PersistentVolumeReclaimDelete)
	f.retainSnapshot(api, workload.Labels(c.namespace, c.name), c.groupID())
	c.down()
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), disk))
	f.Expect(f.events(c.azure)()).To(ContainElement(ContainSubstring("holds nightly, of the retained VolumeSnapshotContent " + f.namespace + "-backup")))
}

func TestInANamespaceThatIsDeletedTheCloudProviderCleansUp(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("retain")
	api, disk := c.withVolume(corev1.PersistentVolumeReclaimRetain)
	cleanUp := c.expose(api)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}}
	f.remove(namespace)
	cleanUp()
	f.awaitGone(namespace)
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), disk))
}

func TestANamespaceWaitsForAPersonIfTheCloudProviderDoesNotCleanUp(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("retain")
	api, disk := c.withVolume(corev1.PersistentVolumeReclaimRetain)
	before := f.Cloud.IDs(f.account)
	c.expose(api)
	made := sets.List(sets.New(f.Cloud.IDs(f.account)...).Delete(before...))
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}}
	f.remove(namespace)
	f.awaitNotReady(c.azure, "waiting for the cloud provider", infrav1.AzureResourcesAnnotation+"=delete")

	for _, id := range made {
		f.Expect(f.Cloud.Remove(id)).To(Succeed())
	}
	f.edit(c.azure, func() { annotate(c.azure, infrav1.AzureResourcesAnnotation, infrav1.DeleteResources) })
	f.awaitGone(namespace)
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), disk))
}

func TestAVolumeThatIsNotRetainedGoesWithTheGroup(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("scratch")
	c.withVolume(corev1.PersistentVolumeReclaimDelete)
	// A namespace's deletion takes the kubeconfig first.
	f.remove(f.secret("scratch-kubeconfig"))
	since := time.Now()
	c.down()
	f.expectNothingLeft()
	f.Expect(f.writesSince(since, f.account)).To(ConsistOf("DELETE resourceGroups/scratch"))
}

func TestADetachedVolumeStaysIfTheWorkloadClusterCannotBeRead(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("unread")
	api, disk := c.withVolume(corev1.PersistentVolumeReclaimRetain)
	c.expose(api)
	vm := c.computeID("virtualMachines/unread-cp")
	f.Expect(f.Cloud.Update(vm, func(body azuresim.Document) {
		body.Set("properties.storageProfile.dataDisks", body.Objects("properties.storageProfile.dataDisks")[:1])
	})).To(Succeed())
	f.refresh(vm)
	kubeconfig := f.secret("unread-kubeconfig")
	f.edit(kubeconfig, func() { kubeconfig.Data["value"] = []byte("{}") })
	f.remove(c.capi)
	f.Eventually(f.warnings).WithArguments(c.azure).Should(ContainElement(HavePrefix("WorkloadClusterNotRead")))
	f.awaitGone(c.capi)
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID(), disk))
}

func TestAskingLateToKeepTheGroupLeaksNothing(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("late", inRegion("westus")).withNodes()
	controlPlane, worker := c.withMachines()
	c.withPools()
	mend := f.Cloud.Inject(azuresim.Fault{Prefix: f.account, Type: azuresim.TypeResourceGroup, Method: "DELETE", Status: 409, Code: "ScopeLocked"})
	defer mend()
	f.remove(c.capi)
	f.awaitGone(controlPlane.azure, worker.azure)
	f.awaitNotReady(c.azure, "ScopeLocked")
	f.Expect(f.Cloud.Instances()).To(ContainElement(HaveField("ID", worker.vmID())), "it was left to the group's deletion")

	f.edit(c.azure, func() { annotate(c.azure, infrav1.KeepResourceGroupAnnotation, "true") })
	f.awaitGone(c.capi)
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(c.groupID()))
	f.Expect(f.asoObjects()).To(BeEmpty())
}
