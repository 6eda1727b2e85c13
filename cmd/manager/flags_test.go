package main

import (
	"testing"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

func TestFeatureGates(t *testing.T) {
	var c controllers.Options
	if err := setGates(&c, map[string]string{"AKS": "true", "ASOAPI": "false"}); err != nil || c.Specs != (specs.Options{MachinePool: true}) || c.NoPoolRollouts {
		t.Errorf("ignored gates gave %+v (error: %v)", c, err)
	}
	err := setGates(&c, map[string]string{"MachinePool": "false", "EdgeZone": "true", "APIServerILB": "true", "SkipMachinePoolModelReconciliation": "true"})
	if err != nil || c.Specs != (specs.Options{EdgeZone: true, APIServerILB: true}) || !c.NoPoolRollouts {
		t.Errorf("turning every gate gave %+v (error: %v)", c, err)
	}
	for name, value := range map[string]string{"AllAlpha": "true", "EdgeZone": "yes"} {
		if setGates(&c, map[string]string{name: value}) == nil {
			t.Errorf("%s=%s was accepted", name, value)
		}
	}
}
