package asoservice

import (
	"context"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
)

// operator is an installation of ASO. It ignores an object that names another.
type operator struct {
	namespace  string
	answeredAt time.Time
}

// operatorFor returns the ASO that last answered in a namespace, or the zero value.
// An object that names it from the start is spared the second that ASO waits after writing its name.
func (c *Client) operatorFor(namespace string) operator {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.operators[namespace]
}

func (c *Client) learnOperator(it *item) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	namespace, at := it.object.GetNamespace(), it.ready().LastTransitionTime.Time
	if it.answered() && at.After(c.operators[namespace].answeredAt) {
		c.operators[namespace] = operator{namespace: it.annotation(operatorNamespaceAnnotation), answeredAt: at}
	}
}

// offerToOperator lets any ASO take up the object.
func offerToOperator(obj Object, wake bool) {
	genruntime.RemoveAnnotation(obj, operatorNamespaceAnnotation)
	if wake {
		nudge(obj)
	}
}

// awaitOperator handles an object that no ASO has answered, in case it names one that is no longer there.
func (p *pass) awaitOperator(ctx context.Context, it *item) Result {
	if it.ready().Type != "" || it.record.Reclaimed {
		return Result{}
	}
	named, known := it.annotation(operatorNamespaceAnnotation), p.client.operatorFor(it.object.GetNamespace())
	switch left := retryInterval - time.Since(it.object.GetCreationTimestamp().Time); {
	case it.object.GetGeneration() == 1 && named != "" && known.namespace == "":
		// ASO has just written its name, and would now rest for a second.
		return ResultOf(p.patch(ctx, it, func(obj Object, _ *record) { nudge(obj) })).After(retryInterval)
	case left > 0:
		return Result{}.After(left)
	case named == known.namespace && time.Since(known.answeredAt) < retryInterval:
		return Result{}.After(retryInterval) // It is there, and has a backlog.
	}
	return ResultOf(p.patch(ctx, it, func(obj Object, rec *record) {
		offerToOperator(obj, true)
		rec.Reclaimed = true
	}))
}
