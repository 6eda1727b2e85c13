package state

import (
	"fmt"
	"hash/crc32"
	"time"
)

// pace is the wait before the first retry, and the longest that doubling makes it.
type pace struct{ first, limit time.Duration }

// ASO alone would wait for up to an hour.
var (
	transientPace = pace{time.Second, time.Minute}
	refusalPace   = pace{15 * time.Second, 5 * time.Minute}
	misreadPace   = pace{15 * time.Second, time.Minute}
)

// backoff returns the wait after a number of tries.
func (c *cycle) backoff(p pace, tries int) time.Duration {
	return c.jittered(min(p.first<<min(max(tries-1, 0), 16), p.limit), tries)
}

// jittered takes up to a quarter off, so that objects that failed together do not retry together.
// It goes by a hash, so that each pass comes to the same time.
func (c *cycle) jittered(wait time.Duration, try int) time.Duration {
	share := crc32.ChecksumIEEE(fmt.Append(nil, c.Object.Namespace, c.Object.Name, try)) % 250
	return wait - wait/1000*time.Duration(share)
}

// BackoffLeft returns how long a write of the spec with that hash has still to wait. An edit ends the backoff.
func BackoffLeft(rec Record, hash string, now time.Time) time.Duration {
	if hash != rec.Hash {
		return 0
	}
	return max(0, rec.RetryAt.Sub(now))
}

func (c *cycle) backingOffAt(when time.Time) bool {
	return c.wanted != nil && BackoffLeft(c.Record, c.wanted.Hash, when) > 0
}
