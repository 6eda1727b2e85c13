# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
--- # LoadBalancer ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb
apiVersion: network.azure.com/v20250301
name: vms-public-lb-384abdd4b5
spec:
  azureName: vms-public-lb
  backendAddressPools:
  - name: vms-public-lb-backendPool
  frontendIPConfigurations:
  - name: vms-public-lb-frontEnd
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/publicIPAddresses/pip-vms-apiserver
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/backendAddressPools/vms-public-lb-backendPool
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/frontendIPConfigurations/vms-public-lb-frontEnd
    frontendPort: 6443
    idleTimeoutInMinutes: 4
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/probes/HTTPSProbe
    protocol: Tcp
  location: eastus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/backendAddressPools/vms-public-lb-backendPool
    frontendIPConfigurations:
    - reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/frontendIPConfigurations/vms-public-lb-frontEnd
    idleTimeoutInMinutes: 4
    name: OutboundNATAllProtocols
    protocol: All
  owner:
    armId: ~/resourceGroups/vms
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
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: apiserver
--- # LoadBalancersInboundNatRule ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/inboundNatRules/full
apiVersion: network.azure.com/v20250301
name: full-ac3f480bdf
spec:
  azureName: full
  backendPort: 22
  enableFloatingIP: false
  frontendIPConfiguration:
    reference:
      armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/frontendIPConfigurations/vms-public-lb-frontEnd
  frontendPort: (known later)
  idleTimeoutInMinutes: 4
  owner:
    armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb
  protocol: Tcp
--- # NatGateway ~/resourceGroups/vms/providers/Microsoft.Network/natGateways/vms-natgw
apiVersion: network.azure.com/v20250301
name: vms-natgw-8d340a6016
spec:
  azureName: vms-natgw
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  publicIpAddresses:
  - reference:
      armId: ~/resourceGroups/vms/providers/Microsoft.Network/publicIPAddresses/pip-vms-natgw
  sku:
    name: Standard
  tags:
    Name: vms-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
--- # NetworkInterface ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/confidential-nic
apiVersion: network.azure.com/v20250301
name: confidential-nic-d9f2a6bec9
spec:
  azureName: confidential-nic
  enableAcceleratedNetworking: false
  enableIPForwarding: false
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: confidential-nic
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
--- # NetworkInterface ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/full-nic-0
apiVersion: network.azure.com/v20250301
name: full-nic-0-bdf09a5ea8
spec:
  azureName: full-nic-0
  dnsSettings:
    dnsServers:
    - 10.0.0.53
  enableAcceleratedNetworking: true
  enableIPForwarding: true
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/backendAddressPools/vms-public-lb-backendPool
    loadBalancerInboundNatRules:
    - reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/loadBalancers/vms-public-lb/inboundNatRules/full
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
  - name: full-nic-0-1
    primary: false
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: full-nic-0
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    tier: gold
--- # NetworkInterface ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/full-nic-1
apiVersion: network.azure.com/v20250301
name: full-nic-1-79bf06dff5
spec:
  azureName: full-nic-1
  enableAcceleratedNetworking: false
  enableIPForwarding: true
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: full-nic-1
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    tier: gold
--- # NetworkInterface ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/spot-nic
apiVersion: network.azure.com/v20250301
name: spot-nic-9c75c11084
spec:
  azureName: spot-nic
  enableAcceleratedNetworking: false
  enableIPForwarding: false
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: spot-nic
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
--- # NetworkInterface ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/spot-pool-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: spot-pool-(known later)-nic
  enableAcceleratedNetworking: false
  enableIPForwarding: true
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: spot-pool-(known later)-nic
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
--- # NetworkInterface ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/windows-nic
apiVersion: network.azure.com/v20250301
name: windows-nic-abd54bebe1
spec:
  azureName: windows-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: windows-nic
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
--- # NetworkSecurityGroup ~/resourceGroups/vms/providers/Microsoft.Network/networkSecurityGroups/vms-nsg
apiVersion: network.azure.com/v20250301
name: vms-nsg-5d95fc05ee
spec:
  azureName: vms-nsg
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: vms-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/vms/providers/Microsoft.Network/networkSecurityGroups/vms-nsg/securityRules/allow_apiserver
apiVersion: network.azure.com/v20250301
name: allow-apiserver-6629246765
spec:
  access: Allow
  azureName: allow_apiserver
  description: Allow K8s API Server
  destinationAddressPrefix: '*'
  destinationPortRange: "6443"
  direction: Inbound
  owner:
    armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkSecurityGroups/vms-nsg
  priority: 2201
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
--- # NetworkSecurityGroupsSecurityRule ~/resourceGroups/vms/providers/Microsoft.Network/networkSecurityGroups/vms-nsg/securityRules/allow_ssh
apiVersion: network.azure.com/v20250301
name: allow-ssh-9a722a41f2
spec:
  access: Allow
  azureName: allow_ssh
  description: Allow SSH
  destinationAddressPrefix: '*'
  destinationPortRange: "22"
  direction: Inbound
  owner:
    armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkSecurityGroups/vms-nsg
  priority: 2200
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
--- # PublicIPAddress ~/resourceGroups/vms/providers/Microsoft.Network/publicIPAddresses/pip-full
apiVersion: network.azure.com/v20250301
name: pip-full-b6dbdaf7cb
spec:
  azureName: pip-full
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-full
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
  zones:
  - "1"
  - "2"
  - "3"
--- # PublicIPAddress ~/resourceGroups/vms/providers/Microsoft.Network/publicIPAddresses/pip-vms-apiserver
apiVersion: network.azure.com/v20250301
name: pip-vms-apiserver-99c2d60511
spec:
  azureName: pip-vms-apiserver
  dnsSettings:
    domainNameLabel: vms-c6814f28
    fqdn: vms-c6814f28.eastus.cloudapp.azure.com
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-vms-apiserver
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
  zones:
  - "1"
  - "2"
  - "3"
--- # PublicIPAddress ~/resourceGroups/vms/providers/Microsoft.Network/publicIPAddresses/pip-vms-natgw
apiVersion: network.azure.com/v20250301
name: pip-vms-natgw-cf7aa191ff
spec:
  azureName: pip-vms-natgw
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-vms-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
  zones:
  - "1"
  - "2"
  - "3"
--- # ResourceGroup ~/resourceGroups/vms
apiVersion: resources.azure.com/v1api20200601
name: vms-d35a8e1962
spec:
  azureName: vms
  location: eastus
  tags:
    Name: vms
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
--- # RoleAssignment ~/providers/Microsoft.Authorization/roleAssignments/22222222-2222-2222-2222-222222222221
apiVersion: authorization.azure.com/v20220401
name: 22222222-2222-2222-2222-222222222221-35c8368297
spec:
  azureName: 22222222-2222-2222-2222-222222222221
  owner:
    armId: ~
  principalId: (known later)
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: ~/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
--- # RoleAssignment ~/providers/Microsoft.Authorization/roleAssignments/22222222-2222-2222-2222-222222222222
apiVersion: authorization.azure.com/v20220401
name: 22222222-2222-2222-2222-222222222222-409fe72e5e
spec:
  azureName: 22222222-2222-2222-2222-222222222222
  owner:
    armId: ~
  principalId: (known later)
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: ~/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
--- # RoleAssignment ~/resourceGroups/hub/providers/Microsoft.Authorization/roleAssignments/11111111-1111-1111-1111-111111111111
apiVersion: authorization.azure.com/v20220401
name: 11111111-1111-1111-1111-111111111111-c148b64a14
spec:
  azureName: 11111111-1111-1111-1111-111111111111
  owner:
    armId: ~/resourceGroups/hub
  principalId: (known later)
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: ~/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7
--- # RoleAssignment ~/resourceGroups/hub/providers/Microsoft.Authorization/roleAssignments/11111111-1111-1111-1111-111111111112
apiVersion: authorization.azure.com/v20220401
name: 11111111-1111-1111-1111-111111111112-f9aae85dd8
spec:
  azureName: 11111111-1111-1111-1111-111111111112
  owner:
    armId: ~/resourceGroups/hub
  principalId: (known later)
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: ~/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7
--- # RouteTable ~/resourceGroups/vms/providers/Microsoft.Network/routeTables/vms-routetable
apiVersion: network.azure.com/v20250301
name: vms-routetable-08f5dc4ff5
spec:
  azureName: vms-routetable
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: vms-routetable
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
--- # VirtualMachine ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/confidential
apiVersion: compute.azure.com/v20220301
name: confidential-92b3935bf5
spec:
  azureName: confidential
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_DC4as_v5
  identity:
    type: UserAssigned
    userAssignedIdentities:
    - reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.ManagedIdentity/userAssignedIdentities/nodes
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/confidential-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: false
    computerName: confidential
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/vms
  plan:
    name: cvm
    product: linux
    publisher: acme
  securityProfile:
    securityType: ConfidentialVM
    uefiSettings:
      secureBootEnabled: true
      vTpmEnabled: true
  storageProfile:
    dataDisks:
    - caching: ReadWrite
      createOption: Empty
      deleteOption: Delete
      diskSizeGB: 32
      lun: 0
      managedDisk: {}
      name: confidential_data
    imageReference:
      reference:
        armId: /subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/hub/providers/Microsoft.Compute/galleries/images/images/node/versions/1.0.0
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      managedDisk:
        securityProfile:
          diskEncryptionSet:
            reference:
              armId: ~/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/guest
          securityEncryptionType: DiskWithVMGuestState
        storageAccountType: Premium_LRS
      name: confidential_OSDisk
      osType: Linux
  tags:
    Name: confidential
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
--- # VirtualMachine ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/full
apiVersion: compute.azure.com/v20220301
name: full-56ed4adc5d
spec:
  additionalCapabilities:
    ultraSSDEnabled: true
  azureName: full
  capacityReservation:
    capacityReservationGroup:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Compute/capacityReservationGroups/reserved
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
      storageUri: https://store.blob.core.windows.net/
  hardwareProfile:
    vmSize: Standard_D4s_v5
  identity:
    type: SystemAssigned
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/full-nic-0
    - primary: false
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/full-nic-1
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: full
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys:
        - keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f
          path: /home/capi/.ssh/authorized_keys
  owner:
    armId: ~/resourceGroups/vms
  plan:
    name: lts
    product: linux
    publisher: acme
  securityProfile:
    encryptionAtHost: true
    securityType: TrustedLaunch
    uefiSettings:
      secureBootEnabled: true
      vTpmEnabled: true
  storageProfile:
    dataDisks:
    - caching: ReadOnly
      createOption: Empty
      deleteOption: Delete
      diskSizeGB: 256
      lun: 3
      managedDisk:
        diskEncryptionSet:
          reference:
            armId: ~/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/data
        storageAccountType: StandardSSD_LRS
      name: full_data
    imageReference:
      offer: linux
      publisher: acme
      sku: lts
      version: 1.2.3
    osDisk:
      caching: ReadWrite
      createOption: FromImage
      deleteOption: Delete
      diskSizeGB: 64
      managedDisk:
        diskEncryptionSet:
          reference:
            armId: ~/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/os
        storageAccountType: Premium_LRS
      name: full_OSDisk
      osType: Linux
  tags:
    Name: full
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: control-plane
    tier: gold
  zones:
  - "2"
--- # VirtualMachine ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/spot
apiVersion: compute.azure.com/v20220301
name: spot-10ceb953a0
spec:
  azureName: spot
  billingProfile:
    maxPrice: 0.25
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  evictionPolicy: Delete
  hardwareProfile:
    vmSize: Standard_D4ds_v5
  identity:
    type: SystemAssigned
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/spot-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: spot
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/vms
  plan:
    name: lts
    product: linux
    publisher: acme
  priority: Spot
  storageProfile:
    imageReference:
      reference:
        armId: /subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/hub/providers/Microsoft.Compute/galleries/images/images/node/versions/1.0.0
    osDisk:
      caching: ReadOnly
      createOption: FromImage
      deleteOption: Delete
      diffDiskSettings:
        option: Local
        placement: ResourceDisk
      name: spot_OSDisk
      osType: Linux
  tags:
    Name: spot
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
--- # VirtualMachine ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/spot-pool-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: spot-pool-(known later)
  billingProfile:
    maxPrice: 0.25
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  evictionPolicy: Delete
  hardwareProfile:
    vmSize: Standard_D4ds_v5
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/spot-pool-(known
          later)-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: spot-pool-(known later)
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/vms
  plan:
    name: lts
    product: linux
    publisher: acme
  priority: Spot
  storageProfile:
    imageReference:
      reference:
        armId: /subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/hub/providers/Microsoft.Compute/galleries/images/images/node/versions/1.0.0
    osDisk:
      caching: ReadOnly
      createOption: FromImage
      deleteOption: Delete
      diffDiskSettings:
        option: Local
        placement: ResourceDisk
      name: spot-pool-(known later)_OSDisk
      osType: Linux
  tags:
    Name: spot-pool-(known later)
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  virtualMachineScaleSet:
    reference:
      armId: ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachineScaleSets/spot-pool
  zones:
  - (known later)
--- # VirtualMachine ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/windows
apiVersion: compute.azure.com/v20220301
name: windows-0a64542150
spec:
  azureName: windows
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D4s_v3
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkInterfaces/windows-nic
  osProfile:
    adminPassword:
      key: password
      name: windows-0a64542150-password
    adminUsername: capi
    allowExtensionOperations: true
    computerName: windows
    customData: (hidden)
    windowsConfiguration:
      enableAutomaticUpdates: false
  owner:
    armId: ~/resourceGroups/vms
  storageProfile:
    imageReference:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Compute/images/windows
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      name: windows_OSDisk
      osType: Windows
  tags:
    Name: windows
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  virtualMachineScaleSet:
    reference:
      armId: ~/resourceGroups/hub/providers/Microsoft.Compute/virtualMachineScaleSets/shared
--- # VirtualMachineScaleSet ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachineScaleSets/confidential-pool
apiVersion: compute.azure.com/v20220301
name: confidential-pool-d572904a5b
spec:
  azureName: confidential-pool
  identity:
    type: UserAssigned
    userAssignedIdentities:
    - reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.ManagedIdentity/userAssignedIdentities/nodes
  location: eastus
  orchestrationMode: Uniform
  overprovision: false
  owner:
    armId: ~/resourceGroups/vms
  plan:
    name: cvm
    product: linux
    publisher: acme
  singlePlacementGroup: false
  sku:
    capacity: 2
    name: Standard_DC4as_v5
    tier: Standard
  tags:
    Name: confidential-pool
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  upgradePolicy:
    mode: Manual
  virtualMachineProfile:
    diagnosticsProfile:
      bootDiagnostics:
        enabled: true
    extensionProfile: {}
    networkProfile:
      networkInterfaceConfigurations:
      - enableAcceleratedNetworking: false
        enableIPForwarding: true
        ipConfigurations:
        - name: ipConfig0
          primary: true
          privateIPAddressVersion: IPv4
          subnet:
            reference:
              armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
        name: confidential-pool-nic-0
        primary: true
    osProfile:
      adminUsername: capi
      computerNamePrefix: confidential-pool
      customData: (hidden)
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys: (known later)
    securityProfile:
      securityType: ConfidentialVM
      uefiSettings:
        secureBootEnabled: true
        vTpmEnabled: true
    storageProfile:
      dataDisks:
      - createOption: Empty
        diskSizeGB: 32
        lun: 0
        managedDisk: {}
        name: confidential-pool_data
      imageReference:
        reference:
          armId: /subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/hub/providers/Microsoft.Compute/galleries/images/images/node/versions/1.0.0
      osDisk:
        caching: None
        createOption: FromImage
        managedDisk:
          securityProfile:
            diskEncryptionSet:
              reference:
                armId: ~/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/guest
            securityEncryptionType: DiskWithVMGuestState
          storageAccountType: Premium_LRS
        osType: Linux
  zones:
  - "1"
  - "2"
--- # VirtualMachineScaleSet ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachineScaleSets/full-pool
apiVersion: compute.azure.com/v20220301
name: full-pool-bcb2e08e34
spec:
  additionalCapabilities:
    ultraSSDEnabled: true
  azureName: full-pool
  identity:
    type: SystemAssigned
  location: eastus
  orchestrationMode: Uniform
  overprovision: false
  owner:
    armId: ~/resourceGroups/vms
  plan:
    name: lts
    product: linux
    publisher: acme
  platformFaultDomainCount: 1
  singlePlacementGroup: false
  sku:
    capacity: 2
    name: Standard_D4s_v5
    tier: Standard
  tags:
    Name: full-pool
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
    tier: silver
  upgradePolicy:
    mode: Manual
  virtualMachineProfile:
    diagnosticsProfile:
      bootDiagnostics:
        enabled: true
        storageUri: https://store.blob.core.windows.net/
    extensionProfile:
      extensions:
      - name: CustomScript
        protectedSettings:
          name: customscript-c6138ec518-settings
        publisher: Microsoft.Azure.Extensions
        settings:
          timestamp: "1"
        type: CustomScript
        typeHandlerVersion: "2.1"
      - name: CAPZ.Linux.Bootstrapping
        protectedSettings:
          name: capz-linux-bootstrapping-30615729ab-settings
        publisher: Microsoft.Azure.ContainerUpstream
        type: CAPZ.Linux.Bootstrapping
        typeHandlerVersion: "1.0"
    networkProfile:
      networkInterfaceConfigurations:
      - enableAcceleratedNetworking: true
        enableIPForwarding: true
        ipConfigurations:
        - name: ipConfig0
          primary: true
          privateIPAddressVersion: IPv4
          subnet:
            reference:
              armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
        - name: ipConfig1
          primary: false
          privateIPAddressVersion: IPv4
          subnet:
            reference:
              armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
        name: full-pool-nic-0
        primary: true
      - enableAcceleratedNetworking: false
        enableIPForwarding: true
        ipConfigurations:
        - name: ipConfig0
          primary: true
          privateIPAddressVersion: IPv4
          subnet:
            reference:
              armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
        name: full-pool-nic-1
        primary: false
    osProfile:
      adminUsername: capi
      computerNamePrefix: full-pool
      customData: (hidden)
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - keyData: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f
            path: /home/capi/.ssh/authorized_keys
    scheduledEventsProfile:
      terminateNotificationProfile:
        enable: true
        notBeforeTimeout: PT7M
    securityProfile:
      encryptionAtHost: true
      securityType: TrustedLaunch
      uefiSettings:
        secureBootEnabled: true
        vTpmEnabled: true
    storageProfile:
      dataDisks:
      - caching: ReadOnly
        createOption: Empty
        diskSizeGB: 256
        lun: 3
        managedDisk:
          diskEncryptionSet:
            reference:
              armId: ~/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/data
          storageAccountType: StandardSSD_LRS
        name: full-pool_data
      imageReference:
        offer: linux
        publisher: acme
        sku: lts
        version: 1.2.3
      osDisk:
        caching: ReadWrite
        createOption: FromImage
        diskSizeGB: 64
        managedDisk:
          diskEncryptionSet:
            reference:
              armId: ~/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/os
          storageAccountType: Premium_LRS
        osType: Linux
  zoneBalance: true
  zones:
  - "1"
  - "2"
--- # VirtualMachineScaleSet ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachineScaleSets/spot-pool
apiVersion: compute.azure.com/v20220301
name: spot-pool-4f43a193fb
spec:
  azureName: spot-pool
  location: eastus
  orchestrationMode: Flexible
  owner:
    armId: ~/resourceGroups/vms
  platformFaultDomainCount: 1
  singlePlacementGroup: false
  tags:
    Name: spot-pool
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  zones:
  - "1"
  - "2"
--- # VirtualMachineScaleSet ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachineScaleSets/win
apiVersion: compute.azure.com/v20220301
name: win-6c330adf3c
spec:
  azureName: win
  identity:
    type: SystemAssigned
  location: eastus
  orchestrationMode: Uniform
  overprovision: false
  owner:
    armId: ~/resourceGroups/vms
  singlePlacementGroup: false
  sku:
    capacity: 2
    name: Standard_D4s_v3
    tier: Standard
  tags:
    Name: win
    kubernetes.io_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  upgradePolicy:
    mode: Manual
  virtualMachineProfile:
    diagnosticsProfile:
      bootDiagnostics:
        enabled: true
    extensionProfile: {}
    networkProfile:
      networkInterfaceConfigurations:
      - enableAcceleratedNetworking: true
        enableIPForwarding: true
        ipConfigurations:
        - name: ipConfig0
          primary: true
          privateIPAddressVersion: IPv4
          subnet:
            reference:
              armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
        name: win-nic-0
        primary: true
    osProfile:
      adminPassword:
        key: password
        name: win-6c330adf3c-password
      adminUsername: capi
      computerNamePrefix: win
      customData: (hidden)
      windowsConfiguration:
        enableAutomaticUpdates: false
    storageProfile:
      imageReference:
        reference:
          armId: ~/resourceGroups/hub/providers/Microsoft.Compute/images/windows
      osDisk:
        caching: None
        createOption: FromImage
        osType: Windows
  zones:
  - "1"
  - "2"
--- # VirtualMachinesExtension ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/full/extensions/CAPZ.Linux.Bootstrapping
apiVersion: compute.azure.com/v20220301
name: capz-linux-bootstrapping-ad877cafc4
spec:
  azureName: CAPZ.Linux.Bootstrapping
  location: eastus
  owner:
    armId: ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/full
  protectedSettings:
    name: capz-linux-bootstrapping-ad877cafc4-settings
  publisher: Microsoft.Azure.ContainerUpstream
  type: CAPZ.Linux.Bootstrapping
  typeHandlerVersion: "1.0"
--- # VirtualMachinesExtension ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/full/extensions/CustomScript
apiVersion: compute.azure.com/v20220301
name: customscript-0b0725c10c
spec:
  azureName: CustomScript
  location: eastus
  owner:
    armId: ~/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/full
  protectedSettings:
    name: customscript-0b0725c10c-settings
  publisher: Microsoft.Azure.Extensions
  settings:
    timestamp: "1"
  type: CustomScript
  typeHandlerVersion: "2.1"
--- # VirtualNetwork ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet
apiVersion: network.azure.com/v20250301
name: vms-vnet-7f91ec5e0d
spec:
  addressSpace:
    addressPrefixes:
    - 10.0.0.0/8
  azureName: vms-vnet
  location: eastus
  owner:
    armId: ~/resourceGroups/vms
  tags:
    Name: vms-vnet
    sigs.k8s.io_cluster-api-provider-azure_cluster_vms: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
--- # VirtualNetworksSubnet ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet/subnets/all
apiVersion: network.azure.com/v20250301
name: all-05312e3196
spec:
  addressPrefix: 10.0.0.0/16
  addressPrefixes:
  - 10.0.0.0/16
  azureName: all
  natGateway:
    reference:
      armId: ~/resourceGroups/vms/providers/Microsoft.Network/natGateways/vms-natgw
  networkSecurityGroup:
    reference:
      armId: ~/resourceGroups/vms/providers/Microsoft.Network/networkSecurityGroups/vms-nsg
  owner:
    armId: ~/resourceGroups/vms/providers/Microsoft.Network/virtualNetworks/vms-vnet
  routeTable:
    reference:
      armId: ~/resourceGroups/vms/providers/Microsoft.Network/routeTables/vms-routetable
