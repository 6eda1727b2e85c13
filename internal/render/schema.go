package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/config/crd"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/manifest"
)

var allCRDs = sync.OnceValues(crd.All)

// applySchema does to an object of the provider what the API server does before any webhook: it defaults and checks it.
func applySchema(document *manifest.Document, kind string) error {
	crds, err := allCRDs()
	if err != nil {
		return err
	}
	for _, definition := range crds {
		if definition.Spec.Names.Kind != kind {
			continue
		}
		given, schema := definition.Spec.Versions[0].Schema.OpenAPIV3Schema, &apiextensions.JSONSchemaProps{}
		if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(given, schema, nil); err != nil {
			return err
		}
		validator, _, err := validation.NewSchemaValidator(schema)
		if err = errors.Join(err, setDefaults(document.Fields, given)); err != nil {
			return err
		}
		var faults []error
		for _, fault := range validation.ValidateCustomResource(nil, document.Fields, validator) {
			if fault.Type == field.ErrorTypeTypeInvalid {
				fault.Detail += "; quote what is text, and only that"
			}
			faults = append(faults, document.Errorf(fault.Field, "%s", fault.ErrorBody()))
		}
		return errors.Join(faults...)
	}
	return fmt.Errorf("no CRD has the kind %s", kind)
}

func setDefaults(value any, schema *apiextensionsv1.JSONSchemaProps) (err error) {
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && schema.Items != nil; i++ {
			err = errors.Join(err, setDefaults(value[i], schema.Items.Schema))
		}
	case map[string]any:
		for name, property := range schema.Properties {
			if value[name] == nil && property.Default != nil {
				var fallback any
				err = errors.Join(err, json.Unmarshal(property.Default.Raw, &fallback))
				value[name] = fallback
			}
			err = errors.Join(err, setDefaults(value[name], &property))
		}
	}
	return err
}
