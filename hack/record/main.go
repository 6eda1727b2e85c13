// Command record brings up the clusters of a manifest on the local stack, and saves a snapshot for the tests of
// stored formats: the namespace as objects.yaml, and Azure as azure.json. A released format's is never made again.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

const namespace = "recorded"

func main() {
	manager := flag.String("manager", "", "A manager's binary, such as a release's. By default today's is built.")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: record [-manager BINARY] FOLDER, which holds manifest.yaml and gets the snapshot")
	}
	if err := record(context.Background(), flag.Arg(0), *manager); err != nil {
		log.Fatal(err)
	}
}

func record(ctx context.Context, dir, manager string) error {
	manifest, err := os.ReadFile(filepath.Join(dir, "manifest.yaml"))
	if err != nil {
		return err
	}
	given, err := stack.Decode(manifest)
	if err != nil {
		return err
	}
	s, err := stack.Start(ctx, stack.Options{ManagerBinary: manager})
	if err != nil {
		return err
	}
	defer s.Stop()
	for _, obj := range given {
		if obj.GetKind() == clusterv1.ClusterKind {
			err = errors.Join(err, s.ServeWorkload(ctx, namespace, obj.GetName()))
		}
	}
	if err := errors.Join(err, s.ApplyObjects(ctx, namespace, given...)); err != nil {
		return err
	}

	var objects []unstructured.Unstructured
	requests := 0
	if err := wait.PollUntilContextTimeout(ctx, 10*time.Second, 5*time.Minute, false, func(ctx context.Context) (_ bool, err error) {
		before := requests
		objects, err = list(ctx, s.Client)
		requests = len(s.Cloud.Requests(""))
		return requests == before && !slices.ContainsFunc(objects, unready), err
	}); err != nil {
		return fmt.Errorf("waiting until all is ready and ASO is quiet: %w", err)
	}
	return errors.Join(saveObjects(filepath.Join(dir, "objects.yaml"), objects), saveAzure(filepath.Join(dir, "azure.json"), s.Cloud))
}

func ours(obj unstructured.Unstructured) bool {
	return obj.GroupVersionKind().Group == infrav1.GroupVersion.Group
}

func unready(obj unstructured.Unstructured) bool {
	ready, _, _ := unstructured.NestedBool(obj.Object, "status", "ready")
	return ours(obj) && !ready
}

// list leaves out the identity and the Secrets that a test brings itself.
func list(ctx context.Context, c client.Reader) (objects []unstructured.Unstructured, _ error) {
	all := append(kinds.ASO(), schema.GroupVersionKind{Version: "v1", Kind: "Secret"})
	for _, kind := range []string{"Cluster", "Machine", "MachinePool"} {
		all = append(all, clusterv1.GroupVersion.WithKind(kind), infrav1.GroupVersion.WithKind("Azure"+kind))
	}
	for _, kind := range append(all, infrav1.GroupVersion.WithKind("AzureMachinePoolMachine")) {
		items := &unstructured.UnstructuredList{}
		items.SetGroupVersionKind(kind)
		if err := c.List(ctx, items, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
		objects = append(objects, items.Items...)
	}
	return slices.DeleteFunc(objects, func(obj unstructured.Unstructured) bool {
		return obj.GetKind() == "Secret" && metav1.GetControllerOf(&obj) == nil
	}), nil
}

func saveObjects(file string, objects []unstructured.Unstructured) error {
	var documents []string
	for _, obj := range objects {
		for _, field := range []string{"managedFields", "resourceVersion", "namespace", "creationTimestamp", "generation"} {
			unstructured.RemoveNestedField(obj.Object, "metadata", field)
		}
		if !ours(obj) {
			delete(obj.Object, "status")
		}
		text, err := yaml.Marshal(obj.Object)
		if err != nil {
			return err
		}
		documents = append(documents, string(text))
	}
	return os.WriteFile(file, []byte(strings.Join(documents, "---\n")), 0o644)
}

// saveAzure writes a line for each resource.
func saveAzure(file string, cloud *azuresim.Cloud) error {
	var lines []string
	for _, id := range cloud.IDs("") {
		body, _ := cloud.Get(id)
		text, err := json.Marshal(body)
		if err != nil {
			return err
		}
		lines = append(lines, fmt.Sprintf("%q:%s", id, text))
	}
	return os.WriteFile(file, []byte("{\n"+strings.Join(lines, ",\n")+"\n}\n"), 0o644)
}
