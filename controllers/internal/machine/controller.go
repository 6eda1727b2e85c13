// Package machine reconciles AzureMachines. Pools share its handling of a VM.
package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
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
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/credentials"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

const (
	finalizer         = "azuremachine.infrastructure.cluster.x-k8s.io"
	byAvailabilitySet = "availabilitySet"
)

func Setup(ctx context.Context, mgr ctrl.Manager, e *owner.Env) error {
	list := &infrav1.AzureMachineList{}
	b := ctrl.NewControllerManagedBy(mgr).WithOptions(owner.Workers(e.MachineConcurrency)).
		For(&infrav1.AzureMachine{}, owner.OnEdit()).WatchesRawSource(e.Turns(&infrav1.AzureMachine{})).
		Watches(&clusterv1.Machine{}, handler.EnqueueRequestsFromMapFunc(util.MachineToInfrastructureMapFunc(infrav1.GroupVersion.WithKind("AzureMachine"))),
			owner.OnChange(func(m *clusterv1.Machine) string { return fmt.Sprint(m.Generation, nodeInTrouble(m)) })).
		Watches(&computeset.AvailabilitySet{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, set client.Object) []ctrl.Request {
			return e.Requests(ctx, &infrav1.AzureMachineList{}, set.GetNamespace(), byAvailabilitySet, resources.ID(set.(asoservice.Object)))
		}), owner.OnWrite())
	e.WatchCatalog(e.WatchCluster(b, list), list)
	e.ASO.WatchEntries(b, &infrav1.AzureMachine{})
	return errors.Join(
		owner.Index(ctx, mgr, owner.ByCluster, owner.ClusterNameOf[*infrav1.AzureMachine]),
		owner.Index(ctx, mgr, owner.ByCluster, func(m *clusterv1.Machine) string { return m.Spec.ClusterName }),
		owner.Index(ctx, mgr, byAvailabilitySet, machinespec.PinnedAvailabilitySet),
		e.ASO.Watch(ctx, b, append(resources.VMTable(nil).Kinds(), &computeset.AvailabilitySet{})...),
		b.Complete(owner.WithSession(e, reconcileMachine, nil)),
		setupDrainHooks(mgr, e),
	)
}

func reconcileMachine(ctx context.Context, shared *owner.Session, azureMachine *infrav1.AzureMachine) (ctrl.Result, error) {
	if !shared.Serves(azureMachine) {
		return ctrl.Result{}, nil
	}
	s := &session{VM: VM{Session: shared}, azureMachine: azureMachine}
	s.Table, s.In.Existed = resources.VMTable(s.readBootstrap), azureMachine.Spec.ProviderID != ""
	var machineErr error
	s.machine, machineErr = owner.Get[clusterv1.Machine](ctx, s.Env, azureMachine.Namespace, owner.NameOfOwner(azureMachine, "Machine"))
	if err := errors.Join(machineErr, s.LoadVM(ctx)); err != nil {
		return ctrl.Result{}, err
	}
	if s.machine == nil && !owner.Deleting(azureMachine) && s.PausedBy() == "" {
		// Cluster API is about to write the object, and a write of ours would only collide with it.
		return ctrl.Result{}, nil
	}
	return s.Run(ctx, finalizer, s)
}

// session is one reconcile of an AzureMachine.
type session struct {
	VM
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

func (s *session) resolve(ctx context.Context) (err error) {
	s.input.Machine, s.input.AzureMachine = cmp.Or(s.machine, &clusterv1.Machine{}), s.azureMachine
	if s.input.Cluster == nil {
		if s.input.Cluster, err = s.ResolveCluster(ctx, s.Cluster, s.AzureCluster, s.azureMachine); err != nil {
			return err
		}
	}
	s.In.Specs, err = machinespec.New(s.input)
	return asoservice.Invalid(err)
}

func (s *session) resolveExtras(ctx context.Context) error {
	return s.ResolveExtras(ctx, resources.ExtrasInput(s.input.Cluster, s.azureMachine, s.In.Specs))
}

func (s *session) Reconcile(ctx context.Context) asoservice.Result {
	template, cloned := s.azureMachine.Annotations[clusterv1.TemplateClonedFromNameAnnotation]
	// Cluster API gives a random suffix to each machine that it makes from a template.
	if cloned && !s.In.Existed && !owner.HasPins(s.azureMachine) {
		NoteNewName(s.Env, s.azureMachine)
	}
	if !s.In.Existed {
		if revision := s.CredentialRevision(ctx, s.Object); revision != "" && !owner.HasPins(s.azureMachine) {
			s.Annotate(owner.RevisionAnnotation, revision)
		}
		if err := CheckCloudConfig(ctx, s.Session, cmp.Or(template, s.azureMachine.Name)); err != nil {
			return asoservice.ResultOf(err)
		}
	}
	if result := s.AdmitVM(ctx); !result.Done() {
		return result
	}
	if !s.In.Existed && s.machine.Spec.Bootstrap.DataSecretName == nil {
		return owner.WaitingFor(owner.ReasonWaitingForBootstrapData, "waiting for the Machine's bootstrap data")
	}
	if !s.In.Existed && !owner.HasPins(s.azureMachine) && s.Queued(owner.MachineWeight) {
		return asoservice.Result{}
	}
	if err := s.prepare(ctx); err != nil {
		return asoservice.ResultOf(err)
	}
	if nodeInTrouble(s.machine) {
		s.In.MaxAge = UnhealthyRecheck
	}

	set := s.reconcileAvailabilitySet(ctx)
	if !set.Done() && !s.In.Existed {
		return set
	}
	report := s.Apply(ctx, s.Table)
	result, nics := s.Report(report).And(set), asoservice.Live[*network.NetworkInterface](report)

	s.ReportEntries(report)

	status := &s.azureMachine.Status
	status.VMState = cmp.Or(s.State(), status.VMState)
	if s.Made() {
		s.azureMachine.Spec.ProviderID = cmp.Or(s.azureMachine.Spec.ProviderID, s.In.Specs.ProviderID())
		s.Note(owner.ConditionSpecApplied, "VMSealed", s.unappliedEdits(nics))
	}
	if result.Done() {
		status.Addresses, status.FailureDomain = s.In.Specs.Addresses(nics, asoservice.Live[*network.PublicIPAddress](report)), s.In.Specs.Zone()
		status.Ready = true
	}
	if status.Ready {
		status.Initialization.Provisioned = new(true)
	}
	status.Ready = ptr.Deref(status.Initialization.Provisioned, false) && status.VMState != infrav1.Deleted && !s.Foreign()
	return result
}

// prepare settles and stores all that the ASO objects rest on.
func (s *session) prepare(ctx context.Context) error {
	err := s.resolve(ctx)
	if err != nil {
		return err
	}
	needsKey, needsPort := s.In.Specs.NeedsSSHKey(), s.In.Specs.NeedsSSHPort() && !s.In.Existed
	if needsKey {
		if s.input.GeneratedSSHKey, err = s.GeneratedSSHKey(ctx, s.AzureCluster); err != nil {
			return err
		}
	}
	if needsPort {
		// The port is taken only when it is stored, below.
		defer s.Lock("ssh/" + string(s.AzureCluster.UID))()
		if s.input.SSHPort, err = s.freeSSHPort(ctx); err != nil {
			return err
		}
	}
	if needsKey || needsPort {
		if err := s.resolve(ctx); err != nil {
			return err
		}
	}
	if err := s.resolveExtras(ctx); err != nil {
		return err
	}
	s.Note(owner.ConditionDefaults, "CatalogIncomplete", s.In.Specs.Warnings())
	s.Annotate(infrav1.PinnedAnnotation, s.In.Specs.Pins())
	if err := s.Save(ctx); err != nil {
		return err
	}
	return errors.Join(s.EnsureVMSecrets(ctx, s.In.Specs.Secrets()), credentials.EnsureIn(ctx, s.Session, s.input.Cluster, s.In.Specs.RoleSubscriptions()))
}

func (s *session) readBootstrap(ctx context.Context) (*machinespec.Machine, error) {
	name, secret := ptr.Deref(s.machine.Spec.Bootstrap.DataSecretName, ""), &corev1.Secret{}
	err := s.Uncached.Get(ctx, client.ObjectKey{Namespace: s.machine.Namespace, Name: name}, secret)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the bootstrap Secret: %w", err)
	}
	input := s.input
	if input.BootstrapData, err = owner.BootstrapData(name, secret); err != nil {
		return nil, err
	}
	complete, err := machinespec.New(input)
	return complete, asoservice.Invalid(err)
}

// unappliedEdits lists where the spec has moved on from the VM.
func (s *session) unappliedEdits(nics []*network.NetworkInterface) (edits []string) {
	const advice = "a live VM is never written again, so replace the Machine to apply it"
	if hardware := s.In.Live.Status.HardwareProfile; hardware != nil && !strings.EqualFold(string(ptr.Deref(hardware.VmSize, "")), s.azureMachine.Spec.VMSize) {
		edits = append(edits, fmt.Sprintf("spec.vmSize: the VM is a %s; %s", ptr.Deref(hardware.VmSize, ""), advice))
	}
	if !s.Specs.LiveTags && s.Scope().TagsEdited() {
		edits = append(edits, "additionalTags: the VM has the tags that it was made with; "+advice+", or turn on the feature gate LiveTags")
	}
	for _, wanted := range s.In.Specs.NetworkInterfaces() {
		wanted, _ = extra.Apply(s.Extras, wanted) // The table reports a patch that cannot be applied.
		if nic := specs.WithID(nics, resources.ID(wanted)); nic != nil && !equality.Semantic.DeepEqual(wanted.Spec.DnsSettings, nic.Spec.DnsSettings) {
			edits = append(edits, "spec.dnsServers: the NIC has the servers that it was made with; "+advice)
		}
	}
	return edits
}

func (s *session) Pause(ctx context.Context) asoservice.Result {
	return s.VM.Pause(ctx).And(s.pauseAvailabilitySet(ctx))
}

func (s *session) Discover(ctx context.Context) asoservice.Result {
	if result := s.AwaitSurvey().And(asoservice.Result{Err: s.FindDoomed(ctx)}); !result.Done() {
		return result
	}
	if started := owner.HasPins(s.azureMachine) || s.In.Existed; !started || s.resolve(ctx) != nil {
		return asoservice.Result{}
	}
	if err := asoservice.ResultOf(s.resolveExtras(ctx)).Err; err != nil {
		return asoservice.Result{Err: err}
	}
	return s.DiscoverVM(ctx)
}

func (s *session) Delete(ctx context.Context) asoservice.Result {
	if err := s.FindDoomed(ctx); err != nil {
		return asoservice.Result{Err: err}
	}
	s.azureMachine.Status.Ready, s.azureMachine.Status.VMState = false, infrav1.Deleting
	if result := s.Table.Delete(ctx, s.ASO, s.Scope()).Result(); !result.Done() {
		return result
	}
	return s.leaveAvailabilitySet(ctx)
}
