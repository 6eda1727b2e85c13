# Written by go test ./test/golden -update. ~ stands for the subscription's ID.
# Objects that equal those of flavor-default.yaml are left out.
# It has no NatGateway ~/resourceGroups/demo/providers/Microsoft.Network/natGateways/demo-node-natgw-1
# It has no NetworkSecurityGroup ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg
# It has no NetworkSecurityGroup ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-node-nsg
# It has no NetworkSecurityGroupsSecurityRule ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg/securityRules/allow_apiserver
# It has no NetworkSecurityGroupsSecurityRule ~/resourceGroups/demo/providers/Microsoft.Network/networkSecurityGroups/demo-controlplane-nsg/securityRules/allow_ssh
# It has no PublicIPAddress ~/resourceGroups/demo/providers/Microsoft.Network/publicIPAddresses/pip-demo-node-natgw-1
# It has no RouteTable ~/resourceGroups/demo/providers/Microsoft.Network/routeTables/demo-node-routetable
# It has no VirtualNetwork ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet
# It has no VirtualNetworksSubnet ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/control-plane-subnet
# It has no VirtualNetworksSubnet ~/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/demo-vnet/subnets/node-subnet
--- # NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-control-plane-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-control-plane-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - loadBalancerBackendAddressPools:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/backendAddressPools/demo-public-lb-backendPool
    loadBalancerInboundNatRules:
    - reference:
        armId: ~/resourceGroups/demo/providers/Microsoft.Network/loadBalancers/demo-public-lb/inboundNatRules/demo-control-plane-(known
          later)
    name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/control-plane-subnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-control-plane-(known later)-nic
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # NetworkInterface ~/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo-md-0-(known later)-nic
apiVersion: network.azure.com/v20250301
name: (known later)
spec:
  azureName: demo-md-0-(known later)-nic
  enableAcceleratedNetworking: true
  enableIPForwarding: false
  ipConfigurations:
  - name: pipConfig
    primary: true
    privateIPAllocationMethod: Dynamic
    subnet:
      reference:
        armId: ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/node-subnet
  location: eastus
  owner:
    armId: ~/resourceGroups/demo
  tags:
    Name: demo-md-0-(known later)-nic
    kubernetes.io_cluster_demo: owned
    sigs.k8s.io_cluster-api-provider-azure_cluster_demo: owned
--- # ResourceGroup ~/resourceGroups/hub
apiVersion: resources.azure.com/v1api20200601
name: hub-f20e57d505
spec:
  azureName: hub
--- # RoleAssignment ~/resourceGroups/hub/providers/authorization.azure.com/RoleAssignment/70a2f140-e32a-5e29-bf7d-26101752d0f4
apiVersion: authorization.azure.com/v20220401
name: (known later)
spec:
  azureName: (known later)
  owner:
    armId: ~/resourceGroups/hub
  principalIdFromConfig:
    key: principalId
    name: demo-nodes
  principalType: ServicePrincipal
  roleDefinitionReference:
    armId: ~/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7
--- # VirtualNetwork ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet
apiVersion: network.azure.com/v20250301
name: hub-vnet-08f25b6f8e
spec:
  azureName: hub-vnet
--- # VirtualNetworksSubnet ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/control-plane-subnet
apiVersion: network.azure.com/v20250301
name: control-plane-subnet-61f4ff30c9
spec:
  azureName: control-plane-subnet
--- # VirtualNetworksSubnet ~/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub-vnet/subnets/node-subnet
apiVersion: network.azure.com/v20250301
name: node-subnet-5581f40ac0
spec:
  azureName: node-subnet
