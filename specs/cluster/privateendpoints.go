package cluster

import (
	"cmp"
	"fmt"
	"slices"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

func (c *Cluster) resolvePrivateEndpoint(endpoint *infrav1.PrivateEndpointSpec) {
	endpoint.Location = cmp.Or(catalog.NormalizeRegion(endpoint.Location), c.spec.Location)
	for i := range endpoint.PrivateLinkServiceConnections {
		connection, suffix := &endpoint.PrivateLinkServiceConnections[i], ""
		if i > 0 {
			suffix = fmt.Sprint("-", i+1)
		}
		fill(&connection.Name, endpoint.Name[:min(len(endpoint.Name), maxNetworkNameLength-len(suffix))]+suffix)
		if len(connection.GroupIDs) > 0 {
			fill(&endpoint.GroupID, connection.GroupIDs[0])
		}
	}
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
			Name:                        new(connection.Name),
			PrivateLinkServiceReference: &genruntime.WellKnownResourceReference{ResourceReference: *aso.Reference(connection.PrivateLinkServiceID)},
			GroupIds:                    slices.Clone(connection.GroupIDs),
			RequestMessage:              aso.Optional(connection.RequestMessage),
		})
	}
	for i, address := range endpoint.PrivateIPAddresses {
		config := network.PrivateEndpointIPConfiguration{Name: new(fmt.Sprint("ipconfig", i)), PrivateIPAddress: &address}
		if i < len(endpoint.MemberNames) {
			config.GroupId, config.MemberName = aso.Optional(endpoint.GroupID), new(endpoint.MemberNames[i])
		}
		spec.IpConfigurations = append(spec.IpConfigurations, config)
	}
	for _, id := range endpoint.ApplicationSecurityGroups {
		spec.ApplicationSecurityGroups = append(spec.ApplicationSecurityGroups,
			network.ApplicationSecurityGroupSpec_PrivateEndpoint_SubResourceEmbedded{Reference: aso.Reference(id)})
	}
	return &network.PrivateEndpoint{ObjectMeta: c.ObjectMeta(armid.Network(c.GroupID(), "privateEndpoints", endpoint.Name)), Spec: spec}
}
