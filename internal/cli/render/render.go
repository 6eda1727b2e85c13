package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
)

// Options say what the manifests cannot.
type Options struct {
	specs.Options
	// VnetExists says whether a vnet is someone else's, for a cluster that has not pinned the answer.
	// By default it is if it lies in another resource group, or if the spec has its ID and not the owner tag.
	VnetExists *bool
}

// Owner is an object that stands for Azure resources: an AzureCluster, an AzureMachine, or a fleet:
// the machines of a control plane, a MachineDeployment or a pool.
type Owner struct {
	Key
	Cluster   string
	Resources []Resource
	// Holder is the Machine or the MachinePool that it is deleted with, if any.
	Holder Key
	Fleet
	// KeepsGroups is set if the resource groups outlive the cluster, and External if something else has the resources now.
	KeepsGroups, External bool
	// AKS is set for a part of an AKS cluster, whose resources are all entries.
	AKS bool
	// Resolve is nil for a fleet whose machines alone have entries.
	Resolve Resolver
}

// Result is all that a set becomes.
type Result struct {
	Owners []*Owner
	Faults []Fault
	// Broken holds the owners that a fault kept from being worked out.
	Broken sets.Set[Key]
	// Stalls are faults that have no bearing on the resources, and Doubts are what may be faults.
	Stalls, Doubts []Fault
	Needs          []Need
	// Unread says why the effect of an object is not known.
	Unread map[Key]string
	// Notes say what was assumed or left out.
	Notes []string
}

type renderer struct {
	Result
	set     *Set
	options Options
	used    sets.Set[Key]
	claims  []claim
}

// site is the cluster that machines are rendered in. Its specs are nil if the cluster is broken.
type site struct {
	name  string
	specs *clusterspec.Cluster
	// entries are the cluster's, and extras is what they are worked out from.
	entries []infrav1.ResourceStatus
	extras  extra.Input
}

// Render works out the resources. It leaves the set's objects as the controllers would: with their pins,
// provider IDs and endpoints. Faults that only the webhooks find are left to [Object.Admit].
func (s *Set) Render(options Options) Result {
	options.Catalog = s.Catalog
	r := &renderer{Result: Result{Broken: sets.New[Key](), Unread: map[Key]string{}}, set: s, options: options, used: sets.New[Key]()}
	objects, members := s.Sorted(), s.ByCluster()
	for _, o := range objects {
		if cluster, ok := o.Typed.(*clusterv1.Cluster); ok {
			r.cluster(o, cluster, members[o.Key])
		}
	}
	for _, o := range objects {
		r.leftOver(o)
	}
	r.refuseSharedNames()
	return r.Result
}

// leftOver tells of an object that stands for Azure resources, and that was not rendered.
func (r *renderer) leftOver(o *Object) {
	switch cluster := (Key{o.Namespace, "Cluster", o.ClusterName()}); {
	case r.used.Has(o.Key), o.Shared():
	case r.claimed(o):
		r.Unread[o.Key] = "it is a part of a group of machines, which is planned as a whole"
	case strings.HasSuffix(o.Kind, specs.ASOGroupSuffix):
		r.Unread[o.Key] = "ASO applies it by itself, and not for a cluster"
	case o.Kind == "MachineSet":
		r.unread(o, "left out, because only a MachineDeployment's machines are worked out")
	case strings.HasPrefix(o.Kind, "Azure") || strings.HasSuffix(o.Kind, "ControlPlane"):
		r.unread(o, "left out, because no Cluster in the input leads to it")
	case slices.Contains([]string{"MachineDeployment", "MachinePool", "Machine"}, o.Kind) && r.set.Objects[cluster] == nil:
		r.unread(o, "left out, because its Cluster "+cluster.Name+" is not in the input")
	}
}

func (r *renderer) unread(o *Object, reason string) {
	r.used.Insert(o.Key)
	r.Unread[o.Key] = reason
	r.note(o, "%s", reason)
}

func (r *renderer) note(o *Object, format string, args ...any) {
	r.Notes = append(r.Notes, o.String()+": "+fmt.Sprintf(format, args...))
}

// accept records what package specs said of an object, and reports whether its owner can be worked out.
func (r *renderer) accept(o *Object, owner Key, err error) bool {
	if err != nil {
		r.Faults = append(r.Faults, o.FaultsOf(err)...)
		r.Broken.Insert(owner)
	}
	return err == nil
}

func (r *renderer) warn(o *Object, warnings []string) {
	for _, warning := range warnings {
		r.note(o, "%s", warning)
	}
}

// follow returns the object of the given kind that a reference names, or nil.
func (r *renderer) follow(from *Object, ref clusterv1.ContractVersionedObjectReference, kind string) *Object {
	key := Key{from.Namespace, kind, ref.Name}
	target := r.set.Objects[key]
	switch {
	case ref.Kind == kind && target == nil:
		r.accept(from, from.Key, fmt.Errorf("refers to %s %q, which is not in the input; add its file", kind, ref.Name))
	case ref.Kind == kind && ref.APIGroup != "" && ref.APIGroup != newestVersion(kind).Group:
		r.accept(from, from.Key, fmt.Errorf("refers to a %s of the group %q; write %s", kind, ref.APIGroup, newestVersion(kind).Group))
	case ref.Kind == kind:
		r.used.Insert(key)
		return target
	case target != nil:
		r.accept(from, from.Key, fmt.Errorf("refers to the kind %q, but %s has the kind %s; correct the reference", ref.Kind, ref.Name, kind))
	default:
		return nil
	}
	r.used.Insert(key)
	r.Broken.Insert(key)
	return nil
}

// claimed reports whether a machine belongs to a fleet in the set, which then stands for it.
func (r *renderer) claimed(o *Object) bool {
	labels := o.Typed.GetLabels()
	return (o.Kind == "Machine" || o.Kind == "AzureMachine") && (r.set.Objects[Key{o.Namespace, "MachineDeployment", labels[clusterv1.MachineDeploymentNameLabel]}] != nil ||
		r.set.Objects[Key{o.Namespace, "KubeadmControlPlane", labels[clusterv1.MachineControlPlaneNameLabel]}] != nil)
}

func (r *renderer) cluster(o *Object, cluster *clusterv1.Cluster, members []*Object) {
	in, planeRef := site{name: cluster.Name}, cluster.Spec.ControlPlaneRef
	if r.needClass(o, cluster); AKSRole(cluster.Spec.InfrastructureRef.Kind) != 0 || AKSRole(planeRef.Kind) != 0 {
		r.aks(o, cluster, members)
		return
	}
	if azure := r.follow(o, cluster.Spec.InfrastructureRef, "AzureCluster"); azure != nil {
		r.needIdentities(azure)
		if in.specs, in.entries = r.network(azure, cluster); len(in.entries) > 0 {
			in.extras = resources.ExtrasInput(in.specs, azure.Typed, nil)
		}
	} else if !r.Broken.Has(o.Key) {
		r.used.Insert(Key{o.Namespace, planeRef.Kind, planeRef.Name})
		return // It is another provider's, or its topology has not been worked out.
	}
	if planeRef.Kind == "KubeadmControlPlane" || r.set.Objects[Key{o.Namespace, "KubeadmControlPlane", planeRef.Name}] != nil {
		if plane := r.follow(o, planeRef, "KubeadmControlPlane"); plane != nil {
			r.controlPlane(in, plane)
		}
	} else if planeRef.IsDefined() {
		if plane := r.need(o, Key{o.Namespace, planeRef.Kind, planeRef.Name}); plane != nil {
			r.used.Insert(plane.Key)
			r.controlPlane(in, plane)
		}
	}
	for _, member := range members {
		switch typed := member.Typed.(type) {
		case *clusterv1.MachineDeployment:
			r.deployment(in, member, typed)
		case *clusterv1.MachinePool:
			r.pool(in, member, typed)
		case *clusterv1.Machine:
			r.machine(in, member, typed)
		}
	}
}

func (r *renderer) network(o *Object, cluster *clusterv1.Cluster) (*clusterspec.Cluster, []infrav1.ResourceStatus) {
	azureCluster := o.Typed.(*infrav1.AzureCluster)
	c, err := clusterspec.New(cluster, azureCluster, r.options.Options)
	if err == nil && azureCluster.Annotations[infrav1.PinnedAnnotation] == "" {
		err = c.Observe(r.assume(o, azureCluster, c))
	}
	if !r.accept(o, o.Key, err) {
		return nil, nil
	}
	r.warn(o, c.Warnings())
	annotations.AddAnnotations(azureCluster, map[string]string{infrav1.PinnedAnnotation: c.Pins()})
	if endpoint := c.Endpoint(); endpoint.Host != "" {
		azureCluster.Spec.ControlPlaneEndpoint = infrav1.APIEndpoint(endpoint)
	}
	if annotations.IsExternallyManaged(azureCluster) {
		r.note(o, "is managed by something else, so it has no resources here")
		r.Owners = append(r.Owners, &Owner{Key: o.Key, Cluster: cluster.Name, External: true})
		return c, nil
	}
	input := resources.ExtrasInput(c, azureCluster, nil)
	extras := r.extras(o, o.Key, input, nil)
	if extras == nil {
		return nil, nil
	}

	owner := &Owner{Key: o.Key, Cluster: cluster.Name, KeepsGroups: infrav1.KeepsResourceGroups(azureCluster), Resolve: resolveExtras(o, input, site{})}
	// These change whose a resource is, and only Azure knows what it has.
	owner.Foreign = o.annotations(infrav1.AdoptAnnotation, infrav1.AdoptTaggedAnnotation, infrav1.ClusterIDAnnotation)
	owner.Resources = preview(r, o, resources.ClusterTable, extras, func(base resources.Base) *resources.Cluster {
		return &resources.Cluster{Base: base, Specs: c, VnetKnown: true}
	})
	numbered := sets.New(c.NumberedIDs()...)
	for i := range owner.Resources {
		resource := &owner.Resources[i]
		resource.Numbered = numbered.Has(resource.ID)
		// No subnet has the empty name, so this asks about the vnet.
		holdsVnet := !c.OwnsSubnet("") && strings.HasPrefix(c.VnetID()+"/", resource.ID+"/")
		if resource.Borrowed = holdsVnet || resource.Kind.Kind == "VirtualNetworksSubnet" && !c.OwnsSubnet(resource.Spec["azureName"].(string)); resource.Borrowed {
			resource.Spec = map[string]any{"azureName": resource.Spec["azureName"]}
		}
	}
	entries := entryResources(extras)
	owner.Resources, r.Owners = append(owner.Resources, entries...), append(r.Owners, owner)
	owner.KeepsGroups = owner.KeepsGroups || slices.ContainsFunc(entries, func(entry Resource) bool { return entry.Kept && specs.Within(entry.ID, c.GroupID()) })
	return c, statusesOf(extras)
}

// assume stands in for what ASO would see of the vnet.
func (r *renderer) assume(o *Object, azureCluster *infrav1.AzureCluster, c *clusterspec.Cluster) clusterspec.Observed {
	network := azureCluster.Spec.NetworkSpec
	elsewhere := !strings.HasPrefix(strings.ToLower(c.VnetID()), strings.ToLower(c.GroupID())+"/")
	exists := network.Vnet.Tags[specs.OwnerTag(c.Name())] != "owned" && (elsewhere || network.Vnet.ID != "")
	exists = *cmp.Or(r.options.VnetExists, &exists)
	if r.noteVnet(o, exists); !exists {
		return clusterspec.Observed{VnetOwned: true}
	}
	observed := clusterspec.Observed{VnetCIDRs: network.Vnet.CIDRBlocks, SubnetCIDRs: map[string][]string{}}
	for _, subnet := range network.Subnets {
		observed.SubnetCIDRs[subnet.Name] = subnet.CIDRBlocks
	}
	return observed
}

func (r *renderer) noteVnet(o *Object, exists bool) {
	if exists {
		r.note(o, "assumes that the vnet and its subnets exist, and are only read; if not, pass --vnet-exists=false")
	} else {
		r.note(o, "assumes that the vnet is the cluster's own; if it is not, pass --vnet-exists")
	}
}
