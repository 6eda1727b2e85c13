package controllers

import (
	"context"
	"path"
	"slices"
	"strings"

	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// clusterPlan lists an AzureCluster's resources. Each may refer only to those above it.
var clusterPlan = func() *asoservice.Plan[*clusterScope] {
	type cluster = specs.Cluster
	plan := &asoservice.Plan[*clusterScope]{}
	plan.Add(borrowed(groupService()))
	plan.Add(borrowed(inGroup("vnets", "VNetReady", (*cluster).VirtualNetworks)))
	plan.Add(borrowed(sealed(inNetwork("security-groups", "SecurityGroupsReady", (*cluster).SecurityGroups), keepSpec)))
	plan.Add(borrowed(ownedIf(inNetwork("security-rules", "SecurityGroupsReady", (*cluster).SecurityRules), hasOurParent)))
	plan.Add(borrowed(sealed(inNetwork("route-tables", "RouteTablesReady", (*cluster).RouteTables), keepSpec)))
	plan.Add(borrowed(inNetwork("public-ips", "PublicIPsReady", (*cluster).PublicIPs)))
	plan.Add(borrowed(inNetwork("nat-gateways", "NATGatewaysReady", (*cluster).NATGateways)))
	plan.Add(borrowed(ownedIf(inNetwork("subnets", "SubnetsReady", (*cluster).Subnets), ownsSubnet)))
	plan.Add(borrowed(ownedIf(inNetwork("peerings", "VnetPeeringReady", (*cluster).Peerings), ownsPeering)))
	plan.Add(inNetwork("api-load-balancers", "LoadBalancersReady", (*cluster).APIServerLoadBalancers))
	plan.Add(inNetwork("control-plane-load-balancers", "LoadBalancersReady", (*cluster).ControlPlaneOutboundLoadBalancers))
	// The cloud provider puts the rules of every Service on this one.
	plan.Add(sealed(inNetwork("node-load-balancers", "LoadBalancersReady", (*cluster).NodeOutboundLoadBalancers), specs.SealLoadBalancer))
	plan.Add(borrowed(inNetwork("dns-zones", "PrivateDNSZoneReady", (*cluster).PrivateDNSZones)))
	plan.Add(borrowed(inNetwork("dns-links", "PrivateDNSLinkReady", (*cluster).PrivateDNSLinks)))
	plan.Add(ownedIf(inNetwork("dns-a-records", "PrivateDNSRecordReady", (*cluster).PrivateDNSARecords), ownsARecord))
	plan.Add(ownedIf(inNetwork("dns-aaaa-records", "PrivateDNSRecordReady", (*cluster).PrivateDNSAAAARecords), ownsAAAARecord))
	plan.Add(inNetwork("private-endpoints", "PrivateEndpointsReady", (*cluster).PrivateEndpoints))
	plan.Add(inNetwork("bastions", "BastionHostReady", (*cluster).BastionHosts))
	return plan
}()

type clusterService[T asoservice.Object] = asoservice.Service[T, *clusterScope]

func groupService() clusterService[*resources.ResourceGroup] {
	return clusterService[*resources.ResourceGroup]{
		Name: "groups", Condition: "ResourceGroupReady", Irreplaceable: true,
		Specs:   func(s *clusterScope) ([]*resources.ResourceGroup, error) { return s.specs.ResourceGroups(), nil },
		Abandon: func(s *clusterScope, _ *resources.ResourceGroup) bool { return s.azureCluster.KeepsResourceGroups() },
		OnPause: func(ctx context.Context, s *clusterScope, _ []*resources.ResourceGroup) asoservice.Result {
			if s.pausedBy() == "" {
				return asoservice.Result{}
			}
			return s.checkMovable(ctx)
		},
	}
}

// inGroup is a service for resources that lie in a resource group.
func inGroup[T asoservice.Object](name, condition string, build func(*specs.Cluster) []T) clusterService[T] {
	return clusterService[T]{
		Name: name, Condition: condition,
		Specs: func(s *clusterScope) ([]T, error) { return build(s.specs), nil },
		Creation: func(s *clusterScope, wanted T) asoservice.Creation {
			if !s.provisioned() && inside(wanted, s.seen.createdGroups...) {
				return asoservice.Direct
			}
			return asoservice.Probe
		},
		Abandon: func(s *clusterScope, live T) bool { return inside(live, s.doomed) },
	}
}

// inNetwork is inGroup for resources whose specs depend on whose the vnet is.
func inNetwork[T asoservice.Object](name, condition string, build func(*specs.Cluster) []T) clusterService[T] {
	service := inGroup(name, condition, build)
	service.Specs = func(s *clusterScope) ([]T, error) {
		if !s.seen.vnetKnown {
			return nil, asoservice.Pending("waiting for the virtual network")
		}
		return build(s.specs), nil
	}
	return service
}

// borrowed lets the user bring their own resource. A group of ours that holds one is kept, since it would take it along.
func borrowed[T asoservice.Object](service clusterService[T]) clusterService[T] {
	service.Borrow = true
	service.PostResource = func(_ context.Context, s *clusterScope, live T, result asoservice.Result) asoservice.Result {
		if ours(live) {
			s.ownParents = append(s.ownParents, idOf(live))
		}
		_, decided := s.azureCluster.Annotations[infrav1.KeepResourceGroupAnnotation]
		if !decided && asoservice.Outlives(live) && inside(live, s.ownParents...) {
			s.annotate(infrav1.KeepResourceGroupAnnotation, "holds "+live.AzureName()+", which has to stay")
		}
		return result
	}
	return service
}

// ownedIf is for a kind that has no tags to tell whose it is.
func ownedIf[T asoservice.Object](service clusterService[T], owns func(*clusterScope, T) bool) clusterService[T] {
	service.Owns = owns
	return service
}

func sealed[T asoservice.Object, S asoservice.Scope](service asoservice.Service[T, S], seal func(T)) asoservice.Service[T, S] {
	service.Seal = seal
	return service
}

// keepSpec seals a kind that has no secret to strip and no reference to fuse.
func keepSpec[T asoservice.Object](T) {}

func ownsSubnet(s *clusterScope, subnet *network.VirtualNetworksSubnet) bool {
	return s.seen.VnetOwned || subnet.Annotations[capzPrePausePolicy] == "manage" || (s.specs != nil && s.specs.OwnsSubnet(subnet.AzureName()))
}

// capzPrePausePolicy is where a paused CAPZ keeps an object's policy.
const capzPrePausePolicy = "sigs.k8s.io/cluster-api-provider-azure-pre-pause-reconcile-policy"

// ownsPeering takes a peering that is already there for ours if one of its ends is our vnet,
// or if it is first found after the cluster was made, as at a takeover.
func ownsPeering(s *clusterScope, peering *network.VirtualNetworksVirtualNetworkPeering) bool {
	return s.seen.VnetOwned || (s.provisioned() && asoservice.StateOf(peering) != asoservice.Foreign)
}

// hasOurParent reports whether a child resource's parent is ours.
func hasOurParent[T asoservice.Object](s *clusterScope, child T) bool {
	parent := path.Dir(path.Dir(idOf(child)))
	return slices.ContainsFunc(s.ownParents, func(id string) bool { return strings.EqualFold(id, parent) })
}

// ownsARecord also takes a record in the user's zone for ours, if it already names our address.
func ownsARecord(s *clusterScope, record *privatedns.PrivateDnsZonesARecord) bool {
	return hasOurParent(s, record) || slices.EqualFunc(record.Spec.ARecords, record.Status.ARecords,
		func(wanted privatedns.ARecord, found privatedns.ARecord_STATUS) bool {
			return ptr.Equal(wanted.Ipv4Address, found.Ipv4Address)
		})
}

func ownsAAAARecord(s *clusterScope, record *privatedns.PrivateDnsZonesAAAARecord) bool {
	return hasOurParent(s, record) || slices.EqualFunc(record.Spec.AaaaRecords, record.Status.AaaaRecords,
		func(wanted privatedns.AaaaRecord, found privatedns.AaaaRecord_STATUS) bool {
			return ptr.Equal(wanted.Ipv6Address, found.Ipv6Address)
		})
}
