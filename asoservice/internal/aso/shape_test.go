package aso

import (
	"context"
	"slices"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

func parse(t *testing.T, text string) (doc document.Document) {
	t.Helper()
	if err := utilyaml.Unmarshal([]byte(text), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

var asoCRDs = sync.OnceValues(func() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	return stack.ASOCRDs(context.Background())
})

func shapeOf(t *testing.T, kind string) *Shape {
	t.Helper()
	crds, err := asoCRDs()
	if err != nil {
		t.Fatal(err)
	}
	crd := crds[slices.IndexFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == kind })]
	newest := crd.Spec.Versions[len(crd.Spec.Versions)-2].Schema.OpenAPIV3Schema // The last is ASO's own, for storage.
	spec, status := newest.Properties["spec"], newest.Properties["status"]
	return NewShape(&spec, &status)
}

func withStatus(t *testing.T, kind string, shape *Shape, status string) *Object {
	t.Helper()
	return ViewUntyped(&unstructured.Unstructured{Object: parse(t, "{kind: "+kind+", status: "+status+"}")}, shape)
}

func TestAnUntypedStatusBecomesASpec(t *testing.T) {
	for name, test := range map[string]struct{ kind, status, wanted, sent, compared string }{
		"IDs become references, and what only Azure sets is left out": {
			"NetworkInterface",
			`{id: /nic, name: nic, macAddress: m, location: eastus, networkSecurityGroup: {id: /nsg}, ipConfigurations: [{id: /nic/a, name: a, subnet: {id: /s}}]}`,
			`{enableIPForwarding: true}`,
			`{location: eastus, enableIPForwarding: true, networkSecurityGroup: {reference: {armId: /nsg}}, ipConfigurations: [{name: a, subnet: {reference: {armId: /s}}}]}`,
			`{enableIPForwarding: true}`,
		},
		"a field is sent in one form, and the other is not compared": {
			"RoleAssignment", `{id: /r, principalId: p, roleDefinitionId: /d, principalType: serviceprincipal}`,
			`{principalIdFromConfig: {name: a, key: b}, roleDefinitionReference: {wellKnownName: Reader}}`,
			`{principalIdFromConfig: {name: a, key: b}, roleDefinitionReference: {wellKnownName: Reader}, principalType: ServicePrincipal}`, `{}`,
		},
		"identities are a list, and a secret is not compared": {
			"VirtualMachine", `{id: /vm, priority: Unheard, identity: {type: UserAssigned, userAssignedIdentities: {/a: {clientId: c}}}}`,
			`{osProfile: {adminUsername: u, adminPassword: {name: s, key: k}}}`,
			`{identity: {type: UserAssigned, userAssignedIdentities: [{reference: {armId: /a}}]}, osProfile: {adminUsername: u, adminPassword: {name: s, key: k}}}`,
			`{osProfile: {adminUsername: u}}`,
		},
		"a pool gets no version below the one that runs, and no count that is not asked for": {
			"ManagedClustersAgentPool", `{id: /p, type: a/b, properties_type: VirtualMachineScaleSets, count: 7, orchestratorVersion: 1.33.4, currentOrchestratorVersion: 1.34.1}`,
			`{orchestratorVersion: 1.33.4, osDiskSizeGB: 0}`, `{type: VirtualMachineScaleSets, orchestratorVersion: 1.34.1, osDiskSizeGB: 0}`, `{orchestratorVersion: 1.33.4}`,
		},
		"a cluster gets no profiles, and keeps a version without a patch": {
			"ManagedCluster", `{id: /c, agentPoolProfiles: [{name: a}], currentKubernetesVersion: 1.33.7, networkProfile: {loadBalancerProfile: {managedOutboundIPs: {count: 1}}}}`,
			`{kubernetesVersion: "1.33", networkProfile: {loadBalancerProfile: {outboundIPs: {}}}}`,
			`{kubernetesVersion: "1.33", networkProfile: {loadBalancerProfile: {outboundIPs: {}}}}`, `{kubernetesVersion: "1.33", networkProfile: {loadBalancerProfile: {outboundIPs: {}}}}`,
		},
		"an object of Azure's that no spec may have is left out": {
			"VirtualNetwork", `{id: /v, bgpCommunities: {regionalCommunity: "1"}, flowTimeoutInMinutes: 4}`, `{}`, `{flowTimeoutInMinutes: 4}`, `{}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			obj, wanted := withStatus(t, test.kind, shapeOf(t, test.kind), test.status), parse(t, test.wanted)
			if diff := gocmp.Diff(parse(t, test.sent), obj.Sendable(obj.KeepFixed(document.Merge(obj.InAzure(wanted), nil, wanted)), wanted)); diff != "" {
				t.Errorf("sent: %s", diff)
			}
			if diff := gocmp.Diff(parse(t, test.compared), obj.Tidy(wanted)); diff != "" {
				t.Errorf("compared: %s", diff)
			}
		})
	}
}
