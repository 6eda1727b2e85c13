package aso

import (
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// gateway has, in small, each way in which one of ASO's statuses falls short of its spec.
const gateway = `
spec:
  type: object
  properties:
    azureName: {type: string}
    tier: {type: string, enum: [Basic, Standard]}
    size: {type: integer, minimum: 1}
    client: {type: string}
    clientFromConfig: &secret {type: object, properties: {name: {type: string}, key: {type: string}}}
    login: {type: object, properties: {user: {type: string}, password: *secret}}
    hooks: {type: array, items: {type: object, properties: {name: {type: string}, token: *secret}}}
    listeners: {type: array, items: {type: object, properties: {name: {type: string}, port: {type: integer}}}}
status:
  type: object
  properties:
    id: {type: string}
    tier: {type: string}
    size: {type: number}
    client: {type: string}
    login: {type: object, properties: {user: {type: string}}}
    hooks: {type: array, items: {type: object, properties: {name: {type: string}}}}
    listeners: {type: array, items: {type: object, properties: {id: {type: string}}}}
`

func TestGapsAreWhatAWriteCouldLose(t *testing.T) {
	var schemas map[string]*apiextensionsv1.JSONSchemaProps
	if err := utilyaml.Unmarshal([]byte(gateway), &schemas); err != nil {
		t.Fatal(err)
	}
	const secret = "{name: s, key: k}"
	for name, test := range map[string]struct {
		kind, status, last, wanted string
		gaps                       []string
	}{
		"all can be sent back":                 {status: `{tier: basic, size: 3, client: c, listeners: []}`},
		"Azure's zero is no setting":           {status: `{tier: "", size: 0}`},
		"a value that this version lacks":      {status: `{tier: Premium}`, gaps: []string{"tier"}},
		"such a value, which the entry states": {status: `{tier: Premium}`, wanted: `{tier: Basic}`},
		"an object with a secret":              {status: `{login: {user: u}}`, wanted: `{login: {user: u}}`, gaps: []string{"login.password"}},
		"a secret that the entry states":       {status: `{login: {user: u}}`, wanted: `{login: {password: ` + secret + `}}`},
		"an object that only the entry has":    {status: `{}`, wanted: `{login: {user: u}}`},
		"another's item beside ours":           {status: `{hooks: [{name: a}, {name: b}]}`, wanted: `{hooks: [{name: a, token: ` + secret + `}]}`, gaps: []string{"hooks[].token"}},
		"an item that the entry takes back":    {status: `{hooks: [{name: a}]}`, last: `{hooks: [{name: a}]}`},
		"items that are shown only by ID":      {status: `{listeners: [{id: /a}]}`, wanted: `{listeners: [{name: a, port: 1}]}`, gaps: []string{"listeners"}},
		"an extension's protected settings":    {kind: "Extension", status: `{configurationProtectedSettings: {a: ""}}`, gaps: []string{"configurationProtectedSettings"}},
		"an extension without those":           {kind: "Extension", status: `{version: "1"}`},
		"AKS keeps what is omitted":            {kind: "ManagedCluster", status: `{servicePrincipalProfile: {clientId: msi}}`},
		"so does compute":                      {kind: "VirtualMachine", status: `{osProfile: {adminUsername: u}}`},
		"fields that only Azure sets":          {kind: "PublicIPAddress", status: `{location: eastus}`},
		"a bastion has one configuration":      {kind: "BastionHost", status: `{ipConfigurations: [{id: /a}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			obj := withStatus(t, "Gateway", NewShape(schemas["spec"], schemas["status"]), test.status)
			if test.kind != "" {
				obj = withStatus(t, test.kind, shapeOf(t, test.kind), test.status)
			}
			if gaps := obj.Gaps(parse(t, test.last), parse(t, test.wanted)); !slices.Equal(gaps, test.gaps) {
				t.Errorf("got %q, want %q", gaps, test.gaps)
			}
		})
	}
}
