package aks

import (
	"fmt"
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
		for i, e := range entries {
			checkEdit(f, path.Index(i).Child("spec"), e, entries, former)
		}
	}
	return findings.WithoutOldFaults(f.Faults, before.Faults)
}

// checkEdit refuses an edit that would delete a resource, unless it says so: with a new entry that states its name in Azure.
func checkEdit(f *findings.List, path *field.Path, e *Entry, entries, former []*Entry) {
	if i := slices.IndexFunc(former, e.isEntry); i >= 0 {
		if was := former[i]; !e.isResource(was) || !strings.EqualFold(fmt.Sprint(e.spec()["owner"]), fmt.Sprint(was.spec()["owner"])) {
			f.Add(field.Forbidden(path, "its azureName and its owner cannot change; give it another metadata.name too, which deletes "+was.AzureName()+" in Azure"))
		}
		return
	}
	for _, was := range former {
		stays := was.Keep || slices.ContainsFunc(entries, was.isEntry) || slices.ContainsFunc(entries, was.isResource)
		if e.DefaultName != "" && e.groupKind() == was.groupKind() && !stays {
			f.Add(field.Required(path.Child("azureName"), fmt.Sprintf(
				"if this is the entry %s renamed, set it to %q; if that is to be deleted in Azure, set it to %q", was.FormerName, was.AzureName(), e.DefaultName)))
		}
	}
}

func (e *Entry) isEntry(other *Entry) bool {
	return e.groupKind() == other.groupKind() && e.FormerName == other.FormerName
}

func (e *Entry) isResource(other *Entry) bool {
	return e.groupKind() == other.groupKind() && strings.EqualFold(e.AzureName(), other.AzureName())
}
