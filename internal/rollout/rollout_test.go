package rollout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
)

// instances reads words such as "a:cr", oldest first. The flags are current, ready, failed, deleting and marked.
func instances(text string) []Instance {
	var list []Instance
	for i, word := range strings.Fields(text) {
		name, flags, _ := strings.Cut(word, ":")
		has := func(flag string) bool { return strings.Contains(flags, flag) }
		list = append(list, Instance{
			Name: name, Created: time.Unix(int64(i), 0),
			Current: has("c"), Ready: has("r"), Failed: has("f"), Deleting: has("d"), Marked: has("m"),
		})
	}
	return list
}

func TestDecide(t *testing.T) {
	for _, test := range []struct {
		name               string
		desired            int
		surge, unavailable string
		policy             Policy
		instances          string
		pending, create    int
		deleted            string
	}{
		{"settled", 2, "1", "0", Oldest, "a:cr b:cr", 0, 0, ""},
		{"from zero", 200, "1", "0", Oldest, "", 0, 200, ""},
		{"to zero", 0, "25%", "0", Oldest, "a:r b:cr c:c", 0, 0, "c b a"},
		{"requested instances are not asked for twice", 3, "1", "0", Oldest, "a:cr", 2, 0, ""},
		{"a rollout surges first", 3, "1", "0", Oldest, "a:r b:r c:r", 0, 1, ""},
		{"it halts while the new Node is not ready", 3, "1", "0", Oldest, "a:r b:r c:r d:c", 0, 0, ""},
		{"it halts when no Node looks ready", 3, "1", "0", Oldest, "a b c d:c", 0, 0, ""},
		{"it goes on when the new Node is ready", 3, "1", "0", Oldest, "a:r b:r c:r d:cr", 0, 0, "a"},
		{"an unready old instance goes before a ready one", 3, "1", "0", Oldest, "a:r b c:r d:cr", 0, 0, "b"},
		{"a draining instance uses the surge", 3, "1", "0", Oldest, "a:rd b:r c:r d:cr", 0, 0, ""},
		{"rolling back removes the stuck instance", 3, "1", "0", Oldest, "a:cr b:cr c:cr d", 0, 0, "d"},
		{"scaling in during a halt keeps the new instance", 1, "1", "0", Oldest, "a:r b:r c:r d:c", 0, 0, "a b"},
		{"without surge it deletes first", 3, "0", "1", Newest, "a:r b:r c:r", 0, 0, "c"},
		{"surge rounds up and unavailable down", 3, "40%", "40%", Oldest, "a:r b:r c:r", 0, 2, "a"},
		{"limits that round to nothing still roll", 3, "0", "10%", Oldest, "a:r b:r c:r", 0, 0, "a"},
		{"limits of nothing replace nothing", 3, "0%", "0", Oldest, "a:r b:r c:r", 0, 0, ""},
		{"scale-in follows the policy", 2, "1", "0", Oldest, "a:cr b:cr c:cr", 0, 0, "a"},
		{"a mark beats the policy", 2, "1", "0", Oldest, "a:cr b:cr c:crm", 0, 0, "c"},
		{"a mark waits for the scale-in", 3, "1", "0", Oldest, "a:cr b:cr c:crm", 0, 0, ""},
		{"a mark does not beat the floor", 2, "1", "0", Oldest, "a:cr b:c c:crm", 0, 0, "b"},
		{"only the failed instance is replaced", 3, "1", "0", Oldest, "a:cr b:cr c:cf", 0, 1, "c"},
		{"a failed instance that serves waits for its successor", 2, "1", "0", Oldest, "a:cr b:crf", 0, 1, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := Decide(Pool{
				Desired: test.desired, MaxSurge: intstr.Parse(test.surge), MaxUnavailable: intstr.Parse(test.unavailable),
				Policy: test.policy, Instances: instances(test.instances), Pending: test.pending,
			})
			if err != nil || got.Create != test.create || strings.Join(got.Delete, " ") != test.deleted {
				t.Errorf("got %+v, %v; want to create %d and delete %q", got, err, test.create, test.deleted)
			}
		})
	}
}

func TestDecideRefusesMalformedLimits(t *testing.T) {
	for _, pool := range []Pool{{MaxSurge: intstr.Parse("many")}, {MaxUnavailable: intstr.Parse("x%")}, {MaxSurge: intstr.Parse("-1")}, {Desired: -1}} {
		if decision, err := Decide(pool); err == nil {
			t.Errorf("%+v gave %+v", pool, decision)
		}
	}
}

func TestNextZones(t *testing.T) {
	existing := []Instance{{Zone: "1", Current: true}, {Zone: "2"}, {Zone: "3", Current: true, Deleting: true}}
	if diff := cmp.Diff([]string{"2", "3", "1", "2"}, NextZones([]string{"1", "2", "3"}, existing, 4)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"", ""}, NextZones(nil, existing, 2)); diff != "" {
		t.Error(diff)
	}
}

// world plays the user and Azure for one pool.
type world struct {
	*testing.T
	*rand.Rand
	pool Pool
	made int
	// The limits are worked out here, and not by the code under test.
	ceiling, floor int
}

func (w *world) edit() {
	w.pool.Desired = w.IntN(25)
	w.pool.Policy = []Policy{Oldest, Newest, Random}[w.IntN(3)]
	surge, unavailable := w.IntN(4), w.IntN(4)
	w.pool.MaxSurge, w.pool.MaxUnavailable = intstr.FromInt(surge), intstr.FromInt(unavailable)
	if percent := w.IntN(240); percent <= 120 {
		w.pool.MaxSurge, surge = intstr.Parse(fmt.Sprint(percent, "%")), (w.pool.Desired*percent+99)/100
	}
	if percent := w.IntN(200); percent <= 100 {
		w.pool.MaxUnavailable, unavailable = intstr.Parse(fmt.Sprint(percent, "%")), w.pool.Desired*percent/100
	}
	if surge+unavailable == 0 {
		w.pool.MaxUnavailable, unavailable = intstr.Parse("1%"), 1
	}
	w.ceiling, w.floor = w.pool.Desired+surge, w.pool.Desired-unavailable
}

func (w *world) changeModel() {
	for i := range w.pool.Instances {
		w.pool.Instances[i].Current = false
	}
}

func (w *world) disturb() {
	switch event, count := w.IntN(12), len(w.pool.Instances); {
	case event == 0:
		w.edit()
	case event == 1:
		w.changeModel()
	case count == 0:
	case event == 2:
		w.pool.Instances[w.IntN(count)].Failed = true
	case event == 3:
		w.pool.Instances[w.IntN(count)].Ready = false
	case event == 4:
		w.pool.Instances[w.IntN(count)].Marked = true
	case event == 5:
		w.pool.Instances = w.pool.Instances[1:] // An eviction.
	}
}

// advance lets each operation finish with the given chance.
func (w *world) advance(chance float64, nodesJoin bool) {
	w.pool.Instances = slices.DeleteFunc(w.pool.Instances, func(i Instance) bool { return i.Deleting && w.Float64() < chance })
	for i := range w.pool.Instances {
		if instance := &w.pool.Instances[i]; nodesJoin && instance.Current && !instance.Failed && w.Float64() < chance {
			instance.Ready = true
		}
	}
	for ; w.pool.Pending > 0 && w.Float64() < chance; w.pool.Pending-- {
		w.made++
		w.pool.Instances = append(w.pool.Instances, Instance{Name: fmt.Sprint(w.made), Created: time.Unix(int64(w.made/3), 0), Current: true})
	}
}

func (w *world) serving() (count int) {
	for _, instance := range w.pool.Instances {
		if instance.Ready && !instance.Deleting {
			count++
		}
	}
	return count
}

// step carries out one decision and checks the limits.
func (w *world) step() {
	decision, err := Decide(w.pool)
	shuffled := w.pool
	shuffled.Instances = slices.Clone(shuffled.Instances)
	w.Shuffle(len(shuffled.Instances), func(i, j int) {
		shuffled.Instances[i], shuffled.Instances[j] = shuffled.Instances[j], shuffled.Instances[i]
	})
	if again, _ := Decide(shuffled); err != nil || again.Create != decision.Create || !slices.Equal(again.Delete, decision.Delete) {
		w.Fatalf("got %+v, %v, and in another order %+v", decision, err, again)
	}

	before := w.serving()
	for _, name := range decision.Delete {
		i := slices.IndexFunc(w.pool.Instances, func(i Instance) bool { return i.Name == name && !i.Deleting })
		if i < 0 {
			w.Fatalf("deleted %s twice", name)
		}
		w.pool.Instances[i].Deleting = true
	}
	w.pool.Pending += decision.Create
	if decision.Create > 0 && len(w.pool.Instances)+w.pool.Pending > w.ceiling {
		w.Fatalf("went over %d: %+v", w.ceiling, w.pool)
	}
	if w.serving() < min(before, w.floor) {
		w.Fatalf("took ready instances from %d to %d, below %d", before, w.serving(), w.floor)
	}
}

func (w *world) settle(nodesJoin bool) {
	for range 120 {
		w.step()
		w.advance(1, nodesJoin)
	}
	if decision, _ := Decide(w.pool); decision.Create > 0 || len(decision.Delete) > 0 {
		w.Fatalf("did not end: %+v for %+v", decision, w.pool)
	}
}

func TestRolloutsKeepTheirLimitsAndEnd(t *testing.T) {
	for seed := range uint64(spectest.Seeds(300)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &world{T: t, Rand: rand.New(rand.NewPCG(seed, 0))}
			w.edit()
			for range w.IntN(100) {
				w.disturb()
				w.step()
				w.advance(0.6, true)
			}
			w.settle(true)
			unfinished := func(i Instance) bool { return !i.Current || !i.Ready || i.Failed }
			if len(w.pool.Instances) != w.pool.Desired || slices.ContainsFunc(w.pool.Instances, unfinished) {
				t.Fatalf("ended early: %+v", w.pool)
			}

			w.changeModel()
			w.settle(false)
			if w.serving() < w.floor {
				t.Fatalf("a model whose Nodes never join left %d ready, below %d", w.serving(), w.floor)
			}
		})
	}
}
