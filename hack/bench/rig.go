package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/bench/measure"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/internal/process"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

var latency = azuresim.Latency{Operation: 3 * time.Second, Quick: 3 * time.Second, Compute: 10 * time.Second, RetryAfter: time.Second}

// submitters is how many objects are created or deleted at once.
const submitters = 16

// rig is the stack of one run.
type rig struct {
	settings
	*stack.Stack
	current *run
	save    func() error

	// admin has every right on the API server.
	admin    *http.Client
	watched  cache.Cache
	audit    measure.AuditLog
	profiler process.Port
	sshKey   string
}

// run has one contender go through its phases, on a new stack.
func (r *rig) run(ctx context.Context, c contender) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var ports process.Ports
	defer ports.Release()
	if r.out, err = filepath.Abs(r.out); err != nil {
		return err
	}
	if err := ports.Reserve(&r.profiler); err != nil {
		return err
	}
	say("%s: starting the stack", r.current.Name)
	if r.Stack, err = stack.Start(ctx, r.stackOptions(c.commit)); err != nil {
		return err
	}
	defer func() {
		cancel()
		r.Stop()
		err = errors.Join(err, os.RemoveAll(r.outFile("etcd")))
	}()
	if err := r.prepare(ctx); err != nil {
		return err
	}
	steps, err := c.steps(r, ctx)
	if err != nil {
		return err
	}
	if _, err := r.settle(ctx); err != nil {
		return err
	}
	return r.measurePhases(ctx, steps)
}

func (r *rig) outFile(name string) string { return filepath.Join(r.out, r.current.Name, name) }

func (r *rig) stackOptions(commit string) stack.Options {
	options := stack.Options{
		Dir: r.outFile(""), Scheme: kinds.NewScheme(), AuditLog: true, AuditWrites: true, DefaultCAPI: true, AKS: r.AKS,
		CloudOptions: azuresim.Options{Latency: latency}, ASO: "full", ASOEnv: r.asoEnv, ManagerCommit: commit,
		Env: []string{fmt.Sprint("ETCD_QUOTA_BACKEND_BYTES=", 8<<30)}, // It keeps up to ten minutes of old versions.
	}
	if r.SlimASO {
		options.ASO = "slim"
	}
	if commit == "" {
		options.ManagerEnv, options.ManagerArgs = r.managerEnv, r.managerArgs
	}
	if r.profile {
		options.ManagerArgs = append(options.ManagerArgs, "--profiler-address="+r.profiler.Addr())
	}
	if r.Noise > 0 {
		options.ASOEnv = append(options.ASOEnv, "AZURE_TARGET_NAMESPACES="+strings.Join([]string{fleetNamespace, newcomerNamespace, troubledNamespace}, ","))
	}
	return options
}

// prepare sets up what is there before the first phase.
func (r *rig) prepare(ctx context.Context) (err error) {
	if r.Pool == "" && !r.AKS {
		r.Workloads.Stop() // Nothing reads Nodes, and it would walk the fleet at each change.
	}
	r.audit.Path = r.AuditLogPath
	if r.admin, err = rest.HTTPClientFor(r.Config); err != nil {
		return err
	}
	if r.sshKey, err = newSSHKey(); err != nil {
		return err
	}
	if r.watched, err = cache.New(r.Config, cache.Options{Scheme: r.Client.Scheme(), DefaultTransform: cache.TransformStripManagedFields()}); err != nil {
		return err
	}
	go func() { _ = r.watched.Start(ctx) }() // A cache that has not started fails every read.
	r.watched.WaitForCacheSync(ctx)

	if err := r.createTenant(ctx, fleetNamespace, stack.ClientID); err != nil {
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

func (r *rig) createTenant(ctx context.Context, namespace, clientID string) error {
	return errors.Join(r.Client.Create(ctx, newNamespace(namespace)), r.create(ctx, tenant(namespace, clientID)))
}

// addTroubledClusters brings up two clusters, breaks Azure for them, and asks for machines that can never come.
func (r *rig) addTroubledClusters(ctx context.Context) error {
	say("Creating a failing and a throttled cluster")
	ready, err := r.count(ctx, troubledNamespace, provisioned, &infrav1.AzureCluster{})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	clusters := r.withWorkers(r.newClusters(troubledNamespace, 2))
	if err := errors.Join(r.createTenant(ctx, troubledNamespace, stack.ClientID), r.create(ctx, gather(clusters, cluster.objects))); err != nil {
		return err
	}
	if err := ready.await(ctx, len(clusters)); err != nil {
		return err
	}
	r.Cloud.Inject(azuresim.Fault{Prefix: clusters[0].groupID()})
	r.Cloud.Inject(azuresim.Fault{Prefix: clusters[1].groupID(), Status: http.StatusTooManyRequests, RetryAfter: 30 * time.Second})
	return r.create(ctx, gather(clusters, cluster.machineObjects))
}

// settle waits until neither the manager nor ASO has reconciled, and nobody has written, for r.quiet.
// ASO's hourly sync does not count. It returns when that began.
// Failing clusters are never quiet, so it gives up with the zero time and no error.
func (r *rig) settle(ctx context.Context) (idleSince time.Time, _ error) {
	limit := 2*time.Minute + r.quiet + time.Duration(r.machines())*300*time.Millisecond
	if r.Failing {
		limit = 5 * time.Second
	}
	// A scrape costs the manager more in a larger fleet.
	interval := time.Second + time.Duration(r.machines())*2*time.Millisecond
	// A machine and its share of a cluster have at most 16 objects, and their syncs do not come evenly.
	syncs := int(3 * 16 * time.Duration(r.machines()) * interval / time.Hour)
	var lastManager, lastASO int
	var lastAudit int64
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(interval) {
		manager, managerErr := measure.ReadWork(ctx, r.Manager.MetricsURL)
		aso, asoErr := measure.ReadWork(ctx, r.ASO.MetricsURL)
		audit, auditErr := os.Stat(r.AuditLogPath)
		if err := errors.Join(managerErr, asoErr, auditErr); err != nil {
			return time.Time{}, err
		}
		byASO := aso.Total() - lastASO
		worked := manager.Total() != lastManager || byASO > syncs || (byASO == 0 && audit.Size() != lastAudit)
		lastManager, lastASO, lastAudit = manager.Total(), aso.Total(), audit.Size()
		if worked || manager.Pending+aso.Pending > 0 || len(manager.Reconciles) == 0 || len(aso.Reconciles) == 0 {
			idleSince = time.Now()
		} else if time.Since(idleSince) >= r.quiet {
			return idleSince, nil
		}
	}
	return time.Time{}, nil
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

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
