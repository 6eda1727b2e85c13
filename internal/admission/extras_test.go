package admission

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

const (
	cluster = `{metadata: {name: cc, annotations: {` + infrav1.PinnedAnnotation + `: "{}"}}, spec: {location: eastus, identityRef: {kind: AzureClusterIdentity, name: id}, %s}}`
	machine = `{metadata: {name: m}, spec: {vmSize: Standard_D2s_v5, osDisk: {osType: Linux}, %s}}`
	pool    = `{metadata: {name: p}, spec: {providerID: "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/p",
		template: {vmSize: Standard_D2s_v5, osDisk: {osType: Linux}}, %s}}`
)

func object(t *testing.T, kind, fields string) client.Object {
	t.Helper()
	shape := map[string]string{
		"AzureCluster": cluster, "AzureMachine": machine, "AzureMachinePool": pool,
		"AzureClusterTemplate": `{spec: {template: {spec: {%s}}}}`,
		"AzureMachineTemplate": `{spec: {template: {spec: {vmSize: Standard_D2s_v5, osDisk: {osType: Linux}, %s}}}}`,
	}[kind]
	obj := Rules[kind].Object.DeepCopyObject().(client.Object)
	if err := yaml.UnmarshalStrict(fmt.Appendf(nil, shape, fields), obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

func patch(target, spec string) string {
	return "patches: [{target: {kind: " + target + "}, patch: {spec: {" + spec + "}}}]"
}

// tables takes, for each entry, its metadata's name and what follows that.
func tables(entries ...string) string {
	for i, entry := range entries {
		name, spec, _ := strings.Cut(entry, "|")
		entries[i] = "{apiVersion: network.azure.com/v20250301, kind: RouteTable, metadata: {name: " + name + "}, spec: {" + spec + "}}"
	}
	return "resources: [" + strings.Join(entries, ", ") + "]"
}

func TestPatchesAndEntries(t *testing.T) {
	const none, keep = "-", ", annotations: {" + infrav1.AzureResourcesAnnotation + ": keep}"
	for name, test := range map[string]struct{ kind, old, fields, fault, warning string }{
		"a sound patch":            {"AzureCluster", none, patch("NatGateway", "idleTimeoutInMinutes: 17"), "", ""},
		"a misspelt field":         {"AzureCluster", none, patch("NatGateway", "idleTimeout: 17"), "spec.patches[0].patch.spec.idleTimeout: Forbidden: ASO's NatGateway has no such field", ""},
		"text for a number":        {"AzureCluster", none, patch("NatGateway", `idleTimeoutInMinutes: "17"`), "spec.patches[0].patch.spec.idleTimeoutInMinutes: Invalid", ""},
		"a kind that is not built": {"AzureCluster", none, patch("BastionHost", "scaleUnits: 3"), `target.kind: Unsupported value: "BastionHost": the patch selects nothing`, ""},
		"a name that is not built": {"AzureCluster", none, patch("VirtualNetwork, name: vnet", "flowTimeoutInMinutes: 5"), `supported values: "cc-vnet"`, ""},
		"a class may add it":       {"AzureClusterTemplate", none, patch("BastionHost", "scaleUnits: 3"), "", "spec.template.spec.patches[0].target.kind"},
		"a subnet that a patch needs": {"AzureCluster", "networkSpec: {subnets: [{name: a, role: cluster}, {name: b, role: node}]}, " + patch("VirtualNetworksSubnet, name: b", "defaultOutboundAccess: false"),
			"networkSpec: {subnets: [{name: a, role: cluster}]}, " + patch("VirtualNetworksSubnet, name: b", "defaultOutboundAccess: false"), "selects nothing", ""},
		"an old fault stops no other edit": {"AzureMachine", tables("a|owner: {armId: $(grup)}"), "additionalTags: {a: b}, " + tables("a|owner: {armId: $(grup)}"), "", ""},
		"the owner":                        {"AzureCluster", none, patch("NatGateway", "owner: {name: other}"), "patch.spec.owner: Forbidden", ""},
		"the owner tag":                    {"AzureCluster", none, patch("NatGateway", "tags: {Sigs.k8s.io_cluster-api-provider-azure_cluster_c: null}"), "by this tag", ""},
		"all tags":                         {"AzureCluster", none, patch("NatGateway", "tags: null"), "remove single ones", ""},
		"the policy":                       {"AzureCluster", none, "patches: [{target: {kind: NatGateway}, patch: {metadata: {annotations: {a: b}}}}]", "patch.metadata: Forbidden", ""},
		"bootstrap data":                   {"AzureMachine", none, patch("VirtualMachine", "osProfile: {customData: x}"), "use the bootstrap config", ""},
		"what holds it":                    {"AzureMachine", none, patch("VirtualMachine", "osProfile: null"), "use the bootstrap config", ""},
		"a disk that would leak":           {"AzureMachine", none, patch("VirtualMachine", "storageProfile: {dataDisks: [{name: d, lun: 3, createOption: Empty}]}"), "could not delete the disk", ""},
		"one that is attached":             {"AzureMachine", none, patch("VirtualMachine", "storageProfile: {dataDisks: [{name: d, lun: 3, createOption: Attach}]}"), "", ""},
		"a template's NIC":                 {"AzureMachineTemplate", none, patch("NetworkInterface, name: nic", "enableIPForwarding: true"), `supported values: "$(name)-nic"`, ""},
		"a machine's is frozen":            {"AzureMachine", "", patch("VirtualMachine", "licenseType: RHEL_BYOS"), "spec.patches: Forbidden: cannot be changed", ""},
		"its entries are not":              {"AzureMachine", "", tables("a"), "", ""},
		"a Uniform pool has no VM":         {"AzureMachinePool", none, patch("VirtualMachine", "licenseType: RHEL_BYOS"), `supported values: "VirtualMachineScaleSet"`, ""},
		"its network is frozen":            {"AzureMachinePool", "", patch("VirtualMachineScaleSet", "virtualMachineProfile: {networkProfile: {networkApiVersion: x}}"), "never sent again", ""},
		"what is written once":             {"AzureCluster", "", patch("RouteTable", "disableBgpRoutePropagation: true"), "", "a RouteTable is written only once"},
		"an entry that is missing":         {"AzureCluster", none, patch("VirtualNetworksSubnet", "routeTable: {reference: {group: network.azure.com, kind: RouteTable, name: a}}"), "no entry of that kind", ""},

		"not ASO's":             {"AzureCluster", none, "resources: [{apiVersion: v1, kind: Secret, metadata: {name: a}}]", "use one of ASO's", ""},
		"a credential":          {"AzureCluster", none, tables("a, annotations: {serviceoperator.azure.com/credential-from: theirs}"), "the provider sets the credential", ""},
		"another namespace":     {"AzureCluster", none, tables("a, namespace: theirs"), "metadata.namespace: Forbidden", ""},
		"one name twice":        {"AzureCluster", none, tables("a", "a|azureName: b"), "is already used", ""},
		"one resource twice":    {"AzureCluster", none, tables("a", "b|azureName: A, owner: {armId: $(group)}"), "the same resource as spec.resources[0]", ""},
		"a circle":              {"AzureCluster", none, tables("a|owner: {name: b}", "b|owner: {name: a}"), "depends on itself", ""},
		"an unknown owner":      {"AzureCluster", none, tables("a|owner: {name: b}"), "no entry has this name", ""},
		"an unknown variable":   {"AzureCluster", none, tables("a|owner: {armId: $(grup)}"), "spec.resources[0].spec.owner.armId: Invalid", ""},
		"an unknown subnet":     {"AzureCluster", none, tables(`a|owner: {armId: "$(subnet:x)"}`), `no subnet "x"`, ""},
		"a script stays text":   {"AzureCluster", none, tables("a|script: $(date)"), "", ""},
		"too large":             {"AzureCluster", none, tables("a|script: " + strings.Repeat("x", 33<<10)), "Too long", ""},
		"a rename would delete": {"AzureCluster", tables("a"), tables("b"), `set it to "a"`, "will be deleted"},
		"unless it has a name":  {"AzureCluster", tables("a"), tables("b|azureName: a"), "", ""},
		"a removal":             {"AzureCluster", tables("a"), "", "", "RouteTable a is no longer wanted"},
		"that of a kept one":    {"AzureCluster", tables("a" + keep), "", "", ""},
		"kept in the cluster's": {"AzureMachine", none, tables("a|owner: {name: c}", "b"+keep+"|owner: {name: d}"), "", ""},
		"kept in its VM":        {"AzureMachine", none, tables("a" + keep + "|owner: {armId: $(self)}"), "cannot outlive that", ""},
		"kept in what is not":   {"AzureCluster", none, tables("a", "b"+keep+"|owner: {name: a}"), "keep the entry a too", ""},
	} {
		t.Run(name, func(t *testing.T) {
			var old client.Object
			if test.old != none {
				old = object(t, test.kind, test.old)
			}
			review := Rules[test.kind].Review(object(t, test.kind, test.fields), old, specs.Options{MachinePool: true})
			for got, want := range map[*string]string{new(fmt.Sprint(review.Faults)): test.fault, new(fmt.Sprint(review.Warnings)): test.warning} {
				if !strings.Contains(*got, want) || (want == "" && *got != "[]") {
					t.Errorf("got %s, want %q", *got, want)
				}
			}
		})
	}
}

func TestAPatchSelectsWhatIsYetToBeMadeInSomeoneElsesVnet(t *testing.T) {
	for name, test := range map[string]struct {
		subnet, pin string
		admitted    bool
	}{
		"a subnet that may be made":  {"cidrBlocks: [10.0.0.0/24]", "", true},
		"one that has to exist":      {"", "", false},
		"one that has been borrowed": {"cidrBlocks: [10.0.0.0/24]", `{"name": "a", "role": "cluster", "cidrs": ["10.0.0.0/24"], "foreign": true}`, false},
	} {
		network := "networkSpec: {vnet: {name: theirs, resourceGroup: hub}, subnets: [{name: a, role: cluster, " + test.subnet + "}]}"
		old, patched := object(t, "AzureCluster", network), object(t, "AzureCluster", network+", "+patch("NatGateway", "idleTimeoutInMinutes: 17"))
		for _, obj := range []client.Object{old, patched} {
			obj.SetAnnotations(map[string]string{infrav1.PinnedAnnotation: `{"vnet": "hub/theirs", "vnetCIDRs": ["10.0.0.0/8"], "subnets": [` + test.pin + `]}`})
		}
		faults := fmt.Sprint(Rules["AzureCluster"].Review(patched, old, specs.Options{}).Faults)
		if (test.admitted && faults != "[]") || (!test.admitted && !strings.Contains(faults, "selects nothing")) {
			t.Errorf("%s: got %s", name, faults)
		}
	}
}
