package webhooks

import (
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

// +kubebuilder:webhook:name=validation.azurecluster.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azurecluster,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azureclusters,verbs=create;update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1
// +kubebuilder:webhook:name=validation.azureclustertemplate.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azureclustertemplate,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azureclustertemplates,verbs=create;update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1
// +kubebuilder:webhook:name=validation.azureclusteridentity.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azureclusteridentity,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azureclusteridentities,verbs=create;update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1

func setupClusters(mgr ctrl.Manager, opts specs.Options) error {
	return errors.Join(
		validator[*infrav1.AzureCluster]{
			faults: clusterspec.Validate, warnings: clusterspec.Warnings, opts: opts,
		}.register(mgr, &infrav1.AzureCluster{}),
		validator[*infrav1.AzureClusterTemplate]{
			faults: clusterspec.ValidateTemplate, warnings: clusterspec.TemplateWarnings, template: true, opts: opts,
		}.register(mgr, &infrav1.AzureClusterTemplate{}),
		validator[*infrav1.AzureClusterIdentity]{
			faults: clusterspec.ValidateIdentity, warnings: clusterspec.IdentityWarnings, opts: opts,
			access: identityAccess{mgr.GetClient()}.check,
		}.register(mgr, &infrav1.AzureClusterIdentity{}),
	)
}
