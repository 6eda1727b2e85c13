package aks

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

// ValidateResources is admission's check of an embedded spec.resources. old is nil on a creation, and mustHave is a kind or "".
func ValidateResources(path *field.Path, resources, old []runtime.RawExtension, mustHave string) field.ErrorList {
	f, before := &findings.List{}, &findings.List{}
	entries, former := parse(f, path, resources, mustHave), parse(before, path, old, "")
	if len(entries) == len(resources) {
		gone := dropped(former, entries)
		for i, e := range entries {
			checkEdit(f, path.Index(i).Child("spec"), e, former, gone)
		}
	}
	return findings.WithoutOldFaults(f.Faults, before.Faults)
}

// dropped returns the former entries whose resources an edit would delete.
func dropped(former, entries []*Entry) []*Entry {
	added := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return slices.ContainsFunc(former, e.isEntry) })
	return slices.DeleteFunc(slices.Clone(former), func(was *Entry) bool {
		return was.Keep || slices.ContainsFunc(entries, was.isEntry) || slices.ContainsFunc(added, was.isResource)
	})
}

// checkEdit refuses an edit that would delete a resource, unless it says so: with a new entry that states its name in Azure.
func checkEdit(f *findings.List, path *field.Path, e *Entry, former, gone []*Entry) {
	if i := slices.IndexFunc(former, e.isEntry); i >= 0 {
		if was := former[i]; !strings.EqualFold(e.AzureName(), was.AzureName()) || !strings.EqualFold(fmt.Sprint(e.spec()["owner"]), fmt.Sprint(was.spec()["owner"])) {
			f.Add(field.Forbidden(path, "its azureName and its owner cannot change; give it another metadata.name too, "+
				"which deletes "+was.AzureName()+" in Azure unless the two still lead to it"))
		}
		return
	}
	for _, was := range gone {
		switch {
		case e.groupKind() != was.groupKind():
		case e.DefaultName != "":
			f.Add(field.Required(path.Child("azureName"), fmt.Sprintf(
				"if this is the entry %s renamed, set it to %q; if that is to be deleted in Azure, set it to %q", was.FormerName, was.AzureName(), e.DefaultName)))
		case e.AzureName() == "" && reflect.DeepEqual(e.spec(), was.spec()):
			f.Add(field.Required(path.Child("azureName"), "ASO names a role assignment after its entry; set it to the spec.azureName of the ASO object "+was.FormerName))
		}
	}
}

func (e *Entry) isEntry(other *Entry) bool {
	return e.groupKind() == other.groupKind() && e.FormerName == other.FormerName
}

func (e *Entry) isResource(other *Entry) bool {
	return e.groupKind() == other.groupKind() && e.AzureName() != "" && strings.EqualFold(e.AzureName(), other.AzureName())
}
