apiVersion: compute.azure.com/v20220301
kind: VirtualMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"f66bd93e-868a-4faa-bbfc-add093a73803","hash":"61781a069740e40e","fields":["azureName","diagnosticsProfile","hardwareProfile","location","networkProfile","osProfile","owner","storageProfile","tags"],"tags":["Name","kubernetes.io_cluster_inner","sigs.k8s.io_cluster-api-provider-azure_cluster_inner","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Compute/virtualMachines/inner-cp
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: vm
    cluster.x-k8s.io/cluster-name: inner
  name: inner-cp-df4802e345
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: inner-cp
    uid: f66bd93e-868a-4faa-bbfc-add093a73803
  uid: 2bff47a4-07d0-4420-a184-1d6dd911e932
spec:
  azureName: inner-cp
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
        armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkInterfaces/inner-cp-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: inner-cp
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys:
        - keyData: ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQDSiWyBNZhIvN2N42nbfJCZia5QihaVC7mtAhiZ4mBempEFFvmERmnNylAvqvozk/sNMo7aaWfRwVGgxosD177GjuM/mRwtei6H/FcVVPT07w9w1Y61iuF8gPi6esLgUvzPWehRjYS9J0B7lQB+Qr+I4r0e/XSYFQmE8fxej23aS2/MrOPAcs7aXmj95c2OKD5y9zLHug0NdwKSe7y2m3ouEFAiaQKNAmrR49X/cAIRxahv3RO+9WhppHUbWXjK9FR25YWiejSTUr7XiSFXJgBSMr4BcI6NKbM1ylYSR25bdDQlN+cAOzcOHQz5Q3ja8fqe6G9i4SpZ5mqZvQNrDnw9
          path: /home/capi/.ssh/authorized_keys
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  proximityPlacementGroup:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  storageProfile:
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      name: inner-cp_OSDisk
      osType: Linux
  tags:
    Name: inner-cp
    kubernetes.io_cluster_inner: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
    sigs.k8s.io_cluster-api-provider-azure_role: control-plane
---
apiVersion: network.azure.com/v20250301
kind: LoadBalancer
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"1f6731289184ebf0","fields":["azureName","backendAddressPools","frontendIPConfigurations","loadBalancingRules","location","owner","probes","sku","tags"],"tags":["sigs.k8s.io_cluster-api-provider-azure_cluster_inner","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: api-load-balancers
    cluster.x-k8s.io/cluster-name: inner
  name: inner-internal-lb-ae2590dbc5
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: e39405b3-be91-4a78-a317-55a21df7ae88
spec:
  azureName: inner-internal-lb
  backendAddressPools:
  - name: inner-internal-lb-backendPool
  frontendIPConfigurations:
  - name: inner-internal-lb-frontEnd
    privateIPAddress: 10.0.0.100
    privateIPAllocationMethod: Static
    subnet:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet/subnets/inner-controlplane-subnet
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb/backendAddressPools/inner-internal-lb-backendPool
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb/frontendIPConfigurations/inner-internal-lb-frontEnd
    frontendPort: 6443
    idleTimeoutInMinutes: 4
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb/probes/HTTPSProbe
    protocol: Tcp
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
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
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
    sigs.k8s.io_cluster-api-provider-azure_role: apiserver
---
apiVersion: network.azure.com/v20250301
kind: LoadBalancersInboundNatRule
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"f66bd93e-868a-4faa-bbfc-add093a73803","hash":"1644c28d50825e49","fields":["azureName","backendPort","enableFloatingIP","frontendIPConfiguration","frontendPort","idleTimeoutInMinutes","owner","protocol"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb/inboundNatRules/inner-cp
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nat-rules
    cluster.x-k8s.io/cluster-name: inner
  name: inner-cp-6db869a5ac
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: inner-cp
    uid: f66bd93e-868a-4faa-bbfc-add093a73803
  uid: bb740064-b33f-40d3-9931-3e93fed20752
spec:
  azureName: inner-cp
  backendAddressPool:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  backendPort: 22
  enableFloatingIP: false
  frontendIPConfiguration:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb/frontendIPConfigurations/inner-internal-lb-frontEnd
  frontendPort: 22
  idleTimeoutInMinutes: 4
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb
  protocol: Tcp
---
apiVersion: network.azure.com/v20250301
kind: NatGateway
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"566cd630e4c0ea68","fields":["azureName","location","owner","publicIpAddresses","sku","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/natGateways/inner-node-natgw
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nat-gateways
    cluster.x-k8s.io/cluster-name: inner
  name: inner-node-natgw-4b491fadbc
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: b7c290f6-2cb9-4935-88d3-22bd8b9da68b
spec:
  azureName: inner-node-natgw
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  publicIpAddresses:
  - reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/publicIPAddresses/pip-inner-node-natgw
  sku:
    name: Standard
  tags:
    Name: inner-node-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkInterface
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"f66bd93e-868a-4faa-bbfc-add093a73803","hash":"f2951f88bdd42de5","fields":["azureName","enableAcceleratedNetworking","enableIPForwarding","ipConfigurations","location","owner","tags"],"tags":["Name","kubernetes.io_cluster_inner","sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkInterfaces/inner-cp-nic
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nics
    cluster.x-k8s.io/cluster-name: inner
  name: inner-cp-nic-e4e6083bb4
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: inner-cp
    uid: f66bd93e-868a-4faa-bbfc-add093a73803
  uid: 8881f1c7-3161-4e93-9f86-ea1f0ffbf430
spec:
  azureName: inner-cp-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/loadBalancers/inner-internal-lb/backendAddressPools/inner-internal-lb-backendPool
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet/subnets/inner-controlplane-subnet
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  privateLinkService:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  tags:
    Name: inner-cp-nic
    kubernetes.io_cluster_inner: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroup
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"bdae811810203c26","fields":["azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-controlplane-nsg
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-groups
    cluster.x-k8s.io/cluster-name: inner
  name: inner-controlplane-nsg-f38a82f7bf
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 53af1e2c-58a0-4023-ae97-b8d02f9c014f
spec:
  azureName: inner-controlplane-nsg
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  tags:
    Name: inner-controlplane-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroup
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"103622e286f71fba","fields":["azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-node-nsg
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-groups
    cluster.x-k8s.io/cluster-name: inner
  name: inner-node-nsg-31a6f57391
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: e7431786-db01-4753-b310-c047662c5203
spec:
  azureName: inner-node-nsg
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  tags:
    Name: inner-node-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroupsSecurityRule
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"f1476885186ac931","fields":["access","azureName","description","destinationAddressPrefix","destinationPortRange","direction","owner","priority","protocol","sourceAddressPrefix","sourcePortRange"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-controlplane-nsg/securityRules/allow_apiserver
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-rules
    cluster.x-k8s.io/cluster-name: inner
  name: allow-apiserver-ed9a5dc65a
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: b488005c-1aed-4ad8-aba8-5af5880249ce
spec:
  access: Allow
  azureName: allow_apiserver
  description: Allow K8s API Server
  destinationAddressPrefix: '*'
  destinationPortRange: "6443"
  direction: Inbound
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-controlplane-nsg
  priority: 2201
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroupsSecurityRule
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"b64c7fe6829926cc","fields":["access","azureName","description","destinationAddressPrefix","destinationPortRange","direction","owner","priority","protocol","sourceAddressPrefix","sourcePortRange"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-controlplane-nsg/securityRules/allow_ssh
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-rules
    cluster.x-k8s.io/cluster-name: inner
  name: allow-ssh-bb5020ebbf
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 49ca30c3-7ed2-486e-b7f9-73e4fc436e27
spec:
  access: Allow
  azureName: allow_ssh
  description: Allow SSH
  destinationAddressPrefix: '*'
  destinationPortRange: "22"
  direction: Inbound
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-controlplane-nsg
  priority: 2200
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
---
apiVersion: network.azure.com/v1api20240601
kind: PrivateDnsZone
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"0bd58350c6337e74","fields":["azureName","location","owner","tags"],"tags":["sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/privateDnsZones/inner.capz.io
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: dns-zones
    cluster.x-k8s.io/cluster-name: inner
  name: inner-capz-io-84484dd60f
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: da026f51-7385-415c-b006-14d83511468b
spec:
  azureName: inner.capz.io
  location: global
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
---
apiVersion: network.azure.com/v1api20240601
kind: PrivateDnsZonesARecord
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"9bd6cd7e89c6c9d1","fields":["aRecords","azureName","owner","ttl"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/privateDnsZones/inner.capz.io/A/apiserver
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: dns-a-records
    cluster.x-k8s.io/cluster-name: inner
  name: apiserver-244a41a227
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 252f9c2e-d12f-4afe-92c1-77f23c4cdd48
spec:
  aRecords:
  - ipv4Address: 10.0.0.100
  azureName: apiserver
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/privateDnsZones/inner.capz.io
  ttl: 300
---
apiVersion: network.azure.com/v1api20240601
kind: PrivateDnsZonesVirtualNetworkLink
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"fbf95c0993a3eee2","fields":["azureName","location","owner","registrationEnabled","tags","virtualNetwork"],"tags":["sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/privateDnsZones/inner.capz.io/virtualNetworkLinks/inner-vnet-link
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: dns-links
    cluster.x-k8s.io/cluster-name: inner
  name: inner-vnet-link-1321847129
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: aa652b1f-b79e-4138-8417-684d426269cc
spec:
  azureName: inner-vnet-link
  location: global
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/privateDnsZones/inner.capz.io
  registrationEnabled: false
  tags:
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
  virtualNetwork:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet
---
apiVersion: network.azure.com/v20250301
kind: PublicIPAddress
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"4cae02bb9a6f945c","fields":["azureName","location","owner","publicIPAddressVersion","publicIPAllocationMethod","sku","tags","zones"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/publicIPAddresses/pip-inner-node-natgw
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: public-ips
    cluster.x-k8s.io/cluster-name: inner
  name: pip-inner-node-natgw-f73d93aee9
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 7d3e4cc7-d5d7-4634-b8c8-2432d256735d
spec:
  azureName: pip-inner-node-natgw
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-inner-node-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
  zones:
  - "1"
  - "2"
  - "3"
---
apiVersion: network.azure.com/v20250301
kind: RouteTable
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"f4009afda2851742","fields":["azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_inner"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/routeTables/inner-node-routetable
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: route-tables
    cluster.x-k8s.io/cluster-name: inner
  name: inner-node-routetable-5c414f030d
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 256db3b5-bb75-4b4c-bcd2-27c51369b319
spec:
  azureName: inner-node-routetable
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  tags:
    Name: inner-node-routetable
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
---
apiVersion: network.azure.com/v20250301
kind: VirtualNetwork
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"8fbbf522fd4c0706","fields":["addressSpace","azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_inner","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: vnets
    cluster.x-k8s.io/cluster-name: inner
  name: inner-vnet-b4b9864832
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 96991430-6dfb-414c-8da7-7a43fa752148
spec:
  addressSpace:
    addressPrefixes:
    - 10.0.0.0/8
  azureName: inner-vnet
  location: eastus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  tags:
    Name: inner-vnet
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
---
apiVersion: network.azure.com/v20250301
kind: VirtualNetworksSubnet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"aa46276402250163","fields":["addressPrefix","addressPrefixes","azureName","networkSecurityGroup","owner","routeTable"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet/subnets/inner-controlplane-subnet
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: subnets
    cluster.x-k8s.io/cluster-name: inner
  name: inner-controlplane-subnet-db845a1340
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 4b88aedc-86eb-478d-9192-16a19fcbf760
spec:
  addressPrefix: 10.0.0.0/16
  addressPrefixes:
  - 10.0.0.0/16
  azureName: inner-controlplane-subnet
  networkSecurityGroup:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-controlplane-nsg
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet
  routeTable:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/routeTables/inner-node-routetable
---
apiVersion: network.azure.com/v20250301
kind: VirtualNetworksSubnet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"7fcb347458e90dad","fields":["addressPrefix","addressPrefixes","azureName","natGateway","networkSecurityGroup","owner","routeTable"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet/subnets/inner-node-subnet
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: subnets
    cluster.x-k8s.io/cluster-name: inner
  name: inner-node-subnet-f2b800fce6
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 698655f3-f2e5-42ee-8dfd-c9602b156848
spec:
  addressPrefix: 10.1.0.0/16
  addressPrefixes:
  - 10.1.0.0/16
  azureName: inner-node-subnet
  natGateway:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/natGateways/inner-node-natgw
  networkSecurityGroup:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/networkSecurityGroups/inner-node-nsg
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/virtualNetworks/inner-vnet
  routeTable:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Network/routeTables/inner-node-routetable
---
apiVersion: resources.azure.com/v1api20200601
kind: ResourceGroup
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"182b570d-3980-4698-85a0-01c7ba86ec93","hash":"da0fa2e86c1927d0","fields":["azureName","location","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_inner","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: inner-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "3"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: groups
    cluster.x-k8s.io/cluster-name: inner
  name: inner-6c16c06cea
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: be6bbb84-ec27-42a5-ba2f-8491d375d32b
spec:
  azureName: inner
  location: eastus
  tags:
    Name: inner
    sigs.k8s.io_cluster-api-provider-azure_cluster_inner: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
---
apiVersion: v1
data:
  AZURE_CLIENT_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAy
  AZURE_CLIENT_SECRET: cmVjb3JkZWQ=
  AZURE_SUBSCRIPTION_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAy
  AZURE_TENANT_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAy
kind: Secret
metadata:
  finalizers:
  - aso.infrastructure.cluster.x-k8s.io/credential
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: inner
    inner: owned
  name: inner-aso-secret
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: 99b4d966-56b5-4182-9b61-da9ca902adbc
type: Opaque
---
apiVersion: v1
data:
  azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAyIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMi0wMDAwMDAwMDAwMDIiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJyZWNvcmRlZCIsCiAgICAicmVzb3VyY2VHcm91cCI6ICJpbm5lciIsCiAgICAic2VjdXJpdHlHcm91cE5hbWUiOiAiaW5uZXItbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogImlubmVyIiwKICAgICJsb2NhdGlvbiI6ICJlYXN0dXMiLAogICAgInZtVHlwZSI6ICJ2bXNzIiwKICAgICJ2bmV0TmFtZSI6ICJpbm5lci12bmV0IiwKICAgICJ2bmV0UmVzb3VyY2VHcm91cCI6ICJpbm5lciIsCiAgICAic3VibmV0TmFtZSI6ICJpbm5lci1ub2RlLXN1Ym5ldCIsCiAgICAicm91dGVUYWJsZU5hbWUiOiAiaW5uZXItbm9kZS1yb3V0ZXRhYmxlIiwKICAgICJsb2FkQmFsYW5jZXJTa3UiOiAiU3RhbmRhcmQiLAogICAgImxvYWRCYWxhbmNlck5hbWUiOiAiIiwKICAgICJtYXhpbXVtTG9hZEJhbGFuY2VyUnVsZUNvdW50IjogMjUwLAogICAgInVzZU1hbmFnZWRJZGVudGl0eUV4dGVuc2lvbiI6IGZhbHNlLAogICAgInVzZUluc3RhbmNlTWV0YWRhdGEiOiB0cnVlLAogICAgImVuYWJsZVZtc3NGbGV4Tm9kZXMiOiB0cnVlCn0=
  control-plane-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAyIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMi0wMDAwMDAwMDAwMDIiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJyZWNvcmRlZCIsCiAgICAicmVzb3VyY2VHcm91cCI6ICJpbm5lciIsCiAgICAic2VjdXJpdHlHcm91cE5hbWUiOiAiaW5uZXItbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogImlubmVyIiwKICAgICJsb2NhdGlvbiI6ICJlYXN0dXMiLAogICAgInZtVHlwZSI6ICJ2bXNzIiwKICAgICJ2bmV0TmFtZSI6ICJpbm5lci12bmV0IiwKICAgICJ2bmV0UmVzb3VyY2VHcm91cCI6ICJpbm5lciIsCiAgICAic3VibmV0TmFtZSI6ICJpbm5lci1ub2RlLXN1Ym5ldCIsCiAgICAicm91dGVUYWJsZU5hbWUiOiAiaW5uZXItbm9kZS1yb3V0ZXRhYmxlIiwKICAgICJsb2FkQmFsYW5jZXJTa3UiOiAiU3RhbmRhcmQiLAogICAgImxvYWRCYWxhbmNlck5hbWUiOiAiIiwKICAgICJtYXhpbXVtTG9hZEJhbGFuY2VyUnVsZUNvdW50IjogMjUwLAogICAgInVzZU1hbmFnZWRJZGVudGl0eUV4dGVuc2lvbiI6IGZhbHNlLAogICAgInVzZUluc3RhbmNlTWV0YWRhdGEiOiB0cnVlLAogICAgImVuYWJsZVZtc3NGbGV4Tm9kZXMiOiB0cnVlCn0=
  worker-node-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAyIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMi0wMDAwMDAwMDAwMDIiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJyZWNvcmRlZCIsCiAgICAicmVzb3VyY2VHcm91cCI6ICJpbm5lciIsCiAgICAic2VjdXJpdHlHcm91cE5hbWUiOiAiaW5uZXItbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogImlubmVyIiwKICAgICJsb2NhdGlvbiI6ICJlYXN0dXMiLAogICAgInZtVHlwZSI6ICJ2bXNzIiwKICAgICJ2bmV0TmFtZSI6ICJpbm5lci12bmV0IiwKICAgICJ2bmV0UmVzb3VyY2VHcm91cCI6ICJpbm5lciIsCiAgICAic3VibmV0TmFtZSI6ICJpbm5lci1ub2RlLXN1Ym5ldCIsCiAgICAicm91dGVUYWJsZU5hbWUiOiAiaW5uZXItbm9kZS1yb3V0ZXRhYmxlIiwKICAgICJsb2FkQmFsYW5jZXJTa3UiOiAiU3RhbmRhcmQiLAogICAgImxvYWRCYWxhbmNlck5hbWUiOiAiIiwKICAgICJtYXhpbXVtTG9hZEJhbGFuY2VyUnVsZUNvdW50IjogMjUwLAogICAgInVzZU1hbmFnZWRJZGVudGl0eUV4dGVuc2lvbiI6IGZhbHNlLAogICAgInVzZUluc3RhbmNlTWV0YWRhdGEiOiB0cnVlLAogICAgImVuYWJsZVZtc3NGbGV4Tm9kZXMiOiB0cnVlCn0=
kind: Secret
metadata:
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: inner
    inner: owned
  name: inner-cp-azure-json
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: inner-cp
    uid: f66bd93e-868a-4faa-bbfc-add093a73803
  uid: abc5473f-589d-4fd9-81f4-737f08cf8a32
type: Opaque
---
apiVersion: v1
data:
  authorized_key: c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFEU2lXeUJOWmhJdk4yTjQybmJmSkNaaWE1UWloYVZDN210QWhpWjRtQmVtcEVGRnZtRVJtbk55bEF2cXZvemsvc05NbzdhYVdmUndWR2d4b3NEMTc3R2p1TS9tUnd0ZWk2SC9GY1ZWUFQwN3c5dzFZNjFpdUY4Z1BpNmVzTGdVdnpQV2VoUmpZUzlKMEI3bFFCK1FyK0k0cjBlL1hTWUZRbUU4ZnhlajIzYVMyL01yT1BBY3M3YVhtajk1YzJPS0Q1eTl6TEh1ZzBOZHdLU2U3eTJtM291RUZBaWFRS05BbXJSNDlYL2NBSVJ4YWh2M1JPKzlXaHBwSFViV1hqSzlGUjI1WVdpZWpTVFVyN1hpU0ZYSmdCU01yNEJjSTZOS2JNMXlsWVNSMjViZERRbE4rY0FPemNPSFF6NVEzamE4ZnFlNkc5aTRTcFo1bXFadlFOckRudzkK
kind: Secret
metadata:
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: inner
    inner: owned
  name: inner-generated-ssh-key
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: inner
    uid: 182b570d-3980-4698-85a0-01c7ba86ec93
  uid: bbba752f-b71e-46c1-8b2e-4cc853e8128a
type: Opaque
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  finalizers:
  - cluster.cluster.x-k8s.io
  name: inner
  uid: 02b87d74-f76f-44da-983a-4227a981c699
spec:
  controlPlaneEndpoint:
    host: apiserver.inner.capz.io
    port: 6443
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureCluster
    name: inner
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/pinned: '{"zones":["1","2","3"],"vnet":"inner/inner-vnet","vnetOwned":true,"vnetCIDRs":["10.0.0.0/8"],"subnets":[{"name":"inner-controlplane-subnet","role":"control-plane","cidrs":["10.0.0.0/16"],"routeTable":"inner-node-routetable"},{"name":"inner-node-subnet","role":"node","cidrs":["10.1.0.0/16"],"natGateway":"inner-node-natgw"}],"privateIP":"10.0.0.100"}'
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - azurecluster.infrastructure.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: inner
  name: inner
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: inner
    uid: 02b87d74-f76f-44da-983a-4227a981c699
  uid: 182b570d-3980-4698-85a0-01c7ba86ec93
spec:
  controlPlaneEnabled: true
  controlPlaneEndpoint:
    host: apiserver.inner.capz.io
    port: 6443
  identityRef:
    kind: AzureClusterIdentity
    name: id
  location: eastus
  networkSpec:
    apiServerLB:
      type: Internal
  subscriptionID: 00000000-0000-0000-0002-000000000002
status:
  conditions:
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: BastionHostReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: LoadBalancersReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: NATGatewaysReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: NetworkInfrastructureReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateDNSLinkReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateDNSRecordReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateDNSZoneReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateEndpointsReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PublicIPsReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: ResourceGroupReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: RouteTablesReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: SecurityGroupsReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: SubnetsReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: VNetReady
  - lastTransitionTime: "2026-12-29T17:24:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: VnetPeeringReady
  - lastTransitionTime: "2026-12-29T17:24:27Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  failureDomains:
  - controlPlane: true
    name: "1"
  - controlPlane: true
    name: "2"
  - controlPlane: true
    name: "3"
  initialization:
    provisioned: true
  observedGeneration: 2
  ready: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  finalizers:
  - machine.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: inner
    cluster.x-k8s.io/control-plane: ""
  name: inner-cp
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: inner
    uid: 02b87d74-f76f-44da-983a-4227a981c699
  uid: 793830c5-235a-4999-9e99-ba203e85b56f
spec:
  bootstrap:
    dataSecretName: boot
  clusterName: inner
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureMachine
    name: inner-cp
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Compute/virtualMachines/inner-cp
  version: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/pinned: '{"subnet":"inner-controlplane-subnet","acceleratedNetworking":true,"sshPort":22,"availabilitySet":""}'
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - azuremachine.infrastructure.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: inner
  name: inner-cp
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: inner-cp
    uid: 793830c5-235a-4999-9e99-ba203e85b56f
  uid: f66bd93e-868a-4faa-bbfc-add093a73803
spec:
  identity: None
  osDisk:
    cachingType: None
    osType: Linux
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000002/resourceGroups/inner/providers/Microsoft.Compute/virtualMachines/inner-cp
  vmSize: Standard_D2s_v3
status:
  addresses:
  - address: inner-cp
    type: InternalDNS
  - address: 10.0.0.4
    type: InternalIP
  conditions:
  - lastTransitionTime: "2026-12-29T17:24:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T17:24:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: BootstrapSucceeded
  - lastTransitionTime: "2026-12-29T17:24:37Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: DisksReady
  - lastTransitionTime: "2026-12-29T17:24:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InboundNATRulesReady
  - lastTransitionTime: "2026-12-29T17:24:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: NetworkInterfacesReady
  - lastTransitionTime: "2026-12-29T17:24:37Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PublicIPsReady
  - lastTransitionTime: "2026-12-29T17:24:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: RoleAssignmentReady
  - lastTransitionTime: "2026-12-29T17:24:38Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: VMRunning
  - lastTransitionTime: "2026-12-29T17:24:29Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  initialization:
    provisioned: true
  observedGeneration: 2
  ready: true
  vmState: Succeeded
