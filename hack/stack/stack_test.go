package stack_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// s runs no manager, so that its tests see the stack alone.
var s *stack.Stack

func TestMain(m *testing.M) {
	gomega.SetDefaultEventuallyTimeout(2 * time.Minute)
	gomega.SetDefaultEventuallyPollingInterval(300 * time.Millisecond)
	var err error
	if s, err = stack.Start(context.Background(), stack.Options{NoManager: true, Kubeadm: true}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer s.Stop()
	m.Run()
}

const credential = `
apiVersion: v1
kind: Secret
metadata: {name: aso-credential}
stringData:
  AZURE_SUBSCRIPTION_ID: ` + stack.SubscriptionID + `
  AZURE_TENANT_ID: ` + stack.TenantID + `
  AZURE_CLIENT_ID: ` + stack.ClientID + `
  AZURE_CLIENT_SECRET: ` + stack.ClientSecret

func groupID(name string) string {
	return "/subscriptions/" + stack.SubscriptionID + "/resourceGroups/" + name
}

// apply applies documents in a namespace with ASO's credential, and returns the last.
func apply(t *testing.T, namespace, documents string) *unstructured.Unstructured {
	t.Helper()
	objects, err := stack.Decode([]byte(credential + "\n---\n" + documents))
	if err == nil {
		err = s.ApplyObjects(t.Context(), namespace, objects...)
	}
	if err != nil {
		t.Fatal(err)
	}
	last := objects[len(objects)-1]
	last.SetNamespace(namespace)
	return last
}

func group(name string) string {
	return "apiVersion: resources.azure.com/v1api20200601\nkind: ResourceGroup\nmetadata: {name: " + name + "}\nspec: {location: eastus}\n"
}

// readyReason reads the reason of an ASO object's only condition.
func readyReason(ctx context.Context, obj *unstructured.Unstructured) func() (string, error) {
	return func() (string, error) {
		err := s.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj)
		conditions, _, _ := unstructured.NestedSlice(obj.Object, "status", "conditions")
		if len(conditions) == 0 {
			return "", err
		}
		return fmt.Sprint(conditions[0].(map[string]any)["reason"]), err
	}
}

func TestResourceGroupGoesThroughASO(t *testing.T) {
	g, ctx := gomega.NewWithT(t), t.Context()
	obj := apply(t, "through", group("through"))
	g.Eventually(readyReason(ctx, obj)).Should(gomega.Equal("Succeeded"))
	g.Expect(s.Cloud.IDs(groupID("through"))).To(gomega.HaveLen(1))
	for _, request := range s.Cloud.Requests(groupID("through")) {
		g.Expect(request.UserAgent).To(gomega.ContainSubstring("aso-controller"))
	}

	g.Expect(s.Client.Delete(ctx, obj)).To(gomega.Succeed())
	g.Eventually(s.Cloud.IDs).WithArguments(groupID("through")).Should(gomega.BeEmpty())
	g.Eventually(func() error { return s.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj) }).Should(gomega.Satisfy(apierrors.IsNotFound))
	g.Expect(s.Cloud.Refused()).To(gomega.BeEmpty(), "a process tried to reach past loopback")
}

func TestOldVersionIsConverted(t *testing.T) {
	g, ctx := gomega.NewWithT(t), t.Context()
	vnet := apply(t, "old", group("old")+`---
apiVersion: network.azure.com/v1api20201101
kind: VirtualNetwork
metadata: {name: net}
spec: {location: eastus, owner: {name: old}, addressSpace: {addressPrefixes: [10.0.0.0/16]}}`)
	vnet.SetAPIVersion("network.azure.com/v20250301")
	g.Eventually(readyReason(ctx, vnet)).Should(gomega.Equal("Succeeded"))
	g.Expect(s.Cloud.IDs(groupID("old"))).To(gomega.ContainElement(gomega.HaveSuffix("/virtualNetworks/net")))
}

// The stack's list of kinds and slimaso's are written apart; a version that ASO does not serve fails here.
func TestASODefaultsEveryInstalledVersion(t *testing.T) {
	g, ctx := gomega.NewWithT(t), t.Context()
	var crds apiextensionsv1.CustomResourceDefinitionList
	g.Expect(s.Client.List(ctx, &crds, client.MatchingLabels{"app.kubernetes.io/name": "azure-service-operator"})).To(gomega.Succeed())
	g.Expect(crds.Items).NotTo(gomega.BeEmpty())
	for _, crd := range crds.Items {
		g.Expect(crd.Labels).To(gomega.HaveKey("clusterctl.cluster.x-k8s.io"))
		for _, version := range crd.Spec.Versions {
			if strings.HasSuffix(version.Name, "storage") {
				continue
			}
			obj := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{}}}
			obj.SetAPIVersion(crd.Spec.Group + "/" + version.Name)
			obj.SetKind(crd.Spec.Names.Kind)
			obj.SetNamespace("default")
			obj.SetName("empty")
			// The schema refuses an empty spec, but only after the defaulting webhook has answered.
			g.Expect(s.Client.Create(ctx, obj, client.DryRunAll)).To(gomega.Satisfy(apierrors.IsInvalid), "%s %s", crd.Name, version.Name)
		}
	}
}

func TestGarbageAndNamespacesAreCollected(t *testing.T) {
	g, ctx := gomega.NewWithT(t), t.Context()
	gone := func(obj client.Object) func() bool {
		return func() bool { return apierrors.IsNotFound(s.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj)) }
	}
	owner := apply(t, "garbage", "{apiVersion: v1, kind: ConfigMap, metadata: {name: owner}}")
	g.Expect(s.Client.Get(ctx, client.ObjectKeyFromObject(owner), owner)).To(gomega.Succeed())
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: "garbage", Name: "child", OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())},
	}}
	g.Expect(s.Client.Create(ctx, child)).To(gomega.Succeed())
	g.Expect(s.Client.Delete(ctx, owner)).To(gomega.Succeed())
	g.Eventually(gone(child)).Should(gomega.BeTrue())

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "garbage"}}
	g.Expect(s.Client.Delete(ctx, namespace)).To(gomega.Succeed())
	g.Eventually(gone(namespace)).Should(gomega.BeTrue())
}

func TestWorkResumesAfterRestarts(t *testing.T) {
	g, ctx := gomega.NewWithT(t), t.Context()
	for _, p := range []*stack.Process{s.APIServer, s.ASO} {
		before := p.PID()
		g.Expect(p.Restart(ctx)).To(gomega.Succeed())
		g.Expect(p.PID()).NotTo(gomega.BeElementOf(0, before))
	}
	g.Eventually(readyReason(ctx, apply(t, "restarts", group("restarts")))).Should(gomega.Equal("Succeeded"))
}

func TestChangedInputWakesASO(t *testing.T) {
	g := gomega.NewWithT(t)
	const address = "{apiVersion: v1, kind: ConfigMap, metadata: {name: address}, data: {ip: %s}}\n"
	obj := apply(t, "inputs", fmt.Sprintf(address, "10.0.0.1")+"---\n"+group("inputs")+`---
apiVersion: network.azure.com/v1api20240601
kind: PrivateDnsZone
metadata: {name: zone}
spec: {azureName: example.test, location: global, owner: {name: inputs}}
---
apiVersion: network.azure.com/v1api20240601
kind: PrivateDnsZonesARecord
metadata: {name: api}
spec: {owner: {name: zone}, ttl: 60, aRecords: [{ipv4AddressFromConfig: {name: address, key: ip}}]}`)
	inAzure := func() string {
		record, _ := s.Cloud.Get(groupID("inputs") + "/providers/Microsoft.Network/privateDnsZones/example.test/A/api")
		return record.String("properties.aRecords.ipv4Address")
	}
	// ASO drops a wake-up that comes while its write is in flight.
	g.Eventually(readyReason(t.Context(), obj)).Should(gomega.Equal("Succeeded"))
	g.Expect(inAzure()).To(gomega.Equal("10.0.0.1"))
	apply(t, "inputs", fmt.Sprintf(address, "10.0.0.2"))
	g.Eventually(inAzure).Should(gomega.Equal("10.0.0.2"))
}
