---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1beta1
  name: azureclusters.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AzureCluster
    listKind: AzureClusterList
    plural: azureclusters
    singular: azurecluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.location
      name: Location
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          AzureCluster is the Azure infrastructure that a cluster's machines share.
          In the defaults below, <name> is the name of the AzureCluster.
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
            description: Spec is the infrastructure that is wanted.
            properties:
              additionalTags:
                additionalProperties:
                  type: string
                description: AdditionalTags go on the cluster's Azure resources and
                  on its machines.
                maxProperties: 50
                type: object
              azureEnvironment:
                description: AzureEnvironment is AzurePublicCloud (the default), AzureChinaCloud,
                  AzureUSGovernmentCloud or AzureGermanCloud.
                type: string
              bastionSpec:
                description: BastionSpec asks for an Azure Bastion host.
                properties:
                  azureBastion:
                    description: AzureBastion creates an Azure Bastion host, even
                      when empty. Once set it cannot be changed.
                    properties:
                      enableTunneling:
                        default: false
                        description: EnableTunneling lets native clients connect.
                          It needs the Standard SKU.
                        type: boolean
                      name:
                        description: Name defaults to <name>-azure-bastion.
                        type: string
                      publicIP:
                        description: PublicIP defaults to <name>-azure-bastion-pip.
                        properties:
                          dnsName:
                            description: DNSName is the IP's full DNS name. The text
                              before the first dot becomes its Azure DNS label.
                            type: string
                          ipTags:
                            description: IPTags select special address ranges, such
                              as a routing preference.
                            items:
                              description: IPTag is a tag on a public IP's address.
                              properties:
                                tag:
                                  description: Tag is its value, such as Internet.
                                  type: string
                                type:
                                  description: Type is the kind of tag, such as RoutingPreference.
                                  type: string
                              type: object
                            maxItems: 50
                            type: array
                          name:
                            description: Name has a default that depends on what the
                              IP is for.
                            type: string
                        type: object
                      sku:
                        default: Basic
                        description: SKU is the bastion's tier.
                        enum:
                        - Basic
                        - Standard
                        type: string
                      subnet:
                        description: |-
                          Subnet defaults to AzureBastionSubnet at 10.255.255.224/27. A security group or
                          route table that it names is attached, but not created.
                        properties:
                          cidrBlocks:
                            description: |-
                              CIDRBlocks default to those of an existing subnet. Otherwise the roles control-plane and cluster get 10.0.0.0/16,
                              the n-th node subnet gets 10.n.0.0/16, and the bastion gets 10.255.255.224/27.
                            items:
                              type: string
                            maxItems: 64
                            type: array
                          id:
                            description: ID marks a subnet as existing, so that it
                              gets no default NAT gateway. The name selects the subnet.
                            type: string
                          name:
                            description: |-
                              Name defaults to <name>-controlplane-subnet for the role control-plane, <name>-node-subnet-n for the n-th node subnet,
                              <name>-subnet for the role cluster, and AzureBastionSubnet for the bastion. A subnet keeps its n when others come and go.
                            type: string
                          natGateway:
                            description: NatGateway gives the subnet egress. It is
                              created for the roles node and cluster; others can only
                              attach one.
                            properties:
                              id:
                                description: ID is stored by CAPZ. It selects nothing,
                                  and draws a warning if it names another gateway.
                                type: string
                              ip:
                                description: IP is the gateway's public IP. Its name
                                  defaults to the gateway's, after "pip-".
                                properties:
                                  dnsName:
                                    description: DNSName is the IP's full DNS name.
                                      The text before the first dot becomes its Azure
                                      DNS label.
                                    type: string
                                  ipTags:
                                    description: IPTags select special address ranges,
                                      such as a routing preference.
                                    items:
                                      description: IPTag is a tag on a public IP's
                                        address.
                                      properties:
                                        tag:
                                          description: Tag is its value, such as Internet.
                                          type: string
                                        type:
                                          description: Type is the kind of tag, such
                                            as RoutingPreference.
                                          type: string
                                      type: object
                                    maxItems: 50
                                    type: array
                                  name:
                                    description: Name has a default that depends on
                                      what the IP is for.
                                    type: string
                                type: object
                              name:
                                description: Name defaults to <name>-node-natgw-n
                                  for an IPv4 node subnet, and to <name>-natgw for
                                  a cluster subnet.
                                type: string
                              zones:
                                description: Zones places the gateway in a zone. By
                                  default Azure chooses.
                                items:
                                  type: string
                                maxItems: 16
                                type: array
                            type: object
                          privateEndpoints:
                            description: PrivateEndpoints give services an address
                              in the subnet.
                            items:
                              description: PrivateEndpointSpec describes a private
                                endpoint in the cluster's resource group.
                              properties:
                                applicationSecurityGroups:
                                  description: ApplicationSecurityGroups are the Azure
                                    IDs of groups that the endpoint joins.
                                  items:
                                    type: string
                                  maxItems: 64
                                  type: array
                                customNetworkInterfaceName:
                                  description: CustomNetworkInterfaceName names the
                                    endpoint's network interface. By default Azure
                                    chooses.
                                  type: string
                                groupID:
                                  description: GroupID is the part of the service
                                    that memberNames belong to. It defaults to the
                                    connections' first group ID.
                                  type: string
                                location:
                                  description: Location defaults to the cluster's.
                                  type: string
                                manualApproval:
                                  description: ManualApproval leaves the connections
                                    for the service's owner to approve.
                                  type: boolean
                                memberNames:
                                  description: |-
                                    MemberNames say what each of the privateIPAddresses is for, such as "blob" or "registry_data_eastus".
                                    Azure's own services need one for each address; az network private-link-resource list shows them.
                                  items:
                                    type: string
                                  maxItems: 256
                                  type: array
                                name:
                                  description: Name is unique in the cluster.
                                  type: string
                                privateIPAddresses:
                                  description: PrivateIPAddresses are static addresses
                                    in the subnet. By default Azure chooses.
                                  items:
                                    type: string
                                  maxItems: 256
                                  type: array
                                privateLinkServiceConnections:
                                  description: PrivateLinkServiceConnections name
                                    what the endpoint leads to. At least one is needed.
                                  items:
                                    description: PrivateLinkServiceConnection connects
                                      a private endpoint to a service.
                                    properties:
                                      groupIDs:
                                        description: GroupIDs pick parts of the service,
                                          such as "blob".
                                        items:
                                          type: string
                                        maxItems: 64
                                        type: array
                                      name:
                                        description: Name defaults to the endpoint's,
                                          with a number after the first.
                                        type: string
                                      privateLinkServiceID:
                                        description: PrivateLinkServiceID is the Azure
                                          ID of the service. It must be set.
                                        type: string
                                      requestMessage:
                                        description: RequestMessage is shown to whoever
                                          approves the connection.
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
                            description: Role says what the subnet holds. Only the
                              bastion's subnet may leave it out.
                            enum:
                            - node
                            - control-plane
                            - bastion
                            - cluster
                            type: string
                          routeTable:
                            description: RouteTable is created and attached only in
                              a vnet that the cluster owns.
                            properties:
                              id:
                                description: ID selects nothing, and draws a warning
                                  if it names another table.
                                type: string
                              name:
                                description: |-
                                  Name defaults to <name>-node-routetable for the role node, and to <name>-routetable for cluster.
                                  The control plane's subnet uses the first node subnet's table.
                                type: string
                            type: object
                          securityGroup:
                            description: SecurityGroup is created and attached only
                              in a vnet that the cluster owns.
                            properties:
                              id:
                                description: ID selects nothing, and draws a warning
                                  if it names another group.
                                type: string
                              name:
                                description: |-
                                  Name defaults to <name>-controlplane-nsg for the role control-plane, <name>-node-nsg for node, and <name>-nsg for cluster.
                                  Subnets that share a name share the group.
                                type: string
                              securityRules:
                                description: |-
                                  SecurityRules are the group's rules. The control plane's subnet also gets allow_ssh and
                                  allow_apiserver, each unless one of its rules has that name or exactly that destination port.
                                items:
                                  description: SecurityRule is one rule of a network
                                    security group.
                                  properties:
                                    action:
                                      default: Allow
                                      description: Action is what happens to matching
                                        traffic.
                                      enum:
                                      - Allow
                                      - Deny
                                      type: string
                                    description:
                                      description: Description says what the rule
                                        is for, in at most 140 characters.
                                      type: string
                                    destination:
                                      description: Destination is a CIDR, an address,
                                        a service tag or *.
                                      type: string
                                    destinationPorts:
                                      description: DestinationPorts is a port, a range
                                        or *.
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
                                      description: Priority is from 100 to 4096 and
                                        unique for the direction. Lower numbers are
                                        tried first.
                                      format: int32
                                      type: integer
                                    protocol:
                                      description: Protocol is the protocol to match.
                                      enum:
                                      - Tcp
                                      - Udp
                                      - Icmp
                                      - '*'
                                      type: string
                                    source:
                                      description: Source is a CIDR, an address, a
                                        service tag or *.
                                      type: string
                                    sourcePorts:
                                      description: SourcePorts is a port, a range
                                        or *.
                                      type: string
                                    sources:
                                      description: Sources are CIDRs or addresses,
                                        in place of source.
                                      items:
                                        type: string
                                      maxItems: 4000
                                      type: array
                                  required:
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
                            description: ServiceEndpoints route traffic for Azure
                              services over Azure's backbone.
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
                                  description: Service is an Azure service, such as
                                    Microsoft.Storage.
                                  type: string
                              required:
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
                description: CloudProviderConfigOverrides adds settings to azure.json.
                  It cannot be changed.
                properties:
                  backOffs:
                    description: BackOffs set how the cloud provider retries.
                    properties:
                      cloudProviderBackoff:
                        description: CloudProviderBackoff turns retries on.
                        type: boolean
                      cloudProviderBackoffDuration:
                        description: CloudProviderBackoffDuration is the first delay,
                          in seconds.
                        type: integer
                      cloudProviderBackoffExponent:
                        anyOf:
                        - type: integer
                        - type: string
                        description: CloudProviderBackoffExponent multiplies the delay
                          after each retry.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      cloudProviderBackoffJitter:
                        anyOf:
                        - type: integer
                        - type: string
                        description: CloudProviderBackoffJitter is the random share
                          added to each delay.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      cloudProviderBackoffRetries:
                        description: CloudProviderBackoffRetries is the number of
                          retries.
                        type: integer
                    type: object
                  rateLimits:
                    description: RateLimits limit the cloud provider's calls to Azure.
                    items:
                      description: RateLimitSpec is the rate limit of one of the cloud
                        provider's Azure clients.
                      properties:
                        config:
                          description: Config is the limit.
                          properties:
                            cloudProviderRateLimit:
                              description: CloudProviderRateLimit turns the limit
                                on.
                              type: boolean
                            cloudProviderRateLimitBucket:
                              description: CloudProviderRateLimitBucket is the largest
                                burst of reads.
                              type: integer
                            cloudProviderRateLimitBucketWrite:
                              description: CloudProviderRateLimitBucketWrite is the
                                largest burst of writes.
                              type: integer
                            cloudProviderRateLimitQPS:
                              anyOf:
                              - type: integer
                              - type: string
                              description: CloudProviderRateLimitQPS is the number
                                of reads per second.
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            cloudProviderRateLimitQPSWrite:
                              anyOf:
                              - type: integer
                              - type: string
                              description: CloudProviderRateLimitQPSWrite is the number
                                of writes per second.
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                          type: object
                        name:
                          description: Name picks the client. defaultRateLimit serves
                            those that have no entry.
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
              controlPlaneEnabled:
                default: true
                description: |-
                  ControlPlaneEnabled is false when the control plane is hosted elsewhere. There is then
                  no API server load balancer, and something else must set controlPlaneEndpoint.
                type: boolean
              controlPlaneEndpoint:
                description: ControlPlaneEndpoint is the API server's address. The
                  controller fills in what is empty.
                properties:
                  host:
                    description: Host is a DNS name or an address. An AzureCluster's
                      defaults to the DNS name of the API server's public IP, or to
                      its name in the private DNS zone.
                    maxLength: 512
                    type: string
                  port:
                    description: Port is 443 for AKS. An AzureCluster's defaults to
                      the Cluster's apiServerPort, or 6443.
                    format: int32
                    type: integer
                type: object
              extendedLocation:
                description: ExtendedLocation places the cluster in an edge zone.
                  It needs the EdgeZone feature gate.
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
                      description: ControlPlane must be true for a listed zone to
                        take control plane machines.
                      type: boolean
                  type: object
                description: FailureDomains adjusts the region's zones, by name. It
                  cannot add a zone.
                maxProperties: 100
                type: object
              identityRef:
                description: IdentityRef names the AzureClusterIdentity to use, by
                  default in this namespace. It must be set.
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
                description: Location is the Azure region, as "eastus" or "East US".
                  It cannot be changed.
                type: string
              networkSpec:
                description: NetworkSpec describes the virtual network, subnets and
                  load balancers.
                properties:
                  additionalAPIServerLBPorts:
                    description: AdditionalAPIServerLBPorts are further ports that
                      the API server load balancer passes to the control plane.
                    items:
                      description: LoadBalancerPort is a TCP port that is passed to
                        the same port of the control plane machines.
                      properties:
                        name:
                          description: Name names the load balancing rule.
                          type: string
                        port:
                          description: Port is the port. It needs a security rule
                            of its own.
                          format: int32
                          type: integer
                      type: object
                    maxItems: 256
                    type: array
                  apiServerLB:
                    description: APIServerLB fronts the API servers. It defaults to
                      a public one, <name>-public-lb, with the IP pip-<name>-apiserver.
                    properties:
                      availabilityZones:
                        description: AvailabilityZones are the zones of the frontends.
                          Public IPs default to all of the region's.
                        items:
                          pattern: ^[1-3]$
                          type: string
                        maxItems: 3
                        type: array
                        x-kubernetes-list-type: set
                      backendPool:
                        description: BackendPool is the pool that machines join.
                        properties:
                          name:
                            description: Name defaults to the load balancer's name,
                              followed by -backendPool or -outboundBackendPool.
                            type: string
                        type: object
                      frontendIPs:
                        description: FrontendIPs holds the API server's frontend.
                          An outbound load balancer's come from frontendIPsCount.
                        items:
                          description: 'FrontendIP is an address of a load balancer:
                            either public or private.'
                          properties:
                            name:
                              description: Name names the frontend.
                              minLength: 1
                              type: string
                            privateIP:
                              description: |-
                                PrivateIP is the address of an internal frontend. It defaults to 10.0.0.100 if the
                                control plane's subnet holds that, and otherwise to another of that subnet's addresses.
                              type: string
                            publicIP:
                              description: PublicIP is the address of a public frontend.
                              properties:
                                dnsName:
                                  description: DNSName is the IP's full DNS name.
                                    The text before the first dot becomes its Azure
                                    DNS label.
                                  type: string
                                ipTags:
                                  description: IPTags select special address ranges,
                                    such as a routing preference.
                                  items:
                                    description: IPTag is a tag on a public IP's address.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the kind of tag, such
                                          as RoutingPreference.
                                        type: string
                                    type: object
                                  maxItems: 50
                                  type: array
                                name:
                                  description: Name has a default that depends on
                                    what the IP is for.
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        maxItems: 600
                        type: array
                      frontendIPsCount:
                        description: 'FrontendIPsCount is the number of an outbound
                          load balancer''s public IPs: 0 to 16, by default 1.'
                        format: int32
                        type: integer
                      id:
                        description: ID selects nothing, and draws a warning if it
                          names another load balancer.
                        type: string
                      idleTimeoutInMinutes:
                        description: IdleTimeoutInMinutes is from 4 (the default)
                          to 30.
                        format: int32
                        type: integer
                      name:
                        description: Name has a default that depends on what the load
                          balancer is for.
                        type: string
                      privateLinks:
                        description: PrivateLinks let private endpoints in other networks
                          reach an Internal API server load balancer.
                        items:
                          description: PrivateLink describes a private link service
                            in the cluster's resource group.
                          properties:
                            allowedSubscriptions:
                              description: AllowedSubscriptions may ask to connect.
                                * stands for all.
                              items:
                                type: string
                              maxItems: 100
                              type: array
                            autoApprovedSubscriptions:
                              description: AutoApprovedSubscriptions, of those, connect
                                without approval.
                              items:
                                type: string
                              maxItems: 100
                              type: array
                            enableProxyProtocol:
                              description: EnableProxyProtocol starts each connection
                                with a PROXY v2 header, which the API server itself
                                cannot read.
                              type: boolean
                            lbFrontendIPConfigNames:
                              description: LBFrontendIPConfigNames are the frontends
                                that it leads to. The default is the load balancer's
                                only one.
                              items:
                                type: string
                              maxItems: 8
                              type: array
                            name:
                              description: Name is unique in the cluster.
                              type: string
                            natIpConfigurations:
                              description: |-
                                NATIPConfigurations are the addresses that its traffic comes from, all in one subnet.
                                The default is one that Azure chooses in the control plane's subnet.
                              items:
                                description: PrivateLinkNATIP is one address of a
                                  private link service.
                                properties:
                                  allocationMethod:
                                    description: AllocationMethod defaults to Static
                                      if there is a privateIpAddress, and otherwise
                                      to Dynamic.
                                    enum:
                                    - Static
                                    - Dynamic
                                    type: string
                                  privateIpAddress:
                                    description: PrivateIPAddress is a static address
                                      in that subnet.
                                    type: string
                                  subnet:
                                    description: Subnet names one of the cluster's
                                      subnets. It defaults to the control plane's.
                                    type: string
                                type: object
                              maxItems: 8
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 8
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      sku:
                        description: SKU is always Standard.
                        type: string
                      type:
                        description: Type is Public (the default) or, for the API
                          server of a private cluster, Internal.
                        type: string
                    type: object
                  controlPlaneOutboundLB:
                    description: |-
                      ControlPlaneOutboundLB gives egress to the control plane of a private cluster.
                      Its name defaults to <name>-outbound-lb. It cannot be changed.
                    properties:
                      availabilityZones:
                        description: AvailabilityZones are the zones of the frontends.
                          Public IPs default to all of the region's.
                        items:
                          pattern: ^[1-3]$
                          type: string
                        maxItems: 3
                        type: array
                        x-kubernetes-list-type: set
                      backendPool:
                        description: BackendPool is the pool that machines join.
                        properties:
                          name:
                            description: Name defaults to the load balancer's name,
                              followed by -backendPool or -outboundBackendPool.
                            type: string
                        type: object
                      frontendIPs:
                        description: FrontendIPs holds the API server's frontend.
                          An outbound load balancer's come from frontendIPsCount.
                        items:
                          description: 'FrontendIP is an address of a load balancer:
                            either public or private.'
                          properties:
                            name:
                              description: Name names the frontend.
                              minLength: 1
                              type: string
                            privateIP:
                              description: |-
                                PrivateIP is the address of an internal frontend. It defaults to 10.0.0.100 if the
                                control plane's subnet holds that, and otherwise to another of that subnet's addresses.
                              type: string
                            publicIP:
                              description: PublicIP is the address of a public frontend.
                              properties:
                                dnsName:
                                  description: DNSName is the IP's full DNS name.
                                    The text before the first dot becomes its Azure
                                    DNS label.
                                  type: string
                                ipTags:
                                  description: IPTags select special address ranges,
                                    such as a routing preference.
                                  items:
                                    description: IPTag is a tag on a public IP's address.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the kind of tag, such
                                          as RoutingPreference.
                                        type: string
                                    type: object
                                  maxItems: 50
                                  type: array
                                name:
                                  description: Name has a default that depends on
                                    what the IP is for.
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        maxItems: 600
                        type: array
                      frontendIPsCount:
                        description: 'FrontendIPsCount is the number of an outbound
                          load balancer''s public IPs: 0 to 16, by default 1.'
                        format: int32
                        type: integer
                      id:
                        description: ID selects nothing, and draws a warning if it
                          names another load balancer.
                        type: string
                      idleTimeoutInMinutes:
                        description: IdleTimeoutInMinutes is from 4 (the default)
                          to 30.
                        format: int32
                        type: integer
                      name:
                        description: Name has a default that depends on what the load
                          balancer is for.
                        type: string
                      privateLinks:
                        description: PrivateLinks let private endpoints in other networks
                          reach an Internal API server load balancer.
                        items:
                          description: PrivateLink describes a private link service
                            in the cluster's resource group.
                          properties:
                            allowedSubscriptions:
                              description: AllowedSubscriptions may ask to connect.
                                * stands for all.
                              items:
                                type: string
                              maxItems: 100
                              type: array
                            autoApprovedSubscriptions:
                              description: AutoApprovedSubscriptions, of those, connect
                                without approval.
                              items:
                                type: string
                              maxItems: 100
                              type: array
                            enableProxyProtocol:
                              description: EnableProxyProtocol starts each connection
                                with a PROXY v2 header, which the API server itself
                                cannot read.
                              type: boolean
                            lbFrontendIPConfigNames:
                              description: LBFrontendIPConfigNames are the frontends
                                that it leads to. The default is the load balancer's
                                only one.
                              items:
                                type: string
                              maxItems: 8
                              type: array
                            name:
                              description: Name is unique in the cluster.
                              type: string
                            natIpConfigurations:
                              description: |-
                                NATIPConfigurations are the addresses that its traffic comes from, all in one subnet.
                                The default is one that Azure chooses in the control plane's subnet.
                              items:
                                description: PrivateLinkNATIP is one address of a
                                  private link service.
                                properties:
                                  allocationMethod:
                                    description: AllocationMethod defaults to Static
                                      if there is a privateIpAddress, and otherwise
                                      to Dynamic.
                                    enum:
                                    - Static
                                    - Dynamic
                                    type: string
                                  privateIpAddress:
                                    description: PrivateIPAddress is a static address
                                      in that subnet.
                                    type: string
                                  subnet:
                                    description: Subnet names one of the cluster's
                                      subnets. It defaults to the control plane's.
                                    type: string
                                type: object
                              maxItems: 8
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 8
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      sku:
                        description: SKU is always Standard.
                        type: string
                      type:
                        description: Type is Public (the default) or, for the API
                          server of a private cluster, Internal.
                        type: string
                    type: object
                  nodeOutboundLB:
                    description: |-
                      NodeOutboundLB gives egress to nodes that have no NAT gateway, and is added by itself to a public cluster
                      with an IPv6 node subnet. Its name defaults to <name>. Once set it cannot be changed.
                    properties:
                      availabilityZones:
                        description: AvailabilityZones are the zones of the frontends.
                          Public IPs default to all of the region's.
                        items:
                          pattern: ^[1-3]$
                          type: string
                        maxItems: 3
                        type: array
                        x-kubernetes-list-type: set
                      backendPool:
                        description: BackendPool is the pool that machines join.
                        properties:
                          name:
                            description: Name defaults to the load balancer's name,
                              followed by -backendPool or -outboundBackendPool.
                            type: string
                        type: object
                      frontendIPs:
                        description: FrontendIPs holds the API server's frontend.
                          An outbound load balancer's come from frontendIPsCount.
                        items:
                          description: 'FrontendIP is an address of a load balancer:
                            either public or private.'
                          properties:
                            name:
                              description: Name names the frontend.
                              minLength: 1
                              type: string
                            privateIP:
                              description: |-
                                PrivateIP is the address of an internal frontend. It defaults to 10.0.0.100 if the
                                control plane's subnet holds that, and otherwise to another of that subnet's addresses.
                              type: string
                            publicIP:
                              description: PublicIP is the address of a public frontend.
                              properties:
                                dnsName:
                                  description: DNSName is the IP's full DNS name.
                                    The text before the first dot becomes its Azure
                                    DNS label.
                                  type: string
                                ipTags:
                                  description: IPTags select special address ranges,
                                    such as a routing preference.
                                  items:
                                    description: IPTag is a tag on a public IP's address.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the kind of tag, such
                                          as RoutingPreference.
                                        type: string
                                    type: object
                                  maxItems: 50
                                  type: array
                                name:
                                  description: Name has a default that depends on
                                    what the IP is for.
                                  type: string
                              type: object
                          required:
                          - name
                          type: object
                        maxItems: 600
                        type: array
                      frontendIPsCount:
                        description: 'FrontendIPsCount is the number of an outbound
                          load balancer''s public IPs: 0 to 16, by default 1.'
                        format: int32
                        type: integer
                      id:
                        description: ID selects nothing, and draws a warning if it
                          names another load balancer.
                        type: string
                      idleTimeoutInMinutes:
                        description: IdleTimeoutInMinutes is from 4 (the default)
                          to 30.
                        format: int32
                        type: integer
                      name:
                        description: Name has a default that depends on what the load
                          balancer is for.
                        type: string
                      privateLinks:
                        description: PrivateLinks let private endpoints in other networks
                          reach an Internal API server load balancer.
                        items:
                          description: PrivateLink describes a private link service
                            in the cluster's resource group.
                          properties:
                            allowedSubscriptions:
                              description: AllowedSubscriptions may ask to connect.
                                * stands for all.
                              items:
                                type: string
                              maxItems: 100
                              type: array
                            autoApprovedSubscriptions:
                              description: AutoApprovedSubscriptions, of those, connect
                                without approval.
                              items:
                                type: string
                              maxItems: 100
                              type: array
                            enableProxyProtocol:
                              description: EnableProxyProtocol starts each connection
                                with a PROXY v2 header, which the API server itself
                                cannot read.
                              type: boolean
                            lbFrontendIPConfigNames:
                              description: LBFrontendIPConfigNames are the frontends
                                that it leads to. The default is the load balancer's
                                only one.
                              items:
                                type: string
                              maxItems: 8
                              type: array
                            name:
                              description: Name is unique in the cluster.
                              type: string
                            natIpConfigurations:
                              description: |-
                                NATIPConfigurations are the addresses that its traffic comes from, all in one subnet.
                                The default is one that Azure chooses in the control plane's subnet.
                              items:
                                description: PrivateLinkNATIP is one address of a
                                  private link service.
                                properties:
                                  allocationMethod:
                                    description: AllocationMethod defaults to Static
                                      if there is a privateIpAddress, and otherwise
                                      to Dynamic.
                                    enum:
                                    - Static
                                    - Dynamic
                                    type: string
                                  privateIpAddress:
                                    description: PrivateIPAddress is a static address
                                      in that subnet.
                                    type: string
                                  subnet:
                                    description: Subnet names one of the cluster's
                                      subnets. It defaults to the control plane's.
                                    type: string
                                type: object
                              maxItems: 8
                              type: array
                          required:
                          - name
                          type: object
                        maxItems: 8
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      sku:
                        description: SKU is always Standard.
                        type: string
                      type:
                        description: Type is Public (the default) or, for the API
                          server of a private cluster, Internal.
                        type: string
                    type: object
                  privateDNSRecordName:
                    description: PrivateDNSRecordName is the API server's name in
                      the zone. It defaults to apiserver, so clusters that share a
                      zone must set it.
                    type: string
                  privateDNSZone:
                    description: PrivateDNSZone is System (the default) for a private
                      cluster to get a private DNS zone, or None.
                    enum:
                    - System
                    - None
                    type: string
                  privateDNSZoneName:
                    description: PrivateDNSZoneName defaults to the Cluster's name
                      followed by .capz.io.
                    type: string
                  privateDNSZoneResourceGroup:
                    description: PrivateDNSZoneResourceGroup is an existing group
                      for the zone. It defaults to the cluster's group.
                    type: string
                  privateDNSZoneSubscriptionID:
                    description: PrivateDNSZoneSubscriptionID holds that group. It
                      defaults to the cluster's subscription.
                    type: string
                  subnets:
                    description: Subnets are the cluster's subnets. One is added for
                      each of the roles control-plane and node that none serves.
                    items:
                      description: SubnetSpec describes a subnet.
                      properties:
                        cidrBlocks:
                          description: |-
                            CIDRBlocks default to those of an existing subnet. Otherwise the roles control-plane and cluster get 10.0.0.0/16,
                            the n-th node subnet gets 10.n.0.0/16, and the bastion gets 10.255.255.224/27.
                          items:
                            type: string
                          maxItems: 64
                          type: array
                        id:
                          description: ID marks a subnet as existing, so that it gets
                            no default NAT gateway. The name selects the subnet.
                          type: string
                        name:
                          description: |-
                            Name defaults to <name>-controlplane-subnet for the role control-plane, <name>-node-subnet-n for the n-th node subnet,
                            <name>-subnet for the role cluster, and AzureBastionSubnet for the bastion. A subnet keeps its n when others come and go.
                          type: string
                        natGateway:
                          description: NatGateway gives the subnet egress. It is created
                            for the roles node and cluster; others can only attach
                            one.
                          properties:
                            id:
                              description: ID is stored by CAPZ. It selects nothing,
                                and draws a warning if it names another gateway.
                              type: string
                            ip:
                              description: IP is the gateway's public IP. Its name
                                defaults to the gateway's, after "pip-".
                              properties:
                                dnsName:
                                  description: DNSName is the IP's full DNS name.
                                    The text before the first dot becomes its Azure
                                    DNS label.
                                  type: string
                                ipTags:
                                  description: IPTags select special address ranges,
                                    such as a routing preference.
                                  items:
                                    description: IPTag is a tag on a public IP's address.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the kind of tag, such
                                          as RoutingPreference.
                                        type: string
                                    type: object
                                  maxItems: 50
                                  type: array
                                name:
                                  description: Name has a default that depends on
                                    what the IP is for.
                                  type: string
                              type: object
                            name:
                              description: Name defaults to <name>-node-natgw-n for
                                an IPv4 node subnet, and to <name>-natgw for a cluster
                                subnet.
                              type: string
                            zones:
                              description: Zones places the gateway in a zone. By
                                default Azure chooses.
                              items:
                                type: string
                              maxItems: 16
                              type: array
                          type: object
                        privateEndpoints:
                          description: PrivateEndpoints give services an address in
                            the subnet.
                          items:
                            description: PrivateEndpointSpec describes a private endpoint
                              in the cluster's resource group.
                            properties:
                              applicationSecurityGroups:
                                description: ApplicationSecurityGroups are the Azure
                                  IDs of groups that the endpoint joins.
                                items:
                                  type: string
                                maxItems: 64
                                type: array
                              customNetworkInterfaceName:
                                description: CustomNetworkInterfaceName names the
                                  endpoint's network interface. By default Azure chooses.
                                type: string
                              groupID:
                                description: GroupID is the part of the service that
                                  memberNames belong to. It defaults to the connections'
                                  first group ID.
                                type: string
                              location:
                                description: Location defaults to the cluster's.
                                type: string
                              manualApproval:
                                description: ManualApproval leaves the connections
                                  for the service's owner to approve.
                                type: boolean
                              memberNames:
                                description: |-
                                  MemberNames say what each of the privateIPAddresses is for, such as "blob" or "registry_data_eastus".
                                  Azure's own services need one for each address; az network private-link-resource list shows them.
                                items:
                                  type: string
                                maxItems: 256
                                type: array
                              name:
                                description: Name is unique in the cluster.
                                type: string
                              privateIPAddresses:
                                description: PrivateIPAddresses are static addresses
                                  in the subnet. By default Azure chooses.
                                items:
                                  type: string
                                maxItems: 256
                                type: array
                              privateLinkServiceConnections:
                                description: PrivateLinkServiceConnections name what
                                  the endpoint leads to. At least one is needed.
                                items:
                                  description: PrivateLinkServiceConnection connects
                                    a private endpoint to a service.
                                  properties:
                                    groupIDs:
                                      description: GroupIDs pick parts of the service,
                                        such as "blob".
                                      items:
                                        type: string
                                      maxItems: 64
                                      type: array
                                    name:
                                      description: Name defaults to the endpoint's,
                                        with a number after the first.
                                      type: string
                                    privateLinkServiceID:
                                      description: PrivateLinkServiceID is the Azure
                                        ID of the service. It must be set.
                                      type: string
                                    requestMessage:
                                      description: RequestMessage is shown to whoever
                                        approves the connection.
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
                          description: Role says what the subnet holds. Only the bastion's
                            subnet may leave it out.
                          enum:
                          - node
                          - control-plane
                          - bastion
                          - cluster
                          type: string
                        routeTable:
                          description: RouteTable is created and attached only in
                            a vnet that the cluster owns.
                          properties:
                            id:
                              description: ID selects nothing, and draws a warning
                                if it names another table.
                              type: string
                            name:
                              description: |-
                                Name defaults to <name>-node-routetable for the role node, and to <name>-routetable for cluster.
                                The control plane's subnet uses the first node subnet's table.
                              type: string
                          type: object
                        securityGroup:
                          description: SecurityGroup is created and attached only
                            in a vnet that the cluster owns.
                          properties:
                            id:
                              description: ID selects nothing, and draws a warning
                                if it names another group.
                              type: string
                            name:
                              description: |-
                                Name defaults to <name>-controlplane-nsg for the role control-plane, <name>-node-nsg for node, and <name>-nsg for cluster.
                                Subnets that share a name share the group.
                              type: string
                            securityRules:
                              description: |-
                                SecurityRules are the group's rules. The control plane's subnet also gets allow_ssh and
                                allow_apiserver, each unless one of its rules has that name or exactly that destination port.
                              items:
                                description: SecurityRule is one rule of a network
                                  security group.
                                properties:
                                  action:
                                    default: Allow
                                    description: Action is what happens to matching
                                      traffic.
                                    enum:
                                    - Allow
                                    - Deny
                                    type: string
                                  description:
                                    description: Description says what the rule is
                                      for, in at most 140 characters.
                                    type: string
                                  destination:
                                    description: Destination is a CIDR, an address,
                                      a service tag or *.
                                    type: string
                                  destinationPorts:
                                    description: DestinationPorts is a port, a range
                                      or *.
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
                                    description: Priority is from 100 to 4096 and
                                      unique for the direction. Lower numbers are
                                      tried first.
                                    format: int32
                                    type: integer
                                  protocol:
                                    description: Protocol is the protocol to match.
                                    enum:
                                    - Tcp
                                    - Udp
                                    - Icmp
                                    - '*'
                                    type: string
                                  source:
                                    description: Source is a CIDR, an address, a service
                                      tag or *.
                                    type: string
                                  sourcePorts:
                                    description: SourcePorts is a port, a range or
                                      *.
                                    type: string
                                  sources:
                                    description: Sources are CIDRs or addresses, in
                                      place of source.
                                    items:
                                      type: string
                                    maxItems: 4000
                                    type: array
                                required:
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
                          description: ServiceEndpoints route traffic for Azure services
                            over Azure's backbone.
                          items:
                            description: ServiceEndpointSpec describes a service endpoint
                              of a subnet.
                            properties:
                              locations:
                                description: Locations are the service's regions,
                                  or * for all.
                                items:
                                  type: string
                                maxItems: 256
                                type: array
                              service:
                                description: Service is an Azure service, such as
                                  Microsoft.Storage.
                                type: string
                            required:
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
                    description: |-
                      Vnet is the virtual network. One that already exists is used, and may get subnets and peerings. It is deleted only
                      if it has the cluster's tags, you hand it over, or the cluster inherits it from the cluster that created it.
                    properties:
                      cidrBlocks:
                        description: CIDRBlocks default to those of an existing vnet,
                          or else to 10.0.0.0/8.
                        items:
                          type: string
                        maxItems: 256
                        type: array
                      id:
                        description: ID is stored by CAPZ. It selects nothing, and
                          draws a warning if it names another vnet.
                        type: string
                      mustExist:
                        description: MustExist keeps the vnet and its group from being
                          created, so that a mistyped name stalls.
                        type: boolean
                      name:
                        description: Name defaults to <name>-vnet.
                        type: string
                      peerings:
                        description: Peerings connect the vnet to others.
                        items:
                          description: VnetPeeringSpec describes a peering with another
                            virtual network.
                          properties:
                            forwardPeeringProperties:
                              description: ForwardPeeringProperties apply from the
                                cluster's vnet to the other.
                              properties:
                                allowForwardedTraffic:
                                  description: AllowForwardedTraffic admits traffic
                                    that did not start in the remote vnet.
                                  type: boolean
                                allowGatewayTransit:
                                  description: AllowGatewayTransit lets the remote
                                    vnet use this one's gateway.
                                  type: boolean
                                allowVirtualNetworkAccess:
                                  description: AllowVirtualNetworkAccess lets machines
                                    in the two vnets reach each other.
                                  type: boolean
                                useRemoteGateways:
                                  description: UseRemoteGateways sends this vnet's
                                    traffic through the remote one's gateway.
                                  type: boolean
                              type: object
                            remoteVnetName:
                              description: RemoteVnetName is the other vnet.
                              type: string
                            resourceGroup:
                              description: ResourceGroup holds the other vnet. It
                                defaults to the cluster's group.
                              type: string
                            reversePeeringProperties:
                              description: ReversePeeringProperties apply from the
                                other vnet to the cluster's.
                              properties:
                                allowForwardedTraffic:
                                  description: AllowForwardedTraffic admits traffic
                                    that did not start in the remote vnet.
                                  type: boolean
                                allowGatewayTransit:
                                  description: AllowGatewayTransit lets the remote
                                    vnet use this one's gateway.
                                  type: boolean
                                allowVirtualNetworkAccess:
                                  description: AllowVirtualNetworkAccess lets machines
                                    in the two vnets reach each other.
                                  type: boolean
                                useRemoteGateways:
                                  description: UseRemoteGateways sends this vnet's
                                    traffic through the remote one's gateway.
                                  type: boolean
                              type: object
                            sides:
                              description: 'Sides says which halves are the cluster''s
                                to make: Both (the default), Forward (in its own vnet)
                                or Reverse (in the other).'
                              enum:
                              - Both
                              - Forward
                              - Reverse
                              type: string
                            subscriptionID:
                              description: SubscriptionID is the other vnet's subscription.
                                It defaults to the cluster's subscription.
                              type: string
                          type: object
                        maxItems: 500
                        type: array
                      resourceGroup:
                        description: ResourceGroup defaults to the cluster's group.
                        type: string
                      tags:
                        additionalProperties:
                          type: string
                        description: Tags are stored by CAPZ and are not applied.
                          Use additionalTags.
                        maxProperties: 50
                        type: object
                    type: object
                type: object
              patches:
                description: Patches are merged, in order, into the ASO objects that
                  the provider builds for this object.
                items:
                  description: Patch changes ASO objects that the provider builds.
                  properties:
                    patch:
                      description: Patch has the field spec. Objects merge, lists
                        of named entries merge by name, and null removes a field.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    target:
                      description: Target selects the objects.
                      properties:
                        kind:
                          description: Kind is ASO's, such as NatGateway.
                          maxLength: 63
                          minLength: 1
                          type: string
                        name:
                          description: Name is the resource's name in Azure. Without
                            it, every object of the kind is patched.
                          maxLength: 260
                          type: string
                      required:
                      - kind
                      type: object
                  required:
                  - patch
                  - target
                  type: object
                maxItems: 64
                type: array
              resourceGroup:
                description: |-
                  ResourceGroup defaults to <name>. A group that already exists is used. It is deleted only if it has the cluster's tags,
                  you hand it over, or the cluster inherits it from the cluster that created it.
                type: string
              resources:
                description: Resources are ASO objects of any kind and version, which
                  live and die with this object.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 256
                type: array
              subscriptionID:
                description: SubscriptionID defaults to the manager's AZURE_SUBSCRIPTION_ID.
                  It cannot be changed.
                type: string
              subscriptionIdentities:
                description: |-
                  SubscriptionIdentities name the identity to use in other subscriptions, for a peering, a private DNS zone or a role's scope.
                  In any that is not listed, identityRef is used.
                items:
                  description: SubscriptionIdentity says who acts for the cluster
                    in another subscription.
                  properties:
                    name:
                      description: Name names an AzureClusterIdentity, which must
                        admit the cluster's namespace.
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace is the identity's. It defaults to the
                        cluster's.
                      type: string
                    subscriptionID:
                      description: SubscriptionID is the other subscription.
                      type: string
                  required:
                  - name
                  - subscriptionID
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - subscriptionID
                x-kubernetes-list-type: map
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status is what the controller last saw.
            properties:
              conditions:
                description: Conditions describe the current state.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              failureDomains:
                description: |-
                  FailureDomains lists the zones that machines may use. It has no schema, so that the map
                  which CAPZ stored here can still be read.
                x-kubernetes-preserve-unknown-fields: true
              initialization:
                description: Initialization tells Cluster API that provisioning has
                  finished.
                properties:
                  controlPlaneInitialized:
                    description: ControlPlaneInitialized turns true once a control
                      plane's API server is first ready, and stays true. No other
                      kind has it.
                    type: boolean
                  provisioned:
                    description: Provisioned turns true once the infrastructure is
                      first ready, and stays true.
                    type: boolean
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              oldTags:
                description: OldTags counts this object's own resources that an edit
                  of the tags has yet to reach.
                format: int32
                type: integer
              ready:
                description: Ready is true while the infrastructure is provisioned.
                  For a pool's machine, it is true while the Node is ready.
                type: boolean
              remembered:
                additionalProperties:
                  type: string
                description: Remembered is a copy of the annotations that the manager
                  keeps on this object, in case they are dropped.
                type: object
              resources:
                description: Resources has a line for each entry of spec.resources.
                items:
                  description: ResourceStatus is the state of one entry of spec.resources.
                  properties:
                    id:
                      description: ID is set while the resource exists in Azure and
                        is the cluster's.
                      type: string
                    kept:
                      description: Kept is true if the resource will outlive this
                        object.
                      type: boolean
                    kind:
                      description: Kind is the entry's.
                      type: string
                    message:
                      description: Message says what it waits for, or what is wrong.
                      type: string
                    name:
                      description: Name is the entry's.
                      type: string
                    ready:
                      description: Ready is true while the resource is as the entry
                        has it.
                      type: boolean
                    resource:
                      description: Resource names the ASO object of an AKS kind's
                        entry. It is all that names the entry in a status that CAPZ
                        stored.
                      properties:
                        group:
                          description: Group is its API group.
                          type: string
                        kind:
                          description: Kind is its kind.
                          type: string
                        name:
                          description: Name is its name in this namespace.
                          type: string
                        version:
                          description: Version is its API version.
                          type: string
                      required:
                      - group
                      - kind
                      - name
                      - version
                      type: object
                  required:
                  - ready
                  type: object
                maxItems: 256
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
