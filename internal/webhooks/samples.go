package webhooks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/admission"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
)

// checkSamples holds entries and patched objects to ASO's CRDs. A kind that is not installed draws only a warning,
// since GitOps may apply it later, and the owner's condition then says the same.
func checkSamples(ctx context.Context, schemas *asoservice.Schemas, samples []extra.Sample) (faults field.ErrorList, warnings []string, _ error) {
	for _, sample := range samples {
		obj, kind := sample.Entry.Object, schema.GroupVersionKind{}
		if sample.Patched == nil {
			kind = obj.GroupVersionKind()
		} else {
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(sample.Patched)
			if obj, kind = (&unstructured.Unstructured{Object: content}), kinds.Of(sample.Patched); err != nil {
				return nil, nil, err
			}
		}
		root, err := schemas.Of(ctx, kind)
		if problem, ok := errors.AsType[asoservice.Problem](err); ok {
			warnings = append(warnings, sample.Path.String()+": "+problem.Message)
			continue
		} else if err != nil {
			return nil, nil, err
		}
		ofSpec := root.Properties["spec"]
		spec := asoservice.WithDefaults(obj, sample.Entry.Defaults, &ofSpec)
		unknown, invalid, err := admission.CheckSchema(map[string]any{"spec": spec},
			&apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{"spec": ofSpec}})
		if err != nil {
			return nil, nil, err
		}
		for _, path := range unknown {
			invalid = append(invalid, field.Forbidden(field.NewPath(path), fmt.Sprintf("ASO's %s has no such field; see kubectl explain %[1]s.spec --api-version=%s", kind.Kind, kind.GroupVersion())))
		}
		for _, fault := range invalid {
			// What else is wrong with a patched object is due to the stand-ins that it was built from.
			if within, found := strings.CutPrefix(fault.Field, "spec"); found && (sample.Patched == nil || sample.Touches(within)) {
				fault.Field, faults = sample.Path.String()+within, append(faults, fault)
			}
		}
	}
	return faults, warnings, nil
}
