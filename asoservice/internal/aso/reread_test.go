package aso

import (
	"testing"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
)

func TestWhatMakesAResourceAnotherOne(t *testing.T) {
	const group = `"networkSecurityGroup": {"id": "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/networkSecurityGroups/a"}`
	subnet := func(etag, properties string) *network.VirtualNetworksSubnet {
		obj := &network.VirtualNetworksSubnet{}
		if err := Answer(obj, []byte(`{"etag": "`+etag+`", "properties": {`+properties+`}}`)); err != nil {
			t.Fatal(err)
		}
		return obj
	}
	for name, test := range map[string]struct {
		properties string
		same       bool
	}{
		"a new etag":               {group, true},
		"a new user":               {group + `, "ipConfigurations": [{"id": "/nic"}]`, true},
		"a lost security group":    {``, false},
		"another setting":          {group + `, "addressPrefix": "10.0.0.0/24"`, false},
		"another read-only detail": {group + `, "provisioningState": "Failed"`, false},
	} {
		if same := SameResource(subnet("1", group), subnet("2", test.properties)); same != test.same {
			t.Errorf("%s: got %v", name, same)
		}
	}
}
