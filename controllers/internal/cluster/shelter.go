package cluster

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// includes reports whether an ASO object is the cluster's, or one of its machines' or pools'.
func (s *session) includes(obj client.Object) bool {
	return obj.GetNamespace() == s.Object.GetNamespace() && obj.GetLabels()[clusterv1.ClusterNameLabel] == s.ClusterName
}

// findDoomed notes the group that takes its contents along, and the resources of ours that another cluster's lie in.
// Those stay, whatever any annotation says.
func (s *session) findDoomed(ctx context.Context) (err error) {
	if s.Doomed, err = s.DoomedGroup(ctx); err != nil {
		return err
	}
	groups, err := s.ownGroups(ctx)
	entries, entriesErr := s.ASO.EntryObjects(ctx, s.AzureCluster, resources.EntryKindsOf(s.AzureCluster))
	groups = append(groups, resources.OurIDs(slices.DeleteFunc(entries, func(entry client.Object) bool { return kinds.Of(entry).Kind != "ResourceGroup" }))...)
	s.in.Sheltering, err = sets.New[string](), errors.Join(err, entriesErr)
	for _, group := range groups {
		objects, listErr := s.ASO.InGroup(ctx, group)
		err = errors.Join(err, listErr)
		own := sets.New[string]()
		for _, obj := range objects {
			if s.includes(obj) && resources.Ours(obj) {
				own.Insert(strings.ToLower(resources.ID(obj)))
			}
		}
		for _, obj := range objects {
			id := strings.ToLower(resources.ID(obj))
			if s.includes(obj) || own.Has(id) || asoservice.StateOf(obj) == asoservice.Probing || asoservice.Observe(obj).Absent {
				continue
			}
			if _, first := s.firstTry("keep " + group); first {
				s.ASO.Event(s.Object, nil, corev1.EventTypeNormal, reasonKept, fmt.Sprintf(
					"ResourceGroup %s stays, since Cluster %s/%s has %s in it", path.Base(group), obj.GetNamespace(), owner.ClusterNameOf(obj), asoservice.AzureName(obj)))
			}
			s.in.Sheltering.Insert(strings.ToLower(group), asoservice.ParentID(obj))
		}
	}
	err = errors.Join(err, s.shelterShared(ctx, groups))
	if group := specs.WithID(s.seen.groups, s.Doomed); s.in.Sheltering.Has(strings.ToLower(s.Doomed)) && (group == nil || !asoservice.Observe(group).Deleting) {
		s.Doomed = ""
	}
	return err
}

// shelterShared keeps the zones, links and peerings of ours, wherever they lie, that a cluster of another name uses.
func (s *session) shelterShared(ctx context.Context, ownGroups []string) error {
	zones, zonesErr := asoservice.List[*privatedns.PrivateDnsZone](ctx, s.ASO, s.AzureCluster)
	links, linksErr := asoservice.List[*privatedns.PrivateDnsZonesVirtualNetworkLink](ctx, s.ASO, s.AzureCluster)
	peerings, err := asoservice.List[*network.VirtualNetworksVirtualNetworkPeering](ctx, s.ASO, s.AzureCluster)
	err = errors.Join(err, zonesErr, linksErr)
	for _, id := range slices.Concat(resources.OurIDs(zones), resources.OurIDs(links), resources.OurIDs(peerings)) {
		users, listErr := s.ASO.WithID(ctx, id)
		err = errors.Join(err, listErr)
		for _, user := range users {
			if owner.ClusterNameOf(user) == s.ClusterName || asoservice.Observe(user).Absent || owner.Deleting(user) {
				continue
			}
			if _, first := s.firstTry("keep " + id); first {
				s.ASO.Event(s.Object, nil, corev1.EventTypeNormal, reasonKept, fmt.Sprintf("%s stays, since Cluster %s/%s uses it", id, user.GetNamespace(), owner.ClusterNameOf(user)))
			}
			s.in.Sheltering.Insert(strings.ToLower(id), asoservice.ParentID(user))
			for _, group := range ownGroups {
				if resources.Within(id, group) {
					s.in.Sheltering.Insert(strings.ToLower(group))
				}
			}
		}
	}
	return err
}
