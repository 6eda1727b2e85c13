package owner

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// SecretWatcher follows single Secrets that are not ours, such as an identity's. They have no label to select them by,
// and caching all Secrets would tie the manager's memory to the rest of the management cluster.
type SecretWatcher struct {
	client rest.Interface
	done   <-chan struct{}

	mutex     sync.Mutex
	watches   map[client.ObjectKey]*secretWatch
	listeners []func(client.ObjectKey)
}

type secretWatch struct {
	store    toolscache.Store
	informer toolscache.Controller
	stop     context.CancelFunc
	lastRead time.Time
}

func newSecretWatcher(ctx context.Context, config *rest.Config, syncPeriod time.Duration) (*SecretWatcher, error) {
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	w := &SecretWatcher{client: core.RESTClient(), done: ctx.Done(), watches: map[client.ObjectKey]*secretWatch{}}
	// Every user of a Secret reads it once in each sync period.
	go wait.Until(func() { w.stopIdle(3 * max(syncPeriod, time.Minute)) }, time.Minute, ctx.Done())
	return w, nil
}

// Get returns the Secret, read only, or nil if there is none. It follows the Secret from then on.
func (w *SecretWatcher) Get(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	watch := w.follow(key)
	select {
	case <-watch.informer.HasSyncedChecker().Done():
	case <-time.After(10 * time.Second):
		return nil, fmt.Errorf("timed out reading Secret %s", key)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	item, _, err := watch.store.GetByKey(key.String())
	secret, _ := item.(*corev1.Secret)
	return secret, err
}

func (w *SecretWatcher) follows(key client.ObjectKey) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.watches[key] != nil
}

func (w *SecretWatcher) follow(key client.ObjectKey) *secretWatch {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	watch := w.watches[key]
	if watch == nil {
		watch = &secretWatch{}
		watch.store, watch.informer = toolscache.NewInformerWithOptions(toolscache.InformerOptions{
			ListerWatcher: toolscache.NewListWatchFromClient(w.client, "secrets", key.Namespace, fields.OneTermEqualSelector("metadata.name", key.Name)),
			ObjectType:    &corev1.Secret{},
			Handler: toolscache.ResourceEventHandlerFuncs{
				AddFunc:    func(any) { w.changed(key) },
				UpdateFunc: func(_, _ any) { w.changed(key) },
				DeleteFunc: func(any) { w.changed(key) },
			},
		})
		var ctx context.Context
		ctx, watch.stop = context.WithCancel(wait.ContextForChannel(w.done))
		go watch.informer.RunWithContext(ctx)
		w.watches[key] = watch
	}
	watch.lastRead = time.Now()
	return watch
}

func (w *SecretWatcher) stopIdle(idle time.Duration) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for key, watch := range w.watches {
		if time.Since(watch.lastRead) > idle {
			watch.stop()
			delete(w.watches, key)
		}
	}
}

func (w *SecretWatcher) changed(key client.ObjectKey) {
	w.mutex.Lock()
	listeners := w.listeners
	w.mutex.Unlock()
	for _, listener := range listeners {
		listener(key)
	}
}

// Source wakes a controller's objects when a followed Secret changes.
func (w *SecretWatcher) Source(concerned func(context.Context, client.ObjectKey) []ctrl.Request) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.listeners = append(w.listeners, func(key client.ObjectKey) {
			for _, request := range concerned(ctx, key) {
				queue.Add(request)
			}
		})
		return nil
	})
}
