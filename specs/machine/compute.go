package machine

import (
	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// VirtualMachines returns the VM.
func (m *Machine) VirtualMachines() []*compute.VirtualMachine {
	spec := compute.VirtualMachine_Spec{
		AzureName:              m.name,
		Owner:                  aso.OwnedBy(m.vm.Cluster.GroupID()),
		Location:               new(m.vm.Cluster.Spec().Location),
		ExtendedLocation:       m.vm.ExtendedLocation(),
		Tags:                   m.Tags(),
		HardwareProfile:        &compute.HardwareProfile{VmSize: new(m.vm.Spec.VMSize)},
		OsProfile:              m.vm.OSProfile(m.ID()),
		StorageProfile:         m.vm.StorageProfile(m.name),
		NetworkProfile:         &compute.NetworkProfile{},
		Plan:                   vm.ImagePlan(m.vm.Spec.Image),
		Identity:               m.vm.Identity(),
		SecurityProfile:        m.vm.SecurityProfile(),
		DiagnosticsProfile:     m.vm.DiagnosticsProfile(),
		AdditionalCapabilities: m.vm.AdditionalCapabilities(),
		ScheduledEventsProfile: m.vm.ScheduledEvents(),
		AvailabilitySet:        vm.SubResource(*m.pins.AvailabilitySet),
		VirtualMachineScaleSet: vm.SubResource(m.vm.Spec.VirtualMachineScaleSetID),
		CapacityReservation: aso.Optional(compute.CapacityReservationProfile{
			CapacityReservationGroup: vm.SubResource(m.vm.Spec.CapacityReservationGroupID),
		}),
	}
	spec.Priority, spec.EvictionPolicy, spec.BillingProfile = m.vm.Spot()
	if m.zone != "" {
		spec.Zones = []string{m.zone}
	}
	// NICs keep Azure's default of Detach: their own objects delete them.
	for i := range m.vm.Spec.NetworkInterfaces {
		spec.NetworkProfile.NetworkInterfaces = append(spec.NetworkProfile.NetworkInterfaces,
			compute.NetworkInterfaceReference{Reference: aso.Reference(m.nicID(i)), Primary: new(i == 0)})
	}
	return []*compute.VirtualMachine{{ObjectMeta: m.vm.Cluster.ObjectMeta(m.ID()), Spec: spec}}
}

// AvailabilitySets returns the set that the machine shares with the others of its group, if it has one.
// They may differ in their own tags, so it has only the cluster's.
func (m *Machine) AvailabilitySets() []*computeset.AvailabilitySet {
	id := *m.pins.AvailabilitySet
	if id == "" {
		return nil
	}
	_, faultDomains, _ := m.vm.Cluster.Catalog().Region(m.vm.Cluster.Spec().Location)
	return []*computeset.AvailabilitySet{{
		ObjectMeta: m.vm.Cluster.ObjectMeta(id),
		Spec: computeset.AvailabilitySet_Spec{
			AzureName: armid.Name(id),
			Owner:     aso.OwnedBy(m.vm.Cluster.GroupID()),
			Location:  new(m.vm.Cluster.Spec().Location),
			Tags: tags.Set{
				Role: tags.CommonRole, Name: armid.Name(id), Cloud: true, Additional: []infrav1.Tags{m.vm.Cluster.Spec().AdditionalTags},
			}.Build(m.vm.Cluster.Name()),
			Sku:                      &computeset.Sku{Name: new("Aligned")},
			PlatformFaultDomainCount: &faultDomains,
		},
	}}
}

// Extensions returns the VM's extensions.
func (m *Machine) Extensions() []*compute.VirtualMachinesExtension {
	var objects []*compute.VirtualMachinesExtension
	for _, extension := range m.vm.Extensions() {
		objects = append(objects, &compute.VirtualMachinesExtension{
			ObjectMeta: m.vm.Cluster.ObjectMeta(armid.Child(m.ID(), "extensions", extension.Name)),
			Spec:       m.vm.ExtensionSpec(m.ID(), extension),
		})
	}
	return objects
}

// RoleAssignments returns the role of the VM's system-assigned identity, once its principal is known.
func (m *Machine) RoleAssignments(principalID string) []*authorization.RoleAssignment {
	return m.vm.RoleAssignments(principalID)
}

// RoleSubscriptions returns the subscription of that role's scope, if it is not the cluster's.
func (m *Machine) RoleSubscriptions() []string { return m.vm.RoleSubscriptions() }

// Tags returns the VM's tags. Azure gives them to the disks that it makes for the VM.
func (m *Machine) Tags() map[string]string { return m.vm.Tags(m.vm.Role, m.name) }

// Disks returns the managed disks that are made with the VM. The objects serve only to change their tags, and to delete what the VM left behind.
func (m *Machine) Disks() []*computedisk.Disk {
	var names []string
	if m.vm.Spec.OSDisk.DiffDiskSettings == nil {
		names = append(names, vm.OSDiskName(m.name))
	}
	for _, disk := range m.vm.Spec.DataDisks {
		names = append(names, vm.DataDiskName(m.name, disk))
	}
	var disks []*computedisk.Disk
	for _, name := range names {
		disks = append(disks, &computedisk.Disk{
			ObjectMeta: m.vm.Cluster.ObjectMeta(armid.Compute(m.vm.Cluster.GroupID(), "disks", name)),
			Spec: computedisk.Disk_Spec{
				AzureName:    name,
				Owner:        aso.OwnedBy(m.vm.Cluster.GroupID()),
				Location:     new(m.vm.Cluster.Spec().Location),
				Tags:         m.Tags(),
				CreationData: &computedisk.CreationData{CreateOption: new(computedisk.DiskCreateOption_Empty)},
			},
		})
	}
	return disks
}
