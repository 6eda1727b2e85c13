package pool

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// CustomDataHashTag is the tag by which a Uniform set shows which bootstrap data it holds.
const CustomDataHashTag = "capz-custom-data-hash"

// FlexibleScaleSets returns a Flexible pool's set. It has no VM profile: its VMs come from [Pool.Member].
func (p *Pool) FlexibleScaleSets() []*compute.VirtualMachineScaleSet {
	if p.uniform() {
		return nil
	}
	set := p.scaleSet()
	set.Spec.PlatformFaultDomainCount = cmp.Or(set.Spec.PlatformFaultDomainCount, new(1))
	return []*compute.VirtualMachineScaleSet{set}
}

// UniformScaleSets returns a Uniform pool's whole set, as for its creation.
// It must not be sent while [Pool.Blocked] returns an error.
func (p *Pool) UniformScaleSets(capacity int32) []*compute.VirtualMachineScaleSet {
	if !p.uniform() {
		return nil
	}
	set := p.scaleSet()
	spec := &set.Spec
	spec.Sku = &compute.Sku{Name: new(p.vm.Spec.VMSize), Tier: new("Standard"), Capacity: new(int(capacity))}
	spec.Overprovision = new(false)
	spec.UpgradePolicy = &compute.UpgradePolicy{Mode: new(compute.UpgradePolicy_Mode_Manual)}
	spec.Plan = vm.ImagePlan(p.vm.Spec.Image)
	spec.AdditionalCapabilities = p.vm.AdditionalCapabilities()
	spec.VirtualMachineProfile = p.vmProfile()
	if p.blocked != nil {
		spec.VirtualMachineProfile.OsProfile.CustomData = nil
	}
	if identity := p.vm.Identity(); identity != nil {
		spec.Identity = &compute.VirtualMachineScaleSetIdentity{
			Type:                   new(compute.VirtualMachineScaleSetIdentity_Type(*identity.Type)),
			UserAssignedIdentities: identity.UserAssignedIdentities,
		}
	}
	if data := spec.VirtualMachineProfile.OsProfile.CustomData; data != nil {
		sum := sha256.Sum256([]byte(*data))
		spec.Tags[CustomDataHashTag] = hex.EncodeToString(sum[:])
	}
	return []*compute.VirtualMachineScaleSet{set}
}

// RoleAssignments returns the role of a Uniform set's system-assigned identity, once its principal is known.
func (p *Pool) RoleAssignments(principalID string) []*authorization.RoleAssignment {
	if !p.uniform() {
		return nil
	}
	return p.vm.RoleAssignments(principalID)
}

func (p *Pool) scaleSet() *compute.VirtualMachineScaleSet {
	spec := compute.VirtualMachineScaleSet_Spec{
		AzureName:            p.name,
		Owner:                aso.OwnedBy(p.vm.Cluster.GroupID()),
		Location:             new(p.vm.Cluster.Spec().Location),
		ExtendedLocation:     p.vm.ExtendedLocation(),
		Tags:                 p.vm.Tags(vm.NodeRole, p.name),
		Zones:                slices.Clone(p.pins.Zones),
		OrchestrationMode:    new(compute.OrchestrationMode(p.pins.Mode)),
		SinglePlacementGroup: new(false),
	}
	if count := p.given.PlatformFaultDomainCount; count != nil {
		spec.PlatformFaultDomainCount = new(int(*count))
	}
	if len(spec.Zones) > 1 {
		spec.ZoneBalance = aso.Clone(p.given.ZoneBalance)
	}
	return &compute.VirtualMachineScaleSet{ObjectMeta: p.vm.Cluster.ObjectMeta(p.ID()), Spec: spec}
}

// vmProfile restates the VM in the types that ASO has for a scale set.
func (p *Pool) vmProfile() *compute.VirtualMachineScaleSetVMProfile {
	os := p.vm.OSProfile(p.ID())
	profile := &compute.VirtualMachineScaleSetVMProfile{
		OsProfile: &compute.VirtualMachineScaleSetOSProfile{
			ComputerNamePrefix:   os.ComputerName,
			AdminUsername:        os.AdminUsername,
			AdminPassword:        os.AdminPassword,
			CustomData:           os.CustomData,
			LinuxConfiguration:   os.LinuxConfiguration,
			WindowsConfiguration: os.WindowsConfiguration,
		},
		StorageProfile:         p.scaleSetStorage(),
		NetworkProfile:         p.scaleSetNetwork(),
		ExtensionProfile:       p.scaleSetExtensions(),
		SecurityProfile:        p.vm.SecurityProfile(),
		DiagnosticsProfile:     p.vm.DiagnosticsProfile(),
		ScheduledEventsProfile: p.vm.ScheduledEvents(),
	}
	profile.Priority, profile.EvictionPolicy, profile.BillingProfile = p.vm.Spot()
	// CAPZ left the policy to Azure. That is right unless the OS disk is ephemeral.
	if spot := p.given.Template.SpotVMOptions; spot != nil && spot.EvictionPolicy == "" && p.vm.Spec.OSDisk.DiffDiskSettings == nil {
		profile.EvictionPolicy = nil
	}
	return profile
}

// scaleSetStorage sets no delete option: a Uniform instance always takes its disks with it.
func (p *Pool) scaleSetStorage() *compute.VirtualMachineScaleSetStorageProfile {
	managed := func(disk *compute.ManagedDiskParameters) *compute.VirtualMachineScaleSetManagedDiskParameters {
		if disk == nil {
			return nil
		}
		return &compute.VirtualMachineScaleSetManagedDiskParameters{
			StorageAccountType: disk.StorageAccountType, DiskEncryptionSet: disk.DiskEncryptionSet, SecurityProfile: disk.SecurityProfile,
		}
	}
	storage := p.vm.StorageProfile(p.name)
	profile := &compute.VirtualMachineScaleSetStorageProfile{
		ImageReference: storage.ImageReference,
		OsDisk: &compute.VirtualMachineScaleSetOSDisk{
			OsType:           new(compute.VirtualMachineScaleSetOSDisk_OsType(*storage.OsDisk.OsType)),
			CreateOption:     storage.OsDisk.CreateOption,
			Caching:          storage.OsDisk.Caching,
			DiskSizeGB:       storage.OsDisk.DiskSizeGB,
			DiffDiskSettings: storage.OsDisk.DiffDiskSettings,
			ManagedDisk:      managed(storage.OsDisk.ManagedDisk),
		},
	}
	for i, disk := range storage.DataDisks {
		profile.DataDisks = append(profile.DataDisks, compute.VirtualMachineScaleSetDataDisk{
			Name:         disk.Name,
			CreateOption: disk.CreateOption,
			Caching:      aso.Optional(compute.Caching(p.given.Template.DataDisks[i].CachingType)),
			DiskSizeGB:   disk.DiskSizeGB,
			Lun:          disk.Lun,
			ManagedDisk:  managed(disk.ManagedDisk),
		})
	}
	return profile
}

func (p *Pool) scaleSetNetwork() *compute.VirtualMachineScaleSetNetworkProfile {
	profile := &compute.VirtualMachineScaleSetNetworkProfile{}
	for i, nic := range p.vm.Spec.NetworkInterfaces {
		var configs []compute.VirtualMachineScaleSetIPConfiguration
		add := func(name string, version compute.VirtualMachineScaleSetIPConfigurationProperties_PrivateIPAddressVersion) {
			configs = append(configs, compute.VirtualMachineScaleSetIPConfiguration{
				Name:                    &name,
				Primary:                 new(len(configs) == 0),
				PrivateIPAddressVersion: &version,
				Subnet:                  &compute.ApiEntityReference{Reference: p.vm.SubnetReference(nic)},
			})
		}
		for j := range nic.PrivateIPConfigs {
			add(fmt.Sprintf("ipConfig%d", j), "IPv4")
		}
		if p.vm.Cluster.VnetHasIPv6() {
			add(vm.IPv6ConfigName, "IPv6")
		}
		if i == 0 {
			for _, id := range p.vm.Cluster.NodePoolIDs() {
				configs[0].LoadBalancerBackendAddressPools = append(configs[0].LoadBalancerBackendAddressPools, *vm.SubResource(id))
			}
		}
		profile.NetworkInterfaceConfigurations = append(profile.NetworkInterfaceConfigurations, compute.VirtualMachineScaleSetNetworkConfiguration{
			Name:                        new(fmt.Sprintf("%s-nic-%d", p.name, i)),
			Primary:                     new(i == 0),
			EnableAcceleratedNetworking: new(*nic.AcceleratedNetworking),
			EnableIPForwarding:          new(true),
			IpConfigurations:            configs,
		})
	}
	return profile
}

func (p *Pool) scaleSetExtensions() *compute.VirtualMachineScaleSetExtensionProfile {
	profile := &compute.VirtualMachineScaleSetExtensionProfile{}
	for _, extension := range p.vm.Extensions() {
		spec := p.vm.ExtensionSpec(p.ID(), extension)
		profile.Extensions = append(profile.Extensions, compute.VirtualMachineScaleSetExtension{
			Name:               &spec.AzureName,
			Publisher:          spec.Publisher,
			Type:               spec.Type,
			TypeHandlerVersion: spec.TypeHandlerVersion,
			Settings:           spec.Settings,
			ProtectedSettings:  spec.ProtectedSettings,
		})
	}
	return profile
}
