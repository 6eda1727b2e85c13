package catalog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// sizeName is a size's name taken apart. Standard_E8-2ads_v5 is family "e", number 8,
// constrained to 2, with the features "ads", in version 5.
type sizeName struct {
	family, features             string
	number, constrained, version int
}

var sizeNamePattern = regexp.MustCompile(`^standard_([a-z]+)(\d{1,3})(?:-(\d{1,3}))?([a-z]*)(?:_[a-z0-9]+)*?(?:_v(\d{1,2}))?(?:_promo)?$`)

// disputedSizes are those for which Azure's listings, its documentation and the name do not all agree.
var disputedSizes = regexp.MustCompile(`^standard_(ds?1(_v2)?|ec32ad?s(_cc)?_v5|f64-16ams_v7)$`)

// newestVersions is, for each family that follows the naming rules, the last version known to do so.
var newestVersions = map[string]int{
	"a": 2, "b": 2, "d": 7, "dc": 6, "ds": 2, "e": 7, "ec": 6, "f": 7, "fx": 2, "l": 4,
	"hb": 5, "hc": 1, "hx": 1, "m": 3, "nc": 5, "nd": 5, "nv": 5,
}

// sizeFromName applies Azure's naming rules to a size's name in lower case.
func sizeFromName(name string) Size {
	match := sizeNamePattern.FindStringSubmatch(name)
	if match == nil {
		return Size{}
	}
	number := func(digits string) int {
		value, _ := strconv.Atoi(digits) // An absent part counts as 0.
		return value
	}
	n := sizeName{family: match[1], number: number(match[2]), constrained: number(match[3]), features: match[4], version: max(1, number(match[5]))}
	// The first A series numbered its models, not its vCPUs.
	if n.version > newestVersions[n.family] || n.family == "a" && n.version == 1 {
		return Size{}
	}
	size := Size{Architecture: infrav1.ArchitectureAmd64, AcceleratedNetworking: n.acceleratedNetworking()}
	if n.has("p") {
		size.Architecture = infrav1.ArchitectureArm64
	}
	if !disputedSizes.MatchString(name) {
		size.VCPUs, size.AvailableVCPUs, size.MemoryMiB = n.vCPUs(), n.constrained, int(n.memoryGiB()*1024)
	}
	return size
}

func (n sizeName) has(feature string) bool { return strings.Contains(n.features, feature) }

func (n sizeName) in(families ...string) bool { return slices.Contains(families, n.family) }

// numbersModels is true for the first two D series, where D3 is the third model and has 4 vCPUs.
func (n sizeName) numbersModels() bool { return n.in("d", "ds") && n.version <= 2 }

func (n sizeName) vCPUs() int {
	switch {
	case !n.numbersModels():
		return n.number
	case n.number >= 1 && n.number <= 5:
		return 1 << (n.number - 1)
	case n.number >= 11 && n.number <= 14:
		return 1 << (n.number - 10)
	case n.number == 15:
		return 20
	}
	return 0
}

// memoryGiB is proportional to the vCPUs, until the largest sizes run out of host.
func (n sizeName) memoryGiB() float64 {
	memory := float64(n.vCPUs()) * n.gibPerVCPU()
	if host := n.hostGiB(); host > 0 {
		return min(memory, host)
	}
	if n.has("i") {
		return 0 // An isolated size gets its whole host, however much that is.
	}
	return memory
}

// gibPerVCPU is 0 for the GPU, HPC and M families, whose memory follows no rule.
func (n sizeName) gibPerVCPU() float64 {
	switch {
	case n.numbersModels() && n.number > 10:
		return 7
	case n.numbersModels():
		return 3.5
	case n.in("b") && n.version == 1:
		return n.burstableGiBPerVCPU()
	case n.in("fx"):
		return 21
	case n.in("e", "ec", "l"), n.in("dc") && n.version == 3, n.in("a", "f") && n.has("m"):
		return 8
	case n.in("b") && n.has("t"):
		return 0.5
	case n.in("a"), n.in("f") && n.version <= 2, n.in("b", "d", "f") && n.has("l"):
		return 2
	case n.in("b", "d", "dc", "f"):
		return 4
	}
	return 0
}

// burstableGiBPerVCPU serves the first B series, whose one-vCPU sizes have half the usual memory.
func (n sizeName) burstableGiBPerVCPU() float64 {
	perVCPU := map[string]float64{"ls": 1, "s": 2, "ms": 4}[n.features]
	if n.number == 1 {
		return perVCPU / 2
	}
	return perVCPU
}

// hostGiB is the most memory that the series' hosts give one VM, or 0 if no size reaches it.
func (n sizeName) hostGiB() float64 {
	intel := !n.has("a") && !n.has("p")
	switch {
	case n.has("p") && n.version == 5:
		return 208
	case n.in("fx"):
		return 1832
	case !n.in("e", "ec"):
		return 0
	case n.version == 3:
		return 432
	case n.version == 4 && intel:
		return 504
	case n.in("ec") && n.version == 5 && intel:
		return 768
	case n.version <= 5, n.version == 6 && !intel:
		return 672
	}
	return 0
}

// acceleratedNetworking is nil where the rules are unsure.
func (n sizeName) acceleratedNetworking() *bool {
	switch {
	case n.in("a"), n.numbersModels() && n.version == 1, n.in("dc") && n.version <= 2, n.in("dc", "ec") && n.version == 5:
		return new(false)
	case n.in("b") && n.version == 1:
		return new(n.number >= 12)
	case n.vCPUs() < 2, n.constrained == 1, n.in("dc", "ec") && n.version > 5:
		return nil
	case n.in("hb", "l") && n.version == 1, n.in("nc", "nd", "nv") && n.version <= 2:
		return nil
	}
	return new(true)
}

var nvmeOnly = regexp.MustCompile(`(?i)^standard_[def][a-z]?\d[\w-]*_v([6-9]|\d\d)$`)

// NVMeOnly reports a size whose disks need the NVMe controller. ASO's compute API cannot ask for one, and may not get one by default.
func NVMeOnly(size string) bool { return nvmeOnly.MatchString(size) }
