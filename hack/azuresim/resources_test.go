package azuresim

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestNetworkPutReplaces(t *testing.T) {
	c := newCluster(t)
	const peer = network + "/virtualNetworks/peer"
	c.put(peer, vnetBody("10.1.0.0/16"))
	c.put(peer+"/subnets/a", subnetBody("10.1.0.0/24"))
	c.put(peer+"/virtualNetworkPeerings/p", with(Document{}, remoteNetwork, vnetID))
	c.put(peer, vnetBody("10.1.0.0/16"))
	expect(t, "omitted subnet exists", c.exists(peer+"/subnets/a"), false)
	expect(t, "omitted peering", c.get(peer).String("properties.virtualNetworkPeerings.properties.peeringState"), "Initiated")
	c.put(vnetID+"/virtualNetworkPeerings/p", with(Document{}, remoteNetwork, peer))
	expect(t, "mutual peering", c.get(peer+"/virtualNetworkPeerings/p").String("properties.peeringState"), "Connected")

	must(t, c.AddLoadBalancerRule(lbID, "service", 80))
	must(t, c.JoinPool(spareNIC, poolID))
	members := "properties.backendAddressPools.properties.backendIPConfigurations"
	expect(t, "rules", len(c.get(lbID).Objects("properties.loadBalancingRules")), 1)
	expect(t, "pool members", len(c.get(lbID).Objects(members)), 2)
	address := c.get(spareNIC).String("properties.ipConfigurations." + privateIP)

	c.put(spareNIC, nicBody())
	c.put(lbID, with(lbBody(), "properties.inboundNatRules", c.get(lbID).Objects("properties.inboundNatRules")))
	expect(t, "rules after the PUT", len(c.get(lbID).Objects("properties.loadBalancingRules")), 0)
	expect(t, "pool members after the PUT", len(c.get(lbID).Objects(members)), 1)
	expect(t, "address after the PUT", c.get(spareNIC).String("properties.ipConfigurations."+privateIP), address)
}

func TestComputedFields(t *testing.T) {
	c := newCluster(t)
	c.put(ipID, located("properties.dnsSettings.domainNameLabel", "api"))
	c.put(vmID, located("identity.type", "SystemAssigned"))
	principal := c.get(vmID).String("identity.principalId")
	c.put(vmID, located("identity.type", "SystemAssigned"))

	expect(t, "principal is kept", principal != "" && c.get(vmID).String("identity.principalId") == principal, true)
	expect(t, "FQDN", c.get(ipID).String("properties.dnsSettings.fqdn"), "api.eastus.cloudapp.azure.com")
	expect(t, "public address", c.get(ipID).String("properties.ipAddress"), "198.18.0.1")
	expect(t, "private address", c.get(nicID).String("properties.ipConfigurations."+privateIP), "10.0.0.4")
	expect(t, "NIC's VM", c.get(nicID).String("properties.virtualMachine.id"), vmID)
	expect(t, "subnet's first user", c.get(subnetID).String("properties.ipConfigurations.id"), nicID+"/ipConfigurations/main")
	expect(t, "ID in another case", c.get(strings.ToUpper(vmID)).String("id"), vmID)
}

func TestDisks(t *testing.T) {
	const system, etcd, volume = compute + "/disks/system", compute + "/disks/etcd", compute + "/disks/volume"
	c := newCluster(t)
	body := vmBody(spareNIC, "tags.owner", "us", osDisk+".name", "system", osDisk+".deleteOption", "Delete",
		dataDisks, []Document{{"name": "etcd", "lun": 0, "createOption": "Empty"}})
	c.put(newVMID, body)
	expect(t, "disk's tag", c.get(etcd).String("tags.owner"), "us")

	must(t, c.AttachDisk(newVMID, volume))
	c.put(newVMID, located())
	expect(t, "after a PUT with no list", c.get(volume).String("managedBy"), newVMID)
	c.put(newVMID, body)
	expect(t, "after a PUT with a list", c.get(volume).String("managedBy"), "")

	c.delete(newVMID)
	expect(t, "disk on Delete exists", c.exists(system), false)
	expect(t, "disk on Detach", c.get(etcd).String("properties.diskState"), "Unattached")

	must(t, c.Remove(etcd))
	c.put(newVMID, body)
	expect(t, "creations", c.Creations(newVMID), 2)
}

func TestGroupDeletion(t *testing.T) {
	const outsider = otherGroup + "/providers/" + TypeNIC + "/outsider"
	c := newCluster(t)
	c.put(outsider, nicBody())

	result := c.send(http.MethodGet, c.delete(group).header.Get("Location"), nil)
	expect(t, "result", result.code(), "ResourceGroupDeletionBlocked")
	expect(t, "names the user", strings.Contains(result.body.String("error.message"), outsider), true)
	expect(t, "what is left", fmt.Sprint(c.IDs(group)),
		fmt.Sprint([]string{group, nsgID, nsgID + "/securityRules/ssh", vnetID, subnetID}))

	c.delete(outsider)
	expect(t, "second result", c.send(http.MethodGet, c.delete(group).header.Get("Location"), nil).status, http.StatusOK)
	expect(t, "what is left in the end", fmt.Sprint(c.IDs("")), fmt.Sprint([]string{otherGroup}))
}

func TestRoleAssignmentScopes(t *testing.T) {
	const name = "/providers/" + TypeRoleAssignment + "/11111111-1111-1111-1111-111111111111"
	c := newCluster(t)
	for _, scope := range []string{subscription, group, vnetID, group + "/providers/Microsoft.Storage/storageAccounts/a"} {
		expect(t, "scope", c.put(scope+name, roleBody("a")).body.String("properties.scope"), scope)
	}
	must(t, c.Remove(group))
	expect(t, "what outlives the group", fmt.Sprint(c.IDs("")), fmt.Sprint([]string{subscription + name, otherGroup}))
}

func TestPrefixesEndAtSegments(t *testing.T) {
	c := newCluster(t)
	c.put(group+"2", located())
	c.get(vmID)
	expect(t, "IDs of a type", len(c.IDs(strings.ToUpper(network)+"/networkInterfaces/")), 2)
	expect(t, "IDs of half a name", len(c.IDs(network+"/networkInterfaces/sp")), 0)
	expect(t, "requests in the group", len(c.Requests(group)), 1)
}

func TestLoadIsAllOrNothing(t *testing.T) {
	c := newClient(t)
	err := c.Load(map[string]Document{group: located(), nicID: nicBody()})
	expect(t, "names the missing subnet", err != nil && strings.Contains(err.Error(), subnetID), true)
	expect(t, "resources", len(c.IDs("")), 0)
}

func TestLoadedNATRulesMayShareAPort(t *testing.T) {
	c := newCluster(t)
	must(t, c.Load(map[string]Document{natRuleID + "2": natRuleBody(22)}))
	c.put(natRuleID+"2", natRuleBody(22))
	c.put(natRuleID+"3", natRuleBody(2201))
	expect(t, "a new rule on a used port", c.send(http.MethodPut, natRuleID+"4", natRuleBody(2201)).status, http.StatusBadRequest)
}

// BenchmarkMachine creates and deletes a machine beside 2,000 others in 100 groups.
func BenchmarkMachine(b *testing.B) {
	cloud, err := Start(Options{})
	must(b, err)
	defer cloud.Close()
	machine := func(g, n int) (nic, vm string) {
		prefix := fmt.Sprint(group, g, "/providers/")
		nic, vm = fmt.Sprint(prefix, TypeNIC, "/", n), fmt.Sprint(prefix, TypeVM, "/", n)
		must(b, cloud.Put(nic, nicBody("properties.subnet.id", prefix+TypeVirtualNetwork+"/vnet/subnets/nodes")))
		must(b, cloud.Put(vm, vmBody(nic, osDisk+".deleteOption", "Delete")))
		return nic, vm
	}
	for g := range 100 {
		vnet := fmt.Sprint(group, g, "/providers/", TypeVirtualNetwork, "/vnet")
		must(b, cloud.Load(map[string]Document{
			fmt.Sprint(group, g): located(), vnet: vnetBody("10.0.0.0/16"), vnet + "/subnets/nodes": subnetBody("10.0.0.0/24"),
		}))
		for n := range 20 {
			machine(g, n)
		}
	}
	for b.Loop() {
		nic, vm := machine(0, 20)
		must(b, cloud.Remove(vm))
		must(b, cloud.Remove(nic))
	}
}
