package asoservice

import (
	"path"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
)

// azureID is an Azure resource ID in lower case, since Azure ignores case.
type azureID string

func idOf(obj Object) azureID {
	return azureID(strings.ToLower(genruntime.GetResourceIDOrDefault(obj)))
}

func (id azureID) name() string { return path.Base(string(id)) }

// parent returns the resource that Azure locks while it writes this one, or "". A scale set's instances lock nothing.
func (id azureID) parent() azureID {
	// An ID is a list of key and value pairs, and a top-level resource's pair follows the provider's.
	parts := strings.Split(string(id), "/")
	n := len(parts)
	if n < 7 || parts[n-4] == "providers" || parts[n-4] == "virtualmachinescalesets" {
		return ""
	}
	return azureID(strings.Join(parts[:n-2], "/"))
}

func (id azureID) contains(other azureID) bool {
	return strings.HasPrefix(string(other), string(id)+"/")
}

// namedIn reports whether lower-case JSON refers to the resource or to anything inside it.
func (id azureID) namedIn(json string) bool {
	return strings.Contains(json, `"`+string(id)+`"`) || strings.Contains(json, `"`+string(id)+`/`)
}
