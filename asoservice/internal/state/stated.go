package state

import (
	"maps"
	"slices"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// What a person states, in a patch or an entry, may be beyond a write's reach: Azure keeps some values that a PUT
// leaves out, and some resources are not written again. Neither may pass in silence.

// unapplied returns what Azure lacks of the stated values, and what it keeps of those that are no longer stated.
// It is for a resource of ours for which no write is due.
func (c *cycle) unapplied() (lacks, keeps []string) {
	rec, stated := &c.Record, c.wanted.Stated
	if len(rec.Stated)+len(stated) == 0 || c.wanted.Waiting != "" {
		return nil, nil
	}
	azure := document.LeavesOf(c.Object.InAzure(nil))
	dropped := rec.Stated.Less(document.LeavesOf(c.Object.Tidy(c.wanted.Object.Spec)))
	kept := dropped.Less(dropped.Less(azure))
	if rec.Once && !c.reopens() {
		lacks = slices.Sorted(maps.Keys(stated.Less(rec.Stated).Less(azure)))
	} else {
		rec.Stated = kept.Plus(stated)
	}
	return lacks, slices.Sorted(maps.Keys(kept))
}
