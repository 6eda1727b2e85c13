package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// conditionMachineCredentials is false while machines have a credential in their azure.json that has since changed.
const conditionMachineCredentials = "MachineCredentialsCurrent"

// watchMembers wakes an AzureCluster only if it waits for its machines and pools to go, or counts them.
func watchMembers(e *owner.Env, b *builder.Builder) {
	concerned := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, member client.Object) []ctrl.Request {
		clusters := &infrav1.AzureClusterList{}
		requests := e.Requests(ctx, clusters, member.GetNamespace(), owner.ByCluster, owner.ClusterNameOf(member))
		if len(requests) > 0 && (owner.Deleting(&clusters.Items[0]) || oldTags(member) > 0 || bornOutdated(ctx, e, member) || len(keptIDs(member)) > 0 ||
			conditions.Has(&clusters.Items[0], owner.ConditionTags) || conditions.Has(&clusters.Items[0], conditionMachineCredentials)) {
			return requests
		}
		return nil
	})
	kinds := []client.Object{&infrav1.AzureMachine{}}
	if e.Specs.MachinePool {
		kinds = append(kinds, &infrav1.AzureMachinePool{}, &infrav1.AzureMachinePoolMachine{})
	}
	for _, kind := range kinds {
		b.Watches(kind, concerned, builder.WithPredicates(predicate.Funcs{
			CreateFunc: func(made event.CreateEvent) bool { return bornOutdated(context.Background(), e, made.Object) },
			UpdateFunc: func(e event.UpdateEvent) bool {
				return oldTags(e.ObjectOld) != oldTags(e.ObjectNew) || !slices.Equal(keptIDs(e.ObjectOld), keptIDs(e.ObjectNew))
			},
		}))
	}
}

// bornOutdated reports a pool's machine that was made with a credential that had already been replaced.
func bornOutdated(ctx context.Context, e *owner.Env, member client.Object) bool {
	_, ofPool := member.(*infrav1.AzureMachinePoolMachine)
	return ofPool && !asoservice.IsOutline(member) && member.GetAnnotations()[owner.RevisionAnnotation] != e.CredentialRevision(ctx, member)
}

func oldTags(member client.Object) int { return int(member.(infrav1.Owner).State().OldTags) }

// keptIDs returns the resources of a member's entries that will outlive it.
func keptIDs(member client.Object) (ids []string) {
	for _, line := range member.(infrav1.Owner).State().Resources {
		if line.Kept && line.ID != "" {
			ids = append(ids, line.ID)
		}
	}
	return ids
}

// countMembers adds up what an edit of the tags or of the credential has yet to reach, and keeps the group for what they keep.
func (s *session) countMembers(ctx context.Context) error {
	members, err := s.Members(ctx, s.AzureCluster.Namespace, s.ClusterName)
	poolMachines := &infrav1.AzureMachinePoolMachineList{}
	if s.Specs.MachinePool {
		err = errors.Join(err, s.Find(ctx, poolMachines, s.AzureCluster.Namespace, owner.ByCluster, s.ClusterName))
	}
	revision, outdated, identities := s.CredentialRevision(ctx, s.Object), 0, map[string]infrav1.VMIdentity{}
	count := func(machine infrav1.Owner, identity infrav1.VMIdentity) {
		s.MembersOldTags += oldTags(machine)
		if had, _ := infrav1.Recall(machine, owner.RevisionAnnotation); revision != "" && had != revision && (identity == "" || identity == infrav1.VMIdentityNone) {
			outdated++
		}
	}
	for _, member := range members {
		s.keepGroupsWith(resources.OurIDs(s.seen.groups), keptIDs(member), "which is to outlive "+member.GetName())
		switch typed := member.(type) {
		case *infrav1.AzureMachine:
			count(typed, typed.Spec.Identity)
		case *infrav1.AzureMachinePool:
			s.MembersOldTags += oldTags(typed)
			identities[typed.Name] = typed.Spec.Identity
		}
	}
	for i := range poolMachines.Items {
		count(&poolMachines.Items[i], identities[owner.NameOfOwner(&poolMachines.Items[i], "AzureMachinePool")])
	}
	s.Count(conditionMachineCredentials, "OldCredential", outdated, fmt.Sprintf(
		"%d machines were made before the credential changed at %s, and their azure.json holds the old one; replace them before it stops working",
		outdated, s.SignIn.ChangedAt.Format(time.RFC3339)))
	return err
}
