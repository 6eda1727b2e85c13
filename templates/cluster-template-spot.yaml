# A kubeadm cluster whose workers are spot VMs. One that Azure evicts is replaced.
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
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureCluster
    name: ${CLUSTER_NAME}
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: ${CLUSTER_NAME}-control-plane
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: ${CLUSTER_NAME}
spec:
  subscriptionID: "${AZURE_SUBSCRIPTION_ID}"
  location: ${AZURE_LOCATION}
  resourceGroup: ${AZURE_RESOURCE_GROUP:=${CLUSTER_NAME}}
  identityRef:
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureClusterIdentity
    name: ${CLUSTER_IDENTITY_NAME:=cluster-identity}
  networkSpec:
    vnet:
      name: ${AZURE_VNET_NAME:=${CLUSTER_NAME}-vnet}
    subnets:
      - name: control-plane-subnet
        role: control-plane
      - name: node-subnet
        role: node
  # The nodes sign in to Azure with this identity, so they hold no secret.
  resources:
    - apiVersion: managedidentity.azure.com/v1api20230131
      kind: UserAssignedIdentity
      metadata:
        name: nodes
      spec:
        azureName: $(cluster)-nodes
        operatorSpec:
          configMaps:
            principalId: {name: $(cluster)-nodes, key: principalId}
    - apiVersion: authorization.azure.com/v20220401
      kind: RoleAssignment
      metadata:
        name: nodes-contributor
      spec:
        owner:
          armId: $(group)
        roleDefinitionReference: # Contributor
          armId: $(subscription)/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
        principalType: ServicePrincipal
        principalIdFromConfig: {name: $(cluster)-nodes, key: principalId}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  template:
    spec:
      vmSize: ${AZURE_CONTROL_PLANE_MACHINE_TYPE:=Standard_D2s_v5}
      sshPublicKey: ${AZURE_SSH_PUBLIC_KEY_B64:=""}
      osDisk:
        osType: Linux
        diskSizeGB: 128
      dataDisks:
        - nameSuffix: etcddisk
          lun: 0
          diskSizeGB: 256
      identity: UserAssigned
      userAssignedIdentities:
        - providerID: azure:///subscriptions/${AZURE_SUBSCRIPTION_ID}/resourceGroups/${AZURE_RESOURCE_GROUP:=${CLUSTER_NAME}}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${CLUSTER_NAME}-nodes
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: ${CLUSTER_NAME}-control-plane
spec:
  version: ${KUBERNETES_VERSION}
  replicas: ${CONTROL_PLANE_MACHINE_COUNT:=1}
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AzureMachineTemplate
        name: ${CLUSTER_NAME}-control-plane
  kubeadmConfigSpec:
    # etcd gets the data disk to itself, so that nothing else slows its writes.
    diskSetup:
      partitions:
        - device: /dev/disk/azure/scsi1/lun0
          tableType: gpt
          layout: true
          overwrite: false
      filesystems:
        - device: /dev/disk/azure/scsi1/lun0
          label: etcd
          filesystem: ext4
    mounts:
      - [LABEL=etcd, /var/lib/etcddisk]
    files:
      - path: /etc/kubernetes/azure.json
        owner: root:root
        permissions: "0600"
        contentFrom:
          secret:
            name: ${CLUSTER_NAME}-control-plane-azure-json
            key: control-plane-azure.json
    clusterConfiguration:
      controllerManager:
        extraArgs:
          - {name: cloud-provider, value: external}
          - {name: cluster-name, value: "${CLUSTER_NAME}"}
          - {name: allocate-node-cidrs, value: "false"} # The cloud provider does that.
      etcd:
        local:
          dataDir: /var/lib/etcddisk/etcd # kubeadm wants an empty folder, and the disk's root has lost+found.
    initConfiguration:
      nodeRegistration:
        name: '{{ ds.meta_data["local_hostname"] }}'
        kubeletExtraArgs:
          - {name: cloud-provider, value: external}
    joinConfiguration:
      nodeRegistration:
        name: '{{ ds.meta_data["local_hostname"] }}'
        kubeletExtraArgs:
          - {name: cloud-provider, value: external}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  template:
    spec:
      vmSize: ${AZURE_NODE_MACHINE_TYPE:=Standard_D2s_v5}
      spotVMOptions:
        evictionPolicy: Delete
        maxPrice: "${AZURE_SPOT_MAX_PRICE:=-1}" # US dollars an hour; -1 pays up to the regular price.
      sshPublicKey: ${AZURE_SSH_PUBLIC_KEY_B64:=""}
      osDisk:
        osType: Linux
        diskSizeGB: 128
      identity: UserAssigned
      userAssignedIdentities:
        - providerID: azure:///subscriptions/${AZURE_SUBSCRIPTION_ID}/resourceGroups/${AZURE_RESOURCE_GROUP:=${CLUSTER_NAME}}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${CLUSTER_NAME}-nodes
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  template:
    spec:
      files:
        - path: /etc/kubernetes/azure.json
          owner: root:root
          permissions: "0600"
          contentFrom:
            secret:
              name: ${CLUSTER_NAME}-md-0-azure-json
              key: worker-node-azure.json
      joinConfiguration:
        nodeRegistration:
          name: '{{ ds.meta_data["local_hostname"] }}'
          kubeletExtraArgs:
            - {name: cloud-provider, value: external}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  clusterName: ${CLUSTER_NAME}
  replicas: ${WORKER_MACHINE_COUNT:=2}
  selector:
    matchLabels: {}
  template:
    spec:
      clusterName: ${CLUSTER_NAME}
      version: ${KUBERNETES_VERSION}
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: ${CLUSTER_NAME}-md-0
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AzureMachineTemplate
        name: ${CLUSTER_NAME}-md-0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  clusterName: ${CLUSTER_NAME}
  selector:
    matchLabels:
      cluster.x-k8s.io/deployment-name: ${CLUSTER_NAME}-md-0
  checks:
    unhealthyNodeConditions:
      - {type: Ready, status: Unknown, timeoutSeconds: 300}
      - {type: Ready, status: "False", timeoutSeconds: 300}
