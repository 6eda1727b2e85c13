package stack_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// One differing version makes the go command compile ASO's large packages twice, which costs minutes.
func TestRootAndToolsShareVersions(t *testing.T) {
	root, tools := requirements(t, "."), requirements(t, "hack/tools")
	for module, version := range root {
		if other, shared := tools[module]; shared && other != version {
			t.Errorf("%s is %s in go.mod and %s in hack/tools/go.mod: `go get` the newer in both", module, version, other)
		}
	}
}

func requirements(t *testing.T, dir string) map[string]string {
	t.Helper()
	root, err := stack.RepoRoot()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(root, dir, "go.mod")
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := modfile.Parse(path, content, nil)
	if err != nil {
		t.Fatal(err)
	}
	versions := map[string]string{}
	for _, require := range file.Require {
		versions[require.Mod.Path] = require.Mod.Version
	}
	return versions
}
