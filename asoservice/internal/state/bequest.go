package state

import (
	"maps"
	"slices"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// Bequest is left on a borrower's object by a cluster that would have deleted the resource. The borrower still never
// writes it, but deletes it in the end, if it shows the same signs by which that cluster knew it.
type Bequest struct {
	OwnerTag  string `json:"ownerTag"`
	ClusterID string `json:"clusterID,omitempty"`
	// Values are the identifying ones, for a kind without tags.
	Values document.Document `json:"values,omitempty"`
}

// BequestOf returns what to leave for the resource of a record. One that was itself inherited is passed on as it came.
func BequestOf(rec Record, policy Policy, ownerTag, clusterID string) *Bequest {
	if rec.Bequest != nil {
		return rec.Bequest
	}
	bequest := &Bequest{OwnerTag: ownerTag, ClusterID: clusterID}
	if len(policy.Identifying) > 0 {
		bequest.Values = document.Only(rec.Wrote, policy.Identifying...)
	} else if rec.Wrote["tags"] == nil {
		bequest.Values = rec.Wrote
	}
	return bequest
}

// inherits reports a bequest that counts: the resource is no longer wanted, or its owner is going.
func (c *cycle) inherits() bool {
	return c.Record.Bequest != nil && (c.intent != Apply || c.wanted == nil)
}

func (c *cycle) provedByBequest() bool {
	bequest, status := c.Record.Bequest, c.Object.Status
	testator := Evidence{OwnerTag: bequest.OwnerTag, ClusterID: bequest.ClusterID, Remembered: true}
	return testator.byTags(status, c.Record) != "" ||
		(testator.OtherCluster(status) == "" && c.hasValues(bequest.Values, slices.Collect(maps.Keys(bequest.Values))))
}
