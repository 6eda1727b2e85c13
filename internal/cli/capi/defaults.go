package capi

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	coreadmission "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

// KeepVariables gives a Cluster's manifest the values that its stored variables have from no manifest, as server-side apply does.
// Cluster API's webhook writes a class's defaults into each Cluster, so a later default does not reach those. Client-side apply may
// replace the whole list instead. It returns why the outcome is in doubt, if it is.
func KeepVariables(o, stored *render.Object, set *render.Set) (doubts []string) {
	cluster := o.Typed.(*clusterv1.Cluster)
	class, _ := classOf(cluster, set)
	if class == nil || stored == nil {
		return nil
	}
	class = reconciled(class)
	replaced, kept := cluster.DeepCopy(), cluster.DeepCopy()
	if len(coreadmission.DefaultVariables(replaced, class)) > 0 {
		return nil // Admission reports that.
	}
	before := variableLists(stored.Typed.(*clusterv1.Cluster))
	for key, list := range variableLists(kept) {
		if old, found := before[key]; found {
			list.keep(*old.variables, stored.Applied)
		}
	}
	if faults := coreadmission.DefaultVariables(kept, class); len(faults) > 0 {
		return []string{"server-side apply keeps the variables that it holds from an earlier default; take out of the stored Cluster those that its class no longer has"}
	}
	cluster.Spec.Topology = kept.Spec.Topology

	held, assumed, others := sets.New[string](), sets.New[string](), variableLists(replaced)
	for key, list := range variableLists(kept) {
		values, old := others[key].values(), before[key].values()
		for name, ours := range list.values() {
			if !reflect.DeepEqual(ours, values[name]) {
				held.Insert(name)
			} else if stored.Document.Source != "" && reflect.DeepEqual(ours, old[name]) && !list.of(o.Applied, name).Difference(list.of(stored.Applied, name)).Empty() {
				assumed.Insert(name)
			}
		}
	}
	if len(held) > 0 {
		doubts = append(doubts, "it does not set all of "+strings.Join(sets.List(held), ", ")+", and holds other values there than its class's defaults",
			"server-side apply keeps those, and client-side apply may not; set the values that you want in spec.topology.variables")
	}
	if len(assumed) > 0 {
		doubts = append(doubts, "it sets "+strings.Join(sets.List(assumed), ", ")+" to its class's default, but may hold an earlier one; plan against the management cluster")
	}
	return doubts
}

// variableList is a topology's variables, or the overrides of a part of it. path starts in the spec.
type variableList struct {
	path      fieldpath.Path
	variables *[]clusterv1.ClusterVariable
}

func variableLists(cluster *clusterv1.Cluster) map[string]variableList {
	topology, lists := &cluster.Spec.Topology, map[string]variableList{}
	add := func(variables *[]clusterv1.ClusterVariable, path fieldpath.Path) {
		lists[path.String()] = variableList{path, variables}
	}
	add(&topology.Variables, fieldpath.MakePathOrDie("topology", "variables"))
	add(&topology.ControlPlane.Variables.Overrides, fieldpath.MakePathOrDie("topology", "controlPlane", "variables", "overrides"))
	for i, workers := range topology.Workers.MachineDeployments {
		add(&topology.Workers.MachineDeployments[i].Variables.Overrides,
			fieldpath.MakePathOrDie("topology", "workers", "machineDeployments", named(workers.Name), "variables", "overrides"))
	}
	for i, workers := range topology.Workers.MachinePools {
		add(&topology.Workers.MachinePools[i].Variables.Overrides,
			fieldpath.MakePathOrDie("topology", "workers", "machinePools", named(workers.Name), "variables", "overrides"))
	}
	return lists
}

func named(name string) fieldpath.PathElement {
	return fieldpath.KeyElement(value.Field{Name: "name", Value: value.NewValueInterface(name)})
}

// values has the variables' JSON, decoded, by name.
func (l variableList) values() map[string]any {
	values := map[string]any{}
	for _, variable := range ptr.Deref(l.variables, nil) {
		var decoded any
		_ = json.Unmarshal(variable.Value.Raw, &decoded) // It was decoded from JSON.
		values[variable.Name] = decoded
	}
	return values
}

// of returns the part of a spec's fields that lies in one variable.
func (l variableList) of(fields *fieldpath.Set, name string) *fieldpath.Set {
	for _, element := range l.path {
		fields = fields.WithPrefix(element)
	}
	return fields.WithPrefix(named(name))
}

func (l variableList) keep(stored []clusterv1.ClusterVariable, applied *fieldpath.Set) {
	given, before := l.values(), variableList{variables: &stored}.values()
	for _, old := range stored {
		own := l.of(applied, old.Name)
		if i := slices.IndexFunc(*l.variables, func(v clusterv1.ClusterVariable) bool { return v.Name == old.Name }); i >= 0 {
			(*l.variables)[i].Value.Raw, _ = json.Marshal(withUnapplied(given[old.Name], before[old.Name], own.WithPrefix(fieldpath.FieldNameElement("value"))))
		} else if own.Empty() {
			*l.variables = append(*l.variables, old)
		}
	}
}

// withUnapplied adds to a value the stored fields that no manifest has set.
func withUnapplied(given, stored any, applied *fieldpath.Set) any {
	fields, isObject := given.(map[string]any)
	if !isObject {
		return given
	}
	fields = maps.Clone(fields)
	before, _ := stored.(map[string]any)
	for key, old := range before {
		element := fieldpath.FieldNameElement(key)
		if field, has := fields[key]; has {
			fields[key] = withUnapplied(field, old, applied.WithPrefix(element))
		} else if !applied.Members.Has(element) && applied.WithPrefix(element).Empty() {
			fields[key] = old
		}
	}
	return fields
}
