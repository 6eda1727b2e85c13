package resources

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/aks"
)

func TestOnlyAClusterThatCAPZMadeClaimsItsPeerings(t *testing.T) {
	scope := &Cluster{Specs: vmtest.Cluster(t, "networkSpec: {vnet: {peerings: [{resourceGroup: hub, remoteVnetName: hub}]}}", nil)}
	for name, test := range map[string]struct {
		ready       bool
		policyAside string
		want        int
	}{
		"new":                        {false, "", 0},
		"in place":                   {true, "", 2},
		"moved, so without a status": {false, "manage", 2},
	} {
		azureCluster, stored := &infrav1.AzureCluster{}, &Group{}
		azureCluster.Status.Ready, stored.Annotations = test.ready, map[string]string{capzPolicy: test.policyAside}
		if got := scope.FormerGuests(azureCluster, []*Group{stored}); len(got) != test.want {
			t.Errorf("%s: got %q, want %d", name, got, test.want)
		}
	}
}

func TestOnlyAClusterWithAPastAdoptsByTheOwnerTag(t *testing.T) {
	const (
		external = "cluster.x-k8s.io/managed-by: terraform"
		id, pins = infrav1.ClusterIDAnnotation + ": x", infrav1.PinnedAnnotation + ": '{}'"
		yes, no  = infrav1.AdoptTaggedAnnotation + ": 'true'", infrav1.AdoptTaggedAnnotation + ": 'false'"
		ours     = "labels: {" + asoservice.ServiceLabel + ": groups}"
		ready    = "status: {ready: true}"
		held     = "metadata: {finalizers: [azurecluster.infrastructure.cluster.x-k8s.io]}"
		named    = "spec: {providerID: vm}"
	)
	with := func(annotations ...string) string {
		return "metadata: {annotations: {" + strings.Join(annotations, ", ") + "}}\n"
	}
	for name, test := range map[string]struct {
		cluster, group, machine string
		paused, want            bool
	}{
		"new":                                        {"", "", "", false, false},
		"copied from CAPZ, without its objects":      {held, "", named, false, false},
		"made here":                                  {with(id, pins) + ready, ours, "", false, false},
		"made here, and replaced":                    {"status: {ready: true, remembered: {" + id + "}}", ours, "", false, false},
		"CAPZ's, in place":                           {ready, "", "", false, true},
		"CAPZ's, half made":                          {"", "name: g", "", false, true},
		"CAPZ's, moved and still paused":             {"", ours + ", annotations: {" + capzPolicy + ": skip}", "", false, true},
		"an earlier release's, moved":                {with(pins), ours, "", false, true},
		"an earlier release's, copied":               {with(pins), "", "", false, false},
		"CAPZ's, moved without an object of its own": {held, "", "", true, true},
		"new and paused":                             {"metadata: {finalizers: [example.test/hold]}", "", "", true, false},
		"made here and moved":                        {"metadata: {finalizers: [azurecluster.infrastructure.cluster.x-k8s.io], annotations: {" + id + "}}", ours, "", true, false},
		"external, with a half-made machine":         {with(external), "", "status: {conditions: [{type: Ready}]}", false, true},
		"external, with one that we have met":        {with(external), "", "status: {conditions: [{type: Paused, observedGeneration: 1}]}", false, false},
		"taken over":                                 {with(id, yes), ours, "", false, true},
		"taken over, and replaced":                   {"status: {remembered: {" + id + ", " + yes + "}}", ours, "", false, true},
		"a person says no":                           {with(no) + ready, "", "", false, false},
		"external, with a new machine":               {with(external) + ready, "", "", false, false},
		"external, with a machine made here":         {with(external) + ready, "", with(id) + named, false, false},
		"external, with a machine of CAPZ's":         {with(external), "", named, false, true},
		"external, with a person's word":             {with(external, yes), "", "", false, true},
	} {
		cluster, machine, group := &infrav1.AzureCluster{}, &infrav1.AzureMachine{}, &Group{}
		if err := errors.Join(yaml.Unmarshal([]byte(test.cluster), cluster), yaml.Unmarshal([]byte(test.machine), machine),
			yaml.Unmarshal([]byte("metadata: {"+test.group+"}"), group)); err != nil {
			t.Fatal(name, err)
		}
		var objects []client.Object
		if test.group != "" {
			objects = append(objects, group)
		}
		if got := AdoptsTagged(HistoryOf(machine, cluster), objects, test.paused); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}

	for name, test := range map[string]struct {
		cluster, machine string
		follows          bool
	}{
		"a new machine of an external cluster": {with(external), "", true},
		"one that we have served":              {with(external), with(id), false},
		"one for which a person says no":       {with(external), with(no), false},
		"a person says no for the cluster":     {with(external, no), "", false},
		"a cluster that we can write to":       {"", "", false},
	} {
		cluster, machine := &infrav1.AzureCluster{}, &infrav1.AzureMachine{}
		if err := errors.Join(yaml.Unmarshal([]byte(test.cluster), cluster), yaml.Unmarshal([]byte(test.machine), machine)); err != nil {
			t.Fatal(name, err)
		}
		if got := FollowsSiblings(machine, cluster); got != test.follows {
			t.Errorf("%s: follows its siblings: %v", name, got)
		}
	}
}

func TestWhichOfAnAKSClustersResourcesCAPZManaged(t *testing.T) {
	const placed = "annotations: {serviceoperator.azure.com/resource-id: " + group + "}"
	const paused = "annotations: {serviceoperator.azure.com/reconcile-policy: skip, serviceoperator.azure.com/resource-id: " + group + "}"
	for name, test := range map[string]struct {
		metadata, status string
		readOnly, want   bool
	}{
		"found":                            {placed, "status: {id: x}", false, true},
		"only read":                        {placed, "status: {id: x}", true, false},
		"moved, so without a status":       {paused, "status: {}", false, true},
		"moved, and waiting for its owner": {paused, "status: {conditions: [{type: Ready, reason: WaitingForOwner}]}", false, true},
		"never made":                       {placed, "status: {conditions: [{type: Ready, reason: QuotaExceeded}]}", false, false},
		"never made, and paused":           {paused, "status: {conditions: [{type: Ready, reason: " + absent + "}]}", false, false},
		"never seen by ASO":                {"annotations: {}", "", false, false},
	} {
		obj := &unstructured.Unstructured{}
		text := "kind: ResourceGroup\nmetadata: {ownerReferences: [{kind: Owner, controller: true}], " + test.metadata + "}\n" + test.status
		if err := yaml.Unmarshal([]byte(text), &obj.Object); err != nil {
			t.Fatal(err)
		}
		if got := FormerOf(obj, &aks.Entry{ReadOnly: test.readOnly}, &infrav1.AzureASOManagedCluster{}, "Owner", "demo").Managed; got != test.want {
			t.Errorf("%s: managed is %v", name, got)
		}
	}
}
