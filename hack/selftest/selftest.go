// Package selftest checks, in one new resource group, the assumptions about Azure that the simulator cannot settle.
// It needs a management cluster whose manager has the feature gate LiveTags.
package selftest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The checks, in the order of the table.
const (
	WriteBlock = "write block"
	TagsOnly   = "tags-only write"
	Merge      = "merge on a subnet and a load balancer"
	Instance   = "instance object"
	Flexible   = "Flexible set with no profile"
	NVMeSize   = "v6 size"
	WholeLife  = "a cluster's whole life"
)

// Test is one run.
type Test struct {
	Client client.WithWatch
	Account
	// Name is that of the resource group, the namespace and the cluster. None may exist.
	Name string
	// Patience limits each wait.
	Patience time.Duration
	Say      func(format string, args ...any)
}

// Result is what came of one check.
type Result struct {
	Check string
	// Err is nil if the assumption holds.
	Err error
}

var errNotRun = errors.New("not run")

// Run makes the group, runs the checks, and deletes the group, also once ctx has ended. The error is about that deletion.
func (t *Test) Run(ctx context.Context) (results []Result, _ error) {
	r := newRig(t)
	up := r.bringUp(ctx)
	for _, check := range []struct {
		name string
		run  func(context.Context) error
	}{
		{WriteBlock, r.writeBlock}, {TagsOnly, r.tagsOnly}, {Merge, r.merge}, {Instance, r.instanceObject},
		{Flexible, r.flexibleSet}, {NVMeSize, r.nvmeSize}, {WholeLife, r.takeDown},
	} {
		result := Result{check.name, errNotRun}
		switch {
		case ctx.Err() != nil:
		case up == nil:
			t.Say("Checking: %s", check.name)
			if err := check.run(ctx); ctx.Err() == nil {
				result.Err = err
			}
		case check.name == WholeLife:
			result.Err = up
		}
		results = append(results, result)
	}
	t.Say("Deleting the resource group %s", t.Name)
	if err := r.deleteGroup(context.WithoutCancel(ctx)); err != nil {
		return results, fmt.Errorf("the group may still exist; run az group delete --subscription %s --name %s: %w", t.SubscriptionID, t.Name, err)
	}
	return results, nil
}

// Table returns the results as Markdown, without the account's IDs.
func (t *Test) Table(results []Result) string {
	clean := strings.NewReplacer(t.SubscriptionID, "<subscription>", t.TenantID, "<tenant>", t.ClientID, "<client>", "\n", "; ", "|", `\|`)
	table := "| Assumption | Result | Detail |\n|---|---|---|\n"
	for _, result := range results {
		verdict, detail := "holds", ""
		if errors.Is(result.Err, errNotRun) {
			verdict = errNotRun.Error()
		} else if result.Err != nil {
			verdict, detail = "FAILED", clean.Replace(result.Err.Error())
		}
		table += fmt.Sprintf("| %s | %s | %s |\n", result.Check, verdict, detail)
	}
	return table
}
