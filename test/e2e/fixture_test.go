package e2e

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
)

const (
	// These two must never show in a log, an event or a status.
	bootstrapMarker = "bootstrap-data-must-stay-secret"
	clientSecret    = "client-secret-must-stay-secret"

	kubernetesVersion = "v1.34.1"
)

var fixtures atomic.Int32

// fixture is one test's namespace and subscription, with an identity "id" and a bootstrap Secret "boot".
type fixture struct {
	*WithT
	*sharedStack
	t   *testing.T
	ctx context.Context

	namespace, subscription string
	// account is the subscription's Azure ID.
	account string
	// foreign holds the IDs of resources that are not ours, in lower case, and since when.
	foreign map[string]time.Time
	began   time.Time
}

// newFixture makes the test parallel.
func newFixture(t *testing.T, s *sharedStack) *fixture {
	t.Helper()
	t.Parallel()
	s.join(t).turns <- struct{}{}
	allTurns <- struct{}{}
	t.Cleanup(func() { <-allTurns; <-s.turns })
	return newSerialFixture(t, s)
}

func newSerialFixture(t *testing.T, s *sharedStack) *fixture {
	t.Helper()
	number := fixtures.Add(1)
	f := &fixture{
		WithT: NewWithT(t), sharedStack: s.join(t), t: t, ctx: t.Context(),
		namespace:    fmt.Sprintf("test-%d", number),
		subscription: fmt.Sprintf("00000000-0000-0000-0001-%012d", number),
		foreign:      map[string]time.Time{},
		began:        time.Now(),
	}
	f.account = "/subscriptions/" + f.subscription
	f.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}})
	f.create(
		&corev1.Secret{ObjectMeta: f.meta("boot"), StringData: map[string]string{"value": "#cloud-config\n# " + bootstrapMarker}},
		&corev1.Secret{ObjectMeta: f.meta("sp"), StringData: map[string]string{"clientSecret": clientSecret + "\n"}},
		&infrav1.AzureClusterIdentity{ObjectMeta: f.meta("id"), Spec: infrav1.AzureClusterIdentitySpec{
			Type: infrav1.ServicePrincipal, TenantID: stack.TenantID, ClientID: f.clientID(),
			ClientSecret:      corev1.SecretReference{Name: "sp", Namespace: f.namespace},
			AllowedNamespaces: &infrav1.AllowedNamespaces{},
		}},
	)
	t.Cleanup(f.finish)
	return f
}

// inAnotherNamespace returns a second tenant of the same subscription.
func (f *fixture) inAnotherNamespace() *fixture {
	other := newSerialFixture(f.t, f.sharedStack)
	other.useSubscription(f.subscription)
	return other
}

// clientID is the test's own, so that it can change the secret without troubling others.
func (f *fixture) clientID() string { return f.subscription }

func (f *fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.namespace, Name: name}
}

// create, edit and remove retry, since another test may be restarting a webhook's server.
func (f *fixture) create(objects ...client.Object) {
	f.t.Helper()
	for _, obj := range objects {
		f.Eventually(func() error { return final(client.IgnoreAlreadyExists(f.Client.Create(f.ctx, obj))) }).Should(Succeed())
	}
}

// edit patches the stored object with what change does to obj.
func (f *fixture) edit(obj client.Object, change func()) {
	f.t.Helper()
	f.Eventually(func() error { return final(f.tryEdit(obj, change)) }).Should(Succeed())
}

func (f *fixture) tryEdit(obj client.Object, change func()) error {
	if err := f.read(obj); err != nil {
		return err
	}
	before := obj.DeepCopyObject().(client.Object)
	change()
	return f.Client.Patch(f.ctx, obj, client.MergeFrom(before))
}

func (f *fixture) remove(objects ...client.Object) {
	f.t.Helper()
	for _, obj := range objects {
		f.Eventually(func() error { return final(client.IgnoreNotFound(f.Client.Delete(f.ctx, obj))) }).Should(Succeed())
	}
}

// final stops the retries at a refusal.
func final(err error) error {
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		return StopTrying("refused").Wrap(err)
	}
	return err
}

// read refreshes obj. Decoding straight into it would keep the map keys and fields that have gone.
func (f *fixture) read(obj client.Object) error {
	fresh := reflect.New(reflect.TypeOf(obj).Elem()).Interface().(client.Object)
	fresh.GetObjectKind().SetGroupVersionKind(obj.GetObjectKind().GroupVersionKind())
	err := f.Client.Get(f.ctx, client.ObjectKeyFromObject(obj), fresh)
	if err == nil {
		reflect.ValueOf(obj).Elem().Set(reflect.ValueOf(fresh).Elem())
	}
	return err
}

func annotate(obj client.Object, key, value string) {
	annotations := obj.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[key] = value
	obj.SetAnnotations(annotations)
}

type conditioned interface {
	client.Object
	conditions.Getter
}

// condition returns a function for Eventually. It gives "Status Reason: Message", or "" if the condition is out of date.
func (f *fixture) condition(obj conditioned, conditionType string) func() (string, error) {
	return func() (string, error) {
		err := f.read(obj)
		if c := conditions.Get(obj, conditionType); c != nil && c.ObservedGeneration == obj.GetGeneration() {
			return fmt.Sprintf("%s %s: %s", c.Status, c.Reason, c.Message), err
		}
		return "", err
	}
}

func (f *fixture) awaitReady(objects ...conditioned) {
	f.t.Helper()
	for _, obj := range objects {
		f.Eventually(f.condition(obj, clusterv1.ReadyCondition)).Should(HavePrefix("True"), obj.GetName())
	}
}

// awaitNotReady waits until the Ready condition is false and holds every part.
func (f *fixture) awaitNotReady(obj conditioned, parts ...string) {
	f.t.Helper()
	matchers := []OmegaMatcher{HavePrefix("False")}
	for _, part := range parts {
		matchers = append(matchers, ContainSubstring(part))
	}
	f.Eventually(f.condition(obj, clusterv1.ReadyCondition)).Should(And(matchers...), obj.GetName())
}

func (f *fixture) awaitGone(objects ...client.Object) {
	f.t.Helper()
	for _, obj := range objects {
		f.Eventually(func() error { return f.read(obj) }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"), "%T %s", obj, obj.GetName())
	}
}

// warnings returns the warning events of an object, as "Reason: Message", once for each time.
func (f *fixture) warnings(obj client.Object) (warnings []string) {
	events := &corev1.EventList{}
	f.Expect(f.Client.List(f.ctx, events, client.InNamespace(f.namespace))).To(Succeed())
	for _, event := range events.Items {
		if event.InvolvedObject.UID == obj.GetUID() && event.Type == corev1.EventTypeWarning {
			warnings = append(warnings, event.Reason+": "+event.Message)
			if event.Series != nil {
				warnings = append(warnings, event.Reason+": "+event.Message)
			}
		}
	}
	return warnings
}

// restart kills a process of the rough stack and starts it again.
func (f *fixture) restart(processes ...*stack.Process) {
	f.t.Helper()
	f.whileDown(func() {}, processes...)
}

// whileDown runs a function while processes are dead.
func (f *fixture) whileDown(meanwhile func(), processes ...*stack.Process) {
	f.t.Helper()
	f.Expect(f.sharedStack).NotTo(BeIdenticalTo(calm), "tests on the calm stack rely on there being no restart")
	f.restarts.Lock()
	defer f.restarts.Unlock()
	for _, process := range processes {
		process.Kill()
	}
	defer func() {
		for _, process := range processes {
			f.Expect(process.Start(context.WithoutCancel(f.ctx))).To(Succeed())
		}
	}()
	meanwhile()
}

// whileUp runs a function that no other test's restart may disturb.
func (f *fixture) whileUp(meanwhile func()) {
	f.restarts.Lock()
	defer f.restarts.Unlock()
	meanwhile()
}

// finish holds every test to the invariants, and says what a failed one left.
func (f *fixture) finish() {
	f.ctx = context.Background()
	for _, violation := range f.violations() {
		f.t.Error(violation)
	}
	f.t.Logf("namespace %s: %d Azure requests in %.0f s", f.namespace, len(f.Cloud.Requests(f.account)), time.Since(f.began).Seconds())
	switch {
	case f.t.Failed():
		f.t.Log(strings.Join(f.describeState(), "\n"))
	case f.sharedStack == rough:
		// ASO would sync them again at each later test's restart.
		f.Eventually(func() error {
			return f.Client.DeleteAllOf(f.ctx, &clusterv1.Cluster{}, client.InNamespace(f.namespace))
		}).Should(Succeed())
	case f.sharedStack == calm:
		// What is stalled or unhealthy would be read again and again, at the other tests' cost.
		clusters := &clusterv1.ClusterList{}
		f.Eventually(func() error { return f.Client.List(f.ctx, clusters, client.InNamespace(f.namespace)) }).Should(Succeed())
		for i := range clusters.Items {
			_ = f.Client.Patch(f.ctx, &clusters.Items[i], client.RawPatch(types.MergePatchType, []byte(`{"spec": {"paused": true}}`))) // It may just have gone.
		}
	}
}
