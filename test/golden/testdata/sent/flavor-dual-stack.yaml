# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
# Objects that equal those of flavor-default.yaml are left out.
# It has no NatGateway ~/resourceGroups/demo/providers/Microsoft.Network/natGateways/demo-node-natgw-1
# It has no PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-node-natgw-1
--- # LoadBalancer ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo
apiVersion: network.azure.com/v20250301
name: demo-60833b8551
spec:
  azureName: demo
  backendAddressPools:
  - name: demo-outboundBackendPool
  frontendIPConfigurations:
  - name: demo-frontEnd
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-node-outbound
  location: eastus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo/backendAddressPools/demo-outboundBackendPool
    frontendIPConfigurations:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo/frontendIPConfigurations/demo-frontEnd
    idleTimeoutInMinutes: 4
    name: OutboundNATAllProtocols
    protocol: All
  owner:
    armId: ~/resourceGroups/demo
  sku:
    name: Standard
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: nodeOutbound
--- # NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-control-plane-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-control-plane-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: true
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/backendAddressPools/demo-public-lb-backendPool
    loadBalancerInboundNatRules:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/inboundNatRules/demo-control-plane-(known
          later)
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/control-plane-subnet
  - name: ipConfigv6
    primary: false
    privateIPAddressVersion: IPv6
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
--- # NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-md-0-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-md-0-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: true
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo/backendAddressPools/demo-outboundBackendPool
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/node-subnet
  - name: ipConfigv6
    primary: false
    privateIPAddressVersion: IPv6
    subnet:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/node-subnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-md-0-(known later)-nic
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-node-outbound
apiVersion: network.azure.com/v20250301
name: pip-demo-node-outbound-1fc7b3906f
spec:
  azureName: pip-demo-node-outbound
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-demo-node-outbound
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
    - 10.0.0.0/8
    - fd00:10::/48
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
  addressPrefixes:
  - 10.0.0.0/16
  - fd00:10::/64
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
  addressPrefixes:
  - 10.1.0.0/16
  - fd00:10:0:1::/64
  azureName: node-subnet
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-node-nsg
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
  routeTable:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/routeTables/demo-node-routetable
