package cluster

import infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"

// clusterPins is the stored form of an AzureCluster's pinned annotation.
type clusterPins struct {
	// Subscription is set when the spec names none, since the manager's can change.
	Subscription string `json:"subscription,omitempty"`
	// Zones is empty, not nil, once the cluster is known to have none.
	Zones []string `json:"zones,omitzero"`
	// Endpoint holds the parts of the control plane endpoint that are not the default.
	Endpoint infrav1.APIEndpoint `json:"endpoint,omitzero"`
	// NodeOutboundLB keeps the load balancer that an IPv6 subnet brought about.
	NodeOutboundLB bool `json:"nodeOutboundLB,omitempty"`
	networkPins
}

// networkPins are true of one vnet, and are dropped if the spec comes to name another.
type networkPins struct {
	// Vnet is "<group>/<name>".
	Vnet      string `json:"vnet,omitempty"`
	VnetOwned bool   `json:"vnetOwned,omitempty"`
	// VnetCIDRs are as last seen in Azure.
	VnetCIDRs  []string    `json:"vnetCIDRs,omitempty"`
	OwnSubnets []string    `json:"ownSubnets,omitempty"`
	Subnets    []subnetPin `json:"subnets,omitempty"`
	// NodeIndex is the highest index that a node subnet has had. None is given out twice.
	NodeIndex int    `json:"nodeIndex,omitempty"`
	PrivateIP string `json:"privateIP,omitempty"`
	// RulePriorities holds the default security rules that had to give way, by name.
	RulePriorities map[string]int32 `json:"rulePriorities,omitempty"`
}

// subnetPin holds those of a subnet's values whose defaults depend on other subnets.
type subnetPin struct {
	Name  string             `json:"name"`
	Role  infrav1.SubnetRole `json:"role"`
	CIDRs []string           `json:"cidrs,omitempty"`
	// Foreign says that the CIDRs were read from a subnet that is not the cluster's.
	Foreign bool `json:"foreign,omitempty"`
	// Routed says that such a subnet has a NAT gateway or a route table.
	Routed     bool   `json:"routed,omitempty"`
	NATGateway string `json:"natGateway,omitempty"`
	// RouteTable is set for the control plane, which borrows one.
	RouteTable string `json:"routeTable,omitempty"`
	// Digest recognises an entry that has no name, wherever it moves in the list.
	Digest string `json:"digest,omitempty"`
}
