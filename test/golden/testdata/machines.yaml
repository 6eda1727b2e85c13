# Machines and pools that between them set every field. Some fields exclude others, so there are four of each.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: vms}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: vms}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: vms}
spec:
  subscriptionID: 00000000-0000-0000-0000-000000000001
  location: eastus
  identityRef: {kind: AzureClusterIdentity, name: id}
  networkSpec:
    subnets: [{name: all, role: cluster}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: full, labels: {cluster.x-k8s.io/control-plane: ""}}
spec:
  clusterName: vms
  version: v1.34.1
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: full}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: full}
spec:
  vmSize: Standard_D4s_v5
  sshPublicKey: c3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUFBQkFnTUVCUVlIQ0FrS0N3d05EZzhRRVJJVEZCVVdGeGdaR2hzY0hSNGY=
  additionalCapabilities: {ultraSSDEnabled: true}
  disableVMBootstrapExtension: false
  image:
    marketplace: {publisher: acme, offer: linux, sku: lts, version: 1.2.3, thirdPartyImage: true}
  osDisk:
    osType: Linux
    diskSizeGB: 64
    cachingType: ReadWrite
    managedDisk:
      storageAccountType: Premium_LRS
      diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/os}
  dataDisks:
  - nameSuffix: data
    lun: 3
    diskSizeGB: 256
    cachingType: ReadOnly
    managedDisk:
      storageAccountType: StandardSSD_LRS
      diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/data}
  diagnostics:
    boot: {storageAccountType: UserManaged, userManaged: {storageAccountURI: "https://store.blob.core.windows.net/"}}
  networkInterfaces:
  - {subnetName: all, privateIPConfigs: 2, acceleratedNetworking: true}
  - {subnetName: all, acceleratedNetworking: false}
  securityProfile: {securityType: TrustedLaunch, encryptionAtHost: true, uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}}
  vmExtensions:
  - {name: CustomScript, publisher: Microsoft.Azure.Extensions, version: "2.1", settings: {timestamp: "1"}, protectedSettings: {commandToExecute: register}}
  identity: SystemAssigned
  systemAssignedIdentityRole:
    name: 11111111-1111-1111-1111-111111111111
    scope: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub
    definitionID: /subscriptions/00000000-0000-0000-0000-000000000001/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7
  providerID: azure:///subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/vms/providers/Microsoft.Compute/virtualMachines/full
  failureDomain: "2"
  additionalTags: {tier: gold}
  allocatePublicIP: true
  enableIPForwarding: true
  dnsServers: [10.0.0.53]
  capacityReservationGroupID: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/capacityReservationGroups/reserved
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: confidential}
spec:
  clusterName: vms
  version: v1.34.1
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: confidential}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: confidential}
spec:
  vmSize: Standard_DC4as_v5
  image:
    computeGallery: {gallery: images, name: node, version: 1.0.0, subscriptionID: 00000000-0000-0000-0000-000000000002, resourceGroup: hub,
      plan: {publisher: acme, offer: linux, sku: cvm}}
  securityProfile: {securityType: ConfidentialVM, uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}}
  osDisk:
    osType: Linux
    managedDisk:
      storageAccountType: Premium_LRS
      securityProfile:
        securityEncryptionType: DiskWithVMGuestState
        diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/guest}
  dataDisks:
  - nameSuffix: data
    diskSizeGB: 32
    managedDisk:
      securityProfile:
        securityEncryptionType: DiskWithVMGuestState
        diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/guest-data}
  identity: UserAssigned
  userAssignedIdentities: [{providerID: "azure:///subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.ManagedIdentity/userAssignedIdentities/nodes"}]
  disableExtensionOperations: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: spot}
spec:
  clusterName: vms
  version: v1.34.1
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: spot}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: spot}
spec:
  vmSize: Standard_D4ds_v5
  subnetName: all
  acceleratedNetworking: false
  spotVMOptions: {maxPrice: "0.25", evictionPolicy: Delete}
  image:
    sharedGallery: {gallery: images, name: node, version: 1.0.0, subscriptionID: 00000000-0000-0000-0000-000000000002, resourceGroup: hub,
      publisher: acme, offer: linux, sku: lts}
  osDisk: {osType: Linux, cachingType: ReadOnly, diffDiskSettings: {option: Local, placement: ResourceDisk}}
  identity: SystemAssigned
  roleAssignmentName: 22222222-2222-2222-2222-222222222221
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: windows}
spec:
  clusterName: vms
  version: v1.34.1
  bootstrap: {dataSecretName: boot}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: windows}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: windows}
spec:
  vmSize: Standard_D4s_v3
  image: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/images/windows}
  osDisk: {osType: Windows}
  virtualMachineScaleSetID: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/virtualMachineScaleSets/shared
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: full-pool}
spec:
  clusterName: vms
  replicas: 2
  failureDomains: ["1", "2"]
  template:
    spec:
      clusterName: vms
      version: v1.34.1
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachinePool, name: full-pool}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata: {name: full-pool}
spec:
  location: eastus
  orchestrationMode: Uniform
  providerID: azure:///subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/vms/providers/Microsoft.Compute/virtualMachineScaleSets/full-pool
  providerIDList: ["azure:///subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/vms/providers/Microsoft.Compute/virtualMachineScaleSets/full-pool/virtualMachines/0"]
  additionalTags: {tier: silver}
  platformFaultDomainCount: 1
  zoneBalance: true
  strategy: {type: RollingUpdate, rollingUpdate: {deletePolicy: Newest, maxSurge: 25%, maxUnavailable: 1}}
  identity: SystemAssigned
  systemAssignedIdentityRole:
    name: 11111111-1111-1111-1111-111111111112
    scope: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub
    definitionID: /subscriptions/00000000-0000-0000-0000-000000000001/providers/Microsoft.Authorization/roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7
  template:
    vmSize: Standard_D4s_v5
    sshPublicKey: c3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUFBQkFnTUVCUVlIQ0FrS0N3d05EZzhRRVJJVEZCVVdGeGdaR2hzY0hSNGY=
    additionalCapabilities: {ultraSSDEnabled: true}
    disableVMBootstrapExtension: false
    image:
      marketplace: {publisher: acme, offer: linux, sku: lts, version: 1.2.3, thirdPartyImage: true}
    osDisk:
      osType: Linux
      diskSizeGB: 64
      cachingType: ReadWrite
      managedDisk:
        storageAccountType: Premium_LRS
        diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/os}
    dataDisks:
    - nameSuffix: data
      lun: 3
      diskSizeGB: 256
      cachingType: ReadOnly
      managedDisk:
        storageAccountType: StandardSSD_LRS
        diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/data}
    diagnostics:
      boot: {storageAccountType: UserManaged, userManaged: {storageAccountURI: "https://store.blob.core.windows.net/"}}
    networkInterfaces:
    - {subnetName: all, privateIPConfigs: 2, acceleratedNetworking: true}
    - {subnetName: all, acceleratedNetworking: false}
    securityProfile: {securityType: TrustedLaunch, encryptionAtHost: true, uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}}
    vmExtensions:
    - {name: CustomScript, publisher: Microsoft.Azure.Extensions, version: "2.1", settings: {timestamp: "1"}, protectedSettings: {commandToExecute: register}}
    terminateNotificationTimeout: 7
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: confidential-pool}
spec:
  clusterName: vms
  replicas: 2
  failureDomains: ["1", "2"]
  template:
    spec:
      clusterName: vms
      version: v1.34.1
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachinePool, name: confidential-pool}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata: {name: confidential-pool}
spec:
  location: eastus
  identity: UserAssigned
  userAssignedIdentities: [{providerID: "azure:///subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.ManagedIdentity/userAssignedIdentities/nodes"}]
  template:
    vmSize: Standard_DC4as_v5
    image:
      computeGallery: {gallery: images, name: node, version: 1.0.0, subscriptionID: 00000000-0000-0000-0000-000000000002, resourceGroup: hub,
        plan: {publisher: acme, offer: linux, sku: cvm}}
    securityProfile: {securityType: ConfidentialVM, uefiSettings: {secureBootEnabled: true, vTpmEnabled: true}}
    osDisk:
      osType: Linux
      managedDisk:
        storageAccountType: Premium_LRS
        securityProfile:
          securityEncryptionType: DiskWithVMGuestState
          diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/guest}
    dataDisks:
    - nameSuffix: data
      diskSizeGB: 32
      managedDisk:
        securityProfile:
          securityEncryptionType: DiskWithVMGuestState
          diskEncryptionSet: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/diskEncryptionSets/guest-data}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: spot-pool}
spec:
  clusterName: vms
  replicas: 2
  failureDomains: ["1", "2"]
  template:
    spec:
      clusterName: vms
      version: v1.34.1
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachinePool, name: spot-pool}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata: {name: spot-pool}
spec:
  location: eastus
  orchestrationMode: Flexible
  template:
    vmSize: Standard_D4ds_v5
    subnetName: all
    acceleratedNetworking: false
    spotVMOptions: {maxPrice: "0.25", evictionPolicy: Delete}
    image:
      sharedGallery: {gallery: images, name: node, version: 1.0.0, subscriptionID: 00000000-0000-0000-0000-000000000002, resourceGroup: hub,
        publisher: acme, offer: linux, sku: lts}
    osDisk: {osType: Linux, cachingType: ReadOnly, diffDiskSettings: {option: Local, placement: ResourceDisk}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: win}
spec:
  clusterName: vms
  replicas: 2
  failureDomains: ["1", "2"]
  template:
    spec:
      clusterName: vms
      version: v1.34.1
      bootstrap: {dataSecretName: boot}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachinePool, name: win}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachinePool
metadata: {name: win}
spec:
  location: eastus
  identity: SystemAssigned
  roleAssignmentName: 22222222-2222-2222-2222-222222222222
  template:
    vmSize: Standard_D4s_v3
    image: {id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Compute/images/windows}
    osDisk: {osType: Windows}
