package resources

import (
	"fmt"
	"slices"
	"testing"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// settled returns a pool that has the two ready instances that it wants, numbered 0 and 1.
func settled(t *testing.T, mode infrav1.OrchestrationMode) *Pool {
	t.Helper()
	p := &Pool{AzurePool: &infrav1.AzureMachinePool{ObjectMeta: metav1.ObjectMeta{Name: "pool"}}, MachinePool: &clusterv1.MachinePool{}}
	vmtest.Overlay(t, &p.MachinePool.Spec, `replicas: 2, failureDomains: ["1", "2", "3"], template: {spec: {version: v1.34.1}}`)
	vmtest.Overlay(t, &p.AzurePool.Spec, "orchestrationMode: "+string(mode)+", location: eastus, template: {vmSize: Standard_D2s_v3, sshPublicKey: $KEY1, osDisk: {osType: Linux}}")
	specs, err := poolspec.New(poolspec.Input{Cluster: vmtest.Cluster(t, "", nil), MachinePool: p.MachinePool, AzureMachinePool: p.AzurePool, BootstrapData: []byte("join")})
	if err != nil {
		t.Fatal(err)
	}
	p.Specs, p.Complete, p.Set = specs, specs, answered(&ScaleSet{}, specs.ID(), asoservice.Created, found)
	p.Set.Status.Id, p.Set.Status.Sku = new(specs.ID()), &compute.Sku_STATUS{Name: new("Standard_D2s_v3"), Capacity: new(2)}
	p.AzurePool.Annotations = map[string]string{FirstModelAnnotation: specs.Model()}
	for number := range 2 {
		m := &infrav1.AzureMachinePoolMachine{ObjectMeta: metav1.ObjectMeta{
			Name: fmt.Sprint(number), CreationTimestamp: metav1.Unix(int64(number), 0),
			Annotations: map[string]string{ModelAnnotation: specs.Model(), ZoneAnnotation: fmt.Sprint(number + 1)},
		}}
		m.Spec.ProviderID, m.Status.Initialization.Provisioned = "azure://"+specs.InstanceID(number), new(true)
		m.Status.Conditions = []metav1.Condition{{Type: ConditionNode, Status: metav1.ConditionTrue}}
		p.Members = append(p.Members, Member{AzureMachinePoolMachine: m})
	}
	return p
}

type change = func(*Pool)

func replicas(count int32) change { return func(p *Pool) { p.MachinePool.Spec.Replicas = &count } }
func capacity(count int) change   { return func(p *Pool) { p.Set.Status.Sku.Capacity = &count } }
func blocked(p *Pool)             { p.Blocked = asoservice.Pending("no bootstrap data") }
func noRollouts(p *Pool)          { p.NoRollouts = true }
func oldSet(p *Pool)              { p.AzurePool.Annotations[FirstModelAnnotation] = "old" }
func leaving(p *Pool)             { p.Members[0].DeletionTimestamp = new(metav1.Now()) }
func marked(p *Pool)              { p.Members[1].Annotations[clusterv1.DeleteMachineAnnotation] = "" }
func secondIsBroken(p *Pool) {
	p.Members[1].Annotations[ModelAnnotation], p.Members[1].Status.Conditions[0].Status = p.Specs.Model(), metav1.ConditionFalse
}
func unfinished(p *Pool) { p.Members[1].Status = infrav1.AzureMachinePoolMachineStatus{} }
func secondFails(p *Pool) {
	p.Members[1].Status = infrav1.AzureMachinePoolMachineStatus{ProvisioningState: infrav1.Failed}
	p.Members[1].Status.Conditions = []metav1.Condition{{Type: clusterv1.ReadyCondition, Reason: "AllocationFailed"}}
}
func nodesUnknown(p *Pool) { p.Members[0].Status.Conditions = nil }
func setFailed(p *Pool)    { p.Set.Status.ProvisioningState = new("Failed") }
func waitsToRetry(p *Pool) {
	p.AzurePool.Status.Backoff = &infrav1.PoolBackoff{Until: metav1.NewTime(p.Now.Add(time.Second))}
}
func autoscaled(p *Pool) {
	p.MachinePool.Annotations = map[string]string{clusterv1.ReplicasManagedByAnnotation: "autoscaler"}
}
func outdated(p *Pool) {
	for _, m := range p.Members {
		m.Annotations[ModelAnnotation] = "old"
	}
}

func given(t *testing.T, mode infrav1.OrchestrationMode, changes []change) *Pool {
	t.Helper()
	p := settled(t, mode)
	for _, change := range changes {
		change(p)
	}
	return p
}

func TestEachModesNextStep(t *testing.T) {
	for name, test := range map[string]struct {
		changes []change
		// These say how many to create, which to delete, and the zones of the VMs that we make.
		uniform, flexible string
	}{
		"settled":                                {nil, "0 [] []", "0 [] []"},
		"one more":                               {[]change{replicas(3)}, "1 [] []", "1 [] [3]"},
		"the marked one goes":                    {[]change{replicas(1), marked}, "0 [1] []", "0 [1] []"},
		"a new model surges first":               {[]change{outdated}, "1 [] []", "1 [] [1]"},
		"but not before the set has it":          {[]change{outdated, oldSet}, "0 [] []", "1 [] [1]"},
		"nor with rollouts off":                  {[]change{outdated, noRollouts}, "0 [] []", "0 [] []"},
		"nor if no replacement can be made":      {[]change{outdated, blocked}, "0 [] []", "0 [] []"},
		"a Node that never turns ready halts":    {[]change{replicas(1), outdated, secondIsBroken}, "0 [] []", "0 [] []"},
		"an instance yet to be found counts":     {[]change{replicas(3), capacity(3)}, "0 [] []", "1 [] [3]"},
		"what never served goes before what has": {[]change{replicas(1), unfinished, nodesUnknown}, "0 [1] []", "0 [1] []"},
		"nothing is made during a backoff":       {[]change{replicas(3), secondFails, waitsToRetry}, "0 [1] []", "0 [1] []"},
		"only Uniform is left to an autoscaler":  {[]change{replicas(3), autoscaled}, "0 [] []", "1 [] [3]"},
	} {
		for mode, want := range map[infrav1.OrchestrationMode]string{infrav1.OrchestrationUniform: test.uniform, infrav1.OrchestrationFlexible: test.flexible} {
			p := given(t, mode, test.changes)
			decision, zones, err := p.Mode().Decide(p.Set)
			if got := fmt.Sprint(decision.Create, decision.Delete, zones); got != want || err != nil {
				t.Errorf("%s, %s: got %s, %v; want %s", name, mode, got, err, want)
			}
		}
	}
}

func TestWhenAUniformSetIsWritten(t *testing.T) {
	for name, test := range map[string]struct {
		changes []change
		// want is the capacity that is sent, "as it is" for none, or "" for no write.
		want string
	}{
		"settled":                                {nil, ""},
		"to grow":                                {[]change{replicas(4)}, "4"},
		"in bounded steps":                       {[]change{replicas(1000)}, "202"},
		"when its last write has left it Failed": {[]change{setFailed}, "as it is"},
		"but not for a member that has failed":   {[]change{setFailed, secondFails, replicas(1)}, ""},
		"never to shrink":                        {[]change{replicas(1)}, ""},
		"for a new model":                        {[]change{oldSet}, "as it is"},
		"not while an instance is being deleted": {[]change{replicas(4), leaving}, ""},
		"not while one is yet to be found":       {[]change{oldSet, capacity(3)}, ""},
		"not without bootstrap data":             {[]change{replicas(4), blocked}, ""},
		"for an autoscaler's join token":         {[]change{autoscaled, capacity(7)}, "as it is"},
	} {
		p, got := given(t, infrav1.OrchestrationUniform, test.changes), ""
		if wanted := p.Mode().scaleSets()[0]; p.Mode().needsWrite(p.Set, false) {
			if err := p.Mode().prepare(wanted, p.Set); err != nil || wanted.Spec.VirtualMachineProfile.NetworkProfile != nil {
				t.Errorf("%s: %v, or the cloud provider's backend pools would be overwritten", name, err)
			}
			if got = "as it is"; wanted.Spec.Sku != nil {
				got = fmt.Sprint(*wanted.Spec.Sku.Capacity)
			}
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAFlexiblePoolGrowsInBoundedSteps(t *testing.T) {
	p := given(t, infrav1.OrchestrationFlexible, []change{replicas(1000), unfinished})
	var steps []int
	for range 6 {
		decision, _, _ := p.Mode().Decide(p.Set)
		steps, p.Members = append(steps, decision.Create), append(p.Members, slices.Repeat(p.Members[1:2], decision.Create)...)
	}
	if want := []int{20, 20, 20, 20, 19, 0}; !slices.Equal(steps, want) {
		t.Errorf("got %v, want %v", steps, want)
	}
}

func TestAPoolsBackoff(t *testing.T) {
	p := given(t, infrav1.OrchestrationFlexible, []change{secondFails})
	status := &p.AzurePool.Status
	for _, least := range []time.Duration{30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute, 8 * time.Minute, 10 * time.Minute, 10 * time.Minute} {
		status.Backoff = p.NextBackoff()
		if wait := status.Backoff.Until.Sub(p.Now); wait < least || wait > least*6/5 || status.Backoff.Reason != "AllocationFailed" {
			t.Fatalf("got %+v, want a wait of %v", status.Backoff, least)
		}
		if again := p.NextBackoff(); *again != *status.Backoff {
			t.Errorf("a second failure of one try gives %+v", again)
		}
		p.Now = status.Backoff.Until.Time
	}
	if unfinished(p); p.NextBackoff() == nil {
		t.Error("the cause is forgotten while the next try is under way")
	}
	if replicas(3)(p); p.NextBackoff() != nil {
		t.Error("an edit does not end it")
	}
	replicas(2)(p)
	if p.Members[1].Status.Initialization.Provisioned = new(true); p.NextBackoff() != nil {
		t.Error("a success does not end it")
	}
}

func TestTheReadsOfASetThatDoesNotAddUpStayWithinComputesLimit(t *testing.T) {
	p := given(t, infrav1.OrchestrationUniform, []change{capacity(3)})
	p.AzurePool.Status.Conditions = []metav1.Condition{{Type: ConditionReplicas, Status: metav1.ConditionFalse}}
	for age, want := range map[time.Duration]time.Duration{0: 6 * time.Second, 2 * time.Minute: 12 * time.Second, time.Hour: 30 * time.Second} {
		if p.Now = (time.Time{}).Add(age); p.Mode().maxAge(p.Set) != want {
			t.Errorf("after %v: got %v, want %v", age, p.Mode().maxAge(p.Set), want)
		}
	}
}

func TestASetIsMadeOnlyOnceItsModelIsNoted(t *testing.T) {
	p := settled(t, infrav1.OrchestrationUniform)
	p.Set, p.AzurePool.Annotations = answered(&ScaleSet{}, set, asoservice.Probing, absent), nil
	if p.Mode().prepare(p.Mode().scaleSets()[0], p.Set) == nil {
		t.Error("its instances would be of no known model")
	}
	p.AzurePool.Annotations = map[string]string{FirstModelAnnotation: p.FirstModel()}
	if err := p.Mode().prepare(p.Mode().scaleSets()[0], p.Set); err != nil {
		t.Error(err)
	}
}

func TestTheSearchForInstances(t *testing.T) {
	p := Uniform{given(t, infrav1.OrchestrationUniform, []change{capacity(4)})}
	empty := func(age time.Duration) (probes []*compute.VirtualMachine) {
		for number := 2; number <= 3; number++ {
			probe := answered(&compute.VirtualMachine{}, p.Specs.InstanceID(number), asoservice.Probing, absent)
			probe.CreationTimestamp = metav1.NewTime(time.Now().Add(-age))
			probes = append(probes, probe)
		}
		return probes
	}
	for name, test := range map[string]struct {
		probes []*compute.VirtualMachine
		hints  []string
		want   []int
	}{
		"one number for each that is missing": {nil, nil, []int{2, 3}},
		"a Node of this set is a hint":        {nil, []string{"azure://" + p.Specs.InstanceID(90), "azure://" + set + "2/virtualmachines/50"}, []int{2, 3, 90}},
		"an empty window doubles":             {empty(time.Minute), nil, []int{2, 3, 4, 5}},
		"but not by a capacity that is older": {empty(0), nil, []int{2, 3}},
	} {
		if got := p.Search(test.probes, test.hints); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestAnUnreadIdentityMakesNoOrphanOfItsRole(t *testing.T) {
	for name, test := range map[string]struct {
		base  Base
		waits bool
	}{"not read": {Base{}, true}, "none": {Base{Principal: new("")}, false}, "its set has gone": {Base{Deleting: true}, false}} {
		p := settled(t, infrav1.OrchestrationUniform)
		p.Base = test.base
		if _, err := PoolTable.Preview(p); (len(asoservice.ResultOf(err).Waiting) > 0) != test.waits {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
