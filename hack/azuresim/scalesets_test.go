package azuresim

import (
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const instances = setID + "/virtualMachines/"

// expectSet checks the capacity and the IDs of the running instances.
func (c *client) expectSet(capacity int, ids string) {
	c.t.Helper()
	var running []string
	for _, instance := range c.Instances() {
		if strings.HasPrefix(instance.ID, instances) {
			running = append(running, path.Base(instance.ID))
		}
	}
	expect(c.t, "capacity", c.get(setID).Int("sku.capacity"), capacity)
	expect(c.t, "running instances", strings.Join(running, " "), ids)
}

func TestUniformScaling(t *testing.T) {
	c := newCluster(t)
	c.put(setID, uniformBody(3))
	c.expectSet(3, "0 1 2")
	c.delete(instances + "1")
	c.expectSet(2, "0 2")
	c.put(setID, located("tags.a", "b"))
	c.expectSet(2, "0 2")
	c.SetInstanceGap(group, 1)
	c.put(setID, uniformBody(4))
	c.expectSet(4, "0 2 4 6")
	must(t, c.Scale(setID, 1))
	c.expectSet(1, "0")
	expect(t, "a deleted instance", c.send(http.MethodGet, instances+"6", nil).code(), "NotFound")
	c.delete(setID)
	expect(t, "instances of a deleted set", len(c.IDs(setID)), 0)
}

func TestInstancesKeepTheirModel(t *testing.T) {
	c := newCluster(t)
	c.put(setID, uniformBody(1, "zones", []string{"1", "2"}, "tags.round", "1"))
	c.put(setID, located("sku", Document{"name": "Standard_D4s_v3", "capacity": 2}, "tags.round", "2"))
	instance := func(n, zone, size, round, address string) Instance {
		return Instance{
			ID: instances + n, ProviderID: "azure://" + strings.Replace(instances, "Prod", "prod", 1) + n,
			ComputerName: "node00000" + n, Location: "eastus", Zone: zone, Size: size, Image: "/images/one", OSType: "Linux",
			Tags: map[string]string{"round": round}, PrivateIP: address, CustomData: []byte("first"),
		}
	}
	want := []Instance{instance("0", "1", "Standard_D2s_v3", "1", "10.0.0.6"), instance("1", "2", "Standard_D4s_v3", "2", "10.0.0.7")}
	if diff := cmp.Diff(want, c.Instances()[:2]); diff != "" {
		t.Error(diff)
	}
	expect(t, "old instance is current", c.get(instances+"0").Bool("properties.latestModelApplied"), false)
	expect(t, "new instance is current", c.get(instances+"1").Bool("properties.latestModelApplied"), true)
}

func TestModelLimit(t *testing.T) {
	c := newCluster(t)
	grow := func(n int) Document { return uniformBody(n, vmProfile+".osProfile.customData", encode(fmt.Sprint(n))) }
	for n := 1; n <= 10; n++ {
		c.put(setID, grow(n))
	}
	expect(t, "an eleventh model", c.send(http.MethodPut, setID, grow(11)).code(), "BadRequest")
	c.delete(instances + "0")
	c.put(setID, grow(11))
}

func TestFailedInstance(t *testing.T) {
	c := newCluster(t)
	c.put(setID, uniformBody(2))
	c.Inject(Fault{Type: TypeScaleSet, Effect: FailOperation, Code: "AllocationFailed", Count: 1})
	expect(t, "operation", c.poll(c.put(setID, uniformBody(3))).code(), "AllocationFailed")
	c.expectSet(3, "0 1")
	expect(t, "set", c.get(setID).String("properties.provisioningState"), stateFailed)
	c.delete(instances + "2")
	expect(t, "set without it", c.get(setID).String("properties.provisioningState"), stateSucceeded)
	must(t, c.Fail(instances+"0"))
	c.expectSet(2, "1")
}

func TestEviction(t *testing.T) {
	c := newCluster(t)
	expect(t, "a regular VM is spared", c.Evict(vmID) != nil, true)
	c.put(setID, uniformBody(2, vmProfile+".priority", "Spot", vmProfile+".evictionPolicy", "Delete"))
	must(t, c.Evict(instances+"0"))
	c.expectSet(1, "1")

	c.put(newVMID, vmBody(spareNIC, "properties.priority", "Spot"))
	must(t, c.Evict(newVMID))
	c.put(newVMID, located())
	expect(t, "machines that run, once a deallocated one is PUT", len(c.Instances()), 2)
}

func TestFlexibleSetWithProfile(t *testing.T) {
	c := newCluster(t)
	before := len(c.IDs(group))
	c.put(setID, uniformBody(3, orchestrationMode, "Flexible", faultDomainCount, 1, vmProfile+".networkProfile.networkApiVersion", "2020-11-01"))
	expect(t, "resources: the set, and a VM, NIC and disk each", len(c.IDs(group))-before, 10)
	member := c.Instances()[0]
	expect(t, member.ID+" is named after the set", regexp.MustCompile(`/virtualMachines/set_[0-9a-f]{8}$`).MatchString(member.ID), true)
	expect(t, "custom data", string(member.CustomData), "first")

	c.delete(member.ID)
	expect(t, "capacity", c.get(setID).Int("sku.capacity"), 2)
	expect(t, "resources without one VM", len(c.IDs(group))-before, 7)
	c.delete(setID)
	expect(t, "resources without the set", len(c.IDs(group))-before, 0)
}

func TestLoadKeepsInstanceIDs(t *testing.T) {
	c := newCluster(t)
	must(t, c.Load(map[string]Document{setID: uniformBody(2), instances + "3": {}, instances + "7": {}}))
	c.expectSet(2, "3 7")
	must(t, c.Scale(setID, 3))
	c.expectSet(3, "3 7 8")
}

func TestComputeLimitsTheReadsOfOneSet(t *testing.T) {
	c := newCluster(t)
	c.put(setID, uniformBody(1))
	c.LimitRequests("")
	for range 36 {
		c.get(setID)
	}
	expect(t, "the next read", c.send(http.MethodGet, setID, nil).status, http.StatusTooManyRequests)
	c.get(vmID)
}
