package render

import (
	"errors"
	"maps"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/admission"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// admissions holds the webhooks' rules for the kinds that people write.
var admissions = func() map[string]admission.Rule {
	rules := maps.Clone(admission.Rules)
	maps.DeleteFunc(rules, func(_ string, rule admission.Rule) bool { return rule.Generated })
	return rules
}()

// Admit returns why the webhooks would refuse the object or, if old is not nil, the update.
func (o *Object) Admit(old *Object, opts specs.Options) []Fault {
	var before client.Object
	if old != nil {
		before = old.Typed
	}
	if rule, ours := admissions[o.Kind]; ours {
		return o.faults(rule.Review(o.Typed, before, opts).Faults.ToAggregate())
	}
	return nil
}

// faults splits an error from package specs, which may be nil.
func (o *Object) faults(err error) (faults []Fault) {
	if all, ok := errors.AsType[utilerrors.Aggregate](err); ok {
		for _, each := range all.Errors() {
			faults = append(faults, o.faults(each)...)
		}
	} else if one, ok := errors.AsType[*field.Error](err); ok {
		faults = []Fault{{Object: o, Field: one.Field, Message: one.Error()}}
	} else if err != nil {
		faults = []Fault{{Object: o, Message: err.Error()}}
	}
	return faults
}
