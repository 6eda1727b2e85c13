package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// namedByMachines returns the resources that have to stay because a machine, a pool, a template or a patch names them.
func (s *session) namedByMachines(ctx context.Context, groups []string) (ids []string, _ error) {
	templates := &infrav1.AzureMachineTemplateList{}
	members, err := s.Members(ctx, s.AzureCluster.Namespace, s.ClusterName)
	err = errors.Join(err, s.Find(ctx, templates, s.AzureCluster.Namespace, owner.ByCluster, s.ClusterName))
	for i := range templates.Items {
		ids = append(ids, machinespec.NamedResources(&templates.Items[i].Spec.Template.Spec)...)
	}
	ownSets := sets.New[string]()
	ids = append(ids, extra.NamedResources(s.AzureCluster.Spec.Extras)...)
	var kept []string
	for _, member := range members {
		kept = append(kept, keptIDs(member)...)
		switch typed := member.(type) {
		case *infrav1.AzureMachine:
			ids = append(ids, machinespec.NamedResources(&typed.Spec)...)
		case *infrav1.AzureMachinePool:
			ids = append(ids, poolspec.NamedResources(&typed.Spec)...)
			ownSets.Insert(strings.ToLower(typed.Spec.ProviderID))
		}
	}
	own, ownErr := s.ownResources(ctx, groups)
	// They may also name the cluster's own resources, made or not: a pool's scale set, a subnet, an entry.
	return append(kept, slices.DeleteFunc(ids, func(id string) bool {
		return ownSets.Has(strings.ToLower(specs.ProviderID(id))) || s.Extras.Declares(id) || specs.IsOrWithin(id, own...)
	})...), errors.Join(err, ownErr)
}

// ownResources returns what the cluster and its members have made in its groups, and works out its entries if it can.
func (s *session) ownResources(ctx context.Context, groups []string) (ids []string, err error) {
	if len(s.AzureCluster.Spec.Resources) > 0 && s.resolve(ctx) == nil {
		err = asoservice.ResultOf(s.resolveExtras(ctx)).Err
	}
	for _, group := range groups {
		objects, listErr := s.ASO.Within(ctx, group)
		err = errors.Join(err, listErr)
		ids = append(ids, resources.OurIDs(slices.DeleteFunc(objects, func(obj client.Object) bool { return !s.includes(obj) }))...)
	}
	return ids, err
}
