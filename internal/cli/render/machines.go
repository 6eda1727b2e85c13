package render

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	kubeadm "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/resources"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/extra"
	machinespec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
	poolspec "github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/pool"
)

// suffix stands in for the random end of a machine's name. Cluster API's never has a vowel.
const suffix = "qoqoq"

func (r *renderer) machine(in site, o *Object, machine *clusterv1.Machine) {
	if r.claimed(o) {
		return
	}
	azure := r.follow(o, machine.Spec.InfrastructureRef, "AzureMachine")
	if azure == nil || !r.within(in, azure.Key) {
		return
	}
	azureMachine := azure.Typed.(*infrav1.AzureMachine)
	m, err := machinespec.New(machinespec.Input{Cluster: in.specs, Machine: machine, AzureMachine: azureMachine})
	if !r.accept(azure, azure.Key, err) {
		return
	}
	extras := r.extras(azure, azure.Key, resources.ExtrasInput(in.specs, azureMachine, m), in.entries)
	if extras == nil {
		return
	}
	r.warn(azure, m.Warnings())
	r.claims = append(r.claims, claim{azure, in.name, m.ID(), azureMachine.Spec.ProviderID != ""})
	r.Owners = append(r.Owners, &Owner{Key: azure.Key, Cluster: in.name, Resources: r.machineResources(azure, m, extras, azureMachine.Spec.SSHPublicKey == "")})
	annotations.AddAnnotations(azureMachine, map[string]string{infrav1.PinnedAnnotation: m.Pins()})
	azureMachine.Spec.ProviderID = m.ProviderID()
}

// within reports whether the cluster could be worked out. If not, neither can the owner.
func (r *renderer) within(in site, owner Key) bool {
	if in.specs == nil {
		r.Broken.Insert(owner)
	}
	return in.specs != nil
}

func (r *renderer) machineResources(o *Object, m *machinespec.Machine, extras *extra.Extras, generatedKey bool) []Resource {
	scope := func(base resources.Base) *resources.VM { return &resources.VM{Base: base, Specs: m} }
	all := slices.Concat(preview(r, o, resources.AvailabilitySet("", ""), nil, scope), preview(r, o, resources.VMTable(nil), extras, scope))
	for i, resource := range all {
		if resource.ID == m.ID() {
			all[i].Disks = resources.IDs(m.Disks())
		}
		resource.markOSProfile(generatedKey)
		if resource.Kind.Kind == "LoadBalancersInboundNatRule" && m.NeedsSSHPort() {
			resource.set(Later, "frontendPort")
		}
	}
	entries, _ := entryResources(extras)
	return append(all, entries...)
}

// addMember gives a fleet the resources of one machine, whose name is not known yet.
func (r *renderer) addMember(o *Object, owner *Owner, m *machinespec.Machine, extras *extra.Extras, generatedKey, spread bool) {
	names := []string{suffix, Later}
	if !strings.Contains(m.Name(), suffix) {
		names = []string{m.Name(), Later}
	}
	for _, secret := range m.Secrets() {
		names = append([]string{secret.Name, Later}, names...)
	}
	for _, resource := range r.machineResources(o, m, extras, generatedKey) {
		if resource.Kind.Kind == "AvailabilitySet" {
			if owner.Replicas > 0 {
				owner.Resources = append(owner.Resources, resource)
			}
			continue
		}
		if spread && resource.Kind.Kind == "VirtualMachine" {
			resource.set([]any{Later}, "zones")
		}
		resource.rename(strings.NewReplacer(names...))
		owner.Each = append(owner.Each, resource)
	}
}

func (r *renderer) controlPlane(in site, o *Object, plane *kubeadm.KubeadmControlPlane) {
	config, _, _ := unstructured.NestedFieldNoCopy(o.Document.Fields, "spec", "kubeadmConfigSpec")
	owner := &Owner{Key: o.Key, Cluster: in.name, Replicas: replicasOf(plane.Spec.Replicas), Template: map[string]any{
		"kubeadmConfigSpec": config, "rollout.after": plane.Spec.Rollout.After.UTC().String(),
	}}
	kubeadmSpec := plane.Spec.KubeadmConfigSpec
	for _, port := range slices.Compact([]int32{kubeadmSpec.InitConfiguration.LocalAPIEndpoint.BindPort, bindPortOf(kubeadmSpec.JoinConfiguration.ControlPlane)}) {
		if port != 0 && in.specs != nil && port != in.specs.APIServerPort() {
			r.note(o, "the API server binds port %d, but the load balancer goes to %d; set the Cluster's spec.clusterNetwork.apiServerPort to %[1]d", port, in.specs.APIServerPort())
		}
	}
	spec := clusterv1.MachineSpec{Version: plane.Spec.Version, InfrastructureRef: plane.Spec.MachineTemplate.Spec.InfrastructureRef}
	r.fleet(in, o, owner, clusterv1.MachineControlPlaneLabel, spec)
}

func bindPortOf(join *bootstrapv1.JoinControlPlane) int32 {
	return ptr.Deref(join, bootstrapv1.JoinControlPlane{}).LocalAPIEndpoint.BindPort
}

func (r *renderer) deployment(in site, o *Object, deployment *clusterv1.MachineDeployment) {
	spec := deployment.Spec.Template.Spec
	r.fleet(in, o, &Owner{
		Key: o.Key, Cluster: in.name, Replicas: replicasOf(deployment.Spec.Replicas),
		NeverRolls: deployment.Spec.Rollout.Strategy.Type == clusterv1.OnDeleteMachineDeploymentStrategyType,
		Template: map[string]any{
			"failureDomain": spec.FailureDomain, "rollout.after": deployment.Spec.Rollout.After.UTC().String(),
			"bootstrap": cmp.Or(spec.Bootstrap.ConfigRef.Name, ptr.Deref(spec.Bootstrap.DataSecretName, "")),
		},
	}, clusterv1.MachineDeploymentNameLabel, spec)
}

// fleet makes one machine from an AzureMachineTemplate, as Cluster API would.
func (r *renderer) fleet(in site, o *Object, owner *Owner, roleLabel string, spec clusterv1.MachineSpec) {
	azure := r.follow(o, spec.InfrastructureRef, "AzureMachineTemplate")
	if azure == nil || !r.within(in, o.Key) {
		return
	}
	owner.Template["version"], owner.Template["infrastructureRef"] = "v"+strings.TrimPrefix(spec.Version, "v"), azure.Name
	zones := slices.DeleteFunc(in.specs.FailureDomains(), func(zone clusterv1.FailureDomain) bool { return !*zone.ControlPlane })
	spread := roleLabel == clusterv1.MachineControlPlaneLabel && len(zones) > 0
	if spread {
		spec.FailureDomain = zones[0].Name
	}

	template := azure.Typed.(*infrav1.AzureMachineTemplate).Spec.Template
	meta := metav1.ObjectMeta{
		Namespace: o.Namespace, Name: o.Name[:min(len(o.Name), 57)] + "-" + suffix,
		Labels: map[string]string{roleLabel: o.Name}, Annotations: template.ObjectMeta.Annotations,
	}
	azureMachine := &infrav1.AzureMachine{ObjectMeta: meta, Spec: template.Spec}
	m, err := machinespec.New(machinespec.Input{Cluster: in.specs, Machine: &clusterv1.Machine{ObjectMeta: meta, Spec: spec}, AzureMachine: azureMachine})
	if err != nil {
		r.Broken.Insert(o.Key)
		for _, fault := range azure.faults(err) {
			// The paths are a machine's.
			if rest, found := strings.CutPrefix(fault.Message, "spec."); found {
				fault.Field, fault.Message = "spec.template."+fault.Field, "spec.template.spec."+rest
			}
			r.Faults = append(r.Faults, fault)
		}
		return
	}
	extras := r.extras(azure, o.Key, resources.ExtrasInput(in.specs, azureMachine, m), in.entries)
	if extras == nil {
		return
	}
	r.warn(azure, m.Warnings())
	r.addMember(azure, owner, m, extras, m.NeedsSSHKey(), spread)
	r.Owners = append(r.Owners, owner)
}

func (r *renderer) pool(in site, o *Object, machinePool *clusterv1.MachinePool) {
	azure := r.follow(o, machinePool.Spec.Template.Spec.InfrastructureRef, "AzureMachinePool")
	if azure == nil || !r.within(in, azure.Key) {
		return
	}
	azurePool := azure.Typed.(*infrav1.AzureMachinePool)
	p, err := poolspec.New(poolspec.Input{Cluster: in.specs, MachinePool: machinePool, AzureMachinePool: azurePool})
	if !r.accept(azure, azure.Key, err) || !r.accept(azure, azure.Key, p.Blocked()) {
		return
	}
	extras := r.extras(azure, azure.Key, resources.ExtrasInput(in.specs, azurePool, p), in.entries)
	if extras == nil {
		return
	}
	entries, named := entryResources(extras)
	owner := &Owner{
		Key: azure.Key, Cluster: in.name, Replicas: replicasOf(machinePool.Spec.Replicas),
		Template: map[string]any{"model": p.Model()}, NeverRolls: !p.CanRoll() || r.options.NoPoolRollouts,
	}
	owner.Resources = append(preview(r, azure, resources.PoolTable, extras, func(base resources.Base) *resources.Pool {
		return &resources.Pool{Base: base, Specs: p}
	}), entries...)
	if set := owner.Resources[0]; p.Mode() == infrav1.OrchestrationUniform {
		set.set(int64(owner.Replicas), "sku", "capacity")
		set.markOSProfile(p.NeedsSSHKey())
	} else {
		member, err := p.Member(azure.Name+"-"+suffix, "")
		if !r.accept(azure, azure.Key, err) {
			return
		}
		r.addMember(azure, owner, member, r.extras(azure, azure.Key, resources.MemberInput(in.specs, azurePool, member), append(named, in.entries...)), p.NeedsSSHKey(), len(p.Zones()) > 0)
	}
	r.warn(azure, p.Warnings())
	r.claims = append(r.claims, claim{azure, in.name, p.ID(), azurePool.Spec.ProviderID != ""})
	r.Owners = append(r.Owners, owner)
	annotations.AddAnnotations(azurePool, map[string]string{infrav1.PinnedAnnotation: p.Pins()})
	azurePool.Spec.ProviderID = p.ProviderID()
}
