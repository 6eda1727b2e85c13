package webhooks

import (
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// +kubebuilder:webhook:name=guard.aso.infrastructure.cluster.x-k8s.io,path=/guard-aso-objects,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1,verbs=delete,groups=resources.azure.com;network.azure.com;compute.azure.com;authorization.azure.com,versions=*,resources=*,patch=`{"objectSelector":{"matchExpressions":[{"key":"aso.infrastructure.cluster.x-k8s.io/service","operator":"Exists"}]}}`

// setupGuard holds the deletions of our ASO objects that would leave a resource in Azure. Those of clusterctl move
// are meant to.
func setupGuard(mgr ctrl.Manager) {
	mgr.GetWebhookServer().Register("/guard-aso-objects", &webhook.Admission{
		Handler: asoservice.DeletionWebhook{Reader: mgr.GetAPIReader(), ExemptAnnotation: kinds.DeleteForMoveAnnotation},
	})
}
