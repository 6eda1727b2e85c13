// Package aks works out the ASO objects of an AKS cluster. Both of its APIs come to a list of entries for each owner:
// the embedded one states them, and package managed builds them for the typed one. All that follows is the same for both.
package aks

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/tree"
)

// The two of ASO's kinds that the provider completes.
const (
	ManagedCluster = "ManagedCluster"
	AgentPool      = "ManagedClustersAgentPool"
)

// Role is an owner's part in an AKS cluster. It is zero for other objects.
type Role int

// The roles, in the order in which they depend on each other.
const (
	Infrastructure Role = iota + 1
	ControlPlane
	Pool
)

// RoleOf goes by the object's kind.
func RoleOf(obj infrav1.Owner) Role {
	switch obj.(type) {
	case *infrav1.AzureASOManagedCluster, *infrav1.AzureManagedCluster:
		return Infrastructure
	case *infrav1.AzureASOManagedControlPlane, *infrav1.AzureManagedControlPlane:
		return ControlPlane
	case *infrav1.AzureASOManagedMachinePool, *infrav1.AzureManagedMachinePool:
		return Pool
	}
	return 0
}

// IsTyped reports an owner of the deprecated API.
func IsTyped(obj infrav1.Owner) bool {
	_, embeds := embedded(obj)
	return !embeds
}

// Cluster is all that the entries of one AKS cluster depend on.
type Cluster struct {
	CAPI *clusterv1.Cluster
	// These two are nil while they are not there.
	Infrastructure, ControlPlane infrav1.Owner
	Pools                        []MachinePool
	// Subscription serves a typed control plane that names none, and SSHKey one whose key is empty.
	Subscription, SSHKey string
	// SecretLabels go on the kubeconfigs that ASO exports.
	SecretLabels map[string]string
	// Live holds the objects of all the owners' entries. With Offline there are none, and nothing waits for them.
	Live    []Live
	Offline bool

	// otherClusters is filled on first use.
	otherClusters sets.Set[string]
}

// MachinePool is a MachinePool with its infrastructure, which is nil while that is not there.
type MachinePool struct {
	CAPI  *clusterv1.MachinePool
	Azure infrav1.Owner
}

// Live is an entry's object, and what it says of its resource.
type Live struct {
	*unstructured.Unstructured
	// ID is known before the resource exists.
	ID string
	// Usable resources exist, and are ours or borrowed. Absent ones were not found by the last read.
	Usable, Absent bool
	// Busy is set while Azure is working on it, and Exported once its exports have been written.
	Busy, Exported bool
	// Kept is set if it is to outlive its object.
	Kept bool
	// Unsettled is set until it is known whose the resource is, and for an object that is being deleted.
	Unsettled bool
}

// Judged reports an object that tells whose its resource is, or that there is none. The receiver may be nil.
func (l *Live) Judged() bool { return l != nil && !l.Unsettled }

// Status returns a field of the status as text, or "". The receiver may be nil.
func (l *Live) Status(path ...string) string {
	if l == nil {
		return ""
	}
	return tree.Text(l.Object["status"], path...)
}

// Shows reports whether a field of the status is true. The receiver may be nil.
func (l *Live) Shows(path ...string) bool {
	if l == nil {
		return false
	}
	set, _, _ := unstructured.NestedBool(l.Object, append([]string{"status"}, path...)...)
	return set
}

// Entry is one wanted resource.
type Entry struct {
	// Object has no annotation of ASO's. FormerName is what CAPZ would have called it.
	Object     *unstructured.Unstructured
	FormerName string
	// DefaultName is its name in Azure, if its kind has a choice and its spec makes none.
	DefaultName string
	// Credential is the Secret that the user has named for it, or "".
	Credential string
	// AtCreation are the fields of the spec that are sent only to create it.
	AtCreation tree.Object
	// Borrow uses a resource that is someone else's as it is. ReadOnly does so with any, and Keep has it outlive the entry.
	Borrow, ReadOnly, Keep bool
	// Overwrite lets an update lose settings that ASO cannot read back.
	Overwrite bool
	// Waiting says what has to exist before its object, and WriteAfter what has to come before a write.
	Waiting, WriteAfter string
	// OwnersReady counts the ready resources whose entries have the name that it gives as its owner.
	OwnersReady int
	// Fault says what a person has to change before it can be written.
	Fault string
	// Reads are the Secrets and ConfigMaps that it reads, and that no entry exports.
	Reads []extra.Source
}

func (e *Entry) spec() tree.Object { return e.Object.Object["spec"].(tree.Object) }

func (e *Entry) groupKind() schema.GroupKind { return e.Object.GroupVersionKind().GroupKind() }

// Entries returns what one of the cluster's owners wants, in the order of its spec.
func (c *Cluster) Entries(owner infrav1.Owner) ([]*Entry, error) {
	entries, err := c.Declared(owner)
	if err != nil {
		return nil, err
	}
	switch RoleOf(owner) {
	case ControlPlane:
		err = c.completeCluster(First(entries, ManagedCluster))
	case Pool:
		err = c.completePool(c.PoolOf(owner), First(entries, AgentPool))
	}
	if err == nil {
		c.order(owner, entries)
	}
	return entries, err
}

// First returns the first entry of a kind, or nil.
func First(entries []*Entry, kind string) *Entry {
	if i := slices.IndexFunc(entries, func(e *Entry) bool { return e.Object.GetKind() == kind }); i >= 0 {
		return entries[i]
	}
	return nil
}

var errNoMachinePool = errors.New("no MachinePool of the cluster names this object")

// PoolOf returns the zero value if no MachinePool names the owner.
func (c *Cluster) PoolOf(owner infrav1.Owner) MachinePool {
	for _, pool := range c.Pools {
		if pool.Azure != nil && pool.Azure.GetName() == owner.GetName() && IsTyped(pool.Azure) == IsTyped(owner) {
			return MachinePool{pool.CAPI, owner}
		}
	}
	return MachinePool{}
}

// LiveOf returns an entry's object, or nil. The entry may be nil.
func (c *Cluster) LiveOf(e *Entry) *Live {
	if e == nil {
		return nil
	}
	return c.named(e.groupKind(), e.Object.GetName())
}

func (c *Cluster) named(kind schema.GroupKind, name string) *Live {
	if i := slices.IndexFunc(c.Live, func(l Live) bool { return l.GetName() == name && l.GroupVersionKind().GroupKind() == kind }); i >= 0 {
		return &c.Live[i]
	}
	return nil
}

// Managed returns the object of the AKS cluster itself, or nil. It stands even if the spec no longer has it.
func (c *Cluster) Managed() *Live {
	var found *Live
	for i, live := range c.Live {
		if live.GetKind() != ManagedCluster || c.isOtherCluster(live.GetName()) {
			continue
		}
		// There are two while the entry is renamed, and only then is it worth asking which it has now.
		if found != nil {
			if first := c.LiveOf(c.ManagedEntry()); first != nil && first.Usable {
				return first
			}
		}
		if found == nil || (live.Usable && !found.Usable) {
			found = &c.Live[i]
		}
	}
	return found
}

// ManagedEntry returns the entry of the AKS cluster itself, or nil if there is no valid control plane.
func (c *Cluster) ManagedEntry() *Entry {
	if c.ControlPlane == nil {
		return nil
	}
	declared, _ := c.Declared(c.ControlPlane)
	return First(declared, ManagedCluster)
}

// isOtherCluster reports the name of any ManagedCluster entry but the control plane's first, such as one that is only read.
func (c *Cluster) isOtherCluster(name string) bool {
	if c.otherClusters == nil {
		c.otherClusters = sets.New[string]()
		for _, owner := range slices.DeleteFunc(c.Owners(), IsTyped) {
			declared, _ := c.Declared(owner)
			for _, e := range declared {
				if e.Object.GetKind() == ManagedCluster && (owner != c.ControlPlane || e != First(declared, ManagedCluster)) {
					c.otherClusters.Insert(e.FormerName)
				}
			}
		}
	}
	return c.otherClusters.Has(name)
}
