package controllers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cluster-api/controllers/remote"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/asoservice"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	clusterspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/cluster"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// When a cluster's deletion begins, the survey notes what only its machines and its API server can tell:
// what in its group has to stay, and what the cloud provider has made. No machine goes before that.

const (
	surveyAnnotation = prefix + "survey"
	// surveyLimit is how long an API server that does not answer holds up the deletion, in tries of surveyTry.
	surveyLimit, surveyTry = time.Minute, 10 * time.Second

	reasonWorkloadUnread = "WorkloadClusterNotRead"
)

type survey struct {
	Services clusterspec.ServiceNames `json:"services,omitempty"`
}

func (s *session) survey() (found survey) {
	_ = json.Unmarshal([]byte(s.azureCluster.Annotations[surveyAnnotation]), &found) // Without one, nothing is known.
	return found
}

// awaitSurvey is for a machine or a pool that is about to go.
func (s *session) awaitSurvey() asoservice.Result {
	if s.clusterDeleting() && s.azureCluster != nil && controllerutil.ContainsFinalizer(s.azureCluster, clusterFinalizer) &&
		!s.external() && !metav1.HasAnnotation(s.azureCluster.ObjectMeta, surveyAnnotation) {
		return asoservice.Waiting("waiting for AzureCluster %s to read the workload cluster's volumes and Services", s.azureCluster.Name)
	}
	return asoservice.Result{}
}

func (s *clusterScope) takeSurvey(ctx context.Context) asoservice.Result {
	if metav1.HasAnnotation(s.azureCluster.ObjectMeta, surveyAnnotation) {
		return asoservice.Result{}
	}
	groups, groupsErr := s.ownGroups(ctx)
	named, namedErr := s.namedByMachines(ctx)
	if err := errors.Join(groupsErr, namedErr); err != nil {
		return asoservice.Result{Err: err}
	}
	s.keepGroupsHolding(groups, named, "which has to stay")

	volumes, services, err := s.readWorkload(ctx)
	if err != nil && !apierrors.IsNotFound(err) && time.Since(s.firstTry("survey")) < surveyLimit {
		return asoservice.Waiting("reading the workload cluster's volumes and Services: %v", err).After(surveyTry / 2)
	}
	for _, group := range groups {
		for i := range volumes {
			s.keepGroupsHolding(groups, []string{clusterspec.RetainedBy(&volumes[i], group)}, "of the retained PersistentVolume "+volumes[i].Name)
		}
	}
	if err != nil {
		attached, listErr := s.attachedVolumes(ctx, groups)
		if listErr != nil {
			return asoservice.Result{Err: listErr}
		}
		s.keepGroupsHolding(groups, attached, "a volume whose reclaim policy could not be read")
		if s.cluster != nil && ptr.Deref(s.cluster.Status.Initialization.ControlPlaneInitialized, false) {
			s.warn(reasonWorkloadUnread, fmt.Sprintf("the deletion goes on without knowing the workload cluster's volumes and Services: %v", err))
		}
	}
	text, err := json.Marshal(survey{Services: clusterspec.NameServices(services)})
	s.annotate(surveyAnnotation, string(text))
	return asoservice.ResultOf(errors.Join(err, s.save(ctx)))
}

// firstTry returns when this manager first did something for the object.
func (s *session) firstTry(activity string) time.Time {
	key := activity + "/" + string(s.object.GetUID())
	if first, tried := s.firstTries.Get(key); tried {
		return first.(time.Time)
	}
	s.firstTries.Set(key, time.Now(), time.Hour)
	return time.Now()
}

// readWorkload fails with NotFound if there is no kubeconfig.
func (s *clusterScope) readWorkload(ctx context.Context) ([]corev1.PersistentVolume, []corev1.Service, error) {
	ctx, cancel := context.WithTimeout(ctx, surveyTry)
	defer cancel()
	config, err := remote.RESTConfig(ctx, fieldOwner, s.uncached, client.ObjectKey{Namespace: s.azureCluster.Namespace, Name: s.clusterName})
	if err != nil {
		return nil, nil, err
	}
	// A tenant writes the kubeconfig, and must not get to run a program or read a file in the manager's pod.
	if config.ExecProvider != nil || config.AuthProvider != nil || config.BearerTokenFile != "" || config.CertFile != "" || config.KeyFile != "" {
		return nil, nil, errors.New("its kubeconfig names a program or a file")
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, nil, err
	}
	volumes, err := core.PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, nil, err
	}
	services, err := core.Services("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, nil, err
	}
	return volumes.Items, services.Items, nil
}

func (s *clusterScope) namedByMachines(ctx context.Context) (ids []string, _ error) {
	machines, templates, pools := &infrav1.AzureMachineList{}, &infrav1.AzureMachineTemplateList{}, &infrav1.AzureMachinePoolList{}
	lists := []client.ObjectList{machines, templates}
	if s.Specs.MachinePool {
		lists = append(lists, pools)
	}
	for _, list := range lists {
		if err := s.find(ctx, list, s.azureCluster.Namespace, byCluster, s.clusterName); err != nil {
			return nil, err
		}
	}
	for i := range machines.Items {
		ids = append(ids, machinespec.NamedResources(&machines.Items[i].Spec)...)
	}
	for i := range templates.Items {
		ids = append(ids, machinespec.NamedResources(&templates.Items[i].Spec.Template.Spec)...)
	}
	for i := range pools.Items {
		ids = append(ids, poolspec.NamedResources(&pools.Items[i].Spec)...)
	}
	// A machine may name the scale set of one of the cluster's own pools.
	return slices.DeleteFunc(ids, func(id string) bool {
		return slices.ContainsFunc(pools.Items, func(pool infrav1.AzureMachinePool) bool { return sameID(pool.Spec.ProviderID, specs.ProviderID(id)) })
	}), nil
}

// attachedVolumes returns the disks that were attached to the cluster's VMs at their last read, and not made with them.
func (s *clusterScope) attachedVolumes(ctx context.Context, groups []string) (ids []string, _ error) {
	for _, group := range groups {
		objects, err := s.aso.InGroup(ctx, group)
		if err != nil {
			return nil, err
		}
		for _, obj := range objects {
			vm, isVM := obj.(*compute.VirtualMachine)
			if !isVM || !s.includes(vm) || vm.Status.StorageProfile == nil {
				continue
			}
			for _, disk := range vm.Status.StorageProfile.DataDisks {
				if disk.ManagedDisk != nil && ptr.Deref(disk.CreateOption, "") == compute.CreateOption_STATUS_Attach {
					ids = append(ids, ptr.Deref(disk.ManagedDisk.Id, ""))
				}
			}
		}
	}
	return ids, nil
}
