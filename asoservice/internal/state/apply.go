package state

import (
	"slices"
	"time"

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
	case c.creation() == Never:
		return c.gone()
	case c.Evidence.HeldBy != "":
		return c.held()
	}
	return c.writeInTurn(nil)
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
	if c.borrowed() {
		return c.ready()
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
	case rec.Outcome != Confirmed && (!c.Object.Answered() || !c.Object.Found()):
		return c.unanswered()
	case status.Provisioning() && (rec.Outcome != Confirmed || status.In("Creating", "Deleting")):
		return c.awaitProvisioning()
	}
	differences, due := c.due()
	if due {
		return c.writeInTurn(differences)
	}

	if rec.Phase == Reading && c.Object.Answered() {
		rec.Phase, rec.Rereads = Resting, 0
	}
	switch {
	case !rec.Once:
		rec.Hash, rec.Wrote = c.wanted.Hash, c.compared()
		rec.confirm()
	case c.reopens():
		rec.Failure, rec.Wrote = nil, c.retractable(rec.Wrote)
	default:
		rec.Wrote = nil
		rec.confirm()
	}
	if status.Failed() {
		maxAge := RetryInterval
		if c.wanted.MaxAge > 0 {
			maxAge = min(maxAge, c.wanted.MaxAge)
		}
		return c.refreshAfter(maxAge).with(FailedInAzure)
	}
	return c.ready()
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
		return nil, failed && rec.Outcome != Confirmed && c.creation() != Never && c.now.Sub(c.Object.CreationTimestamp.Time) < giveUpAfter
	}
	differences := c.differences(rec.Written(), c.compared())
	return differences, failed || len(differences) > 0
}

// differences leaves out those that a write has been seen not to mend.
func (c *cycle) differences(last, wanted document.Document) []document.Difference {
	return slices.DeleteFunc(document.Differences(c.Object.InAzure(wanted), last, wanted), func(d document.Difference) bool {
		return slices.Contains(c.Record.Tolerated, d.Digest)
	})
}

// compared is what Azure is compared with. A resource that has never had the cluster's tag is not written for that alone.
func (c *cycle) compared() document.Document {
	spec := c.Object.Tidy(c.wanted.Object.Spec)
	written, _ := c.Record.Wrote[c.Object.TagField()].(document.Document)
	if written[ClusterTag] != nil || c.Object.Status.Tag(ClusterTag) != "" {
		return c.tagged(spec)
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

// retractable returns the part of a spec that a later write may have to take back.
// Compute keeps what a PUT leaves out, so a scale set is sent as it is wanted, with only its tags merged.
func (c *cycle) retractable(spec document.Document) document.Document {
	switch {
	case !c.Record.Once:
		return spec
	case c.reopens() && spec[c.Object.TagField()] != nil:
		return document.Only(spec, c.Object.TagField())
	}
	return nil
}

// backingOffAt reports whether the backoff was still on at a time. An edit ends it.
func (c *cycle) backingOffAt(when time.Time) bool {
	return when.Before(c.Record.RetryAt) && c.wanted != nil && c.wanted.Hash == c.Record.Hash
}

func (c *cycle) writeInTurn(differences []document.Difference) Action {
	if c.RoomMade {
		c.Record.RetryAt = time.Time{}
	}
	if c.backingOffAt(c.now) {
		return c.waiting(Rest, "waiting to retry").after(c.Record.RetryAt.Sub(c.now))
	}
	proof, instead := c.gate()
	switch {
	case proof == "":
		return instead
	case c.exists() && c.Object.Status.Provisioning():
		return c.awaitProvisioning()
	}
	return c.write(proof, differences)
}

func (c *cycle) write(proof Proof, differences []document.Difference) Action {
	rec := &c.Record
	var drift []document.Difference
	if rec.Missing {
		drift = []document.Difference{{Path: "the whole resource, which had gone"}}
	} else if !rec.Once && rec.Outcome == Confirmed && rec.Wrote != nil {
		drift = c.differences(nil, rec.Wrote)
	}
	if rec.Hash != c.wanted.Hash {
		rec.Failure, rec.Tries = nil, 0
	}
	rec.Mending = nil
	for _, difference := range differences {
		rec.Mending = append(rec.Mending, difference.Digest)
	}
	rec.Guest = c.guest()
	rec.Earlier, rec.Wrote = rec.Written(), c.retractable(c.tagged(c.Object.Tidy(c.wanted.Object.Spec)))
	if !rec.Ownership.Ours() {
		rec.Ownership = Created
	}
	rec.Hash, rec.Phase, rec.Rereads = c.wanted.Hash, Writing, 0
	rec.Outcome, rec.SentAt, rec.AskedAt, rec.Tries = Sent, c.now, c.now, rec.Tries+1
	rec.RetryAt = c.now.Add(backoff(rec.Tries))

	action := c.waiting(Write, c.activity())
	action.Proof, action.Drift = proof, drift
	return action
}

func backoff(tries int) time.Duration { return min(time.Second<<min(tries-1, 5), RetryInterval) }

func (c *cycle) activity() string {
	if c.Record.Made {
		return "updating"
	}
	return "creating"
}
