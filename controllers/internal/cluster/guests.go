package cluster

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// inheritGuests is for a cluster that CAPZ made. CAPZ wrote every peering and record that the spec asks for.
func (s *session) inheritGuests() {
	if owner.HasPins(s.Stored) || !s.AzureCluster.Status.Provisioned() {
		return
	}
	s.storeGuests(sets.New(slices.Concat(
		resources.IDs(s.in.Specs.Peerings()), resources.IDs(s.in.Specs.PrivateDNSARecords()), resources.IDs(s.in.Specs.PrivateDNSAAAARecords()),
	)...))
}

// noteGuests takes the objects that the table has met. If that was all of them, no other is a guest any more.
func (s *session) noteGuests(live []asoservice.Object, complete bool) {
	guests := sets.New[string]()
	if !complete {
		guests.Insert(owner.IDList(s.AzureCluster, owner.GuestsAnnotation)...)
	}
	for _, obj := range live {
		switch id, seen := resources.ID(obj), asoservice.Observe(obj); {
		case seen.Absent || asoservice.StateOf(obj) == asoservice.Foreign:
			guests.Delete(id)
		case asoservice.IsGuest(obj):
			guests.Insert(id)
		}
	}
	s.storeGuests(guests)
}

func (s *session) storeGuests(guests sets.Set[string]) {
	if _, stored := s.AzureCluster.Annotations[owner.GuestsAnnotation]; stored || len(guests) > 0 {
		s.Annotate(owner.GuestsAnnotation, strings.Join(sets.List(guests), ","))
	}
}
