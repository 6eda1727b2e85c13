package specs

import (
	"slices"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"k8s.io/utils/ptr"
)

// fuseName has capital letters, so Kubernetes lets no object have it.
const fuseName = "SEALED"

// fuse returns a reference that cannot resolve. ASO sends no PUT for a spec that holds one, but can still delete.
func fuse() *genruntime.ResourceReference {
	return &genruntime.ResourceReference{Group: "resources.azure.com", Kind: "ResourceGroup", Name: fuseName}
}

// SealVirtualMachine drops the bootstrap data and makes the spec one that ASO cannot send.
// Like the other Seal functions it works in place, and a second call changes nothing.
func SealVirtualMachine(vm *compute.VirtualMachine) {
	if vm.Spec.OsProfile != nil {
		vm.Spec.OsProfile.CustomData = nil
	}
	vm.Spec.ProximityPlacementGroup = &compute.SubResource{Reference: fuse()}
}

// SealScaleSet drops the bootstrap data and makes the spec one that ASO cannot send.
func SealScaleSet(set *compute.VirtualMachineScaleSet) {
	if profile := set.Spec.VirtualMachineProfile; profile != nil && profile.OsProfile != nil {
		profile.OsProfile.CustomData = nil
	}
	set.Spec.ProximityPlacementGroup = &compute.SubResource{Reference: fuse()}
}

// SealExtension makes the spec one that ASO cannot send. The kind has no
// reference field, so its fuse is a Secret with a name that no Secret can have.
func SealExtension(extension *compute.VirtualMachinesExtension) {
	extension.Spec.ProtectedSettings = &genruntime.SecretMapReference{Name: fuseName}
}

// SealNetworkInterface makes the spec one that ASO cannot send.
func SealNetworkInterface(nic *network.NetworkInterface) {
	nic.Spec.PrivateLinkService = &network.PrivateLinkServiceSpec{Reference: fuse()}
}

// SealNATRule makes the spec one that ASO cannot send.
func SealNATRule(rule *network.LoadBalancersInboundNatRule) {
	rule.Spec.BackendAddressPool = &network.SubResource{Reference: fuse()}
}

// SealLoadBalancer makes the spec one that ASO cannot send. Only its lists hold references, so it gains a frontend.
func SealLoadBalancer(lb *network.LoadBalancer) {
	type frontend = network.FrontendIPConfiguration_LoadBalancer_SubResourceEmbedded
	fused := func(f frontend) bool {
		return f.GatewayLoadBalancer != nil && ptr.Equal(f.GatewayLoadBalancer.Reference, fuse())
	}
	if !slices.ContainsFunc(lb.Spec.FrontendIPConfigurations, fused) {
		lb.Spec.FrontendIPConfigurations = append(lb.Spec.FrontendIPConfigurations,
			frontend{Name: new(fuseName), GatewayLoadBalancer: &network.SubResource{Reference: fuse()}})
	}
}
