---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1beta1
  name: azureclustertemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AzureClusterTemplate
    listKind: AzureClusterTemplateList
    plural: azureclustertemplates
    singular: azureclustertemplate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.template.spec.location
      name: Location
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: AzureClusterTemplate is what a ClusterClass makes AzureClusters
          from.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds the template.
            properties:
              template:
                description: Template describes the AzureClusters to make.
                properties:
                  metadata:
                    description: ObjectMeta holds their labels and annotations.
                    minProperties: 1
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: |-
                          annotations is an unstructured key value map stored with a resource that may be
                          set by external tools to store and retrieve arbitrary metadata. They are not
                          queryable and should be preserved when modifying objects.
                          More info: http://kubernetes.io/docs/user-guide/annotations
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: |-
                          labels is a map of string keys and values that can be used to organize and categorize
                          (scope and select) objects. May match selectors of replication controllers
                          and services.
                          More info: http://kubernetes.io/docs/user-guide/labels
                        type: object
                    type: object
                  spec:
                    description: Spec is their spec, before the class's patches. It
                      cannot be changed.
                    properties:
                      additionalTags:
                        additionalProperties:
                          type: string
                        description: AdditionalTags go on the clusters' Azure resources.
                        maxProperties: 50
                        type: object
                      azureEnvironment:
                        description: AzureEnvironment defaults to AzurePublicCloud.
                        type: string
                      bastionSpec:
                        description: BastionSpec asks for an Azure Bastion host.
                        properties:
                          azureBastion:
                            description: AzureBastion creates an Azure Bastion host,
                              even when empty.
                            properties:
                              subnet:
                                description: Subnet defaults to AzureBastionSubnet
                                  at 10.255.255.224/27.
                                properties:
                                  cidrBlocks:
                                    description: CIDRBlocks have a default that depends
                                      on the role.
                                    items:
                                      type: string
                                    maxItems: 64
                                    type: array
                                  name:
                                    description: Name has a default that depends on
                                      the role.
                                    type: string
                                  natGateway:
                                    description: NatGateway names the subnet's NAT
                                      gateway.
                                    properties:
                                      name:
                                        description: Name has a default that depends
                                          on the subnet.
                                        type: string
                                    type: object
                                  privateEndpoints:
                                    description: PrivateEndpoints give services an
                                      address in the subnet.
                                    items:
                                      description: PrivateEndpointSpec describes a
                                        private endpoint in the cluster's resource
                                        group.
                                      properties:
                                        applicationSecurityGroups:
                                          description: ApplicationSecurityGroups are
                                            the Azure IDs of groups that the endpoint
                                            joins.
                                          items:
                                            type: string
                                          maxItems: 64
                                          type: array
                                        customNetworkInterfaceName:
                                          description: CustomNetworkInterfaceName
                                            names the endpoint's network interface.
                                            By default Azure chooses.
                                          type: string
                                        location:
                                          description: Location defaults to the cluster's.
                                          type: string
                                        manualApproval:
                                          description: ManualApproval leaves the connections
                                            for the service's owner to approve.
                                          type: boolean
                                        name:
                                          description: Name is unique in the cluster.
                                          type: string
                                        privateIPAddresses:
                                          description: PrivateIPAddresses are static
                                            addresses in the subnet. By default Azure
                                            chooses.
                                          items:
                                            type: string
                                          maxItems: 256
                                          type: array
                                        privateLinkServiceConnections:
                                          description: PrivateLinkServiceConnections
                                            name what the endpoint leads to. At least
                                            one is needed.
                                          items:
                                            description: PrivateLinkServiceConnection
                                              connects a private endpoint to a service.
                                            properties:
                                              groupIDs:
                                                description: GroupIDs pick parts of
                                                  the service, such as "blob".
                                                items:
                                                  type: string
                                                maxItems: 64
                                                type: array
                                              name:
                                                description: Name names the connection.
                                                type: string
                                              privateLinkServiceID:
                                                description: PrivateLinkServiceID
                                                  is the Azure ID of the service.
                                                  It must be set.
                                                type: string
                                              requestMessage:
                                                description: RequestMessage is shown
                                                  to whoever approves the connection.
                                                maxLength: 140
                                                type: string
                                            type: object
                                          maxItems: 64
                                          type: array
                                      required:
                                      - name
                                      type: object
                                    maxItems: 1000
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - name
                                    x-kubernetes-list-type: map
                                  role:
                                    description: Role says what the subnet holds.
                                    enum:
                                    - node
                                    - control-plane
                                    - bastion
                                    - cluster
                                    type: string
                                  securityGroup:
                                    description: SecurityGroup holds the subnet's
                                      security rules.
                                    properties:
                                      securityRules:
                                        description: SecurityRules are the group's
                                          rules.
                                        items:
                                          description: SecurityRule is one rule of
                                            a network security group.
                                          properties:
                                            action:
                                              default: Allow
                                              description: Action is what happens
                                                to matching traffic.
                                              enum:
                                              - Allow
                                              - Deny
                                              type: string
                                            description:
                                              description: Description says what the
                                                rule is for, in at most 140 characters.
                                              type: string
                                            destination:
                                              description: Destination is a CIDR,
                                                an address, a service tag or *.
                                              type: string
                                            destinationPorts:
                                              description: DestinationPorts is a port,
                                                a range or *.
                                              type: string
                                            direction:
                                              description: Direction defaults to Inbound.
                                              enum:
                                              - Inbound
                                              - Outbound
                                              type: string
                                            name:
                                              description: Name is unique in the group.
                                              type: string
                                            priority:
                                              description: Priority is from 100 to
                                                4096 and unique for the direction.
                                                Lower numbers are tried first.
                                              format: int32
                                              type: integer
                                            protocol:
                                              description: Protocol is the protocol
                                                to match.
                                              enum:
                                              - Tcp
                                              - Udp
                                              - Icmp
                                              - '*'
                                              type: string
                                            source:
                                              description: Source is a CIDR, an address,
                                                a service tag or *.
                                              type: string
                                            sourcePorts:
                                              description: SourcePorts is a port,
                                                a range or *.
                                              type: string
                                            sources:
                                              description: Sources are CIDRs or addresses,
                                                in place of source.
                                              items:
                                                type: string
                                              maxItems: 4000
                                              type: array
                                          required:
                                          - description
                                          - name
                                          - protocol
                                          type: object
                                        maxItems: 1000
                                        type: array
                                        x-kubernetes-list-map-keys:
                                        - name
                                        x-kubernetes-list-type: map
                                      tags:
                                        additionalProperties:
                                          type: string
                                        description: Tags are not applied. Use additionalTags.
                                        maxProperties: 50
                                        type: object
                                    type: object
                                  serviceEndpoints:
                                    description: ServiceEndpoints route traffic for
                                      Azure services over Azure's backbone.
                                    items:
                                      description: ServiceEndpointSpec describes a
                                        service endpoint of a subnet.
                                      properties:
                                        locations:
                                          description: Locations are the service's
                                            regions, or * for all.
                                          items:
                                            type: string
                                          maxItems: 256
                                          type: array
                                        service:
                                          description: Service is an Azure service,
                                            such as Microsoft.Storage.
                                          type: string
                                      required:
                                      - locations
                                      - service
                                      type: object
                                    maxItems: 64
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - service
                                    x-kubernetes-list-type: map
                                type: object
                            type: object
                        type: object
                      cloudProviderConfigOverrides:
                        description: CloudProviderConfigOverrides adds settings to
                          azure.json.
                        properties:
                          backOffs:
                            description: BackOffs set how the cloud provider retries.
                            properties:
                              cloudProviderBackoff:
                                description: CloudProviderBackoff turns retries on.
                                type: boolean
                              cloudProviderBackoffDuration:
                                description: CloudProviderBackoffDuration is the first
                                  delay, in seconds.
                                type: integer
                              cloudProviderBackoffExponent:
                                anyOf:
                                - type: integer
                                - type: string
                                description: CloudProviderBackoffExponent multiplies
                                  the delay after each retry.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              cloudProviderBackoffJitter:
                                anyOf:
                                - type: integer
                                - type: string
                                description: CloudProviderBackoffJitter is the random
                                  share added to each delay.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              cloudProviderBackoffRetries:
                                description: CloudProviderBackoffRetries is the number
                                  of retries.
                                type: integer
                            type: object
                          rateLimits:
                            description: RateLimits limit the cloud provider's calls
                              to Azure.
                            items:
                              description: RateLimitSpec is the rate limit of one
                                of the cloud provider's Azure clients.
                              properties:
                                config:
                                  description: Config is the limit.
                                  properties:
                                    cloudProviderRateLimit:
                                      description: CloudProviderRateLimit turns the
                                        limit on.
                                      type: boolean
                                    cloudProviderRateLimitBucket:
                                      description: CloudProviderRateLimitBucket is
                                        the largest burst of reads.
                                      type: integer
                                    cloudProviderRateLimitBucketWrite:
                                      description: CloudProviderRateLimitBucketWrite
                                        is the largest burst of writes.
                                      type: integer
                                    cloudProviderRateLimitQPS:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: CloudProviderRateLimitQPS is the
                                        number of reads per second.
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    cloudProviderRateLimitQPSWrite:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: CloudProviderRateLimitQPSWrite
                                        is the number of writes per second.
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                  type: object
                                name:
                                  description: Name picks the client. defaultRateLimit
                                    serves those that have no entry.
                                  enum:
                                  - defaultRateLimit
                                  - routeRateLimit
                                  - subnetsRateLimit
                                  - interfaceRateLimit
                                  - routeTableRateLimit
                                  - loadBalancerRateLimit
                                  - publicIPAddressRateLimit
                                  - securityGroupRateLimit
                                  - virtualMachineRateLimit
                                  - storageAccountRateLimit
                                  - diskRateLimit
                                  - snapshotRateLimit
                                  - virtualMachineScaleSetRateLimit
                                  - virtualMachineSizesRateLimit
                                  - availabilitySetRateLimit
                                  type: string
                              required:
                              - name
                              type: object
                            maxItems: 64
                            type: array
                        type: object
                      extendedLocation:
                        description: ExtendedLocation places the clusters in an edge
                          zone.
                        properties:
                          name:
                            description: Name is the edge zone, such as "losangeles".
                            type: string
                          type:
                            description: Type is the kind of extended location.
                            enum:
                            - EdgeZone
                            type: string
                        required:
                        - name
                        - type
                        type: object
                      failureDomains:
                        additionalProperties:
                          description: FailureDomainSpec adjusts one zone.
                          properties:
                            attributes:
                              additionalProperties:
                                type: string
                              description: Attributes are passed on to Cluster API.
                              maxProperties: 100
                              type: object
                            controlPlane:
                              description: ControlPlane must be true for a listed
                                zone to take control plane machines.
                              type: boolean
                          type: object
                        description: FailureDomains adjusts the region's zones, by
                          name.
                        maxProperties: 100
                        type: object
                      identityRef:
                        description: IdentityRef names the AzureClusterIdentity. It
                          may be absent if a patch sets it.
                        properties:
                          apiVersion:
                            description: API version of the referent.
                            type: string
                          fieldPath:
                            description: |-
                              If referring to a piece of an object instead of an entire object, this string
                              should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                              For example, if the object reference is to a container within a pod, this would take on a value like:
                              "spec.containers{name}" (where "name" refers to the name of the container that triggered
                              the event) or if no container name is specified "spec.containers[2]" (container with
                              index 2 in this pod). This syntax is chosen only to have some well-defined way of
                              referencing a part of an object.
                            type: string
                          kind:
                            description: |-
                              Kind of the referent.
                              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                            type: string
                          name:
                            description: |-
                              Name of the referent.
                              More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                            type: string
                          namespace:
                            description: |-
                              Namespace of the referent.
                              More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                            type: string
                          resourceVersion:
                            description: |-
                              Specific resourceVersion to which this reference is made, if any.
                              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                            type: string
                          uid:
                            description: |-
                              UID of the referent.
                              More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      location:
                        description: Location is the Azure region. It may be empty
                          if a patch sets it.
                        type: string
                      networkSpec:
                        description: NetworkSpec describes each cluster's network.
                        properties:
                          additionalAPIServerLBPorts:
                            description: AdditionalAPIServerLBPorts are further ports
                              of the API server load balancer.
                            items:
                              description: LoadBalancerPort is a TCP port that is
                                passed to the same port of the control plane machines.
                              properties:
                                name:
                                  description: Name names the load balancing rule.
                                  type: string
                                port:
                                  description: Port is the port. It needs a security
                                    rule of its own.
                                  format: int32
                                  type: integer
                              required:
                              - name
                              - port
                              type: object
                            maxItems: 256
                            type: array
                          apiServerLB:
                            description: APIServerLB fronts the API servers.
                            properties:
                              idleTimeoutInMinutes:
                                description: IdleTimeoutInMinutes is from 4 (the default)
                                  to 30.
                                format: int32
                                type: integer
                              sku:
                                description: SKU is always Standard.
                                type: string
                              type:
                                description: Type is Public (the default) or Internal.
                                type: string
                            type: object
                          controlPlaneOutboundLB:
                            description: ControlPlaneOutboundLB gives egress to the
                              control plane of a private cluster.
                            properties:
                              idleTimeoutInMinutes:
                                description: IdleTimeoutInMinutes is from 4 (the default)
                                  to 30.
                                format: int32
                                type: integer
                              sku:
                                description: SKU is always Standard.
                                type: string
                              type:
                                description: Type is Public (the default) or Internal.
                                type: string
                            type: object
                          nodeOutboundLB:
                            description: NodeOutboundLB gives egress to nodes that
                              have no NAT gateway.
                            properties:
                              idleTimeoutInMinutes:
                                description: IdleTimeoutInMinutes is from 4 (the default)
                                  to 30.
                                format: int32
                                type: integer
                              sku:
                                description: SKU is always Standard.
                                type: string
                              type:
                                description: Type is Public (the default) or Internal.
                                type: string
                            type: object
                          privateDNSZoneName:
                            description: PrivateDNSZoneName defaults to the Cluster's
                              name followed by .capz.io.
                            type: string
                          privateDNSZoneResourceGroup:
                            description: PrivateDNSZoneResourceGroup defaults to the
                              cluster's group.
                            type: string
                          subnets:
                            description: Subnets are the subnets.
                            items:
                              description: SubnetTemplateSpec is the common part of
                                a SubnetSpec.
                              properties:
                                cidrBlocks:
                                  description: CIDRBlocks have a default that depends
                                    on the role.
                                  items:
                                    type: string
                                  maxItems: 64
                                  type: array
                                name:
                                  description: Name has a default that depends on
                                    the role.
                                  type: string
                                natGateway:
                                  description: NatGateway names the subnet's NAT gateway.
                                  properties:
                                    name:
                                      description: Name has a default that depends
                                        on the subnet.
                                      type: string
                                  type: object
                                privateEndpoints:
                                  description: PrivateEndpoints give services an address
                                    in the subnet.
                                  items:
                                    description: PrivateEndpointSpec describes a private
                                      endpoint in the cluster's resource group.
                                    properties:
                                      applicationSecurityGroups:
                                        description: ApplicationSecurityGroups are
                                          the Azure IDs of groups that the endpoint
                                          joins.
                                        items:
                                          type: string
                                        maxItems: 64
                                        type: array
                                      customNetworkInterfaceName:
                                        description: CustomNetworkInterfaceName names
                                          the endpoint's network interface. By default
                                          Azure chooses.
                                        type: string
                                      location:
                                        description: Location defaults to the cluster's.
                                        type: string
                                      manualApproval:
                                        description: ManualApproval leaves the connections
                                          for the service's owner to approve.
                                        type: boolean
                                      name:
                                        description: Name is unique in the cluster.
                                        type: string
                                      privateIPAddresses:
                                        description: PrivateIPAddresses are static
                                          addresses in the subnet. By default Azure
                                          chooses.
                                        items:
                                          type: string
                                        maxItems: 256
                                        type: array
                                      privateLinkServiceConnections:
                                        description: PrivateLinkServiceConnections
                                          name what the endpoint leads to. At least
                                          one is needed.
                                        items:
                                          description: PrivateLinkServiceConnection
                                            connects a private endpoint to a service.
                                          properties:
                                            groupIDs:
                                              description: GroupIDs pick parts of
                                                the service, such as "blob".
                                              items:
                                                type: string
                                              maxItems: 64
                                              type: array
                                            name:
                                              description: Name names the connection.
                                              type: string
                                            privateLinkServiceID:
                                              description: PrivateLinkServiceID is
                                                the Azure ID of the service. It must
                                                be set.
                                              type: string
                                            requestMessage:
                                              description: RequestMessage is shown
                                                to whoever approves the connection.
                                              maxLength: 140
                                              type: string
                                          type: object
                                        maxItems: 64
                                        type: array
                                    required:
                                    - name
                                    type: object
                                  maxItems: 1000
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                role:
                                  description: Role says what the subnet holds.
                                  enum:
                                  - node
                                  - control-plane
                                  - bastion
                                  - cluster
                                  type: string
                                securityGroup:
                                  description: SecurityGroup holds the subnet's security
                                    rules.
                                  properties:
                                    securityRules:
                                      description: SecurityRules are the group's rules.
                                      items:
                                        description: SecurityRule is one rule of a
                                          network security group.
                                        properties:
                                          action:
                                            default: Allow
                                            description: Action is what happens to
                                              matching traffic.
                                            enum:
                                            - Allow
                                            - Deny
                                            type: string
                                          description:
                                            description: Description says what the
                                              rule is for, in at most 140 characters.
                                            type: string
                                          destination:
                                            description: Destination is a CIDR, an
                                              address, a service tag or *.
                                            type: string
                                          destinationPorts:
                                            description: DestinationPorts is a port,
                                              a range or *.
                                            type: string
                                          direction:
                                            description: Direction defaults to Inbound.
                                            enum:
                                            - Inbound
                                            - Outbound
                                            type: string
                                          name:
                                            description: Name is unique in the group.
                                            type: string
                                          priority:
                                            description: Priority is from 100 to 4096
                                              and unique for the direction. Lower
                                              numbers are tried first.
                                            format: int32
                                            type: integer
                                          protocol:
                                            description: Protocol is the protocol
                                              to match.
                                            enum:
                                            - Tcp
                                            - Udp
                                            - Icmp
                                            - '*'
                                            type: string
                                          source:
                                            description: Source is a CIDR, an address,
                                              a service tag or *.
                                            type: string
                                          sourcePorts:
                                            description: SourcePorts is a port, a
                                              range or *.
                                            type: string
                                          sources:
                                            description: Sources are CIDRs or addresses,
                                              in place of source.
                                            items:
                                              type: string
                                            maxItems: 4000
                                            type: array
                                        required:
                                        - description
                                        - name
                                        - protocol
                                        type: object
                                      maxItems: 1000
                                      type: array
                                      x-kubernetes-list-map-keys:
                                      - name
                                      x-kubernetes-list-type: map
                                    tags:
                                      additionalProperties:
                                        type: string
                                      description: Tags are not applied. Use additionalTags.
                                      maxProperties: 50
                                      type: object
                                  type: object
                                serviceEndpoints:
                                  description: ServiceEndpoints route traffic for
                                    Azure services over Azure's backbone.
                                  items:
                                    description: ServiceEndpointSpec describes a service
                                      endpoint of a subnet.
                                    properties:
                                      locations:
                                        description: Locations are the service's regions,
                                          or * for all.
                                        items:
                                          type: string
                                        maxItems: 256
                                        type: array
                                      service:
                                        description: Service is an Azure service,
                                          such as Microsoft.Storage.
                                        type: string
                                    required:
                                    - locations
                                    - service
                                    type: object
                                  maxItems: 64
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - service
                                  x-kubernetes-list-type: map
                              type: object
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          vnet:
                            description: Vnet describes the virtual network.
                            properties:
                              cidrBlocks:
                                description: CIDRBlocks default to 10.0.0.0/8.
                                items:
                                  type: string
                                maxItems: 256
                                type: array
                              mustExist:
                                description: MustExist keeps the vnet and its group
                                  from being created, so that a mistyped name stalls.
                                type: boolean
                              peerings:
                                description: Peerings connect the vnet to others.
                                items:
                                  description: VnetPeeringSpec describes a peering
                                    with another virtual network.
                                  properties:
                                    forwardPeeringProperties:
                                      description: ForwardPeeringProperties apply
                                        from the cluster's vnet to the other.
                                      properties:
                                        allowForwardedTraffic:
                                          description: AllowForwardedTraffic admits
                                            traffic that did not start in the remote
                                            vnet.
                                          type: boolean
                                        allowGatewayTransit:
                                          description: AllowGatewayTransit lets the
                                            remote vnet use this one's gateway.
                                          type: boolean
                                        allowVirtualNetworkAccess:
                                          description: AllowVirtualNetworkAccess lets
                                            machines in the two vnets reach each other.
                                          type: boolean
                                        useRemoteGateways:
                                          description: UseRemoteGateways sends this
                                            vnet's traffic through the remote one's
                                            gateway.
                                          type: boolean
                                      type: object
                                    remoteVnetName:
                                      description: RemoteVnetName is the other vnet.
                                      type: string
                                    resourceGroup:
                                      description: ResourceGroup holds the other vnet.
                                        It defaults to the cluster's group.
                                      type: string
                                    reversePeeringProperties:
                                      description: ReversePeeringProperties apply
                                        from the other vnet to the cluster's.
                                      properties:
                                        allowForwardedTraffic:
                                          description: AllowForwardedTraffic admits
                                            traffic that did not start in the remote
                                            vnet.
                                          type: boolean
                                        allowGatewayTransit:
                                          description: AllowGatewayTransit lets the
                                            remote vnet use this one's gateway.
                                          type: boolean
                                        allowVirtualNetworkAccess:
                                          description: AllowVirtualNetworkAccess lets
                                            machines in the two vnets reach each other.
                                          type: boolean
                                        useRemoteGateways:
                                          description: UseRemoteGateways sends this
                                            vnet's traffic through the remote one's
                                            gateway.
                                          type: boolean
                                      type: object
                                  required:
                                  - remoteVnetName
                                  type: object
                                maxItems: 500
                                type: array
                              tags:
                                additionalProperties:
                                  type: string
                                description: Tags are not applied. Use additionalTags.
                                maxProperties: 50
                                type: object
                            type: object
                        type: object
                      subscriptionID:
                        description: SubscriptionID defaults to the manager's AZURE_SUBSCRIPTION_ID.
                        type: string
                    required:
                    - location
                    type: object
                required:
                - spec
                type: object
            required:
            - template
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
