# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
--- # ApplicationSecurityGroup ~/resourceGroups/more/providers/network.azure.com/ApplicationSecurityGroup/web
apiVersion: network.azure.com/v20250301
name: web-2fa6b7cc11
spec:
  azureName: web
  owner:
    armId: ~/resourceGroups/more
--- # NatGateway ~/resourceGroups/more/providers/Microsoft.Network/natGateways/more-natgw
apiVersion: network.azure.com/v20250301
name: more-natgw-d41acfedec
spec:
  azureName: more-natgw
  location: eastus
  owner:
    armId: ~/resourceGroups/more
  publicIpAddresses:
  - reference:
      armId: ~/resourceGroups/more/providers/Microsoft.Network/publicIPAddresses/pip-more-natgw
  sku:
    name: Standard
  tags:
    Name: more-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
--- # NetworkInterface ~/resourceGroups/more/providers/Microsoft.Network/networkInterfaces/more-pool-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: more-pool-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: true
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/more/providers/Microsoft.Network/virtualNetworks/more-vnet/subnets/all
  location: eastus
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/more/providers/network.azure.com/NetworkSecurityGroup/more-pool-nsg
  owner:
    armId: ~/resourceGroups/more
  tags:
    Name: more-pool-(known later)-nic
    kubernetes.io_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
--- # NetworkInterface ~/resourceGroups/more/providers/Microsoft.Network/networkInterfaces/more-vm-nic
apiVersion: network.azure.com/v20250301
name: more-vm-nic-84beac434d
spec:
  azureName: more-vm-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - applicationSecurityGroups:
    - reference:
        armId: ~/resourceGroups/more/providers/network.azure.com/ApplicationSecurityGroup/web
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/more/providers/Microsoft.Network/virtualNetworks/more-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/more
  tags:
    Name: more-vm-nic
    kubernetes.io_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
--- # NetworkSecurityGroup ~/resourceGroups/more/providers/Microsoft.Network/networkSecurityGroups/more-nsg
apiVersion: network.azure.com/v20250301
name: more-nsg-7847139333
spec:
  azureName: more-nsg
  location: eastus
  owner:
    armId: ~/resourceGroups/more
  tags:
    Name: more-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
--- # NetworkSecurityGroup ~/resourceGroups/more/providers/network.azure.com/NetworkSecurityGroup/more-pool-nsg
apiVersion: network.azure.com/v20250301
name: more-pool-nsg-0ed148b799
spec:
  azureName: more-pool-nsg
  owner:
    armId: ~/resourceGroups/more
--- # PublicIPAddress ~/resourceGroups/more/providers/Microsoft.Network/publicIPAddresses/pip-more-natgw
apiVersion: network.azure.com/v20250301
name: pip-more-natgw-38d055e8e1
spec:
  azureName: pip-more-natgw
  location: eastus
  owner:
    armId: ~/resourceGroups/more
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-more-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
  zones:
  - "1"
  - "2"
  - "3"
--- # ResourceGroup ~/resourceGroups/more
apiVersion: resources.azure.com/v1api20200601
name: more-46a6132a69
spec:
  azureName: more
  location: eastus
  tags:
    Name: more
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
--- # RoleAssignment ~/resourceGroups/more/providers/Microsoft.Network/virtualNetworks/more-vnet/subnets/all/providers/authorization.azure.com/RoleAssignment/be17c810-31e3-5f2a-9554-7b14893fc9d7
apiVersion: authorization.azure.com/v20220401
name: (known later)
spec:
  azureName: (known later)
  owner:
    armId: ~/resourceGroups/more/providers/Microsoft.Network/virtualNetworks/more-vnet/subnets/all
  principalId: 00000000-0000-0000-0000-00000000000a
  roleDefinitionReference:
    wellKnownName: Reader
--- # RouteTable ~/resourceGroups/more/providers/Microsoft.Network/routeTables/more-routetable
apiVersion: network.azure.com/v20250301
name: more-routetable-20355ba729
spec:
  azureName: more-routetable
  location: eastus
  owner:
    armId: ~/resourceGroups/more
  tags:
    Name: more-routetable
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
--- # VirtualMachine ~/resourceGroups/more/providers/Microsoft.Compute/virtualMachines/more-pool-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: more-pool-(known later)
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v3
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/more/providers/Microsoft.Network/networkInterfaces/more-pool-(known
          later)-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: more-pool-(known later)
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/more
  storageProfile:
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      name: more-pool-(known later)_OSDisk
      osType: Linux
  tags:
    Name: more-pool-(known later)
    kubernetes.io_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  virtualMachineScaleSet:
    reference:
      armId: ~/resourceGroups/more/providers/Microsoft.Compute/virtualMachineScaleSets/more-pool
--- # VirtualMachine ~/resourceGroups/more/providers/Microsoft.Compute/virtualMachines/more-vm
apiVersion: compute.azure.com/v20220301
name: more-vm-2568fcbdc8
spec:
  azureName: more-vm
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v3
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/more/providers/Microsoft.Network/networkInterfaces/more-vm-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: more-vm
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/more
  storageProfile:
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      name: more-vm_OSDisk
      osType: Linux
  tags:
    Name: more-vm
    kubernetes.io_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  zones:
  - "1"
--- # VirtualMachineScaleSet ~/resourceGroups/more/providers/Microsoft.Compute/virtualMachineScaleSets/more-pool
apiVersion: compute.azure.com/v20220301
name: more-pool-415f551eb5
spec:
  azureName: more-pool
  location: eastus
  orchestrationMode: Flexible
  owner:
    armId: ~/resourceGroups/more
  platformFaultDomainCount: 1
  singlePlacementGroup: false
  tags:
    Name: more-pool
    kubernetes.io_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
--- # VirtualMachinesExtension ~/resourceGroups/more/providers/Microsoft.Compute/virtualMachines/more-vm/providers/compute.azure.com/VirtualMachinesExtension/more-vm-agent
apiVersion: compute.azure.com/v20220301
name: more-vm-agent-8bb3f6006b
spec:
  azureName: more-vm-agent
  owner:
    armId: ~/resourceGroups/more/providers/Microsoft.Compute/virtualMachines/more-vm
  publisher: a
  type: b
--- # VirtualNetwork ~/resourceGroups/more/providers/Microsoft.Network/virtualNetworks/more-vnet
apiVersion: network.azure.com/v20250301
name: more-vnet-b1cc455502
spec:
  addressSpace:
    addressPrefixes:
    - 10.0.0.0/8
  azureName: more-vnet
  location: eastus
  owner:
    armId: ~/resourceGroups/more
  tags:
    Name: more-vnet
    sigs.k8s.io_cluster-api-provider-azure_cluster_more: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
--- # VirtualNetworksSubnet ~/resourceGroups/more/providers/Microsoft.Network/virtualNetworks/more-vnet/subnets/all
apiVersion: network.azure.com/v20250301
name: all-733ff331e8
spec:
  addressPrefix: 10.0.0.0/16
  addressPrefixes:
  - 10.0.0.0/16
  azureName: all
  natGateway:
    reference:
      armId: ~/resourceGroups/more/providers/Microsoft.Network/natGateways/more-natgw
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/more/providers/Microsoft.Network/networkSecurityGroups/more-nsg
  owner:
    armId: ~/resourceGroups/more/providers/Microsoft.Network/virtualNetworks/more-vnet
  routeTable:
    reference:
      armId: ~/resourceGroups/more/providers/Microsoft.Network/routeTables/more-routetable
  serviceEndpoints:
  - service: Microsoft.Storage
