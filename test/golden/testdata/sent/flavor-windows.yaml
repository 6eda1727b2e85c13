# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
# Objects that equal those of flavor-default.yaml are left out.
--- # NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-md-w-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-md-w-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/node-subnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-md-w-(known later)-nic
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # VirtualMachine ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachines/demo-md-w-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: demo-md-w-(known later)
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D4s_v5
  identity:
    type: UserAssigned
    userAssignedIdentities:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.ManagedIdentity/userAssignedIdentities/demo-nodes
  location: eastus
  networkProfile:
    networkInterfaces:
    - primary: true
      reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-md-w-(known
          later)-nic
  osProfile:
    adminPassword:
      key: password
      name: (known later)
    adminUsername: capi
    allowExtensionOperations: true
    computerName: demo-md-w-(known later)
    customData: (hidden)
    windowsConfiguration:
      enableAutomaticUpdates: false
  owner:
    armId: ~/resourceGroups/demo
  storageProfile:
    imageReference:
      communityGalleryImageId: /CommunityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019/Images/capi-win-2022-containerd/Versions/1.34.1
    osDisk:
      caching: None
      createOption: FromImage
      deleteOption: Delete
      diskSizeGB: 128
      name: demo-md-w-(known later)_OSDisk
      osType: Windows
  tags:
    Name: demo-md-w-(known later)
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
