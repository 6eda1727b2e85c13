package asoservice

import (
	"context"
	"errors"
	"strconv"
	"testing"

	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

var conflict = apierrors.NewConflict(schema.GroupResource{}, "a", errors.New("someone else has written it"))

// The next pass waits for every write that is noted, and takes a read to rule out one whose outcome is not known.
func TestOnlyAWriteThatOutdatesTheCacheDelaysTheNextPass(t *testing.T) {
	over, cancel := context.WithCancel(t.Context())
	cancel()
	for name, test := range map[string]struct {
		timeIsUp    bool
		answer      error
		sent, noted bool
	}{
		"it succeeds":                  {sent: true, noted: true},
		"its answer is lost":           {answer: errors.New("connection reset"), sent: true, noted: true},
		"it is refused":                {answer: apierrors.NewBadRequest("no"), sent: true},
		"it loses to another write":    {answer: conflict, sent: true, noted: true},
		"the pass has run out of time": {timeIsUp: true},
	} {
		ctx, c, sent := t.Context(), &Client{writes: map[types.UID]map[writeKey]write{}}, false
		if test.timeIsUp {
			ctx = over
		}
		err := c.Writer("owner").send(ctx, &resources.ResourceGroup{}, func() error { sent = true; return test.answer })
		if noted := len(c.writes["owner"]) > 0; sent != test.sent || noted != test.noted || (err == nil) != (test.sent && test.answer == nil) {
			t.Errorf("%s: sent %t, noted %t, error %v", name, sent, noted, err)
		}
	}
}

func TestTheVersionThatTheCacheHasToReach(t *testing.T) {
	at := func(version int) *resources.ResourceGroup {
		return &resources.ResourceGroup{ObjectMeta: metav1.ObjectMeta{ResourceVersion: strconv.Itoa(version)}}
	}
	type attempt struct {
		version int
		answer  error
	}
	for name, test := range map[string]struct {
		attempts []attempt
		want     int
	}{
		"that of a write":                   {[]attempt{{5, nil}}, 5},
		"any after the one that was stale":  {[]attempt{{5, conflict}}, 6},
		"that of a write before a conflict": {[]attempt{{8, nil}, {5, conflict}}, 8},
		"that of a write after a conflict":  {[]attempt{{5, conflict}, {8, nil}}, 8},
	} {
		c := &Client{writes: map[types.UID]map[writeKey]write{}}
		for _, a := range test.attempts {
			_ = c.Writer("owner").send(t.Context(), at(a.version), func() error { return a.answer })
		}
		noted := c.writes["owner"][writeKey{kind: keyOf(at(1))}]
		for version := 1; version < 10; version++ {
			if shown, _ := noted.shownBy(at(version)); shown != (version >= test.want) {
				t.Errorf("%s: version %d gives %t", name, version, shown)
			}
		}
	}
}
