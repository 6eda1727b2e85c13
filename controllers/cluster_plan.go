package controllers

import (
	"context"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

type clusterService[T asoservice.Object] = asoservice.Service[T, *clusterScope]

var (
	clusterPlan = newClusterPlan(false)
	// clusterDeletionPlan also has what the cloud provider made, and what machines have left to the group's deletion.
	clusterDeletionPlan = newClusterPlan(true)
)

// newClusterPlan lists an AzureCluster's resources. Each may refer only to those above it.
func newClusterPlan(deleting bool) *asoservice.Plan[*clusterScope] {
	type cluster = clusterspec.Cluster
	plan := &asoservice.Plan[*clusterScope]{}
	plan.Add(groupService())
	plan.Add(borrowed(ifMissing(inGroup("vnets", "VNetReady", (*cluster).VirtualNetworks), "check spec.networkSpec.vnet.name and resourceGroup")))
	plan.Add(borrowed(once(inNetwork("security-groups", "SecurityGroupsReady", (*cluster).SecurityGroups))))
	plan.Add(borrowed(child(inNetwork("security-rules", "SecurityGroupsReady", (*cluster).SecurityRules), "priority", "direction")))
	plan.Add(borrowed(once(inNetwork("route-tables", "RouteTablesReady", (*cluster).RouteTables))))
	plan.Add(borrowed(inNetwork("public-ips", "PublicIPsReady", (*cluster).PublicIPs)))
	plan.Add(borrowed(inNetwork("nat-gateways", "NATGatewaysReady", (*cluster).NATGateways)))
	subnets := plan.Add(subnetService())
	plan.Add(peeringService())
	// The cloud provider puts the rules of every Service on this one.
	shared := once(inNetwork("node-load-balancers", "LoadBalancersReady", (*cluster).NodeOutboundLoadBalancers))
	var serviceIPs []asoservice.ID
	if deleting {
		shared.MaxAge = (*clusterScope).sharedLoadBalancerAge
		serviceIPs = append(serviceIPs, plan.Add(serviceIPService()))
	}
	balancers := []asoservice.ID{
		plan.Add(inNetwork("api-load-balancers", "LoadBalancersReady", (*cluster).APIServerLoadBalancers)),
		plan.Add(inNetwork("control-plane-load-balancers", "LoadBalancersReady", (*cluster).ControlPlaneOutboundLoadBalancers)),
		plan.Add(shared, serviceIPs...),
	}
	plan.Add(borrowed(inNetwork("dns-zones", "PrivateDNSZoneReady", (*cluster).PrivateDNSZones)))
	plan.Add(borrowed(inNetwork("dns-links", "PrivateDNSLinkReady", (*cluster).PrivateDNSLinks)))
	plan.Add(child(inNetwork("dns-a-records", "PrivateDNSRecordReady", (*cluster).PrivateDNSARecords), "aRecords"))
	plan.Add(child(inNetwork("dns-aaaa-records", "PrivateDNSRecordReady", (*cluster).PrivateDNSAAAARecords), "aaaaRecords"))
	plan.Add(inNetwork("private-endpoints", "PrivateEndpointsReady", (*cluster).PrivateEndpoints))
	plan.Add(inNetwork("bastions", "BastionHostReady", (*cluster).BastionHosts))
	if !deleting {
		return plan
	}

	// Specs do not show that the cloud provider has put NICs and scale sets in its pools.
	inUse := append(balancers, subnets, plan.Add(serviceLoadBalancerService(), append(serviceIPs, subnets)...))
	plan.Add(inherited[*computeset.AvailabilitySet](asoservice.Tag, nil))
	plan.Add(inherited[*compute.VirtualMachineScaleSet](asoservice.Tag, nil), inUse...)
	plan.Add(inherited[*network.PublicIPAddress](asoservice.Tag, nil))
	plan.Add(inherited[*network.LoadBalancersInboundNatRule](asoservice.Parent, nil))
	plan.Add(inherited[*network.NetworkInterface](asoservice.Tag, nil), inUse...)
	disks := plan.Add(inherited(asoservice.Value, func(_ *clusterScope, disk *computedisk.Disk) bool { return ours(disk) && disk.Status.ManagedBy == nil }))
	plan.Add(inherited[*compute.VirtualMachine](asoservice.Tag, nil), disks)
	return plan
}

func groupService() clusterService[*resources.ResourceGroup] {
	service := borrowed(ifMissing(inGroup("groups", "ResourceGroupReady", (*clusterspec.Cluster).ResourceGroups), "check spec.networkSpec.vnet.resourceGroup"))
	service.Irreplaceable = true
	service.OnPause = func(ctx context.Context, s *clusterScope, _ []*resources.ResourceGroup) asoservice.Result {
		if s.pausedBy() == "" {
			return asoservice.Result{}
		}
		return s.checkMovable(ctx)
	}
	return service
}

// capzPrePausePolicy is where a paused CAPZ keeps an object's policy.
const capzPrePausePolicy = "sigs.k8s.io/cluster-api-provider-azure-pre-pause-reconcile-policy"

func subnetService() clusterService[*network.VirtualNetworksSubnet] {
	service := borrowed(child(inNetwork("subnets", "SubnetsReady", (*clusterspec.Cluster).Subnets), "addressPrefixes"))
	service.IfMissing = "the vnet is not the cluster's, so correct the subnet's name, or give it cidrBlocks to have it created"
	service.Owns = func(_ *clusterScope, subnet *network.VirtualNetworksSubnet) bool {
		return subnet.Annotations[capzPrePausePolicy] == "manage" && asoservice.StateOf(subnet) == asoservice.Probing
	}
	return service
}

// peeringService also takes the far end of a peering for ours, if it leads to a vnet that is.
func peeringService() clusterService[*network.VirtualNetworksVirtualNetworkPeering] {
	service := borrowed(child(inNetwork("peerings", "VnetPeeringReady", (*clusterspec.Cluster).Peerings), "remoteVirtualNetwork"))
	service.Owns = func(s *clusterScope, peering *network.VirtualNetworksVirtualNetworkPeering) bool {
		remote := peering.Status.RemoteVirtualNetwork
		return remote != nil && remote.Id != nil && sameID(*remote.Id, s.seen.ownVnet)
	}
	return service
}

func inGroup[T asoservice.Object](name, condition string, build func(*clusterspec.Cluster) []T) clusterService[T] {
	return clusterService[T]{
		Name: name, Condition: condition,
		Specs: func(s *clusterScope) ([]T, error) { return build(s.specs), nil },
		Creation: func(s *clusterScope, wanted T) asoservice.Creation {
			if s.specs.MayCreate(idOf(wanted)) {
				return asoservice.Probe
			}
			return asoservice.Never
		},
		Fate: func(s *clusterScope, live T) asoservice.Deleted { return s.fate(live) },
		PostResource: func(_ context.Context, s *clusterScope, live T, result asoservice.Result) asoservice.Result {
			s.met = append(s.met, live)
			return result
		},
	}
}

// inNetwork is inGroup for resources whose specs depend on whose the vnet is.
func inNetwork[T asoservice.Object](name, condition string, build func(*clusterspec.Cluster) []T) clusterService[T] {
	service := inGroup(name, condition, build)
	service.Specs = func(s *clusterScope) ([]T, error) {
		if !s.seen.vnetKnown {
			return nil, asoservice.Pending("waiting for the virtual network")
		}
		return build(s.specs), nil
	}
	return service
}

// inherited deletes what a machine or a pool has left behind, in case the group stays after all.
func inherited[T asoservice.Object](provedBy asoservice.ProvedBy, owns func(*clusterScope, T) bool) clusterService[T] {
	return clusterService[T]{
		Name: asoservice.Inherited, Writes: asoservice.NeverWritten, Irreplaceable: true, ProvedBy: provedBy, Owns: owns,
		Specs: func(*clusterScope) ([]T, error) { return nil, nil },
		Fate:  func(s *clusterScope, live T) asoservice.Deleted { return s.fateOfInherited(live) },
	}
}

// borrowed lets the user bring their own resource.
func borrowed[T asoservice.Object](service clusterService[T]) clusterService[T] {
	service.Borrow = true
	return service
}

func ifMissing[T asoservice.Object](service clusterService[T], advice string) clusterService[T] {
	service.IfMissing = advice
	return service
}

// child is for a kind that has no tags to tell whose it is.
func child[T asoservice.Object, S asoservice.Scope](service asoservice.Service[T, S], identifying ...string) asoservice.Service[T, S] {
	service.ProvedBy, service.Identifying = asoservice.Parent, identifying
	return service
}

func once[T asoservice.Object, S asoservice.Scope](service asoservice.Service[T, S]) asoservice.Service[T, S] {
	service.Writes = asoservice.Once
	return service
}
