package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/cmd/clusterctl/client/yamlprocessor"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/pki"
)

// The simulator's account. Tests may use others.
const (
	SubscriptionID = "00000000-0000-0000-0000-000000000001"
	TenantID       = "00000000-0000-0000-0000-000000000002"
	ClientID       = "00000000-0000-0000-0000-000000000003"
	ClientSecret   = "simulated"
)

const identitySecret = "cluster-identity-secret"

// Flavor is a cluster made from a file in templates.
type Flavor struct {
	// Flavor picks templates/cluster-template-<Flavor>.yaml, or cluster-template.yaml if it is empty.
	Flavor          string
	Namespace, Name string
	// Variables add to and override those that the stack sets: the account, the location and the version.
	Variables map[string]string
}

// Render returns the template as clusterctl would fill it in.
func (f Flavor) Render() ([]*unstructured.Unstructured, error) {
	root, err := RepoRoot()
	if err != nil {
		return nil, err
	}
	processor := yamlprocessor.NewSimpleProcessor()
	file := processor.GetTemplateName("", f.Flavor)
	template, err := os.ReadFile(filepath.Join(root, "templates", filepath.Base(file)))
	if err != nil {
		return nil, err
	}
	variables := map[string]string{
		"CLUSTER_NAME": f.Name, "NAMESPACE": f.Namespace, "KUBERNETES_VERSION": "v" + kubernetesVersion, "AZURE_LOCATION": "eastus",
		"AZURE_SUBSCRIPTION_ID": SubscriptionID, "AZURE_TENANT_ID": TenantID, "AZURE_CLIENT_ID": ClientID,
	}
	maps.Copy(variables, f.Variables)
	rendered, err := processor.Process(template, func(name string) (string, error) {
		if value, ok := variables[name]; ok {
			return value, nil
		}
		return "", errors.New("not set")
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return Decode(rendered)
}

// ApplyFlavor renders a flavor and applies it with ApplyKubeadm.
func (s *Stack) ApplyFlavor(ctx context.Context, f Flavor) error {
	objects, err := f.Render()
	if err != nil {
		return err
	}
	return s.ApplyKubeadm(ctx, f.Namespace, objects...)
}

// ApplyKubeadm applies clusters with kubeadm control planes, and changes only what the simulation forces.
// etcd becomes external, because no kubelet runs it for the control plane provider to inspect. Identities become
// service principals, because other kinds need a Pod or a VM. It needs Options.Kubeadm.
func (s *Stack) ApplyKubeadm(ctx context.Context, namespace string, objects ...*unstructured.Unstructured) error {
	if !s.options.Kubeadm {
		return errors.New("a kubeadm control plane needs Options.Kubeadm")
	}
	secret := func(name string, labels map[string]string, data map[string][]byte) client.Object {
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}, Data: data}
	}
	var secrets []client.Object
	var patched []*unstructured.Unstructured
	for _, obj := range objects {
		obj = obj.DeepCopy()
		patched = append(patched, obj)
		var err error
		switch obj.GetKind() {
		case "KubeadmControlPlane":
			err = useExternalEtcd(obj, "spec")
		case "KubeadmControlPlaneTemplate":
			err = useExternalEtcd(obj, "spec", "template", "spec")
		case "AzureClusterIdentity":
			err = errors.Join(
				unstructured.SetNestedField(obj.Object, "ServicePrincipal", "spec", "type"),
				unstructured.SetNestedStringMap(obj.Object, map[string]string{"name": identitySecret, "namespace": namespace}, "spec", "clientSecret"))
			secrets = append(secrets, secret(identitySecret, map[string]string{moveLabel + "/move": ""}, map[string][]byte{"clientSecret": []byte(ClientSecret)}))
		case "Cluster":
			// An external etcd's owner supplies these two. Nothing connects with them.
			var etcd pki.Pair
			etcd, err = pki.NewCA("etcd")
			labels := map[string]string{clusterv1.ClusterNameLabel: obj.GetName()}
			secrets = append(secrets,
				secret(obj.GetName()+"-etcd", labels, map[string][]byte{corev1.TLSCertKey: etcd.Cert}),
				secret(obj.GetName()+"-apiserver-etcd-client", labels, map[string][]byte{corev1.TLSCertKey: etcd.Cert, corev1.TLSPrivateKeyKey: etcd.Key}))
		}
		if err != nil {
			return fmt.Errorf("%s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
	}

	if err := s.ensureNamespace(ctx, namespace); err != nil {
		return err
	}
	for _, secret := range secrets {
		if err := s.Client.Create(ctx, secret); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return s.ApplyObjects(ctx, namespace, patched...)
}

func useExternalEtcd(obj *unstructured.Unstructured, spec ...string) error {
	return unstructured.SetNestedField(obj.Object, map[string]any{"external": map[string]any{
		"endpoints": []any{"https://127.0.0.1:2379"},
		"caFile":    "/etc/kubernetes/pki/etcd/ca.crt",
		"certFile":  "/etc/kubernetes/pki/apiserver-etcd-client.crt",
		"keyFile":   "/etc/kubernetes/pki/apiserver-etcd-client.key",
	}}, append(spec, "kubeadmConfigSpec", "clusterConfiguration", "etcd")...)
}
