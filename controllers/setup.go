// Package controllers holds the reconcilers. Each reads its objects, runs a plan of ASO services, and writes status.
package controllers

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/keymutex"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

const (
	fieldOwner = "capaso"
	prefix     = infrav1.AnnotationPrefix
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azureclusters;azureclusteridentities;azuremachines;azuremachinepools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azuremachinetemplates,verbs=list;watch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=azureclusters/status;azuremachines/status;azuremachinetemplates/status;azuremachinepools/status;azuremachinepoolmachines/status,verbs=patch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters;machines,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Options configure the controllers.
type Options struct {
	// Specs holds the feature gates and the fallback subscription. Its catalog is replaced by the ConfigMap's.
	Specs specs.Options
	// Catalog names the optional ConfigMap of sizes and regions.
	Catalog types.NamespacedName
	// Namespace and WatchFilter, if set, limit the objects that are served.
	Namespace, WatchFilter string
	// SyncPeriod is how often every object is reconciled although nothing has changed.
	SyncPeriod time.Duration
	// These are the numbers of objects of each kind that are reconciled at once.
	ClusterConcurrency, MachineConcurrency, PoolConcurrency, PoolMachineConcurrency int
	// NoASOSecrets leaves ASO's credential Secrets to the user, and NoMachineCloudConfig the machines' azure.json Secrets.
	NoASOSecrets, NoMachineCloudConfig bool
	// NoPoolRollouts keeps the instances of a pool whose model changes.
	NoPoolRollouts bool
}

// CacheOptions returns the cache settings that Setup needs: only our own Secrets and ASO objects, less what is never read.
func (o Options) CacheOptions() cache.Options {
	options := cache.Options{
		SyncPeriod:       &o.SyncPeriod,
		DefaultTransform: trim,
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Secret{}: {Label: hasLabel(secretLabel)},
		},
	}
	if o.Namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{o.Namespace: {}}
		options.ByObject[&infrav1.AzureClusterIdentity{}] = cache.ByObject{Namespaces: map[string]cache.Config{cache.AllNamespaces: {}}}
	}
	if o.Catalog.Namespace != "" {
		options.ByObject[&corev1.ConfigMap{}] = cache.ByObject{
			Namespaces: map[string]cache.Config{o.Catalog.Namespace: {}},
			Field:      fields.OneTermEqualSelector("metadata.name", o.Catalog.Name),
		}
	}
	for _, kind := range asoObjects() {
		options.ByObject[kind] = cache.ByObject{Label: hasLabel(clusterv1.ClusterNameLabel)}
	}
	return options
}

func hasLabel(key string) labels.Selector {
	selector, err := labels.Parse(key)
	utilruntime.Must(err)
	return selector
}

// env is what all reconcilers share.
type env struct {
	Options
	client   client.Client
	uncached client.Reader
	aso      *asoservice.Client
	events   events.EventRecorder
	secrets  *secretWatcher
	catalog  catalogCache
	move     moveCheck
	// statusWrites holds, by UID, the time of each recent write of status.
	statusWrites *utilcache.Expiring
	// firstTries holds when this manager first did something, and newNames the machines that it has only just met.
	firstTries, newNames *utilcache.Expiring
	locks                keymutex.KeyMutex
	// secretLocks may be taken while one of locks is held.
	secretLocks keymutex.KeyMutex
}

// lock serialises the reconciles that share a key, and returns the way to end that. Hold one lock at a time.
func (e *env) lock(key string) (unlock func()) {
	e.locks.LockKey(key)
	return func() { utilruntime.Must(e.locks.UnlockKey(key)) }
}

// Setup adds all controllers to a manager that was made with NewScheme and the options' CacheOptions.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	e := &env{
		Options:  options,
		client:   client.WithFieldOwner(mgr.GetClient(), fieldOwner),
		uncached: mgr.GetAPIReader(),
		aso:      asoservice.NewClient(mgr, fieldOwner),
		events:   mgr.GetEventRecorder(fieldOwner),
		locks:    keymutex.NewHashed(256),

		secretLocks:  keymutex.NewHashed(256),
		statusWrites: utilcache.NewExpiring(),
		firstTries:   utilcache.NewExpiring(),
		newNames:     utilcache.NewExpiring(),
	}
	e.aso.OnOrphan = func(orphan asoservice.Object) { orphansTotal.WithLabelValues(kindOf(orphan)).Inc() }
	e.aso.Follows = e.serves
	var err error
	if e.secrets, err = newSecretWatcher(ctx, mgr.GetConfig(), options.SyncPeriod); err != nil {
		return err
	}
	if err := e.addIndexes(ctx, mgr.GetFieldIndexer()); err != nil {
		return err
	}
	return errors.Join(
		registerMetrics(e),
		setupClusters(ctx, mgr, e),
		setupMachines(ctx, mgr, e),
		setupTemplates(mgr, e),
		setupDrainHooks(mgr, e),
		setupCloudConfigs(mgr, e),
		setupPools(ctx, mgr, e),
	)
}

// workers caps the backoff, so that work resumes within a minute of a fault's end.
func workers(count int) controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: count,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 30*time.Second),
		ReconciliationTimeout:   5 * time.Minute,
	}
}
