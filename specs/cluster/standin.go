package cluster

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// Admission builds an owner's objects, to see what its patches select, before it is known what Azure has.

const standInSubscription = "00000000-0000-0000-0000-000000000000"

// StandIn returns the cluster that an AzureCluster makes if all that has not been seen to be someone else's is its own. It takes any input.
func StandIn(obj *infrav1.AzureCluster, opts specs.Options) *Cluster {
	opts.SubscriptionID = cmp.Or(opts.SubscriptionID, standInSubscription)
	c, _ := resolveCluster(clusterNameOf(obj), defaultAPIServerPort, obj, opts)
	if c.pins.VnetOwned {
		return c
	}
	c.observed = &Observed{VnetOwned: !c.foreignVnet()}
	for _, s := range c.subnets {
		if !s.foreign && c.MayCreate(c.SubnetID(s.Name)) {
			c.observed.OwnSubnets = append(c.observed.OwnSubnets, s.Name)
		}
	}
	c.resolve()
	return c
}

// TemplateStandIn is [StandIn] for a template.
func TemplateStandIn(template *infrav1.AzureClusterTemplate, opts specs.Options) *Cluster {
	return StandIn(templateCluster(template, opts).given, opts)
}

// Any returns a cluster with every default, in which any subnet can be named.
func Any(opts specs.Options) *Cluster {
	c := StandIn(&infrav1.AzureCluster{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}, Spec: infrav1.AzureClusterSpec{Location: "eastus"}}, opts)
	c.anySubnet = true
	return c
}
