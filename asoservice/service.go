package asoservice

import (
	"context"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Object is an ASO object that stands for an Azure resource.
type Object = genruntime.ARMMetaObject

// Scope is what one reconcile has read.
type Scope interface {
	// Owner controls the objects. It must hold a finalizer until Delete is done.
	Owner() client.Object
	// Marks are put on every object.
	Marks() Marks
}

// Marks tie objects and resources to their owner.
type Marks struct {
	// Labels are added to every object. If the cache selects objects by label, they must match it.
	Labels map[string]string
	// Credential names ASO's credential Secret. If empty, ASO uses its default.
	Credential string
	// OwnerTag is the key of the Azure tag that proves a resource to be ours. Specs must set it.
	OwnerTag string
}

// Creation says how a resource that has no object yet may come to be.
type Creation int

const (
	// Probe reads first, and creates the resource only if Azure says that it does not exist.
	Probe Creation = iota
	// Direct creates without reading. It is safe only for a name that cannot be in use.
	Direct
	// Never only reads. A resource that does not exist is reported with [CodeGone].
	Never
)

// Service keeps one owner's ASO objects of kind T equal to what Specs returns for scope S.
// Only Name and Specs are required. Live objects that it passes to its functions are shared with the cache: read only.
type Service[T Object, S Scope] struct {
	// Name labels the objects, so it is a label value, unique for the owner and the kind, and never changes.
	Name string
	// Condition is the type of the condition that reports the service.
	Condition string
	// Timeout limits one run of the service and its hooks. The default is 30 seconds.
	Timeout time.Duration

	// Specs returns new copies of the wanted objects. Each has a name, an azureName, and its Azure ID, set with
	// [genruntime.SetResourceID]. Owners and references are given as Azure IDs: an object waits for those that earlier
	// services of the plan have not finished. On an error nothing is created, changed or pruned.
	Specs func(S) ([]T, error)
	// Prepare completes wanted just before it is sent to Azure, with what is costly or secret, or must be kept from
	// live, which is nil if there is no object yet. What it sets never counts as a change.
	Prepare func(ctx context.Context, scope S, wanted, live T) error

	// Creation picks how a missing resource is created. The default is [Probe].
	Creation func(scope S, wanted T) Creation
	// Owns reports whether a resource that a probe found is ours although it lacks the owner tag.
	Owns func(scope S, live T) bool
	// Borrow lets a resource that is not ours stand in for the wanted one. It is never changed or deleted.
	// Otherwise it is reported with [CodeNotOwned].
	Borrow bool

	// Seal, if set, has the resource written once and only read from then on. It must strip secrets from the spec,
	// should add a reference that cannot resolve, and must be idempotent.
	Seal func(T)
	// Reopen reports whether a sealed resource needs one more write. It is asked again after a fresh read.
	// changed is set if Specs now returns something that Azure has not accepted.
	Reopen func(scope S, live T, changed bool) bool
	// Recheck returns how old the status of a resource that is only read may be. Zero leaves it to ASO's resync.
	Recheck func(scope S, live T) time.Duration
	// Irreplaceable resources go only with their owner, never as orphans. Once sealed, they are never created again.
	Irreplaceable bool
	// Abandon reports whether to delete only the object, because the resource is to stay or goes with another.
	Abandon func(scope S, live T) bool

	// PostResource runs for each wanted resource that has an object, ready or not. Its result replaces the one given.
	PostResource func(ctx context.Context, scope S, live T, result Result) Result
	// PostReconcile runs after the wanted resources have been tried, with the ready ones, even if there are none.
	PostReconcile func(ctx context.Context, scope S, ready []T) Result
	// PostDelete runs on every Delete that finds no object left.
	PostDelete func(ctx context.Context, scope S) Result
	// OnPause runs once ASO has been told to skip all the objects, even if there are none.
	OnPause func(ctx context.Context, scope S, paused []T) Result
}

// Reconcile creates and updates the wanted objects, resumes paused ones, and deletes orphans.
func (s Service[T, S]) Reconcile(ctx context.Context, c *Client, scope S) Result {
	return s.alone().Reconcile(ctx, c, scope).Result()
}

// Delete deletes every resource of ours that has an object, and is done when no object is left.
func (s Service[T, S]) Delete(ctx context.Context, c *Client, scope S) Result {
	return s.alone().Delete(ctx, c, scope).Result()
}

// Pause stops ASO from writing to Azure, and is done when it has nothing in flight.
func (s Service[T, S]) Pause(ctx context.Context, c *Client, scope S) Result {
	return s.alone().Pause(ctx, c, scope).Result()
}

func (s Service[T, S]) alone() *Plan[S] {
	plan := &Plan[S]{}
	plan.Add(s)
	return plan
}
