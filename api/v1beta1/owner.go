package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
)

// OwnerStatus is the part of the status that every owner of Azure resources has.
type OwnerStatus struct {
	// Conditions describe the current state.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// ObservedGeneration is the generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Remembered is a copy of the annotations that the manager keeps on this object, in case they are dropped.
	Remembered map[string]string `json:"remembered,omitempty"`
	// OldTags counts this object's own resources that an edit of the tags has yet to reach.
	OldTags int32 `json:"oldTags,omitempty"`
	// Resources has a line for each entry of spec.resources.
	// +kubebuilder:validation:MaxItems=256
	Resources []ResourceStatus `json:"resources,omitempty"`
	// Initialization tells Cluster API that provisioning has finished.
	Initialization Initialization `json:"initialization,omitempty,omitzero"`
	// Ready is true while the infrastructure is provisioned. For a pool's machine, it is true while the Node is ready.
	// +optional
	Ready bool `json:"ready"`
}

// Provisioned also reads the status that CAPZ left, which has only Ready.
func (s *OwnerStatus) Provisioned() bool {
	return s.Ready || ptr.Deref(s.Initialization.Provisioned, false)
}

// Owner is an object that owns ASO objects.
// +kubebuilder:object:generate=false
type Owner interface {
	metav1.Object
	metav1.ObjectMetaAccessor
	runtime.Object
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
	// State returns the shared part of the status.
	State() *OwnerStatus
	// CopyStatus takes the whole status of another object of the kind.
	CopyStatus(from Owner)
}

// Recall returns one of the manager's annotations, or else its copy in the status.
// A move or a restore drops the status, and kubectl replace the annotations, but nothing drops both.
func Recall(obj Owner, key string) (value string, found bool) {
	if value, found = obj.GetAnnotations()[key]; !found {
		value, found = obj.State().Remembered[key]
	}
	return value, found
}
