package cluster_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const (
	demoSubnets   = "virtualNetworks/demo-vnet/subnets/"
	demoRules     = "networkSecurityGroups/demo-controlplane-nsg/securityRules/"
	anyToAny      = `description: d, protocol: Tcp, source: "*", sourcePorts: "*", destination: "*"`
	demoStorageID = demoGroupID + "/providers/Microsoft.Storage/storageAccounts/store"
)

func TestBareClusterResources(t *testing.T) {
	c := reconcileCluster(t, demoAzureCluster(t, ""), specs.Options{}, ownedVnet)
	want := []string{
		"loadBalancers/demo-public-lb",
		"natGateways/demo-node-natgw",
		"networkSecurityGroups/demo-controlplane-nsg", demoRules + "allow_apiserver", demoRules + "allow_ssh",
		"networkSecurityGroups/demo-node-nsg",
		"publicIPAddresses/pip-demo-apiserver", "publicIPAddresses/pip-demo-node-natgw",
		"resourceGroups/demo",
		"routeTables/demo-node-routetable",
		"virtualNetworks/demo-vnet", demoSubnets + "demo-controlplane-subnet", demoSubnets + "demo-node-subnet",
	}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(clusterResources(t, c)))); diff != "" {
		t.Error(diff)
	}
	if c.APIServerLBID() != demoNetwork+"loadBalancers/demo-public-lb" || c.APIServerIPID() != demoNetwork+"publicIPAddresses/pip-demo-apiserver" {
		t.Errorf("got load balancer %s and IP %s", c.APIServerLBID(), c.APIServerIPID())
	}
	if warnings := c.Warnings(); len(warnings) > 0 {
		t.Errorf("got warnings %v", warnings)
	}
}

func TestClusterResources(t *testing.T) {
	for name, tc := range map[string]struct {
		spec string
		opts specs.Options
		want map[string]string
	}{
		"unnamed node subnets are numbered": {
			spec: `networkSpec: {subnets: [{role: node}, {role: control-plane}, {role: node}]}`,
			want: map[string]string{
				demoSubnets + "demo-node-subnet-1":       "10.1.0.0/16",
				demoSubnets + "demo-node-subnet-2":       "natGateways/demo-node-natgw-2",
				demoSubnets + "demo-controlplane-subnet": "routeTables/demo-node-routetable",
			},
		},
		"one subnet serves both roles": {
			spec: `networkSpec: {subnets: [{role: cluster}]}`,
			want: map[string]string{
				demoSubnets + "demo-subnet":                              "natGateways/demo-natgw",
				"natGateways/demo-natgw":                                 "pip-demo-natgw",
				"networkSecurityGroups/demo-nsg/securityRules/allow_ssh": `"priority":2200`,
				demoSubnets + "demo-node-subnet":                         "-",
			},
		},
		"a subnet with an ID gets no gateway": {
			spec: `networkSpec: {subnets: [{name: nodes, role: node, id: x}]}`,
			want: map[string]string{demoSubnets + "nodes": "!natGateway", "natGateways/demo-node-natgw-1": "-"},
		},
		"IPv6 nodes leave through a load balancer": {
			spec: `networkSpec: {vnet: {cidrBlocks: [10.0.0.0/8, "fd00::/56"]}, subnets: [{name: nodes, role: node, cidrBlocks: [10.1.0.0/16, "fd00::/64"]}]}`,
			want: map[string]string{"loadBalancers/demo": "demo-outboundBackendPool", demoSubnets + "nodes": "!natGateway"},
		},
		"subnets that share a security group share its rules": {
			spec: `networkSpec: {subnets: [
				{name: a, role: node, securityGroup: {name: Shared, securityRules: [{name: web, priority: 300, destinationPorts: "80", ` + anyToAny + `}]}},
				{name: b, role: node, securityGroup: {name: shared, securityRules: [{name: tls, priority: 301, destinationPorts: "443", ` + anyToAny + `}]}}]}`,
			want: map[string]string{
				"networkSecurityGroups/Shared/securityRules/web": `"direction":"Inbound"`,
				"networkSecurityGroups/Shared/securityRules/tls": `"access":"Allow"`,
				"networkSecurityGroups/shared":                   "-",
			},
		},
		"a rule replaces the default for its port, and displaces the one with its priority": {
			spec: `networkSpec: {subnets: [{role: control-plane, securityGroup: {securityRules: [{name: ssh, priority: 2201, destinationPorts: "22", ` + anyToAny + `}]}}]}`,
			want: map[string]string{demoRules + "allow_ssh": "-", demoRules + "allow_apiserver": `"priority":2202`},
		},
		"outbound load balancers": {
			spec: `networkSpec: {apiServerLB: {type: Internal}, nodeOutboundLB: {frontendIPsCount: 0}, controlPlaneOutboundLB: {name: out, frontendIPsCount: 2, availabilityZones: ["2"]}}`,
			want: map[string]string{
				"loadBalancers/demo": "!outboundRules",
				"loadBalancers/out":  `"name":"demo-outbound-lb-outboundBackendPool"`,
				"publicIPAddresses/pip-demo-controlplane-outbound-2": `"zones":["2"]`,
				"publicIPAddresses/pip-demo-node-outbound":           "-",
			},
		},
		"the APIServerILB gate adds an internal load balancer": {
			opts: specs.Options{APIServerILB: true},
			want: map[string]string{
				"loadBalancers/demo-public-lb":          "!10.0.0.100",
				"loadBalancers/demo-public-lb-internal": `"name":"demo-public-lb-frontEnd-internal-ip","privateIPAddress":"10.0.0.100"`,
				"privateDnsZones/demo.capz.io":          "-",
			},
		},
		"a private cluster with its own ranges and a peer": {
			spec: `networkSpec: {apiServerLB: {type: Internal}, vnet: {cidrBlocks: [172.20.0.0/16], peerings: [{remoteVnetName: hub}]},
				subnets: [{role: control-plane, cidrBlocks: [172.20.0.64/28]}, {role: node, cidrBlocks: [172.20.1.0/24]}]}`,
			want: map[string]string{
				"loadBalancers/demo-internal-lb":                              "172.20.0.78",
				"privateDnsZones/demo.capz.io/A/apiserver":                    "172.20.0.78",
				"privateDnsZones/demo.capz.io/virtualNetworkLinks/hub-link":   "virtualNetworks/hub",
				"virtualNetworks/hub/virtualNetworkPeerings/hub-To-demo-vnet": "virtualNetworks/demo-vnet",
			},
		},
		"an IPv6 API server gets an AAAA record": {
			spec: `networkSpec: {apiServerLB: {type: Internal, frontendIPs: [{name: f, privateIP: "fd00::50"}]}, vnet: {cidrBlocks: [10.0.0.0/8, "fd00::/56"]},
				subnets: [{role: control-plane, cidrBlocks: [10.0.0.0/16, "fd00::/64"]}]}`,
			want: map[string]string{"privateDnsZones/demo.capz.io/AAAA/apiserver": "fd00::50", "privateDnsZones/demo.capz.io/A/apiserver": "-"},
		},
		"no private DNS": {
			spec: `networkSpec: {apiServerLB: {type: Internal}, privateDNSZone: None}`,
			want: map[string]string{"privateDnsZones/demo.capz.io": "-", "loadBalancers/demo-internal-lb": "10.0.0.100"},
		},
		"a control plane hosted elsewhere": {
			spec: `controlPlaneEnabled: false`,
			want: map[string]string{"loadBalancers/demo-public-lb": "-", demoSubnets + "demo-controlplane-subnet": "-", demoSubnets + "demo-node-subnet": "10.1.0.0/16"},
		},
		"the bastion's security group is attached and not created": {
			spec: `additionalTags: {team: a}, bastionSpec: {azureBastion: {subnet: {securityGroup: {name: mine}}}}`,
			want: map[string]string{demoSubnets + "AzureBastionSubnet": "networkSecurityGroups/mine", "networkSecurityGroups/mine": "-", "bastionHosts/demo-azure-bastion": "team"},
		},
		"a private endpoint that awaits approval": {
			spec: `location: East US, networkSpec: {subnets: [{role: node, privateEndpoints: [{name: pe, manualApproval: true, privateLinkServiceConnections: [{privateLinkServiceID: ` + demoStorageID + `}]}]}]}`,
			want: map[string]string{"privateEndpoints/pe": `"location":"eastus","manualPrivateLinkServiceConnections"`},
		},
		"the provider's tags beat the user's": {
			spec: `additionalTags: {name: mine, team: a}`,
			want: map[string]string{
				"resourceGroups/demo": `"tags":{"Name":"demo","sigs.k8s.io_cluster-api-provider-azure_cluster_demo":"owned","sigs.k8s.io_cluster-api-provider-azure_role":"common","team":"a"}`,
			},
		},
		"Azure names are kept exactly": {
			spec: `networkSpec: {vnet: {resourceGroup: RG_Platform.Prod}, subnets: [{name: Nodes_A, role: node}, {name: nodes-a, role: node}]}`,
			want: map[string]string{
				"resourceGroups/RG_Platform.Prod": `"azureName":"RG_Platform.Prod"`,
				"resourceGroups/RG_Platform.Prod/providers/Microsoft.Network/" + demoSubnets + "Nodes_A": `"azureName":"Nodes_A"`,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := reconcileCluster(t, demoAzureCluster(t, tc.spec), tc.opts, ownedVnet)
			wantResources(t, c, tc.want)
			spectest.CheckObjects(t, clusterObjects(c))
		})
	}
}

func TestForeignVnet(t *testing.T) {
	obj := demoAzureCluster(t, `networkSpec: {apiServerLB: {type: Internal},
		subnets: [{name: cp, role: control-plane}, {name: theirs, role: node}, {name: ours, role: node, cidrBlocks: [10.9.0.0/24]}]}`)
	// The first pass pins defaults before anything is known. What Azure has must still win.
	reconcileCluster(t, obj, specs.Options{}, cluster.Observed{})
	seen := reconcileCluster(t, obj, specs.Options{}, cluster.Observed{
		OwnSubnets:  []string{"ours"},
		VnetCIDRs:   []string{"172.30.0.0/16", "10.9.0.0/16"},
		SubnetCIDRs: map[string][]string{"CP": {"172.30.0.0/24"}, "theirs": {"172.30.1.0/24"}},
	})
	wantResources(t, seen, map[string]string{
		"loadBalancers/demo-internal-lb":          "172.30.0.100",
		"networkSecurityGroups/demo-node-nsg":     "-",
		"routeTables/demo-node-routetable":        "-",
		"natGateways/demo-node-natgw-1":           "-",
		"publicIPAddresses/pip-demo-node-natgw-1": "-",
		"natGateways/demo-node-natgw-2":           "pip-demo-node-natgw-2",
		demoSubnets + "theirs":                    "!natGateway",
		demoSubnets + "ours":                      `"natGateway":{"reference":{"armId":"natGateways/demo-node-natgw-2"}},"owner"`,
	})
	if seen.OwnsSubnet("theirs") || !seen.OwnsSubnet("OURS") {
		t.Error("want only the subnet that the cluster made to be its own")
	}

	// After a move the ASO objects have no status.
	blind := reconcileCluster(t, obj, specs.Options{}, cluster.Observed{})
	if diff := cmp.Diff(clusterResources(t, seen), clusterResources(t, blind)); diff != "" || blind.Pins() != seen.Pins() {
		t.Errorf("losing the observations changed the pins, or this: %s", diff)
	}

	without := editSpec(t, obj, `networkSpec: {subnets: [{name: cp, role: control-plane}, {name: theirs, role: node}]}`)
	if !reconcileCluster(t, without, specs.Options{}, cluster.Observed{OwnSubnets: []string{"ours"}}).OwnsSubnet("ours") {
		t.Error("a subnet that is still being deleted must stay the cluster's")
	}
	if reconcileCluster(t, without, specs.Options{}, cluster.Observed{}).OwnsSubnet("ours") {
		t.Error("the name of a deleted subnet must be free for the user")
	}
}

func TestObserveReportsWhatAzureContradicts(t *testing.T) {
	for name, tc := range map[string]struct {
		spec string
		seen cluster.Observed
		want string
	}{
		"a private IP outside the real subnet": {
			spec: `networkSpec: {apiServerLB: {type: Internal, frontendIPs: [{name: f, privateIP: 10.0.0.50}]}}`,
			seen: cluster.Observed{VnetCIDRs: []string{"172.30.0.0/16"}, SubnetCIDRs: map[string][]string{"demo-controlplane-subnet": {"172.30.0.0/24"}}},
			want: "spec.networkSpec.apiServerLB.frontendIPs[0].privateIP",
		},
		"a default range that must be created outside the vnet": {
			spec: `networkSpec: {vnet: {cidrBlocks: [10.0.0.0/14]}}, bastionSpec: {azureBastion: {}}`,
			seen: ownedVnet,
			want: "spec.bastionSpec.azureBastion.subnet.cidrBlocks",
		},
	} {
		c, err := cluster.New(clusterNamed("demo"), demoAzureCluster(t, tc.spec), specs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := c.Observe(tc.seen); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestEndpoint(t *testing.T) {
	for _, tc := range []struct {
		name, spec, seenFQDN string
		port                 int32
		want                 string
	}{
		{name: "demo", want: "demo-6171a3fb.eastus.cloudapp.azure.com:6443"},
		{name: "demo5", port: 8443, want: "demo5-7305e43.eastus.cloudapp.azure.com:8443"},
		{name: "demo", spec: `azureEnvironment: AzureChinaCloud, location: China North 3`, want: "demo-6171a3fb.chinanorth3.cloudapp.chinacloudapi.cn:6443"},
		{name: "demo", spec: `networkSpec: {apiServerLB: {type: Internal}}`, want: "apiserver.demo.capz.io:6443"},
		{name: "demo", spec: `controlPlaneEndpoint: {host: api.example.com, port: 443}`, seenFQDN: "mine.example", want: "api.example.com:443"},
		{name: "demo", seenFQDN: "mine.example", want: "mine.example:6443"},
		{name: "demo", spec: `networkSpec: {apiServerLB: {frontendIPs: [{name: f, publicIP: {dnsName: given.example}}]}}`, seenFQDN: "mine.example", want: "given.example:6443"},
		{name: "demo", spec: `controlPlaneEnabled: false`, want: ":0"},
	} {
		obj, owner := demoAzureCluster(t, tc.spec), clusterNamed(tc.name)
		obj.Name, owner.Spec.ClusterNetwork.APIServerPort = tc.name, tc.port
		c, err := cluster.New(owner, obj, specs.Options{})
		if err == nil {
			err = c.Observe(cluster.Observed{APIServerFQDN: tc.seenFQDN})
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := c.Endpoint().String(); got != tc.want {
			t.Errorf("%s {%s}: got %s, want %s", tc.name, tc.spec, got, tc.want)
		}
	}
}

func TestAwkwardClusterNamesGiveLegalDNSLabels(t *testing.T) {
	legal := regexp.MustCompile(`^[a-z][a-z0-9-]{1,61}[a-z0-9]\.eastus\.cloudapp\.azure\.com$`)
	for _, name := range []string{strings.Repeat("c", 60), "eu.prod", "1st"} {
		c, err := cluster.New(clusterNamed(name), demoAzureCluster(t, ""), specs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if host := c.Endpoint().Host; !legal.MatchString(host) {
			t.Errorf("%s: got %s", name, host)
		}
	}
}

func TestZones(t *testing.T) {
	stored := infrav1.AzureClusterStatus{FailureDomains: infrav1.FailureDomains{Items: []clusterv1.FailureDomain{{Name: "3"}, {Name: "1"}}}}
	for name, tc := range map[string]struct {
		spec, pins string
		status     infrav1.AzureClusterStatus
		want       string
	}{
		"the catalog":                   {want: "123"},
		"status beats the catalog":      {status: stored, want: "13"},
		"a ready cluster that has none": {status: infrav1.AzureClusterStatus{OwnerStatus: infrav1.OwnerStatus{Ready: true}}},
		"pins beat status":              {pins: `{"zones":["2"]}`, status: stored, want: "2"},
		"none are pinned":               {pins: `{"zones":[]}`},
		"an edge zone":                  {spec: `extendedLocation: {name: losangeles, type: EdgeZone}`},
		"an unknown region":             {spec: `location: atlantis`},
	} {
		obj := demoAzureCluster(t, tc.spec)
		obj.Status = tc.status
		if tc.pins != "" {
			obj.Annotations = map[string]string{infrav1.PinnedAnnotation: tc.pins}
		}
		for _, pass := range []string{"first", "after a move"} {
			c := reconcileCluster(t, obj, specs.Options{EdgeZone: true}, cluster.Observed{})
			var got string
			for _, domain := range c.FailureDomains() {
				got += domain.Name
			}
			if ip := strings.Join(c.PublicIPs()[0].Spec.Zones, ""); got != tc.want || ip != tc.want {
				t.Errorf("%s, %s: got failure domains %q and IP zones %q, want %q", name, pass, got, ip, tc.want)
			}
			obj.Status = infrav1.AzureClusterStatus{}
		}
	}
}

func TestAZoneCanBeClosedToTheControlPlane(t *testing.T) {
	c := reconcileCluster(t, demoAzureCluster(t, `failureDomains: {"2": {}, "3": {controlPlane: true, attributes: {a: b}}, "9": {controlPlane: true}}`), specs.Options{}, ownedVnet)
	want := []clusterv1.FailureDomain{
		{Name: "1", ControlPlane: new(true)},
		{Name: "2", ControlPlane: new(false)},
		{Name: "3", ControlPlane: new(true), Attributes: map[string]string{"a": "b"}},
	}
	if diff := cmp.Diff(want, c.FailureDomains()); diff != "" {
		t.Error(diff)
	}
}

func TestObjectNames(t *testing.T) {
	id := demoNetwork + "natGateways/Egress_1"
	if got, want := specs.ObjectName("demo", id), specs.ObjectName("demo", strings.ToUpper(id)); got != want || !strings.HasPrefix(got, "egress-1-") {
		t.Errorf("got %s and %s", got, want)
	}
	if specs.ObjectName("demo", id) == specs.ObjectName("other", id) {
		t.Error("two clusters that share a resource must have an object each")
	}
	legal := regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`)
	for _, name := range []string{"(_)", "größe", strings.Repeat("a-", 45), strings.Repeat("-a", 45)} {
		if got := specs.ObjectName("demo", demoNetwork+"x/"+name); !legal.MatchString(got) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
