package asoservice

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	"k8s.io/apimachinery/pkg/util/sets"
)

const maxFailureMessage = 1500

var (
	// A failed read or login has the reason Failed, and the whole HTTP response as its message.
	responseCode    = regexp.MustCompile(`ERROR CODE: (\w+)|\b(AADSTS\d+)`)
	responseMessage = regexp.MustCompile(`"(?:message|error_description)":\s*("(?:[^"\\]|\\.)*")`)
	// These differ on every try, and would rewrite the condition each time.
	requestDetails = regexp.MustCompile(`(?s)[,\s]*(RequestID|Trace ID): .*`)
	notReasonRune  = regexp.MustCompile(`^[^A-Za-z]+|[^A-Za-z0-9_]`)
	throttling     = regexp.MustCompile(`(?i)throttl|too ?many ?requests|RESPONSE 429|RetryableError|rate limit`)
	serverError    = regexp.MustCompile(`RESPONSE 5\d\d`)

	// transientCodes pass with no one's help. ASO retries them with backoff.
	transientCodes = sets.New(
		"AnotherOperationInProgress", "CanceledAndSupersededDueToAnotherOperation", "OperationPreempted",
		"ReferencedResourceNotProvisioned", "NicReservedForAnotherVm", "PrincipalNotFound",
		"InternalServerError", "InternalError", "InternalOperationError", "InternalExecutionError",
		"BadGateway", "ServiceUnavailable", "GatewayTimeout", "ServerTimeout", "UnknownError",
		conditions.ReasonPostReconcileFailure.Name,
	)
)

// failure is an error that ASO reports on an object.
type failure struct {
	Problem
	transient bool
	// throttled failures are never nudged: more requests would prolong them.
	throttled bool
	// fatal failures are not retried until the spec changes.
	fatal bool
}

// failure returns the error in ASO's condition, or nil. Not-found is an answer, not an error.
func (it *item) failure() *failure {
	ready := it.ready()
	if it.absent() || (ready.Severity != conditions.ConditionSeverityWarning && ready.Severity != conditions.ConditionSeverityError) {
		return nil
	}
	return parseFailure(describe(it.object), ready)
}

func parseFailure(resource string, ready conditions.Condition) *failure {
	code, message := ready.Reason, ready.Message
	if code == conditions.ReasonFailed.Name || code == "UnknownError" {
		if match := responseCode.FindStringSubmatch(message); match != nil {
			code = match[1] + match[2]
		}
	}
	if match := responseMessage.FindStringSubmatch(message); match != nil && strings.Contains(message, "RESPONSE ") {
		if text, err := strconv.Unquote(match[1]); err == nil {
			message = text
		}
	}
	if code = notReasonRune.ReplaceAllString(code, ""); code == "" {
		code = conditions.ReasonFailed.Name
	}
	message = strings.Join(strings.Fields(requestDetails.ReplaceAllString(message, "")), " ")

	throttled := throttling.MatchString(code + " " + ready.Message)
	return &failure{
		Problem:   Problem{Code: code, Message: fmt.Sprintf("%s: %s: %s", resource, code, truncate(message, maxFailureMessage))},
		transient: throttled || transientCodes.Has(code) || serverError.MatchString(ready.Message),
		throttled: throttled,
		fatal:     ready.Severity == conditions.ConditionSeverityError,
	}
}

func (f *failure) result() Result {
	if f.transient {
		return Waiting("%s (retrying)", f.Message)
	}
	return Result{Stalled: []Problem{f.Problem}}
}
