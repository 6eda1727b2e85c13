package owner

import (
	"context"
	"errors"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// findAdoptsTagged judges the root as its own session does, since a machine may be served first.
func (s *Session) findAdoptsTagged(ctx context.Context) error {
	var objects []client.Object
	if s.AzureCluster != nil {
		// CAPZ has one object for a group that several clusters share, so the others have only their subnets.
		groups, groupsErr := asoservice.List[*resources.Group](ctx, s.ASO, s.AzureCluster)
		subnets, err := asoservice.List[*network.VirtualNetworksSubnet](ctx, s.ASO, s.AzureCluster)
		if err = errors.Join(groupsErr, err); err != nil {
			return err
		}
		objects = append(asObjects(groups), asObjects(subnets)...)
	}
	paused, judged := s.Cluster != nil && ptr.Deref(s.Cluster.Spec.Paused, false), resources.HistoryOf(s.Object, s.Root)
	if judged == s.Object {
		judged = s.Stored // It still has CAPZ's conditions.
	}
	if s.AdoptsTagged = resources.AdoptsTagged(judged, objects, paused); s.AdoptsTagged || !resources.FollowsSiblings(s.Object, s.Root) {
		return nil
	}
	members, err := s.Members(ctx, s.Object.GetNamespace(), s.ClusterName)
	s.AdoptsTagged = resources.AnyAdoptsTagged(members, paused)
	return err
}

// noteAdoptsTagged stores the finding, since serving the object wipes out the signs that it rests on.
func (s *Session) noteAdoptsTagged() {
	if s.AdoptsTagged && resources.HistoryOf(s.Object, s.Root) == s.Object {
		s.Annotate(infrav1.AdoptTaggedAnnotation, "true")
	}
}

func asObjects[T client.Object](typed []T) (all []client.Object) {
	for _, obj := range typed {
		all = append(all, obj)
	}
	return all
}
