package cluster

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
)

const (
	standardSKU        = "Standard"
	defaultVnetCIDR    = "10.0.0.0/8"
	defaultPrivateIP   = "10.0.0.100"
	privateIPOffset    = 100
	defaultIdleTimeout = 4
	maxOutboundIPs     = 16
)

// resolve computes the effective spec, and the pins that will keep it as it is.
func (c *Cluster) resolve() {
	c.spec, c.pins = *c.given.Spec.DeepCopy(), clusterPins{}
	spec, seen := &c.spec, cmp.Or(c.observed, &Observed{})

	spec.Location = catalog.NormalizeRegion(spec.Location)
	spec.AzureEnvironment = cloudName(spec.AzureEnvironment)
	fill(&spec.ResourceGroup, c.given.Name)
	fill(&spec.ControlPlaneEnabled, new(true))
	if spec.SubscriptionID == "" {
		spec.SubscriptionID = cmp.Or(c.stored.Subscription, c.opts.SubscriptionID)
		c.pins.Subscription = spec.SubscriptionID
	}
	fill(&spec.NetworkSpec.PrivateDNSZone, "System")
	fill(&spec.NetworkSpec.PrivateDNSZoneName, c.name+".capz.io")
	fill(&spec.NetworkSpec.PrivateDNSZoneResourceGroup, spec.ResourceGroup)
	fill(&spec.NetworkSpec.PrivateDNSRecordName, "apiserver")

	c.resolveZones()
	pinned := c.resolveVnet(seen)
	c.resolveBastion()
	c.resolveSubnets(seen, pinned)
	c.resolveDefaultRules(pinned)
	c.resolveAPIServerLB(pinned)
	c.resolveOutboundLBs()
	c.resolveEndpoint(seen)
}

// fill sets a field that the user left empty.
func fill[T comparable](field *T, value T) { *field = cmp.Or(*field, value) }

func (c *Cluster) resolveZones() {
	var zones []string
	switch status := c.given.Status; {
	case c.spec.ExtendedLocation != nil:
	case c.stored.Zones != nil:
		zones = c.stored.Zones
	case status.Ready || ptr.Deref(status.Initialization.Provisioned, false) || !status.FailureDomains.IsZero():
		for _, domain := range status.FailureDomains.Items {
			zones = append(zones, domain.Name)
		}
	default:
		zones, _, _ = c.opts.Catalog.Region(c.spec.Location)
	}
	c.zones = slices.Compact(slices.Sorted(slices.Values(zones)))
	c.pins.Zones = append([]string{}, c.zones...)
}

// resolveVnet returns the stored pins, if they are about this vnet.
func (c *Cluster) resolveVnet(seen *Observed) networkPins {
	vnet := &c.spec.NetworkSpec.Vnet
	fill(&vnet.Name, c.given.Name+"-vnet")
	if vnet.ResourceGroup == "" || strings.EqualFold(vnet.ResourceGroup, c.spec.ResourceGroup) {
		vnet.ResourceGroup = c.spec.ResourceGroup
	}
	for i := range vnet.Peerings {
		fill(&vnet.Peerings[i].ResourceGroup, c.spec.ResourceGroup)
	}

	c.pins.Vnet = vnet.ResourceGroup + "/" + vnet.Name
	var pinned networkPins
	if strings.EqualFold(c.stored.Vnet, c.pins.Vnet) {
		pinned = c.stored.networkPins
	}
	c.pins.VnetOwned = seen.VnetOwned || pinned.VnetOwned
	c.pins.VnetCIDRs = firstNonEmpty(seen.VnetCIDRs, pinned.VnetCIDRs)
	if c.foreignVnet() {
		vnet.CIDRBlocks = nil
	}
	vnet.CIDRBlocks = firstNonEmpty(vnet.CIDRBlocks, c.pins.VnetCIDRs, []string{defaultVnetCIDR})
	return pinned
}

func (c *Cluster) resolveBastion() {
	bastion := c.spec.BastionSpec.AzureBastion
	if bastion == nil {
		return
	}
	fill(&bastion.Name, c.given.Name+"-azure-bastion")
	fill(&bastion.PublicIP.Name, c.given.Name+"-azure-bastion-pip")
	fill(&bastion.SKU, "Basic")
	fill(&bastion.Subnet.Name, bastionSubnetName)
	bastion.Subnet.Role = infrav1.SubnetBastion
}

func (c *Cluster) resolveAPIServerLB(pinned networkPins) {
	network := &c.spec.NetworkSpec
	if !*c.spec.ControlPlaneEnabled {
		network.APIServerLB = nil
		return
	}
	fill(&network.APIServerLB, &infrav1.LoadBalancerSpec{})
	lb := network.APIServerLB
	fill(&lb.Type, infrav1.PublicLB)
	fill(&lb.SKU, standardSKU)
	fill(&lb.IdleTimeoutInMinutes, new(int32(defaultIdleTimeout)))
	fill(&lb.Name, c.given.Name+"-"+strings.ToLower(string(lb.Type))+"-lb")
	fill(&lb.BackendPool.Name, lb.Name+"-backendPool")

	public := lb.Type == infrav1.PublicLB
	if len(lb.FrontendIPs) == 0 {
		lb.FrontendIPs = []infrav1.FrontendIP{{Name: lb.Name + "-frontEnd"}}
	}
	if public && publicFrontend(lb) == nil && lb.FrontendIPs[0].PrivateIP == "" {
		lb.FrontendIPs[0].PublicIP = &infrav1.PublicIPSpec{}
	}
	if public && c.opts.APIServerILB && privateFrontend(lb) == nil {
		lb.FrontendIPs = append(lb.FrontendIPs, infrav1.FrontendIP{Name: lb.Name + "-frontEnd-internal-ip"})
	}
	if frontend := publicFrontend(lb); frontend != nil {
		fill(&frontend.PublicIP.Name, "pip-"+c.given.Name+"-apiserver")
		fill(&frontend.PublicIP.DNSName, c.defaultFQDN(frontend.PublicIP.Name))
	}
	if frontend := privateFrontend(lb); frontend != nil {
		fill(&frontend.PrivateIP, choosePrivateIP(c.controlPlaneSubnet().CIDRBlocks, pinned.PrivateIP))
		c.pins.PrivateIP = frontend.PrivateIP
	}
	for i := range lb.PrivateLinks {
		c.resolvePrivateLink(&lb.PrivateLinks[i], lb)
	}
}

// choosePrivateIP keeps to the pinned address, or else the usual one, if the subnet holds it.
func choosePrivateIP(cidrs []string, pinned string) string {
	for _, address := range []string{pinned, defaultPrivateIP} {
		if rangesOf(cidrs).assignable(address) {
			return address
		}
	}
	ranges := prefixes(cidrs)
	if len(ranges) == 0 {
		return defaultPrivateIP
	}
	ipv4 := slices.IndexFunc(ranges, func(prefix netip.Prefix) bool { return prefix.Addr().Is4() })
	return nthAddress(ranges[max(ipv4, 0)], privateIPOffset).String()
}

var illegalInDNSLabel = regexp.MustCompile(`[^a-z0-9-]`)

// defaultFQDN returns CAPZ's name for the API server, bent into a label that Azure accepts where CAPZ's is not one.
func (c *Cluster) defaultFQDN(ipName string) string {
	hash := fnv.New32a()
	hash.Write([]byte(c.spec.SubscriptionID + "/" + c.spec.ResourceGroup + "/" + ipName))
	suffix := fmt.Sprintf("-%x", hash.Sum32())
	label := illegalInDNSLabel.ReplaceAllString(strings.ToLower(c.name), "-")
	if label == "" || label[0] < 'a' {
		label = "k8s-" + label
	}
	label = label[:min(len(label), validation.DNS1123LabelMaxLength-len(suffix))]
	return label + suffix + "." + c.spec.Location + "." + azureClouds[c.spec.AzureEnvironment].dnsSuffix
}

func (c *Cluster) resolveOutboundLBs() {
	network, name := &c.spec.NetworkSpec, c.given.Name
	// A NAT gateway carries no IPv6, so such nodes leave through a load balancer.
	ipv6Nodes := slices.ContainsFunc(c.subnets, func(s *subnet) bool { return s.holdsNodes() && hasIPv6(s.CIDRBlocks) })
	if c.stored.NodeOutboundLB || ipv6Nodes && c.APIServerIsPublic() {
		fill(&network.NodeOutboundLB, &infrav1.LoadBalancerSpec{})
		c.pins.NodeOutboundLB = true
	}
	if lb := network.NodeOutboundLB; lb != nil {
		fill(&lb.Name, name)
		resolveOutboundLB(lb, lb.Name, "pip-"+name+"-node-outbound")
	}
	if lb := network.ControlPlaneOutboundLB; lb != nil {
		fill(&lb.Name, name+"-outbound-lb")
		resolveOutboundLB(lb, name+"-outbound-lb", "pip-"+name+"-controlplane-outbound")
	}
}

func resolveOutboundLB(lb *infrav1.LoadBalancerSpec, poolPrefix, ipName string) {
	lb.Type, lb.SKU, lb.FrontendIPs = infrav1.PublicLB, standardSKU, nil
	fill(&lb.IdleTimeoutInMinutes, new(int32(defaultIdleTimeout)))
	fill(&lb.FrontendIPsCount, new(int32(1)))
	fill(&lb.BackendPool.Name, poolPrefix+"-outboundBackendPool")
	count := min(*lb.FrontendIPsCount, maxOutboundIPs)
	for i := range count {
		suffix := ""
		if count > 1 {
			suffix = fmt.Sprintf("-%d", i+1)
		}
		lb.FrontendIPs = append(lb.FrontendIPs, infrav1.FrontendIP{
			Name:     lb.Name + "-frontEnd" + suffix,
			PublicIP: &infrav1.PublicIPSpec{Name: ipName + suffix},
		})
	}
}

func (c *Cluster) resolveEndpoint(seen *Observed) {
	endpoint := &c.spec.ControlPlaneEndpoint
	fill(&endpoint.Host, c.stored.Endpoint.Host)
	fill(&endpoint.Port, c.stored.Endpoint.Port)

	var usual infrav1.APIEndpoint
	if lb := c.spec.NetworkSpec.APIServerLB; lb != nil {
		usual = infrav1.APIEndpoint{Host: c.spec.NetworkSpec.PrivateDNSRecordName + "." + c.spec.NetworkSpec.PrivateDNSZoneName, Port: c.apiServerPort}
		if frontend := publicFrontend(lb); frontend != nil {
			usual.Host = frontend.PublicIP.DNSName
		}
	}
	if endpoint.Host != usual.Host {
		c.pins.Endpoint.Host = endpoint.Host
	}
	if endpoint.Port != usual.Port {
		c.pins.Endpoint.Port = endpoint.Port
	}
	if given := publicFrontend(c.given.Spec.NetworkSpec.APIServerLB); c.APIServerIsPublic() && (given == nil || given.PublicIP.DNSName == "") {
		fill(&endpoint.Host, seen.APIServerFQDN)
	}
	fill(&endpoint.Host, usual.Host)
	fill(&endpoint.Port, usual.Port)
}
