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
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

const (
	clusterName = "demo"
	skip        = "skip"
)

// tour takes one cluster through its life.
type tour struct {
	*observer
	cluster *clusterv1.Cluster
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
		{"Restart ASO", t.restartASO},
		{"Pause the cluster with the annotation " + clusterv1.PausedAnnotation + ", and ask for a third worker", t.pauseAndScale},
		{"Unpause it", t.unpause},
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

func (t *tour) writes() (count int) {
	for _, request := range t.stack.Cloud.Requests("") {
		if request.IsWrite() {
			count++
		}
	}
	return count
}

// restartASO stands for its hourly sync too. Left alone, ASO would send every resource again.
func (t *tour) restartASO(ctx context.Context) error {
	now, err := t.until(ctx, func(now snapshot) error {
		if now.count(func(o object) bool { return o.isASO() && o.policy() != skip }) > 0 {
			return errors.New("ASO may still write an object")
		}
		return nil
	})
	if err != nil {
		return err
	}
	objects := now.count(object.isASO)
	t.out.say("All %d ASO objects rest on the reconcile policy skip", objects)

	writes, since := t.writes(), time.Now()
	if err := t.stack.ASO.Restart(ctx); err != nil {
		return err
	}
	if err := wait.PollUntilContextTimeout(ctx, time.Second, 2*time.Minute, true, func(context.Context) (bool, error) {
		read := sets.New[string]()
		for _, request := range t.stack.Cloud.Requests("") {
			if request.Time.After(since) {
				read.Insert(strings.ToLower(request.ID))
			}
		}
		return read.Len() >= objects, nil
	}); err != nil {
		return fmt.Errorf("waiting for ASO to visit every resource: %w", err)
	}
	if extra := t.writes() - writes; extra > 0 {
		return fmt.Errorf("the restart sent Azure %d writes", extra)
	}
	t.out.say("ASO has read all %d resources again, and written none", objects)
	return nil
}

func (t *tour) awaitPaused(ctx context.Context) error {
	_, err := t.until(ctx, func(now snapshot) error {
		if now.count(func(o object) bool {
			_, blocked := o.GetAnnotations()[kinds.BlockMoveAnnotation]
			return o.GetKind() == "AzureCluster" && blocked
		}) > 0 {
			return errors.New("the provider has not heeded the annotation")
		}
		return nil
	})
	return err
}

func (t *tour) pauseAndScale(ctx context.Context) error {
	if err := errors.Join(t.annotatePaused(ctx, `"true"`), t.awaitPaused(ctx)); err != nil {
		return err
	}
	writes := t.writes()
	workers := &clusterv1.MachineDeployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: clusterName + "-md-0"}}
	if err := t.stack.Client.Patch(ctx, workers, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"replicas": 3}}`))); err != nil {
		return err
	}
	if _, err := t.until(ctx, func(now snapshot) error {
		if now.count(func(o object) bool { return o.GetKind() == "Machine" }) < 4 {
			return errors.New("there is no new Machine")
		}
		return nil
	}); err != nil {
		return err
	}
	time.Sleep(3 * time.Second)
	if extra := t.writes() - writes; extra > 0 {
		return fmt.Errorf("the paused cluster sent Azure %d writes", extra)
	}
	t.out.say("Cluster API has made a Machine, and nothing has reached Azure")
	return nil
}

func (t *tour) unpause(ctx context.Context) error {
	if err := t.annotatePaused(ctx, "null"); err != nil {
		return err
	}
	return t.awaitMachines(ctx, 4)
}

func (t *tour) annotatePaused(ctx context.Context, jsonValue string) error {
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}}`, clusterv1.PausedAnnotation, jsonValue)
	return t.stack.Client.Patch(ctx, t.cluster, client.RawPatch(types.MergePatchType, patch))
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
