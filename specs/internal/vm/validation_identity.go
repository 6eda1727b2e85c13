package vm

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	infrav1 "github.com/clusterapiprovideraso/cluster-api-provider-aso/api/v1beta1"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/armid"
	"github.com/clusterapiprovideraso/cluster-api-provider-aso/specs/internal/findings"
)

var (
	roleNamePattern       = regexp.MustCompile(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	roleDefinitionPattern = regexp.MustCompile(`(?i)^(/subscriptions/[^/]+)?/providers/Microsoft\.Authorization/roleDefinitions/[^/]+$`)
	roleScopePattern      = regexp.MustCompile(`(?i)^(/subscriptions/[0-9a-z-]+(/resourceGroups/[^/]+)?)?(/providers/[^/]+(/[^/]+/[^/]+)+)?/?$`)
)

func validateUserIdentities(f *findings.List, path *field.Path, spec *infrav1.AzureMachineSpec) {
	path = path.Child("userAssignedIdentities")
	if assigned := spec.Identity == infrav1.VMIdentityUserAssigned; assigned && len(spec.UserAssignedIdentities) == 0 {
		f.Add(field.Required(path, "list at least one, since identity is UserAssigned"))
	} else if !assigned && len(spec.UserAssignedIdentities) > 0 {
		f.Add(field.Invalid(path, field.OmitValueType{}, "set identity to UserAssigned, or list none"))
	}
	for i, identity := range spec.UserAssignedIdentities {
		path := path.Index(i).Child("providerID")
		if identity.ProviderID == "" {
			f.Add(field.Required(path, "give the identity's ARM ID"))
		}
		ValidateOptionalID(f, path, armid.FromProviderID(identity.ProviderID), "Microsoft.ManagedIdentity/userAssignedIdentities")
	}
}

func validateRole(f *findings.List, path *field.Path, spec *infrav1.AzureMachineSpec) {
	role := ptr.Deref(spec.SystemAssignedIdentityRole, infrav1.SystemAssignedIdentityRole{})
	rolePath, oldPath := path.Child("systemAssignedIdentityRole"), path.Child("roleAssignmentName")
	check := func(path *field.Path, value string, pattern *regexp.Regexp, fix string) {
		switch {
		case value == "":
		case spec.Identity != infrav1.VMIdentitySystemAssigned:
			f.Add(field.Forbidden(path, "remove it, or set identity to SystemAssigned"))
		case value == "/" || !pattern.MatchString(value):
			f.Add(field.Invalid(path, value, fix))
		}
	}
	check(oldPath, spec.RoleAssignmentName, roleNamePattern, "use a GUID, or leave it out")
	check(rolePath.Child("name"), role.Name, roleNamePattern, "use a GUID, or leave it out")
	check(rolePath.Child("scope"), role.Scope, roleScopePattern, "use the ARM ID of a subscription, group or resource")
	check(rolePath.Child("definitionID"), role.DefinitionID, roleDefinitionPattern,
		"use an ID of the form /subscriptions/<id>/providers/Microsoft.Authorization/roleDefinitions/<GUID>")
	if role.Name != "" && spec.RoleAssignmentName != "" && !strings.EqualFold(role.Name, spec.RoleAssignmentName) {
		f.Add(field.Forbidden(oldPath, "systemAssignedIdentityRole.name is set too; remove one"))
	}
}
