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

// ranges is a set of addresses, as prefixes that are in order and apart. A spec may hold 16,384, so it is searched and not walked.
type ranges []netip.Prefix

func rangesOf(cidrs ...[]string) (set ranges) {
	for _, prefix := range slices.SortedFunc(slices.Values(prefixes(slices.Concat(cidrs...))), netip.Prefix.Compare) {
		if len(set) == 0 || !set[len(set)-1].Overlaps(prefix) {
			set = append(set, prefix)
		}
	}
	return set
}

// meeting returns a range that overlaps the prefix. Two prefixes overlap only if one holds the other.
func (r ranges) meeting(prefix netip.Prefix) (netip.Prefix, bool) {
	i, _ := slices.BinarySearchFunc(r, prefix, netip.Prefix.Compare)
	for _, neighbour := range r[max(i-1, 0):min(i+1, len(r))] {
		if neighbour.Overlaps(prefix) {
			return neighbour, true
		}
	}
	return netip.Prefix{}, false
}

func (r ranges) overlaps(prefix netip.Prefix) bool {
	_, found := r.meeting(prefix)
	return found
}

func (r ranges) covers(inner netip.Prefix) bool {
	outer, found := r.meeting(inner)
	return found && outer.Bits() <= inner.Bits()
}

// assignable reports whether Azure can give the address to something in a subnet with these ranges.
func (r ranges) assignable(address string) bool {
	addr, err := netip.ParseAddr(address)
	prefix, found := r.meeting(netip.PrefixFrom(addr, addr.BitLen()))
	return err == nil && found && prefix.Contains(addr.Next()) && !addr.Less(nthAddress(prefix, reservedAddresses))
}

func hasIPv6(cidrs []string) bool {
	return slices.ContainsFunc(prefixes(cidrs), func(prefix netip.Prefix) bool { return prefix.Addr().Is6() })
}

func isIPv6(address string) bool {
	addr, err := netip.ParseAddr(address)
	return err == nil && addr.Is6()
}

// nthAddress counts from the start of the prefix, and stops short of its last address.
func nthAddress(prefix netip.Prefix, n int) netip.Addr {
	addr := prefix.Addr()
	for ; n > 0 && prefix.Contains(addr.Next().Next()); n-- {
		addr = addr.Next()
	}
	return addr
}
