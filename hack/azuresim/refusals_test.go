package azuresim

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type call struct {
	id   string
	body Document // Nil for a DELETE.
}

func (c call) method() string {
	if c.body == nil {
		return http.MethodDelete
	}
	return http.MethodPut
}

func TestRefusals(t *testing.T) {
	const (
		newSubnet = vnetID + "/subnets/new"
		newNIC    = network + "/networkInterfaces/new"
		peer      = network + "/virtualNetworks/peer"
		zone      = network + "/privateDnsZones/example.test"
		routes    = network + "/routeTables/routes"
		diskID    = compute + "/disks/data"
		availID   = compute + "/availabilitySets/set"
		roles     = group + "/providers/Microsoft.Authorization/roleAssignments/"
		roleOne   = roles + "11111111-1111-1111-1111-111111111111"
		roleTwo   = roles + "22222222-2222-2222-2222-222222222222"
	)
	newVM := func(pairs ...any) call { return call{newVMID, vmBody(spareNIC, pairs...)} }
	aligned := call{availID, located("sku.name", "Aligned")}
	disk := call{diskID, located("properties.creationData.createOption", "Empty")}
	attach := []Document{{"lun": 0, "createOption": "Attach", "managedDisk": Document{"id": diskID}}}
	link := call{zone + "/virtualNetworkLinks/link", located("location", "global", "properties.virtualNetwork.id", vnetID)}
	global := located("location", "global")
	route := Document{"properties": Document{"addressPrefix": "10.9.0.0/24", "nextHopType": "None"}}
	peering := call{vnetID + "/virtualNetworkPeerings/p", with(Document{}, remoteNetwork, peer)}
	extension := func(name string) call {
		return call{vmID + "/extensions/" + name, located("properties.publisher", "acme", "properties.type", "script")}
	}

	for _, test := range []struct {
		name     string
		given    []call // Accepted and finished.
		inFlight []call // Accepted and held open.
		refused  call
		status   int
		code     string
	}{
		{name: "missing group", refused: call{strings.Replace(ipID, "Prod", "none", 1), located()}, status: 404, code: "ResourceGroupNotFound"},
		{name: "missing parent", refused: call{peer + "/subnets/a", subnetBody("10.0.1.0/24")}, status: 404, code: "ResourceNotFound"},
		{name: "unknown type", refused: call{network + "/firewalls/a", located()}, status: 400, code: "InvalidResourceType"},
		{name: "a tag that no DNS zone takes", refused: call{zone, located("location", "global", "tags", Document{"cost centre": "a"})}, status: 400, code: "BadRequest"},
		{name: "an ephemeral disk with no cache", refused: newVM(osDisk+".diffDiskSettings.option", "Local", osDisk+".caching", "None"), status: 400, code: "NotSupported"},
		{name: "a static address of no member", status: 400, code: "PrivateEndpointIpConfigurationMissingMemberNamesRequiredByFps", refused: call{network + "/privateEndpoints/a",
			located("properties.subnet.id", subnetID, "properties.ipConfigurations", []Document{with(Document{}, privateIP, "10.0.0.9")})}},
		{name: "a private link in a subnet with policies", refused: call{network + "/privateLinkServices/a", nicBody()}, status: 400, code: "PrivateLinkServiceCannotBeCreatedInSubnetThatHasNetworkPoliciesEnabled"},
		{name: "illegal name", refused: call{ipID + "-", located()}, status: 400, code: "InvalidResourceName"},
		{name: "illegal tag", refused: call{ipID, located("tags", Document{"a/b": "c"})}, status: 400, code: "InvalidTagNameCharacters"},
		{name: "no location", refused: call{ipID + "2", Document{}}, status: 400, code: "LocationRequired"},

		{name: "missing subnet", refused: call{newNIC, nicBody("properties.subnet.id", newSubnet)}, status: 400, code: "InvalidResourceReference"},
		{name: "missing pool", refused: call{newNIC, nicBody(backendPools, []Document{{"id": poolID + "2"}})}, status: 400, code: "InvalidResourceReference"},
		{name: "subnet in another region", refused: call{newNIC, with(nicBody(), "location", "westus")}, status: 400, code: "InvalidResourceReference"},
		{name: "missing NIC", refused: call{newVMID, vmBody(newNIC)}, status: 404, code: "NotFound"},
		{name: "missing identity", refused: newVM("identity", Document{
			"type": "UserAssigned", "userAssignedIdentities": Document{group + "/providers/" + TypeIdentity + "/none": Document{}},
		}), status: 400, code: "FailedIdentityOperation"},
		{name: "unready subnet", inFlight: []call{{newSubnet, subnetBody("10.0.1.0/24")}},
			refused: call{newNIC, nicBody("properties.subnet.id", newSubnet)}, status: 429, code: "RetryableError"},
		{name: "unready NIC", inFlight: []call{{newNIC, nicBody()}}, refused: call{newVMID, vmBody(newNIC)}, status: 429, code: "RetryableError"},
		{name: "unready peer", inFlight: []call{{peer, vnetBody("10.1.0.0/16")}}, refused: peering, status: 400, code: "ReferencedResourceNotProvisioned"},

		{name: "subnet in use", refused: call{id: subnetID}, status: 400, code: "InUseSubnetCannotBeDeleted"},
		{name: "vnet in use", refused: call{id: vnetID}, status: 400, code: "InUseSubnetCannotBeDeleted"},
		{name: "vnet PUT drops a used subnet", refused: call{vnetID, vnetBody("10.0.0.0/16")}, status: 400, code: "InUseSubnetCannotBeDeleted"},
		{name: "used subnet moves", refused: call{subnetID, subnetBody("10.0.1.0/24")}, status: 400, code: "InUseSubnetCannotBeUpdated"},
		{name: "NSG in use", refused: call{id: nsgID}, status: 400, code: "InUseNetworkSecurityGroupCannotBeDeleted"},
		{name: "public IP in use", refused: call{id: ipID}, status: 400, code: "PublicIPAddressCannotBeDeleted"},
		{name: "NAT rule in use", refused: call{id: natRuleID}, status: 400, code: "InboundNatRuleInUse"},
		{name: "LB PUT drops a used pool", refused: call{lbID, with(lbBody(), "properties.backendAddressPools", []Document{},
			"properties.inboundNatRules", []Document{with(natRuleBody(22), "name", "ssh")})}, status: 400, code: "LoadBalancerInUse"},
		{name: "NIC in use", refused: call{id: nicID}, status: 400, code: "NicInUse"},
		{name: "disk in use", given: []call{disk, newVM(dataDisks, attach)}, refused: call{id: diskID}, status: 409, code: "OperationNotAllowed"},
		{name: "availability set in use", given: []call{aligned, newVM(vmAvailabilitySet, availID)}, refused: call{id: availID}, status: 409, code: "OperationNotAllowed"},
		{name: "Flexible set in use", given: []call{{setID, flexibleBody()}, newVM(vmScaleSet, setID)}, refused: call{id: setID}, status: 409, code: "OperationNotAllowed"},
		{name: "zone with links", given: []call{{zone, global}, link}, refused: call{id: zone}, status: 409, code: "CannotDeleteResource"},

		{name: "NIC of another VM", refused: call{newVMID, vmBody(nicID)}, status: 400, code: "NicInUse"},
		{name: "IP of another", refused: call{newNIC, nicBody("properties.publicIPAddress.id", ipID)}, status: 400, code: "PublicIPAddressInUse"},
		{name: "disk of another VM", given: []call{disk, {vmID, with(Document{}, dataDisks, attach)}}, refused: newVM(dataDisks, attach), status: 409, code: "OperationNotAllowed"},
		{name: "disk name taken", given: []call{disk}, refused: newVM(osDisk+".name", "data"), status: 409, code: "OperationNotAllowed"},

		{name: "two subnets at once", inFlight: []call{{newSubnet, subnetBody("10.0.1.0/24")}},
			refused: call{newSubnet + "2", subnetBody("10.0.2.0/24")}, status: 409, code: "AnotherOperationInProgress"},
		{name: "parent during child", inFlight: []call{{nsgID + "/securityRules/web", ruleBody(200)}}, refused: call{nsgID, located()}, status: 409, code: "AnotherOperationInProgress"},
		{name: "child during parent", inFlight: []call{{routes, located()}}, refused: call{routes + "/routes/a", route}, status: 429, code: "RetryableError"},
		{name: "link during zone", inFlight: []call{{zone, global}}, refused: link, status: 409, code: "Conflict"},
		{name: "PUT of a deleting VM", inFlight: []call{{id: vmID}}, refused: call{vmID, vmBody(nicID)}, status: 409, code: "OperationNotAllowed"},
		{name: "PUT into a deleting group", inFlight: []call{{id: group}}, refused: call{ipID + "2", located()}, status: 409, code: "ResourceGroupBeingDeleted"},

		{name: "location changes", refused: call{ipID, located("location", "westus")}, status: 409, code: "InvalidResourceLocation"},
		{name: "IP zones change", refused: call{ipID, located("zones", []string{"1"})}, status: 400, code: "ResourceAvailabilityZonesCannotBeModified"},
		{name: "VM zone changes", refused: call{vmID, located("zones", []string{"1"})}, status: 409, code: "PropertyChangeNotAllowed"},
		{name: "customData changes", refused: call{vmID, located("properties.osProfile.customData", encode("second"))}, status: 409, code: "PropertyChangeNotAllowed"},
		{name: "computer name changes", refused: call{vmID, located("properties.osProfile.computerName", "b")}, status: 409, code: "PropertyChangeNotAllowed"},
		{name: "image changes", refused: call{vmID, located("properties.storageProfile.imageReference.id", "/images/two")}, status: 409, code: "PropertyChangeNotAllowed"},
		{name: "availability set changes", given: []call{aligned}, refused: call{vmID, located(vmAvailabilitySet, availID)}, status: 409, code: "PropertyChangeNotAllowed"},
		{name: "principal changes", given: []call{{roleOne, roleBody("a")}}, refused: call{roleOne, roleBody("b")}, status: 400, code: "RoleAssignmentUpdateNotPermitted"},
		{name: "duplicate role assignment", given: []call{{roleOne, roleBody("a")}}, refused: call{roleTwo, roleBody("a")}, status: 409, code: "RoleAssignmentExists"},

		{name: "subnet outside vnet", refused: call{newSubnet, subnetBody("10.1.0.0/24")}, status: 400, code: "NetcfgSubnetRangeOutsideVnet"},
		{name: "subnets overlap", refused: call{newSubnet, subnetBody("10.0.0.128/25")}, status: 400, code: "NetcfgSubnetRangesOverlap"},
		{name: "host bits in a prefix", refused: call{newSubnet, subnetBody("10.0.1.1/24")}, status: 400, code: "InvalidCIDRNotation"},
		{name: "peers overlap", given: []call{{peer, vnetBody("10.0.0.0/8")}}, refused: peering, status: 400, code: "VnetAddressSpacesOverlap"},
		{name: "static IP outside subnet", refused: call{newNIC, staticNIC("10.0.1.9")}, status: 400, code: "PrivateIPAddressNotInSubnet"},
		{name: "static IP reserved", refused: call{newNIC, staticNIC("10.0.0.3")}, status: 400, code: "PrivateIPAddressInReservedRange"},
		{name: "static IP taken", refused: call{newNIC, staticNIC("10.0.0.4")}, status: 400, code: "PrivateIPAddressInUse"},
		{name: "subnet too small for a set", refused: call{setID, uniformBody(250)}, status: 400, code: "SubnetIsFull"},
		{name: "duplicate priority", refused: call{nsgID + "/securityRules/web", ruleBody(100)}, status: 400, code: "SecurityRuleConflict"},
		{name: "duplicate NAT port", refused: call{natRuleID + "2", natRuleBody(22)}, status: 400, code: "RulesUseSameFrontendPortAndProtocol"},
		{name: "DNS label taken", given: []call{{ipID, located("properties.dnsSettings.domainNameLabel", "api")}},
			refused: call{ipID + "2", located("properties.dnsSettings.domainNameLabel", "api")}, status: 400, code: "DnsRecordInUse"},

		{name: "zone 4", refused: newVM("zones", []string{"4"}), status: 400, code: "InvalidAvailabilityZone"},
		{name: "zone in westus", refused: call{ipID + "2", located("location", "West US", "zones", []string{"1"})}, status: 400, code: "LocationNotSupportAvailabilityZones"},
		{name: "zone and availability set", given: []call{aligned}, refused: newVM(vmAvailabilitySet, availID, "zones", []string{"1"}), status: 400, code: "BadRequest"},
		{name: "Classic availability set", given: []call{{availID, located()}}, refused: newVM(vmAvailabilitySet, availID), status: 400, code: "BadRequest"},
		{name: "four fault domains", refused: call{availID, located(faultDomainCount, 4)}, status: 400, code: "InvalidParameter"},
		{name: "VM outside its set's zones", given: []call{{setID, flexibleBody("zones", []string{"1"})}},
			refused: newVM(vmScaleSet, setID, "zones", []string{"2"}), status: 400, code: "BadRequest"},
		{name: "VM in a Uniform set", given: []call{{setID, uniformBody(0)}}, refused: newVM(vmScaleSet, setID), status: 400, code: "BadRequest"},
		{name: "PUT of a new instance", given: []call{{setID, uniformBody(0)}}, refused: call{setID + "/virtualMachines/0", located()}, status: 404, code: "NotFound"},
		{name: "customData too large", refused: newVM("properties.osProfile.customData", encode(strings.Repeat("x", 65536))), status: 400, code: "InvalidParameter"},
		{name: "long Windows name", refused: newVM(osDisk+".osType", "Windows", "properties.osProfile.computerName", "sixteen-letters1"), status: 400, code: "InvalidParameter"},
		{name: "two extensions with one handler", given: []call{extension("a")}, refused: extension("b"), status: 400, code: "BadRequest"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newCluster(t)
			for _, given := range test.given {
				c.accept(given.method(), given.id, given.body)
			}
			c.Hold("")
			for _, held := range test.inFlight {
				c.accept(held.method(), held.id, held.body)
			}
			before := c.snapshot()
			answer := c.send(test.refused.method(), test.refused.id, test.refused.body)
			if answer.status != test.status || answer.code() != test.code {
				t.Errorf("got %d %v, want %d %s", answer.status, answer.body, test.status, test.code)
			}
			if diff := cmp.Diff(before, c.snapshot()); diff != "" {
				t.Errorf("the refused request changed the cloud:\n%s", diff)
			}
		})
	}
}

func (c *client) snapshot() map[string]Document {
	all := map[string]Document{}
	for _, id := range c.IDs("") {
		all[id], _ = c.Get(id)
	}
	return all
}
