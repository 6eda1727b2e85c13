package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// CAPZ runs these clusters from another management cluster, so only Azure has anything of them.

func TestAClusterOfCAPZsOfTheSameNameIsLeftAloneUntilAPersonSaysSo(t *testing.T) {
	f := newFixture(t, calm)
	f.loadAzure("testdata/capz")
	stored, err := stack.Decode(f.readSnapshot("testdata/capz", "objects.yaml"))
	f.Expect(err).To(Succeed())
	fromGit := func() (*cluster, *machine) {
		c := f.newCluster("old")
		m := c.newControlPlane("old-cp")
		for _, obj := range stored {
			if spec, found := map[string]any{"AzureCluster": &c.azure.Spec, "AzureMachine": &m.azure.Spec}[obj.GetKind()]; found {
				f.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(azuresim.Document(obj.Object).Object("spec"), spec)).To(Succeed())
			}
		}
		c.submit()
		m.submit()
		f.awaitNotReady(c.azure, "False NotOwned", "ResourceGroup old has the owner tag", infrav1.AdoptTaggedAnnotation+"=true")
		f.awaitNotReady(m.azure, "False NotOwned", "VirtualMachine old-cp has the owner tag", "LoadBalancersInboundNatRule old-cp exists in Azure and is not ours")
		return c, m
	}
	resources := f.Cloud.IDs(f.account)
	c, _ := fromGit()
	c.down()
	f.Expect(f.writesSince(time.Time{}, f.account)).To(BeEmpty())
	f.Expect(f.Cloud.IDs(f.account)).To(Equal(resources))

	c, m := fromGit()
	f.edit(c.azure, func() { annotate(c.azure, infrav1.AdoptTaggedAnnotation, "true") })
	f.awaitReady(c.azure, m.azure)
	f.Expect(f.writesSince(time.Time{}, f.account)).To(BeEmpty())
	c.down()
	f.expectNothingLeft()
}

func TestAnAKSClusterOfCAPZsOfTheSameNameIsLeftAloneUntilAPersonSaysSo(t *testing.T) {
	f := newFixture(t, calm)
	tags := azuresim.Document{specs.OwnerTag("twin"): "owned"}
	c := f.newAKS(true, "twin", fields{typed: "dnsPrefix: twin"})
	group := f.seed(f.account+"/resourceGroups/twin", azuresim.Document{"location": "eastus", "tags": tags})
	c.submit().awaitNotReady(c.plane, "NotOwned", "ResourceGroup twin has the owner tag", "AzureManagedCluster twin with "+infrav1.AdoptTaggedAnnotation+"=true")
	c.down()
	f.expectNothingLeft()

	c = f.newAKS(true, "twin", fields{typed: "dnsPrefix: twin"}).submit()
	f.awaitNotReady(c.plane, "NotOwned")
	f.Expect(f.writesSince(time.Time{}, f.account)).To(BeEmpty())
	delete(f.foreign, strings.ToLower(group))
	f.edit(c.infra, func() { annotate(c.infra, infrav1.AdoptTaggedAnnotation, "true") })
	c.awaitApplied(c.owners()...)
	c.down()
	f.expectNothingLeft()
}

func TestWhatHasNoRoomForTheClustersIDOutlastsItsObject(t *testing.T) {
	f := newFixture(t, calm)
	f.seedGroup("theirs")
	c := f.newSmallCluster("full", inGroup("theirs"), func(spec *infrav1.AzureClusterSpec) {
		spec.AdditionalTags = infrav1.Tags{}
		for i := range 47 {
			spec.AdditionalTags[fmt.Sprint("tag", i)] = "x"
		}
	}).up()
	vnet := c.networkID("virtualNetworks/full-vnet")
	f.Expect(f.inAzure(vnet).Object("tags")).To(And(HaveLen(50), Not(HaveKey(asoservice.ClusterTag))))
	f.awaitQuiet()
	f.loseObject(vnet)
	c.down()
	f.expectNothingLeft()
}

func TestACopyOfAClusterLeavesTheOriginalsServicesAlone(t *testing.T) {
	f := newFixture(t, calm)
	original := f.newSmallCluster("prod")
	api, _ := original.withVolume(corev1.PersistentVolumeReclaimDelete)
	original.expose(api)
	f.awaitQuiet()
	kubeconfig, since := f.secret("prod-kubeconfig"), time.Now()
	f.Expect(f.read(kubeconfig)).To(Succeed())

	other := f.inAnotherNamespace()
	other.create(&corev1.Secret{ObjectMeta: other.meta(kubeconfig.Name), Data: kubeconfig.Data})
	twin := other.newSmallCluster("prod").submit()
	other.awaitNotReady(twin.azure, "False NotOwned")
	twin.down()
	f.Expect(f.writesSince(since, f.account)).To(BeEmpty())
}
