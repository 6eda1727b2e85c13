package machine_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	network "github.com/Azure/azure-service-operator/v2/api/network/v20250301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/internal/spectest/vmtest"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/machine"
)

const (
	twoNodeSubnets  = `networkSpec: {subnets: [{name: cp, role: control-plane}, {name: a, role: node}, {name: b, role: node}]}`
	existingVM      = `providerID: "azure://$COMPUTE/virtualMachines/old"`
	contributorRole = "b24988ac-6180-42a0-ab88-20f7382dd24c"
)

func asControlPlane(in *machine.Input) {
	in.Machine.Labels = map[string]string{clusterv1.MachineControlPlaneLabel: ""}
}

func TestMachineObjects(t *testing.T) {
	for _, test := range []struct {
		name, cluster, machine string
		edit                   func(*machine.Input)
		want                   []string
	}{
		{name: "defaults", want: []string{
			"Images/capi-ubun2-2404/Versions/1.34.1", "customData:c2VjcmV0LXRva2Vu", "keyData:" + vmtest.PublicKey(0), "subnets/demo-node-subnet",
			"createOption:FromImage,deleteOption:Delete,name:vm_OSDisk", "networkInterfaces:[{primary:true,", "enableAcceleratedNetworking:true",
			"!availabilitySet", "!inboundNatRules", "!backendAddressPools", "!roleAssignments", "!/extensions/",
		}},
		{name: "no bootstrap data", edit: func(in *machine.Input) { in.BootstrapData = nil }, want: []string{"!customData"}},
		{name: "plain key", machine: "sshPublicKey: $KEY1", want: []string{"keyData:$KEY1,"}},
		{name: "base64 key", machine: "sshPublicKey: " + base64.StdEncoding.EncodeToString([]byte(vmtest.PublicKey(1)+"\n")), want: []string{"keyData:$KEY1,"}},
		{name: "control plane", edit: func(in *machine.Input) { asControlPlane(in); in.SSHPort = 2201 }, want: []string{
			"frontendPort:2201", "loadBalancerInboundNatRules", "demo-public-lb-backendPool", "subnets/demo-controlplane-subnet",
		}},
		{name: "private control plane", cluster: "networkSpec: {apiServerLB: {type: Internal}, controlPlaneOutboundLB: {}}", edit: asControlPlane, want: []string{
			"demo-internal-lb/inboundNatRules/vm", "!loadBalancerInboundNatRules", "demo-internal-lb-backendPool", "demo-outbound-lb-outboundBackendPool",
		}},
		{name: "dual stack", cluster: vmtest.DualStack, want: []string{"name:ipConfigv6", "demo-outboundBackendPool"}},
		{name: "own IP replaces the outbound pool", cluster: vmtest.DualStack, machine: "allocatePublicIP: true", want: []string{
			"publicIPAddress:{reference:{armId:$GROUP/providers/Microsoft.Network/publicIPAddresses/pip-vm}}", "!BackendPool",
		}},
		{name: "several NICs", cluster: twoNodeSubnets, machine: "networkInterfaces: [{subnetName: b, privateIPConfigs: 2}, {}]", want: []string{
			"name:vm-nic-0-1,", "azureName:vm-nic-1", "!subnets/a",
		}},
		{name: "unknown size", machine: "vmSize: Standard_Z4", want: []string{"enableAcceleratedNetworking:false"}},
		{name: "availability set", cluster: "location: westus", want: []string{"availabilitySets/demo_md-as", "platformFaultDomainCount:3"}},
		{name: "spot has no availability set", cluster: "location: westus", machine: "spotVMOptions: {maxPrice: '0.07'}", want: []string{
			"!availabilitySet", "maxPrice:0.07}", "evictionPolicy:Deallocate",
		}},
		{name: "a zone has no availability set", cluster: "location: westus", machine: "failureDomain: '2'", want: []string{"!availabilitySet", "zones:[2]"}},
		{name: "ephemeral spot", machine: "spotVMOptions: {}, osDisk: {diffDiskSettings: {option: Local}}", want: []string{"evictionPolicy:Delete", "!/disks/"}},
		{name: "data disks", machine: `dataDisks: [{nameSuffix: a, diskSizeGB: 4, managedDisk: {storageAccountType: UltraSSD_LRS}}, {nameSuffix: b, diskSizeGB: 8, lun: 0}]`, want: []string{
			"caching:None,createOption:Empty,deleteOption:Delete,diskSizeGB:4,lun:1", "caching:ReadWrite", "ultraSSDEnabled:true", "/disks/vm_b",
		}},
		{name: "Windows", machine: "osDisk: {osType: Windows}", edit: func(in *machine.Input) {
			in.AzureMachine.Name, in.AzureMachine.Annotations = "demo-win-pool-abcde", map[string]string{"windowsServerVersion": "windows-2025"}
		}, want: []string{"computerName:demo-win-abcde", "capi-win-2025-containerd", "adminPassword:{", "!keyData"}},
		{name: "old Kubernetes", edit: func(in *machine.Input) { in.Machine.Spec.Version = "v1.30.3" }, want: []string{"sku:ubuntu-2204-gen1,version:130.3.20240717"}},
		{name: "short version", edit: func(in *machine.Input) { in.Machine.Spec.Version = "1.33" }, want: []string{"Versions/1.33.0"}},
		{name: "shared gallery ID", machine: "image: {id: /SharedGalleries/g/Images/i/Versions/1}", want: []string{"sharedGalleryImageId:/SharedGalleries/g/"}},
		{name: "gallery plan", machine: "image: {computeGallery: {gallery: g, name: i, version: '1', plan: {publisher: p, offer: o, sku: s}}}", want: []string{
			"plan:{name:s,product:o,publisher:p}", "communityGalleryImageId:/CommunityGalleries/g/Images/i/Versions/1",
		}},
		{name: "CAPZ's default scope", machine: "identity: SystemAssigned, systemAssignedIdentityRole: {name: $GUID1, scope: /subscriptions/sub/}", want: []string{
			"/subscriptions/sub/providers/Microsoft.Authorization/roleAssignments/$GUID1", "owner:{armId:/subscriptions/sub}", "$ROLES/" + contributorRole,
		}},
		{name: "Arm bootstrap extension", machine: "vmSize: Standard_D2ps_v5, disableVMBootstrapExtension: false", want: []string{
			"type:CAPZ.Linux.Bootstrapping,typeHandlerVersion:1.1", "!commandToExecute",
		}},
		{name: "no bootstrap extension in China", cluster: "azureEnvironment: AzureChinaCloud", machine: "disableVMBootstrapExtension: false", want: []string{"!Bootstrapping"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			in := machineInput(t, test.cluster, test.machine)
			if test.edit != nil {
				test.edit(&in)
			}
			vmtest.WantParts(t, vmtest.Flat(t, vmtest.MachineObjects(mustMachine(t, in))), test.want...)
		})
	}
}

func TestFaultsThatStopOnlyCreation(t *testing.T) {
	restrict := func(zones string) func(*machine.Input) {
		return func(in *machine.Input) {
			in.Cluster = vmtest.Cluster(t, "", vmtest.Catalog(t, "restrictions: [{size: standard_d2s_v3, region: East US, zones: "+zones+"}]"))
			in.Machine.Spec.FailureDomain = "2"
			asControlPlane(in)
		}
	}
	for _, test := range []struct {
		name, cluster, machine string
		edit                   func(*machine.Input)
		want                   []string
	}{
		{name: "no version", edit: func(in *machine.Input) { in.Machine = &clusterv1.Machine{} }, want: []string{"spec.image"}},
		{name: "ambiguous subnet and small size", cluster: twoNodeSubnets, machine: "vmSize: Standard_B1s", want: []string{"spec.networkInterfaces[0].subnetName", "spec.vmSize"}},
		{name: "NVMe", machine: "osDisk: {diffDiskSettings: {option: Local, placement: NvmeDisk}}", want: []string{"placement", "ASO"}},
		{name: "restricted zone", edit: restrict(`["2"]`), want: []string{"Standard_D2s_v3 in zone 2", `spec.failureDomains: {"2": {controlPlane: false}}`}},
		{name: "restricted region", edit: restrict("[]"), want: []string{"Standard_D2s_v3 in eastus", "!zone"}},
		{name: "long bootstrap data", edit: func(in *machine.Input) { in.BootstrapData = slices.Repeat([]byte("secret"), 11000) }, want: []string{"66000 bytes", "!secretsecret"}},
		{name: "too many tags", edit: func(in *machine.Input) {
			in.AzureMachine.Spec.AdditionalTags = map[string]string{}
			for i := range 47 {
				in.AzureMachine.Spec.AdditionalTags[fmt.Sprint(i)] = ""
			}
		}, want: []string{"51 tags"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			in := machineInput(t, test.cluster, test.machine)
			if test.edit != nil {
				test.edit(&in)
			}
			_, err := machine.New(in)
			vmtest.WantParts(t, fmt.Sprint(err), test.want...)

			in.AzureMachine.DeletionTimestamp = new(metav1.Unix(1, 0))
			vmtest.WantParts(t, vmtest.Flat(t, vmtest.MachineObjects(mustMachine(t, in))), "virtualMachines/vm", "!NvmeDisk")

			in.AzureMachine.DeletionTimestamp = nil
			vmtest.Overlay(t, &in.AzureMachine.Spec, existingVM)
			vmtest.WantParts(t, vmtest.Flat(t, vmtest.MachineObjects(mustMachine(t, in))), "virtualMachines/old", "networkInterfaces/old-nic")
		})
	}
}

func TestPinsOutlastWhatTheyCameFrom(t *testing.T) {
	in := machineInput(t, "location: westus", "identity: SystemAssigned, roleAssignmentName: $GUID1")
	asControlPlane(&in)
	if !mustMachine(t, in).NeedsSSHPort() {
		t.Error("a control plane machine should need a port")
	}
	in.SSHPort = 2203
	first := mustMachine(t, in)
	vmtest.StorePins(in.AzureMachine, first.Pins())

	in.SSHPort, in.AzureMachine.Spec.RoleAssignmentName = 0, ""
	in.Cluster = vmtest.Cluster(t, "location: westus", vmtest.Catalog(t, `{regions: {westus: {zones: ["1"]}}, sizes: {Standard_D2s_v3: {acceleratedNetworking: false}}}`))
	second := mustMachine(t, in)
	if got, want := vmtest.Flat(t, vmtest.MachineObjects(second)), vmtest.Flat(t, vmtest.MachineObjects(first)); got != want || second.Pins() != first.Pins() || second.NeedsSSHPort() {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if port, set := machine.PinnedSSHPort(in.AzureMachine), machine.PinnedAvailabilitySet(in.AzureMachine); port != 2203 || armid.Name(set) != "demo_control-plane-as" {
		t.Errorf("got port %d and set %s", port, set)
	}

	vmtest.StorePins(in.AzureMachine, "{")
	_, err := machine.New(in)
	vmtest.WantParts(t, fmt.Sprint(err), "metadata.annotations")
}

func TestPinnedSubnetSurvivesASecondOne(t *testing.T) {
	in := machineInput(t, "networkSpec: {subnets: [{name: b, role: node}]}", "")
	vmtest.StorePins(in.AzureMachine, mustMachine(t, in).Pins())
	in.Cluster = vmtest.Cluster(t, twoNodeSubnets, nil)
	vmtest.WantParts(t, vmtest.Flat(t, mustMachine(t, in).NetworkInterfaces()), "subnets/b}")
}

func TestDerivedRoleNameFollowsThePrincipal(t *testing.T) {
	m := mustMachine(t, machineInput(t, "", "identity: SystemAssigned"))
	guid := regexp.MustCompile(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	a, b := m.RoleAssignments("a")[0].Spec.AzureName, m.RoleAssignments("b")[0].Spec.AzureName
	if a == b || !guid.MatchString(a) || len(m.RoleAssignments("")) > 0 {
		t.Errorf("got %s and %s", a, b)
	}
}

func TestProviderIDHasItsGroupInLowerCase(t *testing.T) {
	m := mustMachine(t, machineInput(t, "resourceGroup: RG_Prod", ""))
	vmtest.WantParts(t, m.ProviderID(), "azure:///subscriptions/sub/resourceGroups/rg_prod/providers/Microsoft.Compute/virtualMachines/vm")
	vmtest.WantParts(t, m.ID(), "/RG_Prod/")
}

func TestSecretsAreThoseThatTheObjectsName(t *testing.T) {
	m := mustMachine(t, machineInput(t, "", "osDisk: {osType: Windows}, vmExtensions: [{name: E, publisher: p, version: '1', protectedSettings: {k: v}}]"))
	want := []specs.SecretSpec{
		{Name: m.VirtualMachines()[0].Spec.OsProfile.AdminPassword.Name, PasswordKey: m.VirtualMachines()[0].Spec.OsProfile.AdminPassword.Key},
		{Name: m.Extensions()[0].Spec.ProtectedSettings.Name, Data: map[string][]byte{"k": []byte("v")}},
	}
	if got := vmtest.Flat(t, m.Secrets()); got != vmtest.Flat(t, want) || m.NeedsSSHKey() {
		t.Errorf("got %s", got)
	}
}

func TestAddresses(t *testing.T) {
	m := mustMachine(t, machineInput(t, "", "allocatePublicIP: true, networkInterfaces: [{}, {}]"))
	nics, ips := m.NetworkInterfaces(), m.PublicIPs()
	ips[0].Status.IpAddress = new("192.0.2.1")
	vmtest.Overlay(t, &nics[0].Status, fmt.Sprintf("ipConfigurations: [{privateIPAddress: 10.0.0.4, publicIPAddress: {id: %s}}, {}]", strings.ToUpper(genruntime.GetResourceIDOrDefault(ips[0]))))
	vmtest.Overlay(t, &nics[1].Status, "ipConfigurations: [{privateIPAddress: 10.0.0.5}]")
	got := fmt.Sprint(m.Addresses([]*network.NetworkInterface{nics[1], nics[0]}, ips))
	vmtest.WantParts(t, got, "[{InternalDNS vm} {InternalIP 10.0.0.4} {ExternalIP 192.0.2.1} {InternalIP 10.0.0.5}]")
}

func TestFreeSSHPort(t *testing.T) {
	var used []int32
	for port, err := machine.FreeSSHPort(nil); err == nil; port, err = machine.FreeSSHPort(used) {
		used = append(used, port)
	}
	if len(used) != 20 || used[0] != 22 || used[1] != 2201 || used[19] != 2219 {
		t.Errorf("got %v", used)
	}
}

func TestTemplateStatus(t *testing.T) {
	for _, test := range []struct{ size, os, want string }{
		{"Standard_D4ps_v5", "Linux", "4 16Gi arm64 linux"},
		{"Standard_E8-2s_v5", "Windows", "2 64Gi amd64 windows"},
		{"Standard_B1ls", "", "1 512Mi amd64 linux"},
		{"Standard_NC6s_v3", "Linux", "0 0 amd64 linux"},
	} {
		template := &infrav1.AzureMachineTemplate{}
		template.Spec.Template.Spec = infrav1.AzureMachineSpec{VMSize: test.size, OSDisk: infrav1.OSDisk{OSType: test.os}}
		capacity, info := machine.TemplateStatus(template, nil)
		if got := fmt.Sprintf("%s %s %s %s", capacity.Cpu(), capacity.Memory(), info.Architecture, info.OperatingSystem); got != test.want {
			t.Errorf("%s: got %s, want %s", test.size, got, test.want)
		}
	}
}
