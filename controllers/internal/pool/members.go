package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels/format"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/machine"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

const poolLabel = "azuremachinepool.infrastructure.cluster.x-k8s.io/machine-pool"

// poolKey and machinePoolKey name a pool as a label does. The label outlasts the owner reference, which a restore from
// backup drops, and so does the garbage collector when the pool is deleted in the foreground.
func poolKey(poolMachine client.Object) string {
	return cmp.Or(format.MustFormatValue(owner.NameOfOwner(poolMachine, "AzureMachinePool")), poolMachine.GetLabels()[poolLabel])
}

func machinePoolKey(machine client.Object) string {
	return cmp.Or(format.MustFormatValue(owner.NameOfOwner(machine, "MachinePool")), machine.GetLabels()[clusterv1.MachinePoolNameLabel])
}

func (s *session) loadMembers(ctx context.Context) error {
	poolMachines, machines := &infrav1.AzureMachinePoolMachineList{}, &clusterv1.MachineList{}
	if err := errors.Join(
		s.Find(ctx, poolMachines, s.pool.AzurePool.Namespace, byPool, format.MustFormatValue(s.pool.AzurePool.Name)),
		s.Find(ctx, machines, s.pool.AzurePool.Namespace, byPool, format.MustFormatValue(owner.NameOfOwner(s.pool.AzurePool, "MachinePool"))),
	); err != nil {
		return err
	}
	machineOf := map[string]*clusterv1.Machine{}
	for i := range machines.Items {
		machineOf[machines.Items[i].Spec.InfrastructureRef.Name] = &machines.Items[i]
	}
	for i := range poolMachines.Items {
		name := poolMachines.Items[i].Name
		s.pool.Members = append(s.pool.Members, resources.Member{AzureMachinePoolMachine: &poolMachines.Items[i], Machine: machineOf[name]})
		delete(machineOf, name)
	}
	slices.SortFunc(s.pool.Members, func(a, b resources.Member) int { return strings.Compare(a.Name, b.Name) })

	// Cluster API can make a Machine for a pool machine that has just gone, and never removes it.
	for name, machine := range machineOf {
		if owner.Deleting(machine) || s.pool.leavesNodes(s.Session) {
			continue
		}
		err := s.Uncached.Get(ctx, client.ObjectKey{Namespace: s.pool.AzurePool.Namespace, Name: name}, &infrav1.AzureMachinePoolMachine{})
		if err != nil && client.IgnoreNotFound(err) == nil {
			err = deleteOnce(ctx, s.Writer, machine)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reconcileMembers creates and removes pool machines. found holds the IDs of instances that have none.
func (s *session) reconcileMembers(ctx context.Context, found []string) asoservice.Result {
	if s.pool.ModelOf(s.pool.Set) == "" {
		// The set has only just been found. Until its model is noted, all its instances would look out of date.
		return asoservice.Waiting("reading the scale set")
	}
	var errs []error
	unstamped := false
	for _, m := range s.pool.Members {
		switch {
		case m.Gone() || resources.Unhealthy(m.Machine):
			errs = append(errs, s.remove(ctx, m))
		case m.Annotations[resources.ModelAnnotation] == "":
			unstamped = true
			errs = append(errs, s.stampModel(ctx, m))
		case !s.Serves(m):
			// The pool has changed hands, and its machines follow.
			moved := m.DeepCopy()
			metav1.SetMetaDataLabel(&moved.ObjectMeta, clusterv1.WatchLabel, s.WatchFilter)
			errs = append(errs, client.IgnoreNotFound(s.Writer.Patch(ctx, moved, client.MergeFrom(m.AzureMachinePoolMachine))))
		}
	}
	for _, id := range found {
		errs = append(errs, s.add(ctx, s.pool.AzurePool.Name+"-"+path.Base(id), specs.ProviderID(id), map[string]string{resources.ModelAnnotation: s.pool.ModelOf(s.pool.Set)}))
	}
	// Decide only on a whole picture.
	if unstamped || !s.pool.Mode().Counted() {
		return asoservice.ResultOf(errors.Join(append(errs, s.followCapacity(ctx))...))
	}

	decision, zones, err := s.pool.Mode().Decide(s.pool.Set)
	for _, m := range s.pool.Members {
		if slices.Contains(decision.Delete, m.Name) {
			errs = append(errs, s.remove(ctx, m))
		}
	}
	for _, zone := range zones {
		errs = append(errs, s.addFlexible(ctx, zone))
	}
	return asoservice.ResultOf(errors.Join(append(errs, err, s.followCapacity(ctx))...))
}

// stampModel takes up a pool machine that CAPZ made. CAPZ's status says whether it is up to date.
func (s *session) stampModel(ctx context.Context, m resources.Member) error {
	stamped := m.DeepCopy()
	metav1.SetMetaDataAnnotation(&stamped.ObjectMeta, resources.ModelAnnotation, s.pool.FormerModelOf(m))
	return client.IgnoreNotFound(s.Writer.Patch(ctx, stamped, client.MergeFrom(m.AzureMachinePoolMachine)))
}

func (s *session) addFlexible(ctx context.Context, zone string) error {
	const suffixLength, maxPrefix = 5, 57
	name := strings.TrimRight(s.pool.AzurePool.Name[:min(len(s.pool.AzurePool.Name), maxPrefix)], ".-") + "-" + rand.String(suffixLength)
	vm, err := s.pool.Complete.Member(name, zone)
	if err != nil {
		return asoservice.Invalid(err)
	}
	return s.add(ctx, name, vm.ProviderID(), map[string]string{resources.ModelAnnotation: s.pool.Specs.Model(), resources.ZoneAnnotation: zone})
}

func (s *session) add(ctx context.Context, name, providerID string, annotations map[string]string) error {
	annotations[kinds.BlockMoveAnnotation], annotations[infrav1.ClusterIDAnnotation] = "true", s.ClusterID
	if s.AdoptsTagged && s.External() {
		annotations[infrav1.AdoptTaggedAnnotation] = "true"
	}
	// Bootstrap data from before the credential changed still holds the old one.
	revision := s.CredentialRevision(ctx, s.Object)
	if changedAt, err := time.Parse(time.RFC3339Nano, revision); err == nil && s.pool.issuedAt.After(changedAt) {
		annotations[owner.RevisionAnnotation] = revision
	}
	poolMachine := &infrav1.AzureMachinePoolMachine{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.pool.AzurePool.Namespace, Name: name, Annotations: annotations, Finalizers: []string{memberFinalizer},
			Labels: map[string]string{
				clusterv1.ClusterNameLabel:     s.ClusterName,
				clusterv1.MachinePoolNameLabel: format.MustFormatValue(s.pool.MachinePool.Name),
				poolLabel:                      format.MustFormatValue(s.pool.AzurePool.Name),
				s.ClusterName:                  "owned",
			},
		},
		Spec: infrav1.AzureMachinePoolMachineSpec{ProviderID: providerID, InstanceID: path.Base(providerID)},
	}
	if s.WatchFilter != "" {
		poolMachine.Labels[clusterv1.WatchLabel] = s.WatchFilter
	}
	// The Machine is going to be its controller.
	if err := controllerutil.SetOwnerReference(s.pool.AzurePool, poolMachine, s.Client.Scheme()); err != nil {
		return err
	}
	if err := s.Writer.Create(ctx, poolMachine); err != nil {
		return fmt.Errorf("creating AzureMachinePoolMachine %s: %w", name, err)
	}
	machine.NoteNewName(s.Env, poolMachine)
	return nil
}

// remove deletes the Machine, so that Cluster API drains the Node and then deletes the pool machine.
func (s *session) remove(ctx context.Context, m resources.Member) error {
	if m.Machine != nil && !s.pool.leavesNodes(s.Session) {
		return deleteOnce(ctx, s.Writer, m.Machine)
	}
	return deleteOnce(ctx, s.Writer, m.AzureMachinePoolMachine)
}

// leavesNodes reports a deletion of only our own objects. The VMs go on serving, so none of them is drained.
func (in *inputs) leavesNodes(s *owner.Session) bool {
	return owner.Deleting(s.Object) && s.KeepsResources() && in.MachinePool != nil && !owner.Deleting(in.MachinePool) && !s.ClusterDeleting()
}

func deleteOnce(ctx context.Context, w asoservice.Writer, obj client.Object) error {
	if owner.Deleting(obj) {
		return nil
	}
	return w.Delete(ctx, obj, client.Preconditions{UID: new(obj.GetUID())})
}

// followCapacity copies the capacity of a set that something else scales to the MachinePool, as the contract asks.
func (s *session) followCapacity(ctx context.Context) error {
	if !s.pool.Mode().ScaledExternally() || !s.pool.SetAtRest() || resources.Capacity(s.pool.Set) == s.pool.Desired() {
		return nil
	}
	scaled := s.pool.MachinePool.DeepCopy()
	scaled.Spec.Replicas = new(int32(resources.Capacity(s.pool.Set)))
	return s.Writer.Patch(ctx, scaled, client.MergeFrom(s.pool.MachinePool))
}
