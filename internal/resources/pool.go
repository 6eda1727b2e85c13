package resources

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/rollout"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

const (
	// ModelAnnotation holds, on a pool, the model that it wants, and on a pool machine, the one that it was made from.
	ModelAnnotation = infrav1.AnnotationPrefix + "model"
	// FirstModelAnnotation is on the pool, and says which model the set's new instances get until its first update.
	// From then on that is modelTag, which Azure accepts or refuses together with the model.
	FirstModelAnnotation = infrav1.AnnotationPrefix + "first-model"
	modelTag             = "capaso-model"
	// ModelUnknown is that of what CAPZ made and had yet to replace.
	ModelUnknown = "unknown"
)

// Pool is what a reconcile of an AzureMachinePool has read.
type Pool struct {
	Base
	AzurePool   *infrav1.AzureMachinePool
	MachinePool *clusterv1.MachinePool
	Specs       *poolspec.Pool
	// Complete is Specs with bootstrap data, or nil with the cause in Blocked. No instance can be made then.
	Complete   *poolspec.Pool
	Blocked    error
	NoRollouts bool

	// Set is the scale set's object, or nil.
	Set     *ScaleSet
	Members []Member
	// Searching holds the numbers of the instances to look for.
	Searching []int
	// Now is when the reconcile began.
	Now time.Time
}

// Mode is what differs between a Uniform pool, whose instances Azure makes, and a Flexible one, whose VMs we make.
type Mode interface {
	// ScaledExternally reports whether something else sets the scale set's capacity.
	ScaledExternally() bool
	// Unaccounted is the number of instances that have no pool machine. It is negative if some have gone.
	Unaccounted(set *ScaleSet) int
	// Counted reports whether the pool machines are the whole picture.
	Counted() bool
	// Decide gives the rollout's next step, and the zone of each VM that is ours to make for it.
	Decide(set *ScaleSet) (_ rollout.Decision, zones []string, _ error)

	scaleSets() []*ScaleSet
	needsWrite(live *ScaleSet, changed bool) bool
	prepare(wanted, live *ScaleSet) error
	maxAge(live *ScaleSet) time.Duration
}

func (p *Pool) Mode() Mode {
	if p.Specs.Mode() == infrav1.OrchestrationUniform {
		return Uniform{p}
	}
	return Flexible{p}
}

// PoolTable lists an AzureMachinePool's resources. Those of each VM are in [VMTable].
var PoolTable = func() *asoservice.Plan[*Pool] {
	set := row("scale-set", "ScaleSetRunning", func(p *Pool) ([]*ScaleSet, error) { return p.Mode().scaleSets(), nil }, policy{writes: once, irreplaceable: true})
	set.Reopen = func(p *Pool, live *ScaleSet, changed bool) bool { return p.Mode().needsWrite(live, changed) }
	set.Prepare = func(_ context.Context, p *Pool, wanted, live *ScaleSet) error { return p.Mode().prepare(wanted, live) }
	set.MaxAge = func(p *Pool, live *ScaleSet) time.Duration { return p.Mode().maxAge(live) }
	// Other sets get their tags with a write of their own.
	set.Retag = func(p *Pool, live *ScaleSet) bool {
		return p.LiveTags && p.Specs.Mode() != infrav1.OrchestrationUniform && live.Status.VirtualMachineProfile != nil
	}
	set.PostResource = explainModelLimit

	t := &asoservice.Plan[*Pool]{}
	t.Add(roles(func(p *Pool, principal string) []*authorization.RoleAssignment {
		return p.Specs.RoleAssignments(principal)
	}), t.Add(set))
	t.Add(searchRow)
	t.Add(entries[*Pool]())
	return t
}()

var modelLimit = regexp.MustCompile(`limit of \d+ models`)

func explainModelLimit(_ context.Context, _ *Pool, _ *ScaleSet, result asoservice.Result) asoservice.Result {
	for i, p := range result.Stalled {
		if modelLimit.MatchString(p.Message) {
			result.Stalled[i].Message += " Each new join token makes a model; delete the pool's oldest Machines to free some, or use a Flexible pool."
		}
	}
	return result
}

func (p *Pool) Desired() int { return int(ptr.Deref(p.MachinePool.Spec.Replicas, 1)) }

func (p *Pool) SetExists() bool {
	return p.Set != nil && Ours(p.Set) && p.Set.Status.Id != nil && !asoservice.Observe(p.Set).Absent
}

// SetAtRest reports whether the set's status is from a read with no write of ours under way.
func (p *Pool) SetAtRest() bool {
	if p.Set == nil {
		return false
	}
	seen := asoservice.Observe(p.Set)
	return !seen.Writable && seen.Current && seen.Exists
}

func Capacity(set *ScaleSet) int {
	if set.Status.Sku == nil {
		return 0
	}
	return ptr.Deref(set.Status.Sku.Capacity, 0)
}

// failedByItself reports a set that its own last write left Failed. One that shows a member's failure needs no write.
func (p *Pool) failedByItself(live *ScaleSet) bool {
	return strings.EqualFold(asoservice.Observe(live).ProvisioningState, string(infrav1.Failed)) &&
		!slices.ContainsFunc(p.Members, func(m Member) bool { return m.Status.ProvisioningState == infrav1.Failed })
}

// ModelOf returns the model that the set gives to new instances.
func (p *Pool) ModelOf(set *ScaleSet) string {
	return cmp.Or(set.Status.Tags[modelTag], p.AzurePool.Annotations[FirstModelAnnotation])
}

// FirstModel returns what to note as the set's first model, or "".
// A set that CAPZ made is taken to be up to date if its size and its image are, as CAPZ did.
func (p *Pool) FirstModel() string {
	_, uniform := p.Mode().(Uniform)
	switch {
	case uniform && p.Set != nil && asoservice.Observe(p.Set).Absent:
		return p.Specs.Model()
	case !p.SetExists() || p.ModelOf(p.Set) != "" || p.Specs.Blocked() != nil:
		return ""
	case p.Specs.SameSizeAndImage(p.Set):
		return p.Specs.Model()
	}
	return ModelUnknown
}
