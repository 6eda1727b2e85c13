package vm

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
)

// Capacity returns what a Node offers, for scaling from zero. The list is nil unless the catalog knows both the vCPUs and the memory.
func Capacity(spec *infrav1.AzureMachineSpec, size catalog.Size) (corev1.ResourceList, *infrav1.NodeInfo) {
	info := &infrav1.NodeInfo{Architecture: size.Architecture, OperatingSystem: "linux"}
	if IsWindows(spec) {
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
