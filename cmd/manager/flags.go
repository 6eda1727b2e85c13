package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/logs"
	logsv1 "k8s.io/component-base/logs/api/v1"
	_ "k8s.io/component-base/logs/json/register"
	"sigs.k8s.io/cluster-api/util/flags"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/features"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/version"
)

// settings holds the flags. They are CAPZ's, so that its Deployment's arguments keep working.
type settings struct {
	controllers controllers.Options
	diagnostics flags.ManagerOptions
	logging     *logsv1.LoggingConfiguration

	leaderElect                               bool
	leaseNamespace                            string
	leaseDuration, renewDeadline, retryPeriod time.Duration
	healthAddress, profilerAddress            string
	webhookHost, webhookCertDir               string
	webhookPort                               int
	qps                                       float32
	burst                                     int
}

func parseFlags(args []string) (*settings, error) {
	s := &settings{logging: logs.NewOptions()}
	c := &s.controllers
	fs := pflag.NewFlagSet("manager", pflag.ExitOnError)
	fs.SetNormalizeFunc(cliflag.WordSepNormalizeFunc)
	logsv1.AddFlags(s.logging, fs)
	flags.AddManagerOptions(fs, &s.diagnostics)
	fs.AddGoFlagSet(flag.CommandLine)

	fs.StringVar(&c.Namespace, "namespace", "", "Serve only this namespace.")
	fs.StringVar(&c.WatchFilter, "watch-filter", "", "Serve only objects whose label cluster.x-k8s.io/watch-filter has this value.")
	fs.DurationVar(&c.SyncPeriod, "sync-period", time.Hour, "How often to reconcile every object although nothing has changed.")
	fs.IntVar(&c.ClusterConcurrency, "azurecluster-concurrency", 10, "AzureClusters to reconcile at once.")
	fs.IntVar(&c.MachineConcurrency, "azuremachine-concurrency", 10, "AzureMachines to reconcile at once.")
	fs.IntVar(&c.PoolConcurrency, "azuremachinepool-concurrency", 10, "AzureMachinePools to reconcile at once.")
	fs.IntVar(&c.PoolMachineConcurrency, "azuremachinepoolmachine-concurrency", 10, "AzureMachinePoolMachines to reconcile at once.")
	fs.BoolVar(&s.leaderElect, "leader-elect", false, "Run the controllers only while holding the lease.")
	fs.StringVar(&s.leaseNamespace, "leader-election-namespace", "", "Namespace of the lease. The default is the pod's.")
	fs.DurationVar(&s.leaseDuration, "leader-elect-lease-duration", 15*time.Second, "How long others wait for a silent leader.")
	fs.DurationVar(&s.renewDeadline, "leader-elect-renew-deadline", 10*time.Second, "How long the leader tries to renew before it stops.")
	fs.DurationVar(&s.retryPeriod, "leader-elect-retry-period", 2*time.Second, "How long to wait between tries for the lease.")
	fs.StringVar(&s.healthAddress, "health-addr", ":9440", "Address of /healthz and /readyz.")
	fs.StringVar(&s.profilerAddress, "profiler-address", "", "Address of pprof. Off if empty.")
	fs.StringVar(&s.webhookHost, "webhook-host", "", "Address that the webhooks listen on. The default is all.")
	fs.IntVar(&s.webhookPort, "webhook-port", 9443, "Port of the webhooks. 0 turns them off.")
	fs.StringVar(&s.webhookCertDir, "webhook-cert-dir", "/tmp/k8s-webhook-server/serving-certs/", "Directory with the webhooks' tls.crt and tls.key.")
	fs.Float32Var(&s.qps, "kube-api-qps", -1, "Requests per second to the API server. Negative leaves it to the server's own fairness.")
	fs.IntVar(&s.burst, "kube-api-burst", 100, "Requests to the API server in a burst.")
	catalog := fs.String("catalog-configmap", "capaso-catalog", "ConfigMap of sizes and regions, as NAMESPACE/NAME, or NAME in $POD_NAMESPACE. It need not exist.")
	fs.BoolFunc("version", "Print the version and exit.", func(string) error {
		fmt.Println("manager version", version.String())
		os.Exit(0)
		return nil
	})
	fs.Func("feature-gates", "MachinePool (default true), EdgeZone, APIServerILB and LiveTags, as Name=true,Name=false.", features.New(&c.Specs).Set)
	disabled := fs.StringSlice("disable-controllers-or-webhooks", nil, "Any of DisableASOSecretController and DisableAzureJSONMachineController.")

	// These tune CAPZ's own Azure calls and polling, and the manager has neither.
	for _, name := range []string{"debouncing-timer", "reconcile-timeout", "service-reconcile-timeout", "api-call-timeout", "reconciler-requeue", "bootstrap-config-gvk"} {
		fs.String(name, "", "")
		if err := fs.MarkDeprecated(name, "it has no effect"); err != nil {
			return nil, err
		}
	}
	fs.Bool("enable-tracing", false, "")
	if err := errors.Join(fs.MarkDeprecated("enable-tracing", "set OTEL_EXPORTER_OTLP_ENDPOINT instead"), fs.Parse(args)); err != nil {
		return nil, err
	}

	c.Specs.SubscriptionID = os.Getenv("AZURE_SUBSCRIPTION_ID")
	c.Catalog.Namespace, c.Catalog.Name = os.Getenv("POD_NAMESPACE"), *catalog
	if namespace, name, found := strings.Cut(*catalog, "/"); found || *catalog == "" {
		c.Catalog.Namespace, c.Catalog.Name = namespace, name
	}
	return s, disable(c, *disabled)
}

func disable(c *controllers.Options, names []string) error {
	for _, name := range names {
		switch name {
		case "DisableASOSecretController":
			c.NoASOSecrets = true
		case "DisableAzureJSONMachineController":
			c.NoMachineCloudConfig = true
		default:
			return fmt.Errorf("--disable-controllers-or-webhooks: %q is neither DisableASOSecretController nor DisableAzureJSONMachineController", name)
		}
	}
	return nil
}
