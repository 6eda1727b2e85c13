// Package cluster holds the defaults, rules and ASO objects of an AzureCluster and its identity.
package cluster

import (
	"cmp"
	"maps"
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	asoannotations "github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

const defaultAPIServerPort = 6443

// Cluster is an AzureCluster with every default worked out.
type Cluster struct {
	// name is the Cluster's. It can differ from the AzureCluster's, which most default names start with.
	name, namespace string
	opts            specs.Options
	// apiServerPort is the port on the machines. It is 0 at admission, which does not see the Cluster.
	apiServerPort int32
	given         *infrav1.AzureCluster
	stored        clusterPins
	observed      *Observed

	// The rest is set by resolve.

	// spec is the effective spec: given, with observations, pins and defaults filled in.
	spec infrav1.AzureClusterSpec
	// subnets point into spec. They include the bastion's, and keep their order when the spec's changes.
	subnets []*subnet
	zones   []string
	pins    clusterPins
	// ofTemplate is set for a cluster that stands for a template.
	ofTemplate bool
	// anySubnet is set for one that stands for a cluster that is not known.
	anySubnet bool
}

// Observed is what ASO has seen in Azure. A zero field means that nothing is known.
type Observed struct {
	// VnetOwned says that the vnet is absent or has the cluster's owner tag. Once true, it is pinned.
	VnetOwned bool
	// OwnSubnets names the subnets that the cluster made, or may make, in a vnet that it does not own.
	OwnSubnets []string
	// VnetCIDRs and SubnetCIDRs, by subnet name, are the address ranges in Azure.
	VnetCIDRs   []string
	SubnetCIDRs map[string][]string
	// RoutedSubnets names the subnets that have a NAT gateway or a route table.
	RoutedSubnets []string
	// APIServerFQDN is the DNS name of the API server's public IP, if that is the user's own.
	APIServerFQDN string
}

// New works out what an AzureCluster asks for. The error lists every fault.
func New(cluster *clusterv1.Cluster, azureCluster *infrav1.AzureCluster, opts specs.Options) (*Cluster, error) {
	port := cmp.Or(cluster.Spec.ClusterNetwork.APIServerPort, defaultAPIServerPort)
	c, pinFault := resolveCluster(cluster.Name, port, azureCluster.DeepCopy(), opts)
	f := c.validate()
	f.Add(pinFault)
	if c.spec.SubscriptionID == "" {
		f.Add(field.Required(clusterSpecPath.Child("subscriptionID"), "set it, or give the manager AZURE_SUBSCRIPTION_ID"))
	}
	if len(f.Faults) > 0 {
		return nil, f.Faults.ToAggregate()
	}
	return c, nil
}

// resolveCluster returns a usable Cluster for any input. Pins that cannot be read count as none.
func resolveCluster(name string, apiServerPort int32, azureCluster *infrav1.AzureCluster, opts specs.Options) (*Cluster, *field.Error) {
	c := &Cluster{name: name, namespace: azureCluster.Namespace, opts: opts, apiServerPort: apiServerPort, given: azureCluster}
	pins, fault := pinned.Read[clusterPins](azureCluster)
	if fault == nil {
		c.stored = pins
	}
	c.resolve()
	return c, fault
}

// Observe adds what ASO has seen to the pins. The error lists what Azure's state shows to be wrong with the spec.
func (c *Cluster) Observe(o Observed) error {
	byName := o.SubnetCIDRs
	o.SubnetCIDRs = map[string][]string{}
	for name, cidrs := range byName {
		o.SubnetCIDRs[strings.ToLower(name)] = cidrs
	}
	c.observed = &o
	c.resolve()
	return c.validate().Faults.ToAggregate()
}

// Pins returns the value to store in the AzureCluster's infrav1.PinnedAnnotation.
func (c *Cluster) Pins() string { return pinned.Encode(c.pins) }

// Warnings says which fields have no effect, and which choices rest on a guess.
func (c *Cluster) Warnings() []string { return c.validate().Warnings }

// Name returns the name of the Cluster.
func (c *Cluster) Name() string { return c.name }

// Spec returns the effective spec, which must not be changed.
func (c *Cluster) Spec() *infrav1.AzureClusterSpec { return &c.spec }

// Catalog returns the catalog that the cluster was resolved with.
func (c *Cluster) Catalog() *catalog.Catalog { return c.opts.Catalog }

// APIServerPort returns the port on the control plane machines.
func (c *Cluster) APIServerPort() int32 { return c.apiServerPort }

// InPublicCloud is false in Azure's sovereign clouds.
func (c *Cluster) InPublicCloud() bool { return c.spec.AzureEnvironment == publicCloud }

// GroupID returns the Azure ID of the cluster's resource group.
func (c *Cluster) GroupID() string { return armid.Group(c.spec.SubscriptionID, c.spec.ResourceGroup) }

// VnetID returns the Azure ID of the virtual network.
func (c *Cluster) VnetID() string {
	return armid.Network(c.VnetGroupID(), "virtualNetworks", c.spec.NetworkSpec.Vnet.Name)
}

// OwnsSubnet reports whether the cluster may write and delete the subnet.
func (c *Cluster) OwnsSubnet(name string) bool {
	return c.pins.VnetOwned || containsFold(c.pins.OwnSubnets, name)
}

// MayCreate reports whether a group, a vnet or a subnet is to be created if it does not exist.
// In someone else's vnet that takes a stated range, since a default one was not chosen for that vnet.
func (c *Cluster) MayCreate(id string) bool {
	if s := c.subnetNamed(armid.Name(id)); s != nil && strings.EqualFold(id, c.SubnetID(s.Name)) {
		return c.pins.VnetOwned || len(s.given.CIDRBlocks) > 0
	}
	return !c.spec.NetworkSpec.Vnet.MustExist || !containsFold([]string{c.VnetID(), c.VnetGroupID()}, id)
}

// Endpoint returns the API server's address. With the control plane disabled it is only what the spec holds.
func (c *Cluster) Endpoint() clusterv1.APIEndpoint {
	return clusterv1.APIEndpoint(c.spec.ControlPlaneEndpoint)
}

// FailureDomains returns the zones that machines may use, sorted by name.
func (c *Cluster) FailureDomains() []clusterv1.FailureDomain {
	var domains []clusterv1.FailureDomain
	for _, zone := range c.zones {
		given, listed := c.spec.FailureDomains[zone]
		domains = append(domains, clusterv1.FailureDomain{
			Name:         zone,
			ControlPlane: new(!listed || given.ControlPlane),
			Attributes:   maps.Clone(given.Attributes),
		})
	}
	return domains
}

// VnetGroupID returns the Azure ID of the group that holds the vnet, its security groups and its route tables.
func (c *Cluster) VnetGroupID() string {
	return armid.Group(c.spec.SubscriptionID, c.spec.NetworkSpec.Vnet.ResourceGroup)
}

// SubnetID returns the Azure ID of a subnet of the vnet, listed or not.
func (c *Cluster) SubnetID(name string) string { return armid.Child(c.VnetID(), "subnets", name) }

// foreignVnet reports whether the vnet has been seen in Azure without the owner tag.
func (c *Cluster) foreignVnet() bool { return !c.pins.VnetOwned && len(c.pins.VnetCIDRs) > 0 }

// VnetHasIPv6 decides whether network interfaces get an IPv6 address.
func (c *Cluster) VnetHasIPv6() bool { return hasIPv6(c.spec.NetworkSpec.Vnet.CIDRBlocks) }

// ExtendedLocation returns the edge zone of a network resource, or nil.
func (c *Cluster) ExtendedLocation() *network.ExtendedLocation {
	location := c.spec.ExtendedLocation
	if location == nil {
		return nil
	}
	return &network.ExtendedLocation{Name: new(location.Name), Type: new(network.ExtendedLocationType(location.Type))}
}

// ObjectMeta returns the metadata of the ASO object for an Azure ID.
func (c *Cluster) ObjectMeta(id string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name:        specs.ObjectName(c.name, id),
		Namespace:   c.namespace,
		Annotations: map[string]string{genruntime.ResourceIDAnnotation: id},
	}
	if other := c.OtherSubscriptions(id); len(other) > 0 {
		meta.Annotations[asoannotations.PerResourceSecret] = specs.CredentialName(c.name, other[0])
	}
	return meta
}

// OtherSubscriptions returns, in lower case, those that Azure IDs lie in, but for the cluster's own.
func (c *Cluster) OtherSubscriptions(ids ...string) []string {
	other := sets.New[string]()
	for _, id := range ids {
		if !strings.HasPrefix(id, "/subscriptions/"+c.spec.SubscriptionID+"/") {
			other.Insert(specs.Subscription(id))
		}
	}
	return sets.List(other.Delete("", strings.ToLower(c.spec.SubscriptionID)))
}

// HubSubscriptions returns the other subscriptions in which the cluster has a peering or a DNS record.
func (c *Cluster) HubSubscriptions() []string {
	var ids []string
	for _, peering := range c.spec.NetworkSpec.Vnet.Peerings {
		if peering.Sides != infrav1.PeeringForward {
			ids = append(ids, c.remoteVnetID(peering))
		}
	}
	if c.hasPrivateDNS() {
		ids = append(ids, c.privateDNSZoneID())
	}
	return c.OtherSubscriptions(ids...)
}

// tags returns a cluster resource's tags. An empty role or name adds no tag.
func (c *Cluster) tags(role, name string) map[string]string {
	return tags.Set{Role: role, Name: name, Additional: []infrav1.Tags{c.spec.AdditionalTags}}.Build(c.name)
}
