package cluster

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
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
	for i, s := range c.subnets {
		claimName(f, "subnet", s.path.Child("name"), s.Name)
		if s.Role == "" {
			f.Add(field.Required(s.path.Child("role"), "use control-plane, node, cluster or bastion"))
		}
		warnIfOtherID(f, s.path, s.ID, c.SubnetID(s.Name))
		c.validateSubnetCIDRs(f, s, c.subnets[:i])
		c.validateSecurityGroup(f, s, rules)
		validateAttached(f, s.path.Child("routeTable"), s.RouteTable.Name, s.RouteTable.ID, c.routeTableID)
		c.validateNATGateway(f, s, gateways)
		validateServiceEndpoints(f, s)
		validatePrivateEndpoints(f, s)
	}
}

// validateAttached checks the name and ID of a resource that a subnet may have.
func validateAttached(f *findings.List, path *field.Path, name, id string, idOf func(name string) string) {
	if name != "" {
		f.Matches(path.Child("name"), name, networkNames)
	}
	warnIfOtherID(f, path, id, idOf(name))
}

func validateCIDRs(f *findings.List, path *field.Path, cidrs []string) {
	for i, cidr := range cidrs {
		prefix, err := netip.ParsePrefix(cidr)
		if err != nil {
			f.Add(field.Invalid(path.Index(i), cidr, "use a CIDR, such as 10.1.0.0/16"))
		} else if prefix != prefix.Masked() {
			f.Add(field.Invalid(path.Index(i), cidr, fmt.Sprintf("Azure needs the first address of the range; use %s", prefix.Masked())))
		}
	}
}

func warnIfOverridden(f *findings.List, path *field.Path, given, actual []string) {
	if len(given) > 0 && !sameSet(given, actual) {
		f.Warn(path, fmt.Sprintf("has no effect, since the resource is not the cluster's; in Azure it has %v", actual))
	}
}

// validateSubnetCIDRs is lenient with defaults until the vnet is known to be ours: an existing subnet's CIDRs replace them.
func (c *Cluster) validateSubnetCIDRs(f *findings.List, s *subnet, earlier []*subnet) {
	path := s.path.Child("cidrBlocks")
	if s.foreign {
		warnIfOverridden(f, path, s.given.CIDRBlocks, s.CIDRBlocks)
		return
	}
	validateCIDRs(f, path, s.CIDRBlocks)
	if c.foreignVnet() && !c.OwnsSubnet(s.Name) {
		return
	}
	vnet := c.spec.NetworkSpec.Vnet.CIDRBlocks
	certain := func(s *subnet) bool { return c.OwnsSubnet(s.Name) || len(s.given.CIDRBlocks) > 0 }
	for _, prefix := range prefixes(s.CIDRBlocks) {
		if !cidrsCover(vnet, prefix) {
			// CAPZ checks only the first address, and does not check the bastion's subnet.
			outside := !s.ofBastion && !cidrsOverlap(vnet, []string{prefix.String()})
			f.AddOrWarn(outside || c.OwnsSubnet(s.Name), field.Invalid(path, prefix.String(),
				fmt.Sprintf("set a range inside the vnet's %v, or widen %s", vnet, vnetPath.Child("cidrBlocks"))))
		}
	}
	for _, other := range earlier {
		if cidrsOverlap(s.CIDRBlocks, other.CIDRBlocks) {
			f.AddOrWarn(certain(s) && certain(other), field.Invalid(path, s.CIDRBlocks,
				fmt.Sprintf("overlaps %v of subnet %s; set a range that is free", other.CIDRBlocks, other.Name)))
		}
	}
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

func validatePrivateEndpoints(f *findings.List, s *subnet) {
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
			validateAddress(f, path.Child("privateIPAddresses").Index(j), address, s)
		}
		for j, id := range endpoint.ApplicationSecurityGroups {
			if !armid.Is(id, "Microsoft.Network/applicationSecurityGroups") {
				f.Add(field.Invalid(path.Child("applicationSecurityGroups").Index(j), id, "use the Azure ID of an application security group"))
			}
		}
	}
}

func validateAddress(f *findings.List, path *field.Path, address string, s *subnet) {
	// A CIDR that does not parse has a fault of its own.
	if len(prefixes(s.CIDRBlocks)) > 0 && !assignable(s.CIDRBlocks, address) {
		f.Add(field.Invalid(path, address, fmt.Sprintf(
			"use an address in %v of subnet %s, other than the first four and the last, which Azure keeps", s.CIDRBlocks, s.Name)))
	}
}
