package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/plan"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
)

// planCase is a change to some manifests. Both lists of edits hold pairs of texts, and an empty text stands for the end.
type planCase struct {
	first, then []string
	code        int
	// want are patterns. One that starts with "not " must not match.
	want []string
}

func edit(t *testing.T, text string, pairs []string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		switch {
		case pair[0] == "":
			text += "\n---\n" + pair[1]
		case strings.Contains(text, pair[0]):
			text = strings.ReplaceAll(text, pair[0], pair[1])
		default:
			t.Fatalf("there is no %q to edit", pair[0])
		}
	}
	return text
}

func runPlans(t *testing.T, base string, cases map[string]planCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := edit(t, base, c.first)
			stdout, stderr, code := capaso(t, edit(t, before, c.then), "plan", "-n", "clusters", "--from", writeFiles(t, map[string]string{"a.yaml": before}), "-f", "-")
			for _, want := range c.want {
				if pattern, unwanted := strings.CutPrefix(want, "not "); code != c.code || regexp.MustCompile(pattern).MatchString(stdout+stderr) == unwanted {
					t.Fatalf("want exit code %d and %q, got %d and\n%s%s", c.code, want, code, stdout, stderr)
				}
			}
		})
	}
}

// gone are the edits that take objects out of the input.
func gone(kinds ...string) (pairs []string) {
	for _, kind := range kinds {
		pairs = append(pairs, "\nkind: "+kind+"\n", "\nkind: Unrelated"+kind+"\n")
	}
	return pairs
}

type edits = []string

const (
	noChanges   = `Plan: no changes in Azure\.`
	workerSpec  = "kind: AzureMachineTemplate\nmetadata:\n  name: prod-md-0\nspec:\n  template:\n    spec:\n"
	workerRef   = "kind: AzureMachineTemplate\n        name: prod-md-0"
	clusterSpec = "  resourceGroup: prod\n"
	planeSpec   = "  version: v1.34.1\n  replicas: 3\n"
	twoSubnets  = "      - name: node-subnet\n        role: node\n"
	tagEdit     = clusterSpec + "  additionalTags: {team: web}\n"

	nodesIdentity = "      identity: UserAssigned\n      userAssignedIdentities:\n        - providerID: azure:///subscriptions/00000000-0000-0000-0000-000000000001" +
		"/resourceGroups/prod/providers/Microsoft.ManagedIdentity/userAssignedIdentities/prod-nodes\n"
)

func newWorkers(fields string) edits {
	return edits{workerSpec, strings.Replace(workerSpec, "md-0", "md-1", 1) + fields, workerRef, "kind: AzureMachineTemplate\n        name: prod-md-1", "prod-md-0-azure-json", "prod-md-1-azure-json"}
}

func TestPlanRollsOnlyWhenTheControllersWould(t *testing.T) {
	restart := edits{"  replicas: 2\n", "  replicas: 2\n  rollout: {after: 2026-01-01T00:00:00Z}\n"}
	runPlans(t, edited(t, prod), map[string]planCase{
		"a control plane's command":  {nil, edits{"    mounts:", "    preKubeadmCommands: [echo hunter2]\n    mounts:"}, 2, []string{"roll +KubeadmControlPlane prod-control-plane x3", `preKubeadmCommands\[0\] changes`, "not hunter2"}},
		"its DNS is edited in place": {nil, edits{"      etcd:\n", "      dns: {imageRepository: example.test/dns}\n      etcd:\n"}, 0, []string{"skip +KubeadmControlPlane"}},
		"only the first one inits":   {edits{"    joinConfiguration:\n      nodeRegistration:", "    joinConfiguration:\n      skipPhases: [b]\n      nodeRegistration:"}, edits{"    initConfiguration:\n", "    initConfiguration:\n      skipPhases: [a]\n"}, 2, []string{"roll +KubeadmControlPlane prod-control-plane x1"}},
		"a bootstrap template's content": {nil, edits{"      files:\n        - path", "      preKubeadmCommands: ['echo ${HOME}']\n      files:\n        - path"}, 0,
			[]string{"skip +MachineDeployment prod-md-0 x2", "replaces no machine"}},
		"a restart":              {nil, restart, 2, []string{"roll +MachineDeployment prod-md-0 x2"}},
		"a restart is taken out": {restart, edits{restart[1], restart[0]}, 0, []string{noChanges}},
		"a leading v":            {nil, edits{"version: v1.34.1", "version: 1.34.1"}, 0, []string{noChanges}},
		"tags reach machines that never roll": {edits{"  replicas: 2\n", "  replicas: 2\n  rollout: {strategy: {type: OnDelete}}\n"}, append(newWorkers(""), clusterSpec, tagEdit), 2,
			[]string{"skip +MachineDeployment", `update +Disk prod-md-0-\(known later\)_OSDisk x2`}},
		"a size that was an autoscaler's": {edits{"  replicas: 2\n", ""}, edits{"  selector:", "  replicas: 1\n  selector:"}, 2, []string{"unknown MachineDeployment"}},
		"a template at fault is mended": {edits{twoSubnets, twoSubnets + "      - {name: batch, role: node}\n"}, newWorkers("      networkInterfaces: [{subnetName: batch}]\n"), 2,
			[]string{"roll +MachineDeployment prod-md-0 x2", "unknown MachineDeployment", "not create"}},
		"a deployment at fault shrinks": {edits{twoSubnets, twoSubnets + "      - {name: batch, role: node}\n"}, edits{"replicas: 2", "replicas: 0"}, 2, []string{"DELETE +Machine prod-md-0/.* x2"}},
	})
	external := edits{"kind: MachinePool\nmetadata:\n", "kind: MachinePool\nmetadata:\n  annotations: {cluster.x-k8s.io/replicas-managed-by: autoscaler}\n"}
	const bounds = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1', cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '5'"
	poolBootstrap := "bootstrap: {dataSecretName: boot}\n      infrastructureRef: {apiGroup"
	runPlans(t, edited(t, shop), map[string]planCase{
		"a pool's new bootstrap config": {edits{poolBootstrap, "bootstrap: {configRef: {kind: TalosConfig, name: one}}\n      infrastructureRef: {apiGroup",
			"", "{apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, kind: TalosConfig, metadata: {name: one}}"}, edits{"name: one", "name: two"}, 2, []string{"roll +AzureMachinePool shop-pool x2", "Plan: 2 to roll, 1 to update."}},
		"replicas left to the autoscaler stay": {edits{"kind: MachinePool\nmetadata:\n", "kind: MachinePool\nmetadata:\n  annotations: {" + bounds + "}\n"}, edits{"  replicas: 2\n", ""}, 0, []string{noChanges}},
		"a MachinePool is renamed":             {nil, edits{"kind: MachinePool\nmetadata:\n  name: shop-pool", "kind: MachinePool\nmetadata:\n  name: other"}, 2, []string{"DELETE +MachinePool shop-pool .*\n +with AzureMachinePool"}},
		"an autoscaler's bound": {nil, edits{"kind: MachinePool\nmetadata:\n", "kind: MachinePool\nmetadata:\n  annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '1'}\n"}, 2,
			[]string{"unknown AzureMachinePool", "max-size changes"}},
		"a pool that something else scales": {external, edits{"replicas: 2", "replicas: 7"}, 0, []string{noChanges}},
	})
}

func TestPlanReadsAnyControlPlaneByTheContract(t *testing.T) {
	other := edits{"KubeadmControlPlane", "RKE2ControlPlane"}
	noTemplate := append(edits{"  machineTemplate:\n", "  infrastructureTemplate:\n"}, other...)
	runPlans(t, edited(t, prod), map[string]planCase{
		"replicas":         {other, edits{"replicas: 3", "replicas: 1"}, 2, []string{`DELETE +VirtualMachine prod-control-plane-\(known later\) x2`, "not unknown"}},
		"version":          {other, edits{planeSpec, "  version: v1.34.2\n  replicas: 3\n"}, 2, []string{"roll +RKE2ControlPlane prod-control-plane x3"}},
		"any other field":  {other, edits{planeSpec, planeSpec + "  token: hunter2\n"}, 2, []string{"unknown RKE2ControlPlane", "token changes", "not hunter2"}},
		"off the contract": {noTemplate, edits{"replicas: 3", "replicas: 1"}, 2, []string{"unknown RKE2ControlPlane"}},
		"missing":          {other, gone("RKE2ControlPlane"), 3, []string{"RKE2ControlPlane .* about to go"}},
	})
}

func TestPlanTellsWhatWillBreak(t *testing.T) {
	identityRef := "kind: AzureClusterIdentity\n    name: cluster-identity"
	selector := edits{"    list:\n      - clusters\n", "    selector: {matchLabels: {tier: gold}}\n"}
	namespace := edits{"", "apiVersion: v1\nkind: Namespace\nmetadata: {name: clusters, labels: {tier: gold}} # ours"}
	runPlans(t, edited(t, prod), map[string]planCase{
		"a mistyped identity":           {nil, edits{identityRef, identityRef + "-typo"}, 3, []string{`<stdin>:\d+: refers to AzureClusterIdentity "cluster-identity-typo", which is not in the input`}},
		"a deleted identity":            {nil, gone("AzureClusterIdentity"), 3, []string{"cluster-identity.*about to go"}},
		"an identity that is elsewhere": {gone("AzureClusterIdentity"), nil, 0, []string{"assumes that AzureClusterIdentity cluster-identity exists"}},
		"another that may be elsewhere": {gone("AzureClusterIdentity"), edits{identityRef, identityRef + "-2"}, 2, []string{"unknown AzureCluster", "cluster-identity-2"}},
		"a namespace is not admitted":   {nil, edits{"      - clusters\n", "      - others\n"}, 3, []string{"does not admit namespace clusters"}},
		"its labels are not known":      {nil, selector, 2, []string{"unknown AzureCluster", "tier=gold"}},
		"its labels match":              {namespace, selector, 0, []string{noChanges}},
		"its labels no longer do":       {append(namespace, selector...), edits{"gold}} # ours", "lead}}"}, 3, []string{"does not admit"}},
		"the namespace is pruned":       {namespace, gone("Namespace"), 2, []string{"DELETE +Cluster prod"}},
		"a deleted bootstrap template":  {nil, gone("KubeadmConfigTemplate"), 3, []string{"REFUSE +MachineDeployment", "about to go"}},
		"a deleted machine template":    {nil, edits{workerSpec, strings.Replace(workerSpec, "md-0", "md-9", 1)}, 3, []string{"REFUSE +MachineDeployment", "not DELETE"}},
		"an azure.json that stays":      {nil, newWorkers("")[:4], 2, []string{`"prod-md-0-azure-json", which outlives its template`, "Plan: 2 to roll."}},
		"an azure.json of nothing":      {nil, edits{"prod-md-0-azure-json", "prod-md-O-azure-json"}, 2, []string{"unknown KubeadmConfigTemplate", "prod-md-O-azure-json"}},
		"an azure.json of one's own goes": {edits{"prod-md-0-azure-json", "own-azure-json", "", "apiVersion: v1\nkind: Secret\nmetadata: {name: own-azure-json}"}, gone("Secret"), 3,
			[]string{"own-azure-json.*about to go"}},
		"an unknown size":         {nil, append(newWorkers(""), "      vmSize: Standard_D2s_v5\n      osDisk:\n        osType: Linux\n        diskSizeGB: 128\n      identity", "      vmSize: Standart_D2s_v5\n      osDisk: {osType: Linux}\n      identity"), 2, []string{`unknown AzureMachineTemplate`, `does not know the size "Standart_D2s_v5"`}},
		"a skipped minor version": {nil, edits{planeSpec, "  version: v1.36.0\n  replicas: 3\n"}, 3, []string{`<stdin>:\d+: spec.version: Forbidden: cannot update Kubernetes version from v1.34.1 to v1.36.0`, "not roll"}},
		"a reference is removed":  {nil, edits{"  infrastructureRef:\n    apiGroup: infrastructure.cluster.x-k8s.io\n    kind: AzureCluster\n    name: prod\n", ""}, 3, []string{"cannot be removed", "not DELETE"}},
		"a reference's group":     {nil, edits{"x-k8s.io\n        " + workerRef, "x-k8s.oi\n        " + workerRef}, 3, []string{"REFUSE +MachineDeployment", "x-k8s.oi"}},
		"an even control plane":   {nil, edits{"replicas: 3", "replicas: 2"}, 3, []string{"even number", "not DELETE"}},
		"a webhook's warning":     {nil, edits{"  type: ServicePrincipal\n", "  type: ServicePrincipal\n  certPath: /a\n"}, 0, []string{"Note: AzureClusterIdentity .*certPath: has no effect"}},
	})
}

func TestPlanHoldsToTheSchemasOfClusterAPI(t *testing.T) {
	noCommands := edits{"    mounts:", "    preKubeadmCommands: []\n    mounts:"}
	old := func(fields string) edits {
		return edits{"", `{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, metadata: {name: old}, spec: {clusterName: prod, selector: {}, ` + fields + `
  template: {spec: {clusterName: prod, version: v1.34.1, bootstrap: {dataSecretName: a},
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachineTemplate, name: prod-md-0}}}}}`}
	}
	runPlans(t, edited(t, prod), map[string]planCase{
		"an empty list":    {nil, noCommands, 3, []string{`<stdin>:\d+: spec.kubeadmConfigSpec.preKubeadmCommands: .* at least 1 items`}},
		"one that is kept": {noCommands, edits{"replicas: 3", "replicas: 5"}, 2, []string{"create +VirtualMachine prod-control-plane"}},
		"an enum":          {nil, edits{"  replicas: 2\n", "  replicas: 1\n  deletion: {order: Youngest}\n"}, 3, []string{`spec.deletion.order: Unsupported value: "Youngest"`, "not DELETE"}},
		"a pattern":        {nil, edits{workerRef, workerRef + "_"}, 3, []string{"infrastructureRef.name in body should match"}},
		"a required field": {nil, edits{"    apiGroup: infrastructure.cluster.x-k8s.io\n    kind: AzureCluster\n", "    kind: AzureCluster\n"}, 3, []string{"spec.infrastructureRef.apiGroup: Required value"}},
		"a rule in CEL": {nil, edits{"      etcd:\n", "      scheduler: {extraArgs: [{name: v, value: '1'}, {name: v, value: '2'}]}\n      etcd:\n"}, 3,
			[]string{"scheduler.extraArgs: .*name must be unique"}},
		"what a webhook fills in": {nil, edits{"", `{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: bare}, spec: {clusterName: prod,
  template: {spec: {clusterName: prod, version: v1.34.1, bootstrap: {dataSecretName: a},
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachineTemplate, name: prod-md-0}}}}}`}, 2, []string{"create +VirtualMachine bare-"}},
		"v1beta1":            {nil, old(""), 2, []string{"create +VirtualMachine old-"}},
		"an enum of v1beta1": {nil, old("strategy: {rollingUpdate: {deletePolicy: Youngest}},"), 3, []string{"spec.strategy.rollingUpdate.deletePolicy: Unsupported value"}},
	})
}

func TestPlanTellsAllThatHappens(t *testing.T) {
	entry := func(body string) edits { return edits{"  resources:\n", "  resources:\n    - " + body + "\n"} }
	annotated := func(kind, annotation string) edits {
		return edits{"\nkind: " + kind + "\nmetadata:\n", "\nkind: " + kind + "\nmetadata:\n  annotations: {" + annotation + "}\n"}
	}
	second := func(pairs ...string) edits {
		return edits{"", edit(t, `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: dev}, spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: dev}}}
---
{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureCluster, metadata: {name: dev}, spec: {location: eastus, resourceGroup: prod,
  subscriptionID: 00000000-0000-0000-0000-000000000001, identityRef: {kind: AzureClusterIdentity, name: cluster-identity}, networkSpec: {}}}`, pairs)}
	}
	role := `{apiVersion: authorization.azure.com/v20220401, kind: RoleAssignment, metadata: {name: all},
      spec: {owner: {armId: $(subscription)}, principalId: p, roleDefinitionReference: {armId: $(subscription)/providers/Microsoft.Authorization/roleDefinitions/reader}}}`
	pause, asoObject := edits{"  clusterNetwork:", "  paused: true\n  clusterNetwork:"}, edits{"", "apiVersion: storage.azure.com/v1\nkind: StorageAccount\nmetadata: {name: logs}\nspec: {sku: a}"}
	runPlans(t, edited(t, prod), map[string]planCase{
		"files do not tell a subnet's number": {nil, edits{twoSubnets, twoSubnets + "      - {name: batch, role: node}\n"}, 3, []string{"create +NatGateway prod-node-natgw-2", "if its subnets have changed before"}},
		"a subnet with no number": {nil, edits{twoSubnets, twoSubnets + "      - {name: batch, role: node, cidrBlocks: [10.9.0.0/24], natGateway: {name: out}}\n"}, 3,
			[]string{"create +NatGateway out", "not have changed before"}},
		"an open port": {nil, edits{twoSubnets, twoSubnets + `        securityGroup: {securityRules: [{name: rdp, description: a, priority: 300, protocol: Tcp, direction: Inbound,
          source: "*", sourcePorts: "*", destination: "*", destinationPorts: "3389"}]}` + "\n"}, 2, []string{`create .*/rdp`, `destinationPortRange: "3389"`, `sourceAddressPrefix: "\*"`}},
		"a role":                   {nil, entry(role), 2, []string{`create +RoleAssignment.*\n +scope: "/subscriptions/[-0-9]+"\n`, "roleDefinitions/reader"}},
		"a role takes no tags":     {entry(role), edits{clusterSpec, tagEdit}, 2, []string{"not RoleAssignment"}},
		"another role":             {entry(role), edits{"/reader", "/owner"}, 2, []string{`DELETE +RoleAssignment.*\n +scope: .*\n.*/reader`, "(?s)create .*/owner"}},
		"a machine's role":         {nil, append(newWorkers("      identity: SystemAssigned\n"), "128\n"+nodesIdentity, "128\n"), 2, []string{`each gets RoleAssignment.*\n +scope: "/subscriptions/[-0-9]+"`}},
		"a paused cluster":         {pause, edits{"replicas: 2", "replicas: 1"}, 2, []string{"DELETE +VirtualMachine .* once unpaused"}},
		"an unpause":               {pause, edits{pause[1], pause[0]}, 2, []string{"unknown Cluster prod", "since the pause"}},
		"a word to keep":           {annotated("AzureCluster", "aso.infrastructure.cluster.x-k8s.io/azure-resources: keep"), gone("Cluster"), 0, []string{"skip +ResourceGroup prod"}},
		"a resource is adopted":    {nil, annotated("AzureCluster", "aso.infrastructure.cluster.x-k8s.io/adopt: /subscriptions/a"), 2, []string{"unknown AzureCluster prod"}},
		"a network is handed over": {nil, annotated("AzureCluster", "cluster.x-k8s.io/managed-by: other"), 0, []string{"skip +VirtualNetwork prod-vnet"}},
		"a group is shared":        {nil, second(), 2, []string{`skip +ResourceGroup prod .*\n +AzureCluster clusters/prod has it too`, "create +VirtualNetwork dev-vnet"}},
		"a shared group stays":     {second(), gone("Cluster"), 2, []string{`skip +ResourceGroup prod .*\n +left in Azure, since AzureCluster clusters/dev needs it`, "DELETE +VirtualNetwork prod-vnet"}},
		"a group takes along what is kept": {entry(`{apiVersion: resources.azure.com/v1api20200601, kind: ResourceGroup, metadata: {name: data}}
    - {apiVersion: a.azure.com/v1, kind: Vault, metadata: {name: keys}, spec: {owner: {armId: $(subscription)/resourceGroups/data}}}`), edits{"    - {apiVersion: resources.azure.com/v1api20200601, kind: ResourceGroup, metadata: {name: data}}\n", ""}, 2,
			[]string{`DELETE +ResourceGroup data.*\n +with everything.*\n +with Vault keys of AzureCluster`}},
		"two clusters, one name": {nil, second("networkSpec: {}", "networkSpec: {apiServerLB: {name: prod-public-lb}}"), 3,
			[]string{`REFUSE +AzureCluster dev.*\n +it and AzureCluster clusters/prod both come to LoadBalancer prod-public-lb`}},
		"an entry takes a table's name": {nil, entry("{apiVersion: network.azure.com/v20250301, kind: LoadBalancer, metadata: {name: prod-public-lb}}"), 3, []string{"REFUSE +AzureCluster prod", "prod-public-lb"}},
		"an ASO object is edited":       {asoObject, edits{"sku: a", "sku: b"}, 2, []string{"unknown StorageAccount.storage.azure.com logs"}},
		"an ASO object goes":            {asoObject, edits{"storage.azure.com", "example.test"}, 2, []string{"DELETE +StorageAccount"}},
		"a deployment with no Cluster":  {gone("Cluster"), edits{"replicas: 2", "replicas: 0"}, 2, []string{"unknown MachineDeployment", "Cluster prod is not in the input"}},
		"an identity with no Cluster":   {gone("Cluster"), edits{"      - clusters\n", "      - others\n"}, 2, []string{"unknown AzureClusterIdentity"}},
		"another provider's cluster":    {edits{"kind: AzureCluster\n", "kind: AWSCluster\n", "AzureMachineTemplate", "AWSMachineTemplate"}, edits{"replicas: 2", "replicas: 0", "replicas: 3", "replicas: 5"}, 0, []string{noChanges}},
	})
}

func TestPlanWorksOutAClusterClass(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds under the race detector")
	}
	workerDisk := edits{"  name: default-worker-vm\nspec:\n  template:\n    spec:\n", "  name: default-worker-vm\nspec:\n  template:\n    spec:\n      dataDisks: [{nameSuffix: a, lun: 0, diskSizeGB: 64}]\n"}
	external := edits{"  patches:\n    - name: cluster\n", "  patches:\n    - {name: ext, external: {generatePatchesExtension: a.b}}\n    - name: cluster\n"}
	const variables, workers = "    variables:\n    - {name: sub", `MachineDeployment classy-md-0-\(known later\) x2`
	set := func(variable string) edits {
		return edits{variables, "    variables:\n    - " + variable + "\n    - {name: sub"}
	}
	const small = "{name: workerMachineType, value: Standard_D2s_v5}"
	const spare = "    - {name: spare, required: false, schema: {openAPIV3Schema: {type: string, default: a}}}\n"
	newDefault := edits{"override it.\n          default: Standard_D2s_v5", "override it.\n          default: Standard_D4s_v5"}
	tagDefault := edits{"additionalProperties: {type: string}", "properties: {cost: {type: string}, team: {type: string, default: a}}"}
	runPlans(t, edited(t, defaultClass)+"---\n"+edited(t, classy), map[string]planCase{
		"nothing":                         {nil, nil, 0, []string{noChanges}},
		"a default is spelt out":          {nil, set(small), 2, []string{"may hold an earlier one", "Plan: 1 unknown."}},
		"a variable with a default goes":  {edits{"  patches:\n    - name: cluster\n", spare + "  patches:\n    - name: cluster\n"}, edits{spare, ""}, 2, []string{"its class no longer has", "Plan: 1 unknown."}},
		"a new template":                  {nil, append(workerDisk, "default-worker-vm", "bigger"), 2, []string{"roll +" + workers, "diskSizeGB: .none. -> 64", "Plan: 2 to roll."}},
		"its copy rolls nothing":          {nil, edits{"default-worker-vm", "renamed"}, 0, []string{noChanges}},
		"a template is frozen":            {nil, workerDisk, 3, []string{"REFUSE +AzureMachineTemplate default-worker-vm", "Plan: 1 refused."}},
		"a bootstrap template":            {nil, edits{"      joinConfiguration:\n        nodeRegistration:\n          name", "      ntp: {enabled: true}\n      joinConfiguration:\n        nodeRegistration:\n          name"}, 2, []string{"roll +" + workers}},
		"a variable's default":            {nil, newDefault, 2, []string{"unknown Cluster classy", "of workerMachineType,", "Plan: 1 unknown."}},
		"a default that is not used":      {set(small), newDefault, 0, []string{noChanges}},
		"a default that is taken up":      {set(small), append(edits{"    - " + small + "\n", ""}, newDefault...), 2, []string{"roll +" + workers, "Plan: 2 to roll."}},
		"a default goes":                  {nil, edits{"override it.\n          default: Standard_D2s_v5", "override it."}, 2, []string{"of workerMachineType,", "Plan: 1 unknown."}},
		"a default comes":                 {edits{"{team: web}", "{}"}, tagDefault, 2, []string{`tags.team: .none. -> "a"`, "not unknown"}},
		"a field's default":               {append(edits{"{team: web}", "{cost: c}"}, tagDefault...), edits{"default: a}", "default: b}"}, 2, []string{"of additionalTags,", "Plan: 1 unknown."}},
		"a field goes":                    {tagDefault, edits{"{team: web}", "{}"}, 2, []string{`tags.team: "web" -> "a"`, "not unknown"}},
		"a new cluster takes the default": {gone("Cluster"), append(edits{"UnrelatedCluster", "Cluster"}, newDefault...), 2, []string{"Standard_D4s_v5", "not unknown Cluster classy"}},
		"a variable":                      {nil, set("{name: controlPlaneMachineType, value: Standard_D4s_v5}"), 2, []string{"roll +KubeadmControlPlane .* x3", "Plan: 3 to roll."}},
		"a variable is undefined":         {nil, set("{name: wokerMachineType, value: a}"), 3, []string{"wokerMachineType", "Plan: 1 refused."}},
		"a location is frozen":            {nil, edits{"value: eastus", "value: westus"}, 3, []string{`REFUSE +AzureCluster classy-\(known later\)`, "spec.location"}},
		"a patch's field is unknown":      {nil, edits{"path: /spec/template/spec/subscriptionID", "path: /spec/template/spec/subscription"}, 3, []string{"the topology's AzureCluster: spec.subscription: unknown field", "not DELETE"}},
		"an upgrade":                      {nil, edits{"v1.34.1", "v1.35.0"}, 2, []string{"Plan: 5 to roll."}},
		"an upgrade is deferred":          {edits{"name: md-0,", "name: md-0, metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ''}},"}, edits{"v1.34.1", "v1.35.0"}, 2, []string{"Plan: 3 to roll."}},
		"a minor version is skipped":      {nil, edits{"v1.34.1", "v1.36.0"}, 3, []string{"version cannot be increased", "Plan: 1 refused."}},
		"an upgrade in steps": {edits{"spec:\n  infrastructure:", "spec:\n  kubernetesVersions: [v1.34.1, v1.35.0, v1.36.0]\n  infrastructure:"}, edits{"version: v1.34.1", "version: v1.36.0"}, 2,
			[]string{"goes through v1.35.0, v1.36.0", "Plan: 5 to roll."}},
		"a deployment goes":         {nil, edits{"{class: worker, name: md-0,", "{class: worker, name: md-1,"}, 2, []string{"DELETE +VirtualMachine classy-md-0", "create +VirtualMachine classy-md-1"}},
		"a class of workers in use": {nil, edits{"- class: worker", "- class: other", "names: [worker]", "names: [other]"}, 3, []string{"REFUSE +ClusterClass", "used by Cluster"}},
		"a naming template": {edits{"- class: worker\n", "- class: worker\n        naming: {template: 'w{{ .random }}-{{ .cluster.name }}'}\n"}, edits{"replicas: 2", "replicas: 3"}, 2,
			[]string{`create +VirtualMachine w\(known later\)-classy-\(known later\) `, "Plan: 2 to create."}},
		"the Cluster goes":          {nil, gone("Cluster"), 2, []string{"DELETE +ResourceGroup classy", `VirtualMachine classy-\(known later\)-\(known later\) x3`}},
		"the class goes":            {nil, gone("ClusterClass"), 3, []string{"ClusterClass .default., which is about to go", "not DELETE"}},
		"a template of it goes":     {nil, gone("KubeadmControlPlaneTemplate"), 3, []string{"about to go", "not DELETE"}},
		"the class is elsewhere":    {gone("ClusterClass"), edits{"replicas: 2", "replicas: 0"}, 2, []string{"unknown Cluster classy", "ClusterClass clusters/default is not in the input"}},
		"its users are elsewhere":   {gone("Cluster"), edits{"default-worker-vm", "renamed"}, 2, []string{"unknown ClusterClass default"}},
		"external patches, at rest": {external, nil, 0, []string{noChanges}},
		"external patches":          {external, edits{"a.b}", "a.c}"}, 2, []string{"unknown Cluster classy", "runtime extension"}},
		"external patches, gone":    {external, gone("Cluster"), 2, []string{"DELETE +Cluster classy"}},
	})
}

func TestAClassEditReachesEveryClusterThatUsesIt(t *testing.T) {
	cluster := edited(t, classy, "{name: default}", "{name: default, namespace: clusters}", "  name: classy\n", "  name: classy\n  namespace: NAME\n", "value: classy", "value: NAME")
	input := edited(t, defaultClass) + "---\n" + strings.ReplaceAll(cluster, "NAME", "east") + "---\n" + strings.ReplaceAll(cluster, "NAME", "west")
	runPlans(t, input, map[string]planCase{"in any namespace": {nil, edits{"default-worker-vm", "bigger", "        diskSizeGB: 128\n---", "        diskSizeGB: 256\n---", "default-pool", "bigger"}, 2,
		[]string{`^= 2 clusters, each: 2 to roll\n +in east/classy, west/classy\n`, `roll +MachineDeployment <cluster>-md-0-\(known later\) x4 .* in 2 clusters`}}})

	stdout, stderr, _ := capaso(t, input, "render", "-n", "clusters", "-f", "-")
	NewWithT(t).Expect(stdout).To(And(MatchRegexp(`MachineDeployment/classy-md-0-\(known later\) +VirtualMachine .* 2 +once`), Not(ContainSubstring("qoqoq"))), stderr)
}

func TestTheGateHasItsOwnExitCode(t *testing.T) {
	g, shrunk := NewWithT(t), edited(t, shop, "replicas: 2", "replicas: 1")
	for gate, want := range map[string]int{"delete": 4, "roll, DELETE": 4, "roll,unknown": 2, "remove": 1} {
		_, stderr, code := capaso(t, shrunk, "plan", "--from", shop, "-f", "-", "--fail-on", gate)
		g.Expect(code).To(Equal(want), "%s: %s", gate, stderr)
	}

	stdout, _, _ := capaso(t, shrunk, "plan", "--from", shop, "-f", "-", "-o", "json")
	var p plan.Plan
	g.Expect(json.Unmarshal([]byte(stdout), &p)).To(Succeed())
	g.Expect(p.FormatVersion).To(Equal(1))
	g.Expect(p.Totals).To(Equal(plan.Totals{"refuse": 0, "delete": 1, "roll": 0, "update": 0, "create": 0, "unknown": 0, "skip": 0}))
	g.Expect(p.Clusters).To(Equal([]plan.ClusterTotals{{Cluster: "default/shop", Totals: plan.Totals{"delete": 1}}}))
}

func TestPlansOfTheReferenceCases(t *testing.T) {
	for _, folder := range spectest.ReferenceFiles(t, "faults/plan/*") {
		codes, pattern, _ := strings.Cut(strings.TrimSpace(edited(t, filepath.Join(folder, "expect"))), "\n")
		stdout, stderr, code := capaso(t, "", "plan", "--from", filepath.Join(folder, "before"), "-f", filepath.Join(folder, "after"))
		NewWithT(t).Expect(fmt.Sprint(code, "\n", stdout)).To(MatchRegexp("(?s)^(%s)\n.*%s", codes, pattern), "%s: %s", folder, stderr)
	}
}
