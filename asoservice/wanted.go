package asoservice

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// wanted is an object as Specs returned it.
type wanted struct {
	object Object
	id     azureID
	// json is the spec in lower case, for finding references in.
	json string
	hash string
}

func newWanted(obj Object) *wanted {
	spec := mustJSON(obj.GetSpec())
	sum := sha256.Sum256([]byte(spec))
	return &wanted{object: obj, id: idOf(obj), json: strings.ToLower(spec), hash: hex.EncodeToString(sum[:8])}
}

// matches reports whether Specs asks for what was last written, and no one has edited that since.
func (w *wanted) matches(it *item) bool {
	return it.record.Hash == w.hash && covers(specOf(it.object), specOf(w.object))
}

// note records what is about to be written.
func (w *wanted) note(r *record) {
	tags, _ := tagsIn(specOf(w.object))
	r.Hash, r.Fields, r.Tags = w.hash, slices.Sorted(maps.Keys(setFields(w.object))), slices.Sorted(maps.Keys(tags))
}

// keepForeignTags adds to the spec the tags that others have put on the resource, since a PUT replaces them all.
func keepForeignTags(spec Object, it *item) {
	tags, tagged := tagsIn(specOf(spec))
	observed, _ := tagsIn(statusOf(it.object))
	if !tagged || it.absent() {
		return
	}
	ours := slices.AppendSeq(slices.Clone(it.record.Tags), maps.Keys(tags))
	merged := maps.Clone(observed)
	maps.DeleteFunc(merged, func(key, _ string) bool {
		return slices.ContainsFunc(ours, func(our string) bool { return strings.EqualFold(our, key) })
	})
	if len(merged) > 0 {
		maps.Copy(merged, tags)
		specOf(spec).FieldByName("Tags").Set(reflect.ValueOf(merged))
	}
}
