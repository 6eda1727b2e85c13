package controllers

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// holdIdentity puts the AzureCluster's finalizer on one identity, or on none, and takes it off all others.
func (e *env) holdIdentity(ctx context.Context, holder client.Object, held client.ObjectKey) error {
	// Both forms are CAPZ's.
	name := holder.GetNamespace() + "-" + holder.GetName()
	finalizer, oldForm := fmt.Sprintf("%s/%x", clusterFinalizer, sha256.Sum224([]byte(name))), clusterFinalizer+"/"+name

	identities := &infrav1.AzureClusterIdentityList{}
	if err := e.client.List(ctx, identities, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	for i := range identities.Items {
		identity := &identities.Items[i]
		hold := client.ObjectKeyFromObject(identity) == held
		var err error
		if hold && !deleting(identity) && !slices.Contains(identity.Finalizers, finalizer) {
			err = e.appendFinalizer(ctx, holder, identity, finalizer)
		} else {
			err = e.dropFinalizers(ctx, identity, func(f string) bool { return f == oldForm || (f == finalizer && !hold) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// releaseCredential lets the identity and ASO's Secret go, once no machine or pool of the cluster needs them.
// It works from the AzureCluster's name alone, since an externally managed one has no finalizer to wait on.
func (e *env) releaseCredential(ctx context.Context, azureCluster ctrl.Request) (ctrl.Result, error) {
	secrets := &corev1.SecretList{}
	if err := e.find(ctx, secrets, azureCluster.Namespace, byCredentialOwner, azureCluster.Name); err != nil {
		return ctrl.Result{}, err
	}
	for i := range secrets.Items {
		secret := &secrets.Items[i]
		if !e.serves(secret) {
			return ctrl.Result{}, nil
		}
		if users, err := e.countMembers(ctx, secret.Namespace, clusterNameOf(secret)); err != nil {
			return ctrl.Result{}, err
		} else if users > 0 {
			return ctrl.Result{RequeueAfter: 5 * time.Second}, nil
		}
		if err := e.dropFinalizers(ctx, secret, func(f string) bool { return f == credentialFinalizer }); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, e.holdIdentity(ctx, &infrav1.AzureCluster{ObjectMeta: metav1.ObjectMeta{Namespace: azureCluster.Namespace, Name: azureCluster.Name}}, client.ObjectKey{})
}

// credentialOwner returns the name of the AzureCluster that holds a Secret, or "".
func credentialOwner(secret *corev1.Secret) string {
	if owner := metav1.GetControllerOf(secret); owner != nil && controllerutil.ContainsFinalizer(secret, credentialFinalizer) {
		return owner.Name
	}
	return ""
}

// appendFinalizer needs no lock once there is a list, so clusters that share an identity do not race for it.
func (e *env) appendFinalizer(ctx context.Context, holder, obj client.Object, finalizer string) error {
	changed := copyOf(obj)
	patch := client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, `[{"op": "add", "path": "/metadata/finalizers/-", "value": %q}]`, finalizer))
	if len(obj.GetFinalizers()) == 0 {
		changed.SetFinalizers([]string{finalizer})
		patch = client.MergeFromWithOptions(obj, client.MergeFromWithOptimisticLock{})
	}
	if err := e.client.Patch(ctx, changed, patch); err != nil {
		return client.IgnoreNotFound(err)
	}
	e.aso.Wrote(holder.GetUID(), changed)
	return nil
}

func (e *env) dropFinalizers(ctx context.Context, obj client.Object, unwanted func(string) bool) error {
	if !slices.ContainsFunc(obj.GetFinalizers(), unwanted) {
		return nil
	}
	changed := copyOf(obj)
	changed.SetFinalizers(slices.DeleteFunc(changed.GetFinalizers(), unwanted))
	return client.IgnoreNotFound(e.client.Patch(ctx, changed, client.MergeFromWithOptions(obj, client.MergeFromWithOptimisticLock{})))
}
