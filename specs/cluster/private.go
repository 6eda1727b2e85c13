package cluster

import (
	"slices"

	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

const (
	privateDNSLocation = "global"
	privateDNSTTL      = 300
)

func (c *Cluster) hasPrivateDNS() bool {
	spec := c.spec.NetworkSpec
	return spec.APIServerLB != nil && spec.APIServerLB.Type == infrav1.InternalLB && spec.PrivateDNSZone != "None"
}

func (c *Cluster) privateDNSGroupID() string {
	return armid.Group(c.spec.SubscriptionID, c.spec.NetworkSpec.PrivateDNSZoneResourceGroup)
}

func (c *Cluster) privateDNSZoneID() string {
	return armid.Network(c.privateDNSGroupID(), "privateDnsZones", c.spec.NetworkSpec.PrivateDNSZoneName)
}

// PrivateDNSZones returns the zone of a private cluster.
func (c *Cluster) PrivateDNSZones() []*privatedns.PrivateDnsZone {
	if !c.hasPrivateDNS() {
		return nil
	}
	return []*privatedns.PrivateDnsZone{{
		ObjectMeta: c.ObjectMeta(c.privateDNSZoneID()),
		Spec: privatedns.PrivateDnsZone_Spec{
			AzureName: c.spec.NetworkSpec.PrivateDNSZoneName,
			Owner:     aso.OwnedBy(c.privateDNSGroupID()),
			Location:  new(privateDNSLocation),
			Tags:      c.tags("", ""),
		},
	}}
}

// PrivateDNSLinks returns the zone's links to the vnet and to each of its peers.
func (c *Cluster) PrivateDNSLinks() []*privatedns.PrivateDnsZonesVirtualNetworkLink {
	if !c.hasPrivateDNS() {
		return nil
	}
	vnets := []string{c.VnetID()}
	for _, peering := range c.spec.NetworkSpec.Vnet.Peerings {
		vnets = append(vnets, c.remoteVnetID(peering))
	}
	var links []*privatedns.PrivateDnsZonesVirtualNetworkLink
	for _, vnet := range vnets {
		name := armid.Name(vnet) + "-link"
		links = append(links, &privatedns.PrivateDnsZonesVirtualNetworkLink{
			ObjectMeta: c.ObjectMeta(armid.Child(c.privateDNSZoneID(), "virtualNetworkLinks", name)),
			Spec: privatedns.PrivateDnsZonesVirtualNetworkLink_Spec{
				AzureName:           name,
				Owner:               aso.OwnedBy(c.privateDNSZoneID()),
				Location:            new(privateDNSLocation),
				VirtualNetwork:      &privatedns.SubResource{Reference: aso.Reference(vnet)},
				RegistrationEnabled: new(false),
				Tags:                c.tags("", ""),
			},
		})
	}
	return links
}

// PrivateDNSARecords returns the API server's record, if its private IP is IPv4.
func (c *Cluster) PrivateDNSARecords() []*privatedns.PrivateDnsZonesARecord {
	if !c.hasPrivateDNS() || isIPv6(c.pins.PrivateIP) {
		return nil
	}
	return []*privatedns.PrivateDnsZonesARecord{{
		ObjectMeta: c.ObjectMeta(armid.Child(c.privateDNSZoneID(), "A", apiServerRecord)),
		Spec: privatedns.PrivateDnsZonesARecord_Spec{
			AzureName: apiServerRecord,
			Owner:     aso.OwnedBy(c.privateDNSZoneID()),
			ARecords:  []privatedns.ARecord{{Ipv4Address: new(c.pins.PrivateIP)}},
			Ttl:       new(privateDNSTTL),
		},
	}}
}

// PrivateDNSAAAARecords returns the API server's record, if its private IP is IPv6.
func (c *Cluster) PrivateDNSAAAARecords() []*privatedns.PrivateDnsZonesAAAARecord {
	if !c.hasPrivateDNS() || !isIPv6(c.pins.PrivateIP) {
		return nil
	}
	return []*privatedns.PrivateDnsZonesAAAARecord{{
		ObjectMeta: c.ObjectMeta(armid.Child(c.privateDNSZoneID(), "AAAA", apiServerRecord)),
		Spec: privatedns.PrivateDnsZonesAAAARecord_Spec{
			AzureName:   apiServerRecord,
			Owner:       aso.OwnedBy(c.privateDNSZoneID()),
			AaaaRecords: []privatedns.AaaaRecord{{Ipv6Address: new(c.pins.PrivateIP)}},
			Ttl:         new(privateDNSTTL),
		},
	}}
}

// PrivateEndpoints returns the endpoints of every subnet but the bastion's.
func (c *Cluster) PrivateEndpoints() []*network.PrivateEndpoint {
	var endpoints []*network.PrivateEndpoint
	for _, s := range c.subnets {
		if s.ofBastion {
			continue
		}
		for _, endpoint := range s.PrivateEndpoints {
			endpoints = append(endpoints, c.privateEndpoint(endpoint, s.Name))
		}
	}
	return endpoints
}

func (c *Cluster) privateEndpoint(endpoint infrav1.PrivateEndpointSpec, subnetName string) *network.PrivateEndpoint {
	spec := network.PrivateEndpoint_Spec{
		AzureName:                  endpoint.Name,
		Owner:                      aso.OwnedBy(c.GroupID()),
		Location:                   &endpoint.Location,
		Subnet:                     &network.Subnet_PrivateEndpoint_SubResourceEmbedded{Reference: aso.Reference(c.SubnetID(subnetName))},
		CustomNetworkInterfaceName: aso.Optional(endpoint.CustomNetworkInterfaceName),
		Tags:                       c.tags("", endpoint.Name),
	}
	connections := &spec.PrivateLinkServiceConnections
	if endpoint.ManualApproval {
		connections = &spec.ManualPrivateLinkServiceConnections
	}
	for _, connection := range endpoint.PrivateLinkServiceConnections {
		*connections = append(*connections, network.PrivateLinkServiceConnection{
			Name:                        aso.Optional(connection.Name),
			PrivateLinkServiceReference: &genruntime.WellKnownResourceReference{ResourceReference: *aso.Reference(connection.PrivateLinkServiceID)},
			GroupIds:                    slices.Clone(connection.GroupIDs),
			RequestMessage:              aso.Optional(connection.RequestMessage),
		})
	}
	for _, address := range endpoint.PrivateIPAddresses {
		spec.IpConfigurations = append(spec.IpConfigurations, network.PrivateEndpointIPConfiguration{PrivateIPAddress: &address})
	}
	for _, id := range endpoint.ApplicationSecurityGroups {
		spec.ApplicationSecurityGroups = append(spec.ApplicationSecurityGroups,
			network.ApplicationSecurityGroupSpec_PrivateEndpoint_SubResourceEmbedded{Reference: aso.Reference(id)})
	}
	return &network.PrivateEndpoint{ObjectMeta: c.ObjectMeta(armid.Network(c.GroupID(), "privateEndpoints", endpoint.Name)), Spec: spec}
}
