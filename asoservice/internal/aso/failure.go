package aso

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	"k8s.io/apimachinery/pkg/util/sets"
)

const maxFailureMessage = 1500

var (
	// A failed read or login has the reason Failed, and the whole HTTP response as its message.
	// A stalled fleet parses these all the time, so each pattern starts with a literal, which is found fast.
	responseCodes   = []*regexp.Regexp{regexp.MustCompile(`ERROR CODE: (\w+)`), regexp.MustCompile(`(AADSTS\d+)`)}
	responseMessage = regexp.MustCompile(`"(?:message|error_description)":\s*("(?:[^"\\]|\\.)*")`)
	notReasonRune   = regexp.MustCompile(`^[^A-Za-z]+|[^A-Za-z0-9_]`)
	serverError     = regexp.MustCompile(`RESPONSE 5\d\d`)

	// These differ on every try, and would rewrite the condition each time.
	requestDetails = []string{"RequestID: ", "Trace ID: "}
	// Go's HTTP client starts so when it gets no response.
	unanswered = []string{`Get "https://`, `Put "https://`, `Delete "https://`, `Post "https://`}
	// throttling is in lower case.
	throttling = []string{"throttl", "toomanyrequests", "too many requests", "toomanycalls", "too many calls", "response 429", "ratelimit", "rate limit"}
	signIn     = []string{"AADSTS", "authentication failed", "InvalidAuthenticationToken", "Credential: "}

	// transientCodes pass with no one's help. ASO retries them with backoff.
	transientCodes = sets.New(
		"RetryableError", "AnotherOperationInProgress", "CanceledAndSupersededDueToAnotherOperation", "OperationPreempted",
		"ReferencedResourceNotProvisioned", "NicReservedForAnotherVm", "PrincipalNotFound", "EtagMismatch",
		conditions.ReasonWaitingForOwner.Name, conditions.ReasonReconcileBlocked.Name,
		"InternalServerError", "InternalError", "InternalOperationError", "InternalExecutionError",
		"BadGateway", "ServiceUnavailable", "GatewayTimeout", "ServerTimeout", "UnknownError",
	)
)

// Failure is an error that ASO reports on an object.
type Failure struct {
	// Code is Azure's where ASO shows it.
	Code    string `json:"code"`
	Message string `json:"message"`
	// Transient failures pass with no one's help, and leave open whether Azure acted on the request.
	Transient bool `json:"transient,omitempty"`
	// Throttled failures are left to ASO's own retries: more requests would prolong them.
	Throttled bool `json:"-"`
	// Fatal failures are not retried by ASO, and would only come again, until the spec changes.
	Fatal bool `json:"-"`
	// SignIn failures come before Azure has seen the request.
	SignIn bool `json:"-"`
}

// Failure returns the error in ASO's condition, of whichever generation, or nil. Not-found is an answer, not an error.
func (o *Object) Failure() *Failure {
	if !o.fails() {
		return nil
	}
	ready := o.Ready
	code, message := ready.Reason, ready.Message
	if code == conditions.ReasonFailed.Name || code == "UnknownError" {
		first := len(message)
		for _, pattern := range responseCodes {
			if match := pattern.FindStringSubmatchIndex(message); match != nil && match[0] < first {
				first, code = match[0], message[match[2]:match[3]]
			}
		}
	}
	if _, response, found := strings.Cut(message, "RESPONSE "); found {
		if match := responseMessage.FindStringSubmatch(response); match != nil {
			if text, err := strconv.Unquote(match[1]); err == nil {
				message = text
			}
		}
	}
	if code = notReasonRune.ReplaceAllString(code, ""); code == "" {
		code = conditions.ReasonFailed.Name
	}
	for _, detail := range requestDetails {
		if before, _, found := strings.Cut(message, detail); found {
			message = strings.TrimRight(before, ", \t\r\n")
		}
	}
	message = strings.Join(strings.Fields(message), " ")

	throttled := containsAny(strings.ToLower(code+" "+ready.Message), throttling)
	// ASO gives up on an export whose name is taken, though the Secret or the ConfigMap may be about to go with its former object.
	exportFailed := code == conditions.ReasonAdditionalKubernetesObjWriteFailure.Name
	return &Failure{
		Code:      code,
		Message:   strings.ToValidUTF8(message[:min(len(message), maxFailureMessage)], ""),
		Transient: throttled || transientCodes.Has(code) || serverError.MatchString(ready.Message) || containsAny(ready.Message, unanswered),
		Throttled: throttled,
		Fatal:     ready.Severity == conditions.ConditionSeverityError && !exportFailed,
		SignIn:    o.FailsToSignIn(),
	}
}

func (o *Object) fails() bool {
	severe := o.Ready.Severity == conditions.ConditionSeverityWarning || o.Ready.Severity == conditions.ConditionSeverityError
	return severe && !o.NotFound() && !o.Found() && !o.Blocked()
}

// FailsToSignIn is [Failure.SignIn] at a fraction of the cost.
func (o *Object) FailsToSignIn() bool {
	return o.fails() && (containsAny(o.Ready.Reason, signIn) || containsAny(o.Ready.Message, signIn))
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
