package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// giveUpAfter ends the tries at creating a resource that is written once, and that Azure keeps leaving Failed.
const giveUpAfter = 20 * time.Minute

func (c *cycle) apply() Action {
	rec, obj := &c.Record, c.Object
	switch {
	case rec.Phase == Writing && obj.Writable():
		return c.reportWrite()
	case c.unsettled():
		return c.stop()
	case c.exists() && !c.ContainerGoneAt.IsZero() && !rec.AskedAt.After(c.ContainerGoneAt):
		rec.Missing, rec.GoneAt, rec.Phase = true, c.now, Reading
		return c.read()
	}
	switch decided := c.learn(); {
	case !decided && obj.NotFound():
		return c.waiting(Rest, "creating").after(max(time.Second, showsWithin-c.now.Sub(rec.SentAt)))
	case !decided && !c.exists():
		return c.waiting(Rest, "waiting to learn whose its parent is").after(time.Second)
	case c.exists() && rec.Ownership == Foreign:
		return c.foreign()
	case c.exists():
		return c.maintain()
	case rec.Missing && (rec.Made || rec.Ownership == Foreign) && (obj.NotFound() || obj.Failure() != nil):
		return c.gone()
	case !obj.NotFound() || rec.Outcome != Confirmed:
		return c.unanswered()
	case c.met(rec.Failure) && c.wanted.Siblings >= rec.Siblings:
		rec.Phase, rec.Siblings = Resting, c.wanted.Siblings
		return c.act(Rest)
	case c.creation() == Never:
		return c.gone()
	case c.Evidence.HeldBy != "":
		return c.held()
	}
	return c.writeInTurn(nil)
}

// met reports a refusal that says that what is wanted exists under another name.
func (c *cycle) met(failure *aso.Failure) bool {
	return failure != nil && c.policy.MetIfRefused != "" && strings.Contains(failure.Message, c.policy.MetIfRefused)
}

func (c *cycle) gone() Action { return c.refreshAfter(c.wanted.MaxAge).with(Gone) }

// held reports on a resource that another owner is creating, or has lost.
func (c *cycle) held() Action {
	c.Record.Phase = Resting // The last read will say nothing once the other owner has gone.
	if c.policy.Borrow {
		return c.waiting(Rest, "waiting for "+c.Evidence.HeldBy+" to create it").after(RetryInterval)
	}
	return c.act(Rest).with(NotOwned).after(RetryInterval)
}

func (c *cycle) foreign() Action {
	c.Record.Phase, c.Record.Rereads = Resting, 0
	if c.Record.Borrowed = c.borrowed(); c.Record.Borrowed {
		action := c.ready()
		if stated := c.wanted.Stated; len(stated) > 0 {
			action.Lacks = slices.Sorted(maps.Keys(stated.Less(document.LeavesOf(c.Object.InAzure(nil)))))
		}
		return action
	}
	return c.refreshAfter(RetryInterval).with(NotOwned)
}

// ready reports on a resource that needs nothing. A failed read says nothing about it.
func (c *cycle) ready() Action {
	action := c.refreshAfter(c.wanted.MaxAge)
	if action.Unread = c.Object.Failure(); c.Object.AwaitsApproval() {
		action = c.refreshAfter(RetryInterval)
		action.Waiting = c.Object.Ready.Message
	}
	return action
}

// maintain keeps a resource of ours as it is wanted.
func (c *cycle) maintain() Action {
	rec, status := &c.Record, c.Object.Status
	switch {
	case c.exporting(), rec.Outcome != Confirmed && (!c.Object.Answered() || !c.Object.Found()):
		return c.unanswered()
	case status.Provisioning() && (rec.Outcome != Confirmed || status.In("Creating", "Deleting")):
		return c.awaitProvisioning()
	}
	if differences, due := c.due(); due {
		rec.Amending = false
		if gaps := c.gaps(); len(gaps) > 0 {
			return c.withhold(gaps)
		}
		return c.writeInTurn(differences)
	}
	oldTags := c.oldTags()
	if rec.Amending = c.amends(len(oldTags) > 0); rec.Amending {
		return c.writeInTurn(oldTags)
	}

	c.settle(len(oldTags) > 0)
	lacks, keeps := c.unapplied()
	if status.Failed() {
		maxAge := RetryInterval
		if c.wanted.MaxAge > 0 {
			maxAge = min(maxAge, c.wanted.MaxAge)
		}
		return c.refreshAfter(maxAge).with(FailedInAzure)
	}
	action := c.ready()
	action.OldTags, action.Lacks, action.Keeps = len(oldTags) > 0, lacks, keeps
	return action
}

// settle notes that no write is due, and what a later one may take back.
func (c *cycle) settle(oldTags bool) {
	rec := &c.Record
	if rec.Phase == Reading && c.Object.Answered() {
		rec.Phase, rec.Rereads = Resting, 0
	}
	written := c.compared()
	if oldTags || c.policy.Writes == NeverWritten || (c.reopens() && rec.Hash != c.wanted.Hash) {
		written = rec.Written()
	}
	if rec.Wrote = c.retractable(written); !rec.Once {
		rec.Hash, rec.Inputs = c.wanted.Hash, cmp.Or(c.wanted.Inputs, rec.Inputs)
	}
	if !c.reopens() {
		c.confirm()
	} else if !c.Object.Status.Failed() {
		rec.Failure = nil
	}
}

// awaitProvisioning follows by reads an operation that ASO is not following. They grow rarer as it drags on.
func (c *cycle) awaitProvisioning() Action {
	action := c.refreshAfter(min(max(c.now.Sub(c.Record.SentAt)/4, time.Second), 10*time.Second))
	return c.waiting(action.Verb, "Azure is working on it").after(action.After)
}

func (c *cycle) reopens() bool { return c.wanted != nil && c.wanted.Reopen != nil }

// due reports whether a resource that exists has to be written, and for which differences.
func (c *cycle) due() ([]document.Difference, bool) {
	rec, failed := c.Record, c.Object.Status.Failed()
	switch {
	case c.policy.Writes == NeverWritten:
		return nil, false
	case c.reopens():
		return nil, c.wanted.Reopen(rec.Hash != c.wanted.Hash || (rec.Outcome != Confirmed && !failed))
	case rec.Once:
		return nil, failed && rec.Outcome != Confirmed && !rec.Amending && c.creation() != Never && c.now.Sub(c.Object.CreationTimestamp.Time) < giveUpAfter
	}
	differences := c.differences(rec.Written(), c.compared())
	return differences, failed || (c.Object.Untyped && c.edited()) || len(differences) > 0
}

func (c *cycle) differences(last, wanted document.Document) []document.Difference {
	return c.untolerated(document.Differences(c.Object.InAzure(wanted), last, wanted))
}

// untolerated leaves out the differences that a write has been seen not to mend.
func (c *cycle) untolerated(differences []document.Difference) []document.Difference {
	return slices.DeleteFunc(differences, func(d document.Difference) bool { return slices.Contains(c.Record.Tolerated, d.Digest) })
}

// compared is what Azure is compared with. A resource that has never had the cluster's tag is not written for that alone.
func (c *cycle) compared() document.Document {
	spec := c.Object.Tidy(c.wanted.Object.Spec)
	written, _ := c.Record.Wrote[c.Object.TagField()].(document.Document)
	if written[ClusterTag] != nil || c.Object.Status.Tag(ClusterTag) != "" {
		return c.tagged(spec)
	}
	if tags, _ := spec[c.Object.TagField()].(document.Document); len(tags) == 0 {
		return document.Without(spec, c.Object.TagField()) // It only says that the kind takes tags.
	}
	return spec
}

// tagged adds the cluster's tag, if the resource takes tags and has room for one more.
func (c *cycle) tagged(spec document.Document) document.Document {
	field, status := c.Object.TagField(), c.Object.Status
	tags, takesTags := spec[field].(document.Document)
	count := len(tags)
	for key := range status.Tags {
		if tags[document.Spelling(tags, key)] == nil && key != ClusterTag && c.exists() {
			count++
		}
	}
	// A DNS record has only metadata, and needs the tag only where its zone does not prove it.
	takesTags = takesTags || (field != "tags" && c.Record.Guest)
	if !takesTags || c.Evidence.ClusterID == "" || count >= c.Object.MaxTags() {
		return spec
	}
	return document.With(spec, field, document.With(tags, ClusterTag, c.Evidence.ClusterID))
}

// retractable returns the part of a spec that a later write may have to take back. Of what is written once, that is the tags.
func (c *cycle) retractable(spec document.Document) document.Document {
	switch {
	case !c.Record.Once:
		return c.Object.WithoutSticky(spec)
	case spec[c.Object.TagField()] != nil:
		return document.Only(spec, c.Object.TagField())
	}
	return nil
}
