// Package aso holds all that rests on how ASO v2.23 behaves, and not on what it promises:
// how to read what it has learnt, and how to make it read, write or delete exactly once.
// TestASO in test/e2e checks each of these facts against the real ASO.
package aso

import (
	"maps"
	"slices"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/common/labels"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// ASO keeps these names to itself.
const (
	pollerTokenAnnotation = "serviceoperator.azure.com/poller-resume-token"
	pollerIDAnnotation    = "serviceoperator.azure.com/poller-resume-id"
	sentAnnotation        = "serviceoperator.azure.com/latest-reconciled-generation"
	operatorAnnotation    = "serviceoperator.azure.com/operator-namespace"
)

const (
	policyRead   = string(annotations.ReconcilePolicySkip)
	policyWrite  = string(annotations.ReconcilePolicyDetachOnDelete)
	policyDelete = string(annotations.ReconcilePolicyManage)
)

// Object is an ASO object of any kind and version.
type Object struct {
	Kind string
	metav1.ObjectMeta
	Spec document.Document
	// Ready is ASO's one condition. It is empty until ASO has seen the object.
	Ready  conditions.Condition
	Status Status
	// Untyped is set for the object of an entry, and so are its APIVersion and, if it is to be compared, its Shape.
	Untyped    bool
	APIVersion string
	Shape      *Shape
}

// Status is from the last read that found the resource. ASO does not clear it when a later read fails or finds nothing.
type Status struct {
	ID, ProvisioningState string
	// Version is the one that runs, for a kind that has one.
	Version string
	Tags    map[string]string
	// AsSpec returns the spec that would ask for the resource as it is. It is nil unless [CanMerge] holds.
	AsSpec func() document.Document
	// withGaps is for an object with a shape.
	withGaps func() any
}

// Clone returns an object that can be edited.
func (o *Object) Clone() *Object {
	clone := *o
	clone.Labels, clone.Annotations, clone.Finalizers = maps.Clone(o.Labels), maps.Clone(o.Annotations), slices.Clone(o.Finalizers)
	return &clone
}

// ID returns the Azure ID, which ASO takes unchecked for its reads and deletions.
func (o *Object) ID() string { return o.Annotations[genruntime.ResourceIDAnnotation] }

// Operator returns the namespace of the one ASO that serves the object, or "". Every other ignores it.
func (o *Object) Operator() string { return o.Annotations[operatorAnnotation] }

// OperatorVersion returns that of the ASO that last served the object, or "".
func (o *Object) OperatorVersion() string { return o.Labels[labels.LastReconciledVersionLabel] }

// Credential returns the name of ASO's credential Secret, or "".
func (o *Object) Credential() string { return o.Annotations[annotations.PerResourceSecret] }

// Writable reports whether ASO may do more than read.
func (o *Object) Writable() bool { return o.Annotations[annotations.ReconcilePolicy] != policyRead }

func (o *Object) Terminating() bool { return !o.DeletionTimestamp.IsZero() }

// Deleting reports whether the object is being deleted and takes its resource along.
func (o *Object) Deleting() bool {
	return o.Terminating() && o.Annotations[annotations.ReconcilePolicy] == policyDelete
}

// Deleted reports whether Azure has finished that deletion.
func (o *Object) Deleted() bool {
	return o.Deleting() && !slices.Contains(o.Finalizers, genruntime.ReconcilerFinalizer)
}

// Answered reports whether ASO's condition is about the spec as it is now.
func (o *Object) Answered() bool {
	return o.Ready.Type != "" && o.Ready.ObservedGeneration == o.Generation
}

// Found reports whether ASO's last read found the resource. It says nothing about provisioning.
func (o *Object) Found() bool { return o.Ready.Status == metav1.ConditionTrue || o.AwaitsApproval() }

// AwaitsApproval reports a resource that ASO has found, but takes to be unfinished, such as a private endpoint.
func (o *Object) AwaitsApproval() bool {
	return o.Ready.Reason == conditions.ReasonPostReconcileFailure.Name
}

// NotFound reports a definite 404. No other failure to read may be taken for one.
func (o *Object) NotFound() bool {
	return o.Ready.Reason == conditions.ReasonAzureResourceNotFound.Name
}

// Polling reports whether ASO follows an operation that Azure has accepted.
func (o *Object) Polling() bool {
	return o.Annotations[pollerTokenAnnotation] != "" && o.Annotations[pollerIDAnnotation] != noOperation
}

// PollsBlindly reports an operation that ASO follows by a Location URL, as it does a group's deletion. If that ends in
// a server error, ASO takes it for a failed poll, leaves its condition as it was, and polls for ever.
func (o *Object) PollsBlindly() bool {
	return strings.Contains(o.Annotations[pollerTokenAnnotation], `"type":"loc"`)
}

// Blocked reports whether ASO has tried to send the object, and was stopped by a write block.
func (o *Object) Blocked() bool {
	return o.Ready.Status == metav1.ConditionFalse &&
		(strings.Contains(o.Ready.Message, "/"+unresolvable) || strings.Contains(o.Ready.Message, noOperation))
}

// In reports whether Azure showed the resource in one of the provisioning states.
func (s Status) In(states ...string) bool {
	return slices.ContainsFunc(states, func(state string) bool { return strings.EqualFold(state, s.ProvisioningState) })
}

// Failed reports whether the last operation on the resource failed.
func (s Status) Failed() bool { return s.In("Failed", "Canceled") }

// Provisioning reports whether Azure was changing the resource.
func (s Status) Provisioning() bool { return !s.In("", "Succeeded") && !s.Failed() }

// Tag returns a tag's value, or "".
func (s Status) Tag(key string) string { return s.Tags[document.Spelling(s.Tags, key)] }
