package main

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/bench/measure"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const (
	renewedSecret = "renewed"
	// stalledWindows is how long a fleet has been stalled when it is measured.
	stalledWindows = 5
	// newcomerDelay lets the load build up before a new cluster arrives.
	newcomerDelay = 5 * time.Second
)

// look leaves the fleet alone.
func (f *fleet) look(ctx context.Context, _ *phase) error { return sleep(ctx, f.window) }

// rest lasts as long as Go's runtime waits before it collects an idle heap, which is most of what a resting manager does.
func (f *fleet) rest(ctx context.Context, _ *phase) error { return sleep(ctx, 2*f.window) }

// restart lasts until the new manager is ready and has reconciled something.
func (f *fleet) restart(ctx context.Context, _ *phase) error {
	if err := f.Manager.Restart(ctx); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		work, err := measure.ReadWork(ctx, f.Manager.MetricsURL)
		return work.Total() > 0, err
	})
}

func stalled(obj client.Object) bool {
	conditions := obj.(infrav1.Owner).GetConditions()
	return meta.IsStatusConditionTrue(conditions, "Stalled") || meta.IsStatusConditionFalse(conditions, "AzureReachable")
}

// expire ends the fleet's secret. At rest only ASO's hourly read would notice, so a restart of ASO brings that forward.
func (f *fleet) expire(ctx context.Context, _ *phase) error {
	f.expired, f.liftLimits = time.Now(), func() {}
	if !f.Limits {
		f.liftLimits = f.Cloud.LimitRequests("")
	}
	f.Cloud.SetClientSecret(stack.ClientID, renewedSecret)
	if err := f.ASO.Restart(ctx); err != nil {
		return err
	}
	return f.stalledClusters.await(ctx, f.Clusters)
}

func (f *fleet) stayStalled(ctx context.Context) error {
	return sleep(ctx, time.Until(f.expired.Add(stalledWindows*f.window)))
}

func (f *fleet) renew(ctx context.Context, _ *phase) error {
	defer f.liftLimits()
	secret := &corev1.Secret{ObjectMeta: named(fleetNamespace, identityName)}
	patch := client.MergeFrom(secret.DeepCopy())
	secret.Data = map[string][]byte{"clientSecret": []byte(renewedSecret)}
	if err := f.Client.Patch(ctx, secret, patch); err != nil {
		return err
	}
	return f.stalledOwners.await(ctx, 0)
}

// newcomers are clusters of one machine that arrive one at a time, with an identity of their own. They stay.
type newcomers struct {
	rig     *rig
	ready   *tally
	arrived int
	alone   float64
}

// prepare takes the time alone. It is the better of two, since a stack that has just started would flatter the later ones.
func (n *newcomers) prepare(ctx context.Context, r *rig) (err error) {
	n.rig = r
	if n.ready, err = r.count(ctx, newcomerNamespace, provisioned, &infrav1.AzureMachine{}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	_, err = r.settle(ctx)
	if err := errors.Join(err, r.createTenant(ctx, newcomerNamespace, newcomerClientID)); err != nil {
		return err
	}
	cold, coldErr := n.arrive(ctx)
	warm, warmErr := n.arrive(ctx)
	n.alone = min(cold, warm)
	return errors.Join(coldErr, warmErr)
}

func (n *newcomers) measure(ctx context.Context, measured *phase) error {
	took, err := n.arrive(ctx)
	if err == nil {
		measured.Newcomer, measured.NewcomerAlone = took, n.alone
	}
	return err
}

func (n *newcomers) arrive(ctx context.Context) (seconds float64, err error) {
	n.arrived++
	c, start := n.rig.newClusters(newcomerNamespace, n.arrived)[n.arrived-1], time.Now()
	if err = n.rig.create(ctx, append(c.objects(), c.machineObjects()...)); err == nil {
		err = n.ready.await(ctx, n.arrived)
	}
	return time.Since(start).Seconds(), err
}
