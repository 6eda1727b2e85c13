crds: {enabled: true}
livenessProbe: {enabled: false} # The command in hack/install/certmanager serves none for the controller.
startupapicheck: {enabled: false}
image: {repository: localhost/cert-manager-controller, tag: test}
cainjector:
  image: {repository: localhost/cert-manager-cainjector, tag: test}
webhook:
  image: {repository: localhost/cert-manager-webhook, tag: test}
