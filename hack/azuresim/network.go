package azuresim

import (
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

var (
	networkNames = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]{0,78}\w)?$`)

	networkProtocol = protocol{
		create: answer{http.StatusCreated, withAsync | withRetryAfter, paceOperation, stateUpdating},
		update: answer{http.StatusOK, withAsync | withRetryAfter, paceOperation, stateUpdating},
		remove: slowDelete,
	}
	idempotentNetworkProtocol = protocol{networkProtocol.create, networkProtocol.update, slowDelete, true}
)

// networkKinds are vnets and what attaches to their subnets.
func networkKinds() []*kind {
	const subnets = "properties.subnets"
	return asNetworkKinds([]*kind{{
		name:     TypeVirtualNetwork,
		names:    regexp.MustCompile(`^[a-zA-Z0-9][\w.-]{0,62}\w$`),
		protocol: idempotentNetworkProtocol,
		inline:   inlineList{subnets, TypeSubnet},
		readOnly: []string{"properties.virtualNetworkPeerings"},
		verify:   verifyVirtualNetwork,
		show: func(s *store, r *resource, doc Document) {
			doc.Set("properties.virtualNetworkPeerings", s.renderAll(r.childrenOf(TypePeering)))
		},
	}, {
		name:     TypeSubnet,
		protocol: networkProtocol,
		readOnly: []string{"properties.ipConfigurations", "properties.privateEndpoints"},
		inUse:    badRequest("InUseSubnetCannotBeDeleted"),
		prepare:  prepareSubnet,
		show:     showSubnet,
	}, {
		name:      TypePeering,
		protocol:  networkProtocol,
		readOnly:  []string{"properties.peeringState"},
		immutable: []string{remoteNetwork},
		frozen:    badRequest("ChangingRemoteVirtualNetworkNotAllowed"),
		finish:    finishPeering,
		show:      showPeering,
	}, {
		name:     TypeSecurityGroup,
		protocol: idempotentNetworkProtocol,
		inline:   inlineList{"properties.securityRules", TypeSecurityRule},
		readOnly: []string{subnets},
		inUse:    badRequest("InUseNetworkSecurityGroupCannotBeDeleted"),
		verify:   verifySecurityGroup,
		show:     showUsers(subnets, TypeSubnet),
	}, {
		name:     TypeSecurityRule,
		protocol: networkProtocol,
		prepare:  prepareSecurityRule,
	}, {
		name:     TypeRouteTable,
		protocol: idempotentNetworkProtocol,
		inline:   inlineList{"properties.routes", TypeRoute},
		readOnly: []string{subnets},
		inUse:    badRequest("InUseRouteTableCannotBeDeleted"),
		show:     showUsers(subnets, TypeSubnet),
	}, {
		name:     TypeRoute,
		protocol: networkProtocol,
		prepare: func(w *write) error {
			return w.require(invalidFormat, "properties.addressPrefix", "properties.nextHopType")
		},
	}, {
		name:      TypeNATGateway,
		protocol:  idempotentNetworkProtocol,
		readOnly:  []string{subnets},
		immutable: []string{"zones"},
		frozen:    frozenZones,
		inUse:     badRequest("InUseNatGatewayCannotBeDeleted"),
		prepare: func(w *write) error {
			w.doc.setDefault("properties.idleTimeoutInMinutes", 4)
			return checkSingleZone(w)
		},
		show: showUsers(subnets, TypeSubnet),
	}})
}

var frozenZones = badRequest("ResourceAvailabilityZonesCannotBeModified")

// asNetworkKinds adds what the network provider's types have in common.
func asNetworkKinds(kinds []*kind) []*kind {
	for _, k := range kinds {
		topLevel := strings.Count(k.name, "/") == 1
		k.located, k.serial = topLevel, topLevel
		if k.names == nil {
			k.names = networkNames
		}
	}
	return kinds
}

func checkSingleZone(w *write) error {
	if len(w.doc.Strings("zones")) > 1 {
		return badRequest("ResourceCannotHaveMultipleZonesSpecified").errorf("%s can be in one zone only.", w.id)
	}
	return nil
}

// addressRanges returns the ranges of a vnet or subnet, and an error if one is not a CIDR block.
func addressRanges(doc Document) ([]netip.Prefix, error) {
	texts := slices.Concat(doc.Strings("properties.addressSpace.addressPrefixes"), doc.Strings("properties.addressPrefixes"))
	if len(texts) == 0 {
		texts = doc.Strings("properties.addressPrefix")
	}
	if len(texts) == 0 {
		return nil, badRequest("NoAddressPrefixOrPoolProvided").errorf("An address prefix is required.")
	}
	ranges := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		var err error
		if ranges[i], err = netip.ParsePrefix(text); err != nil {
			return nil, badRequest("InvalidAddressPrefixFormat").errorf("%q is not an address prefix.", text)
		}
		if masked := ranges[i].Masked(); masked != ranges[i] {
			return nil, badRequest("InvalidCIDRNotation").errorf("The prefix %s should be %s.", text, masked)
		}
	}
	return ranges, nil
}

// ranges returns the ranges of a stored vnet or subnet, which were checked on the way in.
func (v version) ranges() []netip.Prefix {
	ranges, _ := addressRanges(v.doc)
	return ranges
}

func covered(inner netip.Prefix, outer []netip.Prefix) bool {
	return slices.ContainsFunc(outer, func(p netip.Prefix) bool {
		return p.Bits() <= inner.Bits() && p.Contains(inner.Addr())
	})
}

func verifyVirtualNetwork(vnet *resource) error {
	space, err := addressRanges(vnet.doc)
	if err != nil {
		return err
	}
	var taken []netip.Prefix
	for _, subnet := range vnet.childrenOf(TypeSubnet) {
		for _, prefix := range subnet.ranges() {
			if !covered(prefix, space) {
				return badRequest("NetcfgSubnetRangeOutsideVnet").errorf(
					"The range %s of subnet %s is outside %s.", prefix, subnet.name, vnet.id)
			}
			if slices.ContainsFunc(taken, prefix.Overlaps) {
				return badRequest("NetcfgSubnetRangesOverlap").errorf(
					"The range %s of subnet %s overlaps another in %s.", prefix, subnet.name, vnet.id)
			}
			taken = append(taken, prefix)
		}
	}
	return nil
}

func prepareSubnet(w *write) error {
	w.doc.setDefault("properties.privateEndpointNetworkPolicies", "Disabled")
	w.doc.setDefault("properties.privateLinkServiceNetworkPolicies", "Enabled")
	ranges, err := addressRanges(w.doc)
	if err != nil {
		return err
	}
	for _, prefix := range ranges {
		if prefix.Addr().Is4() && prefix.Bits() > 29 || prefix.Addr().Is6() && prefix.Bits() != 64 {
			return badRequest("NetcfgInvalidSubnet").errorf("%s must be /29 or larger for IPv4, and /64 for IPv6.", prefix)
		}
	}
	for _, prefix := range w.old.ranges() {
		if !covered(prefix, ranges) && len(w.store.users[w.key]) > 0 {
			return badRequest("InUseSubnetCannotBeUpdated").errorf("%s is in use and must keep %s.", w.id, prefix)
		}
	}
	return nil
}

func showSubnet(s *store, r *resource, doc Document) {
	if configs := s.ipConfigsUsing(r, "properties.subnet.id"); len(configs) > 0 {
		doc.Set("properties.ipConfigurations", configs)
	}
	showUsers("properties.privateEndpoints", TypePrivateEndpoint)(s, r, doc)
}

const remoteNetwork = "properties.remoteVirtualNetwork.id"

func finishPeering(w *write) error {
	remote := w.store.target(w.doc, remoteNetwork)
	if remote == nil {
		return invalidReference.errorf("%s needs a remote virtual network that exists.", w.id)
	}
	for _, prefix := range remote.ranges() {
		if slices.ContainsFunc(w.parent.ranges(), prefix.Overlaps) {
			return badRequest("VnetAddressSpacesOverlap").errorf("%s and %s overlap in %s.", w.parent.id, remote.id, prefix)
		}
	}
	if holder := w.claim(claim{w.parentKey, remote.key}); holder != nil {
		return badRequest("AnotherPeeringAlreadyReferencesRemoteVnet").errorf("%s already peers with %s.", holder.id, remote.id)
	}
	return nil
}

func showPeering(s *store, r *resource, doc Document) {
	state := "Initiated"
	if remote := s.target(r.doc, remoteNetwork); remote == nil {
		state = "Disconnected"
	} else if s.holders[claim{remote.key, r.parentKey}] != nil {
		state = "Connected"
	}
	doc.Set("properties.peeringState", state)
}

func prepareSecurityRule(w *write) error {
	missing := badRequest("SecurityRuleParametersMissing")
	if err := w.require(missing, "properties.access", "properties.direction", "properties.protocol"); err != nil {
		return err
	}
	if priority := w.doc.Int("properties.priority"); priority < 100 || priority > 4096 {
		return badRequest("SecurityRuleInvalidPriority").errorf("The priority of %s must be from 100 to 4096.", w.id)
	}
	return nil
}

func verifySecurityGroup(group *resource) error {
	taken := map[string]string{}
	for _, rule := range group.childrenOf(TypeSecurityRule) {
		slot := strings.ToLower(fmt.Sprint(rule.doc.String("properties.direction"), rule.doc.Int("properties.priority")))
		if other, ok := taken[slot]; ok {
			return badRequest("SecurityRuleConflict").errorf(
				"The rules %s and %s of %s have the same priority and direction.", other, rule.name, group.id)
		}
		taken[slot] = rule.name
	}
	return nil
}
