package e2e

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/workload"
)

// addVolume makes a disk in a group, and its PersistentVolume.
func (c *aksCluster) addVolume(name, group string, policy corev1.PersistentVolumeReclaimPolicy) (disk string, remove func()) {
	c.t.Helper()
	disk = c.account + "/resourceGroups/" + group + "/providers/Microsoft.Compute/disks/" + name
	c.Expect(c.Cloud.Put(disk, azuresim.Document{
		"location": "eastus", "properties": azuresim.Document{"diskSizeGB": 1, "creationData": azuresim.Document{"createOption": "Empty"}},
	})).To(Succeed())
	api, err := c.Workloads.AKSClient(c.ctx, c.id())
	c.Expect(err).To(Succeed())
	volume := diskVolume(metav1.ObjectMeta{Name: c.namespace + "-" + name, Labels: workload.Labels("", strings.ToLower(c.id()))}, disk, policy)
	c.Expect(api.Create(c.ctx, volume)).To(Succeed())
	return disk, func() {
		volume.Finalizers = nil
		c.Expect(api.Update(c.ctx, volume)).To(Succeed())
		c.Expect(api.Delete(c.ctx, volume)).To(Succeed())
	}
}

func TestAKSLosesNoRetainedVolume(t *testing.T) {
	f := newFixture(t, calm)
	retaining, unread, lost := f.newAKS(false, "retaining").submit(), f.newAKS(true, "unread").submit(), f.newAKS(true, "lost").submit()
	for _, c := range []*aksCluster{retaining, unread, lost} {
		c.awaitApplied(c.owners()...)
	}
	nodeGroup := f.inAzure(retaining.id()).String("properties.nodeResourceGroup")
	retaining.addVolume("scratch", nodeGroup, corev1.PersistentVolumeReclaimDelete)
	_, dropVolume := retaining.addVolume("data", nodeGroup, corev1.PersistentVolumeReclaimRetain)
	outside, _ := retaining.addVolume("archive", retaining.name, corev1.PersistentVolumeReclaimRetain)
	api, err := f.Workloads.AKSClient(f.ctx, retaining.id())
	f.Expect(err).To(Succeed())
	snapshot := f.retainSnapshot(api, workload.Labels("", strings.ToLower(retaining.id())), f.account+"/resourceGroups/"+nodeGroup)
	kubeconfig := f.secret("unread-kubeconfig")
	f.edit(kubeconfig, func() {
		kubeconfig.OwnerReferences, kubeconfig.Labels, kubeconfig.Data["value"] = nil, nil, []byte("{}")
	})

	f.remove(unread.capi)
	f.awaitNotReady(unread.plane, "RetainedVolumes", "cannot be asked", infrav1.KeepResourceGroupAnnotation+"=false")
	f.edit(unread.infra, func() { annotate(unread.infra, infrav1.KeepResourceGroupAnnotation, "false") })
	f.awaitGone(unread.capi)

	// A namespace's deletion takes the kubeconfigs first. A cluster that someone has deleted in Azure has nothing to lose.
	f.Expect(f.Cloud.Remove(lost.id())).To(Succeed())
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}}
	f.remove(namespace)
	f.awaitNotReady(retaining.plane, "RetainedVolumes", "PersistentVolume "+f.namespace+"-data", nodeGroup)
	dropVolume()
	f.awaitNotReady(retaining.plane, "RetainedVolumes", "VolumeSnapshotContent "+snapshot.GetName())
	f.Expect(f.writesSince(f.began, retaining.id())).NotTo(ContainElement(HavePrefix("DELETE")))
	f.Expect(api.Delete(f.ctx, snapshot)).To(Succeed())
	f.awaitGone(namespace)
	f.Expect(f.Cloud.IDs(f.account)).To(ConsistOf(f.account+"/resourceGroups/retaining", outside))
}
