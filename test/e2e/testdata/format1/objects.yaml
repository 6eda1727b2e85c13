apiVersion: network.azure.com/v20250301
kind: LoadBalancer
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"b6db0ca969809cd8","fields":["azureName","backendAddressPools","frontendIPConfigurations","loadBalancingRules","location","outboundRules","owner","probes","sku","tags"],"tags":["sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: api-load-balancers
    cluster.x-k8s.io/cluster-name: stored
  name: stored-public-lb-d85d159744
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 2211065d-bbe9-4537-9eb0-09289c81b8b7
spec:
  azureName: stored-public-lb
  backendAddressPools:
  - name: stored-public-lb-backendPool
  frontendIPConfigurations:
  - name: stored-public-lb-frontEnd
    publicIPAddress:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/publicIPAddresses/pip-stored-apiserver
  loadBalancingRules:
  - backendAddressPool:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/backendAddressPools/stored-public-lb-backendPool
    backendPort: 6443
    disableOutboundSnat: true
    enableFloatingIP: false
    frontendIPConfiguration:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/frontendIPConfigurations/stored-public-lb-frontEnd
    frontendPort: 6443
    idleTimeoutInMinutes: 4
    loadDistribution: Default
    name: LBRuleHTTPS
    probe:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/probes/HTTPSProbe
    protocol: Tcp
  location: westus
  outboundRules:
  - backendAddressPool:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/backendAddressPools/stored-public-lb-backendPool
    frontendIPConfigurations:
    - reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/frontendIPConfigurations/stored-public-lb-frontEnd
    idleTimeoutInMinutes: 4
    name: OutboundNATAllProtocols
    protocol: All
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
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
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: apiserver
---
apiVersion: network.azure.com/v20250301
kind: NatGateway
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"c07592bb9d4f06fe","fields":["azureName","location","owner","publicIpAddresses","sku","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/natGateways/stored-node-natgw
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nat-gateways
    cluster.x-k8s.io/cluster-name: stored
  name: stored-node-natgw-28ff69d11f
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 49509e06-2afc-4fda-8273-cb152aaa53dc
spec:
  azureName: stored-node-natgw
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  publicIpAddresses:
  - reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/publicIPAddresses/pip-stored-node-natgw
  sku:
    name: Standard
  tags:
    Name: stored-node-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: network.azure.com/v20250301
kind: PublicIPAddress
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"95063fd88f196d79","fields":["azureName","dnsSettings","location","owner","publicIPAddressVersion","publicIPAllocationMethod","sku","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/publicIPAddresses/pip-stored-apiserver
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: public-ips
    cluster.x-k8s.io/cluster-name: stored
  name: pip-stored-apiserver-057ccb70f8
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 60c09f6f-9060-48f9-bbac-09c63431bdbb
spec:
  azureName: pip-stored-apiserver
  dnsSettings:
    domainNameLabel: stored-b55bf85a
    fqdn: stored-b55bf85a.westus.cloudapp.azure.com
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-stored-apiserver
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: network.azure.com/v20250301
kind: PublicIPAddress
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"e64156b91bffa008","fields":["azureName","location","owner","publicIPAddressVersion","publicIPAllocationMethod","sku","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/publicIPAddresses/pip-stored-node-natgw
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: public-ips
    cluster.x-k8s.io/cluster-name: stored
  name: pip-stored-node-natgw-1ae246ab9f
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: d76ef25b-e05d-4019-9a16-4b76208dd124
spec:
  azureName: pip-stored-node-natgw
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  publicIPAddressVersion: IPv4
  publicIPAllocationMethod: Static
  sku:
    name: Standard
  tags:
    Name: pip-stored-node-natgw
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: resources.azure.com/v1api20200601
kind: ResourceGroup
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"2cdccd8e8af77987","fields":["azureName","location","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "2"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: groups
    cluster.x-k8s.io/cluster-name: stored
  name: stored-e56f8016f7
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 214a9a40-5a1f-4d93-ae37-c3ccc713be1e
spec:
  azureName: stored
  location: westus
  operatorSpec: {}
  tags:
    Name: stored
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
---
apiVersion: network.azure.com/v20250301
kind: RouteTable
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"6369a34a4ba4634f","fields":["azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/routeTables/stored-node-routetable
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: route-tables
    cluster.x-k8s.io/cluster-name: stored
  name: stored-node-routetable-46df134f2a
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: b3697da5-5252-4fab-9705-d1ed0ce00a40
spec:
  azureName: stored-node-routetable
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  tags:
    Name: stored-node-routetable
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroup
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"08ee83ef68f5bc9d","fields":["azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-controlplane-nsg
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-groups
    cluster.x-k8s.io/cluster-name: stored
  name: stored-controlplane-nsg-ae30990634
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 1c513916-5a51-4e33-890a-39a65295e193
spec:
  azureName: stored-controlplane-nsg
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  tags:
    Name: stored-controlplane-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroup
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"951d29866a7026e8","fields":["azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-node-nsg
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-groups
    cluster.x-k8s.io/cluster-name: stored
  name: stored-node-nsg-bdb8abdc10
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 86716059-e433-4e53-b87c-c9c6e2646e1a
spec:
  azureName: stored-node-nsg
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  tags:
    Name: stored-node-nsg
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroupsSecurityRule
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"a9cacf0046fa77e1","fields":["access","azureName","description","destinationAddressPrefix","destinationPortRange","direction","owner","priority","protocol","sourceAddressPrefix","sourcePortRange"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-controlplane-nsg/securityRules/allow_apiserver
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-rules
    cluster.x-k8s.io/cluster-name: stored
  name: allow-apiserver-fa4195665a
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 34c2b5a5-10d3-4061-933e-90eba54bb0d7
spec:
  access: Allow
  azureName: allow_apiserver
  description: Allow K8s API Server
  destinationAddressPrefix: '*'
  destinationPortRange: "6443"
  direction: Inbound
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-controlplane-nsg
  priority: 2201
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
---
apiVersion: network.azure.com/v20250301
kind: NetworkSecurityGroupsSecurityRule
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"843019d9bae07ffb","fields":["access","azureName","description","destinationAddressPrefix","destinationPortRange","direction","owner","priority","protocol","sourceAddressPrefix","sourcePortRange"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-controlplane-nsg/securityRules/allow_ssh
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: security-rules
    cluster.x-k8s.io/cluster-name: stored
  name: allow-ssh-ad1a0d441e
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 53bea3e4-8a0d-4bd8-8cbc-9d1f10c7e1bb
spec:
  access: Allow
  azureName: allow_ssh
  description: Allow SSH
  destinationAddressPrefix: '*'
  destinationPortRange: "22"
  direction: Inbound
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-controlplane-nsg
  priority: 2200
  protocol: Tcp
  sourceAddressPrefix: '*'
  sourcePortRange: '*'
---
apiVersion: network.azure.com/v20250301
kind: VirtualNetworksSubnet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"009fda24562378b2","fields":["addressPrefix","addressPrefixes","azureName","networkSecurityGroup","owner","routeTable"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet/subnets/stored-controlplane-subnet
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: subnets
    cluster.x-k8s.io/cluster-name: stored
  name: stored-controlplane-subnet-048bd56167
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 36c4c0dc-a038-42f2-bf54-f6860c89202b
spec:
  addressPrefix: 10.0.0.0/16
  addressPrefixes:
  - 10.0.0.0/16
  azureName: stored-controlplane-subnet
  networkSecurityGroup:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-controlplane-nsg
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet
  routeTable:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/routeTables/stored-node-routetable
---
apiVersion: network.azure.com/v20250301
kind: VirtualNetworksSubnet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"d3d8b5464ff1a8bb","fields":["addressPrefix","addressPrefixes","azureName","natGateway","networkSecurityGroup","owner","routeTable"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet/subnets/stored-node-subnet
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: subnets
    cluster.x-k8s.io/cluster-name: stored
  name: stored-node-subnet-399cec5df7
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 5ba1fa02-6dad-4e12-b26a-233c058abc75
spec:
  addressPrefix: 10.1.0.0/16
  addressPrefixes:
  - 10.1.0.0/16
  azureName: stored-node-subnet
  natGateway:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/natGateways/stored-node-natgw
  networkSecurityGroup:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkSecurityGroups/stored-node-nsg
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet
  routeTable:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/routeTables/stored-node-routetable
---
apiVersion: network.azure.com/v20250301
kind: VirtualNetwork
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"83b3b8032485ca0a","fields":["addressSpace","azureName","location","owner","tags"],"tags":["Name","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: vnets
    cluster.x-k8s.io/cluster-name: stored
  name: stored-vnet-1ef306998a
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 88a09921-c4d9-4a13-8867-ac855bb67372
spec:
  addressSpace:
    addressPrefixes:
    - 10.0.0.0/8
  azureName: stored-vnet
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  tags:
    Name: stored-vnet
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
---
apiVersion: compute.azure.com/v20241101
kind: AvailabilitySet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"96fa973acc898f4b","fields":["azureName","location","owner","platformFaultDomainCount","sku","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "2"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/availabilitySets/stored_control-plane-as
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: stored-control-plane-as-f680bb47df
    cluster.x-k8s.io/cluster-name: stored
  name: stored-control-plane-as-f680bb47df
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 44418932-e2ef-4a3a-aabc-1db877463b1f
spec:
  azureName: stored_control-plane-as
  location: westus
  operatorSpec: {}
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  platformFaultDomainCount: 3
  sku:
    name: Aligned
  tags:
    Name: stored_control-plane-as
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
---
apiVersion: compute.azure.com/v20241101
kind: AvailabilitySet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"e3b2a445-f941-4505-a56b-addd10d40d61","hash":"93ae0b0742a1b195","fields":["azureName","location","owner","platformFaultDomainCount","sku","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "2"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/availabilitySets/stored_workers-as
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: stored-workers-as-41b3d3c495
    cluster.x-k8s.io/cluster-name: stored
  name: stored-workers-as-41b3d3c495
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: ba0e8294-77ba-4eea-b4af-b6f584bd6fee
spec:
  azureName: stored_workers-as
  location: westus
  operatorSpec: {}
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  platformFaultDomainCount: 3
  sku:
    name: Aligned
  tags:
    Name: stored_workers-as
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: common
---
apiVersion: network.azure.com/v20250301
kind: LoadBalancersInboundNatRule
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"f309136b-8509-4bfe-b087-94fffd54da6b","hash":"53a831fb6837cb78","fields":["azureName","backendPort","enableFloatingIP","frontendIPConfiguration","frontendPort","idleTimeoutInMinutes","owner","protocol"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/inboundNatRules/stored-cp
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nat-rules
    cluster.x-k8s.io/cluster-name: stored
  name: stored-cp-5929b43b27
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-cp
    uid: f309136b-8509-4bfe-b087-94fffd54da6b
  uid: c2123584-0e61-4c98-9916-5341cb221084
spec:
  azureName: stored-cp
  backendAddressPool:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  backendPort: 22
  enableFloatingIP: false
  frontendIPConfiguration:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/frontendIPConfigurations/stored-public-lb-frontEnd
  frontendPort: 22
  idleTimeoutInMinutes: 4
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb
  protocol: Tcp
---
apiVersion: network.azure.com/v20250301
kind: NetworkInterface
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"f309136b-8509-4bfe-b087-94fffd54da6b","hash":"bfd1b615879f015c","fields":["azureName","enableAcceleratedNetworking","enableIPForwarding","ipConfigurations","location","owner","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkInterfaces/stored-cp-nic
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nics
    cluster.x-k8s.io/cluster-name: stored
  name: stored-cp-nic-b56738e83d
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-cp
    uid: f309136b-8509-4bfe-b087-94fffd54da6b
  uid: f7888245-6c11-45d9-ab05-8ab07226a0d6
spec:
  azureName: stored-cp-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/backendAddressPools/stored-public-lb-backendPool
    loadBalancerInboundNatRules:
    - reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/loadBalancers/stored-public-lb/inboundNatRules/stored-cp
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet/subnets/stored-controlplane-subnet
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  privateLinkService:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  tags:
    Name: stored-cp-nic
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkInterface
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"06e2786c-7ebe-4414-ac22-527dbed570e4","hash":"0974aee36bd962b5","fields":["azureName","enableAcceleratedNetworking","enableIPForwarding","ipConfigurations","location","owner","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkInterfaces/stored-flexible-gpw8z-nic
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nics
    cluster.x-k8s.io/cluster-name: stored
  name: stored-flexible-gpw8z-nic-f2a4fe4254
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachinePoolMachine
    name: stored-flexible-gpw8z
    uid: 06e2786c-7ebe-4414-ac22-527dbed570e4
  uid: 97f6014e-059e-467b-b651-f68139401a6f
spec:
  azureName: stored-flexible-gpw8z-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: true
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet/subnets/stored-node-subnet
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  privateLinkService:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  tags:
    Name: stored-flexible-gpw8z-nic
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: network.azure.com/v20250301
kind: NetworkInterface
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"e33e86c9-e92b-4191-bcc0-4f03c9c4ef7d","hash":"d8c68fe76300d8a3","fields":["azureName","enableAcceleratedNetworking","enableIPForwarding","ipConfigurations","location","owner","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkInterfaces/stored-worker-nic
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: nics
    cluster.x-k8s.io/cluster-name: stored
  name: stored-worker-nic-981a8630fd
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-worker
    uid: e33e86c9-e92b-4191-bcc0-4f03c9c4ef7d
  uid: a0ba9455-ff79-4cae-9afd-8c4c2a81db35
spec:
  azureName: stored-worker-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet/subnets/stored-node-subnet
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  privateLinkService:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  tags:
    Name: stored-worker-nic
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
---
apiVersion: authorization.azure.com/v20220401
kind: RoleAssignment
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"created","owner":"f309136b-8509-4bfe-b087-94fffd54da6b","hash":"a32124a11ddcf3e5","fields":["azureName","owner","principalId","principalType","roleDefinitionReference"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "2"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: detach-on-delete
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/providers/Microsoft.Authorization/roleAssignments/d71106af-8f92-53c3-8659-0c87af263ce1
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: role-assignments
    cluster.x-k8s.io/cluster-name: stored
  name: d71106af-8f92-53c3-8659-0c87af263ce1-aa9a656bcd
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-cp
    uid: f309136b-8509-4bfe-b087-94fffd54da6b
  uid: f4aebf91-0240-4259-837e-85c76f2123ec
spec:
  azureName: d71106af-8f92-53c3-8659-0c87af263ce1
  operatorSpec: {}
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001
  principalId: abc4465e-c049-0f71-b355-a8bedc28a3a4
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
---
apiVersion: compute.azure.com/v20220301
kind: VirtualMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"ed9853d4-a52a-42e1-bf31-e4a7be5f4dc0","hash":"e627bb17bce8b7c0","fields":["azureName","location","owner","proximityPlacementGroup"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-uniform/virtualMachines/0
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: vm
    cluster.x-k8s.io/cluster-name: stored
  name: 0-2ecbc2fb79
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachinePoolMachine
    name: stored-uniform-0
    uid: ed9853d4-a52a-42e1-bf31-e4a7be5f4dc0
  uid: 0f787ea4-607b-4a4e-818c-3dde3e989cad
spec:
  azureName: stored-uniform_0
  location: westus
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  proximityPlacementGroup:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
---
apiVersion: compute.azure.com/v20220301
kind: VirtualMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"f309136b-8509-4bfe-b087-94fffd54da6b","hash":"a56611a9cef2bce2","fields":["availabilitySet","azureName","diagnosticsProfile","hardwareProfile","identity","location","networkProfile","osProfile","owner","storageProfile","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-cp
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: vm
    cluster.x-k8s.io/cluster-name: stored
  name: stored-cp-21cdde6866
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-cp
    uid: f309136b-8509-4bfe-b087-94fffd54da6b
  uid: e33c7ae7-8387-43ae-931c-61ca7e827820
spec:
  availabilitySet:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/availabilitySets/stored_control-plane-as
  azureName: stored-cp
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v3
  identity:
    type: SystemAssigned
  location: westus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkInterfaces/stored-cp-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: stored-cp
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys:
        - keyData: ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQDBu135lJGQgKOmN4Y0Pey5TKiGJD2NC5hIHsY/tjovtwPdhTD1AKy3aaBeGaRM6iH/TzoNQxOOBmcC2n3TWgWignmhSyta2E6xt9dhKVqN69V7bkPhRA129hJF6GirMB6jmyPx5eJkMQJy7avyeR4jN5o2lNwlm70e7KkoSFYCHIsYgULHioAceb6eJTiTl+BU8XufU21KwWECZ/+J5sR6/x7mt6lhURPc3ytF9RMmyZCVmJmoVlWTP9W7lURaAzJxFNSYkcuEx25sm59bGVS1voXWLO7DIGEQx5oHs/e6s2cF/nsGJ+2IUAjhyctbBD5uYvJdkrUyHqWfTA3vQrv/
          path: /home/capi/.ssh/authorized_keys
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  proximityPlacementGroup:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  storageProfile:
    dataDisks:
    - caching: ReadWrite
      createOption: Empty
      deleteOption: Delete
      diskSizeGB: 256
      lun: 0
      name: stored-cp_etcd
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      name: stored-cp_OSDisk
      osType: Linux
  tags:
    Name: stored-cp
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: control-plane
---
apiVersion: compute.azure.com/v20220301
kind: VirtualMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"06e2786c-7ebe-4414-ac22-527dbed570e4","hash":"4d98dc78861a8c85","fields":["azureName","diagnosticsProfile","hardwareProfile","location","networkProfile","osProfile","owner","storageProfile","tags","virtualMachineScaleSet"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-flexible-gpw8z
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: vm
    cluster.x-k8s.io/cluster-name: stored
  name: stored-flexible-gpw8z-2e5cd10656
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachinePoolMachine
    name: stored-flexible-gpw8z
    uid: 06e2786c-7ebe-4414-ac22-527dbed570e4
  uid: 8421d3da-3bc8-4092-8172-c9fd086a07e9
spec:
  azureName: stored-flexible-gpw8z
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v3
  location: westus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkInterfaces/stored-flexible-gpw8z-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: stored-flexible-gpw8z
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys:
        - keyData: ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQDBu135lJGQgKOmN4Y0Pey5TKiGJD2NC5hIHsY/tjovtwPdhTD1AKy3aaBeGaRM6iH/TzoNQxOOBmcC2n3TWgWignmhSyta2E6xt9dhKVqN69V7bkPhRA129hJF6GirMB6jmyPx5eJkMQJy7avyeR4jN5o2lNwlm70e7KkoSFYCHIsYgULHioAceb6eJTiTl+BU8XufU21KwWECZ/+J5sR6/x7mt6lhURPc3ytF9RMmyZCVmJmoVlWTP9W7lURaAzJxFNSYkcuEx25sm59bGVS1voXWLO7DIGEQx5oHs/e6s2cF/nsGJ+2IUAjhyctbBD5uYvJdkrUyHqWfTA3vQrv/
          path: /home/capi/.ssh/authorized_keys
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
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
      name: stored-flexible-gpw8z_OSDisk
      osType: Linux
  tags:
    Name: stored-flexible-gpw8z
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  virtualMachineScaleSet:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-flexible
---
apiVersion: compute.azure.com/v20220301
kind: VirtualMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"e33e86c9-e92b-4191-bcc0-4f03c9c4ef7d","hash":"5df9f4af5a75df40","fields":["availabilitySet","azureName","diagnosticsProfile","hardwareProfile","location","networkProfile","osProfile","owner","storageProfile","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "1"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-worker
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: vm
    cluster.x-k8s.io/cluster-name: stored
  name: stored-worker-89cbc47bdd
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-worker
    uid: e33e86c9-e92b-4191-bcc0-4f03c9c4ef7d
  uid: 6fd2e10c-0b6e-4b3e-a75f-19e8c5dca5aa
spec:
  availabilitySet:
    reference:
      armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/availabilitySets/stored_workers-as
  azureName: stored-worker
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v3
  location: westus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/networkInterfaces/stored-worker-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: stored-worker
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys:
        - keyData: ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQDBu135lJGQgKOmN4Y0Pey5TKiGJD2NC5hIHsY/tjovtwPdhTD1AKy3aaBeGaRM6iH/TzoNQxOOBmcC2n3TWgWignmhSyta2E6xt9dhKVqN69V7bkPhRA129hJF6GirMB6jmyPx5eJkMQJy7avyeR4jN5o2lNwlm70e7KkoSFYCHIsYgULHioAceb6eJTiTl+BU8XufU21KwWECZ/+J5sR6/x7mt6lhURPc3ytF9RMmyZCVmJmoVlWTP9W7lURaAzJxFNSYkcuEx25sm59bGVS1voXWLO7DIGEQx5oHs/e6s2cF/nsGJ+2IUAjhyctbBD5uYvJdkrUyHqWfTA3vQrv/
          path: /home/capi/.ssh/authorized_keys
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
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
      name: stored-worker_OSDisk
      osType: Linux
  tags:
    Name: stored-worker
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
---
apiVersion: compute.azure.com/v20220301
kind: VirtualMachineScaleSet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"08cd3994-fe87-486c-a11d-5349390bc258","hash":"c5815ea804c6f170","fields":["azureName","location","orchestrationMode","owner","platformFaultDomainCount","singlePlacementGroup","tags"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "2"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-flexible
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: scale-set
    cluster.x-k8s.io/cluster-name: stored
  name: stored-flexible-429bb6416c
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachinePool
    name: stored-flexible
    uid: 08cd3994-fe87-486c-a11d-5349390bc258
  uid: a5cee81a-f896-4f3d-919f-093cb5a99da8
spec:
  azureName: stored-flexible
  location: westus
  operatorSpec: {}
  orchestrationMode: Flexible
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  platformFaultDomainCount: 1
  proximityPlacementGroup:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  singlePlacementGroup: false
  tags:
    Name: stored-flexible
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
---
apiVersion: compute.azure.com/v20220301
kind: VirtualMachineScaleSet
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/record: '{"format":1,"state":"sealed","owner":"189e67ef-0afd-4e64-9bb5-92ffe8435880","hash":"3e7ac364ddda3c58","fields":["azureName","location","orchestrationMode","overprovision","owner","singlePlacementGroup","sku","tags","upgradePolicy","virtualMachineProfile"],"tags":["Name","kubernetes.io_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_cluster_stored","sigs.k8s.io_cluster-api-provider-azure_role"]}'
    serviceoperator.azure.com/credential-from: stored-aso-secret
    serviceoperator.azure.com/latest-reconciled-generation: "2"
    serviceoperator.azure.com/operator-namespace: capz-system
    serviceoperator.azure.com/reconcile-policy: skip
    serviceoperator.azure.com/resource-id: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-uniform
  finalizers:
  - serviceoperator.azure.com/finalizer
  labels:
    aso.infrastructure.cluster.x-k8s.io/service: scale-set
    cluster.x-k8s.io/cluster-name: stored
  name: stored-uniform-a5b83c32ab
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachinePool
    name: stored-uniform
    uid: 189e67ef-0afd-4e64-9bb5-92ffe8435880
  uid: f442db91-91ca-473f-b2ff-4114839ca033
spec:
  azureName: stored-uniform
  location: westus
  orchestrationMode: Uniform
  overprovision: false
  owner:
    armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored
  proximityPlacementGroup:
    reference:
      group: resources.azure.com
      kind: ResourceGroup
      name: SEALED
  singlePlacementGroup: false
  sku:
    capacity: 1
    name: Standard_D2s_v3
    tier: Standard
  tags:
    Name: stored-uniform
    capz-custom-data-hash: a3db3df6bc8d3b35a2dda52c66c08eebab48015ee958e81e39787441481c7e07
    kubernetes.io_cluster_stored: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_stored: owned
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
              armId: /subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Network/virtualNetworks/stored-vnet/subnets/stored-node-subnet
        name: stored-uniform-nic-0
        primary: true
    osProfile:
      adminUsername: capi
      computerNamePrefix: stored-uniform
      linuxConfiguration:
        disablePasswordAuthentication: true
        ssh:
          publicKeys:
          - keyData: ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQDBu135lJGQgKOmN4Y0Pey5TKiGJD2NC5hIHsY/tjovtwPdhTD1AKy3aaBeGaRM6iH/TzoNQxOOBmcC2n3TWgWignmhSyta2E6xt9dhKVqN69V7bkPhRA129hJF6GirMB6jmyPx5eJkMQJy7avyeR4jN5o2lNwlm70e7KkoSFYCHIsYgULHioAceb6eJTiTl+BU8XufU21KwWECZ/+J5sR6/x7mt6lhURPc3ytF9RMmyZCVmJmoVlWTP9W7lURaAzJxFNSYkcuEx25sm59bGVS1voXWLO7DIGEQx5oHs/e6s2cF/nsGJ+2IUAjhyctbBD5uYvJdkrUyHqWfTA3vQrv/
            path: /home/capi/.ssh/authorized_keys
    storageProfile:
      imageReference:
        communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
      osDisk:
        caching: None
        createOption: FromImage
        osType: Linux
---
apiVersion: v1
data:
  AZURE_CLIENT_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDEtMDAwMDAwMDAwMDAz
  AZURE_CLIENT_SECRET: Y2xpZW50LXNlY3JldC1tdXN0LXN0YXktc2VjcmV0
  AZURE_SUBSCRIPTION_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAx
  AZURE_TENANT_ID: MDAwMDAwMDAtMDAwMC0wMDAwLTAwMDAtMDAwMDAwMDAwMDAy
kind: Secret
metadata:
  finalizers:
  - aso.infrastructure.cluster.x-k8s.io/credential
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: stored
    stored: owned
  name: stored-aso-secret
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: f0ee9943-c63f-4b69-9ad6-64a2844dd61c
type: Opaque
---
apiVersion: v1
data:
  azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJyZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic2VjdXJpdHlHcm91cE5hbWUiOiAic3RvcmVkLW5vZGUtbnNnIiwKICAgICJzZWN1cml0eUdyb3VwUmVzb3VyY2VHcm91cCI6ICJzdG9yZWQiLAogICAgImxvY2F0aW9uIjogIndlc3R1cyIsCiAgICAidm1UeXBlIjogInZtc3MiLAogICAgInZuZXROYW1lIjogInN0b3JlZC12bmV0IiwKICAgICJ2bmV0UmVzb3VyY2VHcm91cCI6ICJzdG9yZWQiLAogICAgInN1Ym5ldE5hbWUiOiAic3RvcmVkLW5vZGUtc3VibmV0IiwKICAgICJyb3V0ZVRhYmxlTmFtZSI6ICJzdG9yZWQtbm9kZS1yb3V0ZXRhYmxlIiwKICAgICJsb2FkQmFsYW5jZXJTa3UiOiAiU3RhbmRhcmQiLAogICAgImxvYWRCYWxhbmNlck5hbWUiOiAiIiwKICAgICJtYXhpbXVtTG9hZEJhbGFuY2VyUnVsZUNvdW50IjogMjUwLAogICAgInVzZU1hbmFnZWRJZGVudGl0eUV4dGVuc2lvbiI6IHRydWUsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  control-plane-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJyZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic2VjdXJpdHlHcm91cE5hbWUiOiAic3RvcmVkLW5vZGUtbnNnIiwKICAgICJzZWN1cml0eUdyb3VwUmVzb3VyY2VHcm91cCI6ICJzdG9yZWQiLAogICAgImxvY2F0aW9uIjogIndlc3R1cyIsCiAgICAidm1UeXBlIjogInZtc3MiLAogICAgInZuZXROYW1lIjogInN0b3JlZC12bmV0IiwKICAgICJ2bmV0UmVzb3VyY2VHcm91cCI6ICJzdG9yZWQiLAogICAgInN1Ym5ldE5hbWUiOiAic3RvcmVkLW5vZGUtc3VibmV0IiwKICAgICJyb3V0ZVRhYmxlTmFtZSI6ICJzdG9yZWQtbm9kZS1yb3V0ZXRhYmxlIiwKICAgICJsb2FkQmFsYW5jZXJTa3UiOiAiU3RhbmRhcmQiLAogICAgImxvYWRCYWxhbmNlck5hbWUiOiAiIiwKICAgICJtYXhpbXVtTG9hZEJhbGFuY2VyUnVsZUNvdW50IjogMjUwLAogICAgInVzZU1hbmFnZWRJZGVudGl0eUV4dGVuc2lvbiI6IHRydWUsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  worker-node-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJyZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic2VjdXJpdHlHcm91cE5hbWUiOiAic3RvcmVkLW5vZGUtbnNnIiwKICAgICJzZWN1cml0eUdyb3VwUmVzb3VyY2VHcm91cCI6ICJzdG9yZWQiLAogICAgImxvY2F0aW9uIjogIndlc3R1cyIsCiAgICAidm1UeXBlIjogInZtc3MiLAogICAgInZuZXROYW1lIjogInN0b3JlZC12bmV0IiwKICAgICJ2bmV0UmVzb3VyY2VHcm91cCI6ICJzdG9yZWQiLAogICAgInN1Ym5ldE5hbWUiOiAic3RvcmVkLW5vZGUtc3VibmV0IiwKICAgICJyb3V0ZVRhYmxlTmFtZSI6ICJzdG9yZWQtbm9kZS1yb3V0ZXRhYmxlIiwKICAgICJsb2FkQmFsYW5jZXJTa3UiOiAiU3RhbmRhcmQiLAogICAgImxvYWRCYWxhbmNlck5hbWUiOiAiIiwKICAgICJtYXhpbXVtTG9hZEJhbGFuY2VyUnVsZUNvdW50IjogMjUwLAogICAgInVzZU1hbmFnZWRJZGVudGl0eUV4dGVuc2lvbiI6IHRydWUsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
kind: Secret
metadata:
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: stored
    stored: owned
  name: stored-cp-azure-json
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-cp
    uid: f309136b-8509-4bfe-b087-94fffd54da6b
  uid: 78c31cd8-8c40-4443-8485-52050d2f20e7
type: Opaque
---
apiVersion: v1
data:
  azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  control-plane-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  worker-node-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
kind: Secret
metadata:
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: stored
    stored: owned
  name: stored-flexible-azure-json
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachinePool
    name: stored-flexible
    uid: 08cd3994-fe87-486c-a11d-5349390bc258
  uid: 68e27531-91a6-4e38-8a97-3f08e73b868b
type: Opaque
---
apiVersion: v1
data:
  authorized_key: c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFEQnUxMzVsSkdRZ0tPbU40WTBQZXk1VEtpR0pEMk5DNWhJSHNZL3Rqb3Z0d1BkaFREMUFLeTNhYUJlR2FSTTZpSC9Uem9OUXhPT0JtY0MybjNUV2dXaWdubWhTeXRhMkU2eHQ5ZGhLVnFONjlWN2JrUGhSQTEyOWhKRjZHaXJNQjZqbXlQeDVlSmtNUUp5N2F2eWVSNGpONW8ybE53bG03MGU3S2tvU0ZZQ0hJc1lnVUxIaW9BY2ViNmVKVGlUbCtCVThYdWZVMjFLd1dFQ1ovK0o1c1I2L3g3bXQ2bGhVUlBjM3l0RjlSTW15WkNWbUptb1ZsV1RQOVc3bFVSYUF6SnhGTlNZa2N1RXgyNXNtNTliR1ZTMXZvWFdMTzdESUdFUXg1b0hzL2U2czJjRi9uc0dKKzJJVUFqaHljdGJCRDV1WXZKZGtyVXlIcVdmVEEzdlFydi8K
kind: Secret
metadata:
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: stored
    stored: owned
  name: stored-generated-ssh-key
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureCluster
    name: stored
    uid: e3b2a445-f941-4505-a56b-addd10d40d61
  uid: 3f1130fd-3c56-424a-af60-da3f459c91d4
type: Opaque
---
apiVersion: v1
data:
  azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  control-plane-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  worker-node-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
kind: Secret
metadata:
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: stored
    stored: owned
  name: stored-uniform-azure-json
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachinePool
    name: stored-uniform
    uid: 189e67ef-0afd-4e64-9bb5-92ffe8435880
  uid: 6a37b46d-4c5f-4bea-95c4-4397be44487c
type: Opaque
---
apiVersion: v1
data:
  azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  control-plane-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
  worker-node-azure.json: ewogICAgImNsb3VkIjogIkF6dXJlUHVibGljQ2xvdWQiLAogICAgInRlbmFudElkIjogIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMiIsCiAgICAic3Vic2NyaXB0aW9uSWQiOiAiMDAwMDAwMDAtMDAwMC0wMDAwLTAwMDItMDAwMDAwMDAwMDAxIiwKICAgICJhYWRDbGllbnRJZCI6ICIwMDAwMDAwMC0wMDAwLTAwMDAtMDAwMS0wMDAwMDAwMDAwMDMiLAogICAgImFhZENsaWVudFNlY3JldCI6ICJjbGllbnQtc2VjcmV0LW11c3Qtc3RheS1zZWNyZXQiLAogICAgInJlc291cmNlR3JvdXAiOiAic3RvcmVkIiwKICAgICJzZWN1cml0eUdyb3VwTmFtZSI6ICJzdG9yZWQtbm9kZS1uc2ciLAogICAgInNlY3VyaXR5R3JvdXBSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAibG9jYXRpb24iOiAid2VzdHVzIiwKICAgICJ2bVR5cGUiOiAidm1zcyIsCiAgICAidm5ldE5hbWUiOiAic3RvcmVkLXZuZXQiLAogICAgInZuZXRSZXNvdXJjZUdyb3VwIjogInN0b3JlZCIsCiAgICAic3VibmV0TmFtZSI6ICJzdG9yZWQtbm9kZS1zdWJuZXQiLAogICAgInJvdXRlVGFibGVOYW1lIjogInN0b3JlZC1ub2RlLXJvdXRldGFibGUiLAogICAgImxvYWRCYWxhbmNlclNrdSI6ICJTdGFuZGFyZCIsCiAgICAibG9hZEJhbGFuY2VyTmFtZSI6ICIiLAogICAgIm1heGltdW1Mb2FkQmFsYW5jZXJSdWxlQ291bnQiOiAyNTAsCiAgICAidXNlTWFuYWdlZElkZW50aXR5RXh0ZW5zaW9uIjogZmFsc2UsCiAgICAidXNlSW5zdGFuY2VNZXRhZGF0YSI6IHRydWUsCiAgICAiZW5hYmxlVm1zc0ZsZXhOb2RlcyI6IHRydWUKfQ==
kind: Secret
metadata:
  labels:
    aso.infrastructure.cluster.x-k8s.io/secret: ""
    cluster.x-k8s.io/cluster-name: stored
    stored: owned
  name: stored-worker-azure-json
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    blockOwnerDeletion: false
    controller: true
    kind: AzureMachine
    name: stored-worker
    uid: e33e86c9-e92b-4191-bcc0-4f03c9c4ef7d
  uid: ecb63b69-9637-4fc7-981f-4e01267fb8be
type: Opaque
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  finalizers:
  - cluster.cluster.x-k8s.io
  name: stored
  uid: 0940bb83-3cc9-4001-a212-fc87e7810f6d
spec:
  controlPlaneEndpoint:
    host: stored-b55bf85a.westus.cloudapp.azure.com
    port: 6443
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureCluster
    name: stored
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  finalizers:
  - machine.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
    cluster.x-k8s.io/control-plane: ""
  name: stored-cp
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: stored
    uid: 0940bb83-3cc9-4001-a212-fc87e7810f6d
  uid: 4d425513-ac62-4f0b-bbea-18cc14f59ea2
spec:
  bootstrap:
    dataSecretName: boot
  clusterName: stored
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureMachine
    name: stored-cp
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-cp
  version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  finalizers:
  - machine.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
    cluster.x-k8s.io/pool-name: stored-flexible
  name: stored-flexible-gpw8z
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachinePool
    name: stored-flexible
    uid: fe808156-6636-4f29-bdfb-07e77f84cdd8
  uid: 51d4e488-aa54-402b-a78b-e516469c7448
spec:
  bootstrap:
    dataSecretName: ""
  clusterName: stored
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureMachinePoolMachine
    name: stored-flexible-gpw8z
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-flexible-gpw8z
  version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  finalizers:
  - machine.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
    cluster.x-k8s.io/pool-name: stored-uniform
  name: stored-uniform-0
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachinePool
    name: stored-uniform
    uid: 83b95c75-fe82-4756-9eca-e0ddde37ec1e
  uid: 9c9e0611-df47-4cc9-bc22-7633a0b58436
spec:
  bootstrap:
    dataSecretName: ""
  clusterName: stored
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureMachinePoolMachine
    name: stored-uniform-0
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-uniform/virtualMachines/0
  version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  finalizers:
  - machine.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
    cluster.x-k8s.io/deployment-name: workers
  name: stored-worker
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: stored
    uid: 0940bb83-3cc9-4001-a212-fc87e7810f6d
  uid: 2e1c46f2-9984-4e5d-970f-37209a926781
spec:
  bootstrap:
    dataSecretName: boot
  clusterName: stored
  deletion:
    nodeDeletionTimeoutSeconds: 10
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureMachine
    name: stored-worker
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-worker
  version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  finalizers:
  - machinepool.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
  name: stored-flexible
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: stored
    uid: 0940bb83-3cc9-4001-a212-fc87e7810f6d
  uid: fe808156-6636-4f29-bdfb-07e77f84cdd8
spec:
  clusterName: stored
  providerIDList:
  - azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-flexible-gpw8z
  replicas: 1
  template:
    spec:
      bootstrap:
        dataSecretName: boot
      clusterName: stored
      deletion:
        nodeDeletionTimeoutSeconds: 10
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AzureMachinePool
        name: stored-flexible
      version: v1.34.1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  finalizers:
  - machinepool.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
  name: stored-uniform
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: stored
    uid: 0940bb83-3cc9-4001-a212-fc87e7810f6d
  uid: 83b95c75-fe82-4756-9eca-e0ddde37ec1e
spec:
  clusterName: stored
  providerIDList:
  - azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-uniform/virtualMachines/0
  replicas: 1
  template:
    spec:
      bootstrap:
        dataSecretName: boot
      clusterName: stored
      deletion:
        nodeDeletionTimeoutSeconds: 10
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AzureMachinePool
        name: stored-uniform
      version: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/pinned: '{"zones":[],"vnet":"stored/stored-vnet","vnetOwned":true,"vnetCIDRs":["10.0.0.0/8"],"subnets":[{"name":"stored-controlplane-subnet","role":"control-plane","cidrs":["10.0.0.0/16"],"routeTable":"stored-node-routetable"},{"name":"stored-node-subnet","role":"node","cidrs":["10.1.0.0/16"],"natGateway":"stored-node-natgw"}]}'
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - azurecluster.infrastructure.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
  name: stored
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: stored
    uid: 0940bb83-3cc9-4001-a212-fc87e7810f6d
  uid: e3b2a445-f941-4505-a56b-addd10d40d61
spec:
  controlPlaneEnabled: true
  controlPlaneEndpoint:
    host: stored-b55bf85a.westus.cloudapp.azure.com
    port: 6443
  identityRef:
    kind: AzureClusterIdentity
    name: id
  location: westus
  subscriptionID: 00000000-0000-0000-0002-000000000001
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:03:41Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:03:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: BastionHostReady
  - lastTransitionTime: "2026-12-25T10:03:35Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: LoadBalancersReady
  - lastTransitionTime: "2026-12-25T10:03:36Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: NATGatewaysReady
  - lastTransitionTime: "2026-12-25T10:03:41Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: NetworkInfrastructureReady
  - lastTransitionTime: "2026-12-25T10:03:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateDNSLinkReady
  - lastTransitionTime: "2026-12-25T10:03:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateDNSRecordReady
  - lastTransitionTime: "2026-12-25T10:03:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateDNSZoneReady
  - lastTransitionTime: "2026-12-25T10:03:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PrivateEndpointsReady
  - lastTransitionTime: "2026-12-25T10:03:34Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PublicIPsReady
  - lastTransitionTime: "2026-12-25T10:03:28Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: ResourceGroupReady
  - lastTransitionTime: "2026-12-25T10:03:33Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: RouteTablesReady
  - lastTransitionTime: "2026-12-25T10:03:37Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: SecurityGroupsReady
  - lastTransitionTime: "2026-12-25T10:03:41Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: SubnetsReady
  - lastTransitionTime: "2026-12-25T10:03:31Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: VNetReady
  - lastTransitionTime: "2026-12-25T10:03:30Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: VnetPeeringReady
  - lastTransitionTime: "2026-12-25T10:03:22Z"
    message: ""
    observedGeneration: 2
    reason: NotPaused
    status: "False"
    type: Paused
  initialization:
    provisioned: true
  observedGeneration: 2
  ready: true
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/pinned: '{"subnet":"stored-controlplane-subnet","acceleratedNetworking":true,"sshPort":22,"availabilitySet":"/subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/availabilitySets/stored_control-plane-as"}'
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - azuremachine.infrastructure.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
  name: stored-cp
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: stored-cp
    uid: 4d425513-ac62-4f0b-bbea-18cc14f59ea2
  uid: f309136b-8509-4bfe-b087-94fffd54da6b
spec:
  dataDisks:
  - diskSizeGB: 256
    nameSuffix: etcd
  identity: SystemAssigned
  osDisk:
    cachingType: None
    osType: Linux
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-cp
  vmSize: Standard_D2s_v3
status:
  addresses:
  - address: stored-cp
    type: InternalDNS
  - address: 10.0.0.4
    type: InternalIP
  conditions:
  - lastTransitionTime: "2026-12-25T10:03:59Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:03:49Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: AvailabilitySetReady
  - lastTransitionTime: "2026-12-25T10:03:56Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: BootstrapSucceeded
  - lastTransitionTime: "2026-12-25T10:03:49Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: DisksReady
  - lastTransitionTime: "2026-12-25T10:03:51Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InboundNATRulesReady
  - lastTransitionTime: "2026-12-25T10:03:53Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: NetworkInterfacesReady
  - lastTransitionTime: "2026-12-25T10:03:49Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PublicIPsReady
  - lastTransitionTime: "2026-12-25T10:03:59Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: RoleAssignmentReady
  - lastTransitionTime: "2026-12-25T10:03:56Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: VMRunning
  - lastTransitionTime: "2026-12-25T10:03:24Z"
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
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/pinned: '{"subnet":"stored-node-subnet","acceleratedNetworking":true,"availabilitySet":"/subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/availabilitySets/stored_workers-as"}'
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - azuremachine.infrastructure.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
  name: stored-worker
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: stored-worker
    uid: 2e1c46f2-9984-4e5d-970f-37209a926781
  uid: e33e86c9-e92b-4191-bcc0-4f03c9c4ef7d
spec:
  identity: None
  osDisk:
    cachingType: None
    osType: Linux
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-worker
  vmSize: Standard_D2s_v3
status:
  addresses:
  - address: stored-worker
    type: InternalDNS
  - address: 10.1.0.4
    type: InternalIP
  conditions:
  - lastTransitionTime: "2026-12-25T10:03:55Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:03:49Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: AvailabilitySetReady
  - lastTransitionTime: "2026-12-25T10:03:55Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: BootstrapSucceeded
  - lastTransitionTime: "2026-12-25T10:03:50Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: DisksReady
  - lastTransitionTime: "2026-12-25T10:03:50Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: InboundNATRulesReady
  - lastTransitionTime: "2026-12-25T10:03:52Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: NetworkInterfacesReady
  - lastTransitionTime: "2026-12-25T10:03:50Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: PublicIPsReady
  - lastTransitionTime: "2026-12-25T10:03:55Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: RoleAssignmentReady
  - lastTransitionTime: "2026-12-25T10:03:55Z"
    message: ""
    observedGeneration: 2
    reason: Ready
    status: "True"
    type: VMRunning
  - lastTransitionTime: "2026-12-25T10:03:24Z"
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
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/first-model: unknown
    aso.infrastructure.cluster.x-k8s.io/model: eea79098d5
    aso.infrastructure.cluster.x-k8s.io/pinned: '{"subnet":"stored-node-subnet","acceleratedNetworking":true,"mode":"Flexible"}'
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - machinepool.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
  name: stored-flexible
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachinePool
    name: stored-flexible
    uid: fe808156-6636-4f29-bdfb-07e77f84cdd8
  uid: 08cd3994-fe87-486c-a11d-5349390bc258
spec:
  identity: None
  location: westus
  orchestrationMode: Flexible
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-flexible
  providerIDList:
  - azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-flexible-gpw8z
  strategy:
    rollingUpdate:
      deletePolicy: Oldest
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    osDisk:
      cachingType: None
      osType: Linux
    vmSize: Standard_D2s_v3
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:04:24Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:04:08Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: RoleAssignmentReady
  - lastTransitionTime: "2026-12-25T10:04:24Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: ScaleSetDesiredReplicas
  - lastTransitionTime: "2026-12-25T10:04:08Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: ScaleSetModelUpdated
  - lastTransitionTime: "2026-12-25T10:04:08Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: ScaleSetRunning
  - lastTransitionTime: "2026-12-25T10:04:04Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  image:
    computeGallery:
      gallery: ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019
      name: capi-ubun2-2404
      version: 1.34.1
  infrastructureMachineKind: AzureMachinePoolMachine
  initialization:
    provisioned: true
  observedGeneration: 3
  provisioningState: Succeeded
  ready: true
  replicas: 1
  version: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/first-model: f615475ccf
    aso.infrastructure.cluster.x-k8s.io/model: f615475ccf
    aso.infrastructure.cluster.x-k8s.io/pinned: '{"subnet":"stored-node-subnet","acceleratedNetworking":true,"mode":"Uniform"}'
    aso.infrastructure.cluster.x-k8s.io/searched-to: "0"
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - machinepool.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/cluster-name: stored
  name: stored-uniform
  ownerReferences:
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: MachinePool
    name: stored-uniform
    uid: 83b95c75-fe82-4756-9eca-e0ddde37ec1e
  uid: 189e67ef-0afd-4e64-9bb5-92ffe8435880
spec:
  identity: None
  location: westus
  orchestrationMode: Uniform
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-uniform
  providerIDList:
  - azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-uniform/virtualMachines/0
  strategy:
    rollingUpdate:
      deletePolicy: Oldest
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    osDisk:
      cachingType: None
      osType: Linux
    vmSize: Standard_D2s_v3
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:04:25Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:04:11Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: RoleAssignmentReady
  - lastTransitionTime: "2026-12-25T10:04:25Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: ScaleSetDesiredReplicas
  - lastTransitionTime: "2026-12-25T10:04:11Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: ScaleSetModelUpdated
  - lastTransitionTime: "2026-12-25T10:04:11Z"
    message: ""
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: ScaleSetRunning
  - lastTransitionTime: "2026-12-25T10:04:04Z"
    message: ""
    observedGeneration: 3
    reason: NotPaused
    status: "False"
    type: Paused
  image:
    computeGallery:
      gallery: ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019
      name: capi-ubun2-2404
      version: 1.34.1
  infrastructureMachineKind: AzureMachinePoolMachine
  initialization:
    provisioned: true
  observedGeneration: 3
  provisioningState: Succeeded
  ready: true
  replicas: 1
  version: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePoolMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/created: "true"
    aso.infrastructure.cluster.x-k8s.io/model: eea79098d5
    aso.infrastructure.cluster.x-k8s.io/zone: ""
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - azuremachinepoolmachine.infrastructure.cluster.x-k8s.io
  labels:
    azuremachinepool.infrastructure.cluster.x-k8s.io/machine-pool: stored-flexible
    cluster.x-k8s.io/cluster-name: stored
    cluster.x-k8s.io/pool-name: stored-flexible
    stored: owned
  name: stored-flexible-gpw8z
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureMachinePool
    name: stored-flexible
    uid: 08cd3994-fe87-486c-a11d-5349390bc258
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: stored-flexible-gpw8z
    uid: 51d4e488-aa54-402b-a78b-e516469c7448
  uid: 06e2786c-7ebe-4414-ac22-527dbed570e4
spec:
  instanceID: stored-flexible-gpw8z
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachines/stored-flexible-gpw8z
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:04:23Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:04:16Z"
    message: ""
    observedGeneration: 1
    reason: NodeReady
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2026-12-25T10:04:23Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: BootstrapSucceeded
  - lastTransitionTime: "2026-12-25T10:04:08Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: DisksReady
  - lastTransitionTime: "2026-12-25T10:04:08Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: InboundNATRulesReady
  - lastTransitionTime: "2026-12-25T10:04:14Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: NetworkInterfacesReady
  - lastTransitionTime: "2026-12-25T10:04:08Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: PublicIPsReady
  - lastTransitionTime: "2026-12-25T10:04:23Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: RoleAssignmentReady
  - lastTransitionTime: "2026-12-25T10:04:23Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: VMRunning
  - lastTransitionTime: "2026-12-25T10:04:08Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  initialization:
    provisioned: true
  instanceName: stored-flexible-gpw8z
  latestModelApplied: true
  nodeRef:
    apiVersion: v1
    kind: Node
    name: stored-flexible-gpw8z
    uid: bc2cbd29-98df-4fa8-8e39-f498969c534f
  observedGeneration: 1
  provisioningState: Succeeded
  ready: true
  version: v1.34.1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePoolMachine
metadata:
  annotations:
    aso.infrastructure.cluster.x-k8s.io/model: f615475ccf
    clusterctl.cluster.x-k8s.io/block-move: "true"
  finalizers:
  - azuremachinepoolmachine.infrastructure.cluster.x-k8s.io
  labels:
    azuremachinepool.infrastructure.cluster.x-k8s.io/machine-pool: stored-uniform
    cluster.x-k8s.io/cluster-name: stored
    cluster.x-k8s.io/pool-name: stored-uniform
    stored: owned
  name: stored-uniform-0
  ownerReferences:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureMachinePool
    name: stored-uniform
    uid: 189e67ef-0afd-4e64-9bb5-92ffe8435880
  - apiVersion: cluster.x-k8s.io/v1beta2
    blockOwnerDeletion: true
    controller: true
    kind: Machine
    name: stored-uniform-0
    uid: 9c9e0611-df47-4cc9-bc22-7633a0b58436
  uid: ed9853d4-a52a-42e1-bf31-e4a7be5f4dc0
spec:
  instanceID: "0"
  providerID: azure:///subscriptions/00000000-0000-0000-0002-000000000001/resourceGroups/stored/providers/Microsoft.Compute/virtualMachineScaleSets/stored-uniform/virtualMachines/0
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:04:25Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:04:21Z"
    message: ""
    observedGeneration: 1
    reason: NodeReady
    status: "True"
    type: NodeHealthy
  - lastTransitionTime: "2026-12-25T10:04:25Z"
    message: ""
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: VMRunning
  - lastTransitionTime: "2026-12-25T10:04:22Z"
    message: ""
    observedGeneration: 1
    reason: NotPaused
    status: "False"
    type: Paused
  initialization:
    provisioned: true
  instanceName: stored-uniform000000
  latestModelApplied: true
  nodeRef:
    apiVersion: v1
    kind: Node
    name: stored-uniform000000
    uid: 64bd529a-70cf-4a95-8a93-e1f682389384
  observedGeneration: 1
  provisioningState: Succeeded
  ready: true
  version: v1.34.1
