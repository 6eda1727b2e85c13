package controllers

import (
	"context"
	"strings"
	"time"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

const (
	// A Uniform set says which model its new instances get. Until its first update that is firstModelAnnotation,
	// on the pool; from then on it is modelTag, which Azure accepts or refuses together with the model.
	firstModelAnnotation = prefix + "first-model"
	modelTag             = "capaso-model"

	// These pace the reads of a set whose instances do not add up, and of one that something else scales.
	miscountRecheck = 3 * time.Second
	externalRecheck = 15 * time.Second
)

type scaleSet = compute.VirtualMachineScaleSet

var poolPlan = func() *asoservice.Plan[*poolScope] {
	plan := &asoservice.Plan[*poolScope]{}
	set := plan.Add(asoservice.Service[*scaleSet, *poolScope]{
		Name: "scale-set", Condition: "ScaleSetRunning", Irreplaceable: true,
		Specs: (*poolScope).scaleSets,
		Prepare: func(ctx context.Context, s *poolScope, wanted, live *scaleSet) error {
			return s.prepareSet(ctx, wanted, live)
		},
		Writes:       asoservice.Once,
		Reopen:       (*poolScope).setNeedsWrite,
		MaxAge:       (*poolScope).setRecheck,
		Fate:         func(s *poolScope, _ *scaleSet) asoservice.Deleted { return s.fate() },
		Heir:         func(s *poolScope, set *scaleSet) client.Object { return s.heir(set) },
		PostResource: observeSet,
	})
	plan.Add(roleService(func(s *poolScope) ([]*authorization.RoleAssignment, error) {
		if !s.setExists() || s.set.Status.Identity == nil {
			return nil, nil
		}
		return s.poolSpecs.RoleAssignments(ptr.Deref(s.set.Status.Identity.PrincipalId, "")), nil
	}), set)
	plan.Add(searchService())
	return plan
}()

// scaleSets leaves out the capacity and the bootstrap data, so that neither counts as a change.
func (s *poolScope) scaleSets() ([]*scaleSet, error) {
	if s.uniform() {
		return s.poolSpecs.UniformScaleSets(0), nil
	}
	return s.poolSpecs.FlexibleScaleSets(), nil
}

func observeSet(_ context.Context, s *poolScope, set *scaleSet, result asoservice.Result) asoservice.Result {
	s.set = set
	for i, p := range result.Stalled {
		if strings.Contains(p.Message, "10 models") {
			result.Stalled[i].Message += " Each new join token makes a model; delete the pool's oldest Machines to free some, or use a Flexible pool."
		}
	}
	return result
}

func (in *poolInputs) setExists() bool {
	return in.set != nil && ours(in.set) && in.set.Status.Id != nil && !asoservice.Observe(in.set).Absent
}

// setAtRest reports whether the set's status is from a read with no write of ours under way.
func (in *poolInputs) setAtRest() bool {
	return in.set != nil && !asoservice.Observe(in.set).Writable && asoservice.Observe(in.set).Current && asoservice.Observe(in.set).Exists
}

func capacityOf(set *scaleSet) int {
	if set.Status.Sku == nil {
		return 0
	}
	return ptr.Deref(set.Status.Sku.Capacity, 0)
}

// modelOf returns the model that the set gives to new instances.
func (s *poolScope) modelOf(set *scaleSet) string {
	if model := set.Status.Tags[modelTag]; model != "" {
		return model
	}
	return s.pool.Annotations[firstModelAnnotation]
}

// noteFirstModel takes a set that CAPZ made to be up to date if its size and its image are, as CAPZ did.
func (s *poolScope) noteFirstModel() {
	if s.setExists() && s.modelOf(s.set) == "" && s.poolSpecs.Blocked() == nil {
		model := modelUnknown
		if s.poolSpecs.SameSizeAndImage(s.set) {
			model = s.poolSpecs.Model()
		}
		s.annotate(firstModelAnnotation, model)
	}
}

func (s *poolScope) setNeedsWrite(live *scaleSet, changed bool) bool {
	switch {
	case !s.uniform():
		// A set with a profile is CAPZ's, and Azure would refuse to drop the profile.
		return changed && live.Status.VirtualMachineProfile == nil
	case s.blocked != nil || s.modelOf(live) == "" || s.instanceDeleting():
		return false
	case s.scaledExternally():
		// Instances may be added at any time, so the join token has to stay fresh.
		current := s.complete.UniformScaleSets(0)[0].Spec.Tags[poolspec.CustomDataHashTag]
		return changed || s.modelOf(live) != s.poolSpecs.Model() || live.Status.Tags[poolspec.CustomDataHashTag] != current
	case s.unaccounted(live) != 0:
		// An instance gets the model of the set at the time that it is found.
		return false
	}
	decision, _ := s.decide(live)
	return changed || s.modelOf(live) != s.poolSpecs.Model() || decision.Create > 0
}

// prepareSet fills in the bootstrap data and the capacity, and leaves out what others may have changed.
func (s *poolScope) prepareSet(ctx context.Context, wanted, live *scaleSet) error {
	if !s.uniform() {
		return nil
	}
	if s.blocked != nil {
		return s.blocked
	}
	complete := s.complete.UniformScaleSets(int32(s.desired()))[0].Spec
	wanted.Spec.Sku, wanted.Spec.VirtualMachineProfile = complete.Sku, complete.VirtualMachineProfile
	wanted.Spec.Tags[poolspec.CustomDataHashTag] = complete.Tags[poolspec.CustomDataHashTag]
	if live == nil || asoservice.Observe(live).Absent {
		s.annotate(firstModelAnnotation, s.poolSpecs.Model())
		return s.save(ctx)
	}

	wanted.Spec.Tags[modelTag] = s.poolSpecs.Model()
	// The cloud provider has put its backend pools there.
	wanted.Spec.VirtualMachineProfile.NetworkProfile = nil
	decision, err := s.decide(live)
	wanted.Spec.Sku.Capacity = new(capacityOf(live) + decision.Create)
	if decision.Create == 0 && live.Status.Sku != nil && strings.EqualFold(ptr.Deref(live.Status.Sku.Name, ""), ptr.Deref(wanted.Spec.Sku.Name, "")) {
		wanted.Spec.Sku = nil
	}
	return err
}

func (s *poolScope) setRecheck(live *scaleSet) time.Duration {
	switch {
	case !s.uniform():
		return 0
	case s.unaccounted(live) != 0 && len(s.searching) < maxSearch:
		return miscountRecheck
	case s.scaledExternally() || s.unaccounted(live) != 0:
		return externalRecheck
	}
	return 0
}
