package azuresim

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Effect is what a Fault does to a request.
type Effect int

const (
	// Refuse answers with the fault's error and changes nothing.
	Refuse Effect = iota
	// FailOperation accepts a write and ends its operation with the fault's error, which leaves the resource Failed.
	// A write that has no operation, such as a group's PUT, is refused.
	FailOperation
	// HoldOperation accepts a write and keeps its operation in flight until the fault is removed.
	// It passes over a write that has no operation.
	HoldOperation
	// DropBefore breaks the connection and changes nothing.
	DropBefore
	// DropAfter serves the request, then breaks the connection instead of answering.
	DropAfter
)

// Fault makes requests go wrong. An empty Prefix, Type or Method matches any.
type Fault struct {
	Prefix string
	Type   string // Such as TypeVM.
	Method string
	Polls  bool // Match polls of operations, under the ID of their resource, instead of other requests.
	Count  int  // How many requests it hits; 0 is all until it is removed.

	Effect     Effect
	Status     int    // By default 500.
	Code       string // By default the status text, such as InternalServerError.
	Message    string
	RetryAfter time.Duration
}

type activeFault struct {
	Fault
	hits int
	held []*operation
}

// Inject adds a fault. Where several match a request, the oldest wins.
func (c *Cloud) Inject(fault Fault) (remove func()) {
	active := &activeFault{Fault: fault}
	removeRule := addRule(c, &c.faults, fault.Prefix, active)
	return func() {
		removeRule()
		c.mu.Lock()
		defer c.unlock()
		for _, op := range active.held {
			op.held = false
			c.finishIfDue(op)
		}
	}
}

// Hold keeps the operations that start under prefix from now on in flight until release is called.
func (c *Cloud) Hold(prefix string) (release func()) {
	return c.Inject(Fault{Prefix: prefix, Effect: HoldOperation})
}

// takeFault returns the first fault with one of the effects that matches a request, and counts the hit.
func (c *Cloud) takeFault(request *Request, effects ...Effect) *activeFault {
	for _, f := range c.faults.covering(keyOf(request.ID)) {
		if slices.Contains(effects, f.Effect) && f.Polls == request.Poll && (f.Count == 0 || f.hits < f.Count) &&
			(f.Type == "" || strings.EqualFold(f.Type, request.Type)) &&
			(f.Method == "" || strings.EqualFold(f.Method, request.Method)) {
			f.hits++
			return f
		}
	}
	return nil
}

func (f *activeFault) refusal() *Error {
	status := cmp.Or(f.Status, http.StatusInternalServerError)
	return &Error{
		Status:     status,
		Code:       cmp.Or(f.Code, strings.ReplaceAll(http.StatusText(status), " ", "")),
		Message:    cmp.Or(f.Message, "The simulator injected this fault."),
		retryAfter: f.RetryAfter,
	}
}
