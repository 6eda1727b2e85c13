---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1beta1
  name: azuremanagedcontrolplanetemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AzureManagedControlPlaneTemplate
    listKind: AzureManagedControlPlaneTemplateList
    plural: azuremanagedcontrolplanetemplates
    shortNames:
    - amcpt
    singular: azuremanagedcontrolplanetemplate
  scope: Namespaced
  versions:
  - deprecated: true
    deprecationWarning: AzureManagedControlPlaneTemplate is deprecated; use AzureASOManagedControlPlaneTemplate
      for new clusters
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: AzureManagedControlPlaneTemplate is what a ClusterClass makes
          AzureManagedControlPlanes from.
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
                description: Template describes the objects to make.
                properties:
                  metadata:
                    description: ObjectMeta holds the labels and annotations of each
                      copy.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations go on each copy.
                        maxProperties: 256
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels go on each copy.
                        maxProperties: 256
                        type: object
                    type: object
                  spec:
                    description: Spec is their spec, before the class's patches.
                    properties:
                      aadProfile:
                        description: AADProfile signs users in with Microsoft Entra.
                          It cannot be removed.
                        properties:
                          adminGroupObjectIDs:
                            description: AdminGroupObjectIDs are the groups whose
                              members administer the cluster.
                            items:
                              type: string
                            maxItems: 256
                            type: array
                          managed:
                            description: Managed also turns on Azure RBAC for Kubernetes.
                              It cannot be turned off.
                            type: boolean
                        required:
                        - adminGroupObjectIDs
                        - managed
                        type: object
                      additionalTags:
                        additionalProperties:
                          type: string
                        description: AdditionalTags go on the AKS cluster, its groups,
                          its vnet and its private endpoints, but not on its pools.
                        maxProperties: 50
                        type: object
                      addonProfiles:
                        description: AddonProfiles lists add-ons. One can be disabled
                          but not removed.
                        items:
                          description: AKSAddonProfile describes an add-on.
                          properties:
                            config:
                              additionalProperties:
                                type: string
                              description: Config holds its settings.
                              maxProperties: 256
                              type: object
                            enabled:
                              description: Enabled turns it on.
                              type: boolean
                            name:
                              description: Name is AKS's, such as azureKeyvaultSecretsProvider.
                              type: string
                          required:
                          - enabled
                          - name
                          type: object
                        maxItems: 64
                        type: array
                      apiServerAccessProfile:
                        description: APIServerAccessProfile limits who can reach the
                          API server. Only its ranges can be changed.
                        properties:
                          authorizedIPRanges:
                            description: AuthorizedIPRanges are the only CIDRs that
                              may connect.
                            items:
                              type: string
                            maxItems: 2000
                            type: array
                          enablePrivateCluster:
                            description: EnablePrivateCluster gives the API server
                              only a private address.
                            type: boolean
                          enablePrivateClusterPublicFQDN:
                            description: EnablePrivateClusterPublicFQDN publishes
                              the private address under a public name.
                            type: boolean
                          privateDNSZone:
                            description: PrivateDNSZone is System, None or, for a
                              private cluster, the Azure ID of a zone.
                            type: string
                        type: object
                      asoManagedClusterPatches:
                        description: ASOManagedClusterPatches are JSON merge patches,
                          in JSON or YAML, applied in order to the whole ManagedCluster.
                        items:
                          type: string
                        maxItems: 64
                        type: array
                      autoUpgradeProfile:
                        description: AutoUpgradeProfile lets AKS upgrade the cluster.
                        properties:
                          upgradeChannel:
                            description: 'UpgradeChannel cannot be cleared once set:
                              use none.'
                            enum:
                            - node-image
                            - none
                            - patch
                            - rapid
                            - stable
                            type: string
                        type: object
                      autoscalerProfile:
                        description: AutoScalerProfile tunes the cluster autoscaler
                          for all pools.
                        properties:
                          balanceSimilarNodeGroups:
                            default: "false"
                            description: BalanceSimilarNodeGroups keeps like pools
                              at like sizes.
                            enum:
                            - "true"
                            - "false"
                            type: string
                          expander:
                            default: random
                            description: Expander picks the pool to grow.
                            enum:
                            - least-waste
                            - most-pods
                            - priority
                            - random
                            type: string
                          maxEmptyBulkDelete:
                            default: "10"
                            description: MaxEmptyBulkDelete is how many empty nodes
                              may go at once.
                            type: string
                          maxGracefulTerminationSec:
                            default: "600"
                            description: MaxGracefulTerminationSec is how long pods
                              get to stop.
                            pattern: ^(\d+)$
                            type: string
                          maxNodeProvisionTime:
                            default: 15m
                            description: MaxNodeProvisionTime is how long a new node
                              may take.
                            pattern: ^(\d+)m$
                            type: string
                          maxTotalUnreadyPercentage:
                            default: "45"
                            description: MaxTotalUnreadyPercentage is the share of
                              unready nodes at which scaling stops.
                            maxLength: 3
                            minLength: 1
                            pattern: ^(\d+)$
                            type: string
                          newPodScaleUpDelay:
                            default: 0s
                            description: NewPodScaleUpDelay is how old a pending pod
                              must be to count.
                            type: string
                          okTotalUnreadyCount:
                            default: "3"
                            description: OKTotalUnreadyCount is how many nodes may
                              be unready whatever their share.
                            pattern: ^(\d+)$
                            type: string
                          scaleDownDelayAfterAdd:
                            default: 10m
                            description: ScaleDownDelayAfterAdd is the pause after
                              growing.
                            pattern: ^(\d+)m$
                            type: string
                          scaleDownDelayAfterDelete:
                            default: 10s
                            description: ScaleDownDelayAfterDelete is the pause after
                              removing a node.
                            pattern: ^(\d+)s$
                            type: string
                          scaleDownDelayAfterFailure:
                            default: 3m
                            description: ScaleDownDelayAfterFailure is the pause after
                              failing to remove one.
                            pattern: ^(\d+)m$
                            type: string
                          scaleDownUnneededTime:
                            default: 10m
                            description: ScaleDownUnneededTime is how long a node
                              must be unneeded.
                            pattern: ^(\d+)m$
                            type: string
                          scaleDownUnreadyTime:
                            default: 20m
                            description: ScaleDownUnreadyTime is the same for an unready
                              node.
                            pattern: ^(\d+)m$
                            type: string
                          scaleDownUtilizationThreshold:
                            default: "0.5"
                            description: ScaleDownUtilizationThreshold is the share
                              of a node, from 0 to 1, below which it is unneeded.
                            type: string
                          scanInterval:
                            default: 10s
                            description: ScanInterval is the time between decisions.
                            pattern: ^(\d+)s$
                            type: string
                          skipNodesWithLocalStorage:
                            default: "false"
                            description: SkipNodesWithLocalStorage keeps nodes whose
                              pods have local storage.
                            enum:
                            - "true"
                            - "false"
                            type: string
                          skipNodesWithSystemPods:
                            default: "true"
                            description: SkipNodesWithSystemPods keeps nodes that
                              run pods of kube-system.
                            enum:
                            - "true"
                            - "false"
                            type: string
                        type: object
                      azureEnvironment:
                        description: AzureEnvironment defaults to AzurePublicCloud.
                          It cannot be changed.
                        type: string
                      disableLocalAccounts:
                        description: DisableLocalAccounts leaves only Entra's accounts,
                          and needs aadProfile. Once set it cannot be changed.
                        type: boolean
                      dnsServiceIP:
                        description: DNSServiceIP lies in the Cluster's service range
                          and ends in .10, as it does by default. It cannot be changed.
                        type: string
                      enablePreviewFeatures:
                        default: false
                        description: EnablePreviewFeatures picks ASO's v20251002preview
                          for the cluster and its pools, in place of v1api20250801.
                        type: boolean
                      extensions:
                        description: Extensions are installed in the cluster.
                        items:
                          description: AKSExtension describes a cluster extension.
                          properties:
                            aksAssignedIdentityType:
                              description: AKSAssignedIdentityType is the kind of
                                identity that AKS gives it.
                              enum:
                              - SystemAssigned
                              - UserAssigned
                              type: string
                            autoUpgradeMinorVersion:
                              default: true
                              description: AutoUpgradeMinorVersion lets Azure upgrade
                                it.
                              type: boolean
                            configurationSettings:
                              additionalProperties:
                                type: string
                              description: ConfigurationSettings are passed to the
                                extension.
                              maxProperties: 1024
                              type: object
                            extensionType:
                              description: ExtensionType says what to install, such
                                as microsoft.flux. It cannot be changed.
                              type: string
                            identity:
                              description: Identity gives the extension resource an
                                identity. It cannot be changed.
                              enum:
                              - SystemAssigned
                              type: string
                            name:
                              description: Name is unique in the cluster.
                              type: string
                            plan:
                              description: Plan names a Marketplace offer. It cannot
                                be changed to another.
                              properties:
                                name:
                                  description: Name defaults to <name>-<product>.
                                  type: string
                                product:
                                  description: Product is the offer's ID.
                                  type: string
                                promotionCode:
                                  description: PromotionCode is one that the publisher
                                    gave.
                                  type: string
                                publisher:
                                  description: Publisher is the publisher's ID.
                                  type: string
                                version:
                                  description: Version is the product's.
                                  type: string
                              type: object
                            releaseTrain:
                              description: ReleaseTrain is what upgrades follow, such
                                as Stable. It cannot be changed to another.
                              type: string
                            scope:
                              description: Scope says where it is installed. It cannot
                                be changed.
                              properties:
                                releaseNamespace:
                                  description: ReleaseNamespace holds an extension
                                    of scope Cluster.
                                  type: string
                                scopeType:
                                  description: ScopeType is the whole cluster, or
                                    one namespace.
                                  enum:
                                  - Cluster
                                  - Namespace
                                  type: string
                                targetNamespace:
                                  description: TargetNamespace holds an extension
                                    of scope Namespace.
                                  type: string
                              required:
                              - scopeType
                              type: object
                            version:
                              description: Version needs autoUpgradeMinorVersion to
                                be false. It cannot be changed to another.
                              type: string
                          required:
                          - extensionType
                          - name
                          type: object
                        maxItems: 64
                        type: array
                      fleetsMember:
                        description: FleetsMember joins the cluster to a fleet.
                        properties:
                          group:
                            default: default
                            description: Group is the update group.
                            type: string
                          managerName:
                            description: ManagerName is the fleet's name.
                            type: string
                          managerResourceGroup:
                            description: ManagerResourceGroup is the fleet's resource
                              group.
                            type: string
                          name:
                            description: Name defaults to the Cluster's. It cannot
                              be changed.
                            type: string
                        required:
                        - managerName
                        - managerResourceGroup
                        type: object
                      httpProxyConfig:
                        description: HTTPProxyConfig sends the nodes' traffic through
                          a proxy. It cannot be changed.
                        properties:
                          httpProxy:
                            description: HTTPProxy is the proxy's URL for HTTP.
                            type: string
                          httpsProxy:
                            description: HTTPSProxy is the proxy's URL for HTTPS.
                            type: string
                          noProxy:
                            description: NoProxy lists what is reached directly.
                            items:
                              type: string
                            maxItems: 1024
                            type: array
                          trustedCa:
                            description: TrustedCA is the proxy's CA certificate,
                              in base64.
                            type: string
                        type: object
                      identity:
                        description: Identity is the control plane's, by default one
                          that Azure assigns.
                        properties:
                          type:
                            default: SystemAssigned
                            description: Type says who makes the identity.
                            enum:
                            - SystemAssigned
                            - UserAssigned
                            type: string
                          userAssignedIdentityResourceID:
                            description: UserAssignedIdentityResourceID is its Azure
                              ID, for UserAssigned only.
                            type: string
                        type: object
                      identityRef:
                        description: IdentityRef names the AzureClusterIdentity to
                          use, by default in this namespace. It must be set.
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
                      kubeletUserAssignedIdentity:
                        description: KubeletUserAssignedIdentity is the Azure ID of
                          the kubelets' identity.
                        type: string
                      loadBalancerProfile:
                        description: LoadBalancerProfile tunes outbound traffic.
                        properties:
                          allocatedOutboundPorts:
                            description: AllocatedOutboundPorts is each node's share,
                              up to 64000. With 0, Azure chooses.
                            type: integer
                          idleTimeoutInMinutes:
                            description: IdleTimeoutInMinutes is from 4 to 120.
                            type: integer
                          managedOutboundIPs:
                            description: ManagedOutboundIPs is how many public IPs
                              AKS makes, from 1 to 100.
                            type: integer
                          outboundIPPrefixes:
                            description: OutboundIPPrefixes are the Azure IDs of public
                              IP prefixes.
                            items:
                              type: string
                            maxItems: 100
                            type: array
                          outboundIPs:
                            description: OutboundIPs are the Azure IDs of public IPs.
                            items:
                              type: string
                            maxItems: 100
                            type: array
                        type: object
                      loadBalancerSKU:
                        default: Standard
                        description: LoadBalancerSKU cannot be changed.
                        enum:
                        - Basic
                        - Standard
                        type: string
                      location:
                        description: Location is the Azure region. It must be set,
                          and cannot be changed.
                        type: string
                      machineTemplate:
                        description: MachineTemplate has no effect.
                        type: object
                      networkDataplane:
                        description: NetworkDataplane carries pods' traffic. It cannot
                          be changed.
                        enum:
                        - azure
                        - cilium
                        type: string
                      networkPlugin:
                        default: azure
                        description: NetworkPlugin gives pods their addresses. It
                          cannot be changed.
                        enum:
                        - azure
                        - kubenet
                        - none
                        type: string
                      networkPluginMode:
                        description: NetworkPluginMode takes pods' addresses from
                          outside the vnet.
                        enum:
                        - overlay
                        type: string
                      networkPolicy:
                        description: NetworkPolicy enforces NetworkPolicies. It cannot
                          be changed.
                        enum:
                        - azure
                        - calico
                        - cilium
                        type: string
                      oidcIssuerProfile:
                        description: OIDCIssuerProfile publishes the keys of service
                          account tokens.
                        properties:
                          enabled:
                            default: false
                            description: Enabled cannot be turned off again.
                            type: boolean
                        type: object
                      outboundType:
                        description: OutboundType is how nodes reach the internet.
                          It cannot be changed.
                        enum:
                        - loadBalancer
                        - managedNATGateway
                        - userAssignedNATGateway
                        - userDefinedRouting
                        type: string
                      resourceGroupName:
                        description: |-
                          ResourceGroupName defaults to the Cluster's name, and cannot be changed. A group that already exists is used,
                          and is deleted only if it proves to be the cluster's.
                        type: string
                      securityProfile:
                        description: SecurityProfile holds features that, once listed,
                          can be disabled but not removed.
                        properties:
                          azureKeyVaultKms:
                            description: AzureKeyVaultKMS encrypts Secrets with a
                              key of yours. It needs a UserAssigned identity.
                            properties:
                              enabled:
                                description: Enabled turns it on.
                                type: boolean
                              keyID:
                                description: KeyID is the key's URL, with its version.
                                type: string
                              keyVaultNetworkAccess:
                                default: Public
                                description: KeyVaultNetworkAccess is Public or Private.
                                type: string
                              keyVaultResourceID:
                                description: KeyVaultResourceID is the vault's Azure
                                  ID, for Private access only.
                                type: string
                            required:
                            - enabled
                            - keyID
                            type: object
                          defender:
                            description: Defender is Microsoft Defender for Containers.
                            properties:
                              logAnalyticsWorkspaceResourceID:
                                description: LogAnalyticsWorkspaceResourceID is the
                                  Azure ID of the workspace that it reports to.
                                type: string
                              securityMonitoring:
                                description: SecurityMonitoring detects threats.
                                properties:
                                  enabled:
                                    description: Enabled turns it on.
                                    type: boolean
                                required:
                                - enabled
                                type: object
                            required:
                            - logAnalyticsWorkspaceResourceID
                            - securityMonitoring
                            type: object
                          imageCleaner:
                            description: ImageCleaner removes unused images from the
                              nodes.
                            properties:
                              enabled:
                                description: Enabled turns it on.
                                type: boolean
                              intervalHours:
                                description: IntervalHours is the time between runs.
                                maximum: 2160
                                minimum: 24
                                type: integer
                            required:
                            - enabled
                            type: object
                          workloadIdentity:
                            description: WorkloadIdentity lets pods sign in to Azure.
                              It needs the OIDC issuer.
                            properties:
                              enabled:
                                description: Enabled turns it on.
                                type: boolean
                            required:
                            - enabled
                            type: object
                        type: object
                      sku:
                        description: SKU is the pricing tier.
                        properties:
                          tier:
                            default: Free
                            description: Tier decides the uptime guarantee. Paid is
                              an old name for Standard.
                            enum:
                            - Free
                            - Paid
                            - Standard
                            type: string
                        type: object
                      subscriptionID:
                        description: SubscriptionID defaults to the manager's AZURE_SUBSCRIPTION_ID.
                          It cannot be changed.
                        type: string
                      version:
                        description: Version is the Kubernetes version, as v1.34.1.
                          It must be set, and cannot be lowered.
                        minLength: 2
                        type: string
                      virtualNetwork:
                        description: VirtualNetwork holds the nodes.
                        properties:
                          cidrBlock:
                            default: 10.0.0.0/8
                            description: CIDRBlock cannot be changed. With overlay
                              and no virtualNetwork at all, it is 10.224.0.0/12.
                            type: string
                          name:
                            description: Name defaults to <name>. It cannot be changed.
                            type: string
                          resourceGroup:
                            description: ResourceGroup defaults to the cluster's.
                              It cannot be changed.
                            type: string
                          subnet:
                            description: Subnet is the pools' default subnet.
                            properties:
                              cidrBlock:
                                default: 10.240.0.0/16
                                description: CIDRBlock cannot be changed. With overlay
                                  and no subnet at all, it is 10.224.0.0/16.
                                type: string
                              name:
                                description: Name defaults to <name>, or to the name
                                  of the template that the control plane is made from.
                                  It cannot be changed.
                                type: string
                              privateEndpoints:
                                description: PrivateEndpoints are made in the vnet's
                                  group.
                                items:
                                  description: PrivateEndpointSpec describes a private
                                    endpoint in the cluster's resource group.
                                  properties:
                                    applicationSecurityGroups:
                                      description: ApplicationSecurityGroups are the
                                        Azure IDs of groups that the endpoint joins.
                                      items:
                                        type: string
                                      maxItems: 64
                                      type: array
                                    customNetworkInterfaceName:
                                      description: CustomNetworkInterfaceName names
                                        the endpoint's network interface. By default
                                        Azure chooses.
                                      type: string
                                    groupID:
                                      description: GroupID is the part of the service
                                        that memberNames belong to. It defaults to
                                        the connections' first group ID.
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
                                        what the endpoint leads to. At least one is
                                        needed.
                                      items:
                                        description: PrivateLinkServiceConnection
                                          connects a private endpoint to a service.
                                        properties:
                                          groupIDs:
                                            description: GroupIDs pick parts of the
                                              service, such as "blob".
                                            items:
                                              type: string
                                            maxItems: 64
                                            type: array
                                          name:
                                            description: Name defaults to the endpoint's,
                                              with a number after the first.
                                            type: string
                                          privateLinkServiceID:
                                            description: PrivateLinkServiceID is the
                                              Azure ID of the service. It must be
                                              set.
                                            type: string
                                          requestMessage:
                                            description: RequestMessage is shown to
                                              whoever approves the connection.
                                            maxLength: 140
                                            type: string
                                        type: object
                                      maxItems: 64
                                      type: array
                                  required:
                                  - name
                                  type: object
                                maxItems: 128
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              serviceEndpoints:
                                description: ServiceEndpoints route to Azure services
                                  directly.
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
                                      description: Service is an Azure service, such
                                        as Microsoft.Storage.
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
                type: object
            type: object
        type: object
    served: true
    storage: true
