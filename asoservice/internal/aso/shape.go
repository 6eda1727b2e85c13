package aso

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// Shape says where a status shows each part of a spec. It does for any kind and version, from the CRD,
// what ASO's InitializeSpec does for the kinds that are compiled in.
type Shape struct {
	schema *apiextensionsv1.JSONSchemaProps
	form   form
	// from is the field of the enclosing status object.
	from string
	// fields are those of an object that the status shows. each is for the entries of a list or a map.
	fields map[string]*Shape
	each   *Shape
	// unshown are the object's other fields.
	unshown map[string]unshown
	// blockField is one of fields that can hold a write block, or "", and blockValue that block.
	blockField string
	blockValue document.Document
}

// form is zero for what a spec and a status have in the same form.
type form int

const (
	// reference is {armId: …} in a spec, and the ID alone in a status.
	reference form = iota + 1
	// identities is a list of references in a spec, and a map by ID in a status.
	identities
)

// NewShape returns nil if the status shows nothing of the spec.
func NewShape(spec, status *apiextensionsv1.JSONSchemaProps) *Shape {
	shape := &Shape{schema: spec}
	_, isReference := spec.Properties["armId"]
	switch {
	case isReference && status.Type == "string":
		shape.form = reference
	case spec.Type == "array" && status.AdditionalProperties != nil && spec.Items.Schema.Properties["reference"].Type != "":
		shape.form = identities
	case isReference || (spec.Type != status.Type && (spec.Type != "integer" || status.Type != "number")):
		return nil
	case spec.Type == "array":
		if shape.each = NewShape(spec.Items.Schema, status.Items.Schema); shape.each == nil {
			return nil
		}
	case len(spec.Properties) > 0:
		if shape.fields = shownFields(spec, status); len(shape.fields) == 0 {
			return nil
		}
		shape.unshown = unshownFields(spec, status, shape.fields)
		shape.findBlock()
	case spec.AdditionalProperties != nil && status.AdditionalProperties != nil:
		if shape.each = NewShape(spec.AdditionalProperties.Schema, status.AdditionalProperties.Schema); shape.each == nil {
			return nil
		}
	}
	return shape
}

func shownFields(spec, status *apiextensionsv1.JSONSchemaProps) map[string]*Shape {
	fields := map[string]*Shape{}
	for name, schema := range spec.Properties {
		for _, candidate := range namesInStatus(name) {
			from := document.Spelling(status.Properties, candidate)
			if shown, found := status.Properties[from]; found && fields[name] == nil {
				if field := NewShape(&schema, &shown); field != nil {
					field.from, fields[name] = from, field
				}
			}
		}
	}
	return fields
}

// findBlock takes the first reference that a status shows. The record then has what the block hides.
func (s *Shape) findBlock() {
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		field := s.fields[name]
		if inner := field.fields["reference"]; field.form == reference {
			s.blockField, s.blockValue = name, blockReference
			return
		} else if inner != nil && inner.form == reference && len(field.schema.Properties) == 1 {
			s.blockField, s.blockValue = name, blockResource
			return
		}
	}
}

// namesInStatus undoes the renaming by which ASO turns an Azure ID into a reference.
func namesInStatus(field string) []string {
	if base, renamed := strings.CutSuffix(field, "References"); renamed {
		return []string{field, base + "Ids", base + "ResourceIds", base + "s", base}
	}
	if base, renamed := strings.CutSuffix(field, "Reference"); renamed {
		return []string{field, base + "Id", base + "ResourceId", base}
	}
	if field == "reference" {
		return []string{"id"}
	}
	return []string{"properties_" + field, field} // ASO prefixes a property that is named like a field of every resource, such as type.
}

// asSpec returns a value of a status as a spec would have it, or nil if no spec may.
func (s *Shape) asSpec(value any) any {
	switch object, _ := value.(document.Document); {
	case s == nil || value == nil:
		return nil
	case s.form == reference && strings.HasPrefix(fmt.Sprint(value), "/"):
		return document.Document{"armId": value}
	case s.form == reference:
		return nil
	case s.form == identities:
		listed := []any{}
		for _, id := range slices.Sorted(maps.Keys(object)) {
			listed = append(listed, document.Document{"reference": document.Document{"armId": id}})
		}
		return listed
	case s.fields == nil && s.each == nil:
		return s.allowed(value)
	}
	return s.mapParts(value, sourceInStatus, (*Shape).asSpec)
}

func sourceInStatus(name string, part *Shape) string { return cmp.Or(part.from, name) }

// shown returns the part of a spec's value that a status can show, or nil.
func (s *Shape) shown(value any) any {
	switch object, _ := value.(document.Document); {
	case s == nil || (s.form == reference && object["armId"] == nil):
		return nil
	case s.fields == nil && s.each == nil:
		return value
	}
	return s.mapParts(value, func(name string, _ *Shape) string { return name }, (*Shape).shown)
}

// mapParts converts each part of an object, a map or a list. source names the field that a part is read from.
func (s *Shape) mapParts(value any, source func(string, *Shape) string, convert func(*Shape, any) any) any {
	switch value := value.(type) {
	case []any:
		converted := []any{}
		for _, entry := range value {
			if entry = convert(s.each, entry); entry != nil {
				converted = append(converted, entry)
			}
		}
		return converted
	case document.Document:
		converted := document.Document{}
		for name, field := range s.fields {
			converted[name] = convert(field, value[source(name, field)])
		}
		for key, entry := range value {
			if s.each != nil {
				converted[key] = convert(s.each, entry)
			}
		}
		maps.DeleteFunc(converted, func(_ string, part any) bool { return part == nil })
		return converted
	}
	return nil
}

// allowed returns a plain value as the spec's schema spells it, or nil. Azure shows values, such as 0 for "unset", that it would not take.
func (s *Shape) allowed(value any) any {
	text, isText := value.(string)
	for _, choice := range s.schema.Enum {
		if spelt := strings.Trim(string(choice.Raw), `"`); isText && strings.EqualFold(spelt, text) {
			return spelt
		} else if spelt == fmt.Sprint(value) {
			return value
		}
	}
	number, isNumber := value.(int64)
	outOfRange := isNumber && (float64(number) < ptr.Deref(s.schema.Minimum, math.Inf(-1)) || float64(number) > ptr.Deref(s.schema.Maximum, math.Inf(1)))
	matches, _ := regexp.MatchString(s.schema.Pattern, text) // The API server has compiled it.
	if len(s.schema.Enum) > 0 || outOfRange || (isText && (!matches || int64(len(text)) < ptr.Deref(s.schema.MinLength, 0))) {
		return nil
	}
	return value
}

// reconciled takes from a merge of Azure's value and the wanted one what ASO would refuse: two forms of one field,
// and an object of Azure's that lacks what the schema requires.
func reconciled(schema *apiextensionsv1.JSONSchemaProps, merged, wanted any) any {
	if entries, isList := merged.([]any); isList && schema.Items != nil {
		entries = slices.Clone(entries)
		for i, entry := range entries {
			// No entry is dropped, since Azure would delete it.
			entries[i] = reconciled(schema.Items.Schema, entry, document.Document{})
		}
		return entries
	}
	object, isObject := merged.(document.Document)
	if !isObject {
		return merged
	}
	if _, isReference := schema.Properties["armId"]; isReference && len(object) > 1 {
		return document.Without(object, "armId")
	}
	asked, _ := wanted.(document.Document)
	for name, value := range object {
		if field, known := schema.Properties[name]; object[name+"FromConfig"] != nil || object[name+"FromSecret"] != nil {
			object = document.Without(object, name)
		} else if known {
			object = document.With(object, name, reconciled(&field, value, asked[name]))
		}
	}
	if wanted == nil && slices.ContainsFunc(schema.Required, func(name string) bool { return object[name] == nil }) {
		return nil
	}
	return object
}
