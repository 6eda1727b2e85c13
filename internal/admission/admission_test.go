package admission

import (
	"reflect"
	"strings"
	"testing"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

func TestEachRowIsOfOneKind(t *testing.T) {
	for kind, rule := range Rules {
		if got := reflect.TypeOf(rule.Object).Elem().Name(); got != kind || rule.Template != strings.HasSuffix(kind, "Template") {
			t.Errorf("%s: the object is an %s, and Template is %t", kind, got, rule.Template)
		}
		// A function of another kind panics.
		rule.Faults(rule.Object, nil, specs.Options{})
		if rule.Warnings != nil {
			rule.Warnings(rule.Object, nil, specs.Options{})
		}
	}
}
