package render

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
)

var (
	credentialInPlace = regexp.MustCompile(`^/subscriptions/[^/:]*:[^/]*`)
	// versionFields are those that AKS also raises by itself, so that only a higher value is sent.
	versionFields = map[string]string{aks.ManagedCluster: "kubernetesVersion", aks.AgentPool: "orchestratorVersion"}
	// AKS is known to apply these fields of a pool to the nodes as they are. It may reimage them for any other, and for these of a cluster.
	inPlaceFields   = []string{"count", "orchestratorVersion", "tags", "nodeLabels", "nodeTaints", "mode", "upgradeSettings", "scaleDownMode", "operatorSpec"}
	reimagingFields = []string{"networkProfile", "httpProxyConfig", "linuxProfile", "windowsProfile", "servicePrincipalProfile"}
)

// AKSRole returns the part that a kind has in an AKS cluster, or zero.
func AKSRole(kind string) aks.Role {
	owner, _ := ownKinds[kind].(infrav1.Owner)
	return aks.RoleOf(owner)
}

func (r *renderer) aks(o *Object, cluster *clusterv1.Cluster, members []*Object) {
	c := &aks.Cluster{CAPI: cluster, Subscription: r.options.SubscriptionID, SSHKey: Later, Offline: true}
	var owners []*Object
	follow := func(from *Object, ref clusterv1.ContractVersionedObjectReference, role aks.Role) infrav1.Owner {
		if AKSRole(ref.Kind) != role {
			r.accept(from, from.Key, errors.New("refers to the kind \""+ref.Kind+"\", which cannot have that part in an AKS cluster; correct the reference"))
		} else if target := r.follow(from, ref, ref.Kind); target != nil {
			owners = append(owners, target)
			return target.Typed.(infrav1.Owner)
		}
		r.Broken.Insert(o.Key)
		return nil
	}
	c.Infrastructure, c.ControlPlane = follow(o, cluster.Spec.InfrastructureRef, aks.Infrastructure), follow(o, cluster.Spec.ControlPlaneRef, aks.ControlPlane)
	for _, member := range members {
		if pool, ok := member.Typed.(*clusterv1.MachinePool); ok {
			r.bootstrap(member, pool.Spec.Template.Spec.Bootstrap)
			c.Pools = append(c.Pools, aks.MachinePool{CAPI: pool, Azure: follow(member, pool.Spec.Template.Spec.InfrastructureRef, aks.Pool)})
		} else if member.Kind == "MachineDeployment" || member.Kind == "Machine" {
			r.unread(member, "left out, because an AKS cluster has only pools")
		}
	}
	if r.Broken.Has(o.Key) {
		return
	}
	in := aksSite{c, c.AllDeclared()}
	for _, owner := range owners {
		r.needIdentities(owner)
		r.aksOwner(in, owner)
	}
}

// aksSite is the cluster that an owner is rendered in, with the entries of all its owners.
type aksSite struct {
	*aks.Cluster
	declared []*aks.Entry
}

func (r *renderer) aksOwner(in aksSite, o *Object) {
	typed := o.Typed.(infrav1.Owner)
	entries, err := in.Entries(typed)
	if !r.accept(o, o.Key, err) {
		return
	}
	owner := &Owner{Key: o.Key, Cluster: in.CAPI.Name, AKS: true, KeepsGroups: infrav1.KeepsResourceGroups(in.Infrastructure), Resolve: resolveAKS(*in.Cluster, typed)}
	for _, e := range entries {
		owner.Resources = append(owner.Resources, in.resource(o, e))
		if e.Fault != "" {
			r.Faults = append(r.Faults, Fault{Object: o, Message: e.Fault})
		} else if e.WriteAfter != "" {
			r.Stalls = append(r.Stalls, Fault{Object: o, Message: "it would be " + e.WriteAfter})
		}
	}
	switch aks.RoleOf(typed) {
	case aks.Infrastructure:
		owner.Foreign = o.annotations(infrav1.AdoptAnnotation, infrav1.AdoptTaggedAnnotation, infrav1.ClusterIDAnnotation)
	case aks.ControlPlane:
		managed := aks.First(entries, aks.ManagedCluster)
		owner.Foreign = maps.Clone(specOf(managed))
		maps.DeleteFunc(owner.Foreign, func(field string, _ any) bool { return !slices.Contains(reimagingFields, field) })
		r.assumeNetwork(o, owner, GroupOf(in.place(managed, 0)))
	case aks.Pool:
		owner.Holder = Key{o.Namespace, "MachinePool", in.PoolOf(typed).CAPI.Name}
		owner.Fleet = nodesOf(in.PoolOf(typed), aks.First(entries, aks.AgentPool))
		if size, _ := specOf(aks.First(entries, aks.AgentPool))["vmSize"].(string); size != "" {
			r.checkSize(o, size)
		}
	}
	r.Owners = append(r.Owners, owner)
}

func nodesOf(pool aks.MachinePool, e *aks.Entry) Fleet {
	fleet := newFleet(pool.CAPI.Spec.Replicas)
	if count, scalesItself := e.AtCreation["count"].(int64); scalesItself {
		fleet.Replicas, fleet.Autoscaled = max(1, int(count)), true
	}
	fleet.Member, fleet.Foreign = "Node", maps.Clone(specOf(e))
	fleet.Template[versionFields[aks.AgentPool]] = specOf(e)[versionFields[aks.AgentPool]]
	maps.DeleteFunc(fleet.Foreign, func(field string, _ any) bool { return slices.Contains(inPlaceFields, field) })
	return fleet
}

// assumeNetwork takes a typed cluster's vnet to be someone else's if it lies in another group, as for an AzureCluster.
func (r *renderer) assumeNetwork(o *Object, owner *Owner, group string) {
	for i, resource := range owner.Resources {
		elsewhere := GroupOf(resource.Place) != group
		exists := *cmp.Or(r.options.VnetExists, &elsewhere) && (elsewhere || !resource.IsGroup())
		if owner.Resources[i].Borrowed = resource.Borrowed || (resource.Borrowable && exists); resource.Borrowable && resource.Kind.Kind == "VirtualNetwork" {
			r.noteVnet(o, exists)
		}
	}
}

func specOf(e *aks.Entry) map[string]any { return e.Object.Object["spec"].(map[string]any) }

func (in aksSite) resource(o *Object, e *aks.Entry) Resource {
	kind, spec := e.Object.GroupVersionKind(), maps.Clone(specOf(e))
	spec["azureName"] = cmp.Or(e.AzureName(), Later)
	place := in.place(e, 0)
	// Each owner deletes what it no longer has, so an entry that moves to another is not the same one. One with a new credential most likely is.
	id := credentialInPlace.ReplaceAllString(place, "") + "/" + o.Kind + "/" + o.Name
	return Resource{
		Foreign: map[string]any{"metadata.name": e.FormerName, "credential-from": e.Credential},
		Kind:    kind, ID: id, Place: place, ObjectName: e.Object.GetName(), Entry: e.FormerName,
		Spec: spec, AtCreation: e.AtCreation, VersionField: versionFields[kind.Kind], Credential: e.Credential,
		Borrowed: e.ReadOnly, Borrowable: e.Borrow, Kept: e.Keep, Irreplaceable: kind.Kind == aks.ManagedCluster,
	}
}

// place follows an entry's owners. An embedded entry's subscription is in its credential, so that stands for it.
func (in aksSite) place(e *aks.Entry, depth int) string {
	const maxDepth = 10
	kind := e.Object.GetKind()
	owner, _, _ := unstructured.NestedStringMap(specOf(e), "owner")
	parent := owner["armId"]
	switch other := in.ownerOf(e, owner); {
	case kind == "ResourceGroup":
		subscription := in.CAPI.Namespace + ":" + e.Credential
		if managed := aks.First(in.declared, aks.ManagedCluster); managed != nil {
			group, _, _ := unstructured.NestedString(specOf(managed), "owner", "armId")
			subscription = cmp.Or(specs.Subscription(group), subscription)
		}
		return strings.ToLower("/subscriptions/" + subscription + "/resourceGroups/" + e.AzureName())
	case other != nil && depth < maxDepth:
		parent = in.place(other, depth+1)
	case parent == "":
		parent = in.CAPI.Namespace + ":" + owner["name"]
	}
	return strings.ToLower(parent + "/" + kind + "/" + cmp.Or(e.AzureName(), e.FormerName))
}

// ownerOf finds the entry that an owner names. Names repeat between kinds, and ASO names most children's kinds after their owner's.
func (in aksSite) ownerOf(e *aks.Entry, owner map[string]string) (found *aks.Entry) {
	for _, other := range in.declared {
		kind := other.Object.GetKind()
		if other.FormerName == owner["name"] && kind != e.Object.GetKind() && (found == nil || kind == owner["kind"] || strings.HasPrefix(e.Object.GetKind(), kind)) {
			found = other
		}
	}
	return found
}
