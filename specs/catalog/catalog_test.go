package catalog

import (
	"encoding/csv"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
)

func mustParseCatalog(t *testing.T, text string) *Catalog {
	t.Helper()
	catalog, err := Parse(map[string]string{Key: text})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestSizeRules(t *testing.T) {
	const amd, arm, gib = infrav1.ArchitectureAmd64, infrav1.ArchitectureArm64, 1024
	yes, no := new(true), new(false)
	for name, want := range map[string]Size{
		"Standard_D2s_v3":          {2, 0, 8 * gib, amd, yes},
		"standard_d4PLDS_v6":       {4, 0, 8 * gib, arm, yes},
		"Standard_DS3_v2_Promo":    {4, 0, 14 * gib, amd, yes},
		"Standard_B2s":             {2, 0, 4 * gib, amd, no},
		"Standard_DC2as_v5":        {2, 0, 8 * gib, amd, no},
		"Standard_E96-24ads_v5":    {96, 24, 672 * gib, amd, yes},
		"Standard_NC24ads_A100_v4": {24, 0, 0, amd, yes},
		"Standard_D2s_v99":         {},
		"Standard_Z4":              {},
		"":                         {},
	} {
		if diff := cmp.Diff(want, (*Catalog)(nil).Size(name)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// sampleSizes has a size or two of each family, in the columns of the reference list. A model wrote it from memory.
const sampleSizes = `size,vcpus,memory_mib,gpus,architecture,accelerated_networking
Standard_A2_v2,2,4096,,amd64,
Standard_A4m_v2,4,32768,,amd64,
Standard_B2ms,2,8192,,amd64,
Standard_B4als_v2,4,8192,,amd64,
Standard_B2ps_v2,2,8192,,arm64,
Standard_D3_v2,4,14336,,amd64,
Standard_DS12_v2,4,28672,,amd64,
Standard_D16s_v3,16,65536,,amd64,
Standard_D8ds_v4,8,32768,,amd64,
Standard_D4as_v5,4,16384,,amd64,
Standard_D8ls_v5,8,16384,,amd64,
Standard_D4ps_v5,4,16384,,arm64,
Standard_D32s_v6,32,131072,,amd64,
Standard_DC4as_v5,4,16384,,amd64,
Standard_E4s_v3,4,32768,,amd64,
Standard_E64s_v3,64,442368,,amd64,
Standard_E20ds_v5,20,163840,,amd64,
Standard_E96as_v5,96,688128,,amd64,
Standard_E8ps_v5,8,65536,,arm64,
Standard_F8s_v2,8,16384,,amd64,
Standard_F72s_v2,72,147456,,amd64,
Standard_L8s_v3,8,65536,,amd64,
Standard_NC6s_v3,6,114688,,amd64,
`

func TestSizeRulesAgainstReference(t *testing.T) {
	checkSizes(t, sampleSizes, ',')
	for _, file := range spectest.ReferenceFiles(t, "vm-sizes.tsv") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		checkSizes(t, string(text), '\t')
	}
}

func checkSizes(t *testing.T, table string, separator rune) {
	reader := csv.NewReader(strings.NewReader(table))
	reader.Comma = separator
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	mainFamily := regexp.MustCompile(`^Standard_[BDEF]`)
	var total, exact int
	for _, row := range rows[1:] {
		name, size := row[0], (*Catalog)(nil).Size(row[0])
		agrees := func(what, got, want string) bool {
			if got != "" && got != "0" && want != "" && !strings.EqualFold(got, want) {
				t.Errorf("%s: %s is %s, want %s", name, what, got, want)
			}
			return got == want
		}
		if size.AcceleratedNetworking != nil {
			agrees("accelerated networking", fmt.Sprint(*size.AcceleratedNetworking), row[5])
		}
		results := []bool{
			agrees("vCPUs", fmt.Sprint(size.VCPUs), row[1]),
			agrees("memory", fmt.Sprint(size.MemoryMiB), row[2]),
			agrees("architecture", string(size.Architecture), row[4]),
		}
		if mainFamily.MatchString(name) {
			total++
			if !slices.Contains(results, false) {
				exact++
			}
		}
	}
	t.Logf("%d of %d B, D, E and F sizes are exact; %d sizes checked", exact, total, len(rows)-1)
	if total == 0 || exact*100 < total*95 {
		t.Error("fewer than 95% are exact")
	}
}

func TestRegions(t *testing.T) {
	catalog := mustParseCatalog(t, `
regions:
  West Europe: {zones: ["3", "1"]}
  eastus2: {zones: []}
  uksouth: {faultDomains: 3}
  atlantis: {zones: ["1"], faultDomains: 1}`)
	for name, want := range map[string]string{
		"East US":    "[1 2 3] 3 true",
		"westus":     "[] 3 true",
		"ukwest":     "[] 2 true",
		"nowhere":    "[] 2 false",
		"westeurope": "[1 3] 3 true",
		"eastus2":    "[] 3 true",
		"uksouth":    "[1 2 3] 3 true",
		"atlantis":   "[1] 1 true",
	} {
		if got := fmt.Sprint(catalog.Region(name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestCatalogDataRoundTrips(t *testing.T) {
	text, err := yaml.Marshal(Data{
		Regions: map[string]Region{"eastus": {Zones: []string{}}, "westeurope": {FaultDomains: 2}},
		Sizes:   map[string]Size{"Standard_D2s_v3": {MemoryMiB: 7000, AcceleratedNetworking: new(false)}},
	})
	if err != nil {
		t.Fatal(err)
	}
	catalog := mustParseCatalog(t, string(text))
	if diff := cmp.Diff(Size{2, 0, 7000, infrav1.ArchitectureAmd64, new(false)}, catalog.Size("STANDARD_D2S_V3")); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprint(catalog.Region("eastus")) + ", " + fmt.Sprint(catalog.Region("westeurope")); got != "[] 3 true, [1 2 3] 2 true" {
		t.Errorf("got %s", got)
	}
}

func TestParseCatalogRefusesBadInput(t *testing.T) {
	for text, want := range map[string]string{
		`size: {}`:                             `unknown field "size"`,
		`sizes: {a: {memoryGB: 4}}`:            `unknown field "memoryGB"`,
		`sizes: {a: {vCPUs: -1}}`:              "sizes[a]",
		`sizes: {a: {}, A: {}}`:                "Duplicate",
		`sizes: {a: {architecture: x64}}`:      "sizes[a].architecture",
		`regions: {a: {zones: [one]}}`:         "regions[a].zones[0]",
		`regions: {a: {faultDomains: 9}}`:      "regions[a].faultDomains",
		`restrictions: [{size: Standard_B2s}]`: "restrictions[0]",
	} {
		if _, err := Parse(map[string]string{Key: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	if _, err := Parse(map[string]string{"catalog.yml": "{}"}); err == nil || !strings.Contains(err.Error(), Key) {
		t.Errorf("a misspelt key gave %v", err)
	}
}
