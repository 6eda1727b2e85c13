---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1beta1
  name: azuremanagedmachinepooltemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AzureManagedMachinePoolTemplate
    listKind: AzureManagedMachinePoolTemplateList
    plural: azuremanagedmachinepooltemplates
    shortNames:
    - ammpt
    singular: azuremanagedmachinepooltemplate
  scope: Namespaced
  versions:
  - deprecated: true
    deprecationWarning: AzureManagedMachinePoolTemplate is deprecated; use AzureASOManagedMachinePoolTemplate
      for new clusters
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: AzureManagedMachinePoolTemplate is what a ClusterClass makes
          AzureManagedMachinePools from.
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
                      additionalTags:
                        additionalProperties:
                          type: string
                        description: AdditionalTags go on the pool's scale set.
                        maxProperties: 50
                        type: object
                      asoManagedClustersAgentPoolPatches:
                        description: |-
                          ASOManagedClustersAgentPoolPatches are JSON merge patches, in JSON or YAML, applied in order to the whole
                          ManagedClustersAgentPool.
                        items:
                          type: string
                        maxItems: 64
                        type: array
                      availabilityZones:
                        description: AvailabilityZones cannot be changed.
                        items:
                          type: string
                        maxItems: 16
                        type: array
                      enableEncryptionAtHost:
                        description: EnableEncryptionAtHost encrypts temporary disks
                          and caches. Once set it cannot be changed.
                        type: boolean
                      enableFIPS:
                        description: EnableFIPS picks a FIPS image. Once set it cannot
                          be changed.
                        type: boolean
                      enableNodePublicIP:
                        description: EnableNodePublicIP gives each node a public IP.
                          It cannot be changed.
                        type: boolean
                      enableUltraSSD:
                        description: EnableUltraSSD lets nodes attach Ultra disks.
                          It cannot be changed.
                        type: boolean
                      kubeletConfig:
                        description: KubeletConfig cannot be changed.
                        properties:
                          allowedUnsafeSysctls:
                            description: AllowedUnsafeSysctls takes kernel.shm*, kernel.msg*,
                              kernel.sem, fs.mqueue.* and net.*.
                            items:
                              type: string
                            maxItems: 256
                            type: array
                          containerLogMaxFiles:
                            description: ContainerLogMaxFiles is how many logs a container
                              keeps.
                            minimum: 2
                            type: integer
                          containerLogMaxSizeMB:
                            description: ContainerLogMaxSizeMB is the size at which
                              a log is rotated.
                            type: integer
                          cpuCfsQuota:
                            description: CPUCfsQuota enforces CPU limits.
                            type: boolean
                          cpuCfsQuotaPeriod:
                            description: CPUCfsQuotaPeriod is in milliseconds, as
                              100ms.
                            type: string
                          cpuManagerPolicy:
                            description: CPUManagerPolicy says whether pods can have
                              cores to themselves.
                            enum:
                            - none
                            - static
                            type: string
                          failSwapOn:
                            description: FailSwapOn must be false for a node with
                              swap.
                            type: boolean
                          imageGcHighThreshold:
                            description: ImageGcHighThreshold is the disk usage, in
                              percent, above which images are removed.
                            maximum: 100
                            minimum: 0
                            type: integer
                          imageGcLowThreshold:
                            description: ImageGcLowThreshold is the usage below which
                              none are.
                            maximum: 100
                            minimum: 0
                            type: integer
                          podMaxPids:
                            description: PodMaxPids limits a pod's processes. -1 sets
                              no limit.
                            minimum: -1
                            type: integer
                          topologyManagerPolicy:
                            description: TopologyManagerPolicy aligns pods to NUMA
                              nodes.
                            enum:
                            - none
                            - best-effort
                            - restricted
                            - single-numa-node
                            type: string
                        type: object
                      kubeletDiskType:
                        description: KubeletDiskType holds images and emptyDir volumes.
                          It cannot be changed.
                        enum:
                        - OS
                        - Temporary
                        type: string
                      linuxOSConfig:
                        description: LinuxOSConfig cannot be changed.
                        properties:
                          swapFileSizeMB:
                            description: SwapFileSizeMB needs kubeletConfig.failSwapOn
                              to be false.
                            minimum: 1
                            type: integer
                          sysctls:
                            description: Sysctls are kernel parameters.
                            properties:
                              fsAioMaxNr:
                                description: FsAioMaxNr is fs.aio-max-nr.
                                maximum: 6553500
                                minimum: 65536
                                type: integer
                              fsFileMax:
                                description: FsFileMax is fs.file-max.
                                maximum: 12000500
                                minimum: 8192
                                type: integer
                              fsInotifyMaxUserWatches:
                                description: FsInotifyMaxUserWatches is fs.inotify.max_user_watches.
                                maximum: 2097152
                                minimum: 781250
                                type: integer
                              fsNrOpen:
                                description: FsNrOpen is fs.nr_open.
                                maximum: 20000500
                                minimum: 8192
                                type: integer
                              kernelThreadsMax:
                                description: KernelThreadsMax is kernel.threads-max.
                                maximum: 513785
                                minimum: 20
                                type: integer
                              netCoreNetdevMaxBacklog:
                                description: NetCoreNetdevMaxBacklog is net.core.netdev_max_backlog.
                                maximum: 3240000
                                minimum: 1000
                                type: integer
                              netCoreOptmemMax:
                                description: NetCoreOptmemMax is net.core.optmem_max.
                                maximum: 4194304
                                minimum: 20480
                                type: integer
                              netCoreRmemDefault:
                                description: NetCoreRmemDefault is net.core.rmem_default.
                                maximum: 134217728
                                minimum: 212992
                                type: integer
                              netCoreRmemMax:
                                description: NetCoreRmemMax is net.core.rmem_max.
                                maximum: 134217728
                                minimum: 212992
                                type: integer
                              netCoreSomaxconn:
                                description: NetCoreSomaxconn is net.core.somaxconn.
                                maximum: 3240000
                                minimum: 4096
                                type: integer
                              netCoreWmemDefault:
                                description: NetCoreWmemDefault is net.core.wmem_default.
                                maximum: 134217728
                                minimum: 212992
                                type: integer
                              netCoreWmemMax:
                                description: NetCoreWmemMax is net.core.wmem_max.
                                maximum: 134217728
                                minimum: 212992
                                type: integer
                              netIpv4IPLocalPortRange:
                                description: NetIpv4IPLocalPortRange is net.ipv4.ip_local_port_range,
                                  as "32768 60999".
                                type: string
                              netIpv4NeighDefaultGcThresh1:
                                description: NetIpv4NeighDefaultGcThresh1 is net.ipv4.neigh.default.gc_thresh1.
                                maximum: 80000
                                minimum: 128
                                type: integer
                              netIpv4NeighDefaultGcThresh2:
                                description: NetIpv4NeighDefaultGcThresh2 is net.ipv4.neigh.default.gc_thresh2.
                                maximum: 90000
                                minimum: 512
                                type: integer
                              netIpv4NeighDefaultGcThresh3:
                                description: NetIpv4NeighDefaultGcThresh3 is net.ipv4.neigh.default.gc_thresh3.
                                maximum: 100000
                                minimum: 1024
                                type: integer
                              netIpv4TCPFinTimeout:
                                description: NetIpv4TCPFinTimeout is net.ipv4.tcp_fin_timeout.
                                maximum: 120
                                minimum: 5
                                type: integer
                              netIpv4TCPKeepaliveProbes:
                                description: NetIpv4TCPKeepaliveProbes is net.ipv4.tcp_keepalive_probes.
                                maximum: 15
                                minimum: 1
                                type: integer
                              netIpv4TCPKeepaliveTime:
                                description: NetIpv4TCPKeepaliveTime is net.ipv4.tcp_keepalive_time.
                                maximum: 432000
                                minimum: 30
                                type: integer
                              netIpv4TCPMaxSynBacklog:
                                description: NetIpv4TCPMaxSynBacklog is net.ipv4.tcp_max_syn_backlog.
                                maximum: 3240000
                                minimum: 128
                                type: integer
                              netIpv4TCPMaxTwBuckets:
                                description: NetIpv4TCPMaxTwBuckets is net.ipv4.tcp_max_tw_buckets.
                                maximum: 1440000
                                minimum: 8000
                                type: integer
                              netIpv4TCPTwReuse:
                                description: NetIpv4TCPTwReuse is net.ipv4.tcp_tw_reuse.
                                type: boolean
                              netIpv4TCPkeepaliveIntvl:
                                description: NetIpv4TCPkeepaliveIntvl is net.ipv4.tcp_keepalive_intvl.
                                maximum: 75
                                minimum: 1
                                type: integer
                              netNetfilterNfConntrackBuckets:
                                description: NetNetfilterNfConntrackBuckets is net.netfilter.nf_conntrack_buckets.
                                maximum: 147456
                                minimum: 65536
                                type: integer
                              netNetfilterNfConntrackMax:
                                description: NetNetfilterNfConntrackMax is net.netfilter.nf_conntrack_max.
                                maximum: 1048576
                                minimum: 131072
                                type: integer
                              vmMaxMapCount:
                                description: VMMaxMapCount is vm.max_map_count.
                                maximum: 262144
                                minimum: 65530
                                type: integer
                              vmSwappiness:
                                description: VMSwappiness is vm.swappiness.
                                maximum: 100
                                minimum: 0
                                type: integer
                              vmVfsCachePressure:
                                description: VMVfsCachePressure is vm.vfs_cache_pressure.
                                maximum: 500
                                minimum: 1
                                type: integer
                            type: object
                          transparentHugePageDefrag:
                            description: TransparentHugePageDefrag says when memory
                              is compacted for huge pages.
                            enum:
                            - always
                            - defer
                            - defer+madvise
                            - madvise
                            - never
                            type: string
                          transparentHugePageEnabled:
                            description: TransparentHugePageEnabled says when huge
                              pages are used.
                            enum:
                            - always
                            - madvise
                            - never
                            type: string
                        type: object
                      maxPods:
                        description: MaxPods is the limit for each node, from 10 to
                          250. It cannot be changed.
                        type: integer
                      mode:
                        description: Mode must be set. A cluster needs a System pool.
                        enum:
                        - System
                        - User
                        type: string
                      name:
                        description: Name is the pool's in Azure. It defaults to this
                          object's, or to that of the template that it is made from.
                          It cannot be changed.
                        type: string
                      nodeLabels:
                        additionalProperties:
                          type: string
                        description: NodeLabels go on each Node. None may start with
                          kubernetes.azure.com.
                        maxProperties: 256
                        type: object
                      nodePublicIPPrefixID:
                        description: NodePublicIPPrefixID is the Azure ID of the prefix
                          that the nodes' public IPs come from. It cannot be changed.
                        type: string
                      osDiskSizeGB:
                        description: OSDiskSizeGB defaults to what suits the size.
                          It cannot be changed.
                        type: integer
                      osDiskType:
                        default: Managed
                        description: OSDiskType cannot be changed.
                        enum:
                        - Ephemeral
                        - Managed
                        type: string
                      osType:
                        default: Linux
                        description: OSType cannot be changed. A System pool runs
                          Linux.
                        enum:
                        - Linux
                        - Windows
                        type: string
                      scaleDownMode:
                        default: Delete
                        description: ScaleDownMode is what becomes of a node that
                          is not needed.
                        enum:
                        - Deallocate
                        - Delete
                        type: string
                      scaleSetPriority:
                        description: ScaleSetPriority cannot be changed.
                        enum:
                        - Regular
                        - Spot
                        type: string
                      scaling:
                        description: Scaling turns on AKS's autoscaler, which then
                          sets the MachinePool's replicas.
                        properties:
                          maxSize:
                            description: MaxSize is the most nodes.
                            type: integer
                          minSize:
                            description: MinSize is the fewest nodes.
                            type: integer
                        type: object
                      sku:
                        description: SKU is the VM size. It must be set, and cannot
                          be changed.
                        type: string
                      spotMaxPrice:
                        anyOf:
                        - type: integer
                        - type: string
                        description: SpotMaxPrice is in US dollars an hour. -1 stands
                          for the regular price.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      subnetName:
                        description: SubnetName is a subnet of the control plane's
                          vnet, by default its own. Once set it cannot be changed.
                        type: string
                      taints:
                        description: Taints go on each Node.
                        items:
                          description: AKSTaint is a Node's taint.
                          properties:
                            effect:
                              description: Effect is what happens to pods that do
                                not tolerate it.
                              enum:
                              - NoSchedule
                              - NoExecute
                              - PreferNoSchedule
                              type: string
                            key:
                              description: Key is what a toleration names.
                              type: string
                            value:
                              description: Value may be empty.
                              type: string
                          required:
                          - effect
                          - key
                          - value
                          type: object
                        maxItems: 256
                        type: array
                    type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
