package asoservice

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
)

// syncTimeout is how long a kind's first list may take.
const syncTimeout = 20 * time.Second

var entryVerbs = []string{"get", "list", "watch", "create", "patch", "delete"}

// entryKinds holds the kinds that entries have named since the manager started.
type entryKinds struct {
	// cache has only the objects of entries, where the manager's would have all of a kind that it was not told of.
	cache     cache.Cache
	schemas   *Schemas
	namespace string
	// starting is held while a kind is added. watched holds those that have an informer, synced or not.
	starting sync.Mutex
	watched  sets.Set[schema.GroupVersionKind]

	mutex     sync.RWMutex
	served    map[schema.GroupVersionKind]servedKind
	listeners []func(client.Object)
}

type servedKind struct {
	spec  apiextensionsv1.JSONSchemaProps
	shape *aso.Shape
}

// newServedKind takes the top-level properties of a CRD's schema.
func newServedKind(properties map[string]apiextensionsv1.JSONSchemaProps) servedKind {
	spec, status := properties["spec"], properties["status"]
	return servedKind{spec: spec, shape: aso.NewShape(&spec, &status)}
}

// EnableEntries prepares for [Entries], in one namespace or in all for "". Call it once, before the manager starts.
func (c *Client) EnableEntries(namespace string) (err error) {
	e := &c.entries
	options := cache.Options{
		HTTPClient: c.manager.GetHTTPClient(), Mapper: c.manager.GetRESTMapper(), ReaderFailOnMissingInformer: true,
		DefaultLabelSelector: labels.SelectorFromSet(labels.Set{ServiceLabel: EntriesService}),
		DefaultTransform: func(in any) (any, error) {
			return cache.TransformStripManagedFields()(c.Share.Outline(in.(client.Object)))
		},
	}
	if e.namespace = namespace; namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	e.watched, e.served = sets.New[schema.GroupVersionKind](), map[schema.GroupVersionKind]servedKind{}
	if e.cache, err = cache.New(c.manager.GetConfig(), options); err != nil {
		return err
	}
	e.schemas, err = NewSchemas(c.manager)
	return errors.Join(err, c.manager.Add(e.cache))
}

// WatchEntries has the controller wake an owner of the given kind when the object of one of its entries changes.
func (c *Client) WatchEntries(b *builder.Builder, owner client.Object) {
	b.WatchesRawSource(c.EntrySource(func(_ context.Context, obj client.Object) []reconcile.Request {
		if kind, name, _ := strings.Cut(ownerNameOf(obj), "/"); kind == c.kindOf(owner).Kind {
			return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: obj.GetNamespace(), Name: name}}}
		}
		return nil
	}))
}

// EntrySource maps each change to the object of any entry, of whichever kinds are served by then.
func (c *Client) EntrySource(concerned handler.MapFunc) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		c.entries.mutex.Lock()
		defer c.entries.mutex.Unlock()
		c.entries.listeners = append(c.entries.listeners, func(obj client.Object) {
			for _, request := range concerned(ctx, obj) {
				queue.Add(request)
			}
		})
		return nil
	})
}

func (e *entryKinds) lookUp(kind schema.GroupVersionKind) (servedKind, bool) {
	e.mutex.RLock()
	defer e.mutex.RUnlock()
	served, found := e.served[kind]
	return served, found
}

// blanks returns an empty object of each served kind.
func (e *entryKinds) blanks() (all []client.Object) {
	e.mutex.RLock()
	defer e.mutex.RUnlock()
	for kind := range e.served {
		all = append(all, kindKey{untyped: kind}.blank())
	}
	return all
}

// Serve starts to watch a kind and version, unless it has already. A [Problem] says what a person has to do first.
func (c *Client) Serve(ctx context.Context, kind schema.GroupVersionKind) error {
	e := &c.entries
	if _, served := e.lookUp(kind); served {
		return nil
	}
	root, err := e.schemas.Of(ctx, kind)
	if err != nil {
		return err
	}
	obj := kindKey{untyped: kind}.blank()
	if err := c.startWatching(ctx, obj); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	if _, err := e.cache.GetInformer(ctx, obj); err != nil {
		return fmt.Errorf("listing %s objects, which needs ASO's webhooks: %w", kind.Kind, err)
	}
	served := newServedKind(root.Properties)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.served[kind] = served
	return nil
}

func (c *Client) startWatching(ctx context.Context, obj client.Object) error {
	e, kind := &c.entries, keyOf(obj).untyped
	e.starting.Lock()
	defer e.starting.Unlock()
	if e.watched.Has(kind) {
		return nil
	}
	if err := c.checkRights(ctx, kind); err != nil {
		return err
	}
	informer, err := e.cache.GetInformer(ctx, obj, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	e.watched.Insert(kind)
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: e.announce, DeleteFunc: e.announce,
		UpdateFunc: func(before, after any) {
			if c.isNews(before.(client.Object), after.(client.Object)) {
				e.announce(after)
			}
		},
	})
	return errors.Join(err, c.indexAndFollow(ctx, e.cache, obj))
}

func (e *entryKinds) announce(changed any) {
	if tombstone, ok := changed.(toolscache.DeletedFinalStateUnknown); ok {
		changed = tombstone.Obj
	}
	e.mutex.RLock()
	defer e.mutex.RUnlock()
	for _, listener := range e.listeners {
		listener(changed.(client.Object))
	}
}

func (c *Client) checkRights(ctx context.Context, kind schema.GroupVersionKind) error {
	mapping, err := c.cached.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return err
	}
	for _, verb := range entryVerbs {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: c.entries.namespace, Group: kind.Group, Resource: mapping.Resource.Resource, Verb: verb},
		}}
		if err := c.cached.Create(ctx, review); err != nil {
			return err
		}
		if !review.Status.Allowed {
			return Problemf(CodeKindUnavailable, "the manager has no right to %s %s; bind its service account to a ClusterRole with the rule {apiGroups: [%s], resources: [%s], verbs: [%s]}",
				verb, kind.GroupKind(), kind.Group, mapping.Resource.Resource, strings.Join(entryVerbs, ", "))
		}
	}
	return nil
}

// EntryObjects returns the owner's cached objects of entries of those kinds. They are read only.
// A version that ASO no longer serves is read in another.
func (c *Client) EntryObjects(ctx context.Context, owner client.Object, kinds []schema.GroupVersionKind) (all []client.Object, _ error) {
	for _, kind := range kinds {
		if _, served := c.entries.lookUp(kind); !served {
			crd, err := c.entries.schemas.crd(ctx, kind.GroupKind())
			if err != nil {
				return nil, err
			} else if crd == nil || len(crd.Spec.Versions) == 0 {
				continue // Its objects have gone with it.
			}
			if !apihelpers.HasServedCRDVersion(crd, kind.Version) {
				kind.Version = crd.Spec.Versions[len(crd.Spec.Versions)-1].Name
			}
			if err := c.Serve(ctx, kind); err != nil {
				return nil, err
			}
		}
		objects, err := c.owned(ctx, kindKey{untyped: kind}.blank(), owner)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}
