package stack_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

func TestManagersRunUnderTheirOwnRole(t *testing.T) {
	g, ctx := gomega.NewWithT(t), t.Context()
	own, err := stack.Start(ctx, stack.Options{AuditLog: true, ManagerArgs: []string{"--namespace=default"}})
	g.Expect(err).NotTo(gomega.HaveOccurred())
	t.Cleanup(own.Stop)
	g.Eventually(os.ReadFile).WithArguments(own.AuditLogPath).Should(gomega.And(
		gomega.ContainSubstring(stack.ManagerUser), gomega.ContainSubstring("/namespaces/default/azureclusters")))

	second, err := own.StartManager(ctx, "second", "--namespace=other")
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Eventually(os.ReadFile).WithArguments(own.AuditLogPath).Should(gomega.ContainSubstring("/namespaces/other/azureclusters"))
	g.Expect(http.Get(second.MetricsURL)).To(gomega.HaveHTTPBody(gomega.ContainSubstring("process_resident_memory_bytes")))

	config, err := clientcmd.BuildConfigFromFlags("", own.Dir+"/manager.kubeconfig")
	g.Expect(err).NotTo(gomega.HaveOccurred())
	asManager, err := client.New(config, client.Options{})
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect(asManager.List(ctx, &corev1.PodList{})).To(gomega.Satisfy(apierrors.IsForbidden))

	own.Stop()
	for _, p := range []*stack.Process{own.Manager, second, own.ASO, own.APIServer} {
		g.Expect(p.PID()).To(gomega.BeZero(), p.Name)
	}
}
