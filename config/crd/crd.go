// Package crd holds the generated CRDs, for programs that need their schemas.
package crd

import (
	"embed"
	"io/fs"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

//go:embed bases/*.yaml
var bases embed.FS

// All returns the provider's CRDs, sorted by name.
func All() ([]apiextensionsv1.CustomResourceDefinition, error) {
	files, err := fs.Glob(bases, "bases/*.yaml")
	crds := make([]apiextensionsv1.CustomResourceDefinition, len(files))
	for i, file := range files {
		text, err := bases.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(text, &crds[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return crds, err
}
