package cluster

import (
	"cmp"
	"slices"
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

// ResourceGroups returns the cluster's group, and the vnet's if that is another.
func (c *Cluster) ResourceGroups() []*resources.ResourceGroup {
	var groups []*resources.ResourceGroup
	for _, name := range slices.Compact([]string{c.spec.ResourceGroup, c.spec.NetworkSpec.Vnet.ResourceGroup}) {
		groups = append(groups, &resources.ResourceGroup{
			ObjectMeta: c.ObjectMeta(armid.Group(c.spec.SubscriptionID, name)),
			Spec:       resources.ResourceGroup_Spec{AzureName: name, Location: new(c.spec.Location), Tags: c.tags(tags.CommonRole, name)},
		})
	}
	return groups
}

// VirtualNetworks returns the vnet, whoever owns it.
func (c *Cluster) VirtualNetworks() []*network.VirtualNetwork {
	vnet := c.spec.NetworkSpec.Vnet
	return []*network.VirtualNetwork{{
		ObjectMeta: c.ObjectMeta(c.VnetID()),
		Spec: network.VirtualNetwork_Spec{
			AzureName:        vnet.Name,
			Owner:            aso.OwnedBy(c.VnetGroupID()),
			Location:         new(c.spec.Location),
			ExtendedLocation: c.ExtendedLocation(),
			AddressSpace:     &network.AddressSpace{AddressPrefixes: slices.Clone(vnet.CIDRBlocks)},
			Tags:             c.tags(tags.CommonRole, vnet.Name),
		},
	}}
}

func (c *Cluster) routeTableID(name string) string {
	return armid.Network(c.VnetGroupID(), "routeTables", name)
}

// RouteTables returns the subnets' route tables, if the cluster owns the vnet.
func (c *Cluster) RouteTables() []*network.RouteTable {
	var tables []*network.RouteTable
	for _, name := range c.attachedNames(func(s *subnet) string { return s.RouteTable.Name }) {
		tables = append(tables, &network.RouteTable{
			ObjectMeta: c.ObjectMeta(c.routeTableID(name)),
			Spec: network.RouteTable_Spec{
				AzureName: name,
				Owner:     aso.OwnedBy(c.VnetGroupID()),
				Location:  new(c.spec.Location),
				Tags:      c.tags("", name),
			},
		})
	}
	return tables
}

func (c *Cluster) natGatewayID(name string) string {
	return armid.Network(c.GroupID(), "natGateways", name)
}

func (c *Cluster) attachesGateway(s *subnet) bool {
	return s.NatGateway.Name != "" && !s.ofBastion && c.OwnsSubnet(s.Name)
}

// wantedGateways leaves out the gateways that no subnet of ours could be attached to.
func (c *Cluster) wantedGateways() []infrav1.NatGateway {
	var gateways []infrav1.NatGateway
	// The first node subnet that names a gateway defines it.
	nodes := slices.DeleteFunc(slices.Clone(c.subnets), func(s *subnet) bool { return !s.holdsNodes() })
	for _, definer := range distinct(nodes, func(s *subnet) string { return s.NatGateway.Name }) {
		if slices.ContainsFunc(c.subnets, func(s *subnet) bool {
			return strings.EqualFold(s.NatGateway.Name, definer.NatGateway.Name) && c.attachesGateway(s)
		}) {
			gateways = append(gateways, definer.NatGateway)
		}
	}
	return gateways
}

// NATGateways returns the gateways of the subnets that the cluster owns.
func (c *Cluster) NATGateways() []*network.NatGateway {
	var gateways []*network.NatGateway
	for _, gateway := range c.wantedGateways() {
		gateways = append(gateways, &network.NatGateway{
			ObjectMeta: c.ObjectMeta(c.natGatewayID(gateway.Name)),
			Spec: network.NatGateway_Spec{
				AzureName:         gateway.Name,
				Owner:             aso.OwnedBy(c.GroupID()),
				Location:          new(c.spec.Location),
				Sku:               &network.NatGatewaySku{Name: new(network.NatGatewaySku_Name_Standard)},
				PublicIpAddresses: []network.SubResource{*subResource(c.PublicIPID(gateway.IP.Name))},
				Zones:             slices.Clone(gateway.Zones),
				Tags:              c.tags("", gateway.Name),
			},
		})
	}
	return gateways
}

// Subnets returns every subnet, whoever owns it, and the bastion's too.
func (c *Cluster) Subnets() []*network.VirtualNetworksSubnet {
	var subnets []*network.VirtualNetworksSubnet
	for _, s := range c.subnets {
		spec := network.VirtualNetworksSubnet_Spec{AzureName: s.Name, Owner: aso.OwnedBy(c.VnetID()), AddressPrefixes: slices.Clone(s.CIDRBlocks)}
		if len(s.CIDRBlocks) == 1 {
			spec.AddressPrefix = new(s.CIDRBlocks[0])
		}
		if c.pins.VnetOwned && s.SecurityGroup.Name != "" {
			spec.NetworkSecurityGroup = &network.NetworkSecurityGroupSpec_VirtualNetworks_Subnet_SubResourceEmbedded{
				Reference: aso.Reference(c.securityGroupID(s.SecurityGroup.Name)),
			}
		}
		if c.pins.VnetOwned && s.RouteTable.Name != "" {
			spec.RouteTable = &network.RouteTableSpec_VirtualNetworks_Subnet_SubResourceEmbedded{
				Reference: aso.Reference(c.routeTableID(s.RouteTable.Name)),
			}
		}
		if c.attachesGateway(s) {
			spec.NatGateway = subResource(c.natGatewayID(s.NatGateway.Name))
		}
		if c.hasPrivateLink(s) {
			spec.PrivateLinkServiceNetworkPolicies = new(network.SubnetPropertiesFormat_PrivateLinkServiceNetworkPolicies_Disabled)
		}
		for _, endpoint := range s.ServiceEndpoints {
			service := network.ServiceEndpointPropertiesFormat{Service: new(endpoint.Service)}
			for _, location := range endpoint.Locations {
				service.Locations = append(service.Locations, catalog.NormalizeRegion(location))
			}
			spec.ServiceEndpoints = append(spec.ServiceEndpoints, service)
		}
		subnets = append(subnets, &network.VirtualNetworksSubnet{ObjectMeta: c.ObjectMeta(c.SubnetID(s.Name)), Spec: spec})
	}
	return subnets
}

func (c *Cluster) remoteVnetID(peering infrav1.VnetPeeringSpec) string {
	return armid.Network(armid.Group(cmp.Or(peering.SubscriptionID, c.spec.SubscriptionID), peering.ResourceGroup), "virtualNetworks", peering.RemoteVnetName)
}

// Peerings returns the halves of each peering that are the cluster's to make.
func (c *Cluster) Peerings() []*network.VirtualNetworksVirtualNetworkPeering {
	var peerings []*network.VirtualNetworksVirtualNetworkPeering
	for _, peering := range c.spec.NetworkSpec.Vnet.DeepCopy().Peerings {
		remote := c.remoteVnetID(peering)
		if peering.Sides != infrav1.PeeringReverse {
			peerings = append(peerings, c.peering(c.VnetID(), remote, peering.ForwardPeeringProperties))
		}
		if peering.Sides != infrav1.PeeringForward {
			peerings = append(peerings, c.peering(remote, c.VnetID(), peering.ReversePeeringProperties))
		}
	}
	return peerings
}

func peeringName(from, to string) string { return from + "-To-" + to }

func (c *Cluster) peering(fromID, toID string, properties infrav1.VnetPeeringProperties) *network.VirtualNetworksVirtualNetworkPeering {
	name := peeringName(armid.Name(fromID), armid.Name(toID))
	return &network.VirtualNetworksVirtualNetworkPeering{
		ObjectMeta: c.ObjectMeta(armid.Child(fromID, "virtualNetworkPeerings", name)),
		Spec: network.VirtualNetworksVirtualNetworkPeering_Spec{
			AzureName:                 name,
			Owner:                     aso.OwnedBy(fromID),
			RemoteVirtualNetwork:      subResource(toID),
			AllowForwardedTraffic:     properties.AllowForwardedTraffic,
			AllowGatewayTransit:       properties.AllowGatewayTransit,
			AllowVirtualNetworkAccess: properties.AllowVirtualNetworkAccess,
			UseRemoteGateways:         properties.UseRemoteGateways,
		},
	}
}

// BastionHosts returns the bastion, if the spec asks for one.
func (c *Cluster) BastionHosts() []*network.BastionHost {
	bastion := c.spec.BastionSpec.AzureBastion
	if bastion == nil {
		return nil
	}
	return []*network.BastionHost{{
		ObjectMeta: c.ObjectMeta(armid.Network(c.GroupID(), "bastionHosts", bastion.Name)),
		Spec: network.BastionHost_Spec{
			AzureName:       bastion.Name,
			Owner:           aso.OwnedBy(c.GroupID()),
			Location:        new(c.spec.Location),
			Sku:             &network.Sku{Name: new(network.Sku_Name(bastion.SKU))},
			EnableTunneling: new(bastion.EnableTunneling),
			DnsName:         new(strings.ToLower(bastion.Name) + "-bastion"),
			IpConfigurations: []network.BastionHostIPConfiguration{{
				Name:                      new(bastion.Name + "-bastionIP"),
				PrivateIPAllocationMethod: new(network.IPAllocationMethod_Dynamic),
				PublicIPAddress:           subResource(c.PublicIPID(bastion.PublicIP.Name)),
				Subnet:                    subResource(c.SubnetID(bastion.Subnet.Name)),
			}},
			Tags: c.tags("Bastion", bastion.Name),
		},
	}}
}

func subResource(id string) *network.SubResource {
	return &network.SubResource{Reference: aso.Reference(id)}
}
