package e2e

import (
	"fmt"
	"strings"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	. "github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

// addition is something that a third party has put on a resource of ours, and that has to be there in the end.
type addition struct{ id, path, value string }

// meddle is the third party. It adds to our resources, changes them, takes their names, and runs a cluster of the same name.
func (c *chaos) meddle() {
	v, name := c.clusters[c.random.IntN(len(c.clusters))], c.name("theirs")
	ip, balancer := v.networkID("publicIPAddresses/pip-"+v.name+"-apiserver"), v.networkID("loadBalancers/"+v.name+"-public-lb")
	var happened bool
	switch choice := c.random.IntN(5); choice {
	case 0:
		happened = v.addAtRest(addition{ip, "tags." + name, "x"}, func() error {
			return c.Cloud.Update(ip, func(body azuresim.Document) { body.Set("tags."+name, "x") })
		})
	case 1:
		happened = v.addAtRest(addition{balancer, "properties.loadBalancingRules.name", name}, func() error {
			return c.Cloud.AddLoadBalancerRule(balancer, name, 7000+c.names)
		})
	case 2:
		happened = v.addAtRest(addition{ip, "tags.Name", "pip-" + v.name + "-apiserver"}, func() error {
			return c.Cloud.Update(ip, func(body azuresim.Document) { body.Set("tags.Name", name) })
		})
	case 3:
		// In the cluster's own group, their IP would go with the group.
		if happened = v.azure.Spec.ResourceGroup == "theirs"; happened {
			c.seed(v.networkID("publicIPAddresses/pip-"+name), azuresim.Document{
				"location": "eastus", "sku": azuresim.Document{"name": "Standard"}, "properties": azuresim.Document{"publicIPAllocationMethod": "Static"},
			})
			m := v.newWorker(name)
			m.azure.Spec.AllocatePublicIP = true
			v.refused = append(v.refused, m.submit())
		}
	default:
		if happened = v.twin == nil && c.read(v.azure) == nil && v.azure.Status.Ready; happened {
			v.twin = c.neighbour.newCluster(v.name)
			v.twin.azure.Spec = *v.azure.Spec.DeepCopy()
			v.twin.submit()
		}
	}
	if happened {
		c.meddlings++
	}
}

// addAtRest leaves out the moment between our read and our write, in which ASO cannot protect anyone.
func (v *victim) addAtRest(added addition, add func() error) bool {
	obj := v.asoObject(added.id)
	if obj == nil || obj.GetAnnotations()[annotations.ReconcilePolicy] != "skip" || v.Cloud.Busy(added.id) ||
		strings.Contains(obj.GetAnnotations()[asoservice.RecordAnnotation], `"phase"`) || add() != nil {
		return false
	}
	if version := obj.GetResourceVersion(); v.read(obj) == nil && obj.GetResourceVersion() == version {
		v.additions = append(v.additions, added)
	}
	return true
}

func (v *victim) expectOthersUnharmed() {
	v.t.Helper()
	for _, m := range v.refused {
		v.awaitNotReady(m.azure, "NotOwned")
	}
	for _, added := range v.additions {
		v.refresh(added.id)
		v.Eventually(func() []string { return v.inAzure(added.id).Strings(added.path) }).Should(ContainElement(added.value), fmt.Sprint(added))
	}
}
