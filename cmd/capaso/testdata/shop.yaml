# A cluster with one of most things. Its region has no zones, so its machines have availability sets.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: shop}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: shop
spec:
  subscriptionID: 00000000-0000-0000-0000-000000000001
  location: westus
  resourceGroup: shop
  identityRef: {kind: AzureClusterIdentity, name: id}
  additionalTags:
    team: web
  networkSpec:
    nodeOutboundLB:
      frontendIPsCount: 1
    subnets:
    - {name: cp, role: control-plane}
    - {name: spare, role: node}
    - name: nodes
      role: node
      securityGroup:
        securityRules:
        - {name: mail, description: mail, priority: 301, protocol: Tcp, direction: Inbound,
          source: "*", sourcePorts: "*", destination: "*", destinationPorts: "25"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: shop-cp
  labels:
    cluster.x-k8s.io/control-plane: ""
spec:
  clusterName: shop
  version: v1.34.1
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: shop-cp}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  name: shop-cp
spec:
  vmSize: Standard_D2s_v3
  osDisk: {osType: Linux}
  vmExtensions:
  - name: CustomScript
    publisher: Microsoft.Azure.Extensions
    version: "2.1"
    protectedSettings:
      commandToExecute: register --token=hunter2 ${HOSTNAME}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: shop-md
spec:
  clusterName: shop
  replicas: 1
  selector:
    matchLabels: {}
  template:
    spec:
      clusterName: shop
      version: v1.34.1
      bootstrap: {dataSecretName: boot}
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AzureMachineTemplate
        name: shop-small # in use
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata:
  name: shop-small
spec:
  template:
    spec:
      vmSize: Standard_D2s_v4
      osDisk: {osType: Linux}
      networkInterfaces: [{subnetName: nodes}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata:
  name: shop-large
spec:
  template:
    spec:
      vmSize: Standard_D8s_v4
      osDisk: {osType: Linux}
      networkInterfaces: [{subnetName: nodes}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: shop-pool
spec:
  clusterName: shop
  replicas: 2
  template:
    spec:
      clusterName: shop
      version: v1.34.1
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachinePool, name: shop-pool}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata:
  name: shop-pool
spec:
  location: westus
  template:
    vmSize: Standard_D2s_v5
    osDisk: {osType: Linux}
    networkInterfaces: [{subnetName: nodes}]
