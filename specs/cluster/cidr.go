package cluster

import (
	"net/netip"
	"slices"
)

// Azure keeps a subnet's first four addresses, and its last, for itself.
const reservedAddresses = 4

// prefixes parses CIDRs. It leaves out those that do not parse, which validation reports.
func prefixes(cidrs []string) []netip.Prefix {
	var parsed []netip.Prefix
	for _, cidr := range cidrs {
		if prefix, err := netip.ParsePrefix(cidr); err == nil {
			parsed = append(parsed, prefix.Masked())
		}
	}
	return parsed
}

func hasIPv6(cidrs []string) bool {
	return slices.ContainsFunc(prefixes(cidrs), func(prefix netip.Prefix) bool { return prefix.Addr().Is6() })
}

func isIPv6(address string) bool {
	addr, err := netip.ParseAddr(address)
	return err == nil && addr.Is6()
}

func cidrsOverlap(a, b []string) bool {
	return slices.ContainsFunc(prefixes(a), func(prefix netip.Prefix) bool {
		return slices.ContainsFunc(prefixes(b), prefix.Overlaps)
	})
}

// cidrsCover reports whether one of the CIDRs holds all of inner.
func cidrsCover(cidrs []string, inner netip.Prefix) bool {
	return slices.ContainsFunc(prefixes(cidrs), func(outer netip.Prefix) bool {
		return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
	})
}

// assignable reports whether Azure can give the address to something in a subnet with these CIDRs.
func assignable(cidrs []string, address string) bool {
	addr, err := netip.ParseAddr(address)
	return err == nil && slices.ContainsFunc(prefixes(cidrs), func(prefix netip.Prefix) bool {
		return prefix.Contains(addr) && prefix.Contains(addr.Next()) && !addr.Less(nthAddress(prefix, reservedAddresses))
	})
}

// nthAddress counts from the start of the prefix, and stops short of its last address.
func nthAddress(prefix netip.Prefix, n int) netip.Addr {
	addr := prefix.Addr()
	for ; n > 0 && prefix.Contains(addr.Next().Next()); n-- {
		addr = addr.Next()
	}
	return addr
}
