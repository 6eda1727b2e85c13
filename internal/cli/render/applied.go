package render

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// appliedFields returns the fields of the spec that come from a manifest, so that one without them takes them away.
// What a webhook, a controller or a person's edit has set is not among them, and outlasts the next apply.
func appliedFields(obj *unstructured.Unstructured, stored bool) *fieldpath.Set {
	if !stored {
		return fieldpath.SetFromValue(value.NewValueInterface(obj.Object["spec"]))
	}
	applied := fieldpath.NewSet()
	if last, err := value.FromJSON([]byte(obj.GetAnnotations()[corev1.LastAppliedConfigAnnotation])); err == nil {
		applied = fieldpath.SetFromValue(last)
	}
	// Of several who apply, the manifest's author is taken to be the one who has the most.
	for _, entry := range obj.GetManagedFields() {
		fields := fieldpath.NewSet()
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == "" && entry.FieldsV1 != nil && fields.FromJSON(entry.FieldsV1.GetRawReader()) == nil &&
			fields.Size() > applied.Size() {
			applied = fields
		}
	}
	return applied.WithPrefix(fieldpath.FieldNameElement("spec"))
}
