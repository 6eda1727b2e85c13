package cluster

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

const (
	inbound = "Inbound"
	allow   = "Allow"
)

func (c *Cluster) defaultRules() []infrav1.SecurityRule {
	rule := func(name, description string, priority, port int32) infrav1.SecurityRule {
		return infrav1.SecurityRule{
			Name: name, Description: description, Priority: priority,
			Protocol: "Tcp", Direction: inbound, Action: allow,
			Source: "*", SourcePorts: "*", Destination: "*", DestinationPorts: strconv.Itoa(int(port)),
		}
	}
	return []infrav1.SecurityRule{
		rule("allow_ssh", "Allow SSH", 2200, 22),
		rule("allow_apiserver", "Allow K8s API Server", 2201, cmp.Or(c.apiServerPort, defaultAPIServerPort)),
	}
}

// resolveDefaultRules opens the control plane's subnet for SSH and the API server. A default rule
// gives up its priority to any other rule, and does so even while the user's rule replaces it:
// when that rule is removed the default returns, and for a while both are in Azure.
func (c *Cluster) resolveDefaultRules(pinned networkPins) {
	if !*c.spec.ControlPlaneEnabled {
		return
	}
	group := &c.controlPlaneSubnet().SecurityGroup
	existing, defaults := c.rulesOf(group.Name), c.defaultRules()
	usual := slices.Clone(defaults)
	for i := range defaults {
		defaults[i].Priority = cmp.Or(pinned.RulePriorities[defaults[i].Name], defaults[i].Priority)
	}
	c.pins.RulePriorities = map[string]int32{}
	for i := range defaults {
		rule := &defaults[i]
		sameName := func(other infrav1.SecurityRule) bool { return strings.EqualFold(other.Name, rule.Name) }
		samePort := func(other infrav1.SecurityRule) bool { return other.DestinationPorts == rule.DestinationPorts }
		samePriority := func(other infrav1.SecurityRule) bool {
			return !sameName(other) && other.Direction == inbound && other.Priority == rule.Priority
		}
		for slices.ContainsFunc(existing, samePriority) || slices.ContainsFunc(defaults, samePriority) {
			rule.Priority++
		}
		if rule.Priority != usual[i].Priority {
			c.pins.RulePriorities[rule.Name] = rule.Priority
		}
		if !slices.ContainsFunc(existing, sameName) && !slices.ContainsFunc(group.SecurityRules, samePort) {
			group.SecurityRules = append(group.SecurityRules, *rule)
		}
	}
}

// rulesOf returns the rules of all the subnets that share a security group. Of two with one name, the first wins.
func (c *Cluster) rulesOf(group string) []infrav1.SecurityRule {
	var rules []infrav1.SecurityRule
	for _, s := range c.subnets {
		if !s.ofBastion && strings.EqualFold(s.SecurityGroup.Name, group) {
			rules = append(rules, s.SecurityGroup.SecurityRules...)
		}
	}
	return distinct(rules, func(rule infrav1.SecurityRule) string { return rule.Name })
}

// distinct keeps the first item of each Azure name, and drops those with none.
func distinct[T any](items []T, name func(T) string) []T {
	seen := map[string]bool{"": true}
	var kept []T
	for _, item := range items {
		if key := strings.ToLower(name(item)); !seen[key] {
			seen[key] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// attachedNames returns the distinct security groups or route tables to create.
// There are none in a vnet that the cluster does not own.
func (c *Cluster) attachedNames(name func(*subnet) string) []string {
	var names []string
	for _, s := range c.subnets {
		if c.pins.VnetOwned && !s.ofBastion {
			names = append(names, name(s))
		}
	}
	return distinct(names, func(name string) string { return name })
}

func securityGroupName(s *subnet) string { return s.SecurityGroup.Name }

func (c *Cluster) securityGroupID(name string) string {
	return armid.Network(c.VnetGroupID(), "networkSecurityGroups", name)
}

// SecurityGroups returns the subnets' network security groups, if the cluster owns the vnet.
func (c *Cluster) SecurityGroups() []*network.NetworkSecurityGroup {
	var groups []*network.NetworkSecurityGroup
	for _, name := range c.attachedNames(securityGroupName) {
		groups = append(groups, &network.NetworkSecurityGroup{
			ObjectMeta: c.ObjectMeta(c.securityGroupID(name)),
			Spec: network.NetworkSecurityGroup_Spec{
				AzureName: name,
				Owner:     aso.OwnedBy(c.VnetGroupID()),
				Location:  new(c.spec.Location),
				Tags:      c.tags("", name),
			},
		})
	}
	return groups
}

// SecurityRules returns the rules of the SecurityGroups.
func (c *Cluster) SecurityRules() []*network.NetworkSecurityGroupsSecurityRule {
	var rules []*network.NetworkSecurityGroupsSecurityRule
	for _, group := range c.attachedNames(securityGroupName) {
		owner := c.securityGroupID(group)
		for _, rule := range c.rulesOf(group) {
			rules = append(rules, &network.NetworkSecurityGroupsSecurityRule{
				ObjectMeta: c.ObjectMeta(armid.Child(owner, "securityRules", rule.Name)),
				Spec: network.NetworkSecurityGroupsSecurityRule_Spec{
					AzureName:                rule.Name,
					Owner:                    aso.OwnedBy(owner),
					Description:              aso.Optional(rule.Description),
					Protocol:                 new(network.SecurityRulePropertiesFormat_Protocol(rule.Protocol)),
					Direction:                new(network.SecurityRuleDirection(rule.Direction)),
					Access:                   new(network.SecurityRuleAccess(rule.Action)),
					Priority:                 new(int(rule.Priority)),
					SourceAddressPrefix:      aso.Optional(rule.Source),
					SourceAddressPrefixes:    slices.Clone(rule.Sources),
					SourcePortRange:          aso.Optional(rule.SourcePorts),
					DestinationAddressPrefix: aso.Optional(rule.Destination),
					DestinationPortRange:     aso.Optional(rule.DestinationPorts),
				},
			})
		}
	}
	return rules
}
