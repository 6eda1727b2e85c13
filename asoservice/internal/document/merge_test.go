package document

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func parse(t *testing.T, text string) (doc Document) {
	t.Helper()
	if err := yaml.Unmarshal([]byte("{"+text+"}"), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestMerge(t *testing.T) {
	for name, test := range map[string]struct {
		azure, last, wanted, want string
		paths                     []string
	}{
		"others' fields and tags stay":  {"dns: [a], tags: {theirs: '1', ours: old}", "tags: {ours: old}", "tags: {ours: new}", "dns: [a], tags: {theirs: '1', ours: new}", []string{"tags.ours"}},
		"what we no longer want goes":   {"size: 1, tags: {theirs: '1', Dropped: x}", "size: 1, tags: {dropped: x}", "", "tags: {theirs: '1'}", []string{"size", "tags.Dropped"}},
		"nothing is taken back unasked": {"size: 1", "", "", "size: 1", nil},
		"named entries merge by name": {
			"rules: [{name: theirs, port: 1}, {name: API, port: 2, azure: x}, {name: old, port: 3}]", "rules: [{name: api, port: 2}, {name: old, port: 3}]",
			"rules: [{name: new, port: 4}, {name: api, port: 5}]",
			"rules: [{name: theirs, port: 1}, {name: API, port: 5, azure: x}, {name: new, port: 4}]", []string{"rules[api].port", "rules[new]", "rules[old]"},
		},
		"the last of our entries goes and theirs stays": {"endpoints: [{service: a}, {service: b}]", "endpoints: [{service: a}]", "", "endpoints: [{service: b}]", []string{"endpoints[a]"}},
		"references merge by ID, in any case": {
			"ips: [{reference: {armId: /A}}, {reference: {armId: /b}}]", "", "ips: [{reference: {armId: /a}}]", "ips: [{reference: {armId: /A}}, {reference: {armId: /b}}]", nil,
		},
		"a vnet keeps a range that someone added": {"space: {addressPrefixes: [a, theirs]}", "space: {addressPrefixes: [a]}", "space: {addressPrefixes: [b]}", "space: {addressPrefixes: [theirs, b]}", []string{"space.addressPrefixes[a]", "space.addressPrefixes[b]"}},
		"a subnet's ranges are ours as a whole":   {"addressPrefixes: [theirs]", "", "addressPrefixes: [a]", "addressPrefixes: [a]", []string{"addressPrefixes[a]", "addressPrefixes[theirs]"}},
		"the order of zones is Azure's":           {"zones: ['3', '1']", "", "zones: ['1', '3']", "zones: ['3', '1']", nil},
		"entries without a name are replaced":     {"records: [{ip: a}, {ip: b}]", "", "records: [{ip: c}]", "records: [{ip: c}]", []string{"records"}},
		"but keep what Azure adds to them":        {"records: [{ip: a, azure: x}]", "", "records: [{ip: a}]", "records: [{ip: a, azure: x}]", nil},
		"a tag's value has a case":                {"tags: {team: blue}", "", "tags: {team: Blue}", "tags: {team: Blue}", []string{"tags.team"}},
		"false is a value":                        {"open: true", "", "open: false", "open: false", []string{"open"}},
	} {
		t.Run(name, func(t *testing.T) {
			azure, last, wanted := parse(t, test.azure), parse(t, test.last), parse(t, test.wanted)
			var paths []string
			for _, difference := range Differences(azure, last, wanted) {
				paths = append(paths, difference.Path)
			}
			if diff := cmp.Diff(parse(t, test.want), Merge(azure, last, wanted)) + cmp.Diff(test.paths, paths) + cmp.Diff(parse(t, test.azure), azure); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// randomSpec draws a spec whose keys and names all start with a prefix, in fields that every spec shares.
func randomSpec(random *rand.Rand, prefix string) Document {
	spec, tags, rules := Document{}, Document{}, []any{}
	for i := range 4 {
		name := fmt.Sprint(prefix, i)
		for _, add := range []func(){
			func() { spec[name] = random.IntN(2) },
			func() { tags[name], spec["tags"] = fmt.Sprint(random.IntN(2)), tags },
			func() {
				rules = append(rules, Document{"name": name, fmt.Sprint("port", random.IntN(2)): random.IntN(2)})
				spec["rules"] = rules
			},
		} {
			if random.IntN(2) == 0 {
				add()
			}
		}
	}
	return spec
}

// After any run of our writes, Azure has what others put there, what we want now, and nothing else.
func TestWritesLeaveOnlyTheirsAndTheWanted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		theirs := randomSpec(random, "theirs")
		azure, last := theirs, Document{}
		for range 4 {
			wanted := randomSpec(random, "ours")
			azure, last = Merge(azure, last, wanted), wanted
			if left := compare("", "", azure, Merge(theirs, nil, wanted)); len(left) > 0 {
				t.Fatalf("%v differs at %v from %v with %v", azure, left, theirs, wanted)
			}
			if again := Differences(azure, last, wanted); len(again) > 0 {
				t.Fatalf("%v would be written again for %v", azure, again)
			}
		}
	}
}
