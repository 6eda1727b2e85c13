package asoservice

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

const (
	// A lock's claim outlasts the cache's usual delay in showing another owner's write, and a name's its longest.
	lockClaimTime = 2 * time.Second
	nameClaimTime = maxLag

	// errNotOurTurn needs a retry, since another owner's events do not wake this one.
	errNotOurTurn = Pending("waiting for another owner's write to the same resource")
)

type (
	lockClaim azureID
	nameClaim azureID
)

// creation is one owner's try at creating a resource.
type creation struct {
	claimant string
	sentAt   int64
}

// claim keeps other owners from writing a sibling of obj until the cache shows this write.
// If the write is to create the resource, it also keeps them from doing that, unless the cache shows that it failed.
// rec is the record that the write will leave.
func (c *Client) claim(ctx context.Context, owner client.Object, obj client.Object, rec state.Record) error {
	id, name, creating := idOf(obj), c.nameOf(owner), !rec.Made && rec.Phase == state.Writing
	lock, claimant := id.lock(), owner.GetNamespace()+"/"+name
	if lock != "" {
		siblings, err := list(ctx, c, obj, client.MatchingFields{lockIndex: string(lock)})
		if err != nil {
			return err
		}
		if slices.ContainsFunc(siblings, func(sibling client.Object) bool {
			other := glance(sibling)
			return other.inFlight() && other.Namespace+"/"+ownerNameOf(sibling) != claimant
		}) {
			return errNotOurTurn
		}
	}

	rivals, err := list(ctx, c, obj, client.MatchingFields{idIndex: string(id)})
	if err != nil {
		return err
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	lockHolder, locked := c.claims.Get(lockClaim(lock))
	last, named := c.claims.Get(nameClaim(id))
	taken := creating && named && last.(creation).claimant != claimant && !slices.ContainsFunc(rivals, func(rival client.Object) bool {
		other := glance(rival)
		return !other.holds() && last == creation{other.Namespace + "/" + ownerNameOf(rival), other.record.SentAt.UnixMilli()}
	})
	if (locked && lockHolder != claimant) || taken {
		return errNotOurTurn
	}
	if lock != "" {
		c.claims.Set(lockClaim(lock), claimant, lockClaimTime)
	}
	if creating {
		c.claims.Set(nameClaim(id), creation{claimant, rec.SentAt.UnixMilli()}, nameClaimTime)
	}
	return nil
}

// claimed reports whether the resource has lately been asked for.
func (c *Client) claimed(id azureID) bool {
	_, named := c.claims.Get(nameClaim(id))
	return named
}
