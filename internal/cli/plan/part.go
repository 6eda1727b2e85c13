package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/capi"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

// part plans one cluster, or else objects that are no one cluster's.
type part struct {
	*planner
	cluster       render.Key
	before, after *render.Set

	changes []Change
	notes   []string
	// holdings are its resources, and reached its objects on each side.
	holdings []holding
	reached  [2][]render.Key
	// gone is set if the Cluster is deleted.
	gone bool
}

// side is what the objects of one side become.
type side struct {
	render.Result
	// opaque says why the cluster's topology could not be worked out.
	opaque string
}

func (p *part) plan(ctx context.Context) {
	var topology capi.Expansion
	if p.live != nil && p.cluster.Name != "" {
		p.live.complete(ctx, p.before)
		p.live.complete(ctx, p.after)
	}
	// A paused cluster's stored objects are what its topology has yet to change.
	if cluster := p.before.Objects[p.cluster]; cluster != nil && (p.live == nil || !cluster.Paused()) {
		topology = capi.Expand(ctx, p.before, cluster)
	}
	old := p.render(ctx, p.before, p.planner.before, topology)
	next := p.render(ctx, p.after, p.planner.after, p.apply(ctx))

	p.gone, p.reached = p.after.Objects[p.cluster] == nil, [2][]render.Key{slices.Collect(maps.Keys(p.before.Objects)), slices.Collect(maps.Keys(p.after.Objects))}
	touched := p.live == nil || p.live.touches(p.reached[1])
	if p.live != nil && touched {
		p.heedAzure(ctx, old.Owners, next.Owners)
	}
	p.compare(ctx, old, next)
	p.judgeFaults(old, next)
	p.judgeNeeds(old.Needs, next.Needs)
	p.admitIgnorance(old, next)
	if len(p.changes) > 0 {
		p.note(old.Notes...)
	}
	if len(p.changes) > 0 || p.live == nil {
		p.note(next.Notes...)
	}
	if !touched {
		p.changes, p.notes = nil, nil
	}
	p.before, p.after = nil, nil
}

// complete adds what a cluster's objects have come to refer to.
func (p *part) complete(ctx context.Context, set, whole *render.Set) {
	if p.cluster.Name == "" {
		return
	}
	if set.Complete(whole); p.live != nil {
		p.live.complete(ctx, set)
	}
}

func (p *part) render(ctx context.Context, set, whole *render.Set, topology capi.Expansion) side {
	p.complete(ctx, set, whole)
	s := side{set.Render(p.options), topology.Unknown}
	if s.Faults = append(s.Faults, topology.Faults...); len(topology.Faults) > 0 || s.opaque != "" {
		s.Broken.Insert(p.cluster)
	}
	return s
}

// apply does to after what the API server and the topology controller will.
func (p *part) apply(ctx context.Context) capi.Expansion {
	cluster := p.after.Objects[p.cluster]
	hasTopology := cluster != nil && cluster.Typed.(*clusterv1.Cluster).Spec.Topology.IsDefined()
	if hasTopology {
		if doubts := capi.KeepVariables(cluster, p.stored(p.cluster), p.after); len(doubts) > 0 {
			p.addObject(Unknown, p.cluster, 1, doubts...)
		}
	}
	for _, o := range p.after.Sorted() {
		if !o.Shared() && (!hasTopology || !capi.OwnedByTopology(o)) {
			p.admit(ctx, o, p.stored(o.Key))
		}
	}
	if cluster = p.after.Objects[p.cluster]; cluster == nil {
		return capi.Expansion{}
	}
	for key, stored := range p.before.Objects {
		if capi.OwnedByTopology(stored) && cluster.Typed.(*clusterv1.Cluster).Spec.Topology.IsDefined() {
			p.after.Objects[key] = stored.Copy()
		}
	}
	p.complete(ctx, p.after, p.planner.after)
	topology := capi.Expand(ctx, p.after, cluster)
	if len(topology.Versions) > 1 {
		p.note(fmt.Sprintf("%s: the upgrade goes through %s, and the control plane rolls for each", p.cluster, strings.Join(topology.Versions, ", ")))
	}
	for _, made := range topology.Made {
		// Each step of such an upgrade would pass, and all at once would not.
		if len(topology.Versions) <= 1 || made.Kind != "KubeadmControlPlane" {
			p.admit(ctx, made, p.stored(made.Key))
		}
	}
	return topology
}

func (p *part) stored(key render.Key) *render.Object {
	return cmp.Or(p.before.Objects[key], p.planner.before.Objects[key])
}

// admit takes an object through the webhooks. If they refuse, the API server keeps what it has, and the rest of the change goes ahead.
func (p *part) admit(ctx context.Context, o, stored *render.Object) {
	if stored != nil {
		o.Inherit(stored)
	}
	// Against a stored object only the typed spec is compared, and a schema sees more than that.
	if !o.Differs(stored) && (p.live == nil || !p.live.inFiles.Has(o.Key)) {
		return
	}
	options := p.options.Options
	options.Catalog = p.after.Catalog
	faults, warnings := o.Review(stored, options)
	faults = append(faults, capi.Admit(ctx, o, stored, p.before, p.after)...)
	for _, warning := range warnings {
		p.note(o.String() + ": " + warning)
	}
	for _, fault := range faults {
		p.report(Refuse, fault)
	}
	if len(faults) > 0 && stored != nil {
		p.after.Objects[o.Key] = stored.Copy()
	}
}

// admitIgnorance reports each edit whose effect is not, or not wholly, in the plan.
func (p *part) admitIgnorance(old, next side) {
	maps.Copy(next.Unread, old.Unread)
	for _, key := range slices.SortedFunc(maps.Keys(next.Unread), render.Key.Compare) {
		if o := cmp.Or(p.after.Objects[key], p.planner.after.Objects[key]); o == nil {
			p.addObject(Delete, key, 1, "with whatever it has in Azure; "+next.Unread[key])
		} else if o.Differs(p.stored(key)) {
			p.addObject(Unknown, key, 1, next.Unread[key])
		}
	}
	// A pause may hold back an edit of the class.
	if ((len(old.Broken) > 0 || next.opaque != "") && p.edited()) || (next.opaque != "" && p.live != nil && p.paused(p.cluster)) {
		if next.opaque != "" {
			old.Broken.Insert(p.cluster)
		}
		for _, key := range slices.SortedFunc(maps.Keys(old.Broken), render.Key.Compare) {
			reason := "it was at fault before the change, so what it has in Azure is not known"
			if opaque := cmp.Or(next.opaque, old.opaque); key == p.cluster && opaque != "" {
				reason = "its topology cannot be worked out, since " + opaque
			}
			if p.after.Objects[key] == nil || p.gone {
				p.addObject(Delete, key, 1, "with all that it has made; "+reason)
			} else {
				p.addObject(Unknown, key, 1, reason)
			}
		}
	}
	p.notePauses()
	if namespace := (render.Key{Kind: "Namespace", Name: p.cluster.Namespace}); p.before.Objects[namespace] != nil && !p.gone && p.after.Objects[namespace] == nil {
		p.addObject(Delete, p.cluster, 1, "with all that it has made, if its Namespace, which leaves the input, is pruned")
	}
}

func (p *part) edited() bool {
	return len(p.before.Objects) != len(p.after.Objects) ||
		slices.ContainsFunc(p.after.Sorted(), func(o *render.Object) bool { return o.Differs(p.before.Objects[o.Key]) })
}

// notePauses reports edits that a pause has held back. Files hold no record of those.
func (p *part) notePauses() {
	for _, stored := range p.before.Sorted() {
		o := p.after.Objects[stored.Key]
		switch {
		case p.live == nil && o != nil && stored.Paused() && !o.Paused():
			p.addObject(Unknown, stored.Key, 1, "it is unpaused, so all edits since the pause take effect; plan against the management cluster, or from the files of that time")
		case p.live != nil && stored.Unapplied && p.paused(stored.Key):
			p.addObject(Unknown, stored.Key, 1, "it is behind its spec, and what catching up does to machines is not worked out")
		}
	}
}

// paused reports whether an owner's changes wait. Applying a file lifts no pause that someone else has set.
func (p *part) paused(owner render.Key) bool {
	return slices.ContainsFunc([]render.Key{p.cluster, owner}, func(key render.Key) bool {
		stored, o := p.before.Objects[key], p.after.Objects[key]
		return (o != nil && o.Paused()) || (stored != nil && stored.Paused() && (o == nil || p.live != nil))
	})
}

// addObject adds a change to a manifest, or to the machines of a fleet.
func (p *part) addObject(action Action, key render.Key, count int, details ...string) {
	p.add(Change{Action: action, Kind: key.Kind, Name: key.Name, Count: count, Details: details}, key)
}

func (p *part) add(change Change, owner render.Key) {
	if change.Count <= 0 {
		return
	}
	change.Name, change.ID, change.Owner, change.Cluster = shown(change.Name), render.Shown(change.ID), shown(owner.String()), p.cluster.Path()
	change.Paused = change.Action != Refuse && change.Action != Skip && p.before != nil && p.paused(owner)
	for i, detail := range change.Details {
		change.Details[i] = shown(detail)
	}
	p.changes = append(p.changes, change)
}

func (p *part) note(notes ...string) {
	for _, note := range notes {
		if note = shown(note); !slices.Contains(p.notes, note) {
			p.notes = append(p.notes, note)
		}
	}
}

func shown(text string) string { return manifest.Shorten(render.Shown(text)) }
