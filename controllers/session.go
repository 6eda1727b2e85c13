package controllers

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// owner is one of our objects that owns ASO objects.
type owner interface {
	client.Object
	conditions.Setter
	infrav1.Rememberer
}

type ownerPointer[T any] interface {
	*T
	owner
}

// session is one reconcile of one owner. It is the base of every scope.
type session struct {
	*env
	object owner
	// stored is the object as the API server has it.
	stored      owner
	clusterName string
	clusterID   string
	// These two are nil if they are not there.
	cluster      *clusterv1.Cluster
	azureCluster *infrav1.AzureCluster
	started      time.Time
	// reported is set once the conditions describe the spec as it is now.
	reported bool
	// doomed is the group whose deletion takes its contents with it, or "".
	doomed string
	// pausedWith, if set, is another object whose pause this one shares.
	pausedWith client.Object
}

// withSession turns the reconcile of one owner into a reconciler. It starts only once the cache shows the writes of
// the last one, since acting on older objects would repeat a write or an event. gone may be nil.
func withSession[T any, P ownerPointer[T]](e *env, run func(context.Context, *session, P) (ctrl.Result, error), gone reconcile.Func) reconcile.Func {
	return func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		obj, err := get[T, P](ctx, e, request.Namespace, request.Name, client.UnsafeDisableDeepCopy)
		if obj != nil {
			if e.aso.Behind(ctx, obj.GetUID()) {
				return ctrl.Result{RequeueAfter: cacheRetry}, nil
			}
			// The cache may have caught up only after the first read.
			obj, err = get[T, P](ctx, e, request.Namespace, request.Name)
		}
		if obj == nil {
			if err == nil && gone != nil {
				return gone(ctx, request)
			}
			return ctrl.Result{}, err
		}
		s := &session{env: e, object: obj, stored: copyOf(obj), clusterName: clusterNameOf(obj), started: time.Now()}
		recall(obj)
		// CAPZ's conditions have no reason when true, and the API server would refuse them if they were sent back.
		obj.SetConditions(slices.DeleteFunc(obj.GetConditions(), func(c metav1.Condition) bool { return c.ObservedGeneration == 0 }))
		if err := s.loadCluster(ctx); err != nil {
			return ctrl.Result{}, err
		}
		return run(ctx, s, obj)
	}
}

func (s *session) loadCluster(ctx context.Context) (err error) {
	if s.cluster, err = get[clusterv1.Cluster](ctx, s.env, s.object.GetNamespace(), s.clusterName); err != nil {
		return err
	}
	if self, isCluster := s.object.(*infrav1.AzureCluster); isCluster {
		s.azureCluster = self
	} else if s.azureCluster, err = s.azureClusterOf(ctx, s.cluster); err != nil {
		return err
	}
	if s.cluster == nil && s.azureCluster == nil {
		left := &infrav1.AzureClusterList{}
		if err := s.find(ctx, left, s.object.GetNamespace(), byCluster, s.clusterName); err != nil {
			return err
		}
		if len(left.Items) > 0 {
			s.azureCluster = left.Items[0].DeepCopy()
			recall(s.azureCluster)
		}
	}
	s.clusterID, err = s.findClusterID(ctx)
	return err
}

// external reports whether someone else manages the cluster's network.
func (s *session) external() bool {
	return s.azureCluster != nil && annotations.IsExternallyManaged(s.azureCluster)
}

func (s *session) Owner() client.Object { return s.object }

func (s *session) clusterDeleting() bool { return s.cluster != nil && deleting(s.cluster) }

func (s *session) annotate(key, value string) { annotate(s.object, key, value) }

func annotate(obj owner, key, value string) {
	metav1.SetMetaDataAnnotation(objectMeta(obj), key, value)
}

// save writes the changes to metadata and spec. Cluster API's patch helper would take up to three writes
// and a poll for what this and saveStatus do in two.
func (s *session) save(ctx context.Context) error {
	changed := withStatusOf(s.object, s.stored)
	if equality.Semantic.DeepEqual(changed, s.stored) {
		return nil
	}
	var options []client.MergeFromOption
	if !slices.Equal(changed.GetFinalizers(), s.stored.GetFinalizers()) {
		// A merge patch replaces the whole list, which others write too.
		options = append(options, client.MergeFromWithOptimisticLock{})
	}
	if err := s.client.Patch(ctx, changed, client.MergeFromWithOptions(s.stored, options...)); err != nil {
		return patchError(err)
	}
	// Someone else's edit may have come in between, and that generation has not been observed.
	if !equality.Semantic.DeepEqual(field(s.object, "Spec").Interface(), field(s.stored, "Spec").Interface()) {
		s.object.SetGeneration(min(changed.GetGeneration(), s.object.GetGeneration()+1))
	}
	s.object.SetResourceVersion(changed.GetResourceVersion())
	s.stored = withStatusOf(s.object, s.stored)
	return nil
}

// saveStatus returns when to call it again, if it has put the write off.
func (s *session) saveStatus(ctx context.Context, result asoservice.Result) (time.Duration, error) {
	// An edit that a pause holds back must not pass for applied.
	if s.reported {
		field(s.object, "Status").FieldByName("ObservedGeneration").SetInt(s.object.GetGeneration())
		for i := range s.object.GetConditions() {
			s.object.GetConditions()[i].ObservedGeneration = s.object.GetGeneration()
		}
	}
	remember(s.object)
	if equality.Semantic.DeepEqual(field(s.object, "Status").Interface(), field(s.stored, "Status").Interface()) {
		return 0, nil
	}
	if wait := s.progressCanWait(result); wait > 0 {
		return wait, nil
	}
	changed := withStatusOf(s.stored, s.object)
	if err := s.client.Status().Patch(ctx, changed, client.MergeFrom(s.stored)); err != nil {
		return 0, patchError(err)
	}
	s.object.SetResourceVersion(changed.GetResourceVersion())
	s.statusWrites.Set(s.object.GetUID(), time.Now(), progressInterval)
	return 0, nil
}

const errStale = asoservice.Pending("the object has changed")

func patchError(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return errStale
	}
	return fmt.Errorf("saving the object: %w", err)
}

func copyOf[T client.Object](obj T) T { return obj.DeepCopyObject().(T) }

func field(obj owner, name string) reflect.Value {
	return reflect.ValueOf(obj).Elem().FieldByName(name)
}

func objectMeta(obj owner) *metav1.ObjectMeta {
	return field(obj, "ObjectMeta").Addr().Interface().(*metav1.ObjectMeta)
}

// withStatusOf returns a copy of obj that has other's status.
func withStatusOf(obj, other owner) owner {
	mixed := copyOf(obj)
	field(mixed, "Status").Set(field(copyOf(other), "Status"))
	return mixed
}
