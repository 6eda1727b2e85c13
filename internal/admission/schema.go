package admission

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// CheckSchema does to an object what the API server does before any webhook: it prunes, defaults and checks it.
// It returns the paths of the fields that the schema lacks, and the other faults.
func CheckSchema(object map[string]any, root *apiextensionsv1.JSONSchemaProps) (unknown []string, _ field.ErrorList, _ error) {
	props := &apiextensions.JSONSchemaProps{}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(root, props, nil); err != nil {
		return nil, nil, err
	}
	validator, _, err := validation.NewSchemaValidator(props)
	if err != nil {
		return nil, nil, err
	}
	structural, err := schema.NewStructural(props)
	if err != nil {
		return nil, nil, err
	}
	unknown = pruning.PruneWithOptions(object, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.Default(object, structural)
	faults := append(validation.ValidateCustomResource(nil, object, validator), listtype.ValidateListSetsAndMaps(nil, structural, object)...)
	for _, fault := range faults {
		if fault.Type == field.ErrorTypeTypeInvalid {
			fault.Detail += "; quote what is text, and only that"
		}
	}
	return unknown, faults, nil
}
