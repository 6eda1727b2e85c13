package install

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// The cluster has the names that the manual uses.
const namespace, cluster = "my-namespace", "my-cluster"

type step struct {
	name string
	run  func()
}

// steps each start from what the one before has left.
func (n *node) steps() []step {
	return []step{
		{"clusterctl installs cert-manager and Cluster API, and ASO installs its CRDs", n.installPrerequisites},
		{"the last release brings a cluster up", n.installLastRelease},
		{"clusterctl upgrades it, and the cluster keeps its resources", n.upgrade},
		{"the webhooks, the token program and the monitor work", n.serve},
		{"a killed leader's work is finished, and none is done twice", n.killLeader},
		{"an uninstall writes nothing to Azure", n.uninstall},
		{"after an install with kustomize, clusterctl move sees the Azure objects", n.installWithKustomize},
		{"the provider replaces CAPZ, and clusterctl upgrades it", n.replaceCAPZ},
		{"removing every object and CRD writes nothing to Azure", n.removeEverything},
	}
}

func (n *node) installPrerequisites() {
	n.follow("1. Install Cluster API", "")
	n.run(`kubectl create namespace "$1" && kubectl create --namespace "$1" --filename aso`, asoNamespace)
	n.await(`kubectl --namespace "$1" wait deployment --all --for=condition=Available --timeout=30s`, asoNamespace)
}

func (n *node) installLastRelease() {
	n.follow("3. Install the provider", lastVersion)
	_, err := n.workloads.Attach(n.admin)
	n.Expect(err).NotTo(HaveOccurred())

	objects, err := stack.Decode([]byte(n.run(`AZURE_LOCATION=eastus AZURE_SUBSCRIPTION_ID=$1 AZURE_TENANT_ID=$2 AZURE_CLIENT_ID=$3 \
		clusterctl generate cluster "$5" --target-namespace "$4" --kubernetes-version v1.34.3 --control-plane-machine-count 1 --worker-machine-count 1`,
		stack.SubscriptionID, stack.TenantID, stack.ClientID, namespace, cluster)))
	n.Expect(err).NotTo(HaveOccurred())
	objects, err = stack.Adapt(namespace, objects...)
	n.Expect(err).NotTo(HaveOccurred())
	n.write("cluster.json", n.json(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects}))
	n.run(`kubectl create namespace "$1"`, namespace)
	n.await(`kubectl apply --namespace "$1" --filename cluster.json`, namespace) // A Service routes a moment after its pod is ready.
	n.awaitWorkers(1)
}

func (n *node) upgrade() {
	// From here on, the provider's pods have to meet the strictest of the Pod Security Standards.
	n.run("kubectl label namespace capaso-system pod-security.kubernetes.io/enforce=restricted")
	resources, earlier := n.cloud.IDs(""), len(n.writes())
	n.Expect(n.follow("Upgrading", thisVersion)).To(MatchRegexp(`infrastructure-aso .* %s +%s`, lastVersion, nextVersion))
	n.awaitVersion(thisVersion)
	// The last release left some ASO objects free to write. This one puts each on skip once it has read the resource.
	n.Eventually(func() []string {
		return strings.Fields(n.run(`kubectl get --all-namespaces "$(kubectl get crd -l app.kubernetes.io/name=azure-service-operator -o name | cut -d/ -f2 | paste -sd,)" \
			--no-headers -o 'custom-columns=:.metadata.annotations.serviceoperator\.azure\.com/reconcile-policy'`))
	}).Should(HaveEach("skip"))
	n.awaitWorkers(1)
	n.Expect(n.cloud.IDs("")).To(Equal(resources))
	n.Expect(n.writes()[earlier:]).NotTo(ContainElement(Or(HavePrefix("DELETE"), ContainSubstring("/virtualMachines/"))))
}

func (n *node) serve() {
	refusal, err := n.try(`kubectl --namespace "$1" patch azurecluster "$2" --type=merge -p '{"spec":{"location":"westus"}}'`, namespace, cluster)
	n.Expect(err).To(HaveOccurred())
	n.Expect(refusal).To(ContainSubstring("spec.location: Forbidden: cannot be changed, because Azure"), "only the webhook says this")

	n.run(`kubectl apply --filename "repository/infrastructure-aso/$1/aks-token.yaml"`, thisVersion)
	n.scrapeAsTheMonitorSays()
	n.run(`kubectl --namespace capaso-system rollout status deployment/capaso-aks-token --timeout=3m
		kubectl delete --filename "repository/infrastructure-aso/$1/aks-token.yaml"`, thisVersion)
	n.run("capaso check")
	n.Expect(n.run("capaso --version")).To(ContainSubstring(thisVersion))
}

func (n *node) killLeader() {
	n.run(n.blocks("operations.md", "Running two replicas", "sh"))
	leader := func() string {
		return n.run("kubectl --namespace capaso-system get lease controller-leader-election-capz -o jsonpath={.spec.holderIdentity}")
	}
	killed := leader()
	pod, _, _ := strings.Cut(killed, "_")
	container := n.run(`kubectl --namespace capaso-system get pod "$1" -o 'jsonpath={.status.containerStatuses[0].containerID}'`, pod)

	// The leader dies while Azure creates a VM.
	n.cloud.SetLatency("", azuresim.Latency{Compute: 10 * time.Second})
	defer n.cloud.SetLatency("", azuresim.Latency{})
	earlier := len(n.writes())
	vmWrites := func() []string {
		return slices.DeleteFunc(n.writes()[earlier:], func(write string) bool { return filepath.Base(filepath.Dir(write)) != "virtualMachines" })
	}
	n.scale(2)
	n.Eventually(vmWrites).WithPolling(100 * time.Millisecond).ShouldNot(BeEmpty())
	n.run(`ctr tasks kill --signal KILL "$1"`, strings.TrimPrefix(container, "containerd://"))

	n.Eventually(leader).ShouldNot(BeElementOf(killed, ""))
	n.awaitWorkers(2)
	n.Expect(vmWrites()).To(ConsistOf(HavePrefix("PUT")))
}

func (n *node) uninstall() {
	n.expectNoWrite(func() {
		n.follow("Stop the provider and keep the clusters", "")
		n.awaitNoProvider()
		// With the provider gone, ASO reads each resource again, and must not be tempted to write one.
		reads := len(n.cloud.Requests(""))
		n.run(`kubectl --namespace "$1" delete pods --all`, asoNamespace)
		n.await(`kubectl --namespace "$1" wait pods --all --for=condition=Ready --timeout=30s`, asoNamespace)
		n.Eventually(func() []azuresim.Request { return n.cloud.Requests("")[reads:] }).Should(ContainElement(HaveField("Type", azuresim.TypeVM)))
	})
}

func (n *node) installWithKustomize() {
	// The CRDs are still clusterctl's, so its label goes: the kustomization has to bring its own.
	n.run("kubectl label crd -l cluster.x-k8s.io/provider=infrastructure-aso clusterctl.cluster.x-k8s.io-")
	base, err := filepath.Rel(n.path("my-install"), filepath.Join(n.repo, "config", "default"))
	n.Expect(err).NotTo(HaveOccurred())
	n.write("my-install/kustomization.yaml", strings.NewReplacer(
		"https://github.com/clusterapiprovideraso/cluster-api-provider-aso//config/default?ref="+lastVersion, base, lastVersion, thisVersion,
	).Replace(n.blocks("install.md", "Installing with kustomize", "yaml")))
	n.expectNoWrite(func() {
		n.follow("Installing with kustomize", "")
		n.awaitVersion(thisVersion)
		n.unpause()
		n.awaitWorkers(2)
		backup := n.run(`mkdir /run/backup && clusterctl move --namespace "$1" --to-directory /run/backup >&2 && ls /run/backup`, namespace)
		for _, kind := range []string{"AzureClusterIdentity", "AzureCluster", "AzureMachineTemplate", "AzureMachine", "ResourceGroup", "VirtualMachine"} {
			n.Expect(backup).To(MatchRegexp(`(?m)^%s_%s_`, kind, namespace))
		}
		n.follow("Remove an install that kustomize made", "")
		n.awaitNoProvider()
	})
}

func (n *node) replaceCAPZ() {
	n.run("clusterctl init --infrastructure azure:v1.26.0 --wait-providers")
	n.expectNoWrite(func() {
		n.follow("Replacing CAPZ in place", thisVersion)
		n.awaitVersion(thisVersion)
		plan := n.follow("Upgrading", nextVersion)
		n.Expect(plan).To(And(MatchRegexp(`infrastructure-aso .* %s +%s`, thisVersion, nextVersion), Not(ContainSubstring("infrastructure-azure"))))
		n.awaitVersion(nextVersion)
	})
	n.run("kubectl --namespace capz-system wait deployment/azureserviceoperator-controller-manager --for=condition=Available")
	n.Expect(n.run("kubectl get crd -l cluster.x-k8s.io/provider=infrastructure-azure -o name")).To(BeEmpty())
	n.Expect(n.run("kubectl get crd -l cluster.x-k8s.io/provider=infrastructure-aso -o yaml")).NotTo(Or(ContainSubstring("capz-webhook-service"), ContainSubstring("capz-serving-cert")))

	// The install that is left does its work: a worker's VM goes with its Machine.
	n.scale(1)
	n.awaitWorkers(1)
	n.Expect(n.cloud.Instances()).To(HaveLen(2))
}

func (n *node) removeEverything() {
	n.expectNoWrite(func() {
		n.follow("Remove everything and keep what is in Azure", "")
		n.awaitNoProvider()
		n.await(`test -z "$(kubectl get crds,namespaces,clusterroles,clusterrolebindings -l cluster.x-k8s.io/provider=infrastructure-aso -o name)"`)
		n.Expect(n.run(`kubectl get --all-namespaces -o name "$(kubectl get crd -l app.kubernetes.io/name=azure-service-operator -o name | cut -d/ -f2 | paste -sd,)"`)).To(BeEmpty())
	})
}

// writes returns each write that Azure has been sent, as a method and an ID.
func (n *node) writes() (writes []string) {
	for _, request := range n.cloud.Requests("") {
		if request.IsWrite() {
			writes = append(writes, request.Method+" "+request.ID)
		}
	}
	return writes
}

func (n *node) expectNoWrite(during func()) {
	n.t.Helper()
	earlier := len(n.writes())
	during()
	n.Expect(n.writes()[earlier:]).To(BeEmpty())
}

func (n *node) scale(workers int) {
	n.run(`kubectl --namespace "$1" scale machinedeployment "$2-md-0" --replicas="$3"`, namespace, cluster, strconv.Itoa(workers))
}

func (n *node) unpause() {
	n.run(`kubectl --namespace "$1" patch cluster "$2" --type=merge -p '{"spec":{"paused":false}}'
		kubectl --namespace "$1" wait azureclusters,azuremachines --all --for=condition=Paused=false --timeout=3m`, namespace, cluster)
}

// awaitWorkers waits until the cluster has that many workers and its control plane machine, each with a ready Node.
func (n *node) awaitWorkers(workers int) {
	n.t.Helper()
	n.await(`test "$(kubectl --namespace "$1" get machines -o name | wc -l)" = "$2"
		kubectl --namespace "$1" wait machines --all --for=condition=NodeReady --timeout=10s
		kubectl --namespace "$1" wait azureclusters,azuremachines --all --for=condition=Ready --timeout=10s`, namespace, strconv.Itoa(workers+1))
}

// awaitVersion waits until the only manager has that version, leads, and has never been restarted.
func (n *node) awaitVersion(version string) {
	n.t.Helper()
	n.await(`pod=$(kubectl --namespace capaso-system get pods -l control-plane=capaso-controller-manager -o 'jsonpath={.items[*].metadata.name}')
		kubectl --namespace capaso-system wait "pod/$pod" --for=condition=Ready --timeout=10s
		kubectl --namespace capaso-system get lease controller-leader-election-capz -o jsonpath={.spec.holderIdentity} | grep "^${pod}_"`)
	n.Expect(n.run(`kubectl --namespace capaso-system get pods -l control-plane=capaso-controller-manager \
		-o 'jsonpath={.items[*].spec.containers[0].image} {.items[*].status.containerStatuses[0].restartCount}'`)).To(Equal(providerImage + ":" + version + " 0"))
}

func (n *node) awaitNoProvider() {
	n.t.Helper()
	n.await(`test -z "$(kubectl get pods --namespace capaso-system -o name; kubectl get validatingwebhookconfigurations -l cluster.x-k8s.io/provider=infrastructure-aso -o name)"`)
}
