package cluster_test

import (
	"strings"
	"testing"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
)

func TestWhatARetainedVolumeNeeds(t *testing.T) {
	const groups, retain = "/subscriptions/sub/resourceGroups/", "persistentVolumeReclaimPolicy: Retain, "
	for spec, want := range map[string]string{
		retain + "csi: {driver: disk.csi.azure.com, volumeHandle: /a/disk}":                               "/a/disk",
		retain + "azureDisk: {diskURI: /a/disk}":                                                          "/a/disk",
		retain + `csi: {driver: file.csi.azure.com, volumeHandle: "#store#share#"}`:                       groups + "demo/providers/Microsoft.Storage/storageAccounts/store",
		retain + `csi: {driver: blob.csi.azure.com, volumeHandle: "data#store#box"}`:                      groups + "data/providers/Microsoft.Storage/storageAccounts/store",
		retain + "csi: {driver: another.example, volumeHandle: /a/disk}":                                  "",
		retain + "hostPath: {path: /a}":                                                                   "",
		"persistentVolumeReclaimPolicy: Delete, csi: {driver: disk.csi.azure.com, volumeHandle: /a/disk}": "",
	} {
		volume := &corev1.PersistentVolume{}
		vmtest.Overlay(t, &volume.Spec, spec)
		if got := cluster.RetainedBy(volume, groups+"demo"); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestOnlyWhatServesTheClustersServicesIsItsOwn(t *testing.T) {
	services := make([]corev1.Service, 2)
	services[0].UID, services[0].Spec.Type = "11111111-2222-3333-4444-555555555555", corev1.ServiceTypeLoadBalancer
	services[1].UID = "99999999-2222-3333-4444-555555555555"
	const ours, theirs = "a1111111122223333444455555555555", "a9999999922223333444455555555555"
	names := cluster.NameServices(services)

	for frontends, want := range map[string]bool{"{name: " + ours + "-IPv6}": true, "{name: " + ours + "}, {name: " + theirs + "}": false, "": false} {
		lb := &network.LoadBalancer{}
		if vmtest.Overlay(t, &lb.Status, "frontendIPConfigurations: ["+frontends+"]"); names.OwnLoadBalancer(lb) != want {
			t.Errorf("a load balancer with [%s]: want %t", frontends, want)
		}
	}
	const tagged = ", status: {tags: {k8s-azure-service: default/web}}"
	for fields, want := range map[string]bool{
		"spec: {azureName: demo-" + ours + "}" + tagged: true, "spec: {azureName: demo-" + ours + "}": false, "spec: {azureName: demo-" + theirs + "}" + tagged: false,
	} {
		ip := &network.PublicIPAddress{}
		if vmtest.Overlay(t, ip, fields); names.OwnIP(ip) != want {
			t.Errorf("an IP with %s: want %t", fields, want)
		}
	}
}

func TestServicesThatWereNotReadAreKnownByTheFormOfTheirNames(t *testing.T) {
	const service = "a1111111122223333444455555555555"
	unread := cluster.Services{Unread: true}
	for frontends, want := range map[string]bool{
		"{name: " + service + "-IPv6}": true, "{name: " + service + "}, {name: a-frontend-that-a-person-has-named}": false, "{name: a111111111}": false,
	} {
		lb := &network.LoadBalancer{}
		if vmtest.Overlay(t, &lb.Status, "frontendIPConfigurations: ["+frontends+"]"); unread.OwnLoadBalancer(lb) != want {
			t.Errorf("a load balancer with [%s]: want %t", frontends, want)
		}
	}
	c := reconcileCluster(t, demoAzureCluster(t, ""), specs.Options{}, cluster.Observed{})
	for _, lb := range c.ServiceLoadBalancers(unread) {
		if !strings.HasPrefix(lb.AzureName(), c.Name()) {
			t.Errorf("%s may be another cluster's", lb.AzureName())
		}
	}
}
