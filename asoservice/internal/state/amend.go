package state

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// A resource that is written once may still get an amendment: a write that leaves it as Azure has it, but for our tags.
// That is how an edit of the tags reaches it, and how it leaves the Failed state.

// oldTags returns where the tags of such a resource are not the wanted ones.
func (c *cycle) oldTags() []document.Difference {
	rec, field := c.Record, c.Object.TagField()
	// A resource that can be reopened has tags that only Prepare knows, so only an edit counts.
	if c.policy.Writes != Once || (c.reopens() && rec.Hash == c.wanted.Hash && !rec.Amending) {
		return nil
	}
	return c.untolerated(document.Differences(c.Object.TagsInAzure(), document.Only(rec.Written(), field), document.Only(c.compared(), field)))
}

func (c *cycle) amends(oldTags bool) bool {
	switch {
	case c.policy.Writes != Once || c.Object.Status.AsSpec == nil:
		return false
	case c.Object.Status.Failed():
		// No write mends a VM, unless it was an amendment that failed.
		return !c.Object.Partial() || c.Record.Amending
	}
	return oldTags && c.wanted.Retag
}

// noteUses keeps the order of deletion, which rests on the references that an amendment or a write block may leave out.
func (c *cycle) noteUses() {
	var hidden []string
	if c.Record.Amending && c.Object.Partial() {
		hidden = document.AzureIDs(c.Object.Spec)
	} else if c.Record.Once {
		hidden = document.AzureIDs(c.Object.UnderBlock(c.wanted.Object.Spec))
	}
	if len(hidden) > 0 {
		c.Record.Uses = sets.List(sets.New(c.Record.Uses...).Insert(hidden...))
	}
}

// onlyRetagging reports an amendment of a resource that is sound.
func (c *cycle) onlyRetagging() bool {
	return c.Record.Amending && c.exists() && !c.Object.Status.Failed()
}
