package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/bench/measure"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/process"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

var latency = azuresim.Latency{Operation: 3 * time.Second, Quick: 3 * time.Second, Compute: 10 * time.Second, RetryAfter: time.Second}

// submitters is how many objects are created or deleted at once.
const submitters = 16

// rig is the stack on which everything is measured.
type rig struct {
	settings
	*stack.Stack
	// admin has every right on the API server.
	admin    *http.Client
	audit    measure.AuditLog
	ports    process.Ports
	profiler process.Port
	sshKey   string
}

// measureRuns returns what it has measured even with an error.
func (r *rig) measureRuns(ctx context.Context) (result, error) {
	measured := result{Scenario: r.scenario, Cores: runtime.NumCPU()}
	say("Measuring %s", r.describe())
	for number := 1; number <= r.runs; number++ {
		contenders := []func() error{func() error { return r.run(ctx, fmt.Sprint("provider", number), &measured.Provider, r.runProvider) }}
		if r.baseline {
			contenders = append(contenders, func() error { return r.run(ctx, fmt.Sprint("baseline", number), &measured.Baseline, r.runBaseline) })
		}
		// The two take turns to go first, so that neither always meets the warmer API server.
		if number%2 == 0 {
			slices.Reverse(contenders)
		}
		for _, contend := range contenders {
			if err := contend(); err != nil {
				return measured, err
			}
		}
	}
	return measured, nil
}

func (r *rig) start(ctx context.Context) (err error) {
	if err := r.ports.Reserve(&r.profiler); err != nil {
		return err
	}
	options := stack.Options{
		Dir: filepath.Join(r.out, "logs"), Scheme: kinds.NewScheme(), AuditLog: true,
		CloudOptions: azuresim.Options{Latency: latency}, ASOEnv: r.asoEnv, ManagerEnv: r.managerEnv,
	}
	if r.profile {
		options.ManagerArgs = []string{"--profiler-address=" + r.profiler.Addr()}
	}
	if r.Noise > 0 {
		options.ASOEnv = append(options.ASOEnv, "AZURE_TARGET_NAMESPACES="+benchNamespace+","+troubledNamespace)
	}
	if r.Stack, err = stack.Start(ctx, options); err != nil {
		return err
	}
	r.audit.Path = r.AuditLogPath
	if r.admin, err = rest.HTTPClientFor(r.Config); err != nil {
		r.Stop()
	}
	return err
}

// prepare sets up what all runs share.
func (r *rig) prepare(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	if r.sshKey, err = newSSHKey(); err != nil {
		return err
	}
	if err := r.createTenant(ctx, benchNamespace); err != nil {
		return err
	}
	if r.Noise > 0 {
		say("Creating %d unrelated objects", r.Noise)
		if err := errors.Join(r.Client.Create(ctx, newNamespace(noiseNamespace)), r.create(ctx, noise(r.Noise))); err != nil {
			return err
		}
	}
	if r.Limits {
		r.Cloud.LimitRequests("")
	}
	if r.Failing {
		return r.addTroubledClusters(ctx)
	}
	return nil
}

func (r *rig) createTenant(ctx context.Context, namespace string) error {
	return errors.Join(r.Client.Create(ctx, newNamespace(namespace)), r.create(ctx, tenant(namespace)))
}

// addTroubledClusters brings up two clusters, breaks Azure for them, and asks for machines that can never come.
func (r *rig) addTroubledClusters(ctx context.Context) error {
	say("Creating a failing and a throttled cluster")
	if err := r.createTenant(ctx, troubledNamespace); err != nil {
		return err
	}
	watched, stop, err := r.watch(ctx, troubledNamespace)
	if err != nil {
		return err
	}
	defer stop()
	clusters := r.newClusters(troubledNamespace, troubledNamespace, 2)
	if err := r.create(ctx, gather(clusters, cluster.objects)); err != nil {
		return err
	}
	if _, err := await(ctx, len(clusters), provisionedClusters(watched)); err != nil {
		return err
	}
	r.Cloud.Inject(azuresim.Fault{Prefix: clusters[0].groupID()})
	r.Cloud.Inject(azuresim.Fault{Prefix: clusters[1].groupID(), Status: http.StatusTooManyRequests, RetryAfter: 30 * time.Second})
	return r.create(ctx, gather(clusters, cluster.machineObjects))
}

// run has one contender go through its phases.
func (r *rig) run(ctx context.Context, name string, runs *[]*run, contender func(context.Context, *run, cache.Cache) error) error {
	watched, stop, err := r.watch(ctx, benchNamespace)
	if err != nil {
		return err
	}
	defer stop()
	current := &run{Name: name}
	*runs = append(*runs, current)
	if err := contender(ctx, current, watched); err != nil {
		return fmt.Errorf("%s: %w; the logs are in %s", name, err, r.Dir)
	}
	return nil
}

// watch returns a cache of a namespace.
func (r *rig) watch(ctx context.Context, namespace string) (cache.Cache, context.CancelFunc, error) {
	watched, err := cache.New(r.Config, cache.Options{
		Scheme: r.Client.Scheme(), DefaultNamespaces: map[string]cache.Config{namespace: {}},
		DefaultTransform: cache.TransformStripManagedFields(), DefaultUnsafeDisableDeepCopy: new(true),
	})
	if err != nil {
		return nil, nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	go func() { _ = watched.Start(ctx) }() // A cache that has not started fails every read.
	watched.WaitForCacheSync(ctx)
	return watched, stop, nil
}

// settle waits until neither the manager nor ASO has done anything for a moment, so that work which follows
// readiness is counted with its phase. Failing clusters are never quiet, so it gives up without an error.
func (r *rig) settle(ctx context.Context) error {
	limit := 2 * time.Minute
	if r.Failing {
		limit = 5 * time.Second
	}
	last := -1
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(750 * time.Millisecond) {
		manager, managerErr := measure.ReadWork(ctx, r.Manager.MetricsURL)
		aso, asoErr := measure.ReadWork(ctx, r.ASO.MetricsURL)
		if err := errors.Join(managerErr, asoErr); err != nil {
			return err
		}
		total := manager.Total() + aso.Total()
		if total == last && manager.Pending+aso.Pending == 0 && len(manager.Reconciles) > 0 && len(aso.Reconciles) > 0 {
			break
		}
		last = total
	}
	return nil
}

func (r *rig) create(ctx context.Context, objects []client.Object) error {
	return each(ctx, objects, func(ctx context.Context, obj client.Object) error { return r.Client.Create(ctx, obj) })
}

func (r *rig) remove(ctx context.Context, objects []client.Object) error {
	return each(ctx, objects, func(ctx context.Context, obj client.Object) error { return r.Client.Delete(ctx, obj) })
}

func each(ctx context.Context, objects []client.Object, do func(context.Context, client.Object) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(submitters)
	for _, obj := range objects {
		group.Go(func() error { return do(ctx, obj) })
	}
	return group.Wait()
}

// counter counts in memory, so it can be asked often.
type counter func(context.Context) (int, error)

// await returns how far the count has come when it reaches want, or when ctx ends.
func await(ctx context.Context, want int, count counter) (reached int, err error) {
	err = wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		now, err := count(ctx)
		if err == nil {
			reached = now
		}
		return reached >= want, err
	})
	return reached, err
}
