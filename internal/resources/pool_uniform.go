package resources

import (
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/rollout"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

const (
	// MiscountRecheck and the two after it pace the reads of a set whose instances do not add up, and of one that something else scales.
	// Compute allows 12 reads a minute of one set.
	MiscountRecheck, slowestRecheck = 6 * time.Second, 30 * time.Second
	externalRecheck                 = 15 * time.Second

	// uniformStep is the most instances that one write adds.
	uniformStep = 200

	// ConditionReplicas is false while the pool does not have its size.
	ConditionReplicas = "ScaleSetDesiredReplicas"
)

// Uniform is a pool whose instances Azure makes from the set's profile.
type Uniform struct{ *Pool }

func (p Uniform) ScaledExternally() bool {
	return p.MachinePool != nil && annotations.ReplicasManagedByExternalAutoscaler(p.MachinePool)
}

func (p Uniform) Unaccounted(set *ScaleSet) int {
	count := Capacity(set)
	for _, m := range p.Members {
		if !m.Gone() {
			count--
		}
	}
	return count
}

func (p Uniform) Counted() bool { return p.SetAtRest() && p.Unaccounted(p.Set) <= 0 }

func (p Uniform) Decide(set *ScaleSet) (rollout.Decision, []string, error) {
	if p.ScaledExternally() {
		return rollout.Decision{}, nil, nil
	}
	frozen := p.frozen() || p.ModelOf(set) != p.Specs.Model()
	decision, err := p.decide(p.instances(func(Member) bool { return frozen }), max(0, p.Unaccounted(set)), uniformStep)
	return decision, nil, err
}

// scaleSets leaves out the capacity and the bootstrap data, so that neither counts as a change.
func (p Uniform) scaleSets() []*ScaleSet { return p.Specs.UniformScaleSets(0) }

func (p Uniform) needsWrite(live *ScaleSet, changed bool) bool {
	changed = changed || p.ModelOf(live) != p.Specs.Model()
	switch {
	case p.Blocked != nil || p.ModelOf(live) == "" || p.InstanceDeleting():
		return false
	case p.ScaledExternally():
		// Instances may be added at any time, so the join token has to stay fresh.
		return changed || p.failedByItself(live) || live.Status.Tags[poolspec.CustomDataHashTag] != p.Complete.UniformScaleSets(0)[0].Spec.Tags[poolspec.CustomDataHashTag]
	case p.Unaccounted(live) != 0:
		// An instance gets the model of the set at the time that it is found.
		return false
	}
	decision, _, _ := p.Decide(live)
	return changed || decision.Create > 0 || (p.failedByItself(live) && !p.backingOff())
}

// prepare fills in the bootstrap data and the capacity, and leaves out what others may have changed.
func (p Uniform) prepare(wanted, live *ScaleSet) error {
	if p.Blocked != nil {
		return p.Blocked
	}
	set, err := patched(p.Base, p.Complete.UniformScaleSets(int32(min(p.Desired(), uniformStep)))[0])
	if err != nil {
		return err
	}
	complete := set.Spec
	wanted.Spec.Sku, wanted.Spec.VirtualMachineProfile = complete.Sku, complete.VirtualMachineProfile
	wanted.Spec.Tags[poolspec.CustomDataHashTag] = complete.Tags[poolspec.CustomDataHashTag]
	if live == nil || asoservice.Observe(live).Absent {
		if p.AzurePool.Annotations[FirstModelAnnotation] != p.Specs.Model() {
			return asoservice.Pending("noting the scale set's model")
		}
		return nil
	}

	poolspec.TurnOff(&wanted.Spec, live.Status)
	wanted.Spec.Tags[modelTag] = p.Specs.Model()
	// The cloud provider has put its backend pools there.
	wanted.Spec.VirtualMachineProfile.NetworkProfile = nil
	decision, _, err := p.Decide(live)
	wanted.Spec.Sku.Capacity = new(Capacity(live) + decision.Create)
	if decision.Create == 0 && live.Status.Sku != nil && strings.EqualFold(ptr.Deref(live.Status.Sku.Name, ""), ptr.Deref(wanted.Spec.Sku.Name, "")) {
		wanted.Spec.Sku = nil
	}
	return err
}

func (p Uniform) maxAge(live *ScaleSet) time.Duration {
	switch scaling := conditions.Get(p.AzurePool, ConditionReplicas); {
	case p.Unaccounted(live) != 0 && scaling != nil && scaling.Status == metav1.ConditionFalse:
		return min(max(p.Now.Sub(scaling.LastTransitionTime.Time)/10, MiscountRecheck), slowestRecheck)
	case p.Unaccounted(live) != 0:
		return MiscountRecheck
	case p.ScaledExternally():
		return externalRecheck
	}
	return 0
}
