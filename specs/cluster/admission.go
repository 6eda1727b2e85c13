package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

// Validate returns every fault of a new AzureCluster or, given the old one, of an update.
func Validate(obj, old *infrav1.AzureCluster, opts specs.Options) field.ErrorList {
	return admitCluster(obj, old, opts).Faults
}

// Warnings says which fields of an AzureCluster have no effect, and what an update will delete.
func Warnings(obj, old *infrav1.AzureCluster, opts specs.Options) []string {
	return admitCluster(obj, old, opts).Warnings
}

func admitCluster(obj, old *infrav1.AzureCluster, opts specs.Options) *findings.List {
	name := clusterNameOf(cmp.Or(old, obj))
	c, pinFault := resolveCluster(name, 0, obj, opts)
	f := &findings.List{}
	edited := old == nil || !sameButForEndpoint(obj.Spec, old.Spec)
	if edited {
		f = c.validate()
	}
	if edited || obj.Annotations[infrav1.PinnedAnnotation] != old.Annotations[infrav1.PinnedAnnotation] {
		f.Add(pinFault)
	}
	if old == nil {
		f.Matches(field.NewPath("metadata", "name"), obj.Name, azureClusterNames)
		for _, fault := range c.validateEdit() {
			f.AddOrWarn(!c.inUse(), fault) // One that is in use may be being moved here.
		}
		return f
	}

	before, _ := resolveCluster(name, 0, old, opts)
	c.validateEndpointUpdate(f, before)
	if edited {
		f.Add(findings.WithoutOldFaults(c.validateEdit(), before.validateEdit())...)
		c.warnOfStoppedMachines(f, before)
	}
	// Dropping the pins can shift a default just as an edit can.
	if edited || !metav1.HasAnnotation(obj.ObjectMeta, infrav1.PinnedAnnotation) {
		c.validateUpdate(f, before)
	}
	return f
}

// clusterNameOf finds the Cluster's name without reading the Cluster.
func clusterNameOf(obj *infrav1.AzureCluster) string {
	for _, owner := range obj.OwnerReferences {
		if owner.Kind == clusterv1.ClusterKind {
			return owner.Name
		}
	}
	return cmp.Or(obj.Labels[clusterv1.ClusterNameLabel], obj.Name)
}

func sameButForEndpoint(a, b infrav1.AzureClusterSpec) bool {
	a.ControlPlaneEndpoint = b.ControlPlaneEndpoint
	return equality.Semantic.DeepEqual(a, b)
}

// frozenField refuses a change to an effective value.
func frozenField[T any](f *findings.List, path *field.Path, now, before T, why string) {
	if !equality.Semantic.DeepEqual(now, before) {
		f.Add(field.Forbidden(path, fmt.Sprintf("cannot be changed, because %s; restore %s, or create a new cluster", why, pinned.Encode(before))))
	}
}

// The reasons that fields are frozen.
const (
	whyFixedInAzure = "Azure cannot change it in place"
	whyEndpoint     = "the API server's address and certificates depend on it"
	whyOnNodes      = "running nodes have it in azure.json"
	whySharedLB     = "the cloud provider shares this load balancer, and writing it again would remove the rules of every Service"
)

// validateEndpointUpdate lets the endpoint be emptied, since the controller then fills in the same one.
func (c *Cluster) validateEndpointUpdate(f *findings.List, before *Cluster) {
	now, was, pinned := c.given.Spec.ControlPlaneEndpoint, before.given.Spec.ControlPlaneEndpoint, before.stored.Endpoint
	const why = "Cluster API has copied it"
	if host := cmp.Or(was.Host, pinned.Host); host != "" && now.Host != "" {
		frozenField(f, endpointPath.Child("host"), now.Host, host, why)
	}
	if port := cmp.Or(was.Port, pinned.Port); port != 0 && now.Port != 0 {
		frozenField(f, endpointPath.Child("port"), now.Port, port, why)
	}
}

func (c *Cluster) validateUpdate(f *findings.List, before *Cluster) {
	now, was, path := c.spec, before.spec, clusterSpecPath
	frozenField(f, path.Child("location"), now.Location, was.Location, whyFixedInAzure)
	frozenField(f, path.Child("resourceGroup"), now.ResourceGroup, was.ResourceGroup, whyFixedInAzure)
	if was.SubscriptionID != "" {
		frozenField(f, path.Child("subscriptionID"), now.SubscriptionID, was.SubscriptionID, whyFixedInAzure)
	}
	frozenField(f, path.Child("azureEnvironment"), now.AzureEnvironment, was.AzureEnvironment, whyFixedInAzure)
	frozenField(f, path.Child("cloudProviderConfigOverrides"), now.CloudProviderConfigOverrides, was.CloudProviderConfigOverrides, whyOnNodes)

	path = networkSpecPath
	frozenField(f, path.Child("privateDNSZone"), now.NetworkSpec.PrivateDNSZone, was.NetworkSpec.PrivateDNSZone, whyEndpoint)
	frozenField(f, path.Child("privateDNSZoneName"), now.NetworkSpec.PrivateDNSZoneName, was.NetworkSpec.PrivateDNSZoneName, whyEndpoint)
	frozenField(f, path.Child("privateDNSRecordName"), now.NetworkSpec.PrivateDNSRecordName, was.NetworkSpec.PrivateDNSRecordName, whyEndpoint)
	frozenField(f, path.Child("privateDNSZoneSubscriptionID"), now.NetworkSpec.PrivateDNSZoneSubscriptionID, was.NetworkSpec.PrivateDNSZoneSubscriptionID, whyEndpoint)
	if now.NetworkSpec.PrivateDNSZoneResourceGroup != now.ResourceGroup || was.NetworkSpec.PrivateDNSZoneResourceGroup != was.ResourceGroup {
		frozenField(f, path.Child("privateDNSZoneResourceGroup"), now.NetworkSpec.PrivateDNSZoneResourceGroup, was.NetworkSpec.PrivateDNSZoneResourceGroup, whyEndpoint)
	}
	if was.BastionSpec.AzureBastion != nil {
		frozenField(f, bastionPath, comparableBastion(now.BastionSpec.AzureBastion), comparableBastion(was.BastionSpec.AzureBastion), whyFixedInAzure)
	}
	if was.NetworkSpec.NodeOutboundLB != nil {
		frozenOutboundLB(f, path.Child("nodeOutboundLB"), now.NetworkSpec.NodeOutboundLB, was.NetworkSpec.NodeOutboundLB, whySharedLB)
	}
	frozenOutboundLB(f, path.Child("controlPlaneOutboundLB"), now.NetworkSpec.ControlPlaneOutboundLB, was.NetworkSpec.ControlPlaneOutboundLB,
		"control plane machines join it only when they are created")
	c.validateAPIServerLBUpdate(f, before)
	c.validateSubnetsUpdate(f, before)
	if before.inUse() {
		c.validateUpdateInUse(f, before)
	}
}

// inUse reports whether the infrastructure has been ready. The endpoint says so after a move, which drops status.
func (c *Cluster) inUse() bool {
	return c.given.Status.Ready || c.given.Spec.ControlPlaneEndpoint.Host != ""
}

// validateUpdateInUse freezes what CAPZ lets change without effect, and what here would replace a resource under running machines.
func (c *Cluster) validateUpdateInUse(f *findings.List, before *Cluster) {
	now, was := c.spec.NetworkSpec, before.spec.NetworkSpec
	const whyMachines = "machines are attached to it"
	frozenField(f, clusterSpecPath.Child("extendedLocation"), c.spec.ExtendedLocation, before.spec.ExtendedLocation, whyFixedInAzure)
	frozenField(f, vnetPath.Child("name"), now.Vnet.Name, was.Vnet.Name, whyMachines)
	if now.Vnet.ResourceGroup != c.spec.ResourceGroup || was.Vnet.ResourceGroup != before.spec.ResourceGroup {
		frozenField(f, vnetPath.Child("resourceGroup"), now.Vnet.ResourceGroup, was.Vnet.ResourceGroup, whyMachines)
	}
	if was.APIServerLB == nil {
		return
	}
	if now.APIServerLB == nil {
		frozenField(f, clusterSpecPath.Child("controlPlaneEnabled"), false, true, "the API server's load balancer would be deleted")
		return
	}
	if now.APIServerLB.Name != was.APIServerLB.Name || c.defaultFQDN("") != before.defaultFQDN("") {
		return // The defaults below follow from a field that has a fault of its own.
	}
	frozenField(f, apiServerLBPath.Child("backendPool", "name"), now.APIServerLB.BackendPool.Name, was.APIServerLB.BackendPool.Name, whyMachines)
	frontends := apiServerLBPath.Child("frontendIPs")
	if frontend, old := publicFrontend(now.APIServerLB), publicFrontend(was.APIServerLB); frontend != nil && old != nil {
		frozenField(f, frontends, frontend, old, whyEndpoint)
	} else if frontend, old := privateFrontend(now.APIServerLB), privateFrontend(was.APIServerLB); frontend != nil && old != nil {
		frozenField(f, frontends.Index(0).Child("name"), frontend.Name, old.Name, "the machines' SSH rules use it")
	}
}

func (c *Cluster) validateAPIServerLBUpdate(f *findings.List, before *Cluster) {
	now, was, path := c.spec.NetworkSpec.APIServerLB, before.spec.NetworkSpec.APIServerLB, apiServerLBPath
	if now == nil || was == nil {
		return
	}
	frozenField(f, path.Child("type"), now.Type, was.Type, whyEndpoint)
	frozenLB(f, path, now, was, whyEndpoint)
	if frontend, old := privateFrontend(now), privateFrontend(was); frontend != nil && old != nil {
		i := slices.IndexFunc(now.FrontendIPs, func(frontend infrav1.FrontendIP) bool { return frontend.PublicIP == nil })
		frozenField(f, path.Child("frontendIPs").Index(i).Child("privateIP"), frontend.PrivateIP, old.PrivateIP, whyEndpoint)
	}
}

func frozenLB(f *findings.List, path *field.Path, now, was *infrav1.LoadBalancerSpec, why string) {
	frozenField(f, path.Child("name"), now.Name, was.Name, why)
	frozenField(f, path.Child("idleTimeoutInMinutes"), now.IdleTimeoutInMinutes, was.IdleTimeoutInMinutes, why)
	if !sameSet(now.AvailabilityZones, was.AvailabilityZones) {
		frozenField(f, path.Child("availabilityZones"), now.AvailabilityZones, was.AvailabilityZones, whyFixedInAzure)
	}
}

func frozenOutboundLB(f *findings.List, path *field.Path, now, was *infrav1.LoadBalancerSpec, why string) {
	switch {
	case now == nil && was == nil:
	case now == nil || was == nil:
		f.Add(field.Forbidden(path, fmt.Sprintf("cannot be added or removed, because %s; undo the edit, or create a new cluster", why)))
	default:
		frozenLB(f, path, now, was, why)
		frozenField(f, path.Child("frontendIPsCount"), now.FrontendIPsCount, was.FrontendIPsCount, why)
		frozenField(f, path.Child("backendPool", "name"), now.BackendPool.Name, was.BackendPool.Name, why)
	}
}

// comparableBastion leaves out the IDs, which select nothing.
func comparableBastion(bastion *infrav1.AzureBastion) *infrav1.AzureBastion {
	if bastion = bastion.DeepCopy(); bastion != nil {
		s := &bastion.Subnet
		s.ID, s.SecurityGroup.ID, s.RouteTable.ID, s.NatGateway.ID = "", "", "", ""
	}
	return bastion
}

func (c *Cluster) validateSubnetsUpdate(f *findings.List, before *Cluster) {
	// CAPZ records that it owns the vnet by storing the vnet's tags.
	owned := before.pins.VnetOwned || before.spec.NetworkSpec.Vnet.Tags[specs.OwnerTag(before.name)] == tags.Owned
	for _, was := range before.subnets {
		now := c.subnetNamed(was.Name)
		if was.ofBastion {
			continue
		}
		if now == nil {
			if before.OwnsSubnet(was.Name) {
				f.Warn(networkSpecPath.Child("subnets"), fmt.Sprintf("subnet %s is no longer wanted, and will be deleted once nothing uses it; a template or pool that names it can then make no machine", was.Name))
			}
			continue
		}
		frozenOnceSet := func(path *field.Path, name, old string) {
			if old != "" && name != old {
				f.Add(field.Forbidden(path, fmt.Sprintf("cannot be changed; restore %q, or add a new subnet and move the machines to it", old)))
			}
		}
		frozenOnceSet(now.path.Child("name"), now.Name, was.Name)
		frozenOnceSet(now.path.Child("securityGroup", "name"), now.SecurityGroup.Name, was.SecurityGroup.Name)
		frozenOnceSet(now.path.Child("routeTable", "name"), now.RouteTable.Name, was.RouteTable.Name)
		frozenOnceSet(now.path.Child("natGateway", "name"), now.NatGateway.Name, was.NatGateway.Name)
		if owned && !sameSet(now.CIDRBlocks, was.CIDRBlocks) {
			frozenOnceSet(now.path.Child("cidrBlocks"), strings.Join(now.CIDRBlocks, ", "), strings.Join(was.CIDRBlocks, ", "))
		}
	}
}
