package cluster

import (
	"cmp"

	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"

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
	spec := c.spec.NetworkSpec
	return armid.Group(cmp.Or(spec.PrivateDNSZoneSubscriptionID, c.spec.SubscriptionID), spec.PrivateDNSZoneResourceGroup)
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
		ObjectMeta: c.ObjectMeta(armid.Child(c.privateDNSZoneID(), "A", c.spec.NetworkSpec.PrivateDNSRecordName)),
		Spec: privatedns.PrivateDnsZonesARecord_Spec{
			AzureName: c.spec.NetworkSpec.PrivateDNSRecordName,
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
		ObjectMeta: c.ObjectMeta(armid.Child(c.privateDNSZoneID(), "AAAA", c.spec.NetworkSpec.PrivateDNSRecordName)),
		Spec: privatedns.PrivateDnsZonesAAAARecord_Spec{
			AzureName:   c.spec.NetworkSpec.PrivateDNSRecordName,
			Owner:       aso.OwnedBy(c.privateDNSZoneID()),
			AaaaRecords: []privatedns.AaaaRecord{{Ipv6Address: new(c.pins.PrivateIP)}},
			Ttl:         new(privateDNSTTL),
		},
	}}
}
