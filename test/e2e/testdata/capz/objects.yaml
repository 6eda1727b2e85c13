# A cluster with one subnet and one machine, in the shapes that CAPZ stores: defaults in spec, a map of failure domains,
# conditions with no reason, and ASO objects for the group, the vnet, the subnet and the NAT gateway only.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: old, uid: uid-of-the-cluster}
spec:
  controlPlaneEndpoint: {host: old-1234abcd.eastus.cloudapp.azure.com, port: 6443}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: old}
status:
  initialization: {infrastructureProvisioned: true}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: old
  uid: uid-of-the-azurecluster
  labels: {cluster.x-k8s.io/cluster-name: old}
  finalizers: [azurecluster.infrastructure.cluster.x-k8s.io]
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: old, uid: uid-of-the-cluster}
spec:
  azureEnvironment: AzurePublicCloud
  location: eastus
  resourceGroup: old
  subscriptionID: 00000000-0000-0000-0000-000000000001
  identityRef: {kind: AzureClusterIdentity, name: id}
  controlPlaneEndpoint: {host: old-1234abcd.eastus.cloudapp.azure.com, port: 6443}
  networkSpec:
    apiServerLB:
      name: old-public-lb
      sku: Standard
      type: Public
      idleTimeoutInMinutes: 4
      backendPool: {name: old-public-lb-backendPool}
      frontendIPs:
      - name: old-public-lb-frontEnd
        publicIP: {name: pip-old-apiserver, dnsName: old-1234abcd.eastus.cloudapp.azure.com}
    vnet:
      name: old-vnet
      resourceGroup: old
      cidrBlocks: [10.0.0.0/8]
      id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/virtualNetworks/old-vnet
    subnets:
    - name: old-subnet
      role: cluster
      cidrBlocks: [10.0.0.0/16]
      id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/virtualNetworks/old-vnet/subnets/old-subnet
      natGateway: {name: old-natgw, ip: {name: pip-old-natgw}}
      routeTable: {name: old-routetable}
      securityGroup: {name: old-nsg}
status:
  ready: true
  failureDomains: {"1": {controlPlane: true}, "2": {controlPlane: true}, "3": {controlPlane: true}}
  conditions:
  - {type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - {type: BastionHostReady, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
---
apiVersion: v1
kind: Secret
metadata:
  name: old-aso-secret
  labels: {old: owned}
  ownerReferences:
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureCluster, name: old, uid: uid-of-the-azurecluster, controller: true}
data:
  AZURE_SUBSCRIPTION_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAx
  AZURE_TENANT_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAx
  AZURE_CLIENT_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAx
  AZURE_CLIENT_SECRET: c2ltdWxhdGVk
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: old-cp
  uid: uid-of-the-machine
  labels: {cluster.x-k8s.io/cluster-name: old, cluster.x-k8s.io/control-plane: ""}
spec:
  clusterName: old
  version: v1.34.1
  failureDomain: "1"
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: old-cp}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  name: old-cp
  labels: {cluster.x-k8s.io/cluster-name: old, cluster.x-k8s.io/control-plane: ""}
  finalizers: [azuremachine.infrastructure.cluster.x-k8s.io]
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, name: old-cp, uid: uid-of-the-machine, controller: true}
spec:
  providerID: azure:///subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Compute/virtualMachines/old-cp
  vmSize: Standard_D2s_v3
  identity: None
  osDisk: {osType: Linux, cachingType: None}
  dataDisks:
  - {nameSuffix: etcddisk, diskSizeGB: 256, lun: 0, cachingType: ReadWrite}
  networkInterfaces:
  - {subnetName: old-subnet, privateIPConfigs: 1}
status:
  ready: true
  vmState: Succeeded
  conditions:
  - {type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
  - {type: VMRunning, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
---
apiVersion: resources.azure.com/v1api20200601
kind: ResourceGroup
metadata:
  name: old
  uid: uid-of-old-object
  labels: {cluster.x-k8s.io/cluster-name: old}
  annotations:
    serviceoperator.azure.com/credential-from: old-aso-secret
    serviceoperator.azure.com/reconcile-policy: manage
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old
  finalizers: [serviceoperator.azure.com/finalizer]
  ownerReferences:
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureCluster, name: old, uid: uid-of-the-azurecluster, controller: true, blockOwnerDeletion: true}
spec:
  azureName: "old"
  location: "eastus"
  tags: {"sigs.k8s.io_cluster-api-provider-azure_cluster_old": "owned", "Name": "old", "sigs.k8s.io_cluster-api-provider-azure_role": "common"}
---
apiVersion: network.azure.com/v1api20201101
kind: VirtualNetwork
metadata:
  name: old-vnet
  uid: uid-of-old-vnet-object
  labels: {cluster.x-k8s.io/cluster-name: old}
  annotations:
    serviceoperator.azure.com/credential-from: old-aso-secret
    serviceoperator.azure.com/reconcile-policy: manage
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/virtualNetworks/old-vnet
  finalizers: [serviceoperator.azure.com/finalizer]
  ownerReferences:
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureCluster, name: old, uid: uid-of-the-azurecluster, controller: true, blockOwnerDeletion: true}
  - {apiVersion: resources.azure.com/v1api20200601storage, kind: ResourceGroup, name: old, uid: uid-of-old-object}
spec:
  azureName: "old-vnet"
  owner: {"name": "old"}
  location: "eastus"
  addressSpace: {"addressPrefixes": ["10.0.0.0/8"]}
  tags: {"sigs.k8s.io_cluster-api-provider-azure_cluster_old": "owned", "Name": "old-vnet", "sigs.k8s.io_cluster-api-provider-azure_role": "common"}
---
apiVersion: network.azure.com/v1api20220701
kind: NatGateway
metadata:
  name: old-natgw
  uid: uid-of-old-natgw-object
  labels: {cluster.x-k8s.io/cluster-name: old}
  annotations:
    serviceoperator.azure.com/credential-from: old-aso-secret
    serviceoperator.azure.com/reconcile-policy: manage
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/natGateways/old-natgw
  finalizers: [serviceoperator.azure.com/finalizer]
  ownerReferences:
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureCluster, name: old, uid: uid-of-the-azurecluster, controller: true, blockOwnerDeletion: true}
  - {apiVersion: resources.azure.com/v1api20200601storage, kind: ResourceGroup, name: old, uid: uid-of-old-object}
spec:
  azureName: "old-natgw"
  owner: {"name": "old"}
  location: "eastus"
  sku: {"name": "Standard"}
  publicIpAddresses: [{"reference": {"armId": "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/publicIPAddresses/pip-old-natgw"}}]
  tags: {"sigs.k8s.io_cluster-api-provider-azure_cluster_old": "owned", "Name": "old-natgw"}
---
apiVersion: network.azure.com/v1api20201101
kind: VirtualNetworksSubnet
metadata:
  name: old-vnet-old-subnet
  uid: uid-of-old-vnet-old-subnet-object
  labels: {cluster.x-k8s.io/cluster-name: old}
  annotations:
    serviceoperator.azure.com/credential-from: old-aso-secret
    serviceoperator.azure.com/reconcile-policy: manage
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/virtualNetworks/old-vnet/subnets/old-subnet
  finalizers: [serviceoperator.azure.com/finalizer]
  ownerReferences:
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureCluster, name: old, uid: uid-of-the-azurecluster, controller: true, blockOwnerDeletion: true}
  - {apiVersion: network.azure.com/v20250301storage, kind: VirtualNetwork, name: old-vnet, uid: uid-of-old-vnet-object}
spec:
  azureName: "old-subnet"
  owner: {"name": "old-vnet"}
  addressPrefix: "10.0.0.0/16"
  natGateway: {"reference": {"armId": "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/natGateways/old-natgw"}}
  networkSecurityGroup: {"reference": {"armId": "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/networkSecurityGroups/old-nsg"}}
  routeTable: {"reference": {"armId": "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/old/providers/Microsoft.Network/routeTables/old-routetable"}}
