package cluster_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

func TestEditingTheSubnetListChangesNothingElse(t *testing.T) {
	const (
		storage = `{role: node, serviceEndpoints: [{service: Microsoft.Storage, locations: ["*"]}]}`
		sql     = `{role: node, serviceEndpoints: [{service: Microsoft.Sql, locations: ["*"]}]}`
	)
	first := []string{"natGateways/demo-node-natgw-1", "publicIPAddresses/pip-demo-node-natgw-1"}
	third := []string{"natGateways/demo-node-natgw-3", "publicIPAddresses/pip-demo-node-natgw-3", demoSubnets + "c"}
	for name, tc := range map[string]struct {
		before, after  string
		removed, added []string
	}{
		"remove the first": {
			before: `{name: a, role: node}, {name: b, role: node}`, after: `{name: b, role: node}`,
			removed: append(first, demoSubnets+"a"),
		},
		"reorder, with a borrowed route table": {
			before: `{name: a, role: node, routeTable: {name: ra}}, {name: b, role: node}`,
			after:  `{name: b, role: node}, {name: a, role: node, routeTable: {name: ra}}`,
		},
		"insert at the front": {
			before: `{name: a, role: node}, {name: b, role: node}`, after: `{name: c, role: node}, {name: a, role: node}, {name: b, role: node}`,
			added: third,
		},
		"replace one in the same edit": {
			before: `{name: a, role: node}, {name: b, role: node}`, after: `{name: c, role: node}, {name: b, role: node}`,
			removed: append(first, demoSubnets+"a"), added: third,
		},
		"reorder unnamed ones": {before: storage + "," + sql, after: sql + "," + storage},
		"remove the first unnamed one": {
			before: storage + "," + sql, after: sql,
			removed: append(first, demoSubnets+"demo-node-subnet-1"),
		},
		"list the subnet that was implied": {before: ``, after: `{role: node}, {role: control-plane}`},
		"strip what CAPZ stored": {
			before: `{name: demo-node-subnet-2, role: node, cidrBlocks: [10.2.0.0/16], natGateway: {name: demo-node-natgw-2}}`, after: `{role: node}`,
		},
		"add beside what CAPZ stored": {
			before: `{name: b, role: node, cidrBlocks: [10.2.0.0/16], natGateway: {name: demo-node-natgw-2}}`, after: `{name: b, role: node}, {name: c, role: node}`,
			added: third,
		},
	} {
		t.Run(name, func(t *testing.T) {
			old := demoAzureCluster(t, "networkSpec: {subnets: ["+tc.before+"]}")
			was := reconcileCluster(t, old, specs.Options{}, ownedVnet)
			obj := editSpec(t, old, "networkSpec: {subnets: ["+tc.after+"]}")
			if faults := cluster.Validate(obj, old, specs.Options{}); len(faults) > 0 {
				t.Fatal(faults)
			}
			now := reconcileCluster(t, obj, specs.Options{}, cluster.Observed{})
			want, got := clusterResources(t, was), clusterResources(t, now)
			for _, id := range tc.removed {
				delete(want, id)
			}
			for _, id := range tc.added {
				want[id] = got[id]
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(azureJSON(t, was, ""), azureJSON(t, now, "")); len(tc.removed) == 0 && diff != "" {
				t.Errorf("azure.json changed: %s", diff)
			}
		})
	}
}

func TestADefaultRuleReturnsAtAFreePriority(t *testing.T) {
	obj := demoAzureCluster(t, `networkSpec: {subnets: [{role: control-plane, securityGroup: {securityRules: [
		{name: office_ssh, priority: 2200, destinationPorts: "22", `+anyToAny+`}]}}]}`)
	reconcileCluster(t, obj, specs.Options{}, ownedVnet)
	obj = editSpec(t, obj, `networkSpec: {subnets: [{role: control-plane}]}`)
	for range 2 {
		wantResources(t, reconcileCluster(t, obj, specs.Options{}, ownedVnet), map[string]string{
			demoRules + "allow_ssh": `"priority":2202`, demoRules + "allow_apiserver": `"priority":2201`,
		})
	}
}

func TestPinsOutlastTheirSources(t *testing.T) {
	old := demoAzureCluster(t, `subscriptionID: null, controlPlaneEndpoint: {host: api.example.com, port: 443},
		networkSpec: {vnet: {cidrBlocks: [10.0.0.0/8, "fd00::/56"]}, subnets: [{name: v4, role: node}, {name: v6, role: node, cidrBlocks: [10.2.0.0/16, "fd00::/64"]}]}`)
	was := reconcileCluster(t, old, specs.Options{SubscriptionID: zeroGUID}, ownedVnet)
	obj := editSpec(t, old, `controlPlaneEndpoint: null, networkSpec: {subnets: [{name: v4, role: node}]}`)
	now := reconcileCluster(t, obj, specs.Options{SubscriptionID: "another"}, cluster.Observed{})

	want := clusterResources(t, was)
	delete(want, demoSubnets+"v6")
	if diff := cmp.Diff(want, clusterResources(t, now)); diff != "" || now.Endpoint() != was.Endpoint() {
		t.Errorf("got endpoint %s and %s", now.Endpoint(), diff)
	}
}

func TestPinsOfOneVnetDoNotApplyToAnother(t *testing.T) {
	obj := demoAzureCluster(t, "")
	reconcileCluster(t, obj, specs.Options{}, ownedVnet)
	if reconcileCluster(t, editSpec(t, obj, `networkSpec: {vnet: {name: hub}}`), specs.Options{}, cluster.Observed{}).OwnsSubnet("demo-node-subnet") {
		t.Error("the cluster owns a vnet that it has not seen")
	}
}

// The annotation is stored, so its form may only grow.
func TestPinsFormat(t *testing.T) {
	c := reconcileCluster(t, demoAzureCluster(t, `networkSpec: {apiServerLB: {type: Internal}, subnets: [{name: a, role: node}]}`), specs.Options{}, ownedVnet)
	want := `{"zones":["1","2","3"],"vnet":"demo/demo-vnet","vnetOwned":true,"subnets":[` +
		`{"name":"a","role":"node","cidrs":["10.1.0.0/16"],"natGateway":"demo-node-natgw-1"},` +
		`{"name":"demo-controlplane-subnet","role":"control-plane","cidrs":["10.0.0.0/16"],"routeTable":"demo-node-routetable"}],` +
		`"nodeIndex":1,"privateIP":"10.0.0.100"}`
	if got := c.Pins(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestNewClusterListsEveryFault(t *testing.T) {
	obj := demoAzureCluster(t, `subscriptionID: null, networkSpec: {additionalAPIServerLBPorts: [{name: again, port: 6443}]}`)
	obj.Annotations = map[string]string{infrav1.PinnedAnnotation: "{"}
	_, err := cluster.New(clusterNamed("demo"), obj, specs.Options{})
	for _, want := range []string{infrav1.PinnedAnnotation, "spec.subscriptionID", "additionalAPIServerLBPorts[0].port"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want a fault at %s, got %v", want, err)
		}
	}
}

// checkStoredEqualsManifest returns the cluster that the bare manifest makes.
func checkStoredEqualsManifest(t *testing.T, stored, bare *infrav1.AzureCluster) *cluster.Cluster {
	t.Helper()
	opts := specs.Options{MachinePool: true}
	if faults, warnings := cluster.Validate(stored, nil, opts), cluster.Warnings(stored, nil, opts); len(faults)+len(warnings) > 0 {
		t.Errorf("got faults %v and warnings %v", faults, warnings)
	}
	fresh := reconcileCluster(t, bare, opts, ownedVnet)
	for _, when := range []string{"before pins", "after pins"} {
		stripped := stored.DeepCopy()
		stripped.Spec = bare.Spec
		if faults := cluster.Validate(stripped, stored, opts); len(faults) > 0 {
			t.Errorf("%s, a re-apply is refused: %v", when, faults)
		}
		for _, obj := range []*infrav1.AzureCluster{stripped, stored} {
			c := reconcileCluster(t, obj, opts, ownedVnet)
			if diff := cmp.Diff(clusterResources(t, fresh), clusterResources(t, c)); diff != "" || c.Endpoint() != fresh.Endpoint() {
				t.Errorf("%s: got endpoint %s and %s", when, c.Endpoint(), diff)
			}
		}
	}
	return fresh
}

func TestClusterAsCAPZStoredItEqualsItsManifest(t *testing.T) {
	t.Run("own", func(t *testing.T) {
		stored := spectest.OfKind[infrav1.AzureCluster](t, spectest.Read(t, spectest.OwnFiles(t, "test/e2e/testdata/capz/objects.yaml")[0]))[0]
		// The manifest gave only the names that are not defaults.
		bare := demoAzureCluster(t, `location: eastus, subscriptionID: 00000000-0000-0000-0000-000000000001, resourceGroup: old, networkSpec: {
			apiServerLB: {frontendIPs: [{name: old-public-lb-frontEnd, publicIP: {name: pip-old-apiserver, dnsName: old-1234abcd.eastus.cloudapp.azure.com}}]},
			subnets: [{name: old-subnet, role: cluster, natGateway: {name: old-natgw}, routeTable: {name: old-routetable}, securityGroup: {name: old-nsg}}]}`)
		bare.Name, bare.Namespace = stored.Name, stored.Namespace
		checkStoredEqualsManifest(t, stored, bare)
	})
	for _, file := range spectest.ReferenceFiles(t, "takeover/*/objects.yaml") {
		name := filepath.Base(filepath.Dir(file))
		t.Run(name, func(t *testing.T) {
			objects := spectest.Read(t, file)
			stored := spectest.OfKind[infrav1.AzureCluster](t, objects)[0]
			bare := spectest.OfKind[infrav1.AzureCluster](t, spectest.Read(t, spectest.ReferenceFiles(t, "parity/"+name+"/manifest.yaml")[0]))[0]
			fresh := checkStoredEqualsManifest(t, stored, bare)

			cred := servicePrincipal()
			cred.Identity = spectest.OfKind[infrav1.AzureClusterIdentity](t, objects)[0]
			credential, err := fresh.ASOSecretData(cred, "")
			if err != nil {
				t.Fatal(err)
			}
			config, err := fresh.CloudConfig(cred, infrav1.VMIdentityNone, nil)
			if err != nil {
				t.Fatal(err)
			}
			// The one line that CAPZ lacks; see docs/compatibility.md.
			for key, text := range config {
				config[key] = regexp.MustCompile(`(?m)^ +"routeTableResourceGroup": .*\n`).ReplaceAll(text, nil)
			}
			for _, want := range []map[string][]byte{credential, config} {
				if !slices.ContainsFunc(spectest.OfKind[corev1.Secret](t, objects), func(s *corev1.Secret) bool { return cmp.Equal(s.Data, want) }) {
					t.Errorf("CAPZ wrote no Secret equal to ours with the keys %v", slices.Sorted(maps.Keys(want)))
				}
			}
		})
	}
}
