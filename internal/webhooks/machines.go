package webhooks

import (
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// +kubebuilder:webhook:name=validation.azuremachine.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachine,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azuremachines,verbs=create;update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1
// +kubebuilder:webhook:name=validation.azuremachinetemplate.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinetemplate,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azuremachinetemplates,verbs=create;update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1
// +kubebuilder:webhook:name=validation.azuremachinepool.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinepool,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azuremachinepools,verbs=create;update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1
// +kubebuilder:webhook:name=validation.azuremachinepooltemplate.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinepooltemplate,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azuremachinepooltemplates,verbs=create;update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1
// +kubebuilder:webhook:name=validation.azuremachinepoolmachine.infrastructure.cluster.x-k8s.io,path=/validate-infrastructure-cluster-x-k8s-io-v1beta1-azuremachinepoolmachine,groups=infrastructure.cluster.x-k8s.io,versions=v1beta1,resources=azuremachinepoolmachines,verbs=update,mutating=false,failurePolicy=fail,sideEffects=None,admissionReviewVersions=v1

func setupMachines(mgr ctrl.Manager, opts specs.Options) error {
	return errors.Join(
		validator[*infrav1.AzureMachine]{
			faults: machinespec.Validate, opts: opts,
		}.register(mgr, &infrav1.AzureMachine{}),
		validator[*infrav1.AzureMachineTemplate]{
			faults: machinespec.ValidateTemplate, template: true, opts: opts,
		}.register(mgr, &infrav1.AzureMachineTemplate{}),
		validator[*infrav1.AzureMachinePool]{
			faults: poolspec.Validate, opts: opts,
		}.register(mgr, &infrav1.AzureMachinePool{}),
		validator[*infrav1.AzureMachinePoolTemplate]{
			faults: poolspec.ValidateTemplate, template: true, opts: opts,
		}.register(mgr, &infrav1.AzureMachinePoolTemplate{}),
		validator[*infrav1.AzureMachinePoolMachine]{
			faults: poolspec.ValidateMachine, opts: opts,
		}.register(mgr, &infrav1.AzureMachinePoolMachine{}),
	)
}
