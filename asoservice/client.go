package asoservice

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/flowcontrol"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
)

const (
	ownerIndex  = "asoservice.owner"
	parentIndex = "asoservice.parent"

	// claimTime outlasts the cache's delay in showing another owner's write.
	claimTime = 2 * time.Second
)

// Client gives services their access to the API server. One serves all the controllers of a manager.
type Client struct {
	// OnOrphan, if set, is called for each orphan whose resource is being deleted.
	OnOrphan func(Object)

	cached     client.Client
	uncached   client.Reader
	indexer    client.FieldIndexer
	fieldOwner client.FieldOwner

	mutex   sync.Mutex
	indexed map[reflect.Type]bool
	writes  map[types.UID]map[writeKey]write
	swept   time.Time
	claims  map[azureID]claim
	// operators holds the ASO that serves each namespace.
	operators map[string]operator
	// lagReads paces the reads that a slow cache brings about, since it means a busy API server.
	lagReads flowcontrol.PassiveRateLimiter
}

type claim struct {
	owner types.UID
	at    time.Time
}

// NewClient returns a Client that reads from the manager's cache and writes as the given field manager.
func NewClient(mgr cluster.Cluster, fieldOwner string) *Client {
	return &Client{
		cached:     mgr.GetClient(),
		uncached:   mgr.GetAPIReader(),
		indexer:    mgr.GetFieldIndexer(),
		fieldOwner: client.FieldOwner(fieldOwner),
		indexed:    map[reflect.Type]bool{},
		writes:     map[types.UID]map[writeKey]write{},
		claims:     map[azureID]claim{},
		operators:  map[string]operator{},
		lagReads:   flowcontrol.NewTokenBucketPassiveRateLimiter(0.5, 20),
	}
}

// Watch indexes the kinds, and has the controller wake an owner when one of its objects changes.
// Call it for every kind before the manager starts.
func (c *Client) Watch(ctx context.Context, b *builder.Builder, kinds ...Object) error {
	watched := map[reflect.Type]bool{}
	for _, kind := range kinds {
		kindType := reflect.TypeOf(kind)
		if !watched[kindType] {
			watched[kindType] = true
			b.Owns(kind)
		}
		if c.indexed[kindType] {
			continue
		}
		c.indexed[kindType] = true
		for name, index := range map[string]client.IndexerFunc{ownerIndex: indexByOwner, parentIndex: indexByParent} {
			if err := c.indexer.IndexField(ctx, kind, name, index); err != nil {
				return fmt.Errorf("indexing %s: %w", kindOf(kind), err)
			}
		}
	}
	return nil
}

func indexByOwner(obj client.Object) []string {
	if owner := metav1.GetControllerOfNoCopy(obj); owner != nil {
		return []string{string(owner.UID)}
	}
	return nil
}

func indexByParent(obj client.Object) []string {
	if parent := idOf(obj.(Object)).parent(); parent != "" {
		return []string{string(parent)}
	}
	return nil
}

// List returns the cached objects of kind T that the owner controls, in order of name. They are read only.
func List[T Object](ctx context.Context, c *Client, owner client.Object) ([]T, error) {
	return list(ctx, c, newObject[T](), client.InNamespace(owner.GetNamespace()), client.MatchingFields{ownerIndex: string(owner.GetUID())})
}

func list[T Object](ctx context.Context, c *Client, kind T, options ...client.ListOption) ([]T, error) {
	gvk, err := c.cached.GroupVersionKindFor(kind)
	if err != nil {
		return nil, err
	}
	empty, err := c.cached.Scheme().New(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	if err != nil {
		return nil, err
	}
	if err := c.cached.List(ctx, empty.(client.ObjectList), append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil, fmt.Errorf("listing %s objects: %w", gvk.Kind, err)
	}
	var objects []T
	err = meta.EachListItem(empty, func(obj runtime.Object) error {
		objects = append(objects, obj.(T))
		return nil
	})
	slices.SortFunc(objects, func(a, b T) int { return strings.Compare(a.GetName(), b.GetName()) })
	return objects, err
}

func newObject[T Object]() T { return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T) }

// claimParent reports whether no other owner is writing a sibling of obj, and if so keeps them out for a moment.
func (c *Client) claimParent(ctx context.Context, owner client.Object, obj Object) (bool, error) {
	parent := idOf(obj).parent()
	siblings, err := list(ctx, c, obj, client.MatchingFields{parentIndex: string(parent)})
	if err != nil || slices.ContainsFunc(siblings, func(sibling Object) bool {
		return !metav1.IsControlledBy(sibling, owner) && newItem(sibling).inFlight()
	}) {
		return false, err
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	for id, held := range c.claims {
		if time.Since(held.at) > claimTime {
			delete(c.claims, id)
		}
	}
	if held, ok := c.claims[parent]; ok && held.owner != owner.GetUID() {
		return false, nil
	}
	c.claims[parent] = claim{owner: owner.GetUID(), at: time.Now()}
	return true, nil
}
