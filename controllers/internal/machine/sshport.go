package machine

import (
	"context"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

// freeSSHPort picks a port of the API load balancer for a control plane machine's SSH rule.
func (s *session) freeSSHPort(ctx context.Context) (int32, error) {
	inCluster := client.MatchingLabels{clusterv1.ClusterNameLabel: s.ClusterName}
	// The cache may not show a port that was pinned a moment ago.
	machines := &infrav1.AzureMachineList{}
	if err := s.Uncached.List(ctx, machines, client.InNamespace(s.machine.Namespace), inCluster); err != nil {
		return 0, err
	}
	var used []int32
	for i := range machines.Items {
		machine := &machines.Items[i]
		used = append(used, machinespec.PinnedSSHPort(machine))
		// A machine that CAPZ made has no pin.
		rules, err := asoservice.List[*network.LoadBalancersInboundNatRule](ctx, s.ASO, machine)
		if err != nil {
			return 0, err
		}
		for _, rule := range rules {
			used = append(used, int32(ptr.Deref(rule.Status.FrontendPort, 0)))
		}
	}

	// Others' rules show on the load balancer. So may ours that have gone since, which costs only a lower port.
	balancers, err := asoservice.List[*network.LoadBalancer](ctx, s.ASO, s.AzureCluster)
	if err != nil {
		return 0, err
	}
	var alsoUsed []int32
	if balancer := specs.WithID(balancers, s.input.Cluster.APIServerLBID()); balancer != nil {
		for _, rule := range balancer.Status.InboundNatRules {
			alsoUsed = append(alsoUsed, int32(ptr.Deref(rule.FrontendPort, 0)))
		}
	}
	port, err := machinespec.FreeSSHPort(append(alsoUsed, used...))
	if err != nil {
		port, err = machinespec.FreeSSHPort(used)
	}
	return port, asoservice.Invalid(err)
}
