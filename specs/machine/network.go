package machine

import (
	"fmt"
	"slices"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// maxMachineAddresses is the most that Cluster API can copy to a Machine.
const maxMachineAddresses = 256

type nicIPConfig = network.NetworkInterfaceIPConfiguration_NetworkInterface_SubResourceEmbedded

func (m *Machine) nicID(index int) string {
	name := m.name + "-nic"
	if len(m.vm.Spec.NetworkInterfaces) > 1 {
		name = fmt.Sprintf("%s-%d", name, index)
	}
	return armid.Network(m.vm.Cluster.GroupID(), "networkInterfaces", name)
}

func (m *Machine) publicIPID() string {
	return m.vm.Cluster.PublicIPID("pip-" + m.name)
}

// natRuleID is empty for a machine that has no rule.
func (m *Machine) natRuleID() string {
	if m.vm.Role != vm.ControlPlaneRole || m.vm.Cluster.APIServerLBID() == "" {
		return ""
	}
	return armid.Child(m.vm.Cluster.APIServerLBID(), "inboundNatRules", m.name)
}

// PublicIPs returns the machine's own public IP, if it asks for one.
func (m *Machine) PublicIPs() []*network.PublicIPAddress {
	if !m.vm.Spec.AllocatePublicIP {
		return nil
	}
	ip := m.vm.Cluster.PublicIP(infrav1.PublicIPSpec{Name: armid.Name(m.publicIPID())}, nil)
	ip.Spec.ExtendedLocation = m.vm.Cluster.ExtendedLocation()
	return []*network.PublicIPAddress{ip}
}

// NATRules returns a control plane machine's rule for SSH through the API server's load balancer.
func (m *Machine) NATRules() []*network.LoadBalancersInboundNatRule {
	if m.natRuleID() == "" {
		return nil
	}
	return []*network.LoadBalancersInboundNatRule{{
		ObjectMeta: m.vm.Cluster.ObjectMeta(m.natRuleID()),
		Spec: network.LoadBalancersInboundNatRule_Spec{
			AzureName:               m.name,
			Owner:                   aso.OwnedBy(m.vm.Cluster.APIServerLBID()),
			FrontendIPConfiguration: &network.SubResource{Reference: aso.Reference(m.vm.Cluster.APIServerFrontendID())},
			FrontendPort:            aso.Optional(int(m.pins.SSHPort)),
			BackendPort:             new(sshPort),
			Protocol:                new(network.TransportProtocol_Tcp),
			IdleTimeoutInMinutes:    new(4),
			EnableFloatingIP:        new(false),
		},
	}}
}

// NetworkInterfaces returns the VM's NICs, the primary one first.
func (m *Machine) NetworkInterfaces() []*network.NetworkInterface {
	var objects []*network.NetworkInterface
	for i, nic := range m.vm.Spec.NetworkInterfaces {
		id := m.nicID(i)
		spec := network.NetworkInterface_Spec{
			AzureName:                   armid.Name(id),
			Owner:                       aso.OwnedBy(m.vm.Cluster.GroupID()),
			Location:                    new(m.vm.Cluster.Spec().Location),
			ExtendedLocation:            m.vm.Cluster.ExtendedLocation(),
			Tags:                        m.vm.Tags("", armid.Name(id)),
			EnableAcceleratedNetworking: new(*nic.AcceleratedNetworking),
			EnableIPForwarding:          new(m.vm.Spec.EnableIPForwarding),
			IpConfigurations:            m.ipConfigs(armid.Name(id), nic),
		}
		if i == 0 {
			m.connect(&spec.IpConfigurations[0])
			if len(m.vm.Spec.DNSServers) > 0 {
				spec.DnsSettings = &network.NetworkInterfaceDnsSettings{DnsServers: slices.Clone(m.vm.Spec.DNSServers)}
			}
		}
		objects = append(objects, &network.NetworkInterface{ObjectMeta: m.vm.Cluster.ObjectMeta(id), Spec: spec})
	}
	return objects
}

func (m *Machine) ipConfigs(nicName string, nic infrav1.NetworkInterface) []nicIPConfig {
	subnet := func() *network.Subnet_NetworkInterface_SubResourceEmbedded {
		return aso.Optional(network.Subnet_NetworkInterface_SubResourceEmbedded{Reference: m.vm.SubnetReference(nic)})
	}
	var configs []nicIPConfig
	for i := range nic.PrivateIPConfigs {
		name := "pipConfig"
		if i > 0 {
			name = fmt.Sprintf("%s-%d", nicName, i)
		}
		configs = append(configs, nicIPConfig{
			Name: &name, Primary: new(i == 0), Subnet: subnet(), PrivateIPAllocationMethod: new(network.IPAllocationMethod_Dynamic),
		})
	}
	if m.vm.Cluster.VnetHasIPv6() {
		configs = append(configs, nicIPConfig{
			Name: new(vm.IPv6ConfigName), Primary: new(false), Subnet: subnet(), PrivateIPAddressVersion: new(network.IPVersion_IPv6),
		})
	}
	return configs
}

// connect gives the VM's primary address its way in and out.
func (m *Machine) connect(config *nicIPConfig) {
	var pools []string
	subnet := m.vm.Cluster.Subnet(m.vm.Spec.NetworkInterfaces[0].SubnetName)
	switch {
	case m.vm.Role == vm.ControlPlaneRole:
		pools = m.vm.Cluster.ControlPlanePoolIDs()
		if m.vm.Cluster.APIServerIsPublic() {
			config.LoadBalancerInboundNatRules = []network.InboundNatRule_NetworkInterface_SubResourceEmbedded{{Reference: aso.Reference(m.natRuleID())}}
		}
	case m.vm.Spec.AllocatePublicIP:
		config.PublicIPAddress = &network.PublicIPAddressSpec_NetworkInterface_SubResourceEmbedded{Reference: aso.Reference(m.publicIPID())}
	case m.pooled || subnet == nil || subnet.NatGateway.Name == "":
		pools = m.vm.Cluster.NodePoolIDs()
	}
	for _, id := range pools {
		config.LoadBalancerBackendAddressPools = append(config.LoadBalancerBackendAddressPools,
			network.BackendAddressPool_NetworkInterface_SubResourceEmbedded{Reference: aso.Reference(id)})
	}
}

// Addresses returns the VM's name, then the addresses in the status of its NICs and public IP, given in any order.
func (m *Machine) Addresses(nics []*network.NetworkInterface, ips []*network.PublicIPAddress) []clusterv1.MachineAddress {
	addresses := []clusterv1.MachineAddress{{Type: clusterv1.MachineInternalDNS, Address: m.name}}
	add := func(kind clusterv1.MachineAddressType, address *string) {
		if ptr.Deref(address, "") != "" && len(addresses) < maxMachineAddresses {
			addresses = append(addresses, clusterv1.MachineAddress{Type: kind, Address: *address})
		}
	}
	for i := range m.vm.Spec.NetworkInterfaces {
		nic := specs.WithID(nics, m.nicID(i))
		if nic == nil {
			continue
		}
		for _, config := range nic.Status.IpConfigurations {
			add(clusterv1.MachineInternalIP, config.PrivateIPAddress)
			if config.PublicIPAddress == nil {
				continue
			}
			if ip := specs.WithID(ips, ptr.Deref(config.PublicIPAddress.Id, "")); ip != nil {
				add(clusterv1.MachineExternalIP, ip.Status.IpAddress)
			}
		}
	}
	return addresses
}
