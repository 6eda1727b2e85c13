// Command manager runs the controllers and webhooks of cluster-api-provider-aso.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	logsv1 "k8s.io/component-base/logs/api/v1"
	"k8s.io/klog/v2"
	"sigs.k8s.io/cluster-api/util/flags"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/controllers"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/webhooks"
)

// leaseName is CAPZ's, so that the two never run at once in one namespace.
const leaseName = "controller-leader-election-capz"

// The diagnostics endpoint checks its callers.
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

// gcPercent is half of Go's default. The heap is mostly the cache, and the manager is mostly idle, so memory is dearer than CPU.
const gcPercent = 50

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if err := run(ctrl.SetupSignalHandler(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "manager:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	s, err := parseFlags(args)
	if err != nil {
		return err
	}
	if err := logsv1.ValidateAndApply(s.logging, nil); err != nil {
		return err
	}
	ctrl.SetLogger(klog.Background())

	stopTracing, err := startTracing(ctx)
	if err != nil {
		return err
	}
	defer stopTracing()

	mgr, err := newManager(s)
	if err != nil {
		return err
	}
	ready := healthz.Ping
	if s.webhookPort > 0 {
		ready = mgr.GetWebhookServer().StartedChecker()
		if err := webhooks.Setup(mgr, s.controllers.Specs); err != nil {
			return err
		}
	}
	if err := errors.Join(
		controllers.Setup(ctx, mgr, s.controllers),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("webhooks", ready),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(s *settings) (ctrl.Manager, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return nil, err
	}
	config.UserAgent, config.QPS, config.Burst = "capaso-manager", s.qps, s.burst
	// The API server would warn on every object that our finalizers, whose names are CAPZ's, have no path.
	config.WarningHandlerWithContext = ctrllog.NewKubeAPIWarningLogger(ctrllog.KubeAPIWarningLoggerOptions{Deduplicate: true})
	tlsOptions, metricsOptions, err := flags.GetManagerOptions(s.diagnostics)
	if err != nil {
		return nil, err
	}

	// Setting up the cache would fail on the first missing CRD, and say less.
	scheme := kinds.NewScheme()
	direct, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return nil, err
	}
	if missing, pattern, err := kinds.Missing(direct.RESTMapper()); err != nil {
		return nil, err
	} else if len(missing) > 0 {
		return nil, fmt.Errorf("these ASO CRDs are missing, or too old: %s; run ASO %s or later, and add to its flag --crd-pattern='%s'",
			strings.Join(missing, ", "), kinds.ASOVersion, pattern)
	}

	return ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         controllers.CacheOptions(s.controllers),
		Metrics:                       *metricsOptions,
		HealthProbeBindAddress:        s.healthAddress,
		PprofBindAddress:              s.profilerAddress,
		LeaderElection:                s.leaderElect,
		LeaderElectionID:              leaseName,
		LeaderElectionNamespace:       s.leaseNamespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &s.leaseDuration,
		RenewDeadline:                 &s.renewDeadline,
		RetryPeriod:                   &s.retryPeriod,
		WebhookServer: webhook.NewServer(webhook.Options{
			Host: s.webhookHost, Port: s.webhookPort, CertDir: s.webhookCertDir, TLSOpts: tlsOptions,
		}),
	})
}
