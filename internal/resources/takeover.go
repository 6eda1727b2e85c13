package resources

import (
	"cmp"
	"slices"
	"strings"

	asoannotations "github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	capiannotations "sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
)

// This is how the objects that CAPZ stored are read, by the controllers and by capaso takeover.

const (
	capzPrefix = "sigs.k8s.io/cluster-api-provider-azure-"
	// capzAdopt, on an ASO object that has no controller, is a person's word that it may be taken over.
	capzAdopt = capzPrefix + "adopt"
	// capzPolicy is where a paused CAPZ keeps an object's policy.
	capzPolicy = capzPrefix + "pre-pause-reconcile-policy"
)

// HistoryOf returns the object that [AdoptsTagged] has to ask about one of a cluster's owners. root may be nil.
// The status of an externally managed one is not about us, and we cannot write to it, so it counts only with a person's word.
func HistoryOf(owner, root infrav1.Owner) infrav1.Owner {
	if root == nil {
		return owner
	}
	if _, given := root.GetAnnotations()[infrav1.AdoptTaggedAnnotation]; !given && capiannotations.IsExternallyManaged(root) {
		return owner
	}
	return root
}

// AdoptsTagged reports whether an owner's resources may have been made before it had an ID, so that the owner tag is all that
// they have. A new owner's cannot, and what has its owner tag is a namesake's. objects are ASO's that the cluster's root controls.
// The signs are those that a copy of the manifests would lack: the original may still be running elsewhere.
func AdoptsTagged(owner infrav1.Owner, objects []client.Object, paused bool) bool {
	if word, given := infrav1.Recall(owner, infrav1.AdoptTaggedAnnotation); given {
		return word == "true"
	}
	if slices.ContainsFunc(objects, func(obj client.Object) bool {
		return obj.GetLabels()[asoservice.ServiceLabel] == "" || obj.GetAnnotations()[capzPolicy] != ""
	}) {
		return true
	}
	_, hasID := infrav1.Recall(owner, infrav1.ClusterIDAnnotation)
	_, pinned := infrav1.Recall(owner, infrav1.PinnedAnnotation)
	capzStatus := slices.ContainsFunc(owner.GetConditions(), func(c metav1.Condition) bool { return c.ObservedGeneration == 0 })
	// A move drops the status, but keeps the finalizer, and its Cluster arrives paused.
	moved := paused && slices.ContainsFunc(owner.GetFinalizers(), func(name string) bool { return strings.HasSuffix(name, ".cluster.x-k8s.io") })
	return !hasID && (owner.State().Provisioned() || capzStatus || moved || (pinned && len(objects) > 0) || providerID(owner) != "")
}

// FollowsSiblings reports a machine or a pool that also adopts by the owner tag if another of its cluster does.
// Nothing is written to an externally managed cluster, so its members keep that finding for each other. root may be nil.
func FollowsSiblings(owner, root infrav1.Owner) bool {
	_, served := infrav1.Recall(owner, infrav1.ClusterIDAnnotation)
	_, given := infrav1.Recall(owner, infrav1.AdoptTaggedAnnotation)
	return !served && !given && root != nil && owner != root && HistoryOf(owner, root) == owner
}

// AnyAdoptsTagged is [AdoptsTagged] for the members of an externally managed cluster together.
func AnyAdoptsTagged(members []infrav1.Owner, paused bool) bool {
	return slices.ContainsFunc(members, func(member infrav1.Owner) bool { return AdoptsTagged(member, nil, paused) })
}

func providerID(owner infrav1.Owner) string {
	switch typed := owner.(type) {
	case *infrav1.AzureMachine:
		return typed.Spec.ProviderID
	case *infrav1.AzureMachinePool:
		return typed.Spec.ProviderID
	case *infrav1.AzureMachinePoolMachine:
		return typed.Spec.ProviderID
	}
	return ""
}

// FormerGuests returns, for a cluster that CAPZ made, the resources without tags that it may have put in others' parents.
// CAPZ wrote every peering and record that the spec asks for. A move drops the status, but leaves the mark of CAPZ's pause.
func (s *Cluster) FormerGuests(azureCluster *infrav1.AzureCluster, groups []*Group) []string {
	if !azureCluster.Status.Provisioned() && !slices.ContainsFunc(groups, func(group *Group) bool { return group.Annotations[capzPolicy] != "" }) {
		return nil
	}
	return slices.Concat(IDs(s.Specs.Peerings()), IDs(s.Specs.PrivateDNSARecords()), IDs(s.Specs.PrivateDNSAAAARecords()))
}

// Former is the object that CAPZ made for an entry of an AKS cluster.
type Former struct {
	aks.Live
	// Managed is set if CAPZ wrote the resource, which makes that the cluster's.
	Managed bool
}

// FormerOf judges the object that has an entry's former name. It returns nil unless the owner, of that kind, may take it over.
func FormerOf(obj *unstructured.Unstructured, entry *aks.Entry, owner infrav1.Owner, ownerKind, clusterName string) *Former {
	annotations := obj.GetAnnotations()
	if annotations[asoservice.RecordAnnotation] != "" || !mayTakeOver(obj, owner, ownerKind, clusterName) {
		return nil
	}
	// A paused CAPZ has every object on skip. It keeps a typed one's policy aside, and an embedded one's is in its entry.
	live, policy := LiveOf(obj), cmp.Or(annotations[capzPolicy], annotations[asoannotations.ReconcilePolicy])
	live.Kept = policy == "detach-on-delete"
	// clusterctl moves only clusters that exist, and drops the status that says so. Their objects arrive paused.
	moved := live.ID != "" && annotations[asoannotations.ReconcilePolicy] == "skip" && !live.Absent
	return &Former{live, !entry.ReadOnly && (policy != "skip" || !aks.IsTyped(owner)) && (live.Status("id") != "" || moved)}
}

func mayTakeOver(obj *unstructured.Unstructured, owner infrav1.Owner, ownerKind, clusterName string) bool {
	if controller := metav1.GetControllerOf(obj); controller != nil {
		return controller.Kind == ownerKind && controller.Name == owner.GetName()
	}
	// CAPZ's pause drops the controller reference, and its oldest objects have a label instead.
	return obj.GetAnnotations()[capzAdopt] == "true" || obj.GetLabels()["sigs.k8s.io_cluster-api-provider-azure_owned"] == clusterName ||
		(owner.GetAnnotations()[capzPrefix+"owned-aso-kinds"] != "" &&
			slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == "capz-manager" }))
}

// FormerModelOf returns the model of a pool machine that CAPZ made.
func (p *Pool) FormerModelOf(m Member) string {
	if m.Status.ProvisioningState != "" && !m.Status.LatestModelApplied && m.Status.ObservedGeneration <= 0 {
		return ModelUnknown
	}
	return p.ModelOf(p.Set)
}
