package asoservice

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// Discover may run on a cache that still shows an object that someone deleted a moment ago. Delete would then never
// learn of its resource. So the objects that Discover relied on are remembered until we remove them ourselves.

// discoveries maps the UID of each such object to its service.
type discoveries map[types.UID]string

func (p *pass) noteDiscovered() {
	found := discoveries{}
	for _, s := range p.steps {
		for _, it := range s.items {
			if !it.Terminating() {
				found[it.UID] = s.name
			}
		}
	}
	p.client.discovered.Set(p.owner.GetUID(), found, time.Hour)
}

func (c *Client) discoveriesOf(owner types.UID) discoveries {
	found, _ := c.discovered.Get(owner)
	known, _ := found.(discoveries)
	return known
}

// lostSinceDiscovery reports whether someone else has deleted one of those objects.
func (p *pass) lostSinceDiscovery() bool {
	services, intact := map[string]bool{}, map[types.UID]bool{}
	for _, s := range p.steps {
		services[s.name] = true
		for _, it := range s.items {
			intact[it.UID] = !it.Terminating() || it.record.Phase == state.Leaving
		}
	}
	for uid, service := range p.client.discoveriesOf(p.owner.GetUID()) {
		if services[service] && !intact[uid] {
			return true
		}
	}
	return false
}
