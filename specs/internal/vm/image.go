package vm

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/aso"
)

const (
	referenceGallery = "ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019"

	windowsVersionAnnotation = "windowsServerVersion"
	runtimeAnnotation        = "runtime"
)

var (
	windowsVersionPattern = regexp.MustCompile(`^windows-(\d{4})$`)
	galleryImageIDPattern = regexp.MustCompile(`(?i)^/(Community|Shared)Galleries/[^/]+/Images/[^/]+(/Versions/[^/]+)?$`)
)

// marketplaceBuilds dates the reference images that are in the Marketplace, and not in the community gallery.
var marketplaceBuilds = map[string]struct{ linux, windows string }{
	"1.27.14": {"20240517", "20240515"},
	"1.27.15": {"20240612", ""},
	"1.27.16": {"20240717", ""},
	"1.28.1":  {"20230829", "20230830"},
	"1.28.2":  {"20230918", "20230918"},
	"1.28.3":  {"20231023", "20231023"},
	"1.28.4":  {"20231130", "20231122"},
	"1.28.5":  {"20240102", "20240102"},
	"1.28.6":  {"20240201", "20240201"},
	"1.28.7":  {"20240223", "20240223"},
	"1.28.8":  {"20240327", "20240327"},
	"1.28.9":  {"20240418", "20240418"},
	"1.28.10": {"20240517", "20240515"},
	"1.28.11": {"20240612", "20240612"},
	"1.28.12": {"20240717", "20240717"},
	"1.29.1":  {"20240206", "20240201"},
	"1.29.2":  {"20240223", "20240223"},
	"1.29.3":  {"20240327", "20240327"},
	"1.29.4":  {"20240418", "20240418"},
	"1.29.5":  {"20240517", "20240515"},
	"1.29.6":  {"20240612", "20240612"},
	"1.29.7":  {"20240717", "20240717"},
	"1.30.0":  {"20240506", "20240418"},
	"1.30.1":  {"20240517", "20240515"},
	"1.30.2":  {"20240612", "20240612"},
	"1.30.3":  {"20240717", "20240717"},
}

// defaultImage returns the reference image for a Kubernetes version. The path is that of the absent image field.
func defaultImage(path *field.Path, kubernetesVersion string, windows bool, annotations map[string]string) (*infrav1.Image, *field.Error) {
	version, err := semver.ParseTolerant(kubernetesVersion)
	if err != nil {
		return nil, field.Required(path, fmt.Sprintf(
			"there is no default image for the Kubernetes version %q; name an image, or give the Machine or MachinePool a version such as v1.34.1", kubernetesVersion))
	}
	release := version.FinalizeVersion()
	name, build := "capi-ubun2-2404", marketplaceBuilds[release].linux
	plan := infrav1.ImagePlan{Publisher: "cncf-upstream", Offer: "capi", SKU: "ubuntu-2204-gen1"}
	if windows {
		year, fault := windowsYear(annotations)
		if fault != nil {
			return nil, fault
		}
		name, build = "capi-win-"+cmp.Or(year, "2022")+"-containerd", marketplaceBuilds[release].windows
		plan.Offer, plan.SKU = "capi-windows", "windows-"+cmp.Or(year, "2019")+"-containerd-gen1"
	}
	if build == "" {
		return &infrav1.Image{ComputeGallery: &infrav1.AzureComputeGalleryImage{Gallery: referenceGallery, Name: name, Version: release}}, nil
	}
	return &infrav1.Image{Marketplace: &infrav1.AzureMarketplaceImage{
		ImagePlan: plan,
		Version:   fmt.Sprintf("%d%d.%d.%s", version.Major, version.Minor, version.Patch, build),
	}}, nil
}

// windowsYear returns the Windows Server release that the annotations ask for, or "".
func windowsYear(annotations map[string]string) (string, *field.Error) {
	path := field.NewPath("metadata", "annotations")
	if runtime := annotations[runtimeAnnotation]; runtime != "" && runtime != "containerd" {
		return "", field.NotSupported(path.Key(runtimeAnnotation), runtime, []string{"containerd"})
	}
	version := annotations[windowsVersionAnnotation]
	if version == "" {
		return "", nil
	}
	match := windowsVersionPattern.FindStringSubmatch(version)
	if match == nil {
		return "", field.Invalid(path.Key(windowsVersionAnnotation), version, "use the form windows-2022")
	}
	return match[1], nil
}

// ImageID returns the ID of an image, or "" for a Marketplace one.
func ImageID(image *infrav1.Image) string {
	private := func(subscription, group, gallery, name, version string) string {
		return armid.Compute(armid.Group(subscription, group), "galleries", gallery) + "/images/" + name + "/versions/" + version
	}
	if g := image.SharedGallery; g != nil {
		return private(g.SubscriptionID, g.ResourceGroup, g.Gallery, g.Name, g.Version)
	}
	if g := image.ComputeGallery; g != nil {
		if g.SubscriptionID != "" && g.ResourceGroup != "" {
			return private(g.SubscriptionID, g.ResourceGroup, g.Gallery, g.Name, g.Version)
		}
		return "/CommunityGalleries/" + g.Gallery + "/Images/" + g.Name + "/Versions/" + g.Version
	}
	return image.ID
}

func imageReference(image *infrav1.Image) *compute.ImageReference {
	if image == nil {
		return nil
	}
	if m := image.Marketplace; m != nil {
		return &compute.ImageReference{Publisher: new(m.Publisher), Offer: new(m.Offer), Sku: new(m.SKU), Version: new(m.Version)}
	}
	id := ImageID(image)
	match := galleryImageIDPattern.FindStringSubmatch(id)
	switch {
	case match == nil:
		return &compute.ImageReference{Reference: aso.Reference(id)}
	case strings.EqualFold(match[1], "Community"):
		return &compute.ImageReference{CommunityGalleryImageId: &id}
	default:
		return &compute.ImageReference{SharedGalleryImageId: &id}
	}
}

func ImagePlan(image *infrav1.Image) *compute.Plan {
	var plan infrav1.ImagePlan
	switch {
	case image == nil:
	case image.Marketplace != nil && image.Marketplace.ThirdPartyImage:
		plan = image.Marketplace.ImagePlan
	case image.ComputeGallery != nil && image.ComputeGallery.Plan != nil:
		plan = *image.ComputeGallery.Plan
	case image.SharedGallery != nil:
		plan = infrav1.ImagePlan{Publisher: image.SharedGallery.Publisher, Offer: image.SharedGallery.Offer, SKU: image.SharedGallery.SKU}
	}
	if plan.Publisher == "" || plan.Offer == "" || plan.SKU == "" {
		return nil
	}
	return &compute.Plan{Publisher: &plan.Publisher, Product: &plan.Offer, Name: &plan.SKU}
}
