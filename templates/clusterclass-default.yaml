# The class behind cluster-template-topology.yaml: a kubeadm cluster on virtual machines, with a public API endpoint.
#
# A Cluster's name may have at most 38 characters, because its AzureCluster's has 6 more and is limited to 44.
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: default
spec:
  infrastructure:
    templateRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: AzureClusterTemplate
      name: default
  controlPlane:
    templateRef:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlaneTemplate
      name: default-control-plane
    machineInfrastructure:
      templateRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
        kind: AzureMachineTemplate
        name: default-control-plane-vm
  workers:
    machineDeployments:
      - class: worker
        bootstrap:
          templateRef:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            name: default-worker
        infrastructure:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachineTemplate
            name: default-worker-vm
    machinePools:
      - class: pool
        bootstrap:
          templateRef:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            name: default-worker
        infrastructure:
          templateRef:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachinePoolTemplate
            name: default-pool
  variables:
    - name: subscriptionID
      required: true
      schema:
        openAPIV3Schema:
          type: string
          description: The Azure subscription.
    - name: location
      required: true
      schema:
        openAPIV3Schema:
          type: string
          description: The Azure region.
    - name: resourceGroup
      required: false
      schema:
        openAPIV3Schema:
          type: string
          description: The resource group. It defaults to the AzureCluster's name.
          default: ""
    - name: identityName
      required: false
      schema:
        openAPIV3Schema:
          type: string
          description: An AzureClusterIdentity in the Cluster's namespace.
          default: cluster-identity
    - name: controlPlaneMachineType
      required: false
      schema:
        openAPIV3Schema:
          type: string
          description: The VM size of the control plane.
          default: Standard_D2s_v5
    - name: workerMachineType
      required: false
      schema:
        openAPIV3Schema:
          type: string
          description: The VM size of the workers. A deployment or a pool can override it.
          default: Standard_D2s_v5
    - name: sshPublicKey
      required: false
      schema:
        openAPIV3Schema:
          type: string
          description: A public key for the user capi, plain or in base64. By default nobody can log in.
          default: ""
    - name: poolOrchestrationMode
      required: false
      schema:
        openAPIV3Schema:
          type: string
          description: The mode of the pools' scale sets.
          enum: [Flexible, Uniform]
          default: Flexible
    - name: additionalTags
      required: false
      schema:
        openAPIV3Schema:
          type: object
          description: Tags for every Azure resource of the cluster.
          additionalProperties: {type: string}
    - name: vnet
      required: false
      schema:
        openAPIV3Schema:
          type: object
          description: The AzureCluster's spec.networkSpec.vnet.
          x-kubernetes-preserve-unknown-fields: true
    - name: subnets
      required: false
      schema:
        openAPIV3Schema:
          type: array
          description: The AzureCluster's spec.networkSpec.subnets, in place of control-plane-subnet and node-subnet.
          maxItems: 256
          items:
            type: object
            x-kubernetes-preserve-unknown-fields: true
    - name: managedIdentity
      required: false
      schema:
        openAPIV3Schema:
          type: boolean
          description: Gives the machines a managed identity in place of the cluster's secret. It needs resourceGroup.
          default: false
    - name: patches
      required: false
      schema:
        openAPIV3Schema:
          type: array
          description: The AzureCluster's spec.patches.
          maxItems: 64
          items:
            type: object
            x-kubernetes-preserve-unknown-fields: true
    - name: resources
      required: false
      schema:
        openAPIV3Schema:
          type: array
          description: The AzureCluster's spec.resources.
          maxItems: 254
          items:
            type: object
            x-kubernetes-preserve-unknown-fields: true
  patches:
    - name: cluster
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureClusterTemplate
            matchResources:
              infrastructureCluster: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/subscriptionID
              valueFrom:
                variable: subscriptionID
            - op: add
              path: /spec/template/spec/location
              valueFrom:
                variable: location
            - op: add
              path: /spec/template/spec/identityRef/name
              valueFrom:
                variable: identityName
    - name: resourceGroup
      enabledIf: "{{ if .resourceGroup }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureClusterTemplate
            matchResources:
              infrastructureCluster: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/resourceGroup
              valueFrom:
                variable: resourceGroup
    - name: additionalTags
      enabledIf: "{{ if .additionalTags }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureClusterTemplate
            matchResources:
              infrastructureCluster: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/additionalTags
              valueFrom:
                variable: additionalTags
    - name: vnet
      enabledIf: "{{ if .vnet }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureClusterTemplate
            matchResources:
              infrastructureCluster: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/networkSpec/vnet
              valueFrom:
                variable: vnet
    - name: subnets
      enabledIf: "{{ if .subnets }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureClusterTemplate
            matchResources:
              infrastructureCluster: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/networkSpec/subnets
              valueFrom:
                variable: subnets
    - name: patches
      enabledIf: "{{ if .patches }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureClusterTemplate
            matchResources:
              infrastructureCluster: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/patches
              valueFrom:
                variable: patches
    - name: resources
      enabledIf: "{{ if or .resources .managedIdentity }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureClusterTemplate
            matchResources:
              infrastructureCluster: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/resources
              valueFrom:
                template: |
                  {{- range .resources }}
                  - {{ toJson . }}
                  {{- end }}
                  {{- if .managedIdentity }}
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
                  {{- end }}
    - name: managedIdentity
      enabledIf: "{{ if .managedIdentity }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachineTemplate
            matchResources:
              controlPlane: true
              machineDeploymentClass:
                names: [worker]
          jsonPatches:
            - op: add
              path: /spec/template/spec/identity
              value: UserAssigned
            - op: add
              path: /spec/template/spec/userAssignedIdentities
              valueFrom:
                template: |
                  - providerID: azure:///subscriptions/{{ .subscriptionID }}/resourceGroups/{{ .resourceGroup }}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{{ .builtin.cluster.name }}-nodes
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachinePoolTemplate
            matchResources:
              machinePoolClass:
                names: [pool]
          jsonPatches:
            - op: add
              path: /spec/template/spec/identity
              value: UserAssigned
            - op: add
              path: /spec/template/spec/userAssignedIdentities
              valueFrom:
                template: |
                  - providerID: azure:///subscriptions/{{ .subscriptionID }}/resourceGroups/{{ .resourceGroup }}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{{ .builtin.cluster.name }}-nodes
    - name: pools
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachinePoolTemplate
            matchResources:
              machinePoolClass:
                names: [pool]
          jsonPatches:
            - op: add
              path: /spec/template/spec/orchestrationMode
              valueFrom:
                variable: poolOrchestrationMode
            - op: add
              path: /spec/template/spec/template/vmSize
              valueFrom:
                variable: workerMachineType
    - name: machineTypes
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachineTemplate
            matchResources:
              controlPlane: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/vmSize
              valueFrom:
                variable: controlPlaneMachineType
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachineTemplate
            matchResources:
              machineDeploymentClass:
                names: [worker]
          jsonPatches:
            - op: add
              path: /spec/template/spec/vmSize
              valueFrom:
                variable: workerMachineType
    - name: sshPublicKey
      enabledIf: "{{ if .sshPublicKey }}true{{ end }}"
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachineTemplate
            matchResources:
              controlPlane: true
              machineDeploymentClass:
                names: [worker]
          jsonPatches:
            - op: add
              path: /spec/template/spec/sshPublicKey
              valueFrom:
                variable: sshPublicKey
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
            kind: AzureMachinePoolTemplate
            matchResources:
              machinePoolClass:
                names: [pool]
          jsonPatches:
            - op: add
              path: /spec/template/spec/template/sshPublicKey
              valueFrom:
                variable: sshPublicKey
    # Each AzureMachineTemplate and AzureMachinePool has a Secret with azure.json, named after it.
    - name: cloudProvider
      definitions:
        - selector:
            apiVersion: controlplane.cluster.x-k8s.io/v1beta2
            kind: KubeadmControlPlaneTemplate
            matchResources:
              controlPlane: true
          jsonPatches:
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/files
              valueFrom:
                template: |
                  - path: /etc/kubernetes/azure.json
                    owner: root:root
                    permissions: "0600"
                    contentFrom:
                      secret:
                        name: "{{ .builtin.controlPlane.machineTemplate.infrastructureRef.name }}-azure-json"
                        key: control-plane-azure.json
            - op: add
              path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/controllerManager/extraArgs/-
              valueFrom:
                template: '{name: cluster-name, value: "{{ .builtin.cluster.name }}"}'
        - selector:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            matchResources:
              machineDeploymentClass:
                names: [worker]
          jsonPatches:
            - op: add
              path: /spec/template/spec/files
              valueFrom:
                template: |
                  - path: /etc/kubernetes/azure.json
                    owner: root:root
                    permissions: "0600"
                    contentFrom:
                      secret:
                        name: "{{ .builtin.machineDeployment.infrastructureRef.name }}-azure-json"
                        key: worker-node-azure.json
        - selector:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            matchResources:
              machinePoolClass:
                names: [pool]
          jsonPatches:
            - op: add
              path: /spec/template/spec/files
              valueFrom:
                template: |
                  - path: /etc/kubernetes/azure.json
                    owner: root:root
                    permissions: "0600"
                    contentFrom:
                      secret:
                        name: "{{ .builtin.machinePool.infrastructureRef.name }}-azure-json"
                        key: worker-node-azure.json
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureClusterTemplate
metadata:
  name: default
spec:
  template:
    spec:
      location: ""
      identityRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
        kind: AzureClusterIdentity
      networkSpec:
        subnets:
          - name: control-plane-subnet
            role: control-plane
          - name: node-subnet
            role: node
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata:
  name: default-control-plane-vm
spec:
  template:
    spec:
      vmSize: Standard_D2s_v5
      osDisk:
        osType: Linux
        diskSizeGB: 128
      dataDisks:
        - nameSuffix: etcddisk
          lun: 0
          diskSizeGB: 256
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata:
  name: default-control-plane
spec:
  template:
    spec:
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
        clusterConfiguration:
          controllerManager:
            extraArgs:
              - {name: cloud-provider, value: external}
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
  name: default-worker-vm
spec:
  template:
    spec:
      vmSize: Standard_D2s_v5
      osDisk:
        osType: Linux
        diskSizeGB: 128
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePoolTemplate
metadata:
  name: default-pool
spec:
  template:
    spec:
      template:
        vmSize: Standard_D2s_v5
        osDisk:
          osType: Linux
          diskSizeGB: 128
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: default-worker
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: '{{ ds.meta_data["local_hostname"] }}'
          kubeletExtraArgs:
            - {name: cloud-provider, value: external}
