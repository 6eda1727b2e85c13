# Kustomize does not rename these references, so they hold the names that config/default gives.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: selfsigned-issuer
  namespace: system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: serving-cert
  namespace: system
spec:
  dnsNames:
  - capaso-webhook-service.capaso-system.svc
  - capaso-webhook-service.capaso-system.svc.cluster.local
  subject:
    organizations: [cluster-api-provider-aso]
  issuerRef:
    kind: Issuer
    name: capaso-selfsigned-issuer
  secretName: capaso-webhook-service-cert
---
# With it Prometheus can tell that it gives its token to the manager.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: metrics-cert
  namespace: system
spec:
  dnsNames:
  - capaso-metrics-service.capaso-system.svc
  - capaso-metrics-service.capaso-system.svc.cluster.local
  subject:
    organizations: [cluster-api-provider-aso]
  issuerRef:
    kind: Issuer
    name: capaso-selfsigned-issuer
  secretName: capaso-metrics-service-cert
