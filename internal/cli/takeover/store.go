package takeover

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/cli/render"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/kinds"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
)

// Bodies holds what Azure answered to a GET of each resource, by its ID in lower case. Any other does not exist.
type Bodies map[string]json.RawMessage

// ReadBodies reads one JSON object after another, as repeated calls of az rest print them.
func ReadBodies(input io.Reader) (Bodies, error) {
	bodies := Bodies{}
	for decoder := json.NewDecoder(input); ; {
		var body json.RawMessage
		var resource struct{ ID string }
		if err := decoder.Decode(&body); errors.Is(err, io.EOF) {
			break
		} else if err != nil || json.Unmarshal(body, &resource) != nil || resource.ID == "" {
			return nil, fmt.Errorf("value %d is not a resource in JSON with an id; give the output of az rest -o json", len(bodies)+1)
		}
		bodies[strings.ToLower(resource.ID)] = body
	}
	if len(bodies) == 0 {
		return nil, errors.New("it holds no resource; give the output of az rest -o json")
	}
	return bodies, nil
}

// store is what a namespace holds.
type store struct {
	machines     clusterv1.MachineList
	pools        clusterv1.MachinePoolList
	poolMachines infrav1.AzureMachinePoolMachineList
	// owners holds the AzureMachines and AzureMachinePools by their Cluster's name.
	owners map[string][]infrav1.Owner
	// objects are ASO's, by Azure ID in lower case.
	objects map[string][]unstructured.Unstructured
	// controlled holds the same by their controllers.
	controlled map[types.UID][]client.Object
}

func (s *store) addOwner(member infrav1.Owner) {
	cluster := member.GetLabels()[clusterv1.ClusterNameLabel]
	s.owners[cluster] = append(s.owners[cluster], member)
}

func readStore(ctx context.Context, c client.Client, namespace string) (*store, error) {
	s := &store{objects: map[string][]unstructured.Unstructured{}, controlled: map[types.UID][]client.Object{}, owners: map[string][]infrav1.Owner{}}
	machines, pools := &infrav1.AzureMachineList{}, &infrav1.AzureMachinePoolList{}
	for _, list := range []client.ObjectList{&s.machines, &s.pools, &s.poolMachines, machines, pools} {
		if err := c.List(ctx, list, client.InNamespace(namespace)); err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
	}
	for i := range machines.Items {
		s.addOwner(&machines.Items[i])
	}
	for i := range pools.Items {
		s.addOwner(&pools.Items[i])
	}
	for _, kind := range kinds.ASO() {
		// The ASO that CAPZ bundles lacks most kinds, and may lack our version of the rest. Any version has the same status.
		if _, err := c.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version); meta.IsNoMatchError(err) {
			kind.Version = ""
		}
		items, err := render.List(ctx, c, kind, client.InNamespace(namespace))
		if err != nil {
			return nil, err
		}
		for _, obj := range items {
			id := strings.ToLower(resources.ID(&obj))
			s.objects[id] = append(s.objects[id], obj)
			if controller := metav1.GetControllerOf(&obj); controller != nil {
				s.controlled[controller.UID] = append(s.controlled[controller.UID], &obj)
			}
		}
	}
	return s, nil
}

// reader returns what ASO's first read would leave of the object for each of an owner's resources.
func (c *clusterSurvey) reader(owner client.Object) func(client.Object) (client.Object, error) {
	return func(wanted client.Object) (client.Object, error) {
		live, id := wanted.DeepCopyObject().(asoservice.Object), strings.ToLower(resources.ID(wanted))
		for _, stored := range c.objects[id] {
			if !metav1.IsControlledBy(&stored, owner) {
				continue
			}
			blank, _ := c.Client.Scheme().New(kinds.Of(wanted)) // The kind comes from that scheme.
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, blank); err != nil {
				return nil, fmt.Errorf("%s %s: %w", stored.GetKind(), stored.GetName(), err)
			}
			live = blank.(asoservice.Object)
		}
		if c.Azure == nil {
			return live, nil
		}
		if err := asoservice.Answer(live, c.Azure[id]); err != nil {
			return nil, fmt.Errorf("reading Azure's answer for %s: %w", resources.ID(wanted), err)
		}
		return live, nil
	}
}
