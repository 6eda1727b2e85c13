package cluster_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// wantFaultsAt compares the faults' fields, less "spec." and "networkSpec.", with a list separated by spaces.
func wantFaultsAt(t *testing.T, faults field.ErrorList, want string) {
	t.Helper()
	got := []string{}
	for _, fault := range faults {
		got = append(got, strings.TrimPrefix(strings.TrimPrefix(fault.Field, "spec."), "networkSpec."))
		if fault.Detail == "" {
			t.Errorf("%s has no fix", fault.Field)
		}
	}
	if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
		t.Errorf("%s\n%v", diff, faults)
	}
}

func TestAzureClusterFaults(t *testing.T) {
	var tags []string
	for i := range 48 {
		tags = append(tags, fmt.Sprintf("t%d: v", i))
	}
	nodes := func(fields string) string { return "networkSpec: {subnets: [{role: node, " + fields + "}]}" }
	endpoint := func(fields string) string {
		return nodes(`privateEndpoints: [{name: pe, privateLinkServiceConnections: [{privateLinkServiceID: ` + demoStorageID + `}], ` + fields + `}]`)
	}
	private := func(fields string) string { return "networkSpec: {apiServerLB: {type: Internal, " + fields + "}}" }
	const hub = "00000000-0000-0000-0000-0000000000b1"
	for spec, want := range map[string]string{
		`additionalTags: {` + strings.Join(tags[:15], ",") + `}, ` + private(""):                                                "additionalTags",
		`additionalTags: {` + strings.Join(tags[:14], ",") + `}, ` + private(""):                                                "",
		`additionalTags: {1st: a, second: b}, ` + private(""):                                                                   "additionalTags[1st]",
		private(`privateLinks: [{name: door}]`):                                                                                 "",
		private(`privateLinks: [{name: a}, {name: b}]`):                                                                         "apiServerLB.privateLinks[1].lbFrontendIPConfigNames[0]",
		private(`privateLinks: [{name: a, autoApprovedSubscriptions: [x], natIpConfigurations: [{subnet: other}]}]`):            "apiServerLB.privateLinks[0].autoApprovedSubscriptions[0] apiServerLB.privateLinks[0].natIpConfigurations[0].subnet",
		`networkSpec: {apiServerLB: {privateLinks: [{name: a}]}, nodeOutboundLB: {privateLinks: [{name: b}]}}`:                  "apiServerLB.privateLinks[0] nodeOutboundLB.privateLinks",
		`subscriptionIdentities: [{subscriptionID: hub, name: a}]`:                                                              "subscriptionIdentities[0].subscriptionID",
		`networkSpec: {vnet: {peerings: [{remoteVnetName: hub, subscriptionID: ` + hub + `}]}}`:                                 "vnet.peerings[0].resourceGroup",
		`networkSpec: {apiServerLB: {type: Internal}, privateDNSRecordName: Prod_1, privateDNSZoneSubscriptionID: ` + hub + `}`: "privateDNSRecordName privateDNSZoneResourceGroup",
		// Only Azure knows the range of a subnet that the spec just names.
		`networkSpec: {vnet: {name: theirs}, apiServerLB: {type: Internal, frontendIPs: [{name: a, privateIP: 172.30.0.9}]}}`: "",

		`location: East US, azureEnvironment: azureusgovernment, resourceGroup: Größe_(1)`: "",
		`location: "", azureEnvironment: Mars, identityRef: null`:                          "location azureEnvironment identityRef",
		`identityRef: {kind: Secret, name: ""}`:                                            "identityRef.kind identityRef.name",
		`resourceGroup: a/b, subscriptionID: /subscriptions/x`:                             "subscriptionID resourceGroup",
		`extendedLocation: {name: la, type: EdgeZone}`:                                     "extendedLocation",
		`controlPlaneEndpoint: {port: 70000}`:                                              "controlPlaneEndpoint.port",
		`additionalTags: {a/b: c}`:                                                         "additionalTags[a/b]",
		`additionalTags: {` + strings.Join(tags, ",") + `}`:                                "additionalTags",
		`additionalTags: {` + strings.Join(tags[1:], ",") + `}`:                            "",
		`bastionSpec: {azureBastion: {enableTunneling: true}}`:                             "bastionSpec.azureBastion.enableTunneling",

		`networkSpec: {vnet: {cidrBlocks: [172.16.0.0/16]}}`:                                                         "subnets[demo-controlplane-subnet].cidrBlocks subnets[demo-node-subnet].cidrBlocks",
		`networkSpec: {vnet: {name: -v, cidrBlocks: [10.0.0.0/8, ten]}}`:                                             "vnet.name vnet.cidrBlocks[1]",
		`networkSpec: {vnet: {peerings: [{remoteVnetName: hub}, {remoteVnetName: HUB}]}}`:                            "vnet.peerings[1].remoteVnetName",
		`networkSpec: {vnet: {peerings: [{remoteVnetName: demo-vnet}]}}`:                                             "vnet.peerings[0].remoteVnetName",
		`networkSpec: {subnets: [{name: a, role: node}, {name: A, role: node}]}`:                                     "subnets[1].name",
		`networkSpec: {subnets: [{name: a}]}`:                                                                        "subnets[0].role",
		`networkSpec: {subnets: [{role: node, cidrBlocks: [10.5.0.0/16]}, {role: node, cidrBlocks: [10.5.1.0/24]}]}`: "subnets[1].cidrBlocks",
		// The default ranges overlap, but subnets that exist have their own.
		`networkSpec: {subnets: [{role: cluster}, {role: control-plane}]}`: "",

		nodes(`name: "a b", cidrBlocks: [10.1.0.1/16]`):                                                                                              "subnets[0].cidrBlocks[0] subnets[0].name",
		nodes(`natGateway: {ip: {name: pip-demo-apiserver}}`):                                                                                        "apiServerLB.frontendIPs[0].publicIP.name",
		nodes(`serviceEndpoints: [{service: Storage, locations: []}]`):                                                                               "subnets[0].serviceEndpoints[0].service subnets[0].serviceEndpoints[0].locations",
		nodes(`serviceEndpoints: [{service: Microsoft.Sql, locations: ["East US"]}]`):                                                                "",
		nodes(`privateEndpoints: [{name: pe, privateIPAddresses: [10.0.0.9]}]`):                                                                      "subnets[0].privateEndpoints[0].privateLinkServiceConnections subnets[0].privateEndpoints[0].privateIPAddresses[0]",
		endpoint(`privateIPAddresses: [10.1.0.9]`):                                                                                                   "subnets[0].privateEndpoints[0].memberNames",
		endpoint(`privateIPAddresses: [10.1.0.9], memberNames: [blob]`):                                                                              "subnets[0].privateEndpoints[0].groupID",
		endpoint(`privateIPAddresses: [10.1.0.9], memberNames: [blob], groupID: blob`):                                                               "",
		nodes(`privateEndpoints: [{name: pe, privateLinkServiceConnections: [{}]}]`):                                                                 "subnets[0].privateEndpoints[0].privateLinkServiceConnections[0].privateLinkServiceID",
		nodes(`privateEndpoints: [{name: pe, privateLinkServiceConnections: [{privateLinkServiceID: ` + strings.ToUpper(demoStorageID) + `}]}]`):     "",
		nodes(`securityGroup: {securityRules: [{name: a, priority: 99, source: a, sources: [b]}]}`):                                                  "subnets[0].securityGroup.securityRules[0].priority subnets[0].securityGroup.securityRules[0].sources",
		nodes(`securityGroup: {securityRules: [{name: a, priority: 100}, {name: b, priority: 100, direction: Outbound}, {name: c, priority: 100}]}`): "subnets[0].securityGroup.securityRules[2].priority",

		`networkSpec: {apiServerLB: {sku: Basic, type: Both, idleTimeoutInMinutes: 31}}`:                                    "apiServerLB.idleTimeoutInMinutes apiServerLB.sku apiServerLB.type",
		`networkSpec: {apiServerLB: {frontendIPs: [{name: a, publicIP: {}}, {name: b, privateIP: 10.0.0.9}]}}`:              "apiServerLB.frontendIPs",
		`networkSpec: {apiServerLB: {frontendIPs: [{name: a, publicIP: {}, privateIP: 10.0.0.9}]}}`:                         "apiServerLB.frontendIPs[0].privateIP",
		`networkSpec: {apiServerLB: {type: Internal, frontendIPs: [{name: a, publicIP: {}}]}}`:                              "apiServerLB.frontendIPs",
		`networkSpec: {apiServerLB: {type: Internal, frontendIPs: [{name: a, privateIP: 10.0.0.3}]}}`:                       "apiServerLB.frontendIPs[0].privateIP",
		`networkSpec: {apiServerLB: {type: Internal, frontendIPs: [{name: a, privateIP: 10.0.0.4}]}}`:                       "",
		`networkSpec: {apiServerLB: {type: Internal}, privateDNSZoneResourceGroup: dns}`:                                    "privateDNSZoneName",
		`networkSpec: {controlPlaneOutboundLB: {}, privateDNSZoneName: a.example}`:                                          "controlPlaneOutboundLB privateDNSZoneName",
		`networkSpec: {nodeOutboundLB: {name: demo-public-lb, frontendIPsCount: 2000000000}}`:                               "nodeOutboundLB.name nodeOutboundLB.frontendIPsCount",
		`networkSpec: {additionalAPIServerLBPorts: [{name: LBRuleHTTPS, port: 0}, {name: a, port: 1}, {name: b, port: 1}]}`: "additionalAPIServerLBPorts[0].name additionalAPIServerLBPorts[0].port additionalAPIServerLBPorts[2].port",
	} {
		t.Run(spec, func(t *testing.T) {
			wantFaultsAt(t, cluster.Validate(demoAzureCluster(t, spec), nil, specs.Options{}), want)
		})
	}
}

func TestTheMostRangesAreAdmittedAndAnOverlapAmongThemIsFound(t *testing.T) {
	obj := demoAzureCluster(t, "")
	for i := range 256 {
		s := infrav1.SubnetSpec{Name: fmt.Sprint("s", i), Role: infrav1.SubnetNode}
		for j := range 64 {
			s.CIDRBlocks = append(s.CIDRBlocks, fmt.Sprintf("10.%d.%d.0/24", i, j))
		}
		obj.Spec.NetworkSpec.Subnets = append(obj.Spec.NetworkSpec.Subnets, s)
	}
	obj.Spec.NetworkSpec.Subnets[0].Role = infrav1.SubnetControlPlane
	wantFaultsAt(t, cluster.Validate(obj, nil, specs.Options{}), "")
	obj.Spec.NetworkSpec.Subnets[200].CIDRBlocks[63] = "10.7.9.128/25"
	wantFaultsAt(t, cluster.Validate(obj, nil, specs.Options{}), "subnets[200].cidrBlocks")
}

func TestAnAddressIsCheckedAgainstTheRealRangeOfItsSubnet(t *testing.T) {
	for address, want := range map[string]string{"172.30.0.9": "<nil>", "10.0.0.9": "172.30.0.0/24"} {
		c, err := cluster.New(clusterNamed("demo"), demoAzureCluster(t, `networkSpec: {vnet: {name: theirs}, subnets: [{name: all, role: cluster}],
			apiServerLB: {type: Internal, frontendIPs: [{name: a, privateIP: `+address+`}]}}`), specs.Options{})
		if err == nil {
			err = c.Observe(cluster.Observed{VnetCIDRs: []string{"172.30.0.0/16"}, SubnetCIDRs: map[string][]string{"all": {"172.30.0.0/24"}}})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestAzureClusterNameLimit(t *testing.T) {
	for name, want := range map[string]string{strings.Repeat("c", 44): "", strings.Repeat("c", 45): "metadata.name", "eu.prod": "metadata.name"} {
		obj := demoAzureCluster(t, "")
		obj.Name = name
		wantFaultsAt(t, cluster.Validate(obj, nil, specs.Options{}), want)
	}
}

func TestAzureClusterUpdates(t *testing.T) {
	const (
		inUse   = `controlPlaneEndpoint: {host: api.example.com, port: 6443}`
		private = `networkSpec: {apiServerLB: {type: Internal}}`
	)
	for _, tc := range []struct{ before, edit, want string }{
		{``, `location: East US, resourceGroup: demo, azureEnvironment: AzurePublicCloud, networkSpec: {apiServerLB: {name: demo-public-lb, idleTimeoutInMinutes: 4}}`, ""},
		{``, `additionalTags: {a: b}, bastionSpec: {azureBastion: {}}, networkSpec: {nodeOutboundLB: {}}`, ""},
		{``, `location: westus, resourceGroup: other, subscriptionID: other, azureEnvironment: AzureChinaCloud`, "location resourceGroup subscriptionID azureEnvironment"},
		{``, `cloudProviderConfigOverrides: {backOffs: {cloudProviderBackoff: true}}`, "cloudProviderConfigOverrides"},
		{``, inUse, ""},
		{inUse, `controlPlaneEndpoint: null`, ""},
		{inUse, `location: westus`, "location"},
		{inUse, `controlPlaneEndpoint: {host: other.example.com, port: 443}`, "controlPlaneEndpoint.host controlPlaneEndpoint.port"},
		{``, `networkSpec: {vnet: {name: other}}`, ""},
		{inUse, `networkSpec: {vnet: {name: other, resourceGroup: other}}`, "vnet.name vnet.resourceGroup"},
		{inUse, `controlPlaneEnabled: false`, "controlPlaneEnabled"},
		{inUse, `networkSpec: {apiServerLB: {backendPool: {name: p}, frontendIPs: [{name: f}]}}`, "apiServerLB.backendPool.name apiServerLB.frontendIPs"},
		{``, private, "apiServerLB.type apiServerLB.name"},
		{``, `networkSpec: {apiServerLB: {idleTimeoutInMinutes: 5, availabilityZones: ["1"]}}`, "apiServerLB.idleTimeoutInMinutes apiServerLB.availabilityZones"},
		{private, `networkSpec: {apiServerLB: {frontendIPs: [{name: f, privateIP: 10.0.0.50}]}}`, "apiServerLB.frontendIPs[0].privateIP"},
		{private, `networkSpec: {privateDNSZone: None, privateDNSZoneName: a.example, privateDNSZoneResourceGroup: dns}`, "privateDNSZone privateDNSZoneName privateDNSZoneResourceGroup"},
		{private, `networkSpec: {controlPlaneOutboundLB: {}}`, "controlPlaneOutboundLB"},
		{`networkSpec: {nodeOutboundLB: {}}`, `networkSpec: {nodeOutboundLB: null}`, "nodeOutboundLB"},
		{`networkSpec: {nodeOutboundLB: {}}`, `networkSpec: {nodeOutboundLB: {frontendIPsCount: 2, backendPool: {name: p}}}`, "nodeOutboundLB.frontendIPsCount nodeOutboundLB.backendPool.name"},
		{`bastionSpec: {azureBastion: {}}`, `bastionSpec: {azureBastion: {sku: Standard}}`, "bastionSpec.azureBastion"},
		{`bastionSpec: {azureBastion: {}}`, `bastionSpec: null`, "bastionSpec.azureBastion"},
		{
			`networkSpec: {subnets: [{name: a, role: node}]}`,
			`networkSpec: {subnets: [{name: a, role: node, cidrBlocks: [10.7.0.0/16], securityGroup: {name: x}, routeTable: {name: x}, natGateway: {name: x}}]}`,
			"subnets[0].securityGroup.name subnets[0].routeTable.name subnets[0].natGateway.name subnets[0].cidrBlocks",
		},
	} {
		t.Run(tc.edit, func(t *testing.T) {
			old := demoAzureCluster(t, tc.before)
			reconcileCluster(t, old, specs.Options{}, ownedVnet)
			wantFaultsAt(t, cluster.Validate(editSpec(t, old, tc.edit), old, specs.Options{}), tc.want)
		})
	}
}

func TestAnOldFaultDoesNotBlockTheController(t *testing.T) {
	old := demoAzureCluster(t, `extendedLocation: {name: la, type: EdgeZone}`)
	obj := editSpec(t, old, `controlPlaneEndpoint: {host: api.example.com, port: 6443}`)
	obj.Finalizers = []string{"example.com/hold"}
	wantFaultsAt(t, cluster.Validate(obj, old, specs.Options{}), "")
	wantFaultsAt(t, cluster.Validate(editSpec(t, old, `additionalTags: {a: b}`), old, specs.Options{}), "extendedLocation")
}

func TestPinsAreGuarded(t *testing.T) {
	old := demoAzureCluster(t, `networkSpec: {subnets: [{name: a, role: node}, {name: b, role: node}]}`)
	reconcileCluster(t, old, specs.Options{}, ownedVnet)
	old = editSpec(t, old, `networkSpec: {subnets: [{name: b, role: node}]}`)
	obj := old.DeepCopy()
	obj.Annotations[infrav1.PinnedAnnotation] = "["
	wantFaultsAt(t, cluster.Validate(obj, old, specs.Options{}), "metadata.annotations["+infrav1.PinnedAnnotation+"]")
	obj.Annotations = nil
	wantFaultsAt(t, cluster.Validate(obj, old, specs.Options{}), "subnets[0].natGateway.name subnets[0].cidrBlocks")
}

func TestAzureClusterWarnings(t *testing.T) {
	old := demoAzureCluster(t, "")
	reconcileCluster(t, old, specs.Options{}, ownedVnet)
	for spec, want := range map[string]string{
		`networkSpec: {vnet: {tags: {a: b}}}`:                                                   "spec.networkSpec.vnet.tags: has no effect",
		`networkSpec: {vnet: {id: other}}`:                                                      "spec.networkSpec.vnet.id: has no effect",
		`networkSpec: {subnets: [{role: node, securityGroup: {tags: {a: b}}}]}`:                 "subnets[0].securityGroup.tags: has no effect",
		`networkSpec: {nodeOutboundLB: {frontendIPs: [{name: f}]}}`:                             "nodeOutboundLB.frontendIPs: has no effect",
		`networkSpec: {subnets: [{name: extra, role: node}]}`:                                   "subnet demo-node-subnet is no longer wanted",
		`networkSpec: {subnets: [{name: demo-node-subnet, role: node}, {name: b, role: node}]}`: "a new machine or pool that names no subnet may stall",
		`failureDomains: {"1": {}, "2": {}, "3": {}}`:                                           "no zone is left for the control plane",
		`failureDomains: {"9": {}}`:                                                             "spec.failureDomains[9]: has no effect",
	} {
		got := cluster.Warnings(editSpec(t, old, spec), old, specs.Options{})
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s: got %q", spec, got)
		}
	}
	got := cluster.Warnings(demoAzureCluster(t, `location: atlantis`), nil, specs.Options{})
	if !slices.ContainsFunc(got, func(warning string) bool { return strings.Contains(warning, "no zones") }) {
		t.Errorf("an unknown region: got %q", got)
	}
}

func TestAzureClusterTemplateAdmission(t *testing.T) {
	template := func(spec string) *infrav1.AzureClusterTemplate {
		obj := &infrav1.AzureClusterTemplate{}
		if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &obj.Spec.Template.Spec); err != nil {
			t.Fatal(err)
		}
		return obj
	}
	const asCAPZStoresIt = `azureEnvironment: AzurePublicCloud, networkSpec: {vnet: {cidrBlocks: [10.0.0.0/8]}, apiServerLB: {type: Public, sku: Standard, idleTimeoutInMinutes: 4},
		subnets: [{name: "", role: control-plane, cidrBlocks: [10.0.0.0/16]}, {name: "", role: node, cidrBlocks: [10.1.0.0/16]}]}`
	opts := specs.Options{}
	wantFaultsAt(t, cluster.ValidateTemplate(template(``), nil, opts), "")
	wantFaultsAt(t, cluster.ValidateTemplate(template(``), template(asCAPZStoresIt), opts), "")
	wantFaultsAt(t, cluster.ValidateTemplate(template(`additionalTags: {a: b}`), template(``), opts), "template.spec")
	wantFaultsAt(t, cluster.ValidateTemplate(template(`location: eastus`), template(``), opts), "template.spec")
	wantFaultsAt(t, cluster.ValidateTemplate(template(`networkSpec: {vnet: {cidrBlocks: [10.0.0.1/8]}}`), nil, opts), "template.spec.networkSpec.vnet.cidrBlocks[0]")

	// A class's patch may replace a stand-in. What the class has made from the template has had its patches.
	for spec, path := range map[string]string{`location: SET_BY_CLASS`: "template.spec.location", `networkSpec: {apiServerLB: {sku: Basic}}`: "template.spec.networkSpec.apiServerLB.sku"} {
		obj := template(spec)
		wantFaultsAt(t, cluster.ValidateTemplate(obj, nil, opts), "")
		if warnings := cluster.TemplateWarnings(obj, nil, opts); !strings.Contains(fmt.Sprint(warnings), path+": ") {
			t.Errorf("%s: got warnings %q", spec, warnings)
		}
		obj.Labels = map[string]string{clusterv1.ClusterTopologyOwnedLabel: ""}
		wantFaultsAt(t, cluster.ValidateTemplate(obj, nil, opts), path)
	}
}

func TestAzureClusterIdentityAdmission(t *testing.T) {
	identity := func(spec string) *infrav1.AzureClusterIdentity {
		obj := &infrav1.AzureClusterIdentity{}
		if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &obj.Spec); err != nil {
			t.Fatal(err)
		}
		return obj
	}
	for spec, want := range map[string]string{
		`type: UserAssignedMSI, resourceID: x`: "",
		`type: WorkloadIdentity, resourceID: x, userAssignedIdentityCredentialsPath: p, userAssignedIdentityCredentialsCloudType: c`: "resourceID userAssignedIdentityCredentialsPath userAssignedIdentityCredentialsCloudType",
		`type: WorkloadIdentity, allowedNamespaces: {selector: {matchExpressions: [{key: a, operator: Near}]}}`:                      "allowedNamespaces.selector.matchExpressions[0].operator",
	} {
		wantFaultsAt(t, cluster.ValidateIdentity(identity(spec), nil, specs.Options{}), want)
		wantFaultsAt(t, cluster.ValidateIdentity(identity(spec), identity(spec), specs.Options{}), "")
	}
	wantFaultsAt(t, cluster.ValidateIdentity(identity(`type: WorkloadIdentity`), identity(`type: ServicePrincipal`), specs.Options{}), "type")
}
