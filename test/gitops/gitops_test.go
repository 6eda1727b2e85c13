// Package gitops runs the examples for Flux and Argo CD against the local stack.
// It is a module of its own, so that the product does not depend on Flux or Lua.
package gitops

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

// patience only ends a failure.
const patience = 2 * time.Minute

// Each verdict is Flux's, and then Argo CD's.
const (
	healthy     = "Current Healthy"
	progressing = "InProgress Progressing"
	failed      = "Failed Degraded"
	paused      = "Current Suspended"
	heldBack    = "InProgress Suspended"
)

func TestTheExamplesOnALiveCluster(t *testing.T) {
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	options := stack.Options{Kubeadm: true, AKS: true, NoOldVersions: true, Env: []string{"GOGC=300"}}
	if logs := os.Getenv("CAPASO_LOGS"); logs != "" {
		options.Dir = filepath.Join(logs, "gitops")
	}
	s, err := stack.Start(t.Context(), options)
	NewWithT(t).Expect(err).To(Succeed())
	t.Cleanup(s.Stop)
	for name, test := range map[string]func(*flux){"prod": selfManaged, "aks": aks} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newFlux(t, s, name))
		})
	}
}

func selfManaged(f *flux) {
	const cluster, network, plane, workers = "Cluster/prod", "AzureCluster/prod", "KubeadmControlPlane/prod-control-plane", "MachineDeployment/prod-md-0"
	f.set(plane, int64(1), "spec", "replicas")
	f.set(workers, int64(1), "spec", "replicas")
	f.add(slices.DeleteFunc(flavor(f.WithT, "machinepool", "prod"), func(obj *unstructured.Unstructured) bool { return obj.GetName() != "prod-mp-0" })...)

	// New
	release := f.Cloud.Hold(f.group())
	mend := f.Cloud.Inject(azuresim.Fault{Prefix: f.group() + "/providers/Microsoft.Network/natGateways", Method: "PUT", Status: 403, Code: "RequestDisallowedByPolicy"})
	f.sync()
	f.expect(progressing, cluster, network, plane, workers, "MachinePool/prod-mp-0", "AzureMachinePool/prod-mp-0")
	release()

	// Failing
	f.expect(failed, network)
	f.Expect(f.verdict(network)).To(ContainSubstring("RequestDisallowedByPolicy"))
	f.Expect(f.wait(patience)).To(MatchError(ContainSubstring("failed early due to stalled resources: [AzureCluster")))
	mend()
	f.set(network, "a", "spec", "additionalTags", "team") // An edit ends the backoff.
	f.sync()

	// Ready
	f.expectHealthy()
	f.Expect(f.sync()).To(BeEmpty(), "what the controllers wrote is no drift")

	// Paused, from Git
	f.set(cluster, "", "metadata", "annotations", clusterv1.PausedAnnotation)
	f.sync()
	f.expect(paused, cluster, network)
	f.set(network, "b", "spec", "additionalTags", "team")
	f.sync()
	f.expect(heldBack, network)
	f.set(cluster, nil, "metadata", "annotations")
	f.sync()
	f.expectHealthy()

	// Rolling, and stuck, since no new machine joins. The old ones keep the cluster available.
	f.Workloads.SetBehaviour(namespace, f.name, workload.Behaviour{NeverJoins: func(azuresim.Instance) bool { return true }})
	larger := find(f.read(f.manifests()), "AzureMachineTemplate/prod-md-0")
	larger.SetName("prod-md-1")
	f.add(larger)
	f.set("AzureMachineTemplate/prod-md-1", "Standard_D4s_v5", "spec", "template", "spec", "vmSize")
	f.set(workers, "prod-md-1", "spec", "template", "spec", "infrastructureRef", "name")
	f.set("AzureMachinePool/prod-mp-0", "Standard_D4s_v5", "spec", "template", "vmSize")
	f.sync()
	f.expect(progressing, cluster, workers, "AzureMachinePool/prod-mp-0")
	f.Expect(f.wait(5 * time.Second)).To(MatchError(And(ContainSubstring("timeout"), ContainSubstring("MachineDeployment/clusters/prod-md-0"))))
	f.Expect(conditions.IsTrue(f.cluster(), clusterv1.AvailableCondition)).To(BeTrue())
	f.Workloads.SetBehaviour(namespace, f.name, workload.Behaviour{})
	f.expectHealthy()

	// The file is lost, all but a template. Only the workers go.
	f.set(network, "true", "metadata", "annotations", keepGroup)
	f.sync()
	f.write([]*unstructured.Unstructured{find(f.read(f.manifests()), "AzureMachineTemplate/prod-md-1")})
	f.Expect(f.sync()).To(ConsistOf(
		workers+" deleted", "AzureMachineTemplate/prod-md-0 deleted", "AzureMachineTemplate/prod-control-plane deleted", "KubeadmConfigTemplate/prod-md-0 deleted",
		"MachinePool/prod-mp-0 deleted", "AzureMachinePool/prod-mp-0 deleted", "KubeadmConfig/prod-mp-0 deleted",
	))
	f.Eventually(f.Cloud.IDs).WithArguments(f.group() + "/providers/Microsoft.Compute").Should(And(Not(BeEmpty()), HaveEach(ContainSubstring("prod-control-plane"))))

	f.deleteCluster()
	f.Expect(f.Cloud.IDs(f.group())).To(ConsistOf(f.group()), "the annotation from Git keeps the group")
}

func aks(f *flux) {
	const cluster, infrastructure, plane, pool = "Cluster/aks", "AzureASOManagedCluster/aks", "AzureASOManagedControlPlane/aks", "AzureASOManagedMachinePool/aks-user"
	f.write(flavor(f.WithT, "aks", "aks"))

	// New, and then failing, for want of its credential
	f.sync()
	f.expect(progressing, cluster, "MachinePool/aks-user")
	f.expect(failed, infrastructure)
	release := f.Cloud.Hold(f.group())
	f.Expect(f.Client.Create(f.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "aso-credential"}, StringData: map[string]string{
		"AZURE_SUBSCRIPTION_ID": stack.SubscriptionID, "AZURE_TENANT_ID": stack.TenantID, "AZURE_CLIENT_ID": stack.ClientID, "AZURE_CLIENT_SECRET": stack.ClientSecret,
	}})).To(Succeed())
	f.expect(progressing, infrastructure, plane, pool)
	release()

	// Ready
	f.expectHealthy()
	f.Expect(f.sync()).To(BeEmpty(), "what the controllers wrote is no drift")

	// Rolling. The control plane stays Ready, and the Cluster Available.
	release = f.Cloud.Hold(f.group())
	f.set(plane, "v1.35.0", "spec", "version")
	f.sync()
	f.Eventually(f.Cloud.Busy).WithArguments(f.group()).Should(BeTrue())
	f.expect(progressing, plane)
	f.Expect(f.wait(3 * time.Second)).To(MatchError(ContainSubstring("AzureASOManagedControlPlane/clusters/aks")))
	release()
	f.expectHealthy()

	// Paused by the spec, which Cluster API does not count as read until the unpause
	f.set(cluster, true, "spec", "paused")
	f.sync()
	f.expect(heldBack, cluster)
	f.expect(paused, infrastructure, plane, pool)
	f.set(cluster, nil, "spec", "paused")
	f.sync()
	f.expectHealthy()

	// The file is lost, all but the Cluster. The User pool goes, and the last System pool cannot.
	f.write([]*unstructured.Unstructured{find(f.read(f.manifests()), cluster)})
	f.Expect(f.sync()).To(HaveEach(MatchRegexp(`MachinePool/aks-(system|user) deleted`)))
	f.Eventually(f.Cloud.IDs).WithArguments(f.group()).Should(And(
		Not(ContainElement(HaveSuffix("agentPools/user"))), ContainElement(HaveSuffix("agentPools/system")),
	))

	f.deleteCluster()
	f.Expect(f.Cloud.IDs(f.group())).To(BeEmpty())
}

func flavor(g *WithT, flavor, name string) []*unstructured.Unstructured {
	objects, err := stack.Flavor{Flavor: flavor, Namespace: namespace, Name: name, Variables: map[string]string{"WORKER_MACHINE_COUNT": "1"}}.Render()
	g.Expect(err).To(Succeed())
	return objects
}

func (f *flux) group() string {
	return "/subscriptions/" + stack.SubscriptionID + "/resourceGroups/" + f.name
}

func (f *flux) cluster() *clusterv1.Cluster {
	cluster := &clusterv1.Cluster{}
	f.Expect(f.Client.Get(f.t.Context(), client.ObjectKey{Namespace: namespace, Name: f.name}, cluster)).To(Succeed())
	return cluster
}

// deleteCluster is the step that docs/gitops.md leaves to a person.
func (f *flux) deleteCluster() {
	cluster := f.cluster()
	f.Expect(cluster.DeletionTimestamp).To(BeNil())
	f.Expect(f.Client.Delete(f.t.Context(), cluster)).To(Succeed())
	f.Eventually(func() error { return f.Client.Get(f.t.Context(), client.ObjectKeyFromObject(cluster), cluster) }).Should(MatchError(ContainSubstring("not found")))
}

// verdict returns what both tools make of the live object "Kind/name", and Argo CD's message.
func (f *flux) verdict(name string) (string, error) {
	obj := find(f.inventory, name).DeepCopy()
	if err := f.Client.Get(f.t.Context(), client.ObjectKeyFromObject(obj), obj); err != nil {
		return "", err
	}
	flux, err := f.health.ReadStatusForObject(f.t.Context(), nil, obj)
	if err != nil {
		return "", err
	}
	argo, message, err := argoHealth(obj)
	return fmt.Sprintf("%s %s: %s", flux.Status, argo, strings.TrimSpace(fmt.Sprintln(message, flux.Error))), err
}

func (f *flux) expect(verdict string, names ...string) {
	f.t.Helper()
	for _, name := range names {
		f.Eventually(f.verdict).WithArguments(name).Should(HavePrefix(verdict), name)
	}
	f.t.Logf("%s %s: %s", time.Now().Format(time.TimeOnly), verdict, names)
}

func (f *flux) expectHealthy() {
	f.t.Helper()
	var judged []string
	for _, obj := range f.inventory {
		if f.health.Supports(obj.GroupVersionKind().GroupKind()) {
			judged = append(judged, nameOf(obj))
		}
	}
	f.expect(healthy, judged...)
	f.Expect(f.wait(patience)).To(Succeed())
}
