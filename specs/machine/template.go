package machine

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// TemplateStatus returns what a Node made from the template offers, for scaling from zero.
// The capacity is nil unless the catalog knows both the vCPUs and the memory.
func TemplateStatus(t *infrav1.AzureMachineTemplate, catalog *catalog.Catalog) (corev1.ResourceList, *infrav1.NodeInfo) {
	spec := &t.Spec.Template.Spec
	size := catalog.Size(spec.VMSize)
	info := &infrav1.NodeInfo{Architecture: size.Architecture, OperatingSystem: "linux"}
	if vm.IsWindows(spec) {
		info.OperatingSystem = "windows"
	}
	if size.VCPUs == 0 || size.MemoryMiB == 0 {
		return nil, info
	}
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewQuantity(int64(cmp.Or(size.AvailableVCPUs, size.VCPUs)), resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(int64(size.MemoryMiB)<<20, resource.BinarySI),
	}, info
}
