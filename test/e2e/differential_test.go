package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/plan"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/tree"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
)

// Each seed is one edit of one of the fleet's clusters, after those of the seeds before it. CAPASO_SEEDS=1-60 runs a range.
func TestPlansComeTrue(t *testing.T) {
	t.Parallel()
	var first, last int
	_, err := fmt.Sscanf(cmp.Or(os.Getenv("CAPASO_SEEDS"), "1-4"), "%d-%d", &first, &last)
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "write CAPASO_SEEDS as FIRST-LAST")
	byShape := map[string][]int{}
	for seed := first; seed <= last; seed++ {
		name := fleetTurns[seed%len(fleetTurns)]
		byShape[name] = append(byShape[name], seed)
	}
	for name, seeds := range byShape {
		t.Run(name, func(t *testing.T) { editAtRandom(newFixture(t, calm), fleetShapes[name], seeds) })
	}
}

// repository holds manifests by "Kind/name".
type repository map[string]azuresim.Document

func (r repository) objects() (all []*unstructured.Unstructured) {
	// What is referred to comes first, and the Cluster last.
	rank := func(key string) int {
		return slices.Index([]string{"ClusterClass", "Machine", "MachineDeployment", "MachinePool", "Cluster"}, path.Dir(key))
	}
	for _, key := range slices.SortedFunc(maps.Keys(r), func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) }) {
		all = append(all, &unstructured.Unstructured{Object: r[key].Clone()})
	}
	return all
}

func (r repository) add(objects ...*unstructured.Unstructured) repository {
	for _, obj := range objects {
		r[obj.GetKind()+"/"+obj.GetName()] = azuresim.Document(obj.Object).Clone()
	}
	return r
}

func (f *fixture) saved(r repository) string {
	text, err := json.Marshal(r.objects())
	file := filepath.Join(f.t.TempDir(), "repository.json")
	f.Expect(cmp.Or(err, os.WriteFile(file, text, 0o600))).To(Succeed())
	return file
}

func editAtRandom(f *fixture, shape fleetShape, seeds []int) {
	running := shape.start(f)
	f.Expect(f.ApplyObjects(f.ctx, f.namespace, running.objects()...)).To(Succeed())
	f.awaitRest()
	since, ids := time.Now(), f.everything()
	for _, seed := range seeds {
		random, next := rand.New(rand.NewPCG(uint64(seed), 0)), repository{}.add(running.objects()...)
		name := slices.Sorted(maps.Keys(shape.edits))[random.IntN(len(shape.edits))]
		shape.edits[name](next, editor{random, seed})

		var plans [2]plan.Plan
		for i, source := range []string{"--from=" + f.saved(running), "--prune"} {
			output, _ := f.capaso("", "plan", "-n", f.namespace, "-f", f.saved(next), "-o", "json", source)
			f.Expect(json.Unmarshal([]byte(output), &plans[i])).To(Succeed())
		}
		// Anyone may have scaled a deployment whose file had no size, so the plan from files rightly doubts the one that it assumes.
		plans[0].Changes = slices.DeleteFunc(plans[0].Changes, func(change plan.Change) bool {
			return change.Action == plan.Unknown && change.Kind == "MachineDeployment" && running["MachineDeployment/"+change.Name].Object("spec")["replicas"] == nil
		})
		f.Expect(f.ApplyObjects(f.ctx, f.namespace, next.objects()...)).To(Succeed())
		for _, obj := range slices.Backward(running.objects()) {
			if obj.SetNamespace(f.namespace); next[obj.GetKind()+"/"+obj.GetName()] == nil {
				f.remove(obj)
			}
		}
		about := fmt.Sprintf("seed %d, %s: %+v", seed, name, plans[0].Changes)
		f.Eventually(func() []string { return mismatches(plans[0], f.effects(since, ids)) }).Should(BeEmpty(), about)
		f.awaitRest()
		effects := f.effects(since, ids)
		f.Expect(mismatches(plans[0], effects)).To(BeEmpty(), about)
		f.Expect(mismatches(plans[1], effects)).To(BeEmpty(), "%s; against the cluster: %+v", about, plans[1].Changes)
		f.Expect(plans[1].Changes).NotTo(ContainElement(HaveField("NumberAssumed", true)))
		f.t.Logf("seed %d, %s: %d effects, as planned", seed, name, len(effects))
		running, since, ids = next, time.Now(), f.everything()
	}
}

// awaitRest waits until the namespace's one cluster has all its machines, and Azure is quiet.
func (f *fixture) awaitRest() {
	f.t.Helper()
	atRest := func(g Gomega) {
		clusters := &clusterv1.ClusterList{}
		g.Expect(f.Client.List(f.ctx, clusters, client.InNamespace(f.namespace))).To(Succeed())
		root, err := tree.Read(f.ctx, f.Client, client.ObjectKeyFromObject(&clusters.Items[0]))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(root.Children).To(HaveEach(HaveField("State", tree.Ready)))
		// A MachinePool's count of ready machines can lag for minutes, and the tree has shown that its own are ready.
		for kind, ready := range map[string]string{"MachineDeployment": "status.readyReplicas", "MachinePool": "status.replicas"} {
			fleets, err := render.List(f.ctx, f.Client, clusterv1.GroupVersion.WithKind(kind), client.InNamespace(f.namespace))
			g.Expect(err).NotTo(HaveOccurred())
			for _, item := range fleets {
				fleet := azuresim.Document(item.Object).Clone()
				g.Expect(fleet.Int("status.observedGeneration")).To(Equal(fleet.Int("metadata.generation")), item.GetName())
				g.Expect([]int{fleet.Int("status.replicas"), fleet.Int(ready)}).To(HaveEach(fleet.Int("spec.replicas")), item.GetName())
			}
		}
	}
	f.Eventually(atRest).WithPolling(time.Second).Should(Succeed())
	f.awaitQuiet()
	f.Eventually(atRest).Should(Succeed())
}

// everything returns the subscription's Azure IDs. In place of what AKS makes for itself it has the nodes, each with its version.
func (f *fixture) everything() []string {
	ids := slices.DeleteFunc(f.Cloud.IDs(f.account), func(id string) bool { return strings.Contains(strings.ToLower(id), "/resourcegroups/mc_") })
	for _, cluster := range f.Cloud.ManagedClusters() {
		for _, node := range cluster.Nodes {
			if strings.HasPrefix(cluster.ID, f.account) {
				ids = append(ids, fmt.Sprintf("/nodes/shop-%s/%s-%s", node.Labels[aks.PoolLabel], path.Base(node.ID), node.Version))
			}
		}
	}
	return ids
}

// effects returns "create ID", "update ID" and "delete ID" for all that has happened in Azure, in lower case.
// A disk comes and goes as a part of its VM.
func (f *fixture) effects(since time.Time, had []string) []string {
	lower := func(ids []string) sets.Set[string] {
		return sets.New(strings.Fields(strings.ToLower(strings.Join(ids, " ")))...)
	}
	before, after, written := lower(had), lower(f.everything()), sets.New[string]()
	for _, request := range f.Cloud.Requests(f.account) {
		if request.IsWrite() && request.Method != "POST" && request.Time.After(since) {
			written.Insert(strings.ToLower(request.ID))
		}
	}
	var all []string
	for _, id := range sets.List(before.Union(after).Union(written)) {
		switch {
		case before.Has(id) && after.Has(id) && written.Has(id):
			all = append(all, "update "+id)
		case before.Has(id) && after.Has(id), strings.Contains(id, "/disks/"):
		case before.Has(id):
			all = append(all, "delete "+id)
		case after.Has(id):
			all = append(all, "create "+id)
		default:
			all = append(all, "create "+id, "delete "+id)
		}
	}
	return all
}

// pattern matches a name in lower case, with the parts that are known later: Cluster API's, or a role assignment's.
func pattern(name string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(strings.ToLower(name)), regexp.QuoteMeta(render.Later), `(\w{5}(-\w{5})?|[-0-9a-f]{36})`)
}

var lastNumber = regexp.MustCompile(`-\d+$`)

// mismatches returns what the plan has and Azure did not see, and the other way round.
func mismatches(p plan.Plan, effects []string) (faults []string) {
	effects = slices.Clone(effects)
	take := func(action plan.Action, id string, most int) (taken int) {
		matches := regexp.MustCompile("^" + string(action) + " " + id + "$").MatchString
		effects = slices.DeleteFunc(effects, func(effect string) bool {
			if taken < most && matches(effect) {
				taken++
				return true
			}
			return false
		})
		return taken
	}
	expect := func(action plan.Action, id string, count int) {
		if taken := take(action, id, count); taken < count {
			faults = append(faults, fmt.Sprintf("missing: %d of %s %s", count-taken, action, id))
		}
	}
	var rolls []plan.Change
	for _, change := range p.Changes {
		switch {
		case change.Action == plan.Skip:
		case change.Action == plan.Roll:
			rolls = append(rolls, change)
		case change.Kind == "ScaleSetInstance":
			expect(change.Action, ".*/"+pattern(path.Dir(change.Name))+`/virtualmachines/\d+`, change.Count)
		case change.Kind == "Node":
			expect(change.Action, "/nodes/"+path.Dir(change.Name)+"/.*", change.Count)
		case change.ID == "": // An entry has none, but its type ends as its kind does.
			expect(change.Action, ".*"+pattern(change.Kind[len(change.Kind)-5:len(change.Kind)-1])+`\w+/`+pattern(change.Name), change.Count)
		case change.NumberAssumed:
			expect(change.Action, lastNumber.ReplaceAllLiteralString(pattern(change.ID), `-\d+`), change.Count)
		default:
			expect(change.Action, pattern(change.ID), change.Count)
		}
	}
	for _, roll := range rolls {
		machine := pattern(roll.Name + "-" + render.Later)
		for _, action := range []plan.Action{plan.Create, plan.Delete} {
			expect(action, ".*/(virtualmachines/"+machine+"|"+pattern(roll.Name)+`/virtualmachines/\d+|nodes/`+pattern(roll.Name)+"/.*)", roll.Count)
			take(action, ".*/(networkinterfaces|inboundnatrules)/"+machine+"(-nic)?", 2*roll.Count)
			take(action, ".*/virtualmachines/"+machine+"/extensions/.*", roll.Count)
		}
		// A Uniform set makes the new instances.
		take(plan.Update, ".*/virtualmachinescalesets/"+pattern(roll.Name), 1)
	}
	for _, effect := range effects {
		faults = append(faults, "extra: "+effect)
	}
	return faults
}
