package takeover

import (
	"context"
	"errors"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// passes is how many reconciles a scope takes to settle: one reads the vnet or the VM, and one what depends on that.
const passes = 3

func objectsOf[T client.Object](forecasts []asoservice.Forecast) (all []T) {
	for _, forecast := range forecasts {
		if obj, ok := forecast.Object.(T); ok {
			all = append(all, obj)
		}
	}
	return all
}

func (c *clusterSurvey) base(owner infrav1.Owner) resources.Base {
	marks, paused := c.marks, ptr.Deref(c.capi.Spec.Paused, false)
	marks.AdoptsTagged = resources.AdoptsTagged(resources.HistoryOf(owner, c.root), c.controlled[c.root.GetUID()], paused) ||
		(resources.FollowsSiblings(owner, c.root) && resources.AnyAdoptsTagged(c.owners[c.Name], paused))
	return resources.Base{Object: owner, Stamps: marks, LiveTags: c.Options.LiveTags}
}

// extrasOf finds none in what CAPZ stored, since its kinds have no patches and no entries.
func extrasOf(in extra.Input) (*extra.Extras, error) {
	in.Seen = extra.StandIn
	extras, err := extra.New(in)
	return extras, asoservice.Invalid(err)
}

func (c *clusterSurvey) selfManaged(ctx context.Context) error {
	root, err := c.get(ctx, c.capi.Spec.InfrastructureRef)
	if err != nil || !c.start(root) {
		return err
	}
	azureCluster := root.(*infrav1.AzureCluster)
	cluster, err := c.network(ctx, azureCluster)
	if err != nil {
		return c.blame(root, err)
	}
	var errs []error
	for i, machine := range c.machines.Items {
		if machine.Spec.ClusterName == c.Name && machine.Spec.InfrastructureRef.Kind == "AzureMachine" {
			errs = append(errs, c.blame(&machine, c.machine(ctx, cluster, azureCluster, &c.machines.Items[i])))
		}
	}
	for i, pool := range c.pools.Items {
		if pool.Spec.ClusterName == c.Name && pool.Spec.Template.Spec.InfrastructureRef.Kind == "AzureMachinePool" {
			errs = append(errs, c.blame(&pool, c.pool(ctx, cluster, &c.pools.Items[i])))
		}
	}
	return errors.Join(errs...)
}

func (c *clusterSurvey) network(ctx context.Context, azureCluster *infrav1.AzureCluster) (_ *clusterspec.Cluster, err error) {
	scope := &resources.Cluster{Base: c.base(azureCluster)}
	var seen []asoservice.Forecast
	for range passes {
		if scope.Specs, err = clusterspec.New(c.capi, azureCluster, c.Options); err != nil {
			return nil, asoservice.Invalid(err)
		}
		if annotations.IsExternallyManaged(azureCluster) {
			c.Notes = append(c.Notes, "something else manages its network, which the provider leaves alone")
			return scope.Specs, nil
		}
		vnets := objectsOf[*network.VirtualNetwork](seen)
		if observed := scope.Observed(vnets, objectsOf[*network.VirtualNetworksSubnet](seen), objectsOf[*network.PublicIPAddress](seen), false); scope.VnetKnown {
			if err := scope.Specs.Observe(observed); err != nil {
				return nil, asoservice.Invalid(err)
			}
		}
		if own := resources.OurIDs(vnets); len(own) > 0 {
			scope.OwnVnet = own[0]
		}
		if scope.Extras, err = extrasOf(resources.ExtrasInput(scope.Specs, azureCluster, nil)); err != nil {
			return nil, err
		}
		scope.Stamps.Guests, scope.Rules = scope.FormerGuests(azureCluster, objectsOf[*resources.Group](seen)), objectsOf[*resources.Rule](seen)
		if seen, err = resources.ClusterTable.Foresee(ctx, c.foresight, scope, c.reader(azureCluster)); err != nil {
			return nil, err
		}
	}
	if c.add(seen); !scope.VnetKnown {
		c.Faults = append(c.Faults, "the rest of its network cannot be listed, because its virtual network has not been found")
	}
	return scope.Specs, nil
}

func (c *clusterSurvey) machine(ctx context.Context, cluster *clusterspec.Cluster, azureCluster *infrav1.AzureCluster, machine *clusterv1.Machine) error {
	owner, err := c.get(ctx, machine.Spec.InfrastructureRef)
	if err != nil {
		return err
	}
	if machine.DeletionTimestamp != nil {
		c.Changes = append(c.Changes, "Machine "+machine.Name+" is being deleted, and the provider will finish that")
		return nil
	}
	azureMachine := owner.(*infrav1.AzureMachine)
	scope := &resources.VM{Base: c.base(owner), Existed: azureMachine.Spec.ProviderID != ""}
	if scope.Specs, err = machinespec.New(machinespec.Input{Cluster: cluster, Machine: machine, AzureMachine: azureMachine}); err != nil {
		return asoservice.Invalid(err)
	}
	for _, id := range resources.IDs(scope.Specs.AvailabilitySets()) {
		shared := *scope
		shared.Object = azureCluster
		seen, err := resources.AvailabilitySet(c.Name, id).Foresee(ctx, c.foresight, &shared, c.reader(azureCluster))
		if c.add(seen); err != nil {
			return err
		}
	}
	if scope.Extras, err = extrasOf(resources.ExtrasInput(cluster, azureMachine, scope.Specs)); err != nil {
		return err
	}

	// With no VM to go by, what depends on it is listed too, so that all can be read at once.
	if c.Azure == nil {
		scope.Principal = new(render.Later)
	}
	var seen []asoservice.Forecast
	for range passes {
		if seen, err = resources.VMTable(nil).Foresee(ctx, c.foresight, scope, c.reader(owner)); err != nil {
			return err
		}
		if scope.Live = specs.WithID(objectsOf[*compute.VirtualMachine](seen), scope.Specs.ID()); resources.Ours(scope.Live) {
			scope.Principal = new(ptr.Deref(ptr.Deref(scope.Live.Status.Identity, compute.VirtualMachineIdentity_STATUS{}).PrincipalId, ""))
		}
	}
	for _, disk := range scope.Specs.Disks() {
		if c.Azure == nil {
			seen = append(seen, asoservice.Forecast{Object: disk, Once: true, Result: asoservice.Waiting("its VM has not been read")})
		}
	}
	c.add(seen)
	return nil
}
