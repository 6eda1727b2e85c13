package asoservice

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// ASO's kinds share field names but no interface for them, so this file reads and writes them by name.

func specOf(obj Object) reflect.Value   { return reflect.ValueOf(obj).Elem().FieldByName("Spec") }
func statusOf(obj Object) reflect.Value { return reflect.ValueOf(obj).Elem().FieldByName("Status") }

// stringAt follows struct fields and pointers to a string. It returns "" if any is missing.
func stringAt(value reflect.Value, path ...string) string {
	for _, name := range path {
		if value = reflect.Indirect(value.FieldByName(name)); !value.IsValid() {
			return ""
		}
	}
	return value.String()
}

func provisioningState(obj Object) string {
	if state := stringAt(statusOf(obj), "ProvisioningState"); state != "" {
		return state
	}
	return stringAt(statusOf(obj), "Properties", "ProvisioningState")
}

// tagsIn returns the tags of a spec or a status, and whether the kind has tags at all.
func tagsIn(value reflect.Value) (map[string]string, bool) {
	field := value.FieldByName("Tags")
	if !field.IsValid() {
		return nil, false
	}
	return reflect.TypeAssert[map[string]string](field)
}

// nudge changes the generation, the only edit that ASO both acts on and acknowledges.
// It adds or removes an empty operatorSpec, which is no part of what Azure is sent.
func nudge(obj Object) {
	switch field := specOf(obj).FieldByName("OperatorSpec"); {
	case field.IsNil():
		field.Set(reflect.New(field.Type().Elem()))
	case field.Elem().IsZero():
		field.SetZero()
	}
}

// copySpecFields copies those of the named fields that the kind has.
func copySpecFields(to, from Object, names ...string) {
	for _, name := range names {
		if field := specOf(to).FieldByName(name); field.IsValid() {
			field.Set(specOf(from).FieldByName(name))
		}
	}
}

// setFields returns the JSON names of the spec's top-level fields that are set, with their values.
func setFields(obj Object) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for field, value := range specOf(obj).Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !value.IsZero() {
			fields[name] = value
		}
	}
	return fields
}

// covers reports whether live holds everything that wanted sets. Live may set more fields and keys, but not list items.
func covers(live, wanted reflect.Value) bool {
	if wanted.IsZero() {
		return true
	}
	switch wanted.Kind() {
	case reflect.Pointer:
		if live.IsNil() || wanted.Elem().Kind() != reflect.Struct {
			return reflect.DeepEqual(live.Interface(), wanted.Interface())
		}
		return covers(live.Elem(), wanted.Elem())
	case reflect.Struct:
		for i := range wanted.NumField() {
			if !covers(live.Field(i), wanted.Field(i)) {
				return false
			}
		}
	case reflect.Slice:
		if live.Len() != wanted.Len() {
			return false
		}
		for i := range wanted.Len() {
			if !covers(live.Index(i), wanted.Index(i)) {
				return false
			}
		}
	case reflect.Map:
		for key, value := range wanted.Seq2() {
			if found := live.MapIndex(key); !found.IsValid() || !reflect.DeepEqual(found.Interface(), value.Interface()) {
				return false
			}
		}
	default:
		return live.Equal(wanted)
	}
	return true
}

// describe names a resource for a message, such as "subnet" and its Azure name.
func describe(obj Object) string {
	return fmt.Sprintf("%s %s", kindOf(obj), obj.AzureName())
}

func kindOf(obj Object) string { return reflect.TypeOf(obj).Elem().Name() }

func clone[T Object](obj T) T { return obj.DeepCopyObject().(T) }

// mustJSON is for API types and our own records, which always marshal.
func mustJSON[V any](value V) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func lowerJSON[V any](value V) string { return strings.ToLower(mustJSON(value)) }
