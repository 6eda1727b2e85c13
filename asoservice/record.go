package asoservice

import (
	"encoding/json"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// ServiceLabel holds the name of the service that manages an object.
	ServiceLabel = "aso.infrastructure.cluster.x-k8s.io/service"
	// RecordAnnotation holds what the package knows about an object, as JSON. Status would not survive a move.
	RecordAnnotation = "aso.infrastructure.cluster.x-k8s.io/record"

	recordFormat = 1
)

// ASO keeps these names to itself.
const (
	pollerTokenAnnotation       = "serviceoperator.azure.com/poller-resume-token"
	pollerIDAnnotation          = "serviceoperator.azure.com/poller-resume-id"
	attemptedAnnotation         = "serviceoperator.azure.com/latest-reconciled-generation"
	operatorNamespaceAnnotation = "serviceoperator.azure.com/operator-namespace"
)

const (
	policySkip   = string(annotations.ReconcilePolicySkip)
	policyWrite  = string(annotations.ReconcilePolicyDetachOnDelete)
	policyDelete = string(annotations.ReconcilePolicyManage)
)

// State says whose a resource is.
type State string

const (
	// Probing means that it is not known yet, or that the resource does not exist.
	Probing State = "probing"
	// Created resources did not exist before we asked for them.
	Created State = "created"
	// Adopted resources were found, and proved to be ours.
	Adopted State = "adopted"
	// Sealed resources are ours, and are only read.
	Sealed State = "sealed"
	// Foreign resources are someone else's. They are never changed or deleted.
	Foreign State = "foreign"
)

// StateOf returns the state of a live object's resource.
func StateOf(obj Object) State { return recordOf(obj).State }

// Outlives reports whether a live object's resource will stay in Azure when the object is deleted, whatever Abandon says.
func Outlives(obj Object) bool {
	stored := recordOf(obj)
	return stored.Keep || stored.State == Foreign
}

// record is the stored format of RecordAnnotation. Fields may be added, but never renamed or given a new meaning.
type record struct {
	Format int   `json:"format"`
	State  State `json:"state"`
	// Keep means that someone asked, under the owner's previous controller, for the resource to outlive its object.
	Keep bool `json:"keep,omitempty"`
	// Owner differs from the owner's UID after a move to another management cluster.
	Owner types.UID `json:"owner,omitempty"`

	// Hash identifies the wanted spec that was last written. Fields and Tags are the keys that it set.
	Hash   string   `json:"hash,omitempty"`
	Fields []string `json:"fields,omitempty"`
	Tags   []string `json:"tags,omitempty"`

	// HeldUntil keeps the object on skip. From then on, it needs a fresh read before anything is decided.
	HeldUntil time.Time `json:"heldUntil,omitzero"`
	// Settled means that the resource was ready when it was paused, so resuming it is not reported as work.
	Settled bool `json:"settled,omitempty"`
	// Problem is the last failure, kept so that a retry does not hide it.
	Problem *Problem `json:"problem,omitempty"`
	// Reclaimed means that ASO has been asked once to take up an object that it ignored.
	Reclaimed bool `json:"reclaimed,omitempty"`
	// Leaving means that we are about to delete the object.
	Leaving bool `json:"leaving,omitempty"`
	// RestartedAt is when ASO was last told to ask again for the deletion.
	RestartedAt time.Time `json:"restartedAt,omitzero"`
}

type annotated interface {
	GetAnnotations() map[string]string
	GetLabels() map[string]string
}

func recordOf(obj annotated) record {
	var stored record
	if json.Unmarshal([]byte(obj.GetAnnotations()[RecordAnnotation]), &stored) == nil && stored.State != "" {
		return stored
	}
	// The owner's previous controller was writing this resource. Anything else has to be probed again.
	if policy := obj.GetAnnotations()[annotations.ReconcilePolicy]; obj.GetLabels()[ServiceLabel] == "" && (policy == policyDelete || policy == policyWrite) {
		return record{State: Adopted, Keep: policy == policyWrite}
	}
	return record{State: Probing}
}

func (r record) String() string {
	r.Format = recordFormat
	return mustJSON(r)
}
