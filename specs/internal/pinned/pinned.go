// Package pinned reads and writes the annotation in which an object keeps the defaults chosen for it.
package pinned

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

// Read decodes an object's pinned defaults. Without the annotation they are the zero value.
func Read[P any](obj infrav1.Owner) (P, *field.Error) {
	var pins P
	text, ok := infrav1.Recall(obj, infrav1.PinnedAnnotation)
	if !ok {
		return pins, nil
	}
	if err := json.Unmarshal([]byte(text), &pins); err != nil {
		path := field.NewPath("metadata", "annotations").Key(infrav1.PinnedAnnotation)
		return pins, field.Invalid(path, text, fmt.Sprintf("cannot be read (%v); restore the value that the controller wrote", err))
	}
	return pins, nil
}

func Encode[P any](pins P) string {
	text, err := json.Marshal(pins)
	if err != nil {
		panic(fmt.Sprintf("pins hold only strings, numbers and booleans, yet: %v", err))
	}
	return string(text)
}
