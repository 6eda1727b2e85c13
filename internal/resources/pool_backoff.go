package resources

import (
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// A pool whose new instances fail waits firstBackoff before it makes more, and twice as long each time, up to lastBackoff.
// It adds up to a fifth, so that pools that failed together do not retry together.
const firstBackoff, lastBackoff = 30 * time.Second, 10 * time.Minute

func (p *Pool) backingOff() bool {
	backoff := p.AzurePool.Status.Backoff
	return backoff != nil && p.Now.Before(backoff.Until.Time)
}

// NextBackoff returns the pool's status.backoff as its members now leave it.
func (p *Pool) NextBackoff() *infrav1.PoolBackoff {
	last, target := p.AzurePool.Status.Backoff, fmt.Sprint(p.Specs.Model(), "/", p.Desired())
	if last == nil || last.Target != target {
		last = &infrav1.PoolBackoff{Target: target}
	}
	current := slices.DeleteFunc(slices.Clone(p.Members), func(m Member) bool {
		return m.Annotations[ModelAnnotation] != p.Specs.Model() || m.DeletionTimestamp != nil || (m.Machine != nil && m.Machine.DeletionTimestamp != nil)
	})
	failed := slices.IndexFunc(current, func(m Member) bool { return m.Status.ProvisioningState == infrav1.Failed && !m.Provisioned() })
	switch {
	case failed >= 0 && !p.Now.Before(last.Until.Time):
		next, cause := &infrav1.PoolBackoff{Target: target, Failures: last.Failures + 1}, p.causeOf(current[failed])
		wait := min(firstBackoff<<min(last.Failures, 8), lastBackoff)
		wait += wait / 1000 * time.Duration(crc32.ChecksumIEEE([]byte(current[failed].Name))%200)
		next.Until, next.Reason, next.Message = metav1.NewTime(p.Now.Add(wait)), cause.Code, cause.Message
		return next
	case last.Failures == 0, len(slices.DeleteFunc(current, func(m Member) bool { return !m.Provisioned() })) >= p.Desired():
		return nil
	}
	return last
}

// causeOf prefers the set's failure: an instance that Azure made shows only that it has failed.
func (p *Pool) causeOf(failed Member) asoservice.Problem {
	if p.Set != nil && asoservice.Observe(p.Set).Failure.Code != "" {
		return asoservice.Observe(p.Set).Failure
	}
	if ready := conditions.Get(failed, clusterv1.ReadyCondition); ready != nil && ready.Reason != asoservice.ReasonProgressing {
		return asoservice.Problem{Code: ready.Reason, Message: ready.Message}
	}
	return asoservice.Problem{Code: asoservice.CodeFailed, Message: failed.Name + " is in the Failed state in Azure"}
}
