package azuresim

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
)

const (
	privateIP        = "properties.privateIPAddress"
	allocationMethod = "properties.privateIPAllocationMethod"
)

// assignAddresses gives each IP configuration in a subnet its private IP.
func assignAddresses(w *write) error {
	if w.kind.ipConfigs == "" {
		return nil
	}
	// Addresses that are asked for or already held go first, so that no new one takes their place.
	var fresh []Document
	for _, config := range w.doc.Objects(w.kind.ipConfigs) {
		subnet := w.store.target(config, "properties.subnet.id")
		if subnet == nil {
			continue
		}
		config.setDefault(allocationMethod, "Dynamic")
		config.setDefault("properties.privateIPAddressVersion", "IPv4")
		if config.String(allocationMethod) == "Static" {
			if err := w.claimStaticAddress(subnet, config.String(privateIP)); err != nil {
				return err
			}
		} else if !w.keepAddress(subnet, config) {
			fresh = append(fresh, config)
		}
	}
	for _, config := range fresh {
		if err := w.allocateAddress(w.store.target(config, "properties.subnet.id"), config); err != nil {
			return err
		}
	}
	return nil
}

func (w *write) claimStaticAddress(subnet *resource, text string) error {
	address, err := netip.ParseAddr(text)
	if err != nil {
		return badRequest("InvalidPrivateIPAddressFormat").errorf("%q is not an IP address.", text)
	}
	ranges := subnet.ranges()
	i := slices.IndexFunc(ranges, func(p netip.Prefix) bool { return p.Contains(address) })
	if i < 0 {
		return badRequest("PrivateIPAddressNotInSubnet").errorf("%s is outside %s.", address, subnet.id)
	}
	if !usable(ranges[i], address) {
		return badRequest("PrivateIPAddressInReservedRange").errorf("%s is reserved in %s.", address, subnet.id)
	}
	if holder := w.claim(claim{subnet.key, address.String()}); holder != nil {
		return badRequest("PrivateIPAddressInUse").errorf("%s is already used by %s.", address, holder.id)
	}
	return nil
}

// keepAddress lets a dynamic configuration keep the address that it had, or that was loaded with it.
func (w *write) keepAddress(subnet *resource, config Document) bool {
	if w.origin == fromLoad && config.Has(privateIP) {
		w.claim(claim{subnet.key, config.String(privateIP)})
		return true
	}
	for _, old := range w.old.doc.Objects(w.kind.ipConfigs) {
		same := strings.EqualFold(old.String("name"), config.String("name")) &&
			w.store.target(old, "properties.subnet.id") == subnet
		if same && w.claim(claim{subnet.key, old.String(privateIP)}) == nil {
			config.Set(privateIP, old.String(privateIP))
			return true
		}
	}
	return false
}

func (w *write) allocateAddress(subnet *resource, config Document) error {
	family := config.String("properties.privateIPAddressVersion")
	for _, prefix := range subnet.ranges() {
		if prefix.Addr().Is6() != (family == "IPv6") {
			continue
		}
		for address := firstUsable(prefix); usable(prefix, address); address = address.Next() {
			if w.claim(claim{subnet.key, address.String()}) == nil {
				config.Set(privateIP, address.String())
				return nil
			}
		}
	}
	return badRequest("SubnetIsFull").errorf("%s has no free %s address.", subnet.id, family)
}

// Azure reserves the first four addresses of a subnet, and the last.
func firstUsable(prefix netip.Prefix) netip.Addr { return prefix.Addr().Next().Next().Next().Next() }

func usable(prefix netip.Prefix, address netip.Addr) bool {
	return !address.Less(firstUsable(prefix)) && prefix.Contains(address.Next())
}

// ipConfigsUsing returns links to the IP configurations that name r at path.
func (s *store) ipConfigsUsing(r *resource, path string) []Document {
	return s.ipConfigsNaming(r, path, r.id)
}

// ipConfigsNaming returns links to the IP configurations that have id, which is r or a part of it, at path.
func (s *store) ipConfigsNaming(r *resource, path, id string) []Document {
	var links []Document
	for _, user := range sorted(slices.Collect(maps.Keys(s.users[r.key]))) {
		_, list := splitLast(user.kind.ipConfigs)
		for _, config := range user.doc.Objects(user.kind.ipConfigs) {
			if list != "" && containsFold(config.Strings(path), id) {
				links = append(links, Document{"id": user.id + "/" + list + "/" + config.String("name")})
			}
		}
	}
	return links
}

func containsFold(list []string, wanted string) bool {
	return slices.ContainsFunc(list, func(s string) bool { return strings.EqualFold(s, wanted) })
}
