package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

func (f *fixture) secret(name string) *corev1.Secret { return &corev1.Secret{ObjectMeta: f.meta(name)} }

// secretData returns a function for Eventually.
func (f *fixture) secretData(name string) func() (map[string]string, error) {
	return func() (map[string]string, error) {
		secret, data := f.secret(name), map[string]string{}
		err := f.read(secret)
		for key, value := range secret.Data {
			data[key] = string(value)
		}
		return data, err
	}
}

// cloudConfig returns a function for Eventually that gives an object's azure.json.
func (f *fixture) cloudConfig(owner string) func() (azuresim.Document, error) {
	return func() (config azuresim.Document, err error) {
		data, err := f.secretData(owner + "-azure-json")()
		if err != nil {
			return nil, err
		}
		return config, json.Unmarshal([]byte(data["azure.json"]), &config)
	}
}

// signedIn returns a function for Eventually that gives an identity's condition as "Status Reason".
func (f *fixture) signedIn() func() (string, error) {
	return func() (text string, _ error) {
		identity := &infrav1.AzureClusterIdentity{ObjectMeta: f.meta("id")}
		err := f.read(identity)
		for _, condition := range identity.Status.Conditions {
			text = fmt.Sprint(condition.Status, " ", condition.Reason)
		}
		return text, err
	}
}

// newIdentity returns an identity that admits every namespace. It is not created yet.
func (f *fixture) newIdentity(name string, spec infrav1.AzureClusterIdentitySpec) *infrav1.AzureClusterIdentity {
	spec.TenantID, spec.ClientID, spec.AllowedNamespaces = stack.TenantID, f.clientID()+"-"+name, &infrav1.AllowedNamespaces{}
	return &infrav1.AzureClusterIdentity{ObjectMeta: f.meta(name), Spec: spec}
}

// newMachineTemplate returns a template that belongs to the cluster. It is not created yet.
func (c *cluster) newMachineTemplate(name, size string) *infrav1.AzureMachineTemplate {
	template := &infrav1.AzureMachineTemplate{ObjectMeta: c.meta(name)}
	template.Labels = map[string]string{clusterv1.ClusterNameLabel: c.name}
	template.Spec.Template.Spec = infrav1.AzureMachineSpec{VMSize: size, OSDisk: infrav1.OSDisk{OSType: "Linux"}}
	return template
}

// newCertificate returns a self-signed certificate and its key, as PEM.
func (f *fixture) newCertificate() string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	f.Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	f.Expect(err).NotTo(HaveOccurred())
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})) +
		string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
}

func TestEveryIdentityTypeGivesASOExactlyItsKeys(t *testing.T) {
	f := newFixture(t, calm)
	certificate, file := f.newCertificate(), filepath.Join(t.TempDir(), "certificate.pem")
	f.Expect(os.WriteFile(file, []byte(certificate), 0o600)).To(Succeed())
	f.create(&corev1.Secret{ObjectMeta: f.meta("cert"), StringData: map[string]string{"certificate": certificate, "password": "word\n"}})
	// This cluster has no ASO object, so ASO never looks for a metadata service or a pod's token.
	c := f.newCluster("types").external().submit()

	type spec = infrav1.AzureClusterIdentitySpec
	password := corev1.SecretReference{Name: "sp"}
	for name, test := range map[string]struct {
		spec spec
		keys map[string]string
	}{
		"password": {spec{Type: infrav1.ServicePrincipal, ClientSecret: password}, map[string]string{"AZURE_CLIENT_SECRET": clientSecret}},
		"manual":   {spec{Type: infrav1.ManualServicePrincipal, ClientSecret: password}, map[string]string{"AZURE_CLIENT_SECRET": clientSecret}},
		"workload": {spec{Type: infrav1.WorkloadIdentity}, map[string]string{"AUTH_MODE": "workloadidentity"}},
		"managed":  {spec{Type: infrav1.UserAssignedMSI}, map[string]string{"AUTH_MODE": "podidentity"}},
		"certificate": {
			spec{Type: infrav1.ServicePrincipalCertificate, ClientSecret: corev1.SecretReference{Name: "cert"}},
			map[string]string{"AZURE_CLIENT_CERTIFICATE": certificate, "AZURE_CLIENT_CERTIFICATE_PASSWORD": "word"},
		},
		"certificate-file": {
			spec{Type: infrav1.ServicePrincipalCertificate, CertPath: file},
			map[string]string{"AZURE_CLIENT_CERTIFICATE": certificate, "AZURE_CLIENT_CERTIFICATE_PASSWORD": ""},
		},
		"credentials-file": {
			spec{Type: infrav1.UserAssignedIdentityCredential, UserAssignedIdentityCredentialsPath: "/mounted/identity.json"},
			map[string]string{"AZURE_USER_ASSIGNED_IDENTITY_CREDENTIALS": "/mounted/identity.json"},
		},
	} {
		identity := f.newIdentity(name, test.spec)
		f.create(identity)
		f.edit(c.azure, func() { c.azure.Spec.IdentityRef.Name = name })
		maps.Copy(test.keys, map[string]string{"AZURE_SUBSCRIPTION_ID": f.subscription, "AZURE_TENANT_ID": stack.TenantID, "AZURE_CLIENT_ID": identity.Spec.ClientID})
		f.Eventually(f.secretData("types-aso-secret")).Should(Equal(test.keys), name)
	}
	f.Expect(f.asoObjects()).To(BeEmpty())
}

func testRenewedCertificateFile(t *testing.T) {
	f := newSerialFixture(t, alone)
	f.runManager("", nil, "--sync-period=2s")
	file := filepath.Join(t.TempDir(), "certificate.pem")
	first, renewed := f.newCertificate(), f.newCertificate()
	f.Expect(os.WriteFile(file, []byte(first), 0o600)).To(Succeed())
	f.create(f.newIdentity("from-file", infrav1.AzureClusterIdentitySpec{Type: infrav1.ServicePrincipalCertificate, CertPath: file}))
	c := f.newCluster("renewed").external()
	c.azure.Spec.IdentityRef.Name = "from-file"
	c.submit()
	f.Eventually(f.secretData("renewed-aso-secret")).Should(HaveKeyWithValue("AZURE_CLIENT_CERTIFICATE", first))

	f.Expect(os.WriteFile(file, []byte(renewed), 0o600)).To(Succeed())
	f.Eventually(f.secretData("renewed-aso-secret")).Should(HaveKeyWithValue("AZURE_CLIENT_CERTIFICATE", renewed))
}

func TestARotatedSecretAndANewIdentityTakeEffectWithoutARestart(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("rotate").up()
	template, old := c.newMachineTemplate("template", "Standard_D2s_v3"), c.newWorker("old").up()
	f.create(template)
	f.Eventually(f.cloudConfig("template")).Should(HaveKeyWithValue("aadClientSecret", clientSecret))
	f.Eventually(f.signedIn()).Should(HavePrefix("True"))
	// A bootstrap config may still name the Secret of a template that has been renamed and pruned.
	f.Expect(f.Client.Delete(f.ctx, template, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
	f.awaitGone(template)

	password := f.secret("sp")
	f.Cloud.SetClientSecret(f.clientID(), "rotated")
	f.edit(password, func() { password.Data["clientSecret"] = []byte("mistyped") })
	f.Eventually(f.signedIn()).Should(Equal("False AADSTS7000215"))
	f.edit(password, func() { password.Data["clientSecret"] = []byte("rotated") })
	f.Eventually(f.signedIn()).Should(HavePrefix("True"))
	f.Eventually(f.secretData("rotate-aso-secret")).Should(HaveKeyWithValue("AZURE_CLIENT_SECRET", "rotated"))
	f.Eventually(f.cloudConfig("template")).Should(HaveKeyWithValue("aadClientSecret", "rotated"))
	c.newWorker("by-password").up()
	f.Expect(f.condition(c.azure, "MachineCredentialsCurrent")()).To(HavePrefix("False OldCredential: 1 machines"))
	old.down()
	f.Eventually(f.condition(c.azure, "MachineCredentialsCurrent")).Should(BeEmpty())

	identity := f.newIdentity("certificate", infrav1.AzureClusterIdentitySpec{Type: infrav1.ServicePrincipalCertificate, ClientSecret: corev1.SecretReference{Name: "cert"}})
	f.create(identity, &corev1.Secret{ObjectMeta: f.meta("cert"), StringData: map[string]string{"certificate": f.newCertificate()}})
	f.edit(c.azure, func() { c.azure.Spec.IdentityRef.Name = identity.Name })
	f.Eventually(f.secretData("rotate-aso-secret")).Should(And(HaveKey("AZURE_CLIENT_CERTIFICATE"), Not(HaveKey("AZURE_CLIENT_SECRET"))))
	for _, owner := range []string{"template", "by-password"} {
		f.Eventually(f.cloudConfig(owner)).Should(And(HaveKeyWithValue("aadClientId", identity.Spec.ClientID), Not(HaveKey("aadClientSecret"))))
	}
	m := c.newWorker("by-certificate").up()
	f.Expect(f.Cloud.Requests(m.vmID())).To(HaveEach(HaveField("ClientID", identity.Spec.ClientID)))

	// The cluster no longer holds the identity that it has left.
	former := &infrav1.AzureClusterIdentity{ObjectMeta: f.meta("id")}
	f.remove(former)
	f.awaitGone(former)
}

func TestAnInstanceFromOldBootstrapDataCountsAsHavingTheOldSecret(t *testing.T) {
	f := newFixture(t, calm)
	c, password := f.newBareCluster("stale").withNodes().up(), f.secret("sp")
	f.Cloud.SetClientSecret(f.clientID(), "rotated")
	f.edit(password, func() { password.Data["clientSecret"] = []byte("rotated") })
	f.Eventually(f.secretData("stale-aso-secret")).Should(HaveKeyWithValue("AZURE_CLIENT_SECRET", "rotated"))
	p := c.newPool("workers", infrav1.OrchestrationFlexible, 1).up()
	f.Eventually(f.condition(c.azure, "MachineCredentialsCurrent")).Should(HavePrefix("False OldCredential: 1 machines"))

	p.rotateToken(2)
	members, err := p.members()
	f.Expect(err).NotTo(HaveOccurred())
	f.remove(&members[0])
	f.Eventually(f.condition(c.azure, "MachineCredentialsCurrent")).Should(BeEmpty())
	p.awaitSize(1)
	f.touch(c.azure)
	f.Consistently(f.condition(c.azure, "MachineCredentialsCurrent")).Should(BeEmpty())
}

func TestANamespaceThatIsNotAllowedGetsNoCredential(t *testing.T) {
	f := newFixture(t, calm)
	platform := newSerialFixture(t, calm)
	identity := &infrav1.AzureClusterIdentity{ObjectMeta: platform.meta("id")}
	f.edit(identity, func() {
		identity.Spec.AllowedNamespaces = &infrav1.AllowedNamespaces{
			List: []string{platform.namespace}, Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"admitted": "true"}},
		}
	})
	c := f.newBareCluster("refused", func(spec *infrav1.AzureClusterSpec) { spec.IdentityRef.Namespace = platform.namespace }).submit()
	m := c.newWorker("refused-worker").submit()
	f.create(c.newMachineTemplate("template", "Standard_D2s_v3"))

	f.awaitNotReady(c.azure, "NamespaceNotAllowedByIdentity", "spec.allowedNamespaces", f.namespace)
	f.awaitNotReady(m.azure)
	f.Consistently(func() ([]corev1.Secret, error) {
		secrets := &corev1.SecretList{}
		err := f.Client.List(f.ctx, secrets, client.InNamespace(f.namespace))
		return secrets.Items, err
	}).Should(ConsistOf(HaveField("Name", "boot"), HaveField("Name", "sp")))
	f.Expect(f.asoObjects()).To(BeEmpty())

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}}
	f.edit(namespace, func() { namespace.Labels["admitted"] = "true" })
	f.awaitReady(c.azure, m.azure)
	f.Eventually(f.cloudConfig("template")).Should(HaveKeyWithValue("aadClientId", platform.clientID()))
}

func TestTheUsersOwnSecretsAreUsedAndLeftAlone(t *testing.T) {
	f := newFixture(t, calm)
	own := []*corev1.Secret{f.secret("own-aso-secret"), f.secret("own-worker-azure-json")}
	own[0].StringData = map[string]string{
		"AZURE_SUBSCRIPTION_ID": f.subscription, "AZURE_TENANT_ID": stack.TenantID, "AZURE_CLIENT_ID": "their-client", "AZURE_CLIENT_SECRET": "theirs",
	}
	own[1].StringData = map[string]string{"azure.json": "{}"}
	f.create(own[0], own[1])
	c := f.newBareCluster("own").up()
	c.newWorker("own-worker").up()
	c.down()

	f.expectNothingLeft()
	f.Expect(f.Cloud.Requests(f.account)).To(HaveEach(HaveField("ClientID", "their-client")))
	for _, secret := range own {
		version := secret.ResourceVersion
		f.Expect(f.read(secret)).To(Succeed())
		f.Expect(secret.ResourceVersion).To(Equal(version), secret.Name)
	}
}

func TestRoleAssignmentsGoWithTheirMachine(t *testing.T) {
	f := newFixture(t, calm)
	c := f.newBareCluster("roles").submit()
	withIdentity := func(spec *infrav1.AzureMachineSpec) { spec.Identity = infrav1.VMIdentitySystemAssigned }
	first, second := c.newWorker("first", withIdentity).submit(), c.newWorker("second", withIdentity).submit()
	f.awaitReady(first.azure, second.azure)
	principalOf := func(m *machine) string { return f.inAzure(m.vmID()).String("identity.principalId") }
	assigned := func() (principals []string) {
		for _, id := range f.Cloud.IDs(f.account + "/providers/" + azuresim.TypeRoleAssignment) {
			principals = append(principals, f.inAzure(id).String("properties.principalId"))
		}
		return principals
	}
	f.Expect(assigned()).To(ConsistOf(principalOf(first), principalOf(second)))

	first.down()
	f.Expect(assigned()).To(ConsistOf(principalOf(second)))
	// The other one lies outside the group, whose deletion takes all else.
	c.down()
	f.expectNothingLeft()
}

func TestATenantCannotNameACredentialThatItMayNotRead(t *testing.T) {
	f := newFixture(t, calm)
	platform := newSerialFixture(t, calm)
	config := rest.CopyConfig(f.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "tenant", Groups: []string{f.namespace}}
	tenant, err := client.New(config, client.Options{Scheme: f.Client.Scheme(), Mapper: f.Client.RESTMapper()})
	f.Expect(err).NotTo(HaveOccurred())
	grant := func(in *fixture, rules ...rbacv1.PolicyRule) {
		f.create(&rbacv1.Role{ObjectMeta: in.meta("tenant"), Rules: rules}, &rbacv1.RoleBinding{
			ObjectMeta: in.meta("tenant"), RoleRef: rbacv1.RoleRef{Kind: "Role", Name: "tenant"},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: f.namespace}},
		})
	}
	naming := func(name string, secret corev1.SecretReference) *infrav1.AzureClusterIdentity {
		return f.newIdentity(name, infrav1.AzureClusterIdentitySpec{Type: infrav1.ServicePrincipal, ClientSecret: secret})
	}
	grant(f, rbacv1.PolicyRule{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"*"}})
	own := naming("own", corev1.SecretReference{Name: "sp"})
	f.Eventually(func() error { return tenant.Create(f.ctx, own) }).Should(Succeed())

	theirs := corev1.SecretReference{Namespace: platform.namespace, Name: "sp"}
	refused := MatchError(And(ContainSubstring("spec.clientSecret"), ContainSubstring("tenant may not get Secret "+platform.namespace+"/sp; name a Secret")))
	f.Expect(tenant.Create(f.ctx, naming("theirs", theirs))).To(refused)
	own.Spec.ClientSecret = theirs
	f.Expect(tenant.Update(f.ctx, own)).To(refused)
	for field, spec := range map[string]infrav1.AzureClusterIdentitySpec{
		"spec.certPath": {Type: infrav1.ServicePrincipalCertificate, CertPath: "/mounted/certificate.pem"},
		"spec.userAssignedIdentityCredentialsPath": {Type: infrav1.UserAssignedIdentityCredential, UserAssignedIdentityCredentialsPath: "/mounted/identity.json"},
	} {
		f.Expect(tenant.Create(f.ctx, f.newIdentity("file", spec))).To(MatchError(And(ContainSubstring(field), ContainSubstring("Secrets in all namespaces"))))
	}

	// The tenant may label an identity that the platform has lent it, but not lend it on.
	lent := naming("lent", theirs)
	lent.Spec.AllowedNamespaces.List = []string{f.namespace}
	f.create(lent)
	lent.Labels = map[string]string{"team": "a"}
	f.Expect(tenant.Update(f.ctx, lent)).To(Succeed())
	lent.Spec.AllowedNamespaces.List = nil
	f.Expect(tenant.Update(f.ctx, lent)).To(refused)

	grant(platform, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: []string{"sp"}, Verbs: []string{"get"}})
	f.Eventually(func() error { return tenant.Update(f.ctx, lent) }).Should(Succeed())
}

func TestAnIdentityHasOneFinalizerUntilItsLastUserHasGone(t *testing.T) {
	f := newFixture(t, calm)
	const ofOthers = "example.com/backup"
	identity := &infrav1.AzureClusterIdentity{ObjectMeta: f.meta("id")}
	first := f.newBareCluster("first").submit()
	second := f.newCluster("second", func(spec *infrav1.AzureClusterSpec) { spec.NetworkSpec = *first.azure.Spec.NetworkSpec.DeepCopy() }, hosted).submit()
	finalizers := func() ([]string, error) {
		err := f.read(identity)
		return identity.Finalizers, err
	}
	f.awaitReady(first.azure, second.azure)
	f.edit(identity, func() {
		identity.Finalizers = []string{ofOthers, "azurecluster.infrastructure.cluster.x-k8s.io/" + f.namespace + "-first", "azuremanagedcontrolplane.infrastructure.cluster.x-k8s.io/1a2b"}
	})
	f.Eventually(finalizers).Should(ConsistOf(ofOthers, infrav1.AnnotationPrefix+"in-use"))

	f.remove(identity)
	first.down()
	f.Expect(finalizers()).To(HaveLen(2))
	second.down()
	f.Eventually(finalizers).Should(ConsistOf(ofOthers))
}

func TestOneClusterThatSignsInAgainSpeaksForThoseWithItsIdentity(t *testing.T) {
	f := newFixture(t, calm)
	first, second, password := f.newBareCluster("first").submit(), f.newBareCluster("second").submit(), f.secret("sp")
	f.awaitReady(first.azure, second.azure)
	f.Cloud.SetClientSecret(f.clientID(), "rotated")
	f.refresh(first.groupID(), second.groupID())
	for _, c := range []*cluster{first, second} {
		f.Eventually(f.condition(c.azure, "AzureReachable")).Should(HavePrefix("False InvalidAuthenticationToken"))
	}

	// The pause stands for a fleet's backlog: the second cluster gets the new secret after the first has tried it.
	f.edit(second.azure, func() { metav1.SetMetaDataAnnotation(&second.azure.ObjectMeta, clusterv1.PausedAnnotation, "true") })
	f.awaitPaused(second.azure)
	f.edit(password, func() { password.Data["clientSecret"] = []byte("rotated") })
	f.Eventually(f.signedIn()).Should(HavePrefix("True"))
	f.Eventually(f.condition(first.azure, "AzureReachable")).Should(BeEmpty())
	f.edit(second.azure, func() { delete(second.azure.Annotations, clusterv1.PausedAnnotation) })
	f.Eventually(f.condition(second.azure, "AzureReachable")).Should(BeEmpty())
	f.Consistently(f.signedIn()).Should(HavePrefix("True"), "the old failure is not held against the new secret")
}
