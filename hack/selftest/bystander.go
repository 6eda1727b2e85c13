package selftest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	asoconfig "github.com/Azure/azure-service-operator/v2/pkg/common/config"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// The bystander reads and writes Azure through ASO objects of its own, of which the provider knows nothing.
// So no check rests on the provider's word, and the group goes whatever state the provider is in.

const bystander = "bystander"

func (r *rig) bystanderMeta(name string, policy annotations.ReconcilePolicyValue) metav1.ObjectMeta {
	meta := r.meta(name)
	meta.Annotations = map[string]string{annotations.PerResourceSecret: bystander, annotations.ReconcilePolicy: string(policy)}
	return meta
}

func (r *rig) group() *resources.Group {
	group := &resources.Group{ObjectMeta: r.bystanderMeta(r.Name, annotations.ReconcilePolicyManage)}
	group.Spec.Location = &r.Location
	return group
}

func (r *rig) makeGroup(ctx context.Context) error {
	group := r.group()
	if err := r.create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.Name}}, &corev1.Secret{ObjectMeta: r.meta(bystander), StringData: map[string]string{
		asoconfig.AzureSubscriptionID: r.SubscriptionID, asoconfig.AzureTenantID: r.TenantID, asoconfig.AzureClientID: r.ClientID, asoconfig.AzureClientSecret: r.ClientSecret,
	}}, group); err != nil {
		return err
	}
	return r.awaitAnswer(ctx, group)
}

func (r *rig) deleteGroup(ctx context.Context) error {
	// A provider that had yet to see the group would make it again. The group goes even if the pause does not come.
	if r.azureCluster.UID != "" && r.edit(ctx, r.cluster, func() { r.cluster.Spec.Paused = new(true) }) == nil {
		_ = wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
			err := r.Client.Get(ctx, client.ObjectKeyFromObject(r.azureCluster), r.azureCluster)
			return conditions.IsTrue(r.azureCluster, clusterv1.PausedCondition), err
		})
	}
	group := r.group()
	if err := r.Client.Delete(ctx, group); err != nil {
		return client.IgnoreNotFound(err)
	}
	return r.await(ctx, group, func(exists bool) (bool, error) {
		if seen := asoservice.Observe(group); exists && seen.Current && seen.Phase == "failed" {
			return false, errorOf(group)
		}
		return !exists, nil
	})
}

// awaitAnswer fails unless Azure has the resource, or says that there is none.
func (r *rig) awaitAnswer(ctx context.Context, obj asoservice.Object) error {
	return r.await(ctx, obj, func(bool) (bool, error) {
		seen := asoservice.Observe(obj)
		if seen.Current && seen.Phase == "failed" {
			return false, errorOf(obj)
		}
		return seen.Current && (seen.Exists || seen.Absent), nil
	})
}

func errorOf(obj asoservice.Object) error {
	ready := obj.GetConditions()[0]
	return fmt.Errorf("%s: %s: %s", obj.AzureName(), ready.Reason, ready.Message)
}

// ask sends a copy of an object's spec under a policy, and returns it with Azure's answer.
func ask[T asoservice.Object](ctx context.Context, r *rig, like T, policy annotations.ReconcilePolicyValue) (T, error) {
	obj := like.DeepCopyObject().(T)
	*client.Object(obj).(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta) = r.bystanderMeta(bystander+"-"+rand.String(8), policy)
	// With these two, ASO takes the ID as it is.
	genruntime.SetResourceID(obj, resources.ID(like))
	obj.SetFinalizers([]string{genruntime.ReconcilerFinalizer})
	if err := r.create(ctx, obj); err != nil {
		return obj, err
	}
	return obj, errors.Join(r.awaitAnswer(ctx, obj), r.Client.Delete(ctx, obj))
}

// read returns a resource of the cluster as Azure has it now.
func read[T asoservice.Object](ctx context.Context, r *rig, azureName string) (none T, _ error) {
	objects, err := r.objects(ctx)
	for _, obj := range objects {
		if typed, ok := obj.(T); ok && typed.AzureName() == azureName {
			return ask(ctx, r, typed, annotations.ReconcilePolicySkip)
		}
	}
	return none, errors.Join(err, fmt.Errorf("the provider has no object for %s", azureName))
}

// objects returns the provider's ASO objects.
func (r *rig) objects(ctx context.Context) ([]client.Object, error) {
	return kinds.List(ctx, r.Client, client.InNamespace(r.Name), client.HasLabels{asoservice.ServiceLabel})
}

// rewrite changes a resource as a client of Azure's would: it sends back what it has read, with the change.
func rewrite[T interface {
	asoservice.Object
	genruntime.ImportableResource
}](ctx context.Context, r *rig, azureName string, blank T, change func(changed, seen T)) error {
	seen, err := read[T](ctx, r, azureName)
	if err == nil {
		err = blank.InitializeSpec(seen.GetStatus())
	}
	if err != nil {
		return err
	}
	genruntime.SetResourceID(blank, resources.ID(seen))
	change(blank, seen)
	_, err = ask(ctx, r, blank, annotations.ReconcilePolicyDetachOnDelete)
	return err
}
