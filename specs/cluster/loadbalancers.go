package cluster

import (
	"slices"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

const (
	apiServerRuleName    = "LBRuleHTTPS"
	apiServerProbeName   = "HTTPSProbe"
	probeIntervalSeconds = 15
)

// publicFrontend returns the first frontend that has a public IP, or nil. The load balancer may be nil.
func publicFrontend(lb *infrav1.LoadBalancerSpec) *infrav1.FrontendIP { return firstFrontend(lb, true) }

// privateFrontend returns the first frontend that has no public IP, or nil.
func privateFrontend(lb *infrav1.LoadBalancerSpec) *infrav1.FrontendIP {
	return firstFrontend(lb, false)
}

func firstFrontend(lb *infrav1.LoadBalancerSpec, public bool) *infrav1.FrontendIP {
	if lb == nil {
		return nil
	}
	for i, frontend := range lb.FrontendIPs {
		if (frontend.PublicIP != nil) == public {
			return &lb.FrontendIPs[i]
		}
	}
	return nil
}

// APIServerIsPublic is false too if the control plane is disabled.
func (c *Cluster) APIServerIsPublic() bool {
	lb := c.spec.NetworkSpec.APIServerLB
	return lb != nil && lb.Type == infrav1.PublicLB
}

// apiServerLBs returns the API server's load balancers, each with its one frontend: none with the
// control plane disabled, and a second, internal one beside a public one under the APIServerILB gate.
func (c *Cluster) apiServerLBs() []*infrav1.LoadBalancerSpec {
	var lbs []*infrav1.LoadBalancerSpec
	spec := c.spec.NetworkSpec.APIServerLB
	for _, frontend := range []*infrav1.FrontendIP{publicFrontend(spec), privateFrontend(spec)} {
		if frontend == nil {
			continue
		}
		lb := *spec
		lb.FrontendIPs = []infrav1.FrontendIP{*frontend}
		if len(lbs) > 0 {
			lb.Name, lb.BackendPool.Name, lb.Type = lb.Name+"-internal", lb.BackendPool.Name+"-internal", infrav1.InternalLB
		}
		lbs = append(lbs, &lb)
	}
	return lbs
}

// loadBalancerID returns "" for a nil load balancer.
func (c *Cluster) loadBalancerID(lb *infrav1.LoadBalancerSpec) string {
	if lb == nil {
		return ""
	}
	return armid.Network(c.GroupID(), "loadBalancers", lb.Name)
}

func (c *Cluster) poolID(lb *infrav1.LoadBalancerSpec) string {
	return armid.Child(c.loadBalancerID(lb), "backendAddressPools", lb.BackendPool.Name)
}

func (c *Cluster) frontendID(lb *infrav1.LoadBalancerSpec, frontend infrav1.FrontendIP) string {
	return armid.Child(c.loadBalancerID(lb), "frontendIPConfigurations", frontend.Name)
}

// APIServerLBID returns the Azure ID of the API server's load balancer, or "" if the control plane is disabled.
func (c *Cluster) APIServerLBID() string { return c.loadBalancerID(c.spec.NetworkSpec.APIServerLB) }

// APIServerFrontendID returns the frontend that SSH NAT rules go on, or "" if the control plane is disabled.
func (c *Cluster) APIServerFrontendID() string {
	if lbs := c.apiServerLBs(); len(lbs) > 0 {
		return c.frontendID(lbs[0], lbs[0].FrontendIPs[0])
	}
	return ""
}

// poolIDs passes over a nil load balancer.
func (c *Cluster) poolIDs(lbs ...*infrav1.LoadBalancerSpec) (ids []string) {
	for _, lb := range lbs {
		if lb != nil {
			ids = append(ids, c.poolID(lb))
		}
	}
	return ids
}

// ControlPlanePoolIDs returns the pools that a control plane machine joins: the API server's, then the outbound one.
func (c *Cluster) ControlPlanePoolIDs() []string {
	return c.poolIDs(append(c.apiServerLBs(), c.spec.NetworkSpec.ControlPlaneOutboundLB)...)
}

// NodePoolIDs returns the backend pool of the node outbound load balancer, if there is one.
func (c *Cluster) NodePoolIDs() []string { return c.poolIDs(c.spec.NetworkSpec.NodeOutboundLB) }

// APIServerLoadBalancers returns the API server's load balancer, and the internal one that the APIServerILB gate adds.
func (c *Cluster) APIServerLoadBalancers() []*network.LoadBalancer {
	var lbs []*network.LoadBalancer
	roles := []string{"apiserver", "apiserver-internal"}
	for i, spec := range c.apiServerLBs() {
		lb := c.loadBalancer(spec, roles[i])
		lb.Spec.Probes = []network.Probe{{
			Name:              new(apiServerProbeName),
			Protocol:          new(network.ProbePropertiesFormat_Protocol_Https),
			Port:              new(int(c.apiServerPort)),
			RequestPath:       new("/readyz"),
			IntervalInSeconds: new(probeIntervalSeconds),
			ProbeThreshold:    new(1),
		}}
		lb.Spec.LoadBalancingRules = []network.LoadBalancingRule{c.lbRule(spec, apiServerRuleName, c.Endpoint().Port, c.apiServerPort)}
		for _, port := range c.spec.NetworkSpec.AdditionalAPIServerLBPorts {
			lb.Spec.LoadBalancingRules = append(lb.Spec.LoadBalancingRules, c.lbRule(spec, port.Name, port.Port, port.Port))
		}
		lbs = append(lbs, lb)
	}
	return lbs
}

// ControlPlaneOutboundLoadBalancers returns the control plane's outbound load balancer, if it has one.
func (c *Cluster) ControlPlaneOutboundLoadBalancers() []*network.LoadBalancer {
	return c.outboundLoadBalancers(c.spec.NetworkSpec.ControlPlaneOutboundLB, "controlPlaneOutbound")
}

// NodeOutboundLoadBalancers returns the nodes' outbound load balancer, if they have one. The cloud provider shares it.
func (c *Cluster) NodeOutboundLoadBalancers() []*network.LoadBalancer {
	return c.outboundLoadBalancers(c.spec.NetworkSpec.NodeOutboundLB, "nodeOutbound")
}

func (c *Cluster) outboundLoadBalancers(spec *infrav1.LoadBalancerSpec, role string) []*network.LoadBalancer {
	if spec == nil {
		return nil
	}
	return []*network.LoadBalancer{c.loadBalancer(spec, role)}
}

// loadBalancer returns what all of them have: frontends, a pool and, if public, an outbound rule.
func (c *Cluster) loadBalancer(lb *infrav1.LoadBalancerSpec, role string) *network.LoadBalancer {
	spec := network.LoadBalancer_Spec{
		AzureName:           lb.Name,
		Owner:               aso.OwnedBy(c.GroupID()),
		Location:            new(c.spec.Location),
		ExtendedLocation:    c.ExtendedLocation(),
		Sku:                 &network.LoadBalancerSku{Name: new(network.LoadBalancerSku_Name_Standard)},
		BackendAddressPools: []network.BackendAddressPool_LoadBalancer_SubResourceEmbedded{{Name: new(lb.BackendPool.Name)}},
		Tags:                c.tags(role, ""),
	}
	var frontends []network.SubResource
	for _, frontend := range lb.FrontendIPs {
		spec.FrontendIPConfigurations = append(spec.FrontendIPConfigurations, c.lbFrontend(frontend, lb.AvailabilityZones))
		frontends = append(frontends, *subResource(c.frontendID(lb, frontend)))
	}
	// Azure and ASO refuse an outbound rule that has no frontend.
	if lb.Type == infrav1.PublicLB && len(frontends) > 0 {
		spec.OutboundRules = []network.OutboundRule{{
			Name:                     new("OutboundNATAllProtocols"),
			Protocol:                 new(network.OutboundRulePropertiesFormat_Protocol_All),
			FrontendIPConfigurations: frontends,
			BackendAddressPool:       subResource(c.poolID(lb)),
			IdleTimeoutInMinutes:     new(int(*lb.IdleTimeoutInMinutes)),
		}}
	}
	return &network.LoadBalancer{ObjectMeta: c.ObjectMeta(c.loadBalancerID(lb)), Spec: spec}
}

func (c *Cluster) lbFrontend(frontend infrav1.FrontendIP, zones []string) network.FrontendIPConfiguration_LoadBalancer_SubResourceEmbedded {
	config := network.FrontendIPConfiguration_LoadBalancer_SubResourceEmbedded{Name: &frontend.Name}
	if frontend.PublicIP != nil {
		config.PublicIPAddress = &network.PublicIPAddressSpec_LoadBalancer_SubResourceEmbedded{Reference: aso.Reference(c.PublicIPID(frontend.PublicIP.Name))}
		return config
	}
	config.Subnet = &network.Subnet_LoadBalancer_SubResourceEmbedded{Reference: aso.Reference(c.SubnetID(c.controlPlaneSubnet().Name))}
	config.PrivateIPAddress = &frontend.PrivateIP
	config.PrivateIPAllocationMethod = new(network.IPAllocationMethod_Static)
	config.Zones = slices.Clone(zones)
	if isIPv6(frontend.PrivateIP) {
		config.PrivateIPAddressVersion = new(network.IPVersion_IPv6)
	}
	return config
}

func (c *Cluster) lbRule(lb *infrav1.LoadBalancerSpec, name string, frontendPort, backendPort int32) network.LoadBalancingRule {
	return network.LoadBalancingRule{
		Name:                    &name,
		Protocol:                new(network.TransportProtocol_Tcp),
		FrontendIPConfiguration: subResource(c.frontendID(lb, lb.FrontendIPs[0])),
		FrontendPort:            new(int(frontendPort)),
		BackendAddressPool:      subResource(c.poolID(lb)),
		BackendPort:             new(int(backendPort)),
		Probe:                   subResource(armid.Child(c.loadBalancerID(lb), "probes", apiServerProbeName)),
		IdleTimeoutInMinutes:    new(int(*lb.IdleTimeoutInMinutes)),
		LoadDistribution:        new(network.LoadBalancingRulePropertiesFormat_LoadDistribution_Default),
		EnableFloatingIP:        new(false),
		DisableOutboundSnat:     new(true),
	}
}
