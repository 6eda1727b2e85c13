package controllers

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// +kubebuilder:rbac:groups=resources.azure.com,resources=resourcegroups,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=network.azure.com,resources=virtualnetworks;virtualnetworkssubnets;virtualnetworksvirtualnetworkpeerings;networksecuritygroups;networksecuritygroupssecurityrules;routetables;publicipaddresses;natgateways;loadbalancers;loadbalancersinboundnatrules;networkinterfaces;privatednszones;privatednszonesvirtualnetworklinks;privatednszonesarecords;privatednszonesaaaarecords;privateendpoints;bastionhosts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=compute.azure.com,resources=virtualmachines;virtualmachinesextensions;virtualmachinescalesets;availabilitysets;disks,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=authorization.azure.com,resources=roleassignments,verbs=get;list;watch;create;patch;delete

// NewScheme returns a scheme with every kind that the controllers use.
func NewScheme() *runtime.Scheme { return kinds.NewScheme() }

// asoObjects returns an empty object of every ASO kind in use. A kind may repeat.
func asoObjects() []asoservice.Object {
	return slices.Concat(clusterDeletionPlan.Kinds(), vmPlan.Kinds(), poolPlan.Kinds())
}
