# Patches and entries of a cluster, a machine and a pool, which name each other.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: more}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: more}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: more}
spec:
  subscriptionID: 00000000-0000-0000-0000-000000000001
  location: eastus
  identityRef: {kind: AzureClusterIdentity, name: id}
  controlPlaneEnabled: false
  networkSpec:
    subnets: [{name: all, role: cluster}]
  patches:
  - target: {kind: VirtualNetworksSubnet, name: all}
    patch: {spec: {serviceEndpoints: [{service: Microsoft.Storage}]}}
  resources:
  - {apiVersion: network.azure.com/v20250301, kind: ApplicationSecurityGroup, metadata: {name: web}}
  - apiVersion: authorization.azure.com/v20220401
    kind: RoleAssignment
    metadata: {name: reader}
    spec: {owner: {armId: "$(subnet:all)"}, principalId: 00000000-0000-0000-0000-00000000000a, roleDefinitionReference: {wellKnownName: Reader}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: more-vm}
spec:
  clusterName: more
  version: v1.34.1
  failureDomain: "1"
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: more-vm}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: more-vm}
spec:
  vmSize: Standard_D2s_v3
  osDisk: {osType: Linux}
  patches:
  - target: {kind: NetworkInterface, name: $(name)-nic}
    patch: {spec: {ipConfigurations: [{name: pipConfig, applicationSecurityGroups: [{reference: {group: network.azure.com, kind: ApplicationSecurityGroup, name: web}}]}]}}
  resources:
  - {apiVersion: compute.azure.com/v20220301, kind: VirtualMachinesExtension, metadata: {name: agent}, spec: {owner: {armId: $(self)}, publisher: a, type: b}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: more-pool}
spec:
  clusterName: more
  template:
    spec:
      clusterName: more
      version: v1.34.1
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachinePool, name: more-pool}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata: {name: more-pool}
spec:
  orchestrationMode: Flexible
  template: {vmSize: Standard_D2s_v3, osDisk: {osType: Linux}}
  patches:
  - target: {kind: NetworkInterface, name: $(name)-nic}
    patch: {spec: {networkSecurityGroup: {reference: {group: network.azure.com, kind: NetworkSecurityGroup, name: nsg}}}}
  resources:
  - {apiVersion: network.azure.com/v20250301, kind: NetworkSecurityGroup, metadata: {name: nsg}}
