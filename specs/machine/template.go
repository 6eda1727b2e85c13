package machine

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/vm"
)

// TemplateStatus returns what a Node made from the template offers, for scaling from zero.
func TemplateStatus(t *infrav1.AzureMachineTemplate, catalog *catalog.Catalog) (corev1.ResourceList, *infrav1.NodeInfo) {
	return vm.Capacity(&t.Spec.Template.Spec, catalog.Size(t.Spec.Template.Spec.VMSize))
}

// StandIn returns a control plane machine with the spec, whatever its faults, for admission to see what its patches select.
func StandIn(c *cluster.Cluster, name string, spec *infrav1.AzureMachineSpec) *Machine {
	obj := &infrav1.AzureMachine{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{clusterv1.MachineControlPlaneLabel: ""}}, Spec: *spec}
	obj.Spec.ProviderID = cmp.Or(spec.ProviderID, specs.ProviderID(armid.Compute(c.GroupID(), "virtualMachines", machineName(obj))))
	m, err := New(Input{Cluster: c, AzureMachine: obj, SSHPort: sshPort})
	utilruntime.Must(err) // One that exists is refused only for its pins.
	return m
}
