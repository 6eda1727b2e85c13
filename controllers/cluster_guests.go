package controllers

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// guestsAnnotation lists the cluster's resources that take no tags and lie in someone else's: a subnet in the user's
// vnet, say. Nothing in Azure says that they are ours, so they are remembered here as well as on their ASO objects.
const guestsAnnotation = prefix + "guests"

// inheritGuests is for a cluster that CAPZ made. CAPZ wrote every peering and record that the spec asks for.
func (s *clusterScope) inheritGuests() {
	if hasPins(s.stored) || !s.provisioned() {
		return
	}
	s.storeGuests(sets.New(slices.Concat(
		idsOf(s.specs.Peerings()), idsOf(s.specs.PrivateDNSARecords()), idsOf(s.specs.PrivateDNSAAAARecords()),
	)...))
}

// noteGuests takes the objects that the plan has met. If that was all of them, no other is a guest any more.
func (s *clusterScope) noteGuests(complete bool) {
	guests := sets.New[string]()
	if !complete {
		guests.Insert(idList(s.azureCluster, guestsAnnotation)...)
	}
	for _, obj := range s.met {
		switch id, seen := idOf(obj), asoservice.Observe(obj); {
		case seen.Absent || asoservice.StateOf(obj) == asoservice.Foreign:
			guests.Delete(id)
		case asoservice.IsGuest(obj):
			guests.Insert(id)
		}
	}
	s.storeGuests(guests)
}

func (s *clusterScope) storeGuests(guests sets.Set[string]) {
	if _, stored := s.azureCluster.Annotations[guestsAnnotation]; stored || len(guests) > 0 {
		s.annotate(guestsAnnotation, strings.Join(sets.List(guests), ","))
	}
}

func idsOf[T asoservice.Object](objects []T) (ids []string) {
	for _, obj := range objects {
		ids = append(ids, idOf(obj))
	}
	return ids
}
