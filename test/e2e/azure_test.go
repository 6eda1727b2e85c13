package e2e

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// seed puts a resource that is not ours into Azure. The test fails if ASO ever writes or deletes it.
func (f *fixture) seed(id string, body azuresim.Document) string {
	f.t.Helper()
	f.Expect(f.Cloud.Put(id, body)).To(Succeed())
	f.foreign[strings.ToLower(id)] = time.Now()
	return id
}

func (f *fixture) seedGroup(name string) string {
	f.t.Helper()
	return f.seed(f.account+"/resourceGroups/"+name, azuresim.Document{"location": "eastus"})
}

// seedVnet takes subnets as name and CIDR in turn.
func (f *fixture) seedVnet(groupID, name, cidr string, subnets ...string) string {
	f.t.Helper()
	vnet := azuresim.Document{"location": "eastus"}
	vnet.Set("properties.addressSpace.addressPrefixes", []string{cidr})
	id := f.seed(groupID+"/providers/Microsoft.Network/virtualNetworks/"+name, vnet)
	for pair := range slices.Chunk(subnets, 2) {
		subnet := azuresim.Document{}
		subnet.Set("properties.addressPrefix", pair[1])
		f.seed(id+"/subnets/"+pair[0], subnet)
	}
	return id
}

func (c *cluster) seedNIC(name string) string {
	c.t.Helper()
	nic, address := azuresim.Document{"location": "eastus"}, azuresim.Document{"name": "one"}
	address.Set("properties.subnet.id", c.networkID("virtualNetworks/"+c.name+"-vnet/subnets/"+c.name+"-node-subnet"))
	nic.Set("properties.ipConfigurations", []azuresim.Document{address})
	return c.seed(c.networkID("networkInterfaces/"+name), nic)
}

// sentBody returns the body of the last PUT of a resource.
func (f *fixture) sentBody(id string) (body azuresim.Document) {
	for _, request := range f.Cloud.Requests(id) {
		if request.Method == "PUT" && strings.EqualFold(request.ID, id) {
			body = request.Body
		}
	}
	return body
}

// refresh stands in for ASO's hourly read of some resources, and returns once ASO has answered.
func (f *fixture) refresh(ids ...string) {
	f.t.Helper()
	for _, id := range ids {
		f.refreshObject(f.asoObject(id))
	}
}

func (f *fixture) refreshObject(obj *unstructured.Unstructured) {
	f.t.Helper()
	f.Eventually(func() (string, error) {
		err := f.read(obj)
		return obj.GetAnnotations()[annotations.ReconcilePolicy], err
	}).Should(Equal("skip"))
	f.edit(obj, func() {
		if spec := azuresim.Document(obj.Object); !spec.Has("spec.operatorSpec") {
			spec.Set("spec.operatorSpec", azuresim.Document{})
		} else if len(spec.Object("spec.operatorSpec")) == 0 {
			spec.Delete("spec.operatorSpec")
		} else {
			// It has exports, which have to stay.
			spec.Set("spec.operatorSpec.configMapExpressions", []any{map[string]any{"name": obj.GetName() + "-sync", "key": fmt.Sprint(obj.GetGeneration()), "value": `"refresh"`}})
		}
	})
	f.awaitAnswer(obj)
}

func (f *fixture) awaitAnswer(obj *unstructured.Unstructured) {
	f.t.Helper()
	f.Eventually(func() (int, error) {
		err := f.read(obj)
		return azuresim.Document(obj.Object).Clone().Int("status.conditions.observedGeneration"), err
	}).Should(BeNumerically(">=", obj.GetGeneration()))
}

func azureIDOf(obj client.Object) string {
	return obj.GetAnnotations()[genruntime.ResourceIDAnnotation]
}

// inAzure returns a resource as a GET shows it, or nil.
func (f *fixture) inAzure(id string) azuresim.Document {
	document, _ := f.Cloud.Get(id)
	return document
}

// idsWith returns the IDs in the subscription whose last part holds a text.
func (f *fixture) idsWith(text string) []string {
	return slices.DeleteFunc(f.Cloud.IDs(f.account), func(id string) bool { return !strings.Contains(path.Base(id), text) })
}

// writesSince returns "METHOD type/name" for each PUT and DELETE under an ID since a time.
func (f *fixture) writesSince(since time.Time, prefix string) (writes []string) {
	for _, request := range f.Cloud.Requests(prefix) {
		if request.IsWrite() && !request.Time.Before(since) {
			writes = append(writes, fmt.Sprintf("%s %s/%s", request.Method, path.Base(path.Dir(request.ID)), path.Base(request.ID)))
		}
	}
	return writes
}

// awaitRead waits until ASO has read a resource after a time, as it does after a restart.
func (f *fixture) awaitRead(since time.Time, id string) {
	f.t.Helper()
	f.Eventually(func() bool {
		return slices.ContainsFunc(f.Cloud.Requests(id), func(r azuresim.Request) bool {
			return r.Method == "GET" && strings.EqualFold(r.ID, id) && r.Time.After(since)
		})
	}).Should(BeTrue(), "a read of %s", id)
}

// awaitQuiet waits until Azure has seen no write under the subscription for a few seconds.
func (f *fixture) awaitQuiet() {
	f.t.Helper()
	f.Eventually(func() bool {
		return !f.Cloud.Busy(f.account) && len(f.writesSince(time.Now().Add(-3*time.Second), f.account)) == 0
	}).Should(BeTrue(), "Azure is quiet")
}

// expectNothingLeft holds that Azure has exactly what is not ours, and the namespace no ASO object.
func (f *fixture) expectNothingLeft() {
	f.t.Helper()
	f.Expect(f.leftovers()).To(BeEmpty())
	for id := range f.foreign {
		f.Expect(f.inAzure(id)).NotTo(BeNil(), "%s is not ours, and must stay", id)
	}
	f.Expect(f.asoObjects()).To(BeEmpty())
}

func (f *fixture) leftovers() []string {
	return slices.DeleteFunc(f.Cloud.IDs(f.account), func(id string) bool { return !f.foreign[strings.ToLower(id)].IsZero() })
}

func (f *fixture) asoObjects() []unstructured.Unstructured {
	f.t.Helper()
	return f.listKinds(append(kinds.ASO(), f.entryKinds()...))
}

func (f *fixture) entryKinds() []schema.GroupVersionKind {
	if f.options.AKS {
		return slices.Concat(entryKinds, aksKinds)
	}
	return entryKinds
}

func (f *fixture) asoObjectsOf(wanted []asoservice.Object) []unstructured.Unstructured {
	f.t.Helper()
	var all []schema.GroupVersionKind
	for _, kind := range wanted {
		all = append(all, kinds.Of(kind))
	}
	return f.listKinds(all)
}

func (f *fixture) listKinds(all []schema.GroupVersionKind) (objects []unstructured.Unstructured) {
	f.t.Helper()
	for _, kind := range all {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		f.Eventually(func() error { return f.Client.List(f.ctx, list, client.InNamespace(f.namespace)) }).Should(Succeed())
		objects = append(objects, list.Items...)
	}
	return objects
}

// asoObject returns the object for an Azure resource, or nil. An owner picks among several.
func (f *fixture) asoObject(id string, owner ...client.Object) *unstructured.Unstructured {
	otherType := func(kind asoservice.Object) bool {
		return !strings.EqualFold(path.Base(kind.GetType()), path.Base(path.Dir(id)))
	}
	objects := f.asoObjectsOf(slices.DeleteFunc(resources.Kinds(), otherType))
	if len(objects) == 0 {
		objects = f.listKinds(f.entryKinds())
	}
	for _, obj := range objects {
		if strings.EqualFold(azureIDOf(&obj), id) && (len(owner) == 0 || metav1.IsControlledBy(&obj, owner[0])) {
			return &obj
		}
	}
	return nil
}

// loseObject deletes the object for an Azure resource, and waits for the one that replaces it.
func (f *fixture) loseObject(id string) {
	f.t.Helper()
	lost := f.asoObject(id)
	f.remove(lost)
	f.Eventually(func() bool { now := f.asoObject(id); return now != nil && now.GetUID() != lost.GetUID() }).Should(BeTrue())
}

// policies maps each ASO object's kind and name to its reconcile policy.
func (f *fixture) policies() map[string]string {
	policies := map[string]string{}
	for _, obj := range f.asoObjects() {
		policies[obj.GetKind()+"/"+obj.GetName()] = obj.GetAnnotations()[annotations.ReconcilePolicy]
	}
	return policies
}

// idsOf returns the resources of a type, such as "natGateways", under an Azure ID.
func (f *fixture) idsOf(resourceType, under string) []string {
	return slices.DeleteFunc(f.Cloud.IDs(under), func(id string) bool { return path.Base(path.Dir(id)) != resourceType })
}
