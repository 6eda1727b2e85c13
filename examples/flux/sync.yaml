# Apply this to the management cluster, with the url of your copy of this folder.
apiVersion: v1
kind: Namespace
metadata:
  name: clusters
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: fleet
  namespace: flux-system
spec:
  interval: 1m
  url: https://git.example.com/platform/fleet
  ref:
    branch: main
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: prod
  namespace: flux-system
spec:
  interval: 10m
  timeout: 30m
  path: ./clusters/prod
  prune: true
  wait: true
  sourceRef:
    kind: GitRepository
    name: fleet
  healthCheckExprs:
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureCluster
    current: &ready >-
      status.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && c.observedGeneration == metadata.generation)
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureMachinePool
    current: *ready
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    current: >-
      status.conditions.exists(c, c.type == 'Available' && c.status == 'True' && c.observedGeneration == metadata.generation)
