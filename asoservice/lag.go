package asoservice

import (
	"context"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// normalLag is how long the cache gets before the API server is asked whether there is anything to wait for.
	// It is generous, since a slow cache means a busy API server.
	normalLag = 15 * time.Second
	// maxLag ends the wait for an object that no longer matches the cache's selector.
	maxLag = 2 * time.Minute
)

type writeKey struct {
	kind kindKey
	name client.ObjectKey
}

type write struct {
	// resourceVersion is empty when the outcome of the write is not known.
	resourceVersion string
	// After a deletion the object is terminating or gone. After a final one it is gone, and may have no new version.
	deletion, final bool
	// lost means that the write was refused, because someone else had replaced resourceVersion.
	lost bool
	at   time.Time
}

// shownBy reports whether the cached object's version settles the write. decided is false if it says nothing.
func (w write) shownBy(cached client.Object) (shown, decided bool) {
	order, err := resourceversion.CompareResourceVersion(cached.GetResourceVersion(), w.resourceVersion)
	decided = err == nil && !w.final && (order > 0 || (order == 0 && !w.lost))
	return decided && (!w.deletion || !cached.GetDeletionTimestamp().IsZero()), decided
}

func (c *Client) note(owner types.UID, obj client.Object, w write) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if time.Since(c.swept) > maxLag {
		// An owner that is gone never asks again.
		c.swept = time.Now()
		maps.DeleteFunc(c.writes, func(_ types.UID, writes map[writeKey]write) bool {
			maps.DeleteFunc(writes, func(_ writeKey, w write) bool { return time.Since(w.at) > maxLag })
			return len(writes) == 0
		})
	}
	if c.writes[owner] == nil {
		c.writes[owner] = map[writeKey]write{}
	}
	key := writeKey{keyOf(obj), client.ObjectKeyFromObject(obj)}
	// A refused write must not hide one that landed.
	if _, noted := c.writes[owner][key]; !noted || !w.lost {
		w.at = time.Now()
		c.writes[owner][key] = w
	}
}

func (c *Client) forget(owner types.UID, shown func(writeKey, write) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if maps.DeleteFunc(c.writes[owner], shown); len(c.writes[owner]) == 0 {
		delete(c.writes, owner)
	}
}

// Behind reports whether the cache has yet to show a write made for the owner, or the one that it lost to. A pass over such
// a cache would repeat the write, or miss an object that it has to delete. The write's own event ends the wait.
func (c *Client) Behind(ctx context.Context, owner types.UID) bool {
	c.mutex.Lock()
	writes := maps.Clone(c.writes[owner])
	c.mutex.Unlock()

	total := len(writes)
	maps.DeleteFunc(writes, func(key writeKey, w write) bool { return !c.shows(ctx, key, w) })
	c.forget(owner, func(key writeKey, w write) bool { return writes[key] == w })
	return len(writes) < total
}

func (c *Client) shows(ctx context.Context, key writeKey, w write) bool {
	cached := key.kind.blank()
	err := c.cacheOf(key.kind).Get(ctx, key.name, cached, client.UnsafeDisableDeepCopy)
	if (w.deletion || w.lost) && apierrors.IsNotFound(err) {
		return true
	}
	if shown, decided := w.shownBy(cached); decided {
		return shown
	}
	if time.Since(w.at) > maxLag {
		return true
	}
	if (w.resourceVersion != "" && time.Since(w.at) < normalLag) || !c.lagReads.TryAccept() {
		return false
	}
	live := key.kind.blank()
	err = c.uncached.Get(ctx, key.name, live)
	return client.IgnoreNotFound(err) == nil && live.GetResourceVersion() == cached.GetResourceVersion()
}

// Latency is a moving average of the time that the API server takes for a write.
func (c *Client) Latency() time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.latency
}

func (c *Client) noteLatency(took time.Duration) {
	const memory, outlier = 5, time.Second
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.latency += (min(took, outlier) - c.latency) / memory
}
