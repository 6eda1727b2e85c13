package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/bench/measure"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

func TestTheManagerLinksNoAzureClient(t *testing.T) {
	g := NewWithT(t)
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../../cmd/manager").Output()
	g.Expect(string(packages), err).To(ContainSubstring("azure-service-operator"))
	g.Expect(string(packages)).NotTo(Or(ContainSubstring("azidentity"), ContainSubstring("sdk/resourcemanager")))
}

// spanLog is an OTLP receiver.
type spanLog struct {
	mutex sync.Mutex
	// spans holds "service.name/span name".
	spans map[string]bool
	raw   strings.Builder
}

func (l *spanLog) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	request := &collector.ExportTraceServiceRequest{}
	if err != nil || r.URL.Path != "/v1/traces" || proto.Unmarshal(body, request) != nil {
		http.Error(w, "not OTLP", http.StatusBadRequest)
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.raw.Write(body)
	for _, resource := range request.GetResourceSpans() {
		service := ""
		for _, attribute := range resource.GetResource().GetAttributes() {
			if attribute.GetKey() == "service.name" {
				service = attribute.GetValue().GetStringValue()
			}
		}
		for _, scope := range resource.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				l.spans[service+"/"+span.GetName()] = true
			}
		}
	}
}

func (l *spanLog) has(name string) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.spans[name] && !holdsSecret(l.raw.String())
}

func (f *fixture) scrape() (string, error) { return f.scrapeOf(f.Manager) }

func (f *fixture) scrapeOf(manager *stack.Process) (string, error) {
	page, err := measure.Fetch(f.ctx, http.DefaultClient, manager.MetricsURL)
	return string(page), err
}

func testOperating(t *testing.T) {
	spans := &spanLog{spans: map[string]bool{}}
	receiver := httptest.NewServer(spans)
	t.Cleanup(receiver.Close)
	f := newSerialFixture(t, alone)
	f.runManager("", []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + receiver.URL, "OTEL_SERVICE_NAME=tested"}, "--namespace="+f.namespace,
		// These are the arguments of CAPZ's own Deployment, and the flags that it has and we ignore.
		"--leader-elect", "--leader-election-namespace="+stack.ManagerNamespace, "--v=4", "--enable-tracing", "--reconcile-timeout=90m", "--debouncing-timer=10s",
		"--feature-gates=MachinePool=true,AKSResourceHealth=false,EdgeZone=false,ASOAPI=true,APIServerILB=false")

	// The leader serves a cluster, and counts what it does.
	c := f.newSmallCluster("seen", withRules(rule("web", 300, "443"))).up()
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: stack.ManagerNamespace, Name: "controller-leader-election-capz"}}
	f.Expect(f.read(lease)).To(Succeed())
	m := c.newWorker("seen-worker")
	f.Cloud.Inject(azuresim.Fault{Prefix: m.vmID(), Method: "PUT", Status: 409, Code: "SkuNotAvailable"})
	f.awaitNotReady(m.submit().azure, "SkuNotAvailable")
	f.edit(c.azure, func() { c.azure.Spec.NetworkSpec.Subnets[0].SecurityGroup.SecurityRules = nil })
	f.awaitReady(c.azure)
	f.edit(c.capi, func() { pauseByAnnotation(c.capi, true) })
	for _, series := range []string{
		`capaso_paused_clusters 1`,
		`capaso_azure_resources{kind="VirtualNetworksSubnet",ownership="created",state="ready"} 1`,
		`capaso_azure_resources{kind="VirtualMachine",ownership="probing",state="failed"} 1`,
		`capaso_errors_total{code="SkuNotAvailable",kind="AzureMachine"} 1`,
		`capaso_stalled_objects{cluster="seen",kind="AzureMachine",namespace="` + f.namespace + `",reason="SkuNotAvailable"} 1`,
		`capaso_orphans_deleted_total{kind="NetworkSecurityGroupsSecurityRule"} 1`,
		`capaso_time_to_ready_seconds_count{kind="AzureCluster"} 1`,
	} {
		f.Eventually(f.scrape).Should(ContainSubstring("\n" + series + "\n"))
	}
	for _, span := range []string{"reconcile AzureCluster", "reconcile subnets", "prune security-rules", "pause vm"} {
		f.Eventually(spans.has).WithArguments("tested/"+span).Should(BeTrue(), span)
	}

	// Deleting one of the provider's CRDs deletes its objects, and nothing in Azure.
	f.edit(c.capi, func() { pauseByAnnotation(c.capi, false) })
	running := c.newWorker("seen-running").up()
	f.remove(crdNamed("azuremachines." + infrav1.GroupVersion.Group))
	f.awaitNotReady(running.azure, "False CRDDeleted", "annotate AzureMachine seen-running with "+infrav1.AzureResourcesAnnotation)
	f.edit(running.azure, func() { annotate(running.azure, infrav1.AzureResourcesAnnotation, infrav1.KeepResources) })
	f.awaitGone(running.azure)
	f.Expect(f.writesSince(f.began, f.account)).NotTo(ContainElement(MatchRegexp("DELETE.*seen-running")))
	f.Expect(f.leaks()).To(BeEmpty())

	// Without one of ASO's CRDs, it does not start, and says why.
	crd := crdNamed("bastionhosts.network.azure.com")
	f.Manager.Kill()
	f.remove(crd)
	f.awaitGone(crd)
	f.Expect(f.Manager.Start(f.ctx)).NotTo(Succeed())
	f.Expect(f.Manager.Tail(5)).To(And(ContainSubstring("BastionHost.network.azure.com"), ContainSubstring("--crd-pattern='network.azure.com/BastionHost'")))
	expectCheckFindsWhatCAPZLeft(c)
}
