// Package skus turns the output of az vm list-skus into the provider's catalog.
package skus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/catalog"
)

type sku struct {
	ResourceType, Name string
	Locations          []string
	LocationInfo       []struct {
		Location string
		Zones    []string
	}
	Capabilities []struct{ Name, Value string }
	Restrictions []struct {
		Type            string
		Values          []string
		RestrictionInfo struct{ Locations, Zones []string }
	}
}

// Catalog reads one or more JSON lists of SKUs.
func Catalog(file string, text []byte) (*catalog.Data, error) {
	var all []sku
	for decoder := json.NewDecoder(bytes.NewReader(text)); len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0; {
		var list []sku
		start := decoder.InputOffset()
		if err := decoder.Decode(&list); err != nil {
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				start = syntax.Offset
			}
			line := 1 + bytes.Count(text[:min(int(start), len(text))], []byte("\n"))
			return nil, fmt.Errorf("%s:%d: not the output of az vm list-skus --output json: %w", file, line, err)
		}
		all = append(all, list...)
	}

	data := &catalog.Data{Regions: map[string]catalog.Region{}, Sizes: map[string]catalog.Size{}}
	for _, s := range all {
		if s.ResourceType == "virtualMachines" {
			data.Sizes[s.Name] = s.size()
			s.addZones(data)
		}
	}
	if len(data.Sizes) == 0 {
		return nil, fmt.Errorf("%s: lists no VM size; give it the output of az vm list-skus --all --location REGION", file)
	}
	for _, s := range all {
		if s.ResourceType == "virtualMachines" {
			s.addRestrictions(data)
		} else if s.ResourceType == "availabilitySets" && s.Name == "Aligned" {
			s.addFaultDomains(data)
		}
	}
	slices.SortFunc(data.Restrictions, func(a, b catalog.Restriction) int { return strings.Compare(a.Size+" "+a.Region, b.Size+" "+b.Region) })
	return data, nil
}

func (s sku) capability(name string) string {
	for _, capability := range s.Capabilities {
		if strings.EqualFold(capability.Name, name) {
			return capability.Value
		}
	}
	return ""
}

// figure returns 0, which the catalog takes for unknown, unless the capability is a number.
func (s sku) figure(name string, unit float64) int {
	value, err := strconv.ParseFloat(s.capability(name), 64)
	if err != nil || !(value > 0 && value*unit < math.MaxInt32) {
		return 0
	}
	return int(value * unit)
}

func (s sku) size() catalog.Size {
	size := catalog.Size{VCPUs: s.figure("vCPUs", 1), MemoryMiB: s.figure("MemoryGB", 1024)}
	if available := s.figure("vCPUsAvailable", 1); available != size.VCPUs {
		size.AvailableVCPUs = available
	}
	size.Architecture = map[string]infrav1.Architecture{"x64": infrav1.ArchitectureAmd64, "arm64": infrav1.ArchitectureArm64}[strings.ToLower(s.capability("CpuArchitectureType"))]
	if accelerated, err := strconv.ParseBool(s.capability("AcceleratedNetworkingEnabled")); err == nil {
		size.AcceleratedNetworking = &accelerated
	}
	return size
}

// addZones gives a region every zone that any size is offered in.
func (s sku) addZones(data *catalog.Data) {
	for _, info := range s.LocationInfo {
		region := data.Regions[strings.ToLower(info.Location)]
		region.Zones = append([]string{}, sets.List(sets.New(region.Zones...).Insert(info.Zones...))...)
		data.Regions[strings.ToLower(info.Location)] = region
	}
}

func (s sku) addFaultDomains(data *catalog.Data) {
	for _, location := range s.Locations {
		region := data.Regions[strings.ToLower(location)]
		region.FaultDomains = min(3, s.figure("MaximumPlatformFaultDomainCount", 1))
		data.Regions[strings.ToLower(location)] = region
	}
}

// addRestrictions also closes the zones of a region that the size is not offered in.
func (s sku) addRestrictions(data *catalog.Data) {
	for _, info := range s.LocationInfo {
		region := strings.ToLower(info.Location)
		closed, whole := sets.New(data.Regions[region].Zones...).Delete(info.Zones...), false
		for _, restriction := range s.Restrictions {
			if slices.ContainsFunc(slices.Concat(restriction.Values, restriction.RestrictionInfo.Locations), func(l string) bool { return strings.EqualFold(l, region) }) {
				whole = whole || restriction.Type == "Location"
				closed.Insert(restriction.RestrictionInfo.Zones...)
			}
		}
		if whole {
			data.Restrictions = append(data.Restrictions, catalog.Restriction{Size: s.Name, Region: region})
		} else if len(closed) > 0 {
			data.Restrictions = append(data.Restrictions, catalog.Restriction{Size: s.Name, Region: region, Zones: sets.List(closed)})
		}
	}
}
