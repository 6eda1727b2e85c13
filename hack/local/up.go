package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

func up(ctx context.Context, s *stack.Stack, out *console) error {
	sample := filepath.Join(s.Dir, "cluster.yaml")
	if err := writeSample(sample); err != nil {
		return err
	}
	out.step("Use it from another terminal. Ctrl-C here stops it, and its state is lost")
	fmt.Printf(`
   export KUBECONFIG=%q
   export PATH="$PATH":%q
   kubectl apply -f %q
   kubectl get clusters,machines
`, s.Kubeconfig, filepath.Dir(s.Kubectl), sample)
	<-ctx.Done()
	fmt.Println("\nStopping the stack.")
	return nil
}

// writeSample writes the default template, ready for this stack.
func writeSample(path string) error {
	objects, err := stack.Flavor{Namespace: namespace, Name: "sample"}.Render()
	if err != nil {
		return err
	}
	if objects, err = stack.Adapt(namespace, objects...); err != nil {
		return err
	}
	var documents []byte
	for _, obj := range objects {
		document, err := yaml.Marshal(obj)
		if err != nil {
			return err
		}
		documents = fmt.Appendf(documents, "---\n%s", document)
	}
	return os.WriteFile(path, documents, 0o600)
}
