package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/cmd/clusterctl/client/yamlprocessor"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/pki"
)

// The simulator's account. Tests may use others.
const (
	SubscriptionID = "00000000-0000-0000-0000-000000000001"
	TenantID       = "00000000-0000-0000-0000-000000000002"
	ClientID       = "00000000-0000-0000-0000-000000000003"
	ClientSecret   = "simulated"
)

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

// ApplyKubeadm applies clusters with kubeadm control planes, after Adapt. It needs Options.Kubeadm.
func (s *Stack) ApplyKubeadm(ctx context.Context, namespace string, objects ...*unstructured.Unstructured) error {
	if !s.options.Kubeadm {
		return errors.New("a kubeadm control plane needs Options.Kubeadm")
	}
	adapted, err := Adapt(namespace, objects...)
	if err != nil {
		return err
	}
	return s.ApplyObjects(ctx, namespace, adapted...)
}

// etcdPair stands in for an external etcd's CA and client certificate. Nothing connects with it.
var etcdPair = sync.OnceValues(func() (pki.Pair, error) { return pki.NewCA("etcd") })

// Adapt returns copies of objects with only the changes that the simulation forces, and the Secrets that those need.
// etcd becomes external, because no kubelet runs it for the control plane provider to inspect. Identities become
// service principals, because other kinds need a Pod or a VM.
func Adapt(namespace string, objects ...*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	etcd, err := etcdPair()
	if err != nil {
		return nil, err
	}
	var adapted []*unstructured.Unstructured
	addSecret := func(name, label, value string, data map[string]any) {
		adapted = append(adapted, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "Secret", "stringData": data,
			"metadata": map[string]any{"name": name, "labels": map[string]any{label: value}},
		}})
	}
	for _, obj := range objects {
		obj = obj.DeepCopy()
		switch name := obj.GetName(); obj.GetKind() {
		case "KubeadmControlPlane":
			err = useExternalEtcd(obj, "spec")
		case "KubeadmControlPlaneTemplate":
			err = useExternalEtcd(obj, "spec", "template", "spec")
		case "Cluster":
			addSecret(name+"-etcd", clusterv1.ClusterNameLabel, name, map[string]any{"tls.crt": string(etcd.Cert)})
			addSecret(name+"-apiserver-etcd-client", clusterv1.ClusterNameLabel, name, map[string]any{"tls.crt": string(etcd.Cert), "tls.key": string(etcd.Key)})
		case "AzureClusterIdentity":
			addSecret(name+"-secret", moveLabel+"/move", "", map[string]any{"clientSecret": ClientSecret})
			err = errors.Join(
				unstructured.SetNestedField(obj.Object, "ServicePrincipal", "spec", "type"),
				unstructured.SetNestedStringMap(obj.Object, map[string]string{"name": name + "-secret", "namespace": namespace}, "spec", "clientSecret"))
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
		adapted = append(adapted, obj)
	}
	return adapted, nil
}

func useExternalEtcd(obj *unstructured.Unstructured, spec ...string) error {
	return unstructured.SetNestedField(obj.Object, map[string]any{"external": map[string]any{
		"endpoints": []any{"https://127.0.0.1:2379"},
		"caFile":    "/etc/kubernetes/pki/etcd/ca.crt",
		"certFile":  "/etc/kubernetes/pki/apiserver-etcd-client.crt",
		"keyFile":   "/etc/kubernetes/pki/apiserver-etcd-client.key",
	}}, append(spec, "kubeadmConfigSpec", "clusterConfiguration", "etcd")...)
}
