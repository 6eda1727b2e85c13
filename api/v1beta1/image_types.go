package v1beta1

// Image is the source of a VM's OS disk. Set exactly one field.
type Image struct {
	// ID is the ARM ID of an image or gallery image, or a /CommunityGalleries/ or /SharedGalleries/ ID.
	ID string `json:"id,omitempty"`

	// SharedGallery is an image in a gallery of your own. Prefer computeGallery.
	SharedGallery *AzureSharedGalleryImage `json:"sharedGallery,omitempty"`

	// Marketplace is an Azure Marketplace image.
	Marketplace *AzureMarketplaceImage `json:"marketplace,omitempty"`

	// ComputeGallery is an image in a private or community gallery.
	ComputeGallery *AzureComputeGalleryImage `json:"computeGallery,omitempty"`
}

// ImagePlan identifies a Marketplace offering.
type ImagePlan struct {
	// Publisher is the organisation that made the image.
	// +kubebuilder:validation:MinLength=1
	Publisher string `json:"publisher"`

	// Offer is the publisher's product.
	// +kubebuilder:validation:MinLength=1
	Offer string `json:"offer"`

	// SKU is the edition of the offer.
	// +kubebuilder:validation:MinLength=1
	SKU string `json:"sku"`
}

// AzureMarketplaceImage is an Azure Marketplace image.
type AzureMarketplaceImage struct {
	ImagePlan `json:",inline"`

	// Version is Major.Minor.Build, or latest.
	// +kubebuilder:validation:MinLength=1
	Version string `json:"version"`

	// ThirdPartyImage sends the purchase plan that such images need.
	// +kubebuilder:default=false
	// +optional
	ThirdPartyImage bool `json:"thirdPartyImage"`
}

// AzureComputeGalleryImage is an image in an Azure Compute Gallery.
type AzureComputeGalleryImage struct {
	// Gallery is the gallery's name, or the public name of a community gallery.
	// +kubebuilder:validation:MinLength=1
	Gallery string `json:"gallery"`

	// Name is the image definition.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Version is Major.Minor.Build, or latest.
	// +kubebuilder:validation:MinLength=1
	Version string `json:"version"`

	// SubscriptionID holds a private gallery. Leave it and resourceGroup out for a community gallery.
	SubscriptionID string `json:"subscriptionID,omitempty"`

	// ResourceGroup holds a private gallery.
	ResourceGroup string `json:"resourceGroup,omitempty"`

	// Plan is the purchase plan of the Marketplace image that this one was built from.
	Plan *ImagePlan `json:"plan,omitempty"`
}

// AzureSharedGalleryImage is an image in a private gallery.
type AzureSharedGalleryImage struct {
	// SubscriptionID holds the gallery.
	// +kubebuilder:validation:MinLength=1
	SubscriptionID string `json:"subscriptionID"`

	// ResourceGroup holds the gallery.
	// +kubebuilder:validation:MinLength=1
	ResourceGroup string `json:"resourceGroup"`

	// Gallery is the gallery's name.
	// +kubebuilder:validation:MinLength=1
	Gallery string `json:"gallery"`

	// Name is the image definition.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Version is Major.Minor.Build, or latest.
	// +kubebuilder:validation:MinLength=1
	Version string `json:"version"`

	// Publisher is part of the purchase plan, which is sent when publisher, offer and sku are all set.
	Publisher string `json:"publisher,omitempty"`

	// Offer is part of the purchase plan.
	Offer string `json:"offer,omitempty"`

	// SKU is part of the purchase plan.
	SKU string `json:"sku,omitempty"`
}
