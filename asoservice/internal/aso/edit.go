package aso

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/common/labels"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// noOperation is a poller ID that ASO cannot follow. While it believes that it follows one, it sends no PUT.
// Its first read under skip would clear it, so it blocks only between the manage policy and the object's deletion.
const noOperation = "asoservice.Delete"

// refreshExport makes a ConfigMap that no one needs, to change an operatorSpec that cannot be added or removed.
const refreshExport = `"refresh"`

// Annotate sets an annotation, or removes it if the value is "".
func (o *Object) Annotate(key, value string) {
	if metav1.SetMetaDataAnnotation(&o.ObjectMeta, key, value); value == "" {
		delete(o.Annotations, key)
	}
}

// AssignTo names the object's [Object.Operator]. With none, any ASO takes it up at its next refresh.
func (o *Object) AssignTo(operator string) { o.Annotate(operatorAnnotation, operator) }

// SetOperatorVersion sets the [Object.OperatorVersion], which ASO would otherwise spend a write on.
func (o *Object) SetOperatorVersion(version string) {
	metav1.SetMetaDataLabel(&o.ObjectMeta, labels.LastReconciledVersionLabel, version)
}

// UseCredential names ASO's credential Secret. With none, ASO uses its default.
func (o *Object) UseCredential(secret string) { o.Annotate(annotations.PerResourceSecret, secret) }

// SetFinalizer adds or removes a finalizer.
func (o *Object) SetFinalizer(name string, present bool) {
	if !present {
		o.Finalizers = slices.DeleteFunc(o.Finalizers, func(other string) bool { return other == name })
	} else if !slices.Contains(o.Finalizers, name) {
		o.Finalizers = append(o.Finalizers, name)
	}
}

// MakeReadOnly sets skip and the write block, and drops the spec's secrets.
//
// The object has ASO's finalizer from the start: ASO cannot claim a blocked object by itself,
// and would still send its PUT for an object that was deleted during the claim.
func (o *Object) MakeReadOnly() {
	o.Annotate(annotations.ReconcilePolicy, policyRead)
	if !o.Unclaimed() {
		o.SetFinalizer(genruntime.ReconcilerFinalizer, true)
	}
	o.block()
	if !o.Polling() {
		o.ForgetOperation()
	}
}

func (o *Object) block() {
	kind := o.traits()
	for _, path := range kind.secrets {
		o.Spec = document.Without(o.Spec, path...)
	}
	if o.CanBlock() {
		o.Spec = document.With(o.Spec, kind.blockField, kind.blockValue)
	}
}

// UnderBlock returns the part of a spec that the write block takes the place of.
func (o *Object) UnderBlock(spec document.Document) document.Document {
	return document.Only(spec, o.traits().blockField)
}

// HasSecrets reports whether the kind's spec can hold a secret.
func (o *Object) HasSecrets() bool { return len(o.traits().secrets) > 0 }

// CanBlock reports whether the kind has a field for a write block. Without one, only skip keeps ASO from writing.
func (o *Object) CanBlock() bool { return o.traits().blockField != "" }

// Open has ASO send the spec. It sends it again at each restart and sync, and a second after each failure, until stopped.
// Deleting an open object deletes nothing in Azure.
func (o *Object) Open(spec document.Document) {
	before := o.Spec
	o.Spec = spec
	// ASO refuses a change to either, even of letter case.
	for _, field := range []string{"owner", "azureName"} {
		if value, set := before[field]; set {
			o.Spec = document.With(o.Spec, field, value)
		}
	}
	// The API server's defaults can undo what seems to be a change of an untyped spec.
	if o.Untyped || reflect.DeepEqual(o.Spec, before) {
		o.Refresh()
	}
	o.Annotate(annotations.ReconcilePolicy, policyWrite)
	o.SetFinalizer(genruntime.ReconcilerFinalizer, true)
	o.ForgetOperation()
}

// BlockNextWrite lets ASO follow its operation to the end, which needs no spec, and send nothing afterwards.
func (o *Object) BlockNextWrite() {
	if !o.CanBlock() {
		return
	}
	o.block()
	// Otherwise ASO would take the block for an edit, and report that in place of the operation's success.
	o.Annotate(sentAnnotation, strconv.FormatInt(o.Generation+1, 10))
}

// Refresh changes the generation, the only edit that ASO both acts on and acknowledges.
// It changes operatorSpec, which is no part of what Azure is sent.
func (o *Object) Refresh() {
	operator, set := o.Spec[operatorField].(document.Document)
	exports, _ := operator["configMapExpressions"].([]any)
	others := slices.DeleteFunc(slices.Clone(exports), isRefresh)
	switch {
	case !set:
		operator = document.Document{}
	case len(operator) == 0:
		o.Spec = document.With(o.Spec, operatorField, nil)
		return
	case len(others) == len(exports):
		operator = document.With(operator, "configMapExpressions", append(others, document.Document{"name": o.Name + "-refresh", "key": "refresh", "value": refreshExport}))
	case len(others) == 0:
		operator = document.With(operator, "configMapExpressions", nil)
	default:
		operator = document.With(operator, "configMapExpressions", others)
	}
	o.Spec = document.With(o.Spec, operatorField, operator)
}

// ArmDeletion makes the object's deletion take the resource along, with no PUT before it.
// It has to come first: ASO lets go of a terminating object at once unless its policy is manage.
func (o *Object) ArmDeletion() {
	o.SetFinalizer(genruntime.ReconcilerFinalizer, true)
	o.Annotate(annotations.ReconcilePolicy, policyDelete)
	o.Annotate(pollerIDAnnotation, noOperation)
	o.Annotate(pollerTokenAnnotation, "none")
}

// Release makes the object's deletion leave the resource alone, and need no ASO.
func (o *Object) Release() {
	o.CallOffDeletion()
	o.SetFinalizer(genruntime.ReconcilerFinalizer, false)
}

// CallOffDeletion has ASO let a terminating object go, and leave its resource.
func (o *Object) CallOffDeletion() { o.Annotate(annotations.ReconcilePolicy, policyRead) }

// ForgetOperation makes ASO's next step a new request, and does not wake it.
func (o *Object) ForgetOperation() {
	delete(o.Annotations, pollerIDAnnotation)
	delete(o.Annotations, pollerTokenAnnotation)
}
