package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

const (
	aksAPIVersion = "containerservice.azure.com/v1api20250801"
	// aksVersion is one minor version below kubernetesVersion.
	aksVersion = "v1.33.4"
)

// aksKinds are ASO's, on a stack that serves them.
var aksKinds = []schema.GroupVersionKind{
	schema.FromAPIVersionAndKind(aksAPIVersion, "ManagedCluster"), schema.FromAPIVersionAndKind(aksAPIVersion, "ManagedClustersAgentPool"),
	schema.FromAPIVersionAndKind(aksAPIVersion, "MaintenanceConfiguration"), schema.FromAPIVersionAndKind("containerservice.azure.com/v1api20250301", "FleetsMember"),
	schema.FromAPIVersionAndKind("kubernetesconfiguration.azure.com/v1api20230501", "Extension"),
}

// fields are one change, as YAML, to the spec of an embedded object's first entry and to the spec of a typed object.
type fields struct{ embedded, typed string }

func alike(text string) fields { return fields{text, text} }

// aksCluster is named like its group, and its control plane and AKS cluster are <name>-aks.
type aksCluster struct {
	*fixture
	name         string
	typed        bool
	capi         *clusterv1.Cluster
	infra, plane infrav1.Owner
	pools        []*aksPool
}

type aksPool struct {
	cluster *aksCluster
	// name is the one in Azure.
	name  string
	capi  *clusterv1.MachinePool
	azure infrav1.Owner
}

func onBothAPIs(t *testing.T, test func(t *testing.T, typed bool)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(t, false) })
	t.Run("typed", func(t *testing.T) { test(t, true) })
}

func entry(apiVersion, kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {serviceoperator.azure.com/credential-from: aso-sp}}, spec: {%s}}`, apiVersion, kind, name, spec)
}

func (f *fixture) withSpec(obj infrav1.Owner, name, spec string) infrav1.Owner {
	f.t.Helper()
	f.Expect(yaml.UnmarshalStrict(fmt.Appendf(nil, "{metadata: {namespace: %s, name: %s}, spec: {%s}}", f.namespace, name, spec), obj)).To(Succeed())
	return obj
}

// newAKS returns a cluster with one System pool, pool0, of one node. It is not created yet.
func (f *fixture) newAKS(typed bool, name string, changes ...fields) *aksCluster {
	f.t.Helper()
	c := &aksCluster{fixture: f, name: name, typed: typed}
	if typed {
		c.infra = f.withSpec(&infrav1.AzureManagedCluster{}, name, "")
		c.plane = f.withSpec(&infrav1.AzureManagedControlPlane{}, name+"-aks",
			fmt.Sprintf(`version: %s, location: eastus, subscriptionID: "%s", identityRef: {kind: AzureClusterIdentity, name: id}`, aksVersion, f.subscription))
	} else {
		f.create(f.asoCredential("aso-sp"))
		c.infra = f.withSpec(&infrav1.AzureASOManagedCluster{}, name, "resources: ["+entry("resources.azure.com/v1api20200601", "ResourceGroup", name, "location: eastus")+"]")
		c.plane = f.withSpec(&infrav1.AzureASOManagedControlPlane{}, name+"-aks", "version: "+aksVersion+", resources: ["+
			entry(aksAPIVersion, "ManagedCluster", name+"-aks", "owner: {name: "+name+"}, location: eastus, dnsPrefix: "+name+", identity: {type: SystemAssigned}")+"]")
	}
	c.capi = &clusterv1.Cluster{ObjectMeta: f.meta(name), Spec: clusterv1.ClusterSpec{
		InfrastructureRef: infraRef(kinds.Of(c.infra).Kind, name), ControlPlaneRef: infraRef(kinds.Of(c.plane).Kind, name+"-aks"),
	}}
	c.apply(c.plane, changes...)
	c.addPool("pool0", alike("mode: System"))
	return c
}

// addPool gives it one node.
func (c *aksCluster) addPool(name string, changes ...fields) *aksPool {
	c.t.Helper()
	p, object := &aksPool{cluster: c, name: name}, c.name+"-"+name
	if p.azure = c.withSpec(&infrav1.AzureManagedMachinePool{}, object, "name: "+name+", mode: User, sku: Standard_D2s_v5"); !c.typed {
		p.azure = c.withSpec(&infrav1.AzureASOManagedMachinePool{}, object, "resources: ["+entry(aksAPIVersion, "ManagedClustersAgentPool", object,
			"azureName: "+name+", owner: {name: "+c.name+"-aks}, mode: User, vmSize: Standard_D2s_v5, type: VirtualMachineScaleSets")+"]")
	}
	p.capi = &clusterv1.MachinePool{ObjectMeta: c.meta(object), Spec: clusterv1.MachinePoolSpec{ClusterName: c.name, Replicas: new(int32(1))}}
	p.capi.Spec.Template.Spec = clusterv1.MachineSpec{
		ClusterName: c.name, Version: aksVersion, Bootstrap: clusterv1.Bootstrap{DataSecretName: new("")}, InfrastructureRef: infraRef(kinds.Of(p.azure).Kind, object),
	}
	c.apply(p.azure, changes...)
	c.pools = append(c.pools, p)
	return p
}

func resourcesOf(obj infrav1.Owner) *[]runtime.RawExtension {
	switch typed := obj.(type) {
	case *infrav1.AzureASOManagedControlPlane:
		return &typed.Spec.Resources
	case *infrav1.AzureASOManagedMachinePool:
		return &typed.Spec.Resources
	}
	return &obj.(*infrav1.AzureASOManagedCluster).Spec.Resources
}

func replaceInFirst(obj infrav1.Owner, old, text string) {
	first := &(*resourcesOf(obj))[0]
	first.Raw = bytes.Replace(first.Raw, []byte(old), []byte(text), 1)
}

// onlyRead puts an owner's first entry on skip.
func onlyRead(owner infrav1.Owner) {
	replaceInFirst(owner, `"annotations":{`, `"annotations":{"serviceoperator.azure.com/reconcile-policy":"skip",`)
}

// addEntry takes a kind of ASO's group network.
func (f *fixture) addEntry(obj infrav1.Owner, kind, name, spec string) {
	*resourcesOf(obj) = append(*resourcesOf(obj), f.raw(entry("network.azure.com/v20250301", kind, name, spec)))
}

func (f *fixture) raw(text string) runtime.RawExtension {
	f.t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	f.Expect(err).To(Succeed())
	return runtime.RawExtension{Raw: data}
}

// apply merges changes into an object in memory.
func (c *aksCluster) apply(obj infrav1.Owner, changes ...fields) {
	c.t.Helper()
	merged := func(text []byte, change string) []byte {
		text, err := jsonpatch.MergePatch(text, c.raw("spec: {"+change+"}").Raw)
		c.Expect(err).To(Succeed())
		return text
	}
	for _, change := range changes {
		if !c.typed {
			first := &(*resourcesOf(obj))[0]
			first.Raw = merged(first.Raw, change.embedded)
			continue
		}
		text, err := json.Marshal(obj)
		reflect.ValueOf(obj).Elem().SetZero()
		c.Expect(errors.Join(err, yaml.UnmarshalStrict(merged(text, change.typed), obj))).To(Succeed())
	}
}

// change edits a stored object.
func (c *aksCluster) change(obj infrav1.Owner, change fields) {
	c.t.Helper()
	c.edit(obj, func() { c.apply(obj, change) })
}

func (c *aksCluster) trySetVersion(version string) error {
	return final(c.Client.Patch(c.ctx, c.plane, client.RawPatch(types.MergePatchType, c.raw("spec: {version: "+version+"}").Raw)))
}

// objects has the pools before the control plane, so that its creation finds them all.
func (c *aksCluster) objects() (all []client.Object) {
	for _, p := range c.pools {
		all = append(all, p.azure, p.capi)
	}
	return append(all, c.infra, c.plane, c.capi)
}

func (c *aksCluster) owners() []conditioned {
	all := []conditioned{c.plane, c.infra}
	for _, p := range c.pools {
		all = append(all, p.azure)
	}
	return all
}

func (c *aksCluster) submit() *aksCluster {
	c.t.Helper()
	c.create(c.objects()...)
	return c
}

// awaitApplied waits until all is ready, and no edit is on its way.
func (f *fixture) awaitApplied(objects ...conditioned) {
	f.t.Helper()
	for _, obj := range objects {
		f.Eventually(func() (string, error) {
			ready, err := f.condition(obj, clusterv1.ReadyCondition)()
			return ready + conditions.GetMessage(obj, "Reconciling"), err
		}).Should(Equal("True Ready: "), obj.GetName())
	}
}

func (c *aksCluster) down() {
	c.t.Helper()
	c.remove(c.capi)
	c.awaitGone(c.objects()...)
}

func (c *aksCluster) id() string {
	return c.account + "/resourceGroups/" + c.name + "/providers/" + azuresim.TypeManagedCluster + "/" + c.name + "-aks"
}

// version returns the control plane's status.version.
func (c *aksCluster) version() (string, error) {
	err := c.read(c.plane)
	return documentOf(c.plane).String("status.version"), err
}

func documentOf(obj client.Object) (doc azuresim.Document) {
	text, _ := json.Marshal(obj) // It has been through the API server.
	_ = json.Unmarshal(text, &doc)
	return doc
}

func (p *aksPool) id() string { return p.cluster.id() + "/agentPools/" + p.name }

// awaitSize waits until the pool's IDs, its replicas and its MachinePool's all say the same.
func (p *aksPool) awaitSize(size int) {
	c := p.cluster
	c.t.Helper()
	c.Eventually(func() ([]int, error) {
		err := errors.Join(c.read(p.azure), c.read(p.capi))
		pool := documentOf(p.azure)
		return []int{len(pool.Strings("spec.providerIDList")), pool.Int("status.replicas"), int(*p.capi.Spec.Replicas), len(p.capi.Status.NodeRefs)}, err
	}).Should(HaveEach(size), p.name)
}

// puts returns the bodies that were sent to exactly one resource.
func (f *fixture) puts(id string) (bodies []azuresim.Document) {
	for _, request := range f.Cloud.Requests(id) {
		if request.Method == "PUT" && strings.EqualFold(request.ID, id) {
			bodies = append(bodies, request.Body)
		}
	}
	return bodies
}

func (f *fixture) expectNoRefusal() {
	f.t.Helper()
	f.Expect(f.Cloud.Requests(f.account)).NotTo(ContainElement(HaveField("Status", BeElementOf(400, 409))))
}

// watchReadiness fails the test if one of the objects stops being ready before the returned function is called.
func (f *fixture) watchReadiness(objects ...conditioned) (stop func()) {
	ctx, cancel := context.WithCancel(f.ctx)
	var watchers sync.WaitGroup
	for _, obj := range objects {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kinds.Of(obj))
		watcher, err := f.Client.Watch(ctx, list, client.InNamespace(f.namespace), client.MatchingFields{"metadata.name": obj.GetName()})
		f.Expect(err).To(Succeed())
		watchers.Go(func() {
			for event := range watcher.ResultChan() {
				seen, isObject := event.Object.(*unstructured.Unstructured)
				if !isObject {
					return
				}
				status := azuresim.Document(seen.Object).Object("status")
				if unready := slices.IndexFunc(status.Objects("conditions"), func(c azuresim.Document) bool {
					return slices.Contains([]string{"Ready", "Available"}, c.String("type")) && c.String("status") != "True"
				}); unready >= 0 || !status.Bool("ready") {
					f.t.Errorf("%s %s stopped being ready: %v", seen.GetKind(), seen.GetName(), status["conditions"])
					return
				}
			}
		})
	}
	stop = func() { cancel(); watchers.Wait() }
	f.t.Cleanup(stop)
	return stop
}
