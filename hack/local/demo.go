package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const (
	clusterName = "demo"
	skip        = "skip"
)

// tour takes one cluster through its life.
type tour struct {
	*observer
	cluster *clusterv1.Cluster
	// beforePause holds each ASO object's reconcile policy.
	beforePause map[string]string
}

func demo(ctx context.Context, s *stack.Stack, out *console) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	o, err := observe(ctx, s, out)
	if err != nil {
		return err
	}
	t := &tour{observer: o, cluster: &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: clusterName}}}
	for _, step := range []struct {
		title string
		run   func(context.Context) error
	}{
		{"Create a cluster from templates/cluster-template.yaml: one control plane machine, two workers", t.create},
		{"Pause it with the annotation " + clusterv1.PausedAnnotation, t.pause},
		{"Unpause it", t.unpause},
		{"Scale to three workers", t.scale},
		{"Add the pool of templates/cluster-template-machinepool.yaml: two more workers, on a Flexible scale set", t.addPool},
		{"Delete the cluster", t.delete},
		{"Check what is left", t.audit},
	} {
		out.step(step.title)
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("\nThe demo passed in %s. `make up` starts the same stack for your own use.\n", time.Since(out.start).Round(time.Second))
	return nil
}

func (t *tour) create(ctx context.Context) error {
	err := t.stack.ApplyFlavor(ctx, stack.Flavor{Namespace: namespace, Name: clusterName, Variables: map[string]string{
		"CONTROL_PLANE_MACHINE_COUNT": "1", "WORKER_MACHINE_COUNT": "2",
	}})
	if err != nil {
		return err
	}
	t.out.say("Applied. The provider makes an ASO object for each resource, and ASO creates it in Azure")
	if _, err := t.until(ctx, func(snapshot) error {
		if t.shown.count(func(o object) bool { return o.GetKind() == "VirtualMachine" }) == 0 {
			return errors.New("there is no control plane VM")
		}
		return nil
	}); err != nil {
		return err
	}
	t.out.say("The control plane is booting. Cluster API tries to reach it every 30 seconds")
	return t.awaitMachines(ctx, 3)
}

func (t *tour) awaitMachines(ctx context.Context, want int) error {
	if _, err := t.until(ctx, func(now snapshot) error {
		if got := now.count(func(o object) bool { return o.GetKind() == "Machine" }); got != want {
			return fmt.Errorf("there are %d of %d Machines", got, want)
		}
		if now.count(func(o object) bool { return o.GetKind() == "AzureMachinePool" }) > 0 {
			// Cluster API gives a MachinePool no Available condition, which leaves the Cluster's unknown.
			delete(now, "Cluster/"+clusterName)
		}
		if obstacles(now) != nil {
			return errors.New("not everything is ready")
		}
		return nil
	}); err != nil {
		return err
	}

	workload, err := t.stack.Workloads.Client(ctx, namespace, clusterName)
	if err != nil {
		return err
	}
	var nodes corev1.NodeList
	if err := workload.List(ctx, &nodes); err != nil {
		return err
	}
	vms := len(t.stack.Cloud.Instances())
	if vms != want || len(nodes.Items) != want {
		return fmt.Errorf("%d Machines have %d VMs and %d Nodes", want, vms, len(nodes.Items))
	}
	t.out.say("Azure holds %d resources, %d of them VMs. The new cluster has %d Nodes", len(t.stack.Cloud.IDs("")), vms, len(nodes.Items))
	return nil
}

// policies returns the reconcile policy of each of the cluster's ASO objects.
func policies(now snapshot) map[string]string {
	found := map[string]string{}
	for key, o := range now {
		if o.isASO() && o.GetLabels()[clusterv1.ClusterNameLabel] == clusterName {
			found[key] = o.policy()
		}
	}
	return found
}

// awaitPolicies waits until accept takes the policy of every ASO object, and returns the policies.
func (t *tour) awaitPolicies(ctx context.Context, accept func(key, policy string) bool) (map[string]string, error) {
	now, err := t.until(ctx, func(now snapshot) error {
		for key, policy := range policies(now) {
			if !accept(key, policy) {
				return fmt.Errorf("%s has the reconcile policy %q", key, policy)
			}
		}
		return nil
	})
	return policies(now), err
}

func maintained(policies map[string]string) (n int) {
	for _, policy := range policies {
		if policy != skip {
			n++
		}
	}
	return n
}

func (t *tour) pause(ctx context.Context) (err error) {
	atRest := func(_, policy string) bool { return policy == skip || policy == "detach-on-delete" }
	if t.beforePause, err = t.awaitPolicies(ctx, atRest); err != nil {
		return err
	}
	n := maintained(t.beforePause)
	if n == 0 {
		return errors.New("ASO maintains none of the cluster's objects, so there is nothing to pause")
	}
	t.out.say("ASO maintains %d objects. %d more, such as the VMs, are sealed: ASO only reads them", n, len(t.beforePause)-n)

	if err := t.annotatePaused(ctx, `"true"`); err != nil {
		return err
	}
	paused, err := t.awaitPolicies(ctx, func(_, policy string) bool { return policy == skip })
	if err == nil {
		t.out.say("All %d have the reconcile policy skip, so ASO writes nothing to Azure", len(paused))
	}
	return err
}

func (t *tour) unpause(ctx context.Context) error {
	if err := t.annotatePaused(ctx, "null"); err != nil {
		return err
	}
	after, err := t.awaitPolicies(ctx, func(key, policy string) bool { return policy == t.beforePause[key] })
	if err != nil {
		return err
	}
	if len(after) != len(t.beforePause) {
		return fmt.Errorf("there were %d ASO objects before the pause, and now there are %d", len(t.beforePause), len(after))
	}
	t.out.say("Every object has its earlier policy: %d are maintained again, %d stay sealed", maintained(after), len(after)-maintained(after))
	return nil
}

func (t *tour) annotatePaused(ctx context.Context, jsonValue string) error {
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}}`, clusterv1.PausedAnnotation, jsonValue)
	return t.stack.Client.Patch(ctx, t.cluster, client.RawPatch(types.MergePatchType, patch))
}

func (t *tour) scale(ctx context.Context) error {
	workers := &clusterv1.MachineDeployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: clusterName + "-md-0"}}
	if err := t.stack.Client.Patch(ctx, workers, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"replicas": 3}}`))); err != nil {
		return err
	}
	return t.awaitMachines(ctx, 4)
}

func (t *tour) addPool(ctx context.Context) error {
	objects, err := stack.Flavor{Flavor: "machinepool", Namespace: namespace, Name: clusterName}.Render()
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetName() != clusterName+"-mp-0" })
	if err := t.stack.ApplyObjects(ctx, namespace, objects...); err != nil {
		return err
	}
	return t.awaitMachines(ctx, 6)
}

func (t *tour) delete(ctx context.Context) error {
	if err := t.stack.Client.Delete(ctx, t.cluster); err != nil {
		return err
	}
	_, err := t.until(ctx, func(now snapshot) error {
		if len(now) > 0 {
			return fmt.Errorf("%d objects remain", len(now))
		}
		return nil
	})
	return err
}

func (t *tour) audit(context.Context) error {
	if left := t.stack.Cloud.IDs(""); len(left) > 0 {
		return fmt.Errorf("these are still in Azure:\n  %s", strings.Join(left, "\n  "))
	}
	t.out.say("Azure is empty")
	requests := t.stack.Cloud.Requests("")
	for _, r := range requests {
		if !strings.Contains(r.UserAgent, "aso-controller") {
			return fmt.Errorf("%s %s came from %q, not from ASO", r.Method, r.ID, r.UserAgent)
		}
	}
	t.out.say("All %d requests to Azure came from ASO", len(requests))
	return nil
}
