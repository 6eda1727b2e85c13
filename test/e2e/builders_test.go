package e2e

import (
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// cluster is a Cluster with no control plane provider, and its AzureCluster.
type cluster struct {
	*fixture
	name  string
	capi  *clusterv1.Cluster
	azure *infrav1.AzureCluster
	// extended is set if its machines and pools get the manual's patches, and its identity.
	extended bool
}

// newCluster returns a cluster in eastus with every default. It is not created yet.
func (f *fixture) newCluster(name string, edits ...func(*infrav1.AzureClusterSpec)) *cluster {
	c := &cluster{
		fixture: f, name: name,
		capi: &clusterv1.Cluster{ObjectMeta: f.meta(name), Spec: clusterv1.ClusterSpec{InfrastructureRef: infraRef("AzureCluster", name)}},
		azure: &infrav1.AzureCluster{ObjectMeta: f.meta(name), Spec: infrav1.AzureClusterSpec{
			Location: "eastus", SubscriptionID: f.subscription,
			IdentityRef: &corev1.ObjectReference{Kind: "AzureClusterIdentity", Name: "id"},
		}},
	}
	for _, edit := range edits {
		edit(&c.azure.Spec)
	}
	return c
}

// A test's cost grows with its resources. The clusters below have fewer, for tests that are about something else.

// newLeanCluster has one subnet for all its machines, and no NAT gateway.
func (f *fixture) newLeanCluster(name string, edits ...func(*infrav1.AzureClusterSpec)) *cluster {
	nodes := name + "-node-subnet"
	c := f.newCluster(name, append([]func(*infrav1.AzureClusterSpec){subnets(subnet(nodes, infrav1.SubnetCluster))}, edits...)...)
	c.azure.Spec.NetworkSpec.Subnets[0].ID = c.networkID("virtualNetworks/" + name + "-vnet/subnets/" + nodes)
	return c
}

// newSmallCluster also has a hosted control plane, and so no load balancer.
func (f *fixture) newSmallCluster(name string, edits ...func(*infrav1.AzureClusterSpec)) *cluster {
	return f.newLeanCluster(name, append(edits, hosted)...)
}

func withRules(rules ...infrav1.SecurityRule) func(*infrav1.AzureClusterSpec) {
	return func(spec *infrav1.AzureClusterSpec) { spec.NetworkSpec.Subnets[0].SecurityGroup.SecurityRules = rules }
}

// newBareCluster returns one with a hosted control plane, on the user's vnet.
func (f *fixture) newBareCluster(name string, edits ...func(*infrav1.AzureClusterSpec)) *cluster {
	f.t.Helper()
	f.seedVnet(f.seedGroup("network"), "shared-vnet", "172.30.0.0/16", "nodes", "172.30.1.0/24")
	return f.newCluster(name, append([]func(*infrav1.AzureClusterSpec){onVnet("network", "shared-vnet"), subnets(subnet("nodes", "node")), hosted}, edits...)...)
}

func hosted(spec *infrav1.AzureClusterSpec) {
	spec.ControlPlaneEnabled, spec.ControlPlaneEndpoint = new(false), infrav1.APIEndpoint{Host: "api.example.test", Port: 443}
}

func infraRef(kind, name string) clusterv1.ContractVersionedObjectReference {
	return clusterv1.ContractVersionedObjectReference{APIGroup: infrav1.GroupVersion.Group, Kind: kind, Name: name}
}

// withNodes gives the cluster a workload API server. Call it before submit.
func (c *cluster) withNodes() *cluster {
	c.t.Helper()
	c.Expect(c.ServeWorkload(c.ctx, c.namespace, c.name)).To(Succeed())
	return c
}

func (c *cluster) submit() *cluster {
	c.t.Helper()
	c.create(c.azure, c.capi)
	return c
}

// up submits the cluster and waits until it is ready.
func (c *cluster) up() *cluster {
	c.t.Helper()
	c.submit().awaitReady(c.azure)
	return c
}

// down deletes the Cluster and waits until it has gone.
func (c *cluster) down() {
	c.t.Helper()
	c.remove(c.capi)
	c.awaitGone(c.capi, c.azure)
}

func (c *cluster) groupID() string {
	if group := c.azure.Spec.ResourceGroup; group != "" {
		return c.account + "/resourceGroups/" + group
	}
	return c.account + "/resourceGroups/" + c.name
}

// networkID and computeID take a path such as "virtualNetworks/a/subnets/b".
func (c *cluster) networkID(path string) string {
	return c.groupID() + "/providers/Microsoft.Network/" + path
}
func (c *cluster) computeID(path string) string {
	return c.groupID() + "/providers/Microsoft.Compute/" + path
}

// machine is a Machine with ready-made bootstrap data, and its AzureMachine.
type machine struct {
	cluster *cluster
	capi    *clusterv1.Machine
	azure   *infrav1.AzureMachine
}

// newWorker returns a machine of the deployment "workers". It is not created yet.
func (c *cluster) newWorker(name string, edits ...func(*infrav1.AzureMachineSpec)) *machine {
	return c.newMachine(name, clusterv1.MachineDeploymentNameLabel, "workers", edits)
}

// newControlPlane returns a control plane machine with an etcd disk. It is not created yet.
func (c *cluster) newControlPlane(name string, edits ...func(*infrav1.AzureMachineSpec)) *machine {
	m := c.newMachine(name, clusterv1.MachineControlPlaneLabel, "", edits)
	m.azure.Spec.DataDisks = append(m.azure.Spec.DataDisks, infrav1.DataDisk{NameSuffix: "etcd", DiskSizeGB: 256})
	return m
}

func (c *cluster) newMachine(name, roleLabel, roleValue string, edits []func(*infrav1.AzureMachineSpec)) *machine {
	m := &machine{
		cluster: c,
		capi: &clusterv1.Machine{ObjectMeta: c.meta(name), Spec: clusterv1.MachineSpec{
			ClusterName: c.name, Version: kubernetesVersion,
			Bootstrap: clusterv1.Bootstrap{DataSecretName: new("boot")}, InfrastructureRef: infraRef("AzureMachine", name),
		}},
		azure: &infrav1.AzureMachine{ObjectMeta: c.meta(name), Spec: infrav1.AzureMachineSpec{
			VMSize: "Standard_D2s_v3", OSDisk: infrav1.OSDisk{OSType: "Linux"},
		}},
	}
	m.capi.Labels = map[string]string{clusterv1.ClusterNameLabel: c.name, roleLabel: roleValue}
	if c.extended {
		c.extendMachine(&m.azure.Spec)
	}
	for _, edit := range edits {
		edit(&m.azure.Spec)
	}
	return m
}

func (m *machine) submit() *machine {
	m.cluster.t.Helper()
	m.cluster.create(m.azure, m.capi)
	return m
}

func (m *machine) up() *machine {
	m.cluster.t.Helper()
	m.submit().cluster.awaitReady(m.azure)
	return m
}

func (m *machine) down() {
	m.cluster.t.Helper()
	m.cluster.remove(m.capi)
	m.cluster.awaitGone(m.capi, m.azure)
}

func (m *machine) vmID() string { return m.cluster.computeID("virtualMachines/" + m.azure.Name) }
func (m *machine) nicID() string {
	return m.cluster.networkID("networkInterfaces/" + m.azure.Name + "-nic")
}

// resources returns the IDs in Azure that are named after the machine.
func (m *machine) resources() []string {
	return m.cluster.idsWith(m.azure.Name)
}
