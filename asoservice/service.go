package asoservice

import (
	"context"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// Object is an ASO object that stands for an Azure resource.
type Object = genruntime.ARMMetaObject

// Scope is what one reconcile has read.
type Scope interface {
	// Owner controls the objects. It must keep a finalizer until Delete is done.
	Owner() client.Object
	// Marks are put on every object.
	Marks() Marks
}

// ClusterTag is the key of the tag that holds [Marks.ClusterID].
const ClusterTag = state.ClusterTag

// Marks tie objects and resources to their owner.
type Marks struct {
	// Labels are added to every object. If the cache selects objects by label, they must match it.
	Labels map[string]string
	// Credential names ASO's credential Secret. If empty, ASO uses its default.
	// An object from Specs may name another, in ASO's annotation.
	Credential string
	// SignedInAt is since when Credential is known to work, by ASO's clock. Reads that failed to sign in before are not
	// reported in [Result.Unread], since ASO takes minutes to try each again.
	SignedInAt time.Time
	// OwnerTag is the key of the Azure tag whose value "owned" says that a resource is ours. Specs must set it.
	OwnerTag string
	// ClusterID, if set, is sent as a tag with every write. It tells owners apart that have the same OwnerTag.
	ClusterID string
	// AdoptsTagged makes every wanted resource ours that has the OwnerTag and no ClusterID. It is for an owner whose
	// resources are older than its ClusterID. Without it, that holds only for those that the owner knows to be its own.
	AdoptsTagged bool
	// Granted lists the Azure IDs that a person has handed over.
	Granted []string
	// Guests lists the Azure IDs for which [IsGuest] or [Marks.Unmarked] has been true. They stay ours if their objects are lost.
	Guests []string
	// Kept holds, by Azure ID, what [Kept] has said of the resources that have to stay. So does all of ours that they lie in or use.
	Kept map[string][]string
	// WayOut, if set, says how to make a resource ours. otherID is the ClusterID that its tag holds, or "".
	// tagged is set if it has the OwnerTag.
	WayOut func(otherID string, tagged bool) string
}

// Creation says how a resource that does not exist may come to be.
type Creation = state.Creation

const (
	// Probe reads first, and creates the resource only if Azure says that it does not exist.
	Probe = state.Probe
	// Direct creates without reading. It is safe only for a name that cannot be in use.
	Direct = state.Direct
	// Never only reads. A resource that does not exist is reported with [CodeGone].
	Never = state.Never
)

// Writes says when a resource is written.
type Writes = state.Writes

const (
	// OnDifference merges what is wanted into what Azure has, whenever the two differ. What others added stays.
	// It needs the kind's newest version.
	OnDifference = state.OnDifference
	// Once creates the resource, and then leaves it to those who also write it. If Azure shows it as Failed,
	// it is sent back as it is.
	Once = state.Once
	// NeverWritten only reads, and never creates.
	NeverWritten = state.NeverWritten
)

// Deleted says when a resource is deleted.
type Deleted = state.Deleted

const (
	// WhenUnwanted deletes it as an orphan, or with its owner.
	WhenUnwanted = state.WhenUnwanted
	// WithOwner never takes it for an orphan.
	WithOwner = state.WithOwner
	// WithParent leaves it to the deletion of what contains it, which another service of the plan makes.
	WithParent = state.WithParent
	// NeverDeleted removes only the object.
	NeverDeleted = state.NeverDeleted
)

// ProvedBy says what can show that a resource is ours, besides [Marks.Granted].
// Nothing does if another owner's object holds its Azure ID.
type ProvedBy = state.ProvedBy

const (
	// Tag takes the ClusterID, or else the OwnerTag on a resource that has no other ClusterID. See [Marks.AdoptsTagged].
	Tag = state.Tag
	// Parent also takes a parent that its tags prove. Under any other parent it takes Identifying and Owns.
	Parent = state.Parent
	// Value takes only Owns.
	Value = state.Value
	// Nothing makes the resource never ours.
	Nothing = state.Nothing
)

// Service keeps one owner's Azure resources of kind T as Specs returns them for scope S.
// Only Name and Specs are required. Live objects that it passes to its functions are shared with the cache: read only.
type Service[T client.Object, S Scope] struct {
	// Name labels the objects, so it is a label value, unique for the owner and the kind, and never changes.
	Name string
	// Condition is the type of the condition that reports the service.
	Condition string

	// Specs returns new copies of the wanted objects. Each has a name, an azureName, and its Azure ID, set with
	// [genruntime.SetResourceID]. Owners and references are given as Azure IDs: an object waits for those that earlier
	// services of the plan have not finished. On an error nothing is created, changed or pruned.
	Specs func(S) ([]T, error)
	// Patch returns wanted itself, or a copy with a person's changes. With a [Pending] error, no write starts.
	// Changes that will not reach Azure, and former ones that Azure keeps, are listed in [Result.Unapplied].
	Patch func(scope S, wanted T) (T, error)
	// Prepare completes wanted just before it is sent to Azure, with what is costly or secret, or depends on
	// live, which is nil if there is no object yet. What it sets never counts as a change.
	Prepare func(ctx context.Context, scope S, wanted, live T) error

	// Writes, Deleted and ProvedBy are the policy. Their zero values suit a resource that takes tags.
	Writes   Writes
	Deleted  Deleted
	ProvedBy ProvedBy
	// Identifying names the fields of the spec that show a resource that we made to be still the same one.
	Identifying []string
	// Borrow lets a resource that is not ours stand in for the wanted one. It is never changed or deleted.
	// Otherwise it is reported with [CodeNotOwned].
	Borrow bool
	// Alike names the fields of the spec in which such a resource has to be as wanted.
	Alike []string
	// MetIfRefused is a part of the message with which Azure says that what is wanted exists under another name.
	MetIfRefused string
	// Siblings counts the resources among which that one is. If they become fewer, the creation is tried again.
	Siblings func(scope S, live T) int
	// Irreplaceable resources go only with their owner. If they are written once, they are never made a second time.
	Irreplaceable bool
	// IfMissing ends the message about a resource that does not exist and will not be created.
	IfMissing string

	// Creation picks how a missing resource is created. The default is [Probe].
	Creation func(scope S, wanted T) Creation
	// Owns reports whether a resource has a value that no one else would have written.
	Owns func(scope S, live T) bool
	// Reopen reports whether a resource that is written once needs another write. It is asked again after a fresh read.
	// changed is set if Specs now returns something that Azure has not accepted.
	Reopen func(scope S, live T, changed bool) bool
	// MaxAge returns how old the status of a resource may be. Zero leaves it to ASO's sync.
	MaxAge func(scope S, live T) time.Duration
	// StaleBefore returns a time at which the resource may have changed. A status from before it is read again.
	StaleBefore func(scope S, live T) time.Time
	// Retag reports whether an edit of the tags may reach a resource that is written once. The write restates what Azure has,
	// so it undoes what someone else changes in the same moment. Otherwise the resource is listed in [Result.OldTags].
	Retag func(scope S, live T) bool
	// BornWith returns the tags that a resource got from another of ours. An edit takes them back like its own.
	BornWith func(scope S, wanted T) map[string]string
	// Fate, if set, takes the place of Deleted while the owner is being deleted.
	Fate func(scope S, live T) Deleted
	// Heir, if it returns an object, makes Delete hand the live one over to that owner, under the name [Inherited].
	Heir func(scope S, live T) client.Object

	// PostResource runs for each wanted resource that has an object, ready or not. Its result replaces the one given.
	PostResource func(ctx context.Context, scope S, live T, result Result) Result
	// PostReconcile runs after the wanted resources have been tried, with the ready ones, even if there are none.
	PostReconcile func(ctx context.Context, scope S, ready []T) Result
	// PostDelete runs on every Delete that finds no object left.
	PostDelete func(ctx context.Context, scope S) Result
	// OnPause runs once all the objects are read-only, even if there are none.
	OnPause func(ctx context.Context, scope S, paused []T) Result
}

// Inherited is the name of the service that keeps what other owners have handed over.
const Inherited = "inherited"
