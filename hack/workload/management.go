package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const infrastructureName = "spec.infrastructureRef.name"

// management is a management cluster that may hold some of the cloud's clusters.
type management struct {
	cache  cache.Cache
	client client.Client
}

// record is what a management cluster knows of one cluster.
type record struct {
	*management
	cluster *clusterv1.Cluster
	// groupID is the resource group's Azure ID, in lower case.
	groupID string
	// sharedKubeconfig is the Secret that Serve wrote, or nil.
	sharedKubeconfig *corev1.Secret
}

func azureCluster() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1", "kind": "AzureCluster"}}
}

// Attach looks for clusters in a management cluster until detach is called.
func (w *Clusters) Attach(config *rest.Config) (detach func(), err error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), clusterv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	m := &management{}
	if m.client, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return nil, err
	}
	m.cache, err = cache.New(config, cache.Options{
		Scheme:                       scheme,
		DefaultUnsafeDisableDeepCopy: new(true),
		DefaultTransform:             cache.TransformStripManagedFields(),
		DefaultWatchErrorHandler:     func(context.Context, *toolscache.Reflector, error) {}, // Tests kill the API server.
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Secret{}: {Label: labels.SelectorFromSet(labels.Set{sharedLabel: "true"})},
		},
	})
	if err != nil {
		return nil, err
	}
	if err := m.watch(w.ctx, func() { signal(w.changed) }); meta.IsNoMatchError(err) {
		return func() {}, nil // Without the AzureCluster kind there can be no cluster.
	} else if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(w.ctx)
	w.running.Go(func() { _ = m.cache.Start(ctx) }) // Fails only if started twice.
	if !m.cache.WaitForCacheSync(ctx) {
		cancel()
		return nil, errors.New("the workload clusters were stopped")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.managements = append(w.managements, m)
	signal(w.changed)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.managements = slices.DeleteFunc(w.managements, func(other *management) bool { return other == m })
		cancel()
		signal(w.changed)
	}, nil
}

func (m *management) watch(ctx context.Context, changed func()) error {
	for _, obj := range []client.Object{azureCluster(), &clusterv1.Cluster{}, &corev1.Secret{}} {
		informer, err := m.cache.GetInformer(ctx, obj)
		if err != nil {
			return err
		}
		if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc:    func(any) { changed() },
			UpdateFunc: func(any, any) { changed() },
			DeleteFunc: func(any) { changed() },
		}); err != nil {
			return err
		}
	}
	return m.cache.IndexField(ctx, &clusterv1.Machine{}, infrastructureName, func(obj client.Object) []string {
		return []string{obj.(*clusterv1.Machine).Spec.InfrastructureRef.Name}
	})
}

// read adds the clusters on Azure to records. During a move two management clusters hold one: the unpaused wins.
func (m *management) read(ctx context.Context, records map[client.ObjectKey]*record) error {
	var clusters clusterv1.ClusterList
	if err := m.cache.List(ctx, &clusters); err != nil {
		return err
	}
	for _, cluster := range clusters.Items {
		key := client.ObjectKeyFromObject(&cluster)
		if records[key] != nil && cluster.Spec.Paused != nil && *cluster.Spec.Paused {
			continue
		}
		infra := azureCluster()
		if err := m.cache.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: cluster.Spec.InfrastructureRef.Name}, infra); err != nil {
			continue // A cache fails only for want of the object.
		}
		subscription, _, _ := unstructured.NestedString(infra.Object, "spec", "subscriptionID")
		group, _, _ := unstructured.NestedString(infra.Object, "spec", "resourceGroup")
		r := &record{
			management: m, cluster: &cluster,
			groupID: strings.ToLower(fmt.Sprintf("/subscriptions/%s/resourceGroups/%s", subscription, cmp.Or(group, infra.GetName()))),
		}
		if secret := (&corev1.Secret{}); m.cache.Get(ctx, kubeconfigKey(key), secret) == nil {
			r.sharedKubeconfig = secret
		}
		records[key] = r
	}
	return nil
}

// machine returns the Machine whose infrastructure object has a VM's name, or nil.
func (r *record) machine(ctx context.Context, vm string) *clusterv1.Machine {
	var machines clusterv1.MachineList
	if r == nil || r.cache.List(ctx, &machines, client.InNamespace(r.cluster.Namespace), client.MatchingFields{infrastructureName: vm}) != nil {
		return nil
	}
	if len(machines.Items) == 0 {
		return nil
	}
	return &machines.Items[0]
}

func kubeconfigKey(cluster client.ObjectKey) client.ObjectKey {
	return client.ObjectKey{Namespace: cluster.Namespace, Name: cluster.Name + "-kubeconfig"}
}
