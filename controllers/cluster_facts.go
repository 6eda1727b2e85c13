package controllers

import (
	"context"
	"errors"
	"slices"
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/utils/ptr"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// clusterFacts is what a cluster's ASO objects have shown about Azure.
type clusterFacts struct {
	groups    []*resources.ResourceGroup
	vnets     []*network.VirtualNetwork
	subnets   []*network.VirtualNetworksSubnet
	ips       []*network.PublicIPAddress
	balancers []*network.LoadBalancer
	// groupKnown and vnetKnown are set once it is clear whose the group and the vnet are.
	groupKnown, vnetKnown bool
	// ownVnet is the ID of the vnet if that is ours, or "".
	ownVnet string
}

func (s *clusterScope) gatherFacts(ctx context.Context) error {
	var errs [5]error
	facts := &s.seen
	facts.groups, errs[0] = asoservice.List[*resources.ResourceGroup](ctx, s.aso, s.azureCluster)
	facts.vnets, errs[1] = asoservice.List[*network.VirtualNetwork](ctx, s.aso, s.azureCluster)
	facts.subnets, errs[2] = asoservice.List[*network.VirtualNetworksSubnet](ctx, s.aso, s.azureCluster)
	facts.ips, errs[3] = asoservice.List[*network.PublicIPAddress](ctx, s.aso, s.azureCluster)
	facts.balancers, errs[4] = asoservice.List[*network.LoadBalancer](ctx, s.aso, s.azureCluster)
	facts.groupKnown = slices.ContainsFunc(facts.groups, func(group *resources.ResourceGroup) bool { return asoservice.StateOf(group) != asoservice.Probing })
	if own := slices.IndexFunc(facts.vnets, func(vnet *network.VirtualNetwork) bool { return ours(vnet) }); own >= 0 {
		facts.ownVnet = idOf(facts.vnets[own])
	}
	return errors.Join(errs[:]...)
}

// observed returns what bears on the spec's defaults.
func (s *clusterScope) observed() clusterspec.Observed {
	observed := clusterspec.Observed{SubnetCIDRs: map[string][]string{}}
	if vnet := withID(s.seen.vnets, s.specs.VnetID()); vnet != nil {
		observed.VnetOwned = ours(vnet)
		// During a deletion, a vnet that does not exist never will.
		s.seen.vnetKnown = asoservice.StateOf(vnet) != asoservice.Probing || (deleting(s.azureCluster) && asoservice.Observe(vnet).Absent)
		if space := vnet.Status.AddressSpace; space != nil {
			observed.VnetCIDRs = space.AddressPrefixes
		}
	}
	for _, subnet := range s.seen.subnets {
		toBeMade := asoservice.StateOf(subnet) == asoservice.Probing && asoservice.Observe(subnet).Absent && s.specs.MayCreate(idOf(subnet))
		if ours(subnet) || toBeMade {
			observed.OwnSubnets = append(observed.OwnSubnets, subnet.AzureName())
		}
		if prefixes := subnet.Status.AddressPrefixes; len(prefixes) > 0 {
			observed.SubnetCIDRs[subnet.AzureName()] = prefixes
		} else if subnet.Status.AddressPrefix != nil {
			observed.SubnetCIDRs[subnet.AzureName()] = []string{*subnet.Status.AddressPrefix}
		}
	}
	if ip := withID(s.seen.ips, s.specs.APIServerIPID()); ip != nil && asoservice.StateOf(ip) == asoservice.Foreign && ip.Status.DnsSettings != nil {
		observed.APIServerFQDN = ptr.Deref(ip.Status.DnsSettings.Fqdn, "")
	}
	return observed
}

func ours(obj asoservice.Object) bool { return asoservice.StateOf(obj).Ours() }

func sameID(a, b string) bool { return strings.EqualFold(a, b) }

func idOf(obj asoservice.Object) string { return genruntime.GetResourceIDOrDefault(obj) }

// withID returns the object for an Azure resource, or nil.
func withID[T asoservice.Object](objects []T, id string) (found T) {
	if i := slices.IndexFunc(objects, func(obj T) bool { return strings.EqualFold(idOf(obj), id) }); i >= 0 {
		return objects[i]
	}
	return found
}

// inside reports whether the object's resource lies within any of the given ones.
func inside(obj asoservice.Object, parentIDs ...string) bool { return within(idOf(obj), parentIDs...) }

func within(id string, parentIDs ...string) bool {
	return slices.ContainsFunc(parentIDs, func(parent string) bool {
		return parent != "" && strings.HasPrefix(strings.ToLower(id), strings.ToLower(parent)+"/")
	})
}
