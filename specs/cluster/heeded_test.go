package cluster_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const richSubnet = `{role: node,
	securityGroup: {securityRules: [{name: web, priority: 300, destinationPorts: "80", ` + anyToAny + `}]},
	serviceEndpoints: [{service: Microsoft.Storage, locations: [eastus]}],
	natGateway: {ip: {ipTags: [{type: a, tag: b}]}},
	privateEndpoints: [{name: pe, privateIPAddresses: [10.1.0.9], memberNames: [blob], groupID: blob, privateLinkServiceConnections: [{privateLinkServiceID: ` + demoStorageID + `}]}]}`

// clusterOutcome returns all that an AzureCluster leads to.
func clusterOutcome(t *testing.T, obj *infrav1.AzureCluster) string {
	opts := specs.Options{EdgeZone: true}
	c, err := cluster.New(clusterNamed("demo"), obj, opts)
	if err == nil {
		err = c.Observe(ownedVnet)
	}
	if err != nil {
		return err.Error()
	}
	credential, err := c.ASOSecretData(servicePrincipal(), "")
	return spectest.JSON(t, clusterObjects(c), c.Endpoint(), c.FailureDomains(), c.Warnings(), c.MayCreate(c.VnetID()), obj.IdentityKeys(), credential, fmt.Sprint(err), azureJSON(t, c, ""))
}

func TestEveryAzureClusterFieldIsHeeded(t *testing.T) {
	var bases []infrav1.AzureClusterSpec
	for _, spec := range []string{
		`failureDomains: {"1": {}}, bastionSpec: {azureBastion: {sku: Standard, publicIP: {ipTags: [{type: a, tag: b}]}}},
			subscriptionIdentities: [{subscriptionID: 00000000-0000-0000-0000-0000000000b1, name: hub}],
			networkSpec: {subnets: [` + richSubnet + `], vnet: {peerings: [{remoteVnetName: hub}]}, additionalAPIServerLBPorts: [{name: extra, port: 9345}],
			apiServerLB: {frontendIPs: [{name: f, publicIP: {ipTags: [{type: a, tag: b}]}}]}}`,
		`networkSpec: {apiServerLB: {type: Internal, privateLinks: [{name: door}]}, controlPlaneOutboundLB: {}}`,
		`extendedLocation: {name: la, type: EdgeZone}`,
	} {
		bases = append(bases, demoAzureCluster(t, spec).Spec)
	}
	obj := demoAzureCluster(t, "")
	render := func(spec infrav1.AzureClusterSpec) string {
		obj.Spec = spec
		return clusterOutcome(t, obj)
	}
	unheeded := spectest.Unheeded(t, bases, map[string]string{"networkSpec.privateDNSZone": `"None"`, "controlPlaneEnabled": "false", "networkSpec.vnet.peerings[].sides": `"Forward"`}, render)

	// The fields below these make no difference, because the whole draws a warning.
	for path, spec := range map[string]string{
		"bastionSpec.azureBastion.subnet.natGateway":                  `bastionSpec: {azureBastion: {subnet: {natGateway: {ip: {ipTags: [{}]}}}}}`,
		"bastionSpec.azureBastion.subnet.privateEndpoints":            `bastionSpec: {azureBastion: {subnet: {privateEndpoints: [{}]}}}`,
		"bastionSpec.azureBastion.subnet.securityGroup.securityRules": `bastionSpec: {azureBastion: {subnet: {securityGroup: {securityRules: [{}]}}}}`,
		"networkSpec.nodeOutboundLB.frontendIPs":                      `networkSpec: {nodeOutboundLB: {frontendIPs: [{}]}}`,
		"networkSpec.controlPlaneOutboundLB.frontendIPs":              `networkSpec: {apiServerLB: {type: Internal}, controlPlaneOutboundLB: {frontendIPs: [{}]}}`,
	} {
		if warnings := cluster.Warnings(demoAzureCluster(t, spec), nil, specs.Options{}); len(warnings) != 1 || !strings.HasPrefix(warnings[0], "spec."+path+":") {
			t.Errorf("%s: got warnings %q", path, warnings)
		}
		unheeded = slices.DeleteFunc(unheeded, func(leaf string) bool { return strings.HasPrefix(leaf, path) })
	}
	// These are refused as a whole.
	for _, lb := range []string{"nodeOutboundLB", "controlPlaneOutboundLB"} {
		spec := `networkSpec: {apiServerLB: {type: Internal}, ` + lb + `: {privateLinks: [{name: door}]}}`
		wantFaultsAt(t, cluster.Validate(demoAzureCluster(t, spec), nil, specs.Options{}), lb+".privateLinks")
		unheeded = slices.DeleteFunc(unheeded, func(leaf string) bool { return strings.HasPrefix(leaf, "networkSpec."+lb+".privateLinks") })
	}
	if len(unheeded) > 0 {
		t.Errorf("give these fields an effect, a fault or a warning:\n%s", strings.Join(unheeded, "\n"))
	}
}

// Cluster API copies a template's fields to an AzureCluster, which the test above holds to account.
func TestEveryAzureClusterTemplateFieldReachesTheCluster(t *testing.T) {
	unheeded := spectest.Unheeded(t, make([]infrav1.AzureClusterTemplateResourceSpec, 1), nil, func(template infrav1.AzureClusterTemplateResourceSpec) string {
		var spec infrav1.AzureClusterSpec
		if err := yaml.UnmarshalStrict([]byte(spectest.JSON(t, template)), &spec); err != nil {
			t.Fatal(err)
		}
		return spectest.JSON(t, spec)
	})
	if len(unheeded) > 0 {
		t.Errorf("these fields are lost: %v", unheeded)
	}
}

func TestEveryAzureClusterIdentityFieldIsHeeded(t *testing.T) {
	c := reconcileCluster(t, demoAzureCluster(t, ""), specs.Options{}, ownedVnet)
	cred := servicePrincipal()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "sample", Labels: map[string]string{"sample": "sample"}}}
	selective := cred.Identity.Spec
	selective.AllowedNamespaces = &infrav1.AllowedNamespaces{Selector: &metav1.LabelSelector{}}
	byExpression := cred.Identity.Spec
	byExpression.AllowedNamespaces = &infrav1.AllowedNamespaces{Selector: &metav1.LabelSelector{
		MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "sample", Operator: metav1.LabelSelectorOpIn, Values: []string{"sample"}}},
	}}
	unheeded := spectest.Unheeded(t, []infrav1.AzureClusterIdentitySpec{selective, byExpression}, nil, func(spec infrav1.AzureClusterIdentitySpec) string {
		cred.Identity.Spec = spec
		data, dataErr := c.ASOSecretData(cred, "")
		allowed, allowErr := cred.Identity.Allows(namespace)
		secret, _ := cred.Identity.SecretKey()
		return fmt.Sprint(data, dataErr, allowed, allowErr, secret,
			cluster.ValidateIdentity(cred.Identity, nil, specs.Options{}), cluster.IdentityWarnings(cred.Identity, nil, specs.Options{}))
	})
	if len(unheeded) > 0 {
		t.Errorf("give these fields an effect, a fault or a warning: %v", unheeded)
	}
}
