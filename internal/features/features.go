// Package features defines the feature gates, for the manager and for capaso.
package features

import (
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/component-base/featuregate"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// The names are CAPZ's, so that its Deployment's arguments keep working.
const (
	MachinePool    featuregate.Feature = "MachinePool"
	EdgeZone       featuregate.Feature = "EdgeZone"
	APIServerILB   featuregate.Feature = "APIServerILB"
	NoPoolRollouts featuregate.Feature = "SkipMachinePoolModelReconciliation"
)

// Known holds every gate that the manager accepts.
var Known = map[featuregate.Feature]featuregate.FeatureSpec{
	MachinePool:    {Default: true, PreRelease: featuregate.Beta},
	EdgeZone:       {PreRelease: featuregate.Alpha},
	APIServerILB:   {PreRelease: featuregate.Alpha},
	NoPoolRollouts: {PreRelease: featuregate.Alpha},
	// CAPZ's gates for AKS are ignored.
	"AKS":               {PreRelease: featuregate.Alpha},
	"AKSResourceHealth": {PreRelease: featuregate.Alpha},
	"ASOAPI":            {PreRelease: featuregate.Alpha},
}

// OfSpecs are the gates that change what is built, which [Apply] copies.
var OfSpecs = []featuregate.Feature{APIServerILB, EdgeZone, MachinePool}

func New() featuregate.MutableFeatureGate {
	gates := featuregate.NewFeatureGate()
	utilruntime.Must(gates.Add(Known))
	return gates
}

func Apply(gates featuregate.FeatureGate, opts *specs.Options) {
	opts.APIServerILB, opts.EdgeZone, opts.MachinePool = gates.Enabled(APIServerILB), gates.Enabled(EdgeZone), gates.Enabled(MachinePool)
}
