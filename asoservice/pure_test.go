package asoservice

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	resources "github.com/Azure/azure-service-operator/v2/api/resources/v1api20200601"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestLock(t *testing.T) {
	const group = "/subscriptions/s/resourcegroups/g"
	const vnet = group + "/providers/microsoft.network/virtualnetworks/v"
	for id, want := range map[azureID]azureID{
		group:                       "",
		vnet:                        "",
		vnet + "/subnets/a":         vnet,
		vnet + "/subnets/providers": vnet,
		vnet + "/providers/microsoft.authorization/roleassignments/r":                      "",
		"/subscriptions/s/providers/microsoft.authorization/roleassignments/r":             "",
		group + "/providers/microsoft.compute/virtualmachinescalesets/x/virtualmachines/3": "",
	} {
		if got := id.lock(); got != want {
			t.Errorf("lock of %s is %q, want %q", id, got, want)
		}
	}
}

func TestPartsOfAnID(t *testing.T) {
	const group = "/subscriptions/s/resourcegroups/g"
	instance := newID(group + "/providers/Microsoft.Compute/virtualMachineScaleSets/x/virtualMachines/3")
	set := instance.parent()
	if set.name() != "x" || set.resourceType() != "microsoft.compute/virtualmachinescalesets" {
		t.Errorf("the set is %s, of type %s", set, set.resourceType())
	}
	want := []azureID{instance, set, group, "/subscriptions/s"}
	if diff := cmp.Diff(want, instance.lineage()); diff != "" {
		t.Error(diff)
	}
}

// However results are joined, the worst decides the condition, no message is lost, and the soonest retry wins.
func TestJoinedResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	reasons := []string{ReasonReady, ReasonProgressing, ReasonError, "Code"}
	for range 500 {
		var total Result
		var messages []string
		worst, soonest := 0, time.Duration(0)
		for i := range random.IntN(6) {
			rank, message, delay := random.IntN(4), fmt.Sprint("message ", i), time.Duration(random.IntN(4))
			total = total.And([]Result{{}, Waiting("%s", message), {Err: errors.New(message)}, Stalled("Code", "%s", message)}[rank].After(delay))
			if worst = max(worst, rank); rank > 0 {
				messages = append(messages, message)
			}
			if delay > 0 && (soonest == 0 || delay < soonest) {
				soonest = delay
			}
		}
		condition := total.Condition("Ready")
		if condition.Reason != reasons[worst] || (condition.Status == metav1.ConditionTrue) != (worst == 0) || total.Done() != (worst == 0) || total.RetryAfter != soonest {
			t.Fatalf("%+v gives %+v", total, condition)
		}
		for _, message := range messages {
			if !strings.Contains(condition.Message, message) {
				t.Fatalf("%q lacks %q", condition.Message, message)
			}
		}
	}
}

func TestRecordsOfOtherControllers(t *testing.T) {
	const policy = "serviceoperator.azure.com/reconcile-policy"
	for name, test := range map[string]struct {
		meta metav1.ObjectMeta
		want State
	}{
		"it was managed":             {metav1.ObjectMeta{Annotations: map[string]string{policy: "manage"}}, Adopted},
		"it was to be kept":          {metav1.ObjectMeta{Annotations: map[string]string{policy: "detach-on-delete"}}, Adopted},
		"it was only read":           {metav1.ObjectMeta{Annotations: map[string]string{policy: "skip"}}, Probing},
		"ours, with a lost record":   {metav1.ObjectMeta{Labels: map[string]string{ServiceLabel: "vm"}, Annotations: map[string]string{policy: "manage"}}, Probing},
		"a later release's addition": {metav1.ObjectMeta{Annotations: map[string]string{RecordAnnotation: `{"format":3,"state":"created","once":true,"made":true,"new":1}`}}, Sealed},
	} {
		if got := StateOf(&network.VirtualNetwork{ObjectMeta: test.meta}); got != test.want {
			t.Errorf("%s: state is %s, want %s", name, got, test.want)
		}
		if got := Outlives(&network.VirtualNetwork{ObjectMeta: test.meta}); got != (name == "it was to be kept") {
			t.Errorf("%s: Outlives is %v", name, got)
		}
	}
}

func TestAnOutlineKeepsOnlyWhatIsClaimed(t *testing.T) {
	const id = "/subscriptions/s/resourcegroups/g"
	for value, outlined := range map[string]bool{"red": false, "": false, "blue": true} {
		obj := &resources.ResourceGroup{Spec: resources.ResourceGroup_Spec{AzureName: "g"}, ObjectMeta: metav1.ObjectMeta{
			Labels: map[string]string{"share": value}, Annotations: map[string]string{genruntime.ResourceIDAnnotation: id, RecordAnnotation: "{}"},
			OwnerReferences: []metav1.OwnerReference{{Kind: "Owner", Name: "a", Controller: new(true)}},
		}}
		cached := Share{Label: "share", Value: "red"}.Outline(obj).(*resources.ResourceGroup)
		whole := cached.Spec.AzureName != "" || cached.Annotations[RecordAnnotation] != ""
		if IsOutline(cached) != outlined || whole == outlined || idOf(cached) != id || ownerNameOf(cached) != "Owner/a" {
			t.Errorf("of share %q, the cache has %+v", value, cached)
		}
	}
}
