package cluster_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/randfill"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// clusterDice makes specs that are mostly valid, with names that collide unless they are handled with care.
type clusterDice struct{ *rand.Rand }

func (d clusterDice) oneOf(options ...string) string { return options[d.IntN(len(options))] }

// some returns a mapping of about half of the fields, after those that are always there.
func (d clusterDice) some(always string, fields ...string) string {
	kept := []string{always}
	for _, f := range fields {
		if d.IntN(2) == 0 {
			kept = append(kept, f)
		}
	}
	return "{" + strings.TrimPrefix(strings.Join(kept, ", "), ", ") + "}"
}

func (d clusterDice) name(stem string) string {
	return d.oneOf(stem, strings.ToUpper(stem)) + d.oneOf("-", "_", ".") + d.oneOf("a", "b", "c_", strings.Repeat("x", 45))
}

func (d clusterDice) subnet(role string, i int) string {
	rule := fmt.Sprintf(`{name: %s, priority: %d, destinationPorts: "%s", %s}`, d.name("rule"), 2200+i, d.oneOf("22", "443", "6443"), anyToAny)
	cidrs := fmt.Sprintf(d.oneOf(`[10.10%d.0.0/24]`, `[10.10%d.0.8/29]`, `[10.10%[1]d.0.0/24, "fd00:0:0:%[1]d::/64"]`), i)
	return d.some("role: "+role,
		"name: "+d.name(fmt.Sprint("subnet", i/2)),
		"cidrBlocks: "+cidrs,
		"securityGroup: "+d.some("", "name: "+d.name("nsg"), "securityRules: ["+rule+"]"),
		"routeTable: {name: "+d.name("routes")+"}",
		"natGateway: "+d.some("", "name: "+d.name("nat"), `zones: ["1"]`, "ip: {ipTags: [{type: RoutingPreference, tag: Internet}]}"),
		"serviceEndpoints: [{service: Microsoft.Storage, locations: [East US]}]",
		"privateEndpoints: ["+d.some("name: "+d.name(fmt.Sprint("pe", i))+", privateLinkServiceConnections: [{privateLinkServiceID: "+demoStorageID+"}]", "manualApproval: true")+"]",
	)
}

func (d clusterDice) spec() string {
	var subnets []string
	for i, role := range []string{d.oneOf("control-plane", "cluster", "node"), "node", "node", "node"}[:d.IntN(5)] {
		subnets = append(subnets, d.subnet(role, i))
	}
	outbound := func() string {
		return d.some("", "name: "+d.name("lb"), fmt.Sprint("frontendIPsCount: ", d.IntN(4)), `availabilityZones: ["1", "3"]`)
	}
	network := []string{"nodeOutboundLB: " + outbound(), "additionalAPIServerLBPorts: [{name: rke2, port: 9345}]"}
	lbType := d.oneOf("Public", "Internal")
	if lbType == "Internal" {
		network = append(network, "controlPlaneOutboundLB: "+outbound(), "privateDNSZoneName: Zone.example.test, privateDNSZoneResourceGroup: dns")
	}
	vnet := d.some(`cidrBlocks: [10.0.0.0/8, "fd00::/48"]`, "name: "+d.name("vnet"), "resourceGroup: "+d.name("rg"), "peerings: [{remoteVnetName: hub, resourceGroup: hub}]")
	always := fmt.Sprintf("vnet: %s, subnets: [%s], apiServerLB: %s", vnet, strings.Join(subnets, ", "), d.some("type: "+lbType, "name: "+d.name("api"), "idleTimeoutInMinutes: 30"))
	spec := d.some("networkSpec: "+d.some(always, network...),
		"location: "+d.oneOf("West US", "northeurope", "atlantis"),
		"resourceGroup: "+d.name("rg"),
		"additionalTags: {team: a, Team: b, name: c}",
		"bastionSpec: {azureBastion: "+d.some("", "name: "+d.name("bastion"), "sku: Standard, enableTunneling: true")+"}",
		d.oneOf("controlPlaneEnabled: false", "extendedLocation: {name: la, type: EdgeZone}", "azureEnvironment: AzureChinaCloud"),
	)
	return spec[1 : len(spec)-1]
}

func TestAnyValidClusterGivesSoundObjects(t *testing.T) {
	runs := spectest.Seeds(300)
	valid := 0
	for seed := range uint64(runs) {
		dice := clusterDice{rand.New(rand.NewPCG(seed, 1))}
		spec, opts := dice.spec(), specs.Options{EdgeZone: true, APIServerILB: dice.IntN(2) == 0}
		obj := demoAzureCluster(t, spec)
		if len(cluster.Validate(obj, nil, opts)) > 0 {
			continue
		}
		valid++
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Log(spec)
			anySubnet := reconcileCluster(t, obj.DeepCopy(), opts, cluster.Observed{}).Subnets()[0].Spec.AzureName
			seen := cluster.Observed{VnetOwned: dice.IntN(4) > 0, OwnSubnets: []string{anySubnet}}
			given := obj.DeepCopy()
			c := reconcileCluster(t, obj, opts, seen)
			spectest.CheckObjects(t, clusterObjects(c))
			checkClusterReferences(t, c)
			want := clusterResources(t, c)

			// The engine changes the objects that it gets.
			for _, object := range clusterObjects(c) {
				clear(object.GetAnnotations())
			}
			again := reconcileCluster(t, given, opts, seen)
			pinned := reconcileCluster(t, obj.DeepCopy(), opts, cluster.Observed{})
			for name, other := range map[string]*cluster.Cluster{"the same cluster": c, "a second run": again, "a run on its pins": pinned} {
				if diff := cmp.Diff(want, clusterResources(t, other)); diff != "" || other.Pins() != c.Pins() {
					t.Errorf("%s has pins %s, not %s, or differs: %s", name, other.Pins(), c.Pins(), diff)
				}
			}
			if diff := cmp.Diff(demoAzureCluster(t, spec).Spec, obj.Spec); diff != "" {
				t.Errorf("the user's spec was changed: %s", diff)
			}

			shuffled := obj.DeepCopy()
			subnets := shuffled.Spec.NetworkSpec.Subnets
			dice.Shuffle(len(subnets), func(i, j int) { subnets[i], subnets[j] = subnets[j], subnets[i] })
			wantFaultsAt(t, cluster.Validate(shuffled, obj, opts), "")
			if diff := cmp.Diff(want, clusterResources(t, reconcileCluster(t, shuffled, opts, seen))); diff != "" {
				t.Errorf("reordering the subnets changed this: %s", diff)
			}
		})
	}
	if valid < runs/2 {
		t.Errorf("only %d of %d specs are valid", valid, runs)
	}
}

// checkClusterReferences wants every IP, subnet, security group and route table that is named to be built too.
func checkClusterReferences(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	objects, built := clusterObjects(c), map[string]bool{}
	for _, obj := range objects {
		id, _ := genruntime.GetResourceID(obj)
		built[strings.ToLower(id)] = true
	}
	references := regexp.MustCompile(`"armid":"([^"]*/(?:publicipaddresses|subnets|networksecuritygroups|routetables)/[^"]*)"`)
	for _, match := range references.FindAllStringSubmatch(strings.ToLower(spectest.JSON(t, objects)), -1) {
		if !built[match[1]] {
			t.Errorf("%s is named but not built", match[1])
		}
	}
}

func TestAdmissionRefusesNoise(t *testing.T) {
	previous := demoAzureCluster(t, "")
	for seed := range int64(spectest.Seeds(500)) {
		obj := demoAzureCluster(t, "")
		roles := []infrav1.SubnetRole{infrav1.SubnetNode, infrav1.SubnetControlPlane, infrav1.SubnetCluster, infrav1.SubnetBastion, ""}
		randfill.NewWithSeed(seed).NumElements(0, 3).NilChance(0.3).Funcs(
			func(role *infrav1.SubnetRole, c randfill.Continue) { *role = roles[c.Intn(len(roles))] },
			func(*infrav1.Extras, randfill.Continue) {},
			func(kind *infrav1.LBType, c randfill.Continue) {
				*kind = []infrav1.LBType{infrav1.PublicLB, infrav1.InternalLB}[c.Intn(2)]
			},
		).Fill(&obj.Spec)
		if len(cluster.Validate(obj, previous, specs.Options{APIServerILB: seed%2 == 0})) == 0 {
			t.Errorf("seed %d: accepted %s", seed, spectest.JSON(t, obj.Spec))
		}
		previous = obj
	}
}
