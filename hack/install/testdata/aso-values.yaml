image: {repository: "localhost/aso:test"}
# These spare a small machine.
replicaCount: 1
go: {memLimit: ""}
probes:
  startup: {periodSeconds: 2, failureThreshold: 150}
  readiness: {periodSeconds: 2, timeoutSeconds: 10}
  liveness: {timeoutSeconds: 10}
