package azuresim

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Error is a refusal, as Azure would word it.
type Error struct {
	Status  int     `json:"-"`
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Details []Error `json:"details,omitempty"`

	retryAfter time.Duration
}

func (e *Error) Error() string { return fmt.Sprintf("%d %s: %s", e.Status, e.Code, e.Message) }

// errorCode is an Azure error code with its HTTP status.
type errorCode struct {
	status int
	code   string
}

func badRequest(code string) errorCode { return errorCode{http.StatusBadRequest, code} }
func notFound(code string) errorCode   { return errorCode{http.StatusNotFound, code} }
func conflict(code string) errorCode   { return errorCode{http.StatusConflict, code} }

var (
	invalidParameter = badRequest("InvalidParameter")
	invalidFormat    = badRequest("InvalidRequestFormat")
	invalidReference = badRequest("InvalidResourceReference")
	notAllowed       = conflict("OperationNotAllowed")
	frozenProperty   = conflict("PropertyChangeNotAllowed")
	retryable        = errorCode{http.StatusTooManyRequests, "RetryableError"}
)

func (c errorCode) errorf(format string, args ...any) *Error {
	return &Error{Status: c.status, Code: c.code, Message: fmt.Sprintf(format, args...)}
}

func asError(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	return errorCode{http.StatusInternalServerError, "InternalServerError"}.errorf("%v", err)
}
