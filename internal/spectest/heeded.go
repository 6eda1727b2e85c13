package spectest

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// Unheeded returns the paths, such as "subnets[].name", of the fields of S that make no difference.
//
// It sets each field in turn on each base, making the first item of any list and the parents of the field
// as needed, and looks for a change in what render returns. That should be all that the spec leads to:
// objects, Secrets, faults and warnings. It must not be anything that echoes the spec.
// samples gives JSON values for the paths where an arbitrary value would not do.
func Unheeded[S any](t testing.TB, bases []S, samples map[string]string, render func(S) string) []string {
	t.Helper()
	var unheeded []string
	for _, leaf := range leaves(reflect.TypeFor[S](), "", nil) {
		if !slices.ContainsFunc(bases, func(base S) bool {
			var spec S
			decode(t, JSON(t, base), &spec)
			value := leaf.reach(reflect.ValueOf(&spec).Elem())
			before := render(spec)
			if sample, ok := samples[leaf.path]; ok {
				value.set(func(v reflect.Value) { decode(t, sample, v.Addr().Interface()) })
			} else {
				value.set(func(v reflect.Value) { alter(t, v) })
			}
			return render(spec) != before
		}) {
			unheeded = append(unheeded, leaf.path)
		}
	}
	return unheeded
}

// JSON encodes its arguments as one list, or a single one by itself.
func JSON(t testing.TB, values ...any) string {
	t.Helper()
	var value any = values
	if len(values) == 1 {
		value = values[0]
	}
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func decode(t testing.TB, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}

// leaf is a field that has no fields of its own. indexes holds its index in each struct on the way.
type leaf struct {
	path    string
	indexes []int
}

func leaves(t reflect.Type, path string, indexes []int) []leaf {
	if t == reflect.TypeFor[infrav1.Extras]() {
		return nil // The tables apply these to what the builders return.
	}
	inner, suffix := t, ""
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, inner.Kind()) {
		suffix += map[reflect.Kind]string{reflect.Slice: "[]", reflect.Map: "{}"}[inner.Kind()]
		inner = inner.Elem()
	}
	if inner.Kind() != reflect.Struct || reflect.PointerTo(inner).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return []leaf{{strings.TrimPrefix(path, "."), indexes}}
	}
	var found []leaf
	for i := range inner.NumField() {
		child := path + suffix
		if name, _, _ := strings.Cut(inner.Field(i).Tag.Get("json"), ","); name != "" {
			child += "." + name
		}
		found = append(found, leaves(inner.Field(i).Type, child, append(slices.Clone(indexes), i))...)
	}
	return found
}

// place is a settable field. A map's values are copies, so commit stores them again, innermost first.
type place struct {
	value  reflect.Value
	commit []func()
}

func (p place) set(change func(reflect.Value)) {
	change(p.value)
	for _, commit := range slices.Backward(p.commit) {
		commit()
	}
}

func (l leaf) reach(v reflect.Value) place {
	var p place
	for _, index := range l.indexes {
		for v.Kind() != reflect.Struct {
			v = p.enter(v)
		}
		v = v.Field(index)
	}
	p.value = v
	p.set(func(reflect.Value) {})
	return p
}

// enter returns what a pointer points to, or the first item of a list or map, and makes it if need be.
func (p *place) enter(v reflect.Value) reflect.Value {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return v.Elem()
	case reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		return v.Index(0)
	default:
		key, item := reflect.ValueOf("sample").Convert(v.Type().Key()), reflect.New(v.Type().Elem()).Elem()
		if v.Len() == 0 {
			v.Set(reflect.MakeMap(v.Type()))
		} else {
			key = slices.MinFunc(v.MapKeys(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			item.Set(v.MapIndex(key))
		}
		p.commit = append(p.commit, func() { v.SetMapIndex(key, item) })
		return item
	}
}

// alter gives a leaf another value than it has.
func alter(t testing.TB, v reflect.Value) {
	t.Helper()
	switch typed := v.Addr().Interface().(type) {
	case *resource.Quantity:
		typed.Add(resource.MustParse("7"))
		return
	case *intstr.IntOrString:
		*typed = intstr.FromInt(typed.IntValue() + 7)
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(v.String() + "sample")
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(v.Int() + 7)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		var p place
		p.value = p.enter(v)
		p.set(func(item reflect.Value) { alter(t, item) })
	default:
		t.Fatalf("cannot alter a %s; give a sample for it", v.Type())
	}
}
