package owner

import (
	"context"
	"errors"

	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// An availability set is shared, so the AzureCluster owns its object. An externally managed AzureCluster may go before
// its machines, so there the Cluster is the owner.

// SetOwners returns who should own the cluster's availability sets, and who else may. Either may be nil.
func (s *Session) SetOwners() (rightful, other client.Object) {
	if s.AzureCluster != nil {
		rightful = s.AzureCluster
	}
	if s.Cluster != nil {
		other = s.Cluster
	}
	if s.Cluster != nil && (s.AzureCluster == nil || s.External()) {
		return other, rightful
	}
	return rightful, other
}

func (s *Session) RehomeAvailabilitySets(ctx context.Context) error {
	rightful, other := s.SetOwners()
	if other == nil {
		return nil
	}
	sets, err := asoservice.List[*computeset.AvailabilitySet](ctx, s.ASO, other)
	for _, set := range sets {
		if set.Labels[asoservice.ServiceLabel] != asoservice.Inherited && !Deleting(set) {
			err = errors.Join(err, s.ASO.HandOver(ctx, resources.Base{Object: other, Stamps: s.marks()}, set, rightful))
		}
	}
	return err
}
