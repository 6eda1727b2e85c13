package asoservice

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/state"
)

// item is a live object, and what it says about its resource.
type item struct {
	typed Object
	*aso.Object
	id     azureID
	record state.Record
	// deletion is when its resource is deleted, as things stand in this pass.
	deletion Deleted
	// dropped is set once this pass has deleted the object, or given it to another owner.
	dropped bool
}

// glance leaves out the spec, so the item is good for judging and not for writing.
func glance(typed Object) *item {
	view := aso.View(typed)
	return &item{typed: typed, Object: view, id: idOf(typed), record: state.RecordOf(view)}
}

func newItem(typed Object) *item {
	view := aso.View(typed)
	view.Spec = aso.SpecOf(typed)
	return &item{typed: typed, Object: view, id: idOf(typed), record: state.RecordOf(view)}
}

// replace takes up the object as a write has returned it.
func (it *item) replace(typed Object) {
	deletion := it.deletion
	*it = *newItem(typed)
	it.deletion = deletion
}

func (it *item) holds() bool { return !it.dropped && state.Holds(it.Object, it.record) }

func (it *item) inFlight() bool { return !it.dropped && state.InFlight(it.Object, it.record) }

// references returns the resources that this one uses, or may until a write has gone through.
func (it *item) references() []string {
	return slices.Concat(document.AzureIDs(it.Spec), document.AzureIDs(it.record.Wrote), document.AzureIDs(it.record.Earlier), it.record.Uses)
}

// ownerNameOf returns "Kind/name", or "".
func ownerNameOf(obj Object) string {
	if owner := metav1.GetControllerOfNoCopy(obj); owner != nil {
		return owner.Kind + "/" + owner.Name
	}
	return glance(obj).record.OwnerName
}

// wanted is an object as Specs returned it.
type wanted struct {
	typed Object
	id    azureID
	state.Wanted
}

func newWanted(typed Object) *wanted {
	text, err := json.Marshal(typed.GetSpec())
	utilruntime.Must(err)
	sum := sha256.Sum256(text)
	view := aso.View(typed)
	view.Spec = aso.SpecOf(typed)
	return &wanted{typed: typed, id: idOf(typed), Wanted: state.Wanted{Object: view, Hash: hex.EncodeToString(sum[:8])}}
}
