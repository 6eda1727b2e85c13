package stack

import (
	"context"
	"os"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// ASOCRDs returns the CRDs of our ASO kinds, as the stack installs them. It starts nothing.
func ASOCRDs(ctx context.Context) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	root, err := RepoRoot()
	if err != nil {
		return nil, err
	}
	m, err := (&workshop{root: root, say: sayTo(nil, os.Stderr)}).asoManifests(ctx, false)
	if err != nil {
		return nil, err
	}
	return m.CRDs, nil
}
