package render

import (
	"errors"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

type admission func(obj, old client.Object, opts specs.Options) field.ErrorList

// admissions holds the webhooks' rules for the kinds that people write.
var admissions = map[string]admission{
	"AzureCluster":             typed(clusterspec.Validate),
	"AzureClusterIdentity":     typed(clusterspec.ValidateIdentity),
	"AzureClusterTemplate":     typed(clusterspec.ValidateTemplate),
	"AzureMachine":             typed(machinespec.Validate),
	"AzureMachineTemplate":     typed(machinespec.ValidateTemplate),
	"AzureMachinePool":         typed(poolspec.Validate),
	"AzureMachinePoolTemplate": typed(poolspec.ValidateTemplate),
}

func typed[T client.Object](validate func(obj, old T, opts specs.Options) field.ErrorList) admission {
	return func(obj, old client.Object, opts specs.Options) field.ErrorList {
		before, _ := old.(T)
		return validate(obj.(T), before, opts)
	}
}

// Admit returns why the webhooks would refuse the object or, if old is not nil, the update.
func (o *Object) Admit(old *Object, opts specs.Options) []Fault {
	var before client.Object
	if old != nil {
		before = old.Typed
	}
	if admit := admissions[o.Kind]; admit != nil {
		return o.faults(admit(o.Typed, before, opts).ToAggregate())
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
