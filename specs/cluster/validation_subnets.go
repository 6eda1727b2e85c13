package cluster

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

const (
	minRulePriority          = 100
	maxRulePriority          = 4096
	maxRuleDescriptionLength = 140
)

var (
	serviceNames     = findings.NewRule(`^(?i:Microsoft)\.[a-zA-Z][\w.]*$`, "name an Azure service, such as Microsoft.Storage")
	serviceLocations = findings.NewRule(`^([a-z0-9-]+|\*)$`, "use an Azure region, or * for all")
)

func (c *Cluster) validateSubnets(f *findings.List) {
	rules := map[string]infrav1.SecurityRule{}
	gateways := map[string]*subnet{}
	c.validateRanges(f)
	for _, s := range c.subnets {
		claimName(f, "subnet", s.path.Child("name"), s.Name)
		if s.Role == "" {
			f.Add(field.Required(s.path.Child("role"), "use control-plane, node, cluster or bastion"))
		}
		warnIfOtherID(f, s.path, s.ID, c.SubnetID(s.Name))
		c.validateSecurityGroup(f, s, rules)
		validateAttached(f, s.path.Child("routeTable"), s.RouteTable.Name, s.RouteTable.ID, c.routeTableID)
		c.validateNATGateway(f, s, gateways)
		validateServiceEndpoints(f, s)
		c.validatePrivateEndpoints(f, s)
	}
}

// validateAttached checks the name and ID of a resource that a subnet may have.
func validateAttached(f *findings.List, path *field.Path, name, id string, idOf func(name string) string) {
	if name != "" {
		f.Matches(path.Child("name"), name, networkNames)
	}
	warnIfOtherID(f, path, id, idOf(name))
}

// validateSecurityGroup takes the rules that earlier subnets have defined, by group and name.
func (c *Cluster) validateSecurityGroup(f *findings.List, s *subnet, defined map[string]infrav1.SecurityRule) {
	group, path := s.SecurityGroup, s.path.Child("securityGroup")
	validateAttached(f, path, group.Name, group.ID, c.securityGroupID)
	if len(group.Tags) > 0 {
		f.Warn(path.Child("tags"), useAdditionalTags)
	}

	path = path.Child("securityRules")
	rules := group.SecurityRules[:len(s.given.SecurityGroup.SecurityRules)]
	switch {
	case len(rules) == 0:
		return
	case s.ofBastion || group.Name == "":
		f.Warn(path, "has no effect, since no security group is created for this subnet")
		return
	case c.foreignVnet():
		f.Warn(path, "has no effect, since the vnet is not the cluster's; add the rules to the subnet's own group")
		return
	}
	for i, rule := range rules {
		key := strings.ToLower(group.Name + "/" + rule.Name)
		if first, shared := defined[key]; shared {
			if !equality.Semantic.DeepEqual(first, rule) {
				f.Warn(path.Index(i), "has no effect, since an earlier rule of this security group has the same name")
			}
			continue
		}
		defined[key] = rule
		validateSecurityRule(f, path.Index(i), rule)
		f.Unique("priority/"+group.Name+"/"+rule.Direction, path.Index(i).Child("priority"), strconv.Itoa(int(rule.Priority)))
	}
}

func validateSecurityRule(f *findings.List, path *field.Path, rule infrav1.SecurityRule) {
	f.Matches(path.Child("name"), rule.Name, networkNames)
	f.InRange(path.Child("priority"), rule.Priority, minRulePriority, maxRulePriority)
	if len([]rune(rule.Description)) > maxRuleDescriptionLength {
		f.Add(field.TooLong(path.Child("description"), rule.Description, maxRuleDescriptionLength))
	}
	if rule.Source != "" && len(rule.Sources) > 0 {
		f.Add(field.Forbidden(path.Child("sources"), "set source or sources, not both"))
	}
	if rule.Source == "" && len(rule.Sources) == 0 || rule.SourcePorts == "" || rule.Destination == "" || rule.DestinationPorts == "" {
		f.Warn(path, `Azure expects a source, sourcePorts, destination and destinationPorts; use "*" for any`)
	}
}

// validateNATGateway takes the subnets that have defined a gateway so far, by its name.
func (c *Cluster) validateNATGateway(f *findings.List, s *subnet, defined map[string]*subnet) {
	gateway, path := s.NatGateway, s.path.Child("natGateway")
	validateAttached(f, path, gateway.Name, gateway.ID, c.natGatewayID)

	given := s.given.NatGateway
	described := len(given.Zones) > 0 || !equality.Semantic.DeepEqual(given.IP, infrav1.PublicIPSpec{})
	first := defined[strings.ToLower(gateway.Name)]
	switch {
	case s.ofBastion && gateway.Name != "":
		f.Warn(path, "has no effect, since the bastion's subnet takes no NAT gateway")
	case gateway.Name == "" || !s.holdsNodes():
		if described {
			f.Warn(path, "ip and zones have no effect, since this subnet creates no NAT gateway")
		}
	case first != nil:
		if described && (!equality.Semantic.DeepEqual(gateway.IP, first.NatGateway.IP) || !sameSet(gateway.Zones, first.NatGateway.Zones)) {
			f.Warn(path, fmt.Sprintf("ip and zones have no effect, since %s describes the same gateway", first.path))
		}
	default:
		defined[strings.ToLower(gateway.Name)] = s
		validatePublicIP(f, path.Child("ip"), gateway.IP)
		if s.foreign && given.Name != "" {
			f.Warn(path, "is not attached, since the subnet is not the cluster's; give the subnet its egress in Azure")
		}
	}
}

func validateServiceEndpoints(f *findings.List, s *subnet) {
	path := s.path.Child("serviceEndpoints")
	if s.foreign && len(s.ServiceEndpoints) > 0 {
		f.Warn(path, "has no effect, since the subnet is not the cluster's; add them to it in Azure")
	}
	for i, endpoint := range s.ServiceEndpoints {
		f.Matches(path.Index(i).Child("service"), endpoint.Service, serviceNames)
		f.Unique(path.String(), path.Index(i).Child("service"), endpoint.Service)
		locations := path.Index(i).Child("locations")
		if len(endpoint.Locations) == 0 {
			f.Add(field.Required(locations, "list a region, or * for all"))
		}
		for j, location := range endpoint.Locations {
			f.Matches(locations.Index(j), catalog.NormalizeRegion(location), serviceLocations)
		}
	}
}
