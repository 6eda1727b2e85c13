// Package spectest holds the checks that the tests of several kinds share.
package spectest

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// OwnFiles returns the repository's files that match a pattern, which starts at its root.
func OwnFiles(t testing.TB, pattern string) []string {
	t.Helper()
	root, err := stack.RepoRoot()
	if err != nil {
		t.Fatal(err)
	}
	return glob(t, root, pattern)
}

// ReferenceFiles returns the outside data's files that match a pattern, to check on top of [OwnFiles].
// A fresh clone has none.
func ReferenceFiles(t testing.TB, pattern string) []string {
	t.Helper()
	dir := os.Getenv("CAPASO_REFERENCE_DIR")
	if dir == "" {
		return nil
	}
	return glob(t, dir, pattern)
}

func glob(t testing.TB, dir, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no file matches %s in %s (error: %v)", pattern, dir, err)
	}
	return files
}

// Read returns the objects in a YAML file.
func Read(t testing.TB, file string) []*unstructured.Unstructured {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	objects, err := stack.Decode(content)
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return objects
}

// OfKind returns the objects whose kind is the name of T.
func OfKind[T any](t testing.TB, objects []*unstructured.Unstructured) []*T {
	t.Helper()
	var found []*T
	for _, obj := range objects {
		if obj.GetKind() != reflect.TypeFor[T]().Name() {
			continue
		}
		typed := new(T)
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed); err != nil {
			t.Fatalf("%s %s: %v", obj.GetKind(), obj.GetName(), err)
		}
		found = append(found, typed)
	}
	return found
}
