package cluster

// NamedResources returns the peered vnets, and what the private endpoints use. They are the user's, and the provider
// has no object for them. A resource group that holds one must outlive the cluster.
func (c *Cluster) NamedResources() (ids []string) {
	for _, peering := range c.spec.NetworkSpec.Vnet.Peerings {
		ids = append(ids, c.remoteVnetID(peering))
	}
	for _, s := range c.subnets {
		for _, endpoint := range s.PrivateEndpoints {
			ids = append(ids, endpoint.ApplicationSecurityGroups...)
			for _, connection := range endpoint.PrivateLinkServiceConnections {
				ids = append(ids, connection.PrivateLinkServiceID)
			}
		}
	}
	return ids
}
