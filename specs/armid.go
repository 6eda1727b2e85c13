package specs

import (
	"regexp"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
)

// groupID returns the Azure ID of a resource group.
func groupID(subscription, group string) string {
	return "/subscriptions/" + subscription + "/resourceGroups/" + group
}

// networkID returns the ID of a Microsoft.Network resource, such as "loadBalancers", in a group.
func networkID(groupID, resourceType, name string) string {
	return groupID + "/providers/Microsoft.Network/" + resourceType + "/" + name
}

// computeID returns the ID of a Microsoft.Compute resource, such as "virtualMachines", in a group.
func computeID(groupID, resourceType, name string) string {
	return groupID + "/providers/Microsoft.Compute/" + resourceType + "/" + name
}

// childID returns the ID of a child, such as one of the "subnets", of a resource.
func childID(parentID, resourceType, name string) string {
	return parentID + "/" + resourceType + "/" + name
}

// nameOf returns the last segment of an Azure ID.
func nameOf(id string) string {
	return id[strings.LastIndex(id, "/")+1:]
}

// armID is the ID of a resource in a resource group, taken apart.
type armID struct {
	subscription, group string
	// resourceType includes the provider and any parents: "Microsoft.Network/virtualNetworks/subnets".
	resourceType string
	name         string
}

var armIDPattern = regexp.MustCompile(`(?i)^/subscriptions/([^/]+)/resourceGroups/([^/]+)/providers/([^/]+)((?:/[^/]+/[^/]+)+)$`)

// parseARMID reads the ID of a resource in a resource group, in any letter case.
func parseARMID(id string) (armID, bool) {
	match := armIDPattern.FindStringSubmatch(id)
	if match == nil {
		return armID{}, false
	}
	parsed := armID{subscription: match[1], group: match[2], resourceType: match[3], name: nameOf(id)}
	segments := strings.Split(match[4], "/")
	for i := 1; i < len(segments); i += 2 {
		parsed.resourceType += "/" + segments[i]
	}
	return parsed, true
}

// isARMID reports whether id names a resource of the type, such as "Microsoft.Compute/diskEncryptionSets".
func isARMID(id, resourceType string) bool {
	parsed, ok := parseARMID(id)
	return ok && strings.EqualFold(parsed.resourceType, resourceType)
}

// ownedBy returns an ASO spec's owner.
func ownedBy(id string) *genruntime.KnownResourceReference {
	return &genruntime.KnownResourceReference{ARMID: id}
}

// reference returns an ASO reference to an Azure ID, or nil for an empty one.
func reference(id string) *genruntime.ResourceReference {
	if id == "" {
		return nil
	}
	return &genruntime.ResourceReference{ARMID: id}
}

// normalizeRegion turns a region's display name, such as "East US", into its name.
func normalizeRegion(region string) string {
	return strings.ToLower(strings.Join(strings.Fields(region), ""))
}
