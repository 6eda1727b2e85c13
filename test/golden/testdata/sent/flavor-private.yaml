# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
# Objects that equal those of flavor-default.yaml are left out.
# It has no LoadBalancer ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb
# It has no LoadBalancersInboundNatRule ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/inboundNatRules/demo-control-plane-(known later)
# It has no PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-apiserver
--- # LoadBalancer ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb
apiVersion: network.azure.com/v20250301
name: demo-internal-lb-c0c035b2a9
spec:
  azureName: demo-internal-lb
  backendAddressPools:
  - name: demo-internal-lb-backendPool
  frontendIPConfigurations:
  - name: demo-internal-lb-frontEnd
    privateIPAddress: 172.20.0.100
    privateIPAllocationMethod: Static
    subnet:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/control-plane-subnet
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb/backendAddressPools/demo-internal-lb-backendPool
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb/frontendIPConfigurations/demo-internal-lb-frontEnd
    frontendPort: 6443
    idleTimeoutInMinutes: 4
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb/probes/HTTPSProbe
    protocol: Tcp
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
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
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: apiserver
--- # LoadBalancer ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-outbound-lb
apiVersion: network.azure.com/v20250301
name: demo-outbound-lb-bfe96d4cd1
spec:
  azureName: demo-outbound-lb
  backendAddressPools:
  - name: demo-outbound-lb-outboundBackendPool
  frontendIPConfigurations:
  - name: demo-outbound-lb-frontEnd
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-controlplane-outbound
  location: eastus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-outbound-lb/backendAddressPools/demo-outbound-lb-outboundBackendPool
    frontendIPConfigurations:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-outbound-lb/frontendIPConfigurations/demo-outbound-lb-frontEnd
    idleTimeoutInMinutes: 4
    name: OutboundNATAllProtocols
    protocol: All
  owner:
    armId: ~/resourceGroups/demo
  sku:
    name: Standard
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: controlPlaneOutbound
--- # LoadBalancersInboundNatRule ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb/inboundNatRules/demo-control-plane-(known later)
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-control-plane-(known later)
  backendPort: 22
  enableFloatingIP: false
  frontendIPConfiguration:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb/frontendIPConfigurations/demo-internal-lb-frontEnd
  frontendPort: (known later)
  idleTimeoutInMinutes: 4
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb
  protocol: Tcp
--- # NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-control-plane-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-control-plane-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb/backendAddressPools/demo-internal-lb-backendPool
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-outbound-lb/backendAddressPools/demo-outbound-lb-outboundBackendPool
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/control-plane-subnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-control-plane-(known later)-nic
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # PrivateDnsZone ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io
apiVersion: network.azure.com/v1api20240601
name: demo-capz-io-8ff4ae7829
spec:
  azureName: demo.capz.io
  location: global
  owner:
    armId: ~/resourceGroups/demo
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # PrivateDnsZonesARecord ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io/A/apiserver
apiVersion: network.azure.com/v1api20240601
name: apiserver-735fe36523
spec:
  aRecords:
  - ipv4Address: 172.20.0.100
  azureName: apiserver
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io
  ttl: 300
--- # PrivateDnsZonesVirtualNetworkLink ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io/virtualNetworkLinks/demo-vnet-link
apiVersion: network.azure.com/v1api20240601
name: demo-vnet-link-19fe761cd6
spec:
  azureName: demo-vnet-link
  location: global
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io
  registrationEnabled: false
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
  virtualNetwork:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
--- # PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-controlplane-outbound
apiVersion: network.azure.com/v20250301
name: pip-demo-controlplane-outbound-5513c5dd70
spec:
  azureName: pip-demo-controlplane-outbound
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-demo-controlplane-outbound
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
  zones:
  - "1"
  - "2"
  - "3"
--- # VirtualNetwork ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
apiVersion: network.azure.com/v20250301
name: demo-vnet-37ac1a6f36
spec:
  addressSpace:
    addressPrefixes:
    - 172.20.0.0/16
  azureName: demo-vnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-vnet
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
--- # VirtualNetworksSubnet ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/control-plane-subnet
apiVersion: network.azure.com/v20250301
name: control-plane-subnet-9b840eb84d
spec:
  addressPrefix: 172.20.0.0/24
  addressPrefixes:
  - 172.20.0.0/24
  azureName: control-plane-subnet
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
  routeTable:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/routeTables/demo-node-routetable
--- # VirtualNetworksSubnet ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/node-subnet
apiVersion: network.azure.com/v20250301
name: node-subnet-1fc65edd8e
spec:
  addressPrefix: 172.20.128.0/17
  addressPrefixes:
  - 172.20.128.0/17
  azureName: node-subnet
  natGateway:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/natGateways/demo-node-natgw-1
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-node-nsg
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
  routeTable:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/routeTables/demo-node-routetable
