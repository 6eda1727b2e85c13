package asoservice

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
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

// claim keeps other owners from writing a sibling of obj until the cache shows this write.
// If the write is to create the resource, it also keeps them from doing that.
func (c *Client) claim(ctx context.Context, owner client.Object, obj Object, creating bool) error {
	id, name := idOf(obj), c.nameOf(owner)
	lock, claimant := id.lock(), owner.GetNamespace()+"/"+name
	if lock != "" {
		siblings, err := list(ctx, c, obj, client.MatchingFields{lockIndex: string(lock)})
		if err != nil {
			return err
		}
		if slices.ContainsFunc(siblings, func(sibling Object) bool {
			other := glance(sibling)
			return other.inFlight() && other.Namespace+"/"+ownerNameOf(sibling) != claimant
		}) {
			return errNotOurTurn
		}
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	lockHolder, locked := c.claims.Get(lockClaim(lock))
	nameHolder, named := c.claims.Get(nameClaim(id))
	if (locked && lockHolder != claimant) || (creating && named && nameHolder != claimant) {
		return errNotOurTurn
	}
	if lock != "" {
		c.claims.Set(lockClaim(lock), claimant, lockClaimTime)
	}
	if creating {
		c.claims.Set(nameClaim(id), claimant, nameClaimTime)
	}
	return nil
}

// claimed reports whether the resource has lately been asked for.
func (c *Client) claimed(id azureID) bool {
	_, named := c.claims.Get(nameClaim(id))
	return named
}
