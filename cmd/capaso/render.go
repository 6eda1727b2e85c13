package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

// These annotate render's output. The real objects do not have them.
const (
	ownerAnnotation  = "capaso/owner"
	countAnnotation  = "capaso/count"
	writesAnnotation = "capaso/writes"
)

var errNoManifests = errors.New("the input has no object of Cluster API or of this provider")

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render -f FILE|DIR|-",
		Short: "Show the ASO objects that manifests will become",
		Long:  "Shows, offline, the ASO objects that manifests will become. Values known only later are marked, and secrets never appear.",
		Example: `  capaso render -f cluster.yaml
  capaso render -f clusters/prod/ -o yaml
  clusterctl generate cluster prod | capaso render -f -`,
		Args: cobra.NoArgs,
	}
	files, format, options := filesFlag(cmd), outputFlag(cmd, "table", "yaml", "json"), managerFlags(cmd)
	namespace := cmd.Flags().StringP("namespace", "n", "default", "The namespace of objects that name none")
	vnetFlag(cmd, options)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		set, err := readSet(cmd, *files, *namespace)
		if err != nil {
			return err
		}
		if len(set.Objects) == 0 {
			return errNoManifests
		}
		var faults []render.Fault
		for _, o := range set.Sorted() {
			faults = append(faults, o.Admit(nil, options.Options)...)
		}
		result := set.Render(*options)
		if err := joinFaults(append(faults, result.Faults...)); err != nil {
			return err
		}
		notes := newPrinter(cmd.ErrOrStderr())
		for _, note := range slices.Compact(result.Notes) {
			notes.line(faint, "Note: %s", note)
		}
		return errors.Join(printResources(cmd.OutOrStdout(), result.Owners, *format), notes.flush())
	}
	return cmd
}

// joinFaults drops repeats: the webhooks and the controllers find many of the same.
func joinFaults(faults []render.Fault) error {
	var distinct []error
	for i, fault := range faults {
		if slices.Index(faults, fault) == i {
			distinct = append(distinct, fault)
		}
	}
	return errors.Join(distinct...)
}

func printResources(out io.Writer, owners []*render.Owner, format string) error {
	table, seen := newPrinter(out), map[string]bool{}
	table.row(normal, "OWNER", "KIND", "AZURE NAME", "COUNT", "WRITES")
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}}
	for _, owner := range owners {
		for i, resource := range slices.Concat(owner.Resources, owner.Each) {
			// Machines share their availability set.
			key := owner.Namespace + "/" + resource.ObjectName
			if seen[key] && resource.ObjectName != render.Later {
				continue
			}
			seen[key] = true
			count, writes := "1", "always"
			if i >= len(owner.Resources) {
				count = strconv.Itoa(owner.Replicas)
			}
			if resource.Borrowed {
				writes = "never"
			} else if resource.Sealed {
				writes = "once"
			}
			table.row(normal, owner.Kind+"/"+owner.Name, resource.Kind.Kind, resource.Name(), count, writes)
			obj := resource.Manifest(owner.Namespace, owner.Cluster)
			annotations := obj.GetAnnotations()
			annotations[ownerAnnotation], annotations[countAnnotation], annotations[writesAnnotation] = owner.Kind+"/"+owner.Name, count, writes
			obj.SetAnnotations(annotations)
			list.Items = append(list.Items, *obj)
		}
	}
	switch format {
	case "table":
		return table.flush()
	case "json":
		return printJSON(out, list)
	}
	for _, item := range list.Items {
		text, err := yaml.Marshal(item.Object)
		if err == nil {
			_, err = fmt.Fprintf(out, "---\n%s", text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
