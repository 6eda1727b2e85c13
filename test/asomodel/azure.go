package asomodel

// Body is a resource's JSON, in the form of an ASO spec.
type Body = map[string]any

// Fault is what goes wrong with a request.
type Fault int

// The faults.
const (
	NoFault Fault = iota
	// Refuse, Throttle and Outage change nothing. Azure answers 403, 429 and 500.
	Refuse
	Throttle
	Outage
	// LoseAnswer serves the request, and then answers as Outage does.
	LoseAnswer
	// FailOperation accepts a write, and leaves the resource Failed.
	FailOperation
)

// Resource is what a GET shows.
type Resource struct {
	Body  Body
	State string
}

type operation struct{ deletes, fails, done bool }

// Azure holds one resource, whose every write is an operation.
type Azure struct {
	// Resource is nil if it does not exist.
	Resource *Resource
	// NextRead and NextWrite each hit one request. A poll is a read.
	NextRead, NextWrite Fault
	// OnWrite, if set, is called before each request that Azure accepts. body is nil for a DELETE.
	OnWrite func(body Body)

	operations []*operation
}

// Busy reports an operation in flight.
func (a *Azure) Busy() bool { return len(a.operations) > 0 && !a.operations[len(a.operations)-1].done }

// Finish ends the operation in flight.
func (a *Azure) Finish() {
	if !a.Busy() {
		return
	}
	op := a.operations[len(a.operations)-1]
	switch op.done = true; {
	case op.fails:
		a.Resource = &Resource{Body: a.Resource.Body, State: "Failed"}
	case op.deletes:
		a.Resource = nil
	default:
		a.Resource = &Resource{Body: a.Resource.Body, State: "Succeeded"}
	}
}

var faultCodes = map[Fault]string{Refuse: "AuthorizationFailed", Throttle: "TooManyRequests", Outage: "InternalServerError", LoseAnswer: "InternalServerError"}

// read returns an error's code, or "".
func (a *Azure) read() string {
	code := faultCodes[a.NextRead]
	a.NextRead = NoFault
	return code
}

// write returns the number of the operation, or an error's code.
func (a *Azure) write(body Body) (int, string) {
	fault := a.NextWrite
	a.NextWrite = NoFault
	switch {
	case fault == Refuse || fault == Throttle || fault == Outage:
		return 0, faultCodes[fault]
	case a.Busy():
		return 0, "AnotherOperationInProgress"
	case a.OnWrite != nil:
		a.OnWrite(body)
	}
	switch {
	case body == nil:
		a.Resource = &Resource{Body: a.Resource.Body, State: "Deleting"}
	case a.Resource == nil:
		a.Resource = &Resource{Body: body, State: "Creating"}
	default:
		a.Resource = &Resource{Body: body, State: "Updating"}
	}
	a.operations = append(a.operations, &operation{deletes: body == nil, fails: fault == FailOperation})
	return len(a.operations) - 1, faultCodes[fault]
}
