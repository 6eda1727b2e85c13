package vm

import (
	"cmp"
	"strings"

	authorization "github.com/Azure/azure-service-operator/v2/api/authorization/v20220401"
	compute "github.com/Azure/azure-service-operator/v2/api/compute/v20220301"
	"github.com/Azure/azure-service-operator/v2/pkg/genruntime"
	"github.com/google/uuid"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
)

const contributorRole = "b24988ac-6180-42a0-ab88-20f7382dd24c"

// Identity lists each user-assigned identity once, or is nil.
func (v *VM) Identity() *compute.VirtualMachineIdentity {
	if v.Spec.Identity == infrav1.VMIdentityNone {
		return nil
	}
	identity := &compute.VirtualMachineIdentity{Type: new(compute.VirtualMachineIdentity_Type(v.Spec.Identity))}
	listed := map[string]bool{}
	for _, user := range v.Spec.UserAssignedIdentities {
		if id := strings.ToLower(user.ProviderID); !listed[id] {
			listed[id] = true
			identity.UserAssignedIdentities = append(identity.UserAssignedIdentities,
				compute.UserAssignedIdentityDetails{Reference: genruntime.ResourceReference{ARMID: user.ProviderID}})
		}
	}
	return identity
}

// RoleAssignments returns the role of a system-assigned identity, once its principal is known.
func (v *VM) RoleAssignments(principalID string) []*authorization.RoleAssignment {
	if v.Spec.Identity != infrav1.VMIdentitySystemAssigned || principalID == "" {
		return nil
	}
	role, subscription := v.Spec.SystemAssignedIdentityRole, "/subscriptions/"+v.Cluster.Spec().SubscriptionID
	scope := cmp.Or(role.Scope, subscription)
	definition := cmp.Or(role.DefinitionID, subscription+"/providers/Microsoft.Authorization/roleDefinitions/"+contributorRole)
	// Azure cannot update an assignment, so another principal or role needs another name.
	derived := uuid.NewSHA1(uuid.NameSpaceURL, []byte(strings.ToLower(scope+" "+armid.Name(definition)+" "+principalID)))
	name := cmp.Or(role.Name, derived.String())
	return []*authorization.RoleAssignment{{
		ObjectMeta: v.Cluster.ObjectMeta(scope + "/providers/Microsoft.Authorization/roleAssignments/" + name),
		Spec: authorization.RoleAssignment_Spec{
			AzureName:               name,
			Owner:                   &genruntime.ArbitraryOwnerReference{ARMID: scope},
			PrincipalId:             &principalID,
			PrincipalType:           new(authorization.RoleAssignmentProperties_PrincipalType_ServicePrincipal),
			RoleDefinitionReference: &genruntime.WellKnownResourceReference{ResourceReference: genruntime.ResourceReference{ARMID: definition}},
		},
	}}
}

// RoleSubscriptions returns the subscription of the role's scope, if that is not the cluster's.
func (v *VM) RoleSubscriptions() []string {
	return v.Cluster.OtherSubscriptions(v.Spec.SystemAssignedIdentityRole.Scope)
}
