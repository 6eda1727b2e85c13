package state

import (
	"slices"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// ClusterTag is the key of the tag whose value tells one cluster from every other, even of the same name.
const ClusterTag = "capaso-cluster-id"

// Proof says why a resource may be written or deleted. It is "" if there is none.
type Proof string

// The proofs, as they end the sentence "because ...".
const (
	ProofNotFound   Proof = "Azure has no resource of that name"
	ProofNewName    Proof = "its name is new and random, in a group that the cluster created"
	ProofClusterTag Proof = "it has the cluster's " + ClusterTag + " tag"
	ProofOwnerTag   Proof = "it has the owner tag, and no other cluster's " + ClusterTag + " tag"
	ProofParent     Proof = "its parent is the cluster's"
	ProofValue      Proof = "it has a value that only this cluster would have given it"
	ProofWord       Proof = "a person has handed it over"
	ProofBequest    Proof = "the cluster that made it left it to this one, its last user"
)

// Parentage is whose a resource's parent is.
type Parentage int

const (
	// ParentForeign also stands for a parent that has no object.
	ParentForeign Parentage = iota
	// ParentUnknown has not been read, or is gone.
	ParentUnknown
	// ParentLost was ours. What we remember of its children no longer counts.
	ParentLost
	// ParentOursOnce was ours at a read that is too old to act on.
	ParentOursOnce
	// ParentOurs is ours by a recent read.
	ParentOurs
)

// Evidence is what bears on whose a resource is, besides the resource itself.
type Evidence struct {
	// OwnerTag is the key of the tag that names the cluster, and ClusterID the value of its [ClusterTag].
	OwnerTag, ClusterID string
	// AdoptsTagged lets the owner tag alone prove a resource of which the owner remembers nothing.
	AdoptsTagged bool
	// HeldBy names another owner that holds the Azure ID, or is "".
	HeldBy string
	// Granted is a person's word.
	Granted bool
	Parent  Parentage
	// Parentless means that it has a parent, and that has no object.
	Parentless bool
	// Remembered means that the owner knows that it made the resource, though the object has forgotten.
	Remembered bool
	// Value is the owner's own finding that no one else would have written the resource.
	Value bool
	// LeavingSince is when the owner's deletion began. No read of a parent from before it counts as recent.
	LeavingSince time.Time
}

// OtherCluster returns the ID of the other cluster whose tag the resource has, or "".
func (e Evidence) OtherCluster(status aso.Status) string {
	if id := status.Tag(ClusterTag); id != e.ClusterID {
		return id
	}
	return ""
}

// Namesake reports a resource with the owner tag. That holds only a name, which a cluster elsewhere may have too.
func (e Evidence) Namesake(status aso.Status) bool { return status.Tag(e.OwnerTag) == "owned" }

// byTags is the proof that does not depend on the kind.
func (e Evidence) byTags(status aso.Status, rec Record) Proof {
	switch {
	case e.OtherCluster(status) != "":
		return ""
	case status.Tag(ClusterTag) != "":
		return ProofClusterTag
	case e.Namesake(status) && (e.ClusterID == "" || e.AdoptsTagged || e.Remembered || rec.mayHaveMade()):
		return ProofOwnerTag
	}
	return ""
}

// prove judges the resource as ASO last found it. decided is false while that waits for the parent.
func (c *cycle) prove() (proof Proof, decided bool) {
	e, status, provedBy := c.Evidence, c.Object.Status, c.policy.ProvedBy
	switch {
	case provedBy == Nothing || e.HeldBy != "":
		return "", true
	case c.inherits() && c.provedByBequest():
		return ProofBequest, true
	case provedBy != Value && e.byTags(status, c.Record) != "":
		return e.byTags(status, c.Record), true
	case e.Granted:
		return ProofWord, true
	case provedBy == Tag || e.OtherCluster(status) != "":
		return "", true
	case provedBy == Parent && e.Parent != ParentForeign:
		if e.Parent >= ParentOursOnce {
			return ProofParent, true
		}
		return "", e.Parent == ParentLost
	case e.Value || c.Record.UniqueName || (((c.Record.Ownership.Ours() && c.Record.Guest) || e.Remembered) && c.unchanged()):
		return ProofValue, true
	}
	return "", true
}

// unchanged reports whether the identifying fields hold values that we gave them.
func (c *cycle) unchanged() bool {
	ours := []document.Document{c.Record.Wrote, c.Record.Earlier, c.Object.Tidy(c.Object.Spec)}
	if c.wanted != nil {
		ours = append(ours, c.Object.Tidy(c.wanted.Object.Spec))
	}
	if c.Object.Untyped {
		return c.uncontradicted(ours)
	}
	return slices.ContainsFunc(ours, func(spec document.Document) bool { return c.hasValues(spec, c.policy.Identifying) })
}

// hasValues reports whether the resource has what a spec gives some fields.
func (c *cycle) hasValues(spec document.Document, fields []string) bool {
	values := document.Only(spec, fields...)
	return len(values) > 0 && len(document.Differences(c.Object.InAzure(values), nil, values)) == 0
}

// ParentageOf judges a parent's object. Parents are of kinds that take tags.
func ParentageOf(parent *aso.Object, rec Record, e Evidence, now time.Time) Parentage {
	switch {
	case parent.Status.ID == "" || parent.NotFound() || (rec.Missing && !parent.Found()):
		return ParentUnknown
	case e.HeldBy != "" || (e.byTags(parent.Status, rec) == "" && !e.Granted):
		if (rec.Made || rec.Lost) && rec.Bequest == nil {
			return ParentLost
		}
		return ParentForeign
	case parent.Found() && readWithin(parent, rec, parentReadAge, now) && !rec.AskedAt.Before(e.LeavingSince):
		return ParentOurs
	}
	return ParentOursOnce
}

// readWithin reports whether ASO's answer is younger than age. ASO's clock only ever lengthens the time allowed,
// by as much as it is ahead. Without it, an ASO with a backlog would be asked again and again.
func readWithin(obj *aso.Object, rec Record, age time.Duration, now time.Time) bool {
	return obj.Answered() && (now.Sub(rec.AskedAt) < age || now.Sub(obj.Ready.LastTransitionTime.Time).Abs() < age)
}

// fresh reports whether the answer is to a read that was asked for the step in hand, and is young enough to act on.
func (c *cycle) fresh() bool {
	rec := c.Record
	return rec.Phase == Reading && (c.Object.Found() || c.Object.NotFound()) && !c.backingOffAt(rec.AskedAt) &&
		readWithin(c.Object, rec, readAge<<min(rec.Rereads, maxRereads), c.now)
}

func (c *cycle) turn() string {
	if c.wanted != nil && c.wanted.Waiting != "" {
		return c.wanted.Waiting
	}
	return c.Turn()
}

// gate is the only way to a write or a deletion of a resource that has an object.
// It returns the proof, or else what to do to get one.
func (c *cycle) gate() (Proof, Action) {
	switch turn := c.turn(); {
	case turn != "":
		return "", c.waiting(Rest, turn)
	case !c.fresh():
		return "", c.reread()
	case c.Object.NotFound() && c.Evidence.HeldBy != "":
		return "", c.held()
	}
	proof := ProofNotFound
	if c.Object.Found() {
		proof, _ = c.prove()
	}
	onParent := proof == ProofParent || (proof == ProofNotFound && c.policy.ProvedBy == Parent)
	switch parent := c.Evidence.Parent; {
	case onParent && parent == ParentOursOnce:
		return "", c.waiting(ReadParent, "reading its parent from Azure").after(time.Second)
	case proof == "" || (onParent && (parent == ParentLost || parent == ParentUnknown)):
		return "", c.waiting(Rest, "waiting to learn whose its parent is").after(time.Second)
	}
	return proof, Action{}
}
