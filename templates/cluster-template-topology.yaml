# A cluster made from the ClusterClass in clusterclass-default.yaml.
#
# It needs a Secret that holds a service principal's password under the key clientSecret.
# That principal has to be allowed to assign roles; the flavor service-principal does without.
# Its Nodes turn Ready once cloud-provider-azure and a CNI are installed in the new cluster.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureClusterIdentity
metadata:
  name: ${CLUSTER_IDENTITY_NAME:=cluster-identity}
  labels:
    clusterctl.cluster.x-k8s.io/move-hierarchy: "true"
spec:
  type: ServicePrincipal
  tenantID: "${AZURE_TENANT_ID}"
  clientID: "${AZURE_CLIENT_ID}"
  clientSecret:
    name: ${AZURE_CLUSTER_IDENTITY_SECRET_NAME:=cluster-identity-secret}
    namespace: ${AZURE_CLUSTER_IDENTITY_SECRET_NAMESPACE:=${NAMESPACE}}
  allowedNamespaces:
    list:
      - ${NAMESPACE}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: ${CLUSTER_NAME}
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
        - ${POD_CIDR:=192.168.0.0/16}
  topology:
    classRef:
      name: default
    version: ${KUBERNETES_VERSION}
    controlPlane:
      replicas: ${CONTROL_PLANE_MACHINE_COUNT:=1}
    workers:
      machineDeployments:
        - class: worker
          name: md-0
          replicas: ${WORKER_MACHINE_COUNT:=2}
    variables:
      - name: subscriptionID
        value: "${AZURE_SUBSCRIPTION_ID}"
      - name: location
        value: ${AZURE_LOCATION}
      - name: resourceGroup
        value: ${AZURE_RESOURCE_GROUP:=${CLUSTER_NAME}}
      - name: identityName
        value: ${CLUSTER_IDENTITY_NAME:=cluster-identity}
      - name: controlPlaneMachineType
        value: ${AZURE_CONTROL_PLANE_MACHINE_TYPE:=Standard_D2s_v5}
      - name: workerMachineType
        value: ${AZURE_NODE_MACHINE_TYPE:=Standard_D2s_v5}
      - name: sshPublicKey
        value: ${AZURE_SSH_PUBLIC_KEY_B64:=""}
      - name: managedIdentity
        value: true
