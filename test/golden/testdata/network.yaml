# A private cluster that sets every field of the network.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: net}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: net}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: net}
spec:
  subscriptionID: 00000000-0000-0000-0000-000000000001
  location: eastus
  resourceGroup: net
  azureEnvironment: AzurePublicCloud
  additionalTags: {team: web}
  controlPlaneEnabled: true
  controlPlaneEndpoint: {host: api.net.example.com, port: 6443}
  failureDomains:
    "3": {controlPlane: false, attributes: {rack: c}}
  identityRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureClusterIdentity, name: id, namespace: default,
    fieldPath: spec, resourceVersion: "1", uid: uid-of-the-identity}
  subscriptionIdentities: [{subscriptionID: 00000000-0000-0000-0000-000000000009, name: hub, namespace: default}]
  cloudProviderConfigOverrides:
    backOffs: {cloudProviderBackoff: true, cloudProviderBackoffDuration: 5, cloudProviderBackoffExponent: "1.5",
      cloudProviderBackoffJitter: "1", cloudProviderBackoffRetries: 6}
    rateLimits:
    - name: defaultRateLimit
      config: {cloudProviderRateLimit: true, cloudProviderRateLimitBucket: 10, cloudProviderRateLimitBucketWrite: 5,
        cloudProviderRateLimitQPS: "2.5", cloudProviderRateLimitQPSWrite: "1"}
  bastionSpec:
    azureBastion:
      name: gate
      sku: Standard
      enableTunneling: true
      publicIP: {name: gate-ip, dnsName: gate-ip.eastus.cloudapp.azure.com, ipTags: [{type: RoutingPreference, tag: Internet}]}
      subnet:
        name: AzureBastionSubnet
        role: bastion
        id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/AzureBastionSubnet
        cidrBlocks: [10.8.2.0/24]
        routeTable: {name: gate-routes, id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/routeTables/gate-routes}
        natGateway:
          name: gate-nat
          id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/natGateways/gate-nat
          zones: ["1"]
          ip: {name: gate-nat-ip, dnsName: gate-nat-ip.eastus.cloudapp.azure.com, ipTags: [{type: RoutingPreference, tag: Internet}]}
        securityGroup:
          name: gate-nsg
          id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/gate-nsg
          tags: {guards: gate}
          securityRules:
          - {name: web, description: Web, priority: 300, protocol: Tcp, direction: Inbound, action: Allow,
            sources: [192.0.2.0/24, 198.51.100.0/24], sourcePorts: "*", destination: "*", destinationPorts: "443"}
          - {name: mail, description: Mail, priority: 310, protocol: "*", direction: Outbound, action: Deny,
            source: "*", sourcePorts: "*", destination: Internet, destinationPorts: "25"}
        serviceEndpoints: [{service: Microsoft.Storage, locations: [eastus]}]
        privateEndpoints:
        - name: gate-blob
          location: eastus
          customNetworkInterfaceName: gate-blob-nic
          privateIPAddresses: [10.8.2.20]
          memberNames: [blob]
          groupID: blob
          manualApproval: false
          applicationSecurityGroups: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Network/applicationSecurityGroups/storage]
          privateLinkServiceConnections:
          - name: blob
            privateLinkServiceID: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Storage/storageAccounts/store
            groupIDs: [blob]
            requestMessage: Please approve
  networkSpec:
    privateDNSZone: System
    privateDNSZoneName: net.example.com
    privateDNSZoneResourceGroup: dns
    privateDNSZoneSubscriptionID: 00000000-0000-0000-0000-000000000009
    privateDNSRecordName: api
    additionalAPIServerLBPorts: [{name: join, port: 9345}]
    vnet:
      name: net-vnet
      resourceGroup: net
      cidrBlocks: [10.8.0.0/16]
      tags: {purpose: nodes}
      peerings:
      - remoteVnetName: hub-vnet
        resourceGroup: hub
        forwardPeeringProperties: {allowForwardedTraffic: true, allowGatewayTransit: false, allowVirtualNetworkAccess: true, useRemoteGateways: true}
        reversePeeringProperties: {allowForwardedTraffic: false, allowGatewayTransit: true, allowVirtualNetworkAccess: true, useRemoteGateways: false}
      - {remoteVnetName: far-vnet, resourceGroup: far, subscriptionID: 00000000-0000-0000-0000-000000000009, sides: Forward}
    apiServerLB:
      name: api
      id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/loadBalancers/api
      sku: Standard
      type: Internal
      idleTimeoutInMinutes: 10
      availabilityZones: ["1", "2"]
      backendPool: {name: api-pool}
      frontendIPsCount: 1
      frontendIPs: [{name: api-front, privateIP: 10.8.0.10}]
      privateLinks:
      - name: door
        lbFrontendIPConfigNames: [api-front]
        natIpConfigurations: [{allocationMethod: Static, subnet: cp, privateIpAddress: 10.8.0.30}]
        allowedSubscriptions: ["*"]
        autoApprovedSubscriptions: [00000000-0000-0000-0000-000000000009]
        enableProxyProtocol: false
    controlPlaneOutboundLB:
      name: cp-out
      id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/loadBalancers/cp-out
      sku: Standard
      type: Public
      idleTimeoutInMinutes: 11
      availabilityZones: ["1", "2"]
      backendPool: {name: cp-out-pool}
      frontendIPsCount: 1
      frontendIPs:
      - name: cp-out-front
        publicIP: {name: cp-out-ip, dnsName: cp-out-ip.eastus.cloudapp.azure.com, ipTags: [{type: RoutingPreference, tag: Internet}]}
      - {name: cp-out-inner, privateIP: 10.8.0.11}
    nodeOutboundLB:
      name: node-out
      id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/loadBalancers/node-out
      sku: Standard
      type: Public
      idleTimeoutInMinutes: 12
      availabilityZones: ["1", "2"]
      backendPool: {name: node-out-pool}
      frontendIPsCount: 1
      frontendIPs:
      - name: node-out-front
        publicIP: {name: node-out-ip, dnsName: node-out-ip.eastus.cloudapp.azure.com, ipTags: [{type: RoutingPreference, tag: Internet}]}
      - {name: node-out-inner, privateIP: 10.8.0.12}
    subnets:
    - {name: cp, role: control-plane, cidrBlocks: [10.8.0.0/24]}
    - name: nodes
      role: node
      id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/net-vnet/subnets/nodes
      cidrBlocks: [10.8.1.0/24]
      routeTable: {name: nodes-routes, id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/routeTables/nodes-routes}
      natGateway:
        name: nodes-nat
        id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/natGateways/nodes-nat
        zones: ["1"]
        ip: {name: nodes-nat-ip, dnsName: nodes-nat-ip.eastus.cloudapp.azure.com, ipTags: [{type: RoutingPreference, tag: Internet}]}
      securityGroup:
        name: nodes-nsg
        id: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/net/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg
        tags: {guards: nodes}
        securityRules:
        - {name: web, description: Web, priority: 300, protocol: Tcp, direction: Inbound, action: Allow,
          sources: [192.0.2.0/24, 198.51.100.0/24], sourcePorts: "*", destination: "*", destinationPorts: "443"}
        - {name: mail, description: Mail, priority: 310, protocol: "*", direction: Outbound, action: Deny,
          source: "*", sourcePorts: "*", destination: Internet, destinationPorts: "25"}
      serviceEndpoints: [{service: Microsoft.Storage, locations: [eastus]}]
      privateEndpoints:
      - name: nodes-blob
        location: eastus
        customNetworkInterfaceName: nodes-blob-nic
        privateIPAddresses: [10.8.1.20]
        memberNames: [blob]
        groupID: blob
        manualApproval: true
        applicationSecurityGroups: [/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Network/applicationSecurityGroups/storage]
        privateLinkServiceConnections:
        - name: blob
          privateLinkServiceID: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/hub/providers/Microsoft.Storage/storageAccounts/store
          groupIDs: [blob]
          requestMessage: Please approve
