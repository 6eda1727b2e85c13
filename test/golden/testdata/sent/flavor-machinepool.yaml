# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
# Objects that equal those of flavor-default.yaml are left out.
# It has no NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-md-0-(known later)-nic
# It has no VirtualMachine ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachines/demo-md-0-(known later)
--- # NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-mp-0-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-mp-0-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: true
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
    Name: demo-mp-0-(known later)-nic
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # VirtualMachine ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachines/demo-mp-0-(known later)
apiVersion: compute.azure.com/v20220301
name: (known later)
spec:
  azureName: demo-mp-0-(known later)
  diagnosticsProfile:
    bootDiagnostics:
      enabled: true
  hardwareProfile:
    vmSize: Standard_D2s_v5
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
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-mp-0-(known
          later)-nic
  osProfile:
    adminUsername: capi
    allowExtensionOperations: true
    computerName: demo-mp-0-(known later)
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
      name: demo-mp-0-(known later)_OSDisk
      osType: Linux
  tags:
    Name: demo-mp-0-(known later)
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
  virtualMachineScaleSet:
    reference:
      armId: ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachineScaleSets/demo-mp-0
--- # VirtualMachineScaleSet ~/resourceGroups/demo/providers/Microsoft.Compute/virtualMachineScaleSets/demo-mp-0
apiVersion: compute.azure.com/v20220301
name: demo-mp-0-f1227c59af
spec:
  azureName: demo-mp-0
  location: eastus
  orchestrationMode: Flexible
  owner:
    armId: ~/resourceGroups/demo
  platformFaultDomainCount: 1
  singlePlacementGroup: false
  tags:
    Name: demo-mp-0
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_role: node
