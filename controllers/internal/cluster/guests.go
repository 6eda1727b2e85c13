package cluster

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// inheritGuests is for a cluster that CAPZ made. CAPZ wrote every peering and record that the spec asks for.
func (s *session) inheritGuests() {
	if owner.HasPins(s.Stored) || !s.AzureCluster.Status.Provisioned() {
		return
	}
	s.StoreGuests(sets.New(slices.Concat(
		resources.IDs(s.in.Specs.Peerings()), resources.IDs(s.in.Specs.PrivateDNSARecords()), resources.IDs(s.in.Specs.PrivateDNSAAAARecords()),
	)...))
}
