package stack_test

import (
	"strings"
	"testing"

	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

// The tests here play the infrastructure provider.

func TestNodesFollowInstances(t *testing.T) {
	t.Parallel()
	g := gomega.NewWithT(t)
	// The two clusters have one name, and so do their VMs.
	c, twin := serve(t, s, "follow", "c"), serve(t, s, "twin", "c")
	twin.boot("worker")
	g.Eventually(twin.nodes).Should(gomega.HaveLen(1))
	vm := c.boot("worker")
	g.Eventually(c.nodes).Should(gomega.Equal(map[string]bool{vm: true}))
	c.addMachine("worker")
	g.Eventually(c.readyMachines).Should(gomega.ConsistOf("worker"))

	named := func(name string) func(azuresim.Instance) bool {
		return func(i azuresim.Instance) bool { return i.ComputerName == name }
	}
	s.Workloads.SetBehaviour("follow", "c", workload.Behaviour{NeverJoins: named("absent"), NotReady: named("worker")})
	absent, stopped := c.boot("absent"), c.boot("stopped")
	g.Eventually(c.nodes).Should(gomega.Equal(map[string]bool{vm: false, stopped: true}))
	g.Eventually(c.readyMachines).Should(gomega.BeEmpty())

	s.Workloads.SetBehaviour("follow", "c", workload.Behaviour{KeepVanished: true})
	g.Eventually(c.nodes).Should(gomega.Equal(map[string]bool{vm: true, absent: true, stopped: true}))
	g.Expect(s.Cloud.Remove(absent)).To(gomega.Succeed())
	g.Expect(s.Cloud.Fail(stopped)).To(gomega.Succeed())
	g.Eventually(c.nodes).Should(gomega.Equal(map[string]bool{vm: true, absent: false, stopped: false}))

	s.Workloads.SetBehaviour("follow", "c", workload.Behaviour{})
	g.Eventually(c.nodes).Should(gomega.Equal(map[string]bool{vm: true, stopped: false}))
	g.Expect(s.Cloud.Remove(stopped)).To(gomega.Succeed())
	g.Eventually(c.nodes).Should(gomega.Equal(map[string]bool{vm: true}))
	g.Expect(twin.nodes()).To(gomega.HaveLen(1))
}

func TestKubeadmControlPlaneComesUpAndRolls(t *testing.T) {
	t.Parallel()
	g, ctx := gomega.NewWithT(t), t.Context()
	c := newCluster(t, s, "kubeadm", "c")
	flavor := stack.Flavor{Namespace: "kubeadm", Name: "c", Variables: map[string]string{
		"AZURE_RESOURCE_GROUP": "kubeadm", "KUBERNETES_VERSION": "v1.34.1", "WORKER_MACHINE_COUNT": "0",
	}}
	g.Expect(s.ApplyFlavor(ctx, flavor)).To(gomega.Succeed())
	for _, name := range []string{"c-control-plane-azure-json", "c-md-0-azure-json"} {
		c.apply("{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {control-plane-azure.json: x, worker-node-azure.json: x}}", name)
	}
	c.provision("AzureCluster", "c", `"controlPlaneEndpoint": {"host": "c.eastus.cloudapp.azure.com", "port": 6443}`)

	cluster := &clusterv1.Cluster{}
	availableAt := func(version string) func(gomega.Gomega) {
		return func(g gomega.Gomega) {
			c.provideMachines()
			g.Expect(c.machines()).To(gomega.HaveEach(gomega.HaveField("Status.NodeInfo", gomega.And(
				gomega.Not(gomega.BeNil()), gomega.HaveField("KubeletVersion", version)))))
			g.Expect(c.readyMachines()).To(gomega.HaveLen(1))
			g.Expect(s.Client.Get(ctx, client.ObjectKey{Namespace: "kubeadm", Name: "c"}, cluster)).To(gomega.Succeed())
			g.Expect(meta.FindStatusCondition(cluster.Status.Conditions, "Available")).To(gomega.HaveField("Status", gomega.BeEquivalentTo("True")))
		}
	}
	g.Eventually(availableAt("v1.34.1")).Should(gomega.Succeed())
	flavor.Variables["KUBERNETES_VERSION"] = "v1.34.2"
	g.Expect(s.ApplyFlavor(ctx, flavor)).To(gomega.Succeed())
	g.Eventually(availableAt("v1.34.2")).Should(gomega.Succeed())

	api, err := s.Workloads.Client(ctx, "kubeadm", "c")
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect(s.Client.Delete(ctx, cluster)).To(gomega.Succeed())
	g.Eventually(func() error {
		c.provideMachines()
		return api.List(ctx, &corev1.NodeList{})
	}).Should(gomega.MatchError(func(err error) bool { return strings.Contains(err.Error(), "connection refused") }, "the API server is down"))
}
