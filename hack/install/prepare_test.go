package install

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const (
	// lastRelease is the commit that the upgrade starts from.
	lastRelease = "a6e7b5f"
	// The test publishes that commit as lastVersion, and the working tree as both of the others.
	lastVersion, thisVersion, nextVersion = "v0.1.0", "v0.1.1", "v0.1.2"

	providerImage = "ghcr.io/clusterapiprovideraso/cluster-api-provider-aso"
	asoNamespace  = "azureserviceoperator-system"
)

// prepare fills the test's folder with all that needs a compiler or the network: programs in bin, the files of each
// image in images, and clusterctl's repositories in repository.
func (s *shell) prepare() {
	s.Expect(os.RemoveAll(s.dir)).To(Succeed())
	s.Expect(os.MkdirAll(s.path("bin"), 0o755)).To(Succeed())
	s.run(`((EUID == 0)) && type containerd ctr runc nft ip catatonit helm /usr/lib/cni/ptp || { echo "See docs/install.md for what this test needs." >&2; exit 1; }`)

	parts, err := stack.BuildParts(s.t.Context())
	s.Expect(err).NotTo(HaveOccurred())
	for name, path := range parts.Programs {
		s.Expect(path).To(BeARegularFile())
		s.Expect(os.Symlink(path, s.path("bin", name))).To(Succeed())
	}
	s.stageImage("localhost/pause:test", "catatonit", "/pause", "-P")
	s.write("clusterctl/clusterctl.yaml", s.prepareCertManager()+"providers:\n"+s.prepareCAPI(parts.CAPISource)+s.prepareCAPZ()+s.prepareProvider())
	s.prepareASO(parts)
}

// repository returns an entry for clusterctl's list of providers.
func (s *shell) repository(name, kind, components string) string {
	return "- " + s.json(map[string]string{"name": name, "type": kind, "url": s.path("repository", components)}) + "\n"
}

func (s *shell) json(value any) string {
	text, err := json.Marshal(value)
	s.Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// prepareCertManager renders cert-manager's chart, as its release does, and returns clusterctl's settings for it.
func (s *shell) prepareCertManager() string {
	s.t.Log("Building cert-manager")
	module := s.run(`go -C "$REPO/hack/install/certmanager" build -ldflags=-w -o "$PWD/bin/certmanager" .
		go -C "$REPO/hack/install/certmanager" list -m -f '{{.Version}} {{.Dir}}' github.com/cert-manager/cert-manager`)
	version, source, _ := strings.Cut(module, " ")
	for _, part := range []string{"controller", "cainjector", "webhook"} {
		s.stageImage("localhost/cert-manager-"+part+":test", "certmanager", "/certmanager", part)
	}
	manifest := "repository/cert-manager/" + version + "/cert-manager.yaml"
	s.write(manifest, s.run(`cat "$1/deploy/manifests/namespace.yaml"
		helm template cert-manager "$1/deploy/charts/cert-manager" --namespace cert-manager --values "$REPO/hack/install/testdata/cert-manager-values.yaml"`, source))
	return "cert-manager: " + s.json(map[string]string{"url": s.path(manifest), "version": version}) + "\n"
}

// prepareCAPI builds Cluster API's components from its own kustomizations, as its release does.
func (s *shell) prepareCAPI(source string) (providers string) {
	version := source[strings.LastIndex(source, "@")+1:]
	for _, p := range []struct{ name, kind, label, dir, program, image string }{
		{"cluster-api", "CoreProvider", "cluster-api", "core", "capi-core", "cluster-api-controller"},
		{"kubeadm", "BootstrapProvider", "bootstrap-kubeadm", "bootstrap/kubeadm", "capi-bootstrap", "kubeadm-bootstrap-controller"},
		{"kubeadm", "ControlPlaneProvider", "control-plane-kubeadm", "controlplane/kubeadm", "capi-controlplane", "kubeadm-control-plane-controller"},
	} {
		s.stageImage("gcr.io/k8s-staging-cluster-api/"+p.image+":main", p.program, "/manager")
		release := p.label + "/" + version
		s.write("repository/"+release+"/components.yaml", neverPull(s.run(`kubectl kustomize "$1/$2/config/default"`, source, p.dir)))
		s.run(`cp "$1/metadata.yaml" "repository/$2"`, source, release)
		providers += s.repository(p.name, p.kind, release+"/components.yaml")
	}
	return providers
}

func neverPull(manifests string) string {
	return strings.ReplaceAll(manifests, "imagePullPolicy: Always", "imagePullPolicy: Never")
}

func (s *shell) prepareCAPZ() string {
	const release = "infrastructure-azure/v1.26.0"
	s.write("repository/"+release+"/components.yaml", s.run(`kubectl kustomize "$REPO/hack/install/testdata/capz"`))
	s.run(`cp "$REPO/hack/install/testdata/capz/metadata.yaml" "repository/$1"`, release)
	return s.repository("azure", "InfrastructureProvider", release+"/components.yaml")
}

// prepareProvider makes the releases. The last one's own tool would build its image for two architectures, so that is staged here.
func (s *shell) prepareProvider() string {
	s.t.Log("Building the last release")
	s.run(`mkdir last
		git -C "$REPO" archive "$1" | tar --extract --directory last
		go -C last build -ldflags=-w -o ../bin/last-manager ./cmd/manager
		go -C last run ./hack/release -version "$2" -dir ../repository manifests
		rm -r last`, lastRelease, lastVersion)
	s.stageImage(providerImage+":"+lastVersion, "last-manager", "/manager")

	s.t.Log("Building this release")
	s.run(`go -C "$REPO" build -ldflags=-w -o "$PWD/bin/release" ./hack/release
		repository=$PWD/repository
		cd "$REPO"
		for part in manifests image cli; do release -version "$1" -platforms "$3" -dir "$repository" "$part"; done
		release -version "$2" -dir "$repository" manifests`, thisVersion, nextVersion, "linux/"+runtime.GOARCH)
	s.run(`cd "repository/infrastructure-aso/$1" && sha256sum --check checksums.txt && cp capaso-linux-* ../../../bin/capaso`, thisVersion)
	return s.repository("aso", "InfrastructureProvider", "infrastructure-aso/"+thisVersion+"/infrastructure-components.yaml")
}

// prepareASO renders ASO's chart with the manual's values. ASO's module leaves out what its release generates. So the
// CRDs, which ASO installs from its image, and the webhooks are the local stack's, and the role is the packaged chart's.
func (s *shell) prepareASO(parts *stack.Parts) {
	const image, service = "localhost/aso:test", "azureserviceoperator-webhook-service"
	injectCA := map[string]string{"cert-manager.io/inject-ca-from": asoNamespace + "/azureserviceoperator-serving-cert"}
	s.stageImage(image, "aso-full", "/aso-controller")
	for _, crd := range parts.ASOCRDs {
		crd.Annotations = injectCA
		crd.Labels = map[string]string{"app.kubernetes.io/name": "azure-service-operator", "app.kubernetes.io/version": "test"}
		crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter, Webhook: &apiextensionsv1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig:             &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{Name: service, Path: new("/convert")}},
		}}
		s.write(imageRoot(image)+"/crds/apiextensions.k8s.io_v1_customresourcedefinition_"+crd.Name+".yaml", s.json(crd))
	}

	for _, hook := range parts.ASOMutating {
		hook.ClientConfig.Service.Namespace, hook.ClientConfig.Service.Name = asoNamespace, service
	}
	for _, hook := range parts.ASOValidating {
		hook.ClientConfig.Service.Namespace, hook.ClientConfig.Service.Name = asoNamespace, service
	}
	meta := metav1.ObjectMeta{Name: "azureserviceoperator", Annotations: injectCA}
	kind := func(name string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: name}
	}
	s.write("aso/mutating.json", s.json(admissionv1.MutatingWebhookConfiguration{TypeMeta: kind("MutatingWebhookConfiguration"), ObjectMeta: meta, Webhooks: parts.ASOMutating}))
	s.write("aso/validating.json", s.json(admissionv1.ValidatingWebhookConfiguration{TypeMeta: kind("ValidatingWebhookConfiguration"), ObjectMeta: meta, Webhooks: parts.ASOValidating}))

	s.write("aso/chart.yaml", neverPull(s.run(`chart=$1/charts/azure-service-operator
		helm template aso "$chart" --no-hooks --namespace "$2" --values <(echo "$3") --values "$REPO/hack/install/testdata/aso-values.yaml"
		echo ---
		tar --extract --to-stdout --file "$(ls -v "$chart"-2.*.tgz | tail -1)" --wildcards '*_clusterrole_azureserviceoperator-manager-role.yaml' | grep -v '^{{'`,
		parts.ASOSource, asoNamespace, s.blocks("install.md", "2. Set up ASO", "yaml"))))
}
