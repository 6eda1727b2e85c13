// Package armid builds and reads Azure IDs.
package armid

import (
	"strings"
	"unicode"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
)

func Group(subscription, group string) string {
	return "/subscriptions/" + subscription + "/resourceGroups/" + group
}

func Network(groupID, resourceType, name string) string {
	return groupID + "/providers/Microsoft.Network/" + resourceType + "/" + name
}

func Compute(groupID, resourceType, name string) string {
	return groupID + "/providers/Microsoft.Compute/" + resourceType + "/" + name
}

func Child(parentID, resourceType, name string) string {
	return parentID + "/" + resourceType + "/" + name
}

func Name(id string) string {
	return id[strings.LastIndex(id, "/")+1:]
}

// Parse reads the ID of a resource in a resource group, in any letter case. Any other text gives an empty ID.
func Parse(id string) (*arm.ResourceID, bool) {
	// The library trims spaces and skips empty segments, which would let a misspelt ID pass for a sound one.
	id = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return '_'
		}
		return r
	}, id)
	parsed, err := arm.ParseResourceID(id)
	if err != nil || parsed.Name == "" || !strings.EqualFold(parsed.String(), id) ||
		!strings.HasPrefix(strings.ToLower(id), strings.ToLower(Group(parsed.SubscriptionID, parsed.ResourceGroupName))+"/providers/") {
		return &arm.ResourceID{}, false
	}
	return parsed, true
}

// Is reports whether id names a resource of the type, such as "Microsoft.Compute/diskEncryptionSets".
func Is(id, resourceType string) bool {
	parsed, ok := Parse(id)
	// The library gives an extension of another resource only its own type.
	return ok && strings.EqualFold(parsed.ResourceType.String(), resourceType) && strings.Count(id, "/") == 6+2*len(parsed.ResourceType.Types)
}

const ProviderIDPrefix = "azure://"

// FromProviderID returns the Azure ID in a provider ID. An Azure ID is returned as it is.
func FromProviderID(id string) string {
	if rest, ok := strings.CutPrefix(id, ProviderIDPrefix); ok {
		return "/" + strings.TrimLeft(rest, "/")
	}
	return id
}
