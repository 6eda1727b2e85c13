// Command operator shows package asoservice in an operator of its own.
//
// For each ConfigMap labelled example.com/network, it keeps a resource group with one virtual network for each key
// that starts with "vnet.". The annotation example.com/paused pauses it.
//
//	data:
//	  subscription: 00000000-0000-0000-0000-000000000001
//	  credential: my-aso-secret
//	  vnet.blue: 10.0.0.0/16
//
// To try it, run `make up`, export the KUBECONFIG that it prints, and `go run ./examples/operator`.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
)

const (
	label    = "example.com/network"
	ownerTag = "example-owner"
)

// scope is what one reconcile has read.
type scope struct {
	config *corev1.ConfigMap
	// notes is what the hooks have to say.
	notes []string
}

func (s *scope) Owner() client.Object { return s.config }

func (s *scope) Marks() asoservice.Marks {
	return asoservice.Marks{Credential: s.config.Data["credential"], OwnerTag: ownerTag}
}

func (s *scope) groupID() string {
	return "/subscriptions/" + s.config.Data["subscription"] + "/resourceGroups/" + s.config.Name
}

func (s *scope) note(format string, args ...any) asoservice.Result {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
	return asoservice.Result{}
}

func groups(s *scope) ([]*resources.ResourceGroup, error) {
	if s.config.Data["subscription"] == "" {
		return nil, errors.New("data.subscription is missing")
	}
	group := &resources.ResourceGroup{
		ObjectMeta: metav1.ObjectMeta{Name: s.config.Name},
		Spec:       resources.ResourceGroup_Spec{AzureName: s.config.Name, Location: new("eastus"), Tags: map[string]string{ownerTag: "owned"}},
	}
	genruntime.SetResourceID(group, s.groupID())
	return []*resources.ResourceGroup{group}, nil
}

func vnets(s *scope) (all []*network.VirtualNetwork, _ error) {
	for _, key := range slices.Sorted(maps.Keys(s.config.Data)) {
		name, isVnet := strings.CutPrefix(key, "vnet.")
		if !isVnet {
			continue
		}
		if s.config.Data[key] == "" {
			return nil, fmt.Errorf("data.%s is empty; give it a CIDR", key)
		}
		vnet := &network.VirtualNetwork{
			ObjectMeta: metav1.ObjectMeta{Name: s.config.Name + "-" + name},
			Spec: network.VirtualNetwork_Spec{
				AzureName: name, Owner: &genruntime.KnownResourceReference{ARMID: s.groupID()},
				Location: new("eastus"), Tags: map[string]string{ownerTag: "owned"},
				AddressSpace: &network.AddressSpace{AddressPrefixes: []string{s.config.Data[key]}},
			},
		}
		genruntime.SetResourceID(vnet, s.groupID()+"/providers/Microsoft.Network/virtualNetworks/"+name)
		all = append(all, vnet)
	}
	return all, nil
}

func newPlan() *asoservice.Plan[*scope] {
	plan := &asoservice.Plan[*scope]{}
	group := plan.Add(asoservice.Service[*resources.ResourceGroup, *scope]{Name: "group", Specs: groups, Borrow: true, Irreplaceable: true})
	plan.Add(asoservice.Service[*network.VirtualNetwork, *scope]{
		Name: "vnets", Specs: vnets,
		PostReconcile: func(_ context.Context, s *scope, ready []*network.VirtualNetwork) asoservice.Result {
			return s.note("%d ready", len(ready))
		},
		OnPause: func(_ context.Context, s *scope, paused []*network.VirtualNetwork) asoservice.Result {
			return s.note("%d paused", len(paused))
		},
		PostDelete: func(_ context.Context, s *scope) asoservice.Result { return s.note("all deleted") },
	}, group)
	return plan
}

type reconciler struct {
	client client.Client
	aso    *asoservice.Client
	plan   *asoservice.Plan[*scope]
}

func (r reconciler) Reconcile(ctx context.Context, config *corev1.ConfigMap) (ctrl.Result, error) {
	if !metav1.HasLabel(config.ObjectMeta, label) {
		return ctrl.Result{}, nil
	}
	stored, s := config.DeepCopy(), &scope{config: config}
	var result asoservice.Result
	switch {
	case metav1.HasAnnotation(config.ObjectMeta, "example.com/paused"):
		result = r.plan.Pause(ctx, r.aso, s).Result()
	case !config.DeletionTimestamp.IsZero():
		if result = r.plan.Delete(ctx, r.aso, s).Result(); result.Done() {
			controllerutil.RemoveFinalizer(config, label)
		}
	case controllerutil.AddFinalizer(config, label):
		result = asoservice.Waiting("starting")
	default:
		result = r.plan.Reconcile(ctx, r.aso, s).Result()
	}

	// A ConfigMap has no status to put the condition in.
	condition := result.Condition("Ready")
	status := strings.TrimSpace(fmt.Sprintf("%s: %s\n%s", condition.Reason, strings.Join(s.notes, ", "), condition.Message))
	metav1.SetMetaDataAnnotation(&config.ObjectMeta, "example.com/status", status)
	err := r.client.Patch(ctx, config, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
	if err = errors.Join(result.Err, client.IgnoreNotFound(err)); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: result.RetryAfter}, nil
}

func run(ctx context.Context) error {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), resources.AddToScheme(scheme), network.AddToScheme(scheme)); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	r := reconciler{client: mgr.GetClient(), aso: asoservice.NewClient(mgr, "example"), plan: newPlan()}
	b := ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{})
	if err := errors.Join(r.aso.Watch(ctx, b, r.plan.Kinds()...), b.Complete(reconcile.AsReconciler(r.client, r))); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func main() {
	ctrl.SetLogger(klog.Background())
	if err := run(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}
