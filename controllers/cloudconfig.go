package controllers

import (
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

const cloudConfigSuffix = "-azure-json"

// vmIdentity is how the VMs made from an object log in to Azure.
type vmIdentity struct {
	kind         infrav1.VMIdentity
	userAssigned []infrav1.UserAssignedIdentity
}

// setupCloudConfigs adds the controllers that keep the <name>-azure-json Secrets. Bootstrap providers read them,
// so they cannot wait for anything that a VM waits for.
func setupCloudConfigs(mgr ctrl.Manager, e *env) error {
	return errors.Join(
		setupCloudConfig(mgr, e, "template", &infrav1.AzureMachineTemplateList{}, true, func(t *infrav1.AzureMachineTemplate) *vmIdentity {
			return &vmIdentity{t.Spec.Template.Spec.Identity, t.Spec.Template.Spec.UserAssignedIdentities}
		}),
		setupCloudConfig(mgr, e, "machine", &infrav1.AzureMachineList{}, !e.NoMachineCloudConfig, func(m *infrav1.AzureMachine) *vmIdentity {
			if strings.HasPrefix(m.Annotations[clusterv1.TemplateClonedFromGroupKindAnnotation], "AzureMachineTemplate.") {
				return nil // It uses its template's.
			}
			return &vmIdentity{m.Spec.Identity, m.Spec.UserAssignedIdentities}
		}),
		setupCloudConfig(mgr, e, "pool", &infrav1.AzureMachinePoolList{}, e.Specs.MachinePool, func(p *infrav1.AzureMachinePool) *vmIdentity {
			return &vmIdentity{p.Spec.Identity, p.Spec.UserAssignedIdentities}
		}),
	)
}

func setupCloudConfig[T any, P pointer[T]](mgr ctrl.Manager, e *env, name string, list client.ObjectList, enabled bool, identityOf func(P) *vmIdentity) error {
	if !enabled {
		return nil
	}
	b := ctrl.NewControllerManagedBy(mgr).Named("azurejson-"+name).WithOptions(workers(2)).
		For(P(new(T)), onEdit()).Owns(&corev1.Secret{})
	return e.watchCredentials(e.watchCluster(b, list), list).
		Complete(reconcile.AsReconciler(e.client, objectFunc[P](func(ctx context.Context, obj P) (ctrl.Result, error) {
			identity := identityOf(obj)
			if identity == nil || deleting(obj) {
				return ctrl.Result{}, nil
			}
			// A problem with the cluster or its identity is reported on the AzureCluster, and a watch brings the fix.
			return ctrl.Result{}, asoservice.ResultOf(e.ensureCloudConfig(ctx, obj, *identity)).Err
		})))
}

func (e *env) ensureCloudConfig(ctx context.Context, obj client.Object, identity vmIdentity) error {
	cluster, err := get[clusterv1.Cluster](ctx, e, obj.GetNamespace(), clusterNameOf(obj))
	if err != nil || cluster == nil || deleting(cluster) || annotations.IsPaused(cluster, obj) || annotations.HasPaused(cluster) {
		return err
	}
	azureCluster, err := e.azureClusterOf(ctx, cluster)
	if err != nil || azureCluster == nil || !e.serves(azureCluster) {
		return err
	}
	resolved, err := e.resolveCluster(ctx, cluster, azureCluster, azureCluster)
	if err != nil {
		return err
	}
	credential, err := e.credential(ctx, azureCluster)
	if err != nil {
		return err
	}
	data, err := resolved.CloudConfig(credential, identity.kind, identity.userAssigned)
	if err != nil {
		return invalid(err)
	}
	_, err = e.ensureSecret(ctx, obj, obj.GetName()+cloudConfigSuffix, func(secret *corev1.Secret) error {
		secret.Data = data
		return nil
	})
	return err
}

// objectFunc makes a function a [reconcile.ObjectReconciler].
type objectFunc[T client.Object] func(context.Context, T) (ctrl.Result, error)

func (f objectFunc[T]) Reconcile(ctx context.Context, obj T) (ctrl.Result, error) { return f(ctx, obj) }

const reasonForeignCloudConfig = "CloudConfigOfAnotherCluster"

// checkCloudConfig keeps a VM from being made with another cluster's azure.json, and so with its credential.
// The refusal lasts, because the bootstrap data that has been made from that Secret does.
func (s *session) checkCloudConfig(ctx context.Context, source string) error {
	if stalled := conditions.Get(s.object, conditionStalled); stalled != nil && stalled.Reason == reasonForeignCloudConfig {
		return problem(stalled.Reason, "%s", stalled.Message)
	}
	secret, err := get[corev1.Secret](ctx, s.env, s.object.GetNamespace(), source+cloudConfigSuffix, client.UnsafeDisableDeepCopy)
	if err != nil || secret == nil || clusterNameOf(secret) == s.clusterName {
		return err
	}
	return problem(reasonForeignCloudConfig, "Secret %s holds the azure.json and the credential of Cluster %s; "+
		"give each cluster's templates, machines and pools names of their own, and delete this one's %s",
		secret.Name, clusterNameOf(secret), strings.TrimPrefix(kindOf(s.object), "Azure"))
}
