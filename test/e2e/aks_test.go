package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

var (
	autoscaled = fields{"enableAutoScaling: true, minCount: 3, maxCount: 21", "scaling: {minSize: 3, maxSize: 21}"}
	tainted    = fields{`nodeLabels: {tier: batch}, nodeTaints: ["batch=true:NoSchedule"]`, `nodeLabels: {tier: batch}, taints: [{key: batch, value: "true", effect: NoSchedule}]`}
	untainted  = fields{"nodeLabels: null, nodeTaints: null", "nodeLabels: null, taints: null"}
)

func TestAnAKSClustersLife(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, typed bool) {
		f := newFixture(t, calm)
		c := f.newAKS(typed, "life", alike("apiServerAccessProfile: {authorizedIPRanges: [203.0.113.0/24]}"))
		system, auto := c.pools[0], c.addPool("auto", autoscaled, tainted)
		c.apply(system.azure, alike("maxPods: 60"))
		system.capi.Spec.Replicas = new(int32(0))
		written := documentOf(c.plane).Object("spec")
		c.submit().awaitNotReady(c.plane, "InvalidSpec", "MachinePool life-pool0", "a System pool needs at least one node")
		f.edit(system.capi, func() { system.capi.Spec.Replicas = new(int32(1)) })
		c.awaitApplied(c.owners()...)
		stopWatching := f.watchReadiness(c.owners()...)
		f.Expect(f.writesSince(f.began, c.id())).To(ConsistOf("PUT managedClusters/life-aks"), "the pools are as their profiles made them")
		f.Expect(f.puts(c.id())[0].Objects("properties.agentPoolProfiles")).To(ConsistOf(
			And(HaveKeyWithValue("name", "pool0"), HaveKeyWithValue("maxPods", BeEquivalentTo(60))),
			And(HaveKeyWithValue("name", "auto"), HaveKeyWithValue("count", BeEquivalentTo(3))),
		))
		f.Expect(c.version()).To(Equal(aksVersion))
		f.Expect(f.secretData("life-ca")()).To(HaveKey("tls.crt"))
		if !typed {
			f.Expect(documentOf(c.plane).Object("spec")).To(Equal(written))
		}

		// AKS scales, and no read of ASO's shows it.
		since := time.Now()
		for _, size := range []int{5, 4} {
			f.Expect(f.Cloud.ScalePool(auto.id(), size)).To(Succeed())
			auto.awaitSize(size)
		}
		f.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
		f.awaitPaused(c.owners()...)
		f.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
		kubeconfig, err := f.secretData("life-kubeconfig")()
		f.Expect(errors.Join(err, f.Cloud.AutoUpgrade(c.id(), "1.33.7"))).To(Succeed())
		f.awaitQuiet()
		f.refresh(c.id(), system.id())
		f.Eventually(c.version).Should(Equal("v1.33.7"))
		f.Expect(f.writesSince(since, f.account)).To(BeEmpty())

		// Edits send neither the old version nor a count.
		c.change(auto.azure, untainted)
		c.change(c.plane, alike("apiServerAccessProfile: null"))
		spot := c.addPool("spot", alike("scaleSetPriority: Spot"))
		f.create(spot.azure, spot.capi)
		c.awaitApplied(c.owners()...)
		f.Expect(f.writesSince(since, f.account)).To(ConsistOf("PUT agentPools/auto", "PUT managedClusters/life-aks", "PUT agentPools/spot"))
		f.Expect(f.sentBody(auto.id()).Object("properties")).To(And(HaveKeyWithValue("orchestratorVersion", "1.33.7"), Not(HaveKey("count"))))
		f.Expect(f.sentBody(c.id()).String("properties.kubernetesVersion")).To(Equal("1.33.7"))
		f.Expect(f.inAzure(auto.id()).Object("properties.nodeLabels")).To(BeEmpty())
		f.Expect(f.inAzure(auto.id()).Strings("properties.nodeTaints")).To(BeEmpty())
		f.Expect(f.condition(c.plane, "PatchesApplied")()).To(ContainSubstring("keeps its former apiServerAccessProfile.authorizedIPRanges"))
		auto.awaitSize(4)

		// The pools are raised in the same apply as the control plane, but for one.
		since = time.Now()
		release, err := f.Cloud.BeginUpdate(c.id())
		f.Expect(err).To(Succeed())
		f.Expect(c.trySetVersion(kubernetesVersion)).To(Succeed())
		for _, p := range []*aksPool{system, auto} {
			f.edit(p.capi, func() { p.capi.Spec.Template.Spec.Version = kubernetesVersion })
		}
		f.edit(system.capi, func() { system.capi.Spec.Replicas = new(int32(2)) })
		f.Eventually(f.condition(auto.azure, "ResourcesReady")).Should(ContainSubstring("waiting for the control plane to reach version 1.34.1"))
		f.Expect(c.version()).To(Equal("v1.33.7"))
		release()
		f.Eventually(c.version).Should(Equal(kubernetesVersion))
		f.Expect(f.inAzure(c.id()).String("properties.provisioningState")).To(Equal("Succeeded"))
		system.awaitSize(2)
		c.awaitApplied(c.owners()...)
		f.Expect(f.writesSince(since, f.account)).To(HaveExactElements("PUT managedClusters/life-aks", ContainSubstring("agentPools"), ContainSubstring("agentPools")))
		f.Expect(f.sentBody(c.id()).Objects("properties.agentPoolProfiles")).To(BeEmpty())
		f.Expect(f.inAzure(auto.id()).String("properties.currentOrchestratorVersion")).To(Equal("1.34.1"))
		f.Expect(f.inAzure(spot.id()).String("properties.currentOrchestratorVersion")).To(Equal(aksVersion[1:]))

		f.Expect(f.Cloud.RotateCredentials(c.id())).To(Succeed())
		f.refresh(c.id(), spot.id())
		f.Eventually(f.secretData("life-kubeconfig")).ShouldNot(Equal(kubeconfig))
		stopWatching()

		since = time.Now()
		f.remove(spot.capi, system.capi)
		f.awaitGone(spot.azure)
		f.awaitNotReady(system.azure, "AKS does not delete its last System pool")
		f.Expect(f.writesSince(since, f.account)).To(ConsistOf("DELETE agentPools/spot"))
		c.down()
		f.Expect(f.writesSince(since, c.id())).To(ConsistOf("DELETE agentPools/spot", "DELETE managedClusters/life-aks"))
		f.expectNothingLeft()
		f.expectNoRefusal()
	})
}

func TestAKSClustersShareANamespaceAndSomeHaveNoLocalAccounts(t *testing.T) {
	f := newFixture(t, calm)
	sameNames := fields{"", "virtualNetwork: {name: net, subnet: {name: nodes}}"}
	entraOnly := alike("disableLocalAccounts: true, aadProfile: {managed: true, adminGroupObjectIDs: [11111111-1111-1111-1111-111111111111]}")
	open := []*aksCluster{f.newAKS(false, "newest"), f.newAKS(true, "open", sameNames, fields{"", `sshPublicKey: ""`})}
	closed := []*aksCluster{f.newAKS(false, "embedded", entraOnly), f.newAKS(true, "typed", sameNames, entraOnly)}

	// The manager knows nothing of this version, nor of its field. The pool's subnet is in use until the cluster has gone.
	newest, pool := open[0], open[0].pools[0].azure
	newest.apply(pool, fields{embedded: "nodeImageVersion: AKSUbuntu-2204gen2containerd-202601.01.0, vnetSubnetReference: {group: network.azure.com, kind: VirtualNetworksSubnet, name: own}"})
	replaceInFirst(newest.plane, "v1api20250801", "v20260501")
	replaceInFirst(pool, "v1api20250801", "v20260501")
	f.addEntry(newest.infra, "VirtualNetwork", "newest", "owner: {name: newest}, location: eastus, addressSpace: {addressPrefixes: [10.20.0.0/16]}")
	f.addEntry(pool, "VirtualNetworksSubnet", "own", "owner: {name: newest}, addressPrefix: 10.20.0.0/20")

	setting := &corev1.Secret{ObjectMeta: f.meta("setting"), StringData: map[string]string{"password": "first"}}
	f.create(setting)
	newest.apply(newest.plane, fields{embedded: "windowsProfile: {adminUsername: admin, adminPassword: {name: setting, key: password}}"})

	all := []client.Object{f.secret("aso-sp"), f.secret("sp")}
	for i, c := range slices.Concat(open, closed) {
		c.pools[0].capi.Spec.Replicas = new(int32(1 + i%2))
		all = append(all, c.submit().objects()...)
	}
	for _, c := range closed {
		f.awaitNotReady(c.plane, "KubeconfigNeeded", "create the Secret "+c.name+"-kubeconfig")
		f.Expect(f.Cloud.Requests(c.id())).NotTo(ContainElement(HaveField("Action", azuresim.ActionAdminCredential)))
	}
	f.Cloud.SetAKSTokenLifetime(f.clientID(), 20*time.Second)
	program, err := f.StartAKSToken(context.WithoutCancel(f.ctx))
	f.Expect(err).To(Succeed())
	defer program.Kill()
	for i, c := range slices.Concat(open, closed) {
		c.awaitApplied(c.owners()...)
		c.pools[0].awaitSize(1 + i%2)
	}
	f.Expect(f.puts(newest.id())[0].String("properties.agentPoolProfiles.nodeImageVersion")).To(HavePrefix("AKSUbuntu"))
	f.Expect(f.puts(open[1].id())[0].String("properties.linuxProfile.ssh.publicKeys.keyData")).To(HavePrefix("ssh-rsa"))
	first, err := f.secretData("typed-kubeconfig")()
	f.Expect(err).To(Succeed())
	f.Eventually(f.secretData("typed-kubeconfig")).ShouldNot(Equal(first), "the token is renewed")

	// A Secret that an entry reads is sent again at the owner's next reconcile.
	f.edit(setting, func() { setting.Data["password"] = []byte("second") })
	f.edit(newest.capi, func() { annotate(newest.capi, "example.test/touched", "true") })
	f.Eventually(func() string { return f.sentBody(newest.id()).String("properties.windowsProfile.adminPassword") }).Should(Equal("second"))

	// A kubeconfig of the user's own stays, though ASO goes on exporting.
	supplied := f.secret("open-kubeconfig")
	f.edit(supplied, func() {
		supplied.OwnerReferences, supplied.Labels = nil, map[string]string{clusterv1.ClusterNameLabel: "open"}
		supplied.Data["value"] = append(supplied.Data["value"], "\n# mine"...)
	})
	open[1].change(open[1].plane, fields{typed: "additionalTags: {team: a}"})
	f.awaitApplied(open[1].plane)
	f.Expect(f.secretData("open-kubeconfig")()).To(HaveKeyWithValue("value", HaveSuffix("# mine")))

	// A GitOps tool prunes all at once, the credentials first. One AKS cluster is to stay.
	f.edit(closed[0].plane, func() { annotate(closed[0].plane, infrav1.AzureResourcesAnnotation, infrav1.KeepResources) })
	since := time.Now()
	f.remove(all...)
	f.awaitGone(all...)
	f.Expect(f.writesSince(since, f.account)).NotTo(ContainElement(ContainSubstring("agentPools")))
	f.Expect(f.leftovers()).To(And(ContainElement(closed[0].pools[0].id()), HaveEach(ContainSubstring("embedded"))))
	f.Expect(f.asoObjects()).To(BeEmpty())
	f.expectNoRefusal()
}

func TestAKSTouchesNothingOfOthersUntilAPersonSaysSo(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, typed bool) {
		f := newFixture(t, calm)
		group := f.seedGroup("theirs")
		nodes := f.seedVnet(group, "net", "10.0.0.0/8", "nodes", "10.240.0.0/16") + "/subnets/nodes"
		c := f.newAKS(typed, "theirs", fields{"", "dnsPrefix: theirs, virtualNetwork: {name: net, subnet: {name: nodes}}"})
		c.apply(c.pools[0].azure, fields{embedded: "vnetSubnetReference: {armId: " + nodes + "}"})
		if !typed {
			onlyRead(c.infra)
		}
		existing := azuresim.Document{}
		f.Expect(json.Unmarshal(f.raw(`{location: eastus, identity: {type: SystemAssigned}, tags: {made: by-hand}, properties: {dnsPrefix: theirs, kubernetesVersion: `+aksVersion[1:]+`,
  networkProfile: {networkPlugin: azure}, agentPoolProfiles: [{name: pool0, mode: System, count: 1, vmSize: Standard_D2s_v5, vnetSubnetID: `+nodes+`}]}}`).Raw, &existing)).To(Succeed())
		f.seed(c.id(), existing)
		c.submit().awaitNotReady(c.plane, "NotOwned", infrav1.AdoptAnnotation+" of "+kinds.Of(c.infra).Kind+" theirs")
		f.Eventually(f.scrape).Should(And(
			ContainSubstring(`capaso_stalled_objects{cluster="theirs",kind="`+kinds.Of(c.plane).Kind+`",namespace="`+f.namespace+`",reason="NotOwned"}`),
			ContainSubstring(`capaso_azure_resources{kind="ManagedCluster",ownership="foreign"`),
		))
		f.Expect(f.read(f.secret("theirs-aso-kubeconfig"))).To(MatchError(apierrors.IsNotFound, "IsNotFound"))

		delete(f.foreign, strings.ToLower(c.id()))
		f.edit(c.infra, func() { annotate(c.infra, infrav1.AdoptAnnotation, c.id()) })
		c.awaitApplied(c.owners()...)
		f.Expect(f.inAzure(c.id()).String("tags.made")).To(Equal("by-hand"))

		// The write block holds, though someone changes the policy.
		since, object := time.Now(), f.asoObject(c.id())
		f.Eventually(func() (string, error) { err := f.read(object); return fmt.Sprint(object.Object["spec"]), err }).Should(ContainSubstring("SEALED"))
		f.edit(object, func() { annotate(object, "serviceoperator.azure.com/reconcile-policy", "manage") })
		f.awaitRead(since, c.id())
		f.Expect(f.writesSince(since, c.id())).To(BeEmpty())

		mend := f.Cloud.Inject(azuresim.Fault{Prefix: c.pools[0].id(), Method: "PUT", Status: 400, Code: "InsufficientVCPUQuota"})
		f.edit(c.pools[0].capi, func() { c.pools[0].capi.Spec.Replicas = new(int32(9)) })
		f.awaitNotReady(c.pools[0].azure, "InsufficientVCPUQuota")
		f.Expect(c.pools[0].azure.State().Ready).To(BeTrue())
		mend()
		if !typed {
			f.edit(c.plane, func() { replaceInFirst(c.plane, "v1api20250801", "v1api20231001") })
			f.awaitNotReady(c.plane, "KindUnavailable", "use one of", "v1api20250801, ")
		}
		c.down()
		f.expectNothingLeft()
	})
}

func TestAnAKSClusterClassComesUpUpgradesAndGoesWithItsNamespace(t *testing.T) {
	f := newFixture(t, calm)
	f.create(f.asoCredential("aso-credential"))
	objects := f.renderFlavor("aks-topology")
	azuresim.Document(objects[len(objects)-1].Object).Set("spec.topology.version", aksVersion)
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, append(f.class("aks"), objects...)...)).To(Succeed())
	cluster := &clusterv1.Cluster{ObjectMeta: f.meta("classy")}
	awaitVersion := func(version string) {
		t.Helper()
		f.Eventually(func() (versions []string) {
			for _, id := range f.idsOf("agentPools", f.account) {
				versions = append(versions, f.inAzure(id).String("properties.currentOrchestratorVersion"))
			}
			return versions
		}).Should(Equal([]string{version[1:], version[1:]}))
		f.Eventually(f.condition(cluster, clusterv1.ClusterTopologyReconciledCondition)).Should(HavePrefix("True"))
		f.Eventually(f.condition(cluster, clusterv1.ClusterAvailableCondition)).Should(HavePrefix("True"))
	}
	awaitVersion(aksVersion)
	f.edit(cluster, func() { cluster.Spec.Topology.Version = kubernetesVersion })
	awaitVersion(kubernetesVersion)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}}
	f.remove(namespace)
	f.awaitGone(namespace)
	f.expectNothingLeft()
	f.expectNoRefusal()
}

// The other tests of this stack show that self-managed clusters need none of those CRDs.
func TestAKSSaysWhatASOLacksAndAdoptsAnObjectOnAPersonsWord(t *testing.T) {
	f := newFixture(t, rough)
	c, group := f.newAKS(false, "lacking"), &unstructured.Unstructured{}
	f.Expect(group.UnmarshalJSON((*resourcesOf(c.infra))[0].Raw)).To(Succeed())
	group.SetNamespace(f.namespace)
	f.create(group)
	f.Eventually(f.asoObjects).Should(ConsistOf(WithTransform(asoReasonOf, Equal("Succeeded"))))
	c.submit().awaitNotReady(c.plane, "KindUnavailable", "--crd-pattern='containerservice.azure.com/ManagedCluster'")
	f.awaitNotReady(c.infra, "NotOwned", "the object lacking belongs to something else")

	f.edit(group, func() { annotate(group, "sigs.k8s.io/cluster-api-provider-azure-adopt", "true") })
	f.Eventually(f.condition(c.infra, "ResourcesReady")).Should(HavePrefix("True"))
	c.down()
	f.expectNothingLeft()
}
