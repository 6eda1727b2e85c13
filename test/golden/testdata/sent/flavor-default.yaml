# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
--- # LoadBalancer ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb
apiVersion: network.azure.com/v20250301
name: demo-public-lb-8b3dc1b0f8
spec:
  azureName: demo-public-lb
  backendAddressPools:
  - name: demo-public-lb-backendPool
  frontendIPConfigurations:
  - name: demo-public-lb-frontEnd
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-apiserver
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/backendAddressPools/demo-public-lb-backendPool
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/frontendIPConfigurations/demo-public-lb-frontEnd
    frontendPort: 6443
    idleTimeoutInMinutes: 4
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/probes/HTTPSProbe
    protocol: Tcp
  location: eastus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/backendAddressPools/demo-public-lb-backendPool
    frontendIPConfigurations:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/frontendIPConfigurations/demo-public-lb-frontEnd
    idleTimeoutInMinutes: 4
    name: OutboundNATAllProtocols
    protocol: All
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
--- # LoadBalancersInboundNatRule ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/inboundNatRules/demo-control-plane-(known later)
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-control-plane-(known later)
  backendPort: 22
  enableFloatingIP: false
  frontendIPConfiguration:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/frontendIPConfigurations/demo-public-lb-frontEnd
  frontendPort: (known later)
  idleTimeoutInMinutes: 4
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb
  protocol: Tcp
--- # NatGateway ~/resourceGroups/demo/providers/Microsoft.Network/natGateways/demo-node-natgw-1
apiVersion: network.azure.com/v20250301
name: demo-node-natgw-1-f34b9a1756
spec:
  azureName: demo-node-natgw-1
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  publicIpAddresses:
  - reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-node-natgw-1
  sku:
    name: Standard
  tags:
    Name: demo-node-natgw-1
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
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
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/node-subnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-md-0-(known later)-nic
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # NetworkSecurityGroup ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg
apiVersion: network.azure.com/v20250301
name: demo-controlplane-nsg-fc9e26a349
spec:
  azureName: demo-controlplane-nsg
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-controlplane-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # NetworkSecurityGroup ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-node-nsg
apiVersion: network.azure.com/v20250301
name: demo-node-nsg-86d900a62f
spec:
  azureName: demo-node-nsg
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-node-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg/securityRules/allow_apiserver
apiVersion: network.azure.com/v20250301
name: allow-apiserver-0b8aa1920b
spec:
  access: Allow
  azureName: allow_apiserver
  description: Allow K8s API Server
  destinationAddressPrefix: '*'
  destinationPortRange: "6443"
  direction: Inbound
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg
  priority: 2201
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg/securityRules/allow_ssh
apiVersion: network.azure.com/v20250301
name: allow-ssh-33ab2b1168
spec:
  access: Allow
  azureName: allow_ssh
  description: Allow SSH
  destinationAddressPrefix: '*'
  destinationPortRange: "22"
  direction: Inbound
  owner:
    armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg
  priority: 2200
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
--- # PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-apiserver
apiVersion: network.azure.com/v20250301
name: pip-demo-apiserver-75241c3b1d
spec:
  azureName: pip-demo-apiserver
  dnsSettings:
    domainNameLabel: demo-a017a824
    fqdn: demo-a017a824.eastus.cloudapp.azure.com
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-demo-apiserver
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
  zones:
  - "1"
  - "2"
  - "3"
--- # PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-node-natgw-1
apiVersion: network.azure.com/v20250301
name: pip-demo-node-natgw-1-f66a6134cb
spec:
  azureName: pip-demo-node-natgw-1
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-demo-node-natgw-1
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
  zones:
  - "1"
  - "2"
  - "3"
--- # ResourceGroup ~/resourceGroups/demo
apiVersion: resources.azure.com/v1api20200601
name: demo-70db2f8837
spec:
  azureName: demo
  location: eastus
  tags:
    Name: demo
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
--- # RoleAssignment ~/resourceGroups/demo/providers/authorization.azure.com/RoleAssignment/836b6f40-0b8f-5d5c-b53a-4977be1bb207
apiVersion: authorization.azure.com/v20220401
name: (known later)
spec:
  azureName: (known later)
  owner:
    armId: ~/resourceGroups/demo
  principalIdFromConfig:
    key: principalId
    name: demo-nodes
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: ~/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
--- # RouteTable ~/resourceGroups/demo/providers/Microsoft.Network/routeTables/demo-node-routetable
apiVersion: network.azure.com/v20250301
name: demo-node-routetable-e05ba08546
spec:
  azureName: demo-node-routetable
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-node-routetable
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # UserAssignedIdentity ~/resourceGroups/demo/providers/managedidentity.azure.com/UserAssignedIdentity/demo-nodes
apiVersion: managedidentity.azure.com/v1api20230131
name: demo-nodes-f8598f884d
spec:
  azureName: demo-nodes
  operatorSpec:
    configMaps:
      principalId:
        key: principalId
        name: demo-nodes
  owner:
    armId: ~/resourceGroups/demo
--- # VirtualMachine ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachines/demo-control-plane-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: demo-control-plane-(known later)
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v5
  identity:
    type: UserAssigned
    userAssignedIdentities:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.ManagedIdentity/userAssignedIdentities/demo-nodes
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-control-plane-(known
          later)-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: demo-control-plane-(known later)
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/demo
  storageProfile:
    dataDisks:
    - caching: ReadWrite
      createOption: Empty
      deleteOption: Delete
      diskSizeGB: 256
      lun: 0
      name: demo-control-plane-(known later)_etcddisk
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      diskSizeGB: 128
      name: demo-control-plane-(known later)_OSDisk
      osType: Linux
  tags:
    Name: demo-control-plane-(known later)
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: control-plane
  zones:
  - (known later)
--- # VirtualMachine ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachines/demo-md-0-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: demo-md-0-(known later)
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v5
  identity:
    type: UserAssigned
    userAssignedIdentities:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.ManagedIdentity/userAssignedIdentities/demo-nodes
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-md-0-(known
          later)-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: demo-md-0-(known later)
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/demo
  storageProfile:
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      diskSizeGB: 128
      name: demo-md-0-(known later)_OSDisk
      osType: Linux
  tags:
    Name: demo-md-0-(known later)
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
--- # VirtualNetwork ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
apiVersion: network.azure.com/v20250301
name: demo-vnet-37ac1a6f36
spec:
  addressSpace:
    addressPrefixes:
    - 10.0.0.0/8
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
  addressPrefix: 10.0.0.0/16
  addressPrefixes:
  - 10.0.0.0/16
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
  addressPrefix: 10.1.0.0/16
  addressPrefixes:
  - 10.1.0.0/16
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
