package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

const sealedDetail = "it is written only once, so what exists keeps its values"

// placed is a resource with its owner.
type placed struct {
	render.Resource
	owner *render.Owner
}

func (p *Plan) compare(old, next render.Result, borrowed sets.Set[loan]) {
	// What cannot be worked out stays as it is.
	for _, owner := range old.Owners {
		cluster := render.Key{Namespace: owner.Namespace, Kind: "Cluster", Name: owner.Cluster}
		if find(next.Owners, owner.Key) == nil && next.Broken.HasAny(owner.Key, cluster) {
			next.Owners = append(next.Owners, owner)
		}
	}
	p.compareResources(allResources(old.Owners, borrowed), allResources(next.Owners, borrowed), 1)

	for _, owner := range next.Owners {
		p.compareFleets(find(old.Owners, owner.Key), owner)
	}
	for _, owner := range old.Owners {
		if find(next.Owners, owner.Key) == nil {
			p.scale(Delete, owner, owner.Replicas)
		}
	}
}

func find(owners []*render.Owner, key render.Key) *render.Owner {
	if i := slices.IndexFunc(owners, func(owner *render.Owner) bool { return owner.Key == key }); i >= 0 {
		return owners[i]
	}
	return nil
}

// allResources goes by Azure ID. A resource that several machines share is that of the first.
func allResources(owners []*render.Owner, borrowed sets.Set[loan]) map[string]placed {
	all := map[string]placed{}
	for _, owner := range slices.Backward(owners) {
		for _, resource := range owner.Resources {
			id := strings.ToLower(resource.ID)
			resource.Borrowed = resource.Borrowed || borrowed.Has(loan{owner.Namespace, owner.Cluster, id})
			if strings.Contains(id, render.Later) {
				id += owner.String()
			}
			if !resource.Borrowed || all[id].owner == nil {
				all[id] = placed{resource, owner}
			}
		}
	}
	return all
}

func (p *Plan) add(action Action, r placed, count int, details ...string) {
	if count > 0 {
		change := Change{Action: action, Kind: r.Kind.Kind, Name: r.Name(), ID: r.ID, Count: count, Owner: r.owner.String(), Details: details}
		if r.Entry != "" {
			change.ID = "" // Only ASO can work it out.
		}
		p.Changes = append(p.Changes, change)
	}
}

func (p *Plan) compareResources(old, next map[string]placed, count int) {
	for _, id := range sets.List(sets.KeySet(old).Union(sets.KeySet(next))) {
		before, existed := old[id]
		after, wanted := next[id]
		switch {
		case !wanted && (before.Borrowed || before.Kept || (before.Kind.Kind == "ResourceGroup" && before.Entry == "" && before.owner.KeepsGroups)):
			p.add(Skip, before, count, "no longer used, and left in Azure")
		case !wanted:
			p.add(Delete, before, count, goesWith(before)...)
		case !existed && after.Borrowed:
			p.add(Unknown, after, count, "used as it is if it exists, and created if not")
		case !existed:
			p.add(Create, after, count)
		default:
			p.update(before, after, count)
		}
	}
}

func goesWith(r placed) []string {
	return map[string][]string{
		"ResourceGroup":  {"with everything in it, such as the disks of persistent volumes"},
		"VirtualMachine": {"with the disks that it was made with"},
	}[r.Kind.Kind]
}

func (p *Plan) update(before, after placed, count int) {
	var sent, kept, tags []string
	for _, line := range diff(before.Spec, after.Spec) {
		isTag := strings.HasPrefix(line, "tags.")
		if isTag {
			tags = append(tags, line)
		}
		switch {
		case strings.HasPrefix(line, "sku.capacity:") && after.owner.Replicas < before.owner.Replicas:
			// Instances are deleted one by one, and the set is not written.
		case (after.Sealed && (!isTag || !after.Retagged)) || after.Borrowed || strings.HasPrefix(line, "virtualMachineProfile.networkProfile."):
			kept = append(kept, line)
		default:
			sent = append(sent, line)
		}
	}
	for _, line := range diff(map[string]any{"tags": before.ClusterTags}, map[string]any{"tags": after.ClusterTags}) {
		sent = append(sent, line+", if its kind takes tags")
	}
	if len(sent) > 0 {
		p.add(Update, after, count, sent...)
	}
	for _, id := range after.Disks {
		if len(tags) > 0 && !after.Borrowed {
			p.add(Update, placed{render.Resource{Kind: schema.GroupVersionKind{Kind: "Disk"}, ID: id}, after.owner}, count, tags...)
		}
	}
	if len(kept) > 0 && after.Borrowed {
		p.add(Skip, after, count, "it is not the cluster's, so it is only read")
	} else if len(kept) > 0 {
		p.add(Skip, after, count, append(kept, sealedDetail)...)
	}
}

// compareFleets plans the machines of a fleet. old is nil for a new one.
func (p *Plan) compareFleets(old, next *render.Owner) {
	if old == nil {
		p.scale(Create, next, next.Replicas)
		return
	}
	p.scale(Create, next, next.Replicas-old.Replicas)
	p.scale(Delete, old, old.Replicas-next.Replicas)
	staying := min(old.Replicas, next.Replicas)
	before, after := members(old), members(next)
	causes := diff(old.Template, next.Template)
	if len(causes) == 0 {
		p.compareResources(before, after, staying)
		return
	}
	for i, cause := range causes {
		// A kubeadm configuration can hold secrets, and a model's hash tells a reader nothing.
		if path, _, _ := strings.Cut(cause, ": "); path == "model" || strings.HasPrefix(path, "kubeadmConfigSpec") {
			causes[i] = path + " changes"
		}
	}
	for _, id := range slices.Sorted(maps.Keys(after)) {
		if previous, existed := before[id]; existed {
			known := func(line string) bool { return slices.Contains(causes, line) }
			causes = append(causes, slices.DeleteFunc(diff(previous.Spec, after[id].Spec), known)...)
		}
	}
	action := Roll
	if next.NeverRolls {
		action, causes = Skip, append(causes, "the strategy replaces no machine, so only new ones get this")
	}
	p.addObject(action, next.Key, staying, causes...)
}

func members(owner *render.Owner) map[string]placed {
	all := map[string]placed{}
	for _, resource := range owner.Each {
		all[resource.ID] = placed{resource, owner}
	}
	return all
}

// scale creates or deletes some of a fleet's machines.
func (p *Plan) scale(action Action, owner *render.Owner, count int) {
	for _, resource := range owner.Each {
		p.add(action, placed{resource, owner}, count)
	}
	if len(owner.Each) == 0 && count > 0 {
		p.Changes = append(p.Changes, Change{Action: action, Kind: "ScaleSetInstance", Name: owner.Name + "/" + render.Later, Count: count, Owner: owner.String()})
	}
}

// diff returns a line "path: old -> new" for each value that differs.
func diff(old, next map[string]any) (lines []string) {
	before, after := map[string]string{}, map[string]string{}
	flatten("", old, before)
	flatten("", next, after)
	for _, path := range sets.List(sets.KeySet(before).Union(sets.KeySet(after))) {
		if from, to := cmp.Or(before[path], "(none)"), cmp.Or(after[path], "(none)"); from != to {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", strings.TrimPrefix(path, "."), from, to))
		}
	}
	return lines
}

func flatten(path string, value any, leaves map[string]string) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, child := range value {
			flatten(path+"."+key, child, leaves)
		}
	case []any:
		for i, child := range value {
			flatten(fmt.Sprintf("%s[%d]", path, i), child, leaves)
		}
	case string:
		leaves[path] = fmt.Sprintf("%q", value)
	default:
		text, _ := json.Marshal(value) // A number or a boolean.
		leaves[path] = string(text)
	}
}
