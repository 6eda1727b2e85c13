package asoservice

import (
	"context"
	"time"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// operator is an installation of ASO. It ignores an object that names another.
type operator struct {
	namespace, version string
	answeredAt         time.Time
}

// operatorFor returns the ASO that last answered in a namespace, or the zero value.
// An object that names it from the start is spared two of ASO's writes, and the second that ASO waits after the first.
func (c *Client) operatorFor(namespace string) operator {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.operators[namespace]
}

func (c *Client) learnOperator(it *item) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if at := it.Ready.LastTransitionTime.Time; it.Answered() && at.After(c.operators[it.Namespace].answeredAt) {
		c.operators[it.Namespace] = operator{namespace: it.Operator(), version: it.OperatorVersion(), answeredAt: at}
	}
}

// awaitOperator handles an object that no ASO has answered, in case it names one that is no longer there.
func (p *pass) awaitOperator(ctx context.Context, it *item) Result {
	if it.Ready.Type != "" || it.record.Reclaimed || it.dropped {
		return Result{}
	}
	const patience = state.RetryInterval
	woken, known := it.Clone(), p.client.operatorFor(it.Namespace)
	woken.Refresh()
	switch left := patience - time.Since(it.CreationTimestamp.Time); {
	case it.Generation == 1 && it.Operator() != "" && known.namespace == "" && !it.Writable():
		// ASO has just written its name, and would now rest for a second.
	case left > 0:
		return Result{}.After(left)
	case it.Operator() == known.namespace && time.Since(known.answeredAt) < patience:
		return Result{}.After(patience) // It is there, and has a backlog.
	case it.Writable() && !it.Terminating():
		return Result{}.After(patience) // It may be sending the object just now, and the write will time out if not.
	default:
		rec := it.record
		rec.Reclaimed = true
		woken.AssignTo("")
		woken.Annotate(RecordAnnotation, rec.String())
	}
	return Result{Err: ResultOf(p.client.patch(ctx, p.owner, it, woken)).Err}.After(patience)
}
