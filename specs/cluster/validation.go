package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

var (
	clusterSpecPath = field.NewPath("spec")
	networkSpecPath = clusterSpecPath.Child("networkSpec")
	vnetPath        = networkSpecPath.Child("vnet")
	apiServerLBPath = networkSpecPath.Child("apiServerLB")
	bastionPath     = clusterSpecPath.Child("bastionSpec", "azureBastion")
	endpointPath    = clusterSpecPath.Child("controlPlaneEndpoint")
)

var (
	azureClusterNames = findings.NewRule(`^[a-z0-9][a-z0-9-]{0,42}[a-z0-9]$`,
		"Azure names are made from it, so use 2 to 44 lower-case letters, digits and hyphens, with no hyphen at either end")
	groupNames = findings.NewRule(`^[\pL\pN_.()-]{0,89}[\pL\pN_()-]$`,
		"use 1 to 90 letters, digits, parentheses, '_', '-' and '.', with no '.' at the end")
	networkNames = findings.NewRule(`^[a-zA-Z0-9]([\w.-]{0,78}\w)?$`,
		"use 1 to 80 letters, digits, '_', '-' and '.', starting with a letter or digit and not ending in '-' or '.'")
	vnetNames = findings.NewRule(`^[a-zA-Z0-9][\w.-]{0,62}\w$`,
		"use 2 to 64 letters, digits, '_', '-' and '.', starting with a letter or digit and not ending in '-' or '.'")
	subscriptionIDs = findings.NewRule(`^[\w-]*$`, "use the subscription's GUID alone")
	guids           = findings.NewRule(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`, "use the subscription's GUID alone")
	regionNames     = findings.NewRule(`^[a-z0-9-]+$`, `use an Azure region, such as "eastus" or "East US"`)
)

const (
	identityKind         = "AzureClusterIdentity"
	maxNetworkNameLength = 80
	maxPort              = 65535
)

// validate checks the effective spec, so a default that does not fit is reported at the field that would replace it.
func (c *Cluster) validate() *findings.List {
	f := &findings.List{}
	c.validateBasics(f)
	c.validateIdentityRef(f)
	c.validateSubscriptionIdentities(f)
	c.validateVnet(f)
	c.validateSubnets(f)
	c.validateAPIServerLB(f)
	c.validateOutboundLBs(f)
	c.validatePrivateDNS(f)
	c.validateBastion(f)
	return f
}

// validateEdit finds what Azure would refuse of one resource. A stored cluster that has such a fault is still served, or its machines would stop too.
func (c *Cluster) validateEdit() field.ErrorList {
	f := &findings.List{}
	c.validateZoneTags(f)
	for _, s := range c.subnets {
		validateMemberNames(f, s)
	}
	return f.Faults
}

func (c *Cluster) validateBasics(f *findings.List) {
	spec, path := c.spec, clusterSpecPath
	f.Matches(path.Child("location"), spec.Location, regionNames)
	f.Matches(path.Child("subscriptionID"), spec.SubscriptionID, subscriptionIDs)
	f.Matches(path.Child("resourceGroup"), spec.ResourceGroup, groupNames)
	if _, known := azureClouds[spec.AzureEnvironment]; !known {
		f.Add(field.NotSupported(path.Child("azureEnvironment"), spec.AzureEnvironment, slices.Sorted(maps.Keys(azureClouds))))
	}
	if spec.ExtendedLocation != nil && !c.opts.EdgeZone {
		f.Add(field.Forbidden(path.Child("extendedLocation"), "start the manager with --feature-gates=EdgeZone=true, or remove the field"))
	}
	if spec.ExtendedLocation != nil && spec.ExtendedLocation.Name == "" {
		f.Add(field.Required(path.Child("extendedLocation", "name"), `name the edge zone, such as "losangeles"`))
	}
	if port := spec.ControlPlaneEndpoint.Port; port != 0 {
		f.InRange(endpointPath.Child("port"), port, 1, maxPort)
	}

	tags.Validate(f, path.Child("additionalTags"), spec.AdditionalTags)
	if excess := len(c.tags(tags.CommonRole, spec.ResourceGroup)) - tags.Max; excess > 0 {
		f.Add(field.Forbidden(path.Child("additionalTags"), fmt.Sprintf("with the provider's own tags this passes Azure's limit of %d; remove %d", tags.Max, excess)))
	}

	if _, _, known := c.opts.Catalog.Region(spec.Location); !known && len(c.zones) == 0 && spec.ExtendedLocation == nil {
		f.Warn(path.Child("location"), fmt.Sprintf("the catalog does not know %q, so the cluster uses no zones; add the region to it before creating a cluster that needs them", spec.Location))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.FailureDomains)) {
		if !slices.Contains(c.zones, name) {
			f.Warn(path.Child("failureDomains").Key(name), fmt.Sprintf("has no effect, since the cluster's zones are %v", c.zones))
		}
	}
}

func (c *Cluster) validateIdentityRef(f *findings.List) {
	ref, path := c.spec.IdentityRef, clusterSpecPath.Child("identityRef")
	if ref == nil {
		f.Add(field.Required(path, "give the kind "+identityKind+" and the name of one"))
		return
	}
	if ref.Kind != identityKind {
		f.Add(field.NotSupported(path.Child("kind"), ref.Kind, []string{identityKind}))
	}
	if ref.Name == "" {
		f.Add(field.Required(path.Child("name"), "name an "+identityKind))
	}
	if ref.APIVersion != "" && !strings.HasPrefix(ref.APIVersion, infrav1.GroupVersion.Group+"/") {
		f.Warn(path.Child("apiVersion"), "has no effect; identities are read as "+infrav1.GroupVersion.String())
	}
	if ref.UID != "" || ref.ResourceVersion != "" || ref.FieldPath != "" {
		f.Warn(path, "uid, resourceVersion and fieldPath have no effect; the name and namespace pick the identity")
	}
}

func (c *Cluster) validateSubscriptionIdentities(f *findings.List) {
	for i, entry := range c.spec.SubscriptionIdentities {
		path := clusterSpecPath.Child("subscriptionIdentities").Index(i).Child("subscriptionID")
		f.Matches(path, entry.SubscriptionID, guids)
		if f.Unique("subscription", path, entry.SubscriptionID); strings.EqualFold(entry.SubscriptionID, c.spec.SubscriptionID) {
			f.Add(field.Invalid(path, entry.SubscriptionID, "is the cluster's own, where spec.identityRef applies; remove the entry"))
		}
	}
}

func validateOtherSubscription(f *findings.List, path *field.Path, id string, groupPath *field.Path, group string) {
	if id == "" {
		return
	}
	if f.Matches(path, id, guids); group == "" {
		f.Add(field.Required(groupPath, "name the group in that subscription"))
	}
}

func (c *Cluster) validateVnet(f *findings.List) {
	vnet := c.spec.NetworkSpec.Vnet
	f.Matches(vnetPath.Child("name"), vnet.Name, vnetNames)
	if vnet.ResourceGroup != c.spec.ResourceGroup {
		f.Matches(vnetPath.Child("resourceGroup"), vnet.ResourceGroup, groupNames)
	}
	validateCIDRs(f, vnetPath.Child("cidrBlocks"), vnet.CIDRBlocks)
	if c.foreignVnet() {
		warnIfOverridden(f, vnetPath.Child("cidrBlocks"), c.given.Spec.NetworkSpec.Vnet.CIDRBlocks, vnet.CIDRBlocks)
	}
	warnIfOtherID(f, vnetPath, vnet.ID, c.VnetID())
	// Along with the ID, CAPZ stores whatever tags it saw.
	if len(vnet.Tags) > 0 && vnet.ID == "" {
		f.Warn(vnetPath.Child("tags"), useAdditionalTags)
	}

	for i, peering := range vnet.Peerings {
		path := vnetPath.Child("peerings").Index(i)
		namePath, name := path.Child("remoteVnetName"), peering.RemoteVnetName
		if peering.ResourceGroup != c.spec.ResourceGroup {
			f.Matches(path.Child("resourceGroup"), peering.ResourceGroup, groupNames)
		}
		validateOtherSubscription(f, path.Child("subscriptionID"), peering.SubscriptionID, path.Child("resourceGroup"), c.given.Spec.NetworkSpec.Vnet.Peerings[i].ResourceGroup)
		f.Matches(namePath, name, vnetNames)
		// Peerings and DNS links are named after the vnet alone, without its group.
		f.Unique("peering", namePath, name)
		if strings.EqualFold(c.remoteVnetID(peering), c.VnetID()) || strings.EqualFold(name, vnet.Name) && c.hasPrivateDNS() {
			f.Add(field.Invalid(namePath, name, "is the name of the cluster's own vnet; name another, or rename the cluster's"))
		}
		if full := peeringName(vnet.Name, name); len(full) > maxNetworkNameLength {
			f.Add(field.Invalid(namePath, name, fmt.Sprintf("the peering's name %q passes Azure's limit of %d characters; shorten a vnet's name", full, maxNetworkNameLength)))
		}
	}
}

func (c *Cluster) validateBastion(f *findings.List) {
	bastion := c.spec.BastionSpec.AzureBastion
	if bastion == nil {
		return
	}
	f.Matches(bastionPath.Child("name"), bastion.Name, networkNames)
	validatePublicIP(f, bastionPath.Child("publicIP"), bastion.PublicIP)
	if bastion.EnableTunneling && bastion.SKU != standardSKU {
		f.Add(field.Forbidden(bastionPath.Child("enableTunneling"), "set sku to Standard, or turn tunneling off"))
	}
	path := bastionPath.Child("subnet")
	if role := c.given.Spec.BastionSpec.AzureBastion.Subnet.Role; role != "" && role != infrav1.SubnetBastion {
		f.Warn(path.Child("role"), "has no effect; this subnet's role is always bastion")
	}
	if s := c.subnetNamed(bastion.Subnet.Name); !s.ofBastion {
		f.Warn(path, fmt.Sprintf("only its name has an effect, since %s describes the same subnet", s.path))
	}
}

const useAdditionalTags = "has no effect; use spec.additionalTags"

// warnIfOtherID checks an id field, which CAPZ stores and which selects nothing.
func warnIfOtherID(f *findings.List, parent *field.Path, given, effective string) {
	if given != "" && !strings.EqualFold(given, effective) {
		f.Warn(parent.Child("id"), "has no effect; the names select "+effective)
	}
}

// claimName checks the name of a network resource, which no other of its kind may have.
func claimName(f *findings.List, kind string, path *field.Path, name string) {
	f.Matches(path, name, networkNames)
	f.Unique(kind, path, name)
}
