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

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// clusterFacts is what a cluster's ASO objects have shown about Azure.
type clusterFacts struct {
	specs.Observed
	// groupKnown and vnetKnown are set once it is clear whose the group and the vnet are.
	groupKnown, vnetKnown bool
	// createdGroups did not exist before this cluster, so no one else's resource can be in them yet.
	createdGroups []string
}

func (s *clusterScope) gatherFacts(ctx context.Context) (clusterFacts, error) {
	groups, groupsErr := asoservice.List[*resources.ResourceGroup](ctx, s.aso, s.azureCluster)
	vnets, vnetsErr := asoservice.List[*network.VirtualNetwork](ctx, s.aso, s.azureCluster)
	subnets, subnetsErr := asoservice.List[*network.VirtualNetworksSubnet](ctx, s.aso, s.azureCluster)
	ips, ipsErr := asoservice.List[*network.PublicIPAddress](ctx, s.aso, s.azureCluster)

	facts := clusterFacts{Observed: specs.Observed{SubnetCIDRs: map[string][]string{}}, createdGroups: createdGroups(groups)}
	facts.groupKnown = slices.ContainsFunc(groups, func(group *resources.ResourceGroup) bool { return asoservice.StateOf(group) != asoservice.Probing })
	if vnet := withID(vnets, s.specs.VnetID()); vnet != nil {
		facts.VnetOwned = ours(vnet)
		// During a deletion, a vnet that does not exist never will.
		facts.vnetKnown = asoservice.StateOf(vnet) != asoservice.Probing || (deleting(s.azureCluster) && asoservice.Observe(vnet).Absent)
		if space := vnet.Status.AddressSpace; space != nil {
			facts.VnetCIDRs = space.AddressPrefixes
		}
	}
	for _, subnet := range subnets {
		if ours(subnet) || (asoservice.StateOf(subnet) == asoservice.Probing && asoservice.Observe(subnet).Absent) {
			facts.OwnSubnets = append(facts.OwnSubnets, subnet.AzureName())
		}
		if prefixes := subnet.Status.AddressPrefixes; len(prefixes) > 0 {
			facts.SubnetCIDRs[subnet.AzureName()] = prefixes
		} else if subnet.Status.AddressPrefix != nil {
			facts.SubnetCIDRs[subnet.AzureName()] = []string{*subnet.Status.AddressPrefix}
		}
	}
	if ip := withID(ips, s.specs.APIServerIPID()); ip != nil && asoservice.StateOf(ip) == asoservice.Foreign && ip.Status.DnsSettings != nil {
		facts.APIServerFQDN = ptr.Deref(ip.Status.DnsSettings.Fqdn, "")
	}
	return facts, errors.Join(groupsErr, vnetsErr, subnetsErr, ipsErr)
}

func createdGroups(groups []*resources.ResourceGroup) (ids []string) {
	for _, group := range groups {
		if asoservice.StateOf(group) == asoservice.Created {
			ids = append(ids, idOf(group))
		}
	}
	return ids
}

// doomedGroup returns the group that is about to be deleted with the whole network in it, or "".
// Azure deletes a group's contents far sooner than we could one by one.
func (e *env) doomedGroup(ctx context.Context, azureCluster *infrav1.AzureCluster) (string, error) {
	groups, err := asoservice.List[*resources.ResourceGroup](ctx, e.aso, azureCluster)
	if err != nil || len(groups) != 1 || !ours(groups[0]) || asoservice.Outlives(groups[0]) || azureCluster.KeepsResourceGroups() {
		return "", err
	}
	return idOf(groups[0]), nil
}

// findDoomed is doomedGroup for a machine or a pool, which goes with the group only if its whole cluster is going.
func (s *session) findDoomed(ctx context.Context, azureCluster *infrav1.AzureCluster) (string, error) {
	if azureCluster == nil || !s.clusterDeleting() {
		return "", nil
	}
	return s.doomedGroup(ctx, azureCluster)
}

func ours(obj asoservice.Object) bool {
	state := asoservice.StateOf(obj)
	return state != asoservice.Probing && state != asoservice.Foreign
}

func idOf(obj asoservice.Object) string { return genruntime.GetResourceIDOrDefault(obj) }

// withID returns the object for an Azure resource, or nil.
func withID[T asoservice.Object](objects []T, id string) (found T) {
	if i := slices.IndexFunc(objects, func(obj T) bool { return strings.EqualFold(idOf(obj), id) }); i >= 0 {
		return objects[i]
	}
	return found
}

// inside reports whether the object's resource lies within any of the given ones.
func inside(obj asoservice.Object, parentIDs ...string) bool {
	return slices.ContainsFunc(parentIDs, func(parent string) bool {
		return parent != "" && strings.HasPrefix(strings.ToLower(idOf(obj)), strings.ToLower(parent)+"/")
	})
}
