package controllers

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// setupTemplates adds the controller that tells the autoscaler what a template's Nodes will offer.
func setupTemplates(mgr ctrl.Manager, e *env) error {
	b := ctrl.NewControllerManagedBy(mgr).WithOptions(workers(1)).For(&infrav1.AzureMachineTemplate{})
	return e.watchCatalog(b, &infrav1.AzureMachineTemplateList{}).
		Complete(reconcile.AsReconciler(e.client, objectFunc[*infrav1.AzureMachineTemplate](e.reconcileTemplate)))
}

func (e *env) reconcileTemplate(ctx context.Context, template *infrav1.AzureMachineTemplate) (ctrl.Result, error) {
	catalog, err := e.currentCatalog(ctx)
	if err != nil || !e.serves(template) {
		return ctrl.Result{}, asoservice.ResultOf(err).Err
	}
	stored := template.DeepCopy()
	template.Status.Capacity, template.Status.NodeInfo = machinespec.TemplateStatus(template, catalog)
	template.Status.ObservedGeneration = template.Generation
	if equality.Semantic.DeepEqual(template.Status, stored.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(e.client.Status().Patch(ctx, template, client.MergeFrom(stored)))
}
