// Package asomodel is a model of ASO's reconciler, for tests that need thousands of runs a second.
// TestASO in test/e2e takes it and the real ASO through the same steps, and fails where they differ.
package asomodel

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/genruntime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ASO's annotations and its finalizer.
const (
	Policy      = "serviceoperator.azure.com/reconcile-policy"
	PollerID    = "serviceoperator.azure.com/poller-resume-id"
	PollerToken = "serviceoperator.azure.com/poller-resume-token"
	Sent        = "serviceoperator.azure.com/latest-reconciled-generation"
	Finalizer   = "serviceoperator.azure.com/finalizer"

	createPoller, deletePoller = "GenericClient.CreateOrUpdateByID", "GenericClient.DeleteByID"
	// unresolved is the only name that a spec's references are taken not to resolve to.
	unresolved = "SEALED"
)

// Object is an ASO object.
type Object struct {
	metav1.ObjectMeta
	Spec  Body
	Ready conditions.Condition
	// Status is nil until a read has found the resource.
	Status *Resource
}

// Reconcile returns the object as one reconcile would store it, and whether ASO would come back to it by itself
// before its next sync.
func Reconcile(stored Object, azure *Azure, now time.Time) (_ Object, again bool) {
	r := &reconcile{Object: stored, azure: azure, now: now}
	r.Annotations, r.Finalizers = maps.Clone(stored.Annotations), slices.Clone(stored.Finalizers)
	switch policy := r.Annotations[Policy]; {
	case r.DeletionTimestamp != nil && policy == "manage" && slices.Contains(r.Finalizers, Finalizer):
		again = r.delete()
	case r.DeletionTimestamp != nil:
		r.letGo()
	case policy == "skip":
		again = !r.readBack("AzureResourceNotFound") || r.succeed()
	default:
		again = r.write()
	}
	return r.Object, again
}

type reconcile struct {
	Object
	azure *Azure
	now   time.Time
}

func (r *reconcile) write() (again bool) {
	r.report(conditions.ConditionSeverityInfo, "Reconciling", "")
	if id, polling := r.Annotations[PollerID]; polling {
		if id != createPoller {
			return r.fail("Failed", "cannot MonitorResourceCreation with pollerID="+id)
		}
		if done, ok := r.poll(); !done || !ok || !r.readBack("Failed") {
			return true
		}
		return r.Annotations[Sent] != strconv.FormatInt(r.Generation, 10) || r.succeed()
	}

	r.Annotations[Sent] = strconv.FormatInt(r.Generation, 10)
	if strings.Contains(fmt.Sprint(r.Spec), unresolved) {
		return r.fail("ReferenceNotFound", r.Namespace+"/"+unresolved+" does not exist")
	}
	if r.Ready.Reason == "AzureResourceNotFound" || r.Ready.Reason == "ReferenceNotFound" {
		r.Ready = conditions.Condition{}
		r.report(conditions.ConditionSeverityInfo, "Reconciling", "")
	}
	body := maps.Clone(r.Spec)
	maps.DeleteFunc(body, func(field string, _ any) bool {
		return field == "operatorSpec" || field == "owner" || field == "azureName"
	})
	return r.begin(createPoller, body)
}

func (r *reconcile) delete() (again bool) {
	r.report(conditions.ConditionSeverityInfo, "Deleting", "")
	if r.Annotations[PollerID] == deletePoller {
		if done, ok := r.poll(); !done || !ok {
			return true
		}
	} else if r.azure.Resource != nil {
		return r.begin(deletePoller, nil)
	}
	r.letGo()
	return false
}

func (r *reconcile) begin(poller string, body Body) (again bool) {
	operation, code := r.azure.write(body)
	if code != "" {
		r.forgetOperation()
		return r.fail(code, "")
	}
	r.Annotations[PollerID], r.Annotations[PollerToken] = poller, strconv.Itoa(operation)
	return true
}

// poll takes a failure of the poll for one of the operation.
func (r *reconcile) poll() (done, ok bool) {
	number, _ := strconv.Atoi(r.Annotations[PollerToken])
	op, code := r.azure.operations[number], r.azure.read()
	if code == "" && op.done && op.fails {
		code = "AllocationFailed"
	}
	if code != "" {
		r.forgetOperation()
		r.fail(code, "")
	}
	return op.done, code == ""
}

// readBack fills the status. ifAbsent is the condition's reason for a 404.
func (r *reconcile) readBack(ifAbsent string) (found bool) {
	switch code := r.azure.read(); {
	case code != "":
		r.fail("Failed", "ERROR CODE: "+code)
	case r.azure.Resource == nil:
		if r.fail(ifAbsent, "ERROR CODE: ResourceNotFound"); ifAbsent == "Failed" {
			r.forgetOperation()
		}
	default:
		r.Status = r.azure.Resource
		r.forgetOperation()
		return true
	}
	return false
}

func (r *reconcile) forgetOperation() {
	delete(r.Annotations, PollerID)
	delete(r.Annotations, PollerToken)
}

func (r *reconcile) letGo() {
	r.Finalizers = slices.DeleteFunc(r.Finalizers, func(name string) bool { return name == Finalizer })
}

func (r *reconcile) succeed() (again bool) {
	r.report(conditions.ConditionSeverityNone, "Succeeded", "")
	return false
}

func (r *reconcile) fail(reason, message string) (again bool) {
	r.report(conditions.ConditionSeverityWarning, reason, message)
	return true
}

// report uses ASO's own rule for which condition displaces which.
func (r *reconcile) report(severity conditions.ConditionSeverity, reason, message string) {
	next := conditions.Condition{
		Type: conditions.ConditionTypeReady, Status: metav1.ConditionFalse, Severity: severity, Reason: reason, Message: message,
		ObservedGeneration: r.Generation, LastTransitionTime: metav1.NewTime(r.now.Truncate(time.Second)),
	}
	if severity == conditions.ConditionSeverityNone {
		next.Status = metav1.ConditionTrue
	}
	if r.Ready.Type == "" || next.ShouldOverwrite(r.Ready) {
		r.Ready = next
	}
}
