package azuresim

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"
)

// endpointKinds are the network types that hold an address.
func endpointKinds() []*kind {
	quick := func(headers headerSet) protocol {
		return protocol{
			create: answer{http.StatusCreated, headers, paceQuick, stateUpdating},
			update: answer{http.StatusOK, headers, paceQuick, stateUpdating},
			remove: slowDelete,
		}
	}
	return asNetworkKinds([]*kind{{
		name:      TypePublicIP,
		protocol:  networkProtocol,
		readOnly:  []string{"properties.ipConfiguration", "properties.natGateway"},
		immutable: []string{"zones"},
		frozen:    frozenZones,
		inUse:     badRequest("PublicIPAddressCannotBeDeleted"),
		exclusive: badRequest("PublicIPAddressInUse"),
		prepare:   preparePublicIP,
		show:      showPublicIP,
	}, {
		name:     TypeLoadBalancer,
		protocol: quick(withAsync),
		inline:   inlineList{"properties.inboundNatRules", TypeInboundNATRule},
		parts: []string{
			"frontendIPConfigurations", "backendAddressPools", "loadBalancingRules", "probes", "outboundRules",
			"inboundNatPools",
		},
		ipConfigs: "properties.frontendIPConfigurations",
		readOnly:  []string{"properties.backendAddressPools.properties.backendIPConfigurations"},
		immutable: []string{"sku.name"},
		frozen:    badRequest("LoadBalancerSkuCannotBeChanged"),
		inUse:     badRequest("LoadBalancerInUse"),
		verify:    verifyLoadBalancer,
		show:      showLoadBalancer,
	}, {
		name:      TypeInboundNATRule,
		protocol:  quick(withAsync),
		readOnly:  []string{"properties.backendIPConfiguration"},
		inUse:     badRequest("InboundNatRuleInUse"),
		exclusive: badRequest("InboundNatRuleInUse"),
		prepare:   prepareNATRule,
		show: func(s *store, r *resource, doc Document) {
			for _, config := range s.ipConfigsUsing(r, "properties.loadBalancerInboundNatRules.id") {
				doc.Set("properties.backendIPConfiguration", config)
			}
		},
	}, {
		name:      TypeNIC,
		protocol:  quick(0),
		parts:     []string{"ipConfigurations"},
		ipConfigs: "properties.ipConfigurations",
		readOnly:  []string{"properties.virtualMachine"},
		missing:   notFound("NotFound"),
		inUse:     badRequest("NicInUse"),
		exclusive: badRequest("NicInUse"),
		prepare:   prepareNIC,
		show: func(s *store, r *resource, doc Document) {
			for _, vm := range s.usersOf(r, TypeVM) {
				doc.Set("properties.virtualMachine.id", vm.id)
			}
		},
	}, {
		name:      TypeBastionHost,
		protocol:  networkProtocol,
		parts:     []string{"ipConfigurations"},
		ipConfigs: "properties.ipConfigurations",
		secret:    []string{"properties.ipConfigurations." + privateIP},
		prepare:   prepareBastion,
	}, {
		name:      TypePrivateEndpoint,
		protocol:  idempotentNetworkProtocol,
		parts:     []string{"privateLinkServiceConnections", "manualPrivateLinkServiceConnections"},
		immutable: []string{"properties.subnet.id"},
		prepare:   preparePrivateEndpoint,
	}, {
		name:      TypePrivateLink,
		protocol:  idempotentNetworkProtocol,
		parts:     []string{"ipConfigurations"},
		ipConfigs: "properties.ipConfigurations",
		finish:    finishPrivateLink,
	}})
}

var dnsLabels = regexp.MustCompile(`^[a-z][a-z0-9-]{1,61}[a-z0-9]$`)

func preparePublicIP(w *write) error {
	if w.doc.String("sku.name") == "Standard" && w.doc.String("properties.publicIPAllocationMethod") != "Static" {
		return badRequest("StandardSkuPublicIPAddressesMustBeStatic").errorf("%s must be Static.", w.id)
	}
	w.store.publicIPs++
	n := w.store.publicIPs
	address := netip.AddrFrom4([4]byte{198, 18 + byte(n>>16&1), byte(n >> 8), byte(n)}).String()
	if w.doc.String("properties.publicIPAddressVersion") == "IPv6" {
		address = fmt.Sprintf("2001:db8::%x", uint16(n))
	}
	w.assign("properties.ipAddress", address)

	label := w.doc.String("properties.dnsSettings.domainNameLabel")
	if label == "" {
		return nil
	}
	if !dnsLabels.MatchString(label) {
		return badRequest("InvalidDomainNameLabel").errorf("The label %q must match %s.", label, dnsLabels)
	}
	fqdn := label + "." + w.location() + "." + publicDNSSuffix(w.location())
	w.doc.Set("properties.dnsSettings.fqdn", fqdn)
	// Azure keeps labels unique in a region. The subscription is the scope here, so that tests stay apart.
	if holder := w.claim(claim{w.subscription, fqdn}); holder != nil {
		return badRequest("DnsRecordInUse").errorf("%s is already used by %s.", fqdn, holder.id)
	}
	return nil
}

func showPublicIP(s *store, r *resource, doc Document) {
	for _, config := range s.ipConfigsUsing(r, "properties.publicIPAddress.id") {
		doc.Set("properties.ipConfiguration", config)
	}
	for _, gateway := range s.usersOf(r, TypeNATGateway) {
		doc.Set("properties.natGateway.id", gateway.id)
	}
}

const (
	frontendID   = "properties.frontendIPConfiguration.id"
	backendPools = "properties.loadBalancerBackendAddressPools"
)

// frontendSlot is what no two rules of a load balancer may share. It is empty for a rule with no single port.
func frontendSlot(rule Document) string {
	port := rule.Int("properties.frontendPort")
	if port == 0 {
		return ""
	}
	return strings.ToLower(fmt.Sprintf("%s port %d of %s", rule.String("properties.protocol"), port, rule.String(frontendID)))
}

func prepareNATRule(w *write) error {
	if w.origin == fromLoad {
		w.store.edit(w.resource, func(v *version) { v.loadedSlot = frontendSlot(w.doc) })
	}
	return w.require(invalidFormat, frontendID)
}

// verifyLoadBalancer refuses two rules in one slot. It spares NAT rules that were loaded so, because bodies that were
// captured from a laxer stand-in for Azure hold such pairs.
func verifyLoadBalancer(lb *resource) error {
	var slots []string
	taken := map[string]bool{}
	for _, rule := range lb.doc.Objects("properties.loadBalancingRules") {
		slots = append(slots, frontendSlot(rule))
	}
	for _, rule := range lb.childrenOf(TypeInboundNATRule) {
		if slot := frontendSlot(rule.doc); slot == rule.loadedSlot {
			taken[slot] = true
		} else {
			slots = append(slots, slot)
		}
	}
	for _, slot := range slots {
		if slot != "" && taken[slot] {
			return badRequest("RulesUseSameFrontendPortAndProtocol").errorf("Two rules use %s.", slot)
		}
		taken[slot] = true
	}
	return nil
}

func showLoadBalancer(s *store, lb *resource, doc Document) {
	for _, pool := range doc.Objects("properties.backendAddressPools") {
		if members := s.ipConfigsNaming(lb, backendPools+".id", pool.String("id")); len(members) > 0 {
			pool.Set("properties.backendIPConfigurations", members)
		}
	}
}

func prepareNIC(w *write) error {
	configs := w.doc.Objects(w.kind.ipConfigs)
	if len(configs) == 0 || len(w.doc.Strings(w.kind.ipConfigs+".properties.subnet.id")) != len(configs) {
		return invalidFormat.errorf("%s needs IP configurations, each with a subnet.", w.id)
	}
	if len(configs) == 1 {
		configs[0].Set("properties.primary", true)
	}
	if primary(configs) == nil {
		return badRequest("NetworkInterfaceMustHaveOnePrimaryIpConfiguration").errorf("%s needs one primary IP configuration.", w.id)
	}
	return nil
}

// primary returns the only element of a list, or the only one that is marked primary, or nil.
func primary(list []Document) Document {
	if len(list) > 1 {
		list = slices.DeleteFunc(slices.Clone(list), func(d Document) bool { return !d.Bool("properties.primary") })
	}
	if len(list) != 1 {
		return nil
	}
	return list[0]
}

func prepareBastion(w *write) error {
	if subnet := w.doc.String(w.kind.ipConfigs + ".properties.subnet.id"); path.Base(subnet) != "AzureBastionSubnet" {
		return badRequest("BastionHostSubnetNameInvalid").errorf("The subnet of %s must be named AzureBastionSubnet.", w.id)
	}
	return nil
}

func preparePrivateEndpoint(w *write) error {
	const status = "properties.privateLinkServiceConnectionState.status"
	for _, connection := range w.doc.Objects("properties.privateLinkServiceConnections") {
		connection.Set(status, "Approved")
	}
	// A manual connection waits until a test approves it with Update.
	const manual = "properties.manualPrivateLinkServiceConnections"
	for _, connection := range w.doc.Objects(manual) {
		old := named(w.old.doc.Objects(manual), connection.String("name"))
		if w.origin == fromRequest || !connection.Has(status) {
			connection.Set(status, cmp.Or(old.String(status), "Pending"))
		}
	}
	// Azure's own services have members, and a user's private link service has none.
	service := strings.ToLower(w.doc.String("properties.privateLinkServiceConnections.properties.privateLinkServiceId") + w.doc.String(manual+".properties.privateLinkServiceId"))
	for _, config := range w.doc.Objects("properties.ipConfigurations") {
		complete := config.Has("properties.groupId") && config.Has("properties.memberName")
		if !complete && w.origin == fromRequest && !strings.Contains(service, strings.ToLower(TypePrivateLink)) {
			return badRequest("PrivateEndpointIpConfigurationMissingMemberNamesRequiredByFps").errorf("Each static address of %s needs a groupId and a memberName.", w.id)
		}
	}
	return w.require(invalidFormat, "properties.subnet.id")
}

func finishPrivateLink(w *write) error {
	const frontends = "properties.loadBalancerFrontendIpConfigurations.id"
	for _, config := range w.doc.Objects(w.kind.ipConfigs) {
		if subnet := w.store.target(config, "properties.subnet.id"); subnet != nil && subnet.doc.String("properties.privateLinkServiceNetworkPolicies") != "Disabled" {
			return badRequest("PrivateLinkServiceCannotBeCreatedInSubnetThatHasNetworkPoliciesEnabled").errorf("%s has its network policies enabled.", subnet.id)
		}
	}
	for _, frontend := range w.doc.Strings(frontends) {
		if holder := w.claim(claim{keyOf(frontend), TypePrivateLink}); holder != nil {
			return badRequest("LoadBalancerFrontendIpConfigurationIsAlreadyInUse").errorf("%s is already used by %s.", frontend, holder.id)
		}
	}
	w.assign("properties.alias", w.name+"."+newUUID()+"."+w.location()+".azure.privatelinkservice")
	return w.require(invalidFormat, frontends, w.kind.ipConfigs+".properties.subnet.id")
}
