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

const groups = "/subscriptions/sub/resourceGroups/"

func TestWhatARetainedVolumeNeeds(t *testing.T) {
	const retain = "persistentVolumeReclaimPolicy: Retain, "
	for spec, want := range map[string]string{
		retain + "csi: {driver: disk.csi.azure.com, volumeHandle: /a/disk}":                                          "/a/disk",
		retain + "azureDisk: {diskURI: /a/disk}":                                                                     "/a/disk",
		retain + `csi: {driver: file.csi.azure.com, volumeHandle: "#store#share#"}`:                                  groups + "demo/providers/Microsoft.Storage/storageAccounts/store",
		retain + `csi: {driver: blob.csi.azure.com, volumeHandle: "data#store#box"}`:                                 groups + "data/providers/Microsoft.Storage/storageAccounts/store",
		retain + "csi: {driver: another.example, volumeHandle: /a/disk}":                                             "",
		retain + "csi: {driver: file.csi.azure.com, volumeHandle: any, volumeAttributes: {storageAccount: store}}":   groups + "demo/providers/Microsoft.Storage/storageAccounts/store",
		retain + `csi: {driver: blob.csi.azure.com, volumeHandle: "a#b#c", volumeAttributes: {resourcegroup: data}}`: groups + "data/providers/Microsoft.Storage/storageAccounts/b",
		retain + "azureFile: {secretName: s, shareName: share}":                                                      groups + "demo/providers/Microsoft.Storage/storageAccounts/what may be the storage account",
		retain + "hostPath: {path: /a}":                                                                              "",
		"persistentVolumeReclaimPolicy: Delete, csi: {driver: disk.csi.azure.com, volumeHandle: /a/disk}":            "",
	} {
		storage := cluster.Storage{Volumes: make([]corev1.PersistentVolume, 1)}
		vmtest.Overlay(t, &storage.Volumes[0].Spec, spec)
		if got := retainedIDs(storage); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestWhatARetainedSnapshotNeeds(t *testing.T) {
	const disk, taken = "spec: {deletionPolicy: Retain, driver: disk.csi.azure.com, ", ", status: {snapshotHandle: /a/snapshot}"
	for fields, want := range map[string]string{
		disk + "source: {volumeHandle: /a/disk}}" + taken:                                                             "/a/snapshot",
		disk + "source: {volumeHandle: /a/disk}}":                                                                     "/a/disk",
		disk + "source: {snapshotHandle: /an/import}}":                                                                "/an/import",
		`spec: {deletionPolicy: Retain, driver: file.csi.azure.com}, status: {snapshotHandle: "#store#share###2026"}`: groups + "demo/providers/Microsoft.Storage/storageAccounts/store",
		"spec: {deletionPolicy: Retain, driver: another.example}" + taken:                                             "",
		"spec: {deletionPolicy: Delete, driver: disk.csi.azure.com}" + taken:                                          "",
	} {
		storage := cluster.Storage{Snapshots: make([]cluster.SnapshotContent, 1)}
		vmtest.Overlay(t, &storage.Snapshots[0], fields)
		if got := retainedIDs(storage); got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func retainedIDs(storage cluster.Storage) (ids string) {
	for _, retained := range storage.Retained(groups + "demo") {
		ids += retained.ID
	}
	return ids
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
