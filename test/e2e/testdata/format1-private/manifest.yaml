apiVersion: v1
kind: Secret
metadata: {name: sp}
stringData: {clientSecret: recorded}
---
apiVersion: v1
kind: Secret
metadata: {name: boot}
stringData: {value: "#cloud-config"}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureClusterIdentity
metadata: {name: id}
spec:
  type: ServicePrincipal
  tenantID: 00000000-0000-0000-0000-000000000002
  clientID: 00000000-0000-0000-0002-000000000002
  clientSecret: {name: sp, namespace: recorded}
  allowedNamespaces: {}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: inner}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: inner}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: inner}
spec:
  location: eastus
  subscriptionID: 00000000-0000-0000-0002-000000000002
  identityRef: {kind: AzureClusterIdentity, name: id}
  networkSpec:
    apiServerLB: {type: Internal}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: inner-cp, labels: {cluster.x-k8s.io/control-plane: ""}}
spec:
  clusterName: inner
  version: v1.34.1
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: inner-cp}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: inner-cp, labels: {cluster.x-k8s.io/cluster-name: inner}}
spec:
  vmSize: Standard_D2s_v3
  osDisk: {osType: Linux}
