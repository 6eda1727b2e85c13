package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/cluster-api/util/labels/format"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/rollout"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

const (
	// zoneAnnotation is on the pool machines whose VMs we create, even if empty. Azure creates those of the others.
	zoneAnnotation = prefix + "zone"
	// createdAnnotation is on such a pool machine once its VM has been made, and keeps it from being made again.
	createdAnnotation = prefix + "created"

	modelUnknown = "unknown"
	poolLabel    = "azuremachinepool.infrastructure.cluster.x-k8s.io/machine-pool"
)

// member is a pool machine, with its Machine if Cluster API has made one. Both are read only.
type member struct {
	*infrav1.AzureMachinePoolMachine
	machine *clusterv1.Machine
}

// poolKey and machinePoolKey name a pool as a label does. The label outlasts the owner reference, which a restore from
// backup drops, and so does the garbage collector when the pool is deleted in the foreground.
func poolKey(poolMachine client.Object) string {
	return cmp.Or(format.MustFormatValue(ownerName(poolMachine, "AzureMachinePool")), poolMachine.GetLabels()[poolLabel])
}

func machinePoolKey(machine client.Object) string {
	return cmp.Or(format.MustFormatValue(ownerName(machine, "MachinePool")), machine.GetLabels()[clusterv1.MachinePoolNameLabel])
}

func (m member) gone() bool { return m.Status.ProvisioningState == infrav1.Deleted }

func (m member) leaving() bool {
	return deleting(m) || unhealthy(m.machine) || (m.machine != nil && deleting(m.machine))
}

func (m member) provisioned() bool {
	return ptr.Deref(m.Status.Initialization.Provisioned, false) && !m.gone()
}

func (m member) marked() bool {
	return metav1.HasAnnotation(m.ObjectMeta, clusterv1.DeleteMachineAnnotation) ||
		(m.machine != nil && metav1.HasAnnotation(m.machine.ObjectMeta, clusterv1.DeleteMachineAnnotation))
}

// unhealthy reports a Machine that a MachineHealthCheck wants replaced. Cluster API leaves that to the provider in a pool.
func unhealthy(machine *clusterv1.Machine) bool {
	return machine != nil && conditions.IsFalse(machine, clusterv1.MachineOwnerRemediatedCondition)
}

func (s *poolScope) loadMembers(ctx context.Context) error {
	poolMachines, machines := &infrav1.AzureMachinePoolMachineList{}, &clusterv1.MachineList{}
	if err := errors.Join(
		s.find(ctx, poolMachines, s.pool.Namespace, byPool, format.MustFormatValue(s.pool.Name)),
		s.find(ctx, machines, s.pool.Namespace, byPool, format.MustFormatValue(ownerName(s.pool, "MachinePool"))),
	); err != nil {
		return err
	}
	machineOf := map[string]*clusterv1.Machine{}
	for i := range machines.Items {
		machineOf[machines.Items[i].Spec.InfrastructureRef.Name] = &machines.Items[i]
	}
	for i := range poolMachines.Items {
		name := poolMachines.Items[i].Name
		s.members = append(s.members, member{&poolMachines.Items[i], machineOf[name]})
		delete(machineOf, name)
	}
	slices.SortFunc(s.members, func(a, b member) int { return strings.Compare(a.Name, b.Name) })

	// Cluster API can make a Machine for a pool machine that has just gone, and never removes it.
	for name, machine := range machineOf {
		if deleting(machine) {
			continue
		}
		err := s.uncached.Get(ctx, client.ObjectKey{Namespace: s.pool.Namespace, Name: name}, &infrav1.AzureMachinePoolMachine{})
		if err != nil && client.IgnoreNotFound(err) == nil {
			err = s.deleteOnce(ctx, machine)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *poolScope) instanceDeleting() bool {
	return slices.ContainsFunc(s.members, func(m member) bool { return deleting(m) && !m.gone() })
}

// decide asks the rollout function for the next step.
func (s *poolScope) decide(set *scaleSet) (rollout.Decision, error) {
	if s.scaledExternally() {
		return rollout.Decision{}, nil
	}
	strategy := s.poolSpecs.Rollout()
	decision, err := rollout.Decide(rollout.Pool{
		Desired:        s.desired(),
		MaxSurge:       *strategy.MaxSurge,
		MaxUnavailable: *strategy.MaxUnavailable,
		Policy:         rollout.Policy(strategy.DeletePolicy),
		Instances:      s.instances(set),
		Pending:        max(0, s.unaccounted(set)),
	})
	return decision, invalid(err)
}

func (s *poolScope) instances(set *scaleSet) (instances []rollout.Instance) {
	model := s.poolSpecs.Model()
	// Nothing is replaced while its replacement could not be made.
	frozen := s.NoPoolRollouts || s.blocked != nil || (s.uniform() && s.modelOf(set) != model)
	for _, m := range s.members {
		if m.gone() {
			continue
		}
		current := m.Annotations[modelAnnotation] == model
		nodeUnknown := !conditions.IsTrue(m, conditionNode) && !conditions.IsFalse(m, conditionNode)
		instances = append(instances, rollout.Instance{
			Name:    m.Name,
			Zone:    m.Annotations[zoneAnnotation],
			Created: m.CreationTimestamp.Time,
			Current: current || (frozen && (s.uniform() || m.provisioned())),
			// With no word from the workload cluster, assume what makes the rollout wait: the old serve, the new do not.
			Ready:    conditions.IsTrue(m, conditionNode) || (nodeUnknown && !current),
			Failed:   m.Status.ProvisioningState == infrav1.Failed && !conditions.IsTrue(m, conditionNode) && (!nodeUnknown || !m.provisioned()),
			Deleting: m.leaving(),
			Marked:   m.marked(),
		})
	}
	return instances
}

// reconcileMembers creates and removes pool machines.
func (s *poolScope) reconcileMembers(ctx context.Context) asoservice.Result {
	if s.modelOf(s.set) == "" {
		// The set has only just been found. Until its model is noted, all its instances would look out of date.
		return asoservice.Waiting("reading the scale set")
	}
	var errs []error
	unstamped := false
	for _, m := range s.members {
		if m.gone() || unhealthy(m.machine) {
			errs = append(errs, s.remove(ctx, m))
		} else if m.Annotations[modelAnnotation] == "" {
			unstamped = true
			errs = append(errs, s.stampModel(ctx, m))
		}
	}
	for _, id := range s.found {
		errs = append(errs, s.add(ctx, s.pool.Name+"-"+path.Base(id), specs.ProviderID(id), map[string]string{modelAnnotation: s.modelOf(s.set)}))
	}
	// Decide only on a whole picture.
	if unstamped || (s.uniform() && (!s.setAtRest() || s.unaccounted(s.set) > 0)) {
		return asoservice.ResultOf(errors.Join(append(errs, s.followCapacity(ctx))...))
	}

	decision, err := s.decide(s.set)
	for _, m := range s.members {
		if slices.Contains(decision.Delete, m.Name) {
			errs = append(errs, s.remove(ctx, m))
		}
	}
	if !s.uniform() && s.blocked == nil {
		for _, zone := range rollout.NextZones(s.poolSpecs.Zones(), s.instances(s.set), decision.Create) {
			errs = append(errs, s.addFlexible(ctx, zone))
		}
	}
	return asoservice.ResultOf(errors.Join(append(errs, err, s.followCapacity(ctx))...))
}

// stampModel takes up a pool machine that CAPZ made. CAPZ's status says whether it is up to date.
func (s *poolScope) stampModel(ctx context.Context, m member) error {
	model := s.modelOf(s.set)
	if m.Status.ProvisioningState != "" && !m.Status.LatestModelApplied && m.Status.ObservedGeneration <= 0 {
		model = modelUnknown
	}
	stamped := m.DeepCopy()
	metav1.SetMetaDataAnnotation(&stamped.ObjectMeta, modelAnnotation, model)
	if err := s.client.Patch(ctx, stamped, client.MergeFrom(m.AzureMachinePoolMachine)); err != nil {
		return client.IgnoreNotFound(err)
	}
	s.aso.Wrote(s.pool.GetUID(), stamped)
	return nil
}

func (s *poolScope) addFlexible(ctx context.Context, zone string) error {
	const suffixLength, maxPrefix = 5, 57
	name := strings.TrimRight(s.pool.Name[:min(len(s.pool.Name), maxPrefix)], ".-") + "-" + rand.String(suffixLength)
	vm, err := s.complete.Member(name, zone)
	if err != nil {
		return invalid(err)
	}
	return s.add(ctx, name, vm.ProviderID(), map[string]string{modelAnnotation: s.poolSpecs.Model(), zoneAnnotation: zone})
}

func (s *poolScope) add(ctx context.Context, name, providerID string, annotations map[string]string) error {
	annotations[kinds.BlockMoveAnnotation], annotations[infrav1.ClusterIDAnnotation] = "true", s.clusterID
	poolMachine := &infrav1.AzureMachinePoolMachine{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.pool.Namespace, Name: name, Annotations: annotations, Finalizers: []string{memberFinalizer},
			Labels: map[string]string{
				clusterv1.ClusterNameLabel:     s.clusterName,
				clusterv1.MachinePoolNameLabel: format.MustFormatValue(s.machinePool.Name),
				poolLabel:                      format.MustFormatValue(s.pool.Name),
				s.clusterName:                  "owned",
			},
		},
		Spec: infrav1.AzureMachinePoolMachineSpec{ProviderID: providerID, InstanceID: path.Base(providerID)},
	}
	if s.WatchFilter != "" {
		poolMachine.Labels[clusterv1.WatchLabel] = s.WatchFilter
	}
	// The Machine is going to be its controller.
	if err := controllerutil.SetOwnerReference(s.pool, poolMachine, s.client.Scheme()); err != nil {
		return err
	}
	err := s.client.Create(ctx, poolMachine)
	// Even a failed call may have created it.
	s.aso.Wrote(s.pool.GetUID(), poolMachine)
	if err != nil {
		return fmt.Errorf("creating AzureMachinePoolMachine %s: %w", name, err)
	}
	s.noteNewName(poolMachine)
	return nil
}

// remove deletes the Machine, so that Cluster API drains the Node and then deletes the pool machine.
func (s *poolScope) remove(ctx context.Context, m member) error {
	if m.machine != nil {
		return s.deleteOnce(ctx, m.machine)
	}
	return s.deleteOnce(ctx, m.AzureMachinePoolMachine)
}

func (s *session) deleteOnce(ctx context.Context, obj client.Object) error {
	if deleting(obj) {
		return nil
	}
	if err := s.client.Delete(ctx, obj, client.Preconditions{UID: new(obj.GetUID())}); client.IgnoreNotFound(err) != nil {
		return err
	}
	deleted := copyOf(obj)
	deleted.SetDeletionTimestamp(new(metav1.Now()))
	s.aso.Wrote(s.object.GetUID(), deleted)
	return nil
}

// followCapacity copies the capacity of a set that something else scales to the MachinePool, as the contract asks.
func (s *poolScope) followCapacity(ctx context.Context) error {
	if !s.scaledExternally() || !s.setAtRest() || capacityOf(s.set) == s.desired() {
		return nil
	}
	scaled := s.machinePool.DeepCopy()
	scaled.Spec.Replicas = new(int32(capacityOf(s.set)))
	return s.client.Patch(ctx, scaled, client.MergeFrom(s.machinePool))
}
