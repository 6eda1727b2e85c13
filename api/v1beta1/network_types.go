package v1beta1

// NetworkSpec describes a cluster's network. In the defaults, <name> is the name of the AzureCluster.
type NetworkSpec struct {
	// Vnet is the virtual network. One that already exists is used, and may get subnets and peerings. It is deleted only
	// if it has the cluster's tags, you hand it over, or the cluster inherits it from the cluster that created it.
	Vnet VnetSpec `json:"vnet,omitempty,omitzero"`
	// Subnets are the cluster's subnets. One is added for each of the roles control-plane and node that none serves.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Subnets []SubnetSpec `json:"subnets,omitempty"`
	// APIServerLB fronts the API servers. It defaults to a public one, <name>-public-lb, with the IP pip-<name>-apiserver.
	APIServerLB *LoadBalancerSpec `json:"apiServerLB,omitempty"`
	// NodeOutboundLB gives egress to nodes that have no NAT gateway, and is added by itself to a public cluster
	// with an IPv6 node subnet. Its name defaults to <name>. Once set it cannot be changed.
	NodeOutboundLB *LoadBalancerSpec `json:"nodeOutboundLB,omitempty"`
	// ControlPlaneOutboundLB gives egress to the control plane of a private cluster.
	// Its name defaults to <name>-outbound-lb. It cannot be changed.
	ControlPlaneOutboundLB *LoadBalancerSpec `json:"controlPlaneOutboundLB,omitempty"`
	// AdditionalAPIServerLBPorts are further ports that the API server load balancer passes to the control plane.
	// +kubebuilder:validation:MaxItems=256
	AdditionalAPIServerLBPorts []LoadBalancerPort `json:"additionalAPIServerLBPorts,omitempty"`
	// PrivateDNSZone is System (the default) for a private cluster to get a private DNS zone, or None.
	// +kubebuilder:validation:Enum=System;None
	PrivateDNSZone string `json:"privateDNSZone,omitempty"`
	// PrivateDNSZoneName defaults to the Cluster's name followed by .capz.io.
	PrivateDNSZoneName string `json:"privateDNSZoneName,omitempty"`
	// PrivateDNSZoneResourceGroup is an existing group for the zone. It defaults to the cluster's group.
	PrivateDNSZoneResourceGroup string `json:"privateDNSZoneResourceGroup,omitempty"`
	// PrivateDNSZoneSubscriptionID holds that group. It defaults to the cluster's subscription.
	PrivateDNSZoneSubscriptionID string `json:"privateDNSZoneSubscriptionID,omitempty"`
	// PrivateDNSRecordName is the API server's name in the zone. It defaults to apiserver, so clusters that share a zone must set it.
	PrivateDNSRecordName string `json:"privateDNSRecordName,omitempty"`
}

// VnetSpec describes a virtual network.
type VnetSpec struct {
	// Name defaults to <name>-vnet.
	Name string `json:"name,omitempty"`
	// ResourceGroup defaults to the cluster's group.
	ResourceGroup string `json:"resourceGroup,omitempty"`
	// MustExist keeps the vnet and its group from being created, so that a mistyped name stalls.
	MustExist bool `json:"mustExist,omitempty"`
	// CIDRBlocks default to those of an existing vnet, or else to 10.0.0.0/8.
	// +kubebuilder:validation:MaxItems=256
	CIDRBlocks []string `json:"cidrBlocks,omitempty"`
	// Peerings connect the vnet to others.
	// +kubebuilder:validation:MaxItems=500
	Peerings []VnetPeeringSpec `json:"peerings,omitempty"`
	// ID is stored by CAPZ. It selects nothing, and draws a warning if it names another vnet.
	ID string `json:"id,omitempty"`
	// Tags are stored by CAPZ and are not applied. Use additionalTags.
	Tags Tags `json:"tags,omitempty"`
}

// VnetPeeringSpec describes a peering with another virtual network.
type VnetPeeringSpec struct {
	// RemoteVnetName is the other vnet.
	// +optional
	RemoteVnetName string `json:"remoteVnetName"`
	// ResourceGroup holds the other vnet. It defaults to the cluster's group.
	ResourceGroup string `json:"resourceGroup,omitempty"`
	// SubscriptionID is the other vnet's subscription. It defaults to the cluster's subscription.
	SubscriptionID string `json:"subscriptionID,omitempty"`
	// Sides says which halves are the cluster's to make: Both (the default), Forward (in its own vnet) or Reverse (in the other).
	Sides PeeringSides `json:"sides,omitempty"`
	// ForwardPeeringProperties apply from the cluster's vnet to the other.
	ForwardPeeringProperties VnetPeeringProperties `json:"forwardPeeringProperties,omitempty,omitzero"`
	// ReversePeeringProperties apply from the other vnet to the cluster's.
	ReversePeeringProperties VnetPeeringProperties `json:"reversePeeringProperties,omitempty,omitzero"`
}

// PeeringSides picks the halves of a peering.
// +kubebuilder:validation:Enum=Both;Forward;Reverse
type PeeringSides string

// The single halves.
const (
	PeeringForward PeeringSides = "Forward"
	PeeringReverse PeeringSides = "Reverse"
)

// VnetPeeringProperties set one direction of a peering. What is left out takes Azure's default.
type VnetPeeringProperties struct {
	// AllowForwardedTraffic admits traffic that did not start in the remote vnet.
	AllowForwardedTraffic *bool `json:"allowForwardedTraffic,omitempty"`
	// AllowGatewayTransit lets the remote vnet use this one's gateway.
	AllowGatewayTransit *bool `json:"allowGatewayTransit,omitempty"`
	// AllowVirtualNetworkAccess lets machines in the two vnets reach each other.
	AllowVirtualNetworkAccess *bool `json:"allowVirtualNetworkAccess,omitempty"`
	// UseRemoteGateways sends this vnet's traffic through the remote one's gateway.
	UseRemoteGateways *bool `json:"useRemoteGateways,omitempty"`
}

// SubnetRole says what a subnet holds.
// +kubebuilder:validation:Enum=node;control-plane;bastion;cluster
type SubnetRole string

// The subnet roles. SubnetCluster serves both the control plane and the nodes.
const (
	SubnetNode         SubnetRole = "node"
	SubnetControlPlane SubnetRole = "control-plane"
	SubnetBastion      SubnetRole = "bastion"
	SubnetCluster      SubnetRole = "cluster"
)

// SubnetSpec describes a subnet.
type SubnetSpec struct {
	// Name defaults to <name>-controlplane-subnet for the role control-plane, <name>-node-subnet-n for the n-th node subnet,
	// <name>-subnet for the role cluster, and AzureBastionSubnet for the bastion. A subnet keeps its n when others come and go.
	Name string `json:"name,omitempty"`
	// Role says what the subnet holds. Only the bastion's subnet may leave it out.
	Role SubnetRole `json:"role,omitempty"`
	// CIDRBlocks default to those of an existing subnet. Otherwise the roles control-plane and cluster get 10.0.0.0/16,
	// the n-th node subnet gets 10.n.0.0/16, and the bastion gets 10.255.255.224/27.
	// +kubebuilder:validation:MaxItems=64
	CIDRBlocks []string `json:"cidrBlocks,omitempty"`
	// SecurityGroup is created and attached only in a vnet that the cluster owns.
	SecurityGroup SecurityGroup `json:"securityGroup,omitempty,omitzero"`
	// RouteTable is created and attached only in a vnet that the cluster owns.
	RouteTable RouteTable `json:"routeTable,omitempty,omitzero"`
	// NatGateway gives the subnet egress. It is created for the roles node and cluster; others can only attach one.
	NatGateway NatGateway `json:"natGateway,omitempty,omitzero"`
	// ServiceEndpoints route traffic for Azure services over Azure's backbone.
	// +listType=map
	// +listMapKey=service
	// +kubebuilder:validation:MaxItems=64
	ServiceEndpoints []ServiceEndpointSpec `json:"serviceEndpoints,omitempty"`
	// PrivateEndpoints give services an address in the subnet.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1000
	PrivateEndpoints []PrivateEndpointSpec `json:"privateEndpoints,omitempty"`
	// ID marks a subnet as existing, so that it gets no default NAT gateway. The name selects the subnet.
	ID string `json:"id,omitempty"`
}

// SecurityGroup describes a network security group in the vnet's resource group.
type SecurityGroup struct {
	// Name defaults to <name>-controlplane-nsg for the role control-plane, <name>-node-nsg for node, and <name>-nsg for cluster.
	// Subnets that share a name share the group.
	Name string `json:"name,omitempty"`
	// SecurityRules are the group's rules. The control plane's subnet also gets allow_ssh and
	// allow_apiserver, each unless one of its rules has that name or exactly that destination port.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1000
	SecurityRules []SecurityRule `json:"securityRules,omitempty"`
	// ID selects nothing, and draws a warning if it names another group.
	ID string `json:"id,omitempty"`
	// Tags are not applied. Use additionalTags.
	Tags Tags `json:"tags,omitempty"`
}

// SecurityRule is one rule of a network security group.
type SecurityRule struct {
	// Name is unique in the group.
	Name string `json:"name"`
	// Description says what the rule is for, in at most 140 characters.
	// +optional
	Description string `json:"description"`
	// Protocol is the protocol to match.
	// +kubebuilder:validation:Enum=Tcp;Udp;Icmp;"*"
	Protocol string `json:"protocol"`
	// Direction defaults to Inbound.
	// +kubebuilder:validation:Enum=Inbound;Outbound
	Direction string `json:"direction,omitempty"`
	// Action is what happens to matching traffic.
	// +kubebuilder:default=Allow
	// +kubebuilder:validation:Enum=Allow;Deny
	Action string `json:"action,omitempty"`
	// Priority is from 100 to 4096 and unique for the direction. Lower numbers are tried first.
	Priority int32 `json:"priority,omitempty"`
	// Source is a CIDR, an address, a service tag or *.
	Source string `json:"source,omitempty"`
	// Sources are CIDRs or addresses, in place of source.
	// +kubebuilder:validation:MaxItems=4000
	Sources []string `json:"sources,omitempty"`
	// SourcePorts is a port, a range or *.
	SourcePorts string `json:"sourcePorts,omitempty"`
	// Destination is a CIDR, an address, a service tag or *.
	Destination string `json:"destination,omitempty"`
	// DestinationPorts is a port, a range or *.
	DestinationPorts string `json:"destinationPorts,omitempty"`
}

// RouteTable describes a route table in the vnet's resource group. Its routes are the cloud provider's.
type RouteTable struct {
	// Name defaults to <name>-node-routetable for the role node, and to <name>-routetable for cluster.
	// The control plane's subnet uses the first node subnet's table.
	Name string `json:"name,omitempty"`
	// ID selects nothing, and draws a warning if it names another table.
	ID string `json:"id,omitempty"`
}

// NatGateway describes a NAT gateway in the cluster's resource group.
type NatGateway struct {
	// Name defaults to <name>-node-natgw-n for an IPv4 node subnet, and to <name>-natgw for a cluster subnet.
	Name string `json:"name,omitempty"`
	// IP is the gateway's public IP. Its name defaults to the gateway's, after "pip-".
	IP PublicIPSpec `json:"ip,omitempty,omitzero"`
	// Zones places the gateway in a zone. By default Azure chooses.
	// +kubebuilder:validation:MaxItems=16
	Zones []string `json:"zones,omitempty"`
	// ID is stored by CAPZ. It selects nothing, and draws a warning if it names another gateway.
	ID string `json:"id,omitempty"`
}

// PublicIPSpec describes a public IP in the cluster's resource group. One that already exists is used as it is.
type PublicIPSpec struct {
	// Name has a default that depends on what the IP is for.
	Name string `json:"name,omitempty"`
	// DNSName is the IP's full DNS name. The text before the first dot becomes its Azure DNS label.
	DNSName string `json:"dnsName,omitempty"`
	// IPTags select special address ranges, such as a routing preference.
	// +kubebuilder:validation:MaxItems=50
	IPTags []IPTag `json:"ipTags,omitempty"`
}

// IPTag is a tag on a public IP's address.
type IPTag struct {
	// Type is the kind of tag, such as RoutingPreference.
	// +optional
	Type string `json:"type"`
	// Tag is its value, such as Internet.
	// +optional
	Tag string `json:"tag"`
}

// ServiceEndpointSpec describes a service endpoint of a subnet.
type ServiceEndpointSpec struct {
	// Service is an Azure service, such as Microsoft.Storage.
	Service string `json:"service"`
	// Locations are the service's regions, or * for all.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Locations []string `json:"locations"`
}

// PrivateEndpointSpec describes a private endpoint in the cluster's resource group.
type PrivateEndpointSpec struct {
	// Name is unique in the cluster.
	Name string `json:"name"`
	// Location defaults to the cluster's.
	Location string `json:"location,omitempty"`
	// PrivateLinkServiceConnections name what the endpoint leads to. At least one is needed.
	// +kubebuilder:validation:MaxItems=64
	PrivateLinkServiceConnections []PrivateLinkServiceConnection `json:"privateLinkServiceConnections,omitempty"`
	// ManualApproval leaves the connections for the service's owner to approve.
	ManualApproval bool `json:"manualApproval,omitempty"`
	// CustomNetworkInterfaceName names the endpoint's network interface. By default Azure chooses.
	CustomNetworkInterfaceName string `json:"customNetworkInterfaceName,omitempty"`
	// PrivateIPAddresses are static addresses in the subnet. By default Azure chooses.
	// +kubebuilder:validation:MaxItems=256
	PrivateIPAddresses []string `json:"privateIPAddresses,omitempty"`
	// MemberNames say what each of the privateIPAddresses is for, such as "blob" or "registry_data_eastus".
	// Azure's own services need one for each address; az network private-link-resource list shows them.
	// +kubebuilder:validation:MaxItems=256
	MemberNames []string `json:"memberNames,omitempty"`
	// GroupID is the part of the service that memberNames belong to. It defaults to the connections' first group ID.
	GroupID string `json:"groupID,omitempty"`
	// ApplicationSecurityGroups are the Azure IDs of groups that the endpoint joins.
	// +kubebuilder:validation:MaxItems=64
	ApplicationSecurityGroups []string `json:"applicationSecurityGroups,omitempty"`
}

// PrivateLinkServiceConnection connects a private endpoint to a service.
type PrivateLinkServiceConnection struct {
	// Name defaults to the endpoint's, with a number after the first.
	Name string `json:"name,omitempty"`
	// PrivateLinkServiceID is the Azure ID of the service. It must be set.
	PrivateLinkServiceID string `json:"privateLinkServiceID,omitempty"`
	// GroupIDs pick parts of the service, such as "blob".
	// +kubebuilder:validation:MaxItems=64
	GroupIDs []string `json:"groupIDs,omitempty"`
	// RequestMessage is shown to whoever approves the connection.
	// +kubebuilder:validation:MaxLength=140
	RequestMessage string `json:"requestMessage,omitempty"`
}

// LBType says whether a load balancer has a public or a private address.
type LBType string

// The load balancer types.
const (
	PublicLB   LBType = "Public"
	InternalLB LBType = "Internal"
)

// LoadBalancerSpec describes a load balancer in the cluster's resource group.
type LoadBalancerSpec struct {
	// Name has a default that depends on what the load balancer is for.
	Name string `json:"name,omitempty"`
	// Type is Public (the default) or, for the API server of a private cluster, Internal.
	Type LBType `json:"type,omitempty"`
	// SKU is always Standard.
	SKU string `json:"sku,omitempty"`
	// IdleTimeoutInMinutes is from 4 (the default) to 30.
	IdleTimeoutInMinutes *int32 `json:"idleTimeoutInMinutes,omitempty"`
	// FrontendIPs holds the API server's frontend. An outbound load balancer's come from frontendIPsCount.
	// +kubebuilder:validation:MaxItems=600
	FrontendIPs []FrontendIP `json:"frontendIPs,omitempty"`
	// FrontendIPsCount is the number of an outbound load balancer's public IPs: 0 to 16, by default 1.
	FrontendIPsCount *int32 `json:"frontendIPsCount,omitempty"`
	// BackendPool is the pool that machines join.
	BackendPool BackendPool `json:"backendPool,omitempty,omitzero"`
	// AvailabilityZones are the zones of the frontends. Public IPs default to all of the region's.
	// +listType=set
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:items:Pattern=`^[1-3]$`
	AvailabilityZones []string `json:"availabilityZones,omitempty"`
	// PrivateLinks let private endpoints in other networks reach an Internal API server load balancer.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=8
	PrivateLinks []PrivateLink `json:"privateLinks,omitempty"`
	// ID selects nothing, and draws a warning if it names another load balancer.
	ID string `json:"id,omitempty"`
}

// PrivateLink describes a private link service in the cluster's resource group.
type PrivateLink struct {
	// Name is unique in the cluster.
	Name string `json:"name"`
	// LBFrontendIPConfigNames are the frontends that it leads to. The default is the load balancer's only one.
	// +kubebuilder:validation:MaxItems=8
	LBFrontendIPConfigNames []string `json:"lbFrontendIPConfigNames,omitempty"`
	// NATIPConfigurations are the addresses that its traffic comes from, all in one subnet.
	// The default is one that Azure chooses in the control plane's subnet.
	// +kubebuilder:validation:MaxItems=8
	NATIPConfigurations []PrivateLinkNATIP `json:"natIpConfigurations,omitempty"`
	// AllowedSubscriptions may ask to connect. * stands for all.
	// +kubebuilder:validation:MaxItems=100
	AllowedSubscriptions []string `json:"allowedSubscriptions,omitempty"`
	// AutoApprovedSubscriptions, of those, connect without approval.
	// +kubebuilder:validation:MaxItems=100
	AutoApprovedSubscriptions []string `json:"autoApprovedSubscriptions,omitempty"`
	// EnableProxyProtocol starts each connection with a PROXY v2 header, which the API server itself cannot read.
	EnableProxyProtocol *bool `json:"enableProxyProtocol,omitempty"`
}

// PrivateLinkNATIP is one address of a private link service.
type PrivateLinkNATIP struct {
	// AllocationMethod defaults to Static if there is a privateIpAddress, and otherwise to Dynamic.
	// +kubebuilder:validation:Enum=Static;Dynamic
	AllocationMethod string `json:"allocationMethod,omitempty"`
	// Subnet names one of the cluster's subnets. It defaults to the control plane's.
	Subnet string `json:"subnet,omitempty"`
	// PrivateIPAddress is a static address in that subnet.
	PrivateIPAddress string `json:"privateIpAddress,omitempty"`
}

// FrontendIP is an address of a load balancer: either public or private.
type FrontendIP struct {
	// Name names the frontend.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// PublicIP is the address of a public frontend.
	PublicIP *PublicIPSpec `json:"publicIP,omitempty"`
	// PrivateIP is the address of an internal frontend. It defaults to 10.0.0.100 if the
	// control plane's subnet holds that, and otherwise to another of that subnet's addresses.
	PrivateIP string `json:"privateIP,omitempty"`
}

// BackendPool is a load balancer's pool of machines.
type BackendPool struct {
	// Name defaults to the load balancer's name, followed by -backendPool or -outboundBackendPool.
	Name string `json:"name,omitempty"`
}

// LoadBalancerPort is a TCP port that is passed to the same port of the control plane machines.
type LoadBalancerPort struct {
	// Name names the load balancing rule.
	// +optional
	Name string `json:"name"`
	// Port is the port. It needs a security rule of its own.
	// +optional
	Port int32 `json:"port"`
}
