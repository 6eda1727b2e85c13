# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
# Objects that equal those of flavor-default.yaml are left out.
# It has no RoleAssignment ~/resourceGroups/demo/providers/authorization.azure.com/RoleAssignment/836b6f40-0b8f-5d5c-b53a-4977be1bb207
# It has no UserAssignedIdentity ~/resourceGroups/demo/providers/managedidentity.azure.com/UserAssignedIdentity/demo-nodes
--- # VirtualMachine ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachines/demo-control-plane-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: demo-control-plane-(known later)
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v5
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-control-plane-(known
          later)-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: demo-control-plane-(known later)
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/demo
  storageProfile:
    dataDisks:
    - caching: ReadWrite
      createOption: Empty
      deleteOption: Delete
      diskSizeGB: 256
      lun: 0
      name: demo-control-plane-(known later)_etcddisk
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      diskSizeGB: 128
      name: demo-control-plane-(known later)_OSDisk
      osType: Linux
  tags:
    Name: demo-control-plane-(known later)
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: control-plane
  zones:
  - (known later)
--- # VirtualMachine ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachines/demo-md-0-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: demo-md-0-(known later)
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v5
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-md-0-(known
          later)-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: demo-md-0-(known later)
    customData: (hidden)
    linuxConfiguration:
      disablePasswordAuthentication: true
      ssh:
        publicKeys: (known later)
  owner:
    armId: ~/resourceGroups/demo
  storageProfile:
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-ubun2-2404/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      diskSizeGB: 128
      name: demo-md-0-(known later)_OSDisk
      osType: Linux
  tags:
    Name: demo-md-0-(known later)
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
