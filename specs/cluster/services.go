package cluster

import (
	"regexp"
	"slices"
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

// The cloud provider makes load balancers and IPs for a workload cluster's Services. The names here are its own.

const (
	// cloudDefaultName is the cloud provider's --cluster-name unless that is set.
	cloudDefaultName = "kubernetes"
	// serviceTag is on the IPs that the cloud provider made, and not on those that it was given.
	serviceTag        = "k8s-azure-service"
	serviceNameLength = 32
)

var anyServiceName = regexp.MustCompile(`(^|-)a[0-9a-f]{9}`)

// Services is what is known of a workload cluster's LoadBalancer Services.
type Services struct {
	// Names holds, for each, the name that its frontends and its IPs are named after.
	Names []string `json:"services,omitempty"`
	// Unread is set if they could not be listed. Then any name of that form counts, on a load balancer named after the cluster.
	Unread bool `json:"unread,omitempty"`
}

// NameServices takes all the Services of a workload cluster.
func NameServices(services []corev1.Service) (n Services) {
	for i := range services {
		if name := "a" + strings.ReplaceAll(string(services[i].UID), "-", ""); services[i].Spec.Type == corev1.ServiceTypeLoadBalancer {
			n.Names = append(n.Names, name[:min(len(name), serviceNameLength)])
		}
	}
	return n
}

// MayExist is false if there is known to be none.
func (n Services) MayExist() bool { return n.Unread || len(n.Names) > 0 }

func (n Services) ownFrontend(frontend *string) bool {
	name := strings.ToLower(ptr.Deref(frontend, ""))
	return (n.Unread && len(name) >= serviceNameLength && anyServiceName.MatchString(name[:10])) ||
		slices.ContainsFunc(n.Names, func(service string) bool { return strings.HasPrefix(name, service) })
}

// OwnLoadBalancer reports whether a load balancer, as Azure shows it, serves these Services and nothing else.
func (n Services) OwnLoadBalancer(lb *network.LoadBalancer) bool {
	for _, frontend := range lb.Status.FrontendIPConfigurations {
		if !n.ownFrontend(frontend.Name) {
			return false
		}
	}
	return len(lb.Status.FrontendIPConfigurations) > 0
}

// OwnIP reports whether the cloud provider made an IP for one of these Services. It cuts a long name short.
func (n Services) OwnIP(ip *network.PublicIPAddress) bool {
	const shortest = 10
	name := strings.ToLower(ip.AzureName())
	return ip.Status.Tags[serviceTag] != "" && ((n.Unread && anyServiceName.MatchString(name)) ||
		slices.ContainsFunc(n.Names, func(service string) bool { return strings.Contains(name, "-"+service[:min(len(service), shortest)]) }))
}

// ServiceLoadBalancers returns objects that serve only to find and delete the cloud provider's load balancers.
func (c *Cluster) ServiceLoadBalancers(services Services) (lbs []*network.LoadBalancer) {
	if !services.MayExist() {
		return nil
	}
	names, taken := []string{c.name}, []string{}
	if !services.Unread { // Any cluster in the group may have that name.
		names = append(names, cloudDefaultName)
	}
	for _, lb := range slices.Concat(c.APIServerLoadBalancers(), c.ControlPlaneOutboundLoadBalancers(), c.NodeOutboundLoadBalancers()) {
		taken = append(taken, lb.AzureName())
	}
	if shared := c.spec.NetworkSpec.NodeOutboundLB; shared != nil {
		names = append(names, shared.Name)
	}
	for _, public := range names {
		for _, name := range []string{public, public + "-internal"} {
			if !containsFold(taken, name) {
				taken = append(taken, name)
				lbs = append(lbs, &network.LoadBalancer{
					ObjectMeta: c.ObjectMeta(armid.Network(c.GroupID(), "loadBalancers", name)),
					Spec:       network.LoadBalancer_Spec{AzureName: name, Owner: aso.OwnedBy(c.GroupID()), Location: new(c.spec.Location)},
				})
			}
		}
	}
	return lbs
}

// ServiceIPs returns such objects for the IPs in the cluster's group that the Services have on live load balancers.
func (c *Cluster) ServiceIPs(services Services, live []*network.LoadBalancer) (ips []*network.PublicIPAddress) {
	var taken []string
	for _, ip := range c.PublicIPs() {
		taken = append(taken, ip.AzureName())
	}
	for _, lb := range live {
		for _, frontend := range lb.Status.FrontendIPConfigurations {
			if frontend.PublicIPAddress == nil || !services.ownFrontend(frontend.Name) {
				continue
			}
			id := ptr.Deref(frontend.PublicIPAddress.Id, "")
			if name := armid.Name(id); strings.EqualFold(id, c.PublicIPID(name)) && !containsFold(taken, name) {
				taken = append(taken, name)
				ips = append(ips, &network.PublicIPAddress{
					ObjectMeta: c.ObjectMeta(c.PublicIPID(name)),
					Spec:       network.PublicIPAddress_Spec{AzureName: name, Owner: aso.OwnedBy(c.GroupID()), Location: new(c.spec.Location)},
				})
			}
		}
	}
	return ips
}
