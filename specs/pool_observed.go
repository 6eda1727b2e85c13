package specs

import (
	"strings"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"k8s.io/utils/ptr"
)

// SameSizeAndImage reports whether a scale set in Azure gives its instances the pool's size and image.
func (p *Pool) SameSizeAndImage(set *compute.VirtualMachineScaleSet) bool {
	profile := set.Status.VirtualMachineProfile
	if p.blocked != nil || set.Status.Sku == nil || profile == nil || profile.StorageProfile == nil || profile.StorageProfile.ImageReference == nil {
		return false
	}
	same := func(a, b *string) bool { return strings.EqualFold(ptr.Deref(a, ""), ptr.Deref(b, "")) }
	wanted, found := p.storageProfile(p.name).ImageReference, profile.StorageProfile.ImageReference
	var wantedID *string
	if wanted.Reference != nil {
		wantedID = &wanted.Reference.ARMID
	}
	return same(&p.spec.VMSize, set.Status.Sku.Name) && same(wantedID, found.Id) &&
		same(wanted.CommunityGalleryImageId, found.CommunityGalleryImageId) && same(wanted.SharedGalleryImageId, found.SharedGalleryImageId) &&
		same(wanted.Publisher, found.Publisher) && same(wanted.Offer, found.Offer) && same(wanted.Sku, found.Sku) && same(wanted.Version, found.Version)
}
