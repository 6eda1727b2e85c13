package e2e

import (
	"encoding/json"
	"os"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// entryKinds are those that the tests' entries have, and that no table builds.
var entryKinds = []schema.GroupVersionKind{
	{Group: "managedidentity.azure.com", Version: "v1api20230131", Kind: "UserAssignedIdentity"},
	{Group: "network.azure.com", Version: "v20250301", Kind: "RouteTablesRoute"},
}

func (f *fixture) extras(text string) (extras infrav1.Extras) {
	f.t.Helper()
	f.Expect(yaml.UnmarshalStrict([]byte(text), &extras)).To(Succeed())
	return extras
}

// examples joins those of the manual, each given by the start of its first line.
func (f *fixture) examples(titles ...string) (all infrav1.Extras) {
	f.t.Helper()
	page, err := os.ReadFile("../../docs/patches-and-resources.md")
	f.Expect(err).To(Succeed())
	for _, title := range titles {
		_, rest, found := strings.Cut(string(page), "```yaml\n# "+title)
		f.Expect(found).To(BeTrue(), title)
		text, _, _ := strings.Cut(rest, "```")
		extras := f.extras("#" + text)
		all.Patches, all.Resources = append(all.Patches, extras.Patches...), append(all.Resources, extras.Resources...)
	}
	return all
}

// newExtendedCluster has every example of the manual. Its machines get theirs from the builders.
func (f *fixture) newExtendedCluster(name string, edits ...func(*infrav1.AzureClusterSpec)) *cluster {
	nodes := subnet("node-subnet", infrav1.SubnetCluster)
	nodes.RouteTable.Name, nodes.NatGateway.Name = name+"-routes", name+"-nat"
	c := f.newCluster(name, append(edits, subnets(nodes))...)
	c.extend(f.examples("AzureCluster: patches", "AzureCluster: a route", "AzureCluster: an identity"))
	return c
}

// extend takes extras that make the identity of the manual.
func (c *cluster) extend(extras infrav1.Extras) { c.azure.Spec.Extras, c.extended = extras, true }

func (c *cluster) identityID(name string) string {
	return c.groupID() + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/" + name
}

func (c *cluster) nodeIdentity() (infrav1.VMIdentity, []infrav1.UserAssignedIdentity) {
	return infrav1.VMIdentityUserAssigned, []infrav1.UserAssignedIdentity{{ProviderID: c.identityID(c.name + "-nodes")}}
}

func (c *cluster) extendMachine(spec *infrav1.AzureMachineSpec) {
	spec.Identity, spec.UserAssignedIdentities = c.nodeIdentity()
	spec.Extras = c.examples("AzureMachineTemplate")
}

func (c *cluster) extendPool(spec *infrav1.AzureMachinePoolSpec) {
	spec.Identity, spec.UserAssignedIdentities = c.nodeIdentity()
	if spec.Extras = c.examples("AzureMachineTemplate"); spec.OrchestrationMode == infrav1.OrchestrationUniform {
		spec.Extras = c.examples("Uniform")
	}
}

// replaceIn edits the JSON of a cluster's patches and entries.
func (c *cluster) replaceIn(oldAndNew ...string) {
	c.t.Helper()
	c.edit(c.azure, func() {
		text, err := json.Marshal(c.azure.Spec.Extras)
		c.Expect(string(text), err).To(ContainSubstring(oldAndNew[0]))
		c.azure.Spec.Extras = c.extras(strings.NewReplacer(oldAndNew...).Replace(string(text)))
	})
}
