apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: clusters
resources:
- cluster.yaml
# Only a person deletes the cluster or what its deletion needs: a lost file must not.
patches:
- target:
    kind: Cluster|AzureCluster|AzureClusterIdentity|KubeadmControlPlane
  patch: |-
    - op: add
      path: /metadata/annotations
      value:
        argocd.argoproj.io/sync-options: Prune=false,Delete=false
