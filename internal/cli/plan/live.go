package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
)

// loan is a resource, by its Azure ID in lower case, that a cluster has found to be someone else's.
type loan struct{ namespace, cluster, id string }

// Live plans against a management cluster, which it only reads.
type Live struct {
	Client client.Client
	// ManagerNamespace holds the catalog.
	ManagerNamespace string
	// Prune deletes the machines and fleets that the files lack, of each Cluster that the files have.
	Prune bool
}

func (l Live) Plan(ctx context.Context, files *render.Set, options render.Options) (*Plan, error) {
	documents, err := render.StoredCatalog(ctx, l.Client, l.ManagerNamespace)
	if err != nil {
		return nil, err
	}
	namespaces, borrowed, controlPlaneVersion := sets.New[string](), sets.New[loan](), clusterv1.GroupVersion.Version
	for _, o := range files.Sorted() {
		namespaces.Insert(o.Namespace)
		if apiVersion, _ := o.Document.Fields["apiVersion"].(string); o.Kind == "KubeadmControlPlane" {
			_, controlPlaneVersion, _ = strings.Cut(apiVersion, "/")
		}
	}
	for namespace := range namespaces {
		stored, err := render.Stored(ctx, l.Client, namespace, controlPlaneVersion)
		if err == nil {
			err = l.findBorrowed(ctx, namespace, borrowed)
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, stored...)
	}
	before, err := render.NewSet(documents, "")
	if err != nil {
		return nil, err
	}

	files.Catalog = cmp.Or(files.Catalog, before.Catalog)
	var kept []*render.Object
	for _, o := range before.Objects {
		if files.Objects[o.Key] == nil && !l.prunes(o, files) {
			kept = append(kept, o.Copy())
		}
	}
	for _, o := range kept {
		files.Objects[o.Key] = o
	}
	p := between(before, files, borrowed, options)
	p.Notes = slices.DeleteFunc(p.Notes, func(note string) bool {
		return !p.Changed() && slices.ContainsFunc(kept, func(o *render.Object) bool { return strings.Contains(note, o.String()+":") })
	})
	return p, nil
}

func (l Live) prunes(o *render.Object, files *render.Set) bool {
	inFiles := files.Objects[render.Key{Namespace: o.Namespace, Kind: "Cluster", Name: o.ClusterName()}] != nil
	switch {
	case !l.Prune || !inFiles || labels.IsTopologyOwned(o.Typed):
		return false
	case o.Kind == "Machine" || o.Kind == "AzureMachine":
		// A fleet's machines go with it. Those of a fleet that stays are not planned one by one.
		return !labels.IsMachinePoolOwned(o.Typed)
	}
	return slices.Contains([]string{"MachineDeployment", "MachinePool", "AzureMachinePool"}, o.Kind)
}

func (l Live) findBorrowed(ctx context.Context, namespace string, loans sets.Set[loan]) error {
	objects, err := kinds.List(ctx, l.Client, client.InNamespace(namespace), client.HasLabels{asoservice.ServiceLabel})
	for _, obj := range objects {
		if asoservice.StateOf(obj) == asoservice.Foreign {
			loans.Insert(loan{namespace, obj.GetLabels()[clusterv1.ClusterNameLabel], strings.ToLower(asoservice.AzureID(obj))})
		}
	}
	return err
}
