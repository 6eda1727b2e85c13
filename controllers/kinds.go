package controllers

import (
	"slices"
	"sync"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	computedisk "github.com/Azure/azure-service-operator/v2/api/compute/v20240302"
	computeset "github.com/Azure/azure-service-operator/v2/api/compute/v20241101"
	privatedns "github.com/Azure/azure-service-operator/v2/api/network/v1api20240601"
	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

// +kubebuilder:rbac:groups=resources.azure.com,resources=resourcegroups,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=network.azure.com,resources=virtualnetworks;virtualnetworkssubnets;virtualnetworksvirtualnetworkpeerings;networksecuritygroups;networksecuritygroupssecurityrules;routetables;publicipaddresses;natgateways;loadbalancers;loadbalancersinboundnatrules;networkinterfaces;privatednszones;privatednszonesvirtualnetworklinks;privatednszonesarecords;privatednszonesaaaarecords;privateendpoints;bastionhosts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=compute.azure.com,resources=virtualmachines;virtualmachinesextensions;virtualmachinescalesets;availabilitysets;disks,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=authorization.azure.com,resources=roleassignments,verbs=get;list;watch;create;patch;delete

// NewScheme returns a scheme with every kind that the controllers use.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, clusterv1.AddToScheme, infrav1.AddToScheme,
		resources.AddToScheme, network.AddToScheme, privatedns.AddToScheme, authorization.AddToScheme,
		compute.AddToScheme, computedisk.AddToScheme, computeset.AddToScheme,
	)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}

// asoObjects returns an empty object of every ASO kind in use. A kind may repeat.
func asoObjects() []asoservice.Object {
	return slices.Concat(clusterPlan.Kinds(), vmPlan.Kinds(), poolPlan.Kinds(), []asoservice.Object{&computeset.AvailabilitySet{}})
}

// ASOKinds returns the ASO kinds that the controllers use, each in the one version that they use.
func ASOKinds() []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	for _, obj := range asoObjects() {
		kind, err := apiutil.GVKForObject(obj, sharedScheme())
		utilruntime.Must(err)
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

var sharedScheme = sync.OnceValue(NewScheme)
