package specs

import (
	"cmp"
	"strings"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/uuid"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
)

const contributorRole = "b24988ac-6180-42a0-ab88-20f7382dd24c"

func (v *vm) identity() *compute.VirtualMachineIdentity {
	if v.spec.Identity == infrav1.VMIdentityNone {
		return nil
	}
	identity := &compute.VirtualMachineIdentity{Type: new(compute.VirtualMachineIdentity_Type(v.spec.Identity))}
	listed := map[string]bool{}
	for _, user := range v.spec.UserAssignedIdentities {
		if id := strings.ToLower(user.ProviderID); !listed[id] {
			listed[id] = true
			identity.UserAssignedIdentities = append(identity.UserAssignedIdentities,
				compute.UserAssignedIdentityDetails{Reference: genruntime.ResourceReference{ARMID: user.ProviderID}})
		}
	}
	return identity
}

func (v *vm) roleAssignments(principalID string) []*authorization.RoleAssignment {
	if v.spec.Identity != infrav1.VMIdentitySystemAssigned || principalID == "" {
		return nil
	}
	role, subscription := v.spec.SystemAssignedIdentityRole, "/subscriptions/"+v.cluster.spec.SubscriptionID
	scope := cmp.Or(role.Scope, subscription)
	definition := cmp.Or(role.DefinitionID, subscription+"/providers/Microsoft.Authorization/roleDefinitions/"+contributorRole)
	// Azure cannot update an assignment, so another principal or role needs another name.
	derived := uuid.NewSHA1(uuid.NameSpaceURL, []byte(strings.ToLower(scope+" "+nameOf(definition)+" "+principalID)))
	name := cmp.Or(role.Name, derived.String())
	return []*authorization.RoleAssignment{{
		ObjectMeta: v.cluster.objectMeta(scope + "/providers/Microsoft.Authorization/roleAssignments/" + name),
		Spec: authorization.RoleAssignment_Spec{
			AzureName:               name,
			Owner:                   &genruntime.ArbitraryOwnerReference{ARMID: scope},
			PrincipalId:             &principalID,
			PrincipalType:           new(authorization.RoleAssignmentProperties_PrincipalType_ServicePrincipal),
			RoleDefinitionReference: &genruntime.WellKnownResourceReference{ResourceReference: genruntime.ResourceReference{ARMID: definition}},
		},
	}}
}
