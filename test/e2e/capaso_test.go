package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/plan"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

var capasoProgram = sync.OnceValues(func() (string, error) {
	program, err := filepath.Abs("../../bin/capaso")
	if err != nil {
		return "", err
	}
	if output, err := exec.Command("go", "build", "-o", program, "../../cmd/capaso").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return program, nil
})

func (f *fixture) capasoCommand(args ...string) *exec.Cmd {
	f.t.Helper()
	program, err := capasoProgram()
	f.Expect(err).NotTo(HaveOccurred())
	cmd := exec.CommandContext(f.ctx, program, args...)
	cmd.Env = append(f.Env(), "KUBECONFIG="+f.Kubeconfig)
	return cmd
}

// capaso returns the output and the exit code of a run that has no error.
func (f *fixture) capaso(stdin string, args ...string) (string, int) {
	f.t.Helper()
	var stderr bytes.Buffer
	cmd := f.capasoCommand(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	output, err := cmd.Output()
	f.Expect(cmd.ProcessState.ExitCode()).To(BeElementOf(0, 2, 3), "capaso %s: %v: %s", args, err, &stderr)
	return string(output), cmd.ProcessState.ExitCode()
}

// planned plans against the live cluster, and holds that the files which are running give the same plan.
func (f *fixture) planned(running, next string, wantCode int) plan.Plan {
	f.t.Helper()
	from := filepath.Join(f.t.TempDir(), "running.yaml")
	f.Expect(os.WriteFile(from, []byte(running), 0o600)).To(Succeed())
	var plans [2]plan.Plan
	for i, source := range []string{"--from=" + from, "--prune"} {
		output, code := f.capaso(next, "plan", "-n", f.namespace, "-f", "-", "-o", "json", source)
		f.Expect(code).To(Equal(wantCode), output)
		f.Expect(json.Unmarshal([]byte(output), &plans[i])).To(Succeed())
	}
	for i := range plans[0].Changes {
		plans[0].Changes[i].NumberAssumed = false // The cluster knows the number, and it has to be the same.
	}
	f.Expect(plans[1].Changes).To(Equal(plans[0].Changes))
	return plans[0]
}

var generatedName = regexp.MustCompile(`shop-md-[a-z0-9]{5}-[a-z0-9]{5}`)

// foreseen replaces the names that Cluster API makes up with what capaso shows for them.
func foreseen(text string) string {
	return generatedName.ReplaceAllString(text, "shop-md-"+render.Later)
}

func TestCapasoForetellsWhatAzureSees(t *testing.T) {
	f := newFixture(t, calm)
	file, err := os.ReadFile("../../cmd/capaso/testdata/shop.yaml")
	f.Expect(err).NotTo(HaveOccurred())
	running := strings.ReplaceAll(string(file), "00000000-0000-0000-0000-000000000001", f.subscription)
	c := f.newCluster("shop").withNodes()
	settled := func() {
		f.awaitReady(c.azure, &infrav1.AzureMachinePool{ObjectMeta: f.meta("shop-pool")})
		f.Eventually(func(g Gomega) {
			list := &infrav1.AzureMachineList{}
			g.Expect(f.Client.List(f.ctx, list, client.InNamespace(f.namespace))).To(Succeed())
			g.Expect(list.Items).To(And(HaveLen(2), HaveEach(HaveField("Status.Ready", true))))
		}).Should(Succeed())
		f.awaitQuiet()
	}

	f.Expect(f.Apply(f.ctx, f.namespace, []byte(running))).To(Succeed())
	watch, watched := f.capasoCommand("tree", "shop", "-n", f.namespace, "--watch"), gbytes.NewBuffer()
	watch.Stdout, watch.Stderr = watched, watched
	f.Expect(watch.Start()).To(Succeed())
	settled()

	// render names every resource, and knows which are sealed.
	output, _ := f.capaso(running, "render", "-n", f.namespace, "-f", "-", "-o", "json")
	rendered := &unstructured.UnstructuredList{}
	f.Expect(rendered.UnmarshalJSON([]byte(output))).To(Succeed())
	writes := map[string]string{}
	var wanted, found []string
	for _, obj := range rendered.Items {
		id := obj.GetAnnotations()[genruntime.ResourceIDAnnotation]
		count, _ := strconv.Atoi(obj.GetAnnotations()["capaso/count"])
		wanted, writes[id] = append(wanted, slices.Repeat([]string{id}, count)...), obj.GetAnnotations()["capaso/writes"]
	}
	objects, err := kinds.List(f.ctx, f.Client, client.InNamespace(f.namespace))
	f.Expect(err).NotTo(HaveOccurred())
	for _, obj := range objects {
		// A scale set is sealed too, but opened again for each change.
		if id := foreseen(asoservice.AzureID(obj)); !strings.Contains(id, "/virtualMachineScaleSets/") {
			f.Expect(writes[id] == "once").To(Equal(asoservice.StateOf(obj) == asoservice.Sealed), id)
		}
	}
	for _, request := range f.Cloud.Requests(f.account) {
		if id := foreseen(request.ID); request.IsWrite() && !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	f.Expect(found).To(ConsistOf(wanted))
	f.Expect(f.planned(running, running, 0).Changes).To(BeEmpty())

	output, _ = f.capaso("", "tree", "shop", "-n", f.namespace)
	t.Log("\n" + output)
	f.Expect(output).To(MatchRegexp(`AzureMachine shop-cp +Ready\n(.*\n)*?│ +[├└]─VirtualMachine shop-cp +Ready +sealed\n`))
	f.Eventually(watched).Should(gbytes.Say(`VirtualMachine shop-cp +Ready +sealed`))

	// What plan refuses, the API server refuses.
	moved := strings.Replace(running, "resourceGroup: shop", "resourceGroup: other", 1)
	f.Expect(f.planned(running, moved, 3).Changes).To(ConsistOf(HaveField("Details", ConsistOf(ContainSubstring("spec.resourceGroup")))))
	f.Expect(f.Apply(f.ctx, f.namespace, []byte(moved))).To(MatchError(ContainSubstring("spec.resourceGroup")))

	// A group that the files lack is deleted only with --prune.
	poolless, _, _ := strings.Cut(running, "---\napiVersion: cluster.x-k8s.io/v1beta2\nkind: MachinePool\n")
	f.Expect(f.planned(running, poolless, 2).Changes).To(And(
		HaveEach(HaveField("Action", plan.Delete)), ContainElement(HaveField("Kind", "VirtualMachineScaleSet"))))
	output, code := f.capaso(poolless, "plan", "-n", f.namespace, "-f", "-")
	f.Expect(code).To(BeZero(), output)

	apply := func(edits ...string) {
		next := strings.NewReplacer(edits...).Replace(running)
		var want []string
		for _, change := range f.planned(running, next, 2).Changes {
			resource := path.Base(path.Dir(change.ID)) + "/" + path.Base(change.ID)
			switch change.Action {
			case plan.Create, plan.Update:
				want = append(want, slices.Repeat([]string{"PUT " + resource}, change.Count)...)
			case plan.Delete:
				want = append(want, slices.Repeat([]string{"DELETE " + resource}, change.Count)...)
			case plan.Roll:
				for _, method := range []string{"PUT ", "DELETE "} {
					name := change.Name + "-" + render.Later
					want = append(want, slices.Repeat([]string{method + "virtualMachines/" + name, method + "networkInterfaces/" + name + "-nic"}, change.Count)...)
				}
			}
		}
		since := time.Now()
		f.Expect(f.Apply(f.ctx, f.namespace, []byte(next))).To(Succeed())
		seen := func() []string {
			return strings.Split(foreseen(strings.Join(f.writesSince(since, f.account), "\n")), "\n")
		}
		f.Eventually(seen).Should(ContainElements(want))
		settled()
		f.Expect(seen()).To(ConsistOf(want))
		running = next
	}
	apply("team: web", "team: payments")
	apply(
		"    - {name: spare, role: node}\n", "",
		"{name: mail, description: mail, priority: 301", "{name: mail2, description: mail, priority: 302",
		"name: shop-small # in use", "name: shop-large",
	)

	c.down()
	f.Expect(watch.Wait()).To(Succeed(), "tree --watch ends with the cluster")
}

func TestCapasoSeesDriftAndWhatAPauseHoldsBack(t *testing.T) {
	f := newFixture(t, rough)
	rule := func(name string, priority int32) infrav1.SecurityRule {
		return infrav1.SecurityRule{Name: name, Description: name, Protocol: "Tcp", Direction: "Inbound", Priority: priority,
			Source: "*", SourcePorts: "*", Destination: "*", DestinationPorts: "443"}
	}
	c := f.newSmallCluster("held", withRules(rule("old", 300))).up()
	f.awaitQuiet()
	f.edit(c.capi, func() { c.capi.Spec.Paused = new(true) })
	f.Eventually(f.condition(c.azure, clusterv1.PausedCondition)).Should(HavePrefix("True"))
	vnet := c.networkID("virtualNetworks/held-vnet")
	f.Expect(f.Cloud.Update(vnet, func(vnet azuresim.Document) { vnet.Set("tags.Name", "another") })).To(Succeed())
	f.refresh(vnet)
	f.edit(c.azure, func() { withRules(rule("new", 301))(&c.azure.Spec) })

	const unpaused = "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: held}, spec: {paused: false}}"
	var output string
	f.whileUp(func() { output, _ = f.capaso(unpaused, "plan", "-n", f.namespace, "-f", "-", "-o", "json") })
	var p plan.Plan
	f.Expect(json.Unmarshal([]byte(output), &p)).To(Succeed())
	f.Expect(p.Changes).To(And(HaveEach(HaveField("Paused", true)), ContainElement(HaveField("Details", ConsistOf(HavePrefix("tags.Name differs in Azure"))))))
	p.Changes = slices.DeleteFunc(p.Changes, func(change plan.Change) bool { return change.Action == plan.Unknown })
	f.Expect(p.Changes).To(HaveLen(3), output)

	lost := f.newSmallCluster("lost", func(spec *infrav1.AzureClusterSpec) { spec.IdentityRef.Name = "nobody" }).submit()
	f.awaitNotReady(lost.azure, "nobody")
	f.whileDown(func() {
		output, _ = f.capaso("", "tree", "-A")
		f.Expect(output).To(MatchRegexp(`(?s)%s +lost +IdentityNotFound +0/1 +AzureCluster lost .*\n%[1]s +held +Paused`, f.namespace))
		output, _ = f.capaso("", "tree", "held", "-n", f.namespace)
		f.Expect(output).To(MatchRegexp(`ASO's objects cannot be read.*\n.*AzureCluster held +Paused`))
	}, f.ASO)

	since, ids := time.Now(), f.everything()
	f.edit(c.capi, func() { c.capi.Spec.Paused = nil })
	f.awaitReady(c.azure)
	f.Eventually(func() []string { return mismatches(p, f.effects(since, ids)) }).Should(BeEmpty())
}
