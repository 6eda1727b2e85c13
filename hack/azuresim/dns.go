package azuresim

import (
	"net/http"
	"net/netip"
	"regexp"
)

func dnsKinds() []*kind {
	const linkedNetwork = "properties.virtualNetwork.id"
	accepted := protocol{
		create: answer{http.StatusAccepted, withAll, paceOperation, stateCreating},
		update: answer{http.StatusAccepted, withAll, paceOperation, stateUpdating},
		remove: slowDelete,
	}
	record := func(name, addresses string, valid func(netip.Addr) bool) *kind {
		return &kind{name: name, protocol: synchronous, stateless: true, prepare: func(w *write) error {
			for _, text := range w.doc.Strings(addresses) {
				if address, _ := netip.ParseAddr(text); !valid(address) {
					return badRequest("BadRequest").errorf("%q is not a valid address for %s.", text, w.id)
				}
			}
			w.doc.Set("properties.fqdn", w.name+"."+w.parent.name+".")
			return nil
		}}
	}
	return []*kind{
		{
			name:     TypeDNSZone,
			names:    regexp.MustCompile(`^[\w-]{1,63}(\.[\w-]{1,63})+$`),
			protocol: accepted,
			located:  true,
			prepare:  checkGlobal,
		},
		{
			name:      TypeDNSLink,
			names:     networkNames,
			protocol:  accepted,
			located:   true,
			immutable: []string{linkedNetwork},
			frozen:    badRequest("BadRequest"),
			prepare:   checkGlobal,
			finish: func(w *write) error {
				// A vnet can be linked to one zone of a given name only.
				if holder := w.claim(claim{keyOf(w.doc.String(linkedNetwork)), keyOf(w.parent.name)}); holder != nil {
					return conflict("Conflict").errorf("%s already links that network to a zone of this name.", holder.id)
				}
				w.doc.Set("properties.virtualNetworkLinkState", "Completed")
				return w.require(badRequest("BadRequest"), linkedNetwork)
			},
		},
		record(TypeARecord, "properties.aRecords.ipv4Address", netip.Addr.Is4),
		record(TypeAAAARecord, "properties.aaaaRecords.ipv6Address", netip.Addr.Is6),
		{name: TypeCNAMERecord, protocol: synchronous, stateless: true},
	}
}

func checkGlobal(w *write) error {
	if w.doc.String("location") != "global" {
		return badRequest("LocationNotAvailableForResourceType").errorf("The location of %s must be global.", w.id)
	}
	return nil
}
