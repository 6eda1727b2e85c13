// Package document merges and compares the specs of ASO objects as JSON, so that it serves every kind and version.
package document

import (
	"maps"
	"strings"
)

// Document is a JSON object. The functions here share its parts and never change them.
type Document = map[string]any

// With returns a copy that has the field set, or removed if the value is nil.
func With(doc Document, field string, value any) Document {
	changed := make(Document, len(doc)+1)
	maps.Copy(changed, doc)
	if changed[field] = value; value == nil {
		delete(changed, field)
	}
	return changed
}

func Only(doc Document, fields ...string) Document {
	kept := Document{}
	for _, field := range fields {
		if value, set := doc[field]; set {
			kept[field] = value
		}
	}
	return kept
}

// Without returns a document that lacks the field at a path of nested objects.
func Without(doc Document, path ...string) Document {
	value, set := doc[path[0]]
	inner, nested := value.(Document)
	switch {
	case set && len(path) == 1:
		return With(doc, path[0], nil)
	case nested:
		return With(doc, path[0], Without(inner, path[1:]...))
	}
	return doc
}

// AzureIDs returns every Azure ID that a document refers to.
func AzureIDs(doc Document) (ids []string) {
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case Document:
			if id, isReference := value["armId"].(string); isReference {
				ids = append(ids, id)
			}
			for _, inner := range value {
				walk(inner)
			}
		case []any:
			for _, inner := range value {
				walk(inner)
			}
		}
	}
	walk(doc)
	return ids
}

// Spelling returns the key as the object spells it, since Azure ignores the case of a tag's name.
func Spelling[V any](object map[string]V, key string) string {
	if _, exact := object[key]; !exact {
		for other := range object {
			if strings.EqualFold(other, key) {
				return other
			}
		}
	}
	return key
}
