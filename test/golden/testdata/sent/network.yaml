# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
--- # BastionHost ~/resourceGroups/net/providers/Microsoft.Network/bastionHosts/gate
apiVersion: network.azure.com/v20250301
name: gate-de151c2574
spec:
  azureName: gate
  dnsName: gate-bastion
  enableTunneling: true
  ipConfigurations:
  - name: gate-bastionIP
    privateIPAllocationMethod: Dynamic
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/gate-ip
    subnet:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/AzureBastionSubnet
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  sku:
    name: Standard
  tags:
    Name: gate
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    sigs.k8s.io_cluster-api-provider-azure_role: Bastion
    team: web
--- # LoadBalancer ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api
apiVersion: network.azure.com/v20250301
name: api-c8c94022f0
spec:
  azureName: api
  backendAddressPools:
  - name: api-pool
  frontendIPConfigurations:
  - name: api-front
    privateIPAddress: 10.8.0.10
    privateIPAllocationMethod: Static
    subnet:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/cp
    zones:
    - "1"
    - "2"
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api/backendAddressPools/api-pool
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api/frontendIPConfigurations/api-front
    frontendPort: 6443
    idleTimeoutInMinutes: 10
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api/probes/HTTPSProbe
    protocol: Tcp
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api/backendAddressPools/api-pool
    backendPort: 9345
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api/frontendIPConfigurations/api-front
    frontendPort: 9345
    idleTimeoutInMinutes: 10
    loadDistribution: Default
    name: join
    probe:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api/probes/HTTPSProbe
    protocol: Tcp
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  probes:
  - intervalInSeconds: 15
    name: HTTPSProbe
    port: 6443
    probeThreshold: 1
    protocol: Https
    requestPath: /readyz
  sku:
    name: Standard
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    sigs.k8s.io_cluster-api-provider-azure_role: apiserver
    team: web
--- # LoadBalancer ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/cp-out
apiVersion: network.azure.com/v20250301
name: cp-out-884c2c64b8
spec:
  azureName: cp-out
  backendAddressPools:
  - name: cp-out-pool
  frontendIPConfigurations:
  - name: cp-out-frontEnd
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/pip-net-controlplane-outbound
  location: eastus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/cp-out/backendAddressPools/cp-out-pool
    frontendIPConfigurations:
    - reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/cp-out/frontendIPConfigurations/cp-out-frontEnd
    idleTimeoutInMinutes: 11
    name: OutboundNATAllProtocols
    protocol: All
  owner:
    armId: ~/resourceGroups/net
  sku:
    name: Standard
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    sigs.k8s.io_cluster-api-provider-azure_role: controlPlaneOutbound
    team: web
--- # LoadBalancer ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/node-out
apiVersion: network.azure.com/v20250301
name: node-out-6c246d4522
spec:
  azureName: node-out
  backendAddressPools:
  - name: node-out-pool
  frontendIPConfigurations:
  - name: node-out-frontEnd
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/pip-net-node-outbound
  location: eastus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/node-out/backendAddressPools/node-out-pool
    frontendIPConfigurations:
    - reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/node-out/frontendIPConfigurations/node-out-frontEnd
    idleTimeoutInMinutes: 12
    name: OutboundNATAllProtocols
    protocol: All
  owner:
    armId: ~/resourceGroups/net
  sku:
    name: Standard
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    sigs.k8s.io_cluster-api-provider-azure_role: nodeOutbound
    team: web
--- # NatGateway ~/resourceGroups/net/providers/Microsoft.Network/natGateways/nodes-nat
apiVersion: network.azure.com/v20250301
name: nodes-nat-0fb006323f
spec:
  azureName: nodes-nat
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  publicIpAddresses:
  - reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/nodes-nat-ip
  sku:
    name: Standard
  tags:
    Name: nodes-nat
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  zones:
  - "1"
--- # NetworkSecurityGroup ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/net-controlplane-nsg
apiVersion: network.azure.com/v20250301
name: net-controlplane-nsg-29510ad0a3
spec:
  azureName: net-controlplane-nsg
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  tags:
    Name: net-controlplane-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
--- # NetworkSecurityGroup ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg
apiVersion: network.azure.com/v20250301
name: nodes-nsg-1de3c19d41
spec:
  azureName: nodes-nsg
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  tags:
    Name: nodes-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/net-controlplane-nsg/securityRules/allow_apiserver
apiVersion: network.azure.com/v20250301
name: allow-apiserver-d85a18b70d
spec:
  access: Allow
  azureName: allow_apiserver
  description: Allow K8s API Server
  destinationAddressPrefix: '*'
  destinationPortRange: "6443"
  direction: Inbound
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/net-controlplane-nsg
  priority: 2201
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/net-controlplane-nsg/securityRules/allow_ssh
apiVersion: network.azure.com/v20250301
name: allow-ssh-664e26509d
spec:
  access: Allow
  azureName: allow_ssh
  description: Allow SSH
  destinationAddressPrefix: '*'
  destinationPortRange: "22"
  direction: Inbound
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/net-controlplane-nsg
  priority: 2200
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg/securityRules/mail
apiVersion: network.azure.com/v20250301
name: mail-9ceb08e47d
spec:
  access: Deny
  azureName: mail
  description: Mail
  destinationAddressPrefix: Internet
  destinationPortRange: "25"
  direction: Outbound
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg
  priority: 310
  protocol: '*'
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg/securityRules/web
apiVersion: network.azure.com/v20250301
name: web-ebab74b5a4
spec:
  access: Allow
  azureName: web
  description: Web
  destinationAddressPrefix: '*'
  destinationPortRange: "443"
  direction: Inbound
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg
  priority: 300
  protocol: Tcp
  sourceAddressPrefixes:
  - 192.0.2.0/24
  - 198.51.100.0/24
  sourcePortRange: '*'
--- # PrivateDnsZone /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com
apiVersion: network.azure.com/v1api20240601
name: net-example-com-606519c841
spec:
  azureName: net.example.com
  location: global
  owner:
    armId: /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
--- # PrivateDnsZonesARecord /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com/A/api
apiVersion: network.azure.com/v1api20240601
name: api-92d204ccc3
spec:
  aRecords:
  - ipv4Address: 10.8.0.10
  azureName: api
  owner:
    armId: /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com
  ttl: 300
--- # PrivateDnsZonesVirtualNetworkLink /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com/virtualNetworkLinks/far-vnet-link
apiVersion: network.azure.com/v1api20240601
name: far-vnet-link-461473488b
spec:
  azureName: far-vnet-link
  location: global
  owner:
    armId: /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com
  registrationEnabled: false
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  virtualNetwork:
    reference:
      armId: /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/far/providers/Microsoft.Network/virtualNetworks/far-vnet
--- # PrivateDnsZonesVirtualNetworkLink /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com/virtualNetworkLinks/hub-vnet-link
apiVersion: network.azure.com/v1api20240601
name: hub-vnet-link-2a35f232cd
spec:
  azureName: hub-vnet-link
  location: global
  owner:
    armId: /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com
  registrationEnabled: false
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  virtualNetwork:
    reference:
      armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet
--- # PrivateDnsZonesVirtualNetworkLink /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com/virtualNetworkLinks/net-vnet-link
apiVersion: network.azure.com/v1api20240601
name: net-vnet-link-bf61062b65
spec:
  azureName: net-vnet-link
  location: global
  owner:
    armId: /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/net.example.com
  registrationEnabled: false
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  virtualNetwork:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
--- # PrivateEndpoint ~/resourceGroups/net/providers/Microsoft.Network/privateEndpoints/nodes-blob
apiVersion: network.azure.com/v20250301
name: nodes-blob-0565c5e07d
spec:
  applicationSecurityGroups:
  - reference:
      armId: ~/resourceGroups/hub/providers/Microsoft.Network/applicationSecurityGroups/storage
  azureName: nodes-blob
  customNetworkInterfaceName: nodes-blob-nic
  ipConfigurations:
  - groupId: blob
    memberName: blob
    name: ipconfig0
    privateIPAddress: 10.8.1.20
  location: eastus
  manualPrivateLinkServiceConnections:
  - groupIds:
    - blob
    name: blob
    privateLinkServiceReference:
      armId: ~/resourceGroups/hub/providers/Microsoft.Storage/storageAccounts/store
    requestMessage: Please approve
  owner:
    armId: ~/resourceGroups/net
  subnet:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/nodes
  tags:
    Name: nodes-blob
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
--- # PrivateLinkService ~/resourceGroups/net/providers/Microsoft.Network/privateLinkServices/door
apiVersion: network.azure.com/v20250301
name: door-114ad90e84
spec:
  autoApproval:
    subscriptions:
    - 00000000-0000-0000-0000-000000000009
  azureName: door
  enableProxyProtocol: false
  ipConfigurations:
  - name: nat0
    primary: true
    privateIPAddress: 10.8.0.30
    privateIPAllocationMethod: Static
    subnet:
      reference:
        armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/cp
  loadBalancerFrontendIpConfigurations:
  - reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api/frontendIPConfigurations/api-front
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  tags:
    Name: door
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  visibility:
    subscriptions:
    - '*'
--- # PublicIPAddress ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/gate-ip
apiVersion: network.azure.com/v20250301
name: gate-ip-ddc1ddcaeb
spec:
  azureName: gate-ip
  dnsSettings:
    domainNameLabel: gate-ip
    fqdn: gate-ip.eastus.cloudapp.azure.com
  ipTags:
  - ipTagType: RoutingPreference
    tag: Internet
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: gate-ip
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  zones:
  - "1"
  - "2"
  - "3"
--- # PublicIPAddress ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/nodes-nat-ip
apiVersion: network.azure.com/v20250301
name: nodes-nat-ip-bf78fa104e
spec:
  azureName: nodes-nat-ip
  dnsSettings:
    domainNameLabel: nodes-nat-ip
    fqdn: nodes-nat-ip.eastus.cloudapp.azure.com
  ipTags:
  - ipTagType: RoutingPreference
    tag: Internet
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: nodes-nat-ip
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  zones:
  - "1"
  - "2"
  - "3"
--- # PublicIPAddress ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/pip-net-controlplane-outbound
apiVersion: network.azure.com/v20250301
name: pip-net-controlplane-outbound-9d99a68908
spec:
  azureName: pip-net-controlplane-outbound
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-net-controlplane-outbound
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  zones:
  - "1"
  - "2"
--- # PublicIPAddress ~/resourceGroups/net/providers/Microsoft.Network/publicIPAddresses/pip-net-node-outbound
apiVersion: network.azure.com/v20250301
name: pip-net-node-outbound-4bed74b6ce
spec:
  azureName: pip-net-node-outbound
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-net-node-outbound
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
  zones:
  - "1"
  - "2"
--- # ResourceGroup ~/resourceGroups/net
apiVersion: resources.azure.com/v1api20200601
name: net-5191f26c87
spec:
  azureName: net
  location: eastus
  tags:
    Name: net
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
    team: web
--- # RouteTable ~/resourceGroups/net/providers/Microsoft.Network/routeTables/nodes-routes
apiVersion: network.azure.com/v20250301
name: nodes-routes-02577351a3
spec:
  azureName: nodes-routes
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  tags:
    Name: nodes-routes
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    team: web
--- # VirtualNetwork ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
apiVersion: network.azure.com/v20250301
name: net-vnet-42bb4b0787
spec:
  addressSpace:
    addressPrefixes:
    - 10.8.0.0/16
  azureName: net-vnet
  location: eastus
  owner:
    armId: ~/resourceGroups/net
  tags:
    Name: net-vnet
    sigs.k8s.io_cluster-api-provider-azure_cluster_net: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
    team: web
--- # VirtualNetworksSubnet ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/AzureBastionSubnet
apiVersion: network.azure.com/v20250301
name: azurebastionsubnet-434f098ca8
spec:
  addressPrefix: 10.8.2.0/24
  addressPrefixes:
  - 10.8.2.0/24
  azureName: AzureBastionSubnet
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/gate-nsg
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
  routeTable:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/routeTables/gate-routes
  serviceEndpoints:
  - locations:
    - eastus
    service: Microsoft.Storage
--- # VirtualNetworksSubnet ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/cp
apiVersion: network.azure.com/v20250301
name: cp-93c15fac41
spec:
  addressPrefix: 10.8.0.0/24
  addressPrefixes:
  - 10.8.0.0/24
  azureName: cp
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/net-controlplane-nsg
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
  privateLinkServiceNetworkPolicies: Disabled
  routeTable:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/routeTables/nodes-routes
--- # VirtualNetworksSubnet ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/nodes
apiVersion: network.azure.com/v20250301
name: nodes-21bb112b15
spec:
  addressPrefix: 10.8.1.0/24
  addressPrefixes:
  - 10.8.1.0/24
  azureName: nodes
  natGateway:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/natGateways/nodes-nat
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
  routeTable:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/routeTables/nodes-routes
  serviceEndpoints:
  - locations:
    - eastus
    service: Microsoft.Storage
--- # VirtualNetworksVirtualNetworkPeering ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/virtualNetworkPeerings/hub-vnet-To-net-vnet
apiVersion: network.azure.com/v20250301
name: hub-vnet-to-net-vnet-88ba63610d
spec:
  allowForwardedTraffic: false
  allowGatewayTransit: true
  allowVirtualNetworkAccess: true
  azureName: hub-vnet-To-net-vnet
  owner:
    armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet
  remoteVirtualNetwork:
    reference:
      armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
  useRemoteGateways: false
--- # VirtualNetworksVirtualNetworkPeering ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/virtualNetworkPeerings/net-vnet-To-far-vnet
apiVersion: network.azure.com/v20250301
name: net-vnet-to-far-vnet-4f5121c88d
spec:
  azureName: net-vnet-To-far-vnet
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
  remoteVirtualNetwork:
    reference:
      armId: /subscriptions/00000000-0000-0000-0000-000000000009/resourceGroups/far/providers/Microsoft.Network/virtualNetworks/far-vnet
--- # VirtualNetworksVirtualNetworkPeering ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/virtualNetworkPeerings/net-vnet-To-hub-vnet
apiVersion: network.azure.com/v20250301
name: net-vnet-to-hub-vnet-9fc988563c
spec:
  allowForwardedTraffic: true
  allowGatewayTransit: false
  allowVirtualNetworkAccess: true
  azureName: net-vnet-To-hub-vnet
  owner:
    armId: ~/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet
  remoteVirtualNetwork:
    reference:
      armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet
  useRemoteGateways: true
