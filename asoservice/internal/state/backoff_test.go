package state

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

func TestRetriesBackOffWithJitter(t *testing.T) {
	for reason, longest := range map[string][]time.Duration{
		"SkuNotAvailable":     {15 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute, 5 * time.Minute, 5 * time.Minute},
		"InternalServerError": {time.Second, 2 * time.Second, 4 * time.Second, 8 * time.Second, 16 * time.Second, 32 * time.Second, time.Minute, time.Minute},
	} {
		for i, limit := range longest {
			waits := sets.New[time.Duration]()
			for name := range 20 {
				wait := given(followed, sent, answer(reason), func(s *situation) { s.Object.Name, s.Record.Tries = fmt.Sprint(name), i+1 }).next().Record.RetryAt.Sub(now)
				if waits.Insert(wait); wait > limit || wait < limit*3/4 {
					t.Errorf("%s, try %d: waits %v, want up to %v", reason, i+1, wait, limit)
				}
			}
			if len(waits) < 10 {
				t.Errorf("%s, try %d: 20 objects retry at only %d times", reason, i+1, len(waits))
			}
		}
	}
}

func TestOnlyAnEditOrAMendedResourceStartsTheBackoffAfresh(t *testing.T) {
	tried := func(s *situation) { s.Record.Tries = 5 }
	for name, test := range map[string]struct {
		given *situation
		tries int
	}{
		"a retry":                         {given(drifted, justRead, tried), 6},
		"an edit":                         {given(edited, justRead, tried), 1},
		"a success":                       {given(followed, sent, tried), 0},
		"a success that leaves it Failed": {given(followed, sent, tried, inState("Failed")), 5},
	} {
		if got := test.given.next().Record.Tries; got != test.tries {
			t.Errorf("%s: got %d tries, want %d", name, got, test.tries)
		}
	}
}

func TestARefusedDeletionAndAFailedReadBackOffByOurOwnClock(t *testing.T) {
	for _, skew := range []time.Duration{-40 * time.Second, 40 * time.Second} {
		for age, want := range map[time.Duration]Verb{20 * time.Second: RetryDeletion, time.Hour: Leave} {
			s := given(deleted, terminating, answer("ScopeLocked"))
			s.Object.DeletionTimestamp.Time, s.Record.SentAt, s.Object.Ready.LastTransitionTime = now.Add(-age), now.Add(-16*time.Second), metav1.NewTime(now.Add(skew))
			if got := s.next().Verb; got != want {
				t.Errorf("a deletion of age %v with a skew of %v: got verb %d, want %d", age, skew, got, want)
			}
		}
	}
	for misreads, want := range map[int]Verb{0: Read, 3: Rest} {
		s := given(unknown, answer("AuthorizationFailed"))
		s.Record.AskedAt, s.Record.Misreads = now.Add(-16*time.Second), misreads
		if action := s.next(); action.Verb != want || (want == Read && action.Record.Misreads != 1) {
			t.Errorf("after %d failed reads: got %+v", misreads, action)
		}
	}
}
