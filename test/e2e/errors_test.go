package e2e

import (
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

// ASO alone would sit on most of these for an hour, far beyond the test's patience.
func TestAzuresRefusalsAreReportedOnceAndRetried(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("refused").up()
	refusals := map[string]azuresim.Fault{
		"quota":  {Status: 409, Code: "OperationNotAllowed", Message: "Operation results in exceeding approved standardDSv3Family Cores quota."},
		"size":   {Status: 409, Code: "SkuNotAvailable", Message: "The requested VM size is currently not available in location eastus."},
		"policy": {Status: 403, Code: "RequestDisallowedByPolicy", Message: "The resource was disallowed by policy."},
		"fatal":  {Status: 400, Code: "InvalidRequestContent", Message: "The request content was invalid."},
	}
	machines, mends := map[string]*machine{}, map[string]func(){}
	for name, fault := range refusals {
		machines[name] = c.newWorker(name)
		fault.Prefix, fault.Method = machines[name].vmID(), "PUT"
		mends[name] = f.Cloud.Inject(fault)
		machines[name].submit()
	}
	for name, m := range machines {
		f.awaitNotReady(m.azure, "False "+refusals[name].Code, "VirtualMachine "+name, refusals[name].Message)
		f.Expect(f.condition(m.azure, "Stalled")()).To(HavePrefix("True " + refusals[name].Code))
	}
	// A try that fails again must not raise a second event.
	since := time.Now()
	f.Eventually(func() []string { return f.writesSince(since, machines["size"].vmID()) }).ShouldNot(BeEmpty())

	for _, mend := range mends {
		mend()
	}
	for name, m := range machines {
		f.awaitReady(m.azure)
		f.Expect(f.warnings(m.azure)).To(ConsistOf(And(HavePrefix(refusals[name].Code), ContainSubstring("VirtualMachine "+name))))
		f.Expect(f.condition(m.azure, "Stalled")()).To(BeEmpty())
	}
}

func TestACorrectedSpecIsTriedWithoutWaiting(t *testing.T) {
	f := newFixture(t, calm)
	m := f.newBareCluster("correct").up().newWorker("correct-worker")
	mend := f.Cloud.Inject(azuresim.Fault{Prefix: m.vmID(), Method: "PUT", Status: 409, Code: "SkuNotAvailable"})
	f.awaitNotReady(m.submit().azure, "SkuNotAvailable")
	record := func() string {
		return f.asoObject(m.vmID()).GetAnnotations()["aso.infrastructure.cluster.x-k8s.io/record"]
	}
	f.Eventually(record).Should(ContainSubstring("SkuNotAvailable"))

	// With the backoff pushed out of reach, only the edit can end it.
	vm := f.asoObject(m.vmID())
	f.edit(vm, func() {
		annotate(vm, "aso.infrastructure.cluster.x-k8s.io/record", retryAt.ReplaceAllString(record(), `"retryAt":"2999-01-01T00:00:00Z"`))
	})
	mend()
	f.edit(m.azure, func() { m.azure.Spec.VMSize = "Standard_D4s_v3" })
	f.awaitReady(m.azure)
	f.Expect(f.inAzure(m.vmID()).String("properties.hardwareProfile.vmSize")).To(Equal("Standard_D4s_v3"))
}

func TestABadCredentialIsReportedAndItsFixPickedUp(t *testing.T) {
	f := newFixture(t, calm)
	f.Cloud.SetClientSecret(f.clientID(), "the-right-one")
	c := f.newSmallCluster("login").submit()
	f.awaitNotReady(c.azure, "False AADSTS7000215", "ResourceGroup login")

	secret := &corev1.Secret{ObjectMeta: f.meta("sp")}
	f.edit(secret, func() { secret.Data["clientSecret"] = []byte("the-right-one") })
	f.awaitReady(c.azure)
	f.Expect(f.warnings(c.azure)).To(ConsistOf(HavePrefix("AADSTS7000215")))
}

func TestALockOnDeletionIsReportedAndOutwaited(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newSmallCluster("locked").up()
	unlock := f.Cloud.LockDeletion(c.groupID())
	f.remove(c.capi)
	f.awaitNotReady(c.azure, "False ScopeLocked", "ResourceGroup locked")
	unlock()
	f.awaitGone(c.capi)
	f.expectNothingLeft()
}

func TestAGroupMadeByHandAfterARefusalIsNotTakenOver(t *testing.T) {
	f := newFixture(t, calm)
	mend := f.Cloud.Inject(azuresim.Fault{Prefix: f.account, Type: azuresim.TypeResourceGroup, Method: "PUT", Status: 403, Code: "AuthorizationFailed"})
	c := f.newSmallCluster("byhand").submit()
	f.awaitNotReady(c.azure, "AuthorizationFailed")
	f.Eventually(f.policies).Should(HaveEach("skip"))

	since := time.Now()
	f.Expect(f.Cloud.Put(c.groupID(), azuresim.Document{"location": "eastus"})).To(Succeed())
	mend()
	f.awaitReady(c.azure)
	c.down()
	f.Expect(f.leftovers()).To(ConsistOf(c.groupID()))
	f.Expect(f.writesSince(since, f.account)).NotTo(ContainElement(HaveSuffix("resourceGroups/byhand")))
}

var retryAt = regexp.MustCompile(`"retryAt":"[^"]*"`)
