package render

import (
	"errors"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/config/crd"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/admission"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
)

var allCRDs = sync.OnceValues(crd.All)

// applySchema does to an object of the provider what the API server does before any webhook: it prunes, defaults and checks it.
func applySchema(document *manifest.Document, kind string) error {
	crds, err := allCRDs()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(crds, func(d apiextensionsv1.CustomResourceDefinition) bool { return d.Spec.Names.Kind == kind })
	if i < 0 {
		return document.Errorf("kind", "no CRD has the kind %s", kind)
	}
	unknown, invalid, err := admission.CheckSchema(document.Fields, crds[i].Spec.Versions[0].Schema.OpenAPIV3Schema)
	// A misspelt field is often a missing one too, and its error is the one that helps, so it comes first.
	faults := []error{err}
	for _, path := range unknown {
		faults = append(faults, document.Unknown(path))
	}
	for _, fault := range invalid {
		faults = append(faults, document.Errorf(fault.Field, "%s", fault.ErrorBody()))
	}
	return errors.Join(faults...)
}
