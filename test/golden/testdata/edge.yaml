# A public cluster in an edge zone, in a vnet that exists. It is rendered with the APIServerILB gate on.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: edge}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: edge}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: edge}
spec:
  subscriptionID: 00000000-0000-0000-0000-000000000001
  location: eastus
  extendedLocation: {name: atlanta, type: EdgeZone}
  identityRef: {kind: AzureClusterIdentity, name: id}
  networkSpec:
    vnet: {name: hub-vnet, resourceGroup: hub, mustExist: true, cidrBlocks: [172.30.0.0/16],
      id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet}
    subnets: [{name: all, role: cluster, cidrBlocks: [172.30.0.0/24]}]
    apiServerLB:
      frontendIPs:
      - name: front
        publicIP: {name: edge-api, dnsName: edge-api.eastus.cloudapp.azure.com, ipTags: [{type: RoutingPreference, tag: Internet}]}
      - {name: inner, privateIP: 172.30.0.100}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: edge-cp, labels: {cluster.x-k8s.io/control-plane: ""}}
spec:
  clusterName: edge
  version: v1.34.1
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: edge-cp}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: edge-cp}
spec:
  vmSize: Standard_D2s_v3
  osDisk: {osType: Linux}
