package cluster

import (
	"fmt"
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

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

// certain is false for a default range until the subnet is known to be ours: an existing subnet's ranges replace it.
func (c *Cluster) certain(s *subnet) bool {
	return s.foreign || c.OwnsSubnet(s.Name) || len(s.given.CIDRBlocks) > 0
}

// vnetMayDiffer reports whether the vnet's ranges are only the default, and are likely to come from Azure or from a patch.
func (c *Cluster) vnetMayDiffer() bool {
	vnet := c.given.Spec.NetworkSpec.Vnet
	return len(prefixes(vnet.CIDRBlocks)) == 0 && len(c.pins.VnetCIDRs) == 0 && (vnet.MustExist || c.ofTemplate)
}

func (c *Cluster) validateRanges(f *findings.List) {
	cidrs := c.spec.NetworkSpec.Vnet.CIDRBlocks
	vnet, overlapped := rangesOf(cidrs), c.overlaps()
	for _, s := range c.subnets {
		path := s.path.Child("cidrBlocks")
		if s.foreign {
			warnIfOverridden(f, path, s.given.CIDRBlocks, s.CIDRBlocks)
			continue
		}
		if validateCIDRs(f, path, s.CIDRBlocks); (c.foreignVnet() && !c.OwnsSubnet(s.Name)) || (c.vnetMayDiffer() && !c.certain(s)) {
			continue
		}
		if i := slices.IndexFunc(s.ranges, func(prefix netip.Prefix) bool { return !vnet.covers(prefix) }); i >= 0 && !c.vnetMayDiffer() {
			// CAPZ checks only the first address, and does not check the bastion's subnet.
			outside := !s.ofBastion && !vnet.overlaps(s.ranges[i])
			f.AddOrWarn(outside || c.OwnsSubnet(s.Name), field.Invalid(path, s.ranges[i].String(),
				fmt.Sprintf("set a range inside the vnet's %v, or widen %s", cidrs, vnetPath.Child("cidrBlocks"))))
		}
		if other := overlapped[s]; other != nil {
			f.AddOrWarn(c.certain(s) && c.certain(other), field.Invalid(path, s.CIDRBlocks,
				fmt.Sprintf("overlaps %v of subnet %s; set a range that is free", other.CIDRBlocks, other.Name)))
		}
	}
}

// overlaps maps a subnet to an earlier one that it overlaps, if possible one whose ranges are certain.
func (c *Cluster) overlaps() map[*subnet]*subnet {
	type claim struct {
		netip.Prefix
		index int
	}
	var claims, enclosing []claim
	for i, s := range c.subnets {
		for _, prefix := range s.ranges {
			claims = append(claims, claim{prefix, i})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return a.Compare(b.Prefix) })
	found := map[*subnet]*subnet{}
	for _, inner := range claims {
		enclosing = slices.DeleteFunc(enclosing, func(outer claim) bool { return !outer.Overlaps(inner.Prefix) })
		for _, outer := range enclosing {
			earlier, later := c.subnets[min(outer.index, inner.index)], c.subnets[max(outer.index, inner.index)]
			if found[later] == nil || !c.certain(found[later]) {
				found[later] = earlier
			}
		}
		enclosing = append(enclosing, inner)
	}
	return found
}

// validateAddress waits for the real ranges of a subnet that the spec only names.
func (c *Cluster) validateAddress(f *findings.List, path *field.Path, address string, s *subnet) {
	_, err := netip.ParseAddr(address)
	unknown := !c.certain(s) && (c.given.Spec.NetworkSpec.Vnet.Name != "" || c.ofTemplate)
	// A CIDR that does not parse has a fault of its own.
	if len(s.ranges) > 0 && !s.ranges.assignable(address) && (err != nil || !unknown) {
		f.Add(field.Invalid(path, address, fmt.Sprintf(
			"use an address in %v of subnet %s, other than the first four and the last, which Azure keeps", s.CIDRBlocks, s.Name)))
	}
}
