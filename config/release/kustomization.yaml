# The components for clusterctl, which fills in the variables. They have the names that CAPZ gave them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../default
patches:
- target:
    kind: Deployment
  patch: |-
    - op: add
      path: /spec/template/spec/containers/0/args/-
      value: --diagnostics-address=${CAPZ_DIAGNOSTICS_ADDRESS:=:8443}
    - op: add
      path: /spec/template/spec/containers/0/args/-
      value: --insecure-diagnostics=${CAPZ_INSECURE_DIAGNOSTICS:=false}
    - op: add
      path: /spec/template/spec/containers/0/args/-
      value: --feature-gates=MachinePool=${EXP_MACHINE_POOL:=true},EdgeZone=${EXP_EDGEZONE:=false},APIServerILB=${EXP_APISERVER_ILB:=false},LiveTags=${EXP_LIVE_TAGS:=false},SkipMachinePoolModelReconciliation=${EXP_SKIP_MACHINE_POOL_MODEL_RECONCILIATION:=false}
