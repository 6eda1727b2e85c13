package resources

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/rollout"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

const (
	// ZoneAnnotation is on the pool machines whose VMs we create, even if empty. Azure creates those of the others.
	ZoneAnnotation = infrav1.AnnotationPrefix + "zone"
	// CreatedAnnotation is on such a pool machine once its VM has been made, and keeps it from being made again.
	CreatedAnnotation = infrav1.AnnotationPrefix + "created"

	// ConditionNode is unknown while the workload cluster cannot be read. It does not count towards Ready,
	// which Cluster API waits for before it looks for the Node.
	ConditionNode = "NodeHealthy"
)

// Member is a pool machine, with its Machine if Cluster API has made one. Both are read only.
type Member struct {
	*infrav1.AzureMachinePoolMachine
	Machine *clusterv1.Machine
}

func (m Member) Gone() bool { return m.Status.ProvisioningState == infrav1.Deleted }

func (m Member) Provisioned() bool {
	return ptr.Deref(m.Status.Initialization.Provisioned, false) && !m.Gone()
}

func (m Member) Marked() bool {
	return metav1.HasAnnotation(m.ObjectMeta, clusterv1.DeleteMachineAnnotation) ||
		(m.Machine != nil && metav1.HasAnnotation(m.Machine.ObjectMeta, clusterv1.DeleteMachineAnnotation))
}

// Unhealthy reports a Machine that a MachineHealthCheck wants replaced. Cluster API leaves that to the provider in a pool.
func Unhealthy(machine *clusterv1.Machine) bool {
	return machine != nil && conditions.IsFalse(machine, clusterv1.MachineOwnerRemediatedCondition)
}

func (p *Pool) InstanceDeleting() bool {
	return slices.ContainsFunc(p.Members, func(m Member) bool { return m.DeletionTimestamp != nil && !m.Gone() })
}

// frozen holds while nothing may be replaced, or its replacement could not be made.
func (p *Pool) frozen() bool { return p.NoRollouts || p.Blocked != nil }

// instances describes the members to the rollout. Those for which spared holds pass for current.
func (p *Pool) instances(spared func(Member) bool) (instances []rollout.Instance) {
	for _, m := range p.Members {
		if m.Gone() {
			continue
		}
		current, nodeReady := m.Annotations[ModelAnnotation] == p.Specs.Model(), conditions.IsTrue(m, ConditionNode)
		nodeUnknown := !nodeReady && !conditions.IsFalse(m, ConditionNode)
		instances = append(instances, rollout.Instance{
			Name:    m.Name,
			Zone:    m.Annotations[ZoneAnnotation],
			Created: m.CreationTimestamp.Time,
			Current: current || spared(m),
			// With no word from the workload cluster, assume what makes the rollout wait: the old serve, the new do not.
			Ready:    nodeReady || (nodeUnknown && !current),
			Failed:   m.Status.ProvisioningState == infrav1.Failed && !nodeReady && (!nodeUnknown || !m.Provisioned()),
			Deleting: m.DeletionTimestamp != nil || Unhealthy(m.Machine) || (m.Machine != nil && m.Machine.DeletionTimestamp != nil),
			Marked:   m.Marked(),

			Unprovisioned: !m.Provisioned(),
		})
	}
	return instances
}

// decide lets the rollout create at most step instances, and none during a backoff.
func (p *Pool) decide(instances []rollout.Instance, pending, step int) (rollout.Decision, error) {
	strategy := p.Specs.Rollout()
	decision, err := rollout.Decide(rollout.Pool{
		Desired: p.Desired(), MaxSurge: *strategy.MaxSurge, MaxUnavailable: *strategy.MaxUnavailable,
		Policy: rollout.Policy(strategy.DeletePolicy), Instances: instances, Pending: pending,
	})
	if decision.Create = max(0, min(decision.Create, step, poolspec.MaxInstances-len(instances)-pending)); p.backingOff() {
		decision.Create = 0
	}
	return decision, asoservice.Invalid(err)
}
