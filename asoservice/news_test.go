package asoservice

import (
	"testing"
	"time"

	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilcache "k8s.io/apimachinery/pkg/util/cache"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

func TestWhatWakesAnOwner(t *testing.T) {
	failing := func(reason, message string) conditions.Condition {
		return conditions.Condition{Status: "False", Severity: "Warning", Reason: reason, Message: message}
	}
	found, missing := conditions.Condition{Status: "True"}, failing(conditions.ReasonAzureResourceNotFound.Name, "")
	expired, again := failing("Failed", "AADSTS7000222: expired. Trace ID: a"), failing("Failed", "AADSTS7000222: expired. Trace ID: b")
	throttled, refused := failing("TooManyRequests", "later"), failing("AuthorizationFailed", "no right")
	retag := func(g *resources.ResourceGroup) { g.Status.Tags = map[string]string{"a": "b"} }
	for name, test := range map[string]struct {
		known         outage
		phase         state.Phase
		before, after conditions.Condition
		edit          func(*resources.ResourceGroup)
		busy, wakes   bool
	}{
		"a resync":                           {before: found, after: found, edit: func(g *resources.ResourceGroup) { g.ResourceVersion = "1" }},
		"a read that shows nothing new":      {before: found, after: found},
		"one that shows a change":            {before: found, after: found, edit: retag, wakes: true},
		"one that a write waits for":         {phase: state.Reading, before: found, after: found, wakes: true},
		"one that finds nothing":             {before: found, after: missing, wakes: true},
		"one that may end an outage":         {known: failsToSignIn, before: found, after: found, wakes: true},
		"one that ends another failure":      {known: outageOver, before: refused, after: found, wakes: true},
		"one that ends throttling":           {known: outageOver, before: throttled, after: found},
		"unless the owner may wait for it":   {known: outageOver, busy: true, before: throttled, after: found, wakes: true},
		"a change during an outage":          {known: outageOver, before: expired, after: found, edit: retag, wakes: true},
		"the first failure":                  {before: found, after: expired, wakes: true},
		"the same failure again":             {before: expired, after: again},
		"another failure":                    {before: expired, after: failing("Failed", "AADSTS700016: no such application"), wakes: true},
		"success":                            {before: expired, after: found, wakes: true},
		"a new annotation":                   {known: failsToSignIn, before: expired, after: expired, edit: func(g *resources.ResourceGroup) { g.Annotations["a"] = "b" }, wakes: true},
		"one more object of a known outage":  {known: failsToSignIn, before: found, after: expired},
		"another cause in that outage":       {known: failsToSignIn, before: found, after: refused, wakes: true},
		"the end of that outage":             {known: failsToSignIn, before: expired, after: found, wakes: true},
		"one more object that has recovered": {known: outageOver, before: expired, after: found},
		"or that Azure throttles":            {known: outageOver, before: expired, after: throttled},
		"a resource that went meanwhile":     {known: outageOver, before: expired, after: missing, wakes: true},
		"a read that a write waits for":      {known: outageOver, phase: state.Reading, before: expired, after: found, wakes: true},
		"the next outage":                    {known: outageOver, before: found, after: expired, wakes: true},
	} {
		group := func(version string, ready conditions.Condition) *resources.ResourceGroup {
			ready.Type, ready.ObservedGeneration = "Ready", 1
			return &resources.ResourceGroup{
				ObjectMeta: metav1.ObjectMeta{
					ResourceVersion: version, Generation: 1, OwnerReferences: []metav1.OwnerReference{{UID: "owner", Controller: new(true)}},
					Annotations: map[string]string{annotations.ReconcilePolicy: "skip", RecordAnnotation: state.Record{Ownership: state.Created, Phase: test.phase}.String()},
				},
				Status: resources.ResourceGroup_STATUS{Conditions: []conditions.Condition{ready}},
			}
		}
		c, after := &Client{outages: utilcache.NewExpiring()}, group("2", test.after)
		(&pass{client: c, owner: ownerWithUID("owner"), outage: test.known}).noteOutage(!test.busy)
		if test.edit != nil {
			test.edit(after)
		}
		if wakes := c.isNews(group("1", test.before), after); wakes != test.wakes {
			t.Errorf("%s: got %v", name, wakes)
		}
	}
}

func ownerWithUID(uid types.UID) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{UID: uid}}
}

func TestOwnersInAnOutageLookAgainLessOftenTheMoreTheyAre(t *testing.T) {
	c, waits := &Client{outages: utilcache.NewExpiring()}, make([]time.Duration, 1001)
	for i := range waits {
		waits[i] = (&pass{client: c, owner: ownerWithUID(types.UID(rune(i))), outage: failsToSignIn}).noteOutage(true)
	}
	if unaffected := (&pass{client: c}).noteOutage(true); waits[0] != 10*time.Second || waits[1000] != 500*time.Second || unaffected != 0 {
		t.Errorf("the first waits %v, the last %v, and one that signs in %v", waits[0], waits[1000], unaffected)
	}
}

func TestAWriteThatLostToNoNewsIsTriedAgain(t *testing.T) {
	for _, lost := range []error{writeError(&resources.ResourceGroup{}, conflict), errNotOurTurn} {
		if result := ResultOf(lost); result.Done() || result.RetryAfter == 0 {
			t.Errorf("%v: got %+v", lost, result)
		}
	}
}
