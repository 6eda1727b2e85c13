package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

// varies stands in a recording for a value that must be there, but is different each time.
const varies = "<varies>"

// bodies holds a PUT's body for each Azure ID.
type bodies map[string]azuresim.Document

func (b bodies) clone() bodies {
	cloned := bodies{}
	for id, body := range b {
		body.Delete("tags." + asoservice.ClusterTag)
		body.Delete("properties.metadata." + asoservice.ClusterTag)
		cloned[id] = body.Clone()
	}
	return cloned
}

// ofType returns the sorted IDs whose last type is such as "virtualMachines".
func (b bodies) ofType(name string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b)), func(id string) bool { return path.Base(path.Dir(id)) != name })
}

// differences lists every resource and field that only one side has, or that the two disagree on.
func differences(recorded, sent bodies, manifest string) (found []string) {
	recorded, sent = canonical(recorded, manifest), canonical(sent, manifest)
	for _, allow := range chosenDifferences {
		allow(recorded, sent)
	}
	for _, id := range sets.List(sets.KeySet(recorded).Union(sets.KeySet(sent))) {
		switch {
		case sent[id] == nil:
			found = append(found, id+": missing")
		case recorded[id] == nil:
			found = append(found, id+": extra")
		default:
			theirs, ours := leaves(recorded[id]), leaves(sent[id])
			for _, field := range sets.List(sets.KeySet(theirs).Union(sets.KeySet(ours))) {
				filled := ours[field] != "" && ours[field] != `""`
				if theirs[field] != ours[field] && (theirs[field] != strconv.Quote(varies) || !filled) {
					found = append(found, fmt.Sprintf("%s: %s: CAPZ %s, here %s", id, field, cmp.Or(theirs[field], "nothing"), cmp.Or(ours[field], "nothing")))
				}
			}
		}
	}
	return found
}

// canonical returns a copy that has one spelling for what Azure takes in several.
func canonical(given bodies, manifest string) bodies {
	b := given.clone()
	for _, id := range b.ofType("networkSecurityGroups") {
		for _, inline := range b[id].Objects("properties.securityRules") {
			if child := id + "/securityRules/" + inline.String("name"); b[child] == nil {
				b[child] = inline
			}
		}
		b[id].Delete("properties.securityRules")
	}
	for id, body := range b {
		body.Delete("tags." + asoservice.ClusterTag)
		body.Delete("properties.metadata." + asoservice.ClusterTag)
		if body.String("name") == path.Base(id) {
			body.Delete("name")
		}
	}
	// A role assignment that the manifest does not name has an arbitrary GUID, so it goes by its scope and role.
	counts := map[string]int{}
	for _, id := range b.ofType("roleAssignments") {
		if body := b[id]; !strings.Contains(manifest, path.Base(id)) {
			key := path.Dir(id) + "/" + path.Base(body.String("properties.roleDefinitionId"))
			counts[key]++
			delete(b, id)
			b[fmt.Sprint(key, " ", counts[key])] = body
		}
	}
	return b
}

// leaves maps the path of each value to its text. An empty list or object has none, nor has an empty string
// that is not a tag's.
func leaves(body azuresim.Document) map[string]string {
	found := map[string]string{}
	var walk func(at string, value any)
	walk = func(at string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, child := range value {
				if at == ".identity.userAssignedIdentities" { // Here the key is all that there is.
					found[at[1:]+"."+key] = "{}"
				}
				walk(at+"."+key, child)
			}
		case []any:
			slices.SortStableFunc(value, func(a, b any) int { return cmp.Compare(bareReference(a), bareReference(b)) })
			for i, child := range value {
				walk(fmt.Sprint(at, ".", i), child)
			}
		default:
			if value != "" || strings.HasPrefix(at, ".tags.") {
				found[at[1:]] = fmt.Sprintf("%#v", value)
			}
		}
	}
	walk("", map[string]any(body.Clone()))
	return found
}

// bareReference returns the ID in an object that holds nothing else, or "". A list of those is a set.
func bareReference(value any) string {
	if object, _ := value.(map[string]any); len(object) == 1 {
		return azuresim.Document(object).String("id")
	}
	return ""
}
