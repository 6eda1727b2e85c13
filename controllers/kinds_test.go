package controllers

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

func TestPlansCoverEveryKindThatSpecsBuilds(t *testing.T) {
	planned := sets.New[schema.GroupVersionKind]()
	for _, obj := range asoObjects() {
		planned.Insert(kinds.Of(obj))
	}
	if difference := planned.SymmetricDifference(sets.New(kinds.ASO()...)); len(difference) > 0 {
		t.Errorf("these kinds have a builder or a service, but not both: %v", difference.UnsortedList())
	}
}
