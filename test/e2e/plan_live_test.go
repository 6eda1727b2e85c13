package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/plan"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

// livePlan plans files of the fixture's namespace against the stack.
func (f *fixture) livePlan(files repository, flags ...string) (p plan.Plan) {
	f.t.Helper()
	output, code := f.capaso("", append([]string{"plan", "-n", f.namespace, "-f", f.saved(files), "-o", "json"}, flags...)...)
	f.Expect(json.Unmarshal([]byte(output), &p)).To(Succeed())
	f.Expect(code == 0).To(Equal(len(p.Changes) == 0), output)
	return p
}

// whilePaused holds that the plan made after meanwhile is what Azure sees after the unpause, and that nothing is left to do then.
func (f *fixture) whilePaused(running repository, owners []conditioned, meanwhile func()) plan.Plan {
	f.t.Helper()
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, running.objects()...)).To(Succeed())
	f.awaitRest()
	f.Expect(f.livePlan(running).Changes).To(BeEmpty())

	cluster := &clusterv1.Cluster{ObjectMeta: f.meta("shop")}
	f.edit(cluster, func() { cluster.Spec.Paused = new(true) })
	for _, owner := range owners {
		f.Eventually(f.condition(owner, clusterv1.PausedCondition)).Should(HavePrefix("True"))
	}
	meanwhile()
	p := f.livePlan(running)
	f.Expect(p.Changes).To(HaveEach(HaveField("Paused", true)))
	// Only an owner that is behind its spec may be unknown, for its machines' sake.
	p.Changes = slices.DeleteFunc(p.Changes, func(change plan.Change) bool {
		behind, _ := And(HaveField("Action", plan.Unknown), HaveField("Details", ConsistOf(HavePrefix("it is behind its spec")))).Match(change)
		return behind
	})

	since, ids := time.Now(), f.everything()
	f.edit(cluster, func() { cluster.Spec.Paused = nil })
	f.Eventually(func() []string { return mismatches(p, f.effects(since, ids)) }).Should(BeEmpty(), "%+v", p.Changes)
	f.awaitRest()
	f.Expect(mismatches(p, f.effects(since, ids))).To(BeEmpty())
	f.Expect(f.livePlan(running).Changes).To(BeEmpty())
	return p
}

func aChange(action plan.Action, name, detail string) OmegaMatcher {
	return And(HaveField("Action", action), HaveField("Name", MatchRegexp("^"+name+"$")), HaveField("Details", ContainElement(ContainSubstring(detail))))
}

func TestCapasoSeesTheDriftOfEntries(t *testing.T) {
	f := newFixture(t, calm)
	table := func(name string) object {
		return object{"apiVersion": "network.azure.com/v20250301", "kind": "RouteTable", "metadata": object{"name": name}, "spec": object{"disableBgpRoutePropagation": true}}
	}
	route := func(name, prefix string) object {
		return object{"apiVersion": "network.azure.com/v20250301", "kind": "RouteTablesRoute", "metadata": object{"name": name},
			"spec": object{"owner": object{"name": "calm"}, "addressPrefix": prefix, "nextHopType": "Internet"}}
	}
	running := startShop(f, "Machine/shop-cp", "AzureMachine/shop-cp", "MachinePool/shop-pool", "AzureMachinePool/shop-pool")
	running["AzureCluster/shop"].Set("spec.networkSpec.subnets", []object{{"name": "nodes", "role": "cluster"}})
	running["AzureCluster/shop"].Set("spec.resources", []object{table("calm"), table("drifts"), table("lost"), table("dropped"), route("edited", "10.8.0.0/16")})
	running["AzureMachineTemplate/shop-small"].Set("spec.template.spec.resources", []object{table("own")})

	p := f.whilePaused(running, []conditioned{&infrav1.AzureCluster{ObjectMeta: f.meta("shop")}}, func() {
		tables := f.account + "/resourceGroups/shop/providers/Microsoft.Network/routeTables/"
		for _, id := range []string{tables + "drifts", f.idsWith("-own")[0]} {
			f.Expect(f.Cloud.Update(id, func(table object) { table.Set("properties.disableBgpRoutePropagation", false) })).To(Succeed())
			f.refresh(id)
		}
		f.Expect(f.Cloud.Update(tables+"calm", func(table object) { table.Set("tags.others", "stay") })).To(Succeed())
		f.Expect(f.Cloud.Remove(tables + "lost")).To(Succeed())
		f.refresh(tables+"calm", tables+"lost")
		running["AzureCluster/shop"].Set("spec.resources", []object{table("calm"), table("drifts"), table("lost"), route("edited", "10.9.0.0/16")})
		f.Expect(f.ApplyObjects(f.ctx, f.namespace, running.objects()...)).To(Succeed())

		// The comparison needs ASO's CRDs.
		tenant := f.asTenant(listCAPI, listASO)
		f.Expect(f.livePlan(running, tenant).Changes).To(ContainElement(aChange(plan.Unknown, "shop", "its entries cannot be compared with Azure: reading the CRD")))
	})
	f.Expect(p.Changes).To(ConsistOf(
		aChange(plan.Update, "drifts", "disableBgpRoutePropagation differs in Azure"), aChange(plan.Update, "shop-md-.*-own", "disableBgpRoutePropagation differs in Azure"),
		aChange(plan.Update, "edited", "addressPrefix differs in Azure"), aChange(plan.Create, "lost", "disableBgpRoutePropagation: true"),
		And(HaveField("Action", plan.Delete), HaveField("Name", "dropped"))))
}

func TestCapasoSeesTheDriftOfAKS(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, typed bool) {
		f := newFixture(t, calm)
		running := startAKS(f, typed)
		setAKS(running, "ControlPlane", "shop-aks", fields{"tags", "additionalTags"}, object{"team": "web"})
		setAKS(running, "MachinePool", "shop-user", alike("nodeLabels"), object{"team": "web"})
		c := f.newAKS(typed, "shop")
		user := c.addPool("user")

		p := f.whilePaused(running, c.owners(), func() {
			f.Expect(f.Cloud.Update(c.id(), func(cluster object) { cluster.Set("tags.team", "other") })).To(Succeed())
			f.Expect(f.Cloud.Update(user.id(), func(pool object) { pool.Set("properties.nodeLabels.team", "other") })).To(Succeed())
			f.refresh(c.id(), user.id())
		})
		f.Expect(p.Changes).To(ConsistOf(aChange(plan.Update, "shop-aks", "tags.team differs in Azure"), aChange(plan.Update, "user", "nodeLabels.team differs in Azure")))
	})
}

var (
	listCAPI = rbacv1.PolicyRule{Verbs: []string{"list"}, Resources: []string{"*"},
		APIGroups: []string{"cluster.x-k8s.io", "infrastructure.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"}}
	listASO = rbacv1.PolicyRule{Verbs: []string{"list"}, Resources: []string{"*"},
		APIGroups: []string{"resources.azure.com", "network.azure.com", "compute.azure.com", "authorization.azure.com", "managedidentity.azure.com"}}
)

// grant gives the tenant of the fixture some rights in a namespace.
func (f *fixture) grant(namespace string, rules ...rbacv1.PolicyRule) {
	meta := metav1.ObjectMeta{Namespace: namespace, GenerateName: "tenant-"}
	role := &rbacv1.Role{ObjectMeta: meta, Rules: rules}
	f.create(role)
	f.create(&rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: role.Name}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: f.namespace}}})
}

// asTenant returns the flag for a user who may read the catalog, and has the rules in the fixture's namespace.
func (f *fixture) asTenant(rules ...rbacv1.PolicyRule) string {
	f.t.Helper()
	f.grant(f.namespace, rules...)
	f.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "capaso-system"}})
	f.grant("capaso-system", rbacv1.PolicyRule{Verbs: []string{"get"}, APIGroups: []string{""}, Resources: []string{"configmaps"}, ResourceNames: []string{"capaso-catalog"}})
	config, err := clientcmd.LoadFromFile(f.Kubeconfig)
	f.Expect(err).NotTo(HaveOccurred())
	for _, user := range config.AuthInfos {
		user.Impersonate = f.namespace
	}
	file := filepath.Join(f.t.TempDir(), "kubeconfig")
	f.Expect(clientcmd.WriteToFile(*config, file)).To(Succeed())
	return "--kubeconfig=" + file
}

func TestCapasoPlansAcrossNamespacesAsFarAsItMayRead(t *testing.T) {
	f := newFixture(t, calm)
	platform := newSerialFixture(t, calm)
	// The cluster's identity does not admit it, so it makes nothing in Azure.
	identity := &infrav1.AzureClusterIdentity{ObjectMeta: platform.meta("id")}
	platform.edit(identity, func() { identity.Spec.AllowedNamespaces.List = []string{platform.namespace} })
	objects, err := stack.Adapt(platform.namespace, platform.class("default")...)
	f.Expect(err).NotTo(HaveOccurred())
	class, cluster := repository{}.add(objects...), repository{}.add(f.renderFlavor("topology")...)
	delete(cluster, "AzureClusterIdentity/cluster-identity")
	for key, template := range class {
		if filepath.Dir(key) == "AzureClusterTemplate" {
			template.Set("spec.template.spec.identityRef.namespace", platform.namespace)
		}
	}
	cluster["Cluster/classy"].Set("spec.topology.classRef.namespace", platform.namespace)
	setVariable(cluster, "identityName", "id")
	f.Expect(f.ApplyObjects(f.ctx, platform.namespace, class.objects()...)).To(Succeed())

	// A new cluster finds its class, and the identity that only its topology names.
	notAdmitted := aChange(plan.Refuse, "classy-.*", "does not admit namespace "+f.namespace)
	f.Expect(f.livePlan(cluster).Changes).To(ContainElements(notAdmitted, aChange(plan.Create, "classy", "location")))
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, cluster.objects()...)).To(Succeed())
	f.Eventually(func() ([]clusterv1.MachineDeployment, error) {
		list := &clusterv1.MachineDeploymentList{}
		err := f.Client.List(f.ctx, list, client.InNamespace(f.namespace))
		return list.Items, err
	}).Should(HaveLen(1))

	// An edit of a class's template, or of an identity, reaches the clusters of other namespaces.
	template := repository{"template": class["KubeadmConfigTemplate/default-worker"].Clone()}
	template["template"].Set("spec.template.spec.preKubeadmCommands", []string{"true"})
	rolls := And(aChange(plan.Roll, "classy-md-0-.*", "preKubeadmCommands"), HaveField("Cluster", f.namespace+"/classy"))
	f.Expect(platform.livePlan(template).Changes).To(ContainElement(rolls))
	identity.Spec.AllowedNamespaces.List = []string{"another"}
	identity.SetGroupVersionKind(infrav1.GroupVersion.WithKind("AzureClusterIdentity"))
	shared := repository{"identity": documentOf(identity)}
	f.Expect(platform.livePlan(shared).Notes).To(ContainElement(ContainSubstring("does not admit namespace " + f.namespace)))

	// Whoever may not list those clusters is told so.
	keeper := platform.asTenant(listCAPI, listASO)
	for name, files := range map[string]repository{"default-worker": template, "id": shared} {
		f.Expect(platform.livePlan(files, keeper).Changes).To(ConsistOf(aChange(plan.Unknown, name, "you may not list those")))
	}

	// A tenant needs to read its own namespace, and to get the class and its templates.
	tenant := f.asTenant(listCAPI)
	refused := f.capasoCommand("plan", "-n", f.namespace, "-f", f.saved(cluster), tenant)
	output, _ := refused.CombinedOutput()
	f.Expect(refused.ProcessState.ExitCode()).To(Equal(1))
	f.Expect(string(output)).To(MatchRegexp(`azure.com is forbidden: .*\n.*get the right to read it`))
	f.grant(f.namespace, listASO)
	setVariable(cluster, "workerMachineType", "Standard_D4s_v5")
	f.Expect(f.livePlan(cluster, tenant).Changes).To(ContainElement(aChange(plan.Unknown, "classy", `ClusterClass "default", which cannot be read`)))
	f.grant(platform.namespace, rbacv1.PolicyRule{Verbs: []string{"get"}, APIGroups: listCAPI.APIGroups,
		Resources: []string{"clusterclasses", "azureclustertemplates", "azuremachinetemplates", "azuremachinepooltemplates", "kubeadmconfigtemplates", "kubeadmcontrolplanetemplates"}})
	f.Expect(f.livePlan(cluster, tenant).Changes).To(And(ContainElement(aChange(plan.Roll, "classy-md-0-.*", "Standard_D4s_v5")), Not(ContainElement(HaveField("Action", plan.Unknown)))))

	// What only a CRD forbids is refused, although the typed object is as it was.
	template["template"].Set("spec.template.spec.preKubeadmCommands", []string{})
	f.Expect(platform.livePlan(template).Changes).To(ContainElement(aChange(plan.Refuse, "default-worker", "at least 1 items")))
	f.Expect(f.ApplyObjects(f.ctx, platform.namespace, &unstructured.Unstructured{Object: template["template"]})).To(MatchError(ContainSubstring("at least 1 items")))
}

func TestCapasoKnowsWhichDefaultsOfAClassAClusterHolds(t *testing.T) {
	f := newFixture(t, calm)
	files := startClass(f)
	cluster := files["Cluster/classy"]
	without := func(name string) {
		cluster.Set("spec.topology.variables", slices.DeleteFunc(cluster.Objects("spec.topology.variables"), func(variable object) bool { return variable["name"] == name }))
	}
	without("workerMachineType")
	setVariable(files, "controlPlaneMachineType", "Standard_D8s_v5")
	setVariable(files, "identityName", "missing") // So it makes nothing in Azure.
	sizes := func() (map[string]string, error) {
		stored, values := &clusterv1.Cluster{ObjectMeta: f.meta("classy")}, map[string]string{}
		err := f.read(stored)
		for _, variable := range stored.Spec.Topology.Variables {
			values[variable.Name] = strings.Trim(string(variable.Value.Raw), `"`)
		}
		return values, err
	}
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, files.objects()...)).To(Succeed())
	f.Eventually(func() ([]unstructured.Unstructured, error) {
		return render.List(f.ctx, f.Client, clusterv1.GroupVersion.WithKind("MachineDeployment"), client.InNamespace(f.namespace))
	}).Should(HaveLen(1))

	for _, variable := range files["ClusterClass/default"].Objects("spec.variables") {
		if strings.HasSuffix(variable.String("name"), "MachineType") {
			variable.Set("schema.openAPIV3Schema.default", "Standard_D4s_v5")
		}
	}
	class := repository{"class": files["ClusterClass/default"]}
	f.Expect(f.livePlan(class).Changes).NotTo(ContainElement(HaveField("Action", BeElementOf(plan.Roll, plan.Unknown))))
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, class.objects()...)).To(Succeed())
	f.Eventually(func() (int64, error) {
		stored := &clusterv1.ClusterClass{ObjectMeta: f.meta("default")}
		err := f.read(stored)
		return stored.Generation - stored.Status.ObservedGeneration, err
	}).Should(BeZero())

	without("controlPlaneMachineType")
	f.Expect(f.livePlan(files).Changes).To(And(
		ContainElement(aChange(plan.Unknown, "classy", "all of workerMachineType,")),
		ContainElement(And(HaveField("Kind", "KubeadmControlPlane"), aChange(plan.Roll, ".*", "Standard_D4s_v5"))),
		Not(ContainElement(And(HaveField("Kind", "MachineDeployment"), HaveField("Action", plan.Roll)))),
	))
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, files.objects()...)).To(Succeed())
	f.Expect(sizes()).To(And(HaveKeyWithValue("workerMachineType", "Standard_D2s_v5"), HaveKeyWithValue("controlPlaneMachineType", "Standard_D4s_v5")))
}

func TestCapasoKnowsWhoseReplicasLeaveAManifest(t *testing.T) {
	f := newFixture(t, calm)
	files := startShop(f, "MachinePool/shop-pool", "AzureMachinePool/shop-pool", "Machine/shop-cp", "AzureMachine/shop-cp")
	files["AzureCluster/shop"].Set("spec.identityRef.name", "missing") // So it makes nothing in Azure.
	files["MachineDeployment/shop-md"].Set("spec.replicas", 3)
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, files.objects()...)).To(Succeed())
	deployment, shrinks := &clusterv1.MachineDeployment{ObjectMeta: f.meta("shop-md")}, And(HaveField("Action", plan.Delete), HaveField("Kind", "VirtualMachine"), HaveField("Count", 2))
	expectSize := func(size int) {
		t.Helper()
		f.Expect(f.ApplyObjects(f.ctx, f.namespace, files.objects()...)).To(Succeed())
		f.Expect(f.read(deployment)).To(Succeed())
		f.Expect(deployment.Spec.Replicas).To(HaveValue(BeEquivalentTo(size)))
	}

	files["MachineDeployment/shop-md"].Delete("spec.replicas")
	f.Expect(f.livePlan(files).Changes).To(ContainElement(shrinks))
	expectSize(1)

	f.edit(deployment, func() { deployment.Spec.Replicas = new(int32(3)) })
	f.Expect(f.livePlan(files).Changes).NotTo(ContainElement(shrinks))
	expectSize(3)
}
