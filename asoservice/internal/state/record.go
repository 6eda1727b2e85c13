package state

import (
	"time"

	"github.com/Azure/azure-service-operator/v2/pkg/common/annotations"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/aso"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice/internal/document"
)

const (
	// ServiceLabel holds the name of the service that manages an object.
	ServiceLabel = "aso.infrastructure.cluster.x-k8s.io/service"
	// RecordAnnotation holds the [Record], as JSON. Status would not survive a move.
	RecordAnnotation = "aso.infrastructure.cluster.x-k8s.io/record"
	// ContentsFinalizer keeps a deleted resource's object until those of its contents have gone.
	ContentsFinalizer = "aso.infrastructure.cluster.x-k8s.io/contents"

	// Format is the version of the record.
	Format = 2
)

// Ownership is the last verdict on whose a resource is. It is a memory, and never a proof.
type Ownership string

const (
	// Probing means that it is not known yet, or that the resource does not exist.
	Probing Ownership = "probing"
	// Created resources did not exist before we asked for them.
	Created Ownership = "created"
	// Adopted resources were found, and proved to be ours.
	Adopted Ownership = "adopted"
	// Foreign resources are someone else's.
	Foreign Ownership = "foreign"
)

func (o Ownership) Ours() bool { return o == Created || o == Adopted }

// Phase is where an object is in the cycle.
type Phase string

const (
	// Resting objects are only read, when ASO sees fit.
	Resting Phase = ""
	// Reading objects have been asked for the read that a write or a deletion will rest on.
	Reading Phase = "reading"
	// Writing objects are the only ones that ASO may send.
	Writing Phase = "writing"
	// Leaving objects are about to be deleted, or terminating.
	Leaving Phase = "leaving"
)

// Outcome is what is known of a write that has not been seen to succeed.
type Outcome string

const (
	// Confirmed means that there is no such write.
	Confirmed Outcome = ""
	// Sent writes may or may not have reached Azure.
	Sent Outcome = "sent"
	// Refused writes changed nothing.
	Refused Outcome = "refused"
	// Accepted writes began an operation.
	Accepted Outcome = "accepted"
	// Failed writes began an operation that failed.
	Failed Outcome = "failed"
)

// Record is what is remembered of an object. Fields may be added, but never renamed or given a new meaning.
// Its times are by our clock, which ASO's need not match.
type Record struct {
	Format    int       `json:"format"`
	Ownership Ownership `json:"state"`
	Phase     Phase     `json:"phase,omitempty"`

	// Manager is the program that keeps the object.
	Manager string `json:"manager,omitempty"`
	// OwnerName is "Kind/name". It finds the owner after a restore from backup, which drops owner references.
	OwnerName string `json:"ownerName,omitempty"`
	// Owner differs from the owner's UID after a move to another management cluster.
	Owner types.UID `json:"owner,omitempty"`
	// Credential names ASO's Secret, if it is not the owner's usual one.
	Credential string `json:"credential,omitempty"`
	// Reclaimed means that ASO has been asked once to take up an object that it ignored.
	Reclaimed bool `json:"reclaimed,omitempty"`

	// APIVersion is an untyped object's. A write in another version could lose fields.
	APIVersion string `json:"apiVersion,omitempty"`
	// Exports is a hash of the exports that an untyped object has been given.
	Exports string `json:"exports,omitempty"`
	// Inputs is the owner's UID and a hash of the versions of the Secrets and ConfigMaps that were last sent.
	Inputs string `json:"inputs,omitempty"`
	// UniqueName means that no one else would have given the resource its name.
	UniqueName bool `json:"uniqueName,omitempty"`

	// Keep means that someone asked, in an entry or under the owner's previous controller, for the resource to outlive its object.
	Keep bool `json:"keep,omitempty"`
	// Once means that a difference brings no write.
	Once bool `json:"once,omitempty"`
	// Amending means that such a resource is getting a write that leaves it as Azure has it, but for our tags.
	Amending bool `json:"amending,omitempty"`
	// Uses holds the Azure IDs that the spec named before an amendment or a write block left them out.
	Uses []string `json:"uses,omitempty"`
	// Made means that the resource has existed as ours.
	Made bool `json:"made,omitempty"`
	// Guest means that it is ours, inside a parent that is not. An earlier controller's may be, until it is read.
	Guest bool `json:"guest,omitempty"`
	// Borrowed means that it is someone else's, and stands in for the wanted one.
	Borrowed bool     `json:"borrowed,omitempty"`
	Bequest  *Bequest `json:"bequest,omitempty"`
	// Siblings is the most that there have been since Azure said that the resource exists under another name.
	Siblings int `json:"siblings,omitempty"`
	// Doomed means that it is expected to go with what contains it. Until it is read again, it needs no finalizer of ASO's.
	Doomed bool `json:"doomed,omitempty"`
	// Lost means that it was ours, and no longer proves to be.
	Lost bool `json:"lost,omitempty"`
	// ParentlessAt is since when the parent that proved it has had no object.
	ParentlessAt time.Time `json:"parentlessAt,omitzero"`
	// Missing means that it existed, and has not been found since GoneAt. ASO's status would not tell, after a failed read.
	Missing bool      `json:"missing,omitempty"`
	GoneAt  time.Time `json:"goneAt,omitzero"`

	// AskedAt is when a read was last asked for, and Rereads how many in a row came to nothing for their age.
	AskedAt time.Time `json:"askedAt,omitzero"`
	Rereads int       `json:"rereads,omitempty"`
	// Misreads counts the reads in a row that failed.
	Misreads int `json:"misreads,omitempty"`

	// Hash identifies the spec that was last sent, and Wrote holds the part of it that later writes may take back.
	Hash  string            `json:"hash,omitempty"`
	Wrote document.Document `json:"wrote,omitempty"`
	// Earlier is what Wrote was before the writes that are not confirmed.
	Earlier document.Document `json:"earlier,omitempty"`
	// Stated holds the values from a person that were written, and those of earlier writes that Azure has kept.
	Stated document.Leaves `json:"stated,omitempty"`
	// Mending holds the digests of the differences that the last write was for, and Tolerated those that outlasted it.
	Mending   []string `json:"mending,omitempty"`
	Tolerated []string `json:"tolerated,omitempty"`

	// Outcome is that of the write or the deletion of SentAt, which was try number Tries.
	Outcome Outcome   `json:"outcome,omitempty"`
	SentAt  time.Time `json:"sentAt,omitzero"`
	Tries   int       `json:"tries,omitempty"`
	// RetryAt is the end of the backoff. Failure is its cause, kept so that the retry does not hide it.
	RetryAt time.Time    `json:"retryAt,omitzero"`
	Failure *aso.Failure `json:"failure,omitempty"`
	// Superseded is the time of a condition of ASO's that is about an earlier try at deleting.
	Superseded time.Time `json:"superseded,omitzero"`
}

// RecordOf reads an object's record, of any format. For what format 1 last wrote it needs the object's spec.
func RecordOf(obj *aso.Object) Record {
	var stored Record
	text := []byte(obj.Annotations[RecordAnnotation])
	if json.Unmarshal(text, &stored) == nil && stored.Ownership != "" {
		if stored.Format < Format {
			return fromFormat1(obj, stored, text)
		}
		return stored
	}
	// The owner's previous controller was writing this resource. Anything else has to be probed again.
	policy := annotations.ReconcilePolicyValue(obj.Annotations[annotations.ReconcilePolicy])
	if obj.Labels[ServiceLabel] == "" && (policy == annotations.ReconcilePolicyManage || policy == annotations.ReconcilePolicyDetachOnDelete) {
		return Record{Ownership: Adopted, Made: obj.Status.ID != "", Guest: true, Keep: policy == annotations.ReconcilePolicyDetachOnDelete}
	}
	return Record{Ownership: Probing}
}

// String returns the annotation's value.
func (r Record) String() string {
	r.Format = Format
	text, err := json.Marshal(r)
	utilruntime.Must(err)
	return string(text)
}

// Written returns all that our writes may have put into the resource.
func (r Record) Written() document.Document {
	if r.Earlier == nil {
		return r.Wrote
	}
	return document.Merge(r.Wrote, nil, r.Earlier)
}

func (r Record) hasExisted() bool { return r.Made || r.Outcome == Accepted || r.Outcome == Failed }

// mayHaveMade also holds for a creation whose fate is not known.
func (r Record) mayHaveMade() bool { return r.Ownership.Ours() && (r.Made || r.Outcome != Refused) }
