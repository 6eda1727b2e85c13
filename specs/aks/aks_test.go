package aks

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const (
	groupID   = "/subscriptions/s/resourceGroups/demo"
	clusterID = groupID + "/providers/Microsoft.ContainerService/managedClusters/demo"
)

var groups = map[string]string{"ResourceGroup": "resources", "VirtualNetworksSubnet": "network", ManagedCluster: "containerservice", AgentPool: "containerservice"}

func header(kind, metadata string) string {
	return fmt.Sprintf("apiVersion: %s.azure.com/v1, kind: %s, metadata: {name: %s}", groups[kind], kind, metadata)
}

func raw(texts ...string) (all []runtime.RawExtension) {
	for _, text := range texts {
		data, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
		if err != nil {
			panic(err)
		}
		all = append(all, runtime.RawExtension{Raw: data})
	}
	return all
}

func live(kind, name, id, status string) Live {
	obj := &unstructured.Unstructured{}
	if err := utilyaml.Unmarshal([]byte("{"+header(kind, name)+", status: {"+status+"}}"), &obj.Object); err != nil {
		panic(err)
	}
	return Live{Unstructured: obj, ID: id, Usable: true}
}

type change = func(*Cluster)

// running returns a cluster at 1.33.4 in which every object has the same name, as in CAPZ's flavors.
// Its Live holds the group, the AKS cluster and the pool.
func running(changes ...change) *Cluster {
	meta := metav1.ObjectMeta{Name: "demo", Finalizers: []string{"ours"}}
	c := &Cluster{
		CAPI: &clusterv1.Cluster{ObjectMeta: meta}, SecretLabels: map[string]string{"cached": ""},
		Infrastructure: &infrav1.AzureASOManagedCluster{ObjectMeta: meta}, ControlPlane: &infrav1.AzureASOManagedControlPlane{ObjectMeta: meta},
		Pools: []MachinePool{{&clusterv1.MachinePool{ObjectMeta: meta}, &infrav1.AzureASOManagedMachinePool{ObjectMeta: meta}}},
		Live: []Live{
			live("ResourceGroup", "demo", groupID, ""),
			live(ManagedCluster, "demo", clusterID, "provisioningState: Succeeded, currentKubernetesVersion: 1.33.4, nodeResourceGroup: MC_demo"),
			live(AgentPool, "demo", clusterID+"/agentPools/demo", "name: demo, mode: System, currentOrchestratorVersion: 1.33.4"),
		},
	}
	for _, change := range append([]change{infra(), plane(""), pool(""), versions("v1.33.4", "v1.33.4"), replicas(2)}, changes...) {
		change(c)
	}
	return c
}

func infra(more ...string) change {
	return func(c *Cluster) {
		c.Infrastructure.(*infrav1.AzureASOManagedCluster).Spec.Resources = raw(append(more, header("ResourceGroup", "demo")+", spec: {}")...)
	}
}

func plane(spec string) change {
	return func(c *Cluster) {
		c.ControlPlane.(*infrav1.AzureASOManagedControlPlane).Spec.Resources = raw(header(ManagedCluster, "demo") + ", spec: {owner: {name: demo}, " + spec + "}")
	}
}

func pool(spec string) change {
	return func(c *Cluster) {
		c.Pools[0].Azure.(*infrav1.AzureASOManagedMachinePool).Spec.Resources = raw(header(AgentPool, "demo") + ", spec: {owner: {name: demo}, mode: System, " + spec + "}")
	}
}

func versions(ofPlane, ofPool string) change {
	return func(c *Cluster) {
		c.ControlPlane.(*infrav1.AzureASOManagedControlPlane).Spec.Version, c.Pools[0].CAPI.Spec.Template.Spec.Version = ofPlane, ofPool
	}
}

func replicas(count int32) change { return func(c *Cluster) { c.Pools[0].CAPI.Spec.Replicas = &count } }
func busy(i int) change           { return func(c *Cluster) { c.Live[i].Busy = true } }
func scaledBy(scaler string) change {
	return func(c *Cluster) {
		c.Pools[0].CAPI.Annotations = map[string]string{clusterv1.ReplicasManagedByAnnotation: scaler}
	}
}
func shows(i int, key string, value any) change {
	return func(c *Cluster) { c.Live[i].Object["status"].(map[string]any)[key] = value }
}
func unborn(c *Cluster) { c.Live, c.Live[1].Usable, c.Live[1].Absent = c.Live[:2], false, true }

var (
	autoscaled = pool("enableAutoScaling: true, minCount: 3, maxCount: 5")
	inSubnet   = pool("vnetSubnetReference: {group: network.azure.com, kind: VirtualNetworksSubnet, name: nodes}")
	hasSubnet  = infra(header("VirtualNetworksSubnet", "nodes") + ", spec: {}")
)

func subnetIs(usable bool) change {
	return func(c *Cluster) {
		c.Live = append(c.Live, live("VirtualNetworksSubnet", "nodes", groupID+"/subnets/nodes", ""))
		c.Live[len(c.Live)-1].Usable = usable
	}
}

func TestEntries(t *testing.T) {
	const ready = "waits: ; fault: ;"
	for name, test := range map[string]struct {
		cluster    *Cluster
		role       Role
		has, lacks string
	}{
		"a cluster that exists gets no profiles":      {running(), ControlPlane, "kubernetesVersion:1.33.4", "agentPoolProfiles"},
		"a new one gets every field of each pool":     {running(unborn, pool("maxPods: 60")), ControlPlane, "[map[count:2 maxPods:60 mode:System name:demo orchestratorVersion:1.33.4]]", ""},
		"but not before it is known to be new":        {running(func(c *Cluster) { c.Live[1].Usable = false }), ControlPlane, "waits: reading", "agentPoolProfiles"},
		"nor before its group is there":               {running(unborn, func(c *Cluster) { c.Live[0].Usable = false }), ControlPlane, "waits: waiting for its owner demo", ""},
		"nor with a pool that could vanish":           {running(unborn, func(c *Cluster) { c.Pools[0].Azure.SetFinalizers(nil) }), ControlPlane, "infrastructure of MachinePool demo", ""},
		"nor without a System pool":                   {running(unborn, func(c *Cluster) { c.Pools = nil }), ControlPlane, "whose mode is System", ""},
		"nor with an empty one":                       {running(unborn, replicas(0)), ControlPlane, "fault: MachinePool demo: a System pool needs", ""},
		"nor with a pool above it":                    {running(unborn, versions("v1.33.4", "v1.34.1")), ControlPlane, "its version 1.34.1 is above", ""},
		"a version without a patch is not below":      {running(unborn, versions("v1.33", "v1.33.4")), ControlPlane, ready, ""},
		"it waits for a pool's subnet to be placed":   {running(unborn, inSubnet, hasSubnet), ControlPlane, "waits: waiting for nodes", ""},
		"and then to be made":                         {running(unborn, inSubnet, hasSubnet, subnetIs(false)), ControlPlane, "waits: waiting for VirtualNetworksSubnet nodes", ""},
		"and names it by its Azure ID":                {running(unborn, inSubnet, hasSubnet, subnetIs(true)), ControlPlane, "vnetSubnetReference:map[armId:" + groupID, "waiting"},
		"an object that is no entry is left to ASO":   {running(inSubnet), Pool, "kind:VirtualNetworksSubnet name:nodes", "waiting"},
		"an edit waits while a pool is busy":          {running(busy(2)), ControlPlane, "finish with the pool demo", ""},
		"and a pool's while the cluster is":           {running(busy(1)), Pool, "waits: waiting for ManagedCluster demo", ""},
		"the Cluster's ranges are filled in":          {running(func(c *Cluster) { c.CAPI.Spec.ClusterNetwork.Pods.CIDRBlocks = []string{"10.1.0.0/16", "::/0"} }), ControlPlane, "networkProfile:map[podCidr:10.1.0.0/16]", ""},
		"an entry may repeat the version":             {running(plane("kubernetesVersion: 1.33.4")), ControlPlane, ready, ""},
		"but not give another":                        {running(plane("kubernetesVersion: 1.32.0")), ControlPlane, "has kubernetesVersion 1.32.0, but spec.version is 1.33.4", ""},
		"nor another count":                           {running(pool("count: 7")), Pool, "has count 7, but the MachinePool has 2", ""},
		"the admin's kubeconfig is exported":          {running(), ControlPlane, "adminCredentials:map[key:value labels:map[cached:] name:demo-aso-kubeconfig]", "userCredentials"},
		"not once local accounts are to go":           {running(plane("disableLocalAccounts: true")), ControlPlane, ready, "adminCredentials"},
		"nor until they are back":                     {running(shows(1, "disableLocalAccounts", true)), ControlPlane, ready, "adminCredentials"},
		"the user's own export is all there is":       {running(plane("operatorSpec: {secrets: {userCredentials: {name: mine, key: k}}}")), ControlPlane, "labels:map[cached:] name:mine", "adminCredentials"},
		"a pool has its MachinePool's count":          {running(), Pool, "count:2 mode", ""},
		"an autoscaled one only to be made":           {running(autoscaled), Pool, "creation: map[count:3]", "count:2"},
		"within its bounds":                           {running(autoscaled, replicas(9)), Pool, "creation: map[count:5]", ""},
		"as has one that someone else scales":         {running(scaledBy("cluster-autoscaler")), Pool, "creation: map[count:2]", "count:2 mode"},
		"our own annotation does not count for that":  {running(scaledBy(ScaledByAKS)), Pool, "count:2 mode", ""},
		"a pool waits for the cluster":                {running(unborn), Pool, "waits: waiting for the AKS cluster", ""},
		"and for its upgrade to begin":                {running(versions("v1.34.1", "v1.34.1")), Pool, "to reach version 1.34.1", ""},
		"and to end":                                  {running(versions("v1.34.1", "v1.34.1"), shows(1, "currentKubernetesVersion", "1.34.1"), busy(1)), Pool, "to reach version 1.34.1", ""},
		"an upgrade that no one asked for is a fault": {running(versions("v1.33.4", "v1.34.1")), Pool, "fault: the MachinePool's version 1.34.1 is above", ""},
		"unless AKS has made it":                      {running(versions("v1.33.4", "v1.34.1"), shows(1, "currentKubernetesVersion", "1.34.1")), Pool, ready, ""},
	} {
		t.Run(name, func(t *testing.T) {
			entries, err := test.cluster.Entries(map[Role]infrav1.Owner{ControlPlane: test.cluster.ControlPlane, Pool: test.cluster.Owners()[len(test.cluster.Owners())-1]}[test.role])
			got := fmt.Sprint(err)
			if err == nil {
				e := entries[0]
				got = fmt.Sprintf("waits: %s; fault: %s; spec: %v; creation: %v", cmp.Or(e.Waiting, e.WriteAfter), e.Fault, e.spec(), e.AtCreation)
			}
			if !strings.Contains(got, test.has) || (test.lacks != "" && strings.Contains(got, test.lacks)) {
				t.Errorf("got %s\nwant %q and no %q", got, test.has, test.lacks)
			}
		})
	}
}

func TestValidateResources(t *testing.T) {
	group := func(metadata, spec string) string {
		return header("ResourceGroup", metadata) + ", spec: {" + spec + "}"
	}
	role := func(name, role string) string {
		return header("RoleAssignment", name) + ", spec: {roleDefinitionReference: {armId: " + role + "}}"
	}
	for name, test := range map[string]struct {
		resources, old  []runtime.RawExtension
		mustHave, fault string
	}{
		"sound":                        {raw(group("a", ""), group("b", "")), nil, "", ""},
		"not ASO's":                    {raw("apiVersion: v1, kind: Secret, metadata: {name: a}, spec: {}"), nil, "", "resources[0].apiVersion: Invalid"},
		"a name twice":                 {raw(group("a", ""), group("a", "")), nil, "", "already used by resources[0]"},
		"no cluster":                   {raw(group("a", "")), nil, ManagedCluster, "add an entry of the kind ManagedCluster"},
		"profiles":                     {raw(header(ManagedCluster, "a") + ", spec: {agentPoolProfiles: []}"), nil, "", "agentPoolProfiles: Forbidden"},
		"an unknown policy":            {raw(group("a, annotations: {serviceoperator.azure.com/reconcile-policy: keep}", "")), nil, "", `Unsupported value: "keep"`},
		"another name in Azure":        {raw(group("a", "azureName: b")), raw(group("a", "")), "", "which deletes a in Azure"},
		"the same, spelt out":          {raw(group("a", "azureName: a")), raw(group("a", "")), "", ""},
		"a rename":                     {raw(group("b", "")), raw(group("a", "")), "", `resources[0].spec.azureName: Required value: if this is the entry a renamed, set it to "a"`},
		"that drops the name in Azure": {raw(group("b", "")), raw(group("a", "azureName: old")), "", `set it to "old"`},
		"that keeps it":                {raw(group("b", "azureName: A")), raw(group("a", "")), "", ""},
		"to it":                        {raw(group("b", "")), raw(group("a", "azureName: b")), "", ""},
		"beside a new entry":           {raw(group("b", "azureName: a"), group("c", "")), raw(group("a", "")), "", ""},
		"of what is kept":              {raw(group("b", "")), raw(group("a, annotations: {serviceoperator.azure.com/reconcile-policy: skip}", "")), "", ""},
		"a replacement":                {raw(group("b", "azureName: b")), raw(group("a", "")), "", ""},
		"by another kind":              {raw(header("VirtualNetwork", "b") + ", spec: {}"), raw(group("a", "")), "", ""},
		"with an empty name":           {raw(group("b", `azureName: ""`)), raw(group("a", `azureName: ""`)), "", `set it to "a"`},
		"beside a namesake":            {raw(group("x", "azureName: a"), group("b", "")), raw(group("x", "azureName: a"), group("a", "")), "", `set it to "a"`},
		"of a role":                    {raw(role("b", "reader")), raw(role("a", "reader")), "", "the spec.azureName of the ASO object a"},
		"another role":                 {raw(role("b", "owner")), raw(role("a", "reader")), "", ""},
		"one more":                     {raw(group("a", ""), group("b", "")), raw(group("a", "")), "", ""},
	} {
		if got := fmt.Sprint(ValidateResources(field.NewPath("resources"), test.resources, test.old, test.mustHave)); !strings.Contains(got, test.fault) || (test.fault == "" && got != "[]") {
			t.Errorf("%s: got %s, want %q", name, got, test.fault)
		}
	}
}

func TestASOsAnnotationsBecomePolicy(t *testing.T) {
	c := running(infra(header("ResourceGroup", "a, annotations: {serviceoperator.azure.com/reconcile-policy: skip, serviceoperator.azure.com/credential-from: sp, team: x}") + ", spec: {}"))
	entries, err := c.Entries(c.Infrastructure)
	if e := entries[0]; err != nil || !e.ReadOnly || !e.Keep || e.Credential != "sp" || fmt.Sprint(e.Object.GetAnnotations()) != "map[team:x]" || entries[1].Keep {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestFollowed(t *testing.T) {
	scaling := shows(2, "enableAutoScaling", true)
	for name, test := range map[string]struct {
		cluster *Cluster
		nodes   int
		want    string
	}{
		"Cluster API's count stands":       {running(), 4, "2 "},
		"AKS's is taken":                   {running(autoscaled, scaling), 4, "4 aks"},
		"once AKS scales it":               {running(autoscaled), 4, "2 "},
		"and its Nodes have joined":        {running(autoscaled, scaling), 1, "2 aks"},
		"another scaler keeps its name":    {running(scaledBy("other")), 4, "4 other"},
		"the end of autoscaling is heeded": {running(scaledBy(ScaledByAKS), scaling), 4, "2 "},
	} {
		c := test.cluster
		entries, err := c.Entries(c.Pools[0].Azure)
		followed := c.Pools[0].Followed(entries[0], &c.Live[2], test.nodes, true)
		if got := fmt.Sprint(*followed.Spec.Replicas, " ", followed.Annotations[clusterv1.ReplicasManagedByAnnotation]); err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestProviderIDsAreThePoolsOwnAndNeverPartial(t *testing.T) {
	node := func(pool, group, id string) *corev1.Node {
		return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{PoolLabel: pool, GroupLabel: group}}, Spec: corev1.NodeSpec{ProviderID: id}}
	}
	c, nodes := running(), []*corev1.Node{node("demo", "MC_demo", "b"), node("demo", "MC_demo", "a"), node("other", "MC_demo", ""), node("demo", "MC_other", "c")}
	if ids, complete := c.ProviderIDs(&c.Live[2], nodes); fmt.Sprint(ids) != "[a b]" || !complete {
		t.Errorf("got %q, %v", ids, complete)
	}
	if _, complete := c.ProviderIDs(&c.Live[2], append(nodes, node("demo", "MC_demo", ""))); complete {
		t.Error("a Node without its ID would be deleted")
	}
}

func TestAnAKSClusterThatIsOnlyReadNeverStandsInForOurs(t *testing.T) {
	hub := header(ManagedCluster, "hub") + ", spec: {}"
	hubIsRead := func(c *Cluster) { c.Live = append(c.Live, live(ManagedCluster, "hub", groupID+"/hub", "")) }
	inPlane := func(c *Cluster) {
		resources := &c.ControlPlane.(*infrav1.AzureASOManagedControlPlane).Spec.Resources
		*resources = append(*resources, raw(hub)...)
	}
	lost := func(c *Cluster) { c.Live = c.Live[:1] }
	for name, test := range map[string]struct {
		cluster *Cluster
		want    string
	}{
		"beside ours":                  {running(inPlane, hubIsRead), clusterID},
		"before ours is made":          {running(unborn, inPlane, hubIsRead), clusterID},
		"while ours has no object":     {running(lost, inPlane, hubIsRead), ""},
		"an entry of another owner":    {running(lost, infra(hub), hubIsRead), ""},
		"ours, under its earlier name": {running(lost, hubIsRead), groupID + "/hub"},
	} {
		if got := cmp.Or(test.cluster.Managed(), &Live{}).ID; got != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestIsLastSystemPool(t *testing.T) {
	second := func(c *Cluster) {
		c.Live = append(c.Live, live(AgentPool, "second", clusterID+"/agentPools/second", "name: second, mode: System"))
	}
	lists := func(name string) change {
		return shows(1, "agentPoolProfiles", []any{map[string]any{"name": name, "mode": "System"}})
	}
	for name, test := range map[string]struct {
		cluster       *Cluster
		leaving, last bool
	}{
		"alone":                         {running(lists("demo")), false, true},
		"a User pool":                   {running(shows(2, "mode", "User")), false, false},
		"beside another":                {running(second), false, false},
		"which is leaving too":          {running(second, lists("second")), true, true},
		"beside one that has no object": {running(lists("by-hand")), false, false},
	} {
		if last := test.cluster.IsLastSystemPool(&test.cluster.Live[2], func(*Live) bool { return test.leaving }); last != test.last {
			t.Errorf("%s: got %v", name, last)
		}
	}
}
