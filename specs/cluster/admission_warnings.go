package cluster

import (
	"fmt"
	"slices"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tags"
)

// machineTags is how many tags the provider adds to a Uniform set, which has the most.
const machineTags = 6

// warnOfStoppedMachines tells of an edit that the cluster takes, but after which new machines may stall.
func (c *Cluster) warnOfStoppedMachines(f *findings.List, before *Cluster) {
	subnets := networkSpecPath.Child("subnets")
	for _, role := range []infrav1.SubnetRole{infrav1.SubnetControlPlane, infrav1.SubnetNode} {
		if now := c.SubnetNames(role, infrav1.SubnetCluster); len(now) > 1 && len(before.SubnetNames(role, infrav1.SubnetCluster)) == 1 {
			f.Warn(subnets, fmt.Sprintf("%q now serve the role %s, so a new machine or pool that names no subnet may stall; "+
				"set networkInterfaces[0].subnetName in new templates and pools", now, role))
		}
	}
	if limit := tags.Max - machineTags; len(c.spec.AdditionalTags) > max(limit, len(before.spec.AdditionalTags)) {
		f.Warn(clusterSpecPath.Child("additionalTags"), fmt.Sprintf("with more than %d, new machines and pools may pass Azure's limit of %d tags, and stall", limit, tags.Max))
	}
	takesControlPlane := func(c *Cluster) bool {
		return slices.ContainsFunc(c.FailureDomains(), func(zone clusterv1.FailureDomain) bool { return *zone.ControlPlane })
	}
	if takesControlPlane(before) && !takesControlPlane(c) {
		f.Warn(clusterSpecPath.Child("failureDomains"), "no zone is left for the control plane, so its new machines get none")
	}
}
