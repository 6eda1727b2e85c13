package machine

import (
	corev1 "k8s.io/api/core/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// TemplateStatus returns what a Node made from the template offers, for scaling from zero.
func TemplateStatus(t *infrav1.AzureMachineTemplate, catalog *catalog.Catalog) (corev1.ResourceList, *infrav1.NodeInfo) {
	return vm.Capacity(&t.Spec.Template.Spec, catalog.Size(t.Spec.Template.Spec.VMSize))
}
