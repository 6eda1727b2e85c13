package asoservice

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestParent(t *testing.T) {
	const group = "/subscriptions/s/resourcegroups/g"
	const vnet = group + "/providers/microsoft.network/virtualnetworks/v"
	for id, want := range map[azureID]azureID{
		group:                       "",
		vnet:                        "",
		vnet + "/subnets/a":         vnet,
		vnet + "/subnets/providers": vnet,
		vnet + "/providers/microsoft.authorization/roleassignments/r":                      "",
		"/subscriptions/s/providers/microsoft.authorization/roleassignments/r":             "",
		group + "/providers/microsoft.compute/virtualmachinescalesets/x/virtualmachines/3": "",
	} {
		if got := id.parent(); got != want {
			t.Errorf("parent of %s is %q, want %q", id, got, want)
		}
	}
}

func TestNamedIn(t *testing.T) {
	for json, want := range map[string]bool{
		`{"armid":"/a/lb"}`:         true,
		`{"armid":"/a/lb/pools/p"}`: true,
		`{"armid":"/a/lb-2"}`:       false,
		`{"armid":"/b/a/lb"}`:       false,
	} {
		if got := azureID("/a/lb").namedIn(json); got != want {
			t.Errorf("namedIn(%s) = %v", json, got)
		}
	}
}

func TestCovers(t *testing.T) {
	type spec = network.VirtualNetwork_Spec
	space := func(prefixes ...string) *network.AddressSpace {
		return &network.AddressSpace{AddressPrefixes: prefixes}
	}
	for name, test := range map[string]struct {
		live, wanted spec
		want         bool
	}{
		"another's field and tag stay": {spec{Location: new("x"), Tags: map[string]string{"a": "1", "b": "2"}}, spec{Tags: map[string]string{"a": "1"}}, true},
		"an edited tag":                {spec{Tags: map[string]string{"a": "2"}}, spec{Tags: map[string]string{"a": "1"}}, false},
		"a removed field":              {spec{}, spec{Location: new("x")}, false},
		"an added list item":           {spec{AddressSpace: space("a", "b")}, spec{AddressSpace: space("a")}, false},
		"false is a value":             {spec{EnableDdosProtection: new(true)}, spec{EnableDdosProtection: new(false)}, false},
	} {
		if got := covers(specOf(&network.VirtualNetwork{Spec: test.live}), specOf(&network.VirtualNetwork{Spec: test.wanted})); got != test.want {
			t.Errorf("%s: covers = %v", name, got)
		}
	}
}

func TestKeepForeignTags(t *testing.T) {
	live := &network.VirtualNetwork{Status: network.VirtualNetwork_STATUS{Tags: map[string]string{"theirs": "1", "Dropped": "2", "OURS": "old"}}}
	spec := &network.VirtualNetwork{Spec: network.VirtualNetwork_Spec{Tags: map[string]string{"ours": "new"}}}
	keepForeignTags(spec, &item{object: live, record: record{Tags: []string{"dropped"}}})
	if diff := cmp.Diff(map[string]string{"theirs": "1", "ours": "new"}, spec.Spec.Tags); diff != "" {
		t.Error(diff)
	}
}

func TestParseFailure(t *testing.T) {
	response := func(status, code string) string {
		return fmt.Sprintf("getting resource: GET https://example.invalid/x\n---\nRESPONSE %s\nERROR CODE: %s\n---\n"+
			`{"error": {"code": %q, "message": "It \"failed\"."}}`+"\n---\n, RequestID: 123", status, code, code)
	}
	for name, test := range map[string]struct {
		reason, message string
		want            failure
	}{
		"a refused write": {"SkuNotAvailable", "Not here.", failure{Problem: Problem{"SkuNotAvailable", "VM a: SkuNotAvailable: Not here."}}},
		"a refused read":  {"Failed", response("403", "AuthorizationFailed"), failure{Problem: Problem{"AuthorizationFailed", `VM a: AuthorizationFailed: It "failed".`}}},
		"an outage":       {"Failed", response("503", "Odd"), failure{Problem: Problem{"Odd", `VM a: Odd: It "failed".`}, transient: true}},
		"throttling":      {"Failed", response("429", "Odd"), failure{Problem: Problem{"Odd", `VM a: Odd: It "failed".`}, transient: true, throttled: true}},
		"a bad login":     {"Failed", "AADSTS7000215: Invalid secret. Trace ID: 1 Timestamp: now", failure{Problem: Problem{"AADSTS7000215", "VM a: AADSTS7000215: AADSTS7000215: Invalid secret."}}},
		"an odd code":     {"4-x.y", "", failure{Problem: Problem{"xy", "VM a: xy: "}}},
	} {
		got := parseFailure("VM a", conditions.Condition{Severity: conditions.ConditionSeverityWarning, Reason: test.reason, Message: test.message})
		if *got != test.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, *got, test.want)
		}
	}
}

// However results are joined, the worst decides the condition, no message is lost, and the soonest retry wins.
func TestJoinedResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	reasons := []string{ReasonReady, ReasonProgressing, ReasonError, "Code"}
	for range 500 {
		var total Result
		var messages []string
		worst, soonest := 0, time.Duration(0)
		for i := range random.IntN(6) {
			rank, message, delay := random.IntN(4), fmt.Sprint("message ", i), time.Duration(random.IntN(4))
			total = total.And([]Result{{}, Waiting("%s", message), {Err: errors.New(message)}, Stalled("Code", "%s", message)}[rank].After(delay))
			if worst = max(worst, rank); rank > 0 {
				messages = append(messages, message)
			}
			if delay > 0 && (soonest == 0 || delay < soonest) {
				soonest = delay
			}
		}
		condition := total.Condition("Ready")
		if condition.Reason != reasons[worst] || (condition.Status == metav1.ConditionTrue) != (worst == 0) || total.Done() != (worst == 0) || total.RetryAfter != soonest {
			t.Fatalf("%+v gives %+v", total, condition)
		}
		for _, message := range messages {
			if !strings.Contains(condition.Message, message) {
				t.Fatalf("%q lacks %q", condition.Message, message)
			}
		}
	}
}

func TestRecordsOfOtherControllers(t *testing.T) {
	const policy = "serviceoperator.azure.com/reconcile-policy"
	for name, test := range map[string]struct {
		meta metav1.ObjectMeta
		want State
	}{
		"it was managed":             {metav1.ObjectMeta{Annotations: map[string]string{policy: "manage"}}, Adopted},
		"it was to be kept":          {metav1.ObjectMeta{Annotations: map[string]string{policy: "detach-on-delete"}}, Adopted},
		"it was only read":           {metav1.ObjectMeta{Annotations: map[string]string{policy: "skip"}}, Probing},
		"ours, with a lost record":   {metav1.ObjectMeta{Labels: map[string]string{ServiceLabel: "vm"}, Annotations: map[string]string{policy: "manage"}}, Probing},
		"a later release's addition": {metav1.ObjectMeta{Annotations: map[string]string{RecordAnnotation: `{"format":1,"state":"sealed","new":1}`}}, Sealed},
	} {
		if got := StateOf(&network.VirtualNetwork{ObjectMeta: test.meta}); got != test.want {
			t.Errorf("%s: state is %s, want %s", name, got, test.want)
		}
		if got := Outlives(&network.VirtualNetwork{ObjectMeta: test.meta}); got != (name == "it was to be kept") {
			t.Errorf("%s: Outlives is %v", name, got)
		}
	}
}
