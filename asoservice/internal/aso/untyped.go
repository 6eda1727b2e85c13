package aso

import (
	"cmp"
	"slices"
	"sync"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// ViewUntyped is [View] for an object of any kind and version. Without a shape, it cannot be compared with Azure.
func ViewUntyped(untyped *unstructured.Unstructured, shape *Shape) *Object {
	var parts struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   struct {
			Conditions conditions.Conditions `json:"conditions"`
		} `json:"status"`
	}
	utilruntime.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(untyped.Object, &parts))
	o := &Object{Kind: untyped.GetKind(), ObjectMeta: parts.Metadata, Untyped: true, APIVersion: untyped.GetAPIVersion(), Shape: shape}
	if i, found := parts.Status.Conditions.FindIndexByType(conditions.ConditionTypeReady); found {
		o.Ready = parts.Status.Conditions[i]
	}
	status, _ := untyped.Object["status"].(document.Document)
	nested, _, _ := unstructured.NestedString(status, "properties", "provisioningState")
	state, _ := status["provisioningState"].(string)
	o.Status.ID, _ = status["id"].(string)
	o.Status.ProvisioningState = cmp.Or(state, nested)
	o.Status.Version, _ = status[kinds[o.Kind].current].(string)
	o.Status.Tags, _, _ = unstructured.NestedStringMap(status, o.TagField())
	o.Status.AsSpec = sync.OnceValue(func() document.Document {
		spec, _ := shape.asSpec(status).(document.Document)
		return spec
	})
	o.Status.withGaps = func() any { return shape.withGaps(status) }
	return o
}

// Unclaimed reports an object whose Azure ID ASO has yet to work out. It does that for one without its finalizer,
// once all that the spec names is there.
func (o *Object) Unclaimed() bool { return o.Untyped && o.ID() == "" }

// Sendable returns a merged spec without what ASO would refuse.
func (o *Object) Sendable(merged, wanted document.Document) document.Document {
	if o.Shape == nil {
		return merged
	}
	return reconciled(o.Shape.schema, merged, wanted).(document.Document)
}

// Exports returns the part of a spec that has ASO write Secrets and ConfigMaps at each read, or nil.
func Exports(spec document.Document) any { return spec[operatorField] }

// WithExports returns the spec with other [Exports].
func WithExports(spec document.Document, exports any) document.Document {
	return document.With(spec, operatorField, exports)
}

// HasExports reports whether the spec has any, besides that of a refresh.
func (o *Object) HasExports() bool {
	operator, _ := o.Spec[operatorField].(document.Document)
	expressions, _ := operator["configMapExpressions"].([]any)
	return len(document.LeavesOf(document.Without(operator, "configMapExpressions"))) > 0 ||
		slices.ContainsFunc(expressions, func(export any) bool { return !isRefresh(export) })
}

func isRefresh(export any) bool {
	object, _ := export.(document.Document)
	return object["value"] == refreshExport
}

// Ownerless reports that the spec names its owner as an ASO object that is not there.
func (o *Object) Ownerless() bool { return o.Ready.Reason == conditions.ReasonWaitingForOwner.Name }
