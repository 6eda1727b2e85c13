package aso

import (
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// A merge keeps others' settings by sending them back. That fails where ASO's status has a gap: it has no secrets, and of
// an application gateway's listeners or a firewall's rules only the IDs.

// gap stands in a spec for a value that Azure may have, and that cannot be sent back.
type gap struct{}

// unshown is a field of a spec that cannot be made from the status.
type unshown struct {
	// trace is the field of the status that is empty when Azure has no value, or "".
	trace string
	// whole is set if to state the field leaves nothing in it that could be someone else's.
	whole bool
}

// partsSuffix keeps a gap from being filled by a stated value, which may lack others' entries and fields.
const partsSuffix = ".*"

func unshownFields(spec, status *apiextensionsv1.JSONSchemaProps, shown map[string]*Shape) map[string]unshown {
	fields := map[string]unshown{}
	for name, schema := range spec.Properties {
		plain := strings.TrimSuffix(strings.TrimSuffix(name, "FromConfig"), "FromSecret")
		if _, hasPlain := spec.Properties[plain]; shown[name] != nil || (plain != name && hasPlain) {
			continue
		}
		field := unshown{whole: isOneValue(&schema)}
		if from := document.Spelling(status.Properties, name); status.Properties[from].Type != "" {
			field.trace = from
		}
		fields[name] = field
	}
	return fields
}

// isOneValue holds for a plain value, for a reference to a resource or a Secret, and for a list of those.
func isOneValue(schema *apiextensionsv1.JSONSchemaProps) bool {
	if schema.Items != nil {
		return isOneValue(schema.Items.Schema)
	}
	return sets.New("armId", "group", "kind", "name", "key").IsSuperset(sets.KeySet(schema.Properties))
}

// withGaps is asSpec with a gap wherever that leaves out something that may be a setting.
func (s *Shape) withGaps(value any) any {
	if s.fields == nil && s.each == nil {
		if spec := s.asSpec(value); spec != nil || isEmpty(value) {
			return spec
		}
		return gap{}
	}
	converted := s.mapParts(value, sourceInStatus, (*Shape).withGaps)
	status, isObject := value.(document.Document)
	for name, field := range s.unshown {
		if !isObject || (field.trace != "" && isEmpty(status[field.trace])) {
			continue
		}
		if !field.whole {
			name += partsSuffix
		}
		converted.(document.Document)[name] = gap{}
	}
	return converted
}

func isEmpty(value any) bool {
	switch value := reflect.ValueOf(value); value.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Map, reflect.Slice:
		return value.Len() == 0
	default:
		return value.IsZero()
	}
}

// Gaps returns the paths at which a write of the wanted spec could lose a setting, because it cannot be sent back.
// last is what earlier writes have put into the resource.
func (o *Object) Gaps(last, wanted document.Document) []string {
	kind := o.traits()
	if o.Shape == nil || kind.partial || kind.keepsOmitted {
		return nil
	}
	azure, _ := o.Status.withGaps().(document.Document)
	paths := gapsIn("", o.Sendable(document.Merge(azure, last, wanted), wanted))
	return sets.List(paths.Delete(slices.Concat(ownFields, kind.derived, kind.unseen)...))
}

func gapsIn(path string, value any) sets.Set[string] {
	paths := sets.New[string]()
	switch value := value.(type) {
	case gap:
		paths.Insert(strings.TrimSuffix(strings.TrimPrefix(path, "."), partsSuffix))
	case document.Document:
		for name, part := range value {
			paths = paths.Union(gapsIn(path+"."+name, part))
		}
	case []any:
		for _, entry := range value {
			paths = paths.Union(gapsIn(path+"[]", entry))
		}
	}
	return paths
}
