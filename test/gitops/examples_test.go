package gitops

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const keepGroup = infrav1.KeepResourceGroupAnnotation

func TestTheExamplesAreTheDefaultFlavor(t *testing.T) {
	for _, example := range []string{"flux", "argocd"} {
		r := clone(t, example)
		wanted, err := stack.Flavor{Namespace: namespace, Name: "prod", Variables: map[string]string{"CONTROL_PLANE_MACHINE_COUNT": "3", "KUBERNETES_VERSION": "v1.34.1"}}.Render()
		r.Expect(err).To(Succeed())
		for _, obj := range wanted {
			unstructured.RemoveNestedField(obj.Object, "spec", "template", "spec", "sshPublicKey") // It is empty.
		}
		r.Expect(r.read(r.manifests())).To(BeComparableTo(wanted), example)
	}
}

func TestThePatchAgainstPruningKeepsAnnotations(t *testing.T) {
	for example, exemption := range map[string]string{"flux": fluxGroup + "/prune", "argocd": "argocd.argoproj.io/sync-options"} {
		r := clone(t, example)
		r.set("AzureCluster/prod", "true", "metadata", "annotations", keepGroup)
		r.add(flavor(r.WithT, "aks", "aks")...)
		objects := r.build("clusters/prod")
		r.Expect(find(objects, "AzureCluster/prod").GetAnnotations()).To(HaveKeyWithValue(keepGroup, "true"), example)
		var exempt []string
		for _, obj := range objects {
			if obj.GetAnnotations()[exemption] != "" {
				exempt = append(exempt, nameOf(obj))
			}
		}
		r.Expect(exempt).To(ConsistOf(
			"Cluster/prod", "AzureCluster/prod", "AzureClusterIdentity/cluster-identity", "KubeadmControlPlane/prod-control-plane",
			"Cluster/aks", "AzureASOManagedCluster/aks", "AzureASOManagedControlPlane/aks",
		), example)
	}
}

func TestEveryKindThatOwnsResourcesHasAHealthRule(t *testing.T) {
	r := clone(t, "flux")
	rules, err := os.ReadFile(filepath.Join(r.root, "sync.yaml"))
	r.Expect(err).To(Succeed())
	crds, err := filepath.Glob("../../config/crd/bases/*.yaml")
	r.Expect(crds, err).NotTo(BeEmpty())
	for _, path := range crds {
		kind, _, _ := unstructured.NestedString(r.read(path)[0].Object, "spec", "names", "kind")
		// No one puts a pool's machines in Git, and the others have nothing in Azure.
		if kind == "AzureMachinePoolMachine" || kind == "AzureClusterIdentity" || strings.HasSuffix(kind, "Template") {
			continue
		}
		obj := &unstructured.Unstructured{}
		obj.SetGroupVersionKind(infrav1.GroupVersion.WithKind(kind))
		r.Expect(argoScript(obj)).NotTo(BeEmpty(), kind)
		r.Expect(string(rules)).To(MatchRegexp(`kind: ` + kind + `\b`))
	}
}
