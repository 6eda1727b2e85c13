package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

const (
	machineFinalizer = "azuremachine.infrastructure.cluster.x-k8s.io"

	// conditionSpecApplied is false when an edit cannot reach a VM, because the VM is sealed.
	conditionSpecApplied = "SpecApplied"
)

func setupMachines(ctx context.Context, mgr ctrl.Manager, e *env) error {
	list := &infrav1.AzureMachineList{}
	b := ctrl.NewControllerManagedBy(mgr).WithOptions(workers(e.MachineConcurrency)).
		For(&infrav1.AzureMachine{}, onEdit()).
		Watches(&clusterv1.Machine{}, handler.EnqueueRequestsFromMapFunc(util.MachineToInfrastructureMapFunc(infrav1.GroupVersion.WithKind("AzureMachine"))),
			onChange(func(m *clusterv1.Machine) string { return fmt.Sprint(m.Generation, nodeInTrouble(m)) })).
		Watches(&computeset.AvailabilitySet{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, set client.Object) []ctrl.Request {
			return e.requests(ctx, &infrav1.AzureMachineList{}, set.GetNamespace(), byAvailabilitySet, idOf(set.(asoservice.Object)))
		}))
	e.watchCatalog(e.watchCluster(b, list), list)
	return errors.Join(e.aso.Watch(ctx, b, append(vmPlan.Kinds(), &computeset.AvailabilitySet{})...), b.Complete(withSession(e, e.reconcileMachine, nil)))
}

func (e *env) reconcileMachine(ctx context.Context, session *session, azureMachine *infrav1.AzureMachine) (ctrl.Result, error) {
	if !e.serves(azureMachine) {
		return ctrl.Result{}, nil
	}
	s := &machineScope{vmScope: &vmScope{session: session, existed: azureMachine.Spec.ProviderID != ""}, azureMachine: azureMachine}
	var machineErr error
	s.machine, machineErr = get[clusterv1.Machine](ctx, e, azureMachine.Namespace, ownerName(azureMachine, "Machine"))
	if err := errors.Join(machineErr, s.loadVM(ctx)); err != nil {
		return ctrl.Result{}, err
	}
	if s.machine == nil && !deleting(azureMachine) && s.pausedBy() == "" {
		// Cluster API is about to write the object, and a write of ours would only collide with it.
		return ctrl.Result{}, nil
	}
	return s.run(ctx, machineFinalizer, s)
}

// machineScope is one reconcile of an AzureMachine.
type machineScope struct {
	*vmScope
	azureMachine *infrav1.AzureMachine
	// machine is nil if it is not there.
	machine *clusterv1.Machine
	input   machinespec.Input
}

// nodeInTrouble reports a Node that was there, and is now not ready or gone.
func nodeInTrouble(machine *clusterv1.Machine) bool {
	reason := conditions.GetReason(machine, clusterv1.MachineNodeReadyCondition)
	return machine.Status.NodeRef.IsDefined() && slices.Contains([]string{
		clusterv1.MachineNodeNotReadyReason, clusterv1.MachineNodeReadyUnknownReason, clusterv1.MachineNodeDeletedReason,
	}, reason)
}

func (s *machineScope) resolve(ctx context.Context) (err error) {
	s.input.Machine, s.input.AzureMachine = cmp.Or(s.machine, &clusterv1.Machine{}), s.azureMachine
	if s.input.Cluster == nil {
		if s.input.Cluster, err = s.resolveCluster(ctx, s.cluster, s.azureCluster, s.azureMachine); err != nil {
			return err
		}
	}
	s.specs, err = machinespec.New(s.input)
	return invalid(err)
}

func (s *machineScope) reconcile(ctx context.Context) asoservice.Result {
	template, cloned := s.azureMachine.Annotations[clusterv1.TemplateClonedFromNameAnnotation]
	// Cluster API gives a random suffix to each machine that it makes from a template.
	if cloned && !s.existed && !hasPins(s.azureMachine) {
		s.noteNewName(s.azureMachine)
	}
	if !s.existed {
		if err := s.checkCloudConfig(ctx, cmp.Or(template, s.azureMachine.Name)); err != nil {
			return asoservice.ResultOf(err)
		}
	}
	if result := s.admitVM(ctx); !result.Done() {
		return result
	}
	if !s.existed && s.machine.Spec.Bootstrap.DataSecretName == nil {
		return waitingFor(reasonWaitingForBootstrapData, "waiting for the Machine's bootstrap data")
	}
	if err := s.prepare(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	if nodeInTrouble(s.machine) {
		s.maxAge = unhealthyRecheck
	}

	set := s.reconcileAvailabilitySet(ctx)
	if !set.Done() && !s.existed {
		return set
	}
	result := s.report(vmPlan.Reconcile(ctx, s.aso, s.vmScope)).And(set)

	status := &s.azureMachine.Status
	status.VMState = cmp.Or(s.vmState(), status.VMState)
	if s.vmMade() {
		s.azureMachine.Spec.ProviderID = cmp.Or(s.azureMachine.Spec.ProviderID, s.specs.ProviderID())
		s.note(conditionSpecApplied, "VMSealed", s.unappliedEdits())
	}
	if result.Done() {
		status.Addresses, status.FailureDomain = s.specs.Addresses(s.nics, s.ips), s.specs.Zone()
		status.Ready = true
	}
	if status.Ready {
		status.Initialization.Provisioned = new(true)
	}
	status.Ready = ptr.Deref(status.Initialization.Provisioned, false) && status.VMState != infrav1.Deleted &&
		(s.vm == nil || asoservice.StateOf(s.vm) != asoservice.Foreign)
	return result
}

// prepare settles and stores all that the ASO objects rest on.
func (s *machineScope) prepare(ctx context.Context) error {
	err := s.resolve(ctx)
	if err != nil {
		return err
	}
	needsKey, needsPort := s.specs.NeedsSSHKey(), s.specs.NeedsSSHPort() && !s.existed
	if needsKey {
		if s.input.GeneratedSSHKey, err = s.generatedSSHKey(ctx, s.azureCluster); err != nil {
			return err
		}
	}
	if needsPort {
		// The port is taken only when it is stored, below.
		defer s.lock("ssh/" + string(s.azureCluster.UID))()
		if s.input.SSHPort, err = s.freeSSHPort(ctx); err != nil {
			return err
		}
	}
	if needsKey || needsPort {
		if err := s.resolve(ctx); err != nil {
			return err
		}
	}
	s.withBootstrap = s.readBootstrap
	s.note(conditionDefaults, "CatalogIncomplete", s.specs.Warnings())
	s.annotate(infrav1.PinnedAnnotation, s.specs.Pins())
	if err := s.save(ctx); err != nil {
		return err
	}
	return s.ensureVMSecrets(ctx, s.specs.Secrets())
}

func (s *machineScope) readBootstrap(ctx context.Context) (*machinespec.Machine, error) {
	name, secret := ptr.Deref(s.machine.Spec.Bootstrap.DataSecretName, ""), &corev1.Secret{}
	err := s.uncached.Get(ctx, client.ObjectKey{Namespace: s.machine.Namespace, Name: name}, secret)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the bootstrap Secret: %w", err)
	}
	input := s.input
	if input.BootstrapData, err = bootstrapData(name, secret); err != nil {
		return nil, err
	}
	complete, err := machinespec.New(input)
	return complete, invalid(err)
}

// unappliedEdits lists where the spec has moved on from the sealed VM.
func (s *machineScope) unappliedEdits() (edits []string) {
	const advice = "a live VM is never written again, so replace the Machine to apply it"
	if hardware := s.vm.Status.HardwareProfile; hardware != nil && !strings.EqualFold(string(ptr.Deref(hardware.VmSize, "")), s.azureMachine.Spec.VMSize) {
		edits = append(edits, fmt.Sprintf("spec.vmSize: the VM is a %s; %s", ptr.Deref(hardware.VmSize, ""), advice))
	}
	sent := maps.Clone(s.vm.Spec.Tags)
	if delete(sent, asoservice.ClusterTag); !maps.Equal(s.specs.VirtualMachines()[0].Spec.Tags, sent) {
		edits = append(edits, "additionalTags: the VM has the tags that it was made with; "+advice)
	}
	for _, wanted := range s.specs.NetworkInterfaces() {
		if nic := withID(s.nics, idOf(wanted)); nic != nil && !equality.Semantic.DeepEqual(wanted.Spec.DnsSettings, nic.Spec.DnsSettings) {
			edits = append(edits, "spec.dnsServers: the NIC has the servers that it was made with; "+advice)
		}
	}
	return edits
}

func (s *machineScope) pause(ctx context.Context) asoservice.Result {
	return vmPlan.Pause(ctx, s.aso, s.vmScope).Result().And(s.pauseAvailabilitySet(ctx))
}

func (s *machineScope) discover(ctx context.Context) asoservice.Result {
	if result := s.awaitSurvey().And(asoservice.Result{Err: s.findDoomed(ctx)}); !result.Done() {
		return result
	}
	if started := hasPins(s.azureMachine) || s.existed; !started || s.resolve(ctx) != nil {
		return asoservice.Result{}
	}
	return s.discoverVM(ctx)
}

func (s *machineScope) delete(ctx context.Context) asoservice.Result {
	if err := s.findDoomed(ctx); err != nil {
		return asoservice.Result{Err: err}
	}
	s.azureMachine.Status.Ready, s.azureMachine.Status.VMState = false, infrav1.Deleting
	if result := vmPlan.Delete(ctx, s.aso, s.vmScope).Result(); !result.Done() {
		return result
	}
	return s.leaveAvailabilitySet(ctx)
}
