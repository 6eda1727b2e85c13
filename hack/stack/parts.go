package stack

import (
	"context"
	"os"
	"path/filepath"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Parts are the programs and sources of a management cluster, for a test that installs them as a user does.
type Parts struct {
	// Programs holds paths by name: Kubernetes' servers, kubectl, clusterctl, Cluster API's managers and aso-full.
	Programs map[string]string
	// CAPISource and ASOSource are the folders of the two modules.
	CAPISource, ASOSource string

	ASOCRDs       []*apiextensionsv1.CustomResourceDefinition
	ASOMutating   []admissionv1.MutatingWebhook
	ASOValidating []admissionv1.ValidatingWebhook
}

// BuildParts builds or fetches what bin lacks. It starts nothing.
func BuildParts(ctx context.Context) (*Parts, error) {
	root, err := RepoRoot()
	if err != nil {
		return nil, err
	}
	w := &workshop{root: root, say: sayTo(nil, os.Stderr)}
	found, err := w.kubernetes(ctx)
	if err != nil {
		return nil, err
	}
	parts := &Parts{Programs: map[string]string{"etcd": found.etcd, "kubectl": found.kubectl}}
	for _, name := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "kubelet"} {
		parts.Programs[name] = filepath.Join(filepath.Dir(found.apiServer), name)
	}
	for _, t := range []tool{clusterctl, capiCore, capiBootstrap, capiControlPlane, fullASO} {
		if parts.Programs[t.name], err = w.tool(ctx, t); err != nil {
			return nil, err
		}
	}
	if parts.CAPISource, err = w.moduleDir(ctx, capiModule); err != nil {
		return nil, err
	}
	if parts.ASOSource, err = w.moduleDir(ctx, asoModule); err != nil {
		return nil, err
	}
	m, err := w.asoManifests(ctx, true)
	if err != nil {
		return nil, err
	}
	parts.ASOCRDs, parts.ASOMutating, parts.ASOValidating = m.CRDs, m.Mutating, m.Validating
	return parts, nil
}
