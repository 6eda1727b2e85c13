package skus

import (
	"strings"
	"testing"
)

func FuzzCatalog(f *testing.F) {
	f.Add(`[{"resourceType": "virtualMachines", "name": "a", "capabilities": [{"name": "MemoryGB", "value": "1e99"}]}] []`)
	f.Add(`[{"resourceType": "virtualMachines", "locationInfo": [{"location": "a", "zones": ["1"]}], "restrictions": [{"values": ["A"]}]}]`)
	f.Add("Name  Zones\n")
	f.Fuzz(func(t *testing.T, text string) {
		catalog, err := Catalog("skus", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "skus:") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		for name, size := range catalog.Sizes {
			if min(size.VCPUs, size.AvailableVCPUs, size.MemoryMiB) < 0 {
				t.Errorf("%s has a negative figure: %+v", name, size)
			}
		}
	})
}
