// Package armid builds and reads Azure IDs.
package armid

import (
	"regexp"
	"strings"
)

// Group returns the Azure ID of a resource group.
func Group(subscription, group string) string {
	return "/subscriptions/" + subscription + "/resourceGroups/" + group
}

// Network returns the ID of a Microsoft.Network resource, such as "loadBalancers", in a group.
func Network(groupID, resourceType, name string) string {
	return groupID + "/providers/Microsoft.Network/" + resourceType + "/" + name
}

// Compute returns the ID of a Microsoft.Compute resource, such as "virtualMachines", in a group.
func Compute(groupID, resourceType, name string) string {
	return groupID + "/providers/Microsoft.Compute/" + resourceType + "/" + name
}

// Child returns the ID of a child, such as one of the "subnets", of a resource.
func Child(parentID, resourceType, name string) string {
	return parentID + "/" + resourceType + "/" + name
}

// Name returns the last segment of an Azure ID.
func Name(id string) string {
	return id[strings.LastIndex(id, "/")+1:]
}

// armID is the ID of a resource in a resource group, taken apart.
type armID struct {
	SubscriptionID, group string
	// resourceType includes the provider and any parents: "Microsoft.Network/virtualNetworks/subnets".
	resourceType string
	name         string
}

var armIDPattern = regexp.MustCompile(`(?i)^/subscriptions/([^/]+)/resourceGroups/([^/]+)/providers/([^/]+)((?:/[^/]+/[^/]+)+)$`)

// Parse reads the ID of a resource in a resource group, in any letter case.
func Parse(id string) (armID, bool) {
	match := armIDPattern.FindStringSubmatch(id)
	if match == nil {
		return armID{}, false
	}
	parsed := armID{SubscriptionID: match[1], group: match[2], resourceType: match[3], name: Name(id)}
	segments := strings.Split(match[4], "/")
	for i := 1; i < len(segments); i += 2 {
		parsed.resourceType += "/" + segments[i]
	}
	return parsed, true
}

// Is reports whether id names a resource of the type, such as "Microsoft.Compute/diskEncryptionSets".
func Is(id, resourceType string) bool {
	parsed, ok := Parse(id)
	return ok && strings.EqualFold(parsed.resourceType, resourceType)
}

// ProviderIDPrefix goes before an Azure ID to make a provider ID.
const ProviderIDPrefix = "azure://"

// FromProviderID returns the Azure ID in a provider ID. An Azure ID is returned as it is.
func FromProviderID(id string) string {
	if rest, ok := strings.CutPrefix(id, ProviderIDPrefix); ok {
		return "/" + strings.TrimLeft(rest, "/")
	}
	return id
}
