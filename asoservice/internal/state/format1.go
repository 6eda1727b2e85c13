package state

import (
	"encoding/json"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

// fromFormat1 completes a record with the fields that only format 1 has. There, an object stayed writable unless it
// was sealed, and its spec held what was last written.
func fromFormat1(obj *aso.Object, rec Record, text []byte) Record {
	var old struct {
		Fields, Tags []string
		Problem      *struct{}
		Leaving      bool
	}
	if json.Unmarshal(text, &old) != nil {
		return Record{Ownership: Probing}
	}
	sealed := rec.Ownership == "sealed"
	if sealed {
		rec.Ownership, rec.Once = Created, true
	}
	if old.Leaving {
		rec.Phase = Leaving
	}
	if !rec.Ownership.Ours() {
		return rec
	}
	rec.Made = sealed || rec.Ownership == Adopted || obj.Status.ID != ""
	switch {
	case old.Problem != nil:
		rec.Outcome = Refused
	case !sealed && obj.Writable() && (!obj.Answered() || !obj.Found()):
		rec.Outcome = Sent
	}
	if rec.Guest = true; sealed || obj.HasSecrets() {
		old.Fields = nil
	}
	tags, _ := obj.Spec["tags"].(document.Document)
	if rec.Wrote = obj.Tidy(document.Only(obj.Spec, old.Fields...)); len(tags) > 0 {
		rec.Wrote = document.With(rec.Wrote, "tags", document.Only(tags, old.Tags...))
	}
	return rec
}
