# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
# Objects that equal those of flavor-default.yaml are left out.
# It has no LoadBalancer ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb
# It has no LoadBalancersInboundNatRule ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/inboundNatRules/demo-control-plane-(known later)
# It has no NatGateway ~/resourceGroups/demo/providers/Microsoft.Network/natGateways/demo-node-natgw-1
# It has no NetworkSecurityGroup ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg
# It has no NetworkSecurityGroup ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-node-nsg
# It has no NetworkSecurityGroupsSecurityRule ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg/securityRules/allow_apiserver
# It has no NetworkSecurityGroupsSecurityRule ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg/securityRules/allow_ssh
# It has no PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-apiserver
# It has no PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-node-natgw-1
# It has no RouteTable ~/resourceGroups/demo/providers/Microsoft.Network/routeTables/demo-node-routetable
# It has no VirtualNetwork ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
# It has no VirtualNetworksSubnet ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/control-plane-subnet
# It has no VirtualNetworksSubnet ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/node-subnet
--- # LoadBalancer ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-internal-lb
apiVersion: network.azure.com/v20250301
name: demo-internal-lb-c0c035b2a9
spec:
  azureName: demo-internal-lb
  backendAddressPools:
  - name: demo-internal-lb-backendPool
  frontendIPConfigurations:
  - name: demo-internal-lb-frontEnd
    privateIPAddress: 10.0.0.100
    privateIPAllocationMethod: Static
    subnet:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/control-plane-subnet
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
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/control-plane-subnet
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
  enableIPForwarding: false
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/node-subnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-md-0-(known later)-nic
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
--- # PrivateDnsZonesARecord ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io/A/demo
apiVersion: network.azure.com/v1api20240601
name: demo-a21ba6746e
spec:
  aRecords:
  - ipv4Address: 10.0.0.100
  azureName: demo
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io
  ttl: 300
--- # PrivateDnsZonesVirtualNetworkLink ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io/virtualNetworkLinks/hub-vnet-link
apiVersion: network.azure.com/v1api20240601
name: hub-vnet-link-9457c469fd
spec:
  azureName: hub-vnet-link
  location: global
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/privateDnsZones/demo.capz.io
  registrationEnabled: false
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
  virtualNetwork:
    reference:
      armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet
--- # ResourceGroup ~/resourceGroups/hub
apiVersion: resources.azure.com/v1api20200601
name: hub-f20e57d505
spec:
  azureName: hub
--- # RoleAssignment ~/resourceGroups/hub/providers/authorization.azure.com/RoleAssignment/70a2f140-e32a-5e29-bf7d-26101752d0f4
apiVersion: authorization.azure.com/v20220401
name: (known later)
spec:
  azureName: (known later)
  owner:
    armId: ~/resourceGroups/hub
  principalIdFromConfig:
    key: principalId
    name: demo-nodes
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: ~/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7
--- # VirtualNetwork ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet
apiVersion: network.azure.com/v20250301
name: hub-vnet-08f25b6f8e
spec:
  azureName: hub-vnet
--- # VirtualNetworksSubnet ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/control-plane-subnet
apiVersion: network.azure.com/v20250301
name: control-plane-subnet-61f4ff30c9
spec:
  azureName: control-plane-subnet
--- # VirtualNetworksSubnet ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/node-subnet
apiVersion: network.azure.com/v20250301
name: node-subnet-5581f40ac0
spec:
  azureName: node-subnet
