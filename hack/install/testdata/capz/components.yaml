apiVersion: v1
kind: Namespace
metadata:
  name: capz-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: capz-manager-role
rules:
- {apiGroups: [infrastructure.cluster.x-k8s.io], resources: [azureclusters], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: capz-manager-rolebinding
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: capz-manager-role}
subjects:
- {kind: ServiceAccount, namespace: capz-system, name: default}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: capz-controller-manager
  namespace: capz-system
spec:
  selector:
    matchLabels: {control-plane: capz-controller-manager}
  template:
    metadata:
      labels: {control-plane: capz-controller-manager}
    spec:
      containers:
      - {name: manager, image: "localhost/pause:test"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: azureserviceoperator-controller-manager
  namespace: capz-system
spec:
  selector:
    matchLabels: {control-plane: azureserviceoperator-controller-manager}
  template:
    metadata:
      labels: {control-plane: azureserviceoperator-controller-manager}
    spec:
      containers:
      - {name: manager, image: "localhost/pause:test"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: capz-mutating-webhook-configuration
webhooks:
- name: mutating.infrastructure.cluster.x-k8s.io
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {namespace: capz-system, name: capz-webhook-service}
  rules:
  - {apiGroups: [infrastructure.cluster.x-k8s.io], apiVersions: [v1beta1], resources: ["*"], operations: [CREATE, UPDATE]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: capz-validating-webhook-configuration
webhooks:
- name: validating.infrastructure.cluster.x-k8s.io
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {namespace: capz-system, name: capz-webhook-service}
  rules:
  - {apiGroups: [infrastructure.cluster.x-k8s.io], apiVersions: [v1beta1], resources: ["*"], operations: [CREATE, UPDATE]}
