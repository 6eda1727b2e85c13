package pool

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/machine"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

const (
	memberFinalizer = "azuremachinepoolmachine.infrastructure.cluster.x-k8s.io"
	maxLockRetry    = 5 * time.Second
)

// memberSession is one reconcile of an AzureMachinePoolMachine.
type memberSession struct {
	machine.VM
	pool        inputs
	pools       *reconciler
	poolMachine *infrav1.AzureMachinePoolMachine
	// madeByUs is set for a Flexible pool's own VM, and not for an instance that Azure made.
	madeByUs bool
}

func (e *reconciler) reconcileMember(ctx context.Context, shared *owner.Session, poolMachine *infrav1.AzureMachinePoolMachine) (ctrl.Result, error) {
	s := &memberSession{VM: machine.VM{Session: shared}, pools: e, poolMachine: poolMachine}
	s.Table = resources.VMTable(s.bootstrapped)
	s.madeByUs = metav1.HasAnnotation(poolMachine.ObjectMeta, resources.ZoneAnnotation)
	s.In.Existed = !s.madeByUs || metav1.HasAnnotation(poolMachine.ObjectMeta, resources.CreatedAnnotation)
	pools := &infrav1.AzureMachinePoolList{}
	err := e.Find(ctx, pools, poolMachine.Namespace, byPool, poolKey(poolMachine))
	if len(pools.Items) > 0 {
		s.pool.AzurePool = pools.Items[0].DeepCopy()
		s.PausedWith = s.pool.AzurePool
		owner.Recall(s.pool.AzurePool)
	}
	if err := errors.Join(err, s.pool.load(ctx, shared), s.LoadVM(ctx)); err != nil {
		return ctrl.Result{}, err
	}
	if !s.madeByUs && s.pool.SetExists() {
		s.In.InstanceOf = resources.ID(s.pool.Set)
	}
	// The pool has yet to take up one that CAPZ made, and needs CAPZ's status for that.
	waiting := (s.pool.MachinePool == nil || poolMachine.Annotations[resources.ModelAnnotation] == "") && !owner.Deleting(poolMachine) && s.PausedBy() == ""
	if served := e.Serves(poolMachine) || (s.pool.AzurePool != nil && e.Serves(s.pool.AzurePool)); waiting || !served {
		return ctrl.Result{}, nil
	}
	return s.Run(ctx, memberFinalizer, s)
}

// resolve works out the specs of the pool and, if we make the VM, of the VM.
func (s *memberSession) resolve(ctx context.Context, withKey bool) (err error) {
	if err := s.pool.resolve(ctx, s.Session, withKey); err != nil {
		return err
	}
	if s.In.Instance = s.pool.Specs.InstanceObject(s.poolMachine.Spec.ProviderID); s.madeByUs {
		s.In.Specs, err = s.memberOf(s.pool.Specs)
	}
	return err
}

func (s *memberSession) memberOf(pool *poolspec.Pool) (*machinespec.Machine, error) {
	vm, err := pool.Member(path.Base(s.poolMachine.Spec.ProviderID), s.poolMachine.Annotations[resources.ZoneAnnotation])
	return vm, asoservice.Invalid(err)
}

func (s *memberSession) bootstrapped(ctx context.Context) (*machinespec.Machine, error) {
	complete, err := s.pool.withBootstrapData(ctx, s.Env)
	if err != nil {
		return nil, err
	}
	return s.memberOf(complete)
}

func (s *memberSession) Reconcile(ctx context.Context) asoservice.Result {
	if result := s.AdmitVM(ctx); !result.Done() {
		return result
	}
	if err := errors.Join(s.resolve(ctx, s.madeByUs), s.Save(ctx)); err != nil {
		return asoservice.ResultOf(err)
	}
	status := &s.poolMachine.Status
	status.LatestModelApplied = s.poolMachine.Annotations[resources.ModelAnnotation] == s.pool.Specs.Model()
	node := s.observeNode(ctx)
	if conditions.IsFalse(s.poolMachine, resources.ConditionNode) {
		s.In.MaxAge = machine.UnhealthyRecheck
	}
	if instancesMissing(s.pool.AzurePool) {
		s.In.MaxAge = resources.MiscountRecheck
	}

	var result asoservice.Result
	switch {
	case s.madeByUs && status.LatestModelApplied && !owner.Deleting(s.pool.AzurePool):
		if err := s.EnsureVMSecrets(ctx, s.In.Specs.Secrets()); err != nil {
			return asoservice.ResultOf(err)
		}
		if err := s.ResolveExtras(ctx, resources.MemberInput(s.pool.input.Cluster, s.pool.AzurePool, s.In.Specs)); err != nil {
			return asoservice.ResultOf(err)
		}
		result = s.Report(s.Apply(ctx, s.Table))
	case s.In.Existed:
		result = s.Report(s.Apply(ctx, resources.InstanceTable))
	default:
		return asoservice.Waiting("the pool has changed before this VM was made; waiting to be replaced").And(asoservice.Result{Err: s.Pause(ctx).Err})
	}

	status.ProvisioningState = cmp.Or(s.State(), status.ProvisioningState)
	if s.Made() {
		if s.madeByUs {
			s.Annotate(resources.CreatedAnnotation, "true")
		}
		if profile := s.In.Live.Status.OsProfile; profile != nil {
			status.InstanceName = ptr.Deref(profile.ComputerName, "")
		}
	}
	if result.Done() {
		status.Initialization.Provisioned = new(true)
	}
	status.Ready = conditions.IsTrue(s.poolMachine, resources.ConditionNode) && status.ProvisioningState != infrav1.Deleted
	return result.And(node)
}

// drained reports whether Cluster API has done all that it does for a Machine before its infrastructure goes.
func drained(machine *clusterv1.Machine) bool {
	return owner.Deleting(machine) && slices.Contains([]string{
		clusterv1.MachineDeletingWaitingForInfrastructureDeletionReason, clusterv1.MachineDeletingWaitingForBootstrapDeletionReason,
		clusterv1.MachineDeletingDeletingNodeReason, clusterv1.MachineDeletingDeletionCompletedReason,
	}, conditions.GetReason(machine, clusterv1.MachineDeletingCondition))
}

// findDoomedParent notes the group or the Uniform set that is about to take the instance with it.
func (s *memberSession) findDoomedParent(ctx context.Context) (err error) {
	err = s.FindDoomed(ctx)
	s.In.WithSet = s.In.InstanceOf != "" && (s.Doomed != "" || owner.Deleting(s.pool.AzurePool))
	return err
}

func (s *memberSession) Discover(ctx context.Context) asoservice.Result {
	machine, err := owner.Get[clusterv1.Machine](ctx, s.Env, s.poolMachine.Namespace, owner.NameOfOwner(s.poolMachine, "Machine"))
	if result := s.AwaitSurvey().And(asoservice.Result{Err: errors.Join(err, s.findDoomedParent(ctx))}); !result.Done() {
		return result
	}
	if machine != nil && machine.Status.NodeRef.IsDefined() && !drained(machine) && s.Cluster != nil && !s.ClusterDeleting() && !s.pool.leavesNodes(s.Session) {
		// Someone deleted the pool machine rather than its Machine.
		return asoservice.Waiting("waiting for the Node to be drained").And(asoservice.Result{Err: deleteOnce(ctx, s.Writer, machine)})
	}
	switch {
	case s.pool.AzurePool == nil || s.KeepsResources() || s.resolve(ctx, false) != nil:
		return asoservice.Result{}
	case s.madeByUs:
		return s.DiscoverVM(ctx)
	case s.pool.Set == nil && s.In.Live == nil && s.Doomed == "" && !owner.Deleting(s.pool.AzurePool):
		return asoservice.Waiting("waiting for the pool to read its scale set").After(time.Second)
	}
	return resources.InstanceTable.Discover(ctx, s.ASO, s.Scope()).Result()
}

func (s *memberSession) Delete(ctx context.Context) asoservice.Result {
	if err := s.findDoomedParent(ctx); err != nil {
		return asoservice.Result{Err: err}
	}
	status := &s.poolMachine.Status
	if status.Ready = false; status.ProvisioningState != infrav1.Deleted {
		status.ProvisioningState = infrav1.Deleting
	}
	// An instance that goes with its set gets no request of its own, so no write of the set can undo it.
	if s.pool.AzurePool != nil && !s.madeByUs && s.In.Live != nil && !owner.Deleting(s.In.Live) && !s.In.WithSet {
		// A write of the set's capacity would bring the instance back. The pool starts none while this one is deleting.
		unlock := s.TryLock(string(s.pool.AzurePool.UID))
		if unlock == nil {
			// Hundreds may be waiting, so each asks less often the longer it has.
			waited := time.Since(s.poolMachine.DeletionTimestamp.Time)
			return asoservice.Waiting("waiting for the scale set to be updated").After(min(max(owner.CacheRetry, waited/4), maxLockRetry))
		}
		defer unlock()
		behind := s.ASO.Behind(ctx, s.pool.AzurePool.GetUID())
		if err := s.pool.load(ctx, s.Session); err != nil || behind || (s.pool.Set != nil && asoservice.Observe(s.pool.Set).Writable) {
			return asoservice.Waiting("waiting for the scale set to be updated").And(asoservice.Result{Err: err}).After(time.Second)
		}
	}
	return s.Table.Delete(ctx, s.ASO, s.Scope()).Result()
}
