package stack_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// cluster does by hand the least that an infrastructure provider does. Its resource group has its namespace's name.
type cluster struct {
	t               *testing.T
	stack           *stack.Stack
	namespace, name string
}

func newCluster(t *testing.T, s *stack.Stack, namespace, name string) *cluster {
	c := &cluster{t: t, stack: s, namespace: namespace, name: name}
	c.put(c.id(""), "{location: eastus}")
	c.put(c.id("Network/virtualNetworks/net"), "{location: eastus, properties: {addressSpace: {addressPrefixes: [10.0.0.0/16]}}}")
	c.put(c.id("Network/virtualNetworks/net/subnets/all"), "{properties: {addressPrefix: 10.0.0.0/24}}")
	return c
}

// serve makes a provisioned cluster on the shared API server.
func serve(t *testing.T, s *stack.Stack, namespace, name string) *cluster {
	c := newCluster(t, s, namespace, name)
	c.must(s.ServeWorkload(t.Context(), namespace, name))
	c.apply(`
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: %[1]s}
spec: {location: eastus, subscriptionID: %[2]q, resourceGroup: %[3]s, identityRef: {kind: AzureClusterIdentity, name: none}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: %[1]s}
spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: %[1]s}}`, name, stack.SubscriptionID, namespace)
	c.provision("AzureCluster", name, "")
	return c
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) apply(format string, args ...any) {
	c.t.Helper()
	c.must(c.stack.Apply(c.t.Context(), c.namespace, fmt.Appendf(nil, "---\n"+format, args...)))
}

func (c *cluster) id(resource string) string {
	group := "/subscriptions/" + stack.SubscriptionID + "/resourceGroups/" + c.namespace
	if resource == "" {
		return group
	}
	return group + "/providers/Microsoft." + resource
}

func (c *cluster) put(id, format string, args ...any) {
	c.t.Helper()
	var body azuresim.Document
	c.must(yaml.Unmarshal(fmt.Appendf(nil, format, args...), &body))
	c.must(c.stack.Cloud.Put(id, body))
}

func (c *cluster) vmID(name string) string { return c.id("Compute/virtualMachines/" + name) }

// boot creates a VM and returns its ID.
func (c *cluster) boot(name string) string {
	c.t.Helper()
	role := "node"
	if strings.Contains(name, "control-plane") {
		role = "control-plane"
	}
	nic := c.id("Network/networkInterfaces/" + name)
	c.put(nic, "{location: eastus, properties: {ipConfigurations: [{name: ip, properties: {subnet: {id: %s}}}]}}", c.id("Network/virtualNetworks/net/subnets/all"))
	c.put(c.vmID(name), `
location: eastus
tags: {sigs.k8s.io_cluster-api-provider-azure_cluster_%s: owned, sigs.k8s.io_cluster-api-provider-azure_role: %s}
properties:
  hardwareProfile: {vmSize: Standard_D2s_v3}
  networkProfile: {networkInterfaces: [{id: %s}]}
  osProfile: {computerName: %s, adminUsername: capi, adminPassword: Simulated-1}
  storageProfile:
    imageReference: {publisher: p, offer: o, sku: s, version: latest}
    osDisk: {createOption: FromImage, osType: Linux, deleteOption: Delete}`, c.name, role, nic, name)
	return c.vmID(name)
}

// provision sets spec fields of an infrastructure object, given in JSON, and reports it provisioned.
func (c *cluster) provision(kind, name, spec string) {
	c.t.Helper()
	obj := &unstructured.Unstructured{}
	obj.SetAPIVersion("infrastructure.cluster.x-k8s.io/v1beta1")
	obj.SetKind(kind)
	obj.SetNamespace(c.namespace)
	obj.SetName(name)
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {%s}, "status": {"initialization": {"provisioned": true}}}`, spec))
	c.must(c.stack.Client.Patch(c.t.Context(), obj, patch))
	c.must(c.stack.Client.Status().Patch(c.t.Context(), obj, patch))
}

func (c *cluster) provisionMachine(name string) {
	c.t.Helper()
	c.provision("AzureMachine", name, fmt.Sprintf(`"providerID": "azure://%s"`, c.vmID(name)))
}

// addMachine makes the Machine of a VM.
func (c *cluster) addMachine(name string) {
	c.t.Helper()
	c.apply(`
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: %[1]s}
spec: {vmSize: Standard_D2s_v3, osDisk: {osType: Linux}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: %[1]s}
spec:
  clusterName: %[2]s
  bootstrap: {dataSecretName: none}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: %[1]s}`, name, c.name)
	c.provisionMachine(name)
}

// provideMachines boots a VM for each Machine that has bootstrap data, and removes the VMs of Machines that are gone.
func (c *cluster) provideMachines() {
	c.t.Helper()
	wanted := map[string]bool{}
	for _, machine := range c.machines() {
		name := machine.Spec.InfrastructureRef.Name
		wanted[name] = true
		if machine.Spec.Bootstrap.DataSecretName != nil && c.stack.Cloud.Creations(c.vmID(name)) == 0 {
			c.boot(name)
			c.provisionMachine(name)
		}
	}
	for _, id := range c.stack.Cloud.IDs(c.id("Compute/virtualMachines")) {
		if !wanted[path.Base(id)] {
			c.must(c.stack.Cloud.Remove(id))
		}
	}
}

func (c *cluster) machines() []clusterv1.Machine {
	c.t.Helper()
	var machines clusterv1.MachineList
	c.must(c.stack.Client.List(c.t.Context(), &machines, client.InNamespace(c.namespace)))
	return machines.Items
}

func (c *cluster) readyMachines() (names []string) {
	for _, machine := range c.machines() {
		if meta.IsStatusConditionTrue(machine.Status.Conditions, clusterv1.ReadyCondition) {
			names = append(names, machine.Name)
		}
	}
	return names
}

// nodes says, by VM ID, whether each Node is Ready.
func (c *cluster) nodes() map[string]bool {
	c.t.Helper()
	api, err := c.stack.Workloads.Client(c.t.Context(), c.namespace, c.name)
	c.must(err)
	var nodes corev1.NodeList
	c.must(api.List(c.t.Context(), &nodes))
	ready := map[string]bool{}
	for _, node := range nodes.Items {
		ready[strings.TrimPrefix(node.Spec.ProviderID, "azure://")] = node.Status.Conditions[0].Status == corev1.ConditionTrue
	}
	return ready
}
