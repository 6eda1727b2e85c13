# One subnet for both roles, one rule of the user's, and one control plane machine.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: small
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: small}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: small
spec:
  location: eastus
  subscriptionID: 00000000-0000-0000-0000-000000000000
  resourceGroup: demo
  identityRef: {kind: AzureClusterIdentity, name: id}
  networkSpec:
    apiServerLB:
      frontendIPs:
        - name: front
          publicIP: {name: pip-demo-apiserver}
    subnets:
      - name: all
        role: cluster
        securityGroup:
          securityRules:
            - name: web
              description: Ingress
              protocol: Tcp
              priority: 300
              source: "*"
              sourcePorts: "*"
              destination: "*"
              destinationPorts: "443"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: cp
  labels:
    cluster.x-k8s.io/control-plane: ""
spec:
  clusterName: small
  version: v1.33.2
  failureDomain: "3"
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: cp}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  name: cp
spec:
  vmSize: Standard_D4s_v5
  osDisk: {osType: Linux, diskSizeGB: 40}
  additionalTags: {tier: gold}
