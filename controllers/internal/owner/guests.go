package owner

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// noteGuests takes the objects that the table has met. If that was all of them, no other is a guest any more.
func (s *Session) noteGuests(live []client.Object, complete bool) {
	guests, marks := sets.New[string](), s.marks()
	if !complete {
		guests.Insert(IDList(s.Object, GuestsAnnotation)...)
	}
	for _, obj := range live {
		switch id, seen := resources.ID(obj), asoservice.Observe(obj); {
		case seen.Absent || seen.State == asoservice.Foreign:
			guests.Delete(id)
		// A VM proves its own resources.
		case asoservice.IsGuest(obj) && (s.Object == s.AzureCluster || asoservice.IsEntry(obj)), marks.Unmarked(obj):
			guests.Insert(id)
		}
	}
	s.StoreGuests(guests)
}

func (s *Session) StoreGuests(guests sets.Set[string]) {
	if _, stored := s.Object.GetAnnotations()[GuestsAnnotation]; stored || len(guests) > 0 {
		s.Annotate(GuestsAnnotation, strings.Join(sets.List(guests), ","))
	}
}
