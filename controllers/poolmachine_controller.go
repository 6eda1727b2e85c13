package controllers

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

const memberFinalizer = "azuremachinepoolmachine.infrastructure.cluster.x-k8s.io"

// observePlan only reads a VM: one that Azure made for a scale set, or one of ours that the pool's spec has left behind.
var observePlan = func() *asoservice.Plan[*memberScope] {
	type vm = *compute.VirtualMachine
	plan := &asoservice.Plan[*memberScope]{}
	plan.Add(asoservice.Service[vm, *memberScope]{
		Name: vmServiceName, Condition: conditionVM, Irreplaceable: true, Writes: asoservice.NeverWritten, ProvedBy: asoservice.Parent,
		Specs: func(s *memberScope) ([]vm, error) {
			return []vm{s.poolSpecs.InstanceObject(s.poolMachine.Spec.ProviderID)}, nil
		},
		Owns:   func(s *memberScope, live vm) bool { return s.isInstance(live) },
		MaxAge: func(s *memberScope, _ vm) time.Duration { return s.maxAge },
		PostResource: func(_ context.Context, s *memberScope, live vm, result asoservice.Result) asoservice.Result {
			s.vm = live
			return result
		},
	})
	return plan
}()

// memberScope is one reconcile of an AzureMachinePoolMachine.
type memberScope struct {
	*vmScope
	poolInputs
	pools       *poolEnv
	poolMachine *infrav1.AzureMachinePoolMachine
	// madeByUs is set for a Flexible pool's own VM, and not for an instance that Azure made.
	madeByUs bool
}

func (e *poolEnv) reconcileMember(ctx context.Context, session *session, poolMachine *infrav1.AzureMachinePoolMachine) (ctrl.Result, error) {
	s := &memberScope{vmScope: &vmScope{session: session}, pools: e, poolMachine: poolMachine}
	s.madeByUs = metav1.HasAnnotation(poolMachine.ObjectMeta, zoneAnnotation)
	s.existed = !s.madeByUs || metav1.HasAnnotation(poolMachine.ObjectMeta, createdAnnotation)
	pools := &infrav1.AzureMachinePoolList{}
	err := e.find(ctx, pools, poolMachine.Namespace, byPool, poolKey(poolMachine))
	if len(pools.Items) > 0 {
		s.pool = pools.Items[0].DeepCopy()
		s.pausedWith = s.pool
		recall(s.pool)
	}
	if err := errors.Join(err, s.load(ctx, session), s.loadVM(ctx)); err != nil {
		return ctrl.Result{}, err
	}
	if !s.madeByUs && s.setExists() {
		s.instanceOf = idOf(s.set)
	}
	// The pool has yet to take up one that CAPZ made, and needs CAPZ's status for that.
	waiting := (s.machinePool == nil || poolMachine.Annotations[modelAnnotation] == "") && !deleting(poolMachine) && s.pausedBy() == ""
	if served := e.serves(poolMachine) || (s.pool != nil && e.serves(s.pool)); waiting || !served {
		return ctrl.Result{}, nil
	}
	return s.run(ctx, memberFinalizer, s)
}

// resolveMember works out the specs of the pool and, if we make the VM, of the VM.
func (s *memberScope) resolveMember(ctx context.Context, withKey bool) error {
	if err := s.resolve(ctx, s.session, withKey); err != nil || !s.madeByUs {
		return err
	}
	build := func(pool *poolspec.Pool, err error) (*machinespec.Machine, error) {
		if err != nil {
			return nil, err
		}
		vm, err := pool.Member(path.Base(s.poolMachine.Spec.ProviderID), s.poolMachine.Annotations[zoneAnnotation])
		return vm, invalid(err)
	}
	s.withBootstrap = func(ctx context.Context) (*machinespec.Machine, error) { return build(s.withBootstrapData(ctx, s.env)) }
	var err error
	s.specs, err = build(s.poolSpecs, nil)
	return err
}

func (s *memberScope) reconcile(ctx context.Context) asoservice.Result {
	if result := s.admitVM(ctx); !result.Done() {
		return result
	}
	if err := errors.Join(s.resolveMember(ctx, s.madeByUs), s.save(ctx)); err != nil {
		return asoservice.ResultOf(err)
	}
	status := &s.poolMachine.Status
	status.LatestModelApplied = s.poolMachine.Annotations[modelAnnotation] == s.poolSpecs.Model()
	node := s.observeNode(ctx)
	if conditions.IsFalse(s.poolMachine, conditionNode) {
		s.maxAge = unhealthyRecheck
	}
	if instancesMissing(s.pool) {
		s.maxAge = miscountRecheck
	}

	var result asoservice.Result
	switch {
	case s.madeByUs && status.LatestModelApplied && !deleting(s.pool):
		if err := s.ensureVMSecrets(ctx, s.specs.Secrets()); err != nil {
			return asoservice.ResultOf(err)
		}
		result = s.report(vmPlan.Reconcile(ctx, s.aso, s.vmScope))
	case s.existed:
		result = s.report(observePlan.Reconcile(ctx, s.aso, s))
	default:
		return asoservice.Waiting("the pool has changed before this VM was made; waiting to be replaced").And(asoservice.Result{Err: s.pause(ctx).Err})
	}

	status.ProvisioningState = cmp.Or(s.vmState(), status.ProvisioningState)
	if s.vmMade() {
		if s.madeByUs {
			s.annotate(createdAnnotation, "true")
		}
		if profile := s.vm.Status.OsProfile; profile != nil {
			status.InstanceName = ptr.Deref(profile.ComputerName, "")
		}
	}
	if result.Done() {
		status.Initialization.Provisioned = new(true)
	}
	status.Ready = conditions.IsTrue(s.poolMachine, conditionNode) && status.ProvisioningState != infrav1.Deleted
	return result.And(node)
}

func (s *memberScope) pause(ctx context.Context) asoservice.Result {
	return vmPlan.Pause(ctx, s.aso, s.vmScope).Result()
}

// drained reports whether Cluster API has done all that it does for a Machine before its infrastructure goes.
func drained(machine *clusterv1.Machine) bool {
	return deleting(machine) && slices.Contains([]string{
		clusterv1.MachineDeletingWaitingForInfrastructureDeletionReason, clusterv1.MachineDeletingWaitingForBootstrapDeletionReason,
		clusterv1.MachineDeletingDeletingNodeReason, clusterv1.MachineDeletingDeletionCompletedReason,
	}, conditions.GetReason(machine, clusterv1.MachineDeletingCondition))
}

// findDoomedParent notes the group or the Uniform set that is about to take the instance with it.
func (s *memberScope) findDoomedParent(ctx context.Context) (err error) {
	err = s.findDoomed(ctx)
	s.withSet = s.instanceOf != "" && (s.doomed != "" || deleting(s.pool))
	return err
}

func (s *memberScope) discover(ctx context.Context) asoservice.Result {
	machine, err := get[clusterv1.Machine](ctx, s.env, s.poolMachine.Namespace, ownerName(s.poolMachine, "Machine"))
	if result := s.awaitSurvey().And(asoservice.Result{Err: errors.Join(err, s.findDoomedParent(ctx))}); !result.Done() {
		return result
	}
	if machine != nil && machine.Status.NodeRef.IsDefined() && !drained(machine) && s.cluster != nil && !s.clusterDeleting() {
		// Someone deleted the pool machine rather than its Machine.
		return asoservice.Waiting("waiting for the Node to be drained").And(asoservice.Result{Err: s.deleteOnce(ctx, machine)})
	}
	switch {
	case s.pool == nil || s.keepsResources() || s.resolveMember(ctx, false) != nil:
		return asoservice.Result{}
	case s.madeByUs:
		return s.discoverVM(ctx)
	case s.set == nil && s.vm == nil && s.doomed == "" && !deleting(s.pool):
		return asoservice.Waiting("waiting for the pool to read its scale set").After(time.Second)
	}
	return observePlan.Discover(ctx, s.aso, s).Result()
}

func (s *memberScope) delete(ctx context.Context) asoservice.Result {
	if err := s.findDoomedParent(ctx); err != nil {
		return asoservice.Result{Err: err}
	}
	status := &s.poolMachine.Status
	if status.Ready = false; status.ProvisioningState != infrav1.Deleted {
		status.ProvisioningState = infrav1.Deleting
	}
	if s.pool != nil && !s.madeByUs && s.vm != nil && !deleting(s.vm) {
		// A write of the set's capacity would bring the instance back. The pool starts none while this one is deleting.
		defer s.lock(string(s.pool.UID))()
		behind := s.aso.Behind(ctx, s.pool.GetUID())
		if err := s.load(ctx, s.session); err != nil || behind || (s.set != nil && asoservice.Observe(s.set).Writable) {
			return asoservice.Waiting("waiting for the scale set to be updated").And(asoservice.Result{Err: err}).After(time.Second)
		}
	}
	return vmPlan.Delete(ctx, s.aso, s.vmScope).Result()
}
