package controllers

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// CheckASO returns an error that names the ASO CRDs that the API server lacks, and the flag that installs them.
func CheckASO(mapper meta.RESTMapper) error {
	missing, pattern, err := kinds.Missing(mapper)
	if err != nil || len(missing) == 0 {
		return err
	}
	return fmt.Errorf("these ASO CRDs are missing, or too old: %s; run ASO %s or later, and add to its flag --crd-pattern='%s'",
		strings.Join(missing, ", "), kinds.ASOVersion, pattern)
}
