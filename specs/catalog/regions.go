package catalog

import (
	"slices"
	"strings"
)

// Regions with zones 1 to 3, and regions with none.
var (
	zonalRegions = []string{
		"australiaeast", "austriaeast", "belgiumcentral", "brazilsouth", "canadacentral", "centralindia",
		"centralus", "chilecentral", "chinanorth3", "denmarkeast", "eastasia", "eastus", "eastus2",
		"francecentral", "germanywestcentral", "indonesiacentral", "israelcentral", "italynorth", "japaneast",
		"japanwest", "koreacentral", "malaysiawest", "mexicocentral", "newzealandnorth", "northeurope",
		"norwayeast", "polandcentral", "qatarcentral", "southafricanorth", "southcentralus", "southeastasia",
		"spaincentral", "swedencentral", "switzerlandnorth", "uaenorth", "uksouth", "usgovvirginia",
		"westeurope", "westus2", "westus3",
	}
	zonelessRegions = []string{
		"australiacentral", "australiacentral2", "australiasoutheast", "brazilsoutheast", "canadaeast",
		"chinaeast", "chinaeast2", "chinanorth", "chinanorth2", "francesouth", "germanynorth",
		"jioindiacentral", "jioindiawest", "koreasouth", "northcentralus", "norwaywest", "southafricawest",
		"southindia", "swedensouth", "switzerlandwest", "uaecentral", "ukwest", "usgovarizona", "usgovtexas",
		"westcentralus", "westindia", "westus",
	}
)

// usualFaultDomains is the fault domain count of every region but the exceptions below.
const usualFaultDomains = 2

var unusualFaultDomains = map[string]int{
	"brazilsouth": 3, "canadacentral": 3, "centralindia": 3, "centralus": 3, "eastus": 3, "eastus2": 3,
	"francecentral": 3, "japaneast": 3, "northcentralus": 3, "northeurope": 3, "southcentralus": 3,
	"swedencentral": 3, "westeurope": 3, "westus": 3, "westus2": 3, "westus3": 3,
	"centraluseuap": 1, "qatarcentral": 1,
}

func builtInRegion(name string) (zones []string, faultDomains int, known bool) {
	faultDomains, ok := unusualFaultDomains[name]
	if !ok {
		faultDomains = usualFaultDomains
	}
	if slices.Contains(zonalRegions, name) {
		return []string{"1", "2", "3"}, faultDomains, true
	}
	return nil, faultDomains, slices.Contains(zonelessRegions, name)
}

// NormalizeRegion turns a region's display name, such as "East US", into its name.
func NormalizeRegion(region string) string {
	return strings.ToLower(strings.Join(strings.Fields(region), ""))
}
