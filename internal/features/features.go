// Package features defines the feature gates, for the manager and for capaso.
package features

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/component-base/featuregate"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// The names but LiveTags are CAPZ's, so that its Deployment's arguments keep working.
const (
	MachinePool    featuregate.Feature = "MachinePool"
	EdgeZone       featuregate.Feature = "EdgeZone"
	APIServerILB   featuregate.Feature = "APIServerILB"
	LiveTags       featuregate.Feature = "LiveTags"
	NoPoolRollouts featuregate.Feature = "SkipMachinePoolModelReconciliation"
)

var known = map[featuregate.Feature]featuregate.FeatureSpec{
	MachinePool:    {Default: true, PreRelease: featuregate.Beta},
	EdgeZone:       {PreRelease: featuregate.Alpha},
	APIServerILB:   {PreRelease: featuregate.Alpha},
	LiveTags:       {PreRelease: featuregate.Alpha},
	NoPoolRollouts: {PreRelease: featuregate.Alpha},
	// CAPZ's gates for AKS are ignored.
	"AKS":               {PreRelease: featuregate.Alpha},
	"AKSResourceHealth": {PreRelease: featuregate.Alpha},
	"ASOAPI":            {PreRelease: featuregate.Alpha},
}

// Gates is a flag that takes Name=true,Name=false, and keeps the options equal to that.
type Gates struct {
	featuregate.MutableFeatureGate
	options *specs.Options
}

// New turns on the gates that are named, besides those that are on by default.
func New(options *specs.Options, on ...featuregate.Feature) Gates {
	g := Gates{featuregate.NewFeatureGate(), options}
	utilruntime.Must(g.Add(known))
	for _, gate := range on {
		utilruntime.Must(g.OverrideDefault(gate, true))
	}
	utilruntime.Must(g.Set(""))
	return g
}

func (g Gates) Set(list string) error {
	for _, pair := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, _, _ := strings.Cut(pair, "=")
		if _, exists := known[featuregate.Feature(name)]; !exists || g.MutableFeatureGate.Set(pair) != nil {
			return fmt.Errorf("cannot set %s; give true or false for any of %s", pair, slices.Sorted(maps.Keys(known)))
		}
	}
	g.options.APIServerILB, g.options.EdgeZone, g.options.MachinePool = g.Enabled(APIServerILB), g.Enabled(EdgeZone), g.Enabled(MachinePool)
	g.options.LiveTags, g.options.NoPoolRollouts = g.Enabled(LiveTags), g.Enabled(NoPoolRollouts)
	return nil
}
