package azuresim

import (
	"net/http"
	"time"
)

type lockLevel int

const (
	lockReadOnly lockLevel = iota
	lockDeletion
)

// Lock refuses every write under prefix with ScopeLocked, as a ReadOnly lock does.
func (c *Cloud) Lock(prefix string) (unlock func()) {
	return addRule(c, &c.locks, prefix, lockReadOnly)
}

// LockDeletion refuses only deletions under prefix, as a CanNotDelete lock does.
func (c *Cloud) LockDeletion(prefix string) (unlock func()) {
	return addRule(c, &c.locks, prefix, lockDeletion)
}

func (c *Cloud) checkLocks(method string, r *resource) error {
	for _, lock := range c.locks {
		covers := within(r.key, lock.prefix)
		// A lock on something inside also stops the deletion of the whole.
		if covers && lock.value == lockReadOnly || method == http.MethodDelete && (covers || within(lock.prefix, r.key)) {
			return conflict("ScopeLocked").errorf("%s cannot be changed, because the scope %s is locked.", r.id, lock.prefix)
		}
	}
	return nil
}

type tagPolicy struct{ name, value string }

// AddTagPolicy tags every group and top-level resource under prefix, now and at each later PUT, as Azure Policy does.
// Removing the policy leaves the tags.
func (c *Cloud) AddTagPolicy(prefix, name, value string) (remove func()) {
	remove = addRule(c, &c.store.tagPolicies, prefix, tagPolicy{name, value})
	c.mu.Lock()
	defer c.unlock()
	for _, r := range c.store.under(keyOf(prefix)) {
		doc := r.doc.Clone()
		c.store.applyTagPolicies(r, doc)
		c.store.edit(r, func(v *version) { v.doc = doc })
	}
	return remove
}

func (s *store) applyTagPolicies(r *resource, doc Document) {
	if !r.kind.located || r.isChild() {
		return
	}
	for _, policy := range s.tagPolicies.covering(r.key) {
		if doc.Object("tags") == nil {
			doc.Set("tags", Document{})
		}
		doc.Object("tags")[policy.name] = policy.value
	}
}

// LimitRequests applies Resource Manager's published limits to requests under prefix. Each client has, in each
// subscription, a bucket of 250 reads that refills at 25 a second, and buckets of 200 writes and 200 deletes that
// refill at 10 a second. Polls are reads. Compute also gives each scale set 36 reads, which refill at 12 a minute.
func (c *Cloud) LimitRequests(prefix string) (remove func()) {
	return addRule(c, &c.limits, prefix, map[bucketKey]*bucket{})
}

type bucketKey struct{ scope, clientID, class string }

type bucket struct {
	spent float64
	at    time.Time
}

// take reports whether the bucket had a request left. refill is for each second.
func take(buckets map[bucketKey]*bucket, key bucketKey, size, refill float64, now time.Time) bool {
	if buckets[key] == nil {
		buckets[key] = &bucket{at: now}
	}
	b := buckets[key]
	if b.spent, b.at = max(0, b.spent-refill*now.Sub(b.at).Seconds()), now; b.spent+1 > size {
		return false
	}
	b.spent++
	return true
}

func (c *Cloud) checkLimits(request *Request) error {
	size, refill, class := 250.0, 25.0, "read"
	if request.IsWrite() {
		size, refill, class = 200, 10, request.Method
	}
	id, _ := parseID(request.ID)
	readsSet := request.Type == TypeScaleSet && !request.IsWrite() && !request.Poll
	for _, buckets := range c.limits.covering(keyOf(request.ID)) {
		if !take(buckets, bucketKey{id.subscription, request.ClientID, class}, size, refill, request.Time) {
			refusal := errorCode{http.StatusTooManyRequests, "SubscriptionRequestsThrottled"}.errorf(
				"Too many %s requests for subscription %s. Try again in a second.", class, id.subscription)
			refusal.retryAfter = time.Second
			return refusal
		}
		if readsSet && !take(buckets, bucketKey{scope: id.key}, 36, 12.0/60, request.Time) {
			refusal := errorCode{http.StatusTooManyRequests, "OperationNotAllowed"}.errorf("Too many requests have been received for %s.", id.id)
			refusal.retryAfter = 5 * time.Second
			return refusal
		}
	}
	return nil
}
