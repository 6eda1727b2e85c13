package asoservice

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/flowcontrol"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

const (
	ownerIndex = "asoservice.owner"
	idIndex    = "asoservice.id"
	lockIndex  = "asoservice.lock"
	outerIndex = "asoservice.outer"
)

var indexes = map[string]func(client.Object) []string{
	ownerIndex: func(obj client.Object) []string { return []string{ownerNameOf(obj)} },
	idIndex:    func(obj client.Object) []string { return []string{string(idOf(obj))} },
	lockIndex:  func(obj client.Object) []string { return []string{string(idOf(obj).lock())} },
	outerIndex: func(obj client.Object) (keys []string) {
		for _, outer := range idOf(obj).containers() {
			keys = append(keys, string(outer))
		}
		return keys
	},
}

// Client gives services their access to the API server. One serves all the controllers of a manager.
type Client struct {
	// OnOrphan, if set, is called for each orphan whose resource is being deleted.
	OnOrphan func(client.Object)
	// Share, if set before any other call, is this manager's. The [Marks] must have its label.
	Share Share

	manager    manager.Manager
	cached     client.Client
	uncached   client.Reader
	events     events.EventRecorder
	fieldOwner client.FieldOwner
	follower   controller.TypedController[objectKey]
	// kinds holds an empty object of each watched kind, by Azure's name for the type in lower case.
	kinds              map[string]client.Object
	claims, discovered *utilcache.Expiring
	// outages holds the outage of each owner, by UID, until it looks again.
	outages *utilcache.Expiring
	entries entryKinds

	mutex   sync.Mutex
	writes  map[types.UID]map[writeKey]write
	swept   time.Time
	latency time.Duration
	// operators holds the ASO that serves each namespace.
	operators map[string]operator
	// lagReads paces the reads that a slow cache brings about, since it means a busy API server.
	lagReads flowcontrol.PassiveRateLimiter
}

// NewClient returns a Client that reads from the manager's cache, and writes objects and events under the given name.
func NewClient(mgr manager.Manager, fieldOwner string) *Client {
	return &Client{
		manager:    mgr,
		cached:     mgr.GetClient(),
		uncached:   mgr.GetAPIReader(),
		events:     mgr.GetEventRecorder(fieldOwner),
		fieldOwner: client.FieldOwner(fieldOwner),
		kinds:      map[string]client.Object{},
		claims:     utilcache.NewExpiring(),
		discovered: utilcache.NewExpiring(),
		outages:    utilcache.NewExpiring(),
		writes:     map[types.UID]map[writeKey]write{},
		operators:  map[string]operator{},
		lagReads:   flowcontrol.NewTokenBucketPassiveRateLimiter(0.5, 20),
	}
}

// Watch indexes the kinds, follows their writes, and has the controller wake an owner when one of its objects changes.
// A read that ASO makes by itself is no change if it shows only who else uses the resource.
// Call it for every kind, in one version, before the manager starts.
func (c *Client) Watch(ctx context.Context, b *builder.Builder, kinds ...Object) error {
	watched := map[string]bool{}
	for _, kind := range kinds {
		resourceType := strings.ToLower(kind.GetType())
		if !watched[resourceType] {
			watched[resourceType] = true
			b.Owns(kind, builder.WithPredicates(c.news()))
		}
		if c.kinds[resourceType] != nil {
			continue
		}
		c.kinds[resourceType] = kind
		if err := c.indexAndFollow(ctx, c.manager.GetCache(), kind); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) indexAndFollow(ctx context.Context, from cache.Cache, kind client.Object) error {
	for name, keys := range indexes {
		if err := from.IndexField(ctx, kind, name, func(obj client.Object) []string {
			return slices.DeleteFunc(keys(obj), func(value string) bool { return value == "" })
		}); err != nil {
			return fmt.Errorf("indexing %s: %w", keyOf(kind).name(), err)
		}
	}
	return c.followKind(from, kind)
}

// List returns the owner's cached objects of kind T, in order of name, less those of entries. They are read only.
func List[T Object](ctx context.Context, c *Client, owner client.Object) ([]T, error) {
	objects, err := c.owned(ctx, newObject[T](), owner)
	return convert[T](slices.DeleteFunc(objects, IsEntry)), err
}

// Within returns the cached objects, of every kind and owner, whose resources lie in the given one.
func (c *Client) Within(ctx context.Context, id string) ([]client.Object, error) {
	all, err := c.listAll(ctx, slices.Collect(maps.Values(c.kinds)), client.MatchingFields{outerIndex: string(newID(id))})
	slices.SortFunc(all, func(a, b client.Object) int { return strings.Compare(string(idOf(a)), string(idOf(b))) })
	return all, err
}

// All returns every cached object.
func (c *Client) All(ctx context.Context) ([]client.Object, error) {
	return c.listAll(ctx, slices.Collect(maps.Values(c.kinds)), &client.ListOptions{})
}

// withID returns the cached objects, of every owner, that stand for one resource.
// It also looks in the given kind, if any: a scale set's instance has an object of another kind than its own.
func (c *Client) withID(ctx context.Context, kind client.Object, id azureID) ([]client.Object, error) {
	if kind == nil || isUntyped(kind) {
		kind = c.kinds[id.resourceType()]
	}
	return c.listAll(ctx, []client.Object{kind}, client.MatchingFields{idIndex: string(id)})
}

// listAll lists typed kinds and those of entries. An entry's object comes once, and in its own version if that is watched.
func (c *Client) listAll(ctx context.Context, typed []client.Object, option client.ListOption) (all []client.Object, _ error) {
	places := map[types.UID]int{}
	for _, kind := range slices.DeleteFunc(append(typed, c.entries.blanks()...), func(kind client.Object) bool { return kind == nil }) {
		objects, err := list(ctx, c, kind, option)
		if err != nil {
			return nil, err
		}
		for _, obj := range objects {
			if i, listed := places[obj.GetUID()]; !listed {
				places[obj.GetUID()], all = len(all), append(all, obj)
			} else if glance(obj).inOwnVersion() {
				all[i] = obj
			}
		}
	}
	return all, nil
}

// owned goes by the owner's name, since a restore from backup gives it a new UID and drops the references to it.
func (c *Client) owned(ctx context.Context, kind, owner client.Object) ([]client.Object, error) {
	return list(ctx, c, kind, client.InNamespace(owner.GetNamespace()), client.MatchingFields{ownerIndex: c.nameOf(owner)})
}

func (c *Client) kindOf(obj client.Object) schema.GroupVersionKind {
	kind, err := c.cached.GroupVersionKindFor(obj)
	utilruntime.Must(err)
	return kind
}

func (c *Client) nameOf(owner client.Object) string {
	return c.kindOf(owner).Kind + "/" + owner.GetName()
}

func list(ctx context.Context, c *Client, kind client.Object, options ...client.ListOption) ([]client.Object, error) {
	scheme := c.cached.Scheme()
	if isUntyped(kind) {
		scheme = nil
	}
	return ListKind(ctx, c.cacheOf(keyOf(kind)), scheme, c.kindOf(kind), append(options, client.UnsafeDisableDeepCopy)...)
}

// ListKind returns the objects of one of ASO's kinds, in order of name. Without a scheme they are untyped.
func ListKind(ctx context.Context, reader client.Reader, scheme *runtime.Scheme, gvk schema.GroupVersionKind, options ...client.ListOption) (objects []client.Object, err error) {
	var empty runtime.Object = &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": gvk.GroupVersion().String(), "kind": gvk.Kind + "List"}}
	if scheme != nil {
		if empty, err = scheme.New(gvk.GroupVersion().WithKind(gvk.Kind + "List")); err != nil {
			return nil, err
		}
	}
	if err := reader.List(ctx, empty.(client.ObjectList), options...); err != nil {
		return nil, fmt.Errorf("listing %s objects: %w", gvk.Kind, err)
	}
	err = meta.EachListItem(empty, func(obj runtime.Object) error {
		objects = append(objects, obj.(client.Object))
		return nil
	})
	slices.SortFunc(objects, func(a, b client.Object) int { return strings.Compare(a.GetName(), b.GetName()) })
	return objects, err
}
