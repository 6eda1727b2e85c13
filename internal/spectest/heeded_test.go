package spectest

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestUnheededFindsIgnoredFields(t *testing.T) {
	type item struct {
		Used    *int32   `json:"used"`
		Ignored []string `json:"ignored"`
	}
	type spec struct {
		Mode    string          `json:"mode"`
		Extra   bool            `json:"extra"`
		Ignored string          `json:"ignored"`
		List    []item          `json:"list"`
		ByName  map[string]item `json:"byName"`
	}
	render := func(s spec) string {
		out := fmt.Sprint(s.Mode == "special", s.Mode == "special" && s.Extra, len(s.List), len(s.ByName))
		for _, it := range append(s.List, s.ByName["sample"]) {
			out += fmt.Sprint(it.Used != nil)
		}
		return out
	}
	got := Unheeded(t, []spec{{}, {Mode: "special"}}, map[string]string{"mode": `"special"`}, render)
	if diff := cmp.Diff([]string{"ignored", "list[].ignored", "byName{}.ignored"}, got); diff != "" {
		t.Error(diff)
	}
}
