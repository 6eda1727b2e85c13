package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/selftest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

// runSelfTest returns the table. step is told of each step as it begins, with the IDs of the group's providers.
func (f *fixture) runSelfTest(ctx context.Context, step func(step, compute, network string)) string {
	f.t.Helper()
	name := "self" + f.namespace
	providers := f.account + "/resourceGroups/" + name + "/providers/"
	// An operation that ends at once would be over before the block is on.
	f.Cloud.SetLatency(providers+azuresim.TypeVM+"/first", azuresim.Latency{Compute: 10 * time.Second})
	test := &selftest.Test{
		Client: f.Client, Name: name, Patience: patience,
		Account: selftest.Account{SubscriptionID: f.subscription, TenantID: stack.TenantID, ClientID: f.clientID() + "-self", ClientSecret: clientSecret, Location: "eastus"},
		Say: func(format string, args ...any) {
			step(fmt.Sprintf(format, args...), providers+"Microsoft.Compute", providers+"Microsoft.Network")
		},
	}
	results, err := test.Run(ctx)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(f.Cloud.IDs(f.account)).To(BeEmpty())
	table := test.Table(results)
	f.t.Log("\n" + table)
	f.Expect(table).NotTo(Or(ContainSubstring(f.subscription), Satisfy(holdsSecret)))
	return table
}

func testSelfTest(t *testing.T) {
	t.Parallel()
	refusal := func(prefix, resourceType, method string) azuresim.Fault {
		return azuresim.Fault{Prefix: prefix, Type: resourceType, Method: method, Status: 400, Code: "AssumptionBroken"}
	}
	type breakage struct {
		check, cause string
		apply        func(cloud *azuresim.Cloud, compute, network string) func()
	}
	// Each run breaks some assumptions, and the checks of the others must hold.
	runs := map[string][]breakage{
		"Some": {
			{selftest.WriteBlock, "did not follow", func(cloud *azuresim.Cloud, compute, _ string) func() {
				return cloud.Inject(azuresim.Fault{Prefix: compute, Type: azuresim.TypeVM, Polls: true, Status: 404, Code: "OperationPreempted"})
			}},
			{selftest.Merge, "Microsoft.Storage", func(cloud *azuresim.Cloud, _, network string) func() {
				return cloud.Hide(network, "properties.serviceEndpoints")
			}},
			{selftest.Flexible, "AssumptionBroken", func(cloud *azuresim.Cloud, compute, _ string) func() {
				return cloud.Inject(refusal(compute, azuresim.TypeScaleSet, "PUT"))
			}},
			{selftest.WholeLife, "AssumptionBroken", func(cloud *azuresim.Cloud, _, network string) func() {
				return cloud.Inject(refusal(network, azuresim.TypeLoadBalancer, "DELETE"))
			}},
		},
		"TheOthers": {
			{selftest.TagsOnly, "InvalidParameter", func(cloud *azuresim.Cloud, compute, _ string) func() { return cloud.ReplaceOnPut(compute) }},
			{selftest.Instance, "AssumptionBroken", func(cloud *azuresim.Cloud, compute, _ string) func() {
				return cloud.Inject(refusal(compute+"/virtualMachineScaleSets/uniform/virtualMachines/9999", "", "GET"))
			}},
			{selftest.NVMeSize, "AssumptionBroken", func(cloud *azuresim.Cloud, compute, _ string) func() {
				return cloud.Inject(refusal(compute+"/virtualMachines/nvme", "", "PUT"))
			}},
		},
	}
	for name, broken := range runs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, mend := newSerialFixture(t, alone), func() {}
			table := f.runSelfTest(f.ctx, func(step, compute, network string) {
				mend()
				for _, b := range broken {
					// The write block is judged by the making of the first VM.
					if strings.HasSuffix(step, b.check) || (b.check == selftest.WriteBlock && strings.HasPrefix(step, "Making")) {
						mend = b.apply(f.Cloud, compute, network)
					}
				}
			})
			for _, b := range broken {
				f.Expect(table).To(MatchRegexp(`\| %s \| FAILED \| .*%s`, b.check, b.cause))
			}
			f.Expect(strings.Count(table, "| holds |")).To(Equal(7 - len(broken)))
		})
	}

	t.Run("Interrupted", func(t *testing.T) {
		t.Parallel()
		f := newSerialFixture(t, alone)
		ctx, interrupt := context.WithCancel(f.ctx)
		go func() {
			defer interrupt()
			for len(f.Cloud.IDs(f.account)) < 3 && ctx.Err() == nil {
				time.Sleep(100 * time.Millisecond)
			}
		}()
		f.Expect(strings.Count(f.runSelfTest(ctx, func(_, _, _ string) {}), "| not run |")).To(Equal(7))
		f.Consistently(func() []string { return f.Cloud.IDs(f.account) }).Should(BeEmpty())
	})
}
