package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

const (
	sealedDetail  = "it is written only once, so what exists keeps its values"
	foreignDetail = "manifests do not tell what that will do"
	numberNote    = "the number in a node subnet's default range and NAT gateway name is another if its subnets have changed before; files do not tell"
)

// placed is a resource with its owner.
type placed struct {
	render.Resource
	owner *render.Owner
}

func (p *part) compare(ctx context.Context, old, next side) {
	before, after := byKey(old.Owners), byKey(next.Owners)
	// What can no longer be worked out stays as it is.
	maps.DeleteFunc(after, func(key render.Key, _ *render.Owner) bool { return next.Broken.Has(key) && !old.Broken.Has(key) })
	for key, owner := range before {
		if after[key] == nil && next.Broken.HasAny(key, p.cluster) {
			after[key] = owner
		} else if p.leavesResources(key, after[key]) {
			owner.Replicas = 0
			for i := range owner.Resources {
				owner.Resources[i].Kept = true
			}
		}
	}
	p.hold(before, after)
	p.compareResources(allResources(before), allResources(after), 1)
	for _, key := range slices.SortedFunc(maps.Keys(sets.KeySet(before).Union(sets.KeySet(after))), render.Key.Compare) {
		p.compareFleets(ctx, before[key], after[key])
	}
}

// leavesResources reports an owner that hands its resources over, or that goes with a person's word to keep them.
func (p *part) leavesResources(key render.Key, next *render.Owner) bool {
	if next != nil {
		return next.External
	}
	word := ""
	if key.Kind == "AzureMachine" {
		word = p.before.Objects[key].Typed.GetAnnotations()[infrav1.AzureResourcesAnnotation]
	}
	ref := p.before.Objects[p.cluster].Typed.(*clusterv1.Cluster).Spec.InfrastructureRef
	if root := p.before.Objects[render.Key{Namespace: key.Namespace, Kind: ref.Kind, Name: ref.Name}]; p.gone && root != nil {
		word = cmp.Or(word, root.Typed.GetAnnotations()[infrav1.AzureResourcesAnnotation])
	}
	return word == infrav1.KeepResources
}

func byKey(owners []*render.Owner) map[render.Key]*render.Owner {
	all := map[render.Key]*render.Owner{}
	for _, owner := range owners {
		all[owner.Key] = owner
	}
	return all
}

// allResources has a resource that several machines share as that of the first.
func allResources(owners map[render.Key]*render.Owner) map[string]placed {
	all := map[string]placed{}
	for _, key := range slices.SortedFunc(maps.Keys(owners), render.Key.Compare) {
		for _, resource := range owners[key].Resources {
			r := placed{resource, owners[key]}
			if first, found := all[r.identity()]; !found || (first.Borrowed && !r.Borrowed) {
				all[r.identity()] = r
			}
		}
	}
	return all
}

// identity is the Azure ID. A role assignment's name is not known, but is another for each owner and role.
func (r placed) identity() string {
	if strings.HasSuffix(r.ID, "/"+render.Later) {
		return strings.ToLower(fmt.Sprint(r.ID, r.owner.Key, r.Spec["roleDefinitionReference"]))
	}
	return strings.ToLower(r.ID)
}

func (p *part) addResource(action Action, r placed, count int, details ...string) {
	change := Change{Action: action, Kind: r.Kind.Kind, Name: r.Name(), ID: r.ID, Count: count, Details: details, place: r.Place, kept: r.Kept}
	if r.Entry != "" {
		change.ID = "" // Only ASO can work it out.
	}
	if change.NumberAssumed = r.Numbered && action != Skip && p.live == nil && p.before.Objects[p.cluster] != nil; change.NumberAssumed {
		p.note(r.owner.String() + ": " + numberNote)
	}
	p.add(change, r.owner.Key)
}

func (p *part) compareResources(old, next map[string]placed, count int) {
	for _, id := range sets.List(sets.KeySet(old).Union(sets.KeySet(next))) {
		before, existed := old[id]
		after, wanted := next[id]
		switch {
		case !wanted && before.Irreplaceable && before.owner.AKS && p.after.Objects[before.owner.Key] != nil && !p.gone:
			p.explain(Refuse, before.owner.Key, before.Kind.Kind+" "+before.Name()+" is deleted only with its control plane; put its entry back")
		case !wanted && (before.Borrowed || before.Kept || (before.IsGroup() && before.owner.KeepsGroups && (before.Entry == "" || (before.owner.AKS && p.gone)))):
			p.addResource(Skip, before, count, "no longer used, and left in Azure")
		case !wanted:
			p.delete(before, count)
		case !existed && after.Borrowed && after.Kept:
			p.addResource(Skip, after, count, "it is only read")
		case !existed && after.Borrowed:
			p.addResource(Unknown, after, count, "used as it is if it exists, and created if not")
		case !existed:
			p.create(after, count)
		default:
			p.update(before, after, count)
		}
	}
}

// create shows every field but those that the name has told.
func (p *part) create(r placed, count int) {
	spec := r.FirstSpec()
	delete(spec, "azureName")
	delete(spec, "owner")
	p.addResource(Create, r, count, append(scopeOf(r), fields(spec)...)...)
}

func (p *part) delete(r placed, count int) {
	details := map[string][]string{
		"ResourceGroup":  {"with everything in it, such as the disks of persistent volumes, and whatever else was put there"},
		"ManagedCluster": {"with its nodes' resource group, and the disks of persistent volumes in that"},
		"VirtualMachine": {"with the disks that it was made with"},
	}[r.Kind.Kind]
	if scope := scopeOf(r); scope != nil {
		details = slices.Concat(scope, fields(map[string]any{"roleDefinitionReference": r.Spec["roleDefinitionReference"]}))
	}
	p.addResource(Delete, r, count, details...)
}

// scopeOf tells what a role assignment gives access to.
func scopeOf(r placed) []string {
	owner, _ := r.Spec["owner"].(map[string]any)
	if r.Kind.Kind != "RoleAssignment" {
		return nil
	}
	return fields(map[string]any{"scope": owner["armId"]})
}

func (p *part) update(before, after placed, count int) {
	sent, kept := slices.Concat(before.Drift, diffHidden(before.Hidden, after.Hidden)), []string(nil)
	if before.Kind != after.Kind {
		sent = append(sent, fmt.Sprintf("apiVersion: %s -> %s", before.Kind.Version, after.Kind.Version))
	}
	if before.Borrowed && before.Kept && !after.Borrowed {
		sent = append(sent, "it was only read, so whatever differs in Azure is written")
	}
	if foreign := diff(before.Foreign, after.Foreign); len(foreign) > 0 {
		p.addResource(Unknown, after, count, append(foreign, foreignDetail)...)
	}
	p.holdVersion(before, after, count)
	for _, line := range diff(before.Spec, after.Spec) {
		switch {
		case strings.HasPrefix(line, "sku.capacity:") && (after.owner.Replicas < before.owner.Replicas || after.owner.Autoscaled):
			// Instances are deleted one by one, and the set is not written.
		case (after.Sealed && (!isTag(line) || !after.Retagged)) || after.Borrowed || strings.HasPrefix(line, "virtualMachineProfile.networkProfile."):
			kept = append(kept, line)
		default:
			sent = append(sent, line)
		}
	}
	for _, line := range diff(map[string]any{"tags": before.ClusterTags}, map[string]any{"tags": after.ClusterTags}) {
		sent = append(sent, line+", if its kind takes tags")
	}
	if len(sent) > 0 {
		p.addResource(Update, after, count, sent...)
	}
	for _, id := range after.Disks {
		if tags := slices.DeleteFunc(slices.Concat(sent, kept), func(line string) bool { return !isTag(line) }); len(tags) > 0 && !after.Borrowed {
			p.addResource(Update, placed{render.Resource{Kind: schema.GroupVersionKind{Kind: "Disk"}, ID: id}, after.owner}, count, tags...)
		}
	}
	if len(kept) > 0 && after.Borrowed {
		p.addResource(Skip, after, count, "it is not the cluster's, so it is only read")
	} else if len(kept) > 0 {
		p.addResource(Skip, after, count, append(kept, sealedDetail)...)
	}
}

// holdVersion takes a version that would not be sent out of a resource, and out of what rolls its nodes.
func (p *part) holdVersion(before, after placed, count int) {
	field := after.VersionField
	was, _ := before.Spec[field].(string)
	now, _ := after.Spec[field].(string)
	running, err := version.ParseGeneric(cmp.Or(before.Running, was))
	wanted, wantedErr := version.ParseGeneric(now)
	if field == "" || was == now || (now != "" && (err != nil || wantedErr != nil || !running.AtLeast(wanted))) {
		return
	}
	p.addResource(Skip, after, count, fmt.Sprintf("%s: %q -> %q", field, was, now), "only a version above the running one is sent")
	if after.Spec[field] = before.Spec[field]; after.owner.Template != nil {
		after.owner.Template[field] = before.Spec[field]
	}
}

func isTag(line string) bool { return strings.HasPrefix(line, "tags.") }
