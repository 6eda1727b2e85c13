package aso

import (
	"reflect"
	"sync"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// View returns all of a typed object but its spec, which costs more. It shares the typed object's maps.
// ASO's kinds have field names in common but no interface for them, so it reads them by name.
func View(typed genruntime.ARMMetaObject) *Object {
	value := reflect.ValueOf(typed).Elem()
	status := value.FieldByName("Status")
	o := &Object{Kind: value.Type().Name(), ObjectMeta: *typed.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)}
	o.Ready, _ = conditions.GetCondition(typed, conditions.ConditionTypeReady)
	o.Status.ID = stringAt(status, "Id")
	if o.Status.ProvisioningState = stringAt(status, "ProvisioningState"); o.Status.ProvisioningState == "" {
		o.Status.ProvisioningState = stringAt(status, "Properties", "ProvisioningState")
	}
	if tags := status.FieldByName(map[string]string{"tags": "Tags", "metadata": "Metadata"}[o.TagField()]); tags.IsValid() {
		o.Status.Tags, _ = reflect.TypeAssert[map[string]string](tags)
	}
	if !CanMerge(typed) {
		return o
	}
	o.Status.AsSpec = sync.OnceValue(func() document.Document {
		blank := reflect.New(value.Type()).Interface().(genruntime.ImportableARMResource)
		utilruntime.Must(blank.InitializeSpec(typed.GetStatus()))
		return SpecOf(blank)
	})
	return o
}

func SpecOf(typed genruntime.ARMMetaObject) document.Document {
	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed.GetSpec())
	utilruntime.Must(err)
	return spec
}

// CanMerge reports whether ASO can turn the kind's status into a spec. It can for each kind's newest version.
func CanMerge(typed genruntime.ARMMetaObject) bool {
	_, importable := typed.(genruntime.ImportableResource)
	return importable
}

// stringAt follows struct fields and pointers to a string. It returns "" if any is missing.
func stringAt(value reflect.Value, path ...string) string {
	for _, name := range path {
		if value = reflect.Indirect(value.FieldByName(name)); !value.IsValid() {
			return ""
		}
	}
	return value.String()
}
