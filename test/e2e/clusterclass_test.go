package e2e

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

func TestAClusterClassComesUpRollsAndThenRests(t *testing.T) {
	f := newFixture(t, calm)
	f.Expect(f.ApplyKubeadm(f.ctx, f.namespace, append(f.defaultClass(), f.renderFlavor("topology", "classy")...)...)).To(Succeed())
	cluster := &clusterv1.Cluster{ObjectMeta: f.meta("classy")}
	awaitSizes := func(sizes ...string) {
		t.Helper()
		f.Eventually(func(g Gomega) {
			machines := &clusterv1.MachineList{}
			g.Expect(f.Client.List(f.ctx, machines, client.InNamespace(f.namespace))).To(Succeed())
			g.Expect(machines.Items).To(And(HaveLen(len(sizes)), HaveEach(HaveField("Status.Phase", "Running"))))
			var inAzure []string
			for _, id := range f.Cloud.IDs(f.account) {
				inAzure = append(inAzure, f.inAzure(id).Strings("properties.hardwareProfile.vmSize")...)
			}
			g.Expect(inAzure).To(ConsistOf(sizes))
		}).WithPolling(time.Second).Should(Succeed())
		f.Eventually(f.condition(cluster, clusterv1.ClusterTopologyReconciledCondition)).Should(HavePrefix("True"))
	}
	awaitSizes("Standard_D2s_v3", "Standard_D2s_v3")

	f.edit(cluster, func() {
		variables := cluster.Spec.Topology.Variables
		i := slices.IndexFunc(variables, func(v clusterv1.ClusterVariable) bool { return v.Name == "workerMachineType" })
		variables[i].Value.Raw = []byte(`"Standard_D4s_v3"`)
	})
	awaitSizes("Standard_D2s_v3", "Standard_D4s_v3")

	var settled map[string]string
	f.Eventually(func() bool {
		before := settled
		settled = f.topologyVersions()
		return maps.Equal(before, settled)
	}).WithPolling(5*time.Second).Should(BeTrue(), "the objects come to rest")
	// An edit of the Cluster makes the topology controller, and ours, compare everything once more.
	since := time.Now()
	f.edit(cluster, func() { annotate(cluster, "example.test/touched", "true") })
	f.Consistently(f.topologyVersions).WithTimeout(8 * time.Second).WithPolling(2 * time.Second).Should(Equal(settled))
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())

	f.remove(cluster)
	f.awaitGone(cluster)
	f.expectNothingLeft()
}

// topologyVersions returns the resource versions of our objects and ASO's, and the generations of those that use them.
func (f *fixture) topologyVersions() map[string]string {
	versions := map[string]string{}
	for _, gvk := range append(kinds.ASO(),
		infrav1.GroupVersion.WithKind("AzureCluster"), infrav1.GroupVersion.WithKind("AzureMachineTemplate"), infrav1.GroupVersion.WithKind("AzureMachine"),
		clusterv1.GroupVersion.WithKind("MachineDeployment"),
		schema.GroupVersionKind{Group: "controlplane." + clusterv1.GroupVersion.Group, Version: "v1beta2", Kind: "KubeadmControlPlane"},
	) {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(gvk)
		f.Expect(f.Client.List(f.ctx, list, client.InNamespace(f.namespace))).To(Succeed())
		for _, obj := range list.Items {
			version := obj.GetResourceVersion()
			if gvk.Kind == "MachineDeployment" || gvk.Kind == "KubeadmControlPlane" {
				version = fmt.Sprint(obj.GetGeneration())
			}
			versions[gvk.Kind+"/"+obj.GetName()] = version
		}
	}
	return versions
}
