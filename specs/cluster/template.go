package cluster

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

// ValidateTemplate returns every fault of a new template or, given the old one, of an update.
func ValidateTemplate(obj, old *infrav1.AzureClusterTemplate, opts specs.Options) field.ErrorList {
	path := field.NewPath("spec", "template")
	faults := obj.Spec.Template.ObjectMeta.Validate(path.Child("metadata"))
	if old != nil {
		if equality.Semantic.DeepEqual(templateCluster(obj, opts).spec, templateCluster(old, opts).spec) {
			return faults
		}
		faults = append(faults, field.Forbidden(path.Child("spec"), "cannot be changed; create a new template and point the ClusterClass at it"))
	}
	for _, fault := range checkTemplate(obj, opts).Faults {
		fault.Field = path.String() + "." + fault.Field
		faults = append(faults, fault)
	}
	return faults
}

// TemplateWarnings says which fields of a template have no effect, or need a patch.
func TemplateWarnings(obj, _ *infrav1.AzureClusterTemplate, opts specs.Options) []string {
	warnings := checkTemplate(obj, opts).Warnings
	for i := range warnings {
		warnings[i] = "spec.template." + warnings[i]
	}
	return warnings
}

// checkTemplate validates with stand-ins for what a class's patches usually supply.
func checkTemplate(template *infrav1.AzureClusterTemplate, opts specs.Options) *findings.List {
	template = template.DeepCopy()
	spec := &template.Spec.Template.Spec
	fill(&spec.Location, "eastus")
	fill(&spec.IdentityRef, &corev1.ObjectReference{Kind: identityKind})
	fill(&spec.IdentityRef.Name, "identity")
	c := templateCluster(template, opts)
	f := c.validate()
	f.Add(c.validateEdit()...)
	f.LeaveToPatches(template)
	return f
}

// templateCluster returns a cluster made from the template.
func templateCluster(template *infrav1.AzureClusterTemplate, opts specs.Options) *Cluster {
	obj := &infrav1.AzureCluster{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
	if err := convertJSON(template.Spec.Template.Spec, &obj.Spec); err != nil {
		panic(fmt.Sprintf("a template's fields are a subset of a cluster's, yet: %v", err))
	}
	// CAPZ stores these in a template, and there they equal their absence.
	for _, role := range []infrav1.SubnetRole{infrav1.SubnetControlPlane, infrav1.SubnetNode} {
		if subnets := &obj.Spec.NetworkSpec.Subnets; !servesRole(*subnets, role) {
			*subnets = append(*subnets, infrav1.SubnetSpec{Role: role})
		}
	}
	c, _ := resolveCluster(obj.Name, 0, obj, opts)
	c.ofTemplate = true
	return c
}
