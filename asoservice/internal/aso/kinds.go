package aso

import (
	"cmp"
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
	// derived fields of a status are Azure's to set, or ASO fills them in from a read of its own.
	derived []string
	// unseen fields are missing from a status, so they are taken to be as wanted.
	unseen []string
	// alternatives are fields of which Azure takes only one.
	alternatives [][]string
	// tidy puts a spec in the one form in which it is compared.
	tidy func(document.Document) document.Document
}

var kinds = map[string]kind{
	"VirtualNetwork": {blockField: "ddosProtectionPlan", blockValue: blockResource},
	"VirtualNetworksSubnet": {
		blockField: "ipAllocations", blockValue: []any{blockResource},
		alternatives: [][]string{{"addressPrefix", "addressPrefixes"}}, tidy: listTheRange,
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
	"PublicIPAddress": {blockField: "publicIPPrefix", blockValue: blockResource, derived: []string{"ipAddress", "natGateway"}},
	"NatGateway":      {blockField: "sourceVirtualNetwork", blockValue: blockResource},
	"LoadBalancer": {
		blockField: "inboundNatRules", blockValue: []any{document.Document{"name": unresolvable, "frontendIPConfiguration": blockResource}},
		derived: []string{"inboundNatRules"}, tidy: dropNICsFromPools,
	},
	"LoadBalancersInboundNatRule": {blockField: "backendAddressPool", blockValue: blockResource},
	"NetworkInterface":            {blockField: "privateLinkService", blockValue: blockResource},
	"PrivateEndpoint":             {blockField: "applicationSecurityGroups", blockValue: []any{blockResource}},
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
		blockField: "proximityPlacementGroup", blockValue: blockResource,
		secrets: [][]string{{"osProfile", "customData"}, {"userData"}},
	},
	"VirtualMachineScaleSet": {
		blockField: "proximityPlacementGroup", blockValue: blockResource,
		secrets: [][]string{{"virtualMachineProfile", "osProfile", "customData"}, {"virtualMachineProfile", "userData"}},
	},
	"VirtualMachinesExtension": {blockField: "protectedSettings", blockValue: document.Document{"name": unresolvable}},
	"AvailabilitySet":          {blockField: "proximityPlacementGroup", blockValue: blockResource},
	"Disk":                     {blockField: "diskAccessReference", blockValue: blockReference},
	"RoleAssignment":           {blockField: "roleDefinitionReference", blockValue: blockReference},
}

// listTheRange is needed because Azure shows a subnet's one range in either field.
func listTheRange(spec document.Document) document.Document {
	if _, listed := spec["addressPrefixes"]; !listed && spec["addressPrefix"] != nil {
		spec = document.With(spec, "addressPrefixes", []any{spec["addressPrefix"]})
	}
	return document.Without(spec, "addressPrefix")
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

// TagField returns the field of the spec that holds the kind's tags.
func (o *Object) TagField() string { return cmp.Or(kinds[o.Kind].tagField, "tags") }

func (o *Object) MaxTags() int { return cmp.Or(kinds[o.Kind].maxTags, 50) }

// Tidy returns a spec in the form in which it is compared: without what tells ASO, and not Azure, what to do.
func (o *Object) Tidy(spec document.Document) document.Document {
	for _, field := range []string{"owner", "azureName", "operatorSpec"} {
		spec = document.Without(spec, field)
	}
	if tidy := kinds[o.Kind].tidy; tidy != nil {
		return tidy(spec)
	}
	return spec
}

// InAzure returns the resource as a tidy spec that the wanted one can be merged into.
func (o *Object) InAzure(wanted document.Document) document.Document {
	if o.Status.ID == "" {
		return nil
	}
	kind, spec := kinds[o.Kind], o.Tidy(o.Status.AsSpec())
	for _, field := range kind.derived {
		spec = document.Without(spec, field)
	}
	for _, field := range kind.unseen {
		spec = document.With(spec, field, wanted[field])
	}
	for _, fields := range kind.alternatives {
		for _, field := range fields {
			if wanted[field] == nil && len(document.Only(wanted, fields...)) > 0 {
				spec = document.Without(spec, field)
			}
		}
	}
	return spec
}
