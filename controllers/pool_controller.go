package controllers

import (
	"cmp"
	"context"
	"errors"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

const (
	// poolFinalizer is the name that CAPZ gave it.
	poolFinalizer = "machinepool.cluster.x-k8s.io"

	// modelAnnotation holds, on a pool, the model that it wants, and on a pool machine, the one that it was made from.
	modelAnnotation = prefix + "model"
)

// poolInputs is what the reconciles of a pool and of its machines both read. Any of the objects may be nil.
type poolInputs struct {
	pool        *infrav1.AzureMachinePool
	machinePool *clusterv1.MachinePool
	set         *compute.VirtualMachineScaleSet

	input     poolspec.Input
	poolSpecs *poolspec.Pool
}

func (in *poolInputs) load(ctx context.Context, s *session) error {
	if in.pool == nil {
		return nil
	}
	var poolErr error
	in.machinePool, poolErr = get[clusterv1.MachinePool](ctx, s.env, in.pool.Namespace, ownerName(in.pool, "MachinePool"))
	sets, setErr := asoservice.List[*compute.VirtualMachineScaleSet](ctx, s.aso, in.pool)
	if len(sets) > 0 {
		in.set = sets[0]
	}
	return errors.Join(poolErr, setErr)
}

// resolve applies the defaults. withKey is for those who are going to create something.
func (in *poolInputs) resolve(ctx context.Context, s *session, withKey bool) (err error) {
	in.input = poolspec.Input{MachinePool: in.machinePool, AzureMachinePool: in.pool}
	if in.input.Cluster, err = s.resolveCluster(ctx, s.cluster, s.azureCluster, in.pool); err != nil {
		return err
	}
	if in.set != nil && ours(in.set) && in.set.Status.Id != nil {
		in.input.ObservedMode = infrav1.OrchestrationMode(ptr.Deref(in.set.Status.OrchestrationMode, compute.OrchestrationMode_STATUS_Uniform))
	}
	if in.poolSpecs, err = poolspec.New(in.input); err != nil || !withKey || !in.poolSpecs.NeedsSSHKey() {
		return invalid(err)
	}
	if in.input.GeneratedSSHKey, err = s.generatedSSHKey(ctx, s.azureCluster); err != nil {
		return err
	}
	in.poolSpecs, err = poolspec.New(in.input)
	return invalid(err)
}

// withBootstrapData returns the pool's specs with its current bootstrap data. The Secret is followed, since it rotates.
func (in *poolInputs) withBootstrapData(ctx context.Context, e *env) (*poolspec.Pool, error) {
	name := ptr.Deref(in.machinePool.Spec.Template.Spec.Bootstrap.DataSecretName, "")
	if name == "" {
		return nil, asoservice.Pending("waiting for the MachinePool's bootstrap data")
	}
	secret, err := e.secrets.get(ctx, client.ObjectKey{Namespace: in.pool.Namespace, Name: name})
	if err != nil {
		return nil, err
	}
	input := in.input
	if input.BootstrapData, err = bootstrapData(name, secret); err != nil {
		return nil, err
	}
	complete, err := poolspec.New(input)
	if err == nil {
		err = complete.Blocked()
	}
	return complete, invalid(err)
}

func (in *poolInputs) uniform() bool { return in.poolSpecs.Mode() == infrav1.OrchestrationUniform }

// poolScope is one reconcile of an AzureMachinePool.
type poolScope struct {
	*session
	poolInputs
	pools *poolEnv

	members []member
	// complete is poolSpecs with bootstrap data, or nil with the cause in blocked. No instance can be made then.
	complete *poolspec.Pool
	blocked  error
	// searching holds the numbers of the instances to look for, and found the IDs of those that are there.
	searching []int
	found     []string
}

func (e *poolEnv) reconcilePool(ctx context.Context, session *session, pool *infrav1.AzureMachinePool) (ctrl.Result, error) {
	if !e.serves(pool) {
		return ctrl.Result{}, nil
	}
	// The set's capacity is absolute, so it must not be written while an instance is being deleted.
	defer e.lock(string(pool.UID))()
	s := &poolScope{session: session, poolInputs: poolInputs{pool: pool}, pools: e}
	if err := s.load(ctx, session); err != nil {
		return ctrl.Result{}, err
	}
	if s.machinePool == nil && !deleting(pool) && s.pausedBy() == "" {
		return ctrl.Result{}, nil
	}
	return s.run(ctx, poolFinalizer, s)
}

func (s *poolScope) reconcile(ctx context.Context) asoservice.Result {
	s.pool.Status.InfrastructureMachineKind = "AzureMachinePoolMachine"
	if deleting(s.machinePool) {
		return asoservice.Waiting("the MachinePool is being deleted")
	}
	existed := s.pool.Spec.ProviderID != ""
	if result := s.admit(ctx, existed); !result.Done() {
		return result
	}
	if !existed {
		if err := s.checkCloudConfig(ctx, s.pool.Name); err != nil {
			return asoservice.ResultOf(err)
		}
	}
	if !existed && s.machinePool.Spec.Template.Spec.Bootstrap.DataSecretName == nil {
		return waitingFor(reasonWaitingForBootstrapData, "waiting for the MachinePool's bootstrap data")
	}
	if err := s.prepare(ctx); err != nil {
		return asoservice.ResultOf(err)
	}

	result := s.report(poolPlan.Reconcile(ctx, s.aso, s)).And(asoservice.ResultOf(s.blocked))
	if s.setExists() {
		s.pool.Spec.ProviderID = cmp.Or(s.pool.Spec.ProviderID, s.poolSpecs.ProviderID())
		result = result.And(s.reconcileMembers(ctx))
	}
	return result.And(s.reportMembers())
}

// prepare reads and stores all that the plan rests on.
func (s *poolScope) prepare(ctx context.Context) error {
	if err := errors.Join(s.resolve(ctx, s.session, true), s.loadMembers(ctx)); err != nil {
		return err
	}
	s.complete, s.blocked = s.withBootstrapData(ctx, s.env)
	warnings := s.poolSpecs.Warnings()
	if annotations.ReplicasManagedByExternalAutoscaler(s.machinePool) && !s.uniform() {
		warnings = append(warnings, "Azure cannot scale a Flexible pool, so "+clusterv1.ReplicasManagedByAnnotation+
			" has no effect; run the cluster autoscaler with --cloud-provider=clusterapi, which sets the MachinePool's replicas")
	}
	s.note(conditionSpecApplied, "NotAllApplied", warnings)
	s.annotate(infrav1.PinnedAnnotation, s.poolSpecs.Pins())
	s.annotate(modelAnnotation, s.poolSpecs.Model())
	s.noteFirstModel()
	if err := errors.Join(s.save(ctx), s.planSearch(ctx)); err != nil {
		return err
	}
	return s.ensureVMSecrets(ctx, s.poolSpecs.Secrets())
}

// scaledExternally reports whether something else sets the scale set's capacity.
func (s *poolScope) scaledExternally() bool {
	return s.uniform() && s.machinePool != nil && annotations.ReplicasManagedByExternalAutoscaler(s.machinePool)
}

func (s *poolScope) desired() int { return int(ptr.Deref(s.machinePool.Spec.Replicas, 1)) }

func (s *poolScope) pause(ctx context.Context) asoservice.Result {
	return poolPlan.Pause(ctx, s.aso, s).Result()
}

func (s *poolScope) discover(ctx context.Context) asoservice.Result {
	s.pool.Status.ProvisioningState = infrav1.Deleting
	if result := s.awaitSurvey().And(asoservice.Result{Err: s.loadMembers(ctx)}); !result.Done() {
		return result
	}
	if len(s.members) > 0 {
		// The set stays as it is meanwhile: a write would bring back the instances that have gone.
		result := asoservice.Waiting("waiting for the pool's machines to be deleted").And(asoservice.Result{Err: s.pause(ctx).Err})
		for _, m := range s.members {
			result = result.And(asoservice.Result{Err: s.remove(ctx, m)})
		}
		return result
	}
	if (!hasPins(s.pool) && s.pool.Spec.ProviderID == "") || s.keepsResources() || s.resolve(ctx, s.session, false) != nil {
		return asoservice.Result{}
	}
	return poolPlan.Discover(ctx, s.aso, s).Result()
}

func (s *poolScope) delete(ctx context.Context) asoservice.Result {
	if err := s.findDoomed(ctx); err != nil {
		return asoservice.Result{Err: err}
	}
	return poolPlan.Delete(ctx, s.aso, s).Result()
}
