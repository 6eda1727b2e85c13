package cluster

import (
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

// PublicIPID returns the Azure ID of a public IP in the cluster's group.
func (c *Cluster) PublicIPID(name string) string {
	return armid.Network(c.GroupID(), "publicIPAddresses", name)
}

// APIServerIPID returns the Azure ID of the API server's public IP, or "" if it has none.
func (c *Cluster) APIServerIPID() string {
	if frontend := publicFrontend(c.spec.NetworkSpec.APIServerLB); frontend != nil {
		return c.PublicIPID(frontend.PublicIP.Name)
	}
	return ""
}

// PublicIPs returns the IPs of the load balancers, the NATGateways and the bastion.
func (c *Cluster) PublicIPs() []*network.PublicIPAddress {
	var ips []*network.PublicIPAddress
	spec := c.spec.NetworkSpec
	for _, lb := range []*infrav1.LoadBalancerSpec{spec.APIServerLB, spec.ControlPlaneOutboundLB, spec.NodeOutboundLB} {
		if lb == nil {
			continue
		}
		for _, frontend := range lb.FrontendIPs {
			if frontend.PublicIP != nil {
				ip := c.PublicIP(*frontend.PublicIP, lb.AvailabilityZones)
				ip.Spec.ExtendedLocation = c.ExtendedLocation()
				ips = append(ips, ip)
			}
		}
	}
	for _, gateway := range c.wantedGateways() {
		ips = append(ips, c.PublicIP(gateway.IP, nil))
	}
	if bastion := c.spec.BastionSpec.AzureBastion; bastion != nil {
		ips = append(ips, c.PublicIP(bastion.PublicIP, nil))
	}
	return ips
}

// PublicIP returns a static Standard IP with the cluster's tags. Without zones it is in all of the cluster's.
func (c *Cluster) PublicIP(ip infrav1.PublicIPSpec, zones []string) *network.PublicIPAddress {
	spec := network.PublicIPAddress_Spec{
		AzureName:                ip.Name,
		Owner:                    aso.OwnedBy(c.GroupID()),
		Location:                 new(c.spec.Location),
		Sku:                      &network.PublicIPAddressSku{Name: new(network.PublicIPAddressSku_Name_Standard)},
		PublicIPAddressVersion:   new(network.IPVersion_IPv4),
		PublicIPAllocationMethod: new(network.IPAllocationMethod_Static),
		Zones:                    firstNonEmpty(zones, c.zones),
		Tags:                     c.tags("", ip.Name),
	}
	if ip.DNSName != "" {
		label, _, _ := strings.Cut(ip.DNSName, ".")
		spec.DnsSettings = &network.PublicIPAddressDnsSettings{DomainNameLabel: &label, Fqdn: &ip.DNSName}
	}
	for _, tag := range ip.IPTags {
		spec.IpTags = append(spec.IpTags, network.IpTag{IpTagType: &tag.Type, Tag: &tag.Tag})
	}
	return &network.PublicIPAddress{ObjectMeta: c.ObjectMeta(c.PublicIPID(ip.Name)), Spec: spec}
}
