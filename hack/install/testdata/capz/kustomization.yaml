# What stands in for CAPZ: the objects that replacing it has to get past, under CAPZ's names. Its pods do nothing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../../../config/crd
- components.yaml
patches:
- target:
    kind: CustomResourceDefinition
  patch: |-
    - op: add
      path: /metadata/annotations/cert-manager.io~1inject-ca-from
      value: capz-system/capz-serving-cert
    - op: add
      path: /spec/conversion
      value:
        strategy: Webhook
        webhook:
          conversionReviewVersions: [v1]
          clientConfig:
            service: {namespace: capz-system, name: capz-webhook-service, path: /convert}
