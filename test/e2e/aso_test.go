package e2e

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/core"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/azuresim"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/hack/stack"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/test/asomodel"
)

// twins is one ASO object, with no manager to tend it, on the real ASO and in the model. Each step is taken in both.
type twins struct {
	*fixture
	id   string
	real *network.NatGateway

	model    *asomodel.Object
	azure    asomodel.Azure
	accepted []string
	// release is set while Azure holds its operations in flight.
	release func()
}

// asoState is what the two have to agree on.
type asoState struct {
	Exists, InAzure, Answered, Polling, HasStatus bool
	Reason                                        string
	// Accepted lists the methods of the requests that Azure took.
	Accepted []string
}

type gatewayEdit = func(*network.NatGateway)

func toSkip(obj *network.NatGateway) { obj.Annotations[asomodel.Policy] = "skip" }

func blocked(obj *network.NatGateway) {
	obj.Spec.SourceVirtualNetwork = &network.SubResource{Reference: &genruntime.ResourceReference{Group: "resources.azure.com", Kind: "ResourceGroup", Name: "SEALED"}}
}

func opened(obj *network.NatGateway) {
	obj.Spec.SourceVirtualNetwork, obj.Annotations[asomodel.Policy] = nil, "detach-on-delete"
}

func markedSent(obj *network.NatGateway) {
	obj.Annotations[asomodel.Sent] = strconv.FormatInt(obj.Generation+1, 10)
}

func refreshed(obj *network.NatGateway) {
	if obj.Spec.OperatorSpec == nil {
		obj.Spec.OperatorSpec = &network.NatGatewayOperatorSpec{}
	} else {
		obj.Spec.OperatorSpec = nil
	}
}

func armed(obj *network.NatGateway) {
	maps.Copy(obj.Annotations, map[string]string{asomodel.Policy: "manage", asomodel.PollerID: "asoservice.Delete", asomodel.PollerToken: "none"})
}

// TestASO holds the model, and so each fact about ASO that the engine rests on, to the real one.
func TestASO(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string]func(*twins){
		"an open object is sent at each wake, and a blocked one never": func(w *twins) {
			w.change("Succeeded", opened)
			w.change("Succeeded", refreshed)
			w.change("ReferenceNotFound", blocked)
			w.change("Succeeded", toSkip, refreshed)
			w.removeInAzure()
			w.change("AzureResourceNotFound", refreshed)
		},
		"a block in flight keeps the operation's success": func(w *twins) {
			w.hold()
			w.change("Reconciling", opened)
			w.change("Reconciling", blocked, markedSent)
			w.finish("Succeeded")
			w.change("ReferenceNotFound", refreshed)
		},
		"a failed operation is sent again by itself": func(w *twins) {
			w.fail(asomodel.FailOperation, azuresim.Fault{Effect: azuresim.FailOperation, Code: "AllocationFailed"})
			w.change("Succeeded", opened)
		},
		"so is one whose answer was lost": func(w *twins) {
			w.fail(asomodel.LoseAnswer, azuresim.Fault{Effect: azuresim.DropAfter})
			w.change("Succeeded", opened)
		},
		"a read forgets the operation in flight": func(w *twins) {
			w.hold()
			w.change("Reconciling", opened)
			w.change("Succeeded", toSkip, blocked)
			w.finish("Succeeded")
		},
		"an armed object is not sent, and takes its resource along": func(w *twins) {
			w.change("Succeeded", opened)
			w.change("Succeeded", toSkip, refreshed)
			w.change("Failed", armed)
			w.delete()
		},
		"any other leaves it": func(w *twins) {
			w.change("Succeeded", opened)
			w.delete()
		},
		"an operatorSpec with content can be refreshed": func(w *twins) {
			w.change("Succeeded", opened)
			for _, export := range []core.DestinationExpression{{Name: "theirs", Key: "id", Value: "self.status.id"}, {Name: "gateway-refresh", Key: "refresh", Value: `"refresh"`}} {
				w.change("Succeeded", toSkip, func(obj *network.NatGateway) {
					if obj.Spec.OperatorSpec == nil {
						refreshed(obj)
					}
					obj.Spec.OperatorSpec.ConfigMapExpressions = append(obj.Spec.OperatorSpec.ConfigMapExpressions, &export)
				})
			}
		},
	} {
		t.Run(name, func(t *testing.T) { steps(newTwins(newFixture(t, calm))) })
	}
}

func newTwins(f *fixture) *twins {
	group := f.seedGroup("facts")
	w := &twins{fixture: f, id: group + "/providers/Microsoft.Network/natGateways/gateway"}
	w.azure.OnWrite = func(body asomodel.Body) {
		w.accepted = append(w.accepted, map[bool]string{true: "DELETE", false: "PUT"}[body == nil])
	}
	w.real = &network.NatGateway{ObjectMeta: f.meta("gateway"), Spec: network.NatGateway_Spec{
		AzureName: "gateway", Owner: &genruntime.KnownResourceReference{ARMID: group}, Location: new("eastus"),
	}}
	w.real.Finalizers = []string{asomodel.Finalizer}
	w.real.Annotations = map[string]string{asomodel.Policy: "skip", annotations.PerResourceSecret: "aso", genruntime.ResourceIDAnnotation: w.id}
	blocked(w.real)
	w.model = &asomodel.Object{}
	w.editModel(w.real)
	f.create(f.asoCredential("aso"), w.real)
	w.agree("AzureResourceNotFound")
	return w
}

func (f *fixture) asoCredential(name string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: f.meta(name), StringData: map[string]string{
		"AZURE_SUBSCRIPTION_ID": f.subscription, "AZURE_TENANT_ID": stack.TenantID, "AZURE_CLIENT_ID": f.clientID(), "AZURE_CLIENT_SECRET": clientSecret,
	}}
}

func (w *twins) editModel(edited *network.NatGateway) {
	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&edited.Spec)
	w.Expect(err).NotTo(HaveOccurred())
	if !reflect.DeepEqual(spec, w.model.Spec) {
		w.model.Generation++
	}
	w.model.Spec, w.model.Annotations, w.model.Finalizers = spec, maps.Clone(edited.Annotations), slices.Clone(edited.Finalizers)
}

// change makes one write. reason is what ASO's condition comes to, so that the two cannot agree by both doing nothing.
func (w *twins) change(reason string, edits ...gatewayEdit) {
	w.t.Helper()
	w.Eventually(func() error {
		err := w.read(w.real)
		for _, edit := range edits {
			edit(w.real)
		}
		if err != nil {
			return err
		}
		return final(w.Client.Update(w.ctx, w.real))
	}).Should(Succeed())

	edited := &network.NatGateway{ObjectMeta: *w.model.DeepCopy()}
	w.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(w.model.Spec, &edited.Spec)).To(Succeed())
	for _, edit := range edits {
		edit(edited)
	}
	w.editModel(edited)
	w.agree(reason)
}

func (w *twins) delete() {
	w.t.Helper()
	w.remove(w.real)
	w.model.DeletionTimestamp, w.model.Generation = new(metav1.Now()), w.model.Generation+1
	w.agree("")
}

func (w *twins) hold() { w.release = w.Cloud.Hold(w.id) }

func (w *twins) finish(reason string) {
	w.t.Helper()
	w.release()
	w.release = nil
	w.azure.Finish()
	w.agree(reason)
}

func (w *twins) fail(modelled asomodel.Fault, simulated azuresim.Fault) {
	simulated.Prefix, simulated.Method, simulated.Count = w.id, "PUT", 1
	w.Cloud.Inject(simulated)
	w.azure.NextWrite = modelled
}

func (w *twins) removeInAzure() {
	w.Expect(w.Cloud.Remove(w.id)).To(Succeed())
	w.azure.Resource = nil
}

func (w *twins) agree(reason string) {
	w.t.Helper()
	for round, again := 0, true; again && round < 10; round++ {
		if *w.model, again = asomodel.Reconcile(*w.model, &w.azure, time.Now()); w.release == nil {
			w.azure.Finish()
		}
	}
	want := asoState{InAzure: w.azure.Resource != nil, Accepted: w.accepted}
	if model := w.model; len(model.Finalizers) > 0 {
		want.Exists, want.Reason, want.Answered = true, model.Ready.Reason, model.Ready.ObservedGeneration == model.Generation
		want.Polling, want.HasStatus = model.Annotations[asomodel.PollerToken] != "", model.Status != nil
	}
	w.Expect(want.Reason).To(Equal(reason), "the model")
	w.Eventually(w.realState).MustPassRepeatedly(3).Should(Equal(want), fmt.Sprint(want))
}

func (w *twins) realState() (asoState, error) {
	got := asoState{InAzure: w.inAzure(w.id) != nil}
	for _, request := range w.Cloud.Requests(w.id) {
		if request.IsWrite() && request.ErrorCode == "" && strings.EqualFold(request.ID, w.id) {
			got.Accepted = append(got.Accepted, request.Method)
		}
	}
	if err := w.read(w.real); err != nil {
		return got, client.IgnoreNotFound(err)
	}
	got.Exists, got.Polling, got.HasStatus = true, w.real.Annotations[asomodel.PollerToken] != "", w.real.Status.Id != nil
	for _, ready := range w.real.Status.Conditions {
		got.Reason, got.Answered = ready.Reason, ready.ObservedGeneration == w.real.Generation
	}
	return got, nil
}
