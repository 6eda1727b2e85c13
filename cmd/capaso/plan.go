package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/manifest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/plan"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
)

// maxComment leaves room under GitHub's limit of 65,536 characters.
const maxComment = 60_000

var actionStyles = map[plan.Action]struct {
	// sign starts the line. A diff block shows "-" in red, "+" in green and "!" in orange.
	sign, summary string
	colour        colour
}{
	plan.Refuse: {"!", "refused", red}, plan.Delete: {"-", "to delete", red}, plan.Roll: {"!", "to roll", yellow},
	plan.Update: {"~", "to update", yellow}, plan.Create: {"+", "to create", green},
	plan.Unknown: {"?", "unknown", yellow}, plan.Skip: {"#", "skipped", faint},
}

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [--from FILE|DIR] -f FILE|DIR|-",
		Short: "Show what a change will create, update, roll, delete or refuse",
		Long: `Shows what applying manifests will do in Azure: compared with the files in --from, or else with the management cluster.

The exit code is 0 if nothing changes, 2 if something does, 3 if any of it is refused, and 1 for an error.`,
		Example: `  capaso plan -f clusters/prod/
  capaso plan --from main/clusters -f pr/clusters -o markdown`,
		Args: cobra.NoArgs,
	}
	files, format, options, cluster := filesFlag(cmd), outputFlag(cmd, "text", "markdown", "json"), managerFlags(cmd), connectionFlags(cmd)
	from := cmd.Flags().StringArray("from", nil, "The manifests that are running now; may be repeated")
	live := plan.Live{}
	cmd.Flags().StringVarP(&cluster.namespace, "namespace", "n", "", "The namespace of objects that name none")
	cmd.Flags().StringVar(&live.ManagerNamespace, "manager-namespace", managerNamespace, "The namespace of the catalog's ConfigMap")
	cmd.Flags().BoolVar(&live.Prune, "prune", false, "Plan to delete a Cluster's machines, deployments and pools that the files lack")
	vnetFlag(cmd, options)
	for _, name := range []string{"prune", "kubeconfig", "context"} {
		cmd.MarkFlagsMutuallyExclusive("from", name)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var p *plan.Plan
		if len(*from) > 0 {
			p, err = planFiles(cmd, *from, *files, cmp.Or(cluster.namespace, "default"), *options)
		} else if live.Client, _, err = cluster.connect(); err == nil {
			p, err = planLive(cmd, live, *files, cluster.namespace, *options)
		}
		if err == nil {
			err = printPlan(cmd.OutOrStdout(), p, *format)
		}
		switch {
		case err != nil:
			return err
		case p.Count(plan.Refuse) > 0:
			return exitRefused
		case p.Changed():
			return exitChanges
		}
		return nil
	}
	return cmd
}

func planFiles(cmd *cobra.Command, from, to []string, namespace string, options render.Options) (*plan.Plan, error) {
	if slices.Contains(from, manifest.Stdin) && slices.Contains(to, manifest.Stdin) {
		return nil, errors.New("only one of --from and -f can be standard input")
	}
	before, beforeErr := readSet(cmd, from, namespace)
	after, afterErr := readSet(cmd, to, namespace)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	if len(before.Objects)+len(after.Objects) == 0 {
		return nil, errNoManifests
	}
	return plan.Between(before, after, options), nil
}

func planLive(cmd *cobra.Command, live plan.Live, files []string, namespace string, options render.Options) (*plan.Plan, error) {
	set, err := readSet(cmd, files, namespace)
	if err != nil {
		return nil, err
	}
	if len(set.Objects) == 0 {
		return nil, errNoManifests
	}
	return live.Plan(cmd.Context(), set, options)
}

func printPlan(w io.Writer, p *plan.Plan, format string) error {
	if format == "json" {
		return printJSON(w, p)
	}
	out := newPrinter(w)
	for _, change := range p.Changes {
		style, action, times := actionStyles[change.Action], string(change.Action), ""
		if style.colour == red {
			action = strings.ToUpper(action)
		}
		if change.Count > 1 || change.Action == plan.Roll {
			times = fmt.Sprintf(" x%d", change.Count)
		}
		out.line(style.colour, "%s %-7s %s %s%s  [%s]", style.sign, action, change.Kind, change.Name, times, change.Owner)
		for _, detail := range change.Details {
			out.line(normal, "          %s", detail)
		}
	}
	for _, note := range p.Notes {
		out.line(faint, "# Note: %s", note)
	}
	if format == "markdown" {
		out.terminal = false
		_, err := io.WriteString(w, markdown(p, out.String()))
		return err
	}
	out.line(normal, "%s", summary(p))
	return out.flush()
}

func summary(p *plan.Plan) string {
	var parts []string
	for _, action := range plan.Actions {
		if count := p.Count(action); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, actionStyles[action].summary))
		}
	}
	if !p.Changed() {
		parts = append([]string{"no changes in Azure"}, parts...)
	}
	return "Plan: " + strings.Join(parts, ", ") + "."
}

// markdown keeps all that users wrote inside a code block. No line of that starts with their text, so none can end it.
func markdown(p *plan.Plan, body string) string {
	text := "### " + summary(p) + "\n"
	if count := p.Count(plan.Delete); count > 0 {
		text += fmt.Sprintf("\n> [!CAUTION]\n> **This deletes Azure resources: %d.**\n", count)
	}
	if len(body) > maxComment {
		body = body[:strings.LastIndexByte(body[:maxComment], '\n')+1] + "# Cut here, to fit in a comment. Run capaso plan to see the rest.\n"
	}
	if body != "" {
		text += "\n```diff\n" + body + "```\n"
	}
	return text
}
