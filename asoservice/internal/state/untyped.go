package state

import (
	"slices"
	"strings"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// An untyped object differs in three ways. ASO works out its Azure ID. Its status may leave out or reword any field,
// so an edit is a reason to write, and what a successful write did not mend is not. And it may export Secrets.

// awaitClaim is for an object without an Azure ID. Nothing can have been written through it.
func (c *cycle) awaitClaim() Action {
	failure := c.Object.Failure()
	switch {
	case c.intent == Follow:
		return c.act(Leave)
	case c.intent == Pause:
		return c.act(Rest)
	case c.wanted == nil:
		return c.release()
	case c.Record.Hash != c.wanted.Hash:
		c.Record.Hash = c.wanted.Hash
		return c.read()
	case c.intent == Discover && c.Object.Answered() && failure != nil && (c.Object.Ownerless() || (!failure.Transient && !failure.SignIn)):
		return c.act(Rest)
	}
	return c.unanswered()
}

// takeUp is for an object that the owner's previous controller made. Whatever that sent with success, Azure has in its own way.
func (c *cycle) takeUp() {
	if c.Record.Hash = c.wanted.Hash; c.Object.Answered() && c.Object.Found() {
		for _, difference := range c.differences(nil, c.Object.Tidy(c.Object.Spec)) {
			c.Record.Tolerated = append(c.Record.Tolerated, difference.Digest)
		}
	}
}

// edited reports a change of the wanted resource that no status may show.
func (c *cycle) edited() bool {
	then, _, _ := strings.Cut(c.Record.Hash, ".")
	now, _, _ := strings.Cut(c.wanted.Hash, ".")
	return then != now || c.Record.Outcome != Confirmed || c.inputsChanged()
}

// withExports gives an object its exports only while its resource is wanted, and ours or only to be read. Otherwise they would
// hand out someone else's keys, and one that fails would hide the outcome of a creation, or stop a deletion.
func (c *cycle) withExports(action Action) Action {
	rec, exports := &action.Record, ""
	if c.wanted != nil && (rec.Made || (rec.Borrowed && c.policy.Writes == NeverWritten)) {
		exports = c.wanted.Exports
	}
	// Someone may have taken them off the object.
	if (exports == rec.Exports && (exports == "" || c.Object.HasExports())) || (action.Verb != Rest && action.Verb != Read) {
		return action
	}
	rec.Exports, rec.Phase, rec.AskedAt, action.Verb = exports, Reading, c.now, Read
	if action.Ready() {
		action.Waiting = reading
	}
	return action
}

// exporting reports that the read which writes the exports has yet to succeed.
func (c *cycle) exporting() bool {
	return c.Record.Exports != "" && c.Record.Phase == Reading && (!c.Object.Answered() || !c.Object.Found())
}

// inputsChanged overlooks a move or a restore, which gives the owner another UID and everything another version.
func (c *cycle) inputsChanged() bool {
	ownerThen, then, _ := strings.Cut(c.Record.Inputs, " ")
	ownerNow, now, _ := strings.Cut(c.wanted.Inputs, " ")
	return ownerThen == ownerNow && then != now
}

// uncontradicted reports that Azure has no value against what we gave the resource.
func (c *cycle) uncontradicted(candidates []document.Document) bool {
	// Azure may have reworded a creation whose end we have not seen.
	return (!c.Record.Made && c.Record.hasExisted()) ||
		slices.ContainsFunc(candidates, func(spec document.Document) bool { return spec != nil && len(c.differences(nil, spec)) == 0 })
}

// restingSpec returns the spec of an untyped object that is not being written.
func restingSpec(obj *aso.Object, before, after Record, wanted *Wanted) document.Document {
	switch {
	case obj.Unclaimed() && wanted != nil && before.Hash != after.Hash:
		return aso.WithExports(wanted.Object.Spec, aso.Exports(obj.Spec))
	case before.Exports == after.Exports && (after.Exports == "" || wanted == nil || obj.HasExports()):
		return obj.Spec
	case after.Exports == "":
		return aso.WithExports(obj.Spec, nil)
	}
	return aso.WithExports(obj.Spec, aso.Exports(wanted.Object.Spec))
}

// gaps returns the settings that the write which is due could lose. To repeat one that Azure may have taken loses no more.
func (c *cycle) gaps() []string {
	rec := c.Record
	if c.wanted.Overwrite || (rec.Hash == c.wanted.Hash && rec.Outcome != Confirmed && rec.Outcome != Refused) {
		return nil
	}
	return c.Object.Gaps(rec.Written(), c.wanted.Object.Spec)
}

// withhold keeps reading, since the settings may be removed in Azure.
func (c *cycle) withhold(gaps []string) Action {
	c.Record.Phase, c.Record.Rereads = Resting, 0
	action := c.refreshAfter(RetryInterval).with(Unmergeable)
	action.Gaps = gaps
	return action
}
