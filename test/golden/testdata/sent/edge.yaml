# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
--- # LoadBalancer ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb
apiVersion: network.azure.com/v20250301
name: edge-public-lb-e60377931d
spec:
  azureName: edge-public-lb
  backendAddressPools:
  - name: edge-public-lb-backendPool
  extendedLocation:
    name: atlanta
    type: EdgeZone
  frontendIPConfigurations:
  - name: front
    publicIPAddress:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/publicIPAddresses/edge-api
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/backendAddressPools/edge-public-lb-backendPool
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/frontendIPConfigurations/front
    frontendPort: 6443
    idleTimeoutInMinutes: 4
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/probes/HTTPSProbe
    protocol: Tcp
  location: eastus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/backendAddressPools/edge-public-lb-backendPool
    frontendIPConfigurations:
    - reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/frontendIPConfigurations/front
    idleTimeoutInMinutes: 4
    name: OutboundNATAllProtocols
    protocol: All
  owner:
    armId: ~/resourceGroups/edge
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
    sigs.k8s.io_cluster-api-provider-azure_cluster_edge: owned
    sigs.k8s.io_cluster-api-provider-azure_role: apiserver
--- # LoadBalancer ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb-internal
apiVersion: network.azure.com/v20250301
name: edge-public-lb-internal-f4f61a6b81
spec:
  azureName: edge-public-lb-internal
  backendAddressPools:
  - name: edge-public-lb-backendPool-internal
  extendedLocation:
    name: atlanta
    type: EdgeZone
  frontendIPConfigurations:
  - name: inner
    privateIPAddress: 172.30.0.100
    privateIPAllocationMethod: Static
    subnet:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/all
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb-internal/backendAddressPools/edge-public-lb-backendPool-internal
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb-internal/frontendIPConfigurations/inner
    frontendPort: 6443
    idleTimeoutInMinutes: 4
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb-internal/probes/HTTPSProbe
    protocol: Tcp
  location: eastus
  owner:
    armId: ~/resourceGroups/edge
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
    sigs.k8s.io_cluster-api-provider-azure_cluster_edge: owned
    sigs.k8s.io_cluster-api-provider-azure_role: apiserver-internal
--- # LoadBalancersInboundNatRule ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/inboundNatRules/edge-cp
apiVersion: network.azure.com/v20250301
name: edge-cp-59f363d526
spec:
  azureName: edge-cp
  backendPort: 22
  enableFloatingIP: false
  frontendIPConfiguration:
    reference:
      armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/frontendIPConfigurations/front
  frontendPort: (known later)
  idleTimeoutInMinutes: 4
  owner:
    armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb
  protocol: Tcp
--- # NetworkInterface ~/resourceGroups/edge/providers/Microsoft.Network/networkInterfaces/edge-cp-nic
apiVersion: network.azure.com/v20250301
name: edge-cp-nic-b9ac762058
spec:
  azureName: edge-cp-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  extendedLocation:
    name: atlanta
    type: EdgeZone
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/backendAddressPools/edge-public-lb-backendPool
    - reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb-internal/backendAddressPools/edge-public-lb-backendPool-internal
    loadBalancerInboundNatRules:
    - reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/loadBalancers/edge-public-lb/inboundNatRules/edge-cp
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/all
  location: eastus
  owner:
    armId: ~/resourceGroups/edge
  tags:
    Name: edge-cp-nic
    kubernetes.io_cluster_edge: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_edge: owned
--- # PublicIPAddress ~/resourceGroups/edge/providers/Microsoft.Network/publicIPAddresses/edge-api
apiVersion: network.azure.com/v20250301
name: edge-api-73d0cf24dc
spec:
  azureName: edge-api
  dnsSettings:
    domainNameLabel: edge-api
    fqdn: edge-api.eastus.cloudapp.azure.com
  extendedLocation:
    name: atlanta
    type: EdgeZone
  ipTags:
  - ipTagType: RoutingPreference
    tag: Internet
  location: eastus
  owner:
    armId: ~/resourceGroups/edge
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: edge-api
    sigs.k8s.io_cluster-api-provider-azure_cluster_edge: owned
--- # ResourceGroup ~/resourceGroups/edge
apiVersion: resources.azure.com/v1api20200601
name: edge-99351758a9
spec:
  azureName: edge
  location: eastus
  tags:
    Name: edge
    sigs.k8s.io_cluster-api-provider-azure_cluster_edge: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
--- # ResourceGroup ~/resourceGroups/hub
apiVersion: resources.azure.com/v1api20200601
name: hub-8830c681c4
spec:
  azureName: hub
--- # VirtualMachine ~/resourceGroups/edge/providers/Microsoft.Compute/virtualMachines/edge-cp
apiVersion: compute.azure.com/v20220301
name: edge-cp-12a1dd7d49
spec:
  azureName: edge-cp
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  extendedLocation:
    name: atlanta
    type: EdgeZone
  hardwareProfile:
    vmSize: Standard_D2s_v3
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/edge/providers/Microsoft.Network/networkInterfaces/edge-cp-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: edge-cp
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/edge
  storageProfile:
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      name: edge-cp_OSDisk
      osType: Linux
  tags:
    Name: edge-cp
    kubernetes.io_cluster_edge: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_edge: owned
    sigs.k8s.io_cluster-api-provider-azure_role: control-plane
--- # VirtualNetwork ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet
apiVersion: network.azure.com/v20250301
name: hub-vnet-fedf4f2961
spec:
  azureName: hub-vnet
--- # VirtualNetworksSubnet ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/all
apiVersion: network.azure.com/v20250301
name: all-cc56c6769d
spec:
  azureName: all
