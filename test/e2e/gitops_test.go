package e2e

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

const trackedMetadata = `
  labels:
    app.kubernetes.io/instance: tracked
    kustomize.toolkit.fluxcd.io/name: tracked
    cluster.x-k8s.io/cluster-name: git
  annotations:
    argocd.argoproj.io/tracking-id: tracked`

func gitDocuments(subscription string) []string {
	return []string{`
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: git` + trackedMetadata + `
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: git}`, `
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: git` + trackedMetadata + `
spec:
  location: East US
  subscriptionID: ` + subscription + `
  identityRef: {kind: AzureClusterIdentity, name: id}
  networkSpec:
    subnets:
    - role: control-plane
    - role: node
      securityGroup:
        securityRules:
        - {name: web, description: web, protocol: Tcp, priority: 300, destinationPorts: "443", source: "*", sourcePorts: "*", destination: "*"}`, `
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: git-worker` + trackedMetadata + `
spec:
  clusterName: git
  version: ` + kubernetesVersion + `
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: git-worker}`, `
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  name: git-worker` + trackedMetadata + `
spec:
  vmSize: Standard_D2s_v3
  sshPublicKey: ""
  osDisk: {osType: Linux}`,
	}
}

func (f *fixture) kubectl(input string, args ...string) (string, error) {
	command := exec.CommandContext(f.ctx, f.Kubectl, append([]string{"--kubeconfig", f.Kubeconfig, "--cache-dir", f.t.TempDir(), "--namespace", f.namespace}, args...)...)
	command.Env, command.Stdin = f.Env(), strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, output)
	}
	return string(bytes.TrimSpace(output)), err
}

func TestApplyingTheSameFilesAgainChangesNothing(t *testing.T) {
	t.Parallel()
	for _, side := range []string{"--server-side=true", "--server-side=false"} {
		t.Run(side, func(t *testing.T) {
			f := newFixture(t, calm)
			documents := gitDocuments(f.subscription)
			forwards := strings.Join(documents, "\n---")
			slices.Reverse(documents)
			f.Expect(f.kubectl(strings.Join(documents, "\n---"), "apply", side, "-f", "-")).Error().To(Succeed())
			azureCluster, azureMachine := &infrav1.AzureCluster{ObjectMeta: f.meta("git")}, &infrav1.AzureMachine{ObjectMeta: f.meta("git-worker")}
			f.awaitReady(azureCluster, azureMachine)
			f.awaitQuiet()

			versions := func() (all []string) {
				f.Expect(f.read(azureCluster)).To(Succeed())
				f.Expect(f.read(azureMachine)).To(Succeed())
				for _, obj := range f.asoObjects() {
					all = append(all, obj.GetResourceVersion())
				}
				return append(all, azureCluster.ResourceVersion, azureMachine.ResourceVersion)
			}
			before, since := versions(), time.Now()
			f.Expect(f.kubectl(forwards, "diff", side, "-f", "-")).To(BeEmpty())
			f.Expect(f.kubectl(forwards, "apply", side, "-f", "-")).Error().To(Succeed())
			f.Consistently(versions).Should(Equal(before))
			f.Expect(f.writesSince(since, f.account)).To(BeEmpty())

			for _, obj := range f.asoObjects() {
				f.Expect(fmt.Sprint(obj.GetLabels(), obj.GetAnnotations())).NotTo(Or(ContainSubstring("tracked"), ContainSubstring("last-applied")))
			}
			f.Expect(azureCluster.Status.ObservedGeneration).To(Equal(azureCluster.Generation))
			f.Expect(azureMachine.Status.ObservedGeneration).To(Equal(azureMachine.Generation))
			f.Expect(f.condition(azureMachine, "Reconciling")()).To(BeEmpty())
		})
	}
}

// Flux takes an object with no status for healthy, unless its observed generation says otherwise.
func TestAnObjectThatIsNotReadyNeverLooksHealthy(t *testing.T) {
	f := newFixture(t, calm)
	m := f.newCluster("absent").newWorker("early")
	f.create(m.azure)
	f.Expect(f.read(m.azure)).To(Succeed())
	f.Expect(m.azure.Status.ObservedGeneration).To(BeEquivalentTo(-1))

	defer f.Cloud.Hold(f.account)() // ASO would poll each held operation for as long as the stack runs.
	m.cluster.submit()
	f.Eventually(f.condition(m.cluster.azure, "Reconciling")).Should(HavePrefix("True"))
	f.create(m.capi)
	f.Eventually(f.condition(m.azure, "Reconciling")).Should(HavePrefix("True WaitingForClusterInfrastructure"))
}

func TestEditedASOObjectsArePutRight(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newLeanCluster("edited").up()
	m := c.newWorker("edited-worker").up()
	ruleID := c.networkID("networkSecurityGroups/edited-nsg/securityRules/allow_ssh")
	rule, group, vm := f.asoObject(ruleID), f.asoObject(c.groupID()), f.asoObject(m.vmID())
	patch := func(obj *unstructured.Unstructured, body string) {
		f.Expect(f.Client.Patch(f.ctx, obj.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(body)))).To(Succeed())
	}

	since := time.Now()
	patch(rule, `{"spec":{"access":"Deny"}}`)
	patch(group, `{"metadata":{"labels":null,"annotations":{"serviceoperator.azure.com/reconcile-policy":"manage"}}}`)
	patch(vm, `{"metadata":{"annotations":{"aso.infrastructure.cluster.x-k8s.io/record":null,"serviceoperator.azure.com/reconcile-policy":null}}}`)

	f.Eventually(func(g Gomega) {
		g.Expect(azuresim.Document(f.asoObject(ruleID).Object).String("spec.access")).To(Equal("Allow"))
		g.Expect(f.asoObject(c.groupID()).GetLabels()).To(HaveKeyWithValue("cluster.x-k8s.io/cluster-name", "edited"))
		g.Expect(f.asoObject(c.groupID()).GetAnnotations()).To(HaveKeyWithValue(annotations.ReconcilePolicy, "skip"))
		g.Expect(f.asoObject(m.vmID()).GetAnnotations()).To(HaveKeyWithValue(annotations.ReconcilePolicy, "skip"))
	}).Should(Succeed())
	f.awaitQuiet()
	f.awaitReady(c.azure, m.azure)
	f.Expect(f.inAzure(ruleID).String("properties.access")).To(Equal("Allow"))
	f.Expect(f.writesSince(since, m.vmID())).To(BeEmpty())
}

func TestDeletedASOObjectsComeBackWithoutHarm(t *testing.T) {
	inTheirGroup(t, func(c *cluster) {
		controlPlane, worker := c.withMachines()
		c.awaitQuiet()
		objects, policies, resources, since := c.asoObjects(), c.policies(), c.Cloud.IDs(c.account), time.Now()
		for _, obj := range objects {
			c.remove(&obj)
		}

		c.Eventually(func(g Gomega) {
			g.Expect(c.policies()).To(Equal(policies))
			for i, obj := range c.asoObjects() {
				g.Expect(obj.GetUID()).NotTo(Equal(objects[i].GetUID()))
			}
		}).Should(Succeed())
		c.awaitQuiet()
		c.awaitReady(c.azure, controlPlane.azure, worker.azure)
		c.Expect(c.Cloud.IDs(c.account)).To(Equal(resources))
		c.Expect(c.writesSince(since, c.account)).To(BeEmpty())

		// The new objects must be as good for deleting as the old ones.
		worker.down()
		c.Expect(worker.resources()).To(BeEmpty())
		c.down()
		c.expectNothingLeft()
	})
}
