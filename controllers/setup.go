// Package controllers holds the reconcilers. Each reads its objects, runs a table of resources, and writes status.
package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/aks"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/credentials"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/machine"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/owner"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/pool"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers/internal/template"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azureclusters;azureclusteridentities;azuremachines;azuremachinepools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azuremachinetemplates,verbs=list;watch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azureclusters/status;azuremachines/status;azuremachinetemplates/status;azuremachinepools/status;azuremachinepoolmachines/status,verbs=patch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters;machines,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Options configure the controllers.
type Options = owner.Options

// CacheOptions returns the cache settings that Setup needs: only our own Secrets and ASO objects, less what is never read.
func CacheOptions(o Options) cache.Options {
	options := cache.Options{
		SyncPeriod:       &o.SyncPeriod,
		DefaultTransform: o.Trim,
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Secret{}: {Label: hasLabel(owner.SecretLabel)},
		},
	}
	// An identity's resync has its certificate file read again.
	identities := cache.ByObject{SyncPeriod: new(min(o.SyncPeriod, owner.UnwatchedRecheck))}
	if o.Namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{o.Namespace: {}}
		identities.Namespaces = map[string]cache.Config{cache.AllNamespaces: {}}
	}
	options.ByObject[&infrav1.AzureClusterIdentity{}] = identities
	if o.Catalog.Namespace != "" {
		options.ByObject[&corev1.ConfigMap{}] = cache.ByObject{
			Namespaces: map[string]cache.Config{o.Catalog.Namespace: {}},
			Field:      fields.OneTermEqualSelector("metadata.name", o.Catalog.Name),
		}
	}
	for _, kind := range resources.Kinds() {
		options.ByObject[kind] = cache.ByObject{Label: hasLabel(clusterv1.ClusterNameLabel)}
	}
	return options
}

func hasLabel(key string) labels.Selector {
	selector, err := labels.Parse(key)
	utilruntime.Must(err)
	return selector
}

// Setup adds all controllers to a manager that was made with the scheme of package kinds, and CacheOptions.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	e, err := owner.NewEnv(ctx, mgr, options)
	if err != nil {
		return err
	}
	return errors.Join(credentials.Setup(ctx, mgr, e), cluster.Setup(ctx, mgr, e), machine.Setup(ctx, mgr, e), pool.Setup(ctx, mgr, e), template.Setup(ctx, mgr, e), aks.Setup(ctx, mgr, e))
}
