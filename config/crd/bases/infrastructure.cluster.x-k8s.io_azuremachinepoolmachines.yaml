---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/v1beta2: v1beta1
  name: azuremachinepoolmachines.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AzureMachinePoolMachine
    listKind: AzureMachinePoolMachineList
    plural: azuremachinepoolmachines
    shortNames:
    - ampm
    singular: azuremachinepoolmachine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      name: Cluster
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: boolean
    - jsonPath: .status.provisioningState
      name: State
      type: string
    - jsonPath: .status.latestModelApplied
      name: Latest
      type: boolean
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .spec.providerID
      name: Provider ID
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: AzureMachinePoolMachine is one instance of an AzureMachinePool.
          The controller creates it.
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
            description: Spec identifies the instance.
            properties:
              instanceID:
                description: InstanceID is the instance's number in a Uniform set,
                  or its VM's name in a Flexible one.
                type: string
              providerID:
                description: ProviderID identifies the instance, and cannot be changed.
                type: string
            required:
            - providerID
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status is the observed instance.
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
              instanceName:
                description: InstanceName is the instance's computer name.
                type: string
              latestModelApplied:
                description: LatestModelApplied is false when the pool has changed
                  in a way that needs a new instance.
                type: boolean
              nodeRef:
                description: NodeRef names the instance's Node in the workload cluster.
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
                description: ProvisioningState is the instance's provisioning state.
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
                description: Version is the Node's Kubernetes version.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
