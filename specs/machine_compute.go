package specs

import (
	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
)

// VirtualMachines returns the VM.
func (m *Machine) VirtualMachines() []*compute.VirtualMachine {
	spec := compute.VirtualMachine_Spec{
		AzureName:              m.name,
		Owner:                  ownedBy(m.cluster.GroupID()),
		Location:               new(m.cluster.spec.Location),
		ExtendedLocation:       m.extendedLocation(),
		Tags:                   m.tags(m.role, m.name),
		HardwareProfile:        &compute.HardwareProfile{VmSize: new(m.spec.VMSize)},
		OsProfile:              m.osProfile(m.ID()),
		StorageProfile:         m.storageProfile(m.name),
		NetworkProfile:         &compute.NetworkProfile{},
		Plan:                   imagePlan(m.spec.Image),
		Identity:               m.identity(),
		SecurityProfile:        m.securityProfile(),
		DiagnosticsProfile:     m.diagnosticsProfile(),
		AdditionalCapabilities: m.additionalCapabilities(),
		ScheduledEventsProfile: m.scheduledEvents(),
		AvailabilitySet:        computeReference(*m.pins.AvailabilitySet),
		VirtualMachineScaleSet: computeReference(m.spec.VirtualMachineScaleSetID),
		CapacityReservation: optional(compute.CapacityReservationProfile{
			CapacityReservationGroup: computeReference(m.spec.CapacityReservationGroupID),
		}),
	}
	spec.Priority, spec.EvictionPolicy, spec.BillingProfile = m.spot()
	if m.zone != "" {
		spec.Zones = []string{m.zone}
	}
	// NICs keep Azure's default of Detach: their own objects delete them.
	for i := range m.spec.NetworkInterfaces {
		spec.NetworkProfile.NetworkInterfaces = append(spec.NetworkProfile.NetworkInterfaces,
			compute.NetworkInterfaceReference{Reference: reference(m.nicID(i)), Primary: new(i == 0)})
	}
	return []*compute.VirtualMachine{{ObjectMeta: m.cluster.objectMeta(m.ID()), Spec: spec}}
}

// AvailabilitySets returns the set that the machine shares with the others of its group, if it has one.
func (m *Machine) AvailabilitySets() []*computeset.AvailabilitySet {
	id := *m.pins.AvailabilitySet
	if id == "" {
		return nil
	}
	_, faultDomains, _ := m.cluster.opts.Catalog.Region(m.cluster.spec.Location)
	return []*computeset.AvailabilitySet{{
		ObjectMeta: m.cluster.objectMeta(id),
		Spec: computeset.AvailabilitySet_Spec{
			AzureName:                nameOf(id),
			Owner:                    ownedBy(m.cluster.GroupID()),
			Location:                 new(m.cluster.spec.Location),
			Tags:                     m.tags(commonRole, nameOf(id)),
			Sku:                      &computeset.Sku{Name: new("Aligned")},
			PlatformFaultDomainCount: &faultDomains,
		},
	}}
}

// Extensions returns the VM's extensions.
func (m *Machine) Extensions() []*compute.VirtualMachinesExtension {
	var objects []*compute.VirtualMachinesExtension
	for _, extension := range m.extensions() {
		objects = append(objects, &compute.VirtualMachinesExtension{
			ObjectMeta: m.cluster.objectMeta(childID(m.ID(), "extensions", extension.Name)),
			Spec:       m.extensionSpec(m.ID(), extension),
		})
	}
	return objects
}

// RoleAssignments returns the role of the VM's system-assigned identity, once its principal is known.
func (m *Machine) RoleAssignments(principalID string) []*authorization.RoleAssignment {
	return m.roleAssignments(principalID)
}

// Disks returns the managed disks that are made with the VM. The objects
// serve only to delete what the VM left behind.
func (m *Machine) Disks() []*computedisk.Disk {
	var names []string
	if m.spec.OSDisk.DiffDiskSettings == nil {
		names = append(names, osDiskName(m.name))
	}
	for _, disk := range m.spec.DataDisks {
		names = append(names, dataDiskName(m.name, disk))
	}
	var disks []*computedisk.Disk
	for _, name := range names {
		disks = append(disks, &computedisk.Disk{
			ObjectMeta: m.cluster.objectMeta(computeID(m.cluster.GroupID(), "disks", name)),
			Spec: computedisk.Disk_Spec{
				AzureName:    name,
				Owner:        ownedBy(m.cluster.GroupID()),
				Location:     new(m.cluster.spec.Location),
				CreationData: &computedisk.CreationData{CreateOption: new(computedisk.DiskCreateOption_Empty)},
			},
		})
	}
	return disks
}
