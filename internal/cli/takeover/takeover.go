// Package takeover tells what the manager will adopt and write when it first serves the clusters that CAPZ made.
// It builds the scopes that the controllers would, and has the engine foresee their tables.
package takeover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
)

// Action is what becomes of a resource.
type Action string

const (
	// Adopt takes a resource as it is, and Update writes it too.
	Adopt  Action = "adopt"
	Update Action = "update"
	Create Action = "create"
	// Use is for someone else's, which is never written or deleted.
	Use   Action = "use"
	Stall Action = "stall"
	// Unknown is for one whose state in Azure is not known.
	Unknown Action = "unknown"
)

// Resource is one in Azure.
type Resource struct {
	Action Action `json:"action"`
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	ID     string `json:"id,omitempty"`
	Why    string `json:"why"`
	// Fields are those that an update is for.
	Fields []string `json:"fields,omitempty"`
	// URL reads it from Azure. An AKS cluster's resources have none, since ASO has read them all.
	URL string `json:"url,omitempty"`
}

// Cluster is what the takeover does to one.
type Cluster struct {
	Namespace string     `json:"namespace"`
	Name      string     `json:"name"`
	Resources []Resource `json:"resources"`
	// Changes are those to a pool's instances, and Faults say what keeps an object from being served.
	Changes []string `json:"changes,omitempty"`
	Faults  []string `json:"faults,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// With returns the resources that get one action.
func (c Cluster) With(action Action) []Resource {
	return slices.DeleteFunc(slices.Clone(c.Resources), func(r Resource) bool { return r.Action != action })
}

// Survey reads a management cluster, and writes nothing.
type Survey struct {
	Client  client.Client
	Options specs.Options
	// Azure is nil if nothing has been read from there. The statuses of CAPZ's ASO objects then stand in.
	Azure Bodies
}

// Run looks at one namespace, or at all for "". It leaves out the clusters of other providers.
func (s Survey) Run(ctx context.Context, namespace string) ([]Cluster, error) {
	foresight, err := asoservice.NewForesight(s.Client)
	clusters := &clusterv1.ClusterList{}
	if err := cmp.Or(err, s.Client.List(ctx, clusters, client.InNamespace(namespace))); err != nil {
		return nil, err
	}
	all, stores := []Cluster{}, map[string]*store{}
	for i, cluster := range clusters.Items {
		if stores[cluster.Namespace] == nil {
			if stores[cluster.Namespace], err = readStore(ctx, s.Client, cluster.Namespace); err != nil {
				return nil, err
			}
		}
		c := &clusterSurvey{
			Survey: s, store: stores[cluster.Namespace], foresight: foresight, capi: &clusters.Items[i],
			Cluster: Cluster{Namespace: cluster.Namespace, Name: cluster.Name, Resources: []Resource{}},
		}
		switch kind := cluster.Spec.InfrastructureRef.Kind; {
		case kind == "AzureCluster":
			err = c.selfManaged(ctx)
		case render.AKSRole(kind) != 0:
			err = c.aks(ctx)
		default:
			continue
		}
		if err := c.blame(c.capi, err); err != nil {
			return nil, fmt.Errorf("cluster %s/%s: %w", cluster.Namespace, cluster.Name, err)
		}
		all = append(all, c.Cluster)
	}
	return all, nil
}

type clusterSurvey struct {
	Survey
	Cluster
	*store
	foresight *asoservice.Foresight
	capi      *clusterv1.Cluster
	root      infrav1.Owner
	marks     asoservice.Marks
}

// start reads the Cluster's infrastructure, and reports whether that has yet to be taken over.
func (c *clusterSurvey) start(root infrav1.Owner) bool {
	c.root = root
	if _, served := infrav1.Recall(root, infrav1.ClusterIDAnnotation); served && len(root.State().Remembered) > 0 {
		c.Notes = append(c.Notes, "the provider serves it already; see capaso tree")
		return false
	}
	if c.capi.DeletionTimestamp != nil {
		c.Changes = append(c.Changes, "it is being deleted, and the provider will finish that")
		return false
	}
	c.marks = asoservice.Marks{
		OwnerTag: specs.OwnerTag(c.Name), ClusterID: cmp.Or(root.GetAnnotations()[infrav1.ClusterIDAnnotation], string(root.GetUID())),
		Granted: strings.Fields(strings.ReplaceAll(root.GetAnnotations()[infrav1.AdoptAnnotation], ",", " ")),
	}
	return true
}

// get reads the object that a reference names.
func (c *clusterSurvey) get(ctx context.Context, ref clusterv1.ContractVersionedObjectReference) (infrav1.Owner, error) {
	kind := infrav1.GroupVersion.WithKind(ref.Kind)
	blank, _ := c.Client.Scheme().New(kind)
	owner, ours := blank.(infrav1.Owner)
	if !ours {
		return nil, asoservice.Invalid(fmt.Errorf("%s %s is not of this provider", ref.Kind, ref.Name))
	}
	err := c.Client.Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: ref.Name}, owner)
	if err != nil && (client.IgnoreNotFound(err) == nil || meta.IsNoMatchError(err)) {
		err = asoservice.Invalid(err)
	}
	owner.GetObjectKind().SetGroupVersionKind(kind)
	return owner, err
}

// blame notes what a person has to mend, and returns any other error.
func (c *clusterSurvey) blame(obj client.Object, err error) error {
	if problem, ok := errors.AsType[asoservice.Problem](err); ok {
		c.Faults = append(c.Faults, fmt.Sprintf("%s %s: %s", kinds.Of(obj).Kind, obj.GetName(), problem.Message))
		return nil
	}
	return err
}

// add lists resources. Several machines may name one availability set.
func (c *clusterSurvey) add(forecasts []asoservice.Forecast) {
	for _, forecast := range forecasts {
		if r := resourceOf(forecast); r.ID == "" || !slices.ContainsFunc(c.Resources, func(other Resource) bool { return other.ID == r.ID }) {
			c.Resources = append(c.Resources, r)
		}
	}
}

func resourceOf(f asoservice.Forecast) Resource {
	r := Resource{Kind: kinds.Of(f.Object).Kind, Name: asoservice.AzureName(f.Object), ID: resources.ID(f.Object), Fields: f.Fields}
	if typed, ok := f.Object.(asoservice.Object); ok {
		r.URL = (&url.URL{Path: r.ID, RawQuery: "api-version=" + typed.GetAPIVersion()}).String()
	}
	switch seen := asoservice.Observe(f.Object); {
	case f.Write && !seen.Exists:
		r.Action, r.Why = Create, "Azure has no resource of that name"
	case f.Write && len(f.Fields) > 0:
		r.Action, r.Why = Update, "it differs from the spec in "+strings.Join(f.Fields, ", ")
	case f.Write:
		r.Action, r.Why = Update, "it has failed in Azure, or its size or its model differs from the spec"
	case len(f.Stalled) > 0:
		r.Action, r.Why = Stall, f.Stalled[0].Message
	case !f.Done() && (seen.Exists || seen.Absent || seen.Reason != ""):
		r.Action, r.Why = Unknown, strings.Join(f.Waiting, "; ")
	case !f.Done() && f.Once:
		r.Action, r.Why = Unknown, "it has not been read; a difference from the spec alone brings no write"
	case !f.Done():
		r.Action, r.Why = Unknown, "it has not been read; if it is the cluster's, it is written where it differs from the spec"
	case resources.Ours(f.Object):
		r.Action, r.Why = Adopt, f.Proof
	default:
		r.Action, r.Why = Use, "it is not the cluster's, so it is never written or deleted"
	}
	return r
}
