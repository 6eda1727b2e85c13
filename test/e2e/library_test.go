package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

// build compiles a command of this module, with further arguments for go build.
func build(t *testing.T, pkg string, args ...string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), filepath.Base(pkg))
	command := exec.CommandContext(t.Context(), "go", append(append([]string{"build", "-ldflags=-s -w", "-o", binary}, args...), pkg)...)
	command.Dir = "../.."
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, output)
	}
	return binary
}

func TestAnotherOperatorCanUseTheEngine(t *testing.T) {
	f := newFixture(t, calm)
	operator := exec.CommandContext(f.ctx, build(t, "./examples/operator"))
	operator.Env = append(f.Env(), "KUBECONFIG="+f.Kubeconfig)
	f.Expect(operator.Start()).To(Succeed())
	t.Cleanup(func() { f.Expect(operator.Wait()).To(MatchError(ContainSubstring("killed"))) })

	config := &corev1.ConfigMap{ObjectMeta: f.meta("example"), Data: map[string]string{"subscription": f.subscription, "credential": "aso"}}
	config.Labels = map[string]string{"example.com/network": ""}
	f.create(config, f.asoCredential("aso"))
	status := func() (string, error) { err := f.read(config); return config.Annotations["example.com/status"], err }
	vnet := func(name string) string {
		return f.account + "/resourceGroups/example/providers/Microsoft.Network/virtualNetworks/" + name
	}
	f.Eventually(status).Should(Equal("Ready: 0 ready"), "hooks run with no specs too")

	// Every spec is tried, and a failure outranks the rest without hiding them.
	mend := f.Cloud.Inject(azuresim.Fault{Prefix: vnet("aa"), Method: "PUT", Status: 403, Code: "RequestDisallowedByPolicy"})
	release := f.Cloud.Hold(vnet("bb"))
	f.edit(config, func() {
		config.Data["vnet.aa"], config.Data["vnet.bb"], config.Data["vnet.cc"] = "10.0.0.0/16", "10.1.0.0/16", "10.2.0.0/16"
	})
	f.Eventually(status).Should(MatchRegexp(`^RequestDisallowedByPolicy: 1 ready\nVirtualNetwork aa: .*\nVirtualNetwork bb: creating$`))
	mend()
	release()
	f.edit(config, func() { config.Data["vnet.aa"] = "10.9.0.0/16" })
	f.Eventually(status).Should(Equal("Ready: 3 ready"))

	// A list that came with an error prunes nothing.
	since := time.Now()
	f.edit(config, func() { config.Data["vnet.aa"] = ""; delete(config.Data, "vnet.cc") })
	f.Eventually(status).Should(ContainSubstring("data.vnet.aa is empty"))
	f.Consistently(func() []string { return f.writesSince(since, f.account) }).Should(BeEmpty())
	f.edit(config, func() { config.Data["vnet.aa"] = "10.9.0.0/16" })
	f.Eventually(status).Should(Equal("Ready: 2 ready"))
	f.Expect(f.writesSince(since, f.account)).To(ConsistOf("DELETE virtualNetworks/cc"))

	f.edit(config, func() { annotate(config, "example.com/paused", "") })
	f.Eventually(status).Should(Equal("Ready: 2 paused"))
	f.Expect(f.policies()).To(HaveEach("skip"))

	// Deleting straight from a pause must not leave the resources behind.
	release = f.Cloud.Inject(azuresim.Fault{Prefix: f.account, Type: azuresim.TypeResourceGroup, Effect: azuresim.HoldOperation})
	since = time.Now()
	f.remove(config)
	f.edit(config, func() { delete(config.Annotations, "example.com/paused") })
	f.Eventually(status).Should(HavePrefix("Progressing: all deleted"))
	release()
	f.awaitGone(config)
	f.Expect(f.writesSince(since, f.account)).To(HaveEach(HavePrefix("DELETE")))
	f.expectNothingLeft()
}
