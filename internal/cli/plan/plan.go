// Package plan works out what a change to manifests will do in Azure.
package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	kubeadm "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

type Action string

const (
	// Refuse means that a webhook will refuse the object, or that the manager will not act on it.
	Refuse Action = "refuse"
	Delete Action = "delete"
	// Roll replaces a fleet's machines one after another.
	Roll   Action = "roll"
	Update Action = "update"
	Create Action = "create"
	// Unknown is a change whose effect only Cluster API can work out.
	Unknown Action = "unknown"
	// Skip is a change that will not reach Azure.
	Skip Action = "skip"
)

// Actions lists the actions, the gravest first.
var Actions = []Action{Refuse, Delete, Roll, Update, Create, Unknown, Skip}

// Change is what happens to one resource, to a fleet's machines, or to one manifest.
type Change struct {
	Action Action `json:"action"`
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	// ID is the Azure ID, if this is about a resource.
	ID string `json:"id,omitempty"`
	// Count is how many resources or machines this is about.
	Count   int      `json:"count"`
	Owner   string   `json:"owner"`
	Details []string `json:"details,omitempty"`
}

type Plan struct {
	Changes []Change `json:"changes"`
	Notes   []string `json:"notes,omitempty"`
}

func (p *Plan) Count(action Action) (total int) {
	for _, change := range p.Changes {
		if change.Action == action {
			total += change.Count
		}
	}
	return total
}

// Changed reports whether anything is refused, or may happen in Azure.
func (p *Plan) Changed() bool {
	return slices.ContainsFunc(p.Changes, func(change Change) bool { return change.Action != Skip })
}

// Between takes before to be running, and plans the way to after. It changes both sets.
func Between(before, after *render.Set, options render.Options) *Plan {
	return between(before, after, nil, options)
}

func between(before, after *render.Set, borrowed sets.Set[loan], options render.Options) *Plan {
	p := &Plan{Changes: []Change{}}
	old := before.Render(options)
	options.Catalog = after.Catalog
	var faults []render.Fault
	for _, o := range after.Sorted() {
		stored := before.Objects[o.Key]
		if stored != nil {
			inherit(o, stored)
		}
		refusals := o.Admit(stored, options.Options)
		if faults = append(faults, refusals...); len(refusals) > 0 && stored != nil {
			// The API server keeps what it has, and the rest of the change goes ahead.
			after.Objects[o.Key] = stored.Copy()
		}
		p.noteTopology(o, stored)
	}
	for _, stored := range before.Sorted() {
		if after.Objects[stored.Key] == nil {
			p.noteRemovedTopology(stored)
		}
	}
	next := after.Render(options)

	for _, fault := range slices.Concat(faults, next.Faults) {
		if slices.ContainsFunc(old.Faults, func(f render.Fault) bool { return f.Object.Key == fault.Object.Key && f.Message == fault.Message }) {
			next.Notes = append(next.Notes, "already at fault: "+fault.Error())
		} else {
			p.refuse(fault)
		}
	}
	p.compare(old, next, borrowed)
	for _, note := range slices.Concat(old.Notes, next.Notes) {
		if !slices.Contains(p.Notes, note) && (slices.Contains(next.Notes, note) || p.Changed()) {
			p.Notes = append(p.Notes, note)
		}
	}
	slices.SortStableFunc(p.Changes, func(a, b Change) int { return slices.Index(Actions, a.Action) - slices.Index(Actions, b.Action) })
	return p
}

// addObject adds a change to a manifest, or to the machines of a fleet.
func (p *Plan) addObject(action Action, key render.Key, count int, details ...string) {
	if count > 0 {
		p.Changes = append(p.Changes, Change{Action: action, Kind: key.Kind, Name: key.Name, Count: count, Owner: key.String(), Details: details})
	}
}

func (p *Plan) refuse(fault render.Fault) {
	key, detail := fault.Object.Key, fault.Message
	if position := fault.Object.Document.Position(fault.Field); position != "" {
		detail = position + ": " + detail
	}
	i := slices.IndexFunc(p.Changes, func(c Change) bool { return c.Action == Refuse && c.Owner == key.String() })
	if i < 0 {
		p.addObject(Refuse, key, 1, detail)
	} else if !slices.Contains(p.Changes[i].Details, detail) {
		p.Changes[i].Details = append(p.Changes[i].Details, detail)
	}
}

// noteTopology reports a Cluster whose ClusterClass will make something else of it. stored may be nil.
func (p *Plan) noteTopology(o, stored *render.Object) {
	cluster, ok := o.Typed.(*clusterv1.Cluster)
	if !ok || !cluster.Spec.Topology.IsDefined() {
		return
	}
	if stored == nil || !equality.Semantic.DeepEqual(cluster.Spec.Topology, stored.Typed.(*clusterv1.Cluster).Spec.Topology) {
		p.addObject(Unknown, o.Key, 1, "spec.topology differs, and only Cluster API can work out a ClusterClass")
	}
}

// noteRemovedTopology reports the deletion of a Cluster whose resources are not known.
func (p *Plan) noteRemovedTopology(stored *render.Object) {
	if cluster, ok := stored.Typed.(*clusterv1.Cluster); ok && cluster.Spec.Topology.IsDefined() && !cluster.Spec.InfrastructureRef.IsDefined() {
		p.addObject(Delete, stored.Key, 1, "with all that its ClusterClass has made")
	}
}

// inherit gives a manifest what controllers have written to the stored object, since applying it keeps that.
func inherit(o, stored *render.Object) {
	for _, key := range []string{infrav1.PinnedAnnotation, infrav1.KeepResourceGroupAnnotation} {
		value, has := stored.Typed.GetAnnotations()[key]
		if _, given := o.Typed.GetAnnotations()[key]; has && !given {
			annotations.AddAnnotations(o.Typed, map[string]string{key: value})
		}
	}
	switch next := o.Typed.(type) {
	case *infrav1.AzureCluster:
		endpoint, old := &next.Spec.ControlPlaneEndpoint, stored.Typed.(*infrav1.AzureCluster).Spec.ControlPlaneEndpoint
		endpoint.Host, endpoint.Port = cmp.Or(endpoint.Host, old.Host), cmp.Or(endpoint.Port, old.Port)
	case *infrav1.AzureMachine:
		next.Spec.ProviderID = cmp.Or(next.Spec.ProviderID, stored.Typed.(*infrav1.AzureMachine).Spec.ProviderID)
	case *infrav1.AzureMachinePool:
		next.Spec.ProviderID = cmp.Or(next.Spec.ProviderID, stored.Typed.(*infrav1.AzureMachinePool).Spec.ProviderID)
	case *clusterv1.Cluster:
		old := stored.Typed.(*clusterv1.Cluster).Spec
		next.Spec.InfrastructureRef = cmp.Or(next.Spec.InfrastructureRef, old.InfrastructureRef)
		next.Spec.ControlPlaneRef = cmp.Or(next.Spec.ControlPlaneRef, old.ControlPlaneRef)
	case *clusterv1.MachineDeployment:
		next.Spec.Replicas = cmp.Or(next.Spec.Replicas, stored.Typed.(*clusterv1.MachineDeployment).Spec.Replicas)
	case *clusterv1.MachinePool:
		next.Spec.Replicas = cmp.Or(next.Spec.Replicas, stored.Typed.(*clusterv1.MachinePool).Spec.Replicas)
	case *kubeadm.KubeadmControlPlane:
		next.Spec.Replicas = cmp.Or(next.Spec.Replicas, stored.Typed.(*kubeadm.KubeadmControlPlane).Spec.Replicas)
	}
}
