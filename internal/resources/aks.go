package resources

import (
	"cmp"
	"slices"
	"time"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	asoannotations "github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
)

const (
	// busyPoll is how often a resource is read while AKS works on it unasked.
	busyPoll = 10 * time.Second
	// lastLook is how old the read may be from which a deletion learns that the AKS cluster is still there to be asked.
	lastLook = 30 * time.Second
	// maxHops ends a search among references, which may form a circle.
	maxHops = 4
)

// AKS is what a reconcile of any of an AKS cluster's owners has read.
type AKS struct {
	Base
	Cluster *aks.Cluster
	Entries []*aks.Entry
	// Credentials maps the Secret that an entry names, or "", to the one that ASO gets.
	Credentials map[string]string
	// Former holds the names of the objects that are being taken over.
	Former sets.Set[string]
	// HasRun is set once the AKS cluster has existed.
	HasRun bool

	// The rest bears only on deletion. WithCluster is set if the AKS cluster is going, or being let go, too.
	WithCluster, KeepGroups bool
	// VolumesChecked is set once the AKS cluster is known to have no volume that must outlive it, or a person has said so.
	VolumesChecked bool
	// Leaving picks the agent pools whose owners are being deleted.
	Leaving func(*aks.Live) bool
}

// AKSTable has entries alone.
var AKSTable = func() *asoservice.Plan[*AKS] {
	t := &asoservice.Plan[*AKS]{}
	t.Add(asoservice.Entries[*AKS]{
		Condition: ConditionEntries,
		Kinds:     func(s *AKS) []schema.GroupVersionKind { return s.EntryKinds },
		Specs: func(s *AKS) ([]asoservice.Entry, error) {
			all, err := s.Wanted()
			for i := range all {
				all[i] = withConsent(all[i], s.Owner())
			}
			return all, err
		},
		Fate: (*AKS).fate, DeleteAfter: (*AKS).deleteAfter, Heir: (*AKS).heir,
	})
	return t
}()

// LiveOf puts an entry's object as package aks reads it.
func LiveOf(obj client.Object) aks.Live {
	seen := asoservice.Observe(obj)
	_, kept := asoservice.Kept(obj)
	return aks.Live{
		Unstructured: obj.(*unstructured.Unstructured), ID: ID(obj),
		Unsettled: (seen.State == asoservice.Probing && !seen.Absent) || obj.GetDeletionTimestamp() != nil,
		Usable:    seen.Usable, Absent: seen.Absent, Busy: seen.Busy, Exported: seen.Exported, Kept: kept,
	}
}

// Wanted returns the entries as the engine takes them.
func (s *AKS) Wanted() (all []asoservice.Entry, _ error) {
	for _, e := range s.Entries {
		entry := asoservice.Entry{
			Object: e.Object.DeepCopy(), Defaults: map[string]any{"tags": map[string]any{}}, AtCreation: e.AtCreation,
			Waiting: e.Waiting, WriteAfter: cmp.Or(e.Fault, e.WriteAfter), Attempt: e.OwnersReady, Inputs: s.versionsOf(e.Reads),
			Borrow: e.Borrow, ReadOnly: e.ReadOnly, Keep: e.Keep, Overwrite: e.Overwrite, TakeOver: s.Former.Has(e.Object.GetName()),
		}
		if e.DefaultName != "" {
			entry.Defaults["azureName"] = e.DefaultName
		}
		if secret := s.Credentials[e.Credential]; secret != "" {
			entry.Object.SetAnnotations(labels.Merge(e.Object.GetAnnotations(), labels.Set{asoannotations.PerResourceSecret: secret}))
		}
		if live := s.Cluster.LiveOf(e); live != nil && live.Busy {
			entry.MaxAge = busyPoll
		} else if e.Object.GetKind() == aks.ManagedCluster && s.DeletesCluster() {
			entry.MaxAge = lastLook
		}
		if e.ReadOnly {
			entry.IfMissing = "its reconcile-policy is skip"
		} else if e.Object.GetKind() == aks.ManagedCluster && s.HasRun {
			entry.IfMissing = "a new AKS cluster would have none of the old one's workloads, so delete the Cluster, or correct the entry's names"
		}
		all = append(all, entry)
	}
	return all, nil
}

// ownCluster returns the Azure ID of the AKS cluster if that is ours and exists, or "".
func (s *AKS) ownCluster() string {
	if cluster := s.Cluster.Managed(); cluster != nil && Ours(cluster.Unstructured) && !cluster.Absent {
		return cluster.ID
	}
	return ""
}

// DeletesCluster reports whether the owner is going, and will take the AKS cluster along.
func (s *AKS) DeletesCluster() bool {
	cluster := s.Cluster.Managed()
	return s.Deleting && !s.Keep && s.ownCluster() != "" && !cluster.Kept && metav1.IsControlledBy(cluster, s.Object)
}

// takenAlong reports what Azure deletes with the AKS cluster. It keeps the role assignments of a deleted scope.
func (s *AKS) takenAlong(live client.Object) bool {
	return Inside(live, s.ownCluster()) && live.GetObjectKind().GroupVersionKind().Group != authorization.GroupVersion.Group
}

func (s *AKS) fate(live client.Object) asoservice.Deleted {
	cluster := s.Cluster.Managed()
	switch {
	case s.Keep || (s.KeepGroups && live.GetObjectKind().GroupVersionKind().Kind == "ResourceGroup"):
		return asoservice.NeverDeleted
	case s.WithCluster && live.GetObjectKind().GroupVersionKind().Kind == aks.AgentPool && s.ownCluster() == "" && !cluster.Judged():
		return asoservice.NeverDeleted // Nothing tells whether the AKS cluster goes, and the pool has to share its fate.
	case !s.takenAlong(live) || !s.WithCluster:
		return asoservice.WithOwner
	case s.Object == s.Cluster.ControlPlane && !cluster.Kept:
		return asoservice.WithParent
	}
	return asoservice.NeverDeleted // It shares the AKS cluster's fate, whichever that is.
}

// heir takes what a pool has made beside its agent pool. That may be in use until the AKS cluster has gone,
// and Cluster API deletes the control plane only after the pools.
func (s *AKS) heir(live client.Object) client.Object {
	if s.Heir == nil || s.takenAlong(live) || s.Keep || s.ownCluster() == "" {
		return nil
	}
	return s.Heir
}

func (s *AKS) deleteAfter(obj client.Object) string {
	live, cluster := LiveOf(obj), s.Cluster.Managed()
	switch {
	case live.GetKind() == aks.ManagedCluster && !s.Deleting:
		return "an AKS cluster is deleted only with its control plane; put its entry back"
	case cluster != nil && live.ID == cluster.ID && !s.VolumesChecked:
		return "waiting to learn whether it has volumes to retain"
	case live.GetKind() == aks.AgentPool && s.Cluster.IsLastSystemPool(&live, s.Leaving):
		return "AKS does not delete its last System pool; add another, or delete the Cluster"
	case cluster == nil:
	case Inside(obj, cluster.ID) && cluster.Busy:
		return "waiting for Azure to finish with the AKS cluster"
	case s.Deleting && s.Object == s.Cluster.ControlPlane && s.ownCluster() != "" && !cluster.Kept && !s.dependsOn(live, cluster.ID, maxHops):
		return "waiting for the AKS cluster to be deleted" // It uses whatever its pools do, and needs its roles to clean up.
	}
	return ""
}

// dependsOn reports whether a resource is the given one, lies in it or uses it, by way of at most so many others.
func (s *AKS) dependsOn(live aks.Live, id string, hops int) bool {
	return slices.ContainsFunc(append(asoservice.Uses(live.Unstructured), live.ID), func(used string) bool {
		return specs.IsOrWithin(used, id) || (hops > 0 && slices.ContainsFunc(s.Cluster.Live, func(other aks.Live) bool {
			return other.ID != live.ID && specs.IsOrWithin(used, other.ID) && s.dependsOn(other, id, hops-1)
		}))
	})
}
