package render

import (
	"errors"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/config/crd"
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
	props := &apiextensions.JSONSchemaProps{}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crds[i].Spec.Versions[0].Schema.OpenAPIV3Schema, props, nil); err != nil {
		return err
	}
	validator, _, err := validation.NewSchemaValidator(props)
	if err != nil {
		return err
	}
	structural, err := schema.NewStructural(props)
	if err != nil {
		return err
	}

	// A misspelt field is often a missing one too, and its error is the one that helps, so it comes first.
	var faults []error
	for _, path := range pruning.PruneWithOptions(document.Fields, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		faults = append(faults, document.Unknown(path))
	}
	defaulting.Default(document.Fields, structural)
	invalid := validation.ValidateCustomResource(nil, document.Fields, validator)
	for _, fault := range append(invalid, listtype.ValidateListSetsAndMaps(nil, structural, document.Fields)...) {
		if fault.Type == field.ErrorTypeTypeInvalid {
			fault.Detail += "; quote what is text, and only that"
		}
		faults = append(faults, document.Errorf(fault.Field, "%s", fault.ErrorBody()))
	}
	return errors.Join(faults...)
}
