# A patch for Argo CD's settings: kubectl -n argocd patch configmap argocd-cm --patch-file health.yaml
data:
  resource.customizations.health.infrastructure.cluster.x-k8s.io_AzureCluster: &ready |
    local working = {
      Progressing = true, Deleting = true, WaitingForCluster = true, WaitingForClusterInfrastructure = true,
      WaitingForBootstrapData = true, ExternallyManagedControlPlane = true,
    }
    local health = {status = "Progressing", message = "Waiting for the provider"}
    for _, c in ipairs(obj.status and obj.status.conditions or {}) do
      if c.type == "Paused" and c.status == "True" then
        return {status = "Suspended", message = c.message}
      end
      if c.type == "Ready" and c.observedGeneration == obj.metadata.generation then
        health.message = c.message
        if c.status == "True" then
          health.status = "Healthy"
        elseif not working[c.reason] then
          -- Any other reason is an error code.
          health.status = "Degraded"
        end
      end
    end
    return health
  resource.customizations.health.infrastructure.cluster.x-k8s.io_AzureMachine: *ready
  resource.customizations.health.infrastructure.cluster.x-k8s.io_AzureMachinePool: *ready
