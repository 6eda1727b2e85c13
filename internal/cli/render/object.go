package render

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	kubeadm "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
)

// Key names an object. The Kind of one of ASO's ends in its group.
type Key struct{ Namespace, Kind, Name string }

func (k Key) String() string { return k.Kind + " " + k.Path() }

// Path is "namespace/name".
func (k Key) Path() string { return strings.TrimPrefix(k.Namespace+"/"+k.Name, "/") }

func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Namespace, other.Namespace), cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Name, other.Name))
}

// Object is a manifest that bears on Azure.
type Object struct {
	Key
	// Typed is the provider's own type, or Cluster API's in version v1beta2, or else unstructured.
	Typed    client.Object
	Document *manifest.Document
	// Unapplied is set for a stored object that its controller has yet to catch up with.
	Unapplied bool
	// Applied holds the fields of the spec that come from a manifest. It is nil but for a Cluster, and for an object with replicas.
	Applied *fieldpath.Set
}

// ClusterName returns the name of the Cluster that an object says it belongs to, or "".
func (o *Object) ClusterName() string {
	if o.Kind == "Cluster" {
		return o.Name
	}
	name, _, _ := unstructured.NestedString(o.Document.Fields, "spec", "clusterName")
	return cmp.Or(name, o.Typed.GetLabels()[clusterv1.ClusterNameLabel])
}

// Shared reports a kind that several clusters can use, and that no controller writes.
func (o *Object) Shared() bool {
	return strings.HasSuffix(o.Kind, clusterv1.TemplateSuffix) || o.Kind == "ClusterClass" || o.Kind == "AzureClusterIdentity"
}

// Paused reports whether the object itself asks its controller to wait.
func (o *Object) Paused() bool {
	paused, _, _ := unstructured.NestedBool(o.Document.Fields, "spec", "paused")
	return paused || annotations.HasPaused(o.Typed)
}

// annotations returns those of the ones named that the object has.
func (o *Object) annotations(keys ...string) map[string]any {
	found := map[string]any{}
	for _, key := range keys {
		if value, has := o.Typed.GetAnnotations()[key]; has {
			found["the annotation "+key] = value
		}
	}
	return found
}

// Copy returns an object whose typed part can be changed, unless its kind is shared.
func (o *Object) Copy() *Object {
	if o.Shared() {
		return o
	}
	other := *o
	other.Typed = o.Typed.DeepCopyObject().(client.Object)
	return &other
}

// Spec returns the spec of the typed part, as JSON values. It is for reading only.
func (o *Object) Spec() map[string]any {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o.Typed)
	utilruntime.Must(err)
	spec, _ := fields["spec"].(map[string]any)
	return spec
}

// Differs reports whether anything was edited. Either object may be nil. A stored one has metadata that no file has.
func (o *Object) Differs(other *Object) bool {
	switch {
	case o == nil || other == nil:
		return o != other
	case o.Document == other.Document:
		return false
	case o.Document.Source == "" || other.Document.Source == "":
		return !equality.Semantic.DeepEqual(o.Spec(), other.Spec())
	}
	return !equality.Semantic.DeepEqual(o.Document.Fields, other.Document.Fields)
}

// Inherit gives a manifest what controllers have written to the stored object, since applying it keeps that.
func (o *Object) Inherit(stored *Object) {
	for _, key := range []string{infrav1.PinnedAnnotation, infrav1.KeepResourceGroupAnnotation, infrav1.AzureResourcesAnnotation, infrav1.AdoptAnnotation, infrav1.AdoptTaggedAnnotation, infrav1.ClusterIDAnnotation} {
		value, has := stored.Typed.GetAnnotations()[key]
		if _, given := o.Typed.GetAnnotations()[key]; has && !given && !o.Shared() {
			annotations.AddAnnotations(o.Typed, map[string]string{key: value})
		}
	}
	switch next := o.Typed.(type) {
	case *infrav1.AzureCluster:
		endpoint, old := &next.Spec.ControlPlaneEndpoint, stored.Typed.(*infrav1.AzureCluster).Spec.ControlPlaneEndpoint
		endpoint.Host, endpoint.Port = cmp.Or(endpoint.Host, old.Host), cmp.Or(endpoint.Port, old.Port)
	case *infrav1.AzureMachine:
		next.Spec.ProviderID = cmp.Or(next.Spec.ProviderID, stored.Typed.(*infrav1.AzureMachine).Spec.ProviderID)
	case *infrav1.AzureMachinePool:
		next.Spec.ProviderID = cmp.Or(next.Spec.ProviderID, stored.Typed.(*infrav1.AzureMachinePool).Spec.ProviderID)
	case *clusterv1.Cluster:
		if old := stored.Typed.(*clusterv1.Cluster).Spec; next.Spec.Topology.IsDefined() || stored.Document.Source == "" {
			next.Spec.InfrastructureRef = cmp.Or(next.Spec.InfrastructureRef, old.InfrastructureRef)
			next.Spec.ControlPlaneRef = cmp.Or(next.Spec.ControlPlaneRef, old.ControlPlaneRef)
		}
	}
	// Replicas that leave a manifest fall back to 1, unless an autoscaler has both its bounds.
	applied := stored.Applied != nil && stored.Applied.Members.Has(fieldpath.FieldNameElement("replicas"))
	if replicas := o.replicas(); replicas != nil && (!applied || len(autoscalerBounds(o)) == 2) {
		*replicas = cmp.Or(*replicas, *stored.replicas())
	}
}

// replicas returns the field, or nil for a kind that is not known to have it.
func (o *Object) replicas() **int32 {
	switch typed := o.Typed.(type) {
	case *clusterv1.MachineDeployment:
		return &typed.Spec.Replicas
	case *clusterv1.MachinePool:
		return &typed.Spec.Replicas
	case *kubeadm.KubeadmControlPlane:
		return &typed.Spec.Replicas
	}
	return nil
}

// Fault is why an object would be refused, or not acted on.
type Fault struct {
	Object *Object
	// Field is a path, or "".
	Field, Message string
}

func (f Fault) Error() string {
	if position := f.Object.Document.Position(f.Field); position != "" {
		return fmt.Sprintf("%s: %s: %s", position, f.Object.Key, f.Message)
	}
	return fmt.Sprintf("%s: %s", f.Object.Key, f.Message)
}
