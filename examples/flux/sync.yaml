# Apply this to the management cluster, with the url of your copy of this folder.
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
  deletionPolicy: Orphan # Deleting this Kustomization deletes no machine.
  wait: true
  sourceRef:
    kind: GitRepository
    name: fleet
  # Flux evaluates these only once status.observedGeneration has caught up with the spec.
  healthCheckExprs:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    current: >-
      status.conditions.exists(c, c.type == 'Available' && c.status == 'True') &&
      !status.conditions.exists(c, c.type in ['RollingOut', 'ScalingUp', 'ScalingDown', 'Deleting'] && c.status == 'True')

  # Every machine is up to date and available, and no old one is left.
  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    current: &rolledOut >-
      [status.?replicas, status.?upToDateReplicas, status.?availableReplicas].all(count, count.orValue(0) == spec.replicas)
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    current: *rolledOut
  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachinePool
    current: *rolledOut

  # Stalled means that a person has to act. An AKS kind stays Ready through an edit, and is Reconciling meanwhile.
  - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureCluster
    failed: &stalled >-
      status.conditions.exists(c, c.type == 'Stalled' && c.status == 'True')
    current: &applied >-
      status.conditions.exists(c, c.type == 'Ready' && c.status == 'True') &&
      !status.conditions.exists(c, c.type == 'Reconciling' && c.status == 'True')
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachine, failed: *stalled, current: *applied}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachinePool, failed: *stalled, current: *applied}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedCluster, failed: *stalled, current: *applied}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedControlPlane, failed: *stalled, current: *applied}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedMachinePool, failed: *stalled, current: *applied}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedCluster, failed: *stalled, current: *applied}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane, failed: *stalled, current: *applied}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePool, failed: *stalled, current: *applied}
