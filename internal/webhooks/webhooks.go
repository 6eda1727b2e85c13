// Package webhooks serves the provider's admission rules. It only validates: no spec is ever rewritten.
package webhooks

import (
	"context"
	"errors"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/cluster-api/util/topology"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// Setup registers every webhook with the manager.
func Setup(mgr ctrl.Manager, opts specs.Options) error {
	setupGuard(mgr)
	return errors.Join(setupClusters(mgr, opts), setupMachines(mgr, opts))
}

// validator serves one kind's rules from package specs. Both functions get a nil old object on create.
type validator[T client.Object] struct {
	faults func(obj, old T, opts specs.Options) field.ErrorList
	// warnings may be nil.
	warnings func(obj, old T, opts specs.Options) []string
	// access finds what the requesting user may not ask for. It may be nil.
	access func(ctx context.Context, user authenticationv1.UserInfo, obj, old T) (field.ErrorList, error)
	// template lets the topology controller try out, in a dry run, a change that would be refused.
	template bool
	opts     specs.Options
}

// register takes an empty object of the kind.
func (v validator[T]) register(mgr ctrl.Manager, kind T) error {
	return ctrl.NewWebhookManagedBy(mgr, kind).WithValidator(v).Complete()
}

func (v validator[T]) ValidateCreate(ctx context.Context, obj T) (admission.Warnings, error) {
	var none T
	return v.ValidateUpdate(ctx, none, obj)
}

func (v validator[T]) ValidateUpdate(ctx context.Context, old, obj T) (admission.Warnings, error) {
	request, err := admission.RequestFromContext(ctx)
	if err != nil {
		return nil, apierrors.NewInternalError(err)
	}
	if v.template && topology.IsDryRunRequest(request, obj) {
		var none T
		old = none
	}
	var warnings admission.Warnings
	if v.warnings != nil {
		warnings = v.warnings(obj, old, v.opts)
	}
	faults := v.faults(obj, old, v.opts)
	if v.access != nil {
		denied, err := v.access(ctx, request.UserInfo, obj, old)
		if err != nil {
			return warnings, apierrors.NewInternalError(err)
		}
		faults = append(faults, denied...)
	}
	if len(faults) > 0 {
		return warnings, apierrors.NewInvalid(schema.GroupKind{Group: request.Kind.Group, Kind: request.Kind.Kind}, obj.GetName(), faults)
	}
	return warnings, nil
}

func (validator[T]) ValidateDelete(context.Context, T) (admission.Warnings, error) { return nil, nil }
