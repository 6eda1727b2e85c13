package resources

import (
	"strings"
	"time"

	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"k8s.io/utils/ptr"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// Cluster is what a reconcile of an AzureCluster has read.
type Cluster struct {
	Base
	Specs *clusterspec.Cluster
	// VnetKnown is set once it is clear whose the vnet is. OwnVnet is its ID if it is ours.
	VnetKnown bool
	OwnVnet   string
	// Zones are the objects of the private DNS zones.
	Zones []*privatedns.PrivateDnsZone
	// Rules are the objects of the security rules. Their row notes in movers which are leaving a priority.
	Rules  []*Rule
	movers map[slot]*Rule
	// SignIn is as the cache has it, so that ASO is likely to have a new credential by the time that it is asked to read.
	SignIn SignIn

	// The rest bears only on deletion. An External cluster's network is someone else's now.
	External, KeepGroups bool
	// Services are the workload cluster's. Balancers show their IPs, by a read no older than BalancerAge.
	Services    clusterspec.Services
	Balancers   []*network.LoadBalancer
	BalancerAge time.Duration
}

var (
	ClusterTable = clusterTable(false)
	// ClusterDeletionTable also has what the cloud provider made, and what machines have left to the group's deletion.
	ClusterDeletionTable = clusterTable(true)
)

// clusterTable lists an AzureCluster's resources. Each may refer only to those above it.
func clusterTable(deleting bool) *asoservice.Plan[*Cluster] {
	type spec = clusterspec.Cluster
	t := &asoservice.Plan[*Cluster]{}
	groups := inGroup("groups", "ResourceGroupReady", (*spec).ResourceGroups,
		policy{borrow: true, irreplaceable: true, ifMissing: "check spec.networkSpec.vnet.resourceGroup"})
	groups.StaleBefore = func(s *Cluster, group *Group) time.Time { return s.SignIn.testAfter(asoservice.Observe(group)) }
	t.Add(groups)
	t.Add(inGroup("vnets", "VNetReady", (*spec).VirtualNetworks, policy{borrow: true, ifMissing: "check spec.networkSpec.vnet.name and resourceGroup"}))
	t.Add(inNetwork("security-groups", "SecurityGroupsReady", (*spec).SecurityGroups, policy{borrow: true, writes: once}))
	t.Add(inTurn(inNetwork("security-rules", "SecurityGroupsReady", (*spec).SecurityRules, policy{borrow: true, proof: byParent, identifying: []string{"priority", "direction"}})))
	t.Add(inNetwork("route-tables", "RouteTablesReady", (*spec).RouteTables, policy{borrow: true, writes: once}))
	t.Add(inNetwork("public-ips", "PublicIPsReady", (*spec).PublicIPs, policy{borrow: true}))
	t.Add(inNetwork("nat-gateways", "NATGatewaysReady", (*spec).NATGateways, policy{borrow: true}))
	subnets := t.Add(proved(managedByCAPZ, inNetwork("subnets", "SubnetsReady", (*spec).Subnets, policy{
		borrow: true, proof: byParent, identifying: []string{"addressPrefixes"},
		ifMissing: "the vnet is not the cluster's, so correct the subnet's name, or give it cidrBlocks to have it created",
	})))
	t.Add(proved(leadsToOwnVnet, inNetwork("peerings", "VnetPeeringReady", (*spec).Peerings,
		policy{borrow: true, proof: byParent, identifying: []string{"remoteVirtualNetwork"}, alike: []string{"remoteVirtualNetwork"}})))
	var serviceIPs []asoservice.ID
	if deleting {
		serviceIPs = append(serviceIPs, t.Add(serviceIPRow))
	}
	// The cloud provider puts the rules of every Service on this one.
	shared := inNetwork("node-load-balancers", "LoadBalancersReady", (*spec).NodeOutboundLoadBalancers, policy{writes: once})
	shared.MaxAge = func(s *Cluster, _ *network.LoadBalancer) time.Duration { return s.BalancerAge }
	balancers := []asoservice.ID{
		t.Add(inNetwork("api-load-balancers", "LoadBalancersReady", (*spec).APIServerLoadBalancers, policy{})),
		t.Add(inNetwork("control-plane-load-balancers", "LoadBalancersReady", (*spec).ControlPlaneOutboundLoadBalancers, policy{})),
		t.Add(shared, serviceIPs...),
	}
	t.Add(inNetwork("dns-zones", "PrivateDNSZoneReady", (*spec).PrivateDNSZones, policy{borrow: true}))
	links := inNetwork("dns-links", "PrivateDNSLinkReady", (*spec).PrivateDNSLinks, policy{borrow: true, alike: []string{"virtualNetwork"}})
	links.MetIfRefused = "is already linked to the virtual network" // ASO cannot list links, so only a try finds one of another name.
	links.Siblings = linksInZone
	t.Add(links)
	t.Add(inNetwork("dns-a-records", "PrivateDNSRecordReady", (*spec).PrivateDNSARecords, policy{proof: byParent, identifying: []string{"aRecords"}}))
	t.Add(inNetwork("dns-aaaa-records", "PrivateDNSRecordReady", (*spec).PrivateDNSAAAARecords, policy{proof: byParent, identifying: []string{"aaaaRecords"}}))
	t.Add(inNetwork("private-endpoints", "PrivateEndpointsReady", (*spec).PrivateEndpoints, policy{}))
	t.Add(inNetwork("private-links", "PrivateLinksReady", (*spec).PrivateLinkServices, policy{}))
	t.Add(inNetwork("bastions", "BastionHostReady", (*spec).BastionHosts, policy{}))
	if deleting {
		addInherited(t, append(balancers, subnets, t.Add(serviceBalancerRow, append(serviceIPs, subnets)...)))
	}
	t.Add(entries[*Cluster]())
	return t
}

func inGroup[T asoservice.Object](name, condition string, build func(*clusterspec.Cluster) []T, p policy) asoservice.Service[T, *Cluster] {
	service := row(name, condition, func(s *Cluster) ([]T, error) { return build(s.Specs), nil }, p)
	service.Creation = func(s *Cluster, wanted T) asoservice.Creation {
		if s.Specs.MayCreate(ID(wanted)) {
			return asoservice.Probe
		}
		return asoservice.Never
	}
	return service
}

// inNetwork is inGroup for resources whose specs depend on whose the vnet is.
func inNetwork[T asoservice.Object](name, condition string, build func(*clusterspec.Cluster) []T, p policy) asoservice.Service[T, *Cluster] {
	service := inGroup(name, condition, build, p)
	service.Specs = func(s *Cluster) ([]T, error) {
		if !s.VnetKnown {
			return nil, asoservice.Pending("waiting for the virtual network")
		}
		return build(s.Specs), nil
	}
	return service
}

// managedByCAPZ reads where a paused CAPZ keeps an object's policy.
func managedByCAPZ(_ *Cluster, subnet *network.VirtualNetworksSubnet) bool {
	return subnet.Annotations[capzPolicy] == "manage" && asoservice.StateOf(subnet) == asoservice.Probing
}

func leadsToOwnVnet(s *Cluster, peering *network.VirtualNetworksVirtualNetworkPeering) bool {
	remote := peering.Status.RemoteVirtualNetwork
	return remote != nil && remote.Id != nil && strings.EqualFold(*remote.Id, s.OwnVnet)
}

func linksInZone(s *Cluster, link *privatedns.PrivateDnsZonesVirtualNetworkLink) int {
	if zone := specs.WithID(s.Zones, asoservice.ParentID(link)); zone != nil {
		return ptr.Deref(zone.Status.NumberOfVirtualNetworkLinks, 0)
	}
	return 0
}
