package controllers

import (
	"time"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// These services find and delete what the cloud provider made for the workload cluster's Services.

func serviceLoadBalancerService() clusterService[*network.LoadBalancer] {
	return ofServices("service-load-balancers",
		func(s *clusterScope) []*network.LoadBalancer {
			return s.specs.ServiceLoadBalancers(s.survey().Services)
		},
		func(s *clusterScope, lb *network.LoadBalancer) bool { return s.survey().Services.OwnLoadBalancer(lb) })
}

func serviceIPService() clusterService[*network.PublicIPAddress] {
	return ofServices("service-ips",
		func(s *clusterScope) []*network.PublicIPAddress {
			return s.specs.ServiceIPs(s.survey().Services, s.seen.balancers)
		},
		func(s *clusterScope, ip *network.PublicIPAddress) bool { return s.survey().Services.OwnIP(ip) })
}

func ofServices[T asoservice.Object](name string, build func(*clusterScope) []T, owns func(*clusterScope, T) bool) clusterService[T] {
	return clusterService[T]{
		Name: name, Writes: asoservice.NeverWritten, ProvedBy: asoservice.Value, Owns: owns,
		Specs: func(s *clusterScope) ([]T, error) { return build(s), nil },
		Fate:  func(s *clusterScope, live T) asoservice.Deleted { return s.fate(live) },
	}
}

// sharedLoadBalancerAge asks for one read since the deletion began, to learn which IPs the Services have.
func (s *clusterScope) sharedLoadBalancerAge(*network.LoadBalancer) time.Duration {
	if len(s.survey().Services) == 0 || !deleting(s.azureCluster) {
		return 0
	}
	return max(time.Since(s.azureCluster.DeletionTimestamp.Time), 5*time.Second)
}
