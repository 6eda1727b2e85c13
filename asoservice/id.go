package asoservice

import (
	"iter"
	"path"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
)

// azureID is an Azure resource ID in lower case, since Azure ignores case.
type azureID string

func newID(id string) azureID { return azureID(strings.ToLower(id)) }

func idOf(obj Object) azureID { return newID(genruntime.GetResourceIDOrDefault(obj)) }

func (id azureID) name() string { return path.Base(string(id)) }

// up drops the last of the key and value pairs that an ID is a list of.
func (id azureID) up() azureID { return azureID(path.Dir(path.Dir(string(id)))) }

// parent returns the resource that this one is a child of, or "". A top-level resource's pair follows the provider's.
func (id azureID) parent() azureID {
	if parent := id.up(); strings.Count(string(id), "/") >= 6 && path.Base(path.Dir(string(parent))) != "providers" {
		return parent
	}
	return ""
}

// lock returns the resource that Azure locks while it writes this one, or "". A scale set's instances lock nothing.
func (id azureID) lock() azureID {
	if parent := id.parent(); path.Base(path.Dir(string(parent))) != "virtualmachinescalesets" {
		return parent
	}
	return ""
}

// resourceType returns a top-level resource's type, such as "microsoft.network/loadbalancers".
func (id azureID) resourceType() string {
	return id.up().name() + "/" + path.Base(path.Dir(string(id)))
}

// lineage yields the ID, and then that of everything that contains the resource.
func (id azureID) lineage() iter.Seq[azureID] {
	return func(yield func(azureID) bool) {
		for next := id; len(next) > 1 && yield(next); next = next.up() {
			continue
		}
	}
}

// group returns the ID of the resource group that the resource lies in, or "".
func (id azureID) group() azureID {
	if parts := strings.SplitN(string(id), "/", 6); len(parts) == 6 && parts[3] == "resourcegroups" {
		return azureID(strings.Join(parts[:5], "/"))
	}
	return ""
}
