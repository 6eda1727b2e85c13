package cluster_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

const (
	zeroGUID    = "00000000-0000-0000-0000-000000000000"
	demoGroupID = "/subscriptions/" + zeroGUID + "/resourceGroups/demo"
	demoNetwork = demoGroupID + "/providers/Microsoft.Network/"
)

var ownedVnet = cluster.Observed{VnetOwned: true}

// demoAzureCluster returns the smallest valid AzureCluster, with a YAML merge patch on its spec.
func demoAzureCluster(t *testing.T, patch string) *infrav1.AzureCluster {
	t.Helper()
	return editSpec(t, &infrav1.AzureCluster{
		ObjectMeta: metav1.ObjectMeta{Name: "demo", Namespace: "default"},
		Spec: infrav1.AzureClusterSpec{
			Location:       "eastus",
			SubscriptionID: zeroGUID,
			IdentityRef:    &corev1.ObjectReference{Kind: "AzureClusterIdentity", Name: "id"},
		},
	}, patch)
}

// editSpec returns a copy with a YAML merge patch on its spec.
func editSpec(t *testing.T, obj *infrav1.AzureCluster, patch string) *infrav1.AzureCluster {
	t.Helper()
	patchJSON, err := yaml.YAMLToJSON([]byte("{" + patch + "}"))
	if err != nil {
		t.Fatal(err)
	}
	merged, err := jsonpatch.MergePatch([]byte(spectest.JSON(t, obj.Spec)), patchJSON)
	if err != nil {
		t.Fatal(err)
	}
	edited := obj.DeepCopy()
	edited.Spec = infrav1.AzureClusterSpec{}
	if err := yaml.UnmarshalStrict(merged, &edited.Spec); err != nil {
		t.Fatal(err)
	}
	return edited
}

func clusterNamed(name string) *clusterv1.Cluster {
	return &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: "default"}}
}

// reconcileCluster does what the controller does: it resolves, observes, and stores the pins on the object.
func reconcileCluster(t *testing.T, obj *infrav1.AzureCluster, opts specs.Options, seen cluster.Observed) *cluster.Cluster {
	t.Helper()
	c, err := cluster.New(clusterNamed(obj.Name), obj, opts)
	if err == nil {
		err = c.Observe(seen)
	}
	if err != nil {
		t.Fatal(err)
	}
	metav1.SetMetaDataAnnotation(&obj.ObjectMeta, infrav1.PinnedAnnotation, c.Pins())
	return c
}

func clusterObjects(c *cluster.Cluster) []genruntime.ARMMetaObject {
	return slices.Concat(
		spectest.Objects(c.ResourceGroups()), spectest.Objects(c.VirtualNetworks()),
		spectest.Objects(c.SecurityGroups()), spectest.Objects(c.SecurityRules()), spectest.Objects(c.RouteTables()),
		spectest.Objects(c.PublicIPs()), spectest.Objects(c.NATGateways()), spectest.Objects(c.Subnets()), spectest.Objects(c.Peerings()),
		spectest.Objects(c.APIServerLoadBalancers()), spectest.Objects(c.ControlPlaneOutboundLoadBalancers()), spectest.Objects(c.NodeOutboundLoadBalancers()),
		spectest.Objects(c.PrivateDNSZones()), spectest.Objects(c.PrivateDNSLinks()),
		spectest.Objects(c.PrivateDNSARecords()), spectest.Objects(c.PrivateDNSAAAARecords()),
		spectest.Objects(c.PrivateEndpoints()), spectest.Objects(c.PrivateLinkServices()), spectest.Objects(c.BastionHosts()),
	)
}

// clusterResources returns each object's spec as JSON, by its Azure ID less what the demo cluster's have in common.
func clusterResources(t *testing.T, c *cluster.Cluster) map[string]string {
	t.Helper()
	shorten := strings.NewReplacer(demoNetwork, "", "/subscriptions/"+zeroGUID+"/", "").Replace
	resources := map[string]string{}
	for _, obj := range clusterObjects(c) {
		id, _ := genruntime.GetResourceID(obj)
		resources[shorten(id)] = shorten(spectest.JSON(t, reflect.ValueOf(obj).Elem().FieldByName("Spec").Interface()))
	}
	return resources
}

func servicePrincipal() cluster.Credential {
	return cluster.Credential{
		Identity: &infrav1.AzureClusterIdentity{
			ObjectMeta: metav1.ObjectMeta{Name: "id", Namespace: "default"},
			Spec: infrav1.AzureClusterIdentitySpec{
				Type: infrav1.ServicePrincipal, TenantID: "tenant", ClientID: "client", ClientSecret: corev1.SecretReference{Name: "sp"},
			},
		},
		Secret: map[string][]byte{"clientSecret": []byte("s3cret\n")},
	}
}

func azureJSON(t *testing.T, c *cluster.Cluster, identity infrav1.VMIdentity, assigned ...infrav1.UserAssignedIdentity) map[string]any {
	t.Helper()
	data, err := c.CloudConfig(servicePrincipal(), identity, assigned)
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"control-plane-azure.json", "worker-node-azure.json"} {
		if !slices.Equal(data[key], data["azure.json"]) {
			t.Errorf("%s differs from azure.json", key)
		}
	}
	var config map[string]any
	if err := json.Unmarshal(data["azure.json"], &config); err != nil {
		t.Fatal(err)
	}
	return config
}

// wantResources checks that each resource holds the text. "-" wants no such resource, and "!text" wants it without the text.
func wantResources(t *testing.T, c *cluster.Cluster, want map[string]string) {
	t.Helper()
	resources := clusterResources(t, c)
	for id, text := range want {
		got, exists := resources[id]
		unwanted, negated := strings.CutPrefix(text, "!")
		if exists == (text == "-") || exists && strings.Contains(got, unwanted) == negated {
			t.Errorf("%s: want %s, got %q", id, text, got)
		}
	}
}
