// Package state decides what happens next to one resource. It is pure: no client and no clock.
//
// Every resource goes through one cycle:
//
//	rest ──(a difference, or a deletion)──> read ──> prove ──> merge ──> write once ──> rest
//
// [Next] returns the one action to take, and [Edit] the object that results.
package state

import (
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// Intent is what the owner is doing.
type Intent int

const (
	// Apply makes Azure match what is wanted. With nothing wanted, the resource is an orphan.
	Apply Intent = iota
	// Discover learns whose the resource is, and writes nothing to Azure.
	Discover
	// Pause brings the object to rest.
	Pause
	// Delete removes the object, and the resource if that is ours.
	Delete
	// Follow sees a write to its end. It needs nothing but the object, so nothing that ails the owner delays it.
	Follow
)

// Package asoservice exports the policy and its values, and says what they mean.

type Writes int

const (
	OnDifference Writes = iota
	Once
	NeverWritten
)

type Deleted int

const (
	WhenUnwanted Deleted = iota
	WithOwner
	WithParent
	NeverDeleted
)

type ProvedBy int

const (
	Tag ProvedBy = iota
	Parent
	Value
	Nothing
)

type Policy struct {
	Writes        Writes
	Deleted       Deleted
	ProvedBy      ProvedBy
	Identifying   []string
	Borrow        bool
	Alike         []string
	MetIfRefused  string
	Irreplaceable bool
}

type Creation int

const (
	Probe Creation = iota
	Direct
	Never
)

// Wanted is the resource that the owner asks for.
type Wanted struct {
	// Object is what to create if there is no object. Only its kind, metadata and spec count.
	Object *aso.Object
	// Hash identifies the spec. That of the fields that Azure changes too follows a dot.
	Hash     string
	Creation Creation
	// Reopen, if set, reports whether a resource that is written once needs another write.
	// changed is set if Azure has not accepted the spec as it is now.
	Reopen func(changed bool) bool
	// MaxAge is how old the last read may be. Zero leaves it to ASO's sync.
	MaxAge time.Duration
	// StaleBefore, if it is after the last read, brings another.
	StaleBefore time.Time
	// Siblings counts the resources among which one of another name may meet the want.
	Siblings int
	// Retag lets an edit of the tags reach a resource that is written once.
	Retag bool
	// BornWith holds the tags that the resource got from us without a write of its own.
	BornWith document.Document
	// Stated holds the values that a person gave, in a patch or an entry.
	Stated document.Leaves
	// Waiting, if set, says what has to come before any write.
	Waiting string
	// Exports is a hash of an untyped object's exports, or "".
	Exports string
	// Inputs is what [Record.Inputs] would be now, or "".
	Inputs string
	// Overwrite is a person's word that a write may lose what cannot be sent back.
	Overwrite bool
}

// Observed is all that is known about a resource and its neighbours.
type Observed struct {
	// Object is nil if there is none.
	Object   *aso.Object
	Record   Record
	Evidence Evidence
	// Turn says what a write or a deletion has to wait for, or "". It is a function only because it is costly.
	Turn func() string
	// RoomMade is set while a sibling is being deleted. It may be what Azure refused the resource for.
	RoomMade bool
	// ContainerGoneAt is when something that contains the resource was last found to be gone.
	ContainerGoneAt time.Time
	// ContainerDeleted is set once our deletion of such a thing is done. Contents is set while objects wait for this one's.
	ContainerDeleted, Contents bool
	// Children is set while resources of ours inside this one remain. They may need its object for their proof.
	Children bool
}

// Verb is what to do with the object.
type Verb int

const (
	// Leave does not touch it.
	Leave Verb = iota
	// Rest makes it read-only, and stores the record. There may be no object yet.
	Rest
	// Read is Rest with a refresh.
	Read
	// ReadParent refreshes the parent's object.
	ReadParent
	// Write lets ASO send the merged spec. There may be no object yet.
	Write
	// Block stops any write after the one that ASO is following.
	Block
	// Destroy deletes the object and its resource.
	Destroy
	// Release deletes the object alone.
	Release
	// Drop deletes it as it is, at rest. ASO takes its finalizer off, if it has one.
	Drop
	// RetryDeletion wakes ASO, and RestartDeletion has it ask again in place of its next poll.
	RetryDeletion
	RestartDeletion
	// CallOff ends a deletion that Azure refuses.
	CallOff
	// Forget removes our finalizer.
	Forget
)

// Trouble is a problem that is not Azure's error.
type Trouble int

const (
	NoTrouble Trouble = iota
	// Gone resources do not exist, and will not be created.
	Gone
	// NotOwned resources are someone else's.
	NotOwned
	// FailedInAzure resources exist in the Failed state.
	FailedInAzure
	// Unmergeable resources are not written, since that could lose the settings in [Action.Gaps].
	Unmergeable
)

// Action is the one thing to do, and where that leaves the resource. With no Waiting, Failure or Trouble, it is ready.
type Action struct {
	Verb   Verb
	Record Record
	// Proof is set for Write and Destroy.
	Proof Proof
	// Drift lists what a Write puts back that someone has changed in Azure.
	Drift []document.Difference

	Waiting string
	Failure *aso.Failure
	Trouble Trouble
	Gaps    []string
	// OldTags is set for a resource that is fit for use, and lacks only an edit of its tags. Waiting and Failure are about that.
	OldTags bool
	// Lacks and Keeps are the paths of the stated values that will not reach Azure, and of former ones that stay there.
	Lacks, Keeps []string
	// Unread is a failure to read a resource that is ready as far as is known.
	Unread *aso.Failure
	// After, if not zero, is when to decide again though nothing changes.
	After time.Duration
}

func (a Action) Ready() bool { return a.Waiting == "" && a.Failure == nil && a.Trouble == NoTrouble }
