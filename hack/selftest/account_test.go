package selftest

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyAWholeCredentialLeadsToAzure(t *testing.T) {
	for set, want := range map[string]string{
		"":                                      "true <nil>",
		"AZURE_LOCATION":                        "true <nil>",
		"AZURE_SUBSCRIPTION_ID AZURE_TENANT_ID": "false set AZURE_CLIENT_ID and AZURE_CLIENT_SECRET too",
		"AZURE_SUBSCRIPTION_ID AZURE_TENANT_ID AZURE_CLIENT_ID AZURE_CLIENT_SECRET": "false <nil>",
	} {
		_, simulated, err := AccountFrom(func(name string) string { return map[bool]string{true: "x"}[strings.Contains(set, name)] })
		if got := fmt.Sprint(simulated, " ", err); !strings.HasPrefix(got, want) {
			t.Errorf("with %q: got %s", set, got)
		}
	}
}
