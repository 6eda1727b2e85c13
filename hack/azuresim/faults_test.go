package azuresim

import (
	"net/http"
	"testing"
	"time"
)

func TestHeldCreation(t *testing.T) {
	c := newCluster(t)
	changed, stop := c.Watch()
	defer stop()
	release := c.Hold(newVMID)
	accepted := c.put(newVMID, vmBody(spareNIC))
	expect(t, "poll", c.poll(accepted).body.String("status"), statusInProgress)
	expect(t, "state", c.get(newVMID).String("properties.provisioningState"), stateCreating)
	expect(t, "group is busy", c.Busy(group), true)
	expect(t, "other group is busy", c.Busy(otherGroup), false)
	expect(t, "running machines", len(c.Instances()), 1)

	<-changed
	release()
	expect(t, "notifications", len(changed), 1)
	expect(t, "poll after release", c.poll(accepted).body.String("status"), stateSucceeded)
	expect(t, "running machines after release", len(c.Instances()), 2)

	log := c.Requests(newVMID)
	expect(t, "requests", len(log), 4)
	expect(t, "logged body", log[0].Body.String("properties.osProfile.customData"), encode("first"))
	expect(t, "logged client", log[0].ClientID, "app")
	expect(t, "logged as a poll", log[1].Poll && !log[2].Poll, true)
}

func TestDeleteOvertakesCreation(t *testing.T) {
	c := newCluster(t)
	c.Inject(Fault{Method: http.MethodPut, Effect: HoldOperation})
	creation := c.put(newVMID, vmBody(spareNIC))
	c.delete(newVMID)
	expect(t, "creation", c.poll(creation).code(), "OperationPreempted")
	expect(t, "VM exists", c.exists(newVMID), false)
	expect(t, "busy", c.Busy(""), false)
}

func TestLatency(t *testing.T) {
	c := newCluster(t)
	c.SetLatency(group, Latency{Operation: time.Millisecond, Compute: time.Hour, RetryAfter: 7 * time.Second})
	slow, fast := c.put(newVMID, vmBody(spareNIC)), c.put(ipID+"2", located())
	for c.poll(fast).body.String("status") == statusInProgress {
		time.Sleep(time.Millisecond)
	}
	expect(t, "public IP", c.get(ipID+"2").String("properties.provisioningState"), stateSucceeded)
	expect(t, "Retry-After of the VM's poll", c.poll(slow).header.Get("Retry-After"), "7")
	expect(t, "NIC", c.put(nicID+"2", nicBody()).state(), stateSucceeded)
	c.SetLatency(nicID+"3", Latency{Quick: time.Hour})
	expect(t, "slowed NIC's poll", c.poll(c.put(nicID+"3", nicBody())).body.String("status"), statusInProgress)
}

func TestRefusingFault(t *testing.T) {
	c := newCluster(t)
	c.Inject(Fault{Prefix: group, Type: TypeVM, Method: http.MethodGet, Count: 2, Status: 429, RetryAfter: 5 * time.Second})
	c.get(nicID)
	c.put(vmID, located())
	for range 2 {
		answer := c.send(http.MethodGet, vmID, nil)
		expect(t, "code", answer.code(), "TooManyRequests")
		expect(t, "Retry-After", answer.header.Get("Retry-After"), "5")
	}
	c.get(vmID)

	remove := c.Inject(Fault{Polls: true})
	accepted := c.put(vmID, located())
	expect(t, "poll", c.poll(accepted).status, http.StatusInternalServerError)
	remove()
	expect(t, "poll without the fault", c.poll(accepted).status, http.StatusOK)
}

func TestFailedOperations(t *testing.T) {
	c := newCluster(t)
	remove := c.Inject(Fault{Effect: FailOperation, Code: "Broken"})
	expect(t, "creation", c.poll(c.put(newVMID, vmBody(spareNIC))).code(), "Broken")
	expect(t, "new VM", c.get(newVMID).String("properties.provisioningState"), stateFailed)
	expect(t, "deletion", c.poll(c.delete(vmID)).code(), "Broken")
	expect(t, "running machines", len(c.Instances()), 1)
	expect(t, "write with no operation", c.send(http.MethodPut, group+"2", located()).code(), "Broken")
	expect(t, "refused group exists", c.exists(group+"2"), false)

	remove()
	c.put(newVMID, vmBody(spareNIC))
	expect(t, "running machines after a retry", len(c.Instances()), 2)
}

func TestDroppedConnections(t *testing.T) {
	for effect, written := range map[Effect]bool{DropBefore: false, DropAfter: true} {
		c := newCluster(t)
		c.Inject(Fault{Effect: effect})
		_, err := c.try(http.MethodPut, ipID+"2", located())
		expect(t, "request failed", err != nil, true)
		expect(t, "written", c.exists(ipID+"2"), written)
	}
}

func TestLocks(t *testing.T) {
	c := newCluster(t)
	unlock := c.Lock(vmID)
	expect(t, "PUT", c.send(http.MethodPut, vmID, located()).code(), "ScopeLocked")
	expect(t, "DELETE of its group", c.send(http.MethodDelete, group, nil).code(), "ScopeLocked")
	unlock()
	c.LockDeletion(group)
	c.put(vmID, located())
	expect(t, "DELETE", c.send(http.MethodDelete, vmID, nil).code(), "ScopeLocked")
}

func TestTagPolicy(t *testing.T) {
	c := newCluster(t)
	remove := c.AddTagPolicy(group, "cost", "42")
	expect(t, "existing resource", c.get(vmID).String("tags.cost"), "42")
	expect(t, "other group", c.get(otherGroup).Has("tags"), false)
	expect(t, "PUT without it", c.put(vmID, located("tags.a", "b")).body.String("tags.cost"), "42")
	remove()
	expect(t, "PUT with no policy", c.put(vmID, located("tags.a", "b")).body.Has("tags.cost"), false)
}

func TestRequestLimits(t *testing.T) {
	c := newCluster(t)
	c.LimitRequests(subscription)
	for sent := 0; sent < 10000; sent++ {
		if answer := c.send(http.MethodPut, group, located()); answer.status != http.StatusOK {
			expect(t, "code", answer.code(), "SubscriptionRequestsThrottled")
			expect(t, "a whole bucket was served", sent >= 200, true)
			c.get(group)
			return
		}
	}
	t.Error("no write was throttled")
}
