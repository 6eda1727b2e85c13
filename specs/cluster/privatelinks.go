package cluster

import (
	"fmt"
	"slices"
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

const staticAddress = "Static"

func (c *Cluster) resolvePrivateLink(link *infrav1.PrivateLink, lb *infrav1.LoadBalancerSpec) {
	link.LBFrontendIPConfigNames = firstNonEmpty(link.LBFrontendIPConfigNames, []string{lb.FrontendIPs[0].Name})
	if len(link.NATIPConfigurations) == 0 {
		link.NATIPConfigurations = make([]infrav1.PrivateLinkNATIP, 1)
	}
	for i := range link.NATIPConfigurations {
		config := &link.NATIPConfigurations[i]
		if config.PrivateIPAddress != "" {
			fill(&config.AllocationMethod, staticAddress)
		}
		fill(&config.AllocationMethod, "Dynamic")
		fill(&config.Subnet, c.controlPlaneSubnet().Name)
	}
}

func (c *Cluster) privateLinks() []infrav1.PrivateLink {
	if lb := c.spec.NetworkSpec.APIServerLB; lb != nil {
		return lb.PrivateLinks
	}
	return nil
}

func (c *Cluster) hasPrivateLink(s *subnet) bool {
	return slices.ContainsFunc(c.privateLinks(), func(link infrav1.PrivateLink) bool {
		return strings.EqualFold(link.NATIPConfigurations[0].Subnet, s.Name)
	})
}

// PrivateLinkServices returns the services in front of the API server's load balancer.
func (c *Cluster) PrivateLinkServices() (services []*network.PrivateLinkService) {
	subscriptions := func(ids []string) *network.ResourceSet {
		if len(ids) == 0 {
			return nil
		}
		return &network.ResourceSet{Subscriptions: slices.Clone(ids)}
	}
	for _, link := range c.privateLinks() {
		spec := network.PrivateLinkService_Spec{
			AzureName:           link.Name,
			Owner:               aso.OwnedBy(c.GroupID()),
			Location:            new(c.spec.Location),
			ExtendedLocation:    c.ExtendedLocation(),
			Visibility:          subscriptions(link.AllowedSubscriptions),
			AutoApproval:        subscriptions(link.AutoApprovedSubscriptions),
			EnableProxyProtocol: aso.Clone(link.EnableProxyProtocol),
			Tags:                c.tags("", link.Name),
		}
		for _, name := range link.LBFrontendIPConfigNames {
			spec.LoadBalancerFrontendIpConfigurations = append(spec.LoadBalancerFrontendIpConfigurations, network.FrontendIPConfiguration_PrivateLinkService_SubResourceEmbedded{
				Reference: aso.Reference(c.frontendID(c.spec.NetworkSpec.APIServerLB, infrav1.FrontendIP{Name: name})),
			})
		}
		for i, config := range link.NATIPConfigurations {
			spec.IpConfigurations = append(spec.IpConfigurations, network.PrivateLinkServiceIpConfiguration{
				Name:                      new(fmt.Sprint("nat", i)),
				Primary:                   new(i == 0),
				PrivateIPAllocationMethod: new(network.IPAllocationMethod(config.AllocationMethod)),
				PrivateIPAddress:          aso.Optional(config.PrivateIPAddress),
				Subnet:                    &network.Subnet_PrivateLinkService_SubResourceEmbedded{Reference: aso.Reference(c.SubnetID(config.Subnet))},
			})
		}
		services = append(services, &network.PrivateLinkService{ObjectMeta: c.ObjectMeta(armid.Network(c.GroupID(), "privateLinkServices", link.Name)), Spec: spec})
	}
	return services
}
