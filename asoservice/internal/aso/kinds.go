package aso

import (
	"slices"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// unresolvable has capital letters, so Kubernetes lets no object have it as its name.
// ASO resolves a spec's references before a PUT, and for nothing else.
const unresolvable = "SEALED"

var (
	blockReference = document.Document{"group": "resources.azure.com", "kind": "ResourceGroup", "name": unresolvable}
	blockResource  = document.Document{"reference": blockReference}
)

// kind is what sets one of ASO's kinds apart. The zero value serves a kind that is not listed.
type kind struct {
	// blockField is a field of the spec that can hold a reference, and blockValue one that does not resolve.
	blockField string
	blockValue any
	// secrets are paths in the spec.
	secrets [][]string
	// tagField is "tags" unless set, and maxTags 50.
	tagField string
	maxTags  int
	// derived and alternatives may have paths, with dots.
	// derived fields of a status are Azure's to set, or ASO fills them in from a read of its own.
	derived []string
	// unseen fields are missing from a status, so they are taken to be as wanted.
	unseen []string
	// fixed fields cannot change, so a resource that exists keeps what it has.
	fixed []string
	// sticky fields are never taken back, since others may have come to rely on them.
	sticky []string
	// partial is set if a status leaves out too much to be sent back. Compute keeps what a PUT omits.
	partial bool
	// keepsOmitted is set if a PUT leaves what it omits as it is, though the status can be sent back.
	keepsOmitted bool
	// alternatives are fields of which Azure takes only one.
	alternatives [][]string
	// asked fields are Azure's unless the spec has them, and change too fast to be sent back.
	asked []string
	// version is a field that Azure also raises by itself, and that is never sent lower than its status field current.
	version, current string
	// tidy puts a spec in the one form in which it is compared.
	tidy func(document.Document) document.Document
}

const balancer = "networkProfile.loadBalancerProfile."

var kinds = map[string]kind{
	"VirtualNetwork": {blockField: "ddosProtectionPlan", blockValue: blockResource},
	"VirtualNetworksSubnet": {
		blockField: "ipAllocations", blockValue: []any{blockResource},
		alternatives: [][]string{{"addressPrefix", "addressPrefixes"}}, tidy: listTheRange,
		sticky: []string{"privateLinkServiceNetworkPolicies"},
	},
	"VirtualNetworksVirtualNetworkPeering": {
		blockField: "remoteVirtualNetwork", blockValue: blockResource,
		derived: []string{
			"peeringState", "peeringSyncLevel", "remoteBgpCommunities",
			"localAddressSpace", "localVirtualNetworkAddressSpace", "remoteAddressSpace", "remoteVirtualNetworkAddressSpace",
		},
	},
	"NetworkSecurityGroupsSecurityRule": {
		blockField: "sourceApplicationSecurityGroups", blockValue: []any{blockResource},
		alternatives: [][]string{
			{"sourceAddressPrefix", "sourceAddressPrefixes", "sourceApplicationSecurityGroups"},
			{"destinationAddressPrefix", "destinationAddressPrefixes", "destinationApplicationSecurityGroups"},
			{"sourcePortRange", "sourcePortRanges"}, {"destinationPortRange", "destinationPortRanges"},
		},
	},
	"PublicIPAddress": {
		blockField: "publicIPPrefix", blockValue: blockResource, fixed: []string{"zones"},
		derived: []string{"ipAddress", "natGateway", "linkedPublicIPAddress", "servicePublicIPAddress"},
	},
	"NatGateway": {blockField: "sourceVirtualNetwork", blockValue: blockResource},
	"LoadBalancer": {
		blockField: "inboundNatRules", blockValue: []any{document.Document{"name": unresolvable, "frontendIPConfiguration": blockResource}},
		derived: []string{"inboundNatRules"}, tidy: dropNICsFromPools,
	},
	"LoadBalancersInboundNatRule": {blockField: "backendAddressPool", blockValue: blockResource},
	"NetworkInterface":            {blockField: "privateLinkService", blockValue: blockResource},
	"PrivateEndpoint":             {blockField: "applicationSecurityGroups", blockValue: []any{blockResource}},
	"PrivateLinkService": {
		blockField: "loadBalancerFrontendIpConfigurations", blockValue: []any{blockResource},
	},
	"BastionHost": {
		blockField: "virtualNetwork", blockValue: blockResource, unseen: []string{"ipConfigurations"},
		// Azure answers with a name of its own.
		tidy: func(spec document.Document) document.Document { return document.Without(spec, "dnsName") },
	},
	"PrivateDnsZone":                    {maxTags: 15, derived: []string{"etag"}},
	"PrivateDnsZonesVirtualNetworkLink": {blockField: "virtualNetwork", blockValue: blockResource, maxTags: 15, derived: []string{"etag"}},
	"PrivateDnsZonesARecord":            {tagField: "metadata", derived: []string{"etag"}},
	"PrivateDnsZonesAAAARecord":         {tagField: "metadata", derived: []string{"etag"}},
	"VirtualMachine": {
		blockField: "proximityPlacementGroup", blockValue: blockResource, partial: true,
		secrets: [][]string{{"osProfile", "customData"}, {"userData"}},
	},
	"VirtualMachineScaleSet": {
		blockField: "proximityPlacementGroup", blockValue: blockResource, partial: true,
		secrets: [][]string{{"virtualMachineProfile", "osProfile", "customData"}, {"virtualMachineProfile", "userData"}},
	},
	"VirtualMachinesExtension": {blockField: "protectedSettings", blockValue: document.Document{"name": unresolvable}, partial: true},
	"AvailabilitySet":          {blockField: "proximityPlacementGroup", blockValue: blockResource, derived: []string{"virtualMachines"}},
	"Disk":                     {blockField: "diskAccessReference", blockValue: blockReference},
	"RoleAssignment":           {blockField: "roleDefinitionReference", blockValue: blockReference},
	"ManagedCluster": {
		version: "kubernetesVersion", current: "currentKubernetesVersion", keepsOmitted: true,
		derived:      []string{"agentPoolProfiles", balancer + "effectiveOutboundIPs", "networkProfile.natGatewayProfile.effectiveOutboundIPs"},
		alternatives: [][]string{{balancer + "managedOutboundIPs", balancer + "outboundIPs", balancer + "outboundIPPrefixes"}},
	},
	"ManagedClustersAgentPool": {
		version: "orchestratorVersion", current: "currentOrchestratorVersion", keepsOmitted: true,
		asked: []string{"count", "nodeImageVersion"}, tidy: dropDefaultDisk,
	},
}

// traits takes an untyped object's write block from its schema, since its version may lack the usual field.
// It has none until ASO has claimed it.
func (o *Object) traits() kind {
	traits := kinds[o.Kind]
	if o.Untyped {
		traits.blockField, traits.secrets = "", nil
	}
	if o.Shape != nil && !o.Unclaimed() {
		traits.blockField, traits.blockValue = o.Shape.blockField, o.Shape.blockValue
	}
	return traits
}

// listTheRange is needed because Azure shows a subnet's one range in either field.
func listTheRange(spec document.Document) document.Document {
	if _, listed := spec["addressPrefixes"]; !listed && spec["addressPrefix"] != nil {
		spec = document.With(spec, "addressPrefixes", []any{spec["addressPrefix"]})
	}
	return document.Without(spec, "addressPrefix")
}

// dropDefaultDisk is needed because Azure shows the size that it chose for 0.
func dropDefaultDisk(spec document.Document) document.Document {
	if spec["osDiskSizeGB"] == int64(0) {
		return document.Without(spec, "osDiskSizeGB")
	}
	return spec
}

// dropNICsFromPools leaves the members that are given by address. A NIC joins by its own spec.
func dropNICsFromPools(spec document.Document) document.Document {
	const members = "loadBalancerBackendAddresses"
	pools, set := spec["backendAddressPools"].([]any)
	if !set {
		return spec
	}
	pools = slices.Clone(pools)
	for i := range pools {
		pool := pools[i].(document.Document)
		all, _ := pool[members].([]any)
		if !slices.ContainsFunc(all, func(member any) bool { return member.(document.Document)["ipAddress"] != nil }) {
			pools[i] = document.Without(pool, members)
		}
	}
	return document.With(spec, "backendAddressPools", pools)
}
