package admission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// reviewExtras checks the patches and entries of an owner or a template. It takes a nil old object on create.
func reviewExtras(obj, old client.Object, opts specs.Options) extra.Review {
	extras, path := extrasOf(obj)
	before, _ := extrasOf(old)
	unedited := before != nil && equality.Semantic.DeepEqual(before, extras)
	// No old fault may block the manager's own writes, or the removal of a finalizer.
	if extras == nil || (len(extras.Patches)+len(extras.Resources) == 0 && (before == nil || unedited)) || (unedited && !networkEdited(obj, old)) {
		return extra.Review{}
	}
	if owner, isOwner := old.(infrav1.Owner); !isOwner || owner.GetAnnotations()[infrav1.PinnedAnnotation] == "" {
		before = nil
	}
	in, targets := standIn(obj, opts)
	review := extra.Admit(path, in, targets, before)
	if _, isCluster := obj.(*infrav1.AzureCluster); isCluster && annotations.IsExternallyManaged(obj) {
		review.Warnings = append(review.Warnings, "spec.patches and spec.resources have no effect while something else manages the AzureCluster")
	}
	if _, isClass := obj.(*infrav1.AzureClusterTemplate); !isClass {
		review.Faults = append(review.Faults, review.Unmatched...)
		return review
	}
	// The class's own patches may add subnets, and names depend on the cluster's.
	for _, fault := range slices.Concat(review.Unmatched, review.Faults) {
		if slices.Contains(review.Unmatched, fault) || strings.HasPrefix(fmt.Sprint(fault.BadValue), "$(") {
			review.Warnings = append(review.Warnings, fault.Error()+" (unless the cluster that is made from it has that)")
			review.Faults = slices.DeleteFunc(review.Faults, func(other *field.Error) bool { return other == fault })
		}
	}
	return review
}

// networkEdited reports an edit that may take away what a patch or an entry names.
func networkEdited(obj, old client.Object) bool {
	cluster, isCluster := obj.(*infrav1.AzureCluster)
	return isCluster && !equality.Semantic.DeepEqual(cluster.Spec.NetworkSpec, old.(*infrav1.AzureCluster).Spec.NetworkSpec)
}

// extrasOf returns nil for a kind that has none.
func extrasOf(obj client.Object) (*infrav1.Extras, *field.Path) {
	spec, template := field.NewPath("spec"), field.NewPath("spec", "template", "spec")
	switch typed := obj.(type) {
	case *infrav1.AzureCluster:
		return &typed.Spec.Extras, spec
	case *infrav1.AzureMachine:
		return &typed.Spec.Extras, spec
	case *infrav1.AzureMachinePool:
		return &typed.Spec.Extras, spec
	case *infrav1.AzureClusterTemplate:
		return &typed.Spec.Template.Spec.Extras, template
	case *infrav1.AzureMachineTemplate:
		return &typed.Spec.Template.Spec.Extras, template
	case *infrav1.AzureMachinePoolTemplate:
		return &typed.Spec.Template.Spec.Extras, template
	}
	return nil, nil
}

// standIn builds what an object's patches can select.
func standIn(obj client.Object, opts specs.Options) (extra.Input, []extra.Target) {
	// No user would give this name, so a target has to say $(name).
	unnamed, base := metav1.ObjectMeta{Name: "qoqoq"}, resources.Base{Principal: new("00000000-0000-0000-0000-000000000000")}
	switch typed := obj.(type) {
	case *infrav1.AzureMachineTemplate:
		return standIn(&infrav1.AzureMachine{ObjectMeta: unnamed, Spec: typed.Spec.Template.Spec}, opts)
	case *infrav1.AzureMachinePoolTemplate:
		return standIn(&infrav1.AzureMachinePool{ObjectMeta: unnamed, Spec: typed.Spec.Template.Spec}, opts)
	case *infrav1.AzureMachine:
		c := clusterspec.Any(opts)
		m := machinespec.StandIn(c, cmp.Or(typed.Name, unnamed.Name), &typed.Spec)
		return resources.ExtrasInput(c, typed, m), targets(resources.VMTable(nil), &resources.VM{Base: base, Specs: m})
	case *infrav1.AzureMachinePool:
		c := clusterspec.Any(opts)
		p := poolspec.StandIn(c, typed)
		all := targets(resources.PoolTable, &resources.Pool{Base: base, Specs: p})
		if member, _ := p.Member(p.Name(), ""); p.Mode() == infrav1.OrchestrationFlexible {
			for _, target := range targets(resources.VMTable(nil), &resources.VM{Base: base, Specs: member}) {
				all = append(all, extra.Target{ARMMetaObject: target.ARMMetaObject}) // A rollout replaces it.
			}
		}
		return resources.ExtrasInput(c, typed, p), all
	}
	var c *clusterspec.Cluster
	if template, isTemplate := obj.(*infrav1.AzureClusterTemplate); isTemplate {
		c = clusterspec.TemplateStandIn(template, opts)
	} else {
		c = clusterspec.StandIn(obj.(*infrav1.AzureCluster), opts)
	}
	return extra.Input{Cluster: c, Extras: c.Spec().Extras}, targets(resources.ClusterTable, &resources.Cluster{Specs: c, VnetKnown: true})
}

func targets[S asoservice.Scope](table *asoservice.Plan[S], scope S) (all []extra.Target) {
	planned, err := table.Preview(scope)
	utilruntime.Must(err) // A table waits only for what the scope says is known.
	for _, p := range planned {
		all = append(all, extra.Target{ARMMetaObject: p.Object, Once: p.Once})
	}
	return all
}
