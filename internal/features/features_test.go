package features_test

import (
	"strings"
	"testing"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/features"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

func TestGates(t *testing.T) {
	for list, want := range map[string]specs.Options{
		"":                       {MachinePool: true},
		"AKS=true, ASOAPI=false": {MachinePool: true},
		"MachinePool=false,EdgeZone=true,APIServerILB=true,SkipMachinePoolModelReconciliation=true": {EdgeZone: true, APIServerILB: true, NoPoolRollouts: true},
	} {
		var got specs.Options
		if err := features.New(&got).Set(list); err != nil || got != want {
			t.Errorf("%q gave %+v (error: %v)", list, got, err)
		}
	}
	for _, list := range []string{"AllAlpha=true", "EdgeZone=yes", "EdgeZone"} {
		if err := features.New(&specs.Options{}).Set(list); err == nil || !strings.Contains(err.Error(), "MachinePool") {
			t.Errorf("%s gave %v", list, err)
		}
	}
}
