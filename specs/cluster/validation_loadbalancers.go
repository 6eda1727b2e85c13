package cluster

import (
	"strconv"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

const (
	maxIdleTimeout    = 30
	needsControlPlane = "has no effect while spec.controlPlaneEnabled is false"
	needsInternalLB   = "is for private clusters; set spec.networkSpec.apiServerLB.type to Internal, or remove the field"
)

var (
	dnsNames = findings.NewRule(`^[a-zA-Z0-9][a-zA-Z0-9-]{0,62}(\.[\w-]+)*\.?$`,
		"use a DNS name, such as my-cluster.eastus.cloudapp.azure.com")
)

func validatePublicIP(f *findings.List, path *field.Path, ip infrav1.PublicIPSpec) {
	claimName(f, "publicIP", path.Child("name"), ip.Name)
	if ip.DNSName != "" {
		f.Matches(path.Child("dnsName"), ip.DNSName, dnsNames)
	}
	for i, tag := range ip.IPTags {
		if tag.Type == "" || tag.Tag == "" {
			f.Add(field.Required(path.Child("ipTags").Index(i), "give both type and tag, such as RoutingPreference and Internet"))
		}
	}
}

func (c *Cluster) validateLB(f *findings.List, path *field.Path, lb *infrav1.LoadBalancerSpec) {
	claimName(f, "loadBalancer", path.Child("name"), lb.Name)
	f.Matches(path.Child("backendPool", "name"), lb.BackendPool.Name, networkNames)
	f.InRange(path.Child("idleTimeoutInMinutes"), *lb.IdleTimeoutInMinutes, defaultIdleTimeout, maxIdleTimeout)
	warnIfOtherID(f, path, lb.ID, c.loadBalancerID(lb))
}

func (c *Cluster) validateAPIServerLB(f *findings.List) {
	lb, path := c.spec.NetworkSpec.APIServerLB, apiServerLBPath
	if lb == nil {
		if given := c.given.Spec.NetworkSpec.APIServerLB; given != nil && !equality.Semantic.DeepEqual(*given, infrav1.LoadBalancerSpec{}) {
			f.Warn(path, needsControlPlane)
		}
		if len(c.spec.NetworkSpec.AdditionalAPIServerLBPorts) > 0 {
			f.Warn(networkSpecPath.Child("additionalAPIServerLBPorts"), needsControlPlane)
		}
		return
	}
	c.validateLB(f, path, lb)
	if lbs := c.apiServerLBs(); len(lbs) > 1 {
		claimName(f, "loadBalancer", path.Child("name"), lbs[1].Name)
	}
	if lb.SKU != standardSKU {
		f.Add(field.NotSupported(path.Child("sku"), lb.SKU, []string{standardSKU}))
	}
	if count := lb.FrontendIPsCount; count != nil && *count != 1 {
		f.Warn(path.Child("frontendIPsCount"), "has no effect; the API server has one address")
	}
	if lb.Type == infrav1.PublicLB || lb.Type == infrav1.InternalLB {
		c.validateAPIServerFrontends(f, lb)
	} else {
		f.Add(field.NotSupported(path.Child("type"), lb.Type, []infrav1.LBType{infrav1.PublicLB, infrav1.InternalLB}))
	}
	c.validateAdditionalPorts(f)
	c.validatePrivateLinks(f, lb)
}

func (c *Cluster) validateAPIServerFrontends(f *findings.List, lb *infrav1.LoadBalancerSpec) {
	path := apiServerLBPath.Child("frontendIPs")
	var public, private int
	for i, frontend := range lb.FrontendIPs {
		f.Matches(path.Index(i).Child("name"), frontend.Name, networkNames)
		switch {
		case frontend.PublicIP == nil:
			private++
			if frontend.PrivateIP != "" {
				c.validateAddress(f, path.Index(i).Child("privateIP"), frontend.PrivateIP, c.controlPlaneSubnet())
			}
		case frontend.PrivateIP != "":
			public++
			f.Add(field.Forbidden(path.Index(i).Child("privateIP"), "a frontend has a publicIP or a privateIP; remove one"))
		default:
			public++
			ip := *frontend.PublicIP
			if ip.DNSName == c.defaultFQDN(ip.Name) {
				ip.DNSName = "" // What could spoil the default has a fault of its own.
			}
			validatePublicIP(f, path.Index(i).Child("publicIP"), ip)
		}
	}
	switch {
	case lb.Type == infrav1.InternalLB && (public != 0 || private != 1):
		f.Add(field.Forbidden(path, "an Internal load balancer has one frontend, with no publicIP; remove the others"))
	case lb.Type == infrav1.PublicLB && (public != 1 || private > 1):
		f.Add(field.Forbidden(path, "a Public load balancer has exactly one frontend with a publicIP; list one, or leave the list out"))
	case lb.Type == infrav1.PublicLB && private > 0 && !c.opts.APIServerILB:
		f.Add(field.Forbidden(path, "a Public load balancer has no private frontend; remove it, or start the manager with --feature-gates=APIServerILB=true"))
	}
}

func (c *Cluster) validateAdditionalPorts(f *findings.List) {
	f.Unique("rule", field.NewPath("the API server's rule"), apiServerRuleName)
	for i, port := range c.spec.NetworkSpec.AdditionalAPIServerLBPorts {
		path := networkSpecPath.Child("additionalAPIServerLBPorts").Index(i)
		claimName(f, "rule", path.Child("name"), port.Name)
		f.InRange(path.Child("port"), port.Port, 1, maxPort-1)
		f.Unique("port", path.Child("port"), strconv.Itoa(int(port.Port)))
		if port.Port != 0 && (port.Port == c.apiServerPort || port.Port == c.Endpoint().Port) {
			f.Add(field.Invalid(path.Child("port"), port.Port, "is the API server's own port, which already has a rule; remove the entry"))
		}
	}
}

func (c *Cluster) validateOutboundLBs(f *findings.List) {
	spec, given := c.spec.NetworkSpec, c.given.Spec.NetworkSpec
	c.validateOutboundLB(f, networkSpecPath.Child("nodeOutboundLB"), spec.NodeOutboundLB, given.NodeOutboundLB)
	path := networkSpecPath.Child("controlPlaneOutboundLB")
	c.validateOutboundLB(f, path, spec.ControlPlaneOutboundLB, given.ControlPlaneOutboundLB)
	if spec.ControlPlaneOutboundLB != nil && c.APIServerIsPublic() {
		f.Add(field.Forbidden(path, needsInternalLB))
	}
}

func (c *Cluster) validateOutboundLB(f *findings.List, path *field.Path, lb, given *infrav1.LoadBalancerSpec) {
	if lb == nil {
		return
	}
	c.validateLB(f, path, lb)
	f.InRange(path.Child("frontendIPsCount"), *lb.FrontendIPsCount, 0, maxOutboundIPs)
	for _, frontend := range lb.FrontendIPs {
		f.Unique("publicIP", path, frontend.PublicIP.Name)
	}
	if given == nil {
		return
	}
	if len(given.PrivateLinks) > 0 {
		f.Add(field.Forbidden(path.Child("privateLinks"), "only an Internal apiServerLB can have them; move them there"))
	}
	if given.Type != "" && given.Type != lb.Type || given.SKU != "" && given.SKU != lb.SKU {
		f.Warn(path, "type and sku have no effect; an outbound load balancer is always Public and Standard")
	}
	if len(given.FrontendIPs) > 0 && !equality.Semantic.DeepEqual(given.FrontendIPs, lb.FrontendIPs) {
		f.Warn(path.Child("frontendIPs"), "has no effect; the frontends come from frontendIPsCount")
	}
}
