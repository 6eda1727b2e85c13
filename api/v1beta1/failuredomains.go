package v1beta1

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// FailureDomains is written as the list that Cluster API expects, and is read from
// such a list or from the map by name that CAPZ stored.
type FailureDomains struct {
	// Items are the failure domains.
	Items []clusterv1.FailureDomain `json:"-"`
	// WasMap is true when the stored value is a map. A patch computed from decoded
	// objects sees no difference then, so the whole status has to be written.
	WasMap bool `json:"-"`
}

// IsZero keeps an empty list out of the JSON.
func (f FailureDomains) IsZero() bool { return len(f.Items) == 0 }

// MarshalJSON writes a list.
func (f FailureDomains) MarshalJSON() ([]byte, error) { return json.Marshal(f.Items) }

// UnmarshalJSON reads a list or a map.
func (f *FailureDomains) UnmarshalJSON(data []byte) error {
	*f = FailureDomains{WasMap: bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))}
	if !f.WasMap {
		return json.Unmarshal(data, &f.Items)
	}
	var byName map[string]FailureDomainSpec
	if err := json.Unmarshal(data, &byName); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		domain := byName[name]
		f.Items = append(f.Items, clusterv1.FailureDomain{Name: name, ControlPlane: &domain.ControlPlane, Attributes: domain.Attributes})
	}
	return nil
}
