package e2e

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

func TestTroubledClustersDelayNoOther(t *testing.T) {
	f := newFixture(t, calm)
	throttled, failing, healthy := f.newCluster("throttled"), f.newCluster("failing"), f.newBareCluster("healthy")
	f.Cloud.Inject(azuresim.Fault{Prefix: throttled.groupID(), Status: http.StatusTooManyRequests, RetryAfter: time.Minute})
	f.Cloud.Inject(azuresim.Fault{Prefix: failing.groupID(), Status: http.StatusInternalServerError})
	f.awaitNotReady(throttled.submit().azure, "TooManyRequests")
	f.awaitNotReady(failing.submit().azure, "InternalServerError")

	// A refresh is an edit of the spec. The failing cluster's shows that the throttled one, which is older, was due for one too.
	generation := func(c *cluster) int64 { return f.asoObject(c.groupID()).GetGeneration() }
	throttledAt, failingAt := generation(throttled), generation(failing)
	f.Expect(throttledAt).To(BeNumerically("<=", 2), "a new object may be refreshed once, before ASO's first call")
	healthy.up().newWorker("worker").up()
	f.Eventually(func() int64 { return generation(failing) }).WithPolling(2 * time.Second).Should(BeNumerically(">", failingAt))
	f.touch(throttled.azure)
	f.Consistently(func() int64 { return generation(throttled) }).WithPolling(time.Second).Should(Equal(throttledAt))
	f.awaitNotReady(throttled.azure, "TooManyRequests")
}
