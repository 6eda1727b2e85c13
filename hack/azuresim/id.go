package azuresim

import (
	"crypto/rand"
	"fmt"
	"strings"
)

// armID is a parsed resource ID. Fields named key are lower case, because ARM ignores case.
type armID struct {
	id        string
	key       string
	name      string
	typeKey   string
	parentKey string

	subscription string
	groupID      string // Empty outside a group.
}

func parseID(id string) (armID, bool) {
	segments := strings.Split(strings.Trim(id, "/"), "/")
	if len(segments)%2 != 0 {
		return armID{}, false
	}
	var parsed armID
	var path string
	for i := 0; i < len(segments); i += 2 {
		collection, name := strings.ToLower(segments[i]), segments[i+1]
		if collection == "" || name == "" {
			return armID{}, false
		}
		path += "/" + segments[i] + "/" + name
		switch {
		case collection == "providers":
			parsed.typeKey = strings.ToLower(name)
			continue
		case i == 0 && collection == "subscriptions":
			parsed.subscription = strings.ToLower(name)
		case i == 2 && collection == "resourcegroups":
			parsed.typeKey, parsed.groupID = strings.ToLower(TypeResourceGroup), path
		default:
			parsed.typeKey += "/" + collection
		}
		parsed.parentKey = parsed.key
		parsed.id, parsed.key, parsed.name = path, strings.ToLower(path), name
	}
	return parsed, parsed.id == path
}

// inGroup returns the ID of a top-level resource in the same group.
func (a armID) inGroup(resourceType, name string) string {
	return a.groupID + "/providers/" + resourceType + "/" + name
}

// keyOf returns the form in which IDs and prefixes are compared. The empty key covers everything.
func keyOf(id string) string {
	return strings.TrimSuffix("/"+strings.Trim(strings.ToLower(id), "/"), "/")
}

// within reports whether key is prefix or lies under it.
func within(key, prefix string) bool {
	rest, ok := strings.CutPrefix(key, prefix)
	return ok && (rest == "" || rest[0] == '/')
}

// nearest returns the entry for key, or else for its longest prefix.
func nearest[T any](entries map[string]T, key string) T {
	for {
		entry, ok := entries[key]
		if ok || key == "" {
			return entry
		}
		key = key[:strings.LastIndexByte(key, '/')]
	}
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // It never fails.
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
