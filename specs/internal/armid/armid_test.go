package armid

import "testing"

func TestWhichIDsPass(t *testing.T) {
	const group, vm = "/subscriptions/s/resourceGroups/g", "/providers/Microsoft.Compute/virtualMachines/a"
	for id, want := range map[string]struct{ parses, isVM bool }{
		group + vm: {true, true},
		"/SUBSCRIPTIONS/s/resourcegroups/g/PROVIDERS/microsoft.compute/VIRTUALMACHINES/a": {true, true},
		group + vm + " ":                                          {true, true},
		group + vm + "/extensions/b":                              {true, false},
		group + "/providers/A/b/c" + vm:                           {true, false},
		group + "/providers/Microsoft.Compute/ virtualMachines/a": {true, false},
		group + vm + "/":                                          {},
		group + vm + "/extensions":                                {},
		group + "/" + vm:                                          {},
		group + "/a/b" + vm:                                       {},
		group:                                                     {},
		"/subscriptions/s" + vm:                                   {},
		"":                                                        {},
	} {
		_, parses := Parse(id)
		if isVM := Is(id, "Microsoft.Compute/virtualMachines"); parses != want.parses || isVM != want.isVM {
			t.Errorf("%q: got %t and %t, want %+v", id, parses, isVM, want)
		}
	}
}
