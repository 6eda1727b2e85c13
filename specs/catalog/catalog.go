// Package catalog knows VM sizes and regions.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

// Key is the ConfigMap key that holds a [Data] as YAML or JSON.
const Key = "catalog.yaml"

// Data is what an operator knows about a subscription. Each figure given overrides the built-in one.
type Data struct {
	Regions      map[string]Region `json:"regions,omitempty"`
	Sizes        map[string]Size   `json:"sizes,omitempty"`
	Restrictions []Restriction     `json:"restrictions,omitempty"`
}

// Region describes a region.
type Region struct {
	// Zones are the availability zones. An empty list means none; nil keeps the built-in ones.
	Zones []string `json:"zones,omitzero"`
	// FaultDomains is the most that an availability set can have.
	FaultDomains int `json:"faultDomains,omitempty"`
}

// Size describes a VM size. A zero field means that the figure is unknown.
type Size struct {
	// VCPUs is Azure's nominal count.
	VCPUs int `json:"vCPUs,omitempty"`
	// AvailableVCPUs is set for a constrained size, such as Standard_E8-2s_v5, whose guest sees fewer.
	AvailableVCPUs        int                  `json:"availableVCPUs,omitempty"`
	MemoryMiB             int                  `json:"memoryMiB,omitempty"`
	Architecture          infrav1.Architecture `json:"architecture,omitempty"`
	AcceleratedNetworking *bool                `json:"acceleratedNetworking,omitempty"`
}

// Restriction says that the subscription cannot have a size in some zones of a region.
type Restriction struct {
	Size   string `json:"size"`
	Region string `json:"region"`
	// Zones is empty when the whole region is closed.
	Zones []string `json:"zones,omitempty"`
}

// Catalog answers what ASO cannot ask Azure about sizes and regions.
// A nil Catalog gives the built-in answers.
type Catalog struct {
	regions      map[string]Region
	sizes        map[string]Size
	restrictions map[sizeInRegion][]Restriction
}

type sizeInRegion struct{ size, region string }

// Parse reads the data of the catalog ConfigMap, and refuses anything that it does not understand.
func Parse(configMapData map[string]string) (*Catalog, error) {
	text, ok := configMapData[Key]
	if !ok || len(configMapData) > 1 {
		return nil, fmt.Errorf("the catalog has the keys %q; it must have only %q", slices.Sorted(maps.Keys(configMapData)), Key)
	}
	var data Data
	if err := yaml.UnmarshalStrict([]byte(text), &data); err != nil {
		return nil, fmt.Errorf("reading %s: %w", Key, err)
	}
	c := &Catalog{regions: map[string]Region{}, sizes: map[string]Size{}, restrictions: map[sizeInRegion][]Restriction{}}
	f := &findings.List{}
	c.addRegions(f, data.Regions)
	c.addSizes(f, data.Sizes)
	c.addRestrictions(f, data.Restrictions)
	if len(f.Faults) > 0 {
		return nil, errors.Join(errors.New("invalid "+Key), f.Faults.ToAggregate())
	}
	return c, nil
}

func (c *Catalog) addRegions(f *findings.List, regions map[string]Region) {
	for _, name := range slices.Sorted(maps.Keys(regions)) {
		region, path := regions[name], field.NewPath("regions").Key(name)
		if _, seen := c.regions[NormalizeRegion(name)]; seen {
			f.Add(field.Duplicate(path, name))
		}
		if region.FaultDomains < 0 || region.FaultDomains > 3 {
			f.Add(field.Invalid(path.Child("faultDomains"), region.FaultDomains, "use 1, 2 or 3"))
		}
		validateCatalogZones(f, path.Child("zones"), region.Zones)
		slices.Sort(region.Zones)
		c.regions[NormalizeRegion(name)] = region
	}
}

func (c *Catalog) addSizes(f *findings.List, sizes map[string]Size) {
	architectures := []infrav1.Architecture{infrav1.ArchitectureAmd64, infrav1.ArchitectureArm64}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		size, path := sizes[name], field.NewPath("sizes").Key(name)
		if _, seen := c.sizes[strings.ToLower(name)]; seen {
			f.Add(field.Duplicate(path, name))
		}
		if min(size.VCPUs, size.AvailableVCPUs, size.MemoryMiB) < 0 {
			f.Add(field.Invalid(path, size, "figures cannot be negative; leave out those that are unknown"))
		}
		if size.Architecture != "" && !slices.Contains(architectures, size.Architecture) {
			f.Add(field.NotSupported(path.Child("architecture"), size.Architecture, architectures))
		}
		c.sizes[strings.ToLower(name)] = size
	}
}

func (c *Catalog) addRestrictions(f *findings.List, restrictions []Restriction) {
	for i, restriction := range restrictions {
		path := field.NewPath("restrictions").Index(i)
		if restriction.Size == "" || restriction.Region == "" {
			f.Add(field.Required(path, "give both size and region"))
		}
		validateCatalogZones(f, path.Child("zones"), restriction.Zones)
		key := sizeInRegion{strings.ToLower(restriction.Size), NormalizeRegion(restriction.Region)}
		c.restrictions[key] = append(c.restrictions[key], restriction)
	}
}

func validateCatalogZones(f *findings.List, path *field.Path, zones []string) {
	for i, zone := range zones {
		if zone == "" || strings.Trim(zone, "0123456789") != "" || slices.Index(zones, zone) < i {
			f.Add(field.Invalid(path.Index(i), zone, `list each zone once, by its number, such as "1"`))
		}
	}
}

func (c *Catalog) orEmpty() *Catalog { return cmp.Or(c, &Catalog{}) }

// Region returns a region's zones and its fault domain count.
// An unknown region gets the cautious answer: no zones and two fault domains.
func (c *Catalog) Region(name string) (zones []string, faultDomains int, known bool) {
	name = NormalizeRegion(name)
	zones, faultDomains, known = builtInRegion(name)
	region := c.orEmpty().regions[name]
	if region.Zones != nil {
		zones, known = slices.Clone(region.Zones), true
	}
	return zones, cmp.Or(region.FaultDomains, faultDomains), known
}

// Size returns what is known of a VM size.
func (c *Catalog) Size(name string) Size {
	name = strings.ToLower(name)
	size := sizeFromName(name)
	given := c.orEmpty().sizes[name]
	return Size{
		VCPUs:                 cmp.Or(given.VCPUs, size.VCPUs),
		AvailableVCPUs:        cmp.Or(given.AvailableVCPUs, size.AvailableVCPUs),
		MemoryMiB:             cmp.Or(given.MemoryMiB, size.MemoryMiB),
		Architecture:          cmp.Or(given.Architecture, size.Architecture),
		AcceleratedNetworking: cmp.Or(given.AcceleratedNetworking, size.AcceleratedNetworking),
	}
}

// Restricted reports whether the size is closed in the zone. The empty zone asks about the whole region.
func (c *Catalog) Restricted(size, region, zone string) bool {
	restrictions := c.orEmpty().restrictions[sizeInRegion{strings.ToLower(size), NormalizeRegion(region)}]
	return slices.ContainsFunc(restrictions, func(r Restriction) bool {
		return len(r.Zones) == 0 || slices.Contains(r.Zones, zone)
	})
}
