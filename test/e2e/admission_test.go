package e2e

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
)

// refusedFields returns the field paths that a refusal lists.
func refusedFields(err error) (fields []string) {
	if status := (*apierrors.StatusError)(nil); errors.As(err, &status) && apierrors.IsInvalid(err) {
		for _, cause := range status.Status().Details.Causes {
			fields = append(fields, cause.Field)
		}
	}
	return fields
}

func TestOneRefusalListsEveryFault(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newCluster("faulty", inGroup("ends."), subnets(subnet("cp", "control-plane"), subnet("nodes", "node", "172.16.0.0/24")),
		func(spec *infrav1.AzureClusterSpec) { spec.IdentityRef = nil })
	f.Expect(refusedFields(f.Client.Create(f.ctx, c.azure))).To(ContainElements("spec.resourceGroup", "spec.identityRef", HavePrefix("spec.networkSpec.subnets[1].cidrBlocks")))

	m := c.newWorker("faulty", func(spec *infrav1.AzureMachineSpec) {
		spec.SSHPublicKey, spec.Identity, spec.CapacityReservationGroupID = "no key", infrav1.VMIdentityUserAssigned, "no ID"
	})
	f.Expect(refusedFields(f.Client.Create(f.ctx, m.azure))).To(ConsistOf("spec.sshPublicKey", "spec.userAssignedIdentities", "spec.capacityReservationGroupID"))

	// No Cluster or Machine owns these, so nothing comes of them.
	c = f.newCluster("frozen")
	m, template := c.newWorker("frozen"), c.newMachineTemplate("frozen", "Standard_D2s_v3")
	f.create(c.azure, m.azure, template)
	f.Expect(refusedFields(f.tryEdit(c.azure, func() { c.azure.Spec.Location, c.azure.Spec.ResourceGroup = "westus2", "other" }))).
		To(ContainElements("spec.location", "spec.resourceGroup"))
	f.Expect(refusedFields(f.tryEdit(m.azure, func() { m.azure.Spec.AllocatePublicIP, m.azure.Spec.EnableIPForwarding = true, true }))).
		To(ConsistOf("spec.allocatePublicIP", "spec.enableIPForwarding"))
	f.Expect(f.tryEdit(template, func() { template.Spec.Template.Spec.VMSize = "Standard_D4s_v3" })).
		To(MatchError(And(ContainSubstring("spec.template.spec.vmSize"), ContainSubstring("create a new one"))))
}

func TestWhatPeopleReallyWriteWorksInAnyOrderAndTwice(t *testing.T) {
	f := newFixture(t, calm)
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	f.Expect(err).NotTo(HaveOccurred())
	public, err := ssh.NewPublicKey(&private.PublicKey)
	f.Expect(err).NotTo(HaveOccurred())
	key := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))) + " someone@laptop"
	vmIdentity := f.seed(f.seedGroup("Shared")+"/providers/"+azuresim.TypeIdentity+"/Nodes", azuresim.Document{"location": "eastus"})

	c := f.newSmallCluster("casual", inRegion("East US"), func(spec *infrav1.AzureClusterSpec) { spec.IdentityRef.Name = "late" })
	keyed := c.newWorker("keyed", func(spec *infrav1.AzureMachineSpec) {
		spec.SSHPublicKey, spec.Identity = key, infrav1.VMIdentityUserAssigned
		spec.UserAssignedIdentities = []infrav1.UserAssignedIdentity{{ProviderID: strings.ToLower(vmIdentity)}}
	})
	keyless := c.newWorker("keyless")
	keyless.capi.Spec.Bootstrap.DataSecretName = new("late-boot")
	applyKeyless := func() {
		f.Expect(f.Apply(f.ctx, f.namespace, fmt.Appendf(nil, `
apiVersion: %s
kind: AzureMachine
metadata: {name: keyless}
spec: {vmSize: Standard_D2s_v3, sshPublicKey: "", subnetName: casual-node-subnet, osDisk: {osType: Linux}}`, infrav1.GroupVersion))).To(Succeed())
	}

	// Each object comes before the one that it needs, and says what it waits for.
	applyKeyless()
	f.create(keyed.azure, keyed.capi, keyless.capi, c.capi, c.azure)
	f.awaitNotReady(c.azure, "IdentityNotFound", "late")
	f.create(f.newIdentity("late", infrav1.AzureClusterIdentitySpec{Type: infrav1.ServicePrincipal, ClientSecret: corev1.SecretReference{Name: "late"}}))
	f.awaitNotReady(c.azure, "spec.clientSecret", "does not exist")
	f.Cloud.SetClientSecret(f.clientID()+"-late", "echoed")
	f.create(&corev1.Secret{ObjectMeta: f.meta("late"), StringData: map[string]string{"clientSecret": "echoed\n"}})
	f.awaitReady(c.azure, keyed.azure)
	f.Expect(c.azure.Spec.Location).To(Equal("East US"))
	f.Expect(c.azure.Status.FailureDomains.Items).To(HaveLen(3))
	f.Expect(f.lastPuts()[keyed.vmID()].String("properties.osProfile.linuxConfiguration.ssh.publicKeys.keyData")).To(HavePrefix(key))

	f.awaitNotReady(keyless.azure, "late-boot")
	bootstrap := &corev1.Secret{ObjectMeta: f.meta("late-boot"), Data: map[string][]byte{"value": bytes.Repeat([]byte("#"), 65536)}}
	f.create(bootstrap)
	f.awaitNotReady(keyless.azure, "65536 bytes", "65535", "compress")
	f.Expect(f.writesSince(time.Time{}, keyless.vmID())).To(BeEmpty())
	f.edit(bootstrap, func() { bootstrap.Data["value"] = bootstrap.Data["value"][1:] })
	f.awaitReady(keyless.azure)

	f.awaitQuiet()
	since, before := time.Now(), keyless.azure.DeepCopy()
	applyKeyless()
	f.Consistently(func() []string { return f.writesSince(since, f.account) }).Should(BeEmpty())
	f.Expect(f.read(keyless.azure)).To(Succeed())
	f.Expect(keyless.azure.Generation).To(Equal(before.Generation))
	f.Expect(keyless.azure.Spec.SSHPublicKey).To(BeEmpty())
}
