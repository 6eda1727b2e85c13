package machine

import (
	"strings"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/pinned"
)

// NamedResources returns the Azure IDs of a machine's identities, image, encryption sets and the like.
// They are the user's, so a resource group that holds one must outlive the cluster.
func NamedResources(spec *infrav1.AzureMachineSpec) (ids []string) {
	// Any text that is an Azure ID counts, so that a new field cannot be overlooked.
	named := *spec
	named.ProviderID, named.AdditionalTags = "", nil
	for text := range strings.SplitSeq(pinned.Encode(named), `"`) {
		if _, isID := armid.Parse(armid.FromProviderID(text)); isID {
			ids = append(ids, armid.FromProviderID(text))
		}
	}
	if spec.Image != nil {
		if gallery := spec.Image.ComputeGallery; gallery != nil {
			ids = append(ids, armid.Compute(armid.Group(gallery.SubscriptionID, gallery.ResourceGroup), "galleries", gallery.Gallery))
		}
		if gallery := spec.Image.SharedGallery; gallery != nil {
			ids = append(ids, armid.Compute(armid.Group(gallery.SubscriptionID, gallery.ResourceGroup), "galleries", gallery.Gallery))
		}
	}
	return ids
}
