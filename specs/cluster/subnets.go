package cluster

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
)

const (
	bastionSubnetName = "AzureBastionSubnet"
	bastionSubnetCIDR = "10.255.255.224/27"
)

// subnet is an effective subnet, with where it came from.
type subnet struct {
	*infrav1.SubnetSpec
	// given is the entry as the user wrote it; the zero value for a subnet that was added by default.
	given infrav1.SubnetSpec
	path  *field.Path
	// ofBastion marks the subnet under bastionSpec, for which nothing else is created.
	ofBastion bool
	// pin is the stored pin, or nil for a new subnet. rank is its place among the stored pins.
	pin  *subnetPin
	rank int
	// foreign says that the CIDRs were read from a subnet that is not the cluster's.
	foreign bool
	// routed says that such a subnet has a NAT gateway or a route table.
	routed bool
	// ranges are those of the effective CIDRs.
	ranges ranges
}

func (s *subnet) holdsNodes() bool {
	return s.Role == infrav1.SubnetNode || s.Role == infrav1.SubnetCluster
}

// firstSubnet returns nil if none matches.
func (c *Cluster) firstSubnet(matches func(*subnet) bool) *subnet {
	if i := slices.IndexFunc(c.subnets, matches); i >= 0 {
		return c.subnets[i]
	}
	return nil
}

// nodeSubnet returns the subnet that the cloud provider is told of. There always is one.
func (c *Cluster) nodeSubnet() *subnet { return c.firstSubnet((*subnet).holdsNodes) }

// controlPlaneSubnet can be nil only if the control plane is disabled.
func (c *Cluster) controlPlaneSubnet() *subnet {
	own := c.firstSubnet(func(s *subnet) bool { return s.Role == infrav1.SubnetControlPlane })
	shared := c.firstSubnet(func(s *subnet) bool { return s.Role == infrav1.SubnetCluster })
	return cmp.Or(own, shared)
}

// Subnet returns an effective subnet, which must not be changed, or nil if there is none.
func (c *Cluster) Subnet(name string) *infrav1.SubnetSpec {
	if s := c.subnetNamed(name); s != nil {
		return s.SubnetSpec
	}
	return nil
}

// SubnetNames returns the subnets that have one of the roles.
func (c *Cluster) SubnetNames(roles ...infrav1.SubnetRole) (names []string) {
	for _, s := range c.subnets {
		if slices.Contains(roles, s.Role) {
			names = append(names, s.Name)
		}
	}
	return names
}

// HasEgress reports whether a subnet is known to have a way out to the internet, besides Azure's default one.
func (c *Cluster) HasEgress(name string) bool {
	s := c.subnetNamed(name)
	return c.spec.NetworkSpec.NodeOutboundLB != nil || (s != nil && (s.routed || c.attachesGateway(s)))
}

func (c *Cluster) subnetNamed(name string) *subnet {
	return c.firstSubnet(func(s *subnet) bool { return strings.EqualFold(s.Name, name) })
}

// subnetDefaults are the values that a subnet gets for what it leaves out.
type subnetDefaults struct {
	name, cidr, securityGroup, routeTable, natGateway string
}

// defaultsFor takes the index of a listed node subnet, and 0 for any other.
func (c *Cluster) defaultsFor(role infrav1.SubnetRole, index int) subnetDefaults {
	a := c.given.Name
	switch role {
	case infrav1.SubnetControlPlane:
		return subnetDefaults{name: a + "-controlplane-subnet", cidr: "10.0.0.0/16", securityGroup: a + "-controlplane-nsg"}
	case infrav1.SubnetCluster:
		return subnetDefaults{a + "-subnet", "10.0.0.0/16", a + "-nsg", a + "-routetable", a + "-natgw"}
	case infrav1.SubnetNode:
		suffix := ""
		if index > 0 {
			suffix = fmt.Sprintf("-%d", index)
		}
		cidr := fmt.Sprintf("10.%d.0.0/16", max(index, 1))
		return subnetDefaults{a + "-node-subnet" + suffix, cidr, a + "-node-nsg", a + "-node-routetable", a + "-node-natgw" + suffix}
	default:
		return subnetDefaults{name: bastionSubnetName, cidr: bastionSubnetCIDR}
	}
}

func (c *Cluster) resolveSubnets(seen *Observed, pinned networkPins) {
	c.collectSubnets()
	c.matchPins(pinned.Subnets)

	c.pins.NodeIndex = pinned.NodeIndex
	var pinnedCIDRs [][]string
	for _, pin := range pinned.Subnets {
		pinnedCIDRs = append(pinnedCIDRs, pin.CIDRs)
	}
	pinnedRanges := rangesOf(pinnedCIDRs...)
	defaults := make([]subnetDefaults, len(c.subnets))
	for i, s := range c.subnets {
		index := 0
		if s.pin != nil {
			fill(&s.Name, s.pin.Name)
		} else if s.given.Role == infrav1.SubnetNode {
			index = c.nextNodeIndex(s, pinned.Subnets, pinnedRanges)
		}
		defaults[i] = c.defaultsFor(s.Role, index)
		fill(&s.Name, defaults[i].name)
	}
	c.resolveOwnSubnets(seen, pinned)
	for i, s := range c.subnets {
		c.resolveSubnet(s, defaults[i], seen)
	}

	slices.SortStableFunc(c.subnets, func(a, b *subnet) int { return cmp.Compare(a.rank, b.rank) })
	for _, s := range c.subnets {
		pin := subnetPin{Name: s.Name, Role: s.Role, CIDRs: s.CIDRBlocks, Foreign: s.foreign, Routed: s.routed, NATGateway: s.NatGateway.Name}
		if s.Role == infrav1.SubnetControlPlane {
			fill(&s.RouteTable.Name, c.nodeSubnet().RouteTable.Name)
			pin.RouteTable = s.RouteTable.Name
		}
		if s.given.Role != "" && s.given.Name == "" {
			pin.Digest = s.digest()
		}
		c.pins.Subnets = append(c.pins.Subnets, pin)
	}
}

// collectSubnets lists the user's subnets, one for each role that they leave unserved, and the bastion's.
func (c *Cluster) collectSubnets() {
	network, given := &c.spec.NetworkSpec, c.given.Spec.NetworkSpec.Subnets
	for _, role := range []infrav1.SubnetRole{infrav1.SubnetControlPlane, infrav1.SubnetNode} {
		if !servesRole(given, role) && (role == infrav1.SubnetNode || *c.spec.ControlPlaneEnabled) {
			network.Subnets = append(network.Subnets, infrav1.SubnetSpec{Name: c.defaultsFor(role, 0).name, Role: role})
		}
	}
	c.subnets = nil
	path := networkSpecPath.Child("subnets")
	for i := range network.Subnets {
		s := &subnet{SubnetSpec: &network.Subnets[i], path: path.Key(network.Subnets[i].Name), rank: math.MaxInt}
		if i < len(given) {
			s.given, s.path = given[i], path.Index(i)
		}
		c.subnets = append(c.subnets, s)
	}
	if bastion := c.spec.BastionSpec.AzureBastion; bastion != nil && c.subnetNamed(bastion.Subnet.Name) == nil {
		c.subnets = append(c.subnets, &subnet{
			SubnetSpec: &bastion.Subnet,
			given:      c.given.Spec.BastionSpec.AzureBastion.Subnet,
			path:       bastionPath.Child("subnet"),
			ofBastion:  true,
			rank:       math.MaxInt,
		})
	}
}

func servesRole(subnets []infrav1.SubnetSpec, role infrav1.SubnetRole) bool {
	return slices.ContainsFunc(subnets, func(s infrav1.SubnetSpec) bool { return s.Role == role || s.Role == infrav1.SubnetCluster })
}

// matchPins pairs subnets with their pins: by name, or for an entry without one by the best clue that it has.
func (c *Cluster) matchPins(pins []subnetPin) {
	digests, pinRanges := map[*subnet]string{}, make([]ranges, len(pins))
	for _, s := range c.subnets {
		if s.Name == "" {
			digests[s], s.ranges = s.digest(), rangesOf(s.CIDRBlocks)
		}
	}
	for i := 0; i < len(pins) && len(digests) > 0; i++ {
		pinRanges[i] = rangesOf(pins[i].CIDRs)
	}
	unnamed := func(s *subnet, i int) bool {
		return s.Name == "" && s.Role == pins[i].Role && strings.HasPrefix(pins[i].Name, c.defaultsFor(s.Role, 0).name)
	}
	clues := []func(*subnet, int) bool{
		func(s *subnet, i int) bool { return strings.EqualFold(s.Name, pins[i].Name) },
		func(s *subnet, i int) bool { return digests[s] == pins[i].Digest && unnamed(s, i) },
		func(s *subnet, i int) bool {
			return slices.ContainsFunc(s.ranges, pinRanges[i].overlaps) && unnamed(s, i)
		},
		func(s *subnet, i int) bool {
			return s.NatGateway.Name != "" && s.NatGateway.Name == pins[i].NATGateway && unnamed(s, i)
		},
		unnamed,
	}
	taken := make([]bool, len(pins))
	for _, matches := range clues {
		for _, s := range c.subnets {
			for i := 0; i < len(pins) && s.pin == nil; i++ {
				if !taken[i] && matches(s, i) {
					s.pin, s.rank, taken[i] = &pins[i], i, true
				}
			}
		}
	}
}

func (s *subnet) digest() string {
	sum := sha256.Sum256([]byte(pinned.Encode(s.given)))
	return fmt.Sprintf("%x", sum[:4])
}

// nextNodeIndex gives a new node subnet an index whose defaults no pinned subnet has,
// not even one that has just left the spec and is still in Azure.
func (c *Cluster) nextNodeIndex(s *subnet, pins []subnetPin, taken ranges) int {
	for {
		c.pins.NodeIndex++
		defaults := c.defaultsFor(infrav1.SubnetNode, c.pins.NodeIndex)
		rangeTaken := len(s.CIDRBlocks) == 0 && slices.ContainsFunc(prefixes([]string{defaults.cidr}), taken.overlaps)
		if !rangeTaken && !slices.ContainsFunc(pins, func(pin subnetPin) bool { return pin.Name == defaults.name || pin.NATGateway == defaults.natGateway }) {
			return c.pins.NodeIndex
		}
	}
}

// resolveOwnSubnets forgets a name once it is neither in the spec nor observed: the user may reuse it.
func (c *Cluster) resolveOwnSubnets(seen *Observed, pinned networkPins) {
	if c.pins.VnetOwned {
		return
	}
	own := slices.Clone(seen.OwnSubnets)
	for _, name := range pinned.OwnSubnets {
		if c.observed == nil || c.subnetNamed(name) != nil {
			own = append(own, name)
		}
	}
	slices.Sort(own)
	c.pins.OwnSubnets = slices.Compact(own)
}

func (c *Cluster) resolveSubnet(s *subnet, defaults subnetDefaults, seen *Observed) {
	pin, observed := cmp.Or(s.pin, &subnetPin{}), seen.SubnetCIDRs[strings.ToLower(s.Name)]
	s.foreign = !c.OwnsSubnet(s.Name) && (len(observed) > 0 || pin.Foreign)
	if s.foreign {
		s.CIDRBlocks, s.routed = nil, containsFold(seen.RoutedSubnets, s.Name) || (len(observed) == 0 && pin.Routed)
	}
	s.CIDRBlocks = firstNonEmpty(s.CIDRBlocks, observed, pin.CIDRs, []string{defaults.cidr})
	s.ranges = rangesOf(s.CIDRBlocks)

	fill(&s.SecurityGroup.Name, defaults.securityGroup)
	for i := range s.SecurityGroup.SecurityRules {
		fill(&s.SecurityGroup.SecurityRules[i].Direction, inbound)
		fill(&s.SecurityGroup.SecurityRules[i].Action, allow)
	}
	fill(&s.RouteTable.Name, cmp.Or(pin.RouteTable, defaults.routeTable))

	fill(&s.NatGateway.Name, pin.NATGateway)
	if s.pin == nil && s.ID == "" && (s.Role == infrav1.SubnetCluster || !hasIPv6(s.CIDRBlocks)) {
		fill(&s.NatGateway.Name, defaults.natGateway)
	}
	if s.NatGateway.Name != "" && s.holdsNodes() {
		fill(&s.NatGateway.IP.Name, "pip-"+s.NatGateway.Name)
	}
	for i := range s.PrivateEndpoints {
		c.resolvePrivateEndpoint(&s.PrivateEndpoints[i])
	}
}

// OfSubnet returns the Azure ID of a "subnet", or of its "routeTable" or "securityGroup". It is "" if there is none.
func (c *Cluster) OfSubnet(part, name string) string {
	s := c.subnetNamed(name)
	switch {
	case c.anySubnet && name != "":
		return c.SubnetID(name)
	case s != nil && part == "subnet":
		return c.SubnetID(s.Name)
	case s != nil && part == "routeTable" && s.RouteTable.Name != "":
		return c.routeTableID(s.RouteTable.Name)
	case s != nil && part == "securityGroup" && s.SecurityGroup.Name != "":
		return c.securityGroupID(s.SecurityGroup.Name)
	}
	return ""
}

// NumberedIDs returns the Azure IDs of the resources whose default name or range has a node subnet's index.
func (c *Cluster) NumberedIDs() (ids []string) {
	for _, s := range c.subnets {
		if s.given.Role != infrav1.SubnetNode {
			continue
		}
		if s.given.Name == "" || len(s.given.CIDRBlocks) == 0 {
			ids = append(ids, c.SubnetID(s.Name))
		}
		if gateway := s.given.NatGateway; gateway.Name == "" && s.NatGateway.Name != "" {
			if ids = append(ids, c.natGatewayID(s.NatGateway.Name)); gateway.IP.Name == "" {
				ids = append(ids, c.PublicIPID(s.NatGateway.IP.Name))
			}
		}
	}
	return ids
}
