package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

func TestTheManualsPatchesAndEntriesLiveAndDieWithTheCluster(t *testing.T) {
	f := newFixture(t, rough)
	c := f.newExtendedCluster("extended", hosted).withNodes().up()
	gateway, route, identity := c.networkID("natGateways/extended-nat"), c.networkID("routeTables/extended-routes/routes/to-firewall"), c.identityID("extended-nodes")
	idleTimeout := func() int { return f.inAzure(gateway).Int("properties.idleTimeoutInMinutes") }
	dnsServers := func() []string {
		return f.inAzure(c.networkID("virtualNetworks/extended-vnet")).Strings("properties.dhcpOptions.dnsServers")
	}
	grant := func() string {
		roles := f.idsOf("roleAssignments", f.account)
		f.Expect(roles).To(ConsistOf(HavePrefix(c.groupID())))
		return f.inAzure(roles[0]).String("properties.principalId")
	}
	f.Expect(idleTimeout()).To(Equal(17))
	f.Expect(dnsServers()).To(Equal([]string{"10.0.0.53", "10.0.0.54"}))
	f.Expect(f.inAzure(route).String("properties.nextHopIpAddress")).To(Equal("10.255.0.4"))
	f.Expect(f.inAzure(identity).Object("tags")).To(And(HaveKey(specs.OwnerTag(c.name)), HaveKey(asoservice.ClusterTag)))
	f.Expect(grant()).To(Equal(f.inAzure(identity).String("properties.principalId")))
	f.Expect(c.azure.Status.Resources).To(And(HaveLen(3), HaveEach(HaveField("Ready", true)), ContainElement(HaveField("ID", identity))))

	template := &infrav1.AzureMachineTemplate{ObjectMeta: f.meta("extended-md")}
	template.Spec.Template.Spec = c.newWorker("unused").azure.Spec
	deployment := &clusterv1.MachineDeployment{ObjectMeta: f.meta("extended-md"), Spec: clusterv1.MachineDeploymentSpec{ClusterName: c.name}}
	deployment.Spec.Template.Spec = c.newWorker("unused").capi.Spec
	deployment.Spec.Template.Spec.InfrastructureRef = infraRef("AzureMachineTemplate", template.Name)
	f.create(template, deployment)
	pools := c.withPools()
	f.Expect(f.writesSince(c.capi.CreationTimestamp.Time, c.computeID("virtualMachineScaleSets"))).To(HaveLen(2), "one write makes each set")
	licences := func() (all []string) {
		for _, instance := range f.Cloud.Instances() {
			if vm := f.inAzure(instance.ID); strings.HasPrefix(instance.ID, f.account) && vm != nil {
				all = append(all, vm.String("properties.licenseType"))
			}
		}
		return all
	}
	f.Eventually(licences).Should(Equal([]string{"UBUNTU_PRO", "UBUNTU_PRO", "UBUNTU_PRO"}))
	f.Eventually(f.condition(deployment, clusterv1.MachineDeploymentAvailableCondition)).Should(HavePrefix("True"))
	config := &corev1.Secret{ObjectMeta: f.meta("extended-md-azure-json")}
	f.Expect(f.read(config)).To(Succeed())
	f.Expect(string(config.Data["azure.json"])).To(And(ContainSubstring(identity), Not(ContainSubstring(clientSecret))))

	// Neither a pause, nor a restart, nor a rename sends a write.
	f.awaitQuiet()
	f.expectNoBootstrapDataInASO()
	since := time.Now()
	f.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
	f.awaitPaused(c.azure)
	f.restart(f.Manager, f.ASO)
	c.replaceIn(`{"name":"nodes"}`, `{"name":"renamed"}`, `{"name":"nodes-contributor"}`, `{"name":"role"}`)
	f.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
	f.awaitReady(append(pools.objects(), c.azure)...)
	f.awaitRead(since, identity)
	f.awaitQuiet()
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())

	// A new identity gets a new grant.
	f.Expect(f.Cloud.Remove(identity)).To(Succeed())
	f.refresh(identity)
	f.Eventually(func() []string { return f.writesSince(since, f.account) }).Should(ContainElement(HavePrefix("DELETE roleAssignments/")))
	f.awaitReady(c.azure)
	f.Expect(grant()).To(Equal(f.inAzure(identity).String("properties.principalId")))

	f.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
	f.awaitPaused(c.azure)
	f.edit(c.azure, func() { c.azure.Spec.Patches, c.azure.Spec.Resources = nil, c.azure.Spec.Resources[1:] })
	f.restart(f.Manager)
	f.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
	f.awaitReady(c.azure)
	f.Expect(f.inAzure(route)).To(BeNil(), "the last entry of its kind was dropped before a restart")
	f.Expect(idleTimeout()).To(Equal(4))
	f.Expect(dnsServers()).To(BeEmpty())

	for _, pool := range pools.azure {
		f.edit(pool, func() { pool.Spec.Patches = nil })
	}
	f.Eventually(licences).Should(ConsistOf("UBUNTU_PRO", "UBUNTU_PRO", ""))
	f.Eventually(f.condition(pools.azure[0], "PatchesApplied")).Should(ContainSubstring("keeps its former virtualMachineProfile.licenseType"))
	c.down()
	f.expectNothingLeft()
}

func TestEntriesTouchOnlyWhatIsTheirsAndCanOutliveTheCluster(t *testing.T) {
	f := newFixture(t, calm)
	theirs := f.seed(f.seedGroup("theirs")+"/providers/Microsoft.ManagedIdentity/userAssignedIdentities/taken", azuresim.Document{"location": "eastus"})
	const identity = `{apiVersion: managedidentity.azure.com/v1api20230131, kind: UserAssignedIdentity, metadata: {name: %s}, spec: {%s}}`
	const exports = `operatorSpec: {secrets: {clientId: {name: %s, key: id}}}`
	c := f.newSmallCluster("entries").withNodes()
	c.azure.Spec.Extras = f.extras(fmt.Sprintf(`
patches: [{target: {kind: VirtualNetworksSubnet}, patch: {spec: {routeTable: {reference: {group: network.azure.com, kind: RouteTable, name: spare}}}}}]
resources:
- {apiVersion: network.azure.com/v20250301, kind: RouteTable, metadata: {name: spare}}
- `+identity+`
- `+identity+`
- {apiVersion: storage.azure.com/v1api20230101, kind: StorageAccount, metadata: {name: store}}`,
		"kept, annotations: {"+infrav1.AzureResourcesAnnotation+": keep}", fmt.Sprintf(exports, "ours"),
		"taken", "owner: {armId: "+f.account+"/resourceGroups/theirs}, "+fmt.Sprintf(exports, "not-ours")))
	c.submit().awaitNotReady(c.azure, "UserAssignedIdentity taken exists in Azure and is not ours", "--crd-pattern='storage.azure.com/StorageAccount'")
	f.Eventually(func() error { return f.read(&corev1.Secret{ObjectMeta: f.meta("ours")}) }).Should(Succeed())
	f.Expect(f.read(&corev1.Secret{ObjectMeta: f.meta("not-ours")})).To(MatchError(apierrors.IsNotFound, "IsNotFound"))

	// The CRD alone is enough to see that the manager lacks the right.
	crd := &unstructured.Unstructured{}
	f.Expect(yaml.Unmarshal([]byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: storageaccounts.storage.azure.com},
spec: {group: storage.azure.com, scope: Namespaced, names: {kind: StorageAccount, plural: storageaccounts}, versions: [{name: v1api20230101, served: true, storage: true,
schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {operatorSpec: {type: object}}}, status: {type: object, properties: {id: {type: string}}}}}}}]}}`), crd)).To(Succeed())
	f.create(crd)
	f.awaitNotReady(c.azure, "{apiGroups: [storage.azure.com], resources: [storageaccounts], verbs: [get, list, watch, create, patch, delete]}")
	f.remove(crd)
	f.edit(c.azure, func() { c.azure.Spec.Resources = c.azure.Spec.Resources[:2] })
	f.awaitReady(c.azure)
	f.Expect(f.inAzure(theirs)).NotTo(BeNil())
	f.Expect(f.inAzure(c.azure.Spec.NetworkSpec.Subnets[0].ID).String("properties.routeTable.id")).To(Equal(c.networkID("routeTables/spare")))

	// What others add survives an edit, and drift is put back.
	spare := c.networkID("routeTables/spare")
	f.Expect(f.Cloud.Update(spare, func(doc azuresim.Document) {
		doc.Set("tags.team", "theirs")
		doc.Set("properties.disableBgpRoutePropagation", true)
	})).To(Succeed())
	c.replaceIn(`"metadata":{"name":"spare"}`, `"metadata":{"name":"spare"},"spec":{"tags":{"mine":"yes"}}`)
	f.awaitReady(c.azure)
	f.Expect(f.inAzure(spare).Object("tags")).To(And(HaveKey("team"), HaveKey("mine")))
	f.Expect(f.inAzure(spare).Object("properties")).To(HaveKeyWithValue("disableBgpRoutePropagation", true))
	f.Expect(f.Cloud.Update(spare, func(doc azuresim.Document) { doc.Set("tags.mine", "no") })).To(Succeed())
	f.refresh(spare)
	f.Eventually(func() string { return f.inAzure(spare).String("tags.mine") }).Should(Equal("yes"))

	// What cannot be sent back holds an edit, until it has gone or a person gives it up.
	protection := func(mode string) {
		f.Expect(f.Cloud.Update(c.networkID("publicIPAddresses/door"), func(doc azuresim.Document) { doc.Set("properties.ddosSettings.protectionMode", mode) })).To(Succeed())
	}
	timeout := func() int {
		return f.inAzure(c.networkID("publicIPAddresses/door")).Int("properties.idleTimeoutInMinutes")
	}
	f.edit(c.azure, func() {
		c.azure.Spec.Resources = append(c.azure.Spec.Resources, f.extras(`resources: [{apiVersion: network.azure.com/v20250301, kind: PublicIPAddress,
  metadata: {name: door}, spec: {sku: {name: Standard}, publicIPAllocationMethod: Static, idleTimeoutInMinutes: 5}}]`).Resources...)
	})
	f.awaitReady(c.azure)
	protection("OfALaterVersion")
	c.replaceIn(`"idleTimeoutInMinutes":5`, `"idleTimeoutInMinutes":6`)
	f.awaitNotReady(c.azure, "PublicIPAddress door is not updated", "ddosSettings.protectionMode", infrav1.UnreadableSettingsAnnotation+"=overwrite")
	f.Expect(timeout()).To(Equal(5))
	protection("Enabled")
	f.refresh(c.networkID("publicIPAddresses/door"))
	f.Eventually(timeout).Should(Equal(6))
	f.awaitReady(c.azure)
	f.Expect(f.inAzure(c.networkID("publicIPAddresses/door")).String("properties.ddosSettings.protectionMode")).To(Equal("Enabled"))
	protection("OfALaterVersion")
	c.replaceIn(`"idleTimeoutInMinutes":6`, `"idleTimeoutInMinutes":7`)
	f.awaitNotReady(c.azure, "PublicIPAddress door is not updated")
	c.replaceIn(`{"name":"door"}`, `{"name":"door","annotations":{"`+infrav1.UnreadableSettingsAnnotation+`":"overwrite"}}`)
	f.Eventually(timeout).Should(Equal(7))
	f.awaitReady(c.azure)

	m := c.newWorker("entries-worker", func(spec *infrav1.AzureMachineSpec) {
		spec.Extras = f.extras(`
patches: [{target: {kind: NetworkInterface, name: $(name)-nic}, patch: {spec: {networkSecurityGroup: {reference: {group: network.azure.com, kind: NetworkSecurityGroup, name: own}}}}}]
resources: [{apiVersion: network.azure.com/v20250301, kind: NetworkSecurityGroup, metadata: {name: own}}]`)
	}).up()
	f.Expect(f.inAzure(m.nicID()).String("properties.networkSecurityGroup.id")).To(Equal(c.networkID("networkSecurityGroups/entries-worker-own")))
	hub := f.seed("/subscriptions/"+strings.Replace(f.subscription, "-0001-", "-0014-", 1)+"/resourceGroups/hub", azuresim.Document{"location": "eastus"})
	p := c.newPool("workers", infrav1.OrchestrationFlexible, 1, func(spec *infrav1.AzureMachinePoolSpec) {
		spec.Extras = m.azure.Spec.Extras
		spec.Resources = append(slices.Clip(spec.Resources), f.extras("resources: ["+fmt.Sprintf(identity, "far", "owner: {armId: "+hub+"}")+"]").Resources...)
	}).up()
	nic := f.inAzure(f.inAzure(p.instances()[0].ID).String("properties.networkProfile.networkInterfaces.id"))
	f.Expect(nic.String("properties.networkSecurityGroup.id")).To(Equal(c.networkID("networkSecurityGroups/workers-own")))
	f.Expect(f.Cloud.IDs(hub)).To(ConsistOf(hub, HaveSuffix("/workers-far")))
	var output string
	f.whileUp(func() { output, _ = f.capaso("", "tree", c.name, "-n", f.namespace) })
	f.Expect(output).To(And(MatchRegexp(`UserAssignedIdentity kept +Ready +created`), MatchRegexp(`NetworkSecurityGroup entries-worker-own +Ready`)))

	for text, refusal := range map[string]string{
		`patches: [{target: {kind: VirtualNetworksSubnet}, patch: {spec: {privateEndpointNetworkPolicies: Of}}}]`: `spec.patches[0].patch.spec.privateEndpointNetworkPolicies: Unsupported value: "Of"`,
		"resources: [" + fmt.Sprintf(identity, "kept", "locaton: eastus") + "]":                                   "spec.resources[0].spec.locaton: Forbidden: ASO's UserAssignedIdentity has no such field",
	} {
		f.Expect(f.tryEdit(c.azure, func() { c.azure.Spec.Extras = f.extras(text) })).To(MatchError(ContainSubstring(refusal)))
	}

	c.down()
	f.Expect(f.Cloud.IDs(c.groupID())).To(ConsistOf(c.groupID(), c.identityID("kept")))
	f.Expect(f.Cloud.IDs(hub)).To(ConsistOf(hub))
	f.Expect(f.asoObjects()).To(BeEmpty())
	f.Expect(f.Cloud.Requests(f.account)).NotTo(ContainElement(HaveField("Status", BeElementOf(400, 409))), "all came in order")
}

func TestNoDeletionTakesAlongWhatIsKeptOrIsAnothers(t *testing.T) {
	f := newFixture(t, calm)
	const keep = "annotations: {" + infrav1.AzureResourcesAnnotation + ": keep}"
	landlord := f.newSmallCluster("landlord")
	landlord.azure.Spec.Extras = f.extras(`resources:
- {apiVersion: resources.azure.com/v1api20200601, kind: ResourceGroup, metadata: {name: annex}}
- apiVersion: network.azure.com/v20250301
  kind: VirtualNetworksSubnet
  metadata: {name: data, ` + keep + `}
  spec: {owner: {armId: $(vnet)}, addressPrefix: 10.9.0.0/24, networkSecurityGroup: {reference: {armId: "$(securityGroup:landlord-node-subnet)"}}}`)
	landlord.up()
	annex := f.account + "/resourceGroups/annex"
	tenant := f.newBareCluster("tenant")
	tenant.azure.Spec.Extras = f.extras(`resources: [{apiVersion: network.azure.com/v20250301, kind: RouteTable, metadata: {name: theirs}, spec: {owner: {armId: ` + annex + `}}}]`)
	tenant.up()

	f.edit(landlord.azure, func() { landlord.azure.Spec.Resources = nil })
	f.awaitNotReady(landlord.azure, "InUse", "ResourceGroup annex is not deleted, since AzureCluster "+f.namespace+"/tenant needs it for RouteTable theirs")
	f.Expect(f.Cloud.IDs(annex)).To(HaveLen(2))
	tenant.down()
	f.awaitReady(landlord.azure)
	f.Expect(f.Cloud.IDs(annex)).To(BeEmpty())

	// The kept subnet has no entry and no object by now, and a person's word on the group does not reach it.
	f.edit(landlord.azure, func() { annotate(landlord.azure, infrav1.KeepResourceGroupAnnotation, "false") })
	landlord.down()
	vnet := landlord.networkID("virtualNetworks/landlord-vnet")
	f.Expect(f.leftovers()).To(ConsistOf(landlord.groupID(), vnet, vnet+"/subnets/data", HaveSuffix("-nsg")))
	f.Expect(f.asoObjects()).To(BeEmpty())
	f.Expect(f.Cloud.Requests(f.account)).NotTo(ContainElement(HaveField("Status", BeElementOf(400, 409))))
}
