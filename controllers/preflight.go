package controllers

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"
)

// CheckASO returns an error that names the ASO CRDs that the API server lacks, and the flag that installs them.
func CheckASO(mapper meta.RESTMapper) error {
	missing, patterns := sets.New[string](), sets.New[string]()
	for _, gvk := range ASOKinds() {
		if _, err := mapper.RESTMapping(gvk.GroupKind(), gvk.Version); meta.IsNoMatchError(err) {
			missing.Insert(fmt.Sprintf("%s (%s)", gvk.GroupKind(), gvk.Version))
			patterns.Insert(gvk.Group + "/" + gvk.Kind)
		} else if err != nil {
			return fmt.Errorf("looking for ASO's CRDs: %w", err)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("these ASO CRDs are missing, or too old: %s; run ASO v2.23.0 or later, and add to its flag --crd-pattern='%s'",
		strings.Join(sets.List(missing), ", "), strings.Join(sets.List(patterns), ";"))
}
