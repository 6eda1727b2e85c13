// Package plan works out what a change to manifests will do in Azure. Whatever it cannot work out is a change too.
package plan

import (
	"slices"
)

// FormatVersion rises when a field of the JSON goes, or gets another meaning.
const FormatVersion = 1

type Action string

const (
	// Refuse means that a webhook will refuse the object, or that a controller will not act on it.
	Refuse Action = "refuse"
	Delete Action = "delete"
	// Roll replaces a fleet's machines one after another.
	Roll   Action = "roll"
	Update Action = "update"
	Create Action = "create"
	// Unknown is a change whose effect cannot be worked out.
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
	Count int    `json:"count"`
	Owner string `json:"owner"`
	// Cluster is "namespace/name". It is empty for what clusters share, or none has.
	Cluster string `json:"cluster,omitempty"`
	// Paused means that it happens only after an unpause.
	Paused bool `json:"paused,omitempty"`
	// NumberAssumed means that the number in its default name or range may be another, since files hold no history.
	NumberAssumed bool     `json:"numberAssumed,omitempty"`
	Details       []string `json:"details,omitempty"`

	// place and kept are those of a resource.
	place string
	kept  bool
}

// Totals counts resources and machines.
type Totals map[Action]int

// Changed reports whether anything is refused, or may happen in Azure.
func (t Totals) Changed() bool {
	return slices.ContainsFunc(Actions, func(action Action) bool { return action != Skip && t[action] > 0 })
}

type ClusterTotals struct {
	Cluster string `json:"cluster"`
	Totals  Totals `json:"totals"`
}

type Plan struct {
	FormatVersion int    `json:"formatVersion"`
	Totals        Totals `json:"totals"`
	// Clusters are those with changes. Both lists have the gravest first.
	Clusters []ClusterTotals `json:"clusters"`
	Changes  []Change        `json:"changes"`
	Notes    []string        `json:"notes,omitempty"`
}

func newPlan(changes []Change, notes []string) *Plan {
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(Actions, a.Action) - slices.Index(Actions, b.Action) })
	p := &Plan{FormatVersion: FormatVersion, Totals: Totals{}, Clusters: []ClusterTotals{}, Changes: append([]Change{}, changes...), Notes: notes}
	for _, action := range Actions {
		p.Totals[action] = 0
	}
	byCluster := map[string]Totals{}
	for _, change := range changes {
		if p.Totals[change.Action] += change.Count; change.Cluster == "" {
			continue
		}
		if byCluster[change.Cluster] == nil {
			byCluster[change.Cluster] = Totals{}
			p.Clusters = append(p.Clusters, ClusterTotals{change.Cluster, byCluster[change.Cluster]})
		}
		byCluster[change.Cluster][change.Action] += change.Count
	}
	return p
}
