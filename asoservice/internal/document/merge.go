package document

import (
	"maps"
	"slices"
	"strings"
)

var (
	// caseless fields hold what Azure may spell in another case than it was given.
	caseless = []string{"armId", "location", "locations", "name", "service"}
	// whole fields of a spec are lists that make sense only as we wrote them.
	whole = []string{"addressPrefixes", "zones"}
	// ordered fields, at any depth, are lists whose order has a meaning.
	ordered = []string{"dnsServers"}
)

// Merge returns what Azure has, less what we last wrote and no longer want, plus what we want.
// Lists of strings, and of entries that have a name or an Azure ID, merge entry by entry.
// Where Azure's value means the same as the wanted one, it is Azure's that stays.
func Merge(azure, last, wanted Document) Document {
	for _, field := range whole {
		if _, set := wanted[field]; set {
			last = With(last, field, azure[field])
		}
	}
	return mergeObjects(azure, last, wanted)
}

func mergeObjects(azure, last, wanted Document) Document {
	merged := make(Document, len(azure)+len(wanted))
	maps.Copy(merged, azure)
	for key, written := range last {
		if _, stillWanted := wanted[Spelling(wanted, key)]; stillWanted {
			continue
		}
		key = Spelling(merged, key)
		if merged[key] = subtract(key, merged[key], written); merged[key] == nil {
			delete(merged, key)
		}
	}
	for key, value := range wanted {
		key = Spelling(azure, key)
		merged[key] = mergeValues(key, azure[key], last[Spelling(last, key)], value)
	}
	return merged
}

func mergeValues(field string, azure, last, wanted any) any {
	switch wanted := wanted.(type) {
	case Document:
		azureObject, _ := azure.(Document)
		lastObject, _ := last.(Document)
		return mergeObjects(azureObject, lastObject, wanted)
	case []any:
		azureList, _ := azure.([]any)
		lastList, _ := last.([]any)
		return mergeLists(field, azureList, lastList, wanted)
	case string:
		if text, isText := azure.(string); isText && folded(field, text) == folded(field, wanted) {
			return text
		}
	}
	return wanted
}

// subtract returns what is left of Azure's value without the one that we wrote, or nil.
func subtract(field string, azure, written any) any {
	switch written.(type) {
	case Document:
		if left := mergeValues(field, azure, written, Document{}).(Document); len(left) > 0 {
			return left
		}
	case []any:
		if left := mergeValues(field, azure, written, []any{}).([]any); len(left) > 0 {
			return left
		}
	}
	return nil
}

func mergeLists(field string, azure, last, wanted []any) []any {
	if slices.Contains(ordered, field) || slices.ContainsFunc(slices.Concat(last, wanted), func(entry any) bool { return keyOf(field, entry) == "" }) {
		return mergeByPosition(field, azure, last, wanted)
	}
	lastByKey, unmet := byKey(field, last), byKey(field, wanted)
	merged := make([]any, 0, len(azure)+len(wanted))
	for _, entry := range azure {
		key := keyOf(field, entry)
		if ours, isWanted := unmet[key]; isWanted {
			merged = append(merged, mergeValues(field, entry, lastByKey[key], ours))
			delete(unmet, key)
		} else if lastByKey[key] == nil {
			merged = append(merged, entry)
		}
	}
	for _, entry := range wanted {
		if unmet[keyOf(field, entry)] != nil {
			merged = append(merged, entry)
		}
	}
	return merged
}

// mergeByPosition is for entries that nothing tells apart, so the list is ours as a whole.
func mergeByPosition(field string, azure, last, wanted []any) []any {
	if len(azure) != len(wanted) {
		return wanted
	}
	if len(last) != len(wanted) {
		last = make([]any, len(wanted))
	}
	merged := make([]any, len(wanted))
	for i := range wanted {
		merged[i] = mergeValues(field, azure[i], last[i], wanted[i])
	}
	return merged
}

func byKey(field string, entries []any) map[string]any {
	keyed := make(map[string]any, len(entries))
	for _, entry := range entries {
		keyed[keyOf(field, entry)] = entry
	}
	return keyed
}

// keyOf returns what tells a list's entry from the others, or "".
func keyOf(field string, entry any) string {
	object, isObject := entry.(Document)
	if !isObject {
		text, _ := entry.(string)
		return folded(field, text)
	}
	reference, _ := object["reference"].(Document)
	for _, key := range []any{object["name"], object["service"], reference["armId"]} {
		if text, set := key.(string); set {
			return strings.ToLower(text)
		}
	}
	return ""
}

func folded(field, text string) string {
	if slices.Contains(caseless, field) {
		return strings.ToLower(text)
	}
	return text
}
