---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1beta1
  name: azuremachinepools.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AzureMachinePool
    listKind: AzureMachinePoolList
    plural: azuremachinepools
    shortNames:
    - amp
    singular: azuremachinepool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      name: Cluster
      type: string
    - jsonPath: .status.replicas
      name: Replicas
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.provisioningState
      name: State
      type: string
    - jsonPath: .spec.template.vmSize
      name: Size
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
        description: AzureMachinePool is the Azure scale set of a Cluster API MachinePool.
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
            description: Spec is the desired scale set.
            properties:
              additionalTags:
                additionalProperties:
                  type: string
                description: AdditionalTags go on the scale set and its instances,
                  and win over the cluster's.
                maxProperties: 50
                type: object
              identity:
                default: None
                description: Identity is the kind of managed identity that the instances
                  get.
                enum:
                - None
                - SystemAssigned
                - UserAssigned
                type: string
              location:
                description: Location is the Azure region. It must be the cluster's,
                  which is the default.
                type: string
              orchestrationMode:
                default: Uniform
                description: OrchestrationMode is the kind of scale set. Once the
                  set exists, its mode wins over this field.
                enum:
                - Flexible
                - Uniform
                type: string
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
              platformFaultDomainCount:
                description: PlatformFaultDomainCount is the number of fault domains
                  to spread over. Defaults to 1 for Flexible, and to Azure's choice
                  for Uniform.
                format: int32
                type: integer
              providerID:
                description: ProviderID identifies the scale set. The controller sets
                  it.
                type: string
              providerIDList:
                description: ProviderIDList identifies every instance. The controller
                  sets it.
                items:
                  type: string
                maxItems: 10000
                type: array
              resources:
                description: Resources are ASO objects of any kind and version, which
                  live and die with this object.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 256
                type: array
              roleAssignmentName:
                description: RoleAssignmentName is the older form of systemAssignedIdentityRole.name.
                type: string
              strategy:
                default:
                  rollingUpdate:
                    deletePolicy: Oldest
                    maxSurge: 1
                    maxUnavailable: 0
                  type: RollingUpdate
                description: Strategy says how instances are replaced and which go
                  first.
                properties:
                  rollingUpdate:
                    description: RollingUpdate sets the pace.
                    properties:
                      deletePolicy:
                        default: Oldest
                        description: DeletePolicy says which of otherwise equal instances
                          goes first.
                        enum:
                        - Random
                        - Newest
                        - Oldest
                        type: string
                      maxSurge:
                        anyOf:
                        - type: integer
                        - type: string
                        default: 1
                        description: 'MaxSurge is how far instances may exceed replicas:
                          a number, or a percentage that rounds up.'
                        x-kubernetes-int-or-string: true
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        default: 0
                        description: 'MaxUnavailable is how far ready instances may
                          fall below replicas: a number, or a percentage that rounds
                          down.'
                        x-kubernetes-int-or-string: true
                    type: object
                  type:
                    default: RollingUpdate
                    description: Type must be RollingUpdate.
                    enum:
                    - RollingUpdate
                    type: string
                type: object
              systemAssignedIdentityRole:
                description: SystemAssignedIdentityRole is granted to a SystemAssigned
                  identity. Defaults to Contributor on the subscription.
                properties:
                  definitionID:
                    description: DefinitionID is the ARM ID of the role. Defaults
                      to Contributor.
                    type: string
                  name:
                    description: Name is the role assignment's GUID. Defaults to one
                      derived from the scope, role and principal.
                    type: string
                  scope:
                    description: Scope is the ARM ID of what the role applies to.
                      Defaults to the cluster's subscription.
                    type: string
                type: object
              template:
                description: Template describes each instance. Changing it replaces
                  the instances.
                properties:
                  acceleratedNetworking:
                    description: AcceleratedNetworking is the older form of networkInterfaces[0].acceleratedNetworking.
                    type: boolean
                  additionalCapabilities:
                    description: AdditionalCapabilities turns optional VM features
                      on or off.
                    properties:
                      ultraSSDEnabled:
                        description: UltraSSDEnabled lets the VM attach Ultra disks.
                          Defaults to true when a data disk is UltraSSD_LRS.
                        type: boolean
                    type: object
                  dataDisks:
                    description: DataDisks are created and deleted with each instance.
                    items:
                      description: DataDisk describes an empty disk that is created
                        and deleted with its VM.
                      properties:
                        cachingType:
                          description: CachingType is the host caching mode. Defaults
                            to ReadWrite, or to None for Ultra and Premium v2 disks
                            and in pools.
                          enum:
                          - None
                          - ReadOnly
                          - ReadWrite
                          type: string
                        diskSizeGB:
                          description: DiskSizeGB is from 4 to 32767.
                          format: int32
                          type: integer
                        lun:
                          description: Lun is the logical unit number, from 0 to 63.
                            Defaults to the lowest free one.
                          format: int32
                          type: integer
                        managedDisk:
                          description: ManagedDisk sets the disk's storage type and
                            encryption.
                          properties:
                            diskEncryptionSet:
                              description: DiskEncryptionSet encrypts the disk with
                                your own key.
                              properties:
                                id:
                                  description: ID is the set's ARM ID.
                                  type: string
                              type: object
                            securityProfile:
                              description: SecurityProfile makes the VM confidential.
                                It has an effect only on the OS disk.
                              properties:
                                diskEncryptionSet:
                                  description: DiskEncryptionSet encrypts the disk
                                    and guest state with your own key. It needs DiskWithVMGuestState.
                                  properties:
                                    id:
                                      description: ID is the set's ARM ID.
                                      type: string
                                  type: object
                                securityEncryptionType:
                                  description: SecurityEncryptionType says whether
                                    the disk is encrypted along with the guest state.
                                  enum:
                                  - VMGuestStateOnly
                                  - DiskWithVMGuestState
                                  type: string
                              type: object
                            storageAccountType:
                              description: StorageAccountType is the disk's SKU, such
                                as Premium_LRS.
                              type: string
                          type: object
                        nameSuffix:
                          description: NameSuffix makes the disk's name, <VM name>_<nameSuffix>.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                  diagnostics:
                    description: Diagnostics defaults to boot diagnostics in Azure's
                      managed storage.
                    properties:
                      boot:
                        description: Boot captures the serial console and a screenshot.
                          Defaults to Managed storage.
                        properties:
                          storageAccountType:
                            description: StorageAccountType is Managed for Azure's
                              storage, UserManaged for your own, or Disabled.
                            enum:
                            - Managed
                            - UserManaged
                            - Disabled
                            type: string
                          userManaged:
                            description: UserManaged names your storage account. Set
                              it exactly when the type is UserManaged.
                            properties:
                              storageAccountURI:
                                description: StorageAccountURI is the account's blob
                                  endpoint.
                                maxLength: 1024
                                pattern: ^https://
                                type: string
                            required:
                            - storageAccountURI
                            type: object
                        required:
                        - storageAccountType
                        type: object
                    type: object
                  disableVMBootstrapExtension:
                    description: |-
                      DisableVMBootstrapExtension, when false, installs an extension that reports whether bootstrapping succeeded.
                      Defaults to true. The extension exists only in Azure's public cloud.
                    type: boolean
                  image:
                    description: Image defaults to the Cluster API reference image
                      for the MachinePool's Kubernetes version.
                    properties:
                      computeGallery:
                        description: ComputeGallery is an image in a private or community
                          gallery.
                        properties:
                          gallery:
                            description: Gallery is the gallery's name, or the public
                              name of a community gallery.
                            minLength: 1
                            type: string
                          name:
                            description: Name is the image definition.
                            minLength: 1
                            type: string
                          plan:
                            description: Plan is the purchase plan of the Marketplace
                              image that this one was built from.
                            properties:
                              offer:
                                description: Offer is the publisher's product.
                                minLength: 1
                                type: string
                              publisher:
                                description: Publisher is the organisation that made
                                  the image.
                                minLength: 1
                                type: string
                              sku:
                                description: SKU is the edition of the offer.
                                minLength: 1
                                type: string
                            required:
                            - offer
                            - publisher
                            - sku
                            type: object
                          resourceGroup:
                            description: ResourceGroup holds a private gallery.
                            type: string
                          subscriptionID:
                            description: SubscriptionID holds a private gallery. Leave
                              it and resourceGroup out for a community gallery.
                            type: string
                          version:
                            description: Version is Major.Minor.Build, or latest.
                            minLength: 1
                            type: string
                        required:
                        - gallery
                        - name
                        - version
                        type: object
                      id:
                        description: ID is the ARM ID of an image or gallery image,
                          or a /CommunityGalleries/ or /SharedGalleries/ ID.
                        type: string
                      marketplace:
                        description: Marketplace is an Azure Marketplace image.
                        properties:
                          offer:
                            description: Offer is the publisher's product.
                            minLength: 1
                            type: string
                          publisher:
                            description: Publisher is the organisation that made the
                              image.
                            minLength: 1
                            type: string
                          sku:
                            description: SKU is the edition of the offer.
                            minLength: 1
                            type: string
                          thirdPartyImage:
                            default: false
                            description: ThirdPartyImage sends the purchase plan that
                              such images need.
                            type: boolean
                          version:
                            description: Version is Major.Minor.Build, or latest.
                            minLength: 1
                            type: string
                        required:
                        - offer
                        - publisher
                        - sku
                        - version
                        type: object
                      sharedGallery:
                        description: SharedGallery is an image in a gallery of your
                          own. Prefer computeGallery.
                        properties:
                          gallery:
                            description: Gallery is the gallery's name.
                            minLength: 1
                            type: string
                          name:
                            description: Name is the image definition.
                            minLength: 1
                            type: string
                          offer:
                            description: Offer is part of the purchase plan.
                            type: string
                          publisher:
                            description: Publisher is part of the purchase plan, which
                              is sent when publisher, offer and sku are all set.
                            type: string
                          resourceGroup:
                            description: ResourceGroup holds the gallery.
                            minLength: 1
                            type: string
                          sku:
                            description: SKU is part of the purchase plan.
                            type: string
                          subscriptionID:
                            description: SubscriptionID holds the gallery.
                            minLength: 1
                            type: string
                          version:
                            description: Version is Major.Minor.Build, or latest.
                            minLength: 1
                            type: string
                        required:
                        - gallery
                        - name
                        - resourceGroup
                        - subscriptionID
                        - version
                        type: object
                    type: object
                  networkInterfaces:
                    description: NetworkInterfaces are each instance's NICs, the primary
                      one first. Defaults to one. A Uniform pool cannot change them.
                    items:
                      description: NetworkInterface describes one NIC of a VM.
                      properties:
                        acceleratedNetworking:
                          description: AcceleratedNetworking turns on SR-IOV. Defaults
                            to true when the size is known to support it.
                          type: boolean
                        privateIPConfigs:
                          description: PrivateIPConfigs is the number of private IPv4
                            addresses, at most 256. Defaults to 1.
                          type: integer
                        subnetName:
                          description: SubnetName is one of the cluster's subnets.
                            For the first NIC it defaults to the only subnet of the
                            machine's role.
                          type: string
                      type: object
                    maxItems: 32
                    type: array
                  osDisk:
                    description: OSDisk describes the operating system disk.
                    properties:
                      cachingType:
                        default: None
                        description: CachingType is the host caching mode. An ephemeral
                          disk is always ReadOnly.
                        enum:
                        - None
                        - ReadOnly
                        - ReadWrite
                        type: string
                      diffDiskSettings:
                        description: DiffDiskSettings makes the disk ephemeral.
                        properties:
                          option:
                            description: Option must be Local.
                            enum:
                            - Local
                            type: string
                          placement:
                            description: Placement is CacheDisk or ResourceDisk; by
                              default Azure chooses. NvmeDisk is refused, because
                              ASO cannot express it.
                            enum:
                            - CacheDisk
                            - NvmeDisk
                            - ResourceDisk
                            type: string
                        required:
                        - option
                        type: object
                      diskSizeGB:
                        description: DiskSizeGB is from 1 to 2048. Defaults to the
                          image's size.
                        format: int32
                        type: integer
                      managedDisk:
                        description: ManagedDisk sets the disk's storage type and
                          encryption.
                        properties:
                          diskEncryptionSet:
                            description: DiskEncryptionSet encrypts the disk with
                              your own key.
                            properties:
                              id:
                                description: ID is the set's ARM ID.
                                type: string
                            type: object
                          securityProfile:
                            description: SecurityProfile makes the VM confidential.
                              It has an effect only on the OS disk.
                            properties:
                              diskEncryptionSet:
                                description: DiskEncryptionSet encrypts the disk and
                                  guest state with your own key. It needs DiskWithVMGuestState.
                                properties:
                                  id:
                                    description: ID is the set's ARM ID.
                                    type: string
                                type: object
                              securityEncryptionType:
                                description: SecurityEncryptionType says whether the
                                  disk is encrypted along with the guest state.
                                enum:
                                - VMGuestStateOnly
                                - DiskWithVMGuestState
                                type: string
                            type: object
                          storageAccountType:
                            description: StorageAccountType is the disk's SKU, such
                              as Premium_LRS.
                            type: string
                        type: object
                      osType:
                        default: Linux
                        description: OSType is Linux or Windows.
                        type: string
                    required:
                    - osType
                    type: object
                  securityProfile:
                    description: SecurityProfile selects host encryption, trusted
                      launch or confidential VMs.
                    properties:
                      encryptionAtHost:
                        description: EncryptionAtHost encrypts the temporary disk
                          and disk caches on the host. Off by default.
                        type: boolean
                      securityType:
                        description: SecurityType must be set to use uefiSettings.
                        enum:
                        - ConfidentialVM
                        - TrustedLaunch
                        type: string
                      uefiSettings:
                        description: UefiSettings turns on secure boot and the virtual
                          TPM.
                        properties:
                          secureBootEnabled:
                            description: SecureBootEnabled allows only signed boot
                              loaders and kernels.
                            type: boolean
                          vTpmEnabled:
                            description: VTpmEnabled gives the VM a virtual TPM.
                            type: boolean
                        type: object
                    type: object
                  spotVMOptions:
                    description: SpotVMOptions, even if empty, makes the instances
                      spot VMs.
                    properties:
                      evictionPolicy:
                        description: EvictionPolicy defaults to Deallocate, or to
                          Delete with an ephemeral OS disk.
                        enum:
                        - Deallocate
                        - Delete
                        type: string
                      maxPrice:
                        anyOf:
                        - type: integer
                        - type: string
                        description: MaxPrice is the most to pay per hour, in US dollars.
                          Unset or -1 means up to the on-demand price.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                    type: object
                  sshPublicKey:
                    description: |-
                      SSHPublicKey is an authorized_keys line for the user capi, plain or in base64.
                      Defaults to a generated key. Windows instances do not use it.
                    type: string
                  subnetName:
                    description: SubnetName is the older form of networkInterfaces[0].subnetName.
                    type: string
                  terminateNotificationTimeout:
                    description: TerminateNotificationTimeout is the notice, from
                      5 to 15 minutes, that an instance gets before deletion. Off
                      by default.
                    type: integer
                  vmExtensions:
                    description: VMExtensions are installed on each instance.
                    items:
                      description: VMExtension is an extension to install on a VM.
                      properties:
                        name:
                          description: Name is both the extension's type and the name
                            of its resource.
                          type: string
                        protectedSettings:
                          additionalProperties:
                            type: string
                          description: ProtectedSettings are passed to the extension
                            encrypted. Whoever can read this object can still read
                            them.
                          maxProperties: 256
                          type: object
                        publisher:
                          description: Publisher is the extension's publisher.
                          type: string
                        settings:
                          additionalProperties:
                            type: string
                          description: Settings are passed to the extension in the
                            clear.
                          maxProperties: 256
                          type: object
                        version:
                          description: Version is the handler version, such as "2.1".
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                  vmSize:
                    description: VMSize is an Azure size, such as Standard_D2s_v5,
                      with at least 2 vCPUs and 2 GiB of memory.
                    type: string
                type: object
              userAssignedIdentities:
                description: UserAssignedIdentities are attached to each instance.
                  Set them exactly when identity is UserAssigned.
                items:
                  description: UserAssignedIdentity names an existing managed identity.
                  properties:
                    providerID:
                      description: ProviderID is the identity's ARM ID, with or without
                        a leading azure://.
                      type: string
                  type: object
                maxItems: 1000
                type: array
              zoneBalance:
                description: ZoneBalance makes Azure keep the zones strictly even.
                  It applies only with two or more zones.
                type: boolean
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status is the observed scale set.
            properties:
              backoff:
                description: Backoff is set while the pool's new instances keep failing.
                properties:
                  failures:
                    description: Failures counts the tries in a row that failed.
                    format: int32
                    type: integer
                  message:
                    description: Message describes the last failure.
                    type: string
                  reason:
                    description: Reason is the code of the last failure.
                    type: string
                  target:
                    description: Target is the model and the size that the pool was
                      trying for. A change of either ends the backoff.
                    type: string
                  until:
                    description: Until is when the next instances may be made.
                    format: date-time
                    type: string
                required:
                - failures
                - message
                - reason
                - target
                - until
                type: object
              capacity:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Capacity is a Node's cpu and memory, for the autoscaler
                  to scale from zero. It is empty when the size is unknown.
                type: object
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
              image:
                description: Image is the image that new instances get.
                properties:
                  computeGallery:
                    description: ComputeGallery is an image in a private or community
                      gallery.
                    properties:
                      gallery:
                        description: Gallery is the gallery's name, or the public
                          name of a community gallery.
                        minLength: 1
                        type: string
                      name:
                        description: Name is the image definition.
                        minLength: 1
                        type: string
                      plan:
                        description: Plan is the purchase plan of the Marketplace
                          image that this one was built from.
                        properties:
                          offer:
                            description: Offer is the publisher's product.
                            minLength: 1
                            type: string
                          publisher:
                            description: Publisher is the organisation that made the
                              image.
                            minLength: 1
                            type: string
                          sku:
                            description: SKU is the edition of the offer.
                            minLength: 1
                            type: string
                        required:
                        - offer
                        - publisher
                        - sku
                        type: object
                      resourceGroup:
                        description: ResourceGroup holds a private gallery.
                        type: string
                      subscriptionID:
                        description: SubscriptionID holds a private gallery. Leave
                          it and resourceGroup out for a community gallery.
                        type: string
                      version:
                        description: Version is Major.Minor.Build, or latest.
                        minLength: 1
                        type: string
                    required:
                    - gallery
                    - name
                    - version
                    type: object
                  id:
                    description: ID is the ARM ID of an image or gallery image, or
                      a /CommunityGalleries/ or /SharedGalleries/ ID.
                    type: string
                  marketplace:
                    description: Marketplace is an Azure Marketplace image.
                    properties:
                      offer:
                        description: Offer is the publisher's product.
                        minLength: 1
                        type: string
                      publisher:
                        description: Publisher is the organisation that made the image.
                        minLength: 1
                        type: string
                      sku:
                        description: SKU is the edition of the offer.
                        minLength: 1
                        type: string
                      thirdPartyImage:
                        default: false
                        description: ThirdPartyImage sends the purchase plan that
                          such images need.
                        type: boolean
                      version:
                        description: Version is Major.Minor.Build, or latest.
                        minLength: 1
                        type: string
                    required:
                    - offer
                    - publisher
                    - sku
                    - version
                    type: object
                  sharedGallery:
                    description: SharedGallery is an image in a gallery of your own.
                      Prefer computeGallery.
                    properties:
                      gallery:
                        description: Gallery is the gallery's name.
                        minLength: 1
                        type: string
                      name:
                        description: Name is the image definition.
                        minLength: 1
                        type: string
                      offer:
                        description: Offer is part of the purchase plan.
                        type: string
                      publisher:
                        description: Publisher is part of the purchase plan, which
                          is sent when publisher, offer and sku are all set.
                        type: string
                      resourceGroup:
                        description: ResourceGroup holds the gallery.
                        minLength: 1
                        type: string
                      sku:
                        description: SKU is part of the purchase plan.
                        type: string
                      subscriptionID:
                        description: SubscriptionID holds the gallery.
                        minLength: 1
                        type: string
                      version:
                        description: Version is Major.Minor.Build, or latest.
                        minLength: 1
                        type: string
                    required:
                    - gallery
                    - name
                    - resourceGroup
                    - subscriptionID
                    - version
                    type: object
                type: object
              infrastructureMachineKind:
                description: InfrastructureMachineKind tells Cluster API to make a
                  Machine for each AzureMachinePoolMachine.
                type: string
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
              nodeInfo:
                description: NodeInfo is a Node's architecture and operating system.
                properties:
                  architecture:
                    description: Architecture is empty when the size is unknown.
                    enum:
                    - amd64
                    - arm64
                    type: string
                  operatingSystem:
                    description: OperatingSystem is linux or windows.
                    enum:
                    - linux
                    - windows
                    type: string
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
              provisioningState:
                description: ProvisioningState is the scale set's provisioning state.
                type: string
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
              replicas:
                description: Replicas is the number of ready instances.
                format: int32
                type: integer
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
              version:
                description: Version is the Kubernetes version that new instances
                  get.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
