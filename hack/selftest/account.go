package selftest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// Account is a service principal, with where it is to work.
type Account struct {
	SubscriptionID, TenantID, ClientID, ClientSecret, Location string
}

// AccountFrom reads the AZURE_ variables. With none of the four that make a credential, it returns the simulator's account.
func AccountFrom(getenv func(string) string) (_ Account, simulated bool, _ error) {
	var missing []string
	required := func(name string) string {
		value := strings.TrimSpace(getenv(name))
		if value == "" {
			missing = append(missing, name)
		}
		return value
	}
	account := Account{
		required("AZURE_SUBSCRIPTION_ID"), required("AZURE_TENANT_ID"), required("AZURE_CLIENT_ID"), required("AZURE_CLIENT_SECRET"),
		cmp.Or(getenv("AZURE_LOCATION"), "eastus"),
	}
	switch {
	case account == Account{Location: account.Location}:
		return Account{stack.SubscriptionID, stack.TenantID, stack.ClientID, stack.ClientSecret, account.Location}, true, nil
	case len(missing) > 0:
		return Account{}, false, fmt.Errorf("set %s too, or unset the other AZURE_ variables to use the simulator", strings.Join(missing, " and "))
	}
	return account, false, nil
}
