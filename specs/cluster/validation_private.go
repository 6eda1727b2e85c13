package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

const maxDNSZoneTags = 15

var (
	privateDNSZoneNames = findings.NewRule(`^\w([\w-]{0,61}\w)?(\.\w([\w-]{0,61}\w)?)+$`,
		"use a DNS name of two or more labels, such as cluster.example.com")
	recordNames = findings.NewRule(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?(\.[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?)*$`,
		"use a DNS name in lower case, without the zone, such as prod or api.prod")
	dnsZoneTagNames = findings.NewRule(`^[^\d ][^ ]*$`, "a private DNS zone takes no tag whose name has a space or starts with a digit; rename it")
)

func (c *Cluster) validatePrivateDNS(f *findings.List) {
	given := c.given.Spec.NetworkSpec
	namePath, groupPath := networkSpecPath.Child("privateDNSZoneName"), networkSpecPath.Child("privateDNSZoneResourceGroup")
	if given.PrivateDNSZoneName != "" {
		f.Matches(namePath, given.PrivateDNSZoneName, privateDNSZoneNames)
		if c.APIServerIsPublic() {
			f.Add(field.Forbidden(namePath, needsInternalLB))
		} else if !*c.spec.ControlPlaneEnabled {
			f.Warn(namePath, needsControlPlane)
		}
	}
	if path := networkSpecPath.Child("privateDNSRecordName"); given.PrivateDNSRecordName != "" {
		if f.Matches(path, given.PrivateDNSRecordName, recordNames); c.APIServerIsPublic() {
			f.Add(field.Forbidden(path, needsInternalLB))
		}
	}
	validateOtherSubscription(f, networkSpecPath.Child("privateDNSZoneSubscriptionID"), given.PrivateDNSZoneSubscriptionID, groupPath, given.PrivateDNSZoneResourceGroup)
	if given.PrivateDNSZoneResourceGroup != "" {
		f.Matches(groupPath, given.PrivateDNSZoneResourceGroup, groupNames)
		if given.PrivateDNSZoneName == "" {
			f.Add(field.Required(namePath, "name the zone that privateDNSZoneResourceGroup is for"))
		} else if given.PrivateDNSZone == "None" {
			f.Warn(groupPath, "has no effect while privateDNSZone is None")
		}
	}
}

// validateZoneTags is for the zone and its links, which take less than other resources.
func (c *Cluster) validateZoneTags(f *findings.List) {
	if !c.hasPrivateDNS() {
		return
	}
	path := clusterSpecPath.Child("additionalTags")
	if excess := len(c.tags("", "")) - maxDNSZoneTags; excess > 0 {
		f.Add(field.Forbidden(path, fmt.Sprintf("a private DNS zone takes %d tags, with the provider's own; remove %d", maxDNSZoneTags, excess)))
	}
	for _, name := range slices.Sorted(maps.Keys(c.spec.AdditionalTags)) {
		f.Matches(path.Key(name), name, dnsZoneTagNames)
	}
}

func (c *Cluster) validatePrivateEndpoints(f *findings.List, s *subnet) {
	if s.ofBastion && len(s.PrivateEndpoints) > 0 {
		f.Warn(s.path.Child("privateEndpoints"), "has no effect, since the bastion's subnet can hold nothing else")
		return
	}
	for i, endpoint := range s.PrivateEndpoints {
		path := s.path.Child("privateEndpoints").Index(i)
		claimName(f, "privateEndpoint", path.Child("name"), endpoint.Name)
		connections := path.Child("privateLinkServiceConnections")
		if len(endpoint.PrivateLinkServiceConnections) == 0 {
			f.Add(field.Required(connections, "list the service to connect to"))
		}
		for j, connection := range endpoint.PrivateLinkServiceConnections {
			if _, ok := armid.Parse(connection.PrivateLinkServiceID); !ok {
				f.Add(field.Invalid(connections.Index(j).Child("privateLinkServiceID"), connection.PrivateLinkServiceID,
					"use the service's Azure ID: /subscriptions/<id>/resourceGroups/<group>/providers/<provider>/<type>/<name>"))
			}
		}
		for j, address := range endpoint.PrivateIPAddresses {
			c.validateAddress(f, path.Child("privateIPAddresses").Index(j), address, s)
		}
		for j, id := range endpoint.ApplicationSecurityGroups {
			if !armid.Is(id, "Microsoft.Network/applicationSecurityGroups") {
				f.Add(field.Invalid(path.Child("applicationSecurityGroups").Index(j), id, "use the Azure ID of an application security group"))
			}
		}
	}
}

// validateMemberNames passes over the user's own private link services, which have no members.
func validateMemberNames(f *findings.List, s *subnet) {
	for i, endpoint := range s.PrivateEndpoints {
		path := s.path.Child("privateEndpoints").Index(i)
		ofAzure := slices.ContainsFunc(endpoint.PrivateLinkServiceConnections, func(connection infrav1.PrivateLinkServiceConnection) bool {
			return !armid.Is(connection.PrivateLinkServiceID, "Microsoft.Network/privateLinkServices")
		})
		switch names := len(endpoint.MemberNames); {
		case names != len(endpoint.PrivateIPAddresses) && (ofAzure || names > 0):
			f.Add(field.Required(path.Child("memberNames"),
				"Azure needs a member's name for each of the privateIPAddresses; az network private-link-resource list shows them"))
		case names > 0 && endpoint.GroupID == "":
			f.Add(field.Required(path.Child("groupID"), `name the group that the members are in, such as "blob"`))
		}
	}
}

func (c *Cluster) validatePrivateLinks(f *findings.List, lb *infrav1.LoadBalancerSpec) {
	for i, link := range lb.PrivateLinks {
		path := apiServerLBPath.Child("privateLinks").Index(i)
		if claimName(f, "privateLink", path.Child("name"), link.Name); lb.Type != infrav1.InternalLB {
			f.Add(field.Forbidden(path, needsInternalLB))
		}
		for j, name := range link.LBFrontendIPConfigNames {
			at := path.Child("lbFrontendIPConfigNames").Index(j)
			if !strings.EqualFold(name, lb.FrontendIPs[0].Name) {
				f.Add(field.NotSupported(at, name, []string{lb.FrontendIPs[0].Name}))
			}
			f.Unique("linked frontend", at, name) // Azure gives a frontend to one service.
		}
		for j, id := range link.AutoApprovedSubscriptions {
			if !containsFold(link.AllowedSubscriptions, id) && !slices.Contains(link.AllowedSubscriptions, "*") {
				f.Add(field.Invalid(path.Child("autoApprovedSubscriptions").Index(j), id, "add it to allowedSubscriptions too"))
			}
		}
		for j, config := range link.NATIPConfigurations {
			at, s := path.Child("natIpConfigurations").Index(j), c.subnetNamed(config.Subnet)
			switch {
			case s == nil || s.ofBastion || !strings.EqualFold(config.Subnet, link.NATIPConfigurations[0].Subnet):
				f.Add(field.Invalid(at.Child("subnet"), config.Subnet, "name one of spec.networkSpec.subnets, the same for each address"))
			case (config.AllocationMethod == staticAddress) != (config.PrivateIPAddress != ""):
				f.Add(field.Invalid(at.Child("privateIpAddress"), config.PrivateIPAddress, "set it when allocationMethod is Static, and only then"))
			case config.PrivateIPAddress != "":
				c.validateAddress(f, at.Child("privateIpAddress"), config.PrivateIPAddress, s)
			}
		}
	}
}
